'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { test } = require('node:test');

const { CodeGraph } = require('..');

const PIECES = (
  '{{ }} {% %} {# {!! <% %> <%= <?php ?> @ @if @for @let @code @php @include @: @< @* ( ) { } [ ] < > </ /> <a <form ' +
  '<!-- href= data-x= *ngFor= (click)= " \' ` \\ . | ; , é 𝒳 x of as let end route / @Component( template: class \n'
).split(' ');
const ENDINGS = ['blade.php', 'html.erb', 'razor', 'cshtml', 'twig', 'html', 'component.html', 'tmpl', 'ts'];

test('any text in a template is indexed, with its symbols inside the file', async (t) => {
  const root = fs.mkdtempSync(path.join(os.tmpdir(), 'codegraph-templates-'));
  t.after(() => fs.rmSync(root, { recursive: true, force: true }));
  fs.mkdirSync(path.join(root, 'views'));
  let seed = 1;
  const next = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
  const texts = new Map();
  for (let index = 0; index < 900; index++) {
    const pieces = Array.from({ length: 1 + next(25) }, () => PIECES[next(PIECES.length)] + (next(4) ? '' : ' '));
    const file = `views/page${index}.${ENDINGS[index % ENDINGS.length]}`;
    texts.set(file, pieces.join(''));
    fs.writeFileSync(path.join(root, file), pieces.join(''));
  }
  const graph = await CodeGraph.init(root);
  try {
    const { errors, filesIndexed } = await graph.indexAll();
    const failures = errors.filter((error) => error.severity === 'error');
    assert.deepEqual(
      failures.map((error) => [error.message, error.filePath, texts.get(error.filePath)]),
      [],
    );
    assert.equal(filesIndexed, texts.size);
    for (const [file, text] of texts) {
      for (const node of graph.getNodesInFile(file)) assert.ok(node.endLine <= text.split('\n').length, file);
    }
  } finally {
    graph.close();
  }
});
