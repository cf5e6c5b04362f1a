import { triangleMesh } from '@engine/bvh';
import { box, capsule, cone, convexHull, cylinder, plane, sphere } from '@engine/core';
import { BoxGeometry, IcosahedronGeometry, PlaneGeometry, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import {
  cube,
  emptyWorld,
  flooredWorld,
  g,
  positionOf,
  run,
  seeded,
  spinOf,
  times,
  turnAbout,
  velocityOf,
  weightless,
} from './support.js';

const hullOf = (geometry) => convexHull(geometry.attributes.position.array);
const onItsSide = turnAbout([1, 0, 0], Math.PI / 2);

const floors = [
  ['a box', {}],
  ['a plane', { shape: plane(), position: [0, 0, 0] }],
  ['a hull', { shape: hullOf(new BoxGeometry(400, 1, 400)) }],
  ['a mesh', { shape: triangleMesh(new PlaneGeometry(100, 100, 100, 100).rotateX(-Math.PI / 2)), position: [0, 0, 0] }],
];

/** Each reaches half a metre up and down. */
const solids = Object.entries({
  sphere: { shape: sphere(0.5) },
  capsule: { shape: capsule(0.3, 0.4) },
  box: { shape: cube },
  cylinder: { shape: cylinder(0.5, 1) },
  cone: { shape: cone(0.5, 1) },
  hull: { shape: hullOf(new BoxGeometry(0.7, 1, 0.8)) },
  ellipsoid: { shape: sphere(1), scale: [0.8, 0.5, 0.7] },
  'mirrored hull': { shape: hullOf(new BoxGeometry(1, 2, 1)), scale: [0.7, -0.5, 1] },
  compound: { colliders: [-0.25, 0.25].map((y) => ({ shape: sphere(0.25), offset: [0, y, 0] })) },
});

describe.each(solids)('%s', (_, lower) => {
  test.each(solids)('carries %s', async (_, upper) => {
    const world = await emptyWorld();
    const upright = { lockPosition: 'xz', lockRotation: 'xyz', mass: 10 };
    world.addBody({ type: 'static', shape: plane() });
    world.addBody({ ...lower, ...upright, position: [0, 0.6, 0] });
    const top = world.addBody({ ...upper, ...upright, position: [0, 1.8, 0] });
    run(world, 1.5);
    expect(Math.abs(positionOf(top).y - 1.5)).toBeLessThan(0.002);
  });
});

describe.each(floors)('on %s', (_, floor) => {
  test('every shape lands, comes to rest and sleeps', async () => {
    const { world } = await flooredWorld(undefined, floor);
    const random = seeded(11);
    const bodies = times(4 * solids.length, (i) =>
      world.addBody({
        ...solids[i % solids.length][1],
        position: [5 * (i % 6) - 15, 2, 5 * Math.floor(i / 6) - 15],
        quaternion: random.rotation(),
      }),
    );
    run(world, 30);
    expect(
      bodies.filter((body) => !body.isSleeping).map((body) => solids[bodies.indexOf(body) % solids.length][0]),
    ).toEqual([]);
    for (const body of bodies) expect(positionOf(body).y).toBeGreaterThan(0.2);
  });

  test('a cylinder rolls without a bump or a loss', async () => {
    const { world } = await flooredWorld(undefined, floor);
    const rolling = { velocity: [2, 0, 0], angularVelocity: [0, 0, -4], rollingResistance: 0 };
    const body = world.addBody({
      shape: cylinder(0.5, 1),
      position: [-9, 0.5, 0.3],
      quaternion: onItsSide,
      ...rolling,
    });
    run(world, 8, () => expect(Math.abs(positionOf(body).y - 0.5)).toBeLessThan(0.0005));
    expect(velocityOf(body).distanceTo(new Vector3(2, 0, 0))).toBeLessThan(0.004);
  });

  test('a cone rolls smoothly about its tip, and comes to rest', async () => {
    const { world } = await flooredWorld(undefined, floor);
    const halfAngle = Math.atan(0.5);
    const height = 0.5 * Math.sin(halfAngle);
    const quaternion = turnAbout([1, 0, 0], Math.PI / 2 + halfAngle);
    const body = world.addBody({ shape: cone(0.5, 1), position: [0, height, 0], quaternion });
    const tip = () => new Vector3(0, 0.5, 0).applyQuaternion(body.getQuaternion(quaternion)).add(positionOf(body));
    const pivot = tip();
    body.setAngularVelocity([0, 0, -3]);
    body.setVelocity([3 * 0.75 * Math.sin(halfAngle), 0, 0]);
    let farthest = 0;
    run(world, 30, () => {
      expect(Math.abs(positionOf(body).y - height)).toBeLessThan(0.001);
      farthest = Math.max(farthest, Math.abs(positionOf(body).x));
    });
    expect(farthest).toBeGreaterThan(0.3);
    expect(tip().distanceTo(pivot)).toBeLessThan(0.03);
    expect(body.isSleeping).toBe(true);
  });

  test.each([0.05, 0.5, 2])('a ball of radius %f rolled at 1 m/s sleeps within 30 s', async (radius) => {
    const { world } = await flooredWorld(undefined, floor);
    const ball = world.addBody({
      shape: sphere(radius),
      position: [0, radius, 0],
      velocity: [1, 0, 0],
      angularVelocity: [0, 3, -1 / radius],
    });
    run(world, 30);
    expect(ball.isSleeping).toBe(true);
    expect(positionOf(ball).x).toBeGreaterThan(1);
  });
});

test('rolling resistance slows a ball by 5/7 μ g', async () => {
  const { world } = await flooredWorld();
  const ball = world.addBody({
    shape: sphere(0.5),
    position: [0, 0.5, 0],
    velocity: [4, 0, 0],
    angularVelocity: [0, 0, -8],
    rollingResistance: 0.1,
  });
  run(world, 2);
  expect(velocityOf(ball).x).toBeCloseTo(4 - 2 * (5 / 7) * 0.1 * g, 2);
  expect(spinOf(ball).z).toBeCloseTo(-2 * velocityOf(ball).x, 2);
});

test('a resting hull that is doubled in size grows in mass and is not flung', async () => {
  const { world } = await flooredWorld();
  // Tilted, or it would balance on a corner.
  const shape = hullOf(new IcosahedronGeometry(0.5, 1));
  const rock = world.addBody({ shape, position: [0, 0.6, 0], quaternion: [0.1, 0, 0.05, 1] });
  run(world, 5);
  expect(rock.isSleeping).toBe(true);
  const [{ mass }, { y }] = [rock, positionOf(rock)];
  rock.setScale(2);
  expect(rock.mass / mass).toBeCloseTo(8, 4);
  run(world, 3, () => expect(positionOf(rock).y).toBeLessThan(2 * y + 0.05));
  expect(positionOf(rock).y).toBeCloseTo(2 * y, 2);
});

describe('a compound', () => {
  test('stands on the colliders that it has now', async () => {
    const { world } = await flooredWorld();
    const table = world.addBody({ shape: box(2, 0.1, 2), position: [0, 1.05, 0] });
    const legs = times(4, (i) =>
      table.addCollider({ shape: box(0.1, 1, 0.1), offset: [i & 1 ? 0.9 : -0.9, -0.55, i & 2 ? 0.9 : -0.9] }),
    );
    expect(table.mass).toBeCloseTo(440, 2);
    run(world, 2);
    expect(positionOf(table).y).toBeCloseTo(1.05, 3);
    for (const leg of legs) leg.remove();
    run(world, 2);
    expect(positionOf(table).y).toBeCloseTo(0.05, 3);
  });

  test.each(['static', 'dynamic'])('of 900 tiles, %s, holds a ball on each tile and none over a hole', async (type) => {
    const { world } = await flooredWorld();
    const centre = (i) => [(i % 30) - 15, 0.25 + (i % 7) / 20, Math.floor(i / 30) - 15];
    const colliders = times(900, (i) => ({ shape: box(1, 2 * centre(i)[1], 1), offset: centre(i) }));
    world.addBody({ type, colliders }).colliders[31].remove();
    const balls = times(29, (i) =>
      world.addBody({ shape: sphere(0.3), position: new Vector3(...centre(31 * i)).setY(2) }),
    );
    run(world, 2);
    balls.forEach((ball, i) => {
      expect(positionOf(ball).y).toBeCloseTo(0.3 + (i === 1 ? 0 : 2 * centre(31 * i)[1]), 2);
    });
  });

  test('is swept as a whole, whatever its scale', async () => {
    const world = await emptyWorld(weightless);
    world.addBody({ type: 'static', shape: box(0.02, 1, 1), position: [5, 3, 0] });
    const colliders = [-1, 1].map((y) => ({ shape: sphere(0.05), offset: [0, y, 0] }));
    const body = world.addBody({ colliders, scale: [1, 3, 1], velocity: [90, 0, 0], lockRotation: 'xyz' });
    run(world, 0.3);
    expect(positionOf(body).x).toBeCloseTo(4.94, 2);
  });
});
