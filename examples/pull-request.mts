// Prints a Markdown summary of what a branch changes. Run it in a repository, with the base revision as its argument.
import { CodeGraph } from '@colbymchenry/codegraph';

const graph = await CodeGraph.open('.', { create: true });
try {
  const impact = await graph.getDiffImpact({ rev: process.argv[2] ?? 'main' });
  console.log(`## Risk: ${impact.risk.level}\n\n${impact.risk.reason}\n`);
  for (const symbol of impact.symbols) {
    console.log(`- \`${symbol.name}\` in ${symbol.filePath}`);
  }
  if (impact.unknownFiles.length > 0) console.log(`\nNot assessed: ${impact.unknownFiles.join(', ')}`);
  if (impact.tests.length > 0) console.log('\n### Tests to run\n');
  for (const test of impact.tests) console.log(`- \`${test.name}\` in ${test.filePath}`);
} finally {
  graph.close();
}
