// Indexes a tree through a library, ours or the original's, and prints the seconds in each phase as JSON.
//   node phases.js LIBRARY TREE
// A phase lasts from its first report of progress to the next phase's. What precedes the first counts as scanning.
'use strict';

const [library, tree] = process.argv.slice(2);
const { CodeGraph } = require(library);

async function main() {
  const graph = await CodeGraph.init(tree);
  const seconds = {};
  let [current, since] = ['scanning', performance.now()];
  const enter = (phase) => {
    const now = performance.now();
    seconds[current] = (seconds[current] ?? 0) + (now - since) / 1000;
    [current, since] = [phase, now];
  };
  const { success, errors } = await graph.indexAll({ onProgress: ({ phase }) => enter(phase) });
  enter(current);
  graph.close();
  if (!success) throw new Error(`indexing failed: ${errors[0]?.message}`);
  console.log(JSON.stringify(seconds));
}

main();
