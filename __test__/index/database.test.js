// The views, as another program's SQLite reads them.
'use strict';

const assert = require('node:assert/strict');
const path = require('node:path');
const { test } = require('node:test');
const { lacks, runNode, sameSet } = require('../support');
const { projectFor } = require('../support/graph');

const FILES = {
  'src/shapes.ts': `export interface Shape { area(): number }
/** A square. */
@sealed
export abstract class Square<T> implements Shape {
  area(): number { return Square.unit(); }
  protected static async unit() { return 1; }
}
`,
  'src/main.ts': "import { Shape } from './shapes';\nexport function total(shape: Shape) { return shape.area(); }\n",
  'src/data.ts': Buffer.from([0, 0xff]),
};

/** In a process of its own: two copies of SQLite in one process would break each other's locks. */
async function select(root, sql) {
  const script = `const [, module, file, sql] = process.argv;
    console.log(JSON.stringify(new (require(module))(file, { readonly: true }).prepare(sql).all()))`;
  const file = path.join(root, '.codegraph', 'codegraph.db');
  const { code, stdout, stderr } = await runNode(['-e', script, require.resolve('libsql'), file, sql]);
  assert.equal(code, 0, stderr);
  return JSON.parse(stdout);
}

/** A row in the library's terms. */
function asObject(row) {
  const entries = Object.entries(row)
    .filter(([, value]) => value !== null)
    .map(([column, value]) => {
      const key = column === 'col' ? 'column' : column.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
      if (/^(is_|generated)/.test(column)) return [key, { 0: false, 1: true }[value]];
      return [key, /^(decorators|type_parameters|metadata|errors)$/.test(column) ? JSON.parse(value) : value];
    });
  return Object.fromEntries(entries);
}

const canonical = (objects) => objects.map((object) => JSON.stringify(Object.entries(object).sort()));

test('the views hold exactly what the library gives', async (t) => {
  const { root, graph } = await projectFor(t, FILES);
  const nodes = graph.getNodesInFiles(Object.keys(FILES));
  const edges = graph.getOutgoingEdgesFrom(nodes.map((node) => node.id));
  assert.ok(edges.some((edge) => edge.provenance === 'heuristic') && nodes.some((node) => node.isStatic));

  const rows = async (sql) => canonical((await select(root, sql)).map(asObject));
  sameSet(await rows('SELECT * FROM files'), canonical(graph.getFiles()));
  sameSet(await rows('SELECT * FROM nodes'), canonical(nodes));
  sameSet(await rows('SELECT source, target, kind, metadata, line, col, provenance FROM edges'), canonical(edges));
  assert.deepEqual(await select(root, 'SELECT count(DISTINCT id) AS ids FROM edges'), [{ ids: edges.length }]);
});

test('look-ups and recursive joins use indexes', async (t) => {
  const { root } = await projectFor(t, FILES);
  const walk = (from, to) => `WITH RECURSIVE reached(id) AS (
    SELECT 'file:src/main.ts' UNION SELECT e.${to} FROM edges e JOIN reached ON e.${from} = reached.id)
    SELECT n.name FROM reached JOIN nodes n ON n.id = reached.id`;
  const queries = [
    walk('source', 'target'),
    walk('target', 'source'),
    "SELECT * FROM nodes WHERE name = 'total'",
    "SELECT * FROM nodes WHERE file_path = 'src/main.ts'",
    "SELECT * FROM nodes n JOIN edges e ON e.source = n.id WHERE n.file_path = 'src/main.ts'",
    'SELECT * FROM edges WHERE id = 1',
    "SELECT * FROM files WHERE path = 'src/main.ts'",
  ];
  for (const query of queries) {
    const steps = (await select(root, `EXPLAIN QUERY PLAN ${query}`)).map((step) => step.detail);
    assert.deepEqual(
      steps.filter((step) => /^SCAN (?!reached|CONSTANT)/.test(step)),
      [],
      query,
    );
    lacks(steps.join(), 'AUTOMATIC');
  }
});

test('an edge keeps its place however far into a line or a file it is', async (t) => {
  const places = [
    [2, 0],
    [3, 255],
    [4, 256],
    [5, 70_000],
    [300_006, 4],
  ];
  const lines = Array(places.at(-1)[0]).fill('').with(0, 'function rate() {}');
  for (const [line, col] of places) lines[line - 1] = `${' '.repeat(col)}rate();`;
  const { root } = await projectFor(t, { 'tax.js': lines.join('\n') });
  const rows = await select(root, "SELECT line, col FROM edges WHERE kind = 'calls' ORDER BY line");
  assert.deepEqual(rows.map(Object.values), places);
});
