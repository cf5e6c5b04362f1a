import { createWorld } from '@engine/core';
import { describe, expect, test } from 'vitest';
import { addFloor, ball, cube, expectError, expectNear, run, weightless } from './support.js';

describe('update', () => {
  test.each([1 / 60, 1 / 90, 0.01])('takes one step for each %s s, however the deltas round', async (timestep) => {
    const world = await createWorld({ timestep });
    const frames = Array.from({ length: 5000 }, (_, i) => i);
    const deltas = frames.flatMap((i) => [timestep, Math.fround(timestep), (i + 1) * timestep - i * timestep]);
    expect(new Set(deltas.map((delta) => world.update(delta)))).toEqual(new Set([1]));
  });

  test('keeps what is left over, as alpha', async () => {
    const world = await createWorld({ timestep: 0.1 });
    expect([0.025, 0, 0.1, 0.275].map((delta) => [world.update(delta), Number(world.alpha.toFixed(6))])).toEqual([
      [0, 0.25],
      [0, 0.25],
      [1, 0.25],
      [3, 0],
    ]);
    expect([world.stepCount, world.timestep]).toEqual([4, 0.1]);
  });

  test.each([30, 75, 144])('keeps time at %s frames a second', async (rate) => {
    const world = await createWorld();
    for (let i = 0; i < 10 * rate; i++) world.update(1 / rate);
    expect(world.stepCount).toBe(600);
  });

  test.each([120, Number.MAX_VALUE])('does not catch up after a pause of %s s', async (pause) => {
    const world = await createWorld();
    expect([world.update(pause), world.update(1 / 60)]).toEqual([8, 1]);
    world.maxStepsPerFrame = 2;
    expect([world.update(pause), world.update(1 / 60)]).toEqual([2, 1]);
  });
});

test('substeps change live', async () => {
  const world = await createWorld({ gravity: [0, -10, 0], timestep: 0.1, substeps: 1 });
  // Semi-implicit Euler falls g t² (1 + 1/n) / 2 in n substeps.
  for (const substeps of [1, 5]) {
    world.substeps = substeps;
    const body = world.addBody({ shape: ball, position: [3 * substeps, 0, 0] });
    world.fixedStep();
    expect(body.getPosition().y).toBeCloseTo(-0.05 * (1 + 1 / world.substeps), 5);
  }
});

test('sleep follows its settings', async () => {
  const world = await weightless({ sleep: { linearSpeed: 1, seconds: 0.1 } });
  const body = world.addBody({ shape: ball, velocity: [0.5, 0, 0] });
  run(world, 10);
  expect(body.isSleeping).toBe(true);
  world.setSleep(false);
  run(world, 60);
  expect(body.isSleeping).toBe(false);
  world.setSleep(true);
  run(world, 20);
  expect(body.isSleeping).toBe(false);
  run(world, 20);
  expect(body.isSleeping).toBe(true);
});

async function twoStacks(nudge = 0) {
  const world = await createWorld();
  addFloor(world);
  for (const x of [0, 5]) for (const y of [0.5, 1.5]) world.addBody({ shape: cube, position: [x + nudge, y, 0] });
  return world;
}

test('the hash tells equal worlds from different ones, and profiling changes nothing', async () => {
  const worlds = await Promise.all([twoStacks(), twoStacks(), twoStacks(1e-9)]);
  worlds[1].profiling = true;
  for (const world of worlds) run(world, 10);
  const [plain, profiled, nudged] = worlds.map((world) => world.hash());
  expect(plain).toMatch(/^[0-9a-f]{16}$/);
  expect(profiled).toBe(plain);
  expect(nudged).not.toBe(plain);
  expect(Object.values(worlds[0].stats.stageMs).some((ms) => ms > 0)).toBe(false);
  expect(worlds[1].stats.stageMs.solve).toBeGreaterThan(0);
});

test('stats count contacts and islands', async () => {
  const world = await twoStacks();
  run(world, 5);
  expect(world.stats).toMatchObject({ contacts: 4, islands: 2, matricesWritten: 0 });
  expect(world.stats.memoryBytes % 65536).toBe(0);
});

describe('behaviours and plugins', () => {
  test('run once a fixed step, in order, until they are taken off', async () => {
    const world = await weightless();
    const body = world.addBody({ shape: ball, asleep: true });
    const log = [];
    const stopBehavior = body.addBehavior((self, timestep) => log.push(self === body && timestep));
    const stopPlugin = world.use({
      beforeStep: (self) => log.push(`before ${self.stepCount}`),
      afterStep: (self) => log.push(`after ${self.stepCount}`),
      dispose: () => log.push('dispose'),
    });
    world.update(2 / 60);
    for (const stop of [stopBehavior, stopPlugin, stopBehavior, stopPlugin]) stop();
    world.fixedStep();
    world.dispose();
    expect(log).toEqual(['before 0', 1 / 60, 'after 1', 'before 1', 1 / 60, 'after 2', 'dispose']);
  });

  test('act in the step that they come before', async () => {
    const world = await createWorld();
    const body = world.addBody({ shape: ball, mass: 2 });
    body.addBehavior(() => body.applyForce([2, 2 * 9.81, 0]));
    run(world, 60);
    expectNear(body.getVelocity(), [1, 0, 0], 1e-4);
  });

  test('may add and remove each other, and end with their body', async () => {
    const world = await weightless();
    const [first, second] = [0, 5].map((x) => world.addBody({ shape: ball, position: [x, 0, 0] }));
    const log = [];
    const stop = first.addBehavior(() => {
      second.remove();
      stop();
      first.addBehavior(() => log.push(world.stepCount));
    });
    second.addBehavior(() => log.push('removed'));
    run(world, 3);
    expect(log).toEqual([1, 2]);
  });

  test('that throw let the others and the steps go on', async () => {
    const world = await weightless();
    let calls = 0;
    world.addBody({ shape: ball }).addBehavior(() => {
      throw new Error(`step ${world.stepCount}`);
    });
    world.use({ afterStep: () => calls++ });
    expect(() => world.update(3 / 60)).toThrow('step 0');
    expect([calls, world.stepCount]).toEqual([3, 3]);
  });

  test('cannot step their own world', async () => {
    const world = await weightless();
    const stop = world.use({ beforeStep: () => world.update(1) });
    expectError(() => world.fixedStep(), 'already-stepping', 'World.update');
    stop();
    expect([world.update(1 / 60), world.stepCount]).toEqual([1, 2]);
  });

  test.each(['beforeStep', 'behavior', 'sleep', 'afterStep'])('may dispose of the world, in %s', async (moment) => {
    const world = await weightless({ sleep: { seconds: 0 } });
    const log = [];
    const at = (name) => () => {
      log.push(name);
      if (name === moment) world.dispose();
    };
    for (const x of [0, 5]) world.addBody({ shape: ball, position: [x, 0, 0] }).addBehavior(at('behavior'));
    world.on('sleep', at('sleep'));
    world.use({ beforeStep: at('beforeStep'), afterStep: at('afterStep'), dispose: at('dispose') });
    world.update(1);
    expect(log.slice(log.indexOf(moment))).toEqual([moment, 'dispose']);
  });

  test('are disposed of last first, while the world still works', async () => {
    const world = await weightless();
    const log = [];
    for (const name of ['a', 'b']) world.use({ dispose: () => log.push([name, world.bodyCount]) });
    world[Symbol.dispose]();
    world.dispose();
    expect(log).toEqual([
      ['b', 0],
      ['a', 0],
    ]);
  });
});
