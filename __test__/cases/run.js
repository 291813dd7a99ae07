// Runs one case: writes its files, indexes or syncs after each step, and checks the graph.
'use strict';

const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { CodeGraph } = require('../..');
const { folder } = require('../support/files');
const { brief, check, graphLines, readGraph } = require('./expectations');
const { TRANSFORMS, parseCase } = require('./parse');

/** Indexes a copy of the project from scratch; returns how `graph` differs from it, or null. */
async function differenceFromFresh(graph, root) {
  const copy = `${root}-fresh`;
  fs.rmSync(copy, { recursive: true, force: true });
  fs.cpSync(root, copy, { recursive: true, filter: (p) => path.basename(p) !== '.codegraph' });
  const cg = await CodeGraph.init(copy);
  try {
    await cg.indexAll();
    const [synced, fresh] = [new Set(graphLines(graph)), new Set(graphLines(readGraph(cg)))];
    const difference = [
      ...[...fresh].filter((l) => !synced.has(l)).map((l) => `lost:  ${l}`),
      ...[...synced].filter((l) => !fresh.has(l)).map((l) => `stale: ${l}`),
    ];
    return difference.length ? `differs:${brief(difference)}` : null;
  } finally {
    cg.close();
  }
}

function applyStep(root, step) {
  const place = (p) => {
    fs.mkdirSync(path.dirname(path.join(root, p)), { recursive: true });
    return path.join(root, p);
  };
  for (const { from, to } of step.moves) {
    if (to) fs.renameSync(path.join(root, from), place(to));
    else fs.rmSync(path.join(root, from), { recursive: true });
  }
  for (const file of step.files)
    fs.writeFileSync(
      place(file.path),
      file.transforms.reduce((t, name) => TRANSFORMS[name](t), file.text),
    );
}

function commitAll(root) {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('GIT_')));
  Object.assign(env, { GIT_CONFIG_GLOBAL: os.devNull, GIT_CONFIG_NOSYSTEM: '1' });
  const git = (...args) => execFileSync('git', args, { cwd: root, env, stdio: 'pipe' });
  git('init', '-q');
  git('add', '-A', '--', '.', ':!.codegraph');
  git('-c', 'user.name=case', '-c', 'user.email=case@example.invalid', 'commit', '-q', '--allow-empty', '-m', 'step');
}

/** Resolves to the failures. `onGraph` sees the graph after each step. */
async function runCase(text, onGraph) {
  const parsed = parseCase(text);
  const root = path.join(folder(), 'project');
  const failures = [];
  let cg;
  try {
    for (const step of parsed.steps) {
      applyStep(root, step);
      if (parsed.git) commitAll(root);
      if (cg) await cg.sync();
      else cg = await CodeGraph.init(root, { index: true });
      const graph = readGraph(cg);
      onGraph?.(graph);
      for (const x of step.expectations) {
        const why = x.verb === 'same-as-fresh' ? await differenceFromFresh(graph, root) : check(graph, x);
        if (why) failures.push(`line ${x.line}: ${x.source}\n      ${why}`);
      }
    }
  } finally {
    cg?.close();
  }
  return failures;
}

module.exports = { runCase };
