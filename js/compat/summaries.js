// Totals over files, modules and routes.
'use strict';

const { constants } = require('../constants');
const { readCompat, take, tally } = require('./lists');

/** @import { Edge, Link, ModuleAggregation, ModuleAggregationOptions, Node, CodeGraph as Api } from '../..' */
/** @import { Session } from '../session' */

/**
 * @param {Session} session
 * @returns {{ source: string, target: string, proven: number, inferred: number }[]}
 */
const fileLinks = (session) => readCompat(session, 'fileLinks');

/**
 * @param {Session} session
 * @param {string[]} paths
 * @returns {ReturnType<Api['getFileReachCounts']>}
 */
function fileReach(session, paths) {
  const wanted = new Set(paths);
  const counts = new Map();
  for (const { source, proven, inferred } of fileLinks(session).filter((link) => wanted.has(link.source))) {
    const { reaches, refs } = counts.get(source) ?? { reaches: 0, refs: 0 };
    counts.set(source, { reaches: reaches + 1, refs: refs + proven + inferred });
  }
  return counts;
}

/**
 * @param {Session} session
 * @param {number} minConfidence
 * @returns {ReturnType<Api['getFileDependencyPairs']>}
 */
function fileDependencyPairs(session, minConfidence) {
  return fileLinks(session)
    .filter((link) => (link.proven > 0 ? 1 : constants.inferredConfidence) >= minConfidence)
    .map(({ source, target }) => ({ source, target }));
}

/**
 * The files that make calls at their top level, as a program's entry does. The best first.
 * @param {Session} session
 * @returns {ReturnType<Api['getTopCallingFiles']>}
 */
function callingFiles(session) {
  const reach = tally(fileLinks(session).map((link) => link.source));
  /** @type {Node[]} */
  const files = session.read('nodesOfKind', { kind: 'file' });
  return files
    .map(({ id, filePath }) => {
      const calls = session.read('edges', { id, direction: 'outgoing', kinds: ['calls', 'instantiates'] }).length;
      const reaches = reach.get(filePath) ?? 0;
      return { nodeId: id, filePath, calls, reaches, score: calls * (1 + reaches) };
    })
    .filter((file) => file.calls > 0)
    .sort((a, b) => b.score - a.score);
}

/**
 * @param {Session} session
 * @param {{ filePath: string, module: string }[]} assignments
 * @param {ModuleAggregationOptions} options
 * @returns {ModuleAggregation}
 */
function moduleAggregation(session, assignments, { kinds, minConfidence = 0, topPairsPerLink = 3, pairKinds }) {
  /** @type {Map<string, { name: string, module: string }>} */
  const symbols = new Map();
  for (const { filePath, module } of assignments) {
    for (const { id, name } of session.read('nodesInFile', { path: filePath })) symbols.set(id, { name, module });
  }
  const [links, pairs] = [new Map(), new Map()];
  for (const [id, from] of symbols) {
    /** @type {Edge[]} */
    const edges = session.read('edges', { id, direction: 'outgoing', kinds });
    for (const { target: targetId, kind, metadata, provenance } of edges) {
      const to = symbols.get(targetId);
      if (!to || to.module === from.module || kind === 'contains') continue;
      const ends = { source: from.module, target: to.module };
      const link = entry(links, { ...ends, kind }, { count: 0, declared: 0, uncertain: 0 });
      if ((metadata?.confidence ?? 1) < minConfidence) {
        link.uncertain++;
        continue;
      }
      const isPaired = !pairKinds || pairKinds.includes(kind);
      const pair = isPaired && entry(pairs, { ...ends, from: from.name, to: to.name }, { count: 0, declared: 0 });
      for (const total of pair ? [link, pair] : [link]) {
        total.count++;
        if (provenance !== 'heuristic') total.declared++;
      }
    }
  }
  const shown = new Map();
  const isAmongTop = (/** @type {ModuleAggregation['pairs'][number]} */ { source, target }) =>
    ++entry(shown, { source, target }, { count: 0 }).count <= topPairsPerLink;
  return {
    links: [...links.values()],
    pairs: [...pairs.values()].sort((a, b) => b.count - a.count).filter(isAmongTop),
  };
}

/**
 * The row that has these keys, which is added if it is missing.
 * @template {object} Totals
 * @param {Map<string, any>} rows
 * @param {object} keys
 * @param {Totals} zeros
 * @returns {Totals}
 */
function entry(rows, keys, zeros) {
  const key = JSON.stringify(keys);
  if (!rows.has(key)) rows.set(key, { ...keys, ...zeros });
  return rows.get(key);
}

/**
 * @param {string[]} items
 * @returns {[string, number] | undefined} the most frequent, and its count
 */
const mostFrequent = (items) => [...tally(items)].sort((a, b) => b[1] - a[1])[0];

/**
 * @param {Session} session
 * @returns {ReturnType<Api['getTopRouteFile']>}
 */
function topRouteFile(session) {
  /** @type {Node[]} */
  const routes = session.read('nodesOfKind', { kind: 'route' });
  const top = mostFrequent(routes.map((route) => route.filePath));
  return top ? { filePath: top[0], routeCount: top[1], totalRoutes: routes.length } : null;
}

/**
 * @param {Session} session
 * @param {number} limit
 * @returns {ReturnType<Api['getRoutingManifest']>}
 */
function routingManifest(session, limit) {
  /** @type {Node[]} */
  const routes = session.read('nodesOfKind', { kind: 'route' });
  const entries = routes.flatMap((route) => {
    /** @type {Link[]} */
    const handlers = session.view('callees', { id: route.id });
    return handlers.map(({ node }) => ({
      url: route.name,
      handler: node.name,
      handlerFile: node.filePath,
      handlerLine: node.startLine,
      handlerKind: node.kind,
      routeId: route.id,
      routeFile: route.filePath,
      routeLine: route.startLine,
    }));
  });
  const top = mostFrequent(entries.map((route) => route.handlerFile));
  if (!top) return null;
  return {
    entries: take(entries, limit),
    topHandlerFile: top[0],
    topHandlerFileCount: top[1],
    totalRoutes: routes.length,
  };
}

/**
 * Whether several nodes have the name, and something leads to one of them.
 * @param {Session} session
 * @param {string} name
 * @returns {boolean}
 */
function isAmbiguousAndReferenced(session, name) {
  /** @type {Node[]} */
  const nodes = session.read('nodesNamed', { name });
  /** @type {(node: Node) => Edge[]} */
  const edgesTo = ({ id }) => session.read('edges', { id, direction: 'incoming' });
  return nodes.length > 1 && nodes.some((node) => edgesTo(node).some((edge) => edge.kind !== 'contains'));
}

/**
 * Whether it is a TypeScript declaration file that no other file uses.
 * @param {Session} session
 * @param {string} path
 * @returns {boolean}
 */
function isAmbientDeclarationFile(session, path) {
  if (session.read('file', { path }) === null || !/\.d\.[cm]?ts$/i.test(path)) return false;
  return session.read('fileDependents', { path }).length === 0;
}

module.exports = {
  callingFiles,
  fileDependencyPairs,
  fileLinks,
  fileReach,
  isAmbientDeclarationFile,
  isAmbiguousAndReferenced,
  moduleAggregation,
  routingManifest,
  topRouteFile,
};
