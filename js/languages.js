// Which language a file has, and which languages can be indexed.
'use strict';

const { extname } = require('node:path');
const { ask, expectOptions, expectString } = require('./bridge');
const { constants } = require('./constants');

/** @type {typeof import('..').detectLanguage} */
const detectLanguage = (path, source, overrides) => {
  const extension = extname(expectString('path', path)).toLowerCase();
  const chosen = Object.entries(expectOptions(overrides)).find(([key]) =>
    [extension, extension.slice(1)].includes(key.toLowerCase()),
  );
  return chosen?.[1] ?? ask('language', { path, source }) ?? 'unknown';
};

/** @type {typeof import('..').getSupportedLanguages} */
const getSupportedLanguages = () => [...constants.supportedLanguages];

/** @type {typeof import('..').isLanguageSupported} */
const isLanguageSupported = (language) => constants.supportedLanguages.some((known) => known === language);

module.exports = { detectLanguage, getSupportedLanguages, isLanguageSupported };
