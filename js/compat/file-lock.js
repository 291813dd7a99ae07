// A lock between processes, as a file that holds its owner's id.
'use strict';

const fs = require('node:fs');
const { expectString } = require('../bridge');
const { LockUnavailableError } = require('../errors');

/** A file without an id is taken to be still being written, for this long. */
const WRITING_MS = 5000;

class FileLock {
  #file;
  #isHeld = false;

  /** @param {string} path */
  constructor(path) {
    this.#file = expectString('path', path);
  }

  acquire() {
    if (this.#isStale()) fs.rmSync(this.#file, { force: true });
    try {
      fs.writeFileSync(this.#file, String(process.pid), { flag: 'wx' });
    } catch (error) {
      if (codeOf(error) !== 'EEXIST') throw error;
      throw new LockUnavailableError(`${this.#file} is locked by another process. Try again when it has finished.`);
    }
    this.#isHeld = true;
  }

  release() {
    if (this.#isHeld && this.#owner() === process.pid) fs.rmSync(this.#file, { force: true });
    this.#isHeld = false;
  }

  /**
   * @template T
   * @param {() => T} work
   * @returns {T}
   */
  withLock(work) {
    this.acquire();
    try {
      return work();
    } finally {
      this.release();
    }
  }

  /**
   * @template T
   * @param {() => T | Promise<T>} work
   * @returns {Promise<T>}
   */
  async withLockAsync(work) {
    this.acquire();
    try {
      return await work();
    } finally {
      this.release();
    }
  }

  /** @returns {number} `NaN` if there is no file, or it has no id */
  #owner() {
    try {
      return Number.parseInt(fs.readFileSync(this.#file, 'utf8'), 10);
    } catch (error) {
      if (codeOf(error) === 'ENOENT') return Number.NaN;
      throw error;
    }
  }

  /** @returns {boolean} */
  #isStale() {
    const stats = fs.statSync(this.#file, { throwIfNoEntry: false });
    if (!stats) return false;
    const owner = this.#owner();
    if (!(owner > 0)) return Date.now() - stats.mtimeMs > WRITING_MS;
    try {
      // Signal 0 only asks whether the process exists.
      process.kill(owner, 0);
      return false;
    } catch (error) {
      return codeOf(error) !== 'EPERM';
    }
  }
}

/**
 * @param {unknown} error
 * @returns {string | undefined}
 */
const codeOf = (error) => /** @type {NodeJS.ErrnoException} */ (error).code;

module.exports = { FileLock };
