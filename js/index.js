// The library's entry for `require`. `index.d.ts` documents every export.
'use strict';

const { addon } = require('./addon');
const { CodeGraph } = require('./codegraph');
const { constants } = require('./constants');
const { LockUnavailableError } = require('./errors');
const { defaultLogger, getLogger, setLogger, silentLogger } = require('./logger');
const { findNearestCodeGraphRoot, getCodeGraphDir, getDatabasePath, isInitialized } = require('./paths');

const library = {
  default: CodeGraph,
  CodeGraph,
  CODEGRAPH_DIR: addon.indexFolderName(''),
  EDGE_KINDS: constants.edgeKinds,
  LANGUAGES: constants.languages,
  NODE_KINDS: constants.nodeKinds,
  LockUnavailableError,
  defaultLogger,
  findNearestCodeGraphRoot,
  getCodeGraphDir,
  getDatabasePath,
  getLogger,
  isInitialized,
  setLogger,
  silentLogger,
  ...require('./languages'),
  ...require('./compat'),
};

// In version 1, an ES module's default import was the exports object. Programs that reach through it keep working.
Object.assign(CodeGraph, library);

module.exports = Object.defineProperty(library, '__esModule', { value: true });
