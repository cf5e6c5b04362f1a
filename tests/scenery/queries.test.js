// Every query against triangles, held to brute force over what three.js draws.
import { bake, heightfield, loadBaked, triangleMesh } from '@engine/bvh';
import { box, sphere } from '@engine/core';
import { Raycaster, Triangle, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { down, hills, meshOf, sceneWorld, seeded, sheet, times } from './support.js';

const geometry = sheet(8, 8, 10, 10, hills);

describe.each([
  ['a mesh', () => triangleMesh(geometry)],
  ['a baked mesh', async () => loadBaked(await bake(triangleMesh(geometry)))],
  ['a heightfield', () => heightfield({ geometry, thickness: 0 })],
])('%s that is turned, stretched and mirrored', (_, makeShape) => {
  const mesh = meshOf(geometry, { position: [1, 0.5, -2] });
  mesh.rotation.set(0.2, 1, 0);
  mesh.scale.set(-2, 1, 3);
  mesh.updateMatrixWorld();
  const { position } = geometry.toNonIndexed().applyMatrix4(mesh.matrixWorld).attributes;
  const triangles = times(200, (i) => new Triangle().setFromAttributeAndIndices(position, 3 * i, 3 * i + 1, 3 * i + 2));
  const gapAt = (point) =>
    Math.min(...triangles.map((triangle) => triangle.closestPointToPoint(point, new Vector3()).distanceTo(point)));

  async function setUp(count) {
    const world = await sceneWorld();
    world.add(mesh, { type: 'static', shape: await makeShape() });
    const { between, direction, rotation } = seeded(9);
    const place = () => new Vector3(between(-5, 5), between(-3, 3), between(-5, 5));
    return { world, probes: times(count, () => ({ origin: place(), way: direction(), quaternion: rotation() })) };
  }

  test('is hit by rays, one at a time and in a batch', async () => {
    const { world, probes } = await setUp(150);
    const { distances } = world.castRays(new Float32Array(probes.flatMap(({ origin, way }) => [...origin, ...way])));
    expect(distances.filter(Number.isFinite).length).toBeGreaterThan(40);
    for (const [i, { origin, way }] of probes.entries()) {
      const [drawn] = new Raycaster(origin, way).intersectObject(mesh);
      const distance = drawn ? expect.closeTo(drawn.distance, 3) : Infinity;
      expect(distances[i]).toEqual(distance);
      for (const hit of [world.castRay(origin, way), world.castRayAll(origin, way)[0]]) {
        expect([hit?.distance ?? Infinity, hit?.face]).toEqual([distance, drawn?.faceIndex]);
      }
    }
  });

  test('has a closest point, and overlaps a ball that reaches it', async () => {
    const { world, probes } = await setUp(80);
    for (const { origin } of probes) {
      const gap = gapAt(origin);
      expect(world.closestPoint(origin).distance).toBeCloseTo(gap, 3);
      expect([0.98, 1.02].map((share) => world.overlap(sphere(share * gap), origin).length)).toEqual([0, 1]);
    }
  });

  test('stops a swept ball where it first touches', async () => {
    const { world, probes } = await setUp(80);
    const radius = 0.3;
    for (const { origin, way } of probes.filter(({ origin }) => gapAt(origin) > radius + 0.01)) {
      const hit = world.castShape(sphere(radius), origin, way, { maxDistance: 6 });
      const gapAfter = (distance) => gapAt(origin.clone().addScaledVector(way, distance));
      if (hit) expect(gapAfter(hit.distance)).toBeCloseTo(radius, 2);
      for (let i = 0; i < 12; i++) expect(gapAfter(((hit?.distance ?? 6) * i) / 12)).toBeGreaterThan(radius - 0.005);
    }
  });

  test('stops a swept box where it begins to overlap', async () => {
    const { world, probes } = await setUp(40);
    const shape = box(1, 0.2, 0.5);
    for (const { origin, quaternion } of probes) {
      const { distance } = world.castShape(shape, origin.setY(9), down, { quaternion });
      const overlapsAt = (depth) => world.overlap(shape, origin.setY(9 - distance - depth), { quaternion }).length;
      expect([overlapsAt(-0.02), overlapsAt(0.02)]).toEqual([0, 1]);
    }
  });
});
