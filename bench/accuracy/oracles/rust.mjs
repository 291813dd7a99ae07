// Call sites of a Rust crate, all features on, resolved by rust-analyzer.
//   node rust.mjs ROOT     (rust-analyzer on PATH, RUST_SRC_PATH set; cargo writes into ROOT, so pass a copy)
// Sites are found in the token stream, not the syntax tree, so calls in macro arguments count too.
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { emit, listFiles, startServer } from './common.mjs';

const root = path.resolve(process.argv[2]);
const TOKEN =
  /\/\/.*|\/\*[^]*?\*\/|[bc]?r(#*)"[^]*?"\1|[bc]?"(?:\\[^]|[^"\\])*"|b?'(?:\\.[^']*|[^'\\])'|'?(?:r#)?[\p{L}\p{N}_]+|::|->|=>|\.\.=?|\S/gu;
const KEYWORDS = new Set(
  (
    'as async break const continue dyn else enum fn for if impl in let loop match mod move mut ' +
    'pub ref return static struct trait type union unsafe use where while'
  ).split(' '),
);
const isName = (token) => /^[\p{L}_][\p{L}\p{N}_#]*$/u.test(token?.text ?? '') && !KEYWORDS.has(token.text);

/** Tokens with their positions; a closing bracket knows its opener, and each token whether a macro call encloses it. */
function lex(source) {
  const tokens = [];
  const open = [];
  let line = 1;
  let lineStart = 0;
  for (const { 0: text, index } of source.matchAll(TOKEN)) {
    for (let next; (next = source.indexOf('\n', lineStart)) >= 0 && next < index; line++) lineStart = next + 1;
    if (/^\/[/*]/.test(text)) continue;
    const outer = tokens[open.at(-1)];
    const token = { text, line, col: index - lineStart, inMacro: outer?.inMacro, inAttribute: outer?.inAttribute };
    if (/^[([{]$/.test(text)) {
      const before = tokens
        .slice(-2)
        .map((t) => t.text)
        .join('');
      token.inMacro ||= before.endsWith('!') && isName(tokens.at(-2));
      token.inAttribute ||= /#!?$/.test(before) && text === '[';
      open.push(tokens.length);
    } else if (/^[)\]}]$/.test(text)) token.opener = open.pop();
    tokens.push(token);
  }
  return tokens;
}

const files = new Map(
  listFiles(root, /\.rs$/).map((file) => [file, lex(fs.readFileSync(path.join(root, file), 'utf8'))]),
);

/** The index just past the angle brackets that open (step 1) or close (step -1) at `i`. */
function skipAngles(tokens, i, step) {
  let depth = 0;
  do {
    depth += (tokens[i].text === '<') - (tokens[i].text === '>');
    i += step;
  } while (depth && tokens[i]);
  return i;
}

/** The first token of the path or method chain that ends at `i`. */
function chainStart(tokens, i) {
  for (;;) {
    const { text, opener } = tokens[i];
    const before = (at) => tokens[at - 1]?.text;
    if (text === '?' || text === '!') i--;
    else if (text === '>') {
      i = skipAngles(tokens, i, -1) + 1;
      if (before(i) !== '::') return i;
      i -= 2;
    } else if (opener !== undefined) {
      const postfix =
        isName(tokens[opener - 1]) ||
        /^[)\]?]$/.test(before(opener)) ||
        (before(opener) === '!' && isName(tokens[opener - 2])) ||
        (before(opener) === '>' && tokens[skipAngles(tokens, opener - 1, -1)]?.text === '::');
      if (!postfix) return opener;
      i = opener - 1;
    } else if (before(i) === '.' || (before(i) === '::' && (isName(tokens[i - 2]) || before(i - 1) === '>'))) i -= 2;
    else return i;
  }
}

function shapeOf(tokens, i) {
  if (tokens[i].inMacro) return 'macro-arg';
  if (tokens[i - 1]?.text === '::') return 'static';
  if (tokens[i - 1]?.text !== '.') return 'bare';
  if (!/^\w+$/.test(tokens[i - 2].text)) return 'chain';
  return tokens[i - 3].text === '.' ? 'field' : tokens[i - 2].text === 'self' ? 'self' : 'var';
}

let ready;
const loaded = new Promise((resolve) => {
  ready = resolve;
});
const options = {
  cargo: { features: 'all', cfgs: ['debug_assertions'], sysrootSrc: process.env.RUST_SRC_PATH },
  checkOnSave: false,
  cachePriming: { enable: false },
  diagnostics: { enable: false },
};
const server = startServer('rust-analyzer', [], {
  cwd: root,
  onNotification(method, status) {
    if (method !== 'experimental/serverStatus' || !status.quiescent) return;
    if (status.message) console.error(status.message);
    ready();
  },
});
await server.request('initialize', {
  processId: process.pid,
  rootUri: pathToFileURL(root).href,
  initializationOptions: options,
  capabilities: { experimental: { serverStatusNotification: true } },
});
server.notify('initialized', {});
await loaded;

const libraryLines = new Map();
function defAt({ uri, range: { start } }) {
  const full = fileURLToPath(uri);
  const file = path.relative(root, full);
  const tokens = files.get(file);
  if (!tokens) {
    if (!libraryLines.has(full)) libraryLines.set(full, fs.readFileSync(full, 'utf8').split('\n'));
    return { name: /\w*/.exec(libraryLines.get(full)[start.line].slice(start.character))[0], external: true };
  }
  const i = tokens.findIndex((t) => t.line === start.line + 1 && t.col === start.character);
  if (tokens[i]?.inAttribute || tokens[i]?.text === '#') return { derived: true };
  if (!isName(tokens[i])) return {};
  const { text, line } = tokens[i];
  const keyword = tokens[i - 1]?.text;
  const kind = keyword === 'fn' ? 'function' : keyword === '!' ? 'macro' : /^[A-Z]/.test(text) ? 'type' : 'variable';
  return { name: text, def: [file, line, text, kind] };
}

const aliases = new Set(
  [...files.values()].flatMap((tokens) => tokens.filter((_, i) => tokens[i - 1]?.text === 'as').map((t) => t.text)),
);
// The server follows these through blanket impls, to `from`, `fmt` and so on: a fair target, not a required one.
const FORWARDED = /^(into|try_into|parse|to_string|Self)$/;

async function resolve(file, token) {
  const all = (
    (await server.request('textDocument/definition', {
      textDocument: { uri: pathToFileURL(path.join(root, file)).href },
      position: { line: token.line - 1, character: token.col },
    })) ?? []
  ).map(defAt);
  if (all.length === 1 && all[0].derived) return { verdict: 'external' };
  // Procedural macros lend a token's position to code they generate, so answers under other names need a reason.
  const sameName = all.filter(({ name }) => name === token.text);
  const renamed = all.length === 1 && (aliases.has(token.text) || FORWARDED.test(token.text));
  const found = sameName.length || !renamed ? sameName : all;
  const defs = found.flatMap(({ def }) => (def ? [def] : []));
  if (!defs.length) return { verdict: found.some((f) => f.external) ? 'external' : 'undecided' };
  // A declaration (an enum variant, a name that a macro defines) answers with itself.
  if (defs.some((def) => def[0] === file && def[1] === token.line && def[3] !== 'function'))
    return { verdict: 'undecided' };
  if (defs.every((def) => def[3] === 'variable')) return { verdict: 'value', defs };
  const required =
    defs.some((def) => def[3] === 'function') &&
    defs.length === found.length &&
    (sameName.length || !FORWARDED.test(token.text));
  return { verdict: required ? 'project' : 'optional', defs };
}

for (const [file, tokens] of files) {
  await Promise.all(
    tokens.map(async (token, i) => {
      if (!isName(token) || token.inAttribute || /^(fn|struct|enum|trait|impl|for|\$|->)$/.test(tokens[i - 1]?.text))
        return;
      const turbofish = tokens[i + 1]?.text === '::' && tokens[i + 2]?.text === '<';
      const next = tokens[turbofish ? skipAngles(tokens, i + 2, 1) : i + 1]?.text;
      const isMacro = next === '!' && /^[([{]$/.test(tokens[i + 2]?.text);
      if (next !== '(' && !isMacro && !(next === '{' && /^[A-Z]/.test(token.text))) return;
      const start = tokens[chainStart(tokens, i)];
      emit({
        file,
        line: token.line,
        col: token.col,
        startLine: start.line,
        startCol: start.col,
        name: token.text,
        shape: shapeOf(tokens, i),
        ...(await resolve(file, token)),
      });
    }),
  );
}
server.stop();
