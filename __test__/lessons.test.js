// Lessons: the user's file, and the notes that end other replies.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { CodeGraph } = require('..');
const { cli, exists, fields, folder, has, lacks, read, sameSet, words, write } = require('./support');
const { connected } = require('./support/mcp');

const FILE = 'codegraph-lessons.md';
const SHOP = {
  'shop/cart.py':
    'class Cart:\n    def apply_coupon(self, coupon):\n        pass\n\n    def save(self):\n        pass\n',
  'shop/store.py': 'def save():\n    pass\n\n\ndef unrelated():\n    pass\n',
};
const RETRY = 'A retry must not apply the coupon again.';

const add = (cwd, ...args) => cli.json(['lessons', 'add', '--json', ...args], { cwd });
const list = async (cwd, ...args) => (await cli.json(['lessons', 'list', '--json', ...args], { cwd })).lessons;

test('a lesson is added without an index, listed once, and removed by its id', async () => {
  const cwd = folder(SHOP);
  has(await cli.ok(words('lessons list'), { cwd }), 'no lessons yet');
  assert.ok(!exists(cwd, FILE));
  const { lesson } = await add(cwd, RETRY, '--category', 'logic', '--about', './shop/cart.py');
  has(read(cwd, FILE), `\n- [LOGIC] ${RETRY} (about: shop/cart.py)\n`);
  has(await cli.ok(['lessons', 'add', ` ${RETRY.toUpperCase().replace(' ', '\n ')}`], { cwd }), 'duplicate', lesson.id);
  assert.equal((await add(path.join(cwd, 'shop'), `${RETRY} Ever.`)).duplicate, false);

  assert.equal((await list(cwd)).length, 2);
  for (const filter of ['--category LOGIC', '--about shop', 'EVER coupon'])
    assert.equal((await list(cwd, ...words(filter))).length, 1, filter);
  has(await cli.ok(['lessons', 'remove', lesson.id], { cwd }), RETRY);
  has((await cli.refused(['lessons', 'remove', lesson.id], { cwd })).stderr, 'no lesson has the id');
  sameSet(fs.readdirSync(cwd), ['shop', FILE]);
});

test('bad input names its cause and writes nothing', async () => {
  const cwd = await cli.indexed(SHOP);
  for (const [args, cause] of [
    [['é'.repeat(501)], '501 characters'],
    [[' \n'], 'needs a text'],
    [['x', '--category', 'two words'], 'not a category'],
    [['x', '--about', 'save'], '2 definitions'],
    [['x', '--about', 'aply_coupon'], 'Cart.apply_coupon'],
    [['x', '--about', '../outside.py'], 'not added'],
  ]) {
    has((await cli.refused(['lessons', 'add', ...args], { cwd })).stderr, cause);
  }
  assert.ok(!exists(cwd, FILE));
  await add(cwd, 'é'.repeat(500));
});

test('text and anchors that look like the line format stay as they were', async () => {
  const [text, file] = ['[X] use `a` <b> (about: not/an/anchor.py)', 'a, (b).py'];
  const cwd = folder({ [file]: '' });
  await add(cwd, text, '--about', file);
  await add(cwd, `${text} \\(about: x)`);
  const [first, second] = await list(cwd);
  fields(first, { category: 'GENERAL', text, about: [file], vanished: [] });
  fields(second, { text: `${text} \\(about: x)`, about: [] });
});

test('a file that was edited by hand keeps every byte, however it was saved', async () => {
  const text =
    '# Mine\n\nProse, café.\n\n* [perf] Cache it.\n  - a detail\n- Plain one.\n---\n- [OLD] Last, with no end';
  const saved = {
    lf: Buffer.from(text),
    crlf: Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`),
    cr: Buffer.from(text.replaceAll('\n', '\r')),
    latin1: Buffer.from(text, 'latin1'),
    utf16: Buffer.from(`\ufeff${text}`, 'utf16le'),
  };
  for (const [form, before] of Object.entries(saved)) {
    const cwd = folder({ [FILE]: before });
    const bytes = () => fs.readFileSync(path.join(cwd, FILE));
    await add(cwd, 'New.');
    const added = bytes();
    assert.deepEqual(added.subarray(0, before.length), before, form);
    const lessons = await list(cwd);
    assert.deepEqual(
      lessons.map((lesson) => `${lesson.category} ${lesson.text}`),
      ['PERF Cache it.', 'GENERAL Plain one.', 'OLD Last, with no end', 'GENERAL New.'],
    );
    await cli.ok(['lessons', 'remove', lessons[1].id], { cwd });
    const encoding = form === 'utf16' ? 'utf16le' : 'latin1';
    assert.equal(bytes().toString(encoding), added.toString(encoding).replace(/- Plain one\.(\r\n|\r|\n)/, ''), form);
  }
});

test("code-graph-llm's file is read, and additions go to ours", async () => {
  const theirs = '# Learnings\n> A quote.\n\n- [ENV] Tests need a database.';
  const cwd = folder({ 'llm-agent-project-learnings.md': theirs });
  assert.equal((await add(cwd, 'tests need a database.')).duplicate, true);
  await add(cwd, RETRY);
  assert.equal((await list(cwd)).length, 2);
  assert.equal(read(cwd, 'llm-agent-project-learnings.md'), theirs);
});

test('a link out of the project is neither read nor written', { skip: process.platform === 'win32' }, async () => {
  const [cwd, outside] = [await cli.indexed(SHOP), folder({ 'notes.md': '- [X] Private. (about: shop)\n' })];
  fs.symlinkSync(path.join(outside, 'notes.md'), path.join(cwd, FILE));
  has((await cli.refused(words('lessons add x'), { cwd })).stderr, 'not a file inside the project');
  const reply = await cli.ok(words('node apply_coupon'), { cwd });
  has(reply, 'def apply_coupon', 'Project notes are not shown');
  lacks(reply, 'Private');
});

test('twenty processes that add at once lose none', async () => {
  const cwd = folder();
  const texts = Array.from({ length: 20 }, (_, at) => `Lesson ${at}.`);
  await Promise.all(texts.map((text) => add(cwd, text)));
  sameSet(
    (await list(cwd)).map(({ text }) => text),
    texts,
  );
  assert.deepEqual(fs.readdirSync(cwd), [FILE]);
});

test('explore, node and impact end with the lessons about what they show', async () => {
  const cwd = await cli.indexed(SHOP);
  const { lesson } = await add(cwd, RETRY, '--about', 'apply_coupon');
  assert.deepEqual(lesson.about, ['shop/cart.py#Cart.apply_coupon']);
  for (const command of ['explore apply_coupon', 'node apply_coupon', 'node shop/cart.py', 'impact Cart'])
    assert.match(await cli.ok(words(command), { cwd }), /Project notes:\n> \[GENERAL\] A retry.*\n$/, command);
  for (const command of ['node Cart.save', 'impact unrelated']) lacks(await cli.ok(words(command), { cwd }), RETRY);

  write(cwd, {
    [FILE]: read(cwd, FILE) + '- One, on port:80. (about: shop/)\n- `apply_coupon` rounds.\n- Three. (about: shop)\n',
  });
  const notes = (await cli.ok(words('node apply_coupon'), { cwd })).split('Project notes:\n')[1];
  assert.match(notes, /^> .*retry.*\n> .*rounds.*\n> .*Three.*\n\+1 more/);
  // Below a file's heading, programs would take `port:80` for a symbol.
  assert.match(await cli.ok(words('impact unrelated'), { cwd }), /port:80[^]*\*\*shop\/store\.py:\*\*/);
  for (const verb of ['explore', 'node', 'impact'])
    assert.ok(Buffer.byteLength(await cli.ok([verb, 'apply_coupon', '--budget', '450'], { cwd })) <= 450, verb);
});

test('vanished anchors are marked, and no other command touches the file', async () => {
  const cwd = await cli.indexed(SHOP);
  await add(cwd, RETRY, ...words('-a Cart.apply_coupon -a Cart.save -a shop/store.py'));
  write(cwd, { 'shop/cart.py': SHOP['shop/cart.py'].replace('apply_coupon', 'redeem') });
  fs.rmSync(path.join(cwd, 'shop/store.py'));
  assert.deepEqual((await list(cwd))[0].vanished, ['shop/cart.py#Cart.apply_coupon', 'shop/store.py']);
  has(await cli.ok(words('lessons list --about apply_coupon'), { cwd }), 'shop/store.py [vanished]');
  const before = read(cwd, FILE);
  for (const command of ['index --force', 'uninstall --yes --location local', 'uninit --force'])
    await cli.ok(words(command), { cwd });
  assert.equal(read(cwd, FILE), before);
});

test('the tool adds and lists, with or without an index', async () => {
  for (const cwd of [folder(SHOP), await cli.indexed(SHOP)]) {
    await connected({ cwd }, async (client) => {
      const tool = (await client.tools()).find(({ name }) => name === 'codegraph_lessons');
      assert.equal(tool.annotations.readOnlyHint, false);
      has(await client.text('lessons', { add: RETRY, about: 'shop/cart.py#Cart.save, shop/store.py' }), 'Added');
      assert.equal(
        await client.text('lessons', { query: 'retry' }),
        (await cli.ok(words('lessons list'), { cwd })).trim(),
      );
      assert.equal(
        (await client.call('lessons', { add: 'x'.repeat(501) })).structuredContent.error.type,
        'INVALID_INPUT',
      );
      assert.equal((await client.call('lessons', { add: 'x', projectPath: path.join(cwd, 'typo') })).isError, true);
    });
    assert.deepEqual((await list(cwd))[0].about, ['shop/cart.py#Cart.save', 'shop/store.py']);
  }
});

test('the library adds, lists and removes, unless it is read-only', async () => {
  const cwd = await cli.indexed(SHOP);
  const [graph, reader] = [await CodeGraph.open(cwd), await CodeGraph.open(cwd, { readOnly: true })];
  try {
    const { lesson } = await graph.addLesson(RETRY, { category: 'logic', about: 'apply_coupon' });
    assert.deepEqual((await reader.getLessons({ about: 'Cart' })).lessons, await list(cwd));
    await assert.rejects(reader.removeLesson(lesson.id), { code: 'INVALID_INPUT' });
    assert.deepEqual(await graph.removeLesson(lesson.id), lesson);
  } finally {
    graph.close();
    reader.close();
  }
});

test('a wrapped lesson is one, and a list in code or in a comment is none', async () => {
  const others = '```\n- in code\n```\n<!--\n- put aside\n-->\n<!-- never closed\n- last\n';
  const cwd = folder({ [FILE]: `- [A] first line\n  and its end\n${others}` });
  const { lessons } = await cli.json(words('lessons list --json'), { cwd });
  assert.deepEqual(
    lessons.map((lesson) => lesson.text),
    ['first line and its end', 'last'],
  );
  await cli.ok(['lessons', 'remove', lessons[0].id], { cwd });
  assert.equal(read(cwd, FILE), others);
});
