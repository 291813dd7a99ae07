// The methods of `CodeGraph` that version 1 had for its own viewer and ranking. They are built on the core's
// requests, and nothing in the core depends on them.
'use strict';

const { ask, expectOptions } = require('../bridge');
const { among, list, nodesByIds, readCompat, shortestFirst, take, tally } = require('./lists');
const summaries = require('./summaries');
const vocabulary = require('./vocabulary');

/** @import { CodeGraph as Api } from '../..' */
/** @import { Session } from '../session' */

const SUPERTYPE_EDGES = ['extends', 'implements'];

class CompatMethods {
  #session;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
  }

  /**
   * @param {string} name
   * @param {object} [args]
   * @returns {any}
   */
  #read(name, args) {
    return readCompat(this.#session, name, args);
  }

  /** @returns {import('../..').FileRecord[]} */
  #files() {
    return this.#session.read('files');
  }

  // Extraction and resolution

  /** @type {Api['extractFromSource']} */
  extractFromSource(path, source) {
    return ask('extract', { path, source });
  }

  /** @type {Api['resolveReferences']} */
  resolveReferences() {
    return {
      resolved: [],
      unresolved: [],
      stats: { total: this.getPendingReferenceCount(), resolved: 0, unresolved: 0, byMethod: {} },
    };
  }

  /** @type {Api['resolveReferencesBatched']} */
  async resolveReferencesBatched() {
    return this.resolveReferences();
  }

  /** @type {Api['getPendingReferenceCount']} */
  getPendingReferenceCount() {
    // A write resolves all that it extracts, in the same transaction.
    this.#session.assertOpen();
    return 0;
  }

  /** @type {Api['reinitializeResolver']} */
  reinitializeResolver() {
    // Each write makes its own resolver.
    this.#session.assertOpen();
  }

  /** @type {Api['getDetectedFrameworks']} */
  getDetectedFrameworks() {
    return readCompat(this.#session, 'frameworks');
  }

  /** @type {Api['getUnresolvedReferencesFrom']} */
  getUnresolvedReferencesFrom(id) {
    return this.#read('possibleFrom', { id });
  }

  /** @type {Api['getUnresolvedReferencesInFile']} */
  getUnresolvedReferencesInFile(path, limit = 5000) {
    return take(this.#read('possibleInFile', { path }), limit);
  }

  /** @type {Api['getUnresolvedNamesAmong']} */
  getUnresolvedNamesAmong(names) {
    return among(names, this.#read('possibleNames'));
  }

  /** @type {Api['getUnresolvedSupertypeSourcesAmong']} */
  getUnresolvedSupertypeSourcesAmong(ids) {
    const hasOne = (/** @type {string} */ id) =>
      this.getUnresolvedReferencesFrom(id).some((use) => SUPERTYPE_EDGES.includes(use.referenceKind));
    return new Set(list(ids).filter(hasOne));
  }

  /** @type {Api['getAmbiguousReferencedNames']} */
  getAmbiguousReferencedNames(names) {
    return new Set(list(names).filter((name) => summaries.isAmbiguousAndReferenced(this.#session, name)));
  }

  // The index

  /** @type {Api['getBackend']} */
  getBackend() {
    return 'rusqlite';
  }

  /** @type {Api['getJournalMode']} */
  getJournalMode() {
    return this.#session.read('buildInfo').journalMode;
  }

  /** @type {Api['getIndexState']} */
  getIndexState() {
    if (this.#session.state().isIndexing) return 'indexing';
    const { isComplete, lastIndexedAt } = this.#session.read('buildInfo');
    if (isComplete) return 'complete';
    return lastIndexedAt === null ? null : 'partial';
  }

  /** @type {Api['getIndexBuildInfo']} */
  getIndexBuildInfo() {
    const { version, extractionVersion } = this.#session.read('buildInfo');
    return { version, extractionVersion };
  }

  /** @type {Api['isIndexStale']} */
  isIndexStale() {
    return this.#session.command('isStale');
  }

  /** @type {Api['getIndexRevision']} */
  getIndexRevision() {
    return { lastIndexedAt: this.#session.read('buildInfo').lastIndexedAt, fileCount: this.#files().length };
  }

  /** @type {Api['getFilesIndexedSince']} */
  getFilesIndexedSince(since, limit = Infinity) {
    const files = this.#files().filter((file) => file.indexedAt > since);
    files.sort((a, b) => b.indexedAt - a.indexedAt);
    return { paths: take(files, limit).map((file) => file.path), total: files.length };
  }

  /** @type {Api['reopenIfReplaced']} */
  reopenIfReplaced() {
    // Every read notices a new database by itself.
    this.#session.assertOpen();
    return false;
  }

  /** @type {Api['dropReadCaches']} */
  dropReadCaches() {
    // No answer is cached.
    this.#session.assertOpen();
  }

  /** @type {Api['isWatcherDegraded']} */
  isWatcherDegraded() {
    return this.getWatcherDegradedReason() !== null;
  }

  /** @type {Api['getWatcherDegradedReason']} */
  getWatcherDegradedReason() {
    return this.#session.state().degradedReason;
  }

  /** @type {Api['isWatcherRecovering']} */
  isWatcherRecovering() {
    // A watcher that meets another writer tries again by itself, so it has nothing to recover from.
    return false;
  }

  /** @type {Api['rearmWatcherAfterLockContention']} */
  rearmWatcherAfterLockContention() {
    return false;
  }

  // Nodes and edges in bulk

  /** @type {Api['getNodesByIds']} */
  getNodesByIds(ids) {
    return nodesByIds(this.#session, list(ids));
  }

  /** @type {Api['getNodesInFiles']} */
  getNodesInFiles(paths) {
    return list(paths).flatMap((path) => this.#session.read('nodesInFile', { path }));
  }

  /** @type {Api['getFileNodes']} */
  getFileNodes(paths) {
    return [...this.getNodesByIds(list(paths).map((path) => `file:${path}`)).values()];
  }

  /** @type {Api['getNodesByNamePrefix']} */
  getNodesByNamePrefix(prefix, limit = 20) {
    return take(shortestFirst(this.#read('nodesWithNamePrefix', { prefix })), limit);
  }

  /** @type {Api['getNodesByNameSubstring']} */
  getNodesByNameSubstring(text, options) {
    const { kinds, limit = 30, excludePrefix } = expectOptions(options);
    const wanted = list(kinds ?? []);
    const nodes = shortestFirst(this.#read('nodesWithNamePart', { text })).filter(
      (node) =>
        (wanted.length === 0 || wanted.includes(node.kind)) &&
        !(excludePrefix && node.name.toLowerCase().startsWith(text.toLowerCase())),
    );
    return take(nodes, limit);
  }

  /** @type {Api['getOutgoingEdgesFrom']} */
  getOutgoingEdgesFrom(ids, kinds) {
    return list(ids).flatMap((id) => this.#session.read('edges', { id, kinds, direction: 'outgoing' }));
  }

  /** @type {Api['getIncomingEdgesTo']} */
  getIncomingEdgesTo(ids, kinds) {
    return list(ids).flatMap((id) => this.#session.read('edges', { id, kinds, direction: 'incoming' }));
  }

  /** @type {Api['getFanIn']} */
  getFanIn(ids) {
    return tally(this.getIncomingEdgesTo(ids).map((edge) => edge.target));
  }

  /** @type {Api['getFanOut']} */
  getFanOut(ids) {
    return tally(this.getOutgoingEdgesFrom(ids).map((edge) => edge.source));
  }

  /** @type {Api['getUnreferencedNodes']} */
  getUnreferencedNodes(kinds, limit = Infinity) {
    const generated = new Set(this.#read('generatedPaths'));
    /** @type {import('../..').Node[]} */
    const nodes = take(this.#read('unreferencedNodes', { kinds }), limit);
    return nodes.map((node) => ({ node, generated: generated.has(node.filePath) }));
  }

  /** @type {Api['getLanguagesWithExports']} */
  getLanguagesWithExports(languages) {
    return among(languages, this.#read('languagesWithExports'));
  }

  // Files

  /** @type {Api['getGeneratedFileCount']} */
  getGeneratedFileCount() {
    return this.#read('generatedPaths').length;
  }

  /** @type {Api['generatedFilePredicate']} */
  generatedFilePredicate(paths) {
    const generated = among(paths, this.#read('generatedPaths'));
    return (path) => generated.has(path);
  }

  /** @type {Api['ambientDeclarationFilePredicate']} */
  ambientDeclarationFilePredicate(paths) {
    const ambient = new Set(list(paths).filter((path) => summaries.isAmbientDeclarationFile(this.#session, path)));
    return (path) => ambient.has(path);
  }

  /** @type {Api['getFileDependentCounts']} */
  getFileDependentCounts(paths) {
    const wanted = new Set(list(paths));
    return tally(
      summaries
        .fileLinks(this.#session)
        .map((link) => link.target)
        .filter((path) => wanted.has(path)),
    );
  }

  /** @type {Api['getFileReachCounts']} */
  getFileReachCounts(paths) {
    return summaries.fileReach(this.#session, list(paths));
  }

  /** @type {Api['getFileDependencyPairs']} */
  getFileDependencyPairs(minConfidence = 0) {
    return summaries.fileDependencyPairs(this.#session, minConfidence);
  }

  // Overviews

  /** @type {Api['getTopDependedOn']} */
  getTopDependedOn(limit) {
    /** @type {[string, number][]} */
    const rows = this.#read('mostDependedOn', { limit });
    return rows.map(([nodeId, dependents]) => ({ nodeId, dependents }));
  }

  /** @type {Api['getTopCallingFiles']} */
  getTopCallingFiles(limit) {
    return take(summaries.callingFiles(this.#session), limit);
  }

  /** @type {Api['getModuleAggregation']} */
  getModuleAggregation(assignments, options) {
    return summaries.moduleAggregation(this.#session, list(assignments), expectOptions(options));
  }

  /** @type {Api['getTopRouteFile']} */
  getTopRouteFile() {
    return summaries.topRouteFile(this.#session);
  }

  /** @type {Api['getRoutingManifest']} */
  getRoutingManifest(limit = 40) {
    return summaries.routingManifest(this.#session, limit);
  }

  // Words

  /** @type {Api['getSegmentMatches']} */
  getSegmentMatches(words, limit = 6) {
    return take(vocabulary.segmentMatches(this.#session, list(words)), limit);
  }

  /** @type {Api['getExploreMissDiagnostics']} */
  getExploreMissDiagnostics(query) {
    return vocabulary.missDiagnostics(this.#session, query);
  }

  /** @type {Api['getProjectNameTokens']} */
  getProjectNameTokens() {
    return vocabulary.projectNameTokens(this.#session.root);
  }

  /** @type {Api['healSegmentVocabIfEmpty']} */
  async healSegmentVocabIfEmpty() {
    // Words are indexed with their symbols, so they are usable as soon as there are any.
    return this.#files().length > 0;
  }
}

module.exports = { CompatMethods };
