// The git hooks that `init` adds where watching is off, and that `uninit` takes out.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { cli, exists, folder, has, lacks, read, until, write } = require('./support');
const { tiny } = require('./support/fixture');
const { git, repository } = require('./support/git');

const env = { CODEGRAPH_NO_WATCH: '1' };
const HOOKS = path.join('.git', 'hooks');

test('hooks are added only when watching is off and the user agrees', async () => {
  for (const [args, variables] of [
    [['--yes'], {}],
    [[], env],
  ]) {
    const cwd = repository(tiny);
    await cli.ok(['init', ...args], { cwd, env: variables });
    assert.ok(!exists(cwd, HOOKS, 'post-commit'));
  }
});

test("a user's own hooks are kept byte for byte, and ours are added once", async () => {
  const own = { 'post-commit': '#!/bin/bash\necho done\nexit 0', 'post-merge': '#!/usr/bin/env python3\nprint(1)\n' };
  const cwd = repository(tiny);
  write(path.join(cwd, HOOKS), own);
  await cli.ok(['init', '--yes'], { cwd, env });
  has((await cli.run(['init', '--yes'], { cwd, env })).stderr, 'post-merge');
  const block =
    /^#!\/bin\/bash\n# >>> codegraph sync hook >>>\n.*codegraph sync.*\n# <<< codegraph sync hook <<<\necho/;
  assert.match(read(cwd, HOOKS, 'post-commit'), block);
  assert.ok(exists(cwd, HOOKS, 'post-checkout'));

  await cli.ok(['uninit', '--force'], { cwd });
  for (const [name, script] of Object.entries(own)) assert.equal(read(cwd, HOOKS, name), script);
  assert.ok(!exists(cwd, HOOKS, 'post-checkout'));
});

test('a commit syncs each project in the repository', { skip: process.platform === 'win32' }, async () => {
  const odd = "it's $here";
  const cwd = repository({ [`${odd}/a.ts`]: '', 'plain/b.ts': '' });
  for (const project of [odd, 'plain']) await cli.ok(['init', '--yes', project], { cwd, env });
  const bin = folder({ codegraph: '#!/bin/sh\necho "$1|$2|$3" >> "$0.log"\n' });
  fs.chmodSync(path.join(bin, 'codegraph'), 0o755);
  git(cwd, ['commit', '--allow-empty', '-m', 'start'], { PATH: bin + path.delimiter + process.env.PATH });
  const expected = [`sync|--quiet|./${odd}/\n`, 'sync|--quiet|./plain/\n'];
  await until(
    'both hooks',
    () => exists(bin, 'codegraph.log') && expected.every((line) => read(bin, 'codegraph.log').includes(line)),
  );

  await cli.ok(['uninit', '--force', 'plain'], { cwd });
  has(read(cwd, HOOKS, 'post-commit'), '$here');
  lacks(read(cwd, HOOKS, 'post-commit'), 'plain');
});
