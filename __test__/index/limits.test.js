// A sync equals a fresh index on both sides of each limit, and of each size at which indexing changes its ways.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { write } = require('../support');
const { projectFor } = require('../support/graph');
const { assertRows, freshRows, storedRows } = require('../support/stored');

const times = (count, line) => Array.from({ length: count }, (_, index) => line(index));
const codesOf = (graph, file) => graph.getFile(file).errors?.map((problem) => problem.code) ?? [];

/** Syncs to a second version of a file that takes `victim` past a limit, and back. */
function crosses(title, files, [file, text], victim, code) {
  test(title, async (t) => {
    const { root, graph } = await projectFor(t, files);
    const within = await storedRows(root);
    assert.deepEqual(codesOf(graph, victim), []);
    write(root, { [file]: text });
    await graph.sync();
    assert.deepEqual(codesOf(graph, victim), [code]);
    await assertRows(root, await freshRows(root, 3), 'past the limit');
    write(root, { [file]: files[file] });
    await graph.sync();
    await assertRows(root, within, 'within the limit again');
  });
}

const CALLS = { 'lib.js': 'export function f() {}\n', 'use.js': "import { f } from './lib';\nf();\n" };
crosses('the size of a file', CALLS, ['lib.js', CALLS['lib.js'].padEnd(2 ** 20 + 1)], 'lib.js', 'size_exceeded');
crosses(
  'the nesting of syntax',
  CALLS,
  ['lib.js', `export function f() { ${'['.repeat(1100)}${']'.repeat(1100)}; }\n`],
  'lib.js',
  'limit_exceeded',
);

test('a dense file of the largest size keeps its symbols, though its last line has an error', async (t) => {
  const body = 'a(b);c*d;e=(f)-g;\n'.repeat(57_000);
  const text = `int first() { return 1; }\nvoid dense() {\n${body}}\nint last() { return first() @ ; }\n`;
  const { graph } = await projectFor(t, { 'dense.c': text });
  assert.deepEqual(codesOf(graph, 'dense.c'), ['parse_error']);
  assert.deepEqual(
    graph.getNodesInFile('dense.c').map((node) => node.name),
    ['dense.c', 'first', 'dense', 'last'],
  );
});

// Each type and its method get an edge for each interface.
const interfaces = (count) => `package p\n${times(count, (n) => `type I${n} interface { M() }\n`).join('')}`;
crosses(
  "the edges of a file, through another file's change",
  {
    'interfaces.go': interfaces(1),
    'types.go': `package p\n${times(520, (n) => `type T${n} struct{}\nfunc (T${n}) M() {}\n`).join('')}`,
  },
  ['interfaces.go', interfaces(520)],
  'types.go',
  'limit_exceeded',
);

test('a project of 5,000 files, with edits that reach one of them, hundreds, and most', async (t) => {
  const module = (n, version) =>
    `${n < 600 ? `package m;\nclass C${n} { void go() { Lib.f(); } }\n` : ''}// ${version}\n`;
  const modules = (count, version) => Object.fromEntries(times(count, (n) => [`m/C${n}.java`, module(n, version)]));
  const lib = (...names) => ({
    'm/Lib.java': `package m;\nclass Lib { ${names.map((name) => `static void ${name}() {}`).join(' ')} }\n`,
  });
  const { root, graph } = await projectFor(t, { ...modules(5000, 0), ...lib('f') });
  // From its second sync on, a process keeps in memory what was looked up.
  for (const edit of [
    lib('g'),
    lib('g', 'h'),
    { 'm/C700.java': 'package m;\nclass C700 { void go() { Lib.late(); } }\n' },
    lib('late', 'f'),
  ]) {
    write(root, edit);
    await graph.sync();
  }
  fs.rmSync(path.join(root, 'm/C0.java'));
  await graph.sync();
  assert.equal(graph.getCallers(graph.getNodesByName('late')[0].id).length, 1);
  await assertRows(root, await freshRows(root, 3), 'after small edits');
  write(root, modules(2600, 1));
  await graph.sync();
  await assertRows(root, await freshRows(root, 1), 'after most files changed');
});
