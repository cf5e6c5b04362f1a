import { box, capsule, cone, convexHull, cylinder, plane, sphere } from '@engine/core';
import { Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import {
  addFloor,
  cube,
  emptyWorld,
  g,
  namesOf,
  positionOf,
  quaternionOf,
  record,
  run,
  seeded,
  spinOf,
  times,
  turnAbout,
  velocityOf,
} from './support.js';

/** Its surface is y = 0. */
const addLake = (world, water = {}, options = {}) =>
  world.addBody({ type: 'static', shape: box(400, 100, 400), position: [0, -50, 0], water, ...options });

async function lakeWorld(options, water) {
  const world = await emptyWorld(options);
  addLake(world, water);
  return world;
}

const upOf = (body) => new Vector3(0, 1, 0).applyQuaternion(quaternionOf(body));

describe.each(['soft-step', 'xpbd'])('under %s', (solver) => {
  test.each([0.03, 1, 12])(
    'a raft %f m long floats within 1%% of its draught, rights itself and sleeps',
    async (size) => {
      const world = await lakeWorld({ solver });
      const [shape, height] = [box(size, size / 4, size), size / 4];
      const densities = [20, 100, 500, 800, 950];
      const quaternion = turnAbout([1, 0, 0.4], 0.7);
      const rafts = densities.map((density, i) =>
        world.addBody({ shape, density, quaternion, position: [3 * size * i, size, 0] }),
      );
      run(world, 30 * Math.sqrt(Math.max(size, 1)));
      for (const [i, raft] of rafts.entries()) {
        const draught = height / 2 - positionOf(raft).y;
        expect(Math.abs(draught / ((height * densities[i]) / 1000) - 1), `${densities[i]}`).toBeLessThan(0.01);
        expect(Math.abs(upOf(raft).y)).toBeGreaterThan(0.9999);
      }
      expect(world.awakeCount).toBe(0);
    },
  );

  test('a raft sinks by the weight of its cargo, and a moored buoy pulls with its spare buoyancy', async () => {
    const world = await lakeWorld({ solver });
    const raft = world.addBody({ shape: box(4, 0.5, 4), density: 50 });
    world.addBody({ shape: cube, mass: 2000, position: [0, 0.76, 0] });
    const buoy = world.addBody({ shape: cube, density: 10, position: [9, -3, 0] });
    const mooring = world.addJoint({ type: 'ball', body: buoy, anchor: [9, -5, 0] });
    run(world, 15);
    expect((0.25 - positionOf(raft).y) / (2400 / 16000)).toBeCloseTo(1, 2);
    expect(new Vector3().copy(mooring.getForce()).length() / (990 * g)).toBeCloseTo(1, 2);
    expect(world.awakeCount).toBe(0);
  });

  test('a stone sinks to the bed, where it weighs less by the water that it displaces', async () => {
    const world = await lakeWorld({ solver, sleep: false });
    addFloor(world, { position: [0, -3.5, 0] });
    const stone = world.addBody({ shape: cube, density: 2500 });
    run(world, 5);
    expect(positionOf(stone).y).toBeCloseTo(-2.5, 2);
    expect(stone.getContacts()[0].impulse / world.timestep / (1500 * g)).toBeCloseTo(1, 2);
  });
});

/** One random point in each of the 60³ cells of the cube from -1 to 1. */
const jitter = seeded(1).between;
const samples = times(60 ** 3, (i) =>
  new Vector3(...[1, 60, 3600].map((stride) => (Math.floor(i / stride) % 60) + jitter(0, 1)))
    .divideScalar(30)
    .subScalar(1),
);
const octahedron = convexHull([1, 0, 0, -1, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 1, 0, 0, -1]);
test.each([
  ['box', box(1, 2, 0.6), ({ x, y, z }) => Math.abs(x) < 0.5 && Math.abs(z) < 0.3 && Math.abs(y) < 1],
  ['sphere', sphere(1), (point) => point.length() < 1],
  ['cylinder', cylinder(0.5, 2), ({ x, y, z }) => Math.hypot(x, z) < 0.5 && Math.abs(y) < 1],
  ['capsule', capsule(0.5, 1), ({ x, y, z }) => Math.hypot(x, z, Math.max(Math.abs(y) - 0.5, 0)) < 0.5],
  ['cone', cone(1, 2), ({ x, y, z }) => Math.hypot(x, z) < (1 - y) / 2 && y > -1],
  ['hull', octahedron, ({ x, y, z }) => Math.abs(x) + Math.abs(y) + Math.abs(z) < 1],
])('a %s in any pose is lifted at the centre of its submerged volume', async (_, shape, contains) => {
  const world = await lakeWorld({ timestep: 0.001 }, { drag: 0 });
  const { rotation, between } = seeded(3);
  const points = samples.filter(contains);
  for (let i = 0; i < 6; i++) {
    const [quaternion, y, scale] = [rotation(), between(-0.4, 0.2), new Vector3(1, between(0.6, 1.5), 1)];
    const mass = { mass: 1e4, inertia: [1e4, 1e4, 1e4], centerOfMass: [0, 0, 0] };
    const isRigid = shape.kind === 'capsule' || shape.kind === 'sphere';
    if (isRigid) scale.y = 1;
    const body = world.addBody({ shape, quaternion, scale, position: [0, y, 0], ...mass });
    const moment = new Vector3();
    let volume = 0;
    const [cell, placed] = [(8 * scale.y) / samples.length, new Vector3()];
    for (const point of points) {
      if (placed.copy(point).multiply(scale).applyQuaternion(quaternion).y + y > 0) continue;
      volume += cell;
      moment.addScaledVector(placed, cell);
    }
    world.fixedStep();
    const perVolume = (1000 * g * 0.001) / 1e4;
    expect(Math.abs((velocityOf(body).y + g * 0.001) / perVolume / volume - 1)).toBeLessThan(0.01);
    expect(
      spinOf(body)
        .divideScalar(perVolume)
        .distanceTo(moment.cross(new Vector3(0, 1, 0))),
    ).toBeLessThan(0.01);
    body.remove();
  }
});

test('each of a hundred different hulls floats at its own depth', async () => {
  const world = await lakeWorld();
  const heights = times(100, (i) => 0.1 + 0.002 * i);
  const rafts = heights.map((height, i) => {
    const shape = convexHull(times(8, (k) => [(k & 1) - 0.5, (k & 2 ? height : -height) / 2, (k >> 2) - 0.5]));
    return times(2, (k) => world.addBody({ shape, density: 300, position: [2 * i - 100, 0, 2 * k] }));
  });
  run(world, 8);
  for (const [i, pair] of rafts.entries()) {
    for (const raft of pair) expect((0.5 - positionOf(raft).y / heights[i]) / 0.3).toBeCloseTo(1, 2);
  }
});

test('without drag, a crate bobs with the period of its draught and gains no energy', async () => {
  const world = await lakeWorld({}, { drag: 0 });
  const crate = world.addBody({ shape: box(4, 1, 4), density: 500, position: [0, 0.2, 0] });
  const crossings = [];
  let [last, step] = [0.2, 0];
  run(world, 10, () => {
    const { y } = positionOf(crate);
    if (last > 0 && y <= 0) crossings.push((step + last / (last - y)) * world.timestep);
    expect(Math.abs(y)).toBeLessThan(0.201);
    [last, step] = [y, step + 1];
  });
  expect((crossings[5] - crossings[0]) / 5 / (2 * Math.PI * Math.sqrt(0.5 / g))).toBeCloseTo(1, 2);
});

test('a post falls on its side, and a hull with a keel comes upright from nearly upside down', async () => {
  const world = await lakeWorld();
  const post = world.addBody({ shape: cylinder(0.2, 3), density: 500, quaternion: turnAbout([1, 0, 0], 0.05) });
  const colliders = [
    { shape: box(1, 1, 3), density: 100 },
    { shape: box(0.1, 0.3, 2), offset: [0, -1.2, 0], density: 8000 },
  ];
  const boat = world.addBody({ colliders, position: [9, 0, 0], quaternion: turnAbout([0, 0, 1], 2.8) });
  run(world, 30);
  expect(upOf(post).y).toBeCloseTo(0, 2);
  expect(positionOf(post).y).toBeCloseTo(0, 2);
  expect(upOf(boat).y).toBeCloseTo(1, 3);
});

test('sheets of foam stop drifting and turning, and sleep', async () => {
  const world = await lakeWorld();
  const motion = { velocity: [1, 0, 0], angularVelocity: [0, 2, 0] };
  for (const [i, size] of [0.04, 0.6, 4].entries()) {
    for (const density of [2, 30])
      world.addBody({ shape: box(size, size / 200, size), density, position: [20 * i, 0.1, density], ...motion });
  }
  run(world, 25);
  expect(world.awakeCount).toBe(0);
});

test.each([0.001, 2])('a current of %f m/s carries what floats and what is suspended', async (speed) => {
  const world = await lakeWorld({}, { flow: [speed, 0, 0] });
  const bodies = [300, 1000].map((density, i) => world.addBody({ shape: cube, density, position: [0, -3 * i, 0] }));
  run(world, 20);
  for (const body of bodies) expect(velocityOf(body).x / speed).toBeCloseTo(1, 2);
});

test('drag never throws a light or fast body back', async () => {
  const world = await lakeWorld({ gravity: [0, 0, 0] });
  const bodies = [1, 50, 1000, 8000].flatMap((density, i) =>
    [1, 300].map((speed, j) =>
      world.addBody({ shape: sphere(0.02), density, position: [0, -9, i + j / 2], velocity: [speed, 0, 0] }),
    ),
  );
  const speeds = bodies.map((body) => velocityOf(body).x);
  run(world, 1, () => {
    for (const [i, body] of bodies.entries()) {
      expect(velocityOf(body).x).toBeGreaterThanOrEqual(0);
      expect(velocityOf(body).x).toBeLessThanOrEqual(speeds[i]);
      speeds[i] = velocityOf(body).x;
    }
  });
});

const pool = (x, width) => ({ shape: box(width, 4, 20), position: [x, -2, 0] });
test.each([
  ['a plane', [{ shape: plane() }]],
  ['a round pond', [{ shape: cylinder(9, 4), position: [0, -2, 0] }]],
  ['two pools that abut', [pool(-5, 10), pool(5, 10)]],
  ['two pools that overlap', [pool(-2, 10), pool(2, 10)]],
  ['a box on its side', [{ ...pool(0, 4), shape: box(4, 20, 20), quaternion: turnAbout([0, 0, 1], Math.PI / 2) }]],
])('a raft floats at the same depth in %s', async (_, waters) => {
  const world = await emptyWorld();
  for (const options of waters) world.addBody({ type: 'static', water: { density: 1250 }, ...options });
  const raft = world.addBody({ shape: box(2, 0.5, 2), density: 500, position: [0.3, 0.5, 0] });
  run(world, 15);
  expect((0.25 - positionOf(raft).y) / 0.2).toBeCloseTo(1, 2);
  expect(raft.isSleeping).toBe(true);
});

test('a sleeper wakes when its water rises, changes or goes', async () => {
  const world = await emptyWorld();
  const lake = addLake(world, {}, { type: 'kinematic' });
  const raft = world.addBody({ shape: box(2, 0.5, 2), density: 500 });
  const settlesAt = (y) => {
    run(world, 15);
    expect([positionOf(raft).y, raft.isSleeping]).toEqual([expect.closeTo(y, 2), true]);
  };
  settlesAt(0);
  lake.setVelocity([0, 0.1, 0]);
  run(world, 10);
  lake.setVelocity([0, 0, 0]);
  settlesAt(1);
  lake.setPosition([0, -48, 0]);
  settlesAt(2);
  lake.colliders[0].water = { density: 2000 };
  settlesAt(2.125);
  lake.remove();
  run(world, 1);
  expect(velocityOf(raft).y).toBeCloseTo(-g, 3);
});

test('water is a sensor to events and rays, and leaves alone the layers that it ignores', async () => {
  const world = await emptyWorld();
  const lake = addLake(world, {}, { ignores: ['ghosts'] });
  const events = record(world, 'sensorEnter', 'sensorExit', 'contactBegin');
  const crate = world.addBody({ shape: cube, density: 700, position: [0, 1, 0] });
  const ghost = world.addBody({ shape: cube, position: [5, 1, 0], groups: ['ghosts'] });
  run(world, 2);
  expect(namesOf(events)).toEqual(['sensorEnter']);
  expect([events[0].sensor, events[0].body]).toEqual([lake, crate]);
  expect(velocityOf(ghost).y).toBeCloseTo(-2 * g, 3);
  expect(world.castRay([9, 5, 9], [0, -1, 0])).toBeFalsy();
});

test('a scene in centimetres floats as it does in metres', async () => {
  const [inMetres, inCentimetres] = await Promise.all(
    [1, 100].map(async (units) => {
      const world = await emptyWorld({ unitsPerMetre: units });
      world.addBody({ type: 'static', shape: plane(), water: { flow: [units, 0, 0] } });
      const crate = world.addBody({ shape: box(units, units / 2, units), mass: 200, position: [0, units, 0] });
      run(world, 2);
      return positionOf(crate).divideScalar(units);
    }),
  );
  expect(inMetres.x).toBeGreaterThan(0.5);
  expect(inCentimetres.distanceTo(inMetres)).toBeLessThan(1e-4);
});
