// Skills and sub-agents.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { exists, has, lacks, read, sameSet, write } = require('../support');
const { snapshot, user } = require('./user');

const skill = (folder, name) => path.join(folder, 'skills', `codegraph-${name}`, 'SKILL.md');

test('add writes the defaults for the detected agents, names each file, and repeats without a change', async () => {
  const { home, run } = user({ '.codex/version': '' });
  const files = [skill('.codex', 'navigate'), skill('.codex', 'lessons')];
  has(await run('skills add'), ...files);
  sameSet(Object.keys(snapshot(home)), ['.codex/version', ...files]);
  lacks(await run('skills add'), 'created', 'updated');
  has(await run('skills list'), 'navigate (default)', files[0], 'reviewer (sub-agent)');
});

test('each is under 1 KB, and says when to use it and what it replaces', async () => {
  const { cwd, run } = user();
  await run('skills add all --agents -t claude -l local');
  const files = Object.entries(snapshot(cwd));
  assert.equal(files.length, 12);
  for (const [file, text] of files) {
    assert.ok(text.length < 1000, `${file} has ${text.length} bytes`);
    const name = /codegraph-[\w-]+/.exec(file)[0];
    assert.match(text, new RegExp(`^---\nname: ${name}\ndescription: ".*Use .*(Replaces|instead of) .*"\n---\n`));
  }
});

test('each platform has its own folders, and sub-agents are skills where there are none', async () => {
  const { home, cwd, run } = user();
  const targets = 'windsurf,goose,vscode,opencode,cursor,openclaw,roocode';
  for (const location of ['global', 'local']) await run(`skills add tracer -t ${targets} -l ${location}`);
  const expected = (skills, agents) => [
    ...skills.map((folder) => skill(folder, 'tracer')),
    ...agents.map((folder) => path.join(folder, 'agents', 'codegraph-tracer.md')),
  ];
  const global = ['.codeium/windsurf', '.config/goose', '.copilot', '.openclaw', '.roo'];
  sameSet(Object.keys(snapshot(home)), expected(global, ['.config/opencode', '.cursor']));
  sameSet(
    Object.keys(snapshot(cwd)),
    expected(['.windsurf', '.goose', '.agents', '.', '.roo'], ['.opencode', '.cursor']),
  );
  has(read(cwd, '.opencode/agents/codegraph-tracer.md'), '\nmode: subagent\n');
});

test('every platform at once, and then none', async () => {
  const { home, cwd, run } = user({}, { 'AGENTS.md': '# Mine\n' });
  for (const location of ['global', 'local']) await run(`skills add -t all -l ${location}`);
  has(read(cwd, 'AGENTS.md'), '## codegraph-navigate', '## codegraph-lessons');
  await run('skills remove navigate -t aider -l local');
  lacks(read(cwd, 'AGENTS.md'), 'codegraph-navigate');
  await run('skills remove -l local');
  await run('uninstall --yes');
  assert.deepEqual([snapshot(home), snapshot(cwd)], [{}, { 'AGENTS.md': '# Mine\n' }]);
});

test('install adds skills only when asked, and an edited one is never replaced or removed', async () => {
  const { home, run } = user();
  await run('install --yes --target=claude');
  assert.ok(!exists(home, '.claude/skills'));
  await run('install --yes --target=claude --skills');
  const [edited, converted] = [skill('.claude', 'navigate'), skill('.claude', 'lessons')];
  const mine = `${read(home, edited)}Mine.\n`;
  write(home, { [edited]: mine, [converted]: read(home, converted).replaceAll('\n', '\r\n') });
  has(await run('skills list'), `${edited} (edited)`);
  for (const line of ['skills add', 'uninstall --yes']) has(await run(line), 'you have edited');
  assert.equal(read(home, edited), mine);
  assert.deepEqual(fs.readdirSync(path.join(home, '.claude/skills')), ['codegraph-navigate']);
});

test('an unknown skill or target writes nothing', async () => {
  const { home, refused } = user();
  has((await refused('skills add plan nothing')).stderr, '"nothing"', 'small-diffs');
  has((await refused('skills add -t claude,nobody')).stderr, '"nobody"', 'windsurf');
  assert.deepEqual(snapshot(home), {});
});
