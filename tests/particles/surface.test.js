import { triangleMesh } from '@engine/bvh';
import { box, capsule, cone, convexHull, cylinder, plane, sphere } from '@engine/core';
import { addCloth, addRope, addSoftBody } from '@engine/particles';
import { BoxGeometry, ConeGeometry, Mesh, PlaneGeometry, Ray, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import {
  centreOf,
  crossingsOf,
  emptyWorld,
  highestOf,
  levelSheet,
  line,
  lowestOf,
  pointsOf,
  positionOf,
  rimOf,
  run,
  trianglesOf,
  turnAbout,
  velocityOf,
  weightless,
} from './support.js';

/** Adds cloth that remembers its triangles. */
const addSheet = (world, mesh, options) =>
  Object.assign(addCloth(world, mesh, options), { indices: mesh.geometry.index.array });

/** The height of the cloth over a point of the floor, by three.js. */
function heightAt(cloth, x, z) {
  const ray = new Ray(new Vector3(x, 100, z), new Vector3(0, -1, 0));
  const hits = trianglesOf(cloth).map(({ a, b, c }) => ray.intersectTriangle(a, b, c, false, new Vector3())?.y);
  return Math.max(...hits.map((y) => y ?? -Infinity));
}

describe('cloth catches', () => {
  test.each([
    { cells: 4, radius: 0.005, mass: 0.004, speed: 0 },
    { cells: 4, radius: 0.03, mass: 0.06, speed: 100 },
    { cells: 10, radius: 0.005, mass: 0.004, speed: 40 },
    { cells: 10, radius: 0.03, mass: 0.06, speed: 0 },
    { cells: 10, radius: 0.05, mass: 4, speed: 60 },
    { cells: 24, radius: 0.02, mass: 0.3, speed: 30 },
  ])('a ball of $radius m and $mass kg at $speed m/s, with $cells cells', async ({ cells, radius, mass, speed }) => {
    for (const [x, z] of [
      [0.1, 0.1],
      [0.13, -0.31],
    ]) {
      const world = await emptyWorld();
      const cloth = addSheet(world, levelSheet(2, cells), { pinned: rimOf(cells) });
      const ball = world.addBody({ shape: sphere(radius), mass, position: [x, 0.5 + x, z], velocity: [0, -speed, 0] });
      run(world, speed > 0 ? 0.15 : 0.7, () => {
        const centre = positionOf(ball);
        expect(centre.y).toBeGreaterThan(heightAt(cloth, centre.x, centre.z));
      });
    }
  });

  test.each(Object.entries({ die: box(0.02, 0.02, 0.02), pencil: capsule(0.004, 0.17), coin: cylinder(0.012, 0.002) }))(
    'a %s that is smaller than its cells, and they sleep',
    async (_, shape) => {
      const world = await emptyWorld();
      const cloth = addSheet(world, levelSheet(2, 6), { pinned: rimOf(6) });
      const quaternion = turnAbout([1, 2, 3], 0.3);
      const body = world.addBody({ shape, density: 2000, position: [0.12, 1, 0.2], quaternion });
      run(world, 8);
      const centre = positionOf(body);
      expect(centre.y - heightAt(cloth, centre.x, centre.z)).toBeGreaterThan(0.015);
      expect([body.isSleeping, cloth.isSleeping]).toEqual([true, true]);
    },
  );

  test('a small ball with no loss of momentum, when it is loose', async () => {
    const world = await emptyWorld({ ...weightless, sleep: false });
    const cloth = addSheet(world, levelSheet(1, 5), { mass: 1 });
    const ball = world.addBody({ shape: sphere(0.01), mass: 0.5, position: [0.05, 0.4, 0.02], velocity: [0, -12, 0] });
    run(world, 0.5);
    const centre = () => centreOf(trianglesOf(cloth).map((triangle) => triangle.getMidpoint(new Vector3())));
    const [before, ballBefore] = [centre(), positionOf(ball)];
    run(world, 0.5);
    expect((centre().y - before.y + 0.5 * (positionOf(ball).y - ballBefore.y)) / 0.5).toBeCloseTo(-6, 1);
    expect(velocityOf(ball).y).toBeGreaterThan(-6);
  });

  test('but lets a fast ball pass just beside its edge', async () => {
    const world = await emptyWorld(weightless);
    addCloth(world, levelSheet(2, 4), { pinned: rimOf(4) });
    const ball = world.addBody({ shape: sphere(0.02), position: [1.05, 1, 0.25], velocity: [0, -40, 0] });
    run(world, 0.1);
    expect(velocityOf(ball).distanceTo(new Vector3(0, -40, 0))).toBeLessThan(0.1);
  });
});

describe('nothing pokes through', () => {
  const needle = new ConeGeometry(0.02, 1, 5);
  test.each(
    Object.entries({
      cone: { shape: cone(0.02, 1) },
      pole: { shape: cylinder(0.01, 1) },
      hull: { shape: convexHull(needle.attributes.position.array) },
      mesh: { shape: triangleMesh(needle) },
      rail: { shape: box(3, 1, 0.004) },
      kinematic: { shape: cone(0.02, 1), type: 'kinematic' },
    }),
  )('between the vertices: a %s', async (_, options) => {
    for (const drop of [0.05, 3]) {
      const world = await emptyWorld();
      world.addBody({ type: 'static', position: [0.06, -0.5, 0.11], ...options });
      const cloth = addSheet(world, levelSheet(2, 8, drop));
      run(world, Math.sqrt(drop / 4.9) + 0.5, () => expect(heightAt(cloth, 0.06, 0.11)).toBeGreaterThan(0));
      expect(heightAt(cloth, 0.06, 0.11)).toBeLessThan(0.03);
    }
  });

  test('a rope, which hangs over a wire between two of its points', async () => {
    const world = await emptyWorld();
    world.addBody({ type: 'static', shape: box(0.002, 0.002, 2), position: [1, -0.5, 0] });
    const rope = addRope(world, line(7, [2, 0, 0]));
    run(world, 3);
    expect(highestOf(rope)).toBeGreaterThan(-0.65);
  });

  test('a rug, so a marble stays on top of it', async () => {
    const world = await emptyWorld();
    world.addBody({ type: 'static', shape: triangleMesh(new PlaneGeometry(4, 4).rotateX(-Math.PI / 2)) });
    const rug = addSheet(world, levelSheet(1, 20, 0.02));
    const marble = world.addBody({ shape: sphere(0.008), density: 7800, position: [0.02, 2, 0.03] });
    run(world, 2);
    const centre = positionOf(marble);
    expect(centre.y).toBeGreaterThan(heightAt(rug, centre.x, centre.z));
    expect(lowestOf(rug)).toBeGreaterThan(0);
  });

  test('and a flag that is made through its pole flies all the same', async () => {
    const world = await emptyWorld();
    world.addBody({ type: 'static', shape: cylinder(0.03, 3), position: [-0.75, 0, 0] });
    const pinned = Array.from({ length: 9 }, (_, row) => 13 * row);
    const flag = addCloth(world, new Mesh(new PlaneGeometry(1.5, 1, 12, 8)), { pinned });
    run(world, 10);
    expect(flag.isSleeping).toBe(true);
  });
});

describe('cloth does not pass', () => {
  test.each([
    { cells: 12, fall: 0.5, bendStiffness: 1 },
    { cells: 16, fall: 4, bendStiffness: 0.01 },
  ])('through itself, as $cells cells fall $fall m on their edge', async ({ cells, fall, bendStiffness }) => {
    const world = await emptyWorld();
    world.addBody({ type: 'static', shape: plane() });
    const mesh = new Mesh(new PlaneGeometry(1, 1, cells, cells).rotateX(0.02).rotateZ(0.04));
    mesh.position.y = 0.5 + fall;
    const cloth = addSheet(world, mesh, { bendStiffness });
    for (let i = 0; i < 6; i++) {
      run(world, 0.25);
      expect(crossingsOf([cloth])).toBe(0);
    }
    expect(highestOf(cloth)).toBeLessThan(0.5);
  });

  test.each([
    { lower: 12, upper: 5, fall: 0.2 },
    { lower: 4, upper: 14, fall: 15 },
  ])('through other cloth: $upper cells fall $fall m on $lower, and they sleep', async ({ lower, upper, fall }) => {
    const world = await emptyWorld();
    const net = addSheet(world, levelSheet(2, lower), { pinned: rimOf(lower) });
    const sheet = addSheet(world, levelSheet(1, upper, fall));
    run(world, 8);
    expect(crossingsOf([net, sheet])).toBe(0);
    expect(lowestOf(sheet)).toBeGreaterThan(lowestOf(net));
    expect([net.isSleeping, sheet.isSleeping]).toEqual([true, true]);

    net.remove();
    run(world, 1);
    expect(highestOf(sheet)).toBeLessThan(-4);
  });

  test('through cloth that is asleep, or 100 km out, unless their layers differ', async () => {
    const world = await emptyWorld();
    const sheetAt = (size, y) => levelSheet(size, 6, y).translateX(1e5);
    const net = addCloth(world, sheetAt(2, 0), { pinned: rimOf(6), ignores: ['ghost'] });
    run(world, 3);
    expect(net.isSleeping).toBe(true);
    const [caught, ghost] = [
      addCloth(world, sheetAt(1, 1)),
      addCloth(world, sheetAt(1, 0.5), { groups: ['ghost'], collidesWith: [] }),
    ];
    run(world, 1.5);
    expect([lowestOf(caught) > -0.2, highestOf(ghost) < -5]).toEqual([true, true]);
  });

  test('through a rope, nor a rope through another', async () => {
    const world = await emptyWorld();
    addRope(world, line(5, [3, 0, 0]), { pinned: [0, 5] });
    const across = addRope(
      world,
      line(7, [0, 0, 1.4]).map(([, , z]) => [1.4, 0.5, z - 0.7]),
    );
    const towel = addCloth(world, levelSheet(0.7, 7, 0.3).translateX(2.1));
    run(world, 3);
    expect(Math.min(highestOf(across), highestOf(towel))).toBeGreaterThan(-0.3);
  });

  test('through a soft body, nor one soft body through another', async () => {
    const world = await emptyWorld();
    world.addBody({ type: 'static', shape: plane() });
    const [, upper] = [0.25, 0.9].map((y) =>
      addSoftBody(world, new Mesh(new BoxGeometry(1 - y / 2, 0.5, 1 - y / 2).translate(0, y, 0))),
    );
    const cloth = addCloth(world, levelSheet(0.4, 5, 1.4));
    run(world, 2);
    expect(lowestOf(upper)).toBeGreaterThan(0.42);
    expect(lowestOf(upper)).toBeLessThan(0.53);
    expect(lowestOf(cloth)).toBeGreaterThan(0.9);
  });
});

test.each([2, 5])('a lamp that falls on %d ropes is stopped once, and hangs at their length', async (count) => {
  const world = await emptyWorld();
  const lamp = world.addBody({ shape: sphere(0.1), mass: 5 });
  for (let i = 0; i < count; i++) {
    const [x, z] = [Math.cos, Math.sin].map((f) => f((2 * Math.PI * i) / count));
    const points = line(10, [0.5 * x, 1, 0.5 * z]).map((point) => [point[0] + 0.13 * x, point[1], point[2] + 0.13 * z]);
    addRope(world, points, { pinned: [10] }).pin(0, lamp);
  }
  lamp.setVelocity([0, -3, 0]);
  // Coming back at the speed that it had, it would rise 0.46 m.
  run(world, 4, () => expect(Math.abs(positionOf(lamp).y)).toBeLessThan(0.2));
  expect(Math.abs(positionOf(lamp).y)).toBeLessThan(0.01);
});

test.each([
  { side: 0.2, masses: [1] },
  { side: 0.5, masses: [125] },
  { side: 0.3, masses: [2, 10, 2] },
])('crates of $masses kg rest on a rug, and sleep where they were put', async ({ side, masses }) => {
  const world = await emptyWorld();
  world.addBody({ type: 'static', shape: plane() });
  const rug = addCloth(world, levelSheet(1.2, 12, 0.02));
  const crates = masses.map((mass, i) =>
    world.addBody({ shape: box(side, side, side), mass, position: [0.03, 0.045 + side * (i + 0.5), 0.02] }),
  );
  run(world, 3);
  const { x, y, z } = positionOf(crates[0]);
  expect(Math.hypot(x - 0.03, z - 0.02)).toBeLessThan(0.005);
  // One crate lies a thickness above the rug, and a stack stands on the floor.
  expect(y - side / 2).toBeCloseTo(masses.length > 1 ? 0 : 0.04, 2);
  expect([rug.isSleeping, crates[0].isSleeping]).toEqual([true, true]);
});

test('cloth bears a heavy soft body as it does a rigid one', async () => {
  const world = await emptyWorld();
  const cloth = addCloth(world, levelSheet(2, 10), { pinned: rimOf(10) });
  addSoftBody(world, new Mesh(new BoxGeometry(0.6, 0.6, 0.6).translate(0, 0.33, 0)));
  run(world, 0.6, () => expect(lowestOf(cloth)).toBeGreaterThan(-0.3));
});

test('cloth that is dragged beyond its length comes back calmly when it is let go', async () => {
  const world = await emptyWorld();
  const curtain = addSheet(world, new Mesh(new PlaneGeometry(2, 2, 10, 10)), { pinned: [...Array(11).keys(), 60] });
  for (let step = 1; step <= 60; step++) {
    curtain.movePin(60, [0, 0, step / 30]);
    world.fixedStep();
  }
  curtain.unpin(60);
  // Swinging down from level, it would gain 6 m/s.
  let before = pointsOf(curtain);
  run(world, 1, () => {
    const now = pointsOf(curtain);
    expect(Math.max(...now.map((point, i) => point.distanceTo(before[i]) * 60))).toBeLessThan(9);
    before = now;
  });
  expect(crossingsOf([curtain])).toBe(0);
});

test('cloth that is made through itself, or on top of other cloth, stays calm', async () => {
  const world = await emptyWorld(weightless);
  const parts = [new PlaneGeometry(1, 1, 7, 7), new PlaneGeometry(1, 1, 7, 7).rotateX(1).translate(0.03, 0.02, 0)];
  const positions = parts.flatMap((part) => [...part.attributes.position.array]);
  const indices = parts.flatMap((part, i) => [...part.index.array].map((index) => index + i * 64));
  const cloths = [addCloth(world, { positions, indices }), ...[0, 1].map(() => addCloth(world, levelSheet(1, 6, 5)))];
  const before = cloths.map((cloth) => centreOf(pointsOf(cloth)));
  run(world, 2);
  for (const [i, cloth] of cloths.entries()) expect(centreOf(pointsOf(cloth)).distanceTo(before[i])).toBeLessThan(0.05);
});
