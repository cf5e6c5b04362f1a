// Random calls, valid and not, with the world checked after each. ENGINE_SEED runs one seed alone.
import { createWorld } from '@engine/three';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { Player } from './player.js';
import { crateFile, strangersTo } from './stage.js';
import { isLong } from './support.js';

const [seedCount, length] = isLong ? [100, 2000] : [4, 500];
const seeds = process.env.ENGINE_SEED ? [Number(process.env.ENGINE_SEED)] : [...Array(seedCount).keys()];

beforeAll(() => {
  for (const level of ['warn', 'error']) vi.spyOn(console, level).mockImplementation(() => {});
});
afterAll(() => void vi.restoreAllMocks());

/** `turn` is given a function that plays that turn. Resolves to the world's last hash. */
async function run(seed, turn) {
  const world = await createWorld({ solver: seed % 3 === 2 ? 'xpbd' : 'soft-step' });
  const gltf = await crateFile();
  const player = new Player(world, { gltf, hasJoints: seed % 4 !== 3, strangers: await strangersTo(world) });
  try {
    for (let i = 0; i < length; i++) await turn(i, (options) => player.play(seed * 1e6 + i + 1, options));
    return world.hash();
  } catch (error) {
    error.message += `\nThe last calls:\n${player.log.slice(-12).join('\n')}`;
    throw error;
  } finally {
    world.dispose();
  }
}

test.each(seeds)(
  'seed %i keeps the invariants, and ends the same without the calls that were refused',
  async (seed) => {
    const refused = new Set();
    const hash = await run(seed, async (i, play) => (await play()) && refused.add(i));
    expect(refused.size).toBeGreaterThan(length / 50);
    expect(await run(seed, (i, play) => refused.has(i) || play())).toBe(hash);
  },
);

test.each(seeds)('seed %i keeps them while memory keeps running out', async (seed) => {
  // Spells of plenty, and spells in which each turn is granted a few requests or none.
  expect(await run(seed, (i, play) => play({ grants: i % 50 < 20 ? -1 : (i * 7 + seed) % 5 }))).toHaveLength(16);
});
