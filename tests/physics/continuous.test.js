import { triangleMesh } from '@engine/bvh';
import { box, capsule, cone, convexHull, cylinder, sphere } from '@engine/core';
import { IcosahedronGeometry, PlaneGeometry } from 'three';
import { describe, expect, test } from 'vitest';
import {
  cube,
  emptyWorld,
  flooredWorld,
  namesOf,
  positionOf,
  record,
  run,
  seeded,
  spinOf,
  times,
  velocityOf,
  weightless,
} from './support.js';

const sheet = triangleMesh(new PlaneGeometry(4000, 4000, 200, 200).rotateX(-Math.PI / 2));
const pellet = sphere(0.05);
const pane = box(0.02, 20, 20);
const leg = box(0.04, 0.4, 0.04);
const bracket = [{ shape: box(0.4, 0.04, 0.1) }, { shape: leg, offset: [0.18, 0.2, 0] }];

describe.each([
  ['cubes', { shape: box(0.1, 0.1, 0.1) }],
  ['spheres', { shape: pellet }],
  ['capsules', { shape: capsule(0.05, 0.1) }],
  ['cylinders', { shape: cylinder(0.05, 0.1) }],
  ['cones', { shape: cone(0.05, 0.1) }],
  ['hulls', { shape: convexHull(new IcosahedronGeometry(0.05, 1).attributes.position.array) }],
  ['rods', { shape: box(1, 0.05, 0.05) }],
  ['compounds', { colliders: bracket }],
])('spinning %s', (_, options) => {
  test.each([20, 100, 300])('thrown at %i m/s stay above a floor with no thickness', async (speed) => {
    const world = await emptyWorld();
    world.addBody({ type: 'static', shape: sheet });
    const random = seeded(speed);
    const bodies = times(250, (i) =>
      world.addBody({
        ...options,
        position: [20 * (i % 16) - 160 + random.between(-1, 1), random.between(1, 7), 20 * (i >> 4) - 160],
        quaternion: random.rotation(),
        velocity: random.direction().multiplyScalar(0.5).setY(-1).setLength(speed),
        angularVelocity: random.direction().multiplyScalar(30),
      }),
    );
    run(world, 1.5);
    expect(bodies.filter((body) => positionOf(body).y < 0).length).toBe(0);
  });
});

test('a compound that turns half a turn in a step is not caught across a floor', async () => {
  const world = await emptyWorld();
  world.addBody({ type: 'static', shape: sheet });
  const { between, direction, rotation } = seeded(7);
  const bodies = times(2000, (i) =>
    world.addBody({
      colliders: bracket,
      position: [20 * (i % 50) - 500, between(0.5, 1), 20 * Math.floor(i / 50) - 400],
      quaternion: rotation(),
      velocity: [0, -between(2, 20), 0],
      angularVelocity: direction().multiplyScalar(between(170, 220)),
    }),
  );
  run(world, 1);
  expect(bodies.filter((body) => positionOf(body).y < 0).length).toBe(0);
});

test.each([
  ['rod', box(1, 0.02, 0.02)],
  ['card', box(0.3, 0.004, 0.2)],
])('a spinning %s keeps its speed along a floor with no friction', async (_, shape) => {
  const world = await emptyWorld();
  world.addBody({ type: 'static', shape: box(400, 2, 400), position: [0, -1, 0], friction: 0 });
  const { between, direction, rotation } = seeded(8);
  const bodies = times(1000, (i) =>
    world.addBody({
      shape,
      friction: 0,
      position: [35 * (i % 10) - 190, between(1, 2), 3 * Math.floor(i / 10) - 150],
      quaternion: rotation(),
      velocity: [10, -between(0, 10), 0],
      angularVelocity: direction().multiplyScalar(between(0, 15)),
    }),
  );
  run(world, 2);
  for (const body of bodies) expect(body.getVelocity().x).toBeCloseTo(10, 1);
});

test.each([1e-7, 1e-5, 1e-4])('a body whose centre is %f m above a floor comes out of it', async (height) => {
  const world = await emptyWorld();
  world.addBody({ type: 'static', shape: triangleMesh(new PlaneGeometry(4, 4).rotateX(-Math.PI / 2)) });
  const body = world.addBody({ shape: box(0.5, 0.5, 0.5), position: [0.7, height, 0.2] });
  run(world, 1);
  expect(positionOf(body).y).toBeCloseTo(0.25, 2);
});

test.each(times(12, (i) => 4 + i / 3))('a thin, wide wall at x = %f stops a ball at any point of a step', async (x) => {
  const world = await emptyWorld(weightless);
  world.addBody({ type: 'static', shape: pane, position: [x, 0, 0] });
  const ball = world.addBody({ shape: pellet, velocity: [240, 0, 0] });
  run(world, 0.1);
  expect(positionOf(ball).x).toBeLessThan(x);
});

test('a light body is not pressed through a floor with no thickness', async () => {
  const world = await emptyWorld();
  world.addBody({ type: 'static', shape: sheet });
  const light = world.addBody({ shape: box(0.2, 0.02, 0.2), mass: 0.01, position: [3, 0.01, 1] });
  world.addBody({ shape: cube, mass: 5000, position: [3, 1.5, 1] });
  run(world, 3);
  expect(positionOf(light).y).toBeGreaterThan(0);
});

test('a turn is swept too: a spinning rod does not pass a thin post', async () => {
  const world = await emptyWorld(weightless);
  world.addBody({ type: 'static', shape: box(0.02, 0.02, 2), position: [0.8, 0.4, 0] });
  const rod = world.addBody({ shape: box(2, 0.04, 0.04), angularVelocity: [0, 0, 60], lockPosition: 'xyz' });
  run(world, 3 / 60, () => expect(2 * Math.asin(rod.getQuaternion().z)).toBeLessThan(Math.atan2(0.4, 0.8)));
  expect(spinOf(rod).z).toBeLessThanOrEqual(0);
});

test.each([
  [0, 0, [0, 50]],
  [0, 0.5, [-100, 50]],
])('with friction %f and restitution %f, a swept body leaves a wall at %j', async (friction, restitution, [x, y]) => {
  const world = await emptyWorld(weightless);
  world.addBody({ type: 'static', shape: pane, position: [5, 0, 0] });
  const ball = world.addBody({ shape: pellet, velocity: [200, 50, 0], friction, restitution });
  run(world, 0.1);
  expect(velocityOf(ball).x).toBeCloseTo(x, 1);
  expect(velocityOf(ball).y).toBeCloseTo(y, 1);
});

test.each([
  ['a box', { shape: box(4000, 1, 400) }],
  ['a mesh', { shape: sheet, position: [0, 0, 0] }],
])('a fast body loses no time sliding over %s', async (_, floor) => {
  const { world } = await flooredWorld(undefined, floor);
  const puck = world.addBody({ shape: box(0.2, 0.1, 0.2), position: [0, 0.05, 3], velocity: [80, 0, 0], friction: 0 });
  run(world, 2);
  expect(positionOf(puck).x).toBeCloseTo(160, 2);
});

describe('a bullet', () => {
  test('meets another head-on', async () => {
    const world = await emptyWorld(weightless);
    const [left, right] = [-1, 1].map((side) =>
      world.addBody({ shape: pellet, position: [7.3 * side, 0, 0], velocity: [-100 * side, 0, 0], bullet: true }),
    );
    run(world, 0.5);
    expect(positionOf(left).x).toBeLessThan(positionOf(right).x);
    expect(velocityOf(left).length()).toBeLessThan(0.01);
  });

  test.each([
    ['a moving body', { velocity: [-3, 0, 0] }, -3],
    ['a sleeping body', { asleep: true }, 0],
  ])('gives its momentum to %s, once it is made one', async (_, state, speed) => {
    const world = await emptyWorld(weightless);
    const target = world.addBody({ shape: box(0.02, 1, 1), mass: 9, position: [7, 0, 0], ...state });
    const shot = world.addBody({ shape: pellet, mass: 1, velocity: [150, 0, 0] });
    shot.bullet = true;
    run(world, 0.3);
    expect(velocityOf(target).x).toBeCloseTo((150 + 9 * speed) / 10, 2);
  });

  test('is batted by a kinematic paddle that would jump over it', async () => {
    const world = await emptyWorld(weightless);
    const paddle = world.addBody({ type: 'kinematic', shape: pane, position: [-2.5, 0, 0], velocity: [60, 0, 0] });
    const ball = world.addBody({ shape: pellet, bullet: true });
    run(world, 0.2);
    expect(positionOf(ball).x).toBeGreaterThan(positionOf(paddle).x);
  });

  test('passes what it does not collide with', async () => {
    const world = await emptyWorld(weightless);
    const shot = world.addBody({ shape: pellet, velocity: [120, 0, 0], bullet: true, groups: ['shot'] });
    world.addBody({ type: 'static', shape: pane, position: [3, 0, 0], collidesWith: ['default'] });
    world.setCollisionEnabled(shot, world.addBody({ shape: pane, position: [5, 0, 0] }), false);
    run(world, 0.1);
    expect(positionOf(shot).x).toBeCloseTo(12, 4);
  });
});

test('a kinematic floor catches a fast body without being asked', async () => {
  const world = await emptyWorld();
  const lift = world.addBody({ type: 'kinematic', shape: sheet, velocity: [0, 2, 0] });
  const ball = world.addBody({ shape: pellet, position: [1, 9, 2], velocity: [0, -200, 0] });
  run(world, 1);
  expect(positionOf(ball).y - positionOf(lift).y).toBeCloseTo(0.05, 2);
});

test.each(times(12, (i) => 3 + i / 12))(
  'a ball at 60 m/s enters and leaves a 10 cm sensor at x = %f once',
  async (x) => {
    const world = await emptyWorld(weightless);
    world.addBody({ type: 'static', shape: box(0.1, 2, 2), position: [x, 0, 0], sensor: true });
    const ball = world.addBody({ shape: pellet, velocity: [60, 0, 0] });
    const events = record(world, 'sensorEnter', 'sensorExit');
    run(world, 0.5);
    expect(namesOf(events)).toEqual(['sensorEnter', 'sensorExit']);
    expect(positionOf(ball).x).toBeCloseTo(30, 4);
  },
);

test('a sensor behind a wall does not see what the wall stopped', async () => {
  const world = await emptyWorld(weightless);
  world.addBody({ type: 'static', shape: pane, position: [3.2, 0, 0] });
  world.addBody({ type: 'static', shape: box(0.1, 2, 2), position: [3.6, 0, 0], sensor: true });
  world.addBody({ shape: pellet, velocity: [60, 0, 0] });
  const events = record(world, 'sensorEnter');
  run(world, 0.5);
  expect(events).toEqual([]);
});
