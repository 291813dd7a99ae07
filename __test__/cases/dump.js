// `npm run case -- FILE...`: prints each case's graph after every step, and then its failures.
'use strict';

const fs = require('node:fs');
const { show, showEdge } = require('./expectations');
const { runCase } = require('./run');

const print = (graph) => console.log([...graph.nodes.map(show), ...graph.links.map(showEdge), ''].join('\n'));

async function main(files) {
  if (files.length === 0) throw new Error('usage: npm run case -- FILE.case...');
  for (const file of files) {
    const failures = await runCase(fs.readFileSync(file, 'utf8'), print);
    console.log(failures.length ? `FAIL ${file}\n    ${failures.join('\n    ')}` : `ok ${file}`);
    if (failures.length) process.exitCode = 1;
  }
}

main(process.argv.slice(2)).catch((error) => {
  console.error(error.message);
  process.exitCode = 2;
});
