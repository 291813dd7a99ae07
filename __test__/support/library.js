// Projects that are opened through the library.
'use strict';

const assert = require('node:assert/strict');
const { after, test } = require('node:test');
const { CodeGraph } = require('../..');
const { names } = require('./assertions');
const { once } = require('./async');
const { folder } = require('./files');

const handles = [];
after(() => handles.forEach((cg) => cg.close()));

/** Indexes the files. `node` and `id` find a definition by name, and by file where names repeat. */
async function indexed(files) {
  const root = folder(files);
  const cg = await CodeGraph.init(root);
  handles.push(cg);
  const progress = [];
  const result = await cg.indexAll({ onProgress: (step) => progress.push(step) });
  const node = (name, file) => {
    const found = cg.getNodesByName(name).find((n) => n.kind !== 'import' && (!file || n.filePath === file));
    assert.ok(found, `no node is named ${name}`);
    return found;
  };
  return { root, cg, progress, result, node, id: (name, file) => node(name, file).id };
}

/** Gives a `test` for tests that only read, and so can share one index of the files. */
function reading(files) {
  const project = once(() => indexed(files));
  return (name, run) => test(name, async () => run(await project()));
}

/** A test with an index of its own. */
function owning(name, files, run) {
  test(name, async () => {
    const project = await indexed(files);
    try {
      await run(project);
    } finally {
      project.cg.close();
    }
  });
}

const members = (subgraph) => names(subgraph.nodes.values());
const callsOnly = (links) => names(links.filter((link) => link.edge.kind === 'calls'));

module.exports = { callsOnly, indexed, members, owning, reading };
