// Builds the release addon and puts it where `js/addon.js` loads it from. With `--dev`, builds the
// development addon in its place.
'use strict';

const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');

const ROOT = path.join(__dirname, '..');
const ADDON = path.join(ROOT, 'codegraph.node');

/**
 * The development addon shares the release's optimised grammars and SQLite. Only our own code differs: it is compiled
 * incrementally, and reads queries and models from the checkout.
 */
const DEVELOPMENT = [
  '--features=dev',
  ...[`opt-level=${process.env.CODEGRAPH_DEV_OPT_LEVEL ?? 0}`, 'incremental=true', 'codegen-units=256'].map(
    (setting) => `--config=profile.release.package.codegraph.${setting}`,
  ),
];

/**
 * Asking Cargo for the path, rather than guessing it, honours its target folder and target triple settings.
 * @returns {string} the shared library that Cargo built
 */
function compile() {
  const args = ['rustc', '--release', '--lib', '--crate-type=cdylib', '--message-format=json-render-diagnostics'];
  if (process.argv.includes('--dev')) args.push(...DEVELOPMENT);
  const cargo = spawnSync('cargo', args, {
    cwd: ROOT,
    encoding: 'utf8',
    maxBuffer: Infinity,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  if (cargo.error) fail(`cannot run cargo (${cargo.error.message}). Install Rust from https://rustup.rs`);
  if (cargo.status !== 0) fail('cargo could not build the addon. It needs Rust and a C compiler');
  const library = cargo.stdout
    .split('\n')
    .filter((line) => line.startsWith('{'))
    .map((line) => JSON.parse(line))
    .filter((message) => message.reason === 'compiler-artifact' && message.target.name === 'codegraph')
    .flatMap((message) => message.filenames)
    .find((file) => /\.(so|dylib|dll)$/.test(file));
  return library ?? fail('cargo built no shared library');
}

/**
 * A running process may have the old addon mapped, so it is replaced by a rename and never written over.
 * @param {string} library
 */
function install(library) {
  if (fs.existsSync(ADDON) && fs.readFileSync(ADDON).equals(fs.readFileSync(library))) return;
  const staged = path.join(ROOT, `codegraph.${process.pid}.node`);
  try {
    fs.copyFileSync(library, staged);
    fs.renameSync(staged, ADDON);
  } finally {
    fs.rmSync(staged, { force: true });
  }
}

/**
 * For `npm install -g GIT_URL`, npm prepares a temporary clone with an inner `npm install`. That inherits `-g`, and so
 * links the clone where the package belongs. The outer one would then unpack through the link, into the clone that it is
 * reading and later deletes. This puts back the empty folder that it expects.
 */
function unlinkTemporaryClone() {
  const { npm_config_global_prefix: prefix, npm_package_name: name } = process.env;
  if (!prefix || !name || !path.basename(ROOT).startsWith('git-clone')) return;
  const place = path.join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', name);
  const isLink = fs.existsSync(place) && fs.lstatSync(place).isSymbolicLink();
  if (!isLink || fs.realpathSync(place) !== fs.realpathSync(ROOT)) return;
  fs.unlinkSync(place);
  fs.mkdirSync(place);
}

/**
 * @param {string} reason
 * @returns {never}
 */
function fail(reason) {
  console.error(`error: ${reason}.`);
  process.exit(1);
}

install(compile());
unlinkTemporaryClone();
