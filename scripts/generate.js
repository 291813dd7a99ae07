// Writes the files that come from the definitions in `src/questions`: the TypeScript declarations, and the reference of
// arguments. It needs a built addon.
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const prettier = require('prettier');
const { ask } = require('../js/bridge');

const ROOT = path.join(__dirname, '..');
const NOTE = 'Written by `npm run generate` from `src/questions`. Edits here will be lost.';

/**
 * @typedef {{ short?: string, long?: string, value?: string, help?: string, defaults?: string[], choices?: string[] }} Flag
 * @typedef {{ name: string, about: string, flags: Flag[] }} Command
 * @typedef {{ name: string, required: boolean, default?: unknown, maximum?: number, enum?: string[] }} Parameter
 * @typedef {{ name: string, description: string, parameters: Parameter[] }} Tool
 */

/** The tables say once, above them, what these are. */
const COMMON_FLAGS = ['path', 'offset', 'budget', 'json'];
const COMMON_PARAMETERS = ['projectPath'];

/** @param {string} text */
const code = (text) => `\`${text}\``;

/**
 * @param {string[]} headings
 * @param {string[][]} rows
 */
function table(headings, rows) {
  const line = (/** @type {string[]} */ cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return [line(headings), `|${'---|'.repeat(headings.length)}`, ...rows.map(line)].join('\n');
}

/** @param {string} text */
const prose = (text) => text.replaceAll('*', '\\*');

/** @param {Flag} flag */
function flagRow({ short, long, value, help, defaults, choices }) {
  const names = [short && `-${short}`, long && `--${long}`].filter(Boolean).join(', ');
  const among = choices?.length ? `: ${choices.map(code).join(', ')}` : '';
  const usual = defaults?.length ? ` [default: ${defaults}]` : '';
  return [code([names, value].filter(Boolean).join(' ')), prose(help ?? '') + among + usual];
}

/** @param {Command} command */
function commandSection({ name, about, flags }) {
  const own = flags.filter(({ long }) => !COMMON_FLAGS.includes(long ?? ''));
  return `### ${name}\n\n${about}.\n\n${table(['Argument', 'Meaning'], own.map(flagRow))}`;
}

/** @param {Parameter} parameter */
function parameterText({ name, required, default: usual, maximum, enum: choices }) {
  const facts = [
    choices?.map(code).join(', '),
    usual !== undefined && String(usual),
    maximum && maximum < 2 ** 31 && `to ${maximum}`,
  ].filter(Boolean);
  return (required ? `**${code(name)}**` : code(name)) + (facts.length > 0 ? ` (${facts.join('; ')})` : '');
}

/** @param {Tool} tool */
function toolRow({ name, description, parameters }) {
  const own = parameters.filter((parameter) => !COMMON_PARAMETERS.includes(parameter.name));
  return [code(name), own.map(parameterText).join('; '), prose(description)];
}

/** @param {{ commands: Command[], tools: Tool[] }} definitions */
function reference({ commands, tools }) {
  const parts = [
    `<!-- ${NOTE} -->`,
    '# Arguments',
    '## Commands',
    'Each also takes `-p, --path`, `--offset`, `--budget` and `-j, --json`, which [the command line](cli.md#questions) explains.',
    ...commands.map(commandSection),
    '## Tools',
    'Each [tool](mcp.md#tools) also takes `projectPath`. **Bold** arguments are required. In brackets are the choices, the\n' +
      'default and the most.',
    table(['Tool', 'Arguments', 'Description'], tools.map(toolRow)),
  ];
  return `${parts.join('\n\n')}\n`;
}

/**
 * @param {string} types
 * @param {string} file
 */
async function declarations(types, file) {
  const imports =
    "import type { Edge, EdgeKind, Language, Node, NodeKind, Question, SearchResult } from '../index.js';";
  const options = await prettier.resolveConfig(file);
  return prettier.format(`// ${NOTE}\n\n${imports}\n\n${types}`, { ...options, filepath: file });
}

/** @returns {Promise<Map<string, string>>} what each file should hold, by its path */
async function generated() {
  const definitions = ask('definitions');
  const types = path.join(ROOT, 'js', 'questions.d.ts');
  return new Map([
    [types, await declarations(definitions.typescript, types)],
    [path.join(ROOT, 'docs', 'reference', 'arguments.md'), reference(definitions)],
  ]);
}

if (require.main === module) {
  void generated().then((files) => files.forEach((text, file) => fs.writeFileSync(file, text)));
}

module.exports = { generated };
