// Waiting, and set-up that tests share.
'use strict';

const assert = require('node:assert/strict');
const { setTimeout: sleep } = require('node:timers/promises');

/** Memoises shared set-up, so that a failure in it fails each test that needs it and no other. */
function once(make) {
  let made;
  return () => (made ??= Promise.resolve().then(make));
}

/** The limit only ends a hopeless wait. It is long because no test may depend on the machine's speed. */
async function until(what, holds, limitMs = 30_000) {
  const end = Date.now() + limitMs;
  while (!(await holds())) {
    assert.ok(Date.now() < end, `gave up waiting for ${what}`);
    await sleep(25);
  }
}

module.exports = { once, sleep, until };
