// The smallest MCP client that can also misbehave: newline-delimited JSON-RPC over a child's stdio.
'use strict';

const readline = require('node:readline');
const { excerpt, expect } = require('./support');

const REPLY_LIMIT_MS = 60_000;

class McpClient {
  /** Errors that answer no request of ours, such as the reply to a line that is not JSON. */
  strayErrors = [];
  /** Lines on stdout that are not JSON. */
  noise = [];
  /** How the server ended, once it has. */
  status = null;

  #child;
  #stderr = '';
  #nextId = 1;
  #waiting = new Map();

  constructor(child) {
    this.#child = child;
    child.stdin.on('error', () => {}); // A dead server is reported once, by #ended.
    child.stderr.on('data', (text) => (this.#stderr = (this.#stderr + text).slice(-400)));
    child.once('error', (error) => this.#ended(error.message));
    child.once('exit', (code, signal) => setTimeout(() => this.#ended(signal ?? `exit ${code}`), 20));
    readline.createInterface({ input: child.stdout }).on('line', (line) => this.#received(line));
  }

  #received(line) {
    let message;
    try {
      message = JSON.parse(line);
    } catch {
      this.noise.push(line);
      return;
    }
    if (message?.method) return;
    if (this.#waiting.has(message?.id)) this.#waiting.get(message.id).resolve(message);
    else if (message?.error) this.strayErrors.push(message.error);
  }

  #ended(status) {
    this.status = status;
    for (const { reject } of this.#waiting.values()) reject(this.#obituary());
  }

  #obituary() {
    return Object.assign(new Error(`the server ended (${this.status}): ${excerpt(this.#stderr, 400)}`), {
      final: true,
    });
  }

  sendLine(line) {
    this.#child.stdin.write(`${line}\n`);
  }

  closeStdin() {
    this.#child.stdin.end();
  }

  request(method, params) {
    if (this.status) return Promise.reject(this.#obituary());
    const id = this.#nextId++;
    let timer;
    return new Promise((resolve, reject) => {
      timer = setTimeout(reject, REPLY_LIMIT_MS, new Error(`no reply to ${method} in ${REPLY_LIMIT_MS / 1000} s`));
      this.#waiting.set(id, { resolve, reject });
      this.sendLine(JSON.stringify({ jsonrpc: '2.0', id, method, params }));
    }).finally(() => {
      clearTimeout(timer);
      this.#waiting.delete(id);
    });
  }

  async initialize() {
    const reply = await this.request('initialize', {
      protocolVersion: '2024-11-05',
      capabilities: {},
      clientInfo: { name: 'stress', version: '1' },
    });
    expect(reply.result, `initialize failed: ${reply.error?.message}`);
    this.sendLine(JSON.stringify({ jsonrpc: '2.0', method: 'notifications/initialized' }));
    return this;
  }

  /** Calls `codegraph_<name>`. A JSON-RPC error and a result marked `isError` both set `failed`. */
  async tool(name, args) {
    const { result, error } = await this.request('tools/call', { name: `codegraph_${name}`, arguments: args });
    const text = error ? String(error.message) : (result?.content ?? []).map((part) => part.text).join('\n');
    return { text, failed: Boolean(error || result?.isError) };
  }

  askCallers() {
    return this.tool('callers', { symbol: 'hub', limit: 100 });
  }
}

module.exports = { McpClient };
