// The command line: each command, its flags, its exit status and its JSON.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const {
  PACKAGE_ROOT,
  cli,
  exists,
  fields,
  folder,
  has,
  lacks,
  names,
  once,
  runNode,
  sameSet,
  typed,
  until,
  words,
  write,
} = require('./support');
const { shop, sources, tiny } = require('./support/fixture');

const lines = (text) => text.split(/\r?\n/).filter(Boolean);
const project = once(() => cli.indexed(shop));
const text = async (command, options) =>
  cli.ok(Array.isArray(command) ? command : words(command), { cwd: await project(), ...options });
const json = async (command, options) => JSON.parse(await text(command, options));

/** The hook gives up after a second, so a busy machine may need to ask again. */
async function hookContext(input) {
  let output;
  await until('the hook to answer', async () => (output = await cli.ok(['prompt-hook'], { input })));
  return output;
}

/** Asks the library, which does not refresh: a command that did would hide one that did nothing. */
async function indexedFiles(root) {
  const script = `const graph = require(process.argv[1]).CodeGraph.openSync(process.argv[2]);
    console.log(JSON.stringify(graph.getFiles().map((file) => file.path)))`;
  return JSON.parse((await runNode(['-e', script, PACKAGE_ROOT, root])).stdout);
}

test('--version prints a bare version', async () => assert.match(await cli.ok(['--version']), /^\d+\.\d+\.\d+\S*\s*$/));
test('version and -v print it too', async () => {
  for (const word of ['version', '-v']) assert.match(await cli.ok([word]), /^\d+\.\d+\.\d+\S*\s*$/);
});
test('--help names the commands', async () => {
  has(
    await cli.ok(['--help']),
    ...words(
      'init uninit index sync status query files context callers callees impact affected explore node trace serve',
    ),
  );
});
test('usage errors exit 1', async () => {
  for (const command of ['frobnicate', 'query', 'status --frobnicate']) await cli.refused(words(command));
});
test('commands without an index exit 1 and say so on stderr', async () => {
  const cwd = folder(tiny);
  for (const command of ['query x', 'index', 'affected x.ts']) {
    assert.match((await cli.refused(words(command), { cwd })).stderr, /not initialized/i);
  }
  assert.ok(!exists(cwd, '.codegraph'));
});

// Lifecycle
test('init -i makes a SQLite file and a .gitignore beside it', async () => {
  const root = await project();
  assert.equal(
    fs.readFileSync(path.join(root, '.codegraph', 'codegraph.db')).toString('latin1', 0, 15),
    'SQLite format 3',
  );
  assert.ok(exists(root, '.codegraph', '.gitignore'));
});
test('init PATH indexes without -i', async () => {
  const root = folder(tiny);
  await cli.ok(['init', root]);
  assert.deepEqual(await indexedFiles(root), ['lone.ts']);
});
test('init refuses the home folder', async () => {
  const home = folder(tiny);
  const { code, stdout, stderr } = await cli.run(['init'], { cwd: home, env: { HOME: home, USERPROFILE: home } });
  assert.equal(code, 1);
  has(stdout + stderr, '--force');
  assert.ok(!exists(home, '.codegraph', 'codegraph.db'));
});
test('CODEGRAPH_DIR renames the index folder', async () => {
  const root = await cli.indexed(tiny, { env: { CODEGRAPH_DIR: '.codegraph-alt' } });
  assert.deepEqual([exists(root, '.codegraph-alt', 'codegraph.db'), exists(root, '.codegraph')], [true, false]);
});
const small = once(() => cli.indexed(tiny));
test('a second init exits 0 and keeps the index', async () => {
  await cli.ok(['init'], { cwd: await small() });
  assert.deepEqual(await indexedFiles(await small()), ['lone.ts']);
});
test('status counts a new file, as pending or as indexed', async () => {
  const cwd = write(await cli.indexed(tiny), { 'more.ts': 'export function more() {}\n' });
  const { fileCount, pendingChanges } = await cli.json(['status', '-j'], { cwd });
  assert.deepEqual(pendingChanges, { added: 2 - fileCount, modified: 0, removed: 0 });
});
test('sync --quiet applies changes in silence', async () => {
  const cwd = write(await small(), { 'more.ts': 'export function more() {}\n' });
  assert.equal(await cli.ok(['sync', '--quiet', cwd]), '');
  assert.deepEqual(await indexedFiles(cwd), ['lone.ts', 'more.ts']);
});
test('index --force --quiet rebuilds in silence', async () => {
  const cwd = await small();
  fs.renameSync(path.join(cwd, 'more.ts'), path.join(cwd, 'moved.ts'));
  assert.equal(await cli.ok(['index', '--force', '--quiet'], { cwd }), '');
  assert.deepEqual(await indexedFiles(cwd), ['lone.ts', 'moved.ts']);
});
test('unlock removes a left-over lock file', async () => {
  const cwd = write(await small(), { '.codegraph/codegraph.lock': '' });
  await cli.ok(['unlock'], { cwd });
  assert.ok(!exists(cwd, '.codegraph', 'codegraph.lock'));
});
test('uninit keeps the index on "n" and removes it with --force', async () => {
  const cwd = await small();
  await cli.run(['uninit'], { cwd, input: 'n\n' });
  assert.ok(exists(cwd, '.codegraph', 'codegraph.db'));
  await cli.ok(['uninit', '--force'], { cwd });
  assert.deepEqual([exists(cwd, '.codegraph'), exists(cwd, 'lone.ts')], [false, true]);
});

// Status
const status = once(async () => json('status --json', { cwd: path.join(await project(), 'src', 'ring') }));
test('status --json, from a subfolder', async () => {
  const report = await status();
  fields(report, {
    initialized: true,
    projectPath: await project(),
    fileCount: Object.keys(sources).length,
    journalMode: 'wal',
    worktreeMismatch: null,
  });
  typed(report, 'number', 'nodeCount edgeCount dbSizeBytes');
  sameSet(report.languages, words('c go java javascript python rust typescript'));
  assert.equal(report.nodesByKind.class, 5);
});
test('status --json has the version, the index path and the index state', async () => {
  const report = await status();
  assert.equal(report.indexPath, path.join(await project(), '.codegraph'));
  assert.equal(new Date(report.lastIndexed).toISOString(), report.lastIndexed);
  typed(report, 'string', 'version');
  fields(report.index, { state: 'complete', reindexRecommended: false, pendingRefs: 0 });
});
test('status --json without an index exits 0', async () => {
  const root = folder();
  fields(await cli.json(['status', '--json', root]), { initialized: false, projectPath: root });
});
test('status has Files: and Journal: lines', async () => {
  const report = await text('status');
  assert.match(report, new RegExp(`Files:\\s+${Object.keys(sources).length}\\b`));
  assert.match(report, /Journal:\s+wal/);
});

// Queries
test('query prints the location', async () => has(await text('query hashSecret'), 'hashSecret', 'src/text.ts:6'));
test('query --json with --path, --kind, --limit', async () => {
  const results = await cli.json([
    'query',
    'User',
    '--path',
    await project(),
    '--kind',
    'class',
    '--limit',
    '1',
    '--json',
  ]);
  assert.equal(results.length, 1);
  fields(results[0].node, { kind: 'class', language: 'typescript' });
  typed(results[0], 'number', 'score');
});
test('query --json without a match is []', async () => assert.deepEqual(await json('query zzzqqq -j'), []));
test('a query answers from the current files, without a sync', async () => {
  const cwd = write(await cli.indexed(tiny), { 'lone.ts': `\n\n${tiny['lone.ts']}` });
  has(await cli.ok(['query', 'loneWolf'], { cwd }), 'lone.ts:3');
});
test('piped output has no colour codes', async () => {
  const output = await text('query hashSecret', { env: { NO_COLOR: '' } });
  has(output, 'hashSecret');
  lacks(output, '\x1b[');
});
test('files --json with --filter and --pattern', async () => {
  const files = await json('files --json --filter src/ring --pattern *.spec.ts');
  assert.equal(files.length, 1);
  fields(files[0], {
    path: 'src/ring/ping.spec.ts',
    language: 'typescript',
    size: sources['src/ring/ping.spec.ts'].length,
  });
  typed(files[0], 'number', 'nodeCount');
});
test('files --format flat lists paths; --max-depth cuts the tree', async () => {
  has(await text('files --format flat --no-metadata'), ...Object.keys(sources));
  const tree = await text('files --max-depth 2');
  has(tree, 'text.ts');
  lacks(tree, 'pong.ts');
});
test('callers --json', async () => {
  const report = await json('callers checkPassword --json');
  assert.deepEqual([report.symbol, report.callers.length], ['checkPassword', 1]);
  fields(report.callers[0], { name: 'login', kind: 'method', filePath: 'src/service.ts', startLine: 5 });
});
test('callees --json and --limit', async () => {
  sameSet(names((await json('callees login --json')).callees), ['normalizeEmail', 'checkPassword']);
  assert.equal((await json('callees login -j -l 1')).callees.length, 1);
});
test('callers reports ambiguity and --file narrows it', async () => {
  const all = await json('callers paint --json');
  fields(all, { ambiguous: true, total: 2, truncated: false });
  assert.equal(all.definitions.length, 2);
  assert.deepEqual(names((await json('callers paint --file list.ts --json')).callers), ['showList']);
});
test('an unknown symbol is named and exits 0', async () => has(await text('callers zzzqqq'), 'zzzqqq'));
test('--json stays JSON when nothing is found', async () => {
  fields(await json('callers zzzqqq --json'), { symbol: 'zzzqqq', callers: [] });
  assert.deepEqual(await json('files --json --filter zzzqqq'), []);
});
test('impact --json: depth 2 by default', async () => {
  const report = await json('impact hashSecret --json');
  fields(report, { symbol: 'hashSecret', depth: 2, nodeCount: report.affected.length });
  has(names(report.affected), 'hashSecret', 'checkPassword', 'login');
  lacks(names(report.affected), 'handleLogin');
  has(await text('impact hashSecret --depth 3'), 'handleLogin');
});
test('context prints Markdown with code', async () => {
  has(
    await text(['context', 'fix login bug', '--max-nodes', '20']),
    'src/service.ts:5',
    'return this.checkPassword(address, secret);',
  );
});
test('context --format json --no-code', async () => {
  const context = await json('context login --format json --no-code');
  fields(context, { query: 'login', codeBlocks: [] });
  has(names(context.entryPoints), 'login');
});
test('context --max-code', async () =>
  assert.equal((await json('context login -f json --max-code 1')).codeBlocks.length, 1));
test('explore takes several words and prints numbered source', async () => {
  has(
    await text('explore login checkPassword --max-files 2'),
    'src/service.ts',
    '11\t    return hashSecret(secret) !== address;',
  );
});
test('node prints a symbol with its callers, or a range of a file', async () => {
  has(await text('node hashSecret'), "7\t  return 'digest:' + secret.length;", 'checkPassword');
  const range = await text('node src/text.ts --offset 10 --limit 2');
  has(range, '11\t  return 41;');
  lacks(range, 'digest:');
});
test('prompt-hook adds context to a structural prompt and ignores junk', async () => {
  const input = JSON.stringify({ prompt: 'How does handleLogin reach checkPassword?', cwd: await project() });
  has(await hookContext(input), '<codegraph_context', 'src/service.ts');
  assert.equal(await text('prompt-hook', { input: 'not json' }), '');
});

// Affected tests
test('affected --json: a changed test is its own answer', async () => {
  const file = 'src/api.test.ts';
  fields(await json(`affected ${file} --json`), {
    changedFiles: [file],
    affectedTests: [file],
    totalDependentsTraversed: 0,
  });
});
test('affected --stdin --quiet follows imports across languages', async () => {
  const output = await text('affected --stdin --quiet', { input: './src/text.ts\n\nbilling/invoice.py\n' });
  assert.deepEqual(lines(output), ['billing/test_invoice.py', 'src/api.test.ts']);
});
test('affected --filter and --depth', async () => {
  assert.deepEqual(lines(await text('affected src/api.ts -q --filter smoke/*')), ['smoke/signin.flow.ts']);
  assert.equal(await text('affected src/text.ts -q --depth 2'), '');
});

test('affected takes absolute and backslash paths, follows possible calls, and names files it does not know', async () => {
  const cwd = await cli.indexed({
    'app/lamp.py': 'class Lamp:\n    def dim(self):\n        pass\n',
    'tests/check.py': 'def test_any(thing):\n    thing.dim()\n',
  });
  for (const spelling of [path.join(cwd, 'app', 'lamp.py'), 'app\\lamp.py']) {
    fields(await cli.json(['affected', spelling, '-j'], { cwd }), {
      changedFiles: ['app/lamp.py'],
      affectedTests: ['tests/check.py'],
    });
  }
  has(await cli.ok(['affected', 'gone.py'], { cwd }), 'what else depends on them is unknown: gone.py');
  const { stdout, stderr } = await cli.run(['affected', '--json'], { cwd });
  fields(JSON.parse(stdout), { changedFiles: [], affectedTests: [], totalDependentsTraversed: 0 });
  has(stderr, '--stdin');
});

// Flags and errors
test('flags may come first, and may use an equals sign', async () => {
  assert.equal((await json('callees --limit=1 --json login')).callees.length, 1);
});
test('every spelling of the version flag works', async () => {
  const { version } = require('../package.json');
  for (const flag of ['-V', '-version']) assert.equal(await cli.ok([flag]), `${version}\n`);
});
test('help for a command has an example, and completions know the commands', async () => {
  for (const args of ['help callers', 'callers -h'])
    has(await cli.ok(words(args)), '--depth', 'codegraph callers Cart');
  has(await cli.ok(words('completions bash')), 'callers', '--max-files');
});
test('bad counts, formats and kinds are usage errors', async () => {
  for (const args of [
    'context x -f xml',
    'context x -n 0',
    'query x -l many',
    'query x -k thing',
    'node',
    'telemetry maybe',
  ]) {
    await cli.refused(words(args), { cwd: await project() });
  }
});
test('impact keeps its depth within 1 to 10', async () => {
  for (const [given, depth] of [
    ['0', 1],
    ['-3', 1],
    ['99', 10],
  ])
    fields(await json(`impact hashSecret -j -d ${given}`), { depth });
});
test('a failing --json command prints the error as JSON', async () => {
  const { stdout } = await cli.refused(words('callers x --json'), { cwd: folder() });
  fields(JSON.parse(stdout).error, { type: 'NOT_INDEXED', retryable: false });
});
test('--strict refuses an ambiguous name and offers the choices', async () => {
  const { stdout } = await cli.refused(words('callers paint --strict --json'), { cwd: await project() });
  fields(JSON.parse(stdout).error, {
    type: 'AMBIGUOUS',
    candidates: ['paint src/views/card.ts:1', 'paint src/views/list.ts:1'],
  });
  has(await text('callers paint --strict --file card.ts'), 'showCard');
});
test('a --file that fits nothing shows all, with a note', async () => {
  const report = await json('callers paint --file nowhere.ts --json');
  fields(report, { filteredOut: true, file: 'nowhere.ts', total: 2, aggregation: 'union' });
  has(report.note, 'nowhere.ts');
});
test('a cut list of results is noted, on stderr under --json', async () => {
  const { stdout, stderr } = await cli.run(words('query paint -l 1 -j'), { cwd: await project() });
  assert.equal(JSON.parse(stdout).length, 1);
  has(stderr, 'limit');
});
test('files takes the project as an argument, and --filter is a prefix', async () => {
  const listed = await cli.json(['files', await project(), '--filter', './src/vi', '-j']);
  assert.deepEqual(
    listed.map((file) => file.path),
    ['src/views/card.ts', 'src/views/list.ts'],
  );
});
test('index refuses a subfolder and names the project', async () => {
  has((await cli.refused(['index', path.join(await project(), 'src')])).stderr, `the project ${await project()}`);
});
test('init does not look upward', async () => {
  const inner = path.join(await cli.indexed({ 'inner/a.ts': 'export const a = 1;\n' }), 'inner');
  await cli.ok(['init'], { cwd: inner });
  assert.deepEqual(await indexedFiles(inner), ['a.ts']);
});
test('uninit takes "y" on stdin; without an index it and unlock exit 0', async () => {
  const cwd = await cli.indexed(tiny);
  await cli.ok(['uninit'], { cwd, input: 'y\n' });
  assert.ok(!exists(cwd, '.codegraph'));
  for (const command of ['uninit', 'unlock', 'status']) has(await cli.ok([command], { cwd }), 'not initialized');
});
test('commands kept for older scripts exit 0', async () => {
  for (const args of ['daemon', 'daemons', 'telemetry', 'telemetry off', 'upgrade 3.0.0 --check -f']) {
    assert.notEqual(await cli.ok(words(args)), '');
  }
  const { code, stdout, stderr } = await cli.run(['serve']);
  assert.deepEqual([code, stdout], [0, '']);
  has(stderr, '--mcp');
});
test('an index that cannot be written still answers, and names the stale files', async () => {
  const cwd = write(await cli.indexed(tiny), { 'late.ts': 'export function late() {}\n' });
  fs.rmSync(path.join(cwd, '.codegraph', 'codegraph.lock'), { force: true });
  fs.mkdirSync(path.join(cwd, '.codegraph', 'codegraph.lock'));
  const { code, stdout, stderr } = await cli.run(words('query loneWolf'), { cwd });
  assert.equal(code, 0);
  has(stdout, 'lone.ts:1');
  has(stderr, 'stale', 'late.ts');
  assert.match(await cli.ok(['status'], { cwd }), /Pending sync:\n {2}late\.ts \(changed \d+ s ago\)/);
});

// Output
test('colour follows --no-color, --color, NO_COLOR and FORCE_COLOR, in that order', async () => {
  for (const [flags, env, expected] of [
    [' --color --no-color', { FORCE_COLOR: '1', NO_COLOR: '' }, false],
    [' --color', { NO_COLOR: '1' }, true],
    ['', { FORCE_COLOR: '1', NO_COLOR: '1' }, false],
    ['', { FORCE_COLOR: '1', NO_COLOR: '' }, true],
  ]) {
    assert.equal(
      (await text(`query hashSecret${flags}`, { env })).includes('\x1b['),
      expected,
      flags + JSON.stringify(env),
    );
  }
});
test('CODEGRAPH_ASCII and CODEGRAPH_UNICODE choose the glyphs', async () => {
  has(await text('sync', { env: { CODEGRAPH_ASCII: '1' } }), '[ok]');
  has(await text('sync', { env: { CODEGRAPH_UNICODE: '1', TERM: 'linux' } }), '✓');
});
test('a closed pipe ends the command quietly', async () => {
  const child = cli.start(['files'], { cwd: await project() });
  let stderr = '';
  child.stderr.on('data', (data) => (stderr += data));
  child.stdout.destroy();
  assert.deepEqual([await child.ended, stderr], [0, '']);
});
test('prompt-hook is silent when it is off, has no project, or the prompt is not about the code', async () => {
  const ask = async (prompt, env, cwd) =>
    cli.ok(['prompt-hook'], { env, input: JSON.stringify({ prompt, cwd: cwd ?? (await project()) }) });
  assert.equal(await ask('thanks, commit it'), '');
  assert.equal(await ask('fix hashSecret', {}, folder()), '');
  for (const env of [{ CODEGRAPH_NO_PROMPT_HOOK: '1' }, { CODEGRAPH_PROMPT_HOOK: '0' }])
    assert.equal(await ask('fix hashSecret', env), '');
  assert.match(
    await hookContext(JSON.stringify({ prompt: 'fix hashSecret', cwd: await project() })),
    /^<codegraph_context [^]*digest:[^]*<\/codegraph_context>\n$/,
  );
});
