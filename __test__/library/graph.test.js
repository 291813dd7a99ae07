// Walks and questions about structure.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { fields, has, lacks, names, sameSet, words, write } = require('../support');
const { shop } = require('../support/fixture');
const { callsOnly, indexed, members, owning, reading } = require('../support/library');

const reads = reading(shop);

reads('getCallers: one hop by default, more on request', ({ cg, id }) => {
  sameSet(callsOnly(cg.getCallers(id('normalizeEmail'))), ['login', 'lookupUser']);
  sameSet(callsOnly(cg.getCallers(id('hashSecret'), 3)), ['checkPassword', 'login', 'handleLogin']);
});

reads('getCallees; same-named functions stay apart; recursion ends', ({ cg, id }) => {
  sameSet(callsOnly(cg.getCallees(id('login'))), ['normalizeEmail', 'checkPassword']);
  assert.deepEqual(callsOnly(cg.getCallers(id('paint', 'src/views/list.ts'))), ['showList']);
  has(callsOnly(cg.getCallees(id('ping'), 50)), 'pong');
});

reads('instantiation counts as calling a class', ({ cg, id }) => {
  has(names(cg.getCallers(id('UserService'))), 'handleLogin');
});

reads('getImpactRadius: a Map keyed by id, bounded by depth', ({ cg, id }) => {
  const impact = cg.getImpactRadius(id('hashSecret'), 2);
  assert.ok(impact.nodes instanceof Map && impact.edges.length >= 2);
  assert.deepEqual(impact.roots, [id('hashSecret')]);
  assert.equal(impact.nodes.get(id('login')).name, 'login');
  lacks(members(impact), 'handleLogin');
  has(members(cg.getImpactRadius(id('hashSecret'))), 'hashSecret', 'handleLogin');
});

reads('findPath', ({ cg, id }) => {
  const hops = cg.findPath(id('handleLogin'), id('hashSecret'), ['calls']);
  assert.deepEqual(names(hops), words('handleLogin login checkPassword hashSecret'));
  assert.deepEqual([hops[0].edge, hops[1].edge.kind], [null, 'calls']);
  assert.equal(cg.findPath(id('hashSecret'), id('handleLogin')), null);
});

reads('traverse and getCallGraph', ({ cg, id }) => {
  const options = { direction: 'incoming', edgeKinds: ['calls'], maxDepth: 2, includeStart: false };
  sameSet(members(cg.traverse(id('hashSecret'), options)), ['checkPassword', 'login']);
  sameSet(members(cg.getCallGraph(id('checkPassword'), 1)), ['login', 'checkPassword', 'hashSecret']);
});

reads('getTypeHierarchy', ({ cg, id }) => {
  const hierarchy = cg.getTypeHierarchy(id('UserStore'));
  sameSet(members(hierarchy), ['UserStore', 'BaseStore', 'Directory']);
  sameSet(
    hierarchy.edges.map((edge) => edge.kind),
    ['extends', 'implements'],
  );
});

reads('getTypeHierarchy goes down as well', ({ cg, id }) =>
  has(members(cg.getTypeHierarchy(id('BaseStore'))), 'UserStore'),
);

reads('containment: getAncestors, getChildren, getContext, getNodeMetrics', ({ cg, id }) => {
  assert.deepEqual(names(cg.getAncestors(id('login'))), ['UserService', 'service.ts']);
  sameSet(names(cg.getChildren(id('UserService'))), ['login', 'checkPassword', 'openStore']);
  const context = cg.getContext(id('checkPassword'));
  assert.deepEqual(
    [context.focal.name, names(context.incomingRefs), names(context.outgoingRefs)],
    ['checkPassword', ['login'], ['hashSecret']],
  );
  fields(cg.getNodeMetrics(id('login')), { callCount: 2, callerCount: 1, childCount: 0, depth: 2 });
});

reads('findUsages and findDeadCode', ({ cg, id }) => {
  has(names(cg.findUsages(id('BaseStore'))), 'UserStore');
  has(names(cg.findDeadCode()), 'forgottenRoutine');
  lacks(names(cg.findDeadCode()), 'paint', 'showCard');
});

reads('file dependencies, dependents and cycles', ({ cg }) => {
  sameSet(cg.getFileDependencies('src/service.ts'), ['src/store.ts', 'src/text.ts']);
  sameSet(cg.getFileDependents('src/text.ts'), ['src/service.ts', 'src/store.ts']);
  assert.deepEqual(
    cg.findCircularDependencies().map((cycle) => [...cycle].sort()),
    [['src/ring/ping.ts', 'src/ring/pong.ts']],
  );
});

reads('lookups by name and in batches', ({ cg, id }) => {
  assert.equal(cg.getNodesByName('paint').length, 2);
  assert.deepEqual(names(cg.getNodesByQualifiedName('UserService::login')), ['login']);
  sameSet(names(cg.getNodesByNamePrefix('show')), ['showCard', 'showList']);
  assert.deepEqual([...cg.getNodesByIds([id('login'), 'none']).keys()], [id('login')]);
  assert.equal(cg.getOutgoingEdgesFrom([id('login'), id('checkPassword')], ['calls']).length, 3);
});

reads('an unknown id gives null or nothing; only getContext throws', async ({ cg }) => {
  assert.deepEqual([cg.getNode('none'), cg.getFile('none'), await cg.getCode('none')], [null, null, null]);
  assert.deepEqual([cg.getCallers('none'), cg.getChildren('none'), cg.getNodesInFile('none')], [[], [], []]);
  fields(cg.getImpactRadius('none'), { nodes: new Map(), edges: [], roots: [] });
  assert.throws(() => cg.getContext('none'), /not found/i);
});

reads('getCallers lists calls before imports, each node once, and never the start', ({ cg, id }) => {
  const callers = cg.getCallers(id('ping'), Infinity);
  const kinds = callers.map((link) => link.edge.kind);
  assert.ok(kinds.includes('imports') && kinds.lastIndexOf('calls') < kinds.indexOf('imports'), kinds.join());
  assert.equal(new Set(callers.map((link) => link.node.id)).size, callers.length);
  lacks(names(callers), 'ping');
});

reads("the impact of a class has its members' callers; that of a method does not climb to its class", ({ cg, id }) => {
  has(members(cg.getImpactRadius(id('UserService'), 1)), 'checkPassword', 'handleLogin');
  sameSet(members(cg.getImpactRadius(id('checkPassword'), 1)), ['checkPassword', 'login']);
});

reads('traverse keeps to its limit and kinds, and gives each edge once, between its nodes', ({ cg, id }) => {
  for (const limit of [1, 4, 1000]) {
    const { nodes, edges } = cg.traverse(id('login'), { direction: 'both', limit });
    assert.ok(limit === 1000 ? nodes.size > 10 : nodes.size === limit);
    assert.ok(edges.every((edge) => nodes.has(edge.source) && nodes.has(edge.target)));
    assert.equal(new Set(edges.map((edge) => JSON.stringify(edge))).size, edges.length);
  }
  assert.deepEqual(members(cg.traverse(id('login'), { nodeKinds: ['method'] })), ['login', 'checkPassword']);
  assert.deepEqual(names(cg.findPath(id('login'), id('login'))), ['login']);
});

owning(
  'a possible call is no edge, but keeps its target from being dead code',
  {
    'a.py':
      'class _Mailer:\n    def _deliver(self): pass\n    def _unused(self): pass\n\ndef send(target):\n    target._deliver()\n',
  },
  ({ cg, id }) => {
    assert.deepEqual([cg.getCallers(id('_deliver')), names(cg.findDeadCode(['method']))], [[], ['_unused']]);
    const uses = cg.getUnresolvedReferencesFrom(id('send'));
    fields(uses[0], {
      fromNodeId: id('send'),
      referenceName: '_deliver',
      referenceKind: 'calls',
      line: 6,
      filePath: 'a.py',
    });
    assert.deepEqual(cg.getUnresolvedReferencesInFile('a.py'), uses);
    assert.deepEqual(cg.getUnresolvedNamesAmong(['_deliver', '_unused']), new Set(['_deliver']));
  },
);

test('file cycles hold exactly the imports that lie on a cycle', async () => {
  let seed = 7;
  const random = (below) => (seed = (seed * 48271) % 2147483647) % below;
  const imports = Array.from({ length: 40 }, (_, from) =>
    [...new Set([random(40), random(60)])].filter((to) => to !== from && to < 40),
  );
  const source = (targets) => targets.map((to) => `import './m${to}';\n`).join('');
  const { cg } = await indexed(Object.fromEntries(imports.map((targets, from) => [`m${from}.ts`, source(targets)])));
  const reaches = (from, to) => {
    const seen = new Set([from]);
    for (const file of seen) imports[file].forEach((next) => seen.add(next));
    return seen.has(to);
  };
  const expected = imports.flatMap((targets, from) =>
    targets.filter((to) => reaches(to, from)).map((to) => `m${from}.ts m${to}.ts`),
  );
  const cycles = cg.findCircularDependencies();
  assert.ok(expected.length > 10 && expected.length < imports.flat().length);
  sameSet(
    new Set(cycles.flatMap((cycle) => cycle.map((file, at) => `${file} ${cycle[(at + 1) % cycle.length]}`))),
    expected,
  );
  assert.ok(cycles.every((cycle) => new Set(cycle).size === cycle.length));
});

test('answers do not depend on the order in which files and symbols arrived', async () => {
  const user = (name) => `import { core } from './core';\nexport function ${name}() { core(); }\n`;
  const files = {
    'a.ts': user('useA'),
    'core.ts': 'export function useCore() { core(); }\nexport function core() {}\n',
    'z.ts': user('useZ'),
  };
  const grown = await indexed({ 'core.ts': 'export function core() {}\n', 'z.ts': files['z.ts'] });
  write(grown.root, files);
  await grown.cg.sync();
  const answers = async ({ cg, id }) => [
    names(cg.getCallers(id('core'))),
    names(cg.getNodesByKind('function')),
    names(cg.searchNodes('use')),
    members(cg.getImpactRadius(id('core'))),
    await cg.buildContext('use core'),
  ];
  assert.deepEqual(await answers(grown), await answers(await indexed(files)));
});
