// Call sites of a Python tree, resolved by pyright's language server.
//   node python.mjs ROOT PYTHON     (NODE_PATH must hold `pyright`; PYTHON sees the tree's dependencies)
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { emit, listFiles, startServer } from './common.mjs';

const [root, python] = process.argv.slice(2).map((arg) => path.resolve(arg));
const beside = (name) => fileURLToPath(new URL(name, import.meta.url));
const syntax = JSON.parse(
  execFileSync(python, [beside('python_syntax.py'), ...listFiles(root, /\.py$/)], { cwd: root, maxBuffer: 1 << 30 }),
);
const settings = {
  python: { pythonPath: python },
  'python.analysis': { typeCheckingMode: 'off', autoSearchPaths: true },
};
settings.python.analysis = settings['python.analysis'];
const server = startServer(
  process.execPath,
  [
    '--require',
    beside('pyright-preload.cjs'),
    createRequire(import.meta.url).resolve('pyright/langserver.index.js'),
    '--stdio',
  ],
  { cwd: root, settings: (section) => settings[section] ?? null },
);
const rootUri = pathToFileURL(root).href;
await server.request('initialize', {
  processId: process.pid,
  rootUri,
  workspaceFolders: [{ uri: rootUri, name: 'tree' }],
  // Declaring pull diagnostics keeps the server from checking each opened file.
  capabilities: { workspace: { configuration: true }, textDocument: { diagnostic: { dynamicRegistration: true } } },
});
server.notify('initialized', {});

const texts = new Map();
function nameAt(file, { start }) {
  if (!texts.has(file)) texts.set(file, fs.readFileSync(file, 'utf8').split(/\r?\n/));
  return /\w*/.exec(texts.get(file)[start.line].slice(start.character))[0];
}

/** The project definitions at a location; none when it lies outside the project. */
function defsAt({ uri, range }) {
  const file = path.relative(root, fileURLToPath(uri));
  if (!syntax[file]) return [];
  const line = range.start.line + 1;
  const name = nameAt(fileURLToPath(uri), range);
  const def = syntax[file].defs.find((d) => d.line === line && d.name === name);
  if (!def) return [[file, line, name, 'variable']];
  return [
    [file, line, name, def.kind],
    ...(def.constructors ?? []).map(([at, member]) => [file, at, member, 'constructor']),
  ];
}

async function resolve(uri, site) {
  if (!site.name) return { verdict: 'undecided' };
  const params = { textDocument: { uri }, position: { line: site.line - 1, character: site.col } };
  const found = (await server.request('textDocument/definition', params)) ?? [];
  const defs = found.flatMap(defsAt);
  if (!found.length) return { verdict: 'undecided' };
  if (!defs.length) return { verdict: 'external' };
  if (defs.some((def) => def[3] !== 'variable')) {
    return { verdict: site.optional || found.some((place) => !defsAt(place).length) ? 'optional' : 'project', defs };
  }
  const held = (await server.request('textDocument/typeDefinition', params)) ?? [];
  return { verdict: 'value', defs: [...defs, ...held.flatMap(defsAt)] };
}

// Opening a file discards what the server has inferred, so all are opened before the first question.
const uriOf = (file) => pathToFileURL(path.join(root, file)).href;
for (const file of Object.keys(syntax)) {
  const text = fs.readFileSync(path.join(root, file), 'utf8');
  server.notify('textDocument/didOpen', { textDocument: { uri: uriOf(file), languageId: 'python', version: 1, text } });
}
for (const [file, { sites }] of Object.entries(syntax)) {
  await Promise.all(
    sites.map(async (site) => {
      const answer = await resolve(uriOf(file), site);
      const constructs = answer.verdict === 'project' && answer.defs[0][3] === 'class';
      emit({ file, ...site, ...answer, shape: constructs ? 'new' : site.shape });
    }),
  );
}
server.stop();
