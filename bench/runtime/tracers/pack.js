#!/usr/bin/env node
// Packs what a tracer wrote into a truth file:  pack.js NAME TREE raw.json truth/NAME.json.gz
//
// A tracer writes {language, outcomes, tests: [path], functions: [{file, line, end, name, nested, test, ran, tests}],
// edges: [[caller, callee, line, how]]}, where caller and callee are indexes into `functions`.
//
// The truth holds names and lines, and no source text:
//   files      [{path, hash}]; the hash is the start of the file's SHA-256
//   tests      the indexes of the test files that were run
//   functions  [file, line, endLine, name, flags, the test files that ran it]
//              flags: 1 it is test code, kept only as a caller; 2 it is inside a function; 4 it ran, if only on import
//   edges      [caller, callee, line of the call, how], or null if the tracer cannot see callers
//              how: `call`, `attribute` (a property) and `operator` (any other syntax) are direct; `indirect` has a
//              library's frame between the two; `resumed` enters a generator or coroutine, whose creator is not seen
'use strict';
const { createHash } = require('node:crypto');
const fs = require('node:fs');
const path = require('node:path');
const { gzipSync } = require('node:zlib');

const [name, tree, rawFile, out] = process.argv.slice(2);
const raw = JSON.parse(fs.readFileSync(rawFile, 'utf8'));
const callers = new Set((raw.edges ?? []).map(([caller]) => caller));
const kept = [...raw.functions.keys()].filter((i) => !raw.functions[i].test || callers.has(i));
const renumbered = new Map(kept.map((old, i) => [old, i]));
const paths = [...new Set([...raw.tests, ...kept.map((i) => raw.functions[i].file)])].sort();
const hash = (file) =>
  createHash('sha256')
    .update(fs.readFileSync(path.join(tree, file)))
    .digest('hex')
    .slice(0, 12);
const indexOf = (file) => paths.indexOf(file);

const truth = {
  corpus: name,
  language: raw.language,
  outcomes: raw.outcomes,
  files: paths.map((file) => ({ path: file, hash: hash(file) })),
  tests: raw.tests.map(indexOf),
  functions: kept
    .map((i) => raw.functions[i])
    .map((f) => [
      indexOf(f.file),
      f.line,
      f.end,
      f.name,
      (f.test ? 1 : 0) | (f.nested ? 2 : 0) | (f.ran ? 4 : 0),
      f.tests.map(indexOf),
    ]),
  edges:
    raw.edges?.map(([caller, callee, line, how]) => [renumbered.get(caller), renumbered.get(callee), line, how]) ??
    null,
};
fs.writeFileSync(out, gzipSync(JSON.stringify(truth), { level: 9 }));
const product = raw.functions.filter((f) => !f.test);
console.log(
  `${name}: ${raw.tests.length} test files ${JSON.stringify(raw.outcomes)}; ${product.filter((f) => f.tests.length).length} of ` +
    `${product.length} functions ran under a test; ${truth.edges?.length ?? 'no'} edges`,
);
