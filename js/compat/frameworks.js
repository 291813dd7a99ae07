// Which frameworks a project uses, told by what it imports.
'use strict';

/** For each framework, the modules that only it provides, as an import writes them. */
const MODULES = {
  actix: /^actix_web\b/,
  axum: /^axum\b/,
  chi: /^github\.com\/go-chi\/chi\b/,
  django: /^django(\.|$)/,
  express: /^express$/,
  fastapi: /^fastapi(\.|$)/,
  flask: /^flask(\.|$)/,
  gin: /^github\.com\/gin-gonic\/gin$/,
  nestjs: /^@nestjs\//,
  nextjs: /^next(\/|$)/,
  react: /^react(\/|$)/,
  'react-native': /^react-native$/,
  rocket: /^rocket(::|$)/,
  spring: /^org\.springframework\./,
  svelte: /^svelte(\/|$)/,
  vue: /^vue$/,
};

/**
 * @param {import('../..').Node[]} imports
 * @returns {string[]}
 */
function detectFrameworks(imports) {
  const modules = [...new Set(imports.map((node) => node.name))];
  return Object.entries(MODULES)
    .filter(([, pattern]) => modules.some((module) => pattern.test(module)))
    .map(([framework]) => framework);
}

module.exports = { detectFrameworks };
