// Reads a `.case` file. README.md has the format.
'use strict';

const path = require('node:path');

const TRANSFORMS = {
  crlf: (text) => text.replace(/\n/g, '\r\n'),
  bom: (text) => '\uFEFF' + text,
  oversize: (text) => text + (' '.repeat(99) + '\n').repeat(11_000),
  utf16le: (text) => Buffer.from('\uFEFF' + text, 'utf16le'),
  utf16be: (text) => Buffer.from('\uFEFF' + text, 'utf16le').swap16(),
  latin1: (text) => Buffer.from(text, 'latin1'),
};

const words = (line) => [...line.matchAll(/"([^"]*)"|(\S+)/g)].map((m) => m[1] ?? m[2]);

/** FILE, FILE#name, FILE#Owner.name; the last two may end in @LINE. */
function parseRef(text) {
  const m = /^([^#]+)(?:#(.+?)(?:@(\d+))?)?$/.exec(text ?? '');
  if (!m) throw new Error(`bad reference '${text}'`);
  return { text, file: m[1], name: m[2], line: m[3] && Number(m[3]) };
}

const parseKinds = (text) => (text === '*' ? null : text.split('|'));

function parseExpectation(line) {
  const w = words(line);
  const negated = w[0] === 'no';
  if (negated) w.shift();
  const [verb, ...a] = w;
  const base = { verb, negated };
  if (verb === 'file' && a.length === 1) return { ...base, file: a[0] };
  if (verb === 'symbol' && a.length === 2) return { ...base, kinds: parseKinds(a[0]), ref: parseRef(a[1]) };
  if (verb === 'edge' && a[2] === '->' && (a.length === 4 || (a.length === 6 && a[4] === 'by'))) {
    return { ...base, kinds: parseKinds(a[0]), from: parseRef(a[1]), to: parseRef(a[3]), by: a[5]?.split('|') };
  }
  if (verb === 'reach' && a[1] === '->' && a.length === 3) return { ...base, from: parseRef(a[0]), to: parseRef(a[2]) };
  if (verb === 'route' && (a.length === 1 || (a.length === 3 && a[1] === '->'))) {
    return { ...base, names: a[0].split('|'), to: a[2] && parseRef(a[2]) };
  }
  if (verb === 'same-as-fresh' && !negated && a.length === 0) return base;
  throw new Error('not a known expectation');
}

function parseCase(text) {
  const newStep = () => ({ moves: [], files: [], expectations: [] });
  const parsed = { git: false, steps: [newStep()] };
  let file = null;
  text
    .replace(/\r?\n$/, '')
    .split(/\r?\n/)
    .forEach((line, i) => {
      const step = parsed.steps.at(-1);
      const marker = /^-- (.+?)(?: \| (.+))? --$/.exec(line);
      const inside = (p) => {
        if (path.isAbsolute(p) || p.split(/[\\/]/).includes('..')) throw new Error('path leaves the project');
        return p;
      };
      try {
        if (marker?.[1] === '@sync') {
          parsed.steps.push(newStep());
          file = null;
        } else if (marker) {
          file = { path: inside(marker[1]), transforms: marker[2]?.split(' ') ?? [], text: '' };
          if (!file.transforms.every((t) => Object.hasOwn(TRANSFORMS, t))) throw new Error('unknown transform');
          step.files.push(file);
        } else if (file) {
          file.text += line + '\n';
        } else if (line.trim() && !line.startsWith('#')) {
          const [verb, ...a] = words(line);
          if (line === 'git') parsed.git = true;
          else if (verb === 'delete' && a.length === 1) step.moves.push({ from: inside(a[0]) });
          else if (verb === 'rename' && a.length === 2) step.moves.push({ from: inside(a[0]), to: inside(a[1]) });
          else step.expectations.push({ ...parseExpectation(line), source: line, line: i + 1 });
        }
      } catch (error) {
        throw new Error(`line ${i + 1}: ${error.message}: ${line}`);
      }
    });
  if (parsed.steps.some((s) => s.expectations.length === 0)) throw new Error('a step has no expectations');
  return parsed;
}

module.exports = { TRANSFORMS, parseCase };
