// Where a project's index is.
'use strict';

const path = require('node:path');
const { indexFolder } = require('./addon');
const { ask, expectString } = require('./bridge');
const { constants } = require('./constants');

/**
 * @param {string} root
 * @returns {string}
 */
const resolveRoot = (root) => path.resolve(expectString('root', root));

/** @type {typeof import('..').getCodeGraphDir} */
const getCodeGraphDir = (root) => indexFolder(expectString('root', root));

/** @type {typeof import('..').getDatabasePath} */
const getDatabasePath = (root) => path.join(getCodeGraphDir(root), constants.databaseFile);

/** @type {typeof import('..').isInitialized} */
const isInitialized = (root) => ask('isInitialized', { indexDir: indexFolder(resolveRoot(root)) });

/** @type {typeof import('..').findNearestCodeGraphRoot} */
const findNearestCodeGraphRoot = (start) => {
  for (let folder = resolveRoot(start); ; folder = path.dirname(folder)) {
    if (isInitialized(folder)) return folder;
    if (folder === path.dirname(folder)) return null;
  }
};

module.exports = { findNearestCodeGraphRoot, getCodeGraphDir, getDatabasePath, isInitialized, resolveRoot };
