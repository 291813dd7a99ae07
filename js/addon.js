// Loads the native addon. This is all that the command line needs, so it requires nothing else of ours.
'use strict';

const fs = require('node:fs');
const path = require('node:path');

// In a bundle this is the bundle's own name, or nothing.
const FILE = typeof __filename === 'string' ? __filename : '';
const ROOT = path.join(FILE, '..', '..');
const BUILD = 'it needs Rust and a C compiler';

/** @returns {string} this machine, as a release names it */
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
 * A checkout, and a package for one platform, has one addon. The package for all has one for each.
 * @returns {string}
 */
function locate() {
  const own = path.join(ROOT, 'codegraph.node');
  if (FILE && fs.existsSync(own)) return own;
  if (path.basename(FILE) !== 'addon.js') {
    const cure = 'Mark @colbymchenry/codegraph as external in your bundler, and install it beside the bundle.';
    throw unavailable('its JavaScript was bundled, which leaves the addon behind', cure);
  }
  const fitting = path.join(ROOT, `codegraph.${platform()}.node`);
  if (fs.existsSync(fitting)) return fitting;
  if (fs.existsSync(path.join(ROOT, 'Cargo.toml'))) {
    throw unavailable('it has not been built', `Run \`npm run build\` in ${ROOT}; ${BUILD}.`);
  }
  const cure = `Run \`npm run build\` and \`npm pack\` in a checkout on this machine, and install that tarball; ${BUILD}.`;
  if (fs.readdirSync(ROOT).some((name) => name.endsWith('.node'))) {
    throw unavailable(`this package has none for ${platform()}`, cure);
  }
  throw unavailable(
    'it was installed from source with scripts off, so it was never built',
    `Install a release. Or: ${cure}`,
  );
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
