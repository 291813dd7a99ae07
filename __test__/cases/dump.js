// `npm run case -- FILE...`: prints each case's graph after every step, and then its failures.
// `--tree PATH` and `--facts PATH` print those of one of its files, and `--why PATH:LINE` how a line's calls were judged.
'use strict';

const fs = require('node:fs');
const { parseArgs } = require('node:util');
const { show, showEdge } = require('./expectations');
const { runCase } = require('./run');

const print = (graph) => console.log([...graph.nodes.map(show), ...graph.links.map(showEdge), ''].join('\n'));

async function main() {
  const text = { type: 'string' };
  const options = { tree: text, facts: text, why: text };
  const { values, positionals: files } = parseArgs({ options, allowPositionals: true });
  const [asked] = Object.entries(values);
  if (asked) process.env.CODEGRAPH_SHOW = asked.join(':');
  if (files.length === 0)
    throw new Error('usage: npm run case -- [--tree PATH | --facts PATH | --why PATH:LINE] FILE.case...');
  for (const file of files) {
    const failures = await runCase(fs.readFileSync(file, 'utf8'), asked ? undefined : print);
    console.log(failures.length ? `FAIL ${file}\n    ${failures.join('\n    ')}` : `ok ${file}`);
    if (failures.length) process.exitCode = 1;
  }
}

main().catch((error) => {
  console.error(error.message);
  process.exitCode = 2;
});
