import { box, sphere } from '@engine/core';
import { Vector3 } from 'three';
import { expect, test } from 'vitest';
import { open, steps } from '../worker/support.js';
import { cube, emptyWorld, flooredWorld, g, positionOf, run, times, velocityOf, weightless } from './support.js';

test.each([1, 100])('a body falls by its own gravity times its scale, at %i units to the metre', async (units) => {
  const world = await emptyWorld({ unitsPerMetre: units });
  const shape = sphere(0.1 * units);
  const [own, plain] = [0, 9].map((z) => world.addBody({ shape, position: [0, 0, z * units], gravityScale: 2 }));
  own.setGravity([3 * units, 0, 0]);
  run(world, 1);
  expect(velocityOf(own).divideScalar(units).toArray()).toEqual([expect.closeTo(6, 3), 0, 0]);
  expect([own.getGravity().x / units, plain.getGravity().y / units]).toEqual([3, expect.closeTo(-g, 5)]);
  own.setGravity(undefined);
  run(world, 0.5);
  expect(velocityOf(own).y / units).toBeCloseTo(-g, 3);
  expect(velocityOf(plain).y / units).toBeCloseTo(-3 * g, 3);
});

test.each([
  ['a stack of forty', 40, 1, g, {}],
  ['a stack of small cubes', 12, 0.03, g, {}],
  ['a bouncing cube', 1, 0.5, 60, { restitution: 0.6 }],
  ['a cube on a moonlet', 1, 0.2, 0.3, { restitution: 0.6 }],
])("%s does the same under its own gravity as under the world's", async (_, count, side, strength, options) => {
  const gravity = [-strength, 0, 0];
  async function play(isOwn) {
    const world = await emptyWorld(isOwn ? {} : { gravity });
    world.addBody({ type: 'static', shape: box(1, 20, 20), position: [-0.5, 0, 0] });
    const bodies = times(count, (i) => {
      const position = [side * (i + (count > 1 ? 0.5 : 2)), 0.01 * side * Math.sin(i), 0];
      return world.addBody({ shape: box(side, side, side), position, ...options });
    });
    if (isOwn) for (const body of bodies) body.setGravity(gravity);
    run(world, 12);
    expect(world.awakeCount).toBe(0);
    expect(positionOf(bodies.at(-1)).x / side).toBeGreaterThan(0.99 * (count - 0.5));
    return world.hash();
  }
  expect(await play(true)).toBe(await play(false));
});

test('crates on a planet fall asleep though their gravity is set in every step', async () => {
  const world = await emptyWorld(weightless);
  world.addBody({ type: 'static', shape: sphere(10) });
  const crates = [
    [0, 11, 0],
    [-11, 0, 0],
    [0, 0, 12],
  ].map((position) => world.addBody({ shape: cube, position }));
  for (const crate of crates) crate.addBehavior(() => crate.setGravity(positionOf(crate).setLength(-g)));
  run(world, 3);
  run(world, 2, () => expect(world.awakeCount).toBe(0));
  for (const crate of crates) expect(positionOf(crate).length()).toBeCloseTo(10.5, 2);
});

test("a sleeper wakes once its own gravity has turned, however slowly, and ignores the world's", async () => {
  const { world } = await flooredWorld();
  const ball = world.addBody({ shape: sphere(0.5), position: [0, 0.5, 0] });
  ball.setGravity([0, -5, 0]);
  run(world, 1);
  world.setGravity([9, 0, 0]);
  expect(ball.isSleeping).toBe(true);
  for (let i = 0; i < 100; i++) ball.setGravity([1e-4 * i, -5, 0]);
  expect(ball.isSleeping).toBe(false);
});

test('own gravity rolls back, is refused if it is not finite, and does not pass to the next body', async () => {
  const world = await emptyWorld();
  const body = world.addBody({ shape: cube });
  body.setGravity([1, 2, 3]);
  const snapshot = world.snapshot();
  body.setGravity([4, 0, 0]);
  world.restore(snapshot);
  expect(() => body.setGravity([0, NaN, 0])).toThrow(/Body.setGravity.*gravity\.y.*NaN/);
  run(world, 1);
  expect(velocityOf(body).distanceTo(new Vector3(1, 2, 3))).toBeLessThan(1e-4);
  body.remove();
  expect(world.addBody({ shape: cube }).getGravity().y).toBeCloseTo(-g, 5);
});

test('own gravity works in a worker', async () => {
  const { world } = await open();
  const body = world.addBody({ shape: cube });
  body.setGravity([6, 0, 0]);
  await steps(world, 30);
  expect(velocityOf(body).distanceTo(new Vector3(3, 0, 0))).toBeLessThan(1e-4);
});
