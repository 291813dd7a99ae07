// The tool that builds an index.
'use strict';

const assert = require('node:assert/strict');
const os = require('node:os');
const path = require('node:path');
const { test } = require('node:test');
const { exists, folder, has, lacks } = require('./support');
const { tiny } = require('./support/fixture');
const { connected } = require('./support/mcp');

test('where it is left out, it is neither advised nor run', async () => {
  const cwd = folder(tiny);
  await connected({ cwd, env: { CODEGRAPH_MCP_TOOLS: 'status' } }, async (client) => {
    lacks(await client.text('status'), 'codegraph_index');
    assert.equal((await client.call('index')).structuredContent.error.type, 'UNKNOWN_TOOL');
  });
  assert.ok(!exists(cwd, '.codegraph'));
});

test('it builds an index that the other tools then use', async () => {
  await connected({ cwd: folder(tiny) }, async (client) => {
    const tools = await client.tools();
    assert.deepEqual([tools.length, tools.at(-1).annotations.readOnlyHint], [12, false]);
    has(await client.text('search', { query: 'loneWolf' }), 'NOT_INDEXED', 'codegraph_index');
    has(await client.text('index'), 'Indexed');
    has(await client.text('search', { query: 'loneWolf' }), 'lone.ts:1');
    has(await client.text('index'), 'is current');
    has(await client.text('index', { force: true }), 'Indexed');
  });
});

test('it refuses the home folder, and one that does not exist', async () => {
  const missing = path.join(folder(), 'typo');
  await connected({ cwd: os.homedir() }, async (client) => {
    for (const args of [{}, { projectPath: missing }])
      assert.equal((await client.call('index', args)).structuredContent.error.type, 'INVALID_PATH');
  });
  assert.ok(!exists(os.homedir(), '.codegraph') && !exists(missing));
});
