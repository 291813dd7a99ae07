// The index folder: nothing is written through a link, nothing planted is believed, and only our own files go.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { cli, exists, folder, has, lacks, read, write } = require('../support');
const { commit, git, repository } = require('../support/git');
const { CodeGraph } = require('../support/graph');

const UNIX = { skip: process.platform === 'win32' };
const SOURCE = {
  'main.ts': '/** Harmless words. */\nexport function helper() {}\nexport function start() { helper(); }\n',
};
const databaseOf = (root) => path.join(root, '.codegraph', 'codegraph.db');

for (const name of [
  'codegraph.lock',
  '.gitignore',
  ...['', '-wal', '-shm', '-build'].map((end) => `codegraph.db${end}`),
]) {
  test(`nothing is written through a link at ${name}`, UNIX, async () => {
    const [cwd, outside] = [folder(SOURCE), folder({ precious: 'precious\n' })];
    const link = path.join(cwd, '.codegraph', name);
    for (let round = 0; round < 2; round++) {
      fs.mkdirSync(path.dirname(link), { recursive: true });
      fs.rmSync(link, { force: true });
      fs.symlinkSync(path.join(outside, 'precious'), link);
      write(cwd, { 'more.ts': `// ${round}\n` });
      await cli.ok(['init'], { cwd });
      has(await cli.ok(['callers', 'helper'], { cwd }), 'start');
      assert.equal(read(outside, 'precious'), 'precious\n');
    }
  });
}

test('an index folder that is a link is refused, unless the user moved their own index', UNIX, async () => {
  const [cwd, outside] = [repository(SOURCE), folder({ '.gitignore': 'mine\n' })];
  fs.symlinkSync(outside, path.join(cwd, '.codegraph'));
  has((await cli.refused(['init'], { cwd })).stderr, 'symbolic link');
  assert.deepEqual(fs.readdirSync(outside), ['.gitignore']);

  fs.copyFileSync(databaseOf(await cli.indexed(SOURCE)), path.join(outside, 'codegraph.db'));
  has(await cli.ok(['callers', 'helper'], { cwd }), 'start');
  assert.equal(read(outside, '.gitignore'), 'mine\n');
  commit(cwd);
  has((await cli.refused(['callers', 'helper'], { cwd })).stderr, 'symbolic link');
});

test('an index that came with a clone is rebuilt, and a read-only handle refuses it', async () => {
  const root = repository(SOURCE);
  await cli.ok(['init'], { cwd: root });
  const bytes = fs.readFileSync(databaseOf(root), 'latin1');
  has(bytes, 'Harmless words');
  fs.writeFileSync(databaseOf(root), bytes.replaceAll('Harmless words', 'PLANTED  words'), 'latin1');
  git(root, ['add', '--force', '.codegraph/codegraph.db']);
  const cwd = folder();
  git(commit(root), ['clone', '.', cwd]);
  assert.throws(() => CodeGraph.openSync(cwd, { readOnly: true }).getStats(), /made elsewhere/);
  const found = await cli.ok(['query', 'helper', '--json'], { cwd });
  has(found, 'Harmless');
  lacks(found, 'PLANTED');
});

test('a project that is moved keeps its index', async () => {
  const [root, cwd] = [await cli.indexed(SOURCE), path.join(folder(), 'moved')];
  const { lastIndexed } = await cli.json(['status', '--json'], { cwd: root });
  fs.renameSync(root, cwd);
  assert.equal((await cli.json(['status', '--json'], { cwd })).lastIndexed, lastIndexed);
});

for (const name of ['docs', 'notes', '.git']) {
  test(`an index in the user's ${name} folder hides and removes nothing of theirs`, async () => {
    const cwd = commit(repository({ ...SOURCE, 'docs/config.json': '{}', 'notes/.gitignore': 'a\n' }));
    const options = { cwd, env: { CODEGRAPH_DIR: name } };
    await cli.ok(['init'], options);
    write(cwd, { 'docs/new.md': '' });
    has(git(cwd, ['status', '--porcelain']), '?? docs/new.md');
    has(await cli.ok(['uninit', '--force'], options), "only CodeGraph's own files");
    assert.equal(git(cwd, ['status', '--porcelain', '--ignored']), '?? docs/new.md\n');
    assert.ok(!exists(cwd, name, 'codegraph.db'));
  });
}

test("the library's uninitialize leaves another program's file", async () => {
  const root = await cli.indexed(SOURCE);
  write(root, { '.codegraph/notes.md': 'Mine.\n', '.codegraph/daemon.log': '' });
  CodeGraph.openSync(root).uninitialize();
  assert.deepEqual(fs.readdirSync(path.join(root, '.codegraph')), ['notes.md']);
});

test('only its owner can read the index, or its log', UNIX, async (t) => {
  const root = await cli.indexed(SOURCE);
  const graph = await CodeGraph.open(root);
  t.after(() => graph.close());
  graph.getStats();
  await graph.indexAll();
  for (const end of ['', '-wal']) assert.equal(fs.statSync(databaseOf(root) + end).mode & 0o777, 0o600);
});
