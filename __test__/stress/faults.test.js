// Kills, full disks and damage: an answer is complete or it is refused, and the index heals.
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const { freshLines, graphDifference } = require('../support/graph');
const { scenario } = require('./sandbox');
const { describes, excerpt, expect, expectNone, summarizeCallers, wheel } = require('./support');

const SPOKES = 80;
const KILLS = 6;

/** Indexes one version of a tree and returns a way to swap in the other and judge the outcome. */
async function twoVersions(box) {
  const versions = [wheel('red', SPOKES, 8), wheel('blue', SPOKES, 8)];
  box.write(versions[1]);
  const other = await freshLines(box.root);
  await box.init(versions[0]);
  const graphs = [box.graph(), other];
  expect(
    graphs.every((graph, index) => describes(graph.join('\n'), versions[index])),
    'an undisturbed index lacks some of the callers',
  );
  const problems = { answer: [], converges: [] };
  let current = 0;
  return {
    problems,
    swap() {
      current = 1 - current;
      box.write(versions[current]);
    },
    /** Returns whether the index already held the new version. */
    async judge(event) {
      // The library reads first, because a query may repair the index before it answers.
      const stored = box.graph();
      const holds = graphs.map((graph) => !graphDifference(stored, graph));
      if (!holds.includes(true)) problems.answer.push(`${event}: the library reads neither version`);

      const answer = await box.askCallers();
      const whole = answer.code === 0 && versions.some((files) => describes(answer.stdout, files));
      if (!whole)
        problems.answer.push(
          `${event}: wanted all ${SPOKES} of one version, got ${summarizeCallers(answer.text)} (${answer.status})`,
        );

      const sync = await box.attempt(['sync']);
      const difference =
        sync.code === 0 ? graphDifference(box.graph(), graphs[current]) : `${sync.status}: ${excerpt(sync.text)}`;
      if (difference) {
        problems.converges.push(`${event}, then sync: ${difference}`);
        fs.rmSync(path.join(box.root, '.codegraph'), { recursive: true });
        await box.init();
      }
      return holds[current];
    },
  };
}

function killDuring(name, command) {
  return {
    name,
    async arrange(box) {
      const tree = await twoVersions(box);
      const startupMs = (await box.cli(['--version'])).ms;
      tree.swap();
      let durationMs = (await box.cli(command)).ms;
      let landed = 0;
      // One kill in each equal slice of the run. A run that beats its kill shortens the estimate.
      for (let tries = 0; landed < KILLS && tries < KILLS * 2; tries++) {
        const progress = (landed + box.random.fraction()) / KILLS;
        const from = Math.min(startupMs, durationMs / 2);
        tree.swap();
        const run = await box.attempt(command, { killAfterMs: from + (durationMs - from) * progress });
        if (run.signal === 'SIGKILL') {
          landed += 1;
          await tree.judge(`killed at about ${Math.round(progress * 100)}%`);
        } else {
          expect(run.code === 0, `'${command.join(' ')}' ended with ${run.status}: ${excerpt(run.text)}`);
          durationMs = run.ms;
        }
      }
      expect(landed > 0, 'every run finished before it could be killed');
      return tree.problems;
    },
    checks: {
      'old-or-new': ({ answer }) => expectNone(answer),
      converges: ({ converges }) => expectNone(converges),
    },
  };
}

const fileSizeLimit = {
  name: 'file-size-limit',
  async arrange(box) {
    const tree = await twoVersions(box);
    const silent = [];
    for (const fileLimitKb of [48, 400]) {
      tree.swap();
      const run = await box.attempt(['sync'], { fileLimitKb });
      const event = `sync under a ${fileLimitKb} KB limit`;
      const finished = await tree.judge(event);
      if (run.code === 0 && !finished) silent.push(`${event} did not finish, yet exited 0: ${excerpt(run.text)}`);
    }
    return { ...tree.problems, silent };
  },
  checks: {
    'old-or-new': ({ answer }) => expectNone(answer),
    'admits-failure': ({ silent }) => expectNone(silent),
    converges: ({ converges }) => expectNone(converges),
  },
};

const queriesDuringReindex = {
  name: 'queries-during-reindex',
  async arrange(box) {
    const files = wheel('red', SPOKES, 8);
    await box.init(files);
    /** The tree never changes here, so there is only one right answer. */
    return async (ask) => {
      const answers = [];
      for (let round = 0; round < 3; round++) {
        let running = true;
        const reindex = box.attempt(['index', '--force']).finally(() => (running = false));
        const asking = (async () => {
          do answers.push((await ask()).text);
          while (running);
        })();
        const [run] = await Promise.all([reindex, asking]);
        expect(run.code === 0, `'index --force' ended with ${run.status}: ${excerpt(run.text, 300)}`);
      }
      answers.push((await ask()).text);
      const wrong = answers.filter((text) => !describes(text, files));
      const kinds = [...new Set(wrong.map(summarizeCallers))].slice(0, 4);
      expect(
        wrong.length === 0,
        `${wrong.length} of ${answers.length} answers lacked some of the ${SPOKES} callers:\n${kinds.join('\n')}`,
      );
    };
  },
  checks: {
    cli: (reindexWhile, box) => reindexWhile(() => box.askCallers()),
    async mcp(reindexWhile, box) {
      const server = await box.serve();
      await server.askCallers();
      return reindexWhile(() => server.askCallers());
    },
  },
};

const DAMAGE = {
  truncated: (bytes) => bytes.subarray(0, Math.floor(bytes.length / 3)),
  garbage: (bytes) => Buffer.alloc(bytes.length, 'not a database '),
  emptied: () => Buffer.alloc(0),
};

function damagedDatabase([kind, damage]) {
  const files = wheel('red', 6, 4);
  const expectAnswer = ({ text }) => expect(describes(text, files), summarizeCallers(text));
  return {
    name: `${kind}-database`,
    async arrange(box) {
      await box.init(files);
      const database = path.join(box.root, '.codegraph', 'codegraph.db');
      const damaged = damage(fs.readFileSync(database));
      return () => {
        for (const suffix of ['-wal', '-shm']) fs.rmSync(database + suffix, { force: true });
        fs.writeFileSync(database, damaged);
      };
    },
    checks: {
      async cli(inflict, box) {
        inflict();
        expectAnswer(await box.askCallers());
      },
      async index(inflict, box) {
        inflict();
        await box.cli(['index', '--force']);
        await box.expectFresh();
      },
      async mcp(inflict, box) {
        inflict();
        expectAnswer(await (await box.serve()).askCallers());
      },
    },
  };
}

for (const each of [
  killDuring('kill-index', ['index', '--force']),
  killDuring('kill-sync', ['sync']),
  fileSizeLimit,
  queriesDuringReindex,
  ...Object.entries(DAMAGE).map(damagedDatabase),
])
  scenario(each);
