import { box, cone, cylinder, sphere } from '@engine/core';
import { Vector3 } from 'three';
import { expect, test } from 'vitest';
import {
  cube,
  emptyWorld,
  flooredWorld,
  positionOf,
  run,
  seeded,
  spinOf,
  times,
  turnAbout,
  weightless,
} from './support.js';

test.each([0.02, 0.002])(
  'a balloon with a gravity scale of %f sleeps only once it has landed',
  async (gravityScale) => {
    const { world } = await flooredWorld();
    const balloon = world.addBody({ shape: sphere(0.15), position: [0, 1, 0], gravityScale });
    run(world, 20);
    expect(balloon.isSleeping).toBe(true);
    expect(positionOf(balloon).y).toBeCloseTo(0.15, 2);
  },
);

test('a landed cube sleeps even if the wait for sleep is zero', async () => {
  const { world } = await flooredWorld({ sleep: { seconds: 0 } });
  const body = world.addBody({ shape: cube, position: [0, 0.8, 0], quaternion: turnAbout([1, 0, 1], 0.1) });
  run(world, 2);
  expect(body.isSleeping).toBe(true);
  expect(positionOf(body).y).toBeCloseTo(0.5, 2);
});

test.each([2e-5, 1e-4])('a hair of radius %f m sleeps on a floor, to within 0.1 mm', async (radius) => {
  const { world } = await flooredWorld();
  const shape = cylinder(radius, 0.02);
  const hair = world.addBody({ shape, position: [0, 0.03, 0], quaternion: turnAbout([1, 0, 1], 1) });
  run(world, 5);
  expect(hair.isSleeping).toBe(true);
  expect(Math.abs(positionOf(hair).y - radius)).toBeLessThan(1e-4);
});

test('a small body keeps a slow spin in space', async () => {
  const world = await emptyWorld(weightless);
  const body = world.addBody({ shape: cube, scale: 0.02, angularVelocity: [0, 0.2, 0] });
  run(world, 5);
  expect(spinOf(body).y).toBeCloseTo(0.2, 4);
});

test('a pillar that is tipped just past its balance falls', async () => {
  const { world } = await flooredWorld();
  const [width, height] = [0.3, 3];
  const tilt = Math.atan(width / height) + 0.003;
  const y = (height * Math.cos(tilt) + width * Math.sin(tilt)) / 2;
  const shape = box(width, height, 1);
  const pillar = world.addBody({ shape, position: [0, y, 0], quaternion: turnAbout([0, 0, 1], tilt) });
  run(world, 10);
  expect(positionOf(pillar).y).toBeCloseTo(width / 2, 2);
});

test.each([1, 6, 20])('a pendulum of %i m that swings by 5 cm does not sleep at a turning point', async (length) => {
  const world = await emptyWorld();
  const body = world.addBody({ shape: sphere(0.1), position: [0.05, -length, 0] });
  world.addJoint({ type: 'ball', body, anchor: [0, 0, 0] });
  run(world, 20);
  expect(body.isSleeping).toBe(false);
});

test.each([
  ['cones', 0.4, 4, 30, (size) => cone(size / 2, size)],
  ['cones', 0.03, 4, 30, (size) => cone(size / 2, size)],
  ['balls', 0.016, 4, 30, (size) => sphere(size / 2)],
  ...times(5, (i) => ['coins', 0.024, i + 1, 15, (size) => cylinder(size / 2, size / 12)]),
])('a pile of %s, %f m wide, sleeps in a bin (seed %i)', async (_, size, seed, seconds, shapeOf) => {
  const { world } = await flooredWorld();
  const wall = box(5 * size, 80 * size, 5 * size);
  for (const side of [-5 * size, 5 * size]) {
    world.addBody({ type: 'static', shape: wall, position: [side, 0, 0] });
    world.addBody({ type: 'static', shape: wall, position: [0, 0, side] });
  }
  const { rotation } = seeded(seed);
  const shape = shapeOf(size);
  const pile = times(90, (i) => {
    const cell = new Vector3((i % 3) - 1, 1 + Math.floor(i / 9), (Math.floor(i / 3) % 3) - 1);
    return world.addBody({ shape, position: cell.multiplyScalar(1.5 * size), quaternion: rotation() });
  });
  run(world, seconds);
  expect(world.awakeCount).toBe(0);
  for (const { x, z } of pile.map(positionOf)) expect(Math.max(Math.abs(x), Math.abs(z))).toBeLessThan(2.5 * size);
});
