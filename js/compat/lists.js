// The small steps that the compatibility methods share.
'use strict';

const { invalidInput } = require('../errors');

/** @import { Node } from '../..' */
/** @import { Session } from '../session' */

/**
 * @param {Session} session
 * @param {string} name
 * @param {object} [args]
 * @returns {any}
 */
const readCompat = (session, name, args = {}) => session.read('compat', { [name]: args });

/**
 * @param {Session} session
 * @param {string[]} ids
 * @returns {Map<string, Node>}
 */
function nodesByIds(session, ids) {
  return new Map(readCompat(session, 'nodesByIds', { ids }).map((/** @type {Node} */ node) => [node.id, node]));
}

/**
 * The distinct items of an argument that must be a list.
 * @template T
 * @param {Iterable<T>} items
 * @returns {T[]}
 */
function list(items) {
  if (typeof items !== 'object' || !items?.[Symbol.iterator]) throw invalidInput('bad argument: expected a list');
  return [...new Set(items)];
}

/**
 * @template T
 * @param {T[]} items
 * @param {number} limit
 * @returns {T[]}
 */
function take(items, limit) {
  if (typeof limit !== 'number' || !(limit >= 0)) throw invalidInput('bad argument `limit`: expected a count');
  return items.slice(0, limit);
}

/**
 * @param {Iterable<string>} asked
 * @param {string[]} qualifying
 * @returns {Set<string>}
 */
function among(asked, qualifying) {
  const known = new Set(qualifying);
  return new Set(list(asked).filter((item) => known.has(item)));
}

/**
 * @param {string[]} items
 * @returns {Map<string, number>} how often each occurs
 */
function tally(items) {
  const counts = new Map();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}

/**
 * The shorter a name, the more of it a search text covers.
 * @param {Node[]} nodes
 * @returns {Node[]}
 */
const shortestFirst = (nodes) => nodes.toSorted((a, b) => a.name.length - b.name.length);

module.exports = { among, list, nodesByIds, readCompat, shortestFirst, take, tally };
