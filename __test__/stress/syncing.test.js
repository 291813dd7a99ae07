// However the tree got to where it is, `sync` must leave what a fresh index of it would hold.
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const { EDITS, newPrograms } = require('./program');
const { scenario } = require('./sandbox');
const { describes, eventually, expect, expectNone, spoke, summarizeCallers, wheel } = require('./support');

/** Touches only what differs, and moves a file whose text is unchanged so that it keeps its mtime. */
function applyChanges(box, before, after) {
  const gone = Object.keys(before).filter((name) => !(name in after));
  for (const [name, text] of Object.entries(after).filter(([name, text]) => before[name] !== text)) {
    const origin = gone.findIndex((other) => before[other] === text);
    box.write({ [name]: text });
    if (origin >= 0) fs.renameSync(path.join(box.root, gone.splice(origin, 1)[0]), path.join(box.root, name));
  }
  box.write(Object.fromEntries(gone.map((name) => [name, null])));
}

/** Syncs after each round. A round that diverges is re-indexed, so the next is judged alone. */
async function syncRounds(box, rounds) {
  const problems = [];
  for (const edit of rounds) {
    const description = edit();
    await box.cli(['sync']);
    const difference = await box.differenceFromFresh();
    if (!difference) continue;
    problems.push(`${description}: ${difference}`);
    await box.cli(['index', '--force']);
  }
  expectNone(problems);
}

async function editableProject(box, { git }) {
  const programs = newPrograms(box.random);
  const render = () => Object.assign({}, ...programs.map((program) => program.render()));
  box.write(render());
  if (git) box.commit();
  await box.init();
  return (...kinds) => {
    const before = render();
    const descriptions = kinds.map((kind) => `${kind} (${programs.map((program) => EDITS[kind](program)).join('; ')})`);
    applyChanges(box, before, render());
    return kinds.length === 1 ? descriptions[0] : kinds.join(', ');
  };
}

const randomEdits = {
  name: 'random-edits',
  arrange: (box) => editableProject(box, { git: false }),
  checks: {
    // The control: without it, a difference below could be chance and not the fault of `sync`.
    'index-is-repeatable': (_, box) => box.expectFresh(),
    'one-at-a-time'(edit, box) {
      const kinds = box.random.shuffle(Object.keys(EDITS).filter((kind) => kind !== 'restore a file'));
      return syncRounds(
        box,
        [...kinds, 'restore a file'].map((kind) => () => edit(kind)),
      );
    },
  },
};

const randomEditsInGit = {
  name: 'random-edits-in-git',
  arrange: (box) => editableProject(box, { git: true }),
  checks: {
    bursts(edit, box) {
      const burst = (state, record) => () => {
        const description = edit(...box.random.shuffle(Object.keys(EDITS)).slice(0, 4));
        record?.();
        return `${state}: ${description}`;
      };
      return syncRounds(box, [
        burst('uncommitted'),
        burst('committed', () => box.commit()),
        burst('staged', () => box.git('add', '-A')),
        burst('discarded by git reset', () => box.git('reset', '--hard')),
      ]);
    },
  },
};

/** What `cp -p`, `rsync -t` and archives with pinned dates do. Git notices, through the ctime. */
function rewriteKeepingSizeAndMtime(box, tag) {
  const pinned = new Date('2020-01-01T00:00:00Z');
  const files = { 'src/spoke0.ts': spoke(tag, 0) };
  box.write(files);
  fs.utimesSync(path.join(box.root, 'src/spoke0.ts'), pinned, pinned);
  return files;
}

const sameSizeAndMtime = {
  name: 'same-size-and-mtime',
  arrange(box) {
    box.write(wheel('one', 1));
    rewriteKeepingSizeAndMtime(box, 'one');
    return box.init();
  },
  checks: {
    async sync(_, box) {
      const files = rewriteKeepingSizeAndMtime(box, 'two');
      await box.cli(['sync']);
      const text = box.graph().join('\n'); // A query could refresh the index itself.
      expect(describes(text, files), `the file says 'two'; after sync the index has ${summarizeCallers(text)}`);
    },
    async watcher(_, box) {
      const server = await box.serve();
      await server.askCallers();
      const files = rewriteKeepingSizeAndMtime(box, 'six');
      await eventually(async () => {
        const { text } = await server.askCallers();
        expect(describes(text, files), `the file says 'six'; the server has ${summarizeCallers(text)}`);
      });
    },
  },
};

/** `TREE=path/to/a/project` adds it. */
function realTree(tree) {
  return {
    name: 'real-tree',
    async arrange(box) {
      fs.cpSync(tree, box.root, {
        recursive: true,
        filter: (file) => !['.git', '.codegraph'].includes(path.basename(file)),
      });
      await box.init();
      const targets = box
        .graph()
        .flatMap((line) => line.match(/^edge ([^|]+)\|.* -calls-> (?!\1\|)([^|]+)\|/)?.[2] ?? []);
      return box.random.shuffle([...new Set(targets)]);
    },
    checks: {
      'file-edits'(calledFiles, box) {
        expect(calledFiles.length >= 4, 'the tree needs four files that are called from others');
        const [shifted, copied, renamed, deleted] = calledFiles.map((name) => path.join(box.root, name));
        const sibling = (file) => path.join(path.dirname(file), `other_${path.basename(file)}`);
        const deletedText = fs.readFileSync(deleted);
        const round = (verb, file, act) => () => {
          act();
          return `${verb} ${path.relative(box.root, file)}`;
        };
        return syncRounds(box, [
          round('shift', shifted, () => fs.writeFileSync(shifted, `\n\n${fs.readFileSync(shifted, 'utf8')}`)),
          round('copy', copied, () => fs.copyFileSync(copied, sibling(copied))),
          round('rename', renamed, () => fs.renameSync(renamed, sibling(renamed))),
          round('delete', deleted, () => fs.rmSync(deleted)),
          round('restore', deleted, () => fs.writeFileSync(deleted, deletedText)),
        ]);
      },
    },
  };
}

for (const each of [randomEdits, randomEditsInGit, sameSizeAndMtime]) scenario(each);
if (process.env.TREE) scenario(realTree(process.env.TREE));
