// A bare MCP client, which can also send what a real one would not.
'use strict';

const assert = require('node:assert/strict');
const readline = require('node:readline');
const { cli } = require('./cli');

class Client {
  stray = []; // stdout lines that are not JSON-RPC
  notifications = [];
  #waiting = new Map();
  #lastId = 0;

  constructor(child, roots) {
    this.child = child;
    child.stderr.resume();
    readline.createInterface({ input: child.stdout }).on('line', (line) => {
      let message;
      try {
        message = JSON.parse(line);
      } catch {
        // It is counted as stray below.
      }
      if (message?.jsonrpc !== '2.0') this.stray.push(line);
      else if (message.method === 'roots/list') this.#answerRoots(message.id, roots);
      else if (!message.method) this.#waiting.get(message.id)?.(message);
      else this.notifications.push(message);
    });
  }

  /** `'silent'` stands for a client that declares roots and never gives them. */
  #answerRoots(id, roots) {
    if (roots !== 'silent') this.send({ id, result: { roots } });
  }

  send(message) {
    this.child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  }

  reply(id) {
    const ended = this.child.ended.then((code) => assert.fail(`the server ended with ${code}`));
    return Promise.race([new Promise((resolve) => this.#waiting.set(id, resolve)), ended]);
  }

  request(method, params) {
    const id = ++this.#lastId;
    this.send({ id, method, params });
    return this.reply(id);
  }

  async tools() {
    return (await this.request('tools/list')).result.tools;
  }

  async call(tool, args = {}) {
    const { result, error } = await this.request('tools/call', { name: `codegraph_${tool}`, arguments: args });
    assert.ok(result, `protocol error: ${error?.message}`);
    assert.equal(result.content[0].type, 'text');
    return { ...result, text: result.content[0].text };
  }

  async text(tool, args) {
    const result = await this.call(tool, args);
    assert.ok(!result.isError, `error reply: ${result.text}`);
    return result.text;
  }

  close() {
    this.child.stdin.end();
    return this.child.ended;
  }
}

/** Starts a server and greets it. `hello` adds to the parameters of `initialize`. */
async function connect({ args = [], hello, roots, ...options }) {
  const client = new Client(cli.start(['serve', '--mcp', ...args], options), roots);
  const params = {
    protocolVersion: '2024-11-05',
    capabilities: roots ? { roots: {} } : {},
    clientInfo: { name: 'test', version: '1' },
    ...hello,
  };
  client.greeting = (await client.request('initialize', params)).result;
  client.send({ method: 'notifications/initialized' });
  return client;
}

async function connected(options, run) {
  const client = await connect(options);
  try {
    await run(client);
  } finally {
    await client.close();
  }
}

module.exports = { connect, connected };
