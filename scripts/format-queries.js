// Lays out the patterns in queries/ within 100 columns. With --check, names the files that differ.
'use strict';

const fs = require('node:fs');
const path = require('node:path');

const WIDTH = 100;
const TOKEN = /;.*|"[^"]*"|[()[\]]|[*+?](?=[\s)\]]|$)|[^\s()[\]]+/g;

/**
 * A token or a bracketed list, with the field or anchor before it and the captures after it.
 * @typedef {{ before: string, open: string, items: Item[], close: string, after: string }} Item
 */

/** @param {string[]} tokens in reverse order @returns {Item} */
function readItem(tokens) {
  const next = () => tokens.at(-1) ?? '';
  const take = () => tokens.pop() ?? '';
  const item = { before: '', open: '', items: /** @type {Item[]} */ ([]), close: '', after: '' };
  while (/^(\.|\w+:)$/.test(next()) && tokens.at(-2) !== ')') item.before += `${take()} `;
  item.open = take();
  if (item.open.startsWith(';')) return item;
  if (item.open === '(' || item.open === '[') {
    if (item.open === '(' && !/^[(["]/.test(next())) item.open += take();
    while (tokens.length > 0 && !/^[)\]]$/.test(next())) {
      item.items.push(item.open.startsWith('(#') ? word(take()) : readItem(tokens));
    }
    item.close = take();
  }
  if (/^[*+?]$/.test(next())) item.after += take();
  while (next().startsWith('@')) item.after += ` ${take()}`;
  return item;
}

/** @param {string} open @returns {Item} */
function word(open) {
  return { before: '', open, items: [], close: '', after: '' };
}

/** @param {Item} item @returns {string} */
function flat({ before, open, items, close, after }) {
  const gap = open.length > 1 && items.length > 0 ? ' ' : '';
  return before + open + gap + items.map(flat).join(' ') + close + after;
}

/** Words in lines that are as full as they can be. @param {string[]} words @param {string} lead */
function fill([first, ...words], lead, column = 0, tail = 0) {
  const lines = [first];
  let used = column + first.length;
  for (const [index, text] of words.entries()) {
    const needed = 1 + text.length + (index === words.length - 1 ? tail : 0);
    if (used + needed > WIDTH) used = lines[lines.push(lead + text) - 1].length;
    else [lines[lines.length - 1], used] = [`${lines.at(-1)} ${text}`, used + 1 + text.length];
  }
  return lines.join('\n');
}

/**
 * On one line if it fits, and else with a line for each child.
 * @param {Item} item @param {number} column @param {number} tail what must follow on its last line
 * @returns {string}
 */
function layOut(item, column, tail) {
  const { before, open, items, close, after } = item;
  const fits = column + flat(item).length + tail <= WIDTH && !/(^|[\s([]); /.test(flat(item));
  if (fits || items.length === 0) return flat(item);
  const end = close + after;
  const isBare = open.length === 1 && before === '';
  const indent = column + (isBare ? 1 : 2);
  const lead = ' '.repeat(indent);
  if (items.every((child) => child.items.length === 0 && !child.before && !child.after)) {
    const [first, ...rest] = items.map(flat);
    const head = before + open + (open.length > 1 ? ' ' : '') + first;
    return fill([head, ...rest], lead, column, end.length + tail) + end;
  }
  const lines = items.map((child, index) => layOut(child, indent, index === items.length - 1 ? end.length + tail : 0));
  return before + open + (isBare ? '' : `\n${lead}`) + lines.join(`\n${lead}`) + end;
}

/** @param {string} source */
function format(source) {
  const paragraphs = source.trim().split(/\n\s*\n/);
  const blocks = paragraphs.flatMap((paragraph) => {
    const tokens = (paragraph.match(TOKEN) ?? []).reverse();
    // A pattern of several lines stands apart, with the comment above it.
    const groups = [''];
    while (tokens.length > 0) {
      const comment = [];
      while (tokens.at(-1)?.startsWith(';')) comment.push(...(tokens.pop() ?? '').split(/\s+/).slice(1));
      const pattern = tokens.length > 0 ? `${layOut(readItem(tokens), 0, 0)}\n` : '';
      const text = (comment.length > 0 ? `${fill([';', ...comment], '; ')}\n` : '') + pattern;
      if (pattern.trim().includes('\n')) groups.push(text, '');
      else groups[groups.length - 1] += text;
    }
    return groups.filter(Boolean);
  });
  return blocks.join('\n');
}

const root = path.join(__dirname, '..', 'queries');
for (const name of fs.readdirSync(root, { recursive: true, encoding: 'utf8' })) {
  if (!name.endsWith('.scm')) continue;
  const source = fs.readFileSync(path.join(root, name), 'utf8');
  const formatted = format(source);
  if (formatted === source) continue;
  if (process.argv.includes('--check')) {
    console.error(`queries/${name} is not formatted`);
    process.exitCode = 1;
  } else {
    fs.writeFileSync(path.join(root, name), formatted);
  }
}
