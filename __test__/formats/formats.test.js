// What earlier releases stored still opens. The files here were written by the release 05689e9, for this project.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { gunzipSync } = require('node:zlib');
const { cli, folder, has, read } = require('../support');
const { CodeGraph, assertFresh, functionsOf } = require('../support/graph');

const LESSONS = read(__dirname, 'lessons-1.md');
const project = () =>
  folder({
    'tax.py': 'def rate():\n    pass\n\n\ndef total():\n    rate()\n',
    'skip/a.py': 'def skipped(): pass\n',
    'page.tpl': 'def template(): pass\n',
    'codegraph.json': '{ "exclude": ["skip/"], "extensions": { ".tpl": "python" } }\n',
    'codegraph-lessons.md': LESSONS,
    '.codegraph/codegraph.db': gunzipSync(fs.readFileSync(path.join(__dirname, 'index-3.db.gz'))),
  });

test('a command rebuilds an index of format 3, and makes it private', async () => {
  const cwd = project();
  has(await cli.ok(['callers', 'rate'], { cwd }), 'total');
  if (process.platform !== 'win32') assert.equal(fs.statSync(path.join(cwd, '.codegraph/codegraph.db')).mode & 0o77, 0);
});

test('so does the library, with the same codegraph.json', async (t) => {
  const graph = await CodeGraph.open(project());
  t.after(() => graph.close());
  assert.deepEqual(functionsOf(graph), ['rate', 'template', 'total']);
  await assertFresh(graph);
});

test('lessons of format 1 keep their ids and anchors, and their bytes when one is added', async () => {
  const cwd = project();
  const { lessons } = await cli.json(['lessons', 'list', '--json'], { cwd });
  assert.deepEqual(
    lessons.map(({ id, category, text, about }) => [id, category, text, about]),
    [
      ['cf940bbb', 'MONEY', 'Rates are per cent, not fractions', ['tax.py#rate']],
      ['44df8203', 'GENERAL', 'Prices (about: all) are in cents, déjà rounded', []],
    ],
  );
  await cli.ok(['lessons', 'add', 'One more'], { cwd });
  assert.equal(read(cwd, 'codegraph-lessons.md'), `${LESSONS}- [GENERAL] One more\n`);
});
