// How the package loads, and what it exports.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const lib = require('../..');
const { PACKAGE_ROOT, exists, fields, folder, has, read, runNode, sameSet, typed, words } = require('../support');
const { shop, tiny } = require('../support/fixture');
const { reading } = require('../support/library');

const reads = reading(shop);

/** A project that has the package installed. */
function dependent(files) {
  const app = folder(files);
  fs.mkdirSync(path.join(app, 'node_modules', '@colbymchenry'), { recursive: true });
  fs.symlinkSync(PACKAGE_ROOT, path.join(app, 'node_modules', '@colbymchenry', 'codegraph'), 'junction');
  return app;
}

/** What an ES module prints in such a project. */
async function asDependency(source) {
  const { stdout, stderr } = await runNode(['main.mjs'], { cwd: dependent({ 'main.mjs': source }) });
  return stdout.trim() || stderr;
}

test('require() gives the class as CodeGraph and as default', () => {
  typed(lib.CodeGraph, 'function', 'init initSync open openSync isInitialized');
  assert.equal(lib.default, lib.CodeGraph);
  assert.equal(lib.__esModule, true);
});

test('ES modules get named imports, and .default and .CodeGraph on the default import', async () => {
  const source = `import all, { CodeGraph, isInitialized } from '@colbymchenry/codegraph';
      console.log(typeof CodeGraph.init, typeof isInitialized, all.default === CodeGraph, all.CodeGraph === CodeGraph);`;
  assert.equal(await asDependency(source), 'function function true true');
});

test('the default import of an ES module has init and open', async () => {
  const source = `import CodeGraph from '@colbymchenry/codegraph'; console.log(typeof CodeGraph.init, typeof CodeGraph.open);`;
  assert.equal(await asDependency(source), 'function function');
});

test('NODE_KINDS and LANGUAGES', () => {
  has(
    lib.NODE_KINDS,
    ...words(
      'file module class struct interface trait protocol function method property field variable constant enum enum_member type_alias namespace parameter import export route component',
    ),
  );
  has(
    lib.LANGUAGES,
    ...words(
      'typescript javascript tsx jsx python go rust java c cpp csharp php ruby swift kotlin dart svelte vue liquid pascal scala lua luau objc yaml twig unknown',
    ),
  );
});

test('EDGE_KINDS and the later kinds and languages', () => {
  has(
    lib.EDGE_KINDS,
    ...words(
      'contains calls imports exports extends implements references type_of returns instantiates overrides decorates navigates',
    ),
  );
  has(lib.NODE_KINDS, 'union');
  has(
    lib.LANGUAGES,
    ...words('arkts razor astro r solidity nix xml properties cfml cfscript cfquery cobol vbnet erlang terraform'),
  );
});

test('language functions', async () => {
  const files = words('a.ts a.tsx a.mjs a.jsx src/A.PY a.go a.rs a.java a.h a.txt Makefile');
  assert.deepEqual(
    files.map((file) => lib.detectLanguage(file)),
    words('typescript tsx javascript jsx python go rust java c unknown unknown'),
  );
  assert.equal(lib.detectLanguage('a.TS', undefined, { '.ts': 'python' }), 'python');
  assert.deepEqual(
    ['go', 'unknown'].map((language) => lib.isLanguageSupported(language)),
    [true, false],
  );
  has(lib.getSupportedLanguages(), 'cpp', 'objc', 'swift', 'csharp', 'pascal');
  has(lib.getSupportedLanguages(), 'typescript', 'rust');
  has(lib.LANGUAGES, ...lib.getSupportedLanguages());
  await Promise.all([lib.initGrammars(), lib.loadAllGrammars(), lib.loadGrammarsForLanguages(['go'])]);
  assert.equal(lib.isGrammarLoaded('go'), true);
});

test('error classes carry their codes', () => {
  const codes = words('File Parse Database Search Vector Config').map((kind) => {
    const error = new lib[`${kind}Error`]('message', 'detail');
    assert.ok(error instanceof lib.CodeGraphError && error instanceof Error);
    return error.code;
  });
  assert.deepEqual(codes, words('FILE_ERROR PARSE_ERROR DATABASE_ERROR SEARCH_ERROR VECTOR_ERROR CONFIG_ERROR'));
});

test('logger and utility exports', async () => {
  typed(lib, 'function', 'debounce throttle MemoryMonitor FileWatcher MCPServer loadAllGrammars');
  lib.setLogger(lib.silentLogger);
  assert.equal(lib.getLogger(), lib.silentLogger);
  assert.equal(await new lib.Mutex().withLock(() => 7), 7);
  assert.deepEqual(await lib.processInBatches([1, 2, 3], 2, async (n) => n * 2), [2, 4, 6]);
  assert.equal(
    new lib.FileLock(path.join(folder(), 'x.lock')).withLock(() => 8),
    8,
  );
});

reads('path functions', ({ root, cg }) => {
  assert.equal(lib.CODEGRAPH_DIR, '.codegraph');
  assert.equal(cg.getProjectRoot(), root);
  assert.equal(lib.getCodeGraphDir(root), path.join(root, '.codegraph'));
  assert.equal(lib.getDatabasePath(root), path.join(root, '.codegraph', 'codegraph.db'));
  assert.equal(lib.findNearestCodeGraphRoot(path.join(root, 'src', 'ring')), root);
  assert.deepEqual(
    [root, path.join(root, 'src')].map((p) => lib.isInitialized(p)),
    [true, false],
  );
});

const declarations = read(PACKAGE_ROOT, 'index.d.ts');
const declared = (text, pattern) => new Set([...text.matchAll(pattern)].map((match) => match[1]));

test('index.d.ts declares exactly what both entries export', async () => {
  const values = [...declared(declarations, /^export (?:class|const|function) (\w+)/gm), 'default'];
  sameSet(Object.keys(lib), values);
  const esm = await import('@colbymchenry/codegraph');
  sameSet(Object.keys(esm), values);
  for (const name of values) assert.ok(lib[name] !== undefined && esm[name] === lib[name], name);
});

test('index.d.ts declares exactly the methods of every class', () => {
  const classes = [...declarations.matchAll(/^export class (\w+)[^]*?^}/gm)];
  assert.ok(classes.length > 10);
  for (const [body, name] of classes) {
    const methods = [];
    for (
      let at = lib[name].prototype;
      ![Object.prototype, Error.prototype].includes(at);
      at = Object.getPrototypeOf(at)
    ) {
      methods.push(...Object.getOwnPropertyNames(at));
    }
    sameSet(new Set(methods), declared(body, /^ {2}(?:private )?(\w+)[(<]/gm).add('constructor'));
    const statics = Object.getOwnPropertyNames(lib[name]).filter(
      (key) => typeof lib[name][key] === 'function' && !Object.keys(lib[name]).includes(key),
    );
    sameSet(statics, declared(body, /^ {2}static (\w+)/gm));
  }
});

test('index.d.ts lists the kinds and languages in their order', () => {
  for (const [type, values] of Object.entries({
    NodeKind: lib.NODE_KINDS,
    EdgeKind: lib.EDGE_KINDS,
    Language: lib.LANGUAGES,
  })) {
    const [union] = new RegExp(`export type ${type} =[^;]*`).exec(declarations);
    assert.deepEqual([...declared(union, /'(\w+)'/g)], values);
  }
});

test('a strict TypeScript program compiles and runs, as CommonJS and as an ES module', async () => {
  const program = read(__dirname, 'consumer.ts');
  const compilerOptions = { strict: true, module: 'nodenext', target: 'es2022', types: [], skipLibCheck: false };
  const app = dependent({ 'a.cts': program, 'b.mts': program, 'tsconfig.json': JSON.stringify({ compilerOptions }) });
  const tsc = path.join(PACKAGE_ROOT, 'node_modules', 'typescript', 'bin', 'tsc');
  fields(await runNode([tsc], { cwd: app }), { stdout: '', code: 0 });
  for (const compiled of ['a.cjs', 'b.mjs']) {
    const cwd = folder({ 'a.ts': 'export function callee() {}\nexport function caller() { callee(); }\n' });
    fields(await runNode([path.join(app, compiled)], { cwd }), { stdout: 'caller\n', stderr: '', code: 0 });
  }
});

test('a preload that wraps path.join moves the index out of the project', async () => {
  const [root, store] = [folder(tiny), folder()];
  const script = `const path = require('node:path'), [, lib, root, store] = process.argv;
    const { CodeGraph, findNearestCodeGraphRoot } = require(lib);
    const join = path.join, inside = join(root, '.codegraph');
    path.join = (...parts) => join(...parts).replace(inside, store);
    CodeGraph.init(root, { index: true }).then((cg) => console.log(cg.getFiles().length, findNearestCodeGraphRoot(root) === root));`;
  fields(await runNode(['-e', script, PACKAGE_ROOT, root, store]), { stdout: '1 true\n', code: 0 });
  assert.deepEqual([fs.readdirSync(root), exists(store, 'codegraph.db')], [['lone.ts'], true]);
});

test('CODEGRAPH_DIR renames the index folder', async () => {
  const root = folder();
  const script = `const lib = require(process.argv[1]); lib.CodeGraph.initSync('.'); console.log(lib.CODEGRAPH_DIR)`;
  fields(await runNode(['-e', script, PACKAGE_ROOT], { cwd: root, env: { CODEGRAPH_DIR: '.graph' } }), {
    stdout: '.graph\n',
  });
  assert.deepEqual(fs.readdirSync(root), ['.graph']);
});
