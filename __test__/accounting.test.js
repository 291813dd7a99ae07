// Every line with a name is accounted for, and "none" and "dead" are said only when they are true.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { CodeGraph } = require('..');
const { cli, has, lacks, sleep, write } = require('./support');

async function asking(files) {
  const cwd = await cli.indexed(files);
  return (...args) => cli.ok(args, { cwd });
}

test('files that are not parsed, or too large, count as text', async () => {
  const ask = await asking({
    'helpers.rb': 'def tree_label; end\n',
    'views/tree.haml': '%p= tree_label\n',
    'menu.xml': '<item action="tree_label"/>\n',
    'tools.py': 'def prune_beds():\n    pass\n\ndef near():\n    prune_beds()\n\ndef truly_unused():\n    pass\n',
    'bin/prune': 'prune_beds()\n',
    'large.py': `${'# a line of padding\n'.repeat(60_000)}prune_beds()\n`,
    'NOTES.md': 'See truly_unused.\n',
    '.gitignore': 'private.txt\n',
    'private.txt': 'prune_beds\n',
  });
  for (const verb of ['callers', 'refs', 'impact']) {
    has(await ask(verb, 'tree_label'), 'views/tree.haml:1', 'menu.xml:1');
    const reply = await ask(verb, 'prune_beds');
    has(reply, 'bin/prune:1', 'large.py:60001');
    lacks(reply, 'private.txt');
  }
  has(await ask('impact', 'prune_beds'), "(all the project's text was searched)");
  lacks(await ask('impact', 'tools.py'), 'was searched');
  const dead = await ask('dead');
  has(dead, 'truly_unused');
  lacks(dead, 'tree_label');
});

test('text is found in each of many folders, by the ignore rules above it', async () => {
  const folders = Array.from({ length: 1100 }, (_, number) => `jobs/${number}`);
  const ask = await asking({
    ...Object.fromEntries(folders.map((folder) => [`${folder}/run.txt`, 'rest\n'])),
    'tools.py': 'def prune_beds():\n    pass\n',
    'jobs/.gitignore': 'private.txt\n',
    'jobs/0/run.txt': 'prune_beds\n',
    'jobs/999/run.txt': 'prune_beds\n',
    'jobs/999/private.txt': 'prune_beds\n',
  });
  const reply = await ask('callers', 'prune_beds');
  has(reply, 'jobs/0/run.txt:1', 'jobs/999/run.txt:1');
  lacks(reply, 'private.txt');
});

test('a plan has the calls of every override, and a field its lookups and clients', async () => {
  const ask = await asking({
    'entity.php':
      '<?php\nabstract class Entity { abstract function url(); }\nfunction link_to(Entity $any) { return $any->url(); }\n',
    'page.php': '<?php\nclass Page extends Entity { function url() { return "/p"; } }\n',
    'menu.php': '<?php\nfunction menu(Page $page) { return $page->url(); }\n',
    'other.php': '<?php\nclass Link { function url() {} }\n',
    'models.py': 'from django.db import models\n\nclass Bed(models.Model):\n    is_shaded = models.BooleanField()\n',
    'views.py': 'def shaded(Plant):\n    return Plant.objects.filter(bed__is_shaded=True)\n',
    'ui/bed.ts': 'export interface Bed { is_shaded: boolean }\nexport const shade = (form) => form.isShaded;\n',
  });
  const plan = await ask('impact', 'Entity.url');
  has(plan, 'entity.php:3', 'page.php:2', 'menu.php:2', '1 known to mean something else');
  lacks(plan, 'other.php');
  has(await ask('impact', 'models.py#Bed.is_shaded'), 'views.py:2', 'ui/bed.ts:1:', 'ui/bed.ts:2:');
});

test('a key or a column has its places, and no value is shown', async () => {
  const ask = await asking({
    'mail.ts':
      'export function connect() {\n  return open(process.env["RELAY_HOST"]);\n}\nexport function title(local) {\n  return t("mail.subject.welcome");\n}\n',
    '.env.example': 'RELAY_HOST=zebra\n',
    'compose.yml': 'services:\n  web:\n    environment:\n      - RELAY_HOST=zebra\n',
    'locales/en.json':
      '{\n  "page": {\n    "welcome": "Hi"\n  },\n  "mail": {\n    "subject": { "welcome": "Hello" }\n  }\n}\n',
    'schema/001.sql': 'CREATE TABLE feeds (\n  skip_images boolean\n);\n',
    'store.go': 'package grove\n\nfunc loadFeed(db DB) {\n\tdb.Query(`SELECT skip_images FROM feeds`)\n}\n',
  });
  const variable = await ask('refs', 'RELAY_HOST');
  has(variable, 'mail.ts:2 connect', '.env.example:1', 'compose.yml:4');
  lacks(variable, 'zebra');
  const key = await ask('refs', 'mail.subject.welcome');
  has(key, 'mail.ts:5 title', 'locales/en.json:6');
  lacks(key, 'en.json:3');
  has(await ask('refs', 'skip_images'), 'feeds.skip_images schema/001.sql:2', 'store.go:4 (loadFeed)');
  has(await ask('refs', 'local'), 'No symbol is named');
});

test('what a framework calls by convention is not dead', async () => {
  const ask = await asking({
    'middleware.ts': 'export function middleware() {}\n',
    'app/shop/layout.tsx':
      'export default function ShopLayout() { return <main />; }\nexport function generateStaticParams() { return []; }\n',
    'alembic/versions/a1.py': 'from alembic import op\n\ndef upgrade():\n    op.execute("")\n',
    'handler.py': 'def lambda_handler(event, context):\n    pass\n\ndef truly_unused():\n    pass\n',
    'Mover.cs': 'using UnityEngine;\nclass Mover : MonoBehaviour { private void FixedUpdate() {} }\n',
  });
  assert.deepEqual((await ask('dead')).match(/^ {2}\w+/gm), ['  truly_unused']);
});

test('an assignment runs its setter, and a sibling does not call an override', async () => {
  const ask = await asking({
    'tray.rb': 'class Tray\n  def rows=(count); end\n\n  def reset\n    self.rows = 0\n  end\nend\n',
    'forms.py': `class Form:
    def rules(self): pass

class Login(Form):
    def rules(self): pass
    def check(self): self.rules()

class Signup(Form):
    def submit(self): self.rules()
`,
  });
  has(await ask('callers', 'tray.rb:2'), '- reset');
  const callers = await ask('callers', 'Login.rules');
  has(callers, 'check');
  lacks(callers, 'submit');
});

test('tests are found by every usual name, and behind a possible call', async () => {
  const ask = await asking({
    'app/bed.py': 'class Bed:\n    def mulch_deeply(self):\n        pass\n',
    'app/garden.py': 'def tend(beds):\n    for bed in beds.load():\n        bed.mulch_deeply()\n',
    'app/tests.py': 'from app.garden import tend\n\ndef test_tend(store):\n    tend(store)\n',
    'web/price.ts': 'export function price() {}\n',
    'web/price.cy.ts': "import { price } from './price';\nit('prices', () => price());\n",
    'poetry.lock': '',
  });
  has(await ask('impact', 'mulch_deeply'), 'app/tests.py (possible');
  assert.equal(await ask('affected', '-q', 'web/price.ts'), 'web/price.cy.ts\n');
  assert.equal(await ask('affected', '-q', 'poetry.lock'), 'app/tests.py\nweb/price.cy.ts\n');
});

test('what runs without being named has the tests that use its type', async () => {
  const ask = await asking({
    'rows.py':
      'class Rows:\n    def __len__(self):\n        return 0\n\nclass Sorted(Rows):\n    pass\n\ndef other():\n    pass\n',
    'test_heir.py': 'from rows import Sorted\n\ndef test_empty():\n    assert not Sorted()\n',
    'test_other.py': 'from rows import other\n\ndef test_other():\n    other()\n',
  });
  const reply = await ask('impact', 'Rows.__len__');
  has(reply, 'test_heir.py (possible, through Rows.__len__: test_empty)');
  lacks(reply, 'test_other.py');
});

test("a call of an override is no namesake's, and a possible call that may be one is quoted", async () => {
  const ask = await asking({
    'shapes.py':
      'class Shape:\n    def area(self): ...\n\nclass Disc(Shape):\n    def area(self): ...\n\nclass Town:\n    def area(self): ...\n',
    'use.py': 'from shapes import Disc\n\ndef size(town):\n    Disc().area()\n    town.area()\n',
  });
  has(await ask('refs', 'Shape.area'), 'their uses: use.py:4', '1 known to mean something else');
  has(await ask('impact', 'Shape.area'), 'possible: use.py:5: town.area()');
});

test('a router is a list of parts, whose users do not all reach each one', async () => {
  const names = ['a', 'b', 'c', 'd', 'e', 'f'].map((letter) => `${letter}Part`);
  const ask = await asking({
    'parts.ts': names.map((name) => `export function ${name}() {}\n`).join(''),
    'router.ts': `import { ${names} } from './parts';\nexport const router = [${names}];\n`,
    'page.ts': "import { router } from './router';\nexport function unrelatedPage() { return router.length; }\n",
  });
  const reply = await ask('impact', 'aPart', '--depth', '5');
  has(reply, 'router');
  lacks(reply, 'unrelatedPage');
});

test('affected follows data by its name, widens for each file apart, and goes on past its depth', async () => {
  const chain = Array.from({ length: 7 }, (_, n) => [`m${n + 1}.py`, `import m${n}\n`]);
  const ask = await asking({
    ...Object.fromEntries(chain),
    'm0.py': '',
    'test_deep.py': 'import m7\n',
    'test_data.py': 'open("rates.json")\n',
    'rates.json': '{}',
    'unnamed.yml': 'a: 1\n',
  });
  assert.equal(await ask('affected', '-q', 'm0.py'), 'test_deep.py\n');
  assert.equal(await ask('affected', '-q', 'rates.json'), 'test_data.py\n');
  assert.equal(await ask('affected', '-q', 'unnamed.yml', 'm7.py'), 'test_data.py\ntest_deep.py\n');
});

test('a line of a crontab is no comment', async () => {
  const ask = await asking({ 't.py': 'def cleanup():\n    pass\n', crontab: '* * * * * python -c "t.cleanup()"\n' });
  has(await ask('dead'), 'No dead code');
});

test('a process that has read the other files sees them change, come and be ignored', async () => {
  const cwd = await cli.indexed({ 'a.py': 'def prune():\n    pass\n', 'bin/one': 'prune\n', '.gitignore': '' });
  const graph = await CodeGraph.open(cwd);
  const places = async () => {
    const { definitions } = await graph.ask('refs', { symbol: 'prune' });
    return definitions[0].unexplained.map(({ filePath, line }) => `${filePath}:${line}`).join(' ');
  };
  try {
    for (const [edit, expected] of [
      [{ 'bin/one': '\nprune' }, 'bin/one:2'],
      [{ 'bin/two': 'prune\n' }, 'bin/one:2 bin/two:1'],
      [{ '.gitignore': 'one\n' }, 'bin/two:1'],
    ]) {
      // What has only just changed is read again anyway.
      await sleep(100);
      await places();
      write(cwd, edit);
      assert.equal(await places(), expected);
    }
  } finally {
    graph.close();
  }
});

test('a plan quotes a few lines of text in source, and none from settings', async () => {
  const ask = await asking({
    'bed.py': 'class Bed:\n    depth_cm = 0\n\n\nFIELDS = ["depth_cm"]\n',
    'deploy.conf': 'depth_cm = hunter2\n',
  });
  const reply = await ask('impact', 'Bed.depth_cm');
  has(reply, 'text: bed.py:5: FIELDS = ["depth_cm"]', 'deploy.conf:1');
  lacks(reply, 'hunter2');
});
