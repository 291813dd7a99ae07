// A newcomer at a real terminal, and what they are told to type.
'use strict';

const assert = require('node:assert/strict');
const path = require('node:path');
const { test } = require('node:test');
const { cli, exists, folder, has, lacks, read, readJson } = require('../support');
const { git } = require('../support/git');
const { PROJECT, answersAsServer, newcomer, snapshot, user } = require('./user');

const needsTerminal = { skip: process.platform === 'win32' };

/** Runs a command on a pseudo-terminal, and types an answer at its first question. */
const TYPIST = `
import os, pty, sys
answer, seen = sys.argv[1].encode() + b'\\r', b''
pid, terminal = pty.fork()
if pid == 0:
    os.execv(sys.argv[2], sys.argv[2:])
while True:
    try:
        chunk = os.read(terminal, 4096)
    except OSError:
        break
    if not chunk:
        break
    seen += chunk
    if answer and b'(Y/n)' in seen:
        os.write(terminal, answer)
        answer = None
sys.stdout.buffer.write(seen)
sys.exit(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))`;
const atTerminal = (who, answer) => who.exec('python3', ['-c', TYPIST, answer, process.execPath, cli.path]);

test('one command and one confirmation give an answer, and an entry that answers too', needsTerminal, async () => {
  const who = newcomer({ '.claude/keep': '' }, PROJECT);
  const { code, stdout } = await atTerminal(who, '');
  assert.equal(code, 0, stdout);
  const [plan, outcome] = [
    stdout.slice(0, stdout.indexOf('Go ahead?')),
    stdout.slice(stdout.indexOf('Indexed 1 file')),
  ];
  has(plan, '~/.claude.json', 'without asking', 'with a hook', 'Copy itself', `Index ${who.cwd}`);
  const entry = readJson(who.home, '.claude.json').mcpServers.codegraph;
  has(outcome, 'tax.py', `${entry.command} explore`);
  await answersAsServer(entry, who.cwd, who.env);
});

test('a no changes nothing, and outside a project no index is offered', needsTerminal, async () => {
  const who = newcomer();
  const { code, stdout } = await atTerminal(who, 'n');
  assert.equal(code, 1);
  has(stdout, '--choose');
  lacks(stdout, '- Index');
  assert.deepEqual([snapshot(who.home), exists(who.cwd, '.codegraph')], [{}, false]);
});

test('advice says what to type where there is no codegraph command', async () => {
  has((await newcomer().refused('callers rate')).stderr, 'codegraph init', 'In its place', path.basename(cli.path));
  lacks((await user().refused('callers rate')).stderr, 'In its place');
});

test("in a repository, an editor's entry holds no path of this machine", async () => {
  const { cwd, run } = user();
  git(cwd, ['init']);
  await run('install --yes --location local --target cursor,copilot-vscode');
  for (const file of ['.cursor/mcp.json', '.vscode/mcp.json']) {
    has(read(cwd, file), '${workspaceFolder}');
    lacks(read(cwd, file), path.basename(cwd));
  }
});

test("GEMINI_CLI_HOME moves Gemini's folder, and Kiro's sub-agents get tools", async () => {
  const { home, run } = user();
  const moved = folder();
  await run('install --yes --skills --target gemini', { GEMINI_CLI_HOME: moved });
  assert.deepEqual(snapshot(home), {});
  assert.ok(['settings.json', 'GEMINI.md', 'skills'].every((name) => exists(moved, '.gemini', name)));

  await run('skills add all --agents --target kiro --location global');
  has(read(home, '.kiro/agents/codegraph-locator.md'), '"@codegraph"]\nincludeMcpJson: true\n');
});
