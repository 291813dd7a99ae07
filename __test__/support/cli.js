// Runs the built command line, and other programs, as real processes.
'use strict';

const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const path = require('node:path');
const { after } = require('node:test');
const { excerpt } = require('./assertions');
const { PACKAGE_ROOT, folder, scratch } = require('./files');

const CLI = path.join(PACKAGE_ROOT, 'js', 'cli.js');

const children = new Set();
after(() => children.forEach((child) => child.kill('SIGKILL')));

/** Starts Node. The child's `ended` resolves to its exit code or signal. */
function startNode(args, { cwd = scratch, env } = {}) {
  const child = spawn(process.execPath, args, { cwd, env: { ...process.env, ...env } });
  child.stdin.on('error', () => {}); // A command may exit without reading its input.
  child.ended = new Promise((resolve, reject) => {
    child.on('error', reject);
    child.on('close', (code, signal) => {
      children.delete(child);
      resolve(code ?? signal);
    });
  });
  children.add(child);
  return child;
}

/** Runs Node to its end, with `options.input` on stdin. Resolves to `{ code, stdout, stderr }`. */
async function runNode(args, options = {}) {
  const child = startNode(args, options);
  const result = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr']) {
    child[stream].setEncoding('utf8').on('data', (text) => (result[stream] += text));
  }
  child.stdin.end(options.input ?? '');
  result.code = await child.ended;
  return result;
}

const cli = {
  path: CLI,
  start: (args, options) => startNode([CLI, ...args], options),
  run: (args, options) => runNode([CLI, ...args], options),

  /** Runs a command that must succeed, and returns its stdout. */
  async ok(args, options) {
    const { code, stdout, stderr } = await cli.run(args, options);
    assert.equal(code, 0, `"${args.join(' ')}" exited with ${code}: ${excerpt(stderr || stdout)}`);
    return stdout;
  },

  /** Runs a command that must exit with 1 and say why on stderr. */
  async refused(args, options) {
    const result = await cli.run(args, options);
    assert.equal(result.code, 1, `"${args.join(' ')}" exited with ${result.code}`);
    assert.notEqual(result.stderr.trim(), '', 'nothing on stderr');
    return result;
  },

  json: async (args, options) => JSON.parse(await cli.ok(args, options)),

  /** A new project with an index. Returns its root. */
  async indexed(files, options) {
    const root = folder(files);
    await cli.ok(['init'], { ...options, cwd: root });
    return root;
  },
};

module.exports = { cli, runNode, startNode };
