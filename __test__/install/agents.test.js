// What `install` writes for each agent, and what `uninstall` takes out.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { exists, fields, has, lacks, read, readJson, write } = require('../support');
const { END, PROJECT, START, snapshot, user } = require('./user');

const ARGS = ['serve', '--mcp'];
const ENTRY = { type: 'stdio', command: 'codegraph', args: ARGS };
const NEIGHBOUR = { command: 'neighbour' };
const HOOK = { hooks: [{ type: 'command', command: 'codegraph prompt-hook' }] };
const VSCODE = process.platform === 'darwin' ? 'Library/Application Support' : '.config';

const EXISTING = {
  '.claude.json': JSON.stringify({ theme: 'dark', mcpServers: { neighbour: NEIGHBOUR } }),
  '.claude/settings.json': JSON.stringify({ permissions: { allow: ['Bash(ls)'] } }),
  '.claude/CLAUDE.md': '# My rules\n',
  '.codex/config.toml': '# my comment\nfile_opener = "none"\n\n[mcp_servers.neighbour]\ncommand = "neighbour"\n',
  '.config/opencode/opencode.jsonc': '{\n  // my comment\n  "theme": "dark"\n}\n',
  '.hermes/config.yaml': '# my comment\nmcp_servers:\n  neighbour:\n    command: neighbour\n',
};

const server = (...parts) => readJson(...parts).mcpServers.codegraph;
const traces = (root) => Object.entries(snapshot(root)).filter(([, text]) => /codegraph/i.test(text));

function hasBlock(...parts) {
  const text = read(...parts);
  assert.equal(text.split(START).length, 2, 'expected exactly one marked block');
  has(text.slice(text.indexOf(START), text.indexOf(END)), 'codegraph_explore', 'codegraph init -i');
}

async function installed(flags, ...files) {
  const who = user(...files);
  who.output = await who.run(`install --yes ${flags}`.trim());
  return who;
}

test('every agent, globally', async (t) => {
  const { home, cwd, run, output } = await installed('--target=all', EXISTING);

  await t.test('Claude gets its entry, permissions, hook and instructions', () => {
    assert.deepEqual(readJson(home, '.claude.json'), {
      theme: 'dark',
      mcpServers: { neighbour: NEIGHBOUR, codegraph: { ...ENTRY, alwaysLoad: true } },
    });
    assert.deepEqual(readJson(home, '.claude/settings.json'), {
      permissions: { allow: ['Bash(ls)', 'mcp__codegraph__*'] },
      hooks: { UserPromptSubmit: [HOOK] },
    });
    assert.ok(read(home, '.claude/CLAUDE.md').startsWith(`# My rules\n\n${START}\n`));
  });
  await t.test('the agents with JSON get their own forms', () => {
    assert.deepEqual(server(home, '.cursor/mcp.json'), { ...ENTRY, args: [...ARGS, '--path', '${workspaceFolder}'] });
    assert.deepEqual(server(home, '.gemini/settings.json'), ENTRY);
    assert.deepEqual(server(home, '.kiro/settings/mcp.json'), ENTRY);
    fields(server(home, '.gemini/antigravity/mcp_config.json'), { type: undefined, args: ARGS });
    assert.deepEqual(server(home, '.copilot/mcp-config.json'), { ...ENTRY, tools: ['*'], deferTools: 'never' });
    assert.deepEqual(readJson(home, VSCODE, 'Code/User/mcp.json').servers.codegraph, ENTRY);
    assert.deepEqual(readJson(home, '.config/github-copilot/intellij/mcp.json').servers.codegraph, ENTRY);
    assert.deepEqual(JSON.parse(read(home, '.config/opencode/opencode.jsonc').replace('// my comment', '')), {
      theme: 'dark',
      mcp: { codegraph: { type: 'local', command: ['codegraph', ...ARGS], enabled: true } },
    });
  });
  await t.test('Codex gets TOML and Hermes YAML, after what was there', () => {
    const toml = '\n[mcp_servers.codegraph]\ncommand = "codegraph"\nargs = ["serve", "--mcp"]\n';
    assert.equal(read(home, '.codex/config.toml'), EXISTING['.codex/config.toml'] + toml);
    const yaml = `  codegraph:
    command: codegraph
    args:
      - serve
      - --mcp
    timeout: 120
    connect_timeout: 60
    enabled: true
platform_toolsets:
  cli:
    - hermes-cli
    - mcp-codegraph
`;
    assert.equal(read(home, '.hermes/config.yaml'), EXISTING['.hermes/config.yaml'] + yaml);
  });
  await t.test('instructions go where agents read them, and every file is reported', () => {
    const files =
      '.claude/CLAUDE.md .codex/AGENTS.md .config/opencode/AGENTS.md .gemini/GEMINI.md .kiro/steering/codegraph.md';
    for (const file of files.split(' ')) hasBlock(home, file);
    has(output, ...Object.keys(snapshot(home)));
  });
  await t.test('a second install changes nothing, and the project is left alone', async () => {
    const before = snapshot(home);
    lacks(await run('install --yes --target=all'), 'updated', 'created');
    assert.deepEqual([snapshot(home), fs.readdirSync(cwd)], [before, []]);
  });
  await t.test('uninstall --target removes one agent only', async () => {
    await run('uninstall --yes --target=cursor');
    assert.deepEqual(readJson(home, '.cursor/mcp.json'), {});
    has(read(home, '.claude.json'), 'codegraph');
  });
  await t.test("uninstall removes every trace, and gives back the user's bytes", async () => {
    has(await run('uninstall --yes'), 'npm uninstall -g');
    assert.deepEqual(traces(home), []);
    fields(snapshot(home), EXISTING);
    assert.ok(!exists(home, '.codex/AGENTS.md'));
    has(await run('uninstall --yes --keep-cli'), 'nothing to remove');
  });
});

test('every agent, locally', async (t) => {
  const { home, cwd, run, output } = await installed('--target=all --location=local --init', {}, PROJECT);

  await t.test('entries go in the project, and nothing in the home folder', () => {
    for (const name of ['.mcp.json', '.gemini/settings.json', '.kiro/settings/mcp.json'])
      fields(server(cwd, name), ENTRY);
    assert.deepEqual(server(cwd, '.cursor/mcp.json').args, [...ARGS, '--path', cwd]);
    assert.deepEqual(readJson(cwd, '.vscode/mcp.json').servers.codegraph.args, [...ARGS, '--path', cwd]);
    has(read(cwd, '.codex/config.toml'), '[mcp_servers.codegraph]');
    assert.equal(readJson(cwd, 'opencode.jsonc').$schema, 'https://opencode.ai/config.json');
    for (const name of ['.claude/CLAUDE.md', 'AGENTS.md', 'GEMINI.md', '.cursor/rules/codegraph.mdc'])
      hasBlock(cwd, name);
    assert.match(read(cwd, '.cursor/rules/codegraph.mdc'), /^---\ndescription: .*\nalwaysApply: true\n---\n/);
    assert.deepEqual(snapshot(home), {});
    has(output, 'Skipped Hermes', 'trusted');
  });
  await t.test('a shared block stays until its last agent goes', async () => {
    await run('uninstall --yes --location=local --target=codex');
    hasBlock(cwd, 'AGENTS.md');
  });
  await t.test('uninstall leaves the index that --init made', async () => {
    await run('uninstall --yes --location=local');
    assert.deepEqual(traces(cwd), []);
    assert.equal(JSON.parse(await run('status --json')).fileCount, 1);
  });
});

test('--yes sets up the detected agents only, else Claude', async () => {
  const { home } = await installed('', { '.cursor/argv.json': '{}', '.copilot/ide/lock': '' });
  assert.deepEqual(
    traces(home).map(([name]) => name),
    ['.cursor/mcp.json'],
  );
  assert.ok(exists((await installed('')).home, '.claude.json'));
  assert.deepEqual(snapshot((await installed('--target=none')).home), {});
});

test('--no-permissions; an older block is replaced where it stands', async () => {
  const files = { '.claude/CLAUDE.md': `above\n\n${START}\nOUTDATED\n${END}\n\nbelow\n` };
  const { home, run } = await installed('--target=claude --no-permissions', files);
  hasBlock(home, '.claude/CLAUDE.md');
  assert.match(read(home, '.claude/CLAUDE.md'), /^above\n\n<!--[^]*-->\n\nbelow\n$/);
  lacks(read(home, '.claude/CLAUDE.md'), 'OUTDATED');
  lacks(read(home, '.claude/settings.json'), 'mcp__codegraph__');
  await run('uninstall --yes');
  assert.equal(read(home, '.claude/CLAUDE.md'), 'above\n\nbelow\n');
});

test('--print-config prints the entry and writes nothing', async () => {
  const { home, cwd, run } = user();
  assert.match(await run('install --print-config codex'), /^# .*config\.toml\n\[mcp_servers\.codegraph\]\n/);
  has(await run('install --print-config hermes'), '\nmcp_servers:\n  codegraph:\n', '- mcp-codegraph');
  const [title, ...json] = (await run('install --print-config claude --location local')).split('\n');
  has(title, path.join(cwd, '.mcp.json'));
  fields(JSON.parse(json.join('\n')).mcpServers.codegraph, ENTRY);
  assert.deepEqual([snapshot(home), snapshot(cwd)], [{}, {}]);
});

test('an unknown target or location, or a question with nobody to answer, writes nothing', async () => {
  const { home, refused } = user();
  has((await refused('install --yes --target=claude,nobody')).stderr, 'nobody', 'copilot-cli');
  await refused('install --yes --location=nowhere');
  for (const line of ['', 'install --target=claude', 'uninstall']) has((await refused(line)).stderr, '--yes');
  assert.deepEqual(snapshot(home), {});
});

test('Antigravity moves to its shared config, and opencode keeps to mcp.servers', async () => {
  const { home } = await installed('--target=antigravity,opencode', {
    '.gemini/config/.migrated': '',
    '.gemini/antigravity/mcp_config.json': JSON.stringify({ mcpServers: { codegraph: ENTRY, neighbour: NEIGHBOUR } }),
    '.config/opencode/opencode.json': JSON.stringify({ mcp: { codegraph: {}, servers: { neighbour: NEIGHBOUR } } }),
  });
  fields(server(home, '.gemini/config/mcp_config.json'), { args: ARGS, type: undefined });
  assert.deepEqual(readJson(home, '.gemini/antigravity/mcp_config.json'), { mcpServers: { neighbour: NEIGHBOUR } });
  const codegraph = { type: 'local', command: ['codegraph', ...ARGS], disabled: false, codemode: false };
  assert.deepEqual(readJson(home, '.config/opencode/opencode.json').mcp, {
    servers: { neighbour: NEIGHBOUR, codegraph },
  });
});

test("the agents' own home variables are honoured", async () => {
  const { home, run } = user();
  const [a, b, c, d] = ['a', 'b', 'c', 'd'].map((name) => path.join(home, name));
  const variables = { CLAUDE_CONFIG_DIR: a, CODEX_HOME: b, HERMES_HOME: c, COPILOT_HOME: d };
  await run('install --yes --target=claude,codex,hermes,copilot-cli', variables);
  for (const file of ['a/.claude.json', 'b/config.toml', 'c/config.yaml', 'd/mcp-config.json'])
    has(read(home, file), 'codegraph');
});

test("--refresh rewrites what is set up, in both places, and keeps the user's additions", async () => {
  const stale = { command: 'npx', args: ['-y', 'other', ...ARGS], env: { A: '1' } };
  const tuned = { ...ENTRY, args: [...ARGS, '--no-watch'], alwaysLoad: false };
  const { home, cwd, run } = user(
    { '.kiro/settings/mcp.json': JSON.stringify({ mcpServers: { codegraph: stale } }), '.cursor/argv.json': '{}' },
    { '.mcp.json': JSON.stringify({ mcpServers: { codegraph: tuned } }) },
  );
  await run('install --refresh');
  assert.deepEqual(server(home, '.kiro/settings/mcp.json'), { ...ENTRY, env: { A: '1' } });
  assert.deepEqual(server(cwd, '.mcp.json'), tuned);
  hasBlock(cwd, '.claude/CLAUDE.md');
  assert.deepEqual([exists(home, '.cursor/mcp.json'), exists(cwd, '.claude/settings.json')], [false, false]);
});

test("left-overs of older releases go, and the user's own hooks stay", async () => {
  const hook = (command) => ({ type: 'command', command });
  const own = [hook('lint'), hook('make && codegraph sync-if-dirty')];
  const hooks = {
    PostToolUse: [{ matcher: 'Edit', hooks: [hook('codegraph mark-dirty')] }],
    Stop: [{ hooks: [hook('codegraph sync-if-dirty'), ...own] }],
  };
  const { cwd, run } = await installed(
    '--target=claude --location=local',
    {},
    {
      '.claude.json': JSON.stringify({ mcpServers: { codegraph: ENTRY } }),
      '.claude/settings.json': JSON.stringify(
        { hooks, permissions: { allow: ['mcp__codegraph__codegraph_search'] } },
        null,
        2,
      ),
    },
  );
  assert.deepEqual(readJson(cwd, '.claude.json'), {});
  assert.deepEqual(readJson(cwd, '.claude/settings.json').hooks, { Stop: [{ hooks: own }], UserPromptSubmit: [HOOK] });
  await run('uninstall --yes --location=local');
  assert.deepEqual(readJson(cwd, '.claude/settings.json'), { hooks: { Stop: [{ hooks: own }] } });
});

test("init writes Cursor's rule only when Cursor has the global entry", async () => {
  const { home, cwd, run } = user({ '.cursor/mcp.json': '{}' }, PROJECT);
  await run('init');
  assert.ok(!exists(cwd, '.cursor'));
  write(home, { '.cursor/mcp.json': JSON.stringify({ mcpServers: { codegraph: ENTRY } }) });
  has(await run('init'), 'codegraph.mdc');
  hasBlock(cwd, '.cursor/rules/codegraph.mdc');
});
