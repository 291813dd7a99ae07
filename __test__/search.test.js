// Search by signature and by concept.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { CodeGraph } = require('..');
const { cli, has, lacks, names, once, sameSet, words } = require('./support');
const { connected } = require('./support/mcp');

const project = once(() =>
  cli.indexed({
    'pay.py': `def charge(order: Order, tries: int) -> bool:
    """Retry when the bank declines a card."""


def locate(at: Point) -> list[Order]:
    pass
`,
    'pay.ts': 'export function each(visit: (order: Order) => boolean, n = 1): Promise<Order> {}\n',
    'pay.go': 'package pay\n\nfunc Parse(text string, base int) (*Order, error) {}\n',
    'Pay.java': 'class Pay {\n  int count(List<Order> orders) {}\n}\n',
  }),
);
const ask = async (command) => cli.ok(words(command), { cwd: await project() });
const found = async (query) => names(JSON.parse(await ask(`query --json ${query}`)));

test('param: and returns: match whole words of their own part of a signature', async () => {
  for (const [query, expected] of [
    ['param:order', 'charge each count'],
    ['param:int', 'charge Parse'],
    ['param:int param:Order', 'charge'],
    ['returns:Order', 'locate each Parse'],
    ['returns:bool returns:int', 'charge count'],
    ['returns:Promise<Order>', 'each'],
    ['parse returns:error', 'Parse'],
  ]) {
    sameSet(await found(query), words(expected));
  }
  assert.deepEqual(await found('parse returns:bool'), []);
});

test('a concept finds code by what it says, under the same filters, on every front', async () => {
  const question = 'retrying declined cards';
  assert.equal((await found(`--concept ${question}`))[0], 'charge');
  assert.deepEqual(await found('--concept order lang:go'), ['Parse']);
  has(await ask('query --concept bank holiday weather forecast parade'), 'is weak');
  await connected({ cwd: await project() }, async (client) => {
    const text = await client.text('search', { query: question, mode: 'concept' });
    has(text, '**charge** (function)\npay.py:1');
    lacks(text, 'Retry when');
  });
  const graph = await CodeGraph.open(await project());
  try {
    assert.deepEqual(await graph.searchConcept(question), JSON.parse(await ask(`query --json --concept ${question}`)));
  } finally {
    graph.close();
  }
});

test('a name or a path is found as people type it', async () => {
  const cwd = await cli.indexed({
    'Cargo.toml': '[package]\nname = "yard-core"\n',
    'src/lib.rs': 'mod pack;\npub fn run() {}\n',
    'src/pack/mod.rs': 'pub fn run() {}\n',
    'tools/src/main.rs': 'fn run() {}\n',
  });
  const files = async (query) =>
    JSON.parse(await cli.ok(['query', '--json', query], { cwd })).map(({ node }) => node.filePath);
  assert.equal((await files('pack::run'))[0], 'src/pack/mod.rs');
  sameSet(await files('run path:./src'), ['src/lib.rs', 'src/pack/mod.rs']);
  sameSet(await files('run path:src/*/*.rs'), ['src/pack/mod.rs']);
  has(await cli.ok(['callers', 'yard_core::pack::run'], { cwd }), 'src/pack/mod.rs');
});
