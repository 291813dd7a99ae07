// The MCP server and its project: finding it, following its edits, and giving up on a call.
'use strict';

const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const events = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { pathToFileURL } = require('node:url');
const { PACKAGE_ROOT, cli, exists, fields, folder, has, once, runNode, until, write } = require('./support');
const { tiny } = require('./support/fixture');
const { connected } = require('./support/mcp');

const findsTiny = async (client) => has(await client.text('search', { query: 'loneWolf' }), 'lone.ts:1');
const tinyProject = once(() => cli.indexed(tiny));
test('the project comes from rootUri', async () => {
  await connected({ cwd: folder(), hello: { rootUri: pathToFileURL(await tinyProject()).href } }, findsTiny);
});
test('the project comes from roots/list', async () => {
  await connected({ cwd: folder(), roots: [{ uri: pathToFileURL(await tinyProject()).href }] }, findsTiny);
});
test('a preload that patches node:path moves the index out of the project', async () => {
  const root = folder(tiny);
  const store = folder();
  const preload = `const path = require('node:path');
      const from = ${JSON.stringify(path.join(root, '.codegraph'))};
      for (const name of ['join', 'resolve', 'normalize']) {
        const plain = path[name];
        path[name] = (...parts) => {
          const result = plain(...parts);
          return (result + path.sep).startsWith(from + path.sep) ? ${JSON.stringify(store)} + result.slice(from.length) : result;
        };
      }`;
  const env = {
    NODE_OPTIONS: `--require ${JSON.stringify(path.join(write(store, { 'move.cjs': preload }), 'move.cjs'))}`,
  };
  for (const command of [
    ['init', '-i'],
    ['index', '--force'],
  ])
    await cli.ok(command, { cwd: root, env });
  await connected({ args: ['--path', root], env }, findsTiny);
  assert.deepEqual([exists(store, 'codegraph.db'), exists(root, '.codegraph')], [true, false]);
});
test('the project comes from workspaceFolders, whatever its name holds', async () => {
  const root = write(path.join(folder(), 'é 100%'), tiny);
  await cli.ok(['init', root]);
  await connected({ cwd: folder(), hello: { workspaceFolders: [{ uri: pathToFileURL(root).href }] } }, findsTiny);
});
test('a client that never gives its roots gets the working folder', async () => {
  await connected({ cwd: await tinyProject(), roots: 'silent' }, findsTiny);
});
test('an index made after the start is found; one project below is adopted, and several are named', async () => {
  const cwd = folder({ 'apps/one/lone.ts': tiny['lone.ts'], 'apps/two/b.ts': 'export const b = 1;\n' });
  await connected({ cwd }, async (client) => {
    has(await client.text('status'), 'CodeGraph not initialized', 'not indexed', 'codegraph init', 'projectPath');
    await cli.ok(['init', 'apps/one'], { cwd });
    await findsTiny(client);
  });
  await cli.ok(['init', 'apps/two'], { cwd });
  await connected({ cwd }, async (client) =>
    has(await client.text('status'), path.join(cwd, 'apps', 'one'), path.join(cwd, 'apps', 'two')),
  );
  assert.ok(!exists(cwd, '.codegraph'));
});
test('a path that does not exist is not made, nor taken for the project around it', async () => {
  const cwd = await tinyProject();
  for (const line of ['init nope', 'sync nope', 'status nope', 'uninit -f nope', 'query loneWolf -p nope']) {
    has((await cli.refused(line.split(' '), { cwd })).stderr, `${path.join(cwd, 'nope')} does not exist`);
  }
  has((await cli.refused(['init', 'lone.ts'], { cwd })).stderr, 'is not a folder');
  assert.ok(!exists(cwd, 'nope'));
  await connected({ cwd, args: ['--path', 'nope'] }, async (client) => {
    const { text, structuredContent } = await client.call('search', { query: 'loneWolf', projectPath: 'nope' });
    assert.equal(structuredContent.error.type, 'NOT_INDEXED');
    has(text, 'does not exist');
    assert.match(await client.text('search', { query: 'loneWolf' }), /^.*does not exist.*\n[^]*lone\.ts:1/);
  });
});

test('a failure inside the server costs one call', async () => {
  const preload = `const path = require('node:path');
    const { join } = path;
    path.join = (...parts) => {
      if (String(parts[0]).endsWith('faulty')) throw new Error('no folder for this one');
      return join(...parts);
    };`;
  const env = { NODE_OPTIONS: `--require ${JSON.stringify(path.join(folder({ 'fail.cjs': preload }), 'fail.cjs'))}` };
  await connected({ cwd: await tinyProject(), env }, async (client) => {
    const { isError, structuredContent } = await client.call('status', { projectPath: path.join(folder(), 'faulty') });
    assert.deepEqual([isError, structuredContent.error.type], [true, 'INTERNAL']);
    await findsTiny(client);
  });
});

// Freshness
test('the first reply already includes edits made before the start', async () => {
  const cwd = write(await tinyProject(), { 'early.ts': 'export function earlyBird() {}\n' });
  await connected({ cwd }, async (client) => has(await client.text('search', { query: 'earlyBird' }), 'early.ts:1'));
});
test('the call straight after an edit is fresh, even without a watcher', async () => {
  const cwd = await cli.indexed(tiny);
  await connected({ cwd, args: ['--no-watch'] }, async (client) => {
    await findsTiny(client);
    write(cwd, { 'lone.ts': `\n\n${tiny['lone.ts']}` });
    has(await client.text('search', { query: 'loneWolf' }), 'lone.ts:3');
  });
});
test('the call straight after an edit is fresh, and the watcher syncs for other readers', async () => {
  const cwd = await cli.indexed(tiny);
  await connected({ cwd, env: { CODEGRAPH_WATCH_DEBOUNCE_MS: '100' } }, async (client) => {
    await findsTiny(client);
    write(cwd, { 'lone.ts': `\n\n${tiny['lone.ts']}` });
    has(await client.text('search', { query: 'loneWolf' }), 'lone.ts:3');
    write(cwd, { 'during.ts': 'export function madeLive() {}\n' });
    const script = 'console.log(require(process.argv[1]).CodeGraph.openSync(".").getStats().fileCount)';
    await until(
      'the watcher',
      async () => (await runNode(['-e', script, PACKAGE_ROOT], { cwd })).stdout.trim() === '2',
    );
  });
});
test('an index that is removed and made again is picked up', async () => {
  const cwd = await cli.indexed(tiny);
  await connected({ cwd }, async (client) => {
    await findsTiny(client);
    await cli.ok(['uninit', '--force'], { cwd });
    await cli.ok(['init'], { cwd: write(cwd, { 'lone.ts': `\n${tiny['lone.ts']}` }) });
    has(await client.text('search', { query: 'loneWolf' }), 'lone.ts:2');
  });
});
test('when the index cannot be written, replies say which files are stale', async () => {
  const cwd = write(await cli.indexed(tiny), { 'lone.ts': `\n${tiny['lone.ts']}`, 'late.ts': '\n' });
  fs.rmSync(path.join(cwd, '.codegraph', 'codegraph.lock'), { force: true });
  fs.mkdirSync(path.join(cwd, '.codegraph', 'codegraph.lock'));
  await connected({ cwd }, async (client) => {
    const paragraphs = (await client.text('search', { query: 'loneWolf' })).split('\n\n');
    assert.match(paragraphs[0], /^⚠️.*stale.*from disk.*lone\.ts/);
    has(paragraphs.at(-1), 'late.ts');
    assert.match(await client.text('status'), /^\*\*Pending sync:\*\*\n- late\.ts \(/m);
  });
});

// Timeouts and cancellation
const needsFlock = { skip: process.platform === 'win32' };

/** Runs a server whose calls must wait, as another process holds the writer's lock, until `release` is called. */
async function whileLocked(env, run) {
  const cwd = write(await cli.indexed(tiny), { 'late.ts': 'export function late() {}\n' });
  const script =
    'import fcntl, sys; lock = open(sys.argv[1], "a"); fcntl.flock(lock, fcntl.LOCK_EX); print(flush=True); input()';
  const holder = spawn('python3', ['-c', script, path.join(cwd, '.codegraph', 'codegraph.lock')]);
  await events.once(holder.stdout, 'data');
  try {
    await connected({ cwd, env }, (client) => run(client, () => holder.kill()));
  } finally {
    holder.kill();
  }
}

test('a call that runs out of time fails as retryable, and the server goes on', needsFlock, async () => {
  await whileLocked({ CODEGRAPH_TOOL_TIMEOUT_MS: '300' }, async (client, release) => {
    const { isError, structuredContent } = await client.call('search', { query: 'late' });
    assert.equal(isError, true);
    fields(structuredContent.error, { type: 'TIMEOUT', retryable: true });
    release();
    await until('an answer', async () => (await client.call('search', { query: 'late' })).text.includes('late.ts:1'));
  });
});
test('a cancelled call gets no reply, and does not hold up others', needsFlock, async () => {
  await whileLocked({}, async (client, release) => {
    let isAnswered = false;
    client.send({ id: 'slow', method: 'tools/call', params: { name: 'codegraph_status' } });
    const settled = client.reply('slow').then(
      () => (isAnswered = true),
      () => {},
    );
    client.send({ method: 'notifications/cancelled', params: { requestId: 'slow' } });
    assert.deepEqual((await client.request('ping')).result, {});
    release();
    has(await client.text('search', { query: 'late' }), 'late.ts:1');
    await client.close();
    await settled;
    assert.equal(isAnswered, false);
  });
});
test('a long call reports progress, if the client asks for it', needsFlock, async () => {
  await whileLocked({}, async (client, release) => {
    const quiet = client.call('status');
    const reply = client.request('tools/call', { name: 'codegraph_status', _meta: { progressToken: 'build' } });
    await until('a report', () => client.notifications.length > 0);
    release();
    await Promise.all([quiet, reply]);
    for (const { method, params } of client.notifications) {
      assert.deepEqual([method, params.progressToken, params.progress > 0], ['notifications/progress', 'build', true]);
    }
  });
});
