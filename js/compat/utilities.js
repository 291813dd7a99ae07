// The general helpers that version 1 exported. The library itself uses none of them.
'use strict';

const { invalidInput } = require('../errors');
const { notify } = require('../logger');

class Mutex {
  /** @type {(() => void)[] | null} Those who wait, or `null` while it is free. */
  #waiting = null;

  /** @returns {Promise<() => void>} */
  async acquire() {
    const waiting = this.#waiting;
    if (waiting) await new Promise((resolve) => waiting.push(() => resolve(undefined)));
    else this.#waiting = [];
    let isHeld = true;
    return () => {
      if (!isHeld) return;
      isHeld = false;
      const next = this.#waiting?.shift();
      if (next) next();
      else this.#waiting = null;
    };
  }

  /**
   * @template T
   * @param {() => T | Promise<T>} work
   * @returns {Promise<T>}
   */
  async withLock(work) {
    const release = await this.acquire();
    try {
      return await work();
    } finally {
      release();
    }
  }

  /** @returns {boolean} */
  isLocked() {
    return this.#waiting !== null;
  }
}

/** @type {typeof import('../..').debounce} */
const debounce = (callback, delayMs) => {
  /** @type {NodeJS.Timeout | undefined} */
  let timer;
  return (...args) => {
    clearTimeout(timer);
    timer = setTimeout(() => callback(...args), delayMs);
  };
};

/** @type {typeof import('../..').throttle} */
const throttle = (callback, intervalMs) => {
  let lastCall = -Infinity;
  /** @type {NodeJS.Timeout | undefined} */
  let timer;
  return (...args) => {
    const call = () => {
      lastCall = performance.now();
      callback(...args);
    };
    const wait = lastCall + intervalMs - performance.now();
    clearTimeout(timer);
    if (wait > 0) timer = setTimeout(call, wait);
    else call();
  };
};

/** @type {typeof import('../..').processInBatches} */
const processInBatches = async (items, size, processItem, onBatch) => {
  if (!(size >= 1)) throw invalidInput('bad argument `size`: expected at least 1');
  const results = [];
  for (const [index, item] of items.entries()) {
    results.push(await processItem(item, index));
    if (results.length % Math.floor(size) === 0 || results.length === items.length)
      onBatch?.(results.length, items.length);
  }
  return results;
};

class MemoryMonitor {
  #thresholdBytes;
  #onExceeded;
  #peak = 0;
  /** @type {NodeJS.Timeout | undefined} */
  #timer;

  /**
   * @param {number} [thresholdMB]
   * @param {(usedBytes: number) => void} [onExceeded]
   */
  constructor(thresholdMB = 500, onExceeded) {
    this.#thresholdBytes = thresholdMB * 2 ** 20;
    this.#onExceeded = onExceeded;
  }

  /** @param {number} [intervalMs] */
  start(intervalMs = 1000) {
    this.stop();
    this.#peak = 0;
    this.#timer = setInterval(() => {
      const used = this.getCurrentUsage();
      this.#peak = Math.max(this.#peak, used);
      if (used > this.#thresholdBytes && this.#onExceeded) notify(this.#onExceeded, used);
    }, intervalMs).unref();
  }

  stop() {
    clearInterval(this.#timer);
  }

  /** @returns {number} */
  getPeakUsage() {
    return this.#peak;
  }

  /** @returns {number} */
  getCurrentUsage() {
    return process.memoryUsage().heapUsed;
  }
}

module.exports = { MemoryMonitor, Mutex, debounce, processInBatches, throttle };
