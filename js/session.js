// One open project: the native handle, the queue of its writes, and its callbacks.
'use strict';

const { addon, indexFolder } = require('./addon');
const { encode, expectOptions } = require('./bridge');
const { constants } = require('./constants');
const { callbackFailure, failure, invalidInput } = require('./errors');
const { getLogger, logCallbackFailure, notify } = require('./logger');
const { resolveRoot } = require('./paths');

/** @typedef {{ onProgress?: (progress: import('..').IndexProgress) => unknown, signal?: AbortSignal }} Following */

class Session {
  /** @type {import('./native').Handle | null} */
  #handle;
  /** @type {Promise<unknown>} Settles when the last write that was asked for has ended. */
  #lastWrite = Promise.resolve();
  #unfinishedWrites = 0;
  /** @type {object | null} Stands for the running watcher, so that an earlier one's late messages are dropped. */
  #watcher = null;

  /**
   * @param {import('./native').Opening} how
   * @param {string} root
   */
  constructor(how, root) {
    if (constants.indexFolderWarning) getLogger().warn(constants.indexFolderWarning);
    /** @readonly */
    this.root = resolveRoot(root);
    /** @readonly */
    this.indexDir = indexFolder(this.root);
    /** @readonly */
    this.isReadOnly = how === 'readOnly';
    this.#handle = addon.Handle.open(how, this.root, this.indexDir);
  }

  /** @returns {import('./native').Handle} */
  #open() {
    if (!this.#handle) throw failure('CLOSED', 'this CodeGraph is closed. Open the project again to use it.');
    return this.#handle;
  }

  assertOpen() {
    this.#open();
  }

  /**
   * @param {string} name
   * @param {object} [args]
   * @returns {any}
   */
  read(name, args = {}) {
    return JSON.parse(this.#open().read(encode(name, args)));
  }

  /**
   * Like `read`, for what a question finds.
   * @param {string} name
   * @param {object} args
   * @returns {any}
   */
  view(name, args) {
    return JSON.parse(this.#open().view(encode(name, args)));
  }

  /**
   * @param {string} name
   * @returns {any}
   */
  command(name) {
    return JSON.parse(this.#open().command(encode(name, {})));
  }

  /** @returns {{ isIndexing: boolean, isWatching: boolean, degradedReason: string | null }} */
  state() {
    if (!this.#handle) return { isIndexing: false, isWatching: false, degradedReason: null };
    const state = this.command('state');
    return { ...state, isIndexing: state.isIndexing || this.#unfinishedWrites > 0 };
  }

  /**
   * Runs a request off the JavaScript thread.
   * @param {string} name
   * @param {object} [args]
   * @returns {Promise<any>}
   */
  async job(name, args = {}) {
    return start(this.#open(), encode(name, args));
  }

  /**
   * Runs a request that writes, after those that were asked for before it.
   * @param {string} name
   * @param {object} args
   * @param {Following} [following]
   * @returns {Promise<any>}
   */
  async write(name, args, following) {
    const { onProgress, signal } = expectOptions(following, ['onProgress']);
    if (signal && typeof signal.addEventListener !== 'function') {
      throw invalidInput('bad argument `signal`: expected an AbortSignal');
    }
    const request = encode(name, args);
    this.assertOpen();
    this.#unfinishedWrites++;
    const write = this.#lastWrite.then(() => this.#follow(request, { onProgress, signal }));
    const finished = write.finally(() => this.#unfinishedWrites--);
    // Its caller hears of a failure; the next write only waits for the end.
    this.#lastWrite = Promise.allSettled([finished]);
    return finished;
  }

  /**
   * @param {string} request
   * @param {Following} following
   * @returns {Promise<unknown>}
   */
  async #follow(request, { onProgress, signal }) {
    const handle = this.#open();
    const cancel = () => handle.setCancelled(true);
    /** @type {Error | undefined} */
    let thrown;
    /** @param {import('..').IndexProgress} progress */
    const report = (progress) => {
      try {
        if (!thrown) Promise.resolve(onProgress?.(progress)).catch(logCallbackFailure);
      } catch (error) {
        thrown = callbackFailure(error);
        cancel();
      }
    };
    handle.setCancelled(signal?.aborted === true);
    signal?.addEventListener('abort', cancel);
    const [outcome] = await Promise.allSettled([start(handle, request, onProgress ? report : undefined)]);
    signal?.removeEventListener('abort', cancel);
    if (thrown) throw thrown;
    if (outcome.status === 'fulfilled') return outcome.value;
    // If `close` stopped the write, say that.
    this.assertOpen();
    throw outcome.reason;
  }

  /**
   * @param {import('..').WatchOptions} [options]
   * @returns {boolean}
   */
  watch(options) {
    const callbacks = expectOptions(options, ['onSyncComplete', 'onSyncError', 'onDegraded']);
    const { debounceMs, onSyncComplete, onSyncError, onDegraded } = callbacks;
    if (this.state().isWatching) return true;
    const watcher = (this.#watcher = {});
    return this.#open().watch(encode('watch', { debounceMs }), (text) => {
      if (this.#watcher !== watcher) return;
      const { synced, degraded, error } = JSON.parse(text);
      if (synced && onSyncComplete) notify(onSyncComplete, synced);
      if (degraded) notify(onDegraded ?? ((reason) => getLogger().warn(`watching is degraded: ${reason}`)), degraded);
      if (error) notify(onSyncError ?? logSyncError, failure(error.code, error.message));
    });
  }

  unwatch() {
    this.#watcher = null;
    if (this.#handle) this.command('unwatch');
  }

  close() {
    const handle = this.#handle;
    this.#handle = this.#watcher = null;
    handle?.close();
  }
}

/** @param {Error} error */
function logSyncError(error) {
  getLogger().warn(`the watcher could not sync: ${error.message}`, { error });
}

/**
 * @param {import('./native').Handle} handle
 * @param {string} request
 * @param {(progress: import('..').IndexProgress) => void} [report] must not throw
 * @returns {Promise<unknown>}
 */
function start(handle, request, report) {
  return new Promise((resolve, reject) => {
    handle.start(request, Boolean(report), (text) => {
      const { progress, error, value } = JSON.parse(text);
      if (progress) report?.(progress);
      else if (error) reject(failure(error.code, error.message));
      else resolve(value);
    });
  });
}

exports.Session = Session;
