import { heightfield, triangleMesh } from '@engine/bvh';
import { box, plane, sphere } from '@engine/core';
import { addFluid } from '@engine/particles';
import { Box3, BoxGeometry, ConeGeometry, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import {
  addTank,
  centreOf,
  emptyWorld,
  highestOf,
  least,
  lowestOf,
  meanVelocityOf,
  most,
  pointOf,
  pointsOf,
  positionOf,
  run,
  times,
  velocityOf,
  weightless,
} from './support.js';

const origin = [0, 0, 0];
const boundsOf = (fluid) => new Box3().setFromArray(fluid.positions);

describe('a broken dam', () => {
  test.each([
    ['in a tank of boxes', { spacing: 0.1 }, [2, 1, 0.8]],
    ['in a tank of single triangles', { spacing: 0.05 }, [0.8, 0.6, 0.3]],
    ['40 particles high', { spacing: 0.05 }, [0.4, 2, 0.25]],
    ['in a plane', { spacing: 0.04, plane: 'xy' }, [1.2, 0.8, 0.4]],
  ])('%s settles level, keeps its volume and leaks nothing', async (name, options, [width, height, depth]) => {
    const world = await emptyWorld();
    const shell = new BoxGeometry(width, 8, depth).translate(width / 2, 4, depth / 2);
    if (name.includes('triangles')) world.addBody({ type: 'static', shape: triangleMesh(shell) });
    else addTank(world, width, depth);
    const fluid = addFluid(world, options);
    fluid.fill({ min: origin, max: [width / 2, height, depth] });
    const inside = new Box3(new Vector3(), new Vector3(width, 8, depth));
    run(world, 8, () => expect(inside.containsBox(boundsOf(fluid))).toBe(true));

    const points = pointsOf(fluid);
    expect(Math.abs((2 * centreOf(points).y) / (height / 2) - 1)).toBeLessThan(0.05);
    for (const quarter of [0, 1, 2, 3]) {
      const column = points.filter(({ x }) => Math.floor((4 * x) / width) === quarter);
      expect(Math.abs(most(column, ({ y }) => y) + options.spacing / 2 - height / 2)).toBeLessThan(options.spacing);
    }
    if (options.plane) expect(points.every(({ z }) => z === Math.fround(depth / 2))).toBe(true);
  });
});

describe('a body in water', () => {
  async function drop(density, options = {}, shape = box(0.5, 0.5, 0.5)) {
    const world = await emptyWorld();
    addTank(world, 1.1, 1.1);
    addFluid(world, { spacing: 0.1, ...options }).fill({ min: origin, max: [1.1, 0.7, 1.1] });
    const body = world.addBody({ shape, density, lockRotation: 'xyz', position: [0.55, 1, 0.55] });
    run(world, 4);
    const heights = [];
    run(world, 1, () => heights.push(positionOf(body).y));
    return heights.reduce((sum, y) => sum + y) / heights.length;
  }

  test.each([
    [200, 1000],
    [700, 1000],
    [1200, 3000],
  ])('of density %s floats in one of %s as deep as Archimedes says', async (density, fluidDensity) => {
    const share = density / fluidDensity;
    const level = 0.7 + (share * 0.5 ** 3) / 1.1 ** 2;
    const bottom = (await drop(density, { density: fluidDensity })) - 0.25;
    expect(Math.abs((level - bottom) / 0.5 - share)).toBeLessThan(0.05);
  });

  test('floats half under in a plane, if the slab is as thick as the body', async () => {
    const level = 0.7 + 0.5 ** 2 / 2 / 1.1;
    expect(await drop(500, { spacing: 0.05, plane: 'xy', thickness: 0.5 })).toBeCloseTo(level, 1.2);
  });

  test('sinks if it is heavy', async () => {
    expect(await drop(2000, {}, sphere(0.25))).toBeLessThan(0.27);
  });
});

describe('squashed to half its height and let go', () => {
  test.each([
    ['jelly regains its shape', { material: 'jelly' }, true],
    ['honey does not', { material: 'honey' }, false],
    ['nor does jelly that yields', { material: 'jelly', plasticity: 10 }, false],
  ])('%s', async (_, options, regains) => {
    const world = await emptyWorld(weightless);
    const fluid = addFluid(world, { spacing: 0.05, ...options, friction: 0, stickiness: 0 });
    fluid.fill({ min: [-0.15, -0.15, -0.15], max: [0.15, 0.15, 0.15] });
    const rest = pointsOf(fluid);
    const jaws = [-1, 1].map((side) =>
      world.addBody({
        type: 'kinematic',
        shape: box(2, 0.2, 2),
        position: [0, 0.25 * side, 0],
        velocity: [0, -0.06 * side, 0],
      }),
    );
    run(world, 1);
    expect(highestOf(fluid)).toBeLessThan(0.07);
    for (const jaw of jaws) jaw.remove();
    run(world, 2);
    const now = pointsOf(fluid);
    const errorOf = (i) => Math.abs(now[i].distanceTo(now[215 - i]) - rest[i].distanceTo(rest[215 - i]));
    expect(most([...now.keys()], errorOf) < 0.01).toBe(regains);
    expect(highestOf(fluid) - lowestOf(fluid) > 0.23).toBe(regains);
  });
});

test('the more viscous a fluid is, the more slowly it spreads', async () => {
  const widths = [];
  for (const options of [{}, { viscosity: 5 }, { material: 'honey' }]) {
    const world = await emptyWorld();
    world.addBody({ type: 'static', shape: plane() });
    const fluid = addFluid(world, { spacing: 0.05, ...options });
    fluid.fill({ min: origin, max: [0.3, 0.3, 0.3] });
    run(world, 0.6);
    widths.push(boundsOf(fluid).getSize(new Vector3()).x);
  }
  expect(widths[0]).toBeGreaterThan(1.3 * widths[1]);
  expect(widths[1]).toBeGreaterThan(1.3 * widths[2]);
});

test.each([0, 3])('with a stickiness of %s, a film under a ceiling stays or falls', async (stickiness) => {
  const world = await emptyWorld();
  world.addBody({ type: 'static', shape: box(2, 1, 2), position: [0, 0.5, 0] });
  const fluid = addFluid(world, { spacing: 0.05, stickiness });
  fluid.fill({ min: [0, -0.05, 0], max: [0.2, 0, 0.2] });
  run(world, 1);
  expect(lowestOf(fluid) > -0.1).toBe(stickiness > 0);
});

test.each(['water', 'honey', 'jelly'])(
  'momentum is kept when a blob of %s hits another and a body',
  async (material) => {
    const world = await emptyWorld({ ...weightless, sleep: false });
    const fluid = addFluid(world, { spacing: 0.05, material, density: 1000 });
    fluid.fill({ min: origin, max: [0.25, 0.25, 0.25], velocity: [2, 0, 0] });
    fluid.fill({ min: [0.4, 0.05, 0], max: [0.65, 0.3, 0.25] });
    const body = world.addBody({ shape: box(0.2, 0.5, 0.5), mass: 5, position: [0.9, 0.2, 0.1] });
    run(world, 1.5);
    const blobMass = 1000 * 0.25 ** 3;
    const before = velocityOf(body);
    const momentum = meanVelocityOf(world, fluid)
      .multiplyScalar(2 * blobMass)
      .addScaledVector(before.add(velocityOf(body)), 5 / 2);
    expect(velocityOf(body).x).toBeGreaterThan(0.3);
    expect(momentum.divideScalar(2 * blobMass).distanceTo(new Vector3(1, 0, 0))).toBeLessThan(0.002);
  },
);

describe('water stays in', () => {
  const valley = times(81, (i) => 0.1 * (((i % 9) - 4) ** 2 + (Math.floor(i / 9) - 4) ** 2));
  test.each([
    [
      'a sharp funnel of triangles',
      triangleMesh(new ConeGeometry(1, 4, 5, 1, true).rotateX(Math.PI).translate(0, 2, 0)),
    ],
    ['a valley in a heightfield', heightfield({ heights: valley, columns: 9, rows: 9, width: 3, depth: 3 })],
  ])('%s, when it is thrown in', async (_, shape) => {
    const world = await emptyWorld();
    world.addBody({ type: 'static', shape });
    const fluid = addFluid(world, { spacing: 0.06, viscosity: 3 });
    fluid.fill({ min: [-0.18, 2, -0.18], max: [0.18, 2.5, 0.18], velocity: [0, -2, 0] });
    run(world, 3);
    expect(pointsOf(fluid).filter((point) => !world.castRay(point, [0, -1, 0]))).toEqual([]);
  });

  test('a cup that is carried off, and a tank that a heavy block is dropped into', async () => {
    const world = await emptyWorld();
    const cup = world.addBody({
      type: 'kinematic',
      shape: triangleMesh(new BoxGeometry(0.4, 0.8, 0.4)),
      position: [-5, 0, 0],
    });
    const [carried, pressed] = [0, 1].map(() => addFluid(world, { spacing: 0.05 }));
    carried.fill({ min: [-5.2, -0.4, -0.2], max: [-4.8, -0.2, 0.2] });
    addTank(world, 0.4, 0.4);
    pressed.fill({ min: origin, max: [0.4, 0.2, 0.4] });
    world.addBody({ shape: box(0.3, 0.3, 0.3), density: 8000, position: [0.2, 1.5, 0.2] });
    cup.setVelocity([-5, 1, 0]);
    cup.setAngularVelocity([0, 2, 1]);
    run(world, 2);
    expect(most(pointsOf(carried), (point) => point.distanceTo(positionOf(cup)))).toBeLessThan(0.49);
    expect(new Box3(new Vector3(), new Vector3(0.4, 8, 0.4)).containsBox(boundsOf(pressed))).toBe(true);
  });
});

describe('emitting and draining', () => {
  test('fill() leaves out solids and places that are taken', async () => {
    const world = await emptyWorld();
    world.addBody({ type: 'static', shape: box(0.2, 0.2, 0.2), position: [0.2, 0.2, 0.2] });
    const fluid = addFluid(world, { spacing: 0.1 });
    expect(fluid.fill(new Box3(new Vector3(), new Vector3(0.4, 0.4, 0.4)))).toBe(64 - 8);
    expect(fluid.fill({ min: origin, max: [0.4, 0.5, 0.4] })).toBe(16);
    expect(pointOf(fluid, 0).distanceTo(new Vector3(0.05, 0.05, 0.05))).toBeLessThan(1e-6);
  });

  test('a full fluid refuses more, and takes more again once it is drained', async () => {
    const world = await emptyWorld();
    const fluid = addFluid(world, { spacing: 0.1, capacity: 100 });
    expect(fluid.emit({ position: [0, -5, 0], velocity: [1, 0, 0] })).toBe(true);
    expect(fluid.fill({ min: origin, max: [1e4, 1e4, 1e4] })).toBe(99);
    expect([fluid.emit({ position: origin }), fluid.fill({ min: [0, 2, 0], max: [1, 3, 1] })]).toEqual([false, 0]);
    expect([fluid.count, fluid.positions.length]).toEqual([100, 300]);

    expect(fluid.drain({ min: [1, -Infinity, -Infinity], max: [Infinity, Infinity, Infinity] })).toBe(89);
    expect(fluid.drain({ min: [-1, -6, -1], max: [1, -4, 1], outside: true })).toBe(10);
    expect(fluid.emit({ position: [9, 9, 9] })).toBe(true);
    run(world, 1);
    expect(pointOf(fluid, 0).x).toBeCloseTo(1, 2);
  });

  test('jelly that is cut in half goes on as jelly', async () => {
    const world = await emptyWorld(weightless);
    const fluid = addFluid(world, { spacing: 0.05, material: 'jelly' });
    fluid.fill({ min: origin, max: [0.4, 0.2, 0.2] });
    run(world, 0.1);
    expect(fluid.drain({ min: [-1, -1, -1], max: [0.2, 1, 1] })).toBe(64);
    const before = pointsOf(fluid);
    run(world, 1);
    expect(most([...before.keys()], (i) => pointOf(fluid, i).distanceTo(before[i]))).toBeLessThan(0.005);
  });

  test.each(['water', 'jelly'])(
    '300 particles of %s emitted at one point part, at a bounded speed',
    async (material) => {
      const world = await emptyWorld(weightless);
      const fluid = addFluid(world, { spacing: 0.05, material });
      for (let i = 0; i < 300; i++) fluid.emit({ position: origin });
      run(world, 0.5);
      // Sound crosses about a spacing in a substep, which for jelly is 14 m/s.
      expect(most(pointsOf(fluid), (point) => point.length()) / 0.5).toBeLessThan(3 * 14);
      expect(boundsOf(fluid).getSize(new Vector3()).x).toBeGreaterThan(0.1);
    },
  );

  test('the grid has no bounds: drops a kilometre apart each hold together', async () => {
    const world = await emptyWorld(weightless);
    const fluid = addFluid(world, { spacing: 0.1, material: 'honey' });
    for (const at of [0, -1000]) fluid.fill({ min: [at, at, at], max: [at + 0.3, at + 0.3, at + 0.3] });
    for (const at of [0, -1000]) fluid.emit({ position: [at - 0.2, at + 0.15, at + 0.15], velocity: [1, 0, 0] });
    run(world, 1);
    for (const [i, at] of [0, -1000].entries()) expect(pointOf(fluid, 54 + i).x - at).toBeLessThan(0.2);
  });
});

test('a pool is the same in centimetres, falls asleep, and runs out when its floor goes', async () => {
  const world = await emptyWorld({ unitsPerMetre: 100 });
  const cup = world.addBody({
    type: 'static',
    shape: triangleMesh(new BoxGeometry(30, 80, 30)),
    position: [15, 40, 15],
  });
  const fluid = addFluid(world, { spacing: 5 });
  fluid.fill({ min: origin, max: [30, 20, 30] });
  run(world, 8);
  expect(centreOf(pointsOf(fluid)).y).toBeCloseTo(10, 0);
  expect(fluid.isSleeping).toBe(true);
  cup.remove();
  run(world, 1);
  expect(least(pointsOf(fluid), ({ y }) => -y)).toBeGreaterThan(400);
});
