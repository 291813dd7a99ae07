// What `explore` finds for a task, and how it spends its budget.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { cli, has, lacks, once } = require('./support');

const many = (count, line) => Array.from({ length: count }, (_, n) => line(n)).join('');

const PROJECT = {
  'post/parcel.py': `from post.steps import weigh


def ship_parcel(item):
    return weigh(item)
`,
  'post/steps.py': `def weigh(item):
    return tare(item)


def tare(item):
    return item.gross - item.box


def unrelated(item):
    return item.colour
`,
  'post/expiry.py': '"""A TTL is a total time limit."""\n',
  'post/cache.py': 'def drop_old(entry):\n    return entry.age > entry.ttl\n',
  'post/manual.py': 'def print_doc(page):\n    return page.doc\n',
  'post/orders.py': 'def cancel():\n    """Starts deleting order contents."""\n',
  'post/customs.py': `def declare(form):
${many(300, (n) => `    form.first_${n} = ${n}\n`)}    if form.tariff:
        raise ValueError("embargoed destination")
${many(300, (n) => `    form.last_${n} = ${n}\n`)}`,
  'tests/test_parcel.py': 'from post.parcel import ship_parcel\n\n\ndef test_it():\n    ship_parcel(1)\n',
};

const project = once(() => cli.indexed(PROJECT));
const explore = async (query, ...flags) => cli.ok(['explore', query, ...flags], { cwd: await project() });

test('the steps of a chain are shown, though they have none of the words', async () => {
  const reply = await explore('How is a parcel shipped?');
  has(reply, '-> weigh (parcel.py:5) -> tare (steps.py:2)', 'item.gross - item.box');
  lacks(reply, 'unrelated');
});

test('initials find an acronym only where the project spells it out', async () => {
  has(await explore('what enforces the total time limit'), 'entry.age > entry.ttl');
  const reply = await explore('deleting order contents');
  has(reply, 'def cancel');
  lacks(reply, 'print_doc');
});

test('a long function gives its declaration and the part that matches', async () => {
  const reply = await explore('shipping fails with "embargoed destination"');
  has(reply, 'declare (part of 1-603)', '1\tdef declare(form):', '303\t        raise ValueError', 'form.last_0 ');
  lacks(reply, 'form.first_0 ', 'form.last_299');
});

test('a line of a stack trace picks the function around it', async () => {
  for (const frame of [
    'File "/srv/app/post/steps.py", line 10, in <lambda>',
    'at <anonymous> (C:\\app\\post\\steps.py:10:3)',
    'crash at steps.py:10',
  ]) {
    has(await explore(frame), '10\t    return item.colour');
    assert.match(await explore(frame, '--budget', '200'), /one:\nunrelated post\/steps\.py:9-10/, frame);
  }
  assert.doesNotMatch(await explore('File "/lib/other/steps.py", line 10', '--budget', '200'), /one:\nunrelated/);
});

test('a query that is empty, huge or matches nothing gets a short reply', async () => {
  const empty = await cli.run(['explore', ' '], { cwd: await project() });
  assert.match(empty.stdout + empty.stderr, /^.{10,200}\n(.{0,200}\n)?$/);
  for (const query of ['zzqx vvqk', many(9_000, (n) => `zq${n}x `), 'q'.repeat(100_000)]) {
    const reply = await explore(query);
    assert.ok(reply.length <= 6_000, `${reply.length} bytes`);
    assert.match(reply, /^Nothing in the index matches|^The match for .* is weak/);
  }
});

test('a certain caller is not also a possible caller of the same definition', async () => {
  const cwd = await cli.indexed({
    'go.mod': 'module example.com/twins\n',
    'open_linux.go': '//go:build linux\n\npackage twins\n\nfunc open() {}\n',
    'open_windows.go': '//go:build windows\n\npackage twins\n\nfunc open() {}\n',
    'use.go': 'package twins\n\nfunc use() { open() }\n',
  });
  const { definitions } = JSON.parse(await cli.ok(['callers', 'open', '--json'], { cwd }));
  assert.deepEqual(
    definitions.map(({ total, possibleTotal }) => total + possibleTotal),
    [1, 1],
  );
});

test('a method with a computed name is not said to have no callers', async () => {
  const cwd = await cli.indexed({
    'pool.js': 'class Pool {\n  [kPick]() {}\n  [kDrop]() {}\n  run(other) { other[kPick](); }\n}\n',
  });
  has(await cli.ok(['callers', 'Pool.[kPick]'], { cwd }), '1 possible', 'Pool.run');
  has(await cli.ok(['callers', 'Pool.[kDrop]'], { cwd }), 'ask for the callers of `kDrop`');
});
