// Version 1's storage classes, as readers of an index file.
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const { addon } = require('../addon');
const { encode, expectString } = require('../bridge');
const { failure, invalidInput } = require('../errors');

/** @import { DatabaseConnection as ConnectionApi, QueryBuilder as Api } from '../..' */

class DatabaseConnection {
  #file;
  #native;
  #isInTransaction = false;

  /**
   * @param {string} file
   * @param {boolean} create
   */
  constructor(file, create) {
    this.#file = file;
    this.#native = addon.Connection.open(path.resolve(file), create);
  }

  /**
   * @param {string} dbPath
   * @returns {DatabaseConnection}
   */
  static initialize(dbPath) {
    fs.mkdirSync(path.dirname(expectString('dbPath', dbPath)), { recursive: true });
    return new DatabaseConnection(dbPath, !fs.existsSync(dbPath));
  }

  /**
   * @param {string} dbPath
   * @returns {DatabaseConnection}
   */
  static open(dbPath) {
    if (!fs.existsSync(expectString('dbPath', dbPath))) throw failure('NOT_INDEXED', `Database not found: ${dbPath}`);
    return new DatabaseConnection(dbPath, false);
  }

  /** @returns {import('../native').Connection} */
  getDb() {
    return this.#native;
  }

  /** @type {ConnectionApi['getPath']} */
  getPath() {
    return this.#file;
  }

  /** @type {ConnectionApi['getSize']} */
  getSize() {
    return fs.statSync(this.#file).size;
  }

  /** @type {ConnectionApi['getJournalMode']} */
  getJournalMode() {
    return read(this.#native, 'buildInfo').journalMode;
  }

  /** @type {ConnectionApi['getSchemaVersion']} */
  getSchemaVersion() {
    const { birthtimeMs, mtimeMs } = fs.statSync(this.#file);
    return { version: this.#native.format, appliedAt: Math.floor(birthtimeMs || mtimeMs) };
  }

  /**
   * @template T
   * @param {() => T} work
   * @returns {T}
   */
  transaction(work) {
    if (this.#isInTransaction) return work();
    this.#native.begin();
    this.#isInTransaction = true;
    try {
      return work();
    } finally {
      this.#isInTransaction = false;
      this.#native.end();
    }
  }

  /** @type {ConnectionApi['close']} */
  close() {
    this.#native.close();
  }
}

class QueryBuilder {
  #native;

  /** @param {import('../native').Connection} db */
  constructor(db) {
    if (typeof db?.read !== 'function') throw invalidInput('pass the result of `DatabaseConnection.getDb()`');
    this.#native = db;
  }

  /** @type {Api['getNodeById']} */
  getNodeById(id) {
    return read(this.#native, 'node', { id });
  }

  /** @type {Api['getNodesByFile']} */
  getNodesByFile(path) {
    return read(this.#native, 'nodesInFile', { path });
  }

  /** @type {Api['getNodesByKind']} */
  getNodesByKind(kind) {
    return read(this.#native, 'nodesOfKind', { kind });
  }

  /** @type {Api['getNodesByName']} */
  getNodesByName(name) {
    return read(this.#native, 'nodesNamed', { name });
  }

  /** @type {Api['searchNodes']} */
  searchNodes(query, options) {
    return read(this.#native, 'search', { query, options });
  }

  /** @type {Api['getOutgoingEdges']} */
  getOutgoingEdges(id, kinds) {
    return read(this.#native, 'edges', { id, kinds, direction: 'outgoing' });
  }

  /** @type {Api['getIncomingEdges']} */
  getIncomingEdges(id, kinds) {
    return read(this.#native, 'edges', { id, kinds, direction: 'incoming' });
  }

  /** @type {Api['getFileByPath']} */
  getFileByPath(path) {
    return read(this.#native, 'file', { path });
  }

  /** @type {Api['getAllFiles']} */
  getAllFiles() {
    return read(this.#native, 'files');
  }

  /** @type {Api['getStats']} */
  getStats() {
    return read(this.#native, 'stats');
  }
}

/**
 * @param {import('../native').Connection} connection
 * @param {string} name
 * @param {object} [args]
 * @returns {any}
 */
const read = (connection, name, args = {}) => JSON.parse(connection.read(encode(name, args)));

module.exports = { DatabaseConnection, QueryBuilder };
