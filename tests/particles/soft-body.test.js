import { box, loadWorld, sphere } from '@engine/core';
import '@engine/core/threads';
import { coreOf } from '@engine/core/internal';
import { addSoftBody, clothsOf, softBodiesOf } from '@engine/particles';
import * as THREE from 'three';
import { describe, expect, onTestFinished, test } from 'vitest';
import { expectError } from '../../packages/core/test/support.js';
import {
  emptyWorld,
  flooredWorld,
  g,
  highestOf,
  lowestOf,
  meanVelocityOf,
  most,
  pointOf,
  pointsOf,
  positionOf,
  run,
  sceneWorld,
  seeded,
  times,
  velocityOf,
  weightless,
} from './support.js';

const { Box3, BoxGeometry, Mesh, SphereGeometry, Vector3 } = THREE;

/** A Mesh whose lowest point is at height `y`. */
function standing(geometry, y = 0) {
  const mesh = new Mesh(geometry);
  mesh.position.y = y - new Box3().setFromObject(mesh, true).min.y;
  return mesh;
}

/** The volume that the triangles of a closed geometry enclose, with its vertices at `points`. */
function volumeOf(points, { index }) {
  const corner = (i) => points[index ? index.getX(i) : i].clone().sub(points[0]);
  const sixfold = times((index?.count ?? points.length) / 3, (i) =>
    corner(3 * i).dot(corner(3 * i + 1).cross(corner(3 * i + 2))),
  );
  return sixfold.reduce((sum, each) => sum + each) / 6;
}

function runToSleep(world, body, seconds = 10) {
  for (let i = 0; i < seconds / world.timestep && !body.isSleeping; i++) world.fixedStep();
  expect(body.isSleeping).toBe(true);
}

const heightOf = (body) => highestOf(body) - lowestOf(body);
const where = (body, isChosen) => pointsOf(body).flatMap((point, i) => (isChosen(point) ? [i] : []));

describe('a dropped soft body keeps its volume, and sleeps on the floor', () => {
  const { between } = seeded(27);
  test.each([
    ['a box', 1, new BoxGeometry(1, 0.6, 0.4, 4, 4, 4)],
    ['a tiny box', 0.02, new BoxGeometry(1, 1, 1, 4, 4, 4)],
    ['a sphere', 0.3, new SphereGeometry(0.5)],
    ['a huge icosahedron', 20, new THREE.IcosahedronGeometry(0.5)],
    ['a cone', 2, new THREE.ConeGeometry(0.5, 0.7, 16, 4)],
    ['a torus', 4, new THREE.TorusGeometry(0.35, 0.15)],
  ])('%s', async (_, size, geometry) => {
    const { world } = await flooredWorld();
    geometry.scale(size, size, size).rotateX(between(0, 3)).rotateZ(between(0, 3));
    const body = addSoftBody(world, standing(geometry, 0.2 * size));
    const volume = volumeOf(pointsOf(body), geometry);
    runToSleep(world, body, 30);
    expect(Math.abs(volumeOf(pointsOf(body), geometry) / volume - 1)).toBeLessThan(0.02);
    expect(Math.abs(lowestOf(body))).toBeLessThan(0.02 * size);
  });
});

test.each([3e3, 2e4])('a block of only %d Pa slumps, but keeps its volume', async (elasticity) => {
  const { world } = await flooredWorld();
  const geometry = new BoxGeometry(1, 1, 1, 12, 12, 12);
  const body = addSoftBody(world, standing(geometry), { elasticity, dampingRatio: 0.3 });
  run(world, 2);
  expect(heightOf(body)).toBeLessThan(0.9);
  expect(volumeOf(pointsOf(body), geometry)).toBeGreaterThan(0.95);
});

test.each([undefined, 3e7])('rest is true rest, at an elasticity of %s', async (elasticity) => {
  const { world } = await flooredWorld({ sleep: false });
  const body = addSoftBody(world, standing(new BoxGeometry(1, 1, 1, 2, 2, 2), 0.02), { elasticity, resolution: 4 });
  run(world, 6);
  const before = pointsOf(body);
  run(world, 0.2, () =>
    expect(
      most(
        times(body.count, (i) => pointOf(body, i).distanceTo(before[i])),
        Number,
      ),
    ).toBeLessThan(2e-5),
  );
});

describe('stiffness is physical', () => {
  test.each([
    [3e5, 1 / 30],
    [3e5, 1 / 240],
    [3e6, 1 / 60],
  ])('a block of %d Pa sags by ρ g L² / 2E, at a timestep of %d', async (elasticity, timestep) => {
    const { world } = await flooredWorld({ timestep, sleep: false });
    const body = addSoftBody(world, standing(new BoxGeometry(0.5, 1, 0.5)), {
      elasticity,
      friction: 0,
      dampingRatio: 0.2,
    });
    run(world, 1.2);
    expect(Math.abs((1 - heightOf(body)) / ((1000 * g) / (2 * elasticity)) - 1)).toBeLessThan(0.1);
  });

  test.each([1, 100])('a weight shortens it by F L / E A, with %d units to a metre', async (units) => {
    const world = await emptyWorld({ unitsPerMetre: units, ...weightless });
    const plate = { shape: box(2 * units, 0.2 * units, 2 * units), friction: 0 };
    world.addBody({ ...plate, type: 'static', position: [0, -0.1 * units, 0] });
    const options = { elasticity: 1e6 / units, dampingRatio: 0.3 };
    const body = addSoftBody(world, standing(new BoxGeometry(units, units, units)), options);
    world.addBody({ ...plate, mass: 1000, position: [0, 1.1 * units, 0] }).setGravity([0, -20 * units, 0]);
    run(world, 1.5);
    expect(Math.abs((1 - heightOf(body) / units) / 0.02 - 1)).toBeLessThan(0.1);
  });
});

test.each([
  ['a box', new BoxGeometry(1, 1, 1, 3, 3, 3)],
  ['a sphere', new SphereGeometry(0.5, 16, 8)],
])('%s recovers from being crushed flat', async (_, geometry) => {
  const { world } = await flooredWorld();
  const body = addSoftBody(world, standing(geometry));
  const rest = pointsOf(body);
  const press = world.addBody({
    type: 'kinematic',
    shape: box(20, 1, 20),
    position: [0, 1.5, 0],
    velocity: [0, -2, 0],
  });
  run(world, 0.5);
  press.setVelocity([0, 0, 0]);
  run(world, 0.5);
  expect(heightOf(body)).toBeLessThan(0.05);
  press.remove();
  world.setGravity([0, 0, 0]);
  run(world, 2);
  const now = pointsOf(body);
  const errors = now.map((point, i) => Math.abs(point.distanceTo(now[0]) - rest[i].distanceTo(rest[0])));
  expect(Math.max(...errors)).toBeLessThan(0.01);
  expect(volumeOf(now, geometry) / volumeOf(rest, geometry)).toBeCloseTo(1, 2);
});

test.each([2, 10, 200])('a ball of %d kg and a soft body push each other, and keep their momentum', async (mass) => {
  const world = await emptyWorld(weightless);
  const body = addSoftBody(world, new Mesh(new BoxGeometry(1, 1, 1, 4, 4, 4)), { mass: 10 });
  const ball = world.addBody({ shape: sphere(0.3), mass, position: [-1, 0, 0], velocity: [3, 0, 0] });
  run(world, 1.5);
  const speed = meanVelocityOf(world, body).x;
  expect(speed).toBeGreaterThanOrEqual(velocityOf(ball).x);
  expect((10 * speed + mass * velocityOf(ball).x) / (3 * mass)).toBeCloseTo(1, 1);
});

describe('an imperfect mesh is as solid as a perfect one', () => {
  const withTriangles = (change) => {
    const geometry = new SphereGeometry(0.5, 24, 16);
    const all = times(geometry.index.count / 3, (i) => [...geometry.index.array.subarray(3 * i, 3 * i + 3)]);
    return geometry.setIndex(all.flatMap(change));
  };
  test.each([
    ['perfect', withTriangles((each) => each)],
    ['inside out', withTriangles((each) => each.reverse())],
    ['partly flipped', withTriangles((each, i) => (i % 3 ? each : each.reverse()))],
    ['two-sided', withTriangles((each) => [...each, ...each.toReversed()])],
    ['with holes', withTriangles((each, i) => (i < 72 || i % 29 === 0 ? [] : each))],
    ['of 100,000 triangles', new SphereGeometry(0.5, 250, 201)],
  ])('%s', async (_, geometry) => {
    // A ball that is pinned to it shares its momentum, which weighs it.
    const world = await emptyWorld(weightless);
    const body = addSoftBody(world, new Mesh(geometry));
    const ball = world.addBody({ shape: sphere(0.4), mass: 500, velocity: [1, 0, 0], collidesWith: [] });
    body.pin(times(body.count, Number), ball);
    run(world, 0.7);
    const mass = 500 / velocityOf(ball).x - 500;
    expect(Math.abs(mass / ((1000 * Math.PI) / 6) - 1)).toBeLessThan(0.08);
  });
});

describe('pins', () => {
  test('hold vertices, move them, and let go', async () => {
    const world = await emptyWorld();
    const body = addSoftBody(world, new Mesh(new SphereGeometry(0.5)), { pinned: [0], elasticity: 2e6 });
    run(world, 0.5);
    expect(pointOf(body, 0).distanceTo(new Vector3(0, 0.5, 0))).toBeLessThan(0.01);
    run(world, 0.5, () => body.movePin(0, [0.02 * (world.stepCount - 30), 0.5, 0]));
    run(world, world.timestep);
    expect(pointOf(body, 0).distanceTo(new Vector3(0.6, 0.5, 0))).toBeLessThan(0.01);
    expectError(() => body.movePin(body.count - 1, [0, 0, 0]), 'invalid-argument');
    body.unpin(0);
    run(world, 1);
    expect(highestOf(body)).toBeLessThan(-3);
  });

  test('hang a body from a bar, which stretches by F L / E A', async () => {
    const world = await emptyWorld(weightless);
    const body = addSoftBody(world, new Mesh(new BoxGeometry(0.5, 2, 0.5, 8, 1, 8)), {
      elasticity: 2e5,
      dampingRatio: 0.4,
    });
    const weight = world.addBody({ shape: box(0.5, 0.2, 0.5), mass: 100, position: [0, -1.2, 0] });
    weight.setGravity([0, -10, 0]);
    body.pin(where(body, ({ y }) => y > 0));
    body.pin(
      where(body, ({ y }) => y < 0),
      weight,
    );
    run(world, 3);
    expect(Math.abs((-1.2 - positionOf(weight).y) / 0.04 - 1)).toBeLessThan(0.12);
  });
});

test.each([1, -1])('the mesh is drawn in its own space, with its own normals turned (mirror %d)', async (mirror) => {
  const world = await sceneWorld(weightless);
  const mesh = new Mesh(new BoxGeometry(1, 1, 1, 2, 2, 2));
  mesh.position.set(3, 2, 1);
  mesh.scale.set(2 * mirror, 1, 0.5);
  mesh.rotation.set(0.3, 0.5, 0.7);
  const body = addSoftBody(world, mesh);
  const spinner = world.addBody({ type: 'kinematic', position: [3, 2, 1], angularVelocity: [0, 1, 0] });
  body.pin(times(body.count, Number), spinner);
  run(world, 1);
  spinner.setAngularVelocity([0, 0, 0]);
  run(world, 0.5);
  world.sync();
  mesh.updateMatrixWorld();
  const expected = mesh.geometry.clone();
  expected.computeVertexNormals();
  const read = (geometry, name, i) => new Vector3().fromBufferAttribute(geometry.attributes[name], i);
  for (let i = 0; i < body.count; i++) {
    expect(mesh.localToWorld(read(mesh.geometry, 'position', i)).distanceTo(pointOf(body, i))).toBeLessThan(1e-3);
    expect(read(mesh.geometry, 'normal', i).dot(read(expected, 'normal', i))).toBeGreaterThan(0.99);
  }
});

describe('the same course follows', () => {
  async function scene(options, resolution) {
    const { world } = await flooredWorld(options);
    const body = addSoftBody(world, standing(new SphereGeometry(0.5, 8, 6), 0.05), { resolution });
    const ball = world.addBody({ shape: sphere(0.3), position: [0.2, 1.4, 0] });
    body.pin(0, ball);
    return { world, body };
  }
  const play = (world, body, seconds = 0.3) => {
    run(world, seconds);
    return [world.hash(), [...body.positions]];
  };

  test('from a snapshot, and from a save', async () => {
    const { world, body } = await scene();
    const [, before] = play(world, body);
    const [snapshot, bytes] = [world.snapshot(), await world.save()];
    const expected = play(world, body);
    body.remove();
    world.restore(snapshot);
    expect([...body.positions]).toEqual(before);
    expect(play(world, body)).toEqual(expected);

    const copy = await loadWorld(bytes);
    onTestFinished(() => copy.dispose());
    expect(clothsOf(copy)).toEqual([]);
    expect(play(copy, softBodiesOf(copy)[0])).toEqual(expected);
  });

  test('nearly, from a save that is loaded without its caches', async () => {
    const { world, body } = await scene();
    run(world, 0.2);
    const copy = await loadWorld(await world.save(), { exact: false });
    onTestFinished(() => copy.dispose());
    const [expected, actual] = [play(world, body, 0.1)[1], play(copy, softBodiesOf(copy)[0], 0.1)[1]];
    expect(Math.max(...actual.map((value, i) => Math.abs(value - expected[i])))).toBeLessThan(0.005);
  });

  test('with two threads', async () => {
    const [one, two] = [await scene({ threads: 1 }, 20), await scene({ threads: 2 }, 20)];
    expect(play(two.world, two.body, 1 / 30)).toEqual(play(one.world, one.body, 1 / 30));
  });
});

test('bad input is refused, and changes nothing', async () => {
  const world = await emptyWorld();
  const [hash, cube] = [world.hash(), new Mesh(new BoxGeometry())];
  for (const flat of [
    new Mesh(new THREE.PlaneGeometry().rotateX(1)),
    { positions: [] },
    { positions: times(9, () => 1) },
  ])
    expectError(() => addSoftBody(world, flat), 'invalid-argument');
  expectError(() => addSoftBody(world, new Mesh(new BoxGeometry(1e-8, 1e-8, 1e-8))), 'limit-exceeded');
  for (const options of [{ elasticity: 'firm' }, { resolution: 2.5 }, { pinned: [24] }])
    expectError(() => addSoftBody(world, cube, options), 'invalid-argument');
  expectError(() => addSoftBody(world, cube, { poissonRatio: 0.5 }), 'limit-exceeded');
  addSoftBody(world, new Mesh(new BoxGeometry())).remove();
  const { wasm } = coreOf(world);
  for (const allocations of [0, 3, 9, 14, 20]) {
    wasm.memoryFailAfter(allocations);
    expectError(() => addSoftBody(world, cube, { resolution: 2 }), 'out-of-memory');
  }
  wasm.memoryFailAfter(-1);
  expect([world.hash(), softBodiesOf(world)]).toEqual([hash, []]);
});
