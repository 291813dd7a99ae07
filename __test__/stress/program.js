// A small TypeScript and Python program held as data, and the edits a developer makes to one.
// A reference is `{ name, from }`. Edits may leave one dangling, as half-finished work does.
'use strict';

const path = require('node:path/posix');

const LANGUAGES = {
  '.ts': {
    folders: ['web', 'web/core', 'web/ui'],
    barrel: 'web/index.ts',
    specifier: (from, file) =>
      path
        .relative(path.dirname(file), from)
        .replace(/\.ts$/, '')
        .replace(/^(?!\.)/, './'),
    import: (name, specifier) => `import { ${name} } from '${specifier}';`,
    reexport: (name, specifier) => `export { ${name} } from '${specifier}';`,
    function: (name, callees) =>
      `\nexport function ${name}() {\n${callees.map((c) => `  ${c}();\n`).join('')}  return 1;\n}`,
  },
  '.py': {
    folders: ['app', 'app/core', 'app/jobs'],
    barrel: 'app/__init__.py',
    specifier: (from) => from.replace(/(\/__init__)?\.py$/, '').replaceAll('/', '.'),
    import: (name, specifier) => `from ${specifier} import ${name}`,
    reexport: (name, specifier) => `from ${specifier} import ${name}`,
    function: (name, callees) => `\ndef ${name}():\n${callees.map((c) => `    ${c}()\n`).join('')}    return 1`,
  },
};

class Program {
  files = [];
  deleted = [];
  #serial = 0;

  constructor(extension, random) {
    this.extension = extension;
    this.language = LANGUAGES[extension];
    this.random = random;
    this.barrel = { path: this.language.barrel, reexports: [] };
    for (let count = 0; count < 8; count++) {
      const file = this.addFile();
      if (count % 2 === 0) this.barrel.reexports.push({ name: file.functions[0].name, from: file.path });
    }
  }

  newName() {
    return `${this.random.pick(['load', 'parse', 'merge', 'emit'])}_${this.extension.slice(1)}${this.#serial++}`;
  }

  newPath(folder = this.random.pick(this.language.folders)) {
    return `${folder}/unit${this.#serial++}${this.extension}`;
  }

  definitions() {
    return this.files.flatMap((file) => file.functions.map(({ name }) => ({ name, from: file.path })));
  }

  references() {
    return [...this.files.flatMap((file) => file.functions.flatMap(({ calls }) => calls)), ...this.barrel.reexports];
  }

  referencesTo(file, name) {
    return this.references().filter((ref) => ref.from === file.path && (!name || ref.name === name));
  }

  /** Prefers a function that something refers to, since editing any other proves little. */
  pickFunction() {
    const all = this.files.flatMap((file) => file.functions.map((fn) => ({ file, fn })));
    const used = all.filter(({ file, fn }) => this.referencesTo(file, fn.name).length > 0);
    return this.random.pick(used.length > 0 ? used : all);
  }

  pickFileWithout(name) {
    return (
      this.random.pick(this.files.filter((file) => !file.functions.some((fn) => fn.name === name))) ?? this.addFile()
    );
  }

  addFunction(file, name = this.newName()) {
    const throughBarrel = this.barrel.reexports.map((ref) => ({ name: ref.name, from: this.barrel.path }));
    const calls = [this.definitions(), throughBarrel]
      .filter((refs) => refs.length > 0)
      .map((refs) => this.random.pick(refs));
    file.functions.splice(this.random.below(file.functions.length + 1), 0, { name, calls });
  }

  addFile() {
    const file = { path: this.newPath(), blankLines: 0, functions: [] };
    for (let count = 0; count < 3; count++) this.addFunction(file);
    this.files.push(file);
    return file;
  }

  /** Defines `ref.name` a second time and points `refs` at the new definition. */
  redirect(refs) {
    const twin = this.pickFileWithout(refs[0].name);
    this.addFunction(twin, refs[0].name);
    for (const ref of refs) ref.from = twin.path;
    return `${refs[0].name} now from ${twin.path}`;
  }

  render() {
    const { language, barrel } = this;
    const reexports = barrel.reexports.map((ref) =>
      language.reexport(ref.name, language.specifier(ref.from, barrel.path)),
    );
    const rendered = { [barrel.path]: `${reexports.join('\n')}\n` };
    for (const file of this.files) {
      const sources = new Map(file.functions.flatMap(({ calls }) => calls).map((ref) => [ref.name, ref.from]));
      for (const { name } of file.functions) sources.delete(name);
      const imports = [...sources].map(([name, from]) => language.import(name, language.specifier(from, file.path)));
      const functions = file.functions.map(({ name, calls }) =>
        language.function(
          name,
          calls.map((ref) => ref.name),
        ),
      );
      rendered[file.path] = `${'\n'.repeat(file.blankLines)}${[...imports, ...functions].join('\n')}\n`;
    }
    return rendered;
  }
}

function newPrograms(random) {
  return Object.keys(LANGUAGES).map((extension) => new Program(extension, random));
}

function remove(items, item) {
  items.splice(items.indexOf(item), 1);
}

/** Each edit changes the program and returns a few words on what it did. */
const EDITS = {
  'add a function'(program) {
    const file = program.random.pick(program.files);
    program.addFunction(file);
    return file.path;
  },
  'delete a function'(program) {
    const { file, fn } = program.pickFunction();
    remove(file.functions, fn);
    return `${fn.name} in ${file.path}`;
  },
  'rename a function'(program) {
    const { file, fn } = program.pickFunction();
    const [before, after] = [fn.name, program.newName()];
    for (const named of [fn, ...program.referencesTo(file, before), ...program.referencesTo(program.barrel, before)])
      named.name = after;
    return `${before} to ${after}`;
  },
  'move a function'(program) {
    const { file, fn } = program.pickFunction();
    const destination = program.pickFileWithout(fn.name);
    for (const ref of program.referencesTo(file, fn.name)) ref.from = destination.path;
    remove(file.functions, fn);
    destination.functions.push(fn);
    return `${fn.name} to ${destination.path}`;
  },
  'add a same-named function'(program) {
    const { fn } = program.pickFunction();
    const file = program.pickFileWithout(fn.name);
    program.addFunction(file, fn.name);
    return `${fn.name} in ${file.path}`;
  },
  'add a file': (program) => program.addFile().path,
  'delete a file'(program) {
    const { file } = program.pickFunction();
    remove(program.files, file);
    program.deleted.push(file);
    return file.path;
  },
  'restore a file'(program) {
    if (program.deleted.length === 0) return program.addFile().path;
    program.files.push(program.deleted.pop());
    return program.files.at(-1).path;
  },
  'rename a file'(program) {
    const { file } = program.pickFunction();
    const renamed = program.newPath(path.dirname(file.path));
    for (const ref of program.referencesTo(file)) ref.from = renamed;
    file.path = renamed;
    return renamed;
  },
  'move a file, leaving its importers'(program) {
    const { file } = program.pickFunction();
    const folder = program.random.pick(program.language.folders.filter((other) => other !== path.dirname(file.path)));
    file.path = path.join(folder, path.basename(file.path));
    return file.path;
  },
  'change an import'(program) {
    const file = program.random.pick(
      program.files.filter(({ functions }) => functions.some(({ calls }) => calls.length > 0)),
    );
    const refs = file.functions.flatMap(({ calls }) => calls);
    const { name } = program.random.pick(refs);
    return program.redirect(refs.filter((ref) => ref.name === name));
  },
  'change a re-export': (program) => program.redirect([program.random.pick(program.barrel.reexports)]),
  'shift lines'(program) {
    const { file } = program.pickFunction();
    file.blankLines += 1 + program.random.below(5);
    return file.path;
  },
};

module.exports = { EDITS, newPrograms };
