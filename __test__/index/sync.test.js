// What a sync takes in, what it leaves alone, and how it shares the index.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { cli, fields, has, names, sameSet, sleep, until, write } = require('../support');
const { CodeGraph, assertFresh, functionsOf, graphLines, projectFor, pathsOf } = require('../support/graph');

const def = (name) => `def ${name}():\n    pass\n`;
const many = (count, tag) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`p${n % 7}/m${n}.py`, def(`${tag}${n}`)]));
const NOTHING = { filesAdded: 0, filesModified: 0, filesRemoved: 0, nodesUpdated: 0 };

test('a file that is saved unchanged is not indexed again', async (t) => {
  const { root, graph } = await projectFor(t, { 'a.py': def('a') });
  const before = [graph.getFile('a.py').indexedAt, graph.getLastIndexedAt()];
  await sleep(5);
  write(root, { 'a.py': def('a') });
  fields(await graph.sync(), { ...NOTHING, filesChecked: 1 });
  assert.deepEqual([graph.getFile('a.py').indexedAt, graph.getLastIndexedAt()], before);
});

test('edits of one size in quick succession are all seen', async (t) => {
  const { root, graph } = await projectFor(t, {});
  for (let n = 10; n < 40; n++) {
    write(root, { 'a.py': def(`v${n}`), [`lib/${n}.py`]: '' });
    await graph.sync();
    assert.deepEqual([functionsOf(graph), pathsOf(graph).length], [[`v${n}`], n - 8]);
  }
});

test('a file and a folder may trade places', async (t) => {
  const { root, graph } = await projectFor(t, { 'a.js': '', 'b.js/c.js': '', 'b.js-x/d.js': '', 'b.js0/e.js': '' });
  for (const name of ['a.js', 'b.js']) fs.rmSync(path.join(root, name), { recursive: true });
  write(root, { 'a.js/c.js': '', 'b.js': '' });
  fields(await graph.sync(), { filesAdded: 2, filesRemoved: 2 });
  sameSet(pathsOf(graph), ['a.js/c.js', 'b.js', 'b.js-x/d.js', 'b.js0/e.js']);
});

test('`paths` limits a sync, and the next one finds the rest', async (t) => {
  const { root, graph } = await projectFor(t, { 'a.py': def('a'), 'b.py': def('b'), 'gone.py': '' });
  write(root, { 'a.py': def('a2'), 'b.py': def('b2'), 'new/c.py': def('c'), 'new/d.py': def('d') });
  fs.rmSync(path.join(root, 'gone.py'));
  const result = await graph.sync({ paths: ['./a.py', path.join(root, 'new', 'c.py'), 'gone.py'] });
  fields(result, { filesAdded: 1, filesModified: 1, filesRemoved: 1, changedFilePaths: ['a.py', 'new/c.py'] });
  assert.deepEqual({ ...graph.getChangedFiles() }, { added: ['new/d.py'], modified: ['b.py'], removed: [] });
  await graph.sync();
  await assertFresh(graph);
  await assert.rejects(graph.sync({ paths: ['../elsewhere.py'] }), { code: 'INVALID_PATH' });
});

test('indexFiles takes in unchanged files, and says why it leaves out others', async (t) => {
  const { graph } = await projectFor(t, { 'a.py': def('a'), 'dist/b.py': '', 'notes.txt': '' });
  await sleep(50);
  await graph.sync();
  const result = await graph.indexFiles(['a.py', 'dist/b.py', 'missing.py', 'notes.txt']);
  fields(result, { filesIndexed: 1, filesSkipped: 2, filesErrored: 1 });
  assert.deepEqual(
    result.errors.map((problem) => problem.code),
    ['no_files', 'read_error', 'unsupported_language'],
  );
  await assertFresh(graph);
});

test('search forgets the old text of a file, and gives each word to the symbol around it', async (t) => {
  const source = (word) =>
    `class Shelf:\n    def first(self):\n        return "${word}"\n    def second(self):\n        pass\n`;
  const { root, graph } = await projectFor(t, { 'a.py': source('walrus') });
  assert.deepEqual(names(graph.searchNodes('walrus')), ['first']);
  write(root, { 'a.py': source('narwhal') });
  await graph.sync();
  assert.deepEqual([names(graph.searchNodes('walrus')), names(graph.searchNodes('narwhal'))], [[], ['first']]);
});

test('a change to a manifest, or to a file that it extends, moves edges', async (t) => {
  const base = (folder) => ({
    'configs/base.json': `\ufeff{ "compilerOptions": { "paths": { "~/*": ["../${folder}/*"], } } } // ours`,
  });
  const { root, graph } = await projectFor(t, {
    'tsconfig.json': '{ "extends": "./configs/base.json" }',
    'main.ts': "import { run } from '~/run';\nexport function main() { run(); }\n",
    'one/run.ts': 'export function run() {}\n',
    'two/run.ts': 'export function run() {}\n',
  });
  const calledIn = () => graph.getCallees(graph.getNodesByName('main')[0].id).map(({ node }) => node.filePath);
  assert.deepEqual(calledIn(), []);
  for (const folder of ['one', 'two']) {
    write(root, base(folder));
    fields(await graph.sync(), NOTHING);
    assert.deepEqual(calledIn(), [`${folder}/run.ts`]);
  }
  fs.rmSync(path.join(root, 'tsconfig.json'));
  await graph.sync();
  assert.deepEqual(calledIn(), []);
});

test('a change to most of a tree is counted like any other, and leaves no log', async (t) => {
  const { root, graph } = await projectFor(t, many(600, 'old'));
  write(root, many(610, 'new'));
  fields(await graph.sync(), { filesAdded: 10, filesModified: 600, filesRemoved: 0 });
  await assertFresh(graph);
  assert.equal(graph.getStats().walSizeBytes, 0);
});

test('a cancelled rebuild leaves the index as it was', async (t) => {
  const { root, graph } = await projectFor(t, many(20, 'old'));
  const before = graphLines(graph);
  write(root, many(2000, 'new'));
  const stopper = new AbortController();
  const result = await graph.indexAll({ signal: stopper.signal, onProgress: () => stopper.abort() });
  assert.deepEqual([result.success, result.errors.length], [false, 1]);
  assert.deepEqual(graphLines(graph), before);
  sameSet(
    fs.readdirSync(path.join(root, '.codegraph')).filter((name) => name.includes('build')),
    [],
  );
});

test('handles that sync at once all succeed, and each change is counted once', async (t) => {
  const { root, graph } = await projectFor(t, many(5, 'old'));
  const others = [CodeGraph.openSync(root), CodeGraph.openSync(root)];
  t.after(() => others.forEach((other) => other.close()));
  for (const tag of ['one', 'two', 'three']) {
    write(root, many(5, tag));
    const results = await Promise.all([graph, ...others].map((each) => each.sync()));
    sameSet(
      results.map((result) => result.filesModified),
      [0, 0, 5],
    );
  }
  await assertFresh(graph);
});

test(
  'a stuck writer makes a sync fail and a query warn, until it dies',
  { skip: process.platform === 'win32' },
  async (t) => {
    const { root, graph } = await projectFor(t, many(2000, 'f'));
    const writer = cli.start(['index', '--quiet'], { cwd: root });
    const lock = path.join(root, '.codegraph', 'codegraph.lock');
    await until('the lock', () => fs.readFileSync(lock, 'utf8') === String(writer.pid) && writer.kill('SIGSTOP'));
    fields(await graph.sync(), NOTHING);

    write(root, { 'late.py': def('late') });
    const [query] = await Promise.all([
      cli.run(['query', 'f1999'], { cwd: root }),
      assert.rejects(graph.sync(), { name: 'LockUnavailableError', message: new RegExp(`process ${writer.pid}`) }),
    ]);
    has(query.stdout, 'm1999.py');
    has(query.stderr, 'late.py');

    writer.kill('SIGKILL');
    await writer.ended;
    fields(await graph.sync(), { filesAdded: 1 });
  },
);

// From 5,000 files on, a process remembers which names any file has looked for.
test('in a large project, a name that is defined late reaches the files that looked for it', async (t) => {
  const calling = (name) => `from lib import *\ndef use():\n    ${name}()\n`;
  const { root, graph } = await projectFor(t, { ...many(5000, 'f'), 'lib.py': '', 'early.py': calling('first') });
  let lib = '';
  for (const [name, files] of [['a'], ['b'], ['c', { 'late.py': calling('second') }], ['first'], ['second']]) {
    write(root, { 'lib.py': (lib += def(name)), ...files });
    await graph.sync();
  }
  const callers = (name) => graph.getCallers(graph.getNodesByName(name)[0].id).map(({ node }) => node.filePath);
  assert.deepEqual([callers('first'), callers('second')], [['early.py'], ['late.py']]);
});
