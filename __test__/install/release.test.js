// A release, packed as the workflow packs it and served on loopback: its npm packages and `install.sh`.
'use strict';

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const http = require('node:http');
const path = require('node:path');
const { after, before, test } = require('node:test');
const { PACKAGE_ROOT, cli, exists, folder, has, readJson } = require('../support');
const { LIBRARY_USE, PROJECT, TOOLCHAIN, answersAsServer, newcomer, pathWith, scripts, snapshot } = require('./user');
const { platform } = require('../../js/addon');
const manifest = require('../../package.json');

const INSTALL_SH = path.join(PACKAGE_ROOT, 'install.sh');
const dist = folder();
let url, binary;

// Under `/tampered` the archive has one more byte, and under `/missing` there is none.
const server = http.createServer((request, response) => {
  const [, variant, name] = request.url.split('/');
  const fault = name.endsWith('.tar.gz') && variant;
  if (!exists(dist, name) || fault === 'missing') return response.writeHead(404).end();
  response.write(fs.readFileSync(path.join(dist, name)));
  response.end(fault === 'tampered' ? '\0' : '');
});
after(() => server.close());

before(async () => {
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  url = `http://127.0.0.1:${server.address().port}`;
  // With the addon's features, so that this only links what is built already.
  const cargo = ['build', '--release', '--bin', 'codegraph', '--message-format=json'];
  const messages = execFileSync('cargo', cargo, {
    cwd: PACKAGE_ROOT,
    env: { ...process.env, ...TOOLCHAIN },
    maxBuffer: Infinity,
  });
  binary = String(messages)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line).executable)
    .find(Boolean);
  const script = path.join(PACKAGE_ROOT, 'scripts', 'release.js');
  await newcomer().ok('node', [script, 'platform', dist, binary]);
  await newcomer().ok('node', [script, 'common', dist, `${url}/good`]);
});

test('each package is whole: it installs with scripts off and no registry', async () => {
  for (const name of ['codegraph.tgz', `codegraph-${platform()}.tgz`]) {
    const { cwd, env, ok } = newcomer({}, { ...PROJECT, 'package.json': '{}', 'use.cjs': LIBRARY_USE });
    env.npm_config_registry = `${url}/no-registry`;
    await ok('npm', ['install', '--no-audit', '--ignore-scripts', '--allow-remote=all', `${url}/good/${name}`]);
    assert.equal(await ok('node', ['use.cjs']), 'total\n');
    assert.deepEqual(fs.readdirSync(path.join(cwd, 'node_modules', '@colbymchenry')), ['codegraph']);
  }
});

test('curl | sh installs a binary that agents can start, and a bad download leaves it working', async () => {
  const { home, cwd, ok, exec } = newcomer({}, PROJECT);
  const command = path.join(home, '.local/bin/codegraph');
  has(
    await ok('sh', ['-c', `curl -fsSL ${url}/good/install.sh | sh`]),
    `Installed CodeGraph ${manifest.version}`,
    'to your PATH',
  );
  await ok(command, ['install', '--yes', '--init', '--target=claude']);

  const before = Object.keys(snapshot(home));
  for (const [variant, cause] of Object.entries({ tampered: 'SHA-256', missing: 'cannot download' })) {
    const { code, stderr } = await exec('sh', [INSTALL_SH, '--release', `${url}/${variant}`]);
    assert.equal(code, 1);
    has(stderr, cause);
  }
  assert.deepEqual(Object.keys(snapshot(home)), before);
  await answersAsServer(readJson(home, '.claude.json').mcpServers.codegraph, cwd, { PATH: folder() });
});

test('install.sh asks for the archive of the machine that it is on', async () => {
  const { exec } = newcomer();
  for (const [system, processor, expected] of [
    ['Darwin', 'arm64', 'codegraph-darwin-arm64.tar.gz'],
    ['Linux', 'aarch64', 'codegraph-linux-arm64.tar.gz'],
    ['Linux', 'riscv64', '--build'],
    ['MINGW64_NT', 'x86_64', 'install.ps1'],
  ]) {
    const PATH = pathWith(scripts({ uname: `[ "$1" = -s ] && echo ${system} || echo ${processor}` }));
    has((await exec('sh', [INSTALL_SH, '--release', `${url}/missing`], { PATH })).stderr, expected);
  }
});

test('in a checkout, install.sh installs what Cargo builds', async () => {
  const { home, ok, exec } = newcomer();
  // A second build of the whole crate would take minutes, so this Cargo hands over the first.
  const cargo = `for root; do :; done; mkdir "$root/bin" && cp '${binary}' "$root/bin/codegraph"`;
  await ok('sh', [INSTALL_SH, '--bin-dir', path.join(home, 'my bin')], { PATH: pathWith(scripts({ cargo })) });
  const failed = await exec('sh', [INSTALL_SH], { PATH: pathWith(scripts({ cargo: 'exit 1' })) });
  has(failed.stderr, 'the build failed');
  assert.equal(await ok(path.join(home, 'my bin', 'codegraph'), ['--version']), await cli.ok(['--version']));
});
