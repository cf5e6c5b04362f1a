import { box } from '@engine/three';
import * as THREE from 'three';
import { expect, test } from 'vitest';
import {
  at,
  drawnMatrix,
  expectNear,
  expectRefused,
  instanced,
  matrixOf,
  onGrid,
  openGround,
  openSpace,
  rayDown,
  seeded,
  solid,
  timestep,
} from './support.js';

test('each instance gets the pose and mass of its matrix, whatever is mixed in one mesh', async () => {
  const world = await openSpace();
  const random = seeded(3);
  const scales = [() => [1, 1, 1], () => [1, 1, 1], () => [2, 2, 2], () => random.vector(-2, -0.5), () => [0, 0, 0]];
  const halfTurns = [0, 1, 2].map((axis) => new THREE.Quaternion().fromArray([0, 1, 2, 3].map((i) => +(i === axis))));
  const mesh = instanced(1500, (i) => {
    const scale = new THREE.Vector3(...scales[i < 3 ? 0 : random.below(scales.length)]());
    return new THREE.Matrix4().compose(random.vector(-200, 200), halfTurns[i] ?? random.rotation(), scale);
  });
  mesh.position.set(1e4, 5, -7);
  mesh.rotation.set(1, 2, 3);
  mesh.scale.set(0.5, -0.5, 0.5);
  const drawn = Array.from({ length: mesh.count }, (_, i) => drawnMatrix(mesh, i));

  for (const body of world.addInstances(mesh, { asleep: true })) {
    const matrix = drawn[body.instanceId];
    expectNear(matrixOf(body), matrix);
    if (body.enabled) expect(body.mass / Math.abs(matrix.determinant())).toBeCloseTo(1000, 1);
  }
});

test('an instance that is only turned has a scale of exactly one', async () => {
  const world = await openSpace();
  const random = seeded(4);
  const mesh = instanced(300, (i) =>
    onGrid(0)(i).multiply(new THREE.Matrix4().makeRotationFromQuaternion(random.rotation())),
  );
  for (const body of world.addInstances(mesh)) expect(body.getScale()).toEqual({ x: 1, y: 1, z: 1 });
});

test('instances of a large compound each collide in their own place', async () => {
  const world = await openSpace();
  const colliders = Array.from({ length: 12 }, (_, i) => ({ shape: box(1, 1, 1), offset: [0, 0, i] }));
  const [first, ...others] = world.addInstances(instanced(3), { colliders });
  first.remove();
  for (const body of others) expect(rayDown(world, body.getPosition().x, 11).collider).toBe(body.colliders[11]);
});

test.each([
  ['is not finite', at(0, Number.NaN, 0), /instance 700 .* not finite/],
  ['is flat', new THREE.Matrix4().makeScale(1, 0, 1), /instance 700 .* singular/],
  ['is too far away', at(0, 0, 1e15), /position.*instance 700/],
  ['is too small', new THREE.Matrix4().makeScale(1e-9, 1e-9, 1e-9), /instance 700/],
  ['is too large', new THREE.Matrix4().makeScale(1e9, 1e9, 1e9), /instance 700/],
])('one instance that %s is named, and no body is made', async (_, matrix, message) => {
  const world = await openSpace();
  const mesh = instanced(1000);
  mesh.setMatrixAt(700, matrix);
  expectRefused(world, () => world.addInstances(mesh), message);
  mesh.setMatrixAt(700, at(0, 9, 0));
  expect(world.addInstances(mesh).count).toBe(1000);
});

test('the bounds hold every instance from the start', async () => {
  const world = await openSpace();
  const mesh = instanced(600, (i) => onGrid(0)(i).scale(new THREE.Vector3(1, i === 599 ? 30 : 1, 1)));
  mesh.scale.setScalar(0.25);
  world.addInstances(mesh, { asleep: true });
  for (const corner of [new THREE.Vector3(-0.5, -0.5, -0.5), new THREE.Vector3(48.5, 15, 46.5)]) {
    expect(mesh.boundingSphere.containsPoint(corner)).toBe(true);
  }
  expect(mesh.boundingSphere.radius).toBeLessThan(70);
});

test('sleepers made before anything moves are found by what comes later', async () => {
  const world = await openGround();
  const crates = world.addInstances(instanced(50), { asleep: true });
  world.update(timestep);
  const entered = [];
  world
    .add(solid(undefined, [4, 1, 0]), { type: 'static', sensor: true })
    .on('sensorEnter', ({ body }) => entered.push(body));
  world.add(solid(undefined, [8, 1.6, 0]));
  for (let frame = 0; frame < 20; frame++) world.update(timestep);
  expect(entered).toEqual([crates.at(2)]);
  expect([...crates].filter((crate) => !crate.isSleeping)).toEqual([crates.at(4)]);
});

test("a sleeping instance takes at most 400 bytes of the engine's memory, with others added after it", async () => {
  const world = await openGround();
  const count = 100_000;
  world.addInstances(instanced(count), { asleep: true });
  world.addInstances(instanced(100, onGrid(5)));
  world.update(timestep);
  expect(world.stats.memoryBytes / count).toBeLessThanOrEqual(400);
});
