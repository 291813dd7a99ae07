#!/usr/bin/env node
'use strict';

const USAGE = `Replays a repository's history: given a commit's subject, does one reply show the places that it edited?

  history.js --cli "COMMAND" [--count 40] [--min-recall X] [--max-bytes N] [--misses] CLONE...

COMMAND answers "explore SUBJECT" in a copy, at the commit's parent. A place is shown if the reply prints, under that file,
a line that the commit replaced, or one next to what it inserted. Some subjects say too little, so 1 is out of reach.`;

const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { parseArgs } = require('node:util');
const { checkOut, git, tasksOf } = require('./commits');

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    cli: { type: 'string', default: '' },
    count: { type: 'string', default: '40' },
    'min-recall': { type: 'string', default: '0' },
    'max-bytes': { type: 'string', default: 'Infinity' },
    misses: { type: 'boolean' },
  },
});
if (!options.cli || positionals.length === 0) {
  console.error(USAGE);
  process.exit(2);
}
// The command runs in other folders, so its relative paths become absolute.
const [program, ...leading] = options.cli
  .split(' ')
  .map((word) => (word.includes('/') && fs.existsSync(word) ? path.resolve(word) : word));

/** @param {number[]} values */
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

/**
 * The numbered lines of a reply, as `path:line`.
 * @param {string} reply
 */
function shownLines(reply) {
  const shown = new Set();
  let file = '';
  for (const line of reply.split('\n')) {
    file = /^\*\*`([^`]+)`\*\*/.exec(line)?.[1] ?? file;
    const number = /^(\d+)\t/.exec(line)?.[1];
    if (number) shown.add(`${file}:${number}`);
  }
  return shown;
}

/** @param {string} clone */
function score(clone) {
  const root = fs.mkdtempSync(path.join(os.tmpdir(), 'history-'));
  process.on('exit', () => fs.rmSync(root, { recursive: true, force: true }));
  /** @param {...string} args */
  const run = (...args) => execFileSync(program, [...leading, ...args], { cwd: root, encoding: 'utf8', stdio: 'pipe' });
  git('.', 'clone', '-q', '--shared', '--no-checkout', clone, root);
  const results = [];
  for (const { commit, subject, places } of tasksOf(root, git(clone, 'rev-parse', 'HEAD').trim())) {
    checkOut(root, `${commit}^`);
    if (git(root, 'diff', '--name-only', 'HEAD', '--', ...places.map(({ file }) => file))) {
      throw new Error(`could not check out the parent of ${commit}`);
    }
    if (results.length === 0) run('init', '-i');
    const reply = run('explore', '--', subject);
    const shown = shownLines(reply);
    const missed = places.filter(({ file, lines }) => !lines.some((line) => shown.has(`${file}:${line}`)));
    const recall = 1 - missed.length / places.length;
    results.push({ recall, bytes: Buffer.byteLength(reply), isWeak: /^The match for .* is weak/.test(reply) });
    if (options.misses) {
      console.log(`  ${recall.toFixed(2)} ${commit.slice(0, 9)} ${subject}`);
      for (const { file, lines } of missed) console.log(`       ${file}:${lines[0]}`);
    }
    if (results.length === Number(options.count)) break;
  }
  const recall = mean(results.map((result) => result.recall));
  const bytes = results.map((result) => result.bytes).sort((a, b) => a - b)[results.length >> 1];
  const empty = results.filter((result) => result.recall === 0);
  const weak = results.filter((result) => result.isWeak);
  console.log(
    `${clone}: ${results.length} tasks, places ${recall.toFixed(3)}, median ${bytes} bytes, no place in ${empty.length}, ` +
      `weak ${weak.length}, both ${empty.filter((result) => result.isWeak).length}`,
  );
  return { recall, bytes };
}

const rows = positionals.map(score);
const recall = mean(rows.map((row) => row.recall));
const passed =
  recall >= Number(options['min-recall']) && rows.every((row) => row.bytes <= Number(options['max-bytes']));
console.log(`mean of ${rows.length}: places ${recall.toFixed(3)}${passed ? '' : '; FAIL'}`);
process.exitCode = passed ? 0 : 1;
