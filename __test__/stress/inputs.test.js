// Files and questions that real projects contain and tidy fixtures do not.
'use strict';

const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { scenario } = require('./sandbox');
const { describes, excerpt, expect, expectNone, leaksInternals, summarizeCallers, wheel } = require('./support');

/** `<stem>_caller` on line 1 calls `<stem>_callee`, which is on line 4 in Python and 5 in TypeScript. */
const python = (stem) =>
  `def ${stem}_caller():\n    return ${stem}_callee()  # café\n\ndef ${stem}_callee():\n    return 1\n`;
const typescript = (stem) =>
  `export function ${stem}_caller() {\n  return ${stem}_callee(); // café\n}\n\nfunction ${stem}_callee() {}\n`;

function expectCall(graph, file, stem, calleeLine) {
  const found = graph.filter((line) => line.startsWith(`node ${file}|function|`));
  const call = new RegExp(`${stem}_caller\\|\\d+ -calls-> .*${stem}_callee\\|${calleeLine} `);
  const present = graph.some((line) => line.startsWith(`edge ${file}|`) && call.test(line));
  expect(present, `${file}: wanted ${stem}_caller to call ${stem}_callee; found ${found.join(', ') || 'no functions'}`);
}

function expectNoSymbols(graph, file) {
  expect(
    graph.some((line) => line.includes('|function|')),
    'no other file has symbols either',
  );
  expectNone(graph.filter((line) => line.startsWith(`node ${file}|`) && !/\|(file|module)\|/.test(line)));
}

const oddFiles = {
  name: 'odd-files',
  async arrange(box) {
    // MPEG transport streams share TypeScript's extension: 188-byte packets that start with 0x47.
    const video = Buffer.from(
      Array.from({ length: 188 * 40 }, (_, at) => (at % 188 === 0 ? 0x47 : box.random.below(256))),
    );
    await box.init({
      'crlf.py': python('crlf').replaceAll('\n', '\r\n'),
      'cr.py': python('cr').replaceAll('\n', '\r'),
      'bom.py': `\ufeff${python('bom')}`,
      'utf16le.ts': Buffer.from(`\ufeff${typescript('little')}`, 'utf16le'),
      'utf16be.ts': Buffer.from(`\ufeff${typescript('big')}`, 'utf16le').swap16(),
      'latin1.py': Buffer.from(`# coding: latin-1\n${python('latin')}`, 'latin1'),
      'LEGACY.PY': python('upper'),
      'empty.ts': '',
      'video.ts': video,
    });
    return { graph: box.graph() };
  },
  checks: {
    crlf: ({ graph }) => expectCall(graph, 'crlf.py', 'crlf', 4),
    'lone-cr': ({ graph }) => expectCall(graph, 'cr.py', 'cr', 4),
    bom: ({ graph }) => expectCall(graph, 'bom.py', 'bom', 4),
    'utf-16'({ graph }) {
      expectCall(graph, 'utf16le.ts', 'little', 5);
      expectCall(graph, 'utf16be.ts', 'big', 5);
    },
    'latin-1': ({ graph }) => expectCall(graph, 'latin1.py', 'latin', 5),
    'upper-case-extension': ({ graph }) => expectCall(graph, 'LEGACY.PY', 'upper', 4),
    empty: ({ graph }) => expectNoSymbols(graph, 'empty.ts'),
    binary: ({ graph }) => expectNoSymbols(graph, 'video.ts'),
    async 'sync-changes-nothing'(_, box) {
      await box.cli(['sync']);
      await box.expectFresh();
    },
  },
};

/** Gives a check a project of its own, so that one hang does not fail its neighbours. */
function inNewProject(name, check) {
  return (_, box) => {
    box.root = box.folder(name);
    return check(box);
  };
}

function oddPaths({ git }) {
  const names = ['with space/two words.ts', 'données/überblick.ts', '日本語/ファイル.ts', "it's [odd] #1/$100%.ts"];
  return inNewProject(`mon projét ${git ? 'git' : 'plain'}`, async (box) => {
    const tree = (stem) => Object.fromEntries(names.map((name, index) => [name, typescript(`${stem}${index}`)]));
    box.write(tree('before'));
    if (git) box.commit();
    await box.init();
    box.write(tree('edited'));
    await box.cli(['sync']);
    const graph = box.graph();
    names.forEach((name, index) => expectCall(graph, name, `edited${index}`, 5));
  });
}

function besideSource(name, create) {
  return inNewProject(name, async (box) => {
    const files = wheel('first', 2);
    box.write(files);
    create((entry) => path.join(box.root, entry));
    await box.init();
    await box.cli(['sync']);
    const graph = box.graph();
    const copies = graph.filter((line) => /^node .*\|function\|(.*\W)?hub\|/.test(line));
    expect(copies.length === 1, `hub is indexed ${copies.length} times: ${copies.slice(0, 3).join(', ')}`);
    const { text } = await box.askCallers();
    expect(describes(text, files), summarizeCallers(text));
  });
}

const oddEntries = {
  name: 'odd-entries',
  arrange() {},
  checks: {
    paths: oddPaths({ git: false }),
    'paths-in-git': oddPaths({ git: true }),
    fifo: besideSource('fifo', (at) => execFileSync('mkfifo', [at('src/pipe.ts')])),
    'dangling-symlink': besideSource('dangling', (at) => fs.symlinkSync('missing.ts', at('src/dangling.ts'))),
    'symlink-loop': besideSource('loop', (at) => {
      fs.symlinkSync('..', at('src/up'));
      fs.symlinkSync('pong.ts', at('src/ping.ts'));
      fs.symlinkSync('ping.ts', at('src/pong.ts'));
    }),
  },
};

async function expectNoLeak(server, calls) {
  const problems = [];
  for (const call of calls) {
    const leaked = [...new Set((await server.tool(...call)).text.match(/PRIVATE_[A-Z]+/g))];
    if (leaked.length > 0) problems.push(`${JSON.stringify(call)} served ${leaked.join(', ')}`);
  }
  expectNone(problems);
}

const outsideTheProject = {
  name: 'outside-the-project',
  async arrange(box) {
    const source = (stem) =>
      `export const ${stem}Token = 'PRIVATE_VALUE';\n\n/** PRIVATE_COMMENT */\nexport function ${stem}Helper() {\n  return 'PRIVATE_BODY';\n}\n`;
    // The second folder's name starts with the project's, which fools a check by string prefix.
    box.write(
      {
        'outside/linked.ts': source('linked'),
        'outside/other.ts': source('other'),
        'project-two/other.ts': source('other'),
      },
      box.dir,
    );
    box.write(wheel('first', 2));
    fs.symlinkSync('../../outside/linked.ts', path.join(box.root, 'src/linked.ts'));
    await box.init();
    const server = await box.serve();
    const { text } = await server.tool('node', { file: 'src/hub.ts' });
    expect(text.includes('return 1'), `a file inside the project is not served either: ${excerpt(text)}`);
    return server;
  },
  checks: {
    symlink: (server) =>
      expectNoLeak(server, [
        ['explore', { query: 'linkedHelper linkedToken' }],
        ['node', { symbol: 'linkedHelper', includeCode: true }],
        ['node', { file: 'src/linked.ts' }],
        ['search', { query: 'linkedToken' }],
      ]),
    'dot-dot': (server, box) =>
      expectNoLeak(
        server,
        [
          '../outside/other.ts',
          'src/../../outside/other.ts',
          '../project-two/other.ts',
          path.join(box.dir, 'outside/other.ts'),
        ].flatMap((file) => [
          ['node', { file }],
          ['node', { symbol: 'otherHelper', file, includeCode: true }],
          ['explore', { query: file }],
          ['explore', { query: 'otherHelper', projectPath: path.dirname(file) }],
        ]),
      ),
  },
};

/** The product may skip such a file. It must finish, index the rest, and keep its answer small. */
function survives(name, extremeFiles) {
  return inNewProject(name, async (box) => {
    const files = wheel('first', 2);
    await box.init({ ...files, ...extremeFiles() });
    const { text } = await box.askCallers();
    expect(describes(text, files), summarizeCallers(text));
    const { stdout } = await box.cli(['explore', 'extreme']);
    expect(stdout.length < 100_000, `explore answered with ${stdout.length} characters`);
  });
}

const nest = (open, core, close) => open.repeat(20_000) + core + close.repeat(20_000);

const extremeFiles = {
  name: 'extreme-files',
  arrange() {},
  checks: {
    'deep-nesting': survives('deep', () => ({
      'arrays.ts': `export function extreme() {\n  return ${nest('[', '1', ']')};\n}\n`,
      'blocks.c': `void extreme(void) ${nest('{', ';', '}')}\n`,
      'parens.py': `def extreme():\n    return ${nest('(', '1', ')')}\n`,
    })),
    'one-long-line': survives('long', () => ({
      'table.js': `export function extreme() { return [${'{"id":1234,"label":"a table row"},'.repeat(26_500)}]; }\n`,
    })),
  },
};

const OPERATORS = ['AND', 'OR', 'NOT', 'NEAR'];
const AWKWARD_QUERIES = [
  '"',
  '"hub',
  "hub'",
  'hub AND',
  'OR hub',
  'NOT',
  'NEAR(hub, 2)',
  '*',
  'hub*',
  '^hub',
  '-hub',
  'body:hub',
  '{name}:hub',
  '(hub',
  'hub)',
  'a + b',
  '%',
  '_',
  '\\',
  '[',
  "it's; -- a comment",
  'hub\u0000hub',
  '🙂',
];

const searchText = {
  name: 'search-text',
  async arrange(box) {
    await box.init({
      ...wheel('first', 2),
      'src/logic.ts': OPERATORS.map((name) => `export function ${name}() {}\n`).join(''),
    });
    return box.serve();
  },
  checks: {
    async 'no-errors'(server) {
      const problems = [];
      for (const query of AWKWARD_QUERIES) {
        for (const tool of ['search', 'explore']) {
          const { text, failed } = await server.tool(tool, { query });
          if (failed || !text || leaksInternals(text))
            problems.push(`${tool} ${JSON.stringify(query)}: ${excerpt(text, 120)}`);
        }
      }
      expectNone(problems);
    },
    async 'still-finds'(server) {
      const wanted = [
        ...['"hub"', "'hub'", 'hub()'].map((query) => [query, 'src/hub.ts']),
        ...OPERATORS.map((name) => [name, 'src/logic.ts']),
      ];
      const problems = [];
      for (const [query, file] of wanted) {
        if (!(await server.tool('search', { query })).text.includes(file))
          problems.push(`search ${query} did not find ${file}`);
      }
      expectNone(problems);
    },
  },
};

/** Follows CommonMark: a fence is closed by a bare run of its character that is at least as long. */
function expectFenced(markdown) {
  let fence = null;
  let seen = 0;
  for (const line of markdown.split('\n')) {
    const [, run, rest] = line.match(/^ {0,3}(`{3,}|~{3,})(.*)$/) ?? [];
    if (run && !fence) fence = run;
    else if (run?.startsWith(fence) && rest.trim() === '') fence = null;
    else if (line.includes('SOURCE_LINE')) {
      expect(fence, `source escaped its fence: ${excerpt(line)}`);
      seen += 1;
    }
  }
  expect(seen >= 3, `the source is not in the answer: ${excerpt(markdown)}`);
  expect(!fence, 'a fence is never closed');
}

const fencesInSource = {
  name: 'fences-in-source',
  async arrange(box) {
    const lines = [
      'def render_help():',
      '    text = """',
      '```',
      'SOURCE_LINE one',
      '```',
      'SOURCE_LINE two',
      '````',
      '"""',
      '    return text  # SOURCE_LINE',
    ];
    await box.init({ 'help.py': `${lines.join('\n')}\n` });
    return box.serve();
  },
  checks: {
    explore: async (server) => expectFenced((await server.tool('explore', { query: 'render_help' })).text),
    node: async (server) =>
      expectFenced((await server.tool('node', { symbol: 'render_help', includeCode: true })).text),
    context: async (_, box) => expectFenced((await box.cli(['context', 'render_help'])).stdout),
  },
};

for (const each of [oddFiles, oddEntries, outsideTheProject, extremeFiles, searchText, fencesInSource]) scenario(each);
