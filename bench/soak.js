#!/usr/bin/env node
// Keeps one server busy with edits, and asks after each one, with no pause. Fails on a stale answer, on a graph that
// ends unlike a fresh one, or if memory or the index ends above 1.5 times its size after the first hundred edits.
//   soak.js [--edits 2000] [--no-watch] [TREE]
// TREE is a name from ./corpus (django by default) or a folder, and must hold Python. `SEED=2` makes other edits.
'use strict';

const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { parseArgs } = require('node:util');
const { seededRandom } = require('../__test__/support/random');
const { withServer } = require('./server');

const CLI = [process.execPath, path.join(__dirname, '..', 'js', 'cli.js')];
const WARM_UP = 100;
const MAX_GROWTH = 1.5;
/** How many files are changed at once. The rest are as they were, so the tree does not grow. */
const MAX_CHANGED = 12;

const run = ([program, ...fixed], ...args) =>
  execFileSync(program, [...fixed, ...args], { encoding: 'utf8', maxBuffer: 1 << 28, stdio: 'pipe' });

/**
 * Edits real files. Each changed one ends in a probe, a function with a new name that calls `soak_hub`, so the callers
 * of that show exactly which version of the tree an answer describes.
 */
class Editor {
  /** @type {Map<string, { text: string, at: string, shift: number, probe?: string, line?: number, savedAt?: number }>} */
  #changed = new Map();
  #probes = 0;

  /** @param {string} dir @param {string[]} files */
  constructor(dir, files) {
    Object.assign(this, { dir, files, random: seededRandom('soak') });
  }

  /** @returns {string} what it did */
  edit() {
    const { random } = this;
    const changed = [...this.#changed.keys()];
    if (changed.length >= MAX_CHANGED) return this.#restore(random.pick(changed));
    const file = random.pick(changed.length > 0 && random.below(2) ? changed : this.files);
    if (!this.#changed.has(file)) {
      this.#changed.set(file, { text: fs.readFileSync(path.join(this.dir, file), 'utf8'), at: file, shift: 0 });
    }
    const state = this.#changed.get(file);
    const place = path.join(this.dir, state.at);
    const way = state.probe ? random.pick(['save', 'save by rename', 'disguise', 'move', 'delete']) : 'save';
    if (way === 'delete') {
      fs.rmSync(place);
      state.probe = undefined;
    } else if (way === 'move') {
      state.at = state.at === file ? file.replace(/\.py$/, '_moved.py') : file;
      fs.renameSync(place, path.join(this.dir, state.at));
    } else if (way === 'disguise') {
      // The same size and modification time.
      fs.writeFileSync(place, this.#withNewProbe(state));
      fs.utimesSync(place, state.savedAt, state.savedAt);
    } else {
      state.shift = random.below(5);
      fs.writeFileSync(way === 'save' ? place : `${place}.tmp`, this.#withNewProbe(state));
      if (way !== 'save') fs.renameSync(`${place}.tmp`, place);
      // Only whole seconds can be given back exactly.
      state.savedAt = Math.floor(Date.now() / 1000);
      fs.utimesSync(place, state.savedAt, state.savedAt);
    }
    return `${way} ${file}`;
  }

  /** @returns {{ at: string, probe: string, line: number }[]} */
  probes() {
    return [...this.#changed.values()].filter((state) => state.probe);
  }

  #withNewProbe(state) {
    state.probe = `soak_probe_${String(++this.#probes).padStart(7, '0')}`;
    const before = `${'\n'.repeat(state.shift)}${state.text}\n\nfrom soak_target import soak_hub\n`;
    state.line = before.split('\n').length;
    return `${before}def ${state.probe}(): soak_hub()\n`;
  }

  #restore(file) {
    const { text, at } = this.#changed.get(file);
    fs.rmSync(path.join(this.dir, at), { force: true });
    fs.writeFileSync(path.join(this.dir, file), text);
    this.#changed.delete(file);
    return `restore ${file}`;
  }
}

/** Whether an answer names exactly these probes, each at its place. */
function describes(answer, probes) {
  const named = new Set(answer.match(/soak_probe_\d+/g));
  const lines = answer.split('\n');
  const isPlaced = ({ probe, at, line }) =>
    lines.some((text) => text.includes(probe) && text.includes(`${at}:${line}`));
  return named.size === probes.length && probes.every(isPlaced);
}

/** In MB. The index includes its write-ahead log. */
function sizes(dir, pid) {
  const folder = path.join(dir, '.codegraph');
  const bytes = fs.readdirSync(folder).map((name) => fs.statSync(path.join(folder, name)).size);
  return {
    memory: Number(run(['ps'], '-o', 'rss=', '-p', String(pid))) / 1024,
    index: bytes.reduce((sum, size) => sum + size) / 2 ** 20,
  };
}

function counts(dir) {
  const { fileCount, nodeCount, edgeCount } = JSON.parse(run(CLI, 'status', '--json', dir));
  return `${fileCount} files, ${nodeCount} nodes, ${edgeCount} edges`;
}

/** @returns {Promise<string[]>} the faults */
async function soak(dir, edits, env) {
  fs.writeFileSync(path.join(dir, 'soak_target.py'), 'def soak_hub():\n    pass\n');
  run(CLI, 'init', dir);
  const { CodeGraph } = require('..');
  const graph = CodeGraph.openSync(dir, { readOnly: true });
  // After a syntax error, a probe might not be read.
  const isEditable = (file) => file.path.endsWith('.py') && !file.errors?.length && file.path !== 'soak_target.py';
  const files = graph.getFiles().filter(isEditable);
  graph.close();
  if (files.length < MAX_CHANGED) throw new Error('the tree has too few Python files');
  const editor = new Editor(
    dir,
    files.map((file) => file.path),
  );

  const faults = [];
  await withServer(CLI, dir, env, async (call, pid) => {
    const times = [];
    let early;
    for (let count = 1; count <= edits; count++) {
      const edit = editor.edit();
      const started = performance.now();
      // Without a limit, callers in tests are listed without their names.
      const answer = await call('callers', { symbol: 'soak_hub', limit: 2 * MAX_CHANGED });
      times.push(performance.now() - started);
      if (!describes(answer, editor.probes())) faults.push(`stale after edit ${count}, ${edit}:\n${answer}`);
      if (count % 10 === 0) await call('explore', { query: `how does ${path.basename(edit, '.py')} work` });
      if (count === WARM_UP) early = sizes(dir, pid);
    }
    times.sort((a, b) => a - b);
    const percentile = (share) => times[Math.floor(share * (times.length - 1))].toFixed(0);
    console.log(`${edits} edits, ${faults.length} stale answers`);
    console.log(`the answer after an edit: median ${percentile(0.5)} ms, 99th percentile ${percentile(0.99)} ms`);
    for (const [what, late] of Object.entries(sizes(dir, pid))) {
      const growth = late / early[what];
      console.log(`${what}: ${early[what].toFixed(1)} MB, then ${late.toFixed(1)} MB (${growth.toFixed(2)} times)`);
      if (!(growth <= MAX_GROWTH)) faults.push(`${what} grew more than ${MAX_GROWTH} times`);
    }
  });
  const synced = counts(dir);
  run(CLI, 'index', dir);
  const fresh = counts(dir);
  if (synced !== fresh) faults.push(`the index ended with ${synced}, and a fresh one has ${fresh}`);
  return faults;
}

async function main() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { edits: { type: 'string', default: '2000' }, 'no-watch': { type: 'boolean' } },
  });
  const [edits, name = 'django'] = [Number(values.edits), positionals[0]];
  if (!Number.isInteger(edits) || edits < WARM_UP) throw new Error(`--edits takes a number from ${WARM_UP} up`);
  const tree = name.includes('/') ? name : run([path.join(__dirname, 'corpus')], name).trim();
  const dir = fs.mkdtempSync(path.join(os.tmpdir(), 'soak-'));
  try {
    fs.cpSync(tree, dir, { recursive: true, verbatimSymlinks: true, filter: (file) => !file.endsWith('.codegraph') });
    const faults = await soak(dir, edits, { ...process.env, ...(values['no-watch'] && { CODEGRAPH_NO_WATCH: '1' }) });
    console.log(faults.length > 0 ? `failed:\n${faults.slice(0, 5).join('\n')}` : 'passed');
    process.exitCode = faults.length > 0 ? 1 : 0;
  } finally {
    fs.rmSync(dir, { recursive: true, force: true });
  }
}

main().catch((error) => {
  console.error(`soak: ${error.message.trim()}`);
  process.exitCode = 2;
});
