// Answers that would be taken for "none" or for "safe" say what they could not see.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { cli, exists, has, lacks, words, write } = require('./support');
const { commit, repository } = require('./support/git');
const { connected } = require('./support/mcp');

async function committed(files) {
  const cwd = commit(repository(files));
  await cli.ok(['init'], { cwd });
  return { cwd, ask: (line) => cli.ok(words(line), { cwd }) };
}

test('a name that stands in a string or a key is shown, and a call of a namesake is not', async () => {
  const { cwd, ask } = await committed({
    'posts.rb': 'class Posts\n  remember :set_post\n  # set_post is private\n  def set_post; end\nend\n',
    'a.go': 'package a\n\ntype T struct{ Width int }\n\nvar t = T{Width: 1}\n',
    'b.py': 'def update():\n    pass\n\n\ndef other():\n    {}.update()\n',
  });
  assert.match(await ask('callers set_post'), /no call found.*\n.*is also at: posts\.rb:2$/m);
  has(await ask('refs T.Width'), 'is also at: a.go:5');
  const { definitions } = await cli.json(words('refs T.Width --json'), { cwd });
  assert.deepEqual(definitions[0].unexplained, [{ filePath: 'a.go', line: 5 }]);
  lacks(await ask('callers update'), 'also at');
});

test('a file that was not read is named beside every answer that it could change', async () => {
  const { cwd } = await committed({
    'small.py': 'def target():\n    pass\n',
    'big.py': `from small import target\ntarget()\n${'# padding\n'.repeat(120_000)}`,
  });
  for (const line of ['callers target --json', 'refs target', 'impact target', 'affected small.py', 'dead']) {
    has((await cli.run(words(line), { cwd })).stderr, 'Not read', 'big.py');
  }
  await connected({ cwd }, async (client) =>
    has(await client.text('impact', { symbol: 'target' }), 'Not read', 'big.py'),
  );
});

test('a config that does not parse leaves possible calls, not none', async () => {
  const { cwd, ask } = await committed({
    'tsconfig.json': '{"compilerOptions": {"paths": {"@l/*": ["lib/*"]}}}',
    'lib/a.ts': 'export function first() {}\n',
    'b.ts': 'import { first } from "@l/a";\nfirst();\n',
  });
  has(await ask('callers first'), '1 call');
  write(cwd, { 'tsconfig.json': '{"compilerOptions": {' });
  has(await ask('callers first'), '1 possible', 'b.ts:2');
});

test('tests are found through helpers and fixtures', async () => {
  const { ask } = await committed({
    'store.py': 'def open_store():\n    pass\n',
    'tests/conftest.py': 'import pytest\nfrom store import open_store\n@pytest.fixture\ndef db():\n    open_store()\n',
    'tests/test_db.py': 'def test_db(db):\n    pass\n',
    'tests/test_other.py': 'def test_other():\n    pass\n',
    'R/a.R': 'run <- function(x) x\n',
    'tests/testthat/test-a.R': 'test_that("runs", { run(1) })\n',
  });
  assert.deepEqual(words((await ask('affected store.py --quiet')).trim().replace('\n', ' ')), ['tests/test_db.py']);
  has(await ask('impact open_store'), 'tests/test_db.py');
  lacks(await ask('impact run'), 'no test found');
});

test('a lost export and a changed directive are changes', async () => {
  const { cwd, ask } = await committed({
    's.ts': 'export function shared() {}\n',
    'u.ts': 'import { shared } from "./s";\nshared();\n',
    'a.go': 'package a\n\n//go:embed a.txt\nvar text string\n',
  });
  write(cwd, { 'a.go': 'package a\n\n//go:embed b.txt\nvar text string\n' });
  lacks(await ask('impact --diff'), 'no product code changed');
  write(cwd, { 's.ts': 'function shared() {}\n' });
  has((await cli.refused(words('impact --diff --fail-on high'), { cwd })).stdout, 'no longer public', 'u.ts:');
});

test('an index that lost its ignore file gets it back, and is no part of a diff', async () => {
  const { cwd, ask } = await committed({ 'a.py': 'def a():\n    pass\n' });
  fs.rmSync(path.join(cwd, '.codegraph', '.gitignore'));
  lacks(await ask('impact --diff'), 'codegraph');
  assert.ok(exists(cwd, '.codegraph/.gitignore'));
});

test('`dead` spares what a framework or a manifest finds by name', async () => {
  const { ask } = await committed({
    'pyproject.toml': '[project.scripts]\np = "p.cli:run_cli"\n',
    'p/cli.py': 'def run_cli():\n    pass\n\n\nclass Forgotten:\n    pass\n',
    'p/job.py': 'from django.core import BaseCommand\n\n\nclass Command(BaseCommand):\n    class Meta:\n        pass\n',
  });
  const answer = await ask('dead');
  has(answer, 'Forgotten');
  for (const spared of ['run_cli', 'Command', 'Meta']) lacks(answer, spared);
});

test('a picture of an unknown symbol fails, so that no prose is saved as one', async () => {
  const { cwd } = await committed({ 'a.py': 'def a():\n    pass\n' });
  assert.equal((await cli.refused(words('graph nothing --format html'), { cwd })).stdout, '');
});
