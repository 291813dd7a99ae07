// `npm test`: sets up what a fresh clone lacks, then runs the Rust and the JavaScript tests.
// With arguments, it runs only those JavaScript test files, or passes those options to `node --test`.
'use strict';

const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { devDependencies } = require('../package.json');

const ROOT = path.join(__dirname, '..');

/**
 * @param {string} program
 * @param {string[]} args
 * @returns {boolean} whether it succeeded
 */
function run(program, args) {
  const { error, status } = spawnSync(program, args, { cwd: ROOT, stdio: 'inherit' });
  if (error) console.error(`error: cannot run ${program}: ${error.message}`);
  return status === 0;
}

/** @returns {boolean} whether the development dependencies are there, or could be installed */
function install() {
  if (Object.keys(devDependencies).every((name) => fs.existsSync(path.join(ROOT, 'node_modules', name)))) return true;
  const args = ['ci', '--include=dev', '--ignore-scripts'];
  // npm says where its own script is, which spares a shell on Windows.
  const npm = process.env.npm_execpath;
  return npm ? run(process.execPath, [npm, ...args]) : run('npm', args);
}

/** @returns {string[]} */
function testFiles() {
  const files = fs.readdirSync(path.join(ROOT, '__test__'), { recursive: true, encoding: 'utf8' });
  return files
    .filter((file) => file.endsWith('.test.js'))
    .map((file) => path.join('__test__', file))
    .sort();
}

/** @returns {boolean} */
function main() {
  if (!install() || !run(process.execPath, [path.join(__dirname, 'build.js')])) return false;
  const args = process.argv.slice(2);
  // The dependencies are the addon's. Optimising the crate a second time would take minutes, for a few quick tests.
  const unoptimised = ['--config', 'profile.release.package.codegraph.opt-level=0'];
  const crates = ['--package=codegraph', '--package=codegraph-parser'];
  const rustPassed = args.length > 0 || run('cargo', ['test', '--release', '--lib', ...crates, ...unoptimised]);
  const files = args.some((arg) => arg.endsWith('.js')) ? [] : testFiles();
  // The tests start thousands of Node processes, none of which needs the certificates that this makes each one load.
  delete process.env.NODE_EXTRA_CA_CERTS;
  const options = ['--test', '--test-reporter=spec', `--test-concurrency=${os.availableParallelism()}`];
  return run(process.execPath, [...options, ...args, ...files]) && rustPassed;
}

process.exitCode = main() ? 0 : 1;
