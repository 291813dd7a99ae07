#!/usr/bin/env node
'use strict';
const USAGE = `Does \`refs\` account for every line that \`git grep -w\` finds? Asks about random symbols of each application.

  accounting.js --cli "COMMAND" [--count N] APPLICATION...

A line is accounted for if the answer has it in any list, or it is the definition's own first line.`;

const { execFileSync, spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { parseArgs } = require('node:util');
const Database = require('libsql');

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { help: { type: 'boolean' }, cli: { type: 'string' }, count: { type: 'string', default: '23' } },
});
if (values.help || !values.cli || !positionals.length) {
  console.log(USAGE);
  process.exit(values.help ? 0 : 2);
}
const cli = values.cli.replace(/\S*\/\S*/g, (word) => (fs.existsSync(word) ? path.resolve(word) : word));
const median = (/** @type {number[]} */ numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

// An id is a hash, so its order is random, and the same on every run.
const SYMBOLS = `SELECT name, file_path, start_line FROM nodes
  WHERE kind IN ('function', 'method', 'class', 'field', 'property', 'constant') AND name NOT GLOB '*[^A-Za-z0-9_]*'
    AND file_path NOT LIKE '%.min.js' ORDER BY substr(id, -8) LIMIT ?`;

const results = positionals.flatMap((application) => {
  const folder = execFileSync(path.join(__dirname, '../repo'), [application], { encoding: 'utf8' }).trim();
  const cwd = fs.mkdtempSync(path.join(os.tmpdir(), 'accounting-'));
  process.on('exit', () => fs.rmSync(cwd, { recursive: true, force: true }));
  fs.cpSync(folder, cwd, { recursive: true, verbatimSymlinks: true, filter: (file) => path.basename(file) !== '.git' });
  const options = { cwd, encoding: /** @type {const} */ ('utf8'), maxBuffer: 1 << 30 };
  const run = (/** @type {string[]} */ ...args) =>
    spawnSync('sh', ['-c', `${cli} "$@"`, 'sh', ...args], options).stdout;
  run('init', '-i');
  const symbols = new Database(path.join(cwd, '.codegraph/codegraph.db')).prepare(SYMBOLS).all(Number(values.count));
  return symbols.map(({ name, file_path: file, start_line: start }) => {
    const grepped = spawnSync('git', ['-C', folder, '-c', 'core.quotePath=off', 'grep', '-Inwe', name], options).stdout;
    const asked = ['refs', name, '--file', file];
    const known = new Set();
    for (const { definition, ...lists } of JSON.parse(run(...asked, '--json', '--limit', '1000000')).definitions) {
      known.add(`${definition.filePath}:${definition.startLine}`);
      for (const place of Object.values(lists).filter(Array.isArray).flat())
        known.add(`${place.filePath}:${place.line}`);
    }
    const lines = grepped.match(/^[^:\n]+:\d+(?=:)/gm) ?? [];
    const lost = lines.filter((line) => !known.has(line));
    if (lost.length)
      console.log(`  ${application} ${name} ${file}:${start}: ${lost.length} of ${lines.length} lost, as ${lost[0]}`);
    return {
      lines: lines.length,
      lost: lost.length,
      grep: Buffer.byteLength(grepped),
      refs: Buffer.byteLength(run(...asked)),
    };
  });
});
const sum = (/** @type {'lines' | 'lost'} */ key) => results.reduce((total, result) => total + result[key], 0);
const whole = results.filter(({ lost }) => !lost).length;
console.log(`${whole} of ${results.length} symbols whole; ${sum('lost')} of ${sum('lines')} lines lost`);
console.log(
  `median bytes: refs ${median(results.map(({ refs }) => refs))}, grep ${median(results.map(({ grep }) => grep))}`,
);
process.exitCode = whole < results.length ? 1 : 0;
