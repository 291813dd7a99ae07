// The command in an entry must start this product, whatever the user's PATH holds.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { cli, exists, folder, has, read, readJson } = require('../support');
const { PROJECT, answersAsServer, newcomer, pathWith, scripts, user } = require('./user');

const entry = (home) => readJson(home, '.claude.json').mcpServers.codegraph;

test('the bare name is used when it is this product, even through a shim', async () => {
  const { home, cwd, env, run } = newcomer({}, PROJECT);
  env.PATH = pathWith(scripts({ codegraph: `exec node '${cli.path}' "$@"` }));
  await run('install --yes --init');
  assert.equal(entry(home).command, 'codegraph');
  assert.ok(!exists(home, '.local'));
  await answersAsServer(entry(home), cwd, env);
});

test('another product of that name, or the link that npx adds, gets a copy that needs no PATH', async () => {
  const { home, cwd, env, run, ok } = newcomer({}, PROJECT);
  const added = path.join(folder(), 'node_modules', '.bin');
  fs.mkdirSync(added, { recursive: true });
  fs.symlinkSync(cli.path, path.join(added, 'codegraph'));
  env.PATH = pathWith(added, scripts({ codegraph: 'echo 2.0.0' }));
  env.XDG_DATA_HOME = path.join(home, `Ann's "$data"`);
  const command = path.join(env.XDG_DATA_HOME, 'codegraph', 'bin', 'codegraph');

  has(await run('install --yes --init --target=claude,hermes,codex'), 'not `codegraph` on your PATH');
  assert.equal(entry(home).command, command);
  await answersAsServer(entry(home), cwd, { PATH: folder() });
  has(read(home, '.hermes/config.yaml'), `command: ${JSON.stringify(command)}`);
  const hooks = () => readJson(home, '.claude/settings.json').hooks?.UserPromptSubmit.flatMap((group) => group.hooks);
  await ok('sh', ['-c', hooks()[0].command]);

  // Once the name works, it replaces the path.
  await run('install --yes --target=claude', { PATH: user().env.PATH });
  assert.deepEqual(
    [entry(home).command, hooks()],
    ['codegraph', [{ type: 'command', command: 'codegraph prompt-hook' }]],
  );
  await run('install --yes --target=claude');
  has(await run('uninstall --yes'), `Ann's "$data"`);
  assert.equal(hooks(), undefined);
});
