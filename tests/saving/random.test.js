// Whatever state random calls leave a world in, its own save passes every check and goes on to the bit.
import { loadWorld } from '@engine/core';
import { coreOf } from '@engine/core/internal';
import { createWorld } from '@engine/three';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { Player } from '../robustness/player.js';
import { crateFile, strangersTo } from '../robustness/stage.js';
import { isLong } from '../robustness/support.js';

const [seedCount, length] = isLong ? [20, 1500] : [3, 300];

beforeAll(() => {
  for (const level of ['warn', 'error']) vi.spyOn(console, level).mockImplementation(() => {});
});
afterAll(() => void vi.restoreAllMocks());

/** Steps the engine alone, since the listeners and behaviours of the player are no part of a save. */
function hashAfterSteps(world) {
  for (let i = 0; i < 4; i++) coreOf(world).wasm.worldStep();
  return world.hash();
}

test.each([...Array(seedCount).keys()])('seed %i', async (seed) => {
  const world = await createWorld({ solver: seed % 3 === 2 ? 'xpbd' : 'soft-step' });
  const player = new Player(world, { gltf: await crateFile(), hasJoints: true, strangers: await strangersTo(world) });
  for (let i = 1; i <= length; i++) {
    await player.play(seed * 1e6 + i);
    if (i % 15 !== 0) continue;
    const [bytes, snapshot] = [await world.save(), world.snapshot()];
    const copy = await loadWorld(bytes);
    expect(hashAfterSteps(copy), `after ${player.log.slice(-15).join('\n')}`).toBe(hashAfterSteps(world));
    world.restore(snapshot);
    copy.dispose();
  }
  world.dispose();
});
