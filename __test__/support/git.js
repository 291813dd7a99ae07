// Real git repositories.
'use strict';

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const { folder } = require('./files');

/** Runs git, which must succeed, and returns its stdout. */
function git(cwd, args, env) {
  const identity = ['-c', 'user.name=t', '-c', 'user.email=t@example.test'];
  const result = spawnSync('git', [...identity, ...args], { cwd, encoding: 'utf8', env: { ...process.env, ...env } });
  assert.equal(result.status, 0, result.stderr);
  return result.stdout;
}

/** A new repository that holds the files, with no commit. */
function repository(files) {
  const root = folder(files);
  git(root, ['init']);
  return root;
}

function commit(root) {
  git(root, ['add', '--all']);
  git(root, ['commit', '--message', 'work']);
  return root;
}

module.exports = { commit, git, repository };
