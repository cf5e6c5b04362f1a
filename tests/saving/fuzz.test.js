// `npm run fuzz -- save` runs this for longer, with the engine's assertions on. ENGINE_SEED is the first seed.
import { createWorld, loadWorld } from '@engine/core';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { Dice } from '../robustness/support.js';
import { damaged, sectionsOf, tryFile } from './fuzz.js';
import { addEverything } from './scenes.js';
import { chunksOf, step } from './support.js';

const [firstSeed, seedCount] = [Number(process.env.ENGINE_SEED ?? 1), Number(process.env.ENGINE_FUZZ_RUNS ?? 300)];

const files = [];
beforeAll(async () => {
  vi.spyOn(console, 'warn').mockImplementation(() => {});
  const world = addEverything(await createWorld());
  for (const name of ['contactBegin', 'impact']) world.on(name, () => {});
  for (const steps of [35, 100]) files.push(await step(world, steps).save());
});
afterAll(() => void vi.restoreAllMocks());

test('a damaged file with a right checksum is refused, or gives a world that works', {
  timeout: 100 * seedCount + 30_000,
}, async () => {
  const dice = new Dice();
  let accepted = 0;
  for (let seed = firstSeed; seed < firstSeed + seedCount; seed++) {
    dice.seed(seed);
    const file = damaged(files[seed % files.length], () => dice.number(0, 1));
    accepted += await tryFile(file, loadWorld).catch((cause) => {
      throw new Error(`Seed ${seed} got past the checks.`, { cause });
    });
  }
  expect(accepted).toBeGreaterThan(seedCount / 10);
  expect(accepted).toBeLessThan(seedCount * 0.9);
});

// A save carries whatever World::registerState() lists, so new state needs no code to be saved. But a stranger may
// have written it. If this fails, check each new index, count or flag in native/saving, and then update the list.
test('the caches hold no state that their checks have not been written for', () => {
  const sizes = sectionsOf(chunksOf(files[0]).cach).flatMap(({ elementSize }) => elementSize ?? []);
  expect(sizes.join(' ')).toBe(
    '48 144 4 4 112 4 4 192 4 4 72 32 16 16 64 4 1 4 8 16 240 4 4 36 4 4 8 4 16 8 1 8 1 4 24 4 72 4 4 4 4 4 4 1 1 84 4 4 32 24 4 20 88 4 336 480 4 4 4 240 4 8 16 4 8 56 24',
  );
});
