// The watcher: what it hears, what it leaves alone, and what it survives.
'use strict';

const assert = require('node:assert/strict');
const { spawn, spawnSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { PACKAGE_ROOT, cli, fields, folder, sleep, until, write } = require('../support');
const { CodeGraph, assertFresh, functionsOf, projectFor, pathsOf } = require('../support/graph');

const def = (name) => `def ${name}():\n    pass\n`;
const onLinux = { skip: process.platform !== 'linux' };

async function watched(t, files, options) {
  const project = await projectFor(t, files);
  const failures = [];
  t.after(() => assert.deepEqual(failures, []));
  assert.ok(project.graph.watch({ debounceMs: 20, onSyncError: (error) => failures.push(error), ...options }));
  await project.graph.waitUntilWatcherReady();
  const reaches = (...expected) =>
    until(`the functions ${expected}`, () => functionsOf(project.graph).join() === expected.join());
  return { ...project, reaches, at: (file) => path.join(project.root, file) };
}

/** The inodes that this process has inotify watches on. */
function watchedInodes() {
  const infoOf = (fd) => {
    try {
      return fs.readFileSync(`/proc/self/fdinfo/${fd}`, 'utf8');
    } catch (error) {
      // Another thread may close a descriptor at any moment.
      if (error.code === 'ENOENT') return '';
      throw error;
    }
  };
  const lines = fs
    .readdirSync('/proc/self/fdinfo')
    .flatMap((fd) => [...infoOf(fd).matchAll(/^inotify .* ino:(\w+)/gm)]);
  return lines.map(([, inode]) => parseInt(inode, 16));
}

test('it takes in edits, saves by rename, and deletions', async (t) => {
  const rounds = [];
  const { root, at, reaches } = await watched(
    t,
    { 'a.py': def('one') },
    { onSyncComplete: (round) => rounds.push(round) },
  );
  write(root, { 'a.py': def('two') });
  await reaches('two');
  write(root, { 'a.py~': def('three') });
  fs.renameSync(at('a.py~'), at('a.py'));
  await reaches('three');
  fs.rmSync(at('a.py'));
  await reaches();
  await until('the reports', () => rounds.length >= 3);
  for (const round of rounds) fields(round, { filesChanged: 1 });
});

test('it takes in what changed before it started', async (t) => {
  const { root, graph } = await projectFor(t, { 'a.py': def('one') });
  write(root, { 'new/b.py': def('two') });
  graph.watch({ debounceMs: 20 });
  await until('the earlier change', () => functionsOf(graph).length === 2);
});

test('it keeps its grip on folders that are made, renamed and made again', async (t) => {
  const { root, graph, at, reaches } = await watched(t, {});
  write(root, { 'a/b/c/f.py': def('made') });
  await reaches('made');
  fs.renameSync(at('a'), at('z'));
  await until('the move', () => pathsOf(graph).join() === 'z/b/c/f.py');
  write(root, { 'z/b/c/f.py': def('moved') });
  await reaches('moved');
  fs.rmSync(at('z'), { recursive: true });
  write(root, { 'z/b/c/f.py': def('remade') });
  await reaches('remade');
  write(root, { 'z/b/c/f.py': def('edited') });
  await reaches('edited');
});

test(
  'it follows the project when a folder above it is replaced, or a link to it leads elsewhere',
  onLinux,
  async (t) => {
    const top = folder({ 'parent/app/src/a.py': def('first') });
    const at = (file) => path.join(top, file);
    fs.symlinkSync('parent', at('current'));
    const graph = await CodeGraph.init(at('current/app'), { index: true });
    t.after(() => graph.close());
    graph.watch({ debounceMs: 20, onSyncError: () => {} });
    await graph.waitUntilWatcherReady();
    const hears = async (...names) => {
      for (const name of names) {
        write(top, { 'current/app/src/a.py': def(name) });
        await until(name, () => functionsOf(graph).join() === name);
      }
    };
    fs.renameSync(at('parent'), at('old'));
    fs.cpSync(at('old'), at('parent'), { recursive: true });
    await hears('replaced', 'edited');
    fs.rmSync(at('current'));
    fs.symlinkSync('old', at('current'));
    await hears('retargeted', 'again');
  },
);

test('it follows a folder that another process indexed first', async (t) => {
  const { root, reaches } = await watched(t, { 'a.py': '' }, { debounceMs: 1000 });
  write(root, { 'new/b.py': def('first') });
  await cli.ok(['sync'], { cwd: root });
  write(root, { 'new/b.py': def('second') });
  await reaches('second');
});

test('it follows changed ignore rules', async (t) => {
  const { root, reaches } = await watched(t, {
    '.gitignore': 'lib/\n',
    'lib/a.py': def('hidden'),
    'src/b.py': def('shown'),
  });
  write(root, { '.gitignore': 'src/\n' });
  await reaches('hidden');
  write(root, { 'lib/a.py': def('edited') });
  await reaches('edited');
});

test('it sets no watch on an ignored folder, and leaves none behind', onLinux, async (t) => {
  const files = { '.gitignore': 'logs/\n', 'logs/a.py': '', 'node_modules/a.js': '', '.git/HEAD': '', 'src/a.py': '' };
  const { graph, at } = await watched(t, files);
  const isWatched = (name) => watchedInodes().includes(fs.statSync(at(name)).ino);
  assert.deepEqual(['src', 'logs', 'node_modules', '.git'].filter(isWatched), ['src']);
  graph.unwatch();
  await until('the watches to end', () => !isWatched('src'));
});

test('pending files are the source files that wait', async (t) => {
  const { root, graph } = await watched(t, { '.gitignore': 'mine.py\n' }, { debounceMs: 60_000 });
  write(root, { 'mine.py': '', 'notes.txt': '', 'a.py': '', 'b.py': '', 'c.py': '' });
  await until('the events', () => graph.getPendingFiles().length >= 3);
  assert.deepEqual(
    graph.getPendingFiles().map((file) => [file.path, file.indexing]),
    [
      ['a.py', false],
      ['b.py', false],
      ['c.py', false],
    ],
  );
  graph.unwatch();
  assert.deepEqual([graph.getPendingFiles(), pathsOf(graph)], [[], []]);
});

test('one or two files do not wait for a long debounce, even beside a busy log', async (t) => {
  const { root, at, reaches } = await watched(t, { 'a.py': '' }, { debounceMs: 600_000 });
  const logging = setInterval(() => fs.appendFileSync(at('app.log'), '.'), 10);
  t.after(() => clearInterval(logging));
  write(root, { 'a.py': def('soon') });
  await reaches('soon');
});

test("it survives an overflow of the kernel's queue", onLinux, async (t) => {
  const queueSize = Number(fs.readFileSync('/proc/sys/fs/inotify/max_queued_events', 'utf8'));
  if (queueSize > 100_000) return t.skip('the queue is too long to fill');
  const { root, graph } = await projectFor(t, { 'src/a.py': def('old'), 'x.log': '', 'y.log': '' });
  const server = cli.start(['serve', '--mcp'], { cwd: root, env: { CODEGRAPH_WATCH_DEBOUNCE_MS: '100' } });
  t.after(() => server.kill('SIGKILL'));
  const send = (method, params) => server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: 1, method, params })}\n`);
  send('initialize', { protocolVersion: '2024-11-05', capabilities: {} });
  send('tools/call', { name: 'codegraph_status', arguments: {} });
  const reaches = (name) => until(name, () => functionsOf(graph).join() === name);
  for (const name of ['caught_up', 'watching']) {
    write(root, { 'src/a.py': def(name) });
    await reaches(name);
  }

  server.kill('SIGSTOP');
  await sleep(50);
  for (let n = 0; n <= queueSize; n++) fs.appendFileSync(path.join(root, n % 2 ? 'x.log' : 'y.log'), '.');
  fs.rmSync(path.join(root, 'src'), { recursive: true });
  write(root, { 'src/a.py': def('unheard') });
  server.kill('SIGCONT');
  await reaches('unheard');
  write(root, { 'src/a.py': def('heard') });
  await reaches('heard');
  await assertFresh(graph);
});

// A user namespace has limits of its own, so this one is lowered for the child alone.
const withThreeWatches = ['-Ur', 'sh', '-c', 'echo 3 > /proc/sys/user/max_inotify_watches && exec "$@"', 'sh'];
const canLimitWatches = spawnSync('unshare', [...withThreeWatches, 'true']).status === 0;

test(
  'it polls, and says why, when the watches run out',
  { skip: !canLimitWatches && 'no user namespaces' },
  async (t) => {
    const { root, graph } = await projectFor(t, { 'a/b/c/d/e.py': def('old') });
    const script = `require(process.argv[1]).CodeGraph.openSync('.').watch({ debounceMs: 20, onDegraded: console.log });
    process.stdin.resume();`;
    const child = spawn('unshare', [...withThreeWatches, process.execPath, '-e', script, PACKAGE_ROOT], { cwd: root });
    t.after(() => child.kill('SIGKILL'));
    assert.match(String(await once(child.stdout, 'data')), /max_user_watches/);
    for (const name of ['first', 'second']) {
      write(root, { 'a/b/c/d/e.py': def(name) });
      await until('the poll', () => functionsOf(graph).join() === name);
    }
  },
);

test('CODEGRAPH_NO_WATCH turns it off, and beats CODEGRAPH_FORCE_WATCH', async (t) => {
  const { graph } = await projectFor(t, {});
  Object.assign(process.env, { CODEGRAPH_NO_WATCH: '1', CODEGRAPH_FORCE_WATCH: '1' });
  t.after(() => ['CODEGRAPH_NO_WATCH', 'CODEGRAPH_FORCE_WATCH'].forEach((name) => delete process.env[name]));
  assert.deepEqual([graph.watch(), graph.isWatching()], [false, false]);
});
