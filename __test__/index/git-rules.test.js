// What git's settings and its list of tracked files mean to which files are indexed.
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { cli, folder, homeVariables, sameSet, words, write } = require('../support');
const { commit, git, repository } = require('../support/git');

const empty = (paths) => Object.fromEntries(words(paths).map((file) => [file, '']));

async function holds(options, paths) {
  await cli.ok(['init', '.'], options);
  const files = await cli.json(['files', '--json'], options);
  sameSet(
    files.map((file) => file.path),
    words(paths),
  );
}

test("the user's global ignore file counts, as it is now", async () => {
  for (const cwd of [repository(empty('a.py b.py c.py')), folder(empty('a.py b.py c.py'))]) {
    const home = folder({ '.config/git/ignore': 'b.py\n', mine: 'a.py\n' });
    const options = { cwd, env: homeVariables(home) };
    await holds(options, 'a.py c.py');
    write(home, { '.config/git/ignore': 'c.py\n' });
    await holds(options, 'a.py b.py');
    write(home, { '.gitconfig': '[core]\n\texcludesFile = ~/mine\n' });
    await holds(options, 'b.py c.py');
  }
});

test('a file comes and goes as git starts and stops tracking it', async () => {
  const cwd = commit(repository({ '.gitignore': 'lib/\n', ...empty('a.py lib/b.py lib/c.py') }));
  await holds({ cwd }, 'a.py');
  git(cwd, ['add', '--force', 'lib/b.py']);
  await holds({ cwd }, 'a.py lib/b.py');
  git(cwd, ['rm', '--cached', 'lib/b.py']);
  await holds({ cwd }, 'a.py');
});

test('a part of a repository follows the ignore files above it', async () => {
  const files = {
    '.gitignore': '*.local.py\n/apps/shop/keys.py\n',
    ...empty('apps/shop/a.py apps/shop/b.local.py apps/shop/keys.py'),
  };
  const top = commit(repository(files));
  const cwd = path.join(top, 'apps/shop');
  await holds({ cwd }, 'a.py');
  write(top, { '.gitignore': '*.local.py\n' });
  await holds({ cwd }, 'a.py keys.py');
});

test('a repository around the project that tracks none of it has no say', async () => {
  const top = repository({ '.gitignore': '*\n', 'code/a.py': '' });
  await holds({ cwd: path.join(top, 'code') }, 'a.py');
});

test("a linked worktree follows its repository's exclude file", async () => {
  const [top, cwd] = [commit(repository(empty('a.py'))), folder()];
  git(top, ['worktree', 'add', cwd]);
  write(top, { '.git/info/exclude': 'b.py\n' });
  await holds({ cwd: write(cwd, empty('b.py')) }, 'a.py');
});

test('a folder named like output is told by its place, and by what git tracks in it', async () => {
  const source = 'build/pack.ts coverage/__init__.py cmd/dist/a.go app/views/vendor/a.rb src/out/a.js';
  const output =
    'out/a.js dist/a.js vendor/a.go web/target/a.js public/js/vendor/a.js docs/build/a.js docs/build/a.js.map';
  const cwd = commit(repository({ ...empty(`${source} ${output}`), 'web/package.json': '{}' }));
  await holds({ cwd }, source);
  fs.rmSync(path.join(cwd, 'web/package.json'));
  await holds({ cwd }, `${source} web/target/a.js`);
});
