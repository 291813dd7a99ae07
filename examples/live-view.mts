// Prints the callers of the symbol that its argument names, and again after each edit, until it is interrupted.
import { CodeGraph } from '@colbymchenry/codegraph';

const name = process.argv[2] ?? 'main';
const graph = await CodeGraph.open('.', {
  create: true,
  sync: true,
  onProgress: ({ phase, current, total }) => console.error(`${phase} ${current}/${total}`),
});

function show(): void {
  const callers = graph.getNodesByName(name).flatMap((node) => graph.getCallers(node.id));
  const places = callers.map(({ node, edge }) => `${node.name} (${node.filePath}:${edge.line})`);
  console.log(`${name} is called by: ${places.join(', ') || 'nothing that is known'}`);
}

const isWatching = graph.watch({ debounceMs: 200, onSyncComplete: show, onSyncError: console.error });
await graph.waitUntilWatcherReady();
show();
if (isWatching) process.once('SIGINT', () => graph.close());
else graph.close();
