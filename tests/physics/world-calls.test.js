// Listing bodies and joints, the world's bounds, the velocity of a point, and the depth of an overlap.
import { heightfield, triangleMesh } from '@engine/bvh';
import { box, capsule, createWorld, plane, sphere } from '@engine/core';
import { Box3, PlaneGeometry, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { sceneWorld } from '../scenery/support.js';
import { cubes, open, steps } from '../worker/support.js';
import { cube, emptyWorld, g, positionOf, record, run, seeded, times, weightless } from './support.js';

const worlds = [
  ['a plain world', sceneWorld],
  ['a worker', async (options) => (await open(undefined, options)).world],
];
const idsOf = (list) => list.map(({ id }) => id);

describe.each(worlds)('in %s', (_, create) => {
  test('bodies and joints are listed oldest first, and found by id', async () => {
    const world = await create();
    const [a, b] = [0, 2].map((x) => world.addBody({ shape: cube, position: [x, 0, 0] }));
    const instances = world.addInstances(cubes(3, (i) => [2 * i, 5, 0]));
    expect(world.bodyById(b.id + 2)).toBe(instances.at(1));
    const joints = times(3, () => world.addJoint({ type: 'weld', body: b }));
    a.remove();
    joints[0].remove();
    const late = world.addBody({ shape: cube });
    const lateJoint = world.addJoint({ type: 'weld', body: late });
    expect(idsOf(world.bodies())).toEqual(idsOf([b, ...times(3, (i) => instances.at(i)), late]));
    expect(idsOf(world.joints())).toEqual(idsOf([joints[1], joints[2], lateJoint]));
    expect(world.bodyById(late.id)).toBe(late);
    expect(world.bodyById(a.id)).toBeUndefined();
    for (const body of world.bodies()) body.remove();
    expect([world.bodies(), world.joints(), world.bodyById(b.id)]).toEqual([[], [], undefined]);
    expect(() => world.bodyById('2')).toThrow(/World.bodyById.*id/);
  });

  test.each([1, 100])('a body that leaves the bounds is disabled once, at %i units to the metre', async (units) => {
    const bounds = { min: [-Infinity, -5 * units, -Infinity], max: [Infinity, Infinity, Infinity] };
    const world = await create({ bounds, unitsPerMetre: units });
    const [unheard, body] = [0, 9].map((y) =>
      world.addBody({ shape: sphere(0.1 * units), position: [0, y * units, 0] }),
    );
    await steps(world, 58);
    expect(unheard.enabled).toBe(true);
    await steps(world, 4);
    expect(unheard.enabled).toBe(false);
    const events = record(world, 'outOfBounds');
    await steps(world, 100);
    expect(events.map((event) => event.body.id)).toEqual([body.id]);
    expect(-5 - positionOf(body).y / units).toBeGreaterThan(0);
    expect(-5 - positionOf(body).y / units).toBeLessThan(Math.sqrt(2 * g * 14) / 59);
    expect(world.awakeCount).toBe(0);
  });

  test('a kinematic body that stays still is not out of bounds', async () => {
    const world = await create({ bounds: { min: [-9, -3, -9], max: [9, 9, 9] } });
    const sea = world.addBody({ type: 'kinematic', shape: box(9, 20, 9), position: [0, -10, 0] });
    await steps(world, 3);
    expect(sea.enabled).toBe(true);
  });

  test('a listener can bring a character back within the bounds', async () => {
    const world = await create({ bounds: new Box3(new Vector3(-9, -3, -9), new Vector3(9, 9, 9)) });
    world.addBody({ type: 'static', shape: box(2, 1, 2), position: [0, -0.5, 0] });
    const character = world.addCharacter({ radius: 0.3, height: 1.8, position: [5, 0, 0] });
    character.body.on('outOfBounds', () => {
      character.body.enabled = true;
      character.setPosition([0, 0.5, 0]);
    });
    for (let i = 0; i < 100; i++) await world.fixedStep();
    expect(positionOf(character).length()).toBeLessThan(1e-3);
  });

  test.each([1, 100])('the velocity of a point is v + ω × r, at %i units to the metre', async (units) => {
    const world = await create({ ...weightless, unitsPerMetre: units });
    const body = world.addBody({
      shape: sphere(units),
      offset: [units, 0, 0],
      velocity: [0, 0, units],
      angularVelocity: [0, 0, 2],
    });
    const velocity = body.getVelocityAt([4 * units, units, 0], new Vector3());
    expect(velocity.divideScalar(units).distanceTo(new Vector3(-2, 6, 1))).toBeLessThan(1e-5);
  });

  test.each([1, 100])('overlaps are listed deepest first, at %i units to the metre', async (units) => {
    const world = await create({ unitsPerMetre: units });
    const floor = world.addBody({ shape: plane() });
    const wall = world.addBody({
      type: 'static',
      shape: box(units, 9 * units, 9 * units),
      position: [0.7 * units, 0, 0],
    });
    const hits = await world.penetrations(sphere(0.5 * units), [0, 0.4 * units, 0]);
    expect(idsOf(hits.map(({ body }) => body))).toEqual(idsOf([wall, floor]));
    expect(hits.map(({ depth }) => depth / units)).toEqual([expect.closeTo(0.3, 4), expect.closeTo(0.1, 4)]);
    expect([hits[0].normal.x, hits[1].normal.y, hits[0].point.x / units]).toEqual(
      [-1, 1, 0.2].map((value) => expect.closeTo(value, 4)),
    );
    expect(await world.penetrations(sphere(0.5 * units), [-units, 0.5 * units, 0])).toEqual([]);
  });
});

test('ids and the bounds roll back', async () => {
  const world = await sceneWorld({ bounds: { min: [-9, -1, -9], max: [9, 9, 9] } });
  const body = world.addBody({ shape: cube });
  const snapshot = world.snapshot();
  const { id } = world.addBody({ shape: cube, position: [3, 0, 0] });
  run(world, 1);
  body.remove();
  expect(world.bodyById(id).enabled).toBe(false);
  world.restore(snapshot);
  expect(world.bodyById(id)).toBeUndefined();
  expect(world.bodyById(body.id).enabled).toBe(true);
  run(world, 1);
  expect(body.enabled).toBe(false);
});

test('bounds that are inside out are refused', async () => {
  await expect(createWorld({ bounds: new Box3() })).rejects.toThrow(/bounds.max.*above bounds.min/);
});

test('moving a shape by the depth frees it, and moving it by less does not', async () => {
  const world = await emptyWorld();
  const { between, direction, rotation } = seeded(8);
  const solid = () => (between(0, 2) < 1 ? sphere(between(0.3, 1)) : box(...times(3, () => between(0.6, 2))));
  for (let i = 0; i < 100; i++) {
    const body = world.addBody({ shape: solid(), quaternion: rotation() });
    const [shape, position, options] = [
      solid(),
      direction().multiplyScalar(between(0, 0.5)),
      { quaternion: rotation() },
    ];
    const [{ depth, normal }] = world.penetrations(shape, position, options);
    const countAt = (share) =>
      world.overlap(shape, position.clone().addScaledVector(normal, share * depth), options).length;
    expect([countAt(0.98), countAt(1.001)]).toEqual([1, 0]);
    body.remove();
  }
});

test.each([
  ['mesh', triangleMesh(new PlaneGeometry(8, 8, 16, 16).rotateX(-Math.PI / 2)), 0.3],
  ['heightfield', heightfield({ heights: new Float32Array(81), columns: 9, rows: 9, width: 8, depth: 8 }), 0.3],
  ['heightfield', heightfield({ heights: new Float32Array(81), columns: 9, rows: 9, width: 8, depth: 8 }), -2],
])('a cube in a level %s is lifted straight out', async (_, shape, height) => {
  const world = await emptyWorld();
  world.addBody({ type: 'static', shape });
  const hits = world.penetrations(cube, [0.13, height, 0.21]);
  expect(hits.map(({ depth, normal }) => [depth, normal.y])).toEqual([
    [expect.closeTo(0.5 - height, 4), expect.closeTo(1, 4)],
  ]);
});

test.each([
  ['post', box(0.1, 2, 0.1)],
  ['capsule', capsule(0.2, 1.6)],
])('a %s that is deep in a fine mesh leaves by the face, and not into the next triangle', async (_, shape) => {
  const world = await emptyWorld();
  world.addBody({ type: 'static', shape: triangleMesh(new PlaneGeometry(8, 8, 32, 32).rotateX(-Math.PI / 2)) });
  const [{ depth, normal }] = world.penetrations(shape, [0.13, 0.3, 0.21]);
  expect([depth, normal.y]).toEqual([expect.closeTo(0.7, 4), expect.closeTo(1, 4)]);
  // At the mesh's rim, the side is a true way out.
  expect(world.penetrations(shape, [4.03, 0.3, 0.1])[0].normal.x).toBeCloseTo(1, 3);
});
