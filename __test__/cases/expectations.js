// Reads a graph through the public API, and checks a case's expectations against it.
'use strict';

const REACH_HOPS = 3;

function readGraph(cg) {
  const files = cg.getFiles().map((f) => f.path);
  const nodes = new Map();
  for (const file of files) for (const node of cg.getNodesInFile(file)) nodes.set(node.id, node);
  const edges = [];
  for (const from of nodes.values()) {
    for (const edge of cg.getOutgoingEdges(from.id)) {
      const to = nodes.get(edge.target) ?? cg.getNode(edge.target);
      if (!to) throw new Error(`dangling ${edge.kind} edge from ${show(from)}`);
      edges.push({ from, to, kind: edge.kind, by: edge.metadata?.synthesizedBy, provenance: edge.provenance });
    }
  }
  const links = edges.filter((e) => e.kind !== 'contains');
  return { files, nodes: [...nodes.values()], edges, links };
}

const show = (n) => `${n.kind} ${n.filePath}#${n.kind === 'route' ? n.name : n.qualifiedName}@${n.startLine}`;
const showEdge = (e) => `${show(e.from)} -${e.kind}-> ${show(e.to)}${e.by ? ` by ${e.by}` : ''}`;
const segments = (name) => name.split(/::|[.\\]|:(?=\w+$)/);

function isNamed(graph, node, name) {
  if (node.name === name) return true;
  const dot = name.lastIndexOf('.');
  if (dot < 0 || node.name !== name.slice(dot + 1)) return false;
  const owner = name.slice(0, dot);
  return (
    segments(node.qualifiedName).at(-2) === owner ||
    graph.edges.some((e) => e.kind === 'contains' && e.to === node && e.from.name === owner)
  );
}

/** The nodes a reference stands for. An import statement is never the symbol it imports. */
function select(graph, ref) {
  const inFile = graph.nodes.filter((n) => n.filePath === ref.file);
  if (!ref.name) return inFile;
  return inFile.filter(
    (n) =>
      !['import', 'export', 'file'].includes(n.kind) &&
      isNamed(graph, n, ref.name) &&
      (!ref.line || n.startLine === ref.line),
  );
}

/** Both ends of an edge must exist, so that `no edge` cannot pass on an empty graph. */
function mustSelect(graph, ref) {
  const found = select(graph, ref);
  if (found.length === 0) throw new Error(`${ref.text} is not in the graph`);
  return new Set(found);
}

const routeKey = (name) =>
  name
    .replace(/(^| )\/+/, '$1')
    .replace(/\/+( |$)/, '$1')
    .trim();

/** Each gives what matched, and what came close. */
const CHECKS = {
  file: (graph, x) => ({ found: graph.files.filter((f) => f === x.file), near: graph.files }),

  symbol(graph, x) {
    const found = select(graph, x.ref).filter((n) => !x.kinds || x.kinds.includes(n.kind));
    return { found: found.map(show), near: select(graph, { ...x.ref, line: undefined }).map(show) };
  },

  edge(graph, x) {
    const [from, to] = [mustSelect(graph, x.from), mustSelect(graph, x.to)];
    const out = (x.kinds ? graph.edges.filter((e) => x.kinds.includes(e.kind)) : graph.links).filter((e) =>
      from.has(e.from),
    );
    const found = out.filter((e) => to.has(e.to) && (!x.by || (x.by.includes(e.by) && e.provenance === 'heuristic')));
    return { found: found.map(showEdge), near: out.map(showEdge) };
  },

  reach(graph, x) {
    const [from, to] = [mustSelect(graph, x.from), mustSelect(graph, x.to)];
    const flow = graph.links.filter((e) => e.kind === 'calls' || e.kind === 'references');
    const seen = new Set(from);
    for (let hop = 0; hop < REACH_HOPS; hop++) for (const e of flow.filter((e) => seen.has(e.from))) seen.add(e.to);
    const reached = [...seen].filter((n) => !from.has(n));
    return { found: reached.filter((n) => to.has(n)).map(show), near: reached.map(show) };
  },

  route(graph, x) {
    const routes = graph.nodes.filter((n) => n.kind === 'route');
    const named = routes.filter((n) => x.names.some((name) => routeKey(name) === routeKey(n.name)));
    if (!x.to || named.length === 0) return { found: named.map(show), near: routes.map((n) => `"${n.name}"`) };
    const to = mustSelect(graph, x.to);
    const out = graph.links.filter((e) => named.includes(e.from) && (e.kind === 'references' || e.kind === 'calls'));
    return { found: out.filter((e) => to.has(e.to)).map(showEdge), near: out.map(showEdge) };
  },
};

const brief = (items) =>
  [...new Set(items)]
    .slice(0, 8)
    .map((item) => `\n        ${item}`)
    .join('') || ' nothing';

/** Returns why the expectation fails, or null. */
function check(graph, x) {
  try {
    const { found, near } = CHECKS[x.verb](graph, x);
    if (x.negated) return found.length ? `found:${brief(found)}` : null;
    return found.length ? null : `missing; nearest:${brief(near)}`;
  } catch (error) {
    return error.message;
  }
}

const graphLines = (graph) => [
  ...graph.files.map((f) => `file ${f}`),
  ...graph.nodes.map(show),
  ...graph.edges.map(showEdge),
];

module.exports = { brief, check, graphLines, readGraph, show, showEdge };
