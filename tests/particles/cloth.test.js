import { existsSync } from 'node:fs';
import { addScenery, heightfield, triangleMesh } from '@engine/bvh';
import { box, capsule, cone, convexHull, cylinder, plane, sphere } from '@engine/core';
import { readGLTF } from '@engine/gltf/node';
import { addCloth, addRope } from '@engine/particles';
import { Box3, CircleGeometry, Mesh, PlaneGeometry, SphereGeometry, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import {
  addFloor,
  centreOf,
  cornersOf,
  emptyWorld,
  firstRow,
  g,
  highestOf,
  least,
  levelSheet,
  line,
  lowestOf,
  meanVelocityOf,
  most,
  pointOf,
  pointsOf,
  positionOf,
  run,
  sceneWorld,
  times,
  turnAbout,
  velocityOf,
  weightless,
} from './support.js';

describe('cloth drapes', () => {
  test('over a sphere, a thickness away, and falls asleep there', async () => {
    const world = await emptyWorld();
    const centre = new Vector3(0, 2, 0);
    world.addBody({ type: 'static', shape: sphere(0.5), position: centre });
    const cloth = addCloth(world, levelSheet(2, 24, 3.5), { thickness: 0.03 });
    run(world, 2, () => expect(least(pointsOf(cloth), (point) => point.distanceTo(centre))).toBeGreaterThan(0.528));
    expect(highestOf(cloth)).toBeCloseTo(2.53, 2);
    expect(lowestOf(cloth)).toBeLessThan(1.6);
    run(world, 12);
    expect(cloth.isSleeping).toBe(true);
  });

  const ball = new SphereGeometry(0.4, 24, 16);
  const hill = times(81, (i) => 0.4 - 0.02 * (((i % 9) - 4) ** 2 + (Math.floor(i / 9) - 4) ** 2));
  test.each(
    Object.entries({
      box: { shape: box(0.6, 0.8, 0.6) },
      capsule: { shape: capsule(0.4, 0.5), quaternion: turnAbout([0, 0, 1], Math.PI / 2) },
      cylinder: { shape: cylinder(0.4, 0.8) },
      cone: { shape: cone(0.8, 0.8) },
      ellipsoid: { shape: sphere(0.4), scale: [1.5, 1, 0.8] },
      hull: { shape: convexHull(ball.attributes.position.array, { maxCorners: 255 }) },
      compound: { colliders: [-0.2, 0.2].map((x) => ({ shape: box(0.4, 0.8, 0.6), offset: [x, 0, 0] })) },
      plane: { shape: plane(), position: [0, 0.4, 0] },
      mesh: { shape: triangleMesh(ball), scale: [-1, 1, 1] },
      heightfield: { shape: heightfield({ heights: hill, columns: 9, rows: 9, width: 3, depth: 3 }) },
    }),
  )('over a %s, from a height', async (name, options) => {
    const world = await emptyWorld();
    world.addBody({ type: 'static', ...options });
    const cloth = addCloth(world, levelSheet(1.4, 14, 2));
    run(world, 1.2);
    // The tip of the cone goes between vertices, until the cell is too narrow.
    expect(Math.abs(pointOf(cloth, 7 * 15 + 7).y - 0.42)).toBeLessThan(name === 'cone' ? 0.1 : 0.015);
    expect(least(pointsOf(cloth), (point) => world.closestPoint(point).distance)).toBeGreaterThan(0.015);
  });

  const chair = new URL(
    '../../../shared/data/scenery/monobloc-chair/plastic_monobloc_chair_01_1k.gltf',
    import.meta.url,
  );
  test('over a glTF chair, and no vertex ever crosses a triangle', async ({ skip }) => {
    skip(!existsSync(chair), 'the shared data is not here');
    const world = await sceneWorld();
    const { scene } = await readGLTF(chair);
    const top = new Box3().setFromObject(scene).max.y;
    addScenery(world, scene);
    addFloor(world);
    const cloth = addCloth(world, levelSheet(1.3, 36, top + 0.1));
    let [before, crossings] = [pointsOf(cloth), 0];
    run(world, 1.5, () => {
      const now = pointsOf(cloth);
      for (const [i, point] of now.entries()) {
        const way = point.clone().sub(before[i]);
        if (way.length() > 0 && world.castRay(before[i], way, { maxDistance: way.length() })) crossings++;
      }
      before = now;
    });
    expect(crossings).toBe(0);
    expect(highestOf(cloth)).toBeGreaterThan(top);
    expect(lowestOf(cloth)).toBeLessThan(top / 2);
    expect(least(before, (point) => world.closestPoint(point).distance)).toBeGreaterThan(0.009);
  });

  test('on one thin triangle after a fall at 30 m/s', async () => {
    const world = await emptyWorld();
    world.addBody({ type: 'static', shape: triangleMesh({ positions: [-9, 0, -5, 0, 0, 9, 9, 0, -5] }) });
    const cloth = addCloth(world, levelSheet(1, 4, 46));
    run(world, 4);
    expect(lowestOf(cloth)).toBeCloseTo(0.02, 3);
  });
});

describe('a hammock', () => {
  test.each([0.1, 10, 125])('holds a box of %s kg, and they fall asleep together', async (mass) => {
    const world = await emptyWorld();
    const cloth = addCloth(world, levelSheet(2, 16), { pinned: cornersOf(16) });
    const crate = world.addBody({ shape: box(0.5, 0.5, 0.5), mass, position: [0.03, 0.8, 0] });
    run(world, 10, () => expect(positionOf(crate).y).toBeLessThan(0.8));
    expect(positionOf(crate).y).toBeGreaterThan(-0.1);
    expect(lowestOf(cloth)).toBeLessThan(positionOf(crate).y - 0.25);
    expect([crate.isSleeping, cloth.isSleeping]).toEqual([true, true]);

    cloth.remove();
    run(world, 0.5);
    expect(velocityOf(crate).y).toBeCloseTo(-g / 2, 2);
  });

  test.each([50, 125, 300])('falls asleep under %s kg wherever that lands, though taut cloth jitters', async (mass) => {
    for (const x of [0.04, 0.05, 0.06]) {
      const world = await emptyWorld();
      const cloth = addCloth(world, levelSheet(2, 16), { pinned: cornersOf(16) });
      const crate = world.addBody({ shape: box(0.5, 0.5, 0.5), mass, position: [x, 0.8, x - 0.03] });
      run(world, 10);
      expect([crate.isSleeping, cloth.isSleeping]).toEqual([true, true]);
    }
  });
});

describe('hanging cloth', () => {
  test.each([15, 16, 18, 31, 32, 41])('falls asleep by its corners, with %s cells a side', async (cells) => {
    const world = await emptyWorld();
    const cloth = addCloth(world, levelSheet(2, cells), { pinned: cornersOf(cells) });
    run(world, 10);
    expect(cloth.isSleeping).toBe(true);
  });

  test.each([
    ['its edge', firstRow(60)],
    ['two corners', [0, 60]],
  ])('stays within two per cent of its length when it swings down from %s, even in two substeps', async (_, pinned) => {
    const world = await emptyWorld();
    const cloth = addCloth(world, levelSheet(3, 60), { pinned, substeps: 2 });
    const rest = pointsOf(cloth);
    const pins = pinned.map((vertex) => rest[vertex]);
    const reachOf = (point) => least(pins, (pin) => pin.distanceTo(point));
    const reaches = rest.map(reachOf);
    for (let i = 0; i < 8; i++) {
      run(world, 0.25);
      const now = pointsOf(cloth);
      expect(most([...now.keys()], (j) => reachOf(now[j]) / (reaches[j] || 1))).toBeLessThan(1.02);
    }
    expect(lowestOf(cloth)).toBeLessThan(-2.5);
  });

  test('is measured along itself, so a coiled rope unwinds to its whole length', async () => {
    const world = await emptyWorld();
    const coil = times(41, (i) => new Vector3(0.2 * Math.cos(i / 2), 0, 0.2 * Math.sin(i / 2)));
    const rope = addRope(world, coil, { pinned: [0], bendStiffness: 0, damping: 3 });
    run(world, 5);
    expect(-lowestOf(rope) / (40 * coil[0].distanceTo(coil[1]))).toBeCloseTo(1, 2);
  });

  test.each([
    [1 / 30, undefined],
    [1 / 240, undefined],
    [1 / 60, 5],
    [1 / 60, 40],
  ])('stretches as its stiffness says, at a step of %f s and %s substeps', async (timestep, substeps) => {
    const world = await emptyWorld({ timestep, sleep: false });
    const options = { pinned: [0], mass: 1, stretchStiffness: 25, bendStiffness: 0, damping: 8, substeps };
    const rope = addRope(world, line(10, [0, -2, 0]), options);
    run(world, 5);
    // A bar under its own weight gains m g L / 2 E A.
    expect((-lowestOf(rope) - 2) / (g / 25)).toBeCloseTo(1, 1.4);
  });

  test('droops less the stiffer it is to bend', async () => {
    const droops = [];
    for (const bendStiffness of [0, 10, 1000]) {
      const world = await emptyWorld();
      const cloth = addCloth(world, levelSheet(0.3, 6), { pinned: times(14, (i) => i), bendStiffness, damping: 8 });
      run(world, 2);
      droops.push(pointOf(cloth, 45).z);
    }
    expect(droops[1]).toBeGreaterThan(droops[0] + 0.01);
    expect(droops[2]).toBeGreaterThan(droops[1] + 0.01);
  });

  test('can be a fan with a hub of 500 spokes', async () => {
    const world = await emptyWorld();
    const cloth = addCloth(world, new Mesh(new CircleGeometry(1, 500).rotateX(-Math.PI / 2)), { pinned: [0] });
    run(world, 0.5);
    expect(most(pointsOf(cloth), (point) => point.length())).toBeCloseTo(1, 3);
  });
});

describe('a pin', () => {
  test('arrives where it is moved in one step, wakes the cloth, and lets go', async () => {
    const world = await emptyWorld();
    const rope = addRope(world, line(10, [0, -1, 0]), { pinned: [0] });
    run(world, 1);
    expect(rope.isSleeping).toBe(true);
    rope.movePin(0, [0.1, 0.2, 0]);
    world.fixedStep();
    expect(pointOf(rope, 0).distanceTo(new Vector3(0.1, 0.2, 0))).toBeLessThan(1e-6);
    expect(pointOf(rope, 10).y).toBeGreaterThan(-0.81);
    rope.unpin(0);
    run(world, 5);
    expect(highestOf(rope)).toBeLessThan(-10);
  });

  test('turns and moves with a kinematic body, and lets go when that is removed', async () => {
    const world = await emptyWorld();
    const holder = world.addBody({ type: 'kinematic', position: [0, 0, -1], quaternion: turnAbout([1, 2, 3], 1) });
    const cloth = addCloth(world, levelSheet(2, 8));
    cloth.pin(firstRow(8), holder);
    holder.setVelocity([3, 0, 0]);
    holder.setAngularVelocity([0, Math.PI / 4, 0]);
    run(world, 2);
    expect(pointOf(cloth, 8).distanceTo(new Vector3(6, 0, -2))).toBeLessThan(1e-3);
    holder.remove();
    world.addBody({ type: 'kinematic' });
    run(world, 2);
    expect(highestOf(cloth)).toBeLessThan(-10);
  });

  test.each([0.5, 500])('lets a light rope swing a weight of %s kg with the period of a pendulum', async (mass) => {
    const world = await emptyWorld({ sleep: false });
    const end = [2 * Math.sin(0.2), -2 * Math.cos(0.2), 0];
    const rope = addRope(world, line(20, end), { pinned: [0], mass: 0.01, collidesWith: [] });
    const weight = world.addBody({ shape: sphere(0.05), mass, position: end });
    rope.pin(20, weight);
    run(world, 2 * Math.PI * Math.sqrt(2 / g), () => expect(positionOf(weight).length()).toBeCloseTo(2, 2));
    expect(positionOf(weight).x / end[0]).toBeCloseTo(1, 1);
  });
});

describe('momentum is kept', () => {
  test.each(['hits', 'tows'])('when a ball %s loose cloth', async (how) => {
    const world = await emptyWorld({ ...weightless, sleep: false });
    const cloth = addCloth(world, levelSheet(1, 16), { mass: 2 });
    const ball = world.addBody({
      shape: sphere(0.2),
      mass: 1,
      position: [0, 0.4, 0],
      velocity: [0, how === 'hits' ? -3 : 3, 0],
    });
    if (how === 'tows') cloth.pin(8 * 17 + 8, ball);
    const momentum = velocityOf(ball).y;
    run(world, 1);
    // Each vertex has a third of the mass of its triangles.
    const corners = new PlaneGeometry(1, 1, 16, 16).index.array;
    const centre = () => centreOf(Array.from(corners, (vertex) => pointOf(cloth, vertex)));
    const [before, ballBefore] = [centre(), positionOf(ball)];
    run(world, 0.5);
    const [clothSpeed, ballSpeed] = [centre().sub(before).y / 0.5, positionOf(ball).sub(ballBefore).y / 0.5];
    expect(clothSpeed / momentum).toBeGreaterThan(0.25);
    expect((2 * clothSpeed + ballSpeed) / momentum).toBeCloseTo(1, 1.5);
  });
});

describe('air', () => {
  test('is absent by default, and brings a level sheet down at its terminal speed', async () => {
    const world = await emptyWorld();
    const [plain, aired] = [undefined, [0, 0, 0]].map((wind) => addCloth(world, levelSheet(1, 4), { wind }));
    run(world, 1);
    expect(-lowestOf(plain)).toBeCloseTo(g / 2, 1);
    // 0.3 kg/m² against a drag of 0.74 v².
    expect(-meanVelocityOf(world, aired).y / Math.sqrt((0.3 * g) / 0.74)).toBeCloseTo(1, 0.8);
  });

  test('wakes a flag and flies it downwind', async () => {
    const world = await emptyWorld();
    const flag = addCloth(world, new Mesh(new PlaneGeometry(1.5, 1, 12, 8)), {
      pinned: times(9, (row) => 13 * row),
      damping: 5,
    });
    run(world, 10);
    expect(flag.isSleeping).toBe(true);
    flag.setWind([0, 0, 15]);
    run(world, 3);
    expect(pointOf(flag, 4 * 13 + 12).z).toBeGreaterThan(1.1);
  });
});

test.each([0.2, 0.8])('cloth with a friction of %s slides down a slope as Coulomb says', async (friction) => {
  const angle = 0.5;
  const world = await emptyWorld({ gravity: [g * Math.sin(angle), -g * Math.cos(angle), 0] });
  const tiles = new PlaneGeometry(8, 2, 32, 8).rotateX(-Math.PI / 2);
  world.addBody({ type: 'static', shape: triangleMesh(tiles), friction });
  const cloth = addCloth(world, levelSheet(0.5, 5, 0.02), { friction });
  run(world, 1);
  const acceleration = Math.max(g * (Math.sin(angle) - friction * Math.cos(angle)), 0);
  expect(centreOf(pointsOf(cloth)).x).toBeCloseTo(acceleration / 2, 1.7);
});

test.each([true, false])(
  'a patch lands on another of the same cloth only with selfCollision: %s',
  async (selfCollision) => {
    const world = await emptyWorld();
    const parts = [new PlaneGeometry(1, 1, 16, 16), new PlaneGeometry(0.5, 0.5, 8, 8).translate(0.02, 0.03, 0.4)];
    const positions = parts.flatMap((part) => [...part.rotateX(-Math.PI / 2).attributes.position.array]);
    const indices = parts.flatMap((part, i) => [...part.index.array].map((index) => index + i * 17 * 17));
    const pinned = times(17 * 17, (i) => i).filter((i) => i % 17 === 0 || i % 17 === 16);
    const cloth = addCloth(world, { positions, indices }, { pinned, selfCollision });
    run(world, 1.5);
    expect(lowestOf(cloth) > -0.2).toBe(selfCollision);
  },
);

test('sleeping cloth wakes when a body comes near and when its support goes, and meets only its layers', async () => {
  const world = await emptyWorld();
  const table = addFloor(world);
  world.addBody({ type: 'static', shape: box(2, 0.1, 2), position: [0, 0.2, 0], groups: ['ghost'] });
  world.addBody({ type: 'static', shape: box(2, 0.1, 2), position: [0, 0.3, 0], sensor: true });
  const cloth = addCloth(world, levelSheet(1, 8, 0.5), { ignores: ['ghost'] });
  run(world, 1.5);
  expect([cloth.isSleeping, highestOf(cloth) < 0.03]).toEqual([true, true]);

  const plough = world.addBody({ type: 'kinematic', shape: box(0.2, 1, 2), position: [-2, 0, 0], velocity: [2, 0, 0] });
  run(world, 0.5);
  expect(cloth.isSleeping).toBe(true);
  run(world, 0.5);
  expect(least(pointsOf(cloth), ({ x }) => x)).toBeGreaterThan(0.11);
  plough.remove();
  run(world, 6);
  expect(cloth.isSleeping).toBe(true);
  table.remove();
  run(world, 1);
  expect(highestOf(cloth)).toBeLessThan(-4);
});

test('cloth hangs the same 100 km away and in centimetres', async () => {
  const shapes = [];
  for (const [x, unitsPerMetre] of [
    [0, 1],
    [1e5, 1],
    [0, 100],
  ]) {
    const world = await emptyWorld({ unitsPerMetre });
    world.addBody({ type: 'static', shape: sphere(0.3 * unitsPerMetre), position: [x, -0.5 * unitsPerMetre, 0] });
    const mesh = levelSheet(unitsPerMetre, 8);
    mesh.position.x = x;
    const cloth = addCloth(world, mesh, { pinned: firstRow(8) });
    run(world, 0.5);
    shapes.push(pointsOf(cloth).map(({ y }) => y / unitsPerMetre));
  }
  for (const shape of shapes)
    expect(most([...shape.keys()], (i) => Math.abs(shape[i] - shapes[0][i]))).toBeLessThan(2e-3);
});

test('the short end of a long rope does not fall asleep while it creeps down', async () => {
  const world = await emptyWorld();
  world.addBody({ type: 'static', shape: box(30, 1, 2), position: [-15, 2.48, 0] });
  const points = times(206, (i) => [(i - 200) / 10, 3, 0]);
  const rope = addRope(world, points, { pinned: [0], damping: 60 });
  run(world, 6);
  expect(rope.isSleeping).toBe(true);
  // Its tip comes to hang by the edge, at x = 0.
  expect(pointOf(rope, 205).x).toBeLessThan(0.1);
});

test('a stiff rope that doubles back exactly keeps its fold', async () => {
  const world = await emptyWorld();
  const points = [0, 1, 0].map((x) => [x, 3, 0]);
  const rope = addRope(world, points, { pinned: [0, 1], bendStiffness: 1000 });
  run(world, 5);
  expect(pointOf(rope, 2).y).toBeCloseTo(3, 2);
});
