// Every graph case under cases/. Its README has the format.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { runCase } = require('./cases/run');
const { read } = require('./support');

const FOLDER = path.join(__dirname, 'cases');
const files = fs.readdirSync(FOLDER, { recursive: true }).filter((file) => file.endsWith('.case'));

for (const file of files.sort()) {
  test(file.split(path.sep).join('/'), async () => {
    const failures = await runCase(read(FOLDER, file));
    assert.ok(failures.length === 0, failures.join('\n'));
  });
}

test('the runner reports exactly the expectations that do not hold', async () => {
  const failures = await runCase(`edge calls a.py#main -> a.py#helper
edge calls a.py#helper -> a.py#main
no symbol function a.py#main
no edge * a.py#main -> a.py#missing
no file b.py
-- a.py --
def helper(): pass
def main(): helper()
`);
  assert.deepEqual(
    failures.map((failure) => failure.split(':')[0]),
    ['line 2', 'line 3', 'line 4'],
  );
});
