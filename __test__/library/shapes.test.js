// The shapes and conventions of nodes, edges, files and statistics.
'use strict';

const assert = require('node:assert/strict');
const { createHash } = require('node:crypto');
const { fields, typed, words } = require('../support');
const { shop, sources } = require('../support/fixture');
const { callsOnly, reading } = require('../support/library');

const reads = reading(shop);

const allNodes = (cg) => cg.getFiles().flatMap((file) => cg.getNodesInFile(file.path));

reads('Node: lines from 1, columns from 0, signature and flags', ({ node }) => {
  fields(node('normalizeEmail'), {
    kind: 'function',
    qualifiedName: 'normalizeEmail',
    filePath: 'src/text.ts',
    language: 'typescript',
    startLine: 2,
    endLine: 4,
    startColumn: 7,
    endColumn: 1,
    signature: '(email: string): string',
    isExported: true,
  });
  fields(node('login'), { kind: 'method', qualifiedName: 'UserService::login', isAsync: true, isStatic: false });
  fields(node('checkPassword'), { visibility: 'private', startColumn: 2 });
  fields(node('openStore'), { isStatic: true });
  fields(node('forgottenRoutine'), { isExported: false });
});

reads('columns count UTF-16 code units', ({ node }) => assert.equal(node('afterWideText').startColumn, 17));

reads('docstring of an exported function', ({ node }) => {
  assert.equal(node('normalizeEmail').docstring, 'Lowercases and trims an address.');
});

reads('ids are unique and start with the kind; file nodes', ({ cg, node }) => {
  const all = allNodes(cg);
  assert.equal(new Set(all.map((n) => n.id)).size, all.length);
  assert.match(node('login').id, /^method:/);
  fields(cg.getNode('file:src/text.ts'), { kind: 'file', name: 'text.ts', qualifiedName: 'src/text.ts', startLine: 1 });
});

reads('TypeScript kinds', ({ node }) => {
  assert.deepEqual(
    words('UserStore Directory Tier Free Mailbox RETRY_CEILING').map((name) => node(name).kind),
    words('class interface enum enum_member type_alias constant'),
  );
});

for (const [language, caller, qualifiedName, callee] of [
  ['python', 'grand_total', 'Invoice::grand_total', 'add_tax'],
  ['go', 'Forward', 'Relay::Forward', 'pickPort'],
  ['rust', 'ratio', 'Gear::ratio', 'halve'],
  ['java', 'greet', 'Greeter::greet', 'salutation'],
  ['c', 'tile_area', 'tile_area', 'square'],
]) {
  reads(`${language}: qualified name and call`, ({ cg, node, id }) => {
    assert.equal(node(caller).language, language);
    assert.equal(node(caller).qualifiedName.replace(/^demo\.hello::/, ''), qualifiedName);
    assert.deepEqual(callsOnly(cg.getCallees(id(caller))), [callee]);
  });
}

reads('a Java package prefixes qualified names', ({ node }) => {
  assert.equal(node('greet').qualifiedName, 'demo.hello::Greeter::greet');
});

reads('Edge: ends, kind and call site', ({ cg, id }) => {
  const expected = { source: id('checkPassword'), target: id('hashSecret'), line: 11, column: 11 };
  fields(
    cg.getOutgoingEdges(id('checkPassword')).find((edge) => edge.kind === 'calls'),
    expected,
  );
  fields(
    cg.getIncomingEdges(id('hashSecret')).find((edge) => edge.kind === 'calls'),
    expected,
  );
});

reads('FileRecord', ({ cg }) => {
  const text = sources['src/text.ts'];
  fields(cg.getFile('src/text.ts'), {
    path: 'src/text.ts',
    language: 'typescript',
    size: Buffer.byteLength(text),
    contentHash: createHash('sha256').update(text).digest('hex'),
    nodeCount: cg.getNodesInFile('src/text.ts').length,
  });
  typed(cg.getFile('src/text.ts'), 'number', 'modifiedAt indexedAt');
});

reads('GraphStats adds up', ({ cg }) => {
  const all = allNodes(cg);
  const stats = cg.getStats();
  const sum = (counts) => Object.values(counts).reduce((a, b) => a + b, 0);
  fields(stats, { nodeCount: all.length, edgeCount: sum(stats.edgesByKind), fileCount: Object.keys(sources).length });
  assert.equal(sum(stats.nodesByKind), all.length);
  fields(stats.filesByLanguage, { python: 2, go: 1, rust: 1, java: 1, c: 1 });
  assert.ok(stats.dbSizeBytes > 0 && stats.lastUpdated > 0);
  assert.equal(cg.getJournalMode(), 'wal');
});
