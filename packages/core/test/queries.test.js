import { box, convexHull, createWorld } from '@engine/core';
import { describe, expect, test } from 'vitest';
import { addFloor, ball, corners, cube, down, expectNear, weightless } from './support.js';

test('a ray sees the present state without a step', async () => {
  const world = await createWorld();
  const floor = addFloor(world);
  const hit = world.castRay([1, 5, 2], [0, -7, 0]);
  expect(hit.body).toBe(floor);
  expect(hit.collider).toBe(floor.colliders[0]);
  expect(hit.distance).toBeCloseTo(5, 5);
  expect(hit.face).toBeUndefined();
  expectNear(hit.point, [1, 0, 2]);
  expectNear(hit.normal, [0, 1, 0]);
  floor.setPosition([0, -3.5, 0]);
  expect(world.castRay([1, 5, 2], down).distance).toBeCloseTo(8, 5);
  floor.remove();
  expect(world.castRay([1, 5, 2], down)).toBeNull();
});

/** Creates cubes below the origin, named by their userData, with their tops 2, 4, 6 and 8 m down. */
async function column() {
  const world = await weightless();
  const options = {
    sensor: { sensor: true, type: 'static' },
    awake: { groups: ['props'] },
    asleep: { groups: ['props', 'loot'], asleep: true },
    ground: { type: 'static' },
  };
  const add = ([name, extra], i) => [
    name,
    world.addBody({ shape: cube, position: [0, -2.5 - 2 * i, 0], userData: name, ...extra }),
  ];
  return { world, bodies: Object.fromEntries(Object.entries(options).map(add)) };
}

const origin = [0, 0, 0];
const tiny = box(0.002, 0.002, 0.002);
const depths = { sensor: 2, awake: 4, asleep: 6, ground: 8 };

describe.each([
  ['no options', () => undefined, ['awake', 'asleep', 'ground']],
  ['includeSensors', () => ({ includeSensors: true }), ['sensor', 'awake', 'asleep', 'ground']],
  ['collidesWith', () => ({ collidesWith: ['loot', 'default'] }), ['asleep', 'ground']],
  ['an empty collidesWith', () => ({ collidesWith: [] }), []],
  ['one excluded', ({ awake }) => ({ exclude: awake }), ['asleep', 'ground']],
  ['an array excluded', ({ awake, asleep }) => ({ exclude: [asleep, awake] }), ['ground']],
  ['a set excluded', ({ awake, ground }) => ({ exclude: new Set([ground, awake]) }), ['asleep']],
  ['a filter', () => ({ filter: (body) => body.userData !== 'awake' }), ['asleep', 'ground']],
  ['a filter that takes nothing', () => ({ filter: () => false }), []],
  [
    'several',
    ({ awake }) => ({ exclude: awake, includeSensors: true, filter: (b) => b.type !== 'static' }),
    ['asleep'],
  ],
])('with %s', (_, optionsFor, names) => {
  test('every kind of query sees the same bodies', async () => {
    const { world, bodies } = await column();
    const options = optionsFor(bodies);
    const batch = world.castRays(new Float32Array([...origin, ...down]), options);
    const closest = [
      world.castRay(origin, down, options),
      world.castShape(tiny, origin, down, options),
      world.closestPoint(origin, options),
      { body: batch.bodyAt(0), distance: batch.distances[0] },
    ];
    for (const hit of closest) {
      expect(hit?.body?.userData).toBe(names[0]);
      expect(hit?.distance ?? Infinity).toBeCloseTo(depths[names[0]] ?? Infinity, 1);
    }
    expect(world.castRayAny(origin, down, options)).toBe(names.length > 0);
    expect(world.castRayAll(origin, down, options).map(({ body }) => body.userData)).toEqual(names);
    expect(world.overlap(box(1, 30, 1), origin, options).map((body) => body.userData)).toEqual(names);
  });
});

test('maxDistance ends every search', async () => {
  const { world } = await column();
  for (const [maxDistance, count] of [
    [3.9, 0],
    [4.1, 1],
  ]) {
    const options = { maxDistance };
    const found = [
      world.castRay(origin, down, options),
      world.castShape(tiny, origin, down, options),
      world.closestPoint(origin, options),
      world.castRays(new Float32Array([...origin, 0, -9, 0]), options).bodyAt(0),
    ];
    expect(found.filter(Boolean)).toHaveLength(4 * count);
    expect(world.castRayAll(origin, down, options)).toHaveLength(count);
  }
});

test('an excluded body that was removed does not hide the one in its place', async () => {
  const world = await weightless();
  const removed = addFloor(world);
  removed.remove();
  const floor = addFloor(world);
  expect(world.castRay([0, 5, 0], down, { exclude: removed }).body).toBe(floor);
});

test('a filter may query, step, remove and dispose', async () => {
  const { world, bodies } = await column();
  const asked = [];
  const filter = (body, collider) => {
    asked.push(collider.body.userData);
    world.castRayAll([0, -20, 0], [0, 1, 0]);
    world.fixedStep();
    bodies.asleep.remove();
    return body === bodies.ground;
  };
  expect(world.castRay(origin, down, { filter }).distance).toBeCloseTo(8, 5);
  expect(asked).toEqual(['awake', 'ground']);
  expect(world.castRayAll(origin, down, { filter: () => world.dispose() })).toEqual([]);
});

test.each([
  ['box', box(4, 1, 1)],
  ['hull', convexHull(corners(4, 1, 1))],
])('a query turns its %s', async (_, plank) => {
  const world = await weightless();
  addFloor(world);
  const upright = { quaternion: [0, 0, 1, 1] };
  expect(world.castShape(plank, [0, 5, 0], down).distance).toBeCloseTo(4.5, 2);
  expect(world.castShape(plank, [0, 5, 0], down, upright).distance).toBeCloseTo(3, 2);
  expect(world.overlap(plank, [0, 1, 0])).toHaveLength(0);
  expect(world.overlap(plank, [0, 1, 0], upright)).toHaveLength(1);
});

test('long lists of results arrive whole', async () => {
  const world = await weightless();
  const count = 5000;
  const add = (_, i) => world.addBody({ type: 'static', shape: ball, position: [2 * i, 0, 0] }).id;
  const ids = Array.from({ length: count }, add);
  expect(world.castRayAll([-5, 0, 0], [1, 0, 0]).map(({ body }) => body.id)).toEqual(ids);
  expect(world.overlap(box(4 * count, 1, 1), origin).map(({ id }) => id)).toEqual(ids);
});

test('a batch agrees with the closed form, and forgets a body that is removed', async () => {
  const world = await weightless();
  const body = world.addBody({ shape: ball });
  const offsets = Array.from({ length: 2500 }, (_, i) => (i % 2 ? 1 : i / 6000));
  const hits = world.castRays(new Float32Array(offsets.flatMap((x) => [x, 3, 0, 0, -2, 0])));
  offsets.forEach((x, i) => {
    const y = Math.sqrt(0.25 - x * x);
    expect(hits.distances[i]).toBeCloseTo(i % 2 ? Infinity : 3 - y, 4);
    expect(hits.points[3 * i + 1]).toBeCloseTo(i % 2 ? 0 : y, 4);
    expect(hits.normals[3 * i]).toBeCloseTo(i % 2 ? 0 : 2 * x, 4);
    expect(hits.bodyAt(i)).toBe(i % 2 ? undefined : body);
  });
  body.remove();
  world.addBody({ shape: ball });
  expect(hits.bodyAt(0)).toBeUndefined();
  expect(world.castRays(new Float32Array(0)).distances).toHaveLength(0);
});
