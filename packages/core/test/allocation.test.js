import { GCProfiler, getHeapSpaceStatistics } from 'node:v8';
import { createWorld } from '@engine/core';
import { Quaternion, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { addFloor, ball, cube } from './support.js';

const calls = 20_000;
const youngBytes = () => getHeapSpaceStatistics().find((space) => space.space_name === 'new_space').space_used_size;

/** The least over several rounds, since code allocates until V8 has optimised it. Rounds with a collection are void. */
async function bytesPerCall(work) {
  let least = Infinity;
  for (let round = 0; round < 100 && least >= 1; round++) {
    const profiler = new GCProfiler();
    profiler.start();
    const before = youngBytes();
    for (let i = 0; i < calls; i++) work();
    const bytes = youngBytes() - before;
    if (profiler.stop().statistics.length === 0) least = Math.min(least, bytes / calls);
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
  return least;
}

const world = await createWorld();
addFloor(world);
world.addBody({ shape: cube, position: [0, 0.5, 0] });
const body = world.addBody({ shape: ball, position: [3.3, 0.5, 0.7], quaternion: [1, 2, 3, 4], canSleep: false });
body.addBehavior(() => {});
world.use({ afterStep() {} });
world.on('contactBegin', () => {});
const [vector, quaternion] = [new Vector3(), new Quaternion()];
const [origin, up, options] = [new Vector3(0.1, 5.5, 0.2), new Vector3(0.1, 0.9, 0), { maxDistance: 9.5 }];

test.each([
  ['fixedStep', () => world.fixedStep()],
  ['update', () => world.update(0.007)],
  ['a vector, read and written', () => body.setPosition(body.getPosition(vector))],
  ['a quaternion, read and written', () => body.setQuaternion(body.getQuaternion(quaternion))],
  ['a ray that misses', () => world.castRay(origin, up, options)],
])('%s allocates nothing', async (_, work) => {
  expect(await bytesPerCall(work)).toBeLessThan(1);
});
