// Where the library reports what no caller is waiting to hear.
'use strict';

const { callbackFailure, invalidInput } = require('./errors');

/** @typedef {import('..').Logger} Logger */

/**
 * Standard output may carry a protocol, so every level goes to standard error.
 * @param {string} message
 * @param {Record<string, unknown>} [context]
 */
function print(message, context) {
  console.error('[CodeGraph] %s', message, ...(context ? [context] : []));
}

/** @type {Logger} */
const defaultLogger = {
  debug: (message, context) => (process.env.CODEGRAPH_DEBUG ? print(message, context) : undefined),
  warn: print,
  error: print,
};

/** @type {Logger} */
const silentLogger = { debug() {}, warn() {}, error() {} };

let current = defaultLogger;

/** @returns {Logger} */
const getLogger = () => current;

/** @param {Logger} logger */
function setLogger(logger) {
  if (![logger?.debug, logger?.warn, logger?.error].every((method) => typeof method === 'function')) {
    throw invalidInput('a logger needs the methods `debug`, `warn` and `error`');
  }
  current = logger;
}

/**
 * Reports a callback's failure that has no promise to reject. A logger that throws must not end the process either.
 * @param {unknown} thrown
 */
function logCallbackFailure(thrown) {
  const error = callbackFailure(thrown);
  try {
    current.error(`a callback failed: ${error.message}`, { error });
  } catch (second) {
    print(`a callback failed: ${error.message}`, { error, logger: second });
  }
}

/**
 * Calls a listener from the event loop, where a throw or a rejection would end the process.
 * @template T
 * @param {(value: T) => unknown} callback
 * @param {T} value
 */
function notify(callback, value) {
  new Promise((resolve) => resolve(callback(value))).catch(logCallbackFailure);
}

module.exports = { defaultLogger, getLogger, logCallbackFailure, notify, setLogger, silentLogger };
