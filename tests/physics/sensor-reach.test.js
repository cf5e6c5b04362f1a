// A pair with a sensor is not tested again until it may have crossed the surface, which must never make an event late.
import { box, capsule, cone, convexHull, createWorld, cylinder, sphere } from '@engine/core';
import { expect, onTestFinished, test } from 'vitest';
import { seeded } from '../instancing/support.js';

const rockOf = (random, size) => convexHull(Array.from({ length: 20 }, () => random.vector(-size, size)));
const shapesOf = (random, size) => [
  box(2 * size, size, 1.5 * size),
  sphere(size),
  capsule(size / 2, size),
  cylinder(size, size),
  cone(size, size),
  rockOf(random, size),
];

test.each([0, 1, 2, 3, 4, 5])('the bodies in sensor %i, which turns, are those that overlap it', async (kind) => {
  const random = seeded(kind + 1);
  const world = await createWorld({ gravity: [0, 0, 0], sleep: false });
  onTestFinished(() => world.dispose());
  // A body that only grazes the sensor may count either way, so the test allows a few millimetres.
  const [smaller, shape, larger] = [1.995, 2, 2.005].map((size) => shapesOf(seeded(9), size)[kind]);
  const sensor = world.addBody({ type: 'kinematic', shape, sensor: true, angularVelocity: [0.2, 0.3, 0.1] });
  const visitors = shapesOf(random, 0.4);
  for (let i = 0; i < 30; i++) {
    const position = random.vector(-3, 3);
    const velocity = position.clone().multiplyScalar(-0.8).add(random.vector(-1, 1));
    const motion = { position, velocity, angularVelocity: random.vector(-2, 2) };
    world.addBody({ shape: visitors[i % 6], ...motion, groups: ['visitor'], ignores: ['visitor'] });
  }
  const inside = new Set();
  let crossings = 0;
  world.on('sensorEnter', ({ body }) => inside.add(body));
  world.on('sensorExit', ({ body }) => {
    crossings += Number(inside.delete(body));
  });
  const overlapping = (probe) =>
    world.overlap(probe, sensor.getPosition(), { quaternion: sensor.getQuaternion(), exclude: sensor });
  for (let step = 0; step < 180; step++) {
    // A step senses the poses that it begins with.
    const [surely, perhaps] = [smaller, larger].map(overlapping);
    world.fixedStep();
    const missed = surely.filter((body) => !inside.has(body));
    const overstaying = [...inside].filter((body) => !perhaps.includes(body));
    expect([missed.length, overstaying.length], `step ${step}`).toEqual([0, 0]);
  }
  expect(crossings).toBeGreaterThan(10);
});
