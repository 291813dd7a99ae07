// Packs a release into a folder. `.github/workflows/release.yml` runs it.
//
//   release.js platform OUT [BINARY]   the package with this machine's addon, and the standalone binary as an archive
//   release.js common OUT URL          the package with every addon, the install scripts and the checksums, to be served from URL
'use strict';

const { execFileSync, execSync } = require('node:child_process');
const { createHash } = require('node:crypto');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const manifest = require('../package.json');

const ROOT = path.join(__dirname, '..');
const ADDON = 'codegraph.node';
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
 * Packs the library with its addons. It has no dependency and no script, so no package manager has anything to refuse.
 * @param {string} tarball
 * @param {(stage: string) => void} addAddons
 * @param {object} [limits] the manifest's `os`, `cpu` and `libc`
 */
function pack(tarball, addAddons, limits) {
  staged((stage) => {
    const files = manifest.files.filter((file) => file !== ADDON);
    for (const file of [...files, 'LICENSE', 'README.md'])
      fs.cpSync(path.join(ROOT, file), path.join(stage, file), { recursive: true });
    addAddons(stage);
    const contents = {
      ...manifest,
      ...limits,
      files: [...files, '*.node'],
      scripts: undefined,
      devDependencies: undefined,
    };
    fs.writeFileSync(path.join(stage, 'package.json'), `${JSON.stringify(contents, null, 2)}\n`);
    // Through a shell, since npm is a script on Windows. What it prints differs between versions.
    execSync('npm pack --silent', { cwd: stage });
    const [packed] = fs.readdirSync(stage).filter((name) => name.endsWith('.tgz'));
    fs.copyFileSync(path.join(stage, packed), tarball);
  });
}

/**
 * @param {string} out
 * @param {string} [binary]
 */
function packPlatform(out, binary) {
  const platform = require('../js/addon').platform();
  const libc = process.platform === 'linux' ? [platform.endsWith('-musl') ? 'musl' : 'glibc'] : undefined;
  pack(
    path.join(out, `codegraph-${platform}.tgz`),
    (stage) => fs.copyFileSync(path.join(ROOT, ADDON), path.join(stage, ADDON)),
    { os: [process.platform], cpu: [process.arch], libc },
  );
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
  pack(path.join(out, 'codegraph.tgz'), (stage) => {
    for (const name of fs.readdirSync(out)) {
      const platform = /^codegraph-(.+)\.tgz$/.exec(name)?.[1];
      if (!platform) continue;
      const addon = execFileSync('tar', ['-xzOf', name, `package/${ADDON}`], { cwd: out, maxBuffer: Infinity });
      fs.writeFileSync(path.join(stage, `codegraph.${platform}.node`), addon);
    }
  });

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
