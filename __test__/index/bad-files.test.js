// A bad file is reported, and the rest is indexed. A bad index is rebuilt.
'use strict';

const assert = require('node:assert/strict');
const { createHash } = require('node:crypto');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { cli, fields, folder, has, read, runNode, sameSet, write } = require('../support');
const { CodeGraph, assertFresh, functionsOf, projectFor } = require('../support/graph');
const { connected } = require('../support/mcp');

const LIMIT = 1024 * 1024;
const good = { 'good.py': 'def fine():\n    pass\n' };
const codes = (graph, file) => graph.getFile(file).errors?.map((problem) => problem.code);
const databaseOf = (root) => path.join(root, '.codegraph', 'codegraph.db');
const obeysPermissions = process.platform !== 'win32' && process.getuid() !== 0;

test('every way of saving a file gives the same nodes', async (t) => {
  const text = '# Sums.\ndef café(a,\n         b):\n    """One.\n\n    Two."""\n    return "🙂" + café(b, a)\n';
  const { graph, result } = await projectFor(t, {
    'lf.py': text,
    'crlf.py': text.replaceAll('\n', '\r\n'),
    'cr.py': text.replaceAll('\n', '\r'),
    'bom.py': `\ufeff${text}`,
    'little.py': Buffer.from(`\ufeff${text}`, 'utf16le'),
    'big.py': Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
  });
  assert.deepEqual(result.errors, []);
  const [first, ...others] = graph.getNodesByName('café').map(({ id, filePath: _path, updatedAt: _at, ...node }) => ({
    ...node,
    sites: graph.getOutgoingEdges(id).map((edge) => [edge.line, edge.column]),
  }));
  assert.deepEqual(others, Array(5).fill(first));
});

test('a file with bytes that fit no encoding is indexed, with a warning and the hash of its bytes', async (t) => {
  const bytes = Buffer.from('\xef\xbb\xbf# caf\xe9\ndef latin():\n    pass\n', 'latin1');
  const { graph } = await projectFor(t, { 'a.py': bytes });
  assert.deepEqual([functionsOf(graph), codes(graph, 'a.py')], [['latin'], ['encoding']]);
  fields(graph.getFile('a.py'), { size: bytes.length, contentHash: createHash('sha256').update(bytes).digest('hex') });
});

test('binary and oversized files are records without nodes, which a sync leaves alone', async (t) => {
  const { graph, result } = await projectFor(t, {
    'at-limit.py': 'def fits():\n    pass\n#'.padEnd(LIMIT, '-'),
    'over.py': 'def huge():\n    pass\n#'.padEnd(LIMIT + 1, '-'),
    'video.ts': Buffer.from([0x47, 0, 0xff, 0x10, 0, 0]),
    'odd-nul.js': `function separated() { return 'a\0b'; }\n`,
  });
  fields(result, { success: true, filesIndexed: 2, filesSkipped: 2, filesErrored: 0 });
  assert.deepEqual(functionsOf(graph), ['fits', 'separated']);
  assert.deepEqual([codes(graph, 'over.py'), codes(graph, 'video.ts')], [['size_exceeded'], ['binary_content']]);
  fields(graph.getFile('over.py'), { nodeCount: 0, size: LIMIT + 1 });
  fields(await graph.sync(), { filesAdded: 0, filesModified: 0 });
});

test('edges into a file go when it outgrows the limit, and return when it shrinks', async (t) => {
  const { root, graph } = await projectFor(t, {
    ...good,
    'user.py': 'from good import fine\ndef use():\n    fine()\n',
  });
  for (const padding of [LIMIT, 0]) {
    write(root, { 'good.py': good['good.py'] + '#'.repeat(padding) });
    await graph.sync();
    await assertFresh(graph);
  }
  assert.equal(graph.getCallees(graph.getNodesByName('use')[0].id).length, 1);
});

test('what cannot be read is reported, and taken in once it can be', { skip: !obeysPermissions }, async (t) => {
  const files = { ...good, 'shut.py': 'def shut():\n    pass\n', 'closed/a.py': 'def closed():\n    pass\n' };
  const setModes = (root, mode) => ['shut.py', 'closed'].forEach((name) => fs.chmodSync(path.join(root, name), mode));
  const { root, graph, result } = await projectFor(t, files, (at) => setModes(at, 0));
  fields(result, { success: true, filesIndexed: 1, filesErrored: 1 });
  assert.deepEqual(
    result.errors.map((problem) => `${problem.filePath} ${problem.code}`),
    ['closed read_error', 'shut.py read_error'],
  );
  setModes(root, 0o755);
  await graph.sync();
  assert.deepEqual(functionsOf(graph), ['closed', 'fine', 'shut']);
});

test('an index in a read-only folder answers, and names what is stale', { skip: !obeysPermissions }, async (t) => {
  const root = await cli.indexed(good);
  const indexDir = path.join(root, '.codegraph');
  for (const name of fs.readdirSync(indexDir)) fs.chmodSync(path.join(indexDir, name), 0o444);
  fs.chmodSync(indexDir, 0o555);
  t.after(() => fs.chmodSync(indexDir, 0o755));
  write(root, { 'late.py': '' });
  const { code, stdout, stderr } = await cli.run(['query', 'fine'], { cwd: root });
  assert.equal(code, 0, stderr);
  has(stdout, 'good.py');
  has(stderr, 'late.py');
});

/** Another process edits the database: two copies of SQLite in one process would break each other's locks. */
async function execute(root, sql) {
  const script = 'new (require(process.argv[1]))(process.argv[2]).exec(process.argv[3])';
  const { code, stderr } = await runNode(['-e', script, require.resolve('libsql'), databaseOf(root), sql]);
  assert.equal(code, 0, stderr);
}

const unusable = {
  "the original's": async (root) => {
    fs.rmSync(databaseOf(root));
    await execute(
      root,
      "PRAGMA journal_mode = WAL; CREATE TABLE nodes (id, name); INSERT INTO nodes VALUES ('f', 'outdated')",
    );
    write(root, { '.codegraph/.gitignore': '*.db\n', '.codegraph/daemon.pid': '{}' });
  },
  "another format's": (root) => execute(root, 'PRAGMA user_version = 9999'),
  "another extractor's": (root) =>
    execute(root, "UPDATE meta SET value = 0 WHERE name = 'extraction_version'; DELETE FROM symbols"),
  'an overwritten': (root) => fs.writeFileSync(databaseOf(root), 'not a database '.repeat(999)),
};

for (const [whose, spoil] of Object.entries(unusable)) {
  test(`${whose} index is rebuilt on first use, and other programs' files stay`, async (t) => {
    const root = folder({ ...good, '.codegraph/theirs.db': 'kept' });
    (await CodeGraph.init(root, { index: true })).close();
    await spoil(root);
    const graph = CodeGraph.openSync(root);
    t.after(() => graph.close());
    assert.deepEqual(functionsOf(graph), ['fine']);
    assert.equal(read(root, '.codegraph', 'theirs.db'), 'kept');
    has(read(root, '.codegraph', '.gitignore').split('\n'), '*');
  });
}

test('a read-only handle refuses a damaged index, and names the cure', async () => {
  const root = folder({ ...good, '.codegraph/codegraph.db': 'not a database '.repeat(999) });
  const graph = CodeGraph.openSync(root, { readOnly: true });
  assert.throws(() => graph.getFiles(), { code: 'INDEX_DAMAGED', message: /codegraph index --force/ });
  graph.close();
});

test('damage that only a write meets makes the sync rebuild', async (t) => {
  const { root, graph } = await projectFor(t, good);
  await execute(root, "UPDATE units SET data = x'ff'");
  write(root, { 'good.py': 'def better():\n    pass\n' });
  await graph.sync();
  assert.deepEqual(functionsOf(graph), ['better']);
});

test(
  'an open handle follows an index that was deleted and made again',
  { skip: process.platform === 'win32' },
  async (t) => {
    const { root, graph } = await projectFor(t, good);
    assert.deepEqual(functionsOf(graph), ['fine']);
    fs.rmSync(path.join(root, '.codegraph'), { recursive: true });
    await assert.rejects(graph.sync(), { code: 'NOT_INDEXED' });
    await cli.ok(['init'], { cwd: write(root, { 'good.py': 'def again():\n    pass\n' }) });
    assert.deepEqual(functionsOf(graph), ['again']);
  },
);

test('a file in a legacy encoding is read as its UTF-8 twin is', async (t) => {
  // In Shift-JIS and GBK, the last character of the comment ends in the byte of a backslash.
  const saved = {
    'western.py': [
      'windows-1252',
      '23204c6520636ffb7420e02072e9676c65720a64656620707269785f68e928293a20310a64656620707269785f68e828293a20320a',
    ],
    'japanese.c': [
      'shift_jis',
      '2f2f208d878c768be08a7a82f0955c8ea682b782e98b40945c0a696e742073746172742829207b2072657475726e20313b207d0a',
    ],
    'chinese.c': [
      'gbk',
      '2f2f20bcc6cbe3b6a9b5a5b5c4d7dcbdf0b6eedf5cd55c0a696e7420746f74616c2829207b2072657475726e20323b207d0a',
    ],
    'russian.py': ['windows-1251', '2320d1f7e8f2e0e5f220e8f2eee320e7e0eae0e7e00a64656620f1f3ecece028293a20310a'],
  };
  const each = (read) =>
    Object.fromEntries(
      Object.entries(saved).map(([file, [label, hex]]) => [file, read(Buffer.from(hex, 'hex'), label)]),
    );
  const { graph, result } = await projectFor(
    t,
    each((bytes) => bytes),
  );
  const twin = await projectFor(
    t,
    each((bytes, label) => new TextDecoder(label).decode(bytes)),
  );
  assert.deepEqual(result.errors, []);
  sameSet(functionsOf(graph), ['prix_hé', 'prix_hè', 'start', 'total', 'сумма']);
  for (const { id } of twin.graph.getNodesByKind('function')) {
    assert.equal(await graph.getCode(id), await twin.graph.getCode(id));
  }
});

test('answers name a file that was not read, and why', async () => {
  const root = await cli.indexed({ ...good, 'src/big.py': 'def huge():\n    pass\n#'.padEnd(LIMIT + 1, '-') });
  const ask = (line) => cli.ok(line.split(' '), { cwd: root });
  for (const line of ['node big.py', 'node src/big.py:2', 'node --file big.py', 'deps big.py', 'impact src/big.py']) {
    has(await ask(line), `src/big.py is not indexed (skipped: it is over the limit of ${LIMIT} bytes)`);
  }
  has(await ask('callers huge'), 'It may be in src/big.py, which was not read');
  has(await ask('status'), 'Not fully indexed:\n  src/big.py: skipped');
  fields(JSON.parse(await ask('status --json')).failures[0], { filePath: 'src/big.py', code: 'size_exceeded' });
});

test('a question that meets damage is answered from a rebuilt index', async () => {
  const root = await cli.indexed(good);
  await execute(root, 'UPDATE symbols SET kind = 200');
  has(await cli.ok(['node', 'fine'], { cwd: root }), 'def fine');
});

test('syntax nested past the limit costs only itself, in the index and in a question', async () => {
  const deep = `# TODO: flatten\ndef deep():\n    return ${'[f('.repeat(2000)}1${')]'.repeat(2000)}\n`;
  const root = await cli.indexed({ 'deep.py': deep });
  await connected({ cwd: root }, async (client) => {
    has(await client.text('status'), 'deep.py:3: syntax nested more than 1000 deep');
    has(await client.text('search', { mode: 'todo', query: '.' }), 'TODO: flatten');
  });
});

// The limit only ends a hang: trying these imports in every order would take years.
test('many imports of one name, each through that name, are resolved', { timeout: 120_000 }, async () => {
  const root = await cli.indexed({
    'Use.scala': `${'import desk\n'.repeat(30)}object Use {\n  def help() = 1\n  def go() = desk.open(help())\n}\n`,
    'lib.rs': `${'use desk;\n'.repeat(30)}fn go() { desk::open() }\n`,
  });
  has(await cli.ok(['callers', 'help'], { cwd: root }), 'Use.go');
  assert.deepEqual((await cli.json(['status', '--json'], { cwd: root })).failures, []);
});
