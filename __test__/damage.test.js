// Whatever a file holds, it costs that file at most, and hides no call.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { parseCase } = require('./cases/parse');
const { cli, has, words, write } = require('./support');
const { folder } = require('./support/files');
const { seededRandom } = require('./support/random');

const HEALTHY = { 'main.ts': 'export function helper() {}\nexport function start() { helper(); }\n' };
const MUTANTS = Number(process.env.MUTANTS ?? 2);

async function indexed(files) {
  const cwd = folder();
  write(cwd, { ...HEALTHY, ...files });
  await cli.ok(['init'], { cwd });
  const ask = (line) => cli.ok(words(line), { cwd });
  has(await ask('callers helper'), 'start');
  return ask;
}

const indents = (line) => Array.from({ length: 600 }, (_, depth) => `${' '.repeat(depth)}${line}\n`).join('');

test("text that overflows a scanner's state ends nothing", async () => {
  const files = {
    'deep.py': `${indents('if x:')}${' '.repeat(600)}f"a"\n`,
    'odd.py': `f"{(\n${indents('if x:')}`,
    'deep.scala': indents('def f ='),
    'half.rb': `def query\n  sql = <<~'SQL\n${'    select a, b from some_table where x = 1\n'.repeat(8)}  SQL\n  run('x')\nend\n`,
  };
  const openers = {
    kt: ['"${', '"""${'],
    rb: ['"#{', '<<A,', '%w('],
    py: ['f"{'],
    cs: ['$"{', '$$"""{{', '#if A\n'],
    sh: ['<<A ', '"$('],
    php: ['<?php <<<A\n{$a['],
    tf: ['a = "${', 'a = <<A\n${'],
    r: ['{(['],
    xml: ['<mapper namespace="a"><abc>'],
    cfm: ['<cfoutput><abc>'],
    swift: ['#"\\#('],
  };
  for (const [extension, texts] of Object.entries(openers)) {
    texts.forEach((text, index) => (files[`open${index}.${extension}`] = `x = ${text.repeat(1100)}`));
  }
  for (const length of [250, 256, 300, 1015, 1019, 1021, 1100]) {
    const word = 'A'.repeat(length);
    files[`word${length}.rb`] = `x = <<${word}\ntext\n${word}\n`;
    files[`word${length}.sh`] = `cat <<${word}\ntext\n${word}\n`;
    files[`word${length}.php`] = `<?php $x = <<<${word}\ntext\n${word};\n`;
    files[`word${length}.tf`] = `x = <<${word}\ntext\n${word}\n`;
    files[`word${length}.cpp`] = `auto x = R"${word}(text)${word}";\n`;
  }
  await indexed(files);
});

test('a long string after `<<` is no heredoc, and the calls after it are certain', async () => {
  const page = `def footer; end\ndef page\n  html = +""\n  html<<"${'<p>some text</p>'.repeat(19)}"\n  footer\nend\n`;
  const ask = await indexed({ 'page.rb': page });
  assert.match(await ask('callers footer'), /^- page/m);
});

test('a missing quote or bracket hides no call', async () => {
  const ask = await indexed({
    'a.py': 'def target():\n    pass\n',
    'quote.py':
      'from a import target\ndef one():\n    """Doc.""\ndef two():\n    target()\ndef three():\n    """Doc."""\n',
    'import.py': '"""Doc.""\nfrom a import target\n"""More."""\ndef four():\n    target()\n',
    'a.rb': 'def settle; end\n',
    'quote.rb': 'def one\n  puts "a\nend\ndef two\n  settle\nend\ndef three\n  puts "b"\nend\n',
    'a.js': 'export function render() {}\n',
    'quote.js': "import { render } from './a';\nconst a = `b;\nfunction two() {\n  render();\n}\nconst c = `d`;\n",
  });
  has(await ask('callers target'), 'quote.py', 'import.py');
  has(await ask('callers settle'), 'quote.rb');
  has(await ask('callers render'), 'quote.js');
});

test('the sources of the cases, cut and scrambled, end nothing', async () => {
  const random = seededRandom('damage');
  const cases = path.join(__dirname, 'cases');
  const marks = [...'"\'`{}()[]<>#$\\\né', '/*', '"""', '<<', '${', '<!--'];
  const mutants = {};
  let count = 0;
  for (const name of fs.readdirSync(cases, { recursive: true }).sort()) {
    if (!name.endsWith('.case')) continue;
    for (const file of parseCase(fs.readFileSync(path.join(cases, name), 'utf8')).steps[0].files) {
      if (!/^[\w-]+\.\w+$/.test(path.basename(file.path)) || file.path.endsWith('.json')) continue;
      for (let round = 0; round < MUTANTS; round++) {
        let text = round % 2 ? file.text : file.text.slice(0, random.below(file.text.length));
        for (let edits = random.below(4); edits > 0; edits--) {
          const at = random.below(text.length);
          text = text.slice(0, at) + random.pick(marks) + text.slice(at + random.below(3));
        }
        mutants[`m${count++}/${path.basename(file.path)}`] = text;
      }
    }
  }

  assert.ok(count > 500);
  const cwd = folder();
  write(cwd, mutants);
  await cli.ok(['init'], { cwd });
  assert.doesNotMatch(await cli.ok(words('status --json'), { cwd }), /internal_error|panicked/);
});
