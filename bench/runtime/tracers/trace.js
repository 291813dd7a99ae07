#!/usr/bin/env node
// Records which functions each test file of a CommonJS project runs, and who calls them.
//
//   TRACE_SOURCE='^lib/' TRACE_TESTS='^test/' TRACE_OUT=raw.json node trace.js test/a.test.js ...
//
// Run it at the root of a COPY of the tree, where `acorn` is installed: it writes a probe at the start of each named
// function, keeping the lines, and runs each test file in a process of its own. V8's coverage would need no probe, but
// it has no callers and cannot set loading apart. pack.js describes what this writes.
'use strict';
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const Module = require('node:module');
const path = require('node:path');

const root = fs.realpathSync('.') + path.sep;
const [source, tests] = [process.env.TRACE_SOURCE, process.env.TRACE_TESTS].map((pattern) => new RegExp(pattern));

/** In a test's process. */
function probe(out) {
  const [ran, tested, sites] = [new Set(), new Set(), new Set()];
  const { writeFileSync } = fs;
  let loading = 0;
  const compile = Module.prototype._compile;
  Module.prototype._compile = function (text, file, ...rest) {
    const counts = tests.test(path.relative(root, file)) ? 0 : 1;
    loading += counts;
    try {
      return compile.call(this, text, file, ...rest);
    } finally {
      loading -= counts;
    }
  };
  Object.defineProperty(globalThis, '__enter', {
    value: function enter(id) {
      ran.add(id);
      if (!loading) tested.add(id);
      const { prepareStackTrace, stackTraceLimit } = Error;
      Object.assign(Error, { prepareStackTrace: (_, frames) => frames, stackTraceLimit: 6 });
      const holder = {};
      Error.captureStackTrace(holder, enter);
      const frames = holder.stack.slice(1).filter((frame) => !frame.isAsync());
      Object.assign(Error, { prepareStackTrace, stackTraceLimit });
      const at = frames.findIndex(
        (frame) => frame.getFileName()?.startsWith(root) && !frame.getFileName().includes('node_modules'),
      );
      if (at >= 0) {
        const frame = frames[at];
        sites.add(
          JSON.stringify([frame.getFileName().slice(root.length), frame.getLineNumber(), id, at ? 'indirect' : 'call']),
        );
      }
    },
  });
  process.on('exit', () =>
    writeFileSync(out, JSON.stringify({ ran: [...ran], tested: [...tested], sites: [...sites] })),
  );
}

function nameOf(node, parent) {
  const key = {
    VariableDeclarator: parent.id,
    MethodDefinition: parent.key,
    Property: parent.key,
    AssignmentExpression: parent.left,
  }[parent.type];
  return (
    node.id?.name ?? (parent.computed ? undefined : (key?.name ?? (key?.computed ? undefined : key?.property?.name)))
  );
}

/** Lists a file's named functions, and writes the probes if it is product code. */
function instrument(file, functions) {
  const acorn = require(require.resolve('acorn', { paths: [root] }));
  const text = fs.readFileSync(file, 'utf8');
  const test = tests.test(file);
  const edits = [];
  (function visit(node, parent, nested) {
    const isFunction = /Function(Declaration|Expression)$/.test(node.type);
    // An unnamed callback calls on behalf of the function that it is written in. A test's body is often in none.
    const name = isFunction && (nameOf(node, parent) ?? (test && !nested && '<anonymous>'));
    if (name) {
      const [call, { body }] = [`__enter(${functions.length})`, node];
      if (node.expression) edits.push([body.start, `(${call}, `], [body.end, ')']);
      else edits.push([body.body.findLast((statement) => statement.directive)?.end ?? body.start + 1, `;${call};`]);
      // `get x() {}`, or the `get` of a property descriptor.
      const accessor =
        /^[gs]et$/.test(parent.kind) ||
        (parent.type === 'Property' && /^[gs]et$/.test(name) && node.params.length === Number(name === 'set'));
      functions.push({
        file,
        line: node.loc.start.line,
        end: node.loc.end.line,
        name,
        nested,
        test,
        ran: false,
        tests: [],
        accessor,
        generator: node.generator,
      });
    }
    for (const child of Object.values(node).flat())
      if (typeof child?.type === 'string') visit(child, node, nested || isFunction);
  })(acorn.parse(text, { ecmaVersion: 'latest', locations: true, allowReturnOutsideFunction: true }), null, false);
  if (!test)
    fs.writeFileSync(
      file,
      edits.sort((a, b) => b[0] - a[0]).reduce((all, [at, add]) => all.slice(0, at) + add + all.slice(at), text),
    );
}

function main(testFiles) {
  const [functions, edges, outcomes] = [[], new Set(), { filesPassed: 0, filesFailed: 0 }];
  const all = fs
    .readdirSync('.', { recursive: true })
    .filter((file) => file.endsWith('.js') && !file.includes('node_modules'))
    .sort();
  for (const file of all) if (source.test(file) || tests.test(file)) instrument(file, functions);
  const part = `${process.env.TRACE_OUT}.part`;
  const run = [];
  for (const file of testFiles.sort()) {
    fs.rmSync(part, { force: true });
    const { status } = spawnSync(process.execPath, ['-r', __filename, file], {
      env: { ...process.env, TRACE_PART: part },
      stdio: 'ignore',
      timeout: 30000,
    });
    outcomes[status === 0 ? 'filesPassed' : 'filesFailed']++;
    if (status !== 0) {
      console.error(`left out, since it fails: ${file}`);
      continue;
    }
    run.push(file);
    const { ran, tested, sites } = JSON.parse(fs.readFileSync(part, 'utf8'));
    for (const id of ran) functions[id].ran = true;
    for (const id of tested) functions[id].tests.push(file);
    for (const [from, line, callee, how] of sites.map((site) => JSON.parse(site))) {
      const caller = functions.findLastIndex((f) => f.file === from && f.line <= line && line <= f.end);
      const { accessor, generator } = functions[callee];
      if (caller >= 0)
        edges.add(
          JSON.stringify([
            caller,
            callee,
            line,
            generator ? 'resumed' : accessor && how === 'call' ? 'attribute' : how,
          ]),
        );
    }
  }
  fs.writeFileSync(
    process.env.TRACE_OUT,
    JSON.stringify({
      language: 'javascript',
      outcomes,
      tests: run,
      functions,
      edges: [...edges].sort().map((edge) => JSON.parse(edge)),
    }),
  );
}

if (require.main === module) main(process.argv.slice(2));
else probe(process.env.TRACE_PART);
