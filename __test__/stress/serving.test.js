// The MCP server over its whole life: sharing a project, following edits, bad requests, leaving.
'use strict';

const { sleep } = require('../support');
const { scenario } = require('./sandbox');
const {
  callersIn,
  describes,
  eventually,
  excerpt,
  expect,
  expectNone,
  leaksInternals,
  spoke,
  summarizeCallers,
  wheel,
} = require('./support');

function settles(server, files) {
  return eventually(async () => {
    const { text } = await server.askCallers();
    expect(
      describes(text, files),
      `wanted ${summarizeCallers(Object.values(files).join())}, got ${summarizeCallers(text)}`,
    );
  });
}

function twoServers(name, env) {
  return {
    name,
    async arrange(box) {
      const files = wheel('first', 12, 2);
      await box.init(files);
      const servers = await Promise.all([box.serve(env), box.serve(env)]);
      await Promise.all(servers.map((server) => settles(server, files)));
      return servers;
    },
    checks: {
      async 'beside-cli-sync'(servers, box) {
        const problems = [];
        for (const tag of ['second', 'third', 'fourth']) {
          const files = wheel(tag, 12, 2);
          box.write(files);
          const [sync, ...answers] = await Promise.all([
            box.attempt(['sync']),
            ...servers.map((server) => server.askCallers()),
          ]);
          if (sync.code !== 0) problems.push(`sync ended with ${sync.status}: ${excerpt(sync.stderr || sync.stdout)}`);
          problems.push(
            ...answers.filter(({ failed }) => failed).map(({ text }) => `a query failed: ${excerpt(text)}`),
          );
          await Promise.all(servers.map((server) => settles(server, files)));
        }
        expectNone(problems);
      },
      'same-as-fresh': (_, box) => box.expectFresh(),
      async 'one-leaves'([leaver, stayer], box) {
        leaver.closeStdin();
        await eventually(() => expect(leaver.status, 'the first server is still running'));
        const files = wheel('last', 12, 2);
        box.write(files);
        await settles(stayer, files);
      },
    },
  };
}

/** Writes and asks with no pause between, as an agent's consecutive tool calls do. */
function askAfter(change) {
  return async ({ server, files }, box) => {
    for (const [index, tool] of ['callers', 'explore'].entries()) {
      await settles(server, files);
      const [file, source] = change(index);
      const [name] = callersIn(source ?? files[file]);
      files[file] = source;
      box.write({ [file]: source });
      const { text } = await (tool === 'callers' ? server.askCallers() : server.tool('explore', { query: name }));
      const showsChange = source ? text.includes(`function ${name}(`) : !text.includes(file);
      const fresh = tool === 'callers' ? describes(text, files) : showsChange;
      expect(fresh, `${tool} is stale: ${excerpt(text)}`);
    }
  };
}

const queryAfterWrite = {
  name: 'query-after-write',
  async arrange(box) {
    const files = wheel('first', 2);
    await box.init(files);
    return { files, server: await box.serve({ CODEGRAPH_WATCH_DEBOUNCE_MS: '500' }) };
  },
  checks: {
    edited: askAfter((n) => [`src/spoke${n}.ts`, spoke('edited', n)]),
    created: askAfter((n) => [`src/added${n}.ts`, spoke('added', n)]),
    deleted: askAfter((n) => [`src/spoke${n}.ts`, null]),
  },
};

const inTopicFolder = (tag) => ({ 'src/topic/extra.ts': spoke(tag, 0).replace('./hub', '../hub') });

const branchSwitch = {
  name: 'branch-switch',
  async arrange(box) {
    const branches = { main: wheel('main', 20, 2), topic: { ...wheel('topic', 12, 2), ...inTopicFolder('extra') } };
    box.write(branches.main);
    box.commit();
    box.git('switch', '-c', 'topic');
    box.git('rm', '-r', 'src');
    box.write(branches.topic);
    box.commit();
    box.git('switch', 'main');
    await box.init();
    const server = await box.serve();
    await settles(server, branches.main);
    return { server, branches };
  },
  checks: {
    async 'there-and-back'({ server, branches }, box) {
      for (const branch of ['topic', 'main']) {
        box.git('switch', branch);
        await settles(server, branches[branch]);
      }
    },
    async 'in-quick-succession'({ server, branches }, box) {
      for (const branch of ['topic', 'main', 'topic', 'main', 'topic']) {
        box.git('switch', branch);
        await sleep(box.random.below(160));
      }
      await settles(server, branches.topic);
      // The folder was removed and made again, which is how a watcher loses its grip on one.
      const edit = inTopicFolder('later');
      box.write(edit);
      await settles(server, { ...branches.topic, ...edit });
      await box.expectFresh();
    },
  },
};

function stdinCloses(name, env) {
  return {
    name,
    async arrange(box) {
      const files = wheel('first', 2);
      await box.init(files);
      const server = await box.serve(env);
      await settles(server, files);
      server.closeStdin();
      return server;
    },
    checks: {
      exits: (server) =>
        eventually(
          () => expect(server.status === 'exit 0', `the server's status is: ${server.status ?? 'running'}`),
          10_000,
        ),
      'leaves-no-process': (_, box) => eventually(() => expectNone(box.survivors()), 10_000),
    },
  };
}

const badRequests = {
  name: 'bad-requests',
  async arrange(box) {
    const files = wheel('first', 2);
    await box.init(files);
    let server;
    /** A server that one check has killed is replaced, so that the next is judged alone. */
    return async (misbehave) => {
      if (!server || server.status) server = await box.serve();
      await settles(server, files);
      await misbehave(server);
      await settles(server, files);
      expectNone(server.noise.map((line) => `not JSON on stdout: ${excerpt(line)}`));
    };
  },
  checks: {
    'malformed-line': (survives) => survives((server) => expectErrorFor(server, '{"jsonrpc":"2.0","id":', -32700)),
    'not-a-request': (survives) =>
      survives(async (server) => {
        for (const line of ['42', '"text"', 'null']) await expectErrorFor(server, line, -32600);
      }),
    'unknown-names': (survives) =>
      survives(async (server) => {
        const { error } = await server.request('no/such/method', {});
        expect(error?.code === -32601, `an unknown method gave ${JSON.stringify(error)}`);
        expect((await server.tool('no_such_tool', {})).failed, 'an unknown tool gave no error');
      }),
    'wrong-types': (survives) =>
      survives(async (server) => {
        const refused = [
          ['explore', { query: 42 }],
          ['explore', { query: ['hub'] }],
          ['explore', {}],
          ['explore', 'hub'],
          ['search', { query: null }],
          ['callers', { symbol: { name: 'hub' } }],
          ['explore', { query: 'hub', projectPath: 7 }],
        ];
        // A bad optional value may be refused or replaced by its default.
        const tolerated = [
          ['search', { query: 'hub', limit: 'many' }],
          ['search', { query: 'hub', kind: 7 }],
          ['callers', { symbol: 'hub', limit: -1 }],
          ['impact', { symbol: 'hub', depth: {} }],
          ['node', { file: 7 }],
          ['files', { path: ['src'] }],
        ];
        const problems = [];
        for (const call of [...refused, ...tolerated]) {
          const { text, failed } = await server.tool(...call);
          if (leaksInternals(text) || (refused.includes(call) && !failed))
            problems.push(`${JSON.stringify(call)} gave "${excerpt(text, 120)}"`);
        }
        if (!(await server.request('tools/call')).error) problems.push('tools/call without params gave no error');
        expectNone(problems);
      }),
  },
};

async function expectErrorFor(server, line, code) {
  server.strayErrors.length = 0;
  server.sendLine(line);
  await server.request('ping');
  await eventually(
    () =>
      expect(
        server.strayErrors.some((error) => error.code === code),
        `no error ${code} for the line ${line}`,
      ),
    5_000,
  );
}

for (const each of [
  twoServers('two-servers'),
  twoServers('two-servers-unwatched', { CODEGRAPH_NO_WATCH: '1' }),
  queryAfterWrite,
  branchSwitch,
  stdinCloses('stdin-closes'),
  stdinCloses('stdin-closes-unwatched', { CODEGRAPH_NO_WATCH: '1' }),
  badRequests,
])
  scenario(each);
