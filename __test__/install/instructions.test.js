// Our instructions go where an agent reads them, and never take the place of the user's.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { exists, has, read, sameSet, write } = require('../support');
const { START, snapshot, user } = require('./user');

const MINE = 'Always run the tests.\n';
const withOurText = (root) =>
  Object.entries(snapshot(root)).flatMap(([file, text]) => (text.includes(START) ? file.replaceAll('\\', '/') : []));
const markdown = (root) => Object.entries(snapshot(root)).filter(([file]) => file.endsWith('.md'));

const FALLBACK = 'project_doc_fallback_filenames = ["../up.md", "TEAM.md"]\n';
for (const [target, location, files, expected] of [
  ['claude', 'local', { 'AGENTS.md': MINE }, '.claude/rules/codegraph.md'],
  ['claude', 'local', { 'AGENTS.md': MINE, 'CLAUDE.md': MINE }, '.claude/CLAUDE.md'],
  ['opencode', 'local', { 'CLAUDE.md': MINE }, 'CLAUDE.md'],
  ['opencode', 'local', { 'AGENTS.md': MINE, 'CLAUDE.md': MINE }, 'AGENTS.md'],
  ['codex', 'local', { 'AGENTS.md': MINE, 'AGENTS.override.md': MINE }, 'AGENTS.override.md'],
  ['codex', 'local', { 'AGENTS.override.md': '' }, 'AGENTS.md'],
  ['codex', 'local', { 'TEAM.md': MINE, '.codex/config.toml': FALLBACK }, 'TEAM.md'],
  ['codex', 'global', { '.codex/AGENTS.override.md': MINE }, '.codex/AGENTS.override.md'],
  ['gemini', 'local', { '.gemini/settings.json': '{ "context": { "fileName": "AGENTS.md" } }\n' }, 'AGENTS.md'],
]) {
  test(`${target}, ${location}, beside ${Object.keys(files).join(' and ')}`, async () => {
    const who = location === 'local' ? user({}, files) : user(files);
    const root = location === 'local' ? who.cwd : who.home;
    const before = markdown(root);
    for (let round = 0; round < 2; round++) {
      await who.run(`install --yes --target ${target} --location ${location}`);
      sameSet(withOurText(root), [expected]);
    }
    await who.run(`uninstall --yes --target ${target} --location ${location}`);
    assert.deepEqual(markdown(root), before);
  });
}

test("installing again removes a file of ours that hides the user's", async () => {
  for (const [target, theirs, ours] of [
    ['claude', 'AGENTS.md', '.claude/CLAUDE.md'],
    ['opencode', 'CLAUDE.md', 'AGENTS.md'],
  ]) {
    const who = user();
    await who.run(`install --yes --target ${target} --location local`);
    assert.ok(exists(who.cwd, ours));
    write(who.cwd, { [theirs]: MINE });
    await who.run(`install --yes --target ${target} --location local`);
    assert.ok(!exists(who.cwd, ours));
  }
});

test('an AGENTS.md that has to be made leads on to the CLAUDE.md that opencode would have read', async () => {
  const who = user({ '.claude/CLAUDE.md': MINE }, { 'CLAUDE.md': MINE });
  await who.run('install --yes --target codex --location local');
  has(read(who.cwd, 'AGENTS.md'), 'instructions are in `CLAUDE.md`');
  await who.run('install --yes --target opencode --location global');
  has(read(who.home, '.config/opencode/AGENTS.md'), 'instructions are in `~/.claude/CLAUDE.md`');
});
