// Where and when fast bodies meet. tests/laws has the random scenes in which they must merely not miss.
import { triangleMesh } from '@engine/bvh';
import { box, capsule, cylinder, plane, sphere } from '@engine/core';
import { BoxGeometry, CylinderGeometry, PlaneGeometry, SphereGeometry, TorusGeometry, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { emptyWorld, namesOf, positionOf, record, run, times, turnAbout, velocityOf, weightless } from './support.js';

/** Shares of a step, by which a start is put back so that the two meet at every point of one. */
const phases = times(10, (i) => i / 10);
const degree = Math.PI / 180;
const slick = { friction: 0, rollingResistance: 0 };

describe.each([0.005, 0.0286, 0.5])('a ball of radius %f m', (radius) => {
  test.each([0.3, 2, 20, 200])('is cut at %f m/s along the line of centres, from where they touch', async (speed) => {
    for (const [i, phase] of phases.entries()) {
      const world = await emptyWorld({ ...weightless, sleep: false });
      const angle = [15, 30, 60][i % 3] * degree;
      const ball = { shape: sphere(radius), restitution: 1, ...slick };
      const lead = speed * (2 + phase) * world.timestep;
      const start = -2 * radius * Math.cos(angle) - lead;
      world.addBody({ ...ball, position: [start, 0, 0], velocity: [speed, 0, 0] });
      const struck = world.addBody({ ...ball, position: [0, 0, 2 * radius * Math.sin(angle)] });
      run(world, 6 * world.timestep);

      const { x, z } = velocityOf(struck);
      expect(Math.abs(Math.atan2(z, x) - angle)).toBeLessThan(2 * degree);
      const gone = positionOf(struck).distanceTo(new Vector3(0, 0, 2 * radius * Math.sin(angle)));
      expect(gone / (Math.hypot(x, z) * (4 - phase) * world.timestep)).toBeCloseTo(1, 1);
    }
  });
});

describe.each([
  ['a box', { shape: box(10, 1, 10), position: [0, -0.5, 0] }],
  ['a mesh', { shape: triangleMesh(new PlaneGeometry(10, 10).rotateX(-Math.PI / 2)) }],
  ['a sleeping slab', { type: 'dynamic', shape: box(10, 1, 10), position: [0, -0.5, 0], mass: 1e9, asleep: true }],
])('a bounce off %s', (_, floor) => {
  test.each([3, 40])('at %i m/s is reported on the surface, and leaves from there', async (speed) => {
    for (const phase of phases) {
      const world = await emptyWorld(weightless);
      world.addBody({ type: 'static', ...floor });
      const lead = speed * (1 + phase) * world.timestep;
      const velocity = [speed / 2, -speed, 0];
      const ball = world.addBody({
        shape: sphere(0.2),
        position: [1 - lead / 2, 0.2 + lead, 2],
        velocity,
        restitution: 1,
        ...slick,
      });
      const events = record(world, 'contactBegin');
      run(world, 4 * world.timestep);
      expect(events.length).toBe(1);
      expect(new Vector3(1, 0, 2).distanceTo(events[0].point)).toBeLessThan(0.003);
      expect(positionOf(ball).y).toBeCloseTo(0.2 + speed * (3 - phase) * world.timestep, 2);
    }
  });
});

test.each([
  ['box', box(0.1, 2, 0.1)],
  ['mesh', triangleMesh(new BoxGeometry(0.1, 2, 0.1))],
])('a ball that clears a %s post by 5 mm is not turned aside', async (_, shape) => {
  for (const phase of times(40, (i) => i / 40)) {
    const world = await emptyWorld(weightless);
    world.addBody({ type: 'static', shape });
    const ball = world.addBody({ shape: sphere(0.11), position: [-1 - phase / 3, 0, 0.165], velocity: [20, 0, 0] });
    run(world, 0.2);
    expect(velocityOf(ball).distanceTo(new Vector3(20, 0, 0))).toBeLessThan(1e-4);
  }
});

test('a ball that bounces several times in each step covers the distance that its speed says', async () => {
  const world = await emptyWorld(weightless);
  for (const side of [-1, 1]) world.addBody({ type: 'static', shape: box(0.02, 1, 1), position: [0.16 * side, 0, 0] });
  const ball = world.addBody({ shape: sphere(0.05), velocity: [53, 0, 0], restitution: 1 });
  const events = record(world, 'contactBegin');
  for (let step = 1; step <= 6; step++) {
    world.fixedStep();
    // The centre goes back and forth between x = ±0.1.
    const folded = Math.abs(((53 * step * world.timestep + 0.3) % 0.4) - 0.2) - 0.1;
    expect(positionOf(ball).x).toBeCloseTo(folded, 2);
  }
  expect(Math.abs(velocityOf(ball).x)).toBeCloseTo(53, 3);
  expect(namesOf(events).length).toBeGreaterThanOrEqual(2);
});

const segments = 128;
test.each([
  ['a mesh', [{ shape: triangleMesh(new CylinderGeometry(1, 1, 2, segments, 1, true)) }]],
  [
    'boxes',
    times(segments, (i) => {
      const quaternion = turnAbout([0, 1, 0], (2 * Math.PI * i) / segments);
      return { shape: box(0.1, 2, 0.06), quaternion, position: new Vector3(1.05, 0, 0).applyQuaternion(quaternion) };
    }),
  ],
])('a roulette ball goes round a wall of %s as fast as its velocity says', async (_, walls) => {
  const world = await emptyWorld();
  for (const wall of [{ shape: plane() }, ...walls]) world.addBody({ type: 'static', ...wall });
  const ball = world.addBody({ shape: sphere(0.03), position: [0.969, 0.03, 0], velocity: [0, 0, 20], ...slick });
  let [path, due, last] = [0, 0, positionOf(ball)];
  run(world, 1, () => {
    path += last.distanceTo(positionOf(ball));
    due += velocityOf(ball).length() * world.timestep;
    last = positionOf(ball);
  });
  expect(path / due).toBeCloseTo(1, 1);
  // Each corner of the polygon leaves cos(2π / 128) of the speed, which makes about 80% on average.
  expect(due).toBeGreaterThan(0.7 * 20);
});

test.each([
  ['capsule', capsule(0.02, 2)],
  ['mesh', triangleMesh(new BoxGeometry(0.04, 2, 0.04))],
])('a kinematic %s bat that swings at 40 rad/s sends a sleeping ball off at twice its own speed', async (_, shape) => {
  for (const phase of phases) {
    const world = await emptyWorld(weightless);
    const ball = world.addBody({ shape: sphere(0.035), position: [0, 0.8, 0], restitution: 1, asleep: true, ...slick });
    const quaternion = turnAbout([0, 0, 1], -0.2 - (40 * phase) / 60);
    world.addBody({ type: 'kinematic', shape, quaternion, angularVelocity: [0, 0, 40] });
    run(world, 2 * world.timestep);
    expect(-velocityOf(ball).x / (2 * 40 * 0.8)).toBeCloseTo(1, 1);
  }
});

test('a ball that is struck hits the next one in the same step, and a wall behind that', async () => {
  for (const phase of phases) {
    const world = await emptyWorld(weightless);
    const ball = { shape: sphere(0.02), restitution: 1, ...slick };
    const first = world.addBody({ ...ball, position: [-0.1 - phase, 0, 0], velocity: [60, 0, 0] });
    const others = [0, 0.15].map((x) => world.addBody({ ...ball, position: [x, 0, 0], asleep: true }));
    world.addBody({ type: 'static', shape: box(0.01, 1, 1), position: [0.3, 0, 0] });
    run(world, 0.1);
    expect(velocityOf(first).x).toBeCloseTo(-60, 1);
    expect(positionOf(others[0]).x).toBeCloseTo(0, 2);
    expect(positionOf(others[1]).x).toBeCloseTo(0.15, 2);
  }
});

test('a sensor in front of a wall sees a ball that bounces back out within the step', async () => {
  const world = await emptyWorld(weightless);
  world.addBody({ type: 'static', shape: box(0.1, 2, 2), position: [1.05, 0, 0] });
  world.addBody({ type: 'static', shape: box(0.05, 2, 2), position: [0.9, 0, 0], sensor: true });
  world.addBody({ shape: sphere(0.05), position: [0.45, 0, 0], velocity: [60, 0, 0], restitution: 1 });
  const events = record(world, 'sensorEnter', 'sensorExit');
  run(world, 0.1);
  expect(namesOf(events)).toEqual(['sensorEnter', 'sensorExit']);
});

test('a bullet that flies aslant over a field of sleepers pairs with none that it does not pass', async () => {
  const world = await emptyWorld(weightless);
  const shape = box(0.2, 0.2, 0.2);
  for (const i of times(2500, (i) => i))
    world.addBody({ shape, position: [i % 50, 0, Math.floor(i / 50)], asleep: true });
  world.fixedStep();
  const before = world.stats.memoryBytes;
  for (const y of times(100, (i) => 0.3 + i / 100))
    world.addBody({
      shape: sphere(0.001),
      position: [0, -y, 0.5],
      velocity: [3000, 120 * y, 3000],
      groups: ['shot'],
      collidesWith: ['default'],
    });
  world.fixedStep();
  expect(world.stats.memoryBytes - before).toBeLessThan(2e6);
  expect(world.awakeCount).toBe(100);
});

test.each([
  ['disc', cylinder(3, 0.2)],
  ['slab', box(6, 0.2, 6)],
])('a crate on a turntable that is a %s keeps its distance from the axis', async (_, shape) => {
  const world = await emptyWorld();
  world.addBody({ type: 'kinematic', shape, position: [0, -0.1, 0], angularVelocity: [0, 0.8, 0] });
  const crate = world.addBody({
    shape: box(0.5, 0.5, 0.5),
    position: [2, 0.25, 0],
    velocity: [0, 0, -1.6],
    angularVelocity: [0, 0.8, 0],
  });
  run(world, 10);
  expect(positionOf(crate).setY(0).length()).toBeCloseTo(2, 2);
});

test.each([128, 200, 400])('a marble in a pipe of %i segments keeps its speed', async (count) => {
  const world = await emptyWorld(weightless);
  world.addBody({ type: 'static', shape: triangleMesh(new TorusGeometry(0.95, 0.05, 12, count)) });
  const marble = world.addBody({ shape: sphere(0.02), position: [0.978, 0, 0], velocity: [0, 2, 0], ...slick });
  run(world, 1);
  expect(velocityOf(marble).length()).toBeGreaterThan(0.9 * 2);
});

test.each([0.005, 0.008, 0.02])(
  'a marble in a bowl never climbs above its start, at a radius of %f m',
  async (radius) => {
    const world = await emptyWorld();
    const bowl = new SphereGeometry(0.15, 48, 24, 0, 2 * Math.PI, Math.PI / 2, Math.PI / 2);
    world.addBody({ type: 'static', shape: triangleMesh(bowl) });
    const start = new Vector3(0.7, -0.7, 0.07).setLength(0.149 - radius);
    const marble = world.addBody({ shape: sphere(radius), position: start, rollingResistance: 0 });
    run(world, 15, () => expect(positionOf(marble).y).toBeLessThanOrEqual(start.y));
  },
);

test('a marble in a bowl comes to rest', async () => {
  const world = await emptyWorld();
  const bowl = new SphereGeometry(0.15, 48, 24, 0, 2 * Math.PI, Math.PI / 2, Math.PI / 2);
  world.addBody({ type: 'static', shape: triangleMesh(bowl) });
  const marble = world.addBody({ shape: sphere(0.008), position: [0.1, -0.08, 0.01] });
  run(world, 30);
  expect(marble.isSleeping).toBe(true);
});

test('a ricochet is reported at both places where it touches', async () => {
  const world = await emptyWorld(weightless);
  world.addBody({ type: 'static', shape: plane() });
  world.addBody({ type: 'static', shape: box(1, 10, 10), position: [0.7, 0, 0] });
  world.addBody({ shape: sphere(0.02), position: [-0.1, 0.12, 0], velocity: [40, -40, 0], restitution: 1, ...slick });
  const events = record(world, 'contactBegin');
  run(world, 0.1);
  const points = events.map(({ point }) => new Vector3().copy(point)).sort((a, b) => a.x - b.x);
  expect(points.length).toBe(2);
  expect(points[0].length()).toBeLessThan(0.003);
  expect(points[1].distanceTo(new Vector3(0.2, 0.2, 0))).toBeLessThan(0.003);
});

test.each([20, 50, 200])('a row of loose plates keeps its order when a ball hits it at %i m/s', async (speed) => {
  const world = await emptyWorld(weightless);
  const onRail = { lockPosition: 'yz', lockRotation: 'xyz', mass: 0.2 };
  const row = [
    world.addBody({ ...onRail, shape: sphere(0.02), mass: 1, position: [-1, 0, 0], velocity: [speed, 0, 0] }),
    ...times(8, (i) => world.addBody({ ...onRail, shape: box(0.01, 0.3, 0.3), position: [0.05 * i, 0, 0] })),
  ];
  run(world, 0.5);
  const places = row.map((body) => positionOf(body).x);
  expect(places).toEqual(places.toSorted((a, b) => a - b));
});

test.each([10, 100, 400])('a character stops a ball at %i m/s', async (speed) => {
  for (const phase of phases) {
    const world = await emptyWorld();
    world.addBody({ type: 'static', shape: plane() });
    const character = world.addCharacter({ radius: 0.3, height: 1.8 });
    const position = [-2 - (speed * phase) / 60, 1, 0];
    const ball = world.addBody({
      shape: sphere(0.035),
      mass: 0.06,
      gravityScale: 0,
      position,
      velocity: [speed, 0, 0],
    });
    run(world, 0.3, () => expect(positionOf(ball).x - positionOf(character).x).toBeLessThan(-0.32));
  }
});
