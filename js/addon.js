// Loads the native addon. This is all that the command line needs, so it requires nothing else of ours.
'use strict';

const fs = require('node:fs');
const path = require('node:path');

const ROOT = path.join(__dirname, '..');
const BUILD = 'it needs Rust and a C compiler';

/** @returns {string} this machine, as the folders of `npm/` name it */
function platform() {
  const name = `${process.platform}-${process.arch}`;
  if (process.platform === 'win32') return `${name}-msvc`;
  if (process.platform !== 'linux') return name;
  // Without this, the report looks up the host name of every open socket.
  const report = /** @type {any} */ (process.report);
  const { excludeNetwork } = report;
  report.excludeNetwork = true;
  const { header } = report.getReport();
  report.excludeNetwork = excludeNetwork;
  return `${name}-${header.glibcVersionRuntime ? 'gnu' : 'musl'}`;
}

/**
 * A checkout, and a tarball packed from one, has the addon beside it. A release has it in a package for the platform.
 * @returns {string}
 */
function locate() {
  const own = path.join(ROOT, 'codegraph.node');
  if (fs.existsSync(own)) return own;
  if (fs.existsSync(path.join(ROOT, 'Cargo.toml'))) {
    throw unavailable('it has not been built', `Run \`npm run build\` in ${ROOT}; ${BUILD}.`);
  }
  /** @type {{ name: string, version: string, optionalDependencies?: Record<string, string> }} */
  const manifest = require('../package.json');
  const { name, version, optionalDependencies = {} } = manifest;
  const wanted = `${name}-${platform()}`;
  if (!(wanted in optionalDependencies)) {
    const cure = `Run \`npm pack\` in a checkout on this machine, and install that tarball; ${BUILD}.`;
    throw unavailable(`this package has none for ${platform()}`, cure);
  }
  const cure = `Install ${name} again on this machine, without --omit=optional, or add ${optionalDependencies[wanted]} beside it.`;
  let found;
  try {
    found = require(`${wanted}/package.json`).version;
  } catch (cause) {
    throw unavailable(`${wanted} is not installed`, cure, cause);
  }
  if (found !== version) throw unavailable(`${wanted} is version ${found}`, cure);
  return require.resolve(`${wanted}/codegraph.node`);
}

/**
 * @param {string} file
 * @returns {import('./native').Addon}
 */
function load(file) {
  try {
    return require(file);
  } catch (cause) {
    const reason = String(cause instanceof Error ? cause.message : cause).split('\n')[0];
    const cure = `Install a release for ${platform()}, or run \`npm run build\` in a checkout on this machine; ${BUILD}.`;
    throw unavailable(reason, cure, cause);
  }
}

/**
 * @param {string} reason
 * @param {string} cure
 * @param {unknown} [cause]
 * @returns {Error}
 */
function unavailable(reason, cure, cause) {
  const error = new Error(`CodeGraph cannot load its native addon: ${reason}. ${cure}`, { cause });
  return Object.assign(error, { code: 'ADDON_UNAVAILABLE' });
}

/** @type {import('./native').Package} */
const where = { node: process.execPath, root: ROOT, addon: locate() };
const addon = load(where.addon);

/**
 * The index folder of a project. Hosts move it by wrapping `path.join`, which native code never sees: so it is worked
 * out here, with `join` looked up on each call.
 * @param {string} root
 * @returns {string}
 */
const indexFolder = (root) => path.join(root, addon.indexFolderName(root));

module.exports = { addon, indexFolder, platform, where };
