// Filters, targets and lines of sight among many bodies. The oracle asks about one body at a time.
import { heightfield, triangleMesh } from '@engine/bvh';
import { box, capsule, sphere } from '@engine/core';
import { BoxGeometry, InstancedMesh, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { down, hills, propShapes, sceneWorld, seeded, sheet, times } from './support.js';

/** Props of every kind and in every tree, among a mesh and over a heightfield. Each is in one of 40 layers. */
async function crowd(count) {
  const world = await sceneWorld();
  const { between, direction, rotation } = seeded(4);
  const place = () => new Vector3(between(-5, 5), between(-3, 3), between(-5, 5));
  const shapes = Object.values(propShapes(2));
  const geometry = sheet(12, 12, 10, 10, hills);
  const bodies = [
    world.addBody({ type: 'static', shape: triangleMesh(geometry) }),
    world.addBody({ type: 'static', shape: heightfield({ geometry }), position: [0, -5, 0] }),
    ...times(90, (i) =>
      world.addBody({
        type: ['static', 'kinematic', 'dynamic'][i % 3],
        shape: shapes[i % 5],
        position: place(),
        quaternion: rotation(),
        groups: [`layer ${i % 40}`],
      }),
    ),
  ];
  return { world, bodies, probes: times(count, () => [place(), direction(), between(1, 12)]) };
}

const pill = capsule(0.3, 0.8);
const queries = {
  castRay: (world, [origin, way], ...rest) => world.castRay(origin, way, ...rest),
  castShape: (world, [origin, way], ...rest) => world.castShape(pill, origin, way, ...rest),
  closestPoint: (world, [origin], ...rest) => world.closestPoint(origin, ...rest),
};

describe.each(Object.entries(queries))('%s', (_, query) => {
  const everyHit = (world, bodies, probe) =>
    bodies
      .flatMap((body) => query(world, probe, { exclude: bodies.filter((other) => other !== body) }) ?? [])
      .sort((a, b) => a.distance - b.distance);

  test('offers a filter each hit once, nearest first, until it accepts one', async () => {
    const { world, bodies, probes } = await crowd(20);
    let rejections = 0;
    for (const probe of probes) {
      const hits = everyHit(world, bodies, probe);
      for (const wanted of [0, 1, 4, 17, hits.length]) {
        const offered = [];
        const hit = query(world, probe, { filter: (body) => offered.push(body.id) > wanted });
        expect(offered).toEqual(hits.slice(0, wanted + 1).map(({ body }) => body.id));
        expect(hit?.distance).toBe(hits[wanted]?.distance);
        rejections += Math.min(wanted, hits.length);
      }
    }
    expect(rejections).toBeGreaterThan(60);
  });

  test('keeps its arguments when a filter reuses them for a query of its own', async () => {
    const { world, bodies, probes } = await crowd(40);
    const isWanted = (body) => body.id % 4 === 0;
    const found = probes.filter((probe) => {
      const excluded = bodies.slice(0, 20).reverse();
      const expected = query(world, probe, { exclude: [...excluded, ...bodies.filter((body) => !isWanted(body))] });
      const options = { exclude: excluded.values() };
      options.filter = (body) => {
        probe[0].negate();
        options.maxDistance = 0;
        world.castShape(box(9, 9, 9), probe[0], down, { exclude: bodies.at(-1), collidesWith: ['layer 3'] });
        return isWanted(body);
      };
      const hit = query(world, probe, options);
      expect([hit?.body.id, hit?.distance]).toEqual([expected?.body.id, expected?.distance]);
      return hit;
    });
    expect(found.length).toBeGreaterThan(2);
  });

  test.each([{}, { filter: () => true }])('writes the same hit into a target, with %o', async (options) => {
    const { world, probes } = await crowd(100);
    const [point, normal] = [new Vector3(), new Vector3()];
    const target = { point, normal };
    const numbersOf = (hit) => ({ ...hit, body: hit.body?.id, point: { ...hit.point }, normal: { ...hit.normal } });
    const faces = new Set();
    for (const probe of probes) {
      const before = { ...target, point: point.clone(), normal: normal.clone() };
      const hit = query(world, probe, { ...options, maxDistance: 2 });
      expect(query(world, probe, { ...options, maxDistance: 2 }, target)).toBe(hit && target);
      expect(numbersOf(target)).toStrictEqual(numbersOf(hit ?? before));
      if (hit) faces.add(typeof hit.face);
    }
    expect([...faces].sort()).toEqual(['number', 'undefined']);
    expect(target.point).toBe(point);
    expect(target.normal).toBe(normal);
  });

  test('gives an empty target its vectors, object and instance', async () => {
    const world = await sceneWorld();
    const mesh = new InstancedMesh(new BoxGeometry(), undefined, 1);
    world.addInstances(mesh, { type: 'static' });
    const target = query(world, [[0, 5, 0], down], undefined, {});
    expect(target).toMatchObject({ point: { y: expect.closeTo(0.5) }, normal: { y: 1 }, instanceId: 0 });
    expect(target.object).toBe(mesh);
  });

  test.each([
    [null, 'target must be an object'],
    [[], 'target must be an object'],
    [{ point: 3 }, 'target.point must be an object'],
    [{ normal: [0, 0, 0] }, 'target.normal must be an object'],
  ])('refuses the target %j, even on a miss', async (target, message) => {
    const world = await sceneWorld();
    expect(() => query(world, [[0, 5, 0], down], {}, target)).toThrow(message);
  });
});

test('a line of sight is blocked exactly when the ray has a hit', async () => {
  const { world, bodies, probes } = await crowd(600);
  const filters = [{}, { collidesWith: ['default'] }, { exclude: bodies.slice(0, 60) }, { filter: ({ id }) => id % 2 }];
  let blocked = 0;
  probes.forEach(([origin, way, maxDistance], i) => {
    const options = filters[i % filters.length];
    const [first] = world.castRayAll(origin, way, options);
    expect(world.castRayAny(origin, way, { ...options, maxDistance })).toBe(first?.distance <= maxDistance);
    if (!first) return;
    blocked += Number(first.distance <= maxDistance);
    expect(world.castRayAny(origin, way, { ...options, maxDistance: first.distance * 1.00001 })).toBe(true);
    expect(world.castRayAny(origin, way, { ...options, maxDistance: first.distance * 0.99999 })).toBe(false);
    expect(world.castRayAny(first.point, way, options)).toBe(world.castRay(first.point, way, options) !== null);
  });
  expect(blocked).toBeGreaterThan(150);
  expect(blocked).toBeLessThan(450);
});

test('a batch with a filter skips the excluded bodies for every ray', async () => {
  const world = await sceneWorld();
  const [upper, lower] = [2, 0].map((y) => world.addBody({ shape: sphere(0.5), position: [0, y, 0] }));
  const rays = new Float32Array([0, 5, 0, ...down, 0, 6, 0, ...down]);
  const hits = world.castRays(rays, { exclude: [upper].values(), filter: () => true });
  expect([...hits.distances]).toEqual([4.5, 5.5]);
  expect(hits.bodyAt(1)).toBe(lower);
});
