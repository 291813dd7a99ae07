// Makes tasks from a repository's commits: a subject, and the places that the commit edited.
'use strict';

const { execFileSync } = require('node:child_process');

const SOURCE = /\.(tsx?|jsx?|py|go|rs|java|kt|cs|php|rb|swift|dart|cc?|cpp|vue|svelte)$/;
const NOT_PRODUCT =
  /(^|\/)(\w*[-_.]?tests?|__tests__|spec|e2e|examples?|docs?|lang|locales?|migrations?|vendor)\/|[._-](test|spec|stories|min)\.|Tests?\.\w+$/i;
const CHORE =
  /^(chore|docs?|tests?|ci|build|style|refactor|revert|release|merge|bump)\b|\b(typos?|lint\w*|format\w*|translations?|comments?|dependenc\w+|deps|clean\w*|renam\w+|refactor\w*|unused|feedback|review|warnings?|spotless|phpstan)\b/i;
const IMPORT =
  /^\s*(import\b|from \S+ import\b|use \S+;|using \S+;|#include\b|require\b|(\w+ )?"[\w./-]+"$|\} from |(type )?\w+,$)/;

/** @typedef {{ file: string, lines: number[] }} Place */

/**
 * @param {string} root
 * @param {...string} args
 */
const git = (root, ...args) =>
  execFileSync('git', ['-C', root, ...args], { encoding: 'utf8', maxBuffer: 1 << 28, stdio: 'pipe' });

/**
 * The places that a commit edits, as lines of the files before it. Edits within three lines are one place.
 * @param {string} root
 * @param {string} commit
 * @returns {Place[]}
 */
function placesOf(root, commit) {
  /** @type {Place[]} */
  const places = [];
  const diff = git(root, 'diff', '-U0', '-w', '--no-ext-diff', '--no-prefix', '--diff-filter=M', `${commit}^`, commit);
  for (const section of diff.split(/^diff --git /m).slice(1)) {
    const file = /^--- (.*?)\t?$/m.exec(section)?.[1];
    if (!file || !SOURCE.test(file) || NOT_PRODUCT.test(file)) continue;
    const before = git(root, 'show', `${commit}^:${file}`).split('\n');
    for (const hunk of section.split(/^(?=@@ )/m).slice(1)) {
      const changed = hunk
        .split('\n')
        .slice(1)
        .filter((line) => /^[-+].*\w/.test(line));
      if (changed.every((line) => IMPORT.test(line.slice(1)))) continue;
      const [, start, count = '1'] = /^@@ -(\d+)(?:,(\d+))?/.exec(hunk) ?? [];
      const [first, length] = count === '0' ? [Number(start) - 2, 6] : [Number(start), Number(count)];
      const lines = Array.from({ length }, (_, step) => first + step).filter((line) =>
        /\w/.test(before[line - 1] ?? ''),
      );
      const last = places.at(-1);
      if (last?.file === file && lines[0] <= Math.max(...last.lines) + 3) last.lines.push(...lines);
      else if (lines.length) places.push({ file, lines });
    }
  }
  return places;
}

/**
 * Newest first: the commits with a subject of five words or more that is no chore, which edit one to eight places in at
 * most four files.
 * @param {string} root
 * @param {string} revision
 * @returns {Generator<{ commit: string, subject: string, places: Place[] }>}
 */
function* tasksOf(root, revision) {
  const log = git(root, 'log', '--no-merges', '--min-parents=1', '--format=%H %s', revision);
  for (const entry of log.trim().split('\n')) {
    const [commit, subject] = [entry.slice(0, 40), entry.slice(41).replace(/\s*\(#\d+\)/g, '')];
    if (subject.split(/\s+/).length < 5 || CHORE.test(subject)) continue;
    let places;
    try {
      places = placesOf(root, commit);
    } catch {
      continue; // A partial copy of a repository lacks some files.
    }
    const files = new Set(places.map(({ file }) => file));
    if (places.length && places.length <= 8 && files.size <= 4) yield { commit, subject, places };
  }
}

/**
 * Makes a clone's files those of a revision. This tolerates files that a partial copy lacks, as checkout does not.
 * @param {string} root
 * @param {string} revision
 */
function checkOut(root, revision) {
  git(root, 'update-ref', '--no-deref', 'HEAD', revision);
  git(root, 'read-tree', '--reset', 'HEAD');
  git(root, 'clean', '-fdxq', '-e', '.codegraph');
  try {
    git(root, 'checkout-index', '-afu');
  } catch {
    // The caller checks the files that it needs.
  }
}

module.exports = { checkOut, git, tasksOf };
