// Seeded randomness. `SEED=7 npm test` tries other edits and kill points.
'use strict';

const { createHash } = require('node:crypto');

const SEED = process.env.SEED ?? '1';

/** Each name gives a sequence of its own. */
function seededRandom(name) {
  let draws = 0;
  const fraction = () => createHash('sha256').update(`${SEED} ${name} ${draws++}`).digest().readUInt32BE() / 2 ** 32;
  const below = (bound) => Math.floor(fraction() * bound);
  const pick = (items) => items[below(items.length)];
  const shuffle = (items) =>
    items
      .map((item) => [fraction(), item])
      .sort((a, b) => a[0] - b[0])
      .map(([, item]) => item);
  return { fraction, below, pick, shuffle };
}

module.exports = { seededRandom };
