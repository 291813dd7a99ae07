// What differs between the revisions of the protocol, message by message.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { cli, fields, has, once } = require('./support');
const { tiny } = require('./support/fixture');

const project = once(() => cli.indexed(tiny));
const request = (id, method, params) => ({ jsonrpc: '2.0', id, method, params });
const hello = (protocolVersion) => request(0, 'initialize', { protocolVersion, capabilities: {} });
const SEARCH = { name: 'codegraph_search', arguments: { query: 'loneWolf' } };

async function exchange(...messages) {
  const input = messages.map((message) => `${JSON.stringify(message)}\n`).join('');
  const output = await cli.ok(['serve', '--mcp'], { cwd: await project(), input });
  return output
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

test('a request that names 2026-07-28 needs nothing before it, and another revision is refused', async () => {
  const version = (name) => ({ 'io.modelcontextprotocol/protocolVersion': name });
  const meta = (name) => ({ _meta: { ...version(name), 'io.modelcontextprotocol/clientCapabilities': {} } });
  const [unknown, partial, list, plain, call] = await exchange(
    request(1, 'tools/list', meta('2099-01-01')),
    request(2, 'tools/list', { _meta: version('2026-07-28') }),
    request(3, 'tools/list', meta('2026-07-28')),
    request(4, 'tools/list'),
    request(5, 'tools/call', { ...SEARCH, ...meta('2026-07-28') }),
  );
  fields(unknown.error, { code: -32022 });
  assert.deepEqual([unknown.error.data.supported[0], unknown.error.data.requested], ['2026-07-28', '2099-01-01']);
  fields(partial.error, { code: -32602 });
  fields(list.result, { resultType: 'complete', ttlMs: 0, cacheScope: 'private' });
  assert.deepEqual(Object.keys(plain.result), ['tools']);
  fields(call.result, { resultType: 'complete' });
  has(call.result.content[0].text, 'lone.ts:1');
});

test('in 2025-03-26 a batch gets one list of responses, and none if it only notifies', async () => {
  const notification = { jsonrpc: '2.0', method: 'notifications/initialized' };
  const batch = [request(1, 'tools/call', SEARCH), notification, request(2, 'ping'), 7];
  const [, responses, ...rest] = await exchange(hello('2025-03-26'), [notification], batch);
  assert.deepEqual([responses.map(({ id }) => id), rest], [[2, null, 1], []]);
  has(responses[2].result.content[0].text, 'lone.ts:1');
});

test('a batch does not wait for a request that was cancelled', async () => {
  const cancel = { jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: 1 } };
  const [, responses] = await exchange(hello('2025-03-26'), [
    request(1, 'tools/call', SEARCH),
    request(2, 'ping'),
    cancel,
  ]);
  assert.deepEqual(responses, [{ jsonrpc: '2.0', id: 2, result: {} }]);
});

test('an empty batch is refused, and so is any in a revision without them', async () => {
  for (const [revision, batch] of [
    ['2025-03-26', []],
    ['2025-06-18', [request(1, 'ping')]],
  ]) {
    assert.equal((await exchange(hello(revision), batch))[1].error.code, -32600);
  }
});
