import { box, capsule, convexHull, cylinder, plane, sphere } from '@engine/three';
import { expect, test } from 'vitest';
import { cube, group } from './props.js';
import { expectRefused, instanced, openGround, openSpace, rayDown, settle } from './support.js';

test('refit() follows the meshes of an object, and keeps the body, its motion and the colliders that it spares', async () => {
  const world = await openSpace();
  const object = group(cube());
  object.scale.setScalar(2);
  const body = world.add(object, { density: 1, velocity: [1, 0, 0] });
  const [first] = body.colliders;
  const own = body.addCollider({ shape: sphere(0.1), density: 0 });

  object.add(cube(1, [3, 0, 0]));
  const fitted = body.refit({ density: 2, replaces: [first] });
  expect([fitted.length, fitted[0] === first, own.isRemoved]).toEqual([2, true, false]);
  expect([body.mass, rayDown(world, 6, 0).point.y, body.getVelocity().x]).toEqual(
    [32, 1, 1].map((x) => expect.closeTo(x)),
  );

  object.clear();
  expect([body.refit(), body.colliders]).toEqual([[], []]);
});

test('a refit that is refused changes nothing, and one that is not wakes the body', async () => {
  const world = await openGround();
  const body = world.add(cube(1, [0, 0.5, 0]));
  settle(world);
  expectRefused(world, () => body.refit({ colliders: [{ shape: sphere(1) }, { shape: plane() }] }), /plane/);
  expectRefused(world, () => body.refit({ mass: 1 }), /mass/);
  expectRefused(world, () => world.bodies()[0].refit(), /World.add/);
  body.refit({ scale: 0.5 });
  settle(world);
  expect(body.getPosition().y).toBeCloseTo(0.25, 2);
});

test('setDefaults() changes what is spawned afterwards, and nothing before', async () => {
  const world = await openSpace();
  const crates = world.addInstances(instanced(1), { mass: 1, friction: 0.1 });
  expectRefused(world, () => crates.setDefaults({ mass: -1 }), /mass/);
  crates.setDefaults({ mass: 2 });
  crates.spawn({ position: [9, 0, 0] });
  expect(Array.from(crates, ({ mass, colliders }) => [mass, colliders[0].friction])).toEqual([
    [1, 0.1],
    [2, 0.5],
  ]);
});

test('shapes are equal if they were made from the same numbers', () => {
  const hull = (top, maxCorners) => convexHull([0, 0, 0, 1, 0, 0, 0, 0, 1, 0, top, 0], { maxCorners });
  const make = () => [
    box(2, 2, 2),
    box(2, 2, 3),
    sphere(1),
    cylinder(1, 2),
    capsule(1, 1),
    capsule(1, 2),
    plane(),
    hull(1),
    hull(2),
    hull(1, 4),
  ];
  for (const [i, a] of make().entries()) for (const [j, b] of make().entries()) expect(a.equals(b)).toBe(i === j);
});
