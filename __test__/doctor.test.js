// `codegraph doctor` finds each fault, and its cure works.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { cli, folder, has, homeVariables, write } = require('./support');

const good = { 'good.py': 'def fine():\n    pass\n' };

/** The exit code, and a line for each finding that is not `ok`. */
async function examine(root, env) {
  const { code, stdout } = await cli.run(['doctor', '--json'], { cwd: root, env });
  const { findings, error } = JSON.parse(stdout);
  assert.equal(Boolean(error), code === 1);
  const faults = findings.filter((finding) => finding.level !== 'ok');
  for (const fault of faults) assert.ok(fault.cure, `no cure for: ${fault.message}`);
  return { code, findings, faults, lines: faults.map(({ level, check, message }) => `${level} ${check}: ${message}`) };
}

test('a sound project passes every check', async () => {
  const { code, findings } = await examine(await cli.indexed(good));
  assert.equal(code, 0);
  assert.deepEqual(
    findings.map(({ level, check }) => `${level} ${check}`),
    ['ok index', 'ok files', 'ok watcher', 'ok agents'],
  );
});

test('without an index it names `init`, and makes none', async () => {
  const root = folder(good);
  has((await cli.refused(['doctor'], { cwd: root })).stdout, 'not initialized', 'codegraph init');
  assert.deepEqual(fs.readdirSync(root), ['good.py']);
});

test('it finds damage in pages that a sync never reads, and a rebuild cures it', async () => {
  const root = await cli.indexed(good);
  const database = path.join(root, '.codegraph', 'codegraph.db');
  const bytes = fs.readFileSync(database);
  const page = bytes.indexOf('function:') & -4096;
  fs.writeFileSync(database, bytes.fill(0xff, page, page + 4096));
  const { code, faults } = await examine(root);
  assert.deepEqual([code, faults.length], [1, 1]);
  has(faults[0].cure, 'codegraph index --force');
  await cli.ok(['index', '--force'], { cwd: root });
  assert.deepEqual((await examine(root)).lines, []);
});

test('it lists the files with problems, by kind', async () => {
  const root = await cli.indexed({
    ...good,
    'broken.py': 'def fine():\n    pass\n\ndef (:\n',
    'big.py': '#'.repeat(2 ** 20 + 1),
    'stray.py': Buffer.from('\xef\xbb\xbf# caf\xe9\n', 'latin1'),
    'codegraph.json': '{ "exlude": [] }',
    'tsconfig.json': '{\n  "compilerOptions": {\n',
    'Cargo.toml': '[package]\nname = \n',
  });
  const { code, lines } = await examine(root);
  assert.equal(code, 0);
  assert.deepEqual(lines, [
    'warning files: 1 file only partly parsed',
    'warning files: 1 file too large to index',
    'warning files: 1 file with undecodable bytes',
    'warning files: 3 files with settings that are ignored',
  ]);
  const text = await cli.ok(['doctor'], { cwd: root });
  has(text, 'broken.py:4: ', 'big.py: ', '"exlude"', 'tsconfig.json: ignored');
  assert.match(text, /Cargo\.toml: ignored.* on line 2/);
});

test('it names a missing `extends`, and a project file that does not parse', async () => {
  const cwd = await cli.indexed({
    ...good,
    'tsconfig.json': '{ "extends": "./lost.json" }',
    'App.csproj': '<Project><ItemGroup></Project>',
  });
  has(await cli.ok(['doctor', '--verbose'], { cwd }), 'tsconfig.json', 'lost.json', 'App.csproj');
});

test('it says why files are not watched', async () => {
  const { lines } = await examine(await cli.indexed(good), { CODEGRAPH_NO_WATCH: '1' });
  assert.match(lines.join(), /^warning watcher: off, as CODEGRAPH_NO_WATCH=1 is set/);
});

test('it finds agents that lack the entry or cannot start it, and `install` cures both', async () => {
  const root = await cli.indexed(good);
  const entry = (command) => JSON.stringify({ mcpServers: { codegraph: { command, args: ['serve', '--mcp'] } } });
  const home = folder({ '.gemini/settings.json': entry(path.join(root, 'gone')), '.codex/config.toml': '' });
  const env = { ...homeVariables(home), XDG_DATA_HOME: path.join(home, 'data') };
  const { code, faults, lines } = await examine(root, env);
  assert.equal(code, 1);
  assert.match(
    lines.join('\n'),
    /^error agents: Gemini.*gone`, which cannot be found\nwarning agents: not set up in Codex/,
  );
  for (const { cure } of faults) {
    await cli.ok([.../`codegraph (.*)`/.exec(cure)[1].split(' '), '--yes'], { cwd: root, env });
  }
  assert.deepEqual((await examine(root, env)).lines, []);

  write(home, { '.gemini/settings.json': entry('codegraph').slice(0, -1) });
  assert.match((await examine(root, env)).lines.join(), /^error agents: Gemini.*is not valid JSON/);
});

test('it finds an index that cannot be written, before and after that makes it stale', async () => {
  const root = await cli.indexed(good);
  const lock = path.join(root, '.codegraph', 'codegraph.lock');
  fs.rmSync(lock);
  fs.mkdirSync(lock);
  assert.match((await examine(root)).lines.join(), /^error index: cannot lock/);
  write(root, { 'late.py': '' });
  assert.match((await examine(root)).lines.join(), /^error index: cannot lock.*lacks the changes to late\.py/);
});
