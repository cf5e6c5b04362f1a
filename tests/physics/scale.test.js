import { triangleMesh } from '@engine/bvh';
import { box, cylinder, plane, sphere } from '@engine/core';
import { describe, expect, test } from 'vitest';
import { sheet } from '../scenery/support.js';
import { emptyWorld, g, namesOf, positionOf, record, run, seeded, times, velocityOf, weightless } from './support.js';

const floors = {
  box: { shape: box(400, 1, 400), position: [0, -0.5, 0] },
  plane: { shape: plane() },
  mesh: { shape: triangleMesh(sheet(400, 400, 5, 5)) },
};
const sizes = [0.002, 0.01, 0.05, 1];

async function worldOn(floor, options) {
  const world = await emptyWorld(options);
  world.addBody({ type: 'static', ...floors[floor] });
  return world;
}

describe.each(Object.keys(floors))('on a %s', (floor) => {
  test.each([0.0003, 0.003])('a bar %f m thick slides sideways to a stop without rolling', async (thickness) => {
    const world = await worldOn(floor);
    const shape = box(100 * thickness, thickness, 1.5 * thickness);
    const bar = world.addBody({ shape, position: [7, thickness / 2, 3] });
    run(world, 0.2);
    bar.setVelocity([0, 0, 0.3]);
    run(world, 1, () => expect(Math.abs(bar.getQuaternion().x)).toBeLessThan(0.05));
    expect(velocityOf(bar).length()).toBeLessThan(0.001);
  });

  test.each(sizes)('a stack of discs or tiles %f m thick has one contact for each', async (height) => {
    for (const shape of [cylinder(6 * height, height), box(12 * height, height, 12 * height)]) {
      const world = await worldOn(floor, { substeps: 64 });
      const random = seeded(1);
      const aside = () => random.between(-0.1, 0.1) * height;
      times(12, (i) => world.addBody({ shape, position: [aside(), (i + 0.5) * height, aside()], canSleep: false }));
      run(world, 1);
      expect(world.stats.contacts).toBe(12);
    }
  });

  test.each([
    ['coins', cylinder(0.012, 0.002), 0.002],
    ['crates', box(1, 1, 1), 1],
  ])('a stack of 30 %s sleeps in 3 s, and one that is kept awake settles to 30 contacts', async (_, shape, height) => {
    const [world, awake] = [await worldOn(floor), await worldOn(floor, { sleep: false })];
    for (const each of [world, awake]) times(30, (i) => each.addBody({ shape, position: [0, (i + 0.5) * height, 0] }));
    run(world, 3);
    expect(world.awakeCount).toBe(0);
    run(awake, 20);
    run(awake, 1, () => expect(awake.stats.contacts).toBe(30));
  });

  test.each(sizes)('a body of %f m that drops under 1 cm is stopped at the surface', async (size) => {
    const world = await worldOn(floor);
    const random = seeded(2);
    const shapes = [box(size, size, size), sphere(size / 2), cylinder(size, size)];
    const bodies = times(30, (i) =>
      world.addBody({ shape: shapes[i % 3], position: [4 * i - 60, size / 2 + random.between(0, 0.01), 0] }),
    );
    run(world, 0.3, () => {
      for (const body of bodies) expect(positionOf(body).y).toBeGreaterThan(0.4 * size);
    });
  });

  test.each(sizes)('a body of %f m stops touching when it is lifted by a tenth of that', async (size) => {
    const world = await worldOn(floor, weightless);
    const events = record(world, 'contactBegin', 'contactEnd');
    const body = world.addBody({ shape: box(size, size, size), position: [0, size / 2, 0] });
    run(world, 0.1);
    body.setPosition([0, 0.6 * size, 0]);
    run(world, 0.1);
    expect(namesOf(events)).toEqual(['contactBegin', 'contactEnd']);
  });
});

describe.each(sizes)('at %f m', (size) => {
  test.each([false, true])(
    'a blow of a centimetre a step closes the gaps of a row, and no more (asleep: %s)',
    async (asleep) => {
      const world = await emptyWorld(weightless);
      const [first, second] = times(2, (i) =>
        world.addBody({ shape: sphere(size / 2), position: [i * (size + 0.003), 0, 0], asleep }),
      );
      const hammer = world.addBody({ shape: sphere(size / 2), position: [-size - 0.004, 0, 0], mass: 3 * first.mass });
      run(world, 0.1);
      hammer.setVelocity([0.01 / world.timestep, 0, 0]);
      run(world, 0.2, () => {
        expect(positionOf(first).x - positionOf(hammer).x).toBeGreaterThan(0.8 * size);
        expect(positionOf(second).x - positionOf(first).x).toBeGreaterThan(0.8 * size);
      });
      expect(velocityOf(second).x).toBeGreaterThan(0.3);
    },
  );

  test('a sleeper is woken by a static body that cuts a tenth into it, and not by one that leaves from beside it', async () => {
    const world = await worldOn('plane');
    const shape = box(size, size, size);
    const beside = world.addBody({ type: 'static', shape, position: [1.5 * size, size / 2, 0] });
    const sleeper = world.addBody({ shape, position: [0, size / 2, 0], asleep: true });
    beside.remove();
    expect(sleeper.isSleeping).toBe(true);
    world.addBody({ type: 'static', shape, position: [0.9 * size, size / 2, 0] });
    expect(sleeper.isSleeping).toBe(false);
  });

  test('a tile slides over the seams of a floor without a bump', async () => {
    const world = await emptyWorld();
    const width = 10 * size;
    times(40, (i) =>
      world.addBody({
        type: 'static',
        shape: box(width, width, 3 * width),
        position: [i * width, -width / 2, 0],
        friction: 0,
      }),
    );
    const speed = Math.sqrt(g * width);
    const tile = world.addBody({
      shape: box(4 * size, size, 4 * size),
      position: [0, size / 2, 0],
      friction: 0,
      canSleep: false,
    });
    run(world, 0.3);
    tile.setVelocity([speed, 0, 0]);
    run(world, (5 * width) / speed);
    expect(velocityOf(tile).x / speed).toBeCloseTo(1, 2);
  });
});

test('a small body that is added to a world of large ones is seen ahead by them', async () => {
  const world = await emptyWorld(weightless);
  const crate = world.addBody({ shape: box(1, 1, 1), velocity: [0.01 / world.timestep, 0, 0] });
  run(world, 0.5);
  const bead = world.addBody({ shape: sphere(0.002), position: [positionOf(crate).x + 0.505, 0, 0], asleep: true });
  run(world, 0.1, () => expect(positionOf(bead).x - positionOf(crate).x).toBeGreaterThan(0.5015));
});

test('a bead drops into a slot that is a little wider than it', async () => {
  const world = await emptyWorld();
  for (const side of [-1, 1]) world.addBody({ type: 'static', shape: box(1, 1, 1), position: [side * 0.502, -0.5, 0] });
  const bead = world.addBody({ shape: sphere(0.0015), position: [0.001, 0.0015, 0] });
  run(world, 0.5);
  expect(positionOf(bead).y).toBeLessThan(-0.1);
});
