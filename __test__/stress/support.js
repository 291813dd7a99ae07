// Assertions, and the fixture that most scenarios share.
'use strict';

const { sleep } = require('../support');

const SETTLE_LIMIT_MS = 20_000;

function expect(condition, problem) {
  if (!condition) throw new Error(problem);
}

function expectNone(problems) {
  const shown = problems.length > 8 ? [...problems.slice(0, 8), `and ${problems.length - 8} more`] : problems;
  expect(problems.length === 0, shown.join('\n'));
}

/** Retries `attempt` until it stops throwing, and passes on its last complaint if it never does. */
async function eventually(attempt, limitMs = SETTLE_LIMIT_MS) {
  const deadline = Date.now() + limitMs;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (error.final) throw error;
      if (Date.now() > deadline) throw new Error(`after ${limitMs / 1000} s: ${error.message}`);
      await sleep(50);
    }
  }
}

function excerpt(text, length = 200) {
  const line = text.replace(/\s+/g, ' ').trim();
  return line.length > length ? `${line.slice(0, length)}...` : line;
}

/** Whether `text` shows the program's insides where a user expects a sentence. */
function leaksInternals(text) {
  return /\n\s+at .+:\d+|panicked at|TypeError|is not a function|Cannot read propert|fts5:|SQLITE_|no such column/.test(
    text,
  );
}

/** One file whose function `<tag>Caller<index>` calls `hub`, followed by `padding` other functions. */
function spoke(tag, index, padding = 0) {
  const name = `${tag}Caller${index}`;
  const helpers = Array.from({ length: padding }, (_, n) => {
    const callee = n === 0 ? name : `${tag}Step${index}x${n - 1}`;
    return `export function ${tag}Step${index}x${n}() {\n  return ${callee}() + ${n};\n}\n`;
  });
  return [`const { hub } = require('./hub');\n`, `export function ${name}() {\n  return hub();\n}\n`, ...helpers].join(
    '\n',
  );
}

/**
 * A project in which every file calls `hub`. Asking for the callers of `hub` touches every file, so
 * one answer shows whether the index is complete and which version of the tree it describes. The
 * callers' names are never part of the question, so an answer cannot pass by echoing it.
 */
function wheel(tag, spokes, padding = 0) {
  const files = { 'src/hub.ts': 'export function hub() {\n  return 1;\n}\n' };
  for (let index = 0; index < spokes; index++) files[`src/spoke${index}.ts`] = spoke(tag, index, padding);
  return files;
}

function callersIn(text) {
  return [...new Set(text.match(/\b[a-z]+Caller\d+\b/g))].sort();
}

/** Whether `text` names exactly the callers that `files` define. */
function describes(text, files) {
  return callersIn(text).join() === callersIn(Object.values(files).join('\n')).join();
}

function summarizeCallers(text) {
  const counts = new Map();
  for (const name of callersIn(text)) {
    const tag = name.replace(/Caller\d+$/, '');
    counts.set(tag, (counts.get(tag) ?? 0) + 1);
  }
  if (counts.size === 0) return `no callers: "${excerpt(text, 140)}"`;
  return `${[...counts].map(([tag, count]) => `${count} '${tag}'`).join(' and ')} callers`;
}

module.exports = {
  callersIn,
  describes,
  eventually,
  excerpt,
  expect,
  expectNone,
  leaksInternals,
  spoke,
  summarizeCallers,
  wheel,
};
