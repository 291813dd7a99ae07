// Turns an oracle's rows (JSON lines on stdin) into a truth file.
//   node pack.mjs OUT.json.gz ROOT LANGUAGE ORACLE CORPUS_NAME [SUBFOLDER]
// A row is one call site:
//   file, line, col      the callee's name (lines from 1, columns from 0)
//   startLine, startCol  where the whole call expression starts
//   name, shape          the callee as written; bare | self | static | var | field | chain | new | macro-arg
//   verdict              project    a function, method or constructor of the project: counts in recall
//                        optional   a conversion, literal, macro or variant: judged for precision only
//                        value      a variable, parameter or field: judged for precision only
//                        external   standard library, dependency or builtin
//                        undecided  never judged; kept so that its edges aren't blamed on a neighbour
//   defs                 the acceptable targets: [file, line of the name, name, kind]
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';

const [out, root, language, oracle, corpus, subfolder = '.'] = process.argv.slice(2);
const files = new Map();
const defs = new Map();
const counts = {};

function fileEntry(file) {
  if (!files.has(file)) {
    const hash = createHash('sha256')
      .update(fs.readFileSync(path.join(root, file)))
      .digest('hex')
      .slice(0, 16);
    files.set(file, { index: files.size, path: file, hash, sites: [] });
  }
  return files.get(file);
}

function defIndex([file, line, name, kind]) {
  const key = JSON.stringify([fileEntry(file).index, line, name, kind]);
  if (!defs.has(key)) defs.set(key, defs.size);
  return defs.get(key);
}

const rows = fs
  .readFileSync(0, 'utf8')
  .split('\n')
  .filter(Boolean)
  .map((line) => JSON.parse(line));
if (!rows.length) throw new Error('the oracle printed no call sites');
rows.sort((a, b) => (a.file > b.file) - (a.file < b.file) || a.line - b.line || a.col - b.col);
for (const row of rows) {
  counts[row.verdict] = (counts[row.verdict] ?? 0) + 1;
  fileEntry(row.file).sites.push([
    row.line,
    row.col,
    row.name,
    row.startLine,
    row.startCol,
    row.shape,
    row.verdict,
    [...new Set((row.defs ?? []).map(defIndex))],
  ]);
}
fs.writeFileSync(
  out,
  gzipSync(
    JSON.stringify({
      language,
      oracle,
      corpus,
      subfolder,
      siteFields: ['line', 'col', 'name', 'startLine', 'startCol', 'shape', 'verdict', 'defs'],
      defFields: ['file', 'line', 'name', 'kind'],
      files: [...files.values()].map(({ path, hash, sites }) => ({ path, hash, sites })),
      defs: [...defs.keys()].map((key) => JSON.parse(key)),
    }),
    { level: 9 },
  ),
);
console.log(path.basename(out), JSON.stringify(counts));
