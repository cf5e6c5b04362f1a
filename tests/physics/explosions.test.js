import { triangleMesh } from '@engine/bvh';
import { box, capsule, cone, convexHull, cylinder, sphere } from '@engine/core';
import { BoxGeometry, PlaneGeometry, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { sceneWorld, sheet } from '../scenery/support.js';
import { cubes, open, steps } from '../worker/support.js';
import {
  cube,
  emptyWorld,
  flooredWorld,
  positionOf,
  run,
  seeded,
  spinOf,
  times,
  velocityOf,
  weightless,
} from './support.js';

const origin = [0, 0, 0];
const momentumOf = (body) => velocityOf(body).multiplyScalar(body.mass);
const corners = times(8, (i) => [i & 1, (i >> 1) & 1, i >> 2].map((bit) => bit - 0.5)).flat();

test.each([
  ['box', box(0.4, 1, 2), 2],
  ['sphere', sphere(0.5), Math.PI / 4],
  ['cylinder', cylinder(0.5, 2), 2],
  ['capsule', capsule(0.5, 1), 1 + Math.PI / 4],
  ['cone', cone(0.5, 2), 1],
  ['hull', convexHull(corners), 1],
])('a %s takes the impulse of the area that faces the blast', async (_, shape, area) => {
  const world = await emptyWorld(weightless);
  const body = world.addBody({ shape, mass: 7, position: [50, 0, 0] });
  world.explode({ center: origin, radius: 200, impulse: 40 });
  expect(Math.abs(momentumOf(body).x / (40 * area * 0.75) - 1)).toBeLessThan(0.015);
});

test('a turned box shows the sum of its faces, and flies straight away from the centre', async () => {
  const world = await emptyWorld(weightless);
  const { direction, rotation, between } = seeded(4);
  for (let i = 0; i < 50; i++) {
    const [away, quaternion, [a, b, c]] = [direction(), rotation(), times(3, () => between(0.02, 2))];
    const body = world.addBody({ shape: box(a, b, c), position: away.clone().multiplyScalar(100), quaternion });
    world.explode({ center: origin, radius: 200, impulse: 10 });
    const { x, y, z } = away.clone().applyQuaternion(quaternion.invert());
    const area = Math.abs(x) * b * c + Math.abs(y) * a * c + Math.abs(z) * a * b;
    expect(
      momentumOf(body)
        .divideScalar(5 * area)
        .distanceTo(away),
    ).toBeLessThan(0.03);
    body.remove();
  }
});

test.each([1, 100])('the impulse falls linearly to nothing, at %i units to the metre', async (units) => {
  const world = await emptyWorld({ ...weightless, unitsPerMetre: units });
  const shape = box(0.1 * units, 0.1 * units, 0.1 * units);
  const bodies = times(12, (i) => world.addBody({ shape, mass: 1, position: [(1e5 + i + 1.05) * units, 0, 0] }));
  world.explode({ center: [1e5 * units, 0, 0], radius: 10 * units, impulse: 1000 / units });
  bodies.forEach((body, i) => {
    expect(velocityOf(body).x / units).toBeCloseTo(Math.max(9 - i, 0), 2);
    expect(spinOf(body).length()).toBeLessThan(1e-2);
  });
});

test('a slab that is wider than the blast takes the integral over its face, and turns if that is off centre', async () => {
  const world = await emptyWorld(weightless);
  const slab = world.addBody({ shape: box(60, 0.2, 60), mass: 100, position: [0, 0.1, 0] });
  world.explode({ center: [20, 0, 0], radius: 3, impulse: 10 });
  // The integral is the volume of a cone.
  const impulse = (10 * Math.PI * 3 ** 2) / 3;
  expect(Math.abs(momentumOf(slab).y / impulse - 1)).toBeLessThan(0.02);
  expect((spinOf(slab).z * slab.getInertia().z) / momentumOf(slab).y).toBeCloseTo(20, 1);
});

test('the colliders of a body hide each other', async () => {
  const world = await emptyWorld(weightless);
  const colliders = times(12, (i) => ({ shape: cube, offset: [i >> 1, 0, (i & 1) - 0.5] }));
  const body = world.addBody({ colliders, position: [100.5, 0, 0] });
  world.explode({ center: origin, radius: 200, impulse: 10 });
  expect(momentumOf(body).x).toBeCloseTo(2 * 10 * 0.5, 1);
});

test.each([
  ['a static box', { type: 'static', shape: box(0.1, 9, 9) }, 0],
  ['a kinematic mesh', { type: 'kinematic', shape: triangleMesh(new PlaneGeometry(9, 9).rotateY(Math.PI / 2)) }, 0],
  ['a low wall', { type: 'static', shape: box(0.1, 9, 9), offset: [0, -4.5, 0] }, 0.5],
  ['a sensor', { type: 'static', shape: box(0.1, 9, 9), sensor: true }, 1],
  ['a dynamic body', { shape: box(0.1, 9, 9) }, 1],
])('behind %s a body takes its share', async (_, shield, share) => {
  const world = await emptyWorld(weightless);
  world.addBody({ ...shield, position: [3, 0, 0], groups: ['walls'] });
  const [body, spared] = [['props'], ['ghosts']].map((groups) =>
    world.addBody({ shape: cube, position: [10.5, 0, 0], groups }),
  );
  world.explode({ center: origin, radius: 20, impulse: 10, collidesWith: ['props'] });
  expect(momentumOf(body).x).toBeCloseTo(5 * share, 1);
  expect(momentumOf(spared).x).toBe(0);
});

test.each([
  ['below', -2, 0],
  ['above', 3, 1],
])('a crate on a floor of one sheet is reached by a blast from %s or not', async (_, y, isReached) => {
  const world = await emptyWorld();
  world.addBody({ type: 'static', shape: triangleMesh(sheet(20, 20)) });
  const crate = world.addBody({ shape: cube, position: [1, 0.5, 0] });
  run(world, 1);
  world.explode({ center: [0, y, 0], radius: 10, impulse: 1000 });
  expect(Math.sign(velocityOf(crate).length())).toBe(isReached);
});

test.each([
  ['box', box(90, 1, 90)],
  ['mesh', triangleMesh(new BoxGeometry(90, 1, 90))],
])('a blast on a %s floor wakes the sleeping instances that it reaches, and no others', async (_, shape) => {
  const world = await sceneWorld();
  world.addBody({ type: 'static', shape, position: [0, -0.5, 0] });
  world.addInstances(cubes(400, (i) => [2 * (i % 20) - 19, 0.5, 2 * Math.floor(i / 20) - 19]));
  run(world, 1);
  expect(world.awakeCount).toBe(0);
  world.explode({ center: origin, radius: 10, impulse: 5000 });
  for (const body of world.bodies().slice(1)) {
    const place = positionOf(body);
    if (place.length() < 10) expect(velocityOf(body).dot(place)).toBeGreaterThan(0);
    if (place.length() > 10.8) expect(body.isSleeping).toBe(true);
  }
});

test.each([-0.003, 0, 0.003])('a blast %f m from the face of a wall reaches only its own side', async (gap) => {
  const world = await emptyWorld(weightless);
  world.addBody({ type: 'static', shape: box(0.3, 20, 20), position: [gap + 0.15, 0, 0] });
  const [front, behind, beside] = [
    [-5.5, 0, 0],
    [5.5, 0, 0],
    [-0.6, 0, 5.5],
  ].map((position) => world.addBody({ shape: cube, position }));
  world.explode({ center: origin, radius: 10, impulse: 10 });
  expect(momentumOf(front).x).toBeCloseTo(-5, 1);
  expect(momentumOf(beside).z).toBeGreaterThan(4.5);
  expect(momentumOf(behind).length()).toBe(0);
});

test('a body is pushed out from a blast inside it', async () => {
  const world = await emptyWorld(weightless);
  const body = world.addBody({ shape: cube, position: [0.3, 0, 0] });
  world.explode({ center: origin, radius: 100, impulse: 10 });
  expect(momentumOf(body).distanceTo(new Vector3(10, 0, 0))).toBeLessThan(0.1);
});

test('a character is knocked back', async () => {
  const { world } = await flooredWorld();
  const character = world.addCharacter({ radius: 0.3, height: 1.8, position: [10, 0, 0] });
  run(world, 1);
  world.explode({ center: [0, 0.9, 0], radius: 20, impulse: 1600 });
  const speed = (1600 * (0.6 * 1.2 + Math.PI * 0.09) * (1 - 9.74 / 20)) / 80;
  run(world, 2);
  expect(Math.abs((positionOf(character).x - 10) / (speed ** 2 / (2 * 20)) - 1)).toBeLessThan(0.05);
});

test('an explosion rolls back, and does the same in a worker', async () => {
  const blast = { center: [0.3, 0, 0.2], radius: 6, impulse: 9000 };
  async function settle(world) {
    world.addBody({ type: 'static', shape: box(90, 1, 90), position: [0, -0.5, 0] });
    world.addInstances(cubes(30, (i) => [1.5 * (i % 6) - 4, 2, 1.5 * Math.floor(i / 6) - 3]));
    await steps(world, 90);
    await world.castRayAll([0, 9, 0], [1, 0, 0]);
    return world;
  }
  async function blowUp(world) {
    world.explode(blast);
    await steps(world, 20);
    expect(world.awakeCount).toBe(30);
    return world.hash();
  }
  const plain = await settle(await sceneWorld());
  const snapshot = plain.snapshot();
  const hash = await blowUp(plain);
  plain.restore(snapshot);
  expect(await blowUp(plain)).toBe(hash);
  expect(await blowUp(await settle((await open()).world))).toBe(hash);
});

test.each([
  [{ radius: 0 }, /World.explode.*radius.*0/],
  [{ impulse: NaN }, /impulse.*NaN/],
  [{ center: undefined }, /center/],
  [{ centre: origin }, /Did you mean 'center'/],
])('explode refuses %o', async (options, message) => {
  const world = await emptyWorld();
  expect(() => world.explode({ center: origin, radius: 1, impulse: 1, ...options })).toThrow(message);
});
