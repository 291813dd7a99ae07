// Assertions whose failures show what was there instead.
'use strict';

const assert = require('node:assert/strict');

const excerpt = (value) => JSON.stringify(value)?.slice(0, 600);
const words = (text) => text.split(' ');

/** The names of nodes, links or search results. */
const names = (items) => [...items].map((item) => (item.node ?? item).name);

function sameSet(actual, expected) {
  assert.deepEqual([...actual].sort(), [...expected].sort());
}

/** For a string or an array. */
function has(whole, ...parts) {
  for (const part of parts) assert.ok(whole.includes(part), `${excerpt(part)} is missing from ${excerpt(whole)}`);
}

function lacks(whole, ...parts) {
  for (const part of parts) assert.ok(!whole.includes(part), `${excerpt(part)} should not be in ${excerpt(whole)}`);
}

/** Compares the keys that `expected` has and ignores the others. */
function fields(actual, expected) {
  assert.ok(actual && typeof actual === 'object', `expected an object, got ${excerpt(actual)}`);
  assert.deepEqual(Object.fromEntries(Object.keys(expected).map((key) => [key, actual[key]])), expected);
}

/** `keys` are separated by spaces. */
function typed(object, type, keys) {
  for (const key of words(keys)) assert.equal(typeof object[key], type, `${key} should be a ${type}`);
}

module.exports = { excerpt, fields, has, lacks, names, sameSet, typed, words };
