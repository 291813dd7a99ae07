// Whole graphs as sorted lines, to compare one index with another.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { PACKAGE_ROOT, folder } = require('./files');

const { CodeGraph } = require(PACKAGE_ROOT);

/** Every file, node, edge and possible use, with all that does not depend on when it was indexed. */
function graphLines(graph) {
  const lines = [];
  const labels = new Map();
  for (const { path: file, language, contentHash, nodeCount, generated, errors } of graph.getFiles()) {
    lines.push(`file ${file} ${JSON.stringify({ language, contentHash, nodeCount, generated, errors })}`);
    for (const node of graph.getNodesInFile(file)) {
      labels.set(node.id, `${file}|${node.kind}|${node.qualifiedName}|${node.startLine}`);
      lines.push(`node ${labels.get(node.id)} ${JSON.stringify({ ...node, updatedAt: undefined })}`);
    }
    for (const use of graph.getUnresolvedReferencesInFile(file)) {
      lines.push(`possible ${labels.get(use.fromNodeId)} ${use.referenceName} @${use.line}:${use.column}`);
    }
  }
  for (const { source, kind, target, line, column } of graph.getOutgoingEdgesFrom([...labels.keys()])) {
    lines.push(`edge ${labels.get(source)} -${kind}-> ${labels.get(target)} @${line ?? ''}:${column ?? ''}`);
  }
  // An edge whose end is gone would show only here.
  const { nodeCount, edgeCount } = graph.getStats();
  return [...lines.sort(), `total ${nodeCount} nodes, ${edgeCount} edges`];
}

/** The graph of an index as it stands. */
function storedLines(root) {
  const graph = CodeGraph.openSync(root, { readOnly: true });
  try {
    return graphLines(graph);
  } finally {
    graph.close();
  }
}

/** The graph that a copy of the project gets from nothing. */
async function freshLines(root) {
  const copy = path.join(folder(), path.basename(root));
  fs.cpSync(root, copy, {
    recursive: true,
    verbatimSymlinks: true,
    filter: (file) => path.basename(file) !== '.codegraph',
  });
  const graph = await CodeGraph.init(copy, { index: true });
  try {
    return graphLines(graph);
  } finally {
    graph.close();
    fs.rmSync(copy, { recursive: true });
  }
}

/** Describes how a graph differs from a fresh one, or returns null. Duplicate lines count. */
function graphDifference(actual, fresh) {
  const surplus = new Map();
  for (const line of actual) surplus.set(line, (surplus.get(line) ?? 0) + 1);
  for (const line of fresh) surplus.set(line, (surplus.get(line) ?? 0) - 1);
  const differences = [...surplus].filter(([, count]) => count !== 0);
  if (differences.length === 0) return null;
  const samples = differences.slice(0, 8).map(([line, count]) => `\n  ${count < 0 ? 'missing' : 'extra  '} ${line}`);
  return `${differences.length} lines differ from a fresh index${samples.join('')}`;
}

async function assertFresh(graph, context = '') {
  const difference = graphDifference(graphLines(graph), await freshLines(graph.getProjectRoot()));
  assert.ok(!difference, `${context} ${difference}`);
}

/** Indexes new files, and closes the handle when the test ends. */
async function projectFor(t, files, prepare) {
  const root = folder(files);
  prepare?.(root);
  const graph = await CodeGraph.init(root);
  t.after(() => graph.close());
  return { root, graph, result: await graph.indexAll() };
}

const pathsOf = (graph) => graph.getFiles().map((file) => file.path);
const functionsOf = (graph) =>
  graph
    .getNodesByKind('function')
    .map((node) => node.name)
    .sort();

module.exports = {
  CodeGraph,
  assertFresh,
  freshLines,
  functionsOf,
  graphDifference,
  graphLines,
  projectFor,
  pathsOf,
  storedLines,
};
