// Convex parts are one shape to the user, and one collider for each part to the engine.
import { convexParts, heightfield, triangleMesh } from '@engine/bvh';
import { box, sphere } from '@engine/core';
import { coreOf } from '@engine/core/internal';
import * as THREE from 'three';
import { expect, test } from 'vitest';
import { can, ell, table } from './props.js';
import {
  addFloor,
  compareRays,
  down,
  hills,
  meshOf,
  namesOf,
  positionOf,
  propShapes,
  record,
  run,
  sceneWorld,
  seeded,
  sheet,
  times,
  weightless,
} from './support.js';

const tableShape = await convexParts(table());
const ellShape = await convexParts(ell());
const alone = { groups: ['prop'], collidesWith: ['default'] };

/** The table as a compound of boxes, which is what its parts should be. */
const tableBoxes = table().children.map(({ geometry: { parameters }, position }) => ({
  shape: box(parameters.width, parameters.height, parameters.depth),
  offset: position,
}));

test('a dynamic triangle mesh is refused with a pointer to convexParts', async () => {
  const world = await sceneWorld();
  const shape = triangleMesh(ell());
  expect(() => world.addBody({ shape })).toThrow(/convexParts\(\)/);
  expect(() => world.add(meshOf(ell()), { shape })).toThrow(/convexParts\(\)/);
  const body = world.addBody({ type: 'static', shape });
  expect(() => (body.type = 'dynamic')).toThrow(/convexParts\(\)/);
});

test('instances share the parts, and each stands at its own scale', async () => {
  const world = await sceneWorld();
  addFloor(world);
  const tables = world.addInstances(new THREE.InstancedMesh(new THREE.BoxGeometry(), undefined, 0), {
    shape: tableShape,
  });
  const scales = [
    [1, 1, 1],
    [2, 0.5, 1],
    [-1, 3, 2],
  ];
  const bodies = scales.map((scale, i) => tables.spawn({ position: [4 * i, 0.1, 0], scale }));
  run(world, 2);
  expect(coreOf(world).wasm.geometryCount()).toBe(5);
  expect(world.awakeCount).toBe(0);
  for (const [i, [x, y, z]] of scales.entries()) {
    expect(world.castRay([4 * i, 9, 0], down).point.y).toBeCloseTo(0.8 * y, 2);
    expect(bodies[i].mass / bodies[0].mass).toBeCloseTo(Math.abs(x * y * z), 3);
  }
  tables.remove();
  expect(coreOf(world).wasm.geometryCount()).toBe(0);
});

test('they are one collider, which can be edited, reshaped and removed among others', async () => {
  const world = await sceneWorld(weightless);
  const ball = { shape: sphere(0.5), offset: [9, 0, 0] };
  const body = world.addBody({ colliders: [{ shape: tableShape }, ball] });
  const [parts, other] = body.colliders;
  const hitAt = (x, z = 0) => world.castRay([x, 9, z], down);
  expect(body.colliders.map(({ shape }) => shape)).toEqual([tableShape, ball.shape]);
  expect(world.castRay([0.5, 0.3, -5], [0, 0, 1]).collider).toBe(parts);
  expect(hitAt(9).collider).toBe(other);

  parts.setOffset([0, 1, 0]);
  expect(world.castRay([0.5, -1, 0.3], [0, 1, 0]).point.y).toBeCloseTo(1, 3);
  other.remove();
  for (const [shape, mass] of [
    [ellShape, 3000],
    [ball.shape, 523.6],
    [tableShape, 124],
  ]) {
    parts.setShape(shape);
    expect(body.mass / mass).toBeCloseTo(1, 2);
    expect(hitAt(0.1, 0.1).collider).toBe(parts);
  }
  parts.density = 500;
  expect(body.mass).toBeCloseTo(62, 0);

  const added = body.addCollider({ shape: ellShape, offset: [5, 0, 0] });
  parts.remove();
  expect(body.colliders).toEqual([added]);
  expect([hitAt(0), hitAt(5.5, 0.5).collider, hitAt(6.5, 0.5).collider]).toEqual([null, added, added]);
  body.remove();
  expect(coreOf(world).wasm.geometryCount()).toBe(0);
});

test('a snapshot brings them back after their collider is reshaped and their body removed', async () => {
  const world = await sceneWorld();
  addFloor(world);
  const body = world.addBody({ shape: tableShape, position: [0, 0.5, 0], angularVelocity: [1, 0, 0] });
  const [collider] = body.colliders;
  const snapshot = world.snapshot();
  run(world, 1);
  const hash = world.hash();
  collider.setShape(ellShape);
  body.remove();
  world.restore(snapshot);
  expect(world.castRay([0.5, 0.6, -5], [0, 0, 1]).collider).toBe(collider);
  run(world, 1);
  expect(world.hash()).toBe(hash);
});

test('landing on four legs is one contact, and passing through a sensor of parts is one visit', async () => {
  const world = await sceneWorld();
  addFloor(world);
  const body = world.addBody({ shape: tableShape, position: [0, 0.2, 0] });
  world.addBody({ type: 'static', shape: ellShape, sensor: true, position: [10, 1, 0] });
  world.addBody({ shape: sphere(0.1), position: [8, 1.5, 0.5], velocity: [5, 0, 0], gravityScale: 0 });
  const events = record(world, 'contactBegin', 'contactEnd', 'sensorEnter', 'sensorExit');
  run(world, 1.5);
  expect(namesOf(events)).toEqual(['contactBegin', 'sensorEnter', 'sensorExit']);
  expect([events[0].colliderA, events[0].colliderB]).toContain(body.colliders[0]);
});

test('rays agree with three.js, and each hits the collider once', async () => {
  const world = await sceneWorld();
  const mesh = meshOf(ell());
  mesh.rotation.set(0.3, 1, 0);
  mesh.scale.set(2, 1, 3);
  world.add(mesh, { shape: ellShape });
  const { direction } = seeded(1);
  const rays = times(200, () => {
    const origin = direction().multiplyScalar(12);
    return { origin, direction: direction().multiplyScalar(2).sub(origin).normalize() };
  });
  const hits = compareRays(world, mesh, rays);
  expect(hits.length).toBeGreaterThan(40);
  const { distances } = world.castRays(
    new Float32Array(rays.flatMap(({ origin, direction }) => [...origin, ...direction])),
  );
  expect([...distances].filter(Number.isFinite)).toEqual(hits.map(({ hit }) => expect.closeTo(hit.distance, 4)));
  expect(rays.flatMap((ray) => world.castRayAll(ray.origin, ray.direction)).length).toBe(hits.length);
});

test('every query answers for them, and with them, as for a compound of the same boxes', async () => {
  const [asParts, asBoxes, hilly] = [await sceneWorld(), await sceneWorld(), await sceneWorld()];
  asParts.addBody({ shape: tableShape });
  asBoxes.addBody({ colliders: tableBoxes });
  hilly.addBody({ type: 'static', shape: triangleMesh(sheet(20, 20, 20, 20, hills)) });
  const { between, direction, rotation } = seeded(2);
  const shapes = Object.values(propShapes(0.2));
  for (let i = 0; i < 120; i++) {
    const [shape, quaternion] = [shapes[i % shapes.length], rotation()];
    const near = new THREE.Vector3(between(-0.7, 0.7), between(0, 1), between(-0.5, 0.5));
    const way = direction();
    const [got, wanted] = [asParts, asBoxes].map((world) => ({
      swept: world.castShape(shape, near.clone().addScaledVector(way, -3), way, { quaternion })?.distance ?? -1,
      overlaps: world.overlap(shape, near, { quaternion }).length,
      nearest: Math.max(world.closestPoint(near).distance, 0),
    }));
    expect(got).toEqual({
      ...wanted,
      swept: expect.closeTo(wanted.swept, 2),
      nearest: expect.closeTo(wanted.nearest, 3),
    });

    const above = new THREE.Vector3(between(-5, 5), 4, between(-5, 5));
    const drops = tableBoxes.map(({ shape, offset }) => {
      const origin = offset.clone().applyQuaternion(quaternion).add(above);
      return hilly.castShape(shape, origin, down, { quaternion }).distance;
    });
    const { distance } = hilly.castShape(tableShape, above, down, {
      quaternion,
      filter: i % 2 ? () => true : undefined,
    });
    expect(distance).toBeCloseTo(Math.min(...drops), 2);
    const overlapsAt = (depth) =>
      hilly.overlap(tableShape, above.clone().setY(4 - distance - depth), { quaternion }).length;
    expect([overlapsAt(-0.02), overlapsAt(0.05)]).toEqual([0, 1]);
  }
});

test.each([
  ['a mesh', triangleMesh],
  ['a heightfield', (geometry) => heightfield({ geometry, thickness: 0 })],
])('thrown hard and spinning, they do not pass through %s', async (_, shapeOf) => {
  const world = await sceneWorld();
  world.addBody({ type: 'static', shape: shapeOf(sheet(400, 400, 100, 100)) });
  const { between, direction, rotation } = seeded(3);
  const bodies = times(150, (i) =>
    world.addBody({
      shape: i % 2 ? tableShape : ellShape,
      scale: between(0.1, 1),
      position: [between(-50, 50), between(3, 5), between(-50, 50)],
      quaternion: rotation(),
      velocity: direction()
        .setY(-2)
        .setLength([20, 100, 300][i % 3]),
      angularVelocity: direction().setLength(30),
      ...alone,
    }),
  );
  run(world, 0.5);
  expect(bodies.filter((body) => body.getCenterOfMass().y < 0).length).toBe(0);
});

test.each([
  ['static', false],
  ['dynamic', true],
])('fast balls stay within the thin walls of a %s can', async (type, bullet) => {
  const world = await sceneWorld(weightless);
  const vessel = world.addBody({ type, shape: await convexParts(can(), { maxParts: 12 }), mass: 1e4 });
  const { between } = seeded(4);
  const balls = times(100, () => {
    const velocity = new THREE.Vector3().setFromCylindricalCoords(100, between(0, 7), between(-60, -5));
    return world.addBody({ shape: sphere(0.02), position: [0, 0.4, 0], velocity, bullet, ...alone });
  });
  run(world, 0.1);
  const places = balls.map((ball) => positionOf(ball).sub(positionOf(vessel)));
  expect(places.filter(({ x, y, z }) => y < 0 || (y < 0.6 && Math.hypot(x, z) > 0.5))).toEqual([]);
});
