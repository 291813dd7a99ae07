// The files of every graph case, as raw material. A new language or framework is covered as soon as it has a case.
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const { parseCase } = require('../cases/parse');
const { read } = require('../support');

const FOLDER = path.join(__dirname, '..', 'cases');

/**
 * Each case's files, by path, with every text that its steps give them. They are as typed, without transforms.
 * @returns {{ name: string, files: Record<string, string[]> }[]}
 */
function caseProjects() {
  const names = fs.readdirSync(FOLDER, { recursive: true }).filter((file) => file.endsWith('.case'));
  return names.sort().map((name) => {
    const files = {};
    for (const step of parseCase(read(FOLDER, name)).steps) {
      for (const file of step.files) (files[file.path] ??= []).push(file.text);
    }
    return { name: name.split(path.sep).join('/'), files };
  });
}

/** @param {Record<string, string[]>} files */
const firstVersions = (files) => Object.fromEntries(Object.entries(files).map(([file, [first]]) => [file, first]));

module.exports = { caseProjects, firstVersions };
