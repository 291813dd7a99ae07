// The methods and classes that keep programs written for version 1 working.
'use strict';

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const path = require('node:path');
const { test } = require('node:test');
const lib = require('../..');
const {
  PACKAGE_ROOT,
  exists,
  fields,
  folder,
  has,
  names,
  read,
  runNode,
  sameSet,
  sleep,
  startNode,
  until,
  write,
} = require('../support');
const { shop, sources, tiny } = require('../support/fixture');
const { indexed, owning, reading } = require('../support/library');

const { CodeGraph } = lib;
const reads = reading(shop);

reads('extractFromSource parses without storing', async ({ cg }) => {
  await lib.loadGrammarsForLanguages(['python']);
  const result = cg.extractFromSource('memo.py', 'def outer():\n    inner()\n');
  has(names(result.nodes), 'outer');
  fields(
    result.unresolvedReferences.find((ref) => ref.referenceName === 'inner'),
    { referenceKind: 'calls', line: 2 },
  );
  assert.equal(cg.getFile('memo.py'), null);
});

reads('a second handle reads while the first is open', ({ root }) => {
  const other = CodeGraph.openSync(root);
  assert.equal(names(other.searchNodes('hashSecret'))[0], 'hashSecret');
  other.close();
});

reads('DatabaseConnection and QueryBuilder read the index', ({ root, id }) => {
  const connection = lib.DatabaseConnection.open(lib.getDatabasePath(root));
  try {
    assert.equal(new lib.QueryBuilder(connection.getDb()).getNodeById(id('login')).name, 'login');
  } finally {
    connection.close();
  }
});

reads('extractFromSource gives the ids that the index does, and says what it cannot read', ({ cg }) => {
  const { nodes, edges } = cg.extractFromSource('src/service.ts', sources['src/service.ts']);
  sameSet(
    nodes.map((node) => node.id),
    cg.getNodesInFile('src/service.ts').map((node) => node.id),
  );
  assert.equal(edges.length, nodes.length - 1);
  assert.equal(cg.extractFromSource('a.txt', '').errors[0].code, 'unsupported_language');
  assert.equal(cg.extractFromSource('a.py', '#'.repeat(2 ** 20 + 1)).errors[0].code, 'size_exceeded');
});

reads('nodes and edges in bulk', ({ cg, id }) => {
  assert.deepEqual(names(cg.getFileNodes(['src/api.ts', 'none'])), ['api.ts']);
  assert.deepEqual(cg.getNodesInFiles(new Set(['src/api.ts'])), cg.getNodesInFile('src/api.ts'));
  assert.deepEqual(
    names(cg.getNodesByNameSubstring('USER', { kinds: ['class', 'method'], excludePrefix: true, limit: 1 })),
    ['lookupUser'],
  );
  assert.deepEqual(cg.getFanIn([id('login'), 'none']), new Map([[id('login'), 2]]));
  assert.equal(cg.getFanOut([id('UserService')]).get(id('UserService')), 3);
  assert.equal(cg.getIncomingEdgesTo([id('normalizeEmail')], ['calls']).length, 2);
  has(names(cg.getUnreferencedNodes(['function'], 100)), 'forgottenRoutine', 'showCard');
  assert.deepEqual(cg.getAmbiguousReferencedNames(['paint', 'login']), new Set(['paint']));
  assert.deepEqual(cg.getLanguagesWithExports(['typescript', 'ruby']), new Set(['typescript']));
});

reads('totals over files and modules', ({ cg }) => {
  assert.deepEqual(cg.getFileDependentCounts(['src/text.ts', 'src/wide.ts']), new Map([['src/text.ts', 2]]));
  assert.equal(cg.getFileReachCounts(['src/service.ts']).get('src/service.ts').reaches, 2);
  const pairsFrom = (minConfidence) =>
    cg.getFileDependencyPairs(minConfidence).filter((pair) => pair.source === 'src/api.ts');
  assert.deepEqual([pairsFrom(1), pairsFrom(2)], [[{ source: 'src/api.ts', target: 'src/service.ts' }], []]);
  const [top, next] = cg.getTopDependedOn(2);
  assert.equal(
    top.dependents,
    new Set(
      cg
        .getIncomingEdges(top.nodeId)
        .filter((edge) => edge.kind !== 'contains')
        .map((edge) => edge.source),
    ).size,
  );
  assert.ok(top.dependents >= next.dependents);
  const modules = [
    { filePath: 'src/service.ts', module: 'service' },
    { filePath: 'src/text.ts', module: 'text' },
  ];
  const ends = { source: 'service', target: 'text' };
  assert.deepEqual(cg.getModuleAggregation(modules, { kinds: ['calls'], topPairsPerLink: 1 }), {
    links: [{ ...ends, kind: 'calls', count: 2, declared: 2, uncertain: 0 }],
    pairs: [{ ...ends, from: 'login', to: 'normalizeEmail', count: 1, declared: 1 }],
  });
});

reads('words, frameworks and the state of the index', async ({ cg }) => {
  fields(cg.getSegmentMatches(['password', 'check', 'user'])[0], {
    name: 'checkPassword',
    matchedWords: ['check', 'password'],
  });
  fields(cg.getExploreMissDiagnostics('password zork'), {
    matched: ['password'],
    unmatched: ['zork'],
    candidates: ['checkPassword'],
  });
  assert.ok(cg.getProjectNameTokens().has('shop') && (await cg.healSegmentVocabIfEmpty()));
  assert.deepEqual(cg.getDetectedFrameworks(), ['express']);
  const fileCount = Object.keys(sources).length;
  assert.deepEqual(cg.getIndexRevision(), { lastIndexedAt: cg.getLastIndexedAt(), fileCount });
  assert.deepEqual(
    [cg.getFilesIndexedSince(0, 2).total, cg.getFilesIndexedSince(Date.now() + 1, 2).total],
    [fileCount, 0],
  );
  assert.equal(cg.getIndexBuildInfo().version, require('../../package.json').version);
  assert.equal((await cg.resolveReferencesBatched()).stats.total, 0);
});

owning(
  'generated, ambient and entry files',
  {
    'main.py': 'from made import go\ngo()\n',
    'made.py': '# Code generated by a tool. DO NOT EDIT.\ndef go(): pass\n',
    'globals.d.ts': 'declare const VERSION: string;\n',
  },
  ({ cg }) => {
    const paths = ['globals.d.ts', 'made.py', 'main.py'];
    assert.deepEqual([paths.filter(cg.generatedFilePredicate(paths)), cg.getGeneratedFileCount()], [['made.py'], 1]);
    assert.deepEqual(paths.filter(cg.ambientDeclarationFilePredicate(paths)), ['globals.d.ts']);
    assert.deepEqual(cg.getTopCallingFiles(5), [
      { nodeId: 'file:main.py', filePath: 'main.py', calls: 1, reaches: 1, score: 2 },
    ]);
    assert.deepEqual([cg.getTopRouteFile(), cg.getRoutingManifest()], [null, null]);
  },
);

owning("a connection's transaction sees one version of the index", tiny, async ({ root }) => {
  const connection = lib.DatabaseConnection.open(lib.getDatabasePath(root));
  const queries = new lib.QueryBuilder(connection.getDb());
  write(root, { 'late.ts': '' });
  const counts = connection.transaction(() => {
    const before = queries.getAllFiles().length;
    execFileSync(
      process.execPath,
      ['-e', "require(process.argv[1]).CodeGraph.open('.', { sync: true })", PACKAGE_ROOT],
      { cwd: root },
    );
    return [before, queries.getAllFiles().length];
  });
  assert.deepEqual([...counts, queries.getStats().fileCount], [1, 1, 2]);
  connection.close();
  assert.throws(() => queries.getStats(), /closed/);
});

test('DatabaseConnection.initialize makes an empty index anywhere', () => {
  const file = path.join(folder(), 'deep', 'any.db');
  assert.throws(() => lib.DatabaseConnection.open(file), /not found/);
  const connection = lib.DatabaseConnection.initialize(file);
  assert.deepEqual([new lib.QueryBuilder(connection.getDb()).getAllFiles(), connection.getJournalMode()], [[], 'wal']);
  assert.ok(connection.getSize() > 0 && connection.getSchemaVersion().version > 0);
  connection.close();
});

test('FileWatcher calls its function for source files only, and again after a failure', async (t) => {
  const root = folder({ '.gitignore': 'ignored.ts\n' });
  const [seen, errors, rounds] = [[], [], []];
  const sync = async () => {
    seen.push(...watcher.getPendingFiles().map((file) => file.path));
    if (errors.length === 0) throw new Error('first try');
    return { filesChanged: 1, durationMs: 0 };
  };
  const watcher = new lib.FileWatcher(root, sync, {
    debounceMs: 20,
    onSyncError: (error) => errors.push(error),
    onSyncComplete: (round) => rounds.push(round),
  });
  t.after(() => watcher.stop());
  assert.equal(watcher.start(), true);
  await watcher.waitUntilReady();
  write(root, { 'notes.txt': '', 'ignored.ts': '', 'a.ts': '' });
  await until('a sync', () => rounds.length > 0);
  assert.deepEqual([new Set(seen), errors.length], [new Set(['a.ts']), 1]);
});

test('MCPServer serves on the standard streams until it is stopped', async () => {
  const script = `const server = new (require(process.argv[1]).MCPServer)('.'); server.start();
    const timer = setInterval(() => require('node:fs').existsSync('stop') && (server.stop(), clearInterval(timer)), 20);`;
  const { root } = await indexed(tiny);
  const child = startNode(['-e', script, PACKAGE_ROOT], { cwd: root });
  let output = '';
  child.stdout.on('data', (text) => (output += text));
  child.stdin.write('{"jsonrpc":"2.0","id":1,"method":"tools/list"}\n');
  await until('a reply', () => output.includes('codegraph_explore'));
  write(root, { stop: '' });
  assert.equal(await child.ended, 0);
});

test("FileLock refuses while its owner lives, and takes over a dead owner's", async () => {
  const file = path.join(folder(), 'x.lock');
  await new lib.FileLock(file).withLockAsync(async () =>
    assert.throws(() => new lib.FileLock(file).acquire(), lib.LockUnavailableError),
  );
  await runNode(['-e', 'new (require(process.argv[1]).FileLock)(process.argv[2]).acquire()', PACKAGE_ROOT, file]);
  assert.deepEqual(
    [exists(file), new lib.FileLock(file).withLock(() => read(file)), exists(file)],
    [true, String(process.pid), false],
  );
});

test('Mutex, debounce, throttle, batches and the memory monitor', async (t) => {
  const [mutex, turns] = [new lib.Mutex(), []];
  await Promise.all([20, 0].map((ms) => mutex.withLock(() => sleep(ms).then(() => turns.push(ms)))));
  assert.deepEqual([turns, mutex.isLocked()], [[20, 0], false]);

  const [debounced, throttled] = [[], []];
  [1, 2, 3].forEach(lib.debounce((n) => debounced.push(n), 10));
  [1, 2, 3].forEach(lib.throttle((n) => throttled.push(n), 500));
  await until('the last calls', () => debounced.includes(3) && throttled.includes(3));
  assert.deepEqual([debounced, throttled], [[3], [1, 3]]);

  const batches = [];
  await lib.processInBatches([5, 6, 7], 2, String, (done, total) => batches.push(`${done}/${total}`));
  assert.deepEqual(batches, ['2/3', '3/3']);

  let used = 0;
  const monitor = new lib.MemoryMonitor(1, (bytes) => (used = bytes));
  t.after(() => monitor.stop());
  monitor.start(5);
  await until('a sample', () => used > 0);
  assert.ok(monitor.getPeakUsage() >= used);
});
