// `refs`, `deps`, `todos` and `dead`, on the command line, in the server and in the library.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { CodeGraph } = require('..');
const { cli, has, lacks, once, words } = require('./support');
const { connect } = require('./support/mcp');

const PROJECT = {
  'shop/__init__.py': 'from shop.cart import offered\n',
  'shop/cart.py': `def total(items):
    # TODO: round per line
    return "FIXME is no comment here, and TODOS is no tag"


def offered():
    pass


def forgotten(n):
    return forgotten(n - 1)


def tested():
    pass


def by_name():
    pass


def as_value():
    pass


@register
def decorated():
    pass


def main():
    getattr(hooks, "by_name")(as_value)
`,
  'shop/pay.py': 'from shop.cart import total\n\n\ndef pay(items):\n    return total(items)\n',
  'shop/till.py': 'from shop.pay import pay\n\npay([])\nrun(lambda thing: thing.total())\n',
  'web/wrap.js': 'function wrap() {\n  return function wrapped() {};\n}\nwrap();\n',
  'web/old.go': 'package web\n\n/* Old.\n   Deprecated: use New. */\nvar Old = 1 // todo in lower case\n',
  'tests/test_cart.py': 'from shop.cart import tested\n\n\ndef test_it():\n    tested()\n',
};

const project = once(() => cli.indexed(PROJECT));
const ask = async (command) => cli.ok(words(command), { cwd: await project() });
const json = async (command) => JSON.parse(await ask(`${command} --json`));

test('refs lists each use with its relation, and possible ones apart', async () => {
  has(
    await ask('refs total'),
    '2 certain uses, 1 possible',
    'shop/pay.py:1 [imports]: from shop.cart import total',
    'shop/pay.py:5 pay [calls]: return total(items)',
    'possible (only the name matches):\n  shop/till.py:4',
  );
  lacks(await ask('refs total --certain'), 'till.py');
  lacks(await ask('refs total --relation imports'), '[calls]', 'till.py');
  has(await ask('refs total --limit 1'), '+1 more (from `offset` 1)');
  has(await ask('refs totl'), 'No symbol is named');
});

test('deps goes both ways, and says by which file', async () => {
  has(await ask('deps pay.py'), 'uses 1 file:\n  shop/cart.py', 'is used by 1 file:\n  shop/till.py');
  has(await ask('node shop/pay.py'), 'Used by 1 file: shop/till.py\nUses 1 file: shop/cart.py');
  lacks(await ask('deps shop/till.py'), 'shop/cart.py');
  has(await ask('deps shop/till.py --depth 2'), 'shop/cart.py (via shop/pay.py)');
  assert.equal((await json('deps nowhere.py')).error.type, 'FILE_NOT_INDEXED');
});

test('todos finds upper-case tags, in comments only', async () => {
  const [{ id: symbolId }] = (await json('refs total')).targets;
  assert.deepEqual((await json('todos')).todos, [
    { tag: 'TODO', text: 'TODO: round per line', filePath: 'shop/cart.py', line: 2, symbol: 'total', symbolId },
    { tag: 'DEPRECATED', text: 'Deprecated: use New.', filePath: 'web/old.go', line: 4 },
  ]);
  for (const command of ['todos web', 'todos --tag deprecated']) assert.equal((await json(command)).total, 1);
  has(await ask('todos shpo'), 'No indexed file is under `shpo`');
  await cli.refused(words('todos --tag LATER'), { cwd: await project() });
});

test('dead keeps its three groups apart, and any doubt spares a symbol', async () => {
  const groups = Object.entries(await json('dead')).map(([group, { symbols }]) => [group, symbols.map((s) => s.name)]);
  assert.deepEqual(Object.fromEntries(groups), {
    unused: ['forgotten'],
    onlyTested: ['tested'],
    unusedExports: ['offered'],
  });
});

test('the library and the server give the same answers', async () => {
  const graph = await CodeGraph.open(await project());
  try {
    assert.deepEqual(await graph.getReferences('total', { certain: true }), await json('refs total --certain'));
    assert.deepEqual(await graph.getDependencies('till.py', { depth: 2 }), await json('deps till.py --depth 2'));
    assert.deepEqual(await graph.getTodos({ dir: 'web' }), await json('todos web'));
    assert.deepEqual(await graph.getDeadCode(), await json('dead'));
    await assert.rejects(graph.getReferences('totl'), { code: 'SYMBOL_NOT_FOUND' });
  } finally {
    graph.close();
  }
  const client = await connect({ args: ['--path', await project()] });
  for (const [tool, args, command] of [
    ['callers', { symbol: 'total', relation: 'all' }, 'refs total'],
    ['search', { query: '.', mode: 'todo' }, 'todos'],
    ['search', { query: 'DEPRECATED', mode: 'todo' }, 'todos --tag DEPRECATED'],
    ['search', { query: 'shop', mode: 'dead' }, 'dead shop'],
    ['search', { mode: 'dead' }, 'dead'],
  ]) {
    assert.equal(await client.text(tool, args), (await ask(command)).trimEnd());
  }
});

test('refs takes a name with an arity', async () => {
  const cwd = await cli.indexed({ 'desk.erl': '-module(desk).\nlend(_) -> ok.\nopen() -> lend(1).\n' });
  has(await cli.ok(['refs', 'desk:lend/1'], { cwd }), 'desk.erl:3');
});
