// The scene of a save, which is all that another release reads, gives back the whole world without the caches.
import { readFileSync } from 'node:fs';
import { toGeometry, triangleMesh } from '@engine/bvh';
import { box, createWorld, loadWorld, sphere } from '@engine/core';
import { clothsOf, fluidsOf } from '@engine/particles';
import { Object3D, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { addEverything } from './scenes.js';
import { chunksOf, fileOf, sceneOf, step } from './support.js';

/** Reads every property and every getter of an object that needs no argument. */
function readAll(object, skipped = []) {
  const values = {};
  for (let owner = object; owner !== Object.prototype; owner = Object.getPrototypeOf(owner)) {
    for (const key of Object.getOwnPropertyNames(owner).filter((key) => !skipped.includes(key))) {
      const value = object[key];
      if (typeof value !== 'function') values[key] = value?.id ?? value?.kind ?? value;
      else if (/^get/.test(key) && value.length <= 1) values[key] = value.call(object);
    }
  }
  return values;
}

/** Only contacts and forces of the last step are left out, since a step finds those again. */
const describe = (world) => ({
  ...readAll(world, ['stats']),
  bodies: world.bodies().map((body) => ({
    ...readAll(body, ['colliders', 'joints', 'getContacts', 'getVelocityAt']),
    colliders: body.colliders.map((collider) => readAll(collider)),
  })),
  joints: world.joints().map((joint) => readAll(joint, ['getForce', 'getTorque'])),
  characters: world.characters().map((character) => readAll(character)),
  vehicles: world.vehicles().map((car) => ({
    ...readAll(car, ['wheels']),
    wheels: car.wheels.map(({ spin, compression, steering }) => [spin, compression, steering]),
  })),
  particles: [...clothsOf(world), ...fluidsOf(world)].map((each) => ({
    ...readAll(each),
    positions: [...each.positions],
  })),
});

/** Lists the values that differ by more than `share` of their size, or of 1. */
function differences(a, b, share, path = '') {
  if (a && b && typeof a === 'object' && typeof b === 'object')
    return Object.keys({ ...a, ...b }).flatMap((key) => differences(a[key], b[key], share, `${path}.${key}`));
  const isNear = typeof a === 'number' && Math.abs(a - b) <= share * Math.max(Math.abs(a), 1);
  return a === b || isNear ? [] : [`${path}: ${a} became ${b}`];
}

const distance = (a, b) => a.getPosition(new Vector3()).distanceTo(b.getPosition());

test.each([1, 100])('every getter reads as it did, with %i units to the metre', async (unitsPerMetre) => {
  const world = await createWorld({ unitsPerMetre, substeps: 5, maxStepsPerFrame: 3, impactThreshold: 2 });
  step(addEverything(world, unitsPerMetre), 45).update(0.01);
  const bytes = await world.save();
  const expected = describe(world);
  expect([expected.joints.length, expected.characters.length, expected.particles.length]).toEqual([8, 2, 4]);
  expect(differences(expected, describe(await loadWorld(bytes)), 0)).toEqual([]);
  // The scene keeps most numbers in single precision.
  expect(differences(expected, describe(await loadWorld(bytes, { exact: false })), 1e-5)).toEqual([]);
});

test('without its caches, a world goes on nearly as it would have', async () => {
  const world = addEverything(await createWorld());
  // This motor stalls against a contact, and would lurch when the contact has lost its force.
  world.joints()[1].motor = undefined;
  step(world, 90).bodies()[20].applyForce([0, 2000, 0]);
  const copy = await loadWorld(fileOf({ ...chunksOf(await world.save()), cach: undefined }));
  for (const each of [world, copy]) step(each, 6);
  expect(copy.hash()).not.toBe(world.hash());
  // A contact that has lost its force lets a body fall for part of a step, which is under 3 mm.
  const distances = world.bodies().map((body) => distance(body, copy.bodyById(body.id)));
  expect(Math.max(...distances)).toBeLessThan(0.02);
  expect(distances.sort((a, b) => a - b)[distances.length >> 1]).toBeLessThan(0.001);
});

test('the caches of another build are dropped', async () => {
  const bytes = await step(addEverything(await createWorld()), 30).save();
  const cach = new TextEncoder().encode('00000000 and whatever that build wrote');
  const other = await loadWorld(fileOf({ ...chunksOf(bytes), cach, more: cach }));
  expect(step(other, 10).hash()).toBe(step(await loadWorld(bytes, { exact: false }), 10).hash());
});

// This file was written by the first release that could save, from addEverything() after 45 steps. Never replace it.
test('a file of version 1 loads whole', async () => {
  const world = await loadWorld(readFileSync(new URL('version-1.world', import.meta.url)), { exact: false });
  expect([world.bodyCount, world.jointCount, world.stepCount, world.timestep]).toEqual([50, 8, 45, 1 / 60]);
  const kinds = new Set(world.bodies().flatMap(({ colliders }) => colliders.map(({ shape }) => shape.kind)));
  expect([...kinds].sort().join(' ')).toBe(
    'box capsule cone convexHull convexParts cylinder heightfield plane sphere triangleMesh',
  );
  expect(
    world
      .joints()
      .map(({ type }) => type)
      .join(' '),
  ).toBe('ball hinge slider weld distance wheel generic drag');
  expect([world.bodyById(1).userData, world.joints()[3].userData]).toEqual(['floor', 'seam']);
  expect(world.bodyById(9).userData).toEqual({ place: 0, tags: ['prop', 0], note: null });
  expect(world.bodyById(2).colliders[0].surfaces[0]).toEqual({ friction: 0.05, userData: { name: 'ice' } });
  // The terrain was edited to a height of 1.2 here.
  expect(toGeometry(world.bodyById(3).colliders[0]).attributes.position.getY(4 * 9 + 3)).toBeCloseTo(1.2, 6);
  expect([...clothsOf(world), ...fluidsOf(world)].map(({ count }) => count)).toEqual([25, 5, 27, 27]);

  const [[walker, croucher], [car], [flag]] = [world.characters(), world.vehicles(), clothsOf(world)];
  const [start, speed] = [walker.getPosition().x, car.speed];
  expect([croucher.height, croucher.grip, car.throttle, car.steering]).toEqual([1.2, 2, 0.8, 0.1]);
  step(world, 15);
  expect(walker.getPosition().x - start).toBeCloseTo(1.5 / 4, 1);
  expect(car.speed).toBeGreaterThan(speed);
  expect([...flag.positions.subarray(0, 3)]).toEqual([30, 1, 0].map((x) => expect.closeTo(x, 4)));
  for (const joint of world.joints().slice(0, 2))
    expect(joint.getAnchor(new Vector3()).distanceTo(joint.getBaseAnchor())).toBeLessThan(0.01);
  for (const body of world.bodies()) expect(body.getPosition().y).toBeGreaterThan(-0.1);
});

test('userData is kept where it is JSON, and is otherwise left out', async () => {
  const cycle = {};
  cycle.self = cycle;
  const kept = [0, '', false, null, 'é"\u2028\ud800', [1, [2]], { a: { b: 1 }, ['__proto__']: 2 }];
  const dropped = [new Object3D(), () => {}, Number.NaN, 1n, cycle, { mesh: new Object3D() }, new Map(), [undefined]];
  const world = await createWorld();
  for (const value of [...kept, ...dropped]) world.addBody({}).userData = value;
  const copy = await loadWorld(await world.save());
  expect(copy.bodies().map(({ userData }) => userData)).toEqual([...kept, ...dropped.map(() => undefined)]);
});

const positions = Float32Array.from({ length: 9000 }, (_, i) => 10 * Math.sin(i * i));

test('a shape is saved once, and is one shape again', async () => {
  const [world, shape] = [await createWorld(), triangleMesh({ positions })];
  for (let i = 0; i < 20; i++) {
    world.addBody({ type: 'static', shape, position: [30 * i, 0, 0], friction: i });
    world.addBody({ shape: box(1, 2, 3), position: [30 * i, 20, 0] });
  }
  const bytes = await world.save();
  expect(sceneOf(bytes).shapes.map(({ kind }) => kind)).toEqual(['triangleMesh', 'box']);
  expect(new Set((await loadWorld(bytes)).bodies().map(({ colliders }) => colliders[0].shape)).size).toBe(2);
});

test('a shape can be left out, and supplied again', async () => {
  const [world, level] = [await createWorld(), triangleMesh({ positions })];
  world.addBody({ type: 'static', shape: level });
  world.addBody({ shape: sphere(1), position: [0, 10, 0] });
  const bytes = await step(world, 30).save({ shapes: { level } });
  expect((await world.save()).length - bytes.length).toBeGreaterThan(positions.byteLength);
  await expect(loadWorld(bytes)).rejects.toMatchObject({
    code: 'invalid-argument',
    message: expect.stringContaining("'level'"),
  });

  const again = triangleMesh({ positions });
  const copy = await loadWorld(bytes, { shapes: { level: again } });
  expect(copy.bodyById(1).colliders[0].shape).toBe(again);
  expect(step(copy, 30).hash()).toBe(step(world, 30).hash());
  // A level that has been patched since still loads, without the contacts of the old one.
  const patched = await loadWorld(bytes, { shapes: { level: box(1, 1, 1) } });
  expect(patched.bodyById(2).getContacts()).toEqual([]);
});
