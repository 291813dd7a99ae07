// An MCP server as a benchmark drives it: one request at a time, and any failure is thrown.
'use strict';

const { spawn } = require('node:child_process');
const readline = require('node:readline');

/**
 * Starts a server on a project, greets it, runs `work`, and ends it.
 * @template T
 * @param {string[]} cli the program and its first arguments
 * @param {string} dir
 * @param {NodeJS.ProcessEnv} env
 * @param {(call: (tool: string, args: object) => Promise<string>, pid: number) => Promise<T>} work
 * @returns {Promise<T>}
 */
async function withServer([program, ...fixed], dir, env, work) {
  const server = spawn(program, [...fixed, 'serve', '--mcp', '--path', dir], {
    cwd: dir,
    env,
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  const closed = new Promise((resolve) => server.on('close', resolve));
  const lines = readline.createInterface({ input: server.stdout })[Symbol.asyncIterator]();
  const send = (message) => server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  let id = 0;
  async function request(method, params) {
    send({ id: ++id, method, params });
    for (;;) {
      const { value, done } = await lines.next();
      if (done) throw new Error(`the server ended during ${method}`);
      const reply = JSON.parse(value);
      if (reply.id !== id || reply.method) continue;
      if (reply.error || reply.result.isError)
        throw new Error(`${JSON.stringify(params)} failed: ${value.slice(0, 300)}`);
      return reply.result;
    }
  }
  const call = async (tool, args) =>
    (await request('tools/call', { name: `codegraph_${tool}`, arguments: args })).content[0].text;
  try {
    await request('initialize', {
      protocolVersion: '2025-06-18',
      capabilities: {},
      clientInfo: { name: 'bench', version: '1' },
    });
    send({ method: 'notifications/initialized' });
    return await work(call, server.pid);
  } finally {
    server.stdin.end();
    const timer = setTimeout(() => server.kill('SIGKILL'), 5000);
    await closed;
    clearTimeout(timer);
  }
}

module.exports = { withServer };
