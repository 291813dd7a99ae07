// The exports that exist so that programs written for version 1 keep working.
'use strict';

const { isLanguageSupported } = require('../languages');

/** Every grammar is compiled into the addon, so there is nothing to load. */
const loadNothing = async () => {};

module.exports = {
  ...require('./database'),
  ...require('./errors'),
  ...require('./file-lock'),
  ...require('./file-watcher'),
  ...require('./mcp-server'),
  ...require('./utilities'),
  initGrammars: loadNothing,
  isGrammarLoaded: isLanguageSupported,
  loadAllGrammars: loadNothing,
  loadGrammarsForLanguages: loadNothing,
};
