import { box, sphere } from '@engine/core';
import { Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import {
  addStack,
  cube,
  emptyWorld,
  flooredWorld,
  g,
  positionOf,
  quaternionOf,
  run,
  seeded,
  spinOf,
  times,
  turnAbout,
  velocityOf,
  weightless,
} from './support.js';

const slab = box(4, 0.2, 4);

describe('a kinematic body', () => {
  async function loadedPlatform() {
    const world = await emptyWorld();
    const platform = world.addBody({ type: 'kinematic', shape: slab, position: [0, -0.1, 0] });
    const load = world.addBody({ shape: cube, position: [1, 0.5, 0] });
    run(world, 1);
    expect(world.awakeCount).toBe(0);
    return { world, platform, load };
  }

  test.each([0.01, 1])('carries its load at %f m/s, and lets it sleep after', async (speed) => {
    const { world, platform, load } = await loadedPlatform();
    platform.setVelocity([speed, speed, 0]);
    run(world, 3);
    expect(positionOf(platform).x).toBeCloseTo(3 * speed, 5);
    expect(velocityOf(load).distanceTo(velocityOf(platform))).toBeLessThan(1e-3);
    expect(positionOf(load).y).toBeCloseTo(0.5 + 3 * speed, 3);
    platform.setVelocity([0, 0, 0]);
    run(world, 2);
    expect(world.awakeCount).toBe(0);
  });

  test('arrives where moveTo sends it, turns its load with it, and stops', async () => {
    const { world, platform, load } = await loadedPlatform();
    for (let step = 1; step <= 120; step++) {
      const share = (1 - Math.cos((Math.PI * step) / 120)) / 2;
      platform.moveTo([0, share - 0.1, 0], turnAbout([0, 1, 0], (share * Math.PI) / 2));
      world.fixedStep();
      expect(positionOf(platform).y).toBeCloseTo(share - 0.1, 5);
    }
    run(world, 1);
    expect(positionOf(platform).y).toBeCloseTo(0.9, 5);
    expect(quaternionOf(platform).angleTo(turnAbout([0, 1, 0], Math.PI / 2))).toBeLessThan(1e-3);
    expect(positionOf(load).distanceTo(new Vector3(0, 1.5, -1))).toBeLessThan(0.02);
  });

  test('arrives even where no speed would take it in a step, and leaves its load behind', async () => {
    const { world, platform, load } = await loadedPlatform();
    platform.moveTo([5000, 0, 0]);
    world.fixedStep();
    expect(positionOf(platform).toArray()).toEqual([5000, 0, 0]);
    expect(velocityOf(load).length()).toBeLessThan(1);
  });

  test('pushes a sleeper, and is not slowed by it', async () => {
    const { world } = await flooredWorld();
    const crate = world.addBody({ shape: cube, position: [2, 0.5, 0], asleep: true });
    const ram = world.addBody({ type: 'kinematic', shape: cube, position: [0, 0.5, 0], velocity: [1, 0, 0] });
    run(world, 4);
    expect(positionOf(ram).x).toBeCloseTo(4, 5);
    expect(positionOf(crate).x).toBeCloseTo(5, 2);
  });
});

test('a body changes type live, and what rests on it follows', async () => {
  const { world } = await flooredWorld();
  const shelf = world.addBody({ type: 'static', shape: slab, position: [0, 2, 0] });
  const load = world.addBody({ shape: cube, position: [0, 2.6, 0] });
  run(world, 1);
  shelf.type = 'kinematic';
  shelf.setVelocity([0, 1, 0]);
  run(world, 1);
  expect(positionOf(load).y).toBeCloseTo(3.6, 2);
  shelf.type = 'static';
  run(world, 1);
  expect(positionOf(shelf).y).toBeCloseTo(3, 4);
  shelf.type = 'dynamic';
  run(world, 3);
  expect(positionOf(load).y).toBeCloseTo(0.7, 2);
});

test('damping decays speed and spin exponentially', async () => {
  const world = await emptyWorld(weightless);
  const body = world.addBody({
    shape: cube,
    velocity: [5, 0, 0],
    angularVelocity: [0, 5, 0],
    linearDamping: 0.5,
    angularDamping: 2,
  });
  run(world, 1);
  expect(velocityOf(body).x).toBeCloseTo(5 * Math.exp(-0.5), 3);
  expect(spinOf(body).y).toBeCloseTo(5 * Math.exp(-2), 3);
});

test.each([0, 0.5, -1])('a gravity scale of %f scales the fall', async (gravityScale) => {
  const world = await emptyWorld();
  const body = world.addBody({ shape: cube, gravityScale });
  run(world, 1);
  expect(velocityOf(body).y).toBeCloseTo(-g * gravityScale, 3);
});

test('a force acts for one step, and off centre it turns the body', async () => {
  const world = await emptyWorld(weightless);
  const body = world.addBody({ shape: cube, mass: 6 });
  body.applyForce([0, 720, 0], [0.5, 0, 0]);
  run(world, 0.5);
  expect(velocityOf(body).y).toBeCloseTo(720 / 60 / 6, 5);
  expect(spinOf(body).z).toBeCloseTo((0.5 * 720) / 60, 4);
});

test('locks keep a tumbling pile exactly in its plane', async () => {
  const { world } = await flooredWorld();
  const random = seeded(4);
  const bodies = times(40, (i) =>
    world.addBody({
      shape: i % 2 ? box(0.8, 0.5, 0.6) : sphere(0.4),
      position: [random.between(-1, 1), 1 + i, random.between(-0.2, 0.2)],
      quaternion: random.rotation(),
      lockPosition: 'z',
      lockRotation: 'xy',
    }),
  );
  const depthAxis = (body) => new Vector3(0, 0, 1).applyQuaternion(quaternionOf(body).invert());
  const before = bodies.map((body) => ({ z: positionOf(body).z, axis: depthAxis(body) }));
  run(world, 6);
  bodies.forEach((body, i) => {
    expect(positionOf(body).z).toBe(before[i].z);
    expect(depthAxis(body).distanceTo(before[i].axis)).toBeLessThan(1e-4);
    expect(positionOf(body).y).toBeGreaterThan(0.2);
  });
  expect(Math.max(...bodies.map((body) => positionOf(body).y))).toBeLessThan(8);
});

test('a box spun about its middle axis flips, and keeps its energy and momentum', async () => {
  const world = await emptyWorld(weightless);
  const body = world.addBody({ shape: box(0.2, 1, 2), mass: 12, angularVelocity: [0.01, 10, 0.01] });
  const moments = new Vector3(1 + 4, 0.04 + 4, 0.04 + 1);
  const measure = () => {
    const spin = spinOf(body).applyQuaternion(quaternionOf(body).invert());
    const momentum = spin.clone().multiply(moments);
    return { middle: spin.y, energy: momentum.dot(spin), momentum: momentum.applyQuaternion(quaternionOf(body)) };
  };
  const start = measure();
  const path = [];
  run(world, 60, () => path.push(measure()));
  expect(Math.min(...path.map(({ middle }) => middle))).toBeLessThan(-9.9);
  expect(Math.max(...path.map(({ energy }) => Math.abs(energy / start.energy - 1)))).toBeLessThan(0.001);
  expect(Math.max(...path.map(({ momentum }) => momentum.distanceTo(start.momentum)))).toBeLessThan(
    0.001 * start.momentum.length(),
  );
});

test('a given centre of mass is what the body turns about and balances on', async () => {
  const { world } = await flooredWorld();
  const centerOfMass = [0, -0.3, 0];
  const toy = world.addBody({
    shape: sphere(0.5),
    position: [0, 0.5, 0],
    quaternion: turnAbout([0, 0, 1], 2),
    centerOfMass,
    angularDamping: 2,
  });
  const spinner = world.addBody({
    shape: cube,
    position: [0, 9, 0],
    centerOfMass,
    gravityScale: 0,
    angularVelocity: [0, 0, Math.PI],
  });
  run(world, 1);
  expect(positionOf(spinner).distanceTo(new Vector3(0, 8.4, 0))).toBeLessThan(1e-4);
  run(world, 15);
  expect(new Vector3(0, 1, 0).applyQuaternion(quaternionOf(toy)).y).toBeGreaterThan(0.99);
});

test('a given tensor, with an infinite moment, decides the answer to an angular impulse', async () => {
  const world = await emptyWorld(weightless);
  const inertiaRotation = turnAbout([0, 0, 1], Math.PI / 2);
  const body = world.addBody({ shape: cube, mass: 1, inertia: [2, Infinity, 8], inertiaRotation });
  body.applyAngularImpulse([4, 4, 4]);
  run(world, 1 / 60);
  expect(spinOf(body).distanceTo(new Vector3(0, 2, 0.5))).toBeLessThan(0.02);
});

test('a body of infinite mass holds a stack up', async () => {
  const world = await emptyWorld();
  const base = world.addBody({ shape: slab, position: [0, -0.1, 0], mass: Infinity });
  const top = addStack(world, 3).at(-1);
  run(world, 2);
  expect(positionOf(base).y).toBe(-0.1);
  expect(positionOf(top).y).toBeCloseTo(2.5, 2);
});

test('fifty boxes made at one spot part at under 6 m/s', async () => {
  const world = await emptyWorld(weightless);
  const bodies = times(50, () => world.addBody({ shape: cube }));
  let fastest = 0;
  run(world, 10, () => {
    fastest = Math.max(fastest, ...bodies.map((body) => velocityOf(body).length()));
  });
  expect(fastest).toBeLessThan(6);
  const nearest = (a) => Math.min(...bodies.map((b) => (a === b ? Infinity : positionOf(a).distanceTo(positionOf(b)))));
  expect(Math.min(...bodies.map(nearest))).toBeGreaterThan(0.95);
});
