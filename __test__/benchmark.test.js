// `benchmark`. Its times are not judged, only that it measures a real index and leaves none behind.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const { CodeGraph } = require('..');
const { cli, fields, folder, has, words } = require('./support');

const FILES = { 'tax.py': 'def rate():\n    pass\n\n\ndef total():\n    rate()\n' };

test('it needs no index, and leaves nothing in the project or the temporary folder', async () => {
  const [cwd, temporary] = [folder(FILES), folder()];
  const env = { TMPDIR: temporary, TEMP: temporary, TMP: temporary };
  const found = await cli.json(words('benchmark --json'), { cwd, env });
  fields(found, { fileCount: 1, nodeCount: 3, edgeCount: 3, sourceBytes: FILES['tax.py'].length });
  assert.deepEqual(
    found.queries.map(({ verb, samples }) => `${verb}:${samples}`),
    words('query:2 callers:2 impact:2 explore:2'),
  );
  assert.ok(found.indexBytes > 0 && found.indexMs > 0 && found.queries.every((one) => one.medianMs <= one.p99Ms));
  assert.deepEqual([fs.readdirSync(cwd), fs.readdirSync(temporary)], [['tax.py'], []]);
  has(await cli.ok(['benchmark'], { cwd: folder() }), '0 files', 'idle sync');
});

test("in the library, the project's own index stays as it was", async () => {
  const graph = await CodeGraph.init(folder(FILES));
  try {
    fields((await graph.benchmark({ limit: 1 })).queries[0], { samples: 1 });
    assert.equal(graph.getStats().nodeCount, 0);
  } finally {
    graph.close();
  }
});
