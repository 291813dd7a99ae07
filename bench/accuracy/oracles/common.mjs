// Shared by the oracles written in JavaScript: file listing, row output and a minimal LSP client.
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

/** Paths under `root` that match `pattern`, relative, sorted; hidden and build folders left out. */
export function listFiles(root, pattern, dir = '') {
  return fs
    .readdirSync(path.join(root, dir), { withFileTypes: true })
    .flatMap((entry) => {
      const rel = path.posix.join(dir, entry.name);
      if (/^(\.|node_modules$|target$)/.test(entry.name)) return [];
      if (entry.isDirectory()) return listFiles(root, pattern, rel);
      return entry.isFile() && pattern.test(rel) ? [rel] : [];
    })
    .sort();
}

/** Prints one call site; `pack.mjs` describes the fields. */
export const emit = (row) => process.stdout.write(JSON.stringify(row) + '\n');

export function startServer(command, args, { cwd, settings = () => null, onNotification = () => {} }) {
  const child = spawn(command, args, { cwd, stdio: ['pipe', 'pipe', 'inherit'] });
  const waiting = new Map();
  let buffer = Buffer.alloc(0);
  let lastId = 0;
  const send = (message) => {
    const body = JSON.stringify({ jsonrpc: '2.0', ...message });
    child.stdin.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
  };
  const receive = (message) => {
    if (!message.method) return waiting.get(message.id)(message);
    if (message.id === undefined) return onNotification(message.method, message.params);
    const result =
      message.method === 'workspace/configuration' ? message.params.items.map((item) => settings(item.section)) : null;
    send({ id: message.id, result });
  };
  child.stdout.on('data', (chunk) => {
    buffer = Buffer.concat([buffer, chunk]);
    for (let gap; (gap = buffer.indexOf('\r\n\r\n')) >= 0;) {
      const end = gap + 4 + Number(/Content-Length: (\d+)/i.exec(buffer.subarray(0, gap))[1]);
      if (buffer.length < end) break;
      const message = JSON.parse(buffer.subarray(gap + 4, end));
      buffer = buffer.subarray(end);
      receive(message);
    }
  });
  const CONTENT_MODIFIED = -32801;
  const request = async (method, params) => {
    const id = ++lastId;
    const reply = await new Promise((resolve) => {
      waiting.set(id, resolve);
      send({ id, method, params });
    });
    waiting.delete(id);
    if (reply.error?.code === CONTENT_MODIFIED) return request(method, params);
    if (reply.error) console.error(`${method}: ${reply.error.message}`);
    return reply.result;
  };
  return { request, notify: (method, params) => send({ method, params }), stop: () => child.kill() };
}
