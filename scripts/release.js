// Packs a release into a folder. `.github/workflows/release.yml` runs it.
//
//   release.js platform OUT [BINARY]   this machine's addon as an npm package, and the standalone binary as an archive
//   release.js common OUT URL          the main package, the install scripts and the checksums, to be served from URL
'use strict';

const { execFileSync, execSync } = require('node:child_process');
const { createHash } = require('node:crypto');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const manifest = require('../package.json');

const ROOT = path.join(__dirname, '..');
const SUMS = 'SHA256SUMS';

/**
 * Gives `fill` an empty folder, and removes it afterwards.
 * @param {(stage: string) => void} fill
 */
function staged(fill) {
  const stage = fs.mkdtempSync(path.join(os.tmpdir(), 'codegraph-release-'));
  try {
    fill(stage);
  } finally {
    fs.rmSync(stage, { recursive: true, force: true });
  }
}

/**
 * @param {object} contents the package's manifest
 * @param {string[]} files paths from the root
 * @param {string} tarball
 */
function pack(contents, files, tarball) {
  staged((stage) => {
    for (const file of [...files, 'LICENSE'])
      fs.cpSync(path.join(ROOT, file), path.join(stage, file), { recursive: true });
    fs.writeFileSync(path.join(stage, 'package.json'), `${JSON.stringify(contents, null, 2)}\n`);
    // Through a shell, since npm is a script on Windows.
    const [{ filename }] = JSON.parse(execSync('npm pack --json', { cwd: stage, encoding: 'utf8' }));
    fs.copyFileSync(path.join(stage, filename), tarball);
  });
}

/**
 * @param {string} out
 * @param {string} [binary]
 */
function packPlatform(out, binary) {
  const platform = require('../js/addon').platform();
  pack(require(`../npm/${platform}/package.json`), ['codegraph.node'], path.join(out, `addon-${platform}.tgz`));
  if (!binary) return;
  staged((stage) => {
    const name = process.platform === 'win32' ? 'codegraph.exe' : 'codegraph';
    fs.copyFileSync(binary, path.join(stage, name));
    fs.copyFileSync(path.join(ROOT, 'LICENSE'), path.join(stage, 'LICENSE'));
    // Relative names only: GNU tar takes a drive letter for a host.
    execFileSync('tar', ['-czf', 'archive', name, 'LICENSE'], { cwd: stage });
    fs.copyFileSync(
      path.join(stage, 'archive'),
      path.join(out, `codegraph-${process.platform}-${process.arch}.tar.gz`),
    );
  });
}

/**
 * @param {string} out
 * @param {string} url
 */
function packCommon(out, url) {
  if (!/^https?:\/\/[\w.:/@%+~-]+$/.test(url)) throw new Error(`${url} is not a plain address`);
  // By address, never by name: in a registry these names belong to another product.
  const platforms = fs
    .readdirSync(path.join(ROOT, 'npm'))
    .filter((id) => fs.existsSync(path.join(out, `addon-${id}.tgz`)));
  const optionalDependencies = Object.fromEntries(
    platforms.map((id) => [`${manifest.name}-${id}`, `${url}/addon-${id}.tgz`]),
  );
  const files = manifest.files.filter((file) => file !== 'codegraph.node');
  const contents = { ...manifest, files, optionalDependencies, scripts: undefined, devDependencies: undefined };
  pack(contents, [...files, 'README.md'], path.join(out, 'codegraph.tgz'));

  for (const script of ['install.sh', 'install.ps1']) {
    const text = fs.readFileSync(path.join(ROOT, script), 'utf8');
    const stamped = text.replace(/^(stamped_release=| *\$stampedRelease = )''/m, `$1'${url}'`);
    if (stamped === text) throw new Error(`${script} has no line for the address`);
    fs.writeFileSync(path.join(out, script), stamped, { mode: 0o755 });
  }

  const names = fs.readdirSync(out).filter((name) => name !== SUMS);
  /** @param {string} name */
  const line = (name) =>
    `${createHash('sha256')
      .update(fs.readFileSync(path.join(out, name)))
      .digest('hex')}  ${name}\n`;
  fs.writeFileSync(path.join(out, SUMS), names.sort().map(line).join(''));
}

const [step, out, argument] = process.argv.slice(2);
if (out && (step === 'platform' || (step === 'common' && argument))) {
  fs.mkdirSync(out, { recursive: true });
  (step === 'platform' ? packPlatform : packCommon)(out, argument);
} else {
  console.error('usage: release.js platform OUT [BINARY] | common OUT URL');
  process.exitCode = 1;
}
