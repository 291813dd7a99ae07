// Arguments into the addon's JSON, and its answers back. The addon checks all that JSON can carry; the rest is checked here.
'use strict';

const { addon } = require('./addon');
const { invalidInput } = require('./errors');

/**
 * JSON would turn some values into `null` or drop them, and the addon would then quietly use a default.
 * @param {string} key
 * @param {unknown} value
 * @returns {unknown}
 */
function toWire(key, value) {
  switch (typeof value) {
    case 'string':
      return value.toWellFormed();
    case 'number':
      if (Number.isNaN(value)) throw invalidInput(`bad argument \`${key}\`: NaN`);
      return Number.isFinite(value) ? value : Math.sign(value) * Number.MAX_SAFE_INTEGER;
    case 'bigint':
      return Number(value);
    case 'function':
    case 'symbol':
      return `[${typeof value}]`;
    case 'object':
      return value instanceof Set ? [...value] : value;
    default:
      return value;
  }
}

/**
 * @param {string} name
 * @param {object} args
 * @returns {string}
 */
function encode(name, args) {
  try {
    return JSON.stringify({ [name]: args }, toWire);
  } catch (error) {
    throw error instanceof TypeError ? invalidInput(`bad argument: ${error.message}`) : error;
  }
}

/**
 * Asks what needs no open project.
 * @param {string} name
 * @param {object} [args]
 * @returns {any}
 */
const ask = (name, args = {}) => JSON.parse(addon.ask(encode(name, args)));

/**
 * @param {string} name
 * @param {unknown} value
 * @returns {string}
 */
function expectString(name, value) {
  if (typeof value !== 'string') throw invalidInput(`bad argument \`${name}\`: expected a string`);
  return value;
}

/**
 * @template {object} T
 * @param {T | null | undefined} options
 * @param {(keyof T & string)[]} [callbacks] the keys that must be functions, if they are given
 * @returns {Partial<T>}
 */
function expectOptions(options, callbacks = []) {
  if (options === undefined || options === null) return {};
  if (typeof options !== 'object' || Array.isArray(options)) {
    throw invalidInput('bad argument `options`: expected an object');
  }
  const wrong = callbacks.find((key) => typeof (options[key] ?? Function) !== 'function');
  if (wrong) throw invalidInput(`bad argument \`${wrong}\`: expected a function`);
  return options;
}

/**
 * @param {{ nodes: import('..').Node[], edges: import('..').Edge[], roots: string[] }} graph
 * @returns {import('..').Subgraph}
 */
const toSubgraph = (graph) => ({ ...graph, nodes: new Map(graph.nodes.map((node) => [node.id, node])) });

module.exports = { ask, encode, expectOptions, expectString, toSubgraph };
