// The errors that the library throws: plain ones with a `code`, and one class.
'use strict';

const { inspect } = require('node:util');

class LockUnavailableError extends Error {
  code = 'INDEX_BUSY';

  /** @param {string} [message] */
  constructor(message = 'the lock on the index is unavailable: another process is writing') {
    super(message);
    this.name = 'LockUnavailableError';
  }
}

/**
 * @param {import('..').ErrorCode} code
 * @param {string} message
 * @returns {Error}
 */
function failure(code, message) {
  return code === 'INDEX_BUSY' ? new LockUnavailableError(message) : Object.assign(new Error(message), { code });
}

/**
 * @param {string} message
 * @returns {Error}
 */
const invalidInput = (message) => failure('INVALID_INPUT', message);

/**
 * What a caller's callback threw, with a code. An `Error` stays the same object, so that its thrower can recognise it.
 * @param {unknown} thrown
 * @returns {Error}
 */
function callbackFailure(thrown) {
  const cause = { cause: thrown };
  const error = thrown instanceof Error ? thrown : new Error(`a callback threw ${inspect(thrown)}`, cause);
  if (!('code' in error)) Reflect.set(error, 'code', 'CALLBACK_FAILED');
  return error;
}

module.exports = { LockUnavailableError, callbackFailure, failure, invalidInput };
