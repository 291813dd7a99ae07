// Files of every language, cut short and spliced as an editor or a merge may leave them, cause no panic and no hang.
// `MANGLED=500 SEED=2` makes more of each language, and `TREE=folder` adds a real project to the material.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { PACKAGE_ROOT, cli, folder, write } = require('../support');
const { CodeGraph } = require('../support/graph');
const { seededRandom } = require('../support/random');
const { caseProjects, firstVersions } = require('./case-projects');

const { detectLanguage, getSupportedLanguages } = require(PACKAGE_ROOT);

const PER_LANGUAGE = Number(process.env.MANGLED ?? 40);
/** It only ends a hang, and is some fifty times what a run takes. */
const HOPELESS_MS = 3000 * PER_LANGUAGE;
const MAX_SAMPLE_BYTES = 20_000;

/** @typedef {{ file: string, bytes: Buffer }} Sample */

/** @returns {Sample[]} */
function samplesUnder(root, prefix) {
  const isSample = (file) => {
    const stat = fs.lstatSync(path.join(root, file));
    return stat.isFile() && stat.size < MAX_SAMPLE_BYTES && !/(^|[\\/])\./.test(file);
  };
  const files = fs.readdirSync(root, { recursive: true }).filter(isSample).sort();
  return files.map((file) => ({
    file: `${prefix}/${file.split(path.sep).join('/')}`,
    bytes: fs.readFileSync(path.join(root, file)),
  }));
}

/** The cases' files, and this project's own source and stubs. */
function samplesByLanguage() {
  const cases = caseProjects().flatMap(({ name, files }) =>
    Object.entries(firstVersions(files)).map(([file, text]) => ({ file: `${name}/${file}`, bytes: Buffer.from(text) })),
  );
  const own = ['js', 'queries', 'src/scan'].flatMap((name) => samplesUnder(path.join(PACKAGE_ROOT, name), name));
  const byLanguage = new Map();
  for (const sample of [...cases, ...own, ...(process.env.TREE ? samplesUnder(process.env.TREE, 'tree') : [])]) {
    const language = detectLanguage(sample.file, sample.bytes.toString());
    if (language !== 'unknown') byLanguage.set(language, [...(byLanguage.get(language) ?? []), sample]);
  }
  return byLanguage;
}

/** The cuts are between bytes, so some fall inside a character. */
function mangle(bytes, other, random) {
  const cut = (text) => random.below(text.length + 1);
  const at = cut(bytes);
  const end = at + random.below(40);
  const [head, middle, tail] = [bytes.subarray(0, at), bytes.subarray(at, end), bytes.subarray(end)];
  const from = cut(other);
  const ways = [
    [head],
    [tail],
    [head, tail],
    [head, other.subarray(from)],
    [head, other.subarray(from, from + random.below(200)), middle, tail],
    [head, ...Array(30).fill(middle), tail],
    [head, Buffer.from(random.pick(['é', '“', '🙂', '\u00a0', '\u2028'])), middle, tail],
    [head, Buffer.from('\n<<<<<<< ours\n'), middle, Buffer.from('\n=======\n>>>>>>> theirs\n'), tail],
  ];
  return Buffer.concat(random.pick(ways));
}

const samples = samplesByLanguage();

test('there is material in every language', () => {
  assert.deepEqual(
    getSupportedLanguages().filter((language) => !samples.has(language)),
    [],
  );
});

// A process of its own indexes them, so that an abort or a stack overflow fails the test and not the runner.
test('mangled files are indexed without a failure', { timeout: HOPELESS_MS }, async () => {
  const root = folder();
  const everything = [...samples.values()].flat();
  for (const [language, own] of samples) {
    const random = seededRandom(language);
    for (let count = 0; count < PER_LANGUAGE; count++) {
      const { file, bytes } = random.pick(own);
      const other = random.pick(random.below(4) ? own : everything).bytes;
      // It keeps its name and folders, which may decide how it is read. Those of one number can import each other.
      write(root, { [`${count}/${file}`]: mangle(bytes, other, random) });
    }
  }
  await cli.ok(['init'], { cwd: root });
  const graph = CodeGraph.openSync(root, { readOnly: true });
  const files = graph.getFiles();
  graph.close();

  const problems = files.flatMap((file) => file.errors ?? []);
  const isFailure = ({ code, message }) => code === 'internal' || /seconds/.test(message);
  const failures = problems.filter(isFailure).map(({ filePath, message }) => {
    return `${filePath}: ${message}\n${JSON.stringify(fs.readFileSync(path.join(root, filePath), 'utf8').slice(0, 2000))}`;
  });
  assert.equal(failures.length, 0, failures.slice(0, 5).join('\n\n'));
  assert.ok(files.length > 0.8 * samples.size * PER_LANGUAGE, `only ${files.length} files were indexed`);
  assert.ok(problems.length > files.length / 4, 'the mangling hardly broke a file');
});
