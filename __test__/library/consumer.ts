// A program as a user would write it. A test compiles it strictly against the package's types, and runs it.
import CodeGraph, { LockUnavailableError, NODE_KINDS } from '@colbymchenry/codegraph';
import type { IndexProgress, Node, Subgraph, TaskContext } from '@colbymchenry/codegraph';

async function main(): Promise<string> {
  const steps: IndexProgress[] = [];
  const cg: CodeGraph = await CodeGraph.init('.');
  try {
    await cg.indexAll({ onProgress: (step) => steps.push(step), signal: new AbortController().signal });
    const callee: Node = cg.searchNodes('callee', { kinds: NODE_KINDS, limit: 1 })[0].node;
    const impact: Subgraph = cg.getImpactRadius(callee.id);
    const text: string = await cg.buildContext('callee');
    const json: string = await cg.buildContext({ title: 'callee' }, { format: 'json', maxNodes: 5 });
    const context: TaskContext = await cg.buildContext('callee', { format: undefined });
    if (!impact.nodes.has(callee.id) || !text || JSON.parse(json).query !== context.query) return 'wrong';
    return cg.getCallers(callee.id)[0].node.name;
  } catch (error) {
    return error instanceof LockUnavailableError ? 'busy' : String(error);
  } finally {
    cg.close();
  }
}

export function mistakes(cg: CodeGraph): unknown[] {
  return [
    // @ts-expect-error There is no public constructor.
    new CodeGraph(),
    // @ts-expect-error Not a kind.
    cg.getNodesByKind('func'),
    // @ts-expect-error The node may be missing.
    cg.getNode('id').name,
  ];
}

void main().then(console.log);
