import { readFileSync } from 'node:fs';
import { addScenery, bake, heightfield, loadBaked, setHeights, triangleMesh } from '@engine/bvh';
import { box, sphere } from '@engine/core';
import { BoxGeometry } from 'three';
import { describe, expect, test } from 'vitest';
import {
  down,
  g,
  meshOf,
  positionOf,
  record,
  run,
  sceneWorld,
  seeded,
  sheet,
  spinOf,
  times,
  velocityOf,
} from './support.js';

// The ground is 40 m by 4 m, in cells of a metre. It is ice up to x = 0, then mud for 2 m, and then tarmac.
const surfaces = [{ friction: 0, userData: 'ice' }, { friction: 0.2, restitution: 0.5 }, { friction: 0.8 }];
const surfaceAt = (x) => (x < 0 ? 0 : x < 2 ? 1 : 2);
const ofCells = times(160, (cell) => surfaceAt((cell % 40) - 19.5));
const ofTriangles = ofCells.flatMap((index) => [index, index]);
const grid = { heights: times(205, () => 0), columns: 41, rows: 5, width: 40, depth: 4 };

function grouped() {
  const geometry = sheet(40, 4, 40, 4);
  for (const [cell, index] of ofCells.entries()) geometry.addGroup(6 * cell, 6, index);
  return geometry;
}

const { attributes, index } = sheet(40, 4, 40, 4);
const mesh = triangleMesh({ positions: attributes.position.array, indices: index.array, surfaceIndices: ofTriangles });
const terrain = heightfield({ ...grid, surfaceIndices: ofCells });
const shapes = {
  'a mesh': mesh,
  'a heightfield': terrain,
  'a mesh with groups': triangleMesh(grouped()),
  'a heightfield with groups': heightfield(grouped()),
  'a baked mesh': loadBaked(await bake(mesh)),
  'a baked heightfield': loadBaked(await bake(terrain)),
};

async function groundOf(shape, options) {
  const world = await sceneWorld(options);
  return { world, ground: world.addBody({ type: 'static', shape, surfaces, frictionCombine: 'min' }) };
}
const addSled = (world, x, speed) =>
  world.addBody({ shape: box(0.4, 0.1, 0.4), friction: 1, position: [x, 0.05, 0.1], velocity: [speed, 0, 0] });

describe.each(Object.entries(shapes))('on %s', (_, shape) => {
  test('hits and contacts say which surface they are on', async () => {
    const { world, ground } = await groundOf(shape);
    const { between } = seeded(1);
    for (let i = 0; i < 50; i++) {
      const from = [between(-4, 6), 1, between(-1.9, 1.9)];
      const hits = [world.castRay(from, down), world.castShape(sphere(0.01), from, down), world.closestPoint(from)];
      expect(hits.map(({ surface }) => surface)).toEqual(times(3, () => surfaceAt(from[0])));
    }
    expect(ground.colliders[0].surfaces[world.castRay([-1, 1, 0], down).surface].userData).toBe('ice');

    const [begins, impacts] = [record(world, 'contactBegin'), record(world, 'impact')];
    const balls = [-3, 1, 5].map((x) => world.addBody({ shape: sphere(0.1), position: [x, 1.1, 0.3] }));
    run(world, 0.5);
    for (const events of [begins, impacts]) expect(events.map(({ surface }) => surface).sort()).toEqual([0, 1, 2]);
    expect(balls[2].getContacts()[0].surface).toBe(2);
    // Only the mud bounces.
    expect(balls.map((ball) => velocityOf(ball).y > 1)).toEqual([false, true, false]);
  });

  test.each(['soft-step', 'xpbd'])(
    'a sled crosses ice and mud with no bump, and stops on tarmac, under %s',
    async (solver) => {
      const { world } = await groundOf(shape, { solver });
      const sled = addSled(world, -5, 8);
      run(world, 2.5, () => {
        expect(Math.abs(positionOf(sled).y - 0.05)).toBeLessThan(1e-3);
        expect(spinOf(sled).setY(0).length()).toBeLessThan(0.1);
        if (positionOf(sled).x < -0.3) expect(velocityOf(sled).x).toBeCloseTo(8, 3);
      });
      // Friction does the work v² / 2 = g Σ μ d. A change of surface is seen up to a step late.
      expect(Math.abs(positionOf(sled).x - (2 + (32 / g - 0.2 * 2) / 0.8))).toBeLessThan(8 * world.timestep);
    },
  );
});

test('a surface that is left out, or that gives no friction, has that of the collider', async () => {
  const world = await sceneWorld();
  world.addBody({ type: 'static', shape: mesh, friction: 0.25, surfaces: [{ restitution: 0.1 }] });
  const sleds = [-10, 10].map((x) => addSled(world, x, 5));
  run(world, 0.5);
  for (const sled of sleds) expect(velocityOf(sled).x).toBeCloseTo(5 - 0.5 * g * 0.5, 1);
});

test('new surfaces wake what sleeps on them, and an edited heightfield keeps its indices', async () => {
  const { world, ground } = await groundOf(terrain, { gravity: [1, -g, 0] });
  const sled = addSled(world, 5, 0);
  setHeights(ground.colliders[0], { column: 21, row: 0, columns: 1, rows: 1, heights: [0.2] });
  run(world, 1);
  expect([sled.isSleeping, world.castRay([1.2, 1, -1.8], down).surface]).toEqual([true, 1]);
  ground.colliders[0].surfaces = times(3, () => ({ friction: 0 }));
  run(world, 1);
  expect(velocityOf(sled).x).toBeCloseTo(1, 2);
});

test('the materials of a level are its surfaces', async () => {
  const world = await sceneWorld();
  addScenery(world, meshOf(grouped()), { surfaces });
  const sled = addSled(world, -15, 5);
  run(world, 1);
  expect([velocityOf(sled).x, world.castRay([3, 1, 0], down).surface]).toEqual([expect.closeTo(5, 3), 2]);
});

test('a flat or convex mesh that is given surfaces keeps its groups', async () => {
  const world = await sceneWorld();
  world.add(meshOf(grouped()), { type: 'static', surfaces });
  world.add(meshOf(new BoxGeometry(2, 2, 2).translate(0, 0, 9)), { type: 'static', surfaces });
  const solid = world.add(meshOf(new BoxGeometry(2, 2, 2)), { type: 'static' });
  // The top of a BoxGeometry is its third group.
  const origins = [
    [-9, 5, 0],
    [9, 5, 0],
    [0, 5, 9],
  ];
  expect(origins.map((origin) => world.castRay(origin, down).surface)).toEqual([0, 2, 2]);
  expect(solid.colliders[0].shape.kind).toBe('box');
});

test.each(['mesh', 'heightfield'])('a %s that was baked as version 1 has no surfaces', async (kind) => {
  const bytes = readFileSync(new URL(`../baking/version-1/${kind}.baked`, import.meta.url));
  const versionOf = (file) => Buffer.from(file).readUint32LE(8);
  expect([bytes, await bake(shapes[`a ${kind}`])].map(versionOf)).toEqual([1, 2]);
  const { world } = await groundOf(loadBaked(bytes));
  expect(world.castRay([2.2, 9, 2.2], down)).toMatchObject({ face: expect.any(Number), surface: undefined });
});

test.each([
  [[0, 1], /surfaceIndices.length.*160, one for each cell.*2/],
  [ofCells.with(7, -1), /surfaceIndices\[7\].*-1/],
  [ofCells.with(7, 0.5), /surfaceIndices\[7\].*0.5/],
])('bad surface indices are refused', (surfaceIndices, message) => {
  expect(() => heightfield({ ...grid, surfaceIndices })).toThrow(message);
});
