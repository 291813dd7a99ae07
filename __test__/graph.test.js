// `graph` in each format. The page is driven in Chromium, where that is installed.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { pathToFileURL } = require('node:url');
const { CodeGraph } = require('..');
const { cli, folder, has, lacks, once, sameSet, words } = require('./support');

const ODD =
  process.platform === 'win32'
    ? "odd [x] #1; &amp; 'q'"
    : 'odd "q" [x] <img src=x onerror=alert(1)> &amp; \\N `<!--<script>';
const SHOP = {
  'store/base.py': 'class Store:\n    def save(self):\n        pass\n',
  'store/sql.py':
    'from store.base import Store\n\n\nclass Sql(Store):\n    def save(self):\n        self.write()\n\n    def write(self):\n        self.write()\n',
  'shop/pay.py':
    'from store.base import Store\n\n\ndef pay(store: Store):\n    store.save()\n    store.save()\n\n\ndef guess(thing):\n    thing.save()\n',
  'shop/till.py': 'from shop.pay import pay\n\n\ndef ring():\n    pay(None)\n',
  [`${ODD}/a.py`]: 'from shop.till import ring\n',
};

const project = once(() => cli.indexed(SHOP));
const ask = async (command) => cli.ok(words(command), { cwd: await project() });
const picture = async (command) => JSON.parse(await ask(`${command} --format json`));
const arrows = ({ nodes, edges }) =>
  edges.map(
    ({ source, target, inferred }) => `${nodes[source].label} ${inferred ? '..>' : '->'} ${nodes[target].label}`,
  );

test("a symbol's callers and callees are drawn, inferred edges apart and possible ones never", async () => {
  const found = await picture('graph Sql.save');
  sameSet(arrows(found), ['ring -> pay', 'pay ..> Sql.save', 'Sql.save -> Sql.write', 'Sql.write -> Sql.write']);
  assert.deepEqual(found.omitted, { nodes: 0, edges: 0, possible: 1 });
  lacks(arrows(await picture('graph Sql.save --depth 1')), 'ring -> pay');
  has(await ask('graph Sql.save --limit 2'), 'n1 -.->|2| n0', 'Not drawn: 2 nodes, 2 edges, 1 possible call');
  has(await ask('graph Sql.save --format dot'), 'n1 -> n0 [label=2, style=dashed];');
  await assert.rejects(ask('graph save'), /exited with 1.*2 definitions.*Sql\.save/s);
  assert.equal((await picture('graph nothing')).error.type, 'SYMBOL_NOT_FOUND');
});

test("without a symbol it draws folders, a folder's parts, or the files around a file", async () => {
  has(arrows(await picture('graph')), 'shop/ -> store/');
  assert.deepEqual(arrows(await picture('graph shop')), ['till.py -> pay.py']);
  sameSet(arrows(await picture('graph shop/pay.py')), ['shop/till.py -> shop/pay.py', 'shop/pay.py -> store/base.py']);
});

test('names stay text in Mermaid and DOT', async () => {
  const labels = [...(await ask('graph')).matchAll(/^ {2}n\d+\["(.*)"\]$/gm)].map(([, label]) => label);
  for (const label of labels) assert.match(label, /^([\w ./]|#\d+;)+$/);
  const { nodes } = await picture('graph');
  const names = nodes.map(({ label }) => label);
  assert.deepEqual(
    labels.map((label) => label.replace(/#(\d+);/g, (_, code) => String.fromCodePoint(code))),
    names,
  );
  const quoted = [...(await ask('graph --format dot')).matchAll(/^ {2}n\d+ \[label=(".*")\];$/gm)];
  assert.deepEqual(
    quoted.map(([, label]) => JSON.parse(label).replaceAll('&amp;', '&')),
    names,
  );
});

test('the library gives the same data and text', async () => {
  const graph = await CodeGraph.open(await project());
  try {
    assert.deepEqual(await graph.getGraph('pay', { depth: 1 }), await picture('graph pay --depth 1'));
    assert.equal(await graph.getGraph(null, { format: 'dot' }), (await ask('graph --format dot')).trim());
    await assert.rejects(graph.getGraph('save'), { code: 'AMBIGUOUS' });
  } finally {
    graph.close();
  }
});

const executablePath = [
  process.env.CHROMIUM,
  ...process.env.PATH.split(path.delimiter).flatMap((bin) =>
    words('chromium google-chrome').map((name) => path.join(bin, name)),
  ),
].find((file) => file && fs.existsSync(file));

test(
  'the page loads nothing, and can be searched and clicked through',
  { skip: !executablePath && 'no Chromium' },
  async () => {
    const pages = folder({
      'calls.html': await ask('graph Sql.save --format html'),
      'folders.html': await ask('graph --format html'),
    });
    const browser = await require('playwright-core').chromium.launch({ executablePath });
    try {
      const page = await browser.newPage();
      const [requests, faults] = [[], []];
      page.on('request', (request) => requests.push(path.basename(request.url())));
      page.on('pageerror', (error) => faults.push(error.message));
      page.on('console', (message) => faults.push(message.text()));
      const texts = (selector) => page.locator(selector).allTextContents();

      await page.goto(pathToFileURL(path.join(pages, 'calls.html')).href);
      const left = async (name) => (await page.locator('.node', { hasText: name }).boundingBox()).x;
      assert.ok((await left('ring')) < (await left('pay')) && (await left('pay')) < (await left('Sql.save')));
      assert.deepEqual([await page.locator('.edge').count(), await page.locator('.edge.inferred').count()], [4, 1]);
      assert.deepEqual(await texts('#note'), ['Not drawn: 1 possible call']);

      await page.fill('#search', 'SQL wri');
      assert.deepEqual(await texts('.node.match'), ['Sql.write']);
      await page.locator('.node', { hasText: 'pay' }).click();
      has(await texts('#panel p'), 'function, shop/pay.py:4');
      await page.locator('#panel button', { hasText: 'ring' }).click();
      assert.deepEqual([await texts('.node.selected'), await texts('#panel button')], [['ring'], ['pay']]);

      await page.goto(pathToFileURL(path.join(pages, 'folders.html')).href);
      await page.fill('#search', 'odd');
      await page.press('#search', 'Enter');
      assert.deepEqual(await texts('#panel h2'), [
        (await picture('graph')).nodes.find(({ label }) => label.startsWith('odd')).label,
      ]);
      assert.deepEqual([requests, faults, await page.locator('img').count()], [['calls.html', 'folders.html'], [], 0]);
    } finally {
      await browser.close();
    }
  },
);
