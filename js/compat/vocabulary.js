// Which of a prompt's words the project's names have.
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const { ask, expectString } = require('../bridge');
const { readCompat } = require('./lists');

/** @import { Node, CodeGraph as Api } from '../..' */
/** @import { Session } from '../session' */

const MAX_WORDS = 16;
const MAX_CANDIDATES = 12;

/**
 * One symbol for each name that has any of the words: those with the most words first, and then the shortest.
 * @param {Session} session
 * @param {string[]} words
 * @returns {ReturnType<Api['getSegmentMatches']>}
 */
function segmentMatches(session, words) {
  /** @type {Map<string, ReturnType<Api['getSegmentMatches']>[number]>} */
  const matches = new Map();
  for (const word of words.toSorted()) {
    /** @type {Node[]} */
    const nodes = readCompat(session, 'nodesWithNameWord', { word });
    for (const { name, kind, filePath, startLine } of nodes) {
      if (kind === 'file' || kind === 'import') continue;
      const match = matches.get(name) ?? { name, kind, filePath, startLine, matchedWords: [] };
      if (!match.matchedWords.includes(word)) match.matchedWords.push(word);
      matches.set(name, match);
    }
  }
  return [...matches.values()].sort(
    (a, b) => b.matchedWords.length - a.matchedWords.length || a.name.length - b.name.length,
  );
}

/**
 * @param {Session} session
 * @param {string} query
 * @returns {ReturnType<Api['getExploreMissDiagnostics']>}
 */
function missDiagnostics(session, query) {
  /** @type {string[]} */
  const all = [...new Set(ask('words', { text: expectString('query', query) }))];
  const words = all.slice(0, MAX_WORDS);
  const matched = words.filter((word) => readCompat(session, 'hasText', { word }));
  return {
    matched,
    unmatched: words.filter((word) => !matched.includes(word)),
    candidates: segmentMatches(session, matched)
      .slice(0, MAX_CANDIDATES)
      .map((match) => match.name),
    limited: all.length > MAX_WORDS,
  };
}

/**
 * The project's own names, from its folder and its manifests, in lower case and without punctuation.
 * @param {string} root
 * @returns {Set<string>}
 */
function projectNameTokens(root) {
  /** @type {(file: string, pattern: RegExp) => string | undefined} */
  const find = (file, pattern) => {
    const manifest = path.join(root, file);
    return fs.statSync(manifest, { throwIfNoEntry: false })?.isFile()
      ? pattern.exec(fs.readFileSync(manifest, 'utf8'))?.[1]
      : undefined;
  };
  const names = [
    path.basename(root),
    find('package.json', /"name"\s*:\s*"([^"]+)"/),
    find('go.mod', /^module\s+(\S+)/m),
  ];
  const tokens = names.map((name = '') =>
    path.posix
      .basename(name)
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]/gu, ''),
  );
  return new Set(tokens.filter(Boolean));
}

module.exports = { missDiagnostics, projectNameTokens, segmentMatches };
