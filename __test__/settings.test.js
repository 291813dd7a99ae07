// The values in files of settings may be secrets. Only their keys are indexed and shown.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { cli, has, lacks, once } = require('./support');

const PROJECT = {
  'application.yml': `# clé: zebra
vault:
  password: zebra # TODO: zebra
  "quoted key" : 'zebra: zebra'
  block: |
    zebra: zebra
  folded: zebra
    zebra
  list: [zebra, { zebra }, { inner: zebra }]
  ? zebra
  anchored: &zebra !zebra zebra
  alias: *zebra
last: zebra
`,
  'broken.yaml': 'before: zebra\nopen: "zebra\nzebra: zebra\n',
  'prod.tfvars': '# zebra\ndb_password = "zebra"\ncert = <<-EOT\n  zebra=\n  EOT\ntags = {\n  team = "zebra"\n}\n',
  'settings.xml': `<!-- <zebra>zebra</zebra> -->
<server id="main" key='zebra>'>
  <password>zebra</password><name><![CDATA[<zebra/>]]></name>
  <add key="Token" value="zebra"/><artifactId>shop</artifactId>zebra
  <open password="zebra
`,
  'deep.yml': `nested: ${'['.repeat(5000)}zebra`,
  'application.properties': '# zebra=zebra\nvault.token = zebra\\\n  zebra=zebra\nzebra\nsalt:zebra\n',
};
const project = once(() => cli.indexed(PROJECT));
const ask = async (...args) => cli.ok(args, { cwd: await project() });

test('replies show keys and no value', async () => {
  const replies = [await ask('explore', 'vault password token'), await ask('todos')];
  for (const name of [...Object.keys(PROJECT), 'vault.password']) replies.push(await ask('node', name));
  has(replies.join('\n'), 'password: …', '"quoted key" : …', 'inner:', 'last: …', 'before: …', 'salt:…');
  has(replies.join('\n'), 'db_password = …', 'team = …', `<server id="main" key='…'>`, '<password>…</password>');
  has(replies.join('\n'), '<add key="Token" value="…"/><artifactId>shop</artifactId>…');
  lacks(replies.join('\n'), 'zebra');
});

test('the index holds keys and no value', async () => {
  const folder = path.join(await project(), '.codegraph');
  const files = fs.readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isFile());
  const stored = files.map(({ name }) => fs.readFileSync(path.join(folder, name), 'latin1')).join('');
  has(stored, 'vault.password');
  assert.ok(!stored.includes('zebra'));
  assert.deepEqual(JSON.parse(await ask('query', 'zebra', '--json')), []);
});
