#!/usr/bin/env node
'use strict';

const USAGE = `Makes many tasks for fitting that share one tree, so that it is indexed only once.

  snapshot.js CLONE FOLDER [--skip 40] [--count 120]

Passes over the newest tasks, which history.js scores, and takes the next. FOLDER gets the tree from before the oldest of
them, and FOLDER.json the tasks whose places are all in that tree already, with the lines that they have there.`;

const fs = require('node:fs');
const { parseArgs } = require('node:util');
const { checkOut, git, tasksOf } = require('./commits');

/**
 * Where the lines of a file at a later revision were in the tree. A line that has changed since has no place.
 * @param {string} root
 * @param {string} revision
 * @param {import('./commits').Place} place
 * @returns {import('./commits').Place}
 */
function movedBack(root, revision, { file, lines }) {
  const diff = git(root, 'diff', '-U0', '-w', '--no-ext-diff', 'HEAD', revision, '--', file);
  const hunks = [...diff.matchAll(/^@@ -\d+(?:,(\d+))? \+(\d+)(?:,(\d+))?/gm)].map(
    ([, removed = '1', start, added = '1']) => ({ removed: +removed, start: +start, added: +added }),
  );
  const moved = lines.flatMap((line) => {
    if (hunks.some(({ start, added }) => line >= start && line < start + added)) return [];
    return hunks.reduce((at, { removed, start, added }) => (start < line ? at + removed - added : at), line);
  });
  return { file, lines: moved };
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { skip: { type: 'string', default: '40' }, count: { type: 'string', default: '120' } },
});
if (positionals.length !== 2) {
  console.error(USAGE);
  process.exit(2);
}
const [clone, root] = positionals;
git('.', 'clone', '-q', '--shared', '--no-checkout', clone, root);
const commits = [];
for (const task of tasksOf(root, git(clone, 'rev-parse', 'HEAD').trim())) {
  if (commits.push(task) === Number(values.skip) + Number(values.count)) break;
}
checkOut(root, `${commits[commits.length - 1].commit}^`);
const tasks = commits
  .slice(Number(values.skip))
  .map(({ commit, subject, places }) => ({
    kind: 'commit',
    text: subject,
    gold: places.map((place) => movedBack(root, `${commit}^`, place)),
  }))
  .filter(({ gold }) => gold.every(({ lines }) => lines.length > 0));
fs.writeFileSync(`${root}.json`, JSON.stringify(tasks));
console.log(`${root}: ${tasks.length} tasks`);
