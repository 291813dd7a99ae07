// Loads the native addon. This is all that the command line needs, so it requires nothing else of ours.
'use strict';

const path = require('node:path');

/** @returns {import('./native').Addon} */
function load() {
  const file = path.join(__dirname, '..', 'codegraph.node');
  try {
    return require(file);
  } catch (cause) {
    const reason = String(cause instanceof Error ? cause.message : cause).split('\n')[0];
    const cure = `Run \`npm run build\` in ${path.dirname(file)}; it needs Rust and a C compiler.`;
    const error = new Error(`CodeGraph cannot load its native addon: ${reason}. ${cure}`, { cause });
    throw Object.assign(error, { code: 'ADDON_UNAVAILABLE' });
  }
}

const addon = load();

/**
 * The index folder of a project. Hosts move it by wrapping `path.join`, which native code never sees: so it is worked
 * out here, with `join` looked up on each call.
 * @param {string} root
 * @returns {string}
 */
const indexFolder = (root) => path.join(root, addon.indexFolderName(root));

module.exports = { addon, indexFolder };
