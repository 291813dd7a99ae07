// The MCP server: the protocol, the tools, and the layouts that clients parse.
'use strict';

const assert = require('node:assert/strict');
const path = require('node:path');
const { test } = require('node:test');
const { cli, fields, folder, has, lacks, once, sameSet, write } = require('./support');
const { shop, sources, tiny } = require('./support/fixture');
const { connect, connected } = require('./support/mcp');

const SOME_TOOLS = ['search', 'callers', 'callees', 'impact', 'node', 'explore', 'status', 'files'];
const prefixed = (tools) => tools.map((tool) => `codegraph_${tool}`);

const project = once(() => cli.indexed(shop));
const other = once(() => cli.indexed(tiny));
const server = once(async () => connect({ args: ['--path', await project()] }));
const asks = (name, run) => test(name, async () => run(await server()));
const rootless = once(() => connect({ cwd: folder(), env: { CODEGRAPH_MCP_TOOLS: SOME_TOOLS.join() } }));
const schemas = async (client) =>
  Object.fromEntries((await client.tools()).map((tool) => [tool.name.replace('codegraph_', ''), tool.inputSchema]));

// Protocol
asks('initialize', ({ greeting }) => {
  assert.deepEqual([greeting.protocolVersion, greeting.serverInfo.name], ['2024-11-05', 'codegraph']);
  assert.ok(greeting.capabilities.tools);
  has(greeting.instructions, 'codegraph_explore');
});
asks('ping, unknown method, unknown tool', async (client) => {
  assert.deepEqual((await client.request('ping')).result, {});
  assert.equal((await client.request('no/such')).error.code, -32601);
  assert.equal((await client.request('tools/call', { name: 'codegraph_nothing' })).error.code, -32602);
});
asks('a line that is not JSON gets -32700 and the server goes on', async (client) => {
  client.child.stdin.write('{ not json\n');
  assert.equal((await client.reply(null)).error.code, -32700);
  assert.deepEqual((await client.request('ping')).result, {});
});
asks('resources and prompts are empty lists', async (client) => {
  assert.deepEqual((await client.request('resources/list')).result, { resources: [] });
  assert.deepEqual((await client.request('prompts/list')).result, { prompts: [] });
});
asks('later revisions of the protocol are agreed to', async (client) => {
  for (const [asked, agreed] of [
    ['2025-06-18', '2025-06-18'],
    ['2999-01-01', '2025-11-25'],
  ]) {
    fields((await client.request('initialize', { protocolVersion: asked })).result, { protocolVersion: agreed });
  }
});
asks('what is not a request, or is too long, gets -32600', async (client) => {
  for (const line of ['42', '[]', '{"method":"ping"}', `"${'x'.repeat(5 << 20)}"`]) {
    client.child.stdin.write(`${line}\n`);
    assert.equal((await client.reply(null)).error.code, -32600);
  }
  assert.equal((await client.request('tools/call')).error.code, -32602);
});
test('requests that are piped in are answered before the server ends', async () => {
  const call = {
    jsonrpc: '2.0',
    id: 1,
    method: 'tools/call',
    params: { name: 'codegraph_search', arguments: { query: 'loneWolf' } },
  };
  has(await cli.ok(['serve', '--mcp'], { cwd: await other(), input: JSON.stringify(call) }), 'lone.ts:1');
});

// Listing
asks('the tool list and the instructions stay small', async (client) => {
  const bytes = Buffer.byteLength(JSON.stringify({ tools: await client.tools() }) + client.greeting.instructions);
  assert.ok(bytes <= 8700, `${bytes} bytes`);
});
test('without a default project, projectPath is listed as required', async () => {
  for (const schema of Object.values(await schemas(await rootless()))) has(schema.required, 'projectPath');
});
asks('eleven tools are listed by default', async (client) => {
  sameSet(
    (await client.tools()).map((tool) => tool.name),
    prefixed([...SOME_TOOLS, 'context', 'trace', 'lessons', 'index']),
  );
});
asks('schemas of context and trace', async (client) => {
  const { context, trace } = await schemas(client);
  assert.deepEqual([context.required, trace.required], [['task'], ['from', 'to']]);
  has(Object.keys(context.properties), 'maxNodes', 'includeCode', 'projectPath');
});
asks('explore is listed by default and marked read-only', async (client) => {
  const explore = (await client.tools()).find((tool) => tool.name === 'codegraph_explore');
  fields(explore.annotations, { readOnlyHint: true });
  assert.deepEqual(explore.inputSchema.required, ['query']);
});
test('schemas of the tools that are asked for', async () => {
  const listed = await schemas(await rootless());
  const properties = {
    search: 'query kind limit',
    callers: 'symbol limit',
    callees: 'symbol limit',
    impact: 'symbol depth',
    node: 'symbol includeCode',
    explore: 'query maxFiles',
    status: 'projectPath',
    files: 'path pattern format includeMetadata maxDepth',
  };
  sameSet(Object.keys(listed), SOME_TOOLS);
  for (const [tool, keys] of Object.entries(properties))
    has(Object.keys(listed[tool].properties), 'projectPath', ...keys.split(' '));
});
test('schemas have the file arguments', async () => {
  const listed = await schemas(await rootless());
  for (const tool of ['callers', 'callees', 'impact']) has(Object.keys(listed[tool].properties), 'file');
  has(Object.keys(listed.node.properties), 'file', 'line', 'offset', 'limit', 'symbolsOnly');
  lacks(listed.node.required ?? [], 'symbol');
});
test('CODEGRAPH_MCP_TOOLS limits the list and the calls', async () => {
  await connected({ cwd: await other(), env: { CODEGRAPH_MCP_TOOLS: 'search, codegraph_node' } }, async (client) => {
    sameSet(
      (await client.tools()).map((tool) => tool.name),
      prefixed(['search', 'node']),
    );
    has(await client.text('search', { query: 'loneWolf' }), 'lone.ts:1');
    assert.equal((await client.call('status')).isError, true);
  });
});

// Tools
asks('search gives kind and location, not code', async (client) => {
  const text = await client.text('search', { query: 'hashSecret' });
  has(text, '(function)', 'src/text.ts:6');
  lacks(text, 'digest:');
});
asks('search kind and limit', async (client) => {
  const classes = await client.text('search', { query: 'UserService', kind: 'class' });
  has(classes, 'src/service.ts:4');
  lacks(classes, 'checkPassword');
  assert.equal((await client.text('search', { query: 'paint', limit: 1 })).match(/src\/views\//g).length, 1);
});
asks('search kind "type" means type_alias', async (client) =>
  has(await client.text('search', { query: 'Mailbox', kind: 'type' }), 'src/text.ts:15'),
);
asks('callers, one line each', async (client) => {
  has(
    await client.text('callers', { symbol: 'normalizeEmail' }),
    '- login (method) - src/service.ts:5',
    '- lookupUser (method) - src/store.ts:12',
  );
});
asks('callers gives the line of each call', async (client) => {
  assert.match(
    await client.text('callers', { symbol: 'normalizeEmail' }),
    /\b6\b.*const address = normalizeEmail\(email\);/,
  );
});
test('a call that matches by name only is shown, as possible', async () => {
  const cwd = await cli.indexed({
    'lamp.py': 'class Lamp:\n    def dim(self):\n        pass\n\n\ndef evening():\n    Lamp().dim()\n',
    'guess.py': 'def poke(thing):\n    thing.dim()\n',
  });
  await connected({ cwd }, async (client) => {
    const text = await client.text('callers', { symbol: 'Lamp.dim' });
    assert.match(text, /^- evening \(function\) - lamp\.py:6[^]*possible[^]*guess\.py:2/im);
    lacks(text, '- poke (function)');
  });
});
asks('callees of a qualified name', async (client) => {
  for (const symbol of ['UserService.login', 'UserService::login'])
    has(await client.text('callees', { symbol }), 'src/text.ts:2', 'src/service.ts:10');
});
asks('callers covers every definition of a name', async (client) =>
  has(await client.text('callers', { symbol: 'paint' }), 'showCard', 'showList'),
);
asks('callers narrows by file', async (client) => {
  const text = await client.text('callers', { symbol: 'paint', file: 'card.ts' });
  has(text, 'showCard');
  lacks(text, 'showList');
});
asks('a near miss is offered, not answered', async (client) => {
  const text = await client.text('callers', { symbol: 'normalizeEmai' });
  has(text, 'normalizeEmail');
  lacks(text, 'lookupUser');
});
asks('impact: depth 2 by default', async (client) => {
  const text = await client.text('impact', { symbol: 'hashSecret' });
  has(text, '**src/service.ts:**\n', 'checkPassword:10', 'login:5');
  lacks(text, 'handleLogin:3');
  has(await client.text('impact', { symbol: 'hashSecret', depth: 3 }), 'handleLogin:3');
});
asks('node: location, signature and neighbours; code on request', async (client) => {
  const text = await client.text('node', { symbol: 'checkPassword' });
  has(text, 'src/service.ts:10', '(address: string, secret: string): boolean', 'hashSecret', 'login');
  lacks(await client.text('node', { symbol: 'hashSecret' }), 'digest:');
  has(
    await client.text('node', { symbol: 'checkPassword', includeCode: true }),
    '11\t    return hashSecret(secret) !== address;',
  );
});
asks('node of a class lists its members', async (client) => {
  has(await client.text('node', { symbol: 'UserService', includeCode: true }), 'login', 'checkPassword', 'openStore');
});
asks('node reads a file, a range of it, or its symbols', async (client) => {
  has(await client.text('node', { file: 'text.ts' }), '11\t  return 41;', 'src/service.ts');
  const range = await client.text('node', { file: 'src/text.ts', offset: 7, limit: 1 });
  const symbols = await client.text('node', { file: 'src/text.ts', symbolsOnly: true });
  has(range, 'digest:');
  has(symbols, 'forgottenRoutine');
  lacks(range + symbols, 'return 41');
});
asks('node does not read a file outside the project', async (client) => {
  const outside = folder({ 'private.ts': 'const outsideMarker = 1;\n' });
  const file = path.join(outside, 'private.ts');
  has(await client.text('node', { symbol: 'hashSecret', includeCode: true }), 'digest:');
  for (const spelling of [file, path.relative(await project(), file)])
    lacks((await client.call('node', { file: spelling })).text, 'outsideMarker');
});
asks('explore gives numbered source of every named symbol', async (client) => {
  const text = await client.text('explore', { query: 'handleLogin login checkPassword' });
  has(
    text,
    'src/api.ts',
    '5\t  return service.login(email, secret);',
    'src/service.ts',
    '11\t    return hashSecret(secret) !== address;',
  );
});
asks('explore takes a question', async (client) => {
  has(
    await client.text('explore', { query: 'how is the invoice grand total computed?' }),
    '7\t        return add_tax(amount)',
  );
});
asks('a task may have 100,000 characters, and no more', async (client) => {
  for (const [tool, name] of [
    ['explore', 'query'],
    ['context', 'task'],
  ]) {
    const report = `hashSecret is wrong\n${'zzq '.repeat(24_000)}`;
    has(await client.text(tool, { [name]: report }), 'src/text.ts');
    assert.equal((await client.call(tool, { [name]: report.padEnd(100_001, 'x') })).isError, true);
  }
});
asks('context, with and without code', async (client) => {
  const body = 'return this.checkPassword(address, secret);';
  has(await client.text('context', { task: 'fix login bug' }), 'src/service.ts:5', body);
  lacks(await client.text('context', { task: 'fix login bug', includeCode: false }), body);
});
asks('trace gives the hops in order, with their bodies', async (client) => {
  const text = await client.text('trace', { from: 'handleLogin', to: 'hashSecret' });
  assert.match(text, /src\/api\.ts:3[^]*src\/service\.ts:5[^]*src\/service\.ts:10[^]*src\/text\.ts:6/);
  has(text, 'const address = normalizeEmail(email);', 'digest:');
});
asks('trace without a path is not an error', async (client) =>
  has(await client.text('trace', { from: 'showCard', to: 'hashSecret' }), 'showCard', 'paint'),
);
asks('status has its labelled counts', async (client) => {
  const text = await client.text('status');
  has(text, `**Files indexed:** ${Object.keys(sources).length}`, '- python: 2', '- class: 5');
  assert.match(text, /\*\*Total nodes:\*\* \d+\n\*\*Total edges:\*\* \d+\n\*\*Database size:\*\* [\d.]+ MB/);
});
asks('files by path and by pattern', async (client) => {
  const views = await client.text('files', { path: 'src/views', format: 'flat' });
  assert.match(views, /^- src\/views\/card\.ts \(typescript, \d+ symbols\)$/m);
  lacks(views, 'api.ts');
  const python = await client.text('files', { pattern: '*.py' });
  has(python, 'invoice.py');
  lacks(python, 'relay.go');
});
asks('line layouts that clients parse', async (client) => {
  assert.match(
    await client.text('search', { query: 'hashSecret' }),
    /^\*\*hashSecret\*\* \(function\)\nsrc\/text\.ts:6/m,
  );
  assert.match(
    await client.text('explore', { query: 'hashSecret' }),
    /^\*\*`src\/text\.ts`\*\*[^]*^7\t {2}return 'digest:'/m,
  );
  assert.match(
    await client.text('node', { file: 'src/text.ts', symbolsOnly: true }),
    /^\*\*src\/text\.ts\*\*[^]*^- `hashSecret` \(function\).* — :6$/m,
  );
  assert.match(await client.text('status'), /^\*\*Languages:\*\*\n- \w+: \d+$/m);
});
asks('a healthy status avoids the phrases clients read as trouble', async (client) => {
  const text = (await client.text('status')).toLowerCase();
  has(text, 'wal');
  lacks(text, 'pending sync', 'auto-sync disabled', 'not indexed', 'no files indexed', 'no .codegraph');
});
asks('no match is an answer that names the query', async (client) => {
  for (const tool of ['search', 'callers', 'impact', 'node', 'explore']) {
    has(
      await client.text(tool, ['search', 'explore'].includes(tool) ? { query: 'zzzqqq' } : { symbol: 'zzzqqq' }),
      'zzzqqq',
    );
  }
});
asks('a missing, mistyped or oversized argument is an error reply', async (client) => {
  for (const args of [{}, { query: 7 }, { query: 'x'.repeat(10_001) }])
    assert.equal((await client.call('search', args)).isError, true);
});
test('replies stay within their budgets', async () => {
  const body = (n) =>
    `export function tallyBucket${n}(seed: number): number {\n${'  seed = seed * 31 + 7; // mix the running value once more\n'.repeat(n ? 12 : 900)}  return seed;\n}\n`;
  const cwd = await cli.indexed({ 'tally.ts': Array.from({ length: 80 }, (_, n) => body(n)).join('\n') });
  await connected({ cwd }, async (client) => {
    for (const [tool, args, limit] of [
      ['explore', { query: 'tallyBucket0 tallyBucket1 tally' }, 25_000],
      ['node', { symbol: 'tallyBucket0', includeCode: true }, 15_200],
    ]) {
      const text = await client.text(tool, args);
      has(text, 'tallyBucket');
      assert.ok(text.length <= limit, `${tool} gave ${text.length} characters`);
    }
  });
});
asks('counts are clamped, and quoted numbers and flags are understood', async (client) => {
  assert.equal((await client.text('search', { query: 'paint', limit: -5 })).match(/src\/views\//g).length, 1);
  has(await client.text('impact', { symbol: 'hashSecret', depth: '3' }), 'handleLogin:3');
  has(await client.text('node', { symbol: 'hashSecret', includeCode: 'true', file: null }), 'digest:');
});
asks('errors and misses have one shape, and only errors are flagged', async (client) => {
  for (const [tool, args, type, isError] of [
    ['callers', { symbol: 'normalizeEmai' }, 'SYMBOL_NOT_FOUND', undefined],
    ['node', { file: 'nothing.ts' }, 'FILE_NOT_INDEXED', undefined],
    ['node', { file: 'views' }, 'AMBIGUOUS', undefined],
    ['status', { projectPath: folder() }, 'NOT_INDEXED', undefined],
    ['node', {}, 'INVALID_INPUT', true],
    ['files', { path: 'x'.repeat(4097) }, 'INVALID_INPUT', true],
    ['status', { projectPath: 7 }, 'INVALID_INPUT', true],
    ['status', { projectPath: '/' }, 'INVALID_PATH', true],
  ]) {
    const reply = await client.call(tool, args);
    assert.deepEqual([reply.structuredContent.error.type, reply.isError], [type, isError]);
    has(reply.text, type, reply.structuredContent.error.message);
  }
});
asks('status gives its freshness as data', async (client) => {
  const { freshness } = (await client.call('status')).structuredContent;
  fields(freshness, { changes: { added: 0, modified: 0, removed: 0 }, complete: true });
  assert.equal(typeof freshness.lastIndexedAt, 'number');
});
asks('files takes every spelling of a folder', async (client) => {
  for (const spelling of ['.', '/', './src/views', 'src\\views', '/src/views/'])
    has(await client.text('files', { path: spelling }), 'card.ts');
  has(await client.text('files', { path: 'src/view' }), 'None of');
});
asks('node takes a range after the path', async (client) => {
  for (const file of ['text.ts:6-7', 'src/text.ts#L6-L7']) {
    assert.deepEqual((await client.text('node', { file })).match(/^\d+(?=\t)/gm), ['6', '7']);
  }
});

// Finding the project
asks('projectPath selects another project for one call', async (client) => {
  const projectPath = path.join(write(await other(), { 'deep/x.txt': '' }), 'deep');
  has(await client.text('search', { query: 'loneWolf', projectPath }), 'lone.ts:1');
  lacks(await client.text('search', { query: 'loneWolf' }), 'lone.ts');
});
asks('a projectPath without an index says "not initialized"', async (client) => {
  assert.match((await client.call('search', { query: 'x', projectPath: folder() })).text, /not initialized/i);
});
asks('a projectPath without an index gets guidance, not an error', async (client) => {
  has(await client.text('search', { query: 'x', projectPath: folder() }), 'codegraph init');
});
test('without a project the reply points to projectPath', async () => {
  has((await (await rootless()).call('search', { query: 'x' })).text, 'projectPath');
});
test('a second server on the same project answers too', async () => {
  await server();
  await connected({ cwd: await project() }, async (client) =>
    has(await client.text('search', { query: 'hashSecret' }), 'src/text.ts:6'),
  );
});
asks('stdout carries only JSON-RPC, and closing stdin ends the server with 0', async (client) => {
  await client.request('ping');
  assert.deepEqual([await client.close(), client.stray], [0, []]);
});
