// Signatures and docs, which graph cases cannot state, in the languages that rearrange their definitions.
'use strict';

const assert = require('node:assert/strict');
const { reading } = require('../support/library');

/** For each file: its text, then a symbol's name, signature and doc. */
const SAMPLES = {
  'a.sol': [
    '/// Pays.\nfunction pay(uint to) pure returns (bool) {}\n',
    'pay',
    '(uint to) pure returns (bool)',
    'Pays.',
  ],
  'a.erl': [
    '%% Lends.\n-spec lend(atom()) -> ok.\nlend(a) -> ok;\nlend(_) -> ok.\n',
    'lend',
    '(atom()) -> ok',
    'Lends.',
  ],
  'b.erl': ['-spec lend(atom()) -> ok.\n%% Lends.\nlend(_) -> ok.\n', 'lend', '(atom()) -> ok', 'Lends.'],
  'a.nix': ['let\n  # Adds.\n  add = a: b: a + b;\nin add\n', 'add', '(a: b)', 'Adds.'],
  'a.tf': ['variable "zone" {\n  type = string\n  description = "Where."\n}\n', 'zone', ': string', 'Where.'],
  'a.sh': ['#!/bin/sh\n# Logs.\nlog() { :; }\n', 'log', undefined, 'Logs.'],
  'a.R': ["#' Halves.\nhalf <- function(x, by = 2) x / by\n", 'half', '(x, by = 2)', 'Halves.'],
  'a.ets': [
    'struct A {\n  /** Draws. */\n  @Builder row(n: number): void {}\n}\n',
    'row',
    '(n: number): void',
    'Draws.',
  ],
  'a.cfm': [
    '<!--- Moors. --->\n<cffunction name="moor" returntype="void"><cfargument name="rope"></cffunction>\n',
    'moor',
    '(rope): void',
    'Moors.',
  ],
  'b.cfm': ['<cfscript>\n// Sails.\nfunction sail(far) {}\n</cfscript>\n<!--- End. --->\n', 'sail', '(far)', 'Sails.'],
  'a.cpy': ['      * The rate.\n       01 RATE PIC 9(4).\n', 'RATE', ': PIC 9(4)', 'The rate.'],
};

const test = reading(Object.fromEntries(Object.entries(SAMPLES).map(([file, [text]]) => [file, text])));

for (const [file, [, name, signature, doc]] of Object.entries(SAMPLES)) {
  test(`${file} describes ${name}`, ({ node }) => {
    const found = node(name, file);
    assert.deepEqual([found.signature ?? undefined, found.docstring], [signature, doc]);
  });
}
