import { box, cylinder, sphere } from '@engine/core';
import { Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import {
  cube,
  emptyWorld,
  flooredWorld,
  g,
  positionOf,
  run,
  seeded,
  times,
  velocityOf,
  weightless,
} from './support.js';

const awake = { sleep: false };

describe.each([
  ['a cube', cube],
  ['a ball', sphere(0.5)],
])('on %s', (_, shape) => {
  test.each([
    [100, 0],
    [10_000, 0],
    [100, 0.7],
    [3000, 0.4],
    [10_000, 1],
  ])('a cube %i times as heavy, dropped from %f m, rests within 2 mm', async (ratio, drop) => {
    const { world } = await flooredWorld(awake);
    world.addBody({ shape, mass: 3, position: [0, 0.5, 0] });
    const heavy = world.addBody({ shape: cube, mass: 3 * ratio, position: [0, 1.5 + drop, 0], lockRotation: 'xyz' });
    run(world, 3);
    expect(Math.abs(1.5 - positionOf(heavy).y)).toBeLessThan(0.002);
  });
});

test('a light cube holds a heavy one that is pushed sideways against a wall', async () => {
  const { world } = await flooredWorld({ ...awake, gravity: [0, 0, 0] });
  world.addBody({ type: 'static', shape: box(1, 9, 9), position: [-0.5, 5, 0] });
  world.addBody({ shape: cube, mass: 1, position: [0.5, 5, 0] });
  const heavy = world.addBody({ shape: cube, mass: 2000, position: [1.5, 5, 0] });
  run(world, 3, () => heavy.applyForce([-2000 * g, 0, 0]));
  expect(Math.abs(1.5 - positionOf(heavy).x)).toBeLessThan(0.002);
});

test.each([0.01, 0.3, 10])('a cube of %f m holds one 10,000 times as heavy in any direction', async (side) => {
  const { rotation } = seeded(5);
  for (const quaternion of times(4, rotation)) {
    const along = (distance) => new Vector3(0, distance, 0).applyQuaternion(quaternion);
    const world = await emptyWorld({ ...awake, gravity: along(-g) });
    const shape = box(side, side, side);
    world.addBody({ type: 'static', shape, scale: 3, quaternion, position: along(-1.5 * side) });
    world.addBody({ shape, mass: 1, quaternion, position: along(0.5 * side) });
    const heavy = world.addBody({ shape, mass: 10_000, quaternion, position: along(1.5 * side) });
    run(world, 2);
    expect(positionOf(heavy).distanceTo(along(1.5 * side))).toBeLessThan(0.002);
  }
});

test.each([
  ['four small cubes', box(0.1, 0.1, 0.1), 0.1],
  ['four thin tiles', box(0.3, 0.01, 0.3), 0.01],
])('a crate of 8 t that is dropped on %s of 1 kg rests within 2 mm', async (_, shape, height) => {
  const { world } = await flooredWorld(awake);
  for (const x of [-0.8, 0.8])
    for (const z of [-0.8, 0.8]) world.addBody({ shape, mass: 1, position: [x, height / 2, z] });
  const crate = world.addBody({ shape: box(2, 2, 2), mass: 8000, position: [0, height + 1.6, 0] });
  run(world, 3);
  expect(Math.abs(height + 1 - positionOf(crate).y)).toBeLessThan(0.002);
});

test.each([0.2, 0.35])(
  'a load of 5 t that stands %f m off the middle of a light slab rests within 2 mm',
  async (off) => {
    const { world } = await flooredWorld(awake);
    world.addBody({ shape: box(1, 0.2, 1), mass: 1, position: [0, 0.1, 0] });
    const load = world.addBody({ shape: box(0.25, 0.25, 0.25), mass: 5000, position: [off, 0.325, off] });
    run(world, 3);
    expect(Math.abs(0.325 - positionOf(load).y)).toBeLessThan(0.002);
  },
);

test.each([100, 10_000])(
  'a cube that is pinched by %i times its weight takes an impulse as a free one',
  async (mass) => {
    const { world } = await flooredWorld(awake);
    const pinched = world.addBody({ shape: cube, mass: 1, friction: 0, position: [0, 0.5, 0] });
    world.addBody({ shape: box(6, 1, 6), mass, lockRotation: 'xyz', position: [0, 1.5, 0] });
    run(world, 1);
    pinched.applyImpulse([2, 0, 0]);
    run(world, 0.5);
    expect(velocityOf(pinched).x).toBeCloseTo(2, 2);
    expect(positionOf(pinched).x).toBeCloseTo(1, 2);
  },
);

test.each([100, 10_000])('two cubes of %i kg that crush one of 1 kg between them keep their momentum', async (mass) => {
  const world = await emptyWorld(weightless);
  const bodies = [
    world.addBody({ shape: cube, mass, position: [-1.3, 0, 0], velocity: [4, 0, 0] }),
    world.addBody({ shape: cube, mass: 1 }),
    world.addBody({ shape: cube, mass, position: [1, 0, 0] }),
  ];
  run(world, 1, () => {
    const momentum = bodies.reduce((sum, body) => sum.addScaledVector(velocityOf(body), body.mass), new Vector3());
    expect(momentum.divideScalar(mass).distanceTo(new Vector3(4, 0, 0))).toBeLessThan(0.001);
  });
  expect(positionOf(bodies[2]).x - positionOf(bodies[0]).x).toBeGreaterThan(1.998);
});

describe('the substeps of an island', () => {
  /** A contact is a spring that is tuned to the substep, so a lone cube's sag shows how many it takes. */
  async function sagOfLoneCube(options, addOthers) {
    const { world } = await flooredWorld({ ...awake, ...options });
    const lone = world.addBody({ shape: cube, position: [5, 0.5, 0] });
    addOthers?.(world);
    run(world, 1);
    return 0.5 - positionOf(lone).y;
  }

  test('are at least `substeps`: twice as many give a quarter of the sag', async () => {
    expect((await sagOfLoneCube({ substeps: 8 })) / (await sagOfLoneCube())).toBeCloseTo(1 / 4, 1);
  });

  test('do not rise because another island needs more', async () => {
    const addHeavyOnLight = (world) =>
      [1, 10_000].map((mass, i) => world.addBody({ shape: cube, mass, position: [0, i + 0.5, 0] }));
    expect(await sagOfLoneCube({}, addHeavyOnLight)).toBe(await sagOfLoneCube());
  });
});

test('a cube that is made a thousand times heavier does not sink into the one below', async () => {
  const { world } = await flooredWorld(awake);
  const [, top] = times(2, (i) => world.addBody({ shape: cube, mass: 10, position: [0, i + 0.5, 0] }));
  run(world, 0.6);
  top.setMass({ mass: 10_000 });
  run(world, 1, () => expect(1.5 - positionOf(top).y).toBeLessThan(0.01));
});

test('the floor bears the true weight of a heavy cube on a light one', async () => {
  const { world, floor } = await flooredWorld(awake);
  world.addBody({ shape: cube, mass: 2, position: [0, 0.5, 0] });
  world.addBody({ shape: cube, mass: 5000, position: [0, 1.5, 0] });
  run(world, 3);
  const [{ impulse }] = floor.getContacts();
  expect(impulse / (5002 * g * world.timestep)).toBeCloseTo(1, 2);
});

test.each([
  ['12 cubes of 1 cm', 12, box(0.01, 0.01, 0.01), 0.01, 0.01, 0.01],
  ['15 cubes of 7 cm', 15, box(0.07, 0.07, 0.07), 0.07, 0.07, 0.01],
  ['100 cubes of 1 m', 100, cube, 1, 1, 0.01],
  ['20 cubes of 10 m', 20, box(10, 10, 10), 10, 10, 0.01],
  ['16 coins', 16, cylinder(0.013, 0.0022), 0.026, 0.0022, 0.03],
  ['30 coins', 30, cylinder(0.012, 0.002), 0.024, 0.002, 0.03],
  ['12 planks', 12, box(0.15, 0.02, 0.6), 0.15, 0.02, 0.03],
])('an awake stack of %s keeps its height', async (_, count, shape, width, height, mostLost) => {
  const { world } = await flooredWorld(awake);
  const { between } = seeded(count);
  const aside = () => width * between(-0.005, 0.005);
  const stack = times(count, (i) => world.addBody({ shape, position: [aside(), (i + 0.5) * height, aside()] }));
  run(world, 15);
  expect(Math.abs(positionOf(stack.at(-1)).y / ((count - 0.5) * height) - 1)).toBeLessThan(mostLost);
});

test('an awake tower of 54 blocks, each 7.5 cm long, stands and loses under 1% of its height', async () => {
  const { world } = await flooredWorld(awake);
  const [length, height, width] = [0.075, 0.015, 0.024];
  const layers = times(18, (layer) =>
    [-0.025, 0, 0.025].map((aside) => {
      const y = (layer + 0.5) * height;
      return layer % 2
        ? world.addBody({ shape: box(width, height, length), position: [aside, y, 0] })
        : world.addBody({ shape: box(length, height, width), position: [0, y, aside] });
    }),
  );
  const top = layers.at(-1)[1];
  const start = positionOf(top);
  run(world, 15);
  expect(positionOf(top).distanceTo(start)).toBeLessThan(0.01 * start.y);
});
