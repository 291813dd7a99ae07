// A project's own models. The example is the manual's.
'use strict';

const { test } = require('node:test');
const { PACKAGE_ROOT, cli, has, lacks, read, write } = require('./support');

const MODEL = /```toml\n([^]*?)```/.exec(read(PACKAGE_ROOT, 'docs/reference/models.md'))[1];
const PROJECT = {
  'codegraph.json': '{ "models": ["tools/depot.toml", "tools/other.toml"] }',
  'tools/depot.toml': MODEL,
  'tools/other.toml': 'language = "python"\n\n[[sends]]\nrule = 7\n',
  'yard.py': `import depot

class Crate:
    def open(self): pass

class Gate:
    def open(self): pass

@depot.on_signal("full")
def clear(): pass

def unload():
    depot.shelf_of(Crate).take().open()
    depot.signal("full")
`,
};

test('a model of the project works beside a bad one, and an edit to it is synced', async () => {
  const cwd = await cli.indexed(PROJECT);
  const callees = () => cli.ok(['callees', 'unload'], { cwd });
  has(await callees(), 'Crate.open', 'inferred: depot-signal');
  lacks(await callees(), 'Gate.open', 'given-type');
  has((await cli.run(['doctor'], { cwd })).stdout, 'tools/other.toml:4');

  write(cwd, { 'tools/depot.toml': MODEL.replace('depot-signal', 'yard-signal') });
  has(await callees(), 'inferred: yard-signal');
});
