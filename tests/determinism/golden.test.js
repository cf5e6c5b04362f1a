import { sphere } from '@engine/core';
import { expect, test } from 'vitest';
import { hashAll, hashOf } from './scenes.js';

const plain = await hashAll();

test('the scenes have their golden hashes', async () => {
  await expect(plain).toMatchFileSnapshot('golden.txt');
});

test('cloth and fluid have theirs', async () => {
  await expect(await hashOf('particles')).toMatchFileSnapshot('golden-particles.txt');
});

test('the scenes do what they are named for', async () => {
  await hashOf('sleep', {}, (world, steps) => {
    const awakeCounts = Array.from({ length: steps }, () => world.fixedStep() ?? world.awakeCount);
    expect([awakeCounts[0], Math.min(...awakeCounts), awakeCounts.at(-1)]).toEqual([257, 1, 5]);
  });
  await hashOf('continuous', {}, (world) => {
    for (let step = 0; step < 6; step++) world.fixedStep();
    expect(world.overlap(sphere(20), [33, 10, 0]).filter(({ type }) => type === 'dynamic')).toEqual([]);
  });
});

test('queries, listeners, profiling and snapshots change nothing', async () => {
  const events = ['contactBegin', 'contactEnd', 'sensorEnter', 'sleep', 'wake'];
  const meddle = (world, steps) => {
    for (const name of events) world.on(name, ({ bodyB, body = bodyB }) => body.getContacts());
    let snapshot;
    for (let step = 0; step < steps; step++) {
      world.profiling = step % 2 === 0;
      world.castRayAll([step / 20, 30, 0], [0, -1, 0]);
      world.overlap(sphere(2), [0, 1, 0]);
      expect(world.stats.islands).toBeGreaterThan(0);
      snapshot = world.snapshot(snapshot);
      if (step % 10 === 0) {
        world.fixedStep();
        world.restore(snapshot);
      }
      world.fixedStep();
    }
  };
  expect(await hashAll({}, meddle)).toBe(plain);
});

test.each([24, 144])('%i frames a second give the same steps', async (rate) => {
  const byFrames = (world, steps) => {
    while (world.stepCount < steps - 3) world.update(1 / rate);
    while (world.stepCount < steps) world.fixedStep();
  };
  expect(plain).toContain(await hashOf('contacts', {}, byFrames));
});
