// A watcher that calls a program's own sync function.
'use strict';

const { addon, indexFolder } = require('../addon');
const { expectOptions } = require('../bridge');
const { callbackFailure, invalidInput } = require('../errors');
const { logCallbackFailure, notify } = require('../logger');
const { resolveRoot } = require('../paths');

/** @import { PendingFile, WatchOptions, WatchRound } from '../..' */

class FileWatcher {
  #root;
  #sync;
  #options;
  /** @type {import('../native').TreeWatcher | null} */
  #native = null;
  /** @type {Map<string, PendingFile>} */
  #pending = new Map();
  /** @type {NodeJS.Timeout | undefined} */
  #timer;
  #isSyncing = false;

  /**
   * @param {string} root
   * @param {() => Promise<WatchRound>} sync
   * @param {WatchOptions} [options]
   */
  constructor(root, sync, options) {
    if (typeof sync !== 'function') throw invalidInput('bad argument `sync`: expected a function');
    this.#root = resolveRoot(root);
    this.#sync = sync;
    this.#options = expectOptions(options, ['onSyncComplete', 'onSyncError', 'onDegraded']);
  }

  /** @returns {boolean} */
  start() {
    this.#native ??= addon.watchTree(this.#root, indexFolder(this.#root), (message) =>
      this.#receive(JSON.parse(message)),
    );
    return this.isActive();
  }

  stop() {
    this.#native?.stop();
    this.#native = null;
    this.#pending.clear();
    clearTimeout(this.#timer);
  }

  /** @returns {boolean} */
  isActive() {
    return this.#native !== null;
  }

  /** @returns {PendingFile[]} */
  getPendingFiles() {
    return [...this.#pending.values()].map((file) => ({ ...file }));
  }

  /** `start` returns only when it is watching. */
  async waitUntilReady() {}

  /** @param {{ changed?: string[], degraded?: string }} message */
  #receive({ changed = [], degraded }) {
    if (!this.isActive()) return;
    if (degraded && this.#options.onDegraded) notify(this.#options.onDegraded, degraded);
    const now = Date.now();
    for (const path of changed) {
      const firstSeenMs = this.#pending.get(path)?.firstSeenMs ?? now;
      this.#pending.set(path, { path, firstSeenMs, lastSeenMs: now, indexing: false });
    }
    this.#schedule();
  }

  #schedule() {
    clearTimeout(this.#timer);
    if (this.#pending.size === 0 || this.#isSyncing) return;
    this.#timer = setTimeout(() => this.#flush(), this.#options.debounceMs ?? 2000);
  }

  async #flush() {
    const { onSyncComplete, onSyncError = logCallbackFailure } = this.#options;
    this.#isSyncing = true;
    for (const file of this.#pending.values()) file.indexing = true;
    try {
      const round = await this.#sync();
      // A file that changed again meanwhile has a new entry, and stays.
      for (const file of this.#pending.values()) if (file.indexing) this.#pending.delete(file.path);
      if (onSyncComplete && this.isActive()) notify(onSyncComplete, round);
    } catch (error) {
      for (const file of this.#pending.values()) file.indexing = false;
      notify(onSyncError, callbackFailure(error));
    }
    this.#isSyncing = false;
    this.#schedule();
  }
}

module.exports = { FileWatcher };
