// The vocabularies and names that the addon defines.
'use strict';

const { ask } = require('./bridge');

/**
 * @type {{
 *   nodeKinds: import('..').NodeKind[],
 *   edgeKinds: import('..').EdgeKind[],
 *   languages: import('..').Language[],
 *   supportedLanguages: import('..').Language[],
 *   inferredConfidence: number,
 *   databaseFile: string,
 *   indexFolderWarning: string | null,
 * }}
 */
const constants = ask('constants');

module.exports = { constants };
