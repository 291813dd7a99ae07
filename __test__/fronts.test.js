// A question has one definition and one answer, whether the library, the command line or the server is asked.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { CodeGraph } = require('..');
const { generated } = require('../scripts/generate');
const { cli, fields, has, lacks, names, once, read, sameSet, words, write } = require('./support');
const { members, owning, reading } = require('./support/library');
const { connect, connected } = require('./support/mcp');

const numbered = (line) => [1, 2, 3, 4, 5].map(line).join('');
const shop = {
  'store.ts': `export abstract class Store { abstract save(): void }
export class SqlStore extends Store { save() {} }
`,
  'checkout.ts': `import { Store } from './store';
export function submit(store: Store) { store.save(); }
export function guess(thing) { thing.save(); }
`,
  'tax.ts': 'export function rate() {}\n',
  ...Object.fromEntries(
    [1, 2, 3, 4, 5].flatMap((n) => [
      [`user${n}.ts`, `import { rate } from './tax';\n// TODO: item ${n}\nexport function user${n}() { rate(); }\n`],
      [`user${n}.test.ts`, `import { user${n} } from './user${n}';\nuser${n}();\n`],
    ]),
  ),
  'chain.ts': `${numbered((n) => `export function step${n}() { step${n + 1}(); }\n`)}export function step6() {}\n`,
  'spare.ts': `export {};\n${numbered((n) => `function spare${n}() {}\n`)}`,
};
const reads = reading(shop);
const project = once(() => cli.indexed(shop));
const run = async (args) => cli.ok(args, { cwd: await project() });

test('the generated files are current; `npm run generate` writes them', async () => {
  const files = await generated();
  assert.equal(files.size, 2);
  for (const [file, text] of files) assert.equal(fs.readFileSync(file, 'utf8').replaceAll('\r\n', '\n'), text, file);
});

/** For each question: its command, the same arguments for the library, and the list that a page is a part of. */
const QUESTIONS = {
  map: ['', {}, (answer) => answer.files],
  explore: ['step1 step2 step3 step4', { query: 'step1 step2 step3 step4' }, (answer) => answer.symbols],
  query: ['step', { query: 'step' }, (answer) => answer],
  node: ['submit', { symbol: 'submit', includeCode: true }],
  callers: ['rate', { symbol: 'rate' }, (answer) => answer.callers],
  callees: ['submit', { symbol: 'submit' }],
  trace: ['step1 step6', { from: 'step1', to: 'step6' }, (answer) => answer.path],
  impact: ['rate', { symbol: 'rate' }, (answer) => answer.affected],
  refs: ['rate', { symbol: 'rate' }, (answer) => answer.definitions[0].references],
  deps: ['tax.ts', { file: 'tax.ts' }, (answer) => answer.usedBy.files],
  todos: ['', {}, (answer) => answer.todos],
  dead: ['', {}, (answer) => answer.unused.symbols],
  affected: ['tax.ts', { files: ['tax.ts'] }, (answer) => answer.affectedTests],
  context: ['submit', { task: 'submit' }],
  graph: ['rate', { subject: 'rate' }],
  files: ['', {}, (answer) => answer],
};

for (const [name, [given, args, listOf]] of Object.entries(QUESTIONS)) {
  test(`${name} has one answer, in pages and within a budget`, async () => {
    const command = [name, ...given.split(' ').filter(Boolean)];
    const whole = JSON.parse(await run([...command, '--json']));
    const page = JSON.parse(await run([...command, ...words('--json --limit 2 --offset 1')]));
    const cg = await CodeGraph.open(await project(), { readOnly: true });
    try {
      assert.deepEqual(await cg.ask(name, args), whole);
      assert.deepEqual(await cg.ask(name, { ...args, limit: 2, offset: 1 }), page);
    } finally {
      cg.close();
    }
    if (listOf) {
      assert.ok(listOf(whole).length > 3);
      assert.deepEqual(listOf(page), listOf(whole).slice(1, 3));
    }
    assert.ok(Buffer.byteLength(await run([...command, '--budget', '90'])) <= 90);
    const most = String(2n ** 64n - 1n);
    await run([...command, '--offset', most, '--limit', most]);
  });
}

test('a page of text counts what follows it, and is the same from the server', async () => {
  const text = await run(words('callers rate --limit 2 --offset 1'));
  has(text, '5 calls', '- user2', '- user3', '+2 more');
  lacks(text, '- user1', '- user4');
  await connected({ cwd: await project() }, async (client) => {
    assert.equal(await client.text('callers', { symbol: 'rate', limit: '2', offset: '1' }), text.trimEnd());
  });
});

test('the structured part of a reply holds its text', async () => {
  const client = await connect({ cwd: await project() });
  for (const [tool, args] of [['status'], ['callers', { symbol: 'submitt' }], ['callers', {}]]) {
    const reply = await client.call(tool, args);
    assert.equal(reply.structuredContent.text, reply.text);
  }
  await client.close();
});

test('every front names the files that were not read, within the budget', async () => {
  const root = await cli.indexed({ ...shop, 'huge.ts': `// ${'x'.repeat(1 << 20)}\n` });
  has((await cli.run(words('impact rate'), { cwd: root })).stderr, 'huge.ts');
  has((await cli.json(words('impact rate --json'), { cwd: root })).notices[0], 'huge.ts');
  await connected({ cwd: root }, async (client) => {
    const text = await client.text('impact', { symbol: 'rate', budget: 300 });
    has(text, 'huge.ts', 'rate tax.ts:1');
    assert.ok(Buffer.byteLength(text) <= 300);
  });
});

reads('the callers of an override are those that `callers` finds', async ({ cg, id }) => {
  const [save] = cg.getNodesByQualifiedName('SqlStore::save');
  const callers = cg.getCallers(save.id);
  assert.deepEqual(names(callers), ['submit']);
  fields(callers[0].edge, { source: id('submit'), target: save.id, kind: 'calls', line: 2, provenance: 'heuristic' });
  fields((await cg.ask('callers', { symbol: save.id })).callers[0], { id: id('submit') });
  fields(cg.getPossibleCallers(save.id)[0], { id: id('guess'), line: 3, calls: 'save' });
  assert.deepEqual(cg.getPossibleCallers('none'), []);
  for (const graph of [cg.getImpactRadius(save.id), cg.getCallGraph(save.id)]) {
    sameSet(members(graph), ['save', 'submit']);
    assert.ok(graph.edges.every((edge) => graph.nodes.has(edge.source) && graph.nodes.has(edge.target)));
  }
});

reads('`ask` names what it does not know', async ({ cg }) => {
  await assert.rejects(cg.ask('calers', {}), { code: 'INVALID_INPUT', message: /callers/ });
  await assert.rejects(cg.ask('callers'), { code: 'INVALID_INPUT', message: /`symbol`/ });
  await assert.rejects(cg.ask('todos', { limit: -1 }), { code: 'INVALID_INPUT', message: /`limit`.*a count/ });
  await assert.rejects(cg.ask('callers', { symbol: 'nothing' }), { code: 'SYMBOL_NOT_FOUND' });
});

/** For each file, a base whose `save` is called plainly by `plain`, and as the base's own by `direct`. */
const HEIRS = {
  'a.py': `class Base:
    def save(self): pass
class Other(Base):
    def save(self): pass
class Heir(Base):
    def save(self): super(Heir, self).save()
    def direct(self): Base.save(self)
def plain(base: Base): base.save()
`,
  'a.ts': `class Base { save() {} }
class Other extends Base { save() {} }
class Heir extends Base { save() { super.save(); } direct() { super.save(); } }
function plain(base: Base) { base.save(); }
`,
  'a.rb': `class Base
  def save; end
  def plain; save; end
end
class Other < Base
  def save; end
end
class Heir < Base
  def save; super; end
end
`,
  'a.cs': `class Base { public virtual void save() {} }
class Other : Base { public override void save() {} }
class Heir : Base { public override void save() { base.save(); } void direct() { base.save(); } }
class Use { void plain(Base parent) { parent.save(); } }
`,
  'a.php': `<?php
class Base { function save() {} }
class Other extends Base { function save() {} }
class Heir extends Base { function save() { parent::save(); } function direct() { parent::save(); } }
function plain(Base $base) { $base->save(); }
`,
  'a.cpp': `struct Base { virtual void save() {} };
struct Other : Base { void save() override {} };
struct Heir : Base { void save() override { Base::save(); } void direct() { Base::save(); } };
void plain(Base& base) { base.save(); }
`,
  'A.java': `class Base { void save() {} }
class Other extends Base { void save() {} }
class Heir extends Base { void save() { super.save(); } void direct() { super.save(); } }
class Use { void plain(Base base) { base.save(); } }
`,
};

owning("a call of the base's own method reaches no override", HEIRS, ({ cg }) => {
  const overrides = cg.getNodesByQualifiedName('Other::save');
  assert.equal(overrides.length, Object.keys(HEIRS).length);
  for (const { id, filePath } of overrides) assert.deepEqual(names(cg.getCallers(id)), ['plain'], filePath);
});

owning(
  'findDeadCode spares what a runtime or a dependency may reach',
  {
    'main.c': 'static void truly_unused(void) {}\nint main(void) { return 0; }\n',
    'box.py': 'class _Box:\n    def __len__(self):\n        return 0\n\n_Box()\n',
    'models.py': `from django.db import models
from kit import Registry

class Logs:
    def _check_fields(self): pass

class Order(Logs, models.Model):
    pass

class Invoice(
    models.Model,
):
    pass

class Refund(Order):
    pass

class Plugin(metaclass=Registry):
    pass

class Plain:
    pass

class Forgotten(Plain):
    pass
`,
    'Job.java': 'interface Mine {}\nclass Job implements Mine, org.kit.Runner {}\nclass Idle<T> implements Mine {}\n',
    'job.rb': 'module Mine; end\nclass Worker\n  include Mine\n  include Sidekiq::Job\nend\n',
  },
  async ({ cg }) => {
    const { unused, unusedExports } = await cg.getDeadCode();
    sameSet(names([...unused.symbols, ...unusedExports.symbols]), words('truly_unused Forgotten Idle'));
    assert.deepEqual(names(cg.findDeadCode()), names(unused.symbols));
    has(names(cg.findDeadCode()), 'truly_unused');
  },
);

owning(
  'after an edit, the library shows no other lines under a name',
  { 'cart.py': 'def total():\n    return other()\n\ndef other():\n    return "its own body"\n' },
  async ({ cg, id, root }) => {
    write(root, { 'cart.py': `import os\nimport re\nimport sys\n${read(root, 'cart.py')}` });
    assert.equal(await cg.getCode(id('other')), 'def other():\n    return "its own body"');
    has(await cg.buildContext('other'), '#### other (cart.py:7)\n\n```python\ndef other():');
    assert.equal((await cg.getReferences('other')).definitions[0].references[0].text, undefined);

    fs.writeFileSync(path.join(root, 'cart.py'), '\n\n\ndef stranger():\n    pass\n');
    assert.equal(await cg.getCode(id('other')), null);
    lacks(await cg.buildContext('other'), 'stranger');
    fields((await cg.ask('node', { symbol: 'stranger' })).definitions[0].node, { startLine: 4 });
  },
);

owning(
  'the frameworks that are reported include those that nothing imports',
  {
    Gemfile: "gem 'rails'\n",
    'config/routes.rb': "Rails.application.routes.draw do\n  get 'beds', to: 'beds#index'\nend\n",
    'app/controllers/beds_controller.rb': 'class BedsController < ApplicationController\n  def index; end\nend\n',
    'tools/app.py': 'from flask.views import View\nimport djangology\n',
  },
  ({ cg }) => assert.deepEqual(cg.getDetectedFrameworks(), ['flask', 'rails']),
);
