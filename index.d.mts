// The types for `import`, where the default export is the class itself.
export * from './index.js';
export { CodeGraph as default } from './index.js';
