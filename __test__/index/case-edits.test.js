// A sync equals a fresh index after blind edits to the project of any graph case: its sources and its manifests.
// `ROUNDS=50 SEED=2` searches further.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { write } = require('../support');
const { projectFor } = require('../support/graph');
const { seededRandom } = require('../support/random');
const { assertRows, freshRows, storedRows, syncElsewhere } = require('../support/stored');
const { caseProjects, firstVersions } = require('./case-projects');

const ROUNDS = Number(process.env.ROUNDS ?? 3);
const THREADS = [1, 5];

/** Each edit changes a map from paths to texts, and returns a few words on what it did. */
function editor(versions, random) {
  const wordsOf = (text) => text.match(/[A-Za-z_]\w{2,}/g) ?? ['word'];
  const vocabulary = wordsOf(Object.values(versions).flat().join('\n'));
  const onLines = (what, change) => (files, file) => {
    const lines = files[file].split('\n');
    const at = random.below(lines.length);
    change(lines, at);
    files[file] = lines.join('\n');
    return `${what} line ${at + 1} of ${file}`;
  };
  const move = (place) => (files, file) => {
    const [text, to] = [files[file], place(file)];
    delete files[file];
    files[to] = text;
    return `moved ${file} to ${to}`;
  };
  const rename = (files, file) => {
    const from = random.pick(wordsOf(files[file]));
    const to = random.pick([`${from}2`, random.pick(vocabulary)]);
    files[file] = files[file].replaceAll(new RegExp(`\\b${from}\\b`, 'g'), to);
    return `renamed ${from} to ${to} in ${file}`;
  };
  const edits = [
    rename,
    rename,
    onLines('removed', (lines, at) => lines.splice(at, 1)),
    onLines('shifted', (lines, at) => lines.splice(at, 0, '')),
    onLines('moved', (lines, at) => lines.splice(random.below(lines.length), 0, ...lines.splice(at, 1))),
    onLines('reworded', (lines, at) => {
      lines[at] = lines[at].replace(random.pick(wordsOf(lines[at])), random.pick(vocabulary));
    }),
    move((file) => file.replace(/[^/]+$/, 'other_$&')),
    move((file) => file.replace(/[^/]+$/, 'inner/$&')),
    (files, file) => {
      files[file.replace(/[^/]+$/, 'copy_$&')] = files[file];
      return `copied ${file}`;
    },
    (files, file) => {
      files[file] = versions[file]?.at(-1) === files[file] ? '' : (versions[file]?.at(-1) ?? '');
      return `replaced ${file}`;
    },
    (files, file) => {
      delete files[file];
      return `removed ${file}`;
    },
  ];
  return (files) => {
    const file = random.pick(Object.keys(files));
    return file ? random.pick(edits)(files, file) : 'nothing';
  };
}

/** Touches only the files that differ. */
function change(root, before, after) {
  for (const file of Object.keys(before).filter((name) => !(name in after))) {
    fs.rmSync(path.join(root, file));
    let holder = path.dirname(path.join(root, file));
    for (; holder !== root && fs.readdirSync(holder).length === 0; holder = path.dirname(holder)) fs.rmdirSync(holder);
  }
  write(root, Object.fromEntries(Object.entries(after).filter(([file, text]) => before[file] !== text)));
}

for (const { name, files: versions } of caseProjects()) {
  test(name, async (t) => {
    const random = seededRandom(name);
    const edit = editor(versions, random);
    const original = firstVersions(versions);
    const { root, graph } = await projectFor(t, original);
    const originalRows = await storedRows(root);
    assert.ok(graph.getFiles().length > 0, 'nothing is indexed, so comparing proves nothing');

    // The open handle remembers much between syncs, and a new one nothing.
    const assertSyncs = async (expected, context) => {
      if (random.below(2)) await graph.sync();
      else await syncElsewhere(root, random.pick(THREADS));
      await assertRows(root, expected, context);
    };
    for (let round = 0; round < ROUNDS; round++) {
      const edited = { ...original };
      const edits = Array.from({ length: 1 + random.below(3) }, () => edit(edited)).join(', ');
      change(root, original, edited);
      await assertSyncs(await freshRows(root, random.pick(THREADS)), `round ${round}, ${edits}`);
      change(root, edited, original);
      await assertSyncs(originalRows, `round ${round}, after undoing: ${edits}`);
    }
  });
}
