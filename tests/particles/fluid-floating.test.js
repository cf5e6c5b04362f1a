import { heightfield, triangleMesh } from '@engine/bvh';
import { box, capsule, cone, convexHull, cylinder, plane, sphere } from '@engine/core';
import { addFluid } from '@engine/particles';
import { BoxGeometry, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import {
  addTank,
  emptyWorld,
  g,
  meanVelocityOf,
  positionOf,
  run,
  seeded,
  sheet,
  times,
  velocityOf,
} from './support.js';

// Lengths are in spacings, unless they are multiplied by `s`.
const [width, depth] = [9, 6];
const floors = {
  box: () => ({ shape: box(40, 1, 40), position: [0, -0.5, 0] }),
  plane: () => ({ shape: plane() }),
  mesh: () => ({ shape: triangleMesh(sheet(8, 8, 16, 16)) }),
  heightfield: () => ({ shape: heightfield({ heights: times(81, () => 0), columns: 9, rows: 9, width: 8, depth: 8 }) }),
};

/** Each gives a shape of width w and height h, its volume, and the share of that below a share t of its height. */
const solids = {
  box: (w, h) => [box(w, h, w), w * w * h, (t) => t],
  hull: (w, h) => [convexHull(new BoxGeometry(w, h, w).attributes.position.array), w * w * h, (t) => t],
  cylinder: (w, h) => [cylinder(w / 2, h), (Math.PI / 4) * w * w * h, (t) => t],
  cone: (w, h) => [cone(w / 2, h), (Math.PI / 12) * w * w * h, (t) => 1 - (1 - t) ** 3],
  sphere: (_, h) => [sphere(h / 2), (Math.PI / 6) * h ** 3, (t) => t * t * (3 - 2 * t)],
};

async function tank({ s = 0.1, floor = 'box', ...options } = {}) {
  const world = await emptyWorld();
  addTank(world, width * s, width * s).remove();
  world.addBody({ type: 'static', ...floors[floor]() });
  const fluid = addFluid(world, { spacing: s, ...options });
  const fill = () => fluid.fill({ min: [0, 0, 0], max: [width * s, depth * s, width * s] });
  const levelWith = (displaced) => (fluid.count * s ** 3 + displaced) / (width * s) ** 2;
  return { world, fluid, fill, levelWith, middle: (y) => [(width * s) / 2, y, (width * s) / 2] };
}

/** Returns the seconds that the fluid takes to fall asleep, or Infinity. */
function runUntilAsleep(world, fluid, limit) {
  for (let seconds = 1; seconds <= limit; seconds++) {
    run(world, 1);
    if (fluid.isSleeping) return seconds;
  }
  return Infinity;
}

describe('a body that lies on the floor as the tank is filled', () => {
  const { between } = seeded(27);
  const cases = times(process.env.ENGINE_LONG ? 120 : 12, (i) => {
    const w = [between(0.1, 1), between(1, 2.5), between(2.5, 5)][i % 3];
    return {
      kind: Object.keys(solids)[i % 5],
      floor: Object.keys(floors)[i % 4],
      s: [0.1, 0.04, 0.3][Math.floor(i / 3) % 3],
      w,
      h: w * between(0.15, 0.5),
      share: i % 7 < 5 ? between(0.05, 0.9) : between(1.15, 4),
    };
  });

  test.each(cases)('floats or stays: a $kind $w wide, of relative density $share, on a $floor', async (each) => {
    const { kind, floor, s, w, share } = each;
    const h = (kind === 'sphere' ? w : each.h) * s;
    const { world, fluid, fill, levelWith, middle } = await tank({ s, floor });
    const [shape, volume, shareBelow] = solids[kind](w * s, h);
    const lockRotation = kind === 'cone' ? 'xyz' : undefined;
    const body = world.addBody({ shape, density: 1000 * share, lockRotation, position: middle(h / 2) });
    run(world, 1);
    fill();
    expect(runUntilAsleep(world, fluid, 40)).toBeLessThan(Infinity);
    const bottom = positionOf(body).y - h / 2;
    if (share > 1) return expect(Math.abs(bottom) / s).toBeLessThan(0.05);
    const draught = (h * times(1000, (i) => i).find((i) => shareBelow(i / 1000) >= share)) / 1000;
    expect(Math.abs(levelWith(share * volume) - draught - bottom) / s).toBeLessThan(0.25);
  });
});

test('a raft in a corner rises with water that is poured in slowly', async () => {
  const { world, fluid, levelWith } = await tank();
  const raft = world.addBody({ shape: box(0.5, 0.2, 0.5), density: 400, position: [0.25, 0.1, 0.25] });
  for (const seconds of [3, 3]) {
    run(world, seconds, () => fluid.emit({ position: [0.8, 0.6, 0.8] }));
    expect(Math.abs(positionOf(raft).y - 0.02 - levelWith(0.02))).toBeLessThan(0.05);
  }
});

test.each([
  ['a block that is only just heavier than water', box(0.4, 0.2, 0.4), 1150, 0.1],
  ['a thin plate', box(0.5, 0.02, 0.5), 2500, 0.01],
  ['a pebble', sphere(0.01), 2500, 0.01],
  ['a rod', capsule(0.02, 0.5), 7800, 0.02],
])('%s sinks to the floor', async (_, shape, density, height) => {
  const { world, fill, middle } = await tank();
  fill();
  const quaternion = density < 7800 ? [0, 0, 0, 1] : [0, 0, Math.SQRT1_2, Math.SQRT1_2];
  const body = world.addBody({ shape, density, quaternion, position: middle(0.75) });
  run(world, 6);
  expect(positionOf(body).y).toBeCloseTo(height, 2);
});

test.each([0.05, 0.5])('in a plane, a box of %s m rises from the floor and floats', async (side) => {
  const world = await emptyWorld();
  addTank(world, 1.2, 1);
  const [shape, position] = [box(side, side / 2, side), [0.6, side / 4, 0.5]];
  const body = world.addBody({ shape, density: 500, lockPosition: 'z', lockRotation: 'xy', position });
  const fluid = addFluid(world, { spacing: 0.1, plane: 'xy', thickness: side });
  fluid.fill({ min: [0, 0, 0], max: [1.2, 0.7, 1] });
  run(world, 8);
  expect(Math.abs(positionOf(body).y - (fluid.count * 0.01 + side ** 2 / 4) / 1.2)).toBeLessThan(0.025);
});

test('a boat whose planks would sink rises with the water', async () => {
  const { world, fluid } = await tank({ s: 0.1 });
  const sides = [-0.24, 0.24].flatMap((at) => [
    { shape: box(0.02, 0.3, 0.5), offset: [at, 0.15, 0] },
    { shape: box(0.5, 0.3, 0.02), offset: [0, 0.15, at] },
  ]);
  const colliders = [{ shape: box(0.5, 0.02, 0.5), offset: [0, 0.01, 0] }, ...sides];
  const boat = world.addBody({ colliders, mass: 25, lockRotation: 'xyz', position: [0.3, 0, 0.3] });
  run(world, 6, () => fluid.emit({ position: [0.8, 0.6, 0.8] }));
  run(world, 2);
  expect(Math.abs((fluid.count / 1000 + 0.025) / 0.81 - 0.1 - positionOf(boat).y)).toBeLessThan(0.03);
});

test('a cork outside a thin wall is not lifted by the water behind it', async () => {
  const world = await emptyWorld();
  world.addBody({ type: 'static', shape: plane() });
  world.addBody({ type: 'static', shape: triangleMesh(new BoxGeometry(0.6, 2, 0.6)), position: [0.3, 1, 0.3] });
  addFluid(world, { spacing: 0.1 }).fill({ min: [0, 0, 0], max: [0.6, 0.5, 0.6] });
  const cork = world.addBody({ shape: sphere(0.02), density: 200, position: [-0.03, 0.02, 0.3] });
  run(world, 2);
  expect(positionOf(cork).distanceTo(new Vector3(-0.03, 0.02, 0.3))).toBeLessThan(0.002);
});

test.each([
  [0.1, 300],
  [0.15, 3000],
  [0.3, 500],
])('a falling blob and a cube of %s m and density %s in it keep their momentum', async (side, density) => {
  const world = await emptyWorld();
  const body = world.addBody({ shape: box(side, side, side), density, linearDamping: 0, velocity: [1, 0, 0] });
  const fluid = addFluid(world, { spacing: 0.1 });
  fluid.fill({ min: [-0.35, -0.35, -0.35], max: [0.35, 0.35, 0.35] });
  run(world, 0.5);
  const before = velocityOf(body);
  const flow = meanVelocityOf(world, fluid);
  const mean = before.add(velocityOf(body)).divideScalar(2);
  const mass = density * side ** 3;
  expect(mean.x).toBeLessThan(0.8);
  expect((fluid.count * flow.x) / mass + mean.x).toBeCloseTo(1, 1);
  const fall = -(fluid.count * flow.y + mass * mean.y) / (fluid.count + mass);
  expect(Math.abs(fall / g - 0.5 - world.timestep / 2)).toBeLessThan(world.timestep / 2);
});

test('a pool with many things afloat falls asleep, and they drop when it is drained', async () => {
  const { world, fluid, fill } = await tank();
  const { between, rotation } = seeded(3);
  fill();
  const bodies = times(9, (i) => {
    const side = i % 4 === 0 ? 0.22 : between(0.03, 0.15);
    const position = [0.15 + 0.3 * (i % 3), 0.85, 0.15 + 0.3 * Math.floor(i / 3)];
    return world.addBody({
      shape: box(side, side / 2, side),
      density: between(200, 800),
      position,
      quaternion: rotation(),
    });
  });
  expect(runUntilAsleep(world, fluid, 30)).toBeLessThan(Infinity);
  for (const body of bodies) expect(Math.abs(positionOf(body).y - 0.6)).toBeLessThan(0.08);
  fluid.drain({ min: [-1, -1, -1], max: [2, 2, 2] });
  run(world, 1);
  for (const body of bodies) expect(positionOf(body).y).toBeLessThan(0.3);
});
