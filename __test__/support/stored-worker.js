// The process that `stored.js` asks. It reads every table, so a new one is compared without a change here.
'use strict';

const { createHash } = require('node:crypto');
const path = require('node:path');
const Database = require('libsql');
const { CodeGraph } = require('../..');

const SLOT_BITS = 20;
/** Times and stamps, what follows from the order of rows, and the innards of the search index, which is read through its vocabulary instead. */
const SKIPPED_TABLES = /^(meta|witnesses|words(_.*)?|sqlite_.*)$/;
const SKIPPED_COLUMNS = /^(modified_at|indexed_at|stamp|run)$/;
/** These hold the numbers that files and symbols happened to get, in a form that is not read here. */
const NUMBERED_COLUMNS = /^(digest|data)$/;

let reads = 0;

function rowsOf(root) {
  const database = new Database(path.join(root, '.codegraph', 'codegraph.db'), { readonly: true });
  try {
    const all = (sql) => database.prepare(sql).all();
    const files = new Map(all('SELECT id, path FROM sources').map((row) => [row.id, row.path]));
    const fileOf = (key) => files.get(Math.floor(key / 2 ** SLOT_BITS));
    const symbols = new Map(
      all('SELECT key, id, name FROM symbols').map(({ key, id, name }) => [key, `${fileOf(key)}#${name} ${id}`]),
    );
    const named = (table, column, value) => {
      if (column === 'file' || (table === 'sources' && column === 'id')) return files.get(value) ?? `gone ${value}`;
      if (['source', 'target', 'via'].includes(column) && value !== null) return symbols.get(value) ?? `gone ${value}`;
      if (column === 'key' && value >= 2 ** SLOT_BITS && table !== 'published_keys') return fileOf(value) ?? 'gone';
      return value?.byteLength === undefined ? value : Buffer.from(value).toString('hex');
    };
    const numbers = JSON.stringify([[...files].sort(), [...symbols].sort()]);
    const numbering = createHash('sha256').update(numbers).digest('hex').slice(0, 16);
    const lines = [];
    for (const { name } of all("SELECT name FROM sqlite_schema WHERE type = 'table'")) {
      if (SKIPPED_TABLES.test(name)) continue;
      // A table that is packed is read through its view.
      const table = name.replace(/^stored_/, '');
      for (const row of all(`SELECT * FROM ${table}`)) {
        const cells = Object.entries(row).filter(([column]) => !SKIPPED_COLUMNS.test(column));
        const line = (some) =>
          `${table} ${some.map(([column, value]) => `${column}=${named(table, column, value)}`).join(' ')}`;
        const plain = cells.filter(([column]) => !NUMBERED_COLUMNS.test(column));
        lines.push(line(plain));
        if (plain.length < cells.length) lines.push(`numbered ${numbering} ${line(cells)}`);
      }
    }
    // The view finds edges through their runs, so a wrong run loses some, or gives them twice.
    const [{ lost }] = all('SELECT (SELECT count(*) FROM links) - (SELECT count(*) FROM edges) AS lost');
    if (lost !== 0) throw new Error(`the view of edges lacks ${lost} links`);
    database.exec('CREATE VIRTUAL TABLE temp.terms USING fts5vocab(main, words, instance)');
    const words = "SELECT doc, col, group_concat(term || '@' || offset, ' ') AS terms FROM terms GROUP BY doc, col";
    for (const { doc, col, terms } of all(words)) {
      lines.push(`words ${symbols.get(doc) ?? `gone ${doc}`} ${col} ${terms.split(' ').sort().join(' ')}`);
    }
    return lines.sort();
  } finally {
    // A connection stays open until its statements are collected.
    database.close();
    if (++reads % 50 === 0) globalThis.gc();
  }
}

async function answer({ read, build, sync }) {
  if (read) return rowsOf(read);
  const graph = await (build ? CodeGraph.init(build, { index: true }) : CodeGraph.open(sync, { sync: true }));
  graph.close();
}

process.on('message', (request) =>
  answer(request).then(
    (lines) => process.send({ lines }),
    (error) => process.send({ error: error.stack }),
  ),
);
