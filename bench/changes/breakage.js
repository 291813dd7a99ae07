#!/usr/bin/env node
'use strict';
const USAGE = `Replays real commits that change a function's name or parameters, with one caller's edit undone.
Is that line called broken?

  breakage.js --cli "COMMAND" [--count N] [--min X] [--list] APPLICATION...

  --count N   commits for each application, newest first (default 12)
  --min X     exit 1 if a smaller share is reported
  --list      only list the cases

Cases are picked from the text of each diff, so the choice owes nothing to the command.`;

const { execFileSync, spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { parseArgs } = require('node:util');

const SOURCE = /\.(tsx?|py|go|kt|php|rb)$/;
const DEFINITION = /\b(?:def|func|function|fun)\s+(?:\([^)]*\)\s*|self\.)?(\w+)\s*\(|\bconst (\w+) = (?:async )?\(/;

/** @param {string} root @param {string[]} args */
const git = (root, ...args) =>
  execFileSync('git', ['-C', root, ...args], { encoding: 'utf8', maxBuffer: 1 << 28, stdio: 'pipe' });

/**
 * The items between the parentheses after a name, if they close on that line.
 * @param {string} line @param {string} name
 */
function itemsAfter(line, name) {
  const start = new RegExp(`\\b${name}(?: = (?:async )?)?\\(`).exec(line);
  if (!start) return undefined;
  const items = [''];
  let depth = 0;
  for (const letter of line.slice(start.index + start[0].length).replace(/"[^"]*"|'[^']*'|=>|->/g, 'x')) {
    if (letter === ')' && depth === 0) return items.filter((item) => item.trim());
    depth += Number('([{<'.includes(letter)) - Number(')]}>'.includes(letter));
    if (letter === ',' && depth === 0) items.push('');
    else items[items.length - 1] += letter;
  }
  return undefined;
}

/**
 * Each line that a commit replaces by one other.
 * @param {string} patch
 */
function replacements(patch) {
  return patch.split(/^diff --git /m).flatMap((part) => {
    const file = /^\+\+\+ b\/(.*)$/m.exec(part)?.[1] ?? '';
    const hunks = SOURCE.test(file) ? [...part.matchAll(/^@@ -\d+ \+(\d+) @@.*\n-(.*)\n\+(.*)$/gm)] : [];
    return hunks.map(([, line, before, after]) => ({ file, line: Number(line), before, after }));
  });
}

/**
 * A call whose former text cannot work with the new definition.
 * @param {ReturnType<typeof replacements>} edits
 */
function callerOf(edits) {
  const nameIn = (/** @type {string} */ line) => DEFINITION.exec(line)?.slice(1).find(Boolean);
  for (const definition of edits) {
    const [from, to] = [definition.before, definition.after].map(nameIn);
    const [old, now] = [from && itemsAfter(definition.before, from), to && itemsAfter(definition.after, to)];
    if (!from || !to || !old || !now) continue;
    const isOpen =
      [...old, ...now].some((item) => /[=?]|\.\.\.|^\s*[*&]|:\s*$/.test(item)) ||
      (definition.file.endsWith('.rb') && /:/.test(`${now}`));
    if (from === to ? isOpen || old.length === now.length : `${old}` !== `${now}`) continue;
    const call = edits.find(({ file, before, after }) => {
      const [given, giving] = [itemsAfter(before, from), itemsAfter(after, to)];
      const isCall =
        given &&
        giving &&
        !nameIn(before) &&
        path.extname(file).slice(0, 3) === path.extname(definition.file).slice(0, 3);
      return (
        isCall && (from === to ? giving.length - given.length === now.length - old.length : !itemsAfter(after, from))
      );
    });
    if (call) return { ...call, change: from === to ? `${from}(${old.length} to ${now.length})` : `${from} to ${to}` };
  }
  return undefined;
}

/** @param {string} folder */
function* cases(folder) {
  for (const commit of git(folder, 'rev-list', '--no-merges', '--min-parents=1', '-n2000', 'HEAD').trim().split('\n')) {
    const shown = spawnSync('git', ['-C', folder, 'show', '-U0', '--format=', commit], {
      encoding: 'utf8',
      maxBuffer: 1 << 18,
    });
    const caller = shown.status === 0 && callerOf(replacements(shown.stdout));
    if (caller) yield { commit, ...caller };
  }
}

/**
 * Leaves the commit's files in place, with its parent as `HEAD`. A partial copy of a repository lacks some files.
 * @param {string} root @param {string} commit
 */
function checkOut(root, commit) {
  spawnSync('git', ['-C', root, 'read-tree', '--reset', commit]);
  git(root, 'clean', '-fdxq', '-e', '.codegraph');
  spawnSync('git', ['-C', root, 'checkout-index', '-afu']);
  git(
    root,
    'update-index',
    '--skip-worktree',
    '--',
    ...git(root, 'ls-files', '-z', '--deleted').split('\0').filter(Boolean),
  );
  git(root, 'update-ref', '--no-deref', 'HEAD', `${commit}^`);
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    help: { type: 'boolean' },
    cli: { type: 'string' },
    count: { type: 'string', default: '12' },
    min: { type: 'string' },
    list: { type: 'boolean' },
  },
});
if (values.help || !values.cli || !positionals.length) {
  console.log(USAGE);
  process.exit(values.help ? 0 : 2);
}
const cli = values.cli.replace(/\S*\/\S*/g, (word) => (fs.existsSync(word) ? path.resolve(word) : word));
const results = positionals.flatMap((name) => {
  const folder = execFileSync(path.join(__dirname, '../repo'), [name], { encoding: 'utf8' }).trim();
  const root = fs.mkdtempSync(path.join(os.tmpdir(), 'breakage-'));
  process.on('exit', () => fs.rmSync(root, { recursive: true, force: true }));
  git('.', 'clone', '-q', '--shared', '--no-checkout', folder, root);
  const run = (/** @type {string} */ args) =>
    execFileSync('sh', ['-c', `${cli} ${args}`], { cwd: root, encoding: 'utf8', maxBuffer: 1 << 28, stdio: 'pipe' });
  const own = [];
  for (const { commit, file, line, before, change } of cases(folder)) {
    let isReported = false;
    if (!values.list) {
      checkOut(root, commit);
      const lines = fs.readFileSync(path.join(root, file), 'utf8').split('\n');
      fs.writeFileSync(path.join(root, file), lines.with(line - 1, before).join('\n'));
      if (!own.length) run('init -i');
      /** @type {{filePath: string, line: number}[]} */
      const broken = JSON.parse(run('impact --diff --json')).broken ?? [];
      isReported = broken.some((place) => place.filePath === file && place.line === line);
    }
    if (!isReported) console.log(`  ${commit.slice(0, 9)} ${change} ${file}:${line} ${before.trim().slice(0, 100)}`);
    if (own.push(isReported) === Number(values.count)) break;
  }
  console.log(`${name}: ${own.filter(Boolean).length} of ${own.length}`);
  return own;
});
const reported = results.filter(Boolean).length;
console.log(`${reported} of ${results.length} reported at their line`);
process.exitCode = reported / results.length < Number(values.min) ? 1 : 0;
