// One scenario's folder, and the processes that it starts there.
'use strict';

const { execFileSync, spawn } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { after, before, describe, it } = require('node:test');
const { cli, folder, write } = require('../support');
const { freshLines, graphDifference, storedLines } = require('../support/graph');
const { seededRandom } = require('../support/random');
const { McpClient } = require('./mcp');
const { excerpt, expect } = require('./support');

const COMMAND_LIMIT_MS = 120_000;

class Sandbox {
  #running = new Set();

  constructor(name) {
    this.random = seededRandom(name);
    this.dir = folder();
    this.root = this.folder('project');
    this.env = { ...process.env, GIT_CONFIG_NOSYSTEM: '1', CODEGRAPH_WATCH_DEBOUNCE_MS: '100' };
  }

  folder(name) {
    fs.mkdirSync(path.join(this.dir, name), { recursive: true });
    return path.join(this.dir, name);
  }

  /** Writes `{ path: content }`. A null content deletes the file. */
  write(files, root = this.root) {
    for (const [name, content] of Object.entries(files)) {
      if (content === null) fs.rmSync(path.join(root, name));
      else write(root, { [name]: content });
    }
  }

  git(...args) {
    const settings = ['-c', 'user.name=Test', '-c', 'user.email=test@example.invalid', '-c', 'gc.auto=0'];
    execFileSync('git', [...settings, ...args], { cwd: this.root, env: this.env, stdio: 'pipe' });
  }

  commit() {
    if (!fs.existsSync(path.join(this.root, '.git'))) {
      this.git('init', '-b', 'main');
      this.write({ '.git/info/exclude': '.codegraph/\n' });
    }
    this.git('add', '-A');
    this.git('commit', '--allow-empty', '-m', 'step');
  }

  #spawn(args, { env, stdin = 'ignore', fileLimitKb } = {}) {
    const limit = fileLimitKb ? ['sh', '-c', `ulimit -f ${fileLimitKb * 2} && exec "$@"`, 'sh'] : [];
    const [program, ...rest] = [...limit, process.execPath, cli.path, ...args];
    const child = spawn(program, rest, {
      cwd: this.root,
      env: { ...this.env, ...env },
      stdio: [stdin, 'pipe', 'pipe'],
    });
    child.stdout.setEncoding('utf8');
    child.stderr.setEncoding('utf8');
    this.#running.add(child);
    child.once('exit', () => this.#running.delete(child));
    return child;
  }

  /** Runs the CLI and reports how it went. `fileLimitKb` stands in for a full disk. */
  attempt(args, { killAfterMs = COMMAND_LIMIT_MS, ...options } = {}) {
    const started = performance.now();
    const child = this.#spawn(args, options);
    const output = { stdout: '', stderr: '' };
    child.stdout.on('data', (text) => (output.stdout += text));
    child.stderr.on('data', (text) => (output.stderr += text));
    const timer = setTimeout(() => child.kill('SIGKILL'), killAfterMs);
    return new Promise((resolve, reject) => {
      child.once('error', reject);
      child.once('close', (code, signal) => {
        clearTimeout(timer);
        const status = signal ?? `exit ${code}`;
        resolve({
          ...output,
          code,
          signal,
          status,
          text: output.stdout + output.stderr,
          ms: performance.now() - started,
        });
      });
    });
  }

  /** Runs the CLI and insists that it succeeds. */
  async cli(args, options) {
    const result = await this.attempt(args, options);
    expect(
      result.code === 0,
      `'${args.join(' ')}' ended with ${result.status}: ${excerpt(result.stderr || result.stdout, 400)}`,
    );
    return result;
  }

  init(files = {}) {
    this.write(files);
    return this.cli(['init']);
  }

  askCallers() {
    return this.attempt(['callers', 'hub', '--limit', '1000', '--json']);
  }

  serve(env) {
    return new McpClient(this.#spawn(['serve', '--mcp', '--path', this.root], { env, stdin: 'pipe' })).initialize();
  }

  /** The stored graph. Reading it neither refreshes nor repairs the index. */
  graph() {
    return storedLines(this.root);
  }

  async differenceFromFresh() {
    const fresh = await freshLines(this.root);
    expect(
      fresh.some((line) => line.includes(' -calls-> ')),
      'a fresh index holds no calls, so comparing proves nothing',
    );
    return graphDifference(this.graph(), fresh);
  }

  async expectFresh() {
    const difference = await this.differenceFromFresh();
    expect(!difference, difference);
  }

  /** The command lines that name this sandbox's folder, of processes that detached too. */
  survivors() {
    const commands = execFileSync('ps', ['-axww', '-o', 'command='], { encoding: 'utf8' }).split('\n');
    return commands.filter((command) => command.includes(this.dir + path.sep));
  }

  close() {
    const ended = (child) => new Promise((resolve) => child.once('exit', resolve).kill('SIGKILL'));
    return Promise.all([...this.#running].map(ended));
  }
}

/** `arrange(box)` runs once. Then each of `checks` gets what it returned and the box, in order. */
function scenario({ name, arrange, checks }) {
  describe(name, { skip: process.platform === 'win32' && 'it needs a Unix shell and signals' }, () => {
    let box;
    let state;
    before(async () => {
      box = new Sandbox(name);
      state = await arrange(box);
    });
    after(() => box.close());
    for (const [title, check] of Object.entries(checks)) it(title, async () => check(state, box));
  });
}

module.exports = { scenario };
