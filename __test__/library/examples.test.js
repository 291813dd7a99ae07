// The programs in `examples/`, compiled strictly and run as a user would.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { PACKAGE_ROOT, fields, folder, has, once, runNode, startNode, until, write } = require('../support');
const { commit, repository } = require('../support/git');

const PROJECT = {
  'tax.py': 'def rate():\n    return 1\n',
  'test_tax.py': 'from tax import rate\n\ndef test_rate():\n    assert rate()\n',
};

const compiled = once(async () => {
  const compilerOptions = { strict: true, module: 'nodenext', target: 'es2022', types: ['node'] };
  const app = folder({ 'tsconfig.json': JSON.stringify({ compilerOptions }) });
  fs.cpSync(path.join(PACKAGE_ROOT, 'examples'), app, { recursive: true });
  const modules = path.join(app, 'node_modules');
  fs.mkdirSync(path.join(modules, '@colbymchenry'), { recursive: true });
  fs.symlinkSync(PACKAGE_ROOT, path.join(modules, '@colbymchenry', 'codegraph'), 'junction');
  fs.symlinkSync(path.join(PACKAGE_ROOT, 'node_modules', '@types'), path.join(modules, '@types'), 'junction');
  const tsc = path.join(PACKAGE_ROOT, 'node_modules', 'typescript', 'bin', 'tsc');
  fields(await runNode([tsc], { cwd: app }), { stdout: '', code: 0 });
  return app;
});

test('the summary of a pull request names what changed and its tests, with no index to start from', async () => {
  const cwd = write(commit(repository(PROJECT)), { 'tax.py': 'def rate():\n    return 2\n' });
  const { stdout, stderr, code } = await runNode([path.join(await compiled(), 'pull-request.mjs'), 'HEAD'], { cwd });
  assert.equal(code, 0, stderr);
  assert.match(stdout, /^## Risk: \w+\n/);
  has(stdout, '- `rate` in tax.py', '- `test_rate` in test_tax.py');
});

test('the live view reports progress, and follows an edit', async (t) => {
  const cwd = folder(PROJECT);
  const child = startNode([path.join(await compiled(), 'live-view.mjs'), 'rate'], { cwd });
  t.after(() => child.kill('SIGINT') && child.ended);
  const seen = { stdout: '', stderr: '' };
  for (const stream of Object.keys(seen)) child[stream].on('data', (text) => (seen[stream] += text));
  await until('the first view', () => seen.stdout.includes('test_rate (test_tax.py:4)'));
  write(cwd, { 'bill.py': 'from tax import rate\ndef total(): rate()\n' });
  await until('the next view', () => seen.stdout.includes('total (bill.py:2)'));
  has(seen.stderr, 'parsing 2/2');
});
