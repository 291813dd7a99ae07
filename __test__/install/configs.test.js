// Configs as people really save them. An install loses nothing, and an uninstall gives the bytes back.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { fields, has, read, readJson } = require('../support');
const { seededRandom } = require('../support/random');
const { START, snapshot, user } = require('./user');

const json = (value, indent = 4) => `${JSON.stringify(value, null, indent)}\n`;
const servers = { mcpServers: { mine: { command: 'KEEP-server' } } };

/** Each file, in several layouts. */
const LAYOUTS = {
  '.claude.json': [
    json({ theme: 'KEEP-é', ...servers }),
    json({ big: 'KEEP' }, '\t'),
    json(servers, 0),
    '{}\n',
    '{ "a": "KEEP" }\n',
  ],
  '.claude/settings.json': [
    json({ permissions: { allow: ['Bash(KEEP)'] } }),
    '{\n  "permissions": { "allow": ["KEEP", "b"], "deny": [] }\n}\n',
    json({ hooks: { UserPromptSubmit: [{ hooks: [{ type: 'command', command: 'KEEP' }] }] } }, 2),
  ],
  '.claude/CLAUDE.md': ['# Notes\n\nKEEP-prose\n', 'KEEP\n\n\n', `KEEP-mention of \`${START}\`\n`],
  '.gemini/settings.json': [
    '{\n  // KEEP-comment\n  "mcpServers": {\n    "mine": { "command": "KEEP-server" } // KEEP-after\n  }\n}\n',
    '// KEEP-top\n{\n  "mcpServers": {\n    // KEEP-only\n  }\n}\n',
    '{\n  "theme": "KEEP"\n  // KEEP-last\n}\n',
  ],
  '.config/opencode/opencode.jsonc': [
    '{\n  "theme": "KEEP", /* KEEP-inline */\n  "mcp": {\n    "mine": { "command": ["KEEP-server",], },\n  },\n}\n',
    '{ "mcp": { "servers": { "mine": { "command": ["KEEP"] }, }, }, }\n',
  ],
  '.codex/config.toml': [
    '# KEEP-comment\ntheme = "KEEP" # KEEP-inline\n\n[mcp_servers.mine]\ncommand = "KEEP-server"\n\n[other]\nat = 1979-05-27\n',
    'model = "KEEP"\n\n# KEEP-last\n',
    'mcp_servers.mine.command = "KEEP"\n',
    'mcp_servers = { mine = { command = "KEEP" } }\n',
    '# KEEP-only\n',
    '[mcp_servers]\n\n[mcp_servers.mine]\ncommand = "KEEP"\n',
  ],
  '.hermes/config.yaml': [
    '# KEEP-comment\ntheme: KEEP # KEEP-inline\nmcp_servers:\n  mine:\n    command: KEEP-server\n',
    'mcp_servers:\n    mine:\n        command: KEEP\n\n# KEEP-next\nplatform_toolsets:\n    cli:\n    - web\n    - KEEP\n    slack: [a]\n',
    '---\nplatform_toolsets:\n  cli: [KEEP, web]\nprompt: |\n  KEEP-text\n',
    '# KEEP-only\n',
    'base: &base\n  a: KEEP\nother: *base\n\n# KEEP-last\n',
    'mcp_servers: {mine: {command: KEEP}}\n',
  ],
};

const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');
const SAVINGS = {
  plain: (text) => text,
  crlf: (text) => text.replaceAll('\n', '\r\n'),
  'one stray crlf': (text) => text.replace('\n', '\r\n'),
  bom: (text) => `\ufeff${text}`,
  'no final line end': (text) => text.replace(/\n$/, ''),
  'utf-16': (text) => utf16(text.replaceAll('\n', '\r\n')),
  'utf-16be': (text) => utf16(text).swap16(),
};

function decoded(bytes) {
  const encoding = { 0xff: 'utf-16le', 0xfe: 'utf-16be' }[bytes[0]] ?? 'utf-8';
  return new TextDecoder(encoding).decode(bytes).replaceAll('\r\n', '\n');
}

async function roundTrip(texts, save) {
  const { home, run } = user(Object.fromEntries(Object.entries(texts).map(([name, text]) => [name, save(text)])));
  const install = () => run('install --yes --target=claude,gemini,opencode,codex,hermes');
  const before = snapshot(home);
  await install();
  const installed = snapshot(home);
  for (const [name, text] of Object.entries(texts)) {
    has(decoded(fs.readFileSync(path.join(home, name))), 'codegraph', ...(text.match(/KEEP[-\wé]*/g) ?? []));
    if (save === SAVINGS.crlf) assert.doesNotMatch(installed[name], /(?<!\r)\n/);
  }
  await install();
  assert.deepEqual(snapshot(home), installed);
  await run('uninstall --yes');
  fields(snapshot(home), before);
}

const choose = (pick) => Object.fromEntries(Object.entries(LAYOUTS).map(([name, layouts]) => [name, pick(layouts)]));

for (let index = 0; index < Math.max(...Object.values(LAYOUTS).map((layouts) => layouts.length)); index++) {
  test(`layout ${index + 1} of each file`, () =>
    roundTrip(
      choose((layouts) => layouts[index % layouts.length]),
      SAVINGS.plain,
    ));
}

for (const [name, save] of Object.entries(SAVINGS)) {
  test(`saved with ${name}`, () => roundTrip(choose(seededRandom(name).pick), save));
}

for (const [target, name, text, cause] of [
  ['claude', '.claude.json', '{\n  "mcpServers": {\n', 'not valid JSON'],
  ['cursor', '.cursor/mcp.json', '{ "precious": 1,, }', 'line 1'],
  ['opencode', '.config/opencode/opencode.jsonc', '{\n  "a": 1\n  "mcp": {}\n}', 'not valid JSON'],
  ['codex', '.codex/config.toml', 'a = 1\n[mcp_servers.mine\n', 'line 2'],
  ['hermes', '.hermes/config.yaml', 'a: [1, 2\nb: 3\n', 'not valid YAML'],
  ['hermes', '.hermes/config.yaml', 'a:\n    b: 1\n  c: 2\n', 'not valid YAML'],
  ['hermes', '.hermes/config.yaml', 'mine: &mine\n  a: {}\nmcp_servers: *mine\n', 'by hand'],
  ['kiro', '.kiro/settings/mcp.json', '{ "mcpServers": ["a"] }', '`mcpServers`'],
  ['hermes', '.hermes/config.yaml', 'a: 1\rb: 2\r', 'CR alone'],
  ['kiro', '.kiro/settings/mcp.json', '[]', 'the top level'],
  ['kiro', '.kiro/settings/mcp.json', '{ "mcpServers": { "a": 1 }, "mcpServers": { "b": 1 } }', 'repeated'],
  ['gemini', '.gemini/settings.json', Buffer.from('{ "name": "é" }', 'latin1'), 'UTF-8'],
]) {
  test(`${name} is left alone and named: ${JSON.stringify(String(text))}`, async () => {
    const { home, refused, run } = user({ [name]: text });
    const before = snapshot(home);
    has((await refused(`install --yes --target=${target}`)).stderr, name, cause);
    await run('uninstall --yes');
    assert.deepEqual(snapshot(home), before);
  });
}

test('a block that was never closed is left alone, and the other agents are still set up', async () => {
  const text = `${START}\nmine\n`;
  const { home, refused } = user({ '.claude/CLAUDE.md': text });
  has((await refused('install --yes --target=claude,cursor')).stderr, 'CLAUDE.md', 'CODEGRAPH_END');
  assert.equal(read(home, '.claude/CLAUDE.md'), text);
  has(read(home, '.cursor/mcp.json'), 'codegraph');
});

test('a comment above our TOML table outlives it', async () => {
  const { home, run } = user({
    '.codex/config.toml': 'a = 1\n# mine\n[mcp_servers.codegraph]\ncommand = "x"\n\n[b]\nc = 1\n',
  });
  await run('uninstall --yes');
  assert.equal(read(home, '.codex/config.toml'), 'a = 1\n# mine\n\n[b]\nc = 1\n');
});

test('empty files and empty containers take an entry', async () => {
  const { home, run } = user({
    '.cursor/mcp.json': '',
    '.claude.json': '{ "mcpServers": {} }',
    '.kiro/settings/mcp.json': '{ "mcpServers": null }',
    '.hermes/config.yaml': 'mcp_servers:\nplatform_toolsets: {}\n',
  });
  await run('install --yes --target=cursor,claude,kiro,hermes');
  for (const name of ['.cursor/mcp.json', '.claude.json', '.kiro/settings/mcp.json']) {
    assert.equal(readJson(home, name).mcpServers.codegraph.command, 'codegraph');
  }
  has(read(home, '.hermes/config.yaml'), 'command: codegraph', 'mcp-codegraph');
});

test('a mode is kept, links are written through, and a read-only file is refused', async () => {
  const { home, run, refused } = user({ 'dotfiles/claude.json': '{}\n', '.claude/keep': '', '.cursor/mcp.json': '{}' });
  const at = (name) => path.join(home, name);
  fs.chmodSync(at('dotfiles/claude.json'), 0o640);
  fs.symlinkSync('dotfiles/claude.json', at('.claude.json'));
  fs.symlinkSync('../dotfiles/not-yet.md', at('.claude/CLAUDE.md'));
  await run('install --yes --target=claude');
  has(read(home, 'dotfiles/claude.json'), 'codegraph');
  has(read(home, 'dotfiles/not-yet.md'), START);
  await run('uninstall --yes');
  assert.equal(fs.statSync(at('.claude.json')).mode & 0o777, 0o640);
  for (const link of ['.claude.json', '.claude/CLAUDE.md']) assert.ok(fs.lstatSync(at(link)).isSymbolicLink());
  assert.deepEqual(snapshot(at('dotfiles')), { 'claude.json': '{}\n', 'not-yet.md': '' });

  fs.chmodSync(at('.cursor/mcp.json'), 0o444);
  has((await refused('install --yes --target=cursor')).stderr, 'read-only');
});
