// Opening, indexing, watching and closing.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const lib = require('../..');
const {
  PACKAGE_ROOT,
  exists,
  fields,
  folder,
  has,
  lacks,
  names,
  runNode,
  sameSet,
  typed,
  until,
  words,
  write,
} = require('../support');
const { shop, sources, tiny } = require('../support/fixture');
const { callsOnly, owning, reading } = require('../support/library');

const { CodeGraph } = lib;
const reads = reading(shop);

test('init makes an empty index, once', async () => {
  const root = folder(tiny);
  const cg = await CodeGraph.init(root);
  fields(cg.getStats(), { fileCount: 0, nodeCount: 0, edgeCount: 0 });
  cg.close();
  assert.equal(CodeGraph.isInitialized(root), true);
  await assert.rejects(CodeGraph.init(root), /already initialized/i);
});

test('open rejects and openSync throws without an index', async () => {
  await assert.rejects(CodeGraph.open(folder()), /not initialized/i);
  assert.throws(() => CodeGraph.openSync(folder()), /not initialized/i);
});

test('initSync, then openSync, then uninitialize', () => {
  const root = folder(tiny);
  CodeGraph.initSync(root).close();
  assert.ok(exists(root, '.codegraph', 'codegraph.db'));
  CodeGraph.openSync(root).uninitialize();
  assert.deepEqual(fs.readdirSync(root), ['lone.ts']);
});

reads('indexAll reports what it did', ({ cg, result }) => {
  fields(result, { success: true, filesIndexed: Object.keys(sources).length, filesErrored: 0, errors: [] });
  typed(result, 'number', 'filesSkipped edgesCreated durationMs');
  assert.equal(result.nodesCreated, cg.getStats().nodeCount);
});

reads('progress runs scanning, parsing, resolving before the promise settles', ({ progress }) => {
  const phases = [...new Set(progress.map((step) => step.phase))];
  has(words('scanning parsing storing resolving linking'), ...phases);
  assert.deepEqual(
    phases.filter((phase) => !['storing', 'linking'].includes(phase)),
    words('scanning parsing resolving'),
  );
  for (const step of progress) typed(step, 'number', 'current total');
});

reads('only source files outside skipped and ignored folders are indexed', ({ cg }) => {
  assert.deepEqual(
    cg.getFiles().map((file) => file.path),
    Object.keys(sources).sort(),
  );
});

owning(
  'a file over 1 MiB is skipped, a broken one is not fatal, a negation readmits vendor/',
  {
    '.gitignore': '!vendor/\n',
    'vendor/kept.js': 'function keptVendor() {}\n',
    'huge.js': `function hugeBundle() {}\n${'// padding\n'.repeat(100_000)}`,
    'broken.ts': 'export function stillFound() {}\nexport function (((\n',
  },
  ({ cg }) => {
    const found = names(cg.getNodesByKind('function'));
    has(found, 'keptVendor', 'stillFound');
    lacks(found, 'hugeBundle');
  },
);

owning(
  'sync applies what getChangedFiles lists',
  { ...tiny, 'old.ts': 'export function departed() {}\n' },
  async ({ cg, root }) => {
    fs.rmSync(path.join(root, 'old.ts'));
    write(root, {
      'lone.ts': `${tiny['lone.ts']}export function second() {}\n`,
      'new.ts': "import { loneWolf } from './lone';\nexport function arrived() { return loneWolf(); }\n",
    });
    assert.deepEqual({ ...cg.getChangedFiles() }, { added: ['new.ts'], modified: ['lone.ts'], removed: ['old.ts'] });
    fields(await cg.sync(), { filesAdded: 1, filesModified: 1, filesRemoved: 1 });
    sameSet(names(cg.getNodesByKind('function')), ['loneWolf', 'second', 'arrived']);
    assert.deepEqual(callsOnly(cg.getCallers(cg.searchNodes('loneWolf')[0].node.id)), ['arrived']);
    fields(await cg.sync(), { filesAdded: 0, filesModified: 0, filesRemoved: 0, nodesUpdated: 0 });
  },
);

owning(
  'a caller in an untouched file survives an edit of the callee',
  {
    ...tiny,
    'user.ts': "import { loneWolf } from './lone';\nexport function packLeader() { return loneWolf(); }\n",
  },
  async ({ cg, root }) => {
    write(root, { 'lone.ts': `// moved down\n\n${tiny['lone.ts']}` });
    await cg.sync();
    assert.deepEqual(callsOnly(cg.getCallers(cg.getNodesByName('loneWolf')[0].id)), ['packLeader']);
  },
);

owning('open({ sync: true }) catches up; a closed handle throws', tiny, async ({ cg, root }) => {
  cg.close();
  assert.throws(() => cg.getStats());
  write(root, { 'late.py': 'def latecomer():\n    pass\n' });
  const again = await CodeGraph.open(root, { sync: true });
  sameSet(names(again.getNodesByKind('function')), ['loneWolf', 'latecomer']);
  again.close();
});

owning(
  'clear, an aborted indexAll, then indexFiles',
  { ...tiny, 'b.ts': 'export function other() {}\n' },
  async ({ cg }) => {
    cg.clear();
    assert.equal(cg.getStats().nodeCount, 0);
    assert.equal((await cg.indexAll({ signal: AbortSignal.abort() })).success, false);
    await lib.loadGrammarsForLanguages(['typescript']);
    fields(await cg.indexFiles(['b.ts']), { success: true, filesIndexed: 1 });
    assert.deepEqual(names(cg.getNodesByKind('function')), ['other']);
  },
);

owning('watch picks up a new file', tiny, async ({ cg, root }) => {
  const rounds = [];
  assert.equal(cg.watch({ debounceMs: 100, onSyncComplete: (round) => rounds.push(round) }), true);
  assert.equal(cg.isWatching(), true);
  await cg.waitUntilWatcherReady();
  write(root, { 'seen.ts': 'export function noticed() {}\n' });
  await until('the watcher', () => rounds.some((round) => round.filesChanged === 1));
  has(names(cg.searchNodes('noticed')), 'noticed');
  cg.unwatch();
  assert.deepEqual([cg.isWatching(), cg.getPendingFiles()], [false, []]);
});

owning(
  'codegraph.json: extensions, exclude, include',
  {
    'codegraph.json': '{ "extensions": { ".pyx2": "python" }, "exclude": ["theme/"], "include": ["hidden/"] }',
    '.gitignore': 'hidden/\n',
    'odd.pyx2': 'def oddly_named():\n    pass\n',
    'theme/skin.js': 'function skin() {}\n',
    'hidden/tool.js': 'function tool() {}\n',
  },
  ({ cg }) => sameSet(names(cg.getNodesByKind('function')), ['oddly_named', 'tool']),
);

owning('recreate empties the index; build information', tiny, async ({ cg, root }) => {
  assert.deepEqual([cg.getIndexState(), cg.isIndexStale()], ['complete', false]);
  assert.ok(Math.abs(Date.now() - cg.getLastIndexedAt()) < 60_000);
  cg.close();
  const fresh = await CodeGraph.recreate(root);
  assert.deepEqual([fresh.getStats().nodeCount, fresh.getLastIndexedAt()], [0, null]);
  fresh.close();
});

owning('writes on one handle run in the order of the calls', tiny, async ({ cg }) => {
  const ended = [];
  const writes = [cg.indexAll(), cg.sync(), cg.indexFiles(['lone.ts']), cg.indexAll()];
  assert.deepEqual([cg.isIndexing(), cg.getIndexState()], [true, 'indexing']);
  const results = await Promise.all(writes.map((write, index) => write.finally(() => ended.push(index))));
  assert.deepEqual([ended, cg.isIndexing(), results[3].nodesCreated], [[0, 1, 2, 3], false, 2]);
});

owning('an abort from the progress callback leaves the index as it was', tiny, async ({ cg, root }) => {
  write(root, { 'late.ts': 'export function late() {}\n' });
  const controller = new AbortController();
  const onProgress = ({ phase }) => phase === 'parsing' && controller.abort();
  const result = await cg.indexAll({ signal: controller.signal, onProgress });
  assert.deepEqual([result.success, result.errors.length, cg.getFiles().length], [false, 1, 1]);
  fields(await cg.indexAll(), { success: true, filesIndexed: 2 });
});

owning('sync({ paths }) looks only there', tiny, async ({ cg, root }) => {
  write(root, { 'a.ts': '', 'b.ts': '' });
  fields(await cg.sync({ paths: ['a.ts'] }), { filesAdded: 1, changedFilePaths: ['a.ts'] });
  assert.deepEqual(cg.getChangedFiles().added, ['b.ts']);
});

owning('a read-only handle reads, and neither syncs, watches nor deletes', tiny, async ({ root }) => {
  write(root, { 'late.ts': '' });
  const cg = await CodeGraph.open(root, { readOnly: true, sync: true });
  assert.deepEqual([cg.getFiles().length, cg.watch()], [1, false]);
  await assert.rejects(cg.sync(), /read-only/);
  assert.throws(() => cg.uninitialize(), /read-only/);
  cg.close();
});

owning('open rebuilds an index that cannot be read', tiny, async ({ cg, root }) => {
  cg.close();
  fs.writeFileSync(lib.getDatabasePath(root), 'not a database');
  const stale = CodeGraph.openSync(root, { readOnly: true });
  assert.equal(stale.isIndexStale(), true);
  stale.close();
  const again = await CodeGraph.open(root);
  assert.deepEqual([again.isIndexStale(), names(again.getNodesByKind('function'))], [false, ['loneWolf']]);
  again.clear();
  again.optimize();
  assert.deepEqual([again.isIndexStale(), again.getIndexState()], [false, null]);
  again.close();
});

test('uninitialize during a write stops it, and leaves nothing behind', async () => {
  const root = folder(shop);
  const cg = await CodeGraph.init(root);
  const running = cg.indexAll({ onProgress: ({ phase }) => phase === 'parsing' && cg.uninitialize() });
  const waiting = assert.rejects(cg.sync(), { code: 'CLOSED' });
  assert.equal((await running).success, false);
  await waiting;
  assert.equal(exists(root, '.codegraph'), false);
});

for (const [ending, code] of [
  ['it is closed while watching', 'cg.watch(); await cg.waitUntilWatcherReady(); cg.close();'],
  ['it stops watching', 'cg.watch(); cg.watch(); cg.unwatch();'],
  ['it is left open and idle', "await cg.buildContext('lone');"],
]) {
  test(`a handle lets the process exit when ${ending}`, { timeout: 60_000 }, async () => {
    const script = `require(process.argv[1]).CodeGraph.init('.', { index: true }).then(async (cg) => { ${code} })`;
    fields(await runNode(['-e', script, PACKAGE_ROOT], { cwd: folder(tiny) }), { stderr: '', code: 0 });
  });
}

test('a worker thread that is terminated while it indexes does not take the process with it', async () => {
  const work = `const { parentPort, workerData } = require('node:worker_threads');
    require(workerData).CodeGraph.init('.', { index: true, onProgress: () => parentPort.postMessage(0) });`;
  const script = `const worker = new (require('node:worker_threads').Worker)(process.argv[2], { eval: true, workerData: process.argv[1] });
    worker.once('message', () => worker.terminate().then(() => setTimeout(console.log, 300, 'alive')));`;
  fields(await runNode(['-e', script, PACKAGE_ROOT, work], { cwd: folder(shop) }), { stdout: 'alive\n', code: 0 });
});
