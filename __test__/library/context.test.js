// Code, and the context of a task.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { fields, has, lacks, names, sameSet, typed, words } = require('../support');
const { shop, sources } = require('../support/fixture');
const { members, owning, reading } = require('../support/library');

const reads = reading(shop);

reads('getCode resolves to whole lines', async ({ cg, id }) => {
  const pending = cg.getCode(id('checkPassword'));
  assert.ok(pending instanceof Promise);
  assert.equal(await pending, sources['src/service.ts'].split('\n').slice(9, 12).join('\n'));
});

reads('buildContext gives Markdown, with code unless told not to', async ({ cg }) => {
  const body = 'return this.checkPassword(address, secret);';
  has(
    await cg.buildContext('fix login bug', { maxNodes: 20, includeCode: true, format: 'markdown' }),
    'src/service.ts:5',
    '```typescript',
    body,
  );
  const outline = await cg.buildContext({ title: 'fix login bug' }, { includeCode: false });
  has(outline, 'src/service.ts:5');
  lacks(outline, body);
});

reads('buildContext gives JSON as a string', async ({ cg }) => {
  const context = JSON.parse(
    await cg.buildContext({ title: 'login', description: 'fails' }, { format: 'json', maxNodes: 3, maxCodeBlocks: 1 }),
  );
  assert.equal(context.query, 'login: fails');
  has(names(context.entryPoints), 'login');
  has(context.relatedFiles, 'src/service.ts');
  assert.ok(context.nodes.length <= 3 && Array.isArray(context.edges));
  fields(context.stats, { nodeCount: context.nodes.length, codeBlockCount: 1 });
  typed(context.codeBlocks[0], 'string', 'content filePath language nodeName nodeKind');
});

reads('findRelevantContext', async ({ cg, id }) => {
  const subgraph = await cg.findRelevantContext('checkPassword');
  has(subgraph.roots, id('checkPassword'));
  has(members(subgraph), 'hashSecret', 'login');
});

reads('any other format, even undefined, gives the object', async ({ cg, id }) => {
  const context = await cg.buildContext('checkPassword', { format: undefined });
  fields(context.subgraph, { roots: context.entryPoints.map((node) => node.id), confidence: 'high' });
  fields(context.codeBlocks[0], { node: context.subgraph.nodes.get(id('checkPassword')), startLine: 10, endLine: 12 });
});

reads('a long block is cut after a whole line, and says so', async ({ cg }) => {
  const { codeBlocks } = await cg.buildContext('login', { format: 'object', maxCodeBlockSize: 100 });
  fields(codeBlocks[0], { content: sources['src/service.ts'].split('\n')[4], endLine: 5, truncated: true });
  has(await cg.buildContext('login', { maxCodeBlockSize: 100 }), 'Truncated at line 5');
});

reads('no identifier that the task spells out is dropped', async ({ cg, id }) => {
  const named = words('hashSecret add_tax pickPort tile_area');
  const { roots } = await cg.findRelevantContext(`why do ${named.join(', ')} and Gear::ratio disagree?`, {
    searchLimit: 1,
  });
  sameSet(
    roots,
    [...named, 'ratio'].map((name) => id(name)),
  );
});

reads('depth, kinds and seed names shape the subgraph', async ({ cg, id }) => {
  const around = async (options) =>
    members(await cg.findRelevantContext('checkPassword', { searchLimit: 1, ...options }));
  assert.deepEqual(await around({ traversalDepth: 0 }), ['checkPassword']);
  assert.deepEqual(await around({ edgeKinds: ['contains'] }), ['checkPassword', 'UserService']);
  assert.deepEqual(await around({ nodeKinds: ['method'] }), ['checkPassword', 'login']);
  assert.deepEqual(await around({ maxNodes: 0 }), []);
  assert.deepEqual((await cg.findRelevantContext('', { seedNames: ['halve'] })).roots, [id('halve')]);
});

reads('a task that matches nothing says so', async ({ cg }) => {
  fields(await cg.findRelevantContext('zzzqqq "(*'), { nodes: new Map(), roots: [], confidence: 'low' });
  has(await cg.buildContext('zzzqqq'), 'Nothing in the index matches');
});

owning(
  'code is found by what it says, and the product before its tests',
  {
    'pay.py':
      'def settle(order):\n    raise ValueError("coupon applied twice on retry")\n\ndef ship(order):\n    pass\n',
    'test_pay.py': 'def test_coupon_applied_twice_on_retry():\n    pass\n',
  },
  async ({ cg, id }) => {
    assert.equal((await cg.findRelevantContext('why are coupons applying twice when retried')).roots[0], id('settle'));
  },
);

owning(
  'a fence in the source does not end its block',
  { 'a.py': 'def fenced():\n    return """\n````\n# not a heading\n"""\n' },
  async ({ cg }) => {
    has(await cg.buildContext('fenced'), '\n`````python\ndef fenced():', '"""\n`````\n');
  },
);

owning(
  'getCode gives LF lines, and null once the file is gone',
  { 'a.py': '\ufeffdef f():\r\n    pass\r\n' },
  async ({ cg, root, id }) => {
    assert.equal(await cg.getCode(id('f')), 'def f():\n    pass');
    fs.rmSync(path.join(root, 'a.py'));
    assert.equal(await cg.getCode(id('f')), null);
  },
);
