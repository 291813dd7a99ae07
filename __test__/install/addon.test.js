// Without its addon, the package names the true cause.
'use strict';

const { test } = require('node:test');
const { PACKAGE_ROOT, folder, has, read, runNode } = require('../support');

const LOADER = read(PACKAGE_ROOT, 'js/addon.js');

for (const [file, beside, ...expected] of [
  ['js/addon.js', { 'Cargo.toml': '' }, 'has not been built'],
  ['js/addon.js', { 'codegraph.aix-ppc64.node': '' }, 'has none for', 'npm pack'],
  ['js/addon.js', {}, 'with scripts off'],
  ['dist/bundle.js', { 'Cargo.toml': '' }, 'was bundled', 'external'],
]) {
  test(`the error says: ${expected[0]}`, async () => {
    const script = `try { require('./${file}') } catch (error) { console.log(error.code, error.message) }`;
    const { stdout } = await runNode(['-e', script], { cwd: folder({ [file]: LOADER, ...beside }) });
    has(stdout, 'ADDON_UNAVAILABLE', ...expected);
  });
}
