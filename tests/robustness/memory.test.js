import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { triangleMesh } from '@engine/bvh';
import { coreOf } from '@engine/core/internal';
import { box, convexHull, createWorld, plane, sphere } from '@engine/three';
import { expect, test } from 'vitest';
import { Dice, isLong } from './support.js';
import { instancedMesh, tetrahedron } from './valid.js';

setFlagsFromString('--expose-gc');
const gc = runInNewContext('gc');

/** What JavaScript holds, with every wasm memory, in MB. */
async function megabytesHeld() {
  for (let i = 0; i < 3; i++) {
    await new Promise((resolve) => setTimeout(resolve));
    gc();
  }
  const { heapUsed, external } = process.memoryUsage();
  return (heapUsed + external) / 1e6;
}

const hour = 3_600_000;

test('spawning and removing 1,000 bodies a frame, each with a new shape, leaves memory flat', {
  timeout: hour,
}, async () => {
  const world = await createWorld();
  world.addBody({ shape: plane() });
  let touches = 0;
  world.on('contactEnd', () => touches++);
  const shapeOf = (i, size) => {
    if (i % 10 === 0) return convexHull(tetrahedron().map((coordinate) => coordinate * size));
    return i % 2 === 0 ? sphere(size / 2) : box(size, size, size);
  };
  let bodies = [];
  const churn = async (frames) => {
    for (let frame = 0; frame < frames; frame++) {
      for (const body of bodies) body.remove();
      bodies = Array.from({ length: 1000 }, (_, i) => {
        const shape = shapeOf(i, 0.5 + 1e-6 * world.stepCount + 1e-4 * i);
        return world.addBody({ shape, position: [i % 32, i % 100 === 1 ? 0.25 : 1, i >> 5] });
      });
      world.update(1 / 60);
    }
    return { wasm: world.stats.memoryBytes, all: await megabytesHeld() };
  };
  const early = await churn(isLong ? 600 : 15);
  const late = await churn(isLong ? 35_400 : 60);
  expect(touches).toBeGreaterThan(world.stepCount);
  expect(late.wasm).toBe(early.wasm);
  expect(late.all - early.all).toBeLessThan(3);
});

test('1,000 worlds that are made and disposed of leave nothing, even while their bodies are kept', async () => {
  const dice = new Dice();
  dice.seed(1);
  const kept = [];
  const cycle = async (count) => {
    for (let i = 0; i < count; i++) {
      const world = await createWorld();
      const body = world.addBody({ shape: triangleMesh({ positions: tetrahedron().slice(3) }), type: 'static' });
      world.addInstances(instancedMesh(dice));
      world.on('contactBegin', () => {});
      world.update(1 / 60);
      world.snapshot();
      world.dispose();
      if (i % 50 === 0) kept.push(body);
    }
    return megabytesHeld();
  };
  const early = await cycle(100);
  // Each has a megabyte of wasm memory.
  expect((await cycle(1000)) - early).toBeLessThan(4);
  expect(kept.every((body) => body.isRemoved)).toBe(true);
});

test('200 worlds stepped in turn end as each does alone', async () => {
  const fill = async (seed) => {
    const dice = new Dice();
    dice.seed(seed);
    const world = await createWorld({ gravity: [0, -1 - seed / 10, 0] });
    world.addBody({ shape: plane() });
    for (let i = 0; i < 4; i++) world.addBody({ shape: dice.solid(), position: dice.place() });
    return world;
  };
  const worlds = [];
  for (let seed = 0; seed < 200; seed++) worlds.push(await fill(seed));
  for (let step = 0; step < 30; step++) for (const world of worlds) world.fixedStep();
  for (const [seed, world] of worlds.entries()) {
    const alone = await fill(seed);
    for (let step = 0; step < 30; step++) alone.fixedStep();
    expect(world.hash()).toBe(alone.hash());
    for (const each of [world, alone]) each.dispose();
  }
});

test('the memory ends at 2 GB: its top works, and what would pass it is refused', async () => {
  const [world, twin] = [await createWorld(), await createWorld()];
  const { wasm } = coreOf(world);
  // Nothing is written to the ballast, so the system never has to find room for it.
  const ballast = wasm.memoryAllocate(2 ** 31 - 2 ** 23);
  const both = (work) => [world, twin].map(work);
  both((each) => each.addBody({ shape: plane() }));
  const add = (each, i) => each.addBody({ shape: convexHull(tetrahedron()), position: [2 * (i % 99), 1, 0.02 * i] });
  for (let i = 0; i < 1000; i++) both((each) => add(each, i));
  for (let step = 0; step < 10; step++) both((each) => each.update(1 / 60));
  expect(world.stats.memoryBytes).toBeGreaterThan(2 ** 31 - 2 ** 23);
  expect(world.hash()).toBe(twin.hash());

  let count = 1000;
  expect(() => {
    for (; ; count++) add(world, count);
  }).toThrow(expect.objectContaining({ code: 'out-of-memory' }));
  expect([world.bodyCount, world.stats.memoryBytes <= 2 ** 31]).toEqual([1 + count, true]);
  expect(() => world.fixedStep()).toThrow(expect.objectContaining({ code: 'out-of-memory' }));

  wasm.memoryRelease(ballast);
  const ball = world.addBody({ shape: sphere(0.5), position: [-9, 0.6, 0] });
  for (let step = 0; step < 12; step++) world.fixedStep();
  expect(ball.getPosition().y).toBeCloseTo(0.5, 1);
  both((each) => each.dispose());
});

test.each([2 ** 31, 2 ** 32, 2 ** 40])('ids go on rising past %i bodies', async (count) => {
  const world = await createWorld();
  coreOf(world).wasm.bodiesSkipSerials(count - 3);
  for (let id = count - 2; id < count + 3; id++) {
    const body = world.addBody({ shape: box(1, 1, 1), type: 'static' });
    const hits = world.castRays(Float32Array.of(0, 5, 0, 0, -1, 0));
    expect([body.id, hits.bodyAt(0)?.id]).toEqual([id, id]);
    body.remove();
    expect(hits.bodyAt(0)).toBeUndefined();
  }
});
