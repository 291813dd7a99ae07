// The error classes that version 1 exported for programs to use. The library itself throws none of them.
'use strict';

class CodeGraphError extends Error {
  /**
   * @param {string} message
   * @param {string} code
   * @param {Record<string, unknown>} [context]
   * @param {Error} [cause]
   */
  constructor(message, code, context, cause) {
    super(message, cause && { cause });
    this.name = new.target.name;
    this.code = code;
    this.context = context;
  }
}

class FileError extends CodeGraphError {
  /**
   * @param {string} message
   * @param {string} filePath
   * @param {Error} [cause]
   */
  constructor(message, filePath, cause) {
    super(message, 'FILE_ERROR', { filePath, cause: cause?.message }, cause);
    this.filePath = filePath;
  }
}

class ParseError extends CodeGraphError {
  /**
   * @param {string} message
   * @param {string} filePath
   * @param {{ line?: number, column?: number, cause?: Error }} [options]
   */
  constructor(message, filePath, { line, column, cause } = {}) {
    super(message, 'PARSE_ERROR', { filePath, line, column, cause: cause?.message }, cause);
    this.filePath = filePath;
    this.line = line;
    this.column = column;
  }
}

class DatabaseError extends CodeGraphError {
  /**
   * @param {string} message
   * @param {string} operation
   * @param {Error} [cause]
   */
  constructor(message, operation, cause) {
    super(message, 'DATABASE_ERROR', { operation, cause: cause?.message }, cause);
    this.operation = operation;
  }
}

class SearchError extends CodeGraphError {
  /**
   * @param {string} message
   * @param {string} query
   * @param {Error} [cause]
   */
  constructor(message, query, cause) {
    super(message, 'SEARCH_ERROR', { query, cause: cause?.message }, cause);
    this.query = query;
  }
}

class VectorError extends CodeGraphError {
  /**
   * @param {string} message
   * @param {string} operation
   * @param {Error} [cause]
   */
  constructor(message, operation, cause) {
    super(message, 'VECTOR_ERROR', { operation, cause: cause?.message }, cause);
  }
}

class ConfigError extends CodeGraphError {
  /**
   * @param {string} message
   * @param {Record<string, unknown>} [details]
   */
  constructor(message, details) {
    super(message, 'CONFIG_ERROR', details);
  }
}

module.exports = { CodeGraphError, ConfigError, DatabaseError, FileError, ParseError, SearchError, VectorError };
