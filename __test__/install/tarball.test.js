// What `npm pack` gives runs by itself, outside the checkout, offline and with no compiler.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { before, test } = require('node:test');
const { PACKAGE_ROOT, folder, has, lacks, readJson } = require('../support');
const { LIBRARY_USE, PROJECT, TOOLCHAIN, answersAsServer, newcomer, pathWith, scripts } = require('./user');

let tarball;
before(async () => {
  const out = folder();
  // The addon is built already, but some versions of npm run `prepare` whatever they are told.
  await newcomer().ok('npm', ['pack', PACKAGE_ROOT, '--ignore-scripts', '--pack-destination', out], TOOLCHAIN);
  tarball = path.join(out, fs.readdirSync(out)[0]);
});

function withoutCompiler(projectFiles) {
  const who = newcomer({}, projectFiles);
  const PATH = pathWith(scripts({ cargo: 'exit 1', cc: 'exit 1' }));
  Object.assign(who.env, { PATH, npm_config_offline: 'true', npm_config_cache: folder() });
  return who;
}

test('as a dependency, the library indexes and answers', async () => {
  const { ok } = withoutCompiler({ ...PROJECT, 'package.json': '{}', 'use.cjs': LIBRARY_USE });
  await ok('npm', ['install', tarball]);
  assert.equal(await ok(process.execPath, ['use.cjs']), 'total\n');
});

test('installed globally, it is the command that agents get', async () => {
  const { home, env, ok } = withoutCompiler(PROJECT);
  const prefix = folder();
  await ok('npm', ['install', '--global', '--prefix', prefix, tarball]);
  env.PATH = [process.platform === 'win32' ? prefix : path.join(prefix, 'bin'), env.PATH].join(path.delimiter);
  await ok('codegraph', ['install', '--yes', '--init', '--target=claude']);
  has(await ok('codegraph', ['callers', 'rate']), 'total');
  assert.equal(readJson(home, '.claude.json').mcpServers.codegraph.command, 'codegraph');
});

test('run by npx, it writes an entry that outlives the cache', async () => {
  const { home, cwd, env, ok } = withoutCompiler(PROJECT);
  await ok('npx', ['--yes', `file:${tarball}`, 'install', '--yes', '--init', '--target=claude']);
  fs.rmSync(env.npm_config_cache, { recursive: true });
  const entry = readJson(home, '.claude.json').mcpServers.codegraph;
  lacks(JSON.stringify(entry), 'npx');
  await answersAsServer(entry, cwd, env);
});

test(
  'a git URL installs globally through prepare, and again over itself',
  { skip: process.platform === 'win32' },
  async () => {
    const { env, ok } = withoutCompiler(PROJECT);
    const manifest = { ...readJson(PACKAGE_ROOT, 'package.json'), devDependencies: undefined };
    const repository = folder({ 'package.json': JSON.stringify(manifest) });
    for (const name of ['js', 'scripts', '.gitignore']) {
      fs.cpSync(path.join(PACKAGE_ROOT, name), path.join(repository, name), { recursive: true });
    }
    const git = (line) =>
      ok('git', ['-C', repository, '-c', 'user.name=t', '-c', 'user.email=t@example.test', ...line.split(' ')]);
    for (const line of ['init', 'add .', 'commit -m first']) await git(line);

    // A second build of the whole crate would take minutes, so this Cargo hands over the first.
    const library = path.join(folder(), 'libcodegraph.so');
    fs.symlinkSync(path.join(PACKAGE_ROOT, 'codegraph.node'), library);
    const artifact = { reason: 'compiler-artifact', target: { name: 'codegraph' }, filenames: [library] };
    const prefix = folder();
    env.PATH = pathWith(path.join(prefix, 'bin'), scripts({ cargo: `echo '${JSON.stringify(artifact)}'` }));
    for (const command of ['init', 'sync']) {
      await ok('npm', ['install', '--global', '--prefix', prefix, '--allow-git=all', `git+file://${repository}`]);
      await ok('codegraph', [command]);
    }
    has(await ok('codegraph', ['callers', 'rate']), 'total');
  },
);
