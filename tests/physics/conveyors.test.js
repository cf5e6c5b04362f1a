import { addScenery, triangleMesh } from '@engine/bvh';
import { box, plane, sphere } from '@engine/core';
import { BoxGeometry, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { meshOf, sceneWorld, sheet } from '../scenery/support.js';
import {
  addFloor,
  addStack,
  cube,
  emptyWorld,
  flooredWorld,
  g,
  positionOf,
  run,
  spinOf,
  times,
  turnAbout,
  velocityOf,
  weightless,
} from './support.js';

describe.each(['soft-step', 'xpbd'])('under %s', (solver) => {
  test.each([
    ['box', { shape: box(90, 1, 90), position: [0, -0.5, 0] }],
    ['plane', { shape: plane() }],
    ['mesh', { shape: triangleMesh(sheet(90, 90, 60, 60)) }],
    ['kinematic box', { type: 'kinematic', shape: box(90, 1, 90), position: [0, -0.5, 0] }],
  ])('a crate on a %s gains μ g until it has the speed of the belt', async (_, belt) => {
    const world = await emptyWorld({ solver });
    world.addBody({ type: 'static', ...belt, surfaceVelocity: [3, 0, 4] });
    const crate = world.addBody({ shape: cube, position: [0, 0.5, 0] });
    run(world, 0.5);
    expect(velocityOf(crate).length()).toBeCloseTo(0.5 * g * 0.5, 1);
    run(world, 2.5);
    expect(velocityOf(crate).distanceTo(new Vector3(3, 0, 4))).toBeLessThan(1e-3);
    // It has lost the distance v² / 2μg over which it slid.
    expect(positionOf(crate).setY(0).length()).toBeCloseTo(5 * 3 - 25 / g, 1);
  });

  test.each([1e-4, 0.02, 1])('a belt at %f m/s carries a stack for good, without slipping', async (speed) => {
    const { world } = await flooredWorld({ solver }, { surfaceVelocity: [speed, 0, 0] });
    const [bottom] = addStack(world, 2, { velocity: [speed, 0, 0] });
    run(world, 2);
    const start = positionOf(bottom).x;
    run(world, 20);
    expect((positionOf(bottom).x - start) / (20 * speed)).toBeCloseTo(1, 1);
  });

  test('a ball comes to roll at two sevenths of the speed of the belt', async () => {
    const { world } = await flooredWorld({ solver }, { surfaceVelocity: [3.5, 0, 0] });
    const ball = world.addBody({ shape: sphere(0.25), position: [0, 0.25, 0], rollingResistance: 0 });
    run(world, 1);
    expect(velocityOf(ball).x).toBeCloseTo(1, 2);
    expect(spinOf(ball).z * 0.25).toBeCloseTo(2.5, 2);
  });

  test.each([
    [0.4, 2],
    [0.6, g * (0.5 * Math.cos(0.6) - Math.sin(0.6)) * 2 + 2],
  ])('a belt that is tilted by %f lifts what friction can hold', async (angle, speed) => {
    const world = await emptyWorld({ solver });
    const quaternion = turnAbout([0, 0, 1], angle);
    const [along, up] = [new Vector3(1, 0, 0), new Vector3(0, 1, 0)].map((axis) => axis.applyQuaternion(quaternion));
    world.addBody({ type: 'static', shape: box(90, 1, 9), quaternion, surfaceVelocity: [2, 7, 0] });
    const position = up.clone().multiplyScalar(0.6);
    const crate = world.addBody({ shape: box(1, 0.2, 1), position, quaternion, velocity: along.clone().setLength(2) });
    run(world, 2);
    expect(velocityOf(crate).dot(along)).toBeCloseTo(speed, 1);
    expect(velocityOf(crate).dot(up)).toBeCloseTo(0, 2);
  });

  test('a dynamic body with a track drives itself, and welded crates ride as one', async () => {
    const { world } = await flooredWorld({ solver });
    const tank = world.addBody({ shape: box(2, 0.5, 1), position: [0, 0.25, 0], surfaceVelocity: [-2, 0, 0] });
    addFloor(world, { position: [0, 9.5, 0], surfaceVelocity: [0, 0, 1] });
    const crates = [1, 1000].map((mass, i) => world.addBody({ shape: cube, mass, position: [1.5 * i, 10.5, 0] }));
    world.addJoint({ type: 'weld', base: crates[0], body: crates[1] });
    run(world, 2);
    expect(velocityOf(tank).x).toBeCloseTo(2, 3);
    for (const crate of crates) expect(velocityOf(crate).z).toBeCloseTo(1, 2);
  });

  test.each([5, 300])('a crate that lands at %i m/s takes the speed of the belt from the blow', async (speed) => {
    const { world } = await flooredWorld({ solver, ...weightless }, { surfaceVelocity: [1, 0, 0] });
    const crate = world.addBody({ shape: cube, position: [0, 2, 0], velocity: [0, -speed, 0], lockRotation: 'xyz' });
    run(world, 0.5);
    expect(velocityOf(crate).x).toBeCloseTo(1, 2);
  });
});

test('starting a belt wakes what lies on it, which sleeps again once it stops', async () => {
  const { world, floor } = await flooredWorld();
  const stack = addStack(world, 2);
  run(world, 2);
  expect(world.awakeCount).toBe(0);
  floor.colliders[0].setSurfaceVelocity([0, 0, 1]);
  run(world, 2);
  for (const crate of stack) expect(velocityOf(crate).z).toBeCloseTo(1, 2);
  floor.colliders[0].setSurfaceVelocity([0, 0, 0]);
  run(world, 3);
  expect(world.awakeCount).toBe(0);
});

test.each(['before', 'after'])('a belt that is added %s a sleeping crate carries it', async (order) => {
  const world = await emptyWorld();
  const addBelt = () => addFloor(world, { surfaceVelocity: [1, 0, 0] });
  if (order === 'before') addBelt();
  const [crate, above] = [0.5, 1.6].map((y) => world.addBody({ shape: cube, position: [0, y, 3 * y], asleep: true }));
  if (order === 'after') addBelt();
  run(world, 1);
  expect(velocityOf(crate).x).toBeCloseTo(1, 3);
  expect(above.isSleeping).toBe(true);
});

test('crates pass from belt to belt, and queue at a wall', async () => {
  const world = await emptyWorld();
  for (let i = 0; i < 5; i++) {
    world.addBody({ type: 'static', shape: box(4, 1, 2), position: [4 * i, -0.5, 0], surfaceVelocity: [2, 0, 0] });
  }
  world.addBody({ type: 'static', shape: box(1, 4, 2), position: [17.5, 0, 0] });
  const crates = times(4, (i) => world.addBody({ shape: cube, position: [1.5 * i, 0.5, 0] }));
  run(world, 12, () => expect(positionOf(crates[0]).y).toBeLessThan(0.51));
  for (const [i, crate] of crates.entries()) expect(positionOf(crate).x).toBeCloseTo(13.5 + i, 1);
});

test('the velocity turns with the collider, and is in the units of the world', async () => {
  const world = await emptyWorld({ unitsPerMetre: 100 });
  const rotation = turnAbout([0, 1, 0], Math.PI / 2);
  const belt = world.addBody({ type: 'static', shape: plane(), rotation, surfaceVelocity: [150, 0, 0] });
  const crate = world.addBody({ shape: box(100, 100, 100), position: [0, 50, 0] });
  run(world, 1);
  expect(velocityOf(crate).distanceTo(new Vector3(0, 0, -150))).toBeLessThan(0.1);
  expect(belt.colliders[0].getSurfaceVelocity()).toEqual({ x: 150, y: 0, z: 0 });
});

test.each([
  ['scenery that is stretched', new BoxGeometry(), [40, 1, 4], (...args) => addScenery(...args)],
  [
    'a mesh whose box is fitted askew',
    new BoxGeometry(30, 1, 30).rotateY(0.6),
    [1, 1, 1],
    (world, mesh, options) => world.add(mesh, { type: 'static', ...options }),
  ],
])('a belt of %s runs along the mesh’s own axis, also once reversed', async (_, geometry, scale, add) => {
  const world = await sceneWorld();
  const mesh = meshOf(geometry, { position: [0, -0.5, 0] });
  mesh.scale.fromArray(scale);
  mesh.rotation.y = Math.PI / 2;
  add(world, mesh, { surfaceVelocity: [2, 0, 0] });
  const [belt] = world.bodies()[0].colliders;
  const crate = world.addBody({ shape: cube, position: [0, 0.5, 0] });
  for (const speed of [2, -2]) {
    if (speed < 0) belt.setSurfaceVelocity([speed, 0, 0]);
    run(world, 1.5);
    expect(belt.getSurfaceVelocity()).toEqual({ x: speed, y: 0, z: 0 });
    expect(velocityOf(crate).distanceTo(new Vector3(0, 0, -speed))).toBeLessThan(0.01);
  }
});
