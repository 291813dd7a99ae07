// The rules of docs/internals/architecture.md that can be read off the source.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { PACKAGE_ROOT, read, words } = require('./support');

/** Each may use only those before it. */
const LAYERS = words(
  'parser model libraries extract resolve languages frameworks scan store index meaning query reply project agents questions properties mcp cli node',
);

const SOURCE = path.join(PACKAGE_ROOT, 'src');
const modules = fs
  .readdirSync(SOURCE, { recursive: true })
  .map((file) => file.split(path.sep).join('/'))
  .filter((file) => file.endsWith('.rs') && !['lib.rs', 'main.rs'].includes(file))
  .map((file) => ({ file, layer: file.split(/[/.]/)[0], code: read(SOURCE, file).replace(/^\s*\/\/.*$/gm, '') }));

/** The layers that code names from the crate's root: by `crate::`, in a group after it, or by climbing with `super::`. */
function layersNamed(file, code) {
  const depth = file.replace(/(\/mod)?\.rs$/, '').split('/').length;
  const roots = new RegExp(String.raw`(?:\bcrate::|(?<!super::)(?:super::){${depth},})(\w+|\{[^;]*)`, 'g');
  return [...code.matchAll(roots)].flatMap(([, rest]) => groupHeads(rest)).filter((name) => LAYERS.includes(name));
}

/** `{a::{b, c}, d}` gives `a` and `d`. */
function groupHeads(text) {
  let items = text.replace(/^\{/, '');
  while (/\{[^{}]*\}/.test(items)) items = items.replace(/\{[^{}]*\}/g, '');
  return items.split(',').map((item) => /\w*/.exec(item.trim())[0]);
}

test('the reader of imports sees every way to name a layer', () => {
  const code =
    'use crate::cli::run; use crate::{store::{index, Reader}, query}; super::super::mcp::f(); super::node::g()';
  assert.deepEqual(layersNamed('model/path.rs', code), words('cli store query mcp'));
});

test('every module belongs to a layer', () => {
  assert.ok(modules.length > 0);
  assert.deepEqual(
    modules.filter(({ layer }) => !LAYERS.includes(layer)).map(({ file }) => file),
    [],
  );
});

test('a layer uses only those before it', () => {
  const breaches = modules.flatMap(({ file, layer, code }) =>
    layersNamed(file, code)
      .filter((used) => LAYERS.indexOf(used) > LAYERS.indexOf(layer))
      .map((used) => `${file} uses ${used}`),
  );
  assert.deepEqual(breaches, []);
});

test('the modules of cli import each other in no ring', () => {
  const own = modules.filter(({ layer }) => layer === 'cli');
  const nameOf = (file) => path.basename(file, '.rs');
  const names = own.map(({ file }) => nameOf(file));
  const imports = new Map(
    own.map(({ file, code }) => {
      const heads = [...code.matchAll(/\bsuper::(\w+|\{[^;]*)/g)].flatMap(([, rest]) => groupHeads(rest));
      // What is not a module lies in `mod.rs`, which imports every other.
      const used = heads.filter(Boolean).map((name) => (names.includes(name) ? name : 'mod'));
      return [nameOf(file), file === 'cli/mod.rs' ? names.filter((name) => name !== 'mod') : used];
    }),
  );
  const isLeaf = (name) => imports.get(name).every((used) => !imports.has(used));
  for (let leaf; (leaf = [...imports.keys()].find(isLeaf));) imports.delete(leaf);
  assert.deepEqual([...imports.keys()], []);
});

for (const [library, homes] of [
  ['rusqlite', ['store']],
  ['napi', ['node']],
  ['clap', ['cli', 'questions']],
]) {
  test(`${library} is used only in ${homes.join(' and ')}`, () => {
    const users = modules.filter(({ code }) => new RegExp(String.raw`\b${library}::`).test(code));
    assert.deepEqual([...new Set(users.map(({ layer }) => layer))].sort(), homes);
  });
}
