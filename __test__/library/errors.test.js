// Bad arguments, closed handles and failing callbacks: each is an error, and the process carries on.
'use strict';

const assert = require('node:assert/strict');
const lib = require('../..');
const { until, write } = require('../support');
const { shop, tiny } = require('../support/fixture');
const { owning, reading } = require('../support/library');

const { CodeGraph } = lib;
const reads = reading(shop);

reads('a wrong argument is named, and the handle carries on', async ({ cg, id }) => {
  const cyclic = {};
  cyclic.self = cyclic;
  for (const [call, message] of [
    [() => cg.getNode(), /missing argument `id`/],
    [() => cg.getNode(7), /`id`.*expected a string/],
    [() => cg.getCallers(id('login'), 'deep'), /`maxDepth`.*not a count/],
    [() => cg.getCallers(id('login'), NaN), /`maxDepth`/],
    [() => cg.getCallers(id('login'), () => 2), /`maxDepth`/],
    [() => cg.getNodesByKind('func'), /`func`, expected one of `file`/],
    [() => cg.searchNodes('a', { limit: -1 }), /`options.limit`/],
    [() => cg.searchNodes('a', { languages: ['klingon'] }), /klingon/],
    [() => cg.searchNodes('a', 10), /`options`.*an object/],
    [() => cg.searchNodes('a', cyclic), /circular/],
    [() => cg.searchNodes('word '.repeat(10_000)), /at most \d+ words/],
    [() => cg.traverse(id('login'), { direction: 'up' }), /`options.direction`/],
    [() => cg.getNodesByIds('one'), /a list/],
    [() => cg.watch({ onSyncError: 1 }), /`onSyncError`/],
    [() => CodeGraph.openSync(), /`root`/],
    [() => new CodeGraph(), /CodeGraph.init/],
    [() => lib.setLogger({}), /`debug`/],
  ]) {
    assert.throws(call, { code: 'INVALID_INPUT', message });
  }
  for (const call of [
    () => CodeGraph.init(null),
    () => cg.indexAll({ onProgress: 'yes' }),
    () => cg.indexAll({ signal: true }),
    () => cg.indexFiles('a.ts'),
    () => cg.sync({ paths: [1] }),
    () => cg.getCode({}),
    () => cg.buildContext({}),
    () => cg.findRelevantContext('a', { maxNodes: 'many' }),
  ]) {
    await assert.rejects(call(), { code: 'INVALID_INPUT' });
  }
  assert.deepEqual([cg.getNode(id('login')).name, cg.isIndexing()], ['login', false]);
});

owning('after close, queries fail and the questions about the handle itself answer', tiny, async ({ cg, root }) => {
  cg.close();
  cg.destroy();
  cg.unwatch();
  for (const call of [() => cg.getFiles(), () => cg.watch(), () => cg.clear(), () => cg.getFanIn(['x'])]) {
    assert.throws(call, { code: 'CLOSED' });
  }
  for (const call of [() => cg.sync(), () => cg.indexAll(), () => cg.buildContext('a')])
    await assert.rejects(call(), { code: 'CLOSED' });
  assert.deepEqual(
    [cg.isWatching(), cg.isIndexing(), cg.getPendingFiles(), cg.getProjectRoot()],
    [false, false, [], root],
  );
});

owning('a progress callback that throws stops the run, and its error comes back', tiny, async ({ cg, root }) => {
  write(root, { 'late.ts': '' });
  for (const thrown of [new Error('enough'), 'enough']) {
    const onProgress = () => {
      throw thrown;
    };
    await assert.rejects(cg.indexAll({ onProgress }), { code: 'CALLBACK_FAILED', message: /enough/ });
  }
  assert.equal(cg.getFiles().length, 1);
  assert.equal((await cg.sync()).filesAdded, 1);
});

owning("a watcher's callback that throws or rejects is logged, and watching goes on", tiny, async ({ cg, root }) => {
  const logged = [];
  lib.setLogger({ ...lib.silentLogger, error: (message) => logged.push(message) });
  const onSyncComplete = () => {
    if (logged.length === 0) throw new Error('thrown');
    return Promise.reject(new Error('rejected'));
  };
  cg.watch({ debounceMs: 20, onSyncComplete });
  await cg.waitUntilWatcherReady();
  for (const word of ['thrown', 'rejected']) {
    write(root, { [`${word}.ts`]: '' });
    await until(word, () => logged.some((message) => message.includes(word)));
  }
  lib.setLogger(lib.defaultLogger);
});
