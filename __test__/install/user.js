// A user with a home folder, a project and a PATH of their own.
'use strict';

const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { Client } = require('@modelcontextprotocol/sdk/client/index.js');
const { StdioClientTransport } = require('@modelcontextprotocol/sdk/client/stdio.js');
const { cli, folder, has, homeVariables } = require('../support');

const START = '<!-- CODEGRAPH_START -->';
const END = '<!-- CODEGRAPH_END -->';
const PROJECT = { 'tax.py': 'def rate(): ...\ndef total(): rate()\n' };

/** This machine's PATH, without any `codegraph` that it may have. */
const PLAIN_PATH = process.env.PATH.split(path.delimiter)
  .filter((entry) => !fs.existsSync(path.join(entry, 'codegraph')))
  .join(path.delimiter);
const pathWith = (...folders) => [...folders, path.dirname(process.execPath), PLAIN_PATH].join(path.delimiter);

/** Rust stays where it is, whatever the home folder. */
const TOOLCHAIN = {
  CARGO_HOME: process.env.CARGO_HOME ?? path.join(os.userInfo().homedir, '.cargo'),
  RUSTUP_HOME: process.env.RUSTUP_HOME ?? path.join(os.userInfo().homedir, '.rustup'),
  // With another profile, Cargo would build everything again.
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => name.startsWith('CARGO_PROFILE_'))),
};

/** A folder of shell scripts. */
function scripts(bodies) {
  const bin = folder();
  for (const [name, body] of Object.entries(bodies)) {
    fs.writeFileSync(path.join(bin, name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  }
  return bin;
}

/** Someone who has no `codegraph` on their PATH. */
function newcomer(homeFiles = {}, projectFiles = {}) {
  const [home, cwd] = [folder(homeFiles), folder(projectFiles)];
  const env = { ...homeVariables(home), XDG_DATA_HOME: '', PATH: pathWith() };
  const options = (more) => ({ cwd, env: { ...env, ...more } });
  return {
    home,
    cwd,
    env,
    run: (line, more) => cli.ok(line.split(' '), options(more)),
    refused: (line, more) => cli.refused(line.split(' ').filter(Boolean), options(more)),
    /** Runs any other program. */
    exec: (program, args, more) => exec(program, args, options(more)),
    async ok(program, args, more) {
      const { code, stdout, stderr } = await exec(program, args, options(more));
      assert.equal(code, 0, `${program} ${args.join(' ')}: ${stderr}`);
      return stdout;
    },
  };
}

/** Someone who has installed the package globally. */
function user(homeFiles, projectFiles) {
  const who = newcomer(homeFiles, projectFiles);
  const bin = folder();
  fs.symlinkSync(cli.path, path.join(bin, 'codegraph'));
  who.env.PATH = pathWith(bin);
  return who;
}

function exec(program, args, { cwd, env }) {
  // npm tells its scripts where the real user's cache and global packages are.
  const inherited = Object.entries(process.env).filter(([name]) => !/^(npm_|path$)/i.test(name));
  const shell = process.platform === 'win32' && !program.endsWith('.exe');
  const child = spawn(program, args, {
    cwd,
    shell,
    env: { ...Object.fromEntries(inherited), ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const result = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr']) child[stream].on('data', (text) => (result[stream] += text));
  return new Promise((resolve, reject) =>
    child.on('error', reject).on('close', (code) => resolve({ ...result, code })),
  );
}

/** Every file under a folder but the index, with its bytes as Latin-1. */
function snapshot(root) {
  const names = fs.readdirSync(root, { recursive: true }).sort();
  const files = names.filter((name) => !name.startsWith('.codegraph') && fs.statSync(path.join(root, name)).isFile());
  return Object.fromEntries(files.map((name) => [name, fs.readFileSync(path.join(root, name), 'latin1')]));
}

/** Starts the server of an entry as an agent does, in an indexed `PROJECT`, and asks it a question. */
async function answersAsServer({ command, args }, cwd, env) {
  const client = new Client({ name: 'agent', version: '1' });
  await client.connect(new StdioClientTransport({ command, args, cwd, env }));
  try {
    const reply = await client.callTool({ name: 'codegraph_callers', arguments: { symbol: 'rate' } });
    has(reply.content[0].text, 'total');
  } finally {
    await client.close();
  }
}

/** A program that uses the library to find who calls `rate` in a `PROJECT` that has no index yet. */
const LIBRARY_USE = `
  const { CodeGraph } = require('@colbymchenry/codegraph');
  CodeGraph.init('.', { index: true }).then((graph) => {
    console.log(graph.getCallers(graph.searchNodes('rate')[0].node.id).map(({ node }) => node.name).join());
    graph.close();
  });`;

module.exports = {
  END,
  LIBRARY_USE,
  PROJECT,
  START,
  TOOLCHAIN,
  answersAsServer,
  newcomer,
  pathWith,
  scripts,
  snapshot,
  user,
};
