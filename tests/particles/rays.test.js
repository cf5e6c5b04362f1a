import { box, createWorld as createCoreWorld, loadWorld as loadCoreWorld, sphere } from '@engine/core';
import { addCloth, addFluid, addRope, addSoftBody, clothsOf } from '@engine/particles';
import { createWorld } from '@engine/three';
import { BoxGeometry, DoubleSide, Mesh, Raycaster, Vector3 } from 'three';
import { expect, onTestFinished, test } from 'vitest';
import { Dice } from '../robustness/support.js';
import { open, steps } from '../worker/support.js';
import { cornersOf, firstRow, levelSheet, line, pointOf, times } from './support.js';

const down = [0, -1, 0];

async function newWorld(options, create = createWorld) {
  const world = await create(options);
  onTestFinished(() => world.dispose());
  return world;
}

/** Two sheets, at heights of 2 and 1, over a box whose top is at 0. */
function addStack(world) {
  const meshes = [levelSheet(2, 4, 2), levelSheet(2, 4, 1)];
  const upper = addCloth(world, meshes[0], { groups: ['upper'] });
  const lower = addCloth(world, meshes[1]);
  const floor = world.addBody({ type: 'static', shape: box(4, 1, 4), position: [0, -0.5, 0] });
  return { meshes, upper, lower, floor };
}

test.each([
  { unitsPerMetre: 1, x: 0 },
  { unitsPerMetre: 100, x: 0 },
  { unitsPerMetre: 1, x: 300 },
])("rays hit a waving cloth where three.js's Raycaster does, for %o", async ({ unitsPerMetre: units, x }) => {
  const world = await newWorld({ unitsPerMetre: units });
  const mesh = levelSheet(2 * units, 14, 2 * units);
  mesh.material.side = DoubleSide;
  mesh.position.x = x;
  const cloth = addCloth(world, mesh, { pinned: [0, 14], wind: [3 * units, 0, 4 * units] });
  const dice = new Dice();
  dice.seed(1);
  const near = (reach) => new Vector3(...times(3, () => dice.number(-reach, reach) * units));
  let hitCount = 0;
  for (let round = 0; round < 6; round++) {
    world.sync();
    mesh.updateMatrixWorld();
    const rays = times(60, () => {
      const aim = pointOf(cloth, Math.floor(dice.number(0, cloth.count - 0.5))).add(near(0.3));
      const origin = aim.clone().add(near(4));
      return Float32Array.of(...origin, ...aim.sub(origin));
    });
    const batch = world.castRays(Float32Array.from(rays.flatMap((ray) => [...ray])));
    for (const [i, ray] of rays.entries()) {
      const [origin, direction] = [0, 3].map((at) => new Vector3().fromArray(ray, at));
      const [expected] = new Raycaster(origin, direction.clone().normalize()).intersectObject(mesh);
      const hit = world.castRay(origin, direction);
      expect([hit !== null, world.castRayAny(origin, direction)]).toEqual([!!expected, !!expected]);
      expect(batch.distances[i]).toBeCloseTo(hit?.distance ?? Infinity, 3);
      expect(batch.bodyAt(i)).toBe(hit?.body);
      if (!hit) continue;
      hitCount++;
      expect(hit.cloth).toBe(cloth);
      expect(hit.object).toBe(mesh);
      expect(hit.distance / units).toBeCloseTo(expected.distance / units, 3);
      expect(expected.point.distanceTo(hit.point) / units).toBeLessThan(1e-3);
      const normal = expected.face.normal.transformDirection(mesh.matrixWorld);
      expect(normal.dot(hit.normal) * -Math.sign(normal.dot(direction))).toBeCloseTo(1, 3);
      const gaps = [...'abc'].map((corner) => pointOf(cloth, expected.face[corner]).distanceTo(hit.point));
      expect(pointOf(cloth, hit.vertex).distanceTo(hit.point)).toBeCloseTo(Math.min(...gaps), 3);
      expect(world.castRay(hit.point, direction)?.distance ?? Infinity).toBeGreaterThan(1e-5 * units);
    }
    for (let step = 0; step < 15; step++) world.fixedStep();
  }
  expect(hitCount).toBeGreaterThan(200);
});

test('no ray slips through an edge or a vertex, from either side', async () => {
  const world = await newWorld();
  addCloth(world, levelSheet(2, 8, 1));
  for (const x of times(15, (i) => (i - 7) / 8)) {
    for (const z of times(15, (i) => (i - 7) / 8)) {
      expect(world.castRay([x, 3, z], down)).toMatchObject({ distance: expect.closeTo(2), normal: { y: 1 } });
      expect(world.castRay([0, 0, 0], [x, 1, z]).normal.y).toBe(-1);
    }
  }
});

test('hits on cloth and on bodies come in order, and every option applies', async () => {
  const world = await newWorld();
  const { upper, lower, floor } = addStack(world);
  const origin = [0.1, 3, 0.2];
  const nameOf = (hit) => hit && (hit.cloth ?? hit.body);
  const all = world.castRayAll(origin, down);
  expect(all.map(({ distance }) => distance)).toEqual([1, 2, 3].map((each) => expect.closeTo(each)));
  for (const [i, expected] of [upper, lower, floor].entries()) expect(nameOf(all[i])).toBe(expected);

  for (const [options, expected] of [
    [{ maxDistance: 0.9 }, null],
    [{ collidesWith: ['default'] }, lower],
    [{ exclude: upper }, lower],
    [{ exclude: all[0].body }, lower],
    [{ exclude: [lower, upper] }, floor],
    [{ exclude: [lower, floor, upper] }, null],
    [{ filter: (body) => body.cloth !== upper }, lower],
    [{ filter: (body) => !body.cloth }, floor],
  ]) {
    expect(nameOf(world.castRay(origin, down, options))).toBe(expected);
    expect(nameOf(world.castRayAll(origin, down, options)[0] ?? null)).toBe(expected);
    expect(world.castRayAny(origin, down, options)).toBe(expected !== null);
    const body = world.castRays(Float32Array.of(...origin, ...down), options).bodyAt(0);
    expect(body?.cloth ?? body ?? null).toBe(expected);
  }
  expect(nameOf(world.castRay([0, -3, 0], [0, 1, 0]))).toBe(floor);

  const target = {};
  expect(world.castRay(origin, down, undefined, target).vertex).toBe(12);
  expect(world.castRay([0, 0.5, 0], down, undefined, target)).toMatchObject({ cloth: undefined, vertex: undefined });
  expect(world.castRay(origin, down, { filter: () => true }, target).cloth).toBe(upper);
});

test('ropes and fluid are not hit, and shape casts pass cloth', async () => {
  const world = await newWorld();
  addRope(world, line(4, [1, 0, 0]));
  addFluid(world, { spacing: 0.1 }).fill({ min: [-0.2, 0, -0.2], max: [0.2, 0.4, 0.2] });
  expect(world.castRay([0, 3, 0], down)).toBeNull();
  addCloth(world, levelSheet(2, 2, 1));
  expect(world.castShape(sphere(0.1), [0, 3, 0], down)).toBeNull();
});

test("a hit's body reads as a static one, and cannot be changed", async () => {
  const world = await newWorld();
  const { upper, floor } = addStack(world);
  const hash = world.hash();
  const { body, collider, point } = world.castRay([0, 3, 0], down);
  body.applyImpulse([0, 1, 0], point);
  expect([body.type, body.isRemoved, body.userData, floor.cloth]).toEqual(['static', false, undefined, undefined]);
  expect(body.getVelocityAt(point)).toEqual({ x: 0, y: 0, z: 0 });
  expect([collider.groups, collider.friction, collider.shape.kind]).toEqual([['upper'], 0.5, 'triangleMesh']);
  const crate = world.addBody({ shape: box(1, 1, 1), position: [9, 0, 0] });
  for (const misuse of [
    () => body.setPosition([0, 0, 0]),
    () => Object.assign(body, { gravityScale: 2 }),
    () => Object.assign(collider, { density: 1 }),
    () => world.addJoint({ type: 'ball', base: body, body: crate, anchor: point }),
  ]) {
    expect(misuse).toThrow(/stands for cloth/);
  }
  crate.remove();
  expect([...world.bodies()].length).toBe(1);
  expect(world.hash()).toBe(hash);
  body.remove();
  expect([upper.isRemoved, body.isRemoved, collider.isRemoved]).toEqual([true, true, true]);
});

test('the vertex of a hit drags the cloth', async () => {
  const world = await newWorld();
  addCloth(world, levelSheet(2, 8, 1), { pinned: firstRow(8) });
  const { cloth, vertex, point } = world.castRay([0.01, 3, 0.49], down);
  cloth.pin(vertex);
  for (let step = 1; step <= 30; step++) {
    cloth.movePin(vertex, [0, 1 + step / 30, point.z - step / 30]);
    world.fixedStep();
  }
  expect(pointOf(cloth, vertex).distanceTo(new Vector3(0, 2, -0.51))).toBeLessThan(1e-3);
});

test.each([1, 8])('a soft box of %i cells a side is hit, and names a vertex of its mesh nearby', async (cells) => {
  const world = await newWorld();
  const soft = addSoftBody(world, new Mesh(new BoxGeometry(1, 1, 1, cells, cells, cells)));
  for (const [x, z] of [
    [0.4, 0.4],
    [-0.4, 0.35],
    [0.3, -0.45],
  ]) {
    const hit = world.castRay([x, 3, z], down);
    expect(hit.cloth).toBe(soft);
    expect(hit.distance).toBeCloseTo(2.5, 1);
    expect(pointOf(soft, hit.vertex).distanceTo(hit.point)).toBeLessThan(0.25);
  }
  expect(world.castRay([0, 3, 0], down, { exclude: soft })).toBeNull();
});

test('rays follow restored snapshots, and cloth that takes the place of another', async () => {
  const world = await newWorld();
  const heightAt = () => world.castRay([0.1, 9, 0.1], down)?.point.y;
  const empty = world.snapshot();
  const first = addCloth(world, levelSheet(2, 6, 1), { pinned: cornersOf(6) });
  const low = world.snapshot();
  const batch = world.castRays(Float32Array.of(0, 9, 0, ...down));
  expect(heightAt()).toBeCloseTo(1);
  world.restore(empty);
  expect(heightAt()).toBeUndefined();

  const tilted = levelSheet(2, 6, 5);
  tilted.rotation.y = 1;
  const second = addCloth(world, tilted);
  expect(world.castRay([0, 9, 0], down)).toMatchObject({ distance: expect.closeTo(4) });
  expect(batch.bodyAt(0)).toBeUndefined();
  second.remove();
  addCloth(world, levelSheet(40, 6, 3));
  expect(world.castRay([19, 9, 19], down).distance).toBeCloseTo(6);
  world.restore(low);
  expect(heightAt()).toBeCloseTo(1);
  expect(world.castRay([0, 9, 0], down).cloth).toBe(first);
});

test("a loaded world's cloth is hit before anything has asked for it", async () => {
  const world = await newWorld({}, createCoreWorld);
  addStack(world);
  const copy = await newWorld(await world.save(), loadCoreWorld);
  const hit = copy.castRay([0, 3, 0], down);
  expect(hit.distance).toBeCloseTo(1);
  expect(hit.cloth).toBe(clothsOf(copy)[0]);
});

test("a worker world's rays hit cloth, and name it even if it has been replaced since", async () => {
  const [{ world }, plain] = [await open(), await newWorld()];
  const [{ upper, lower }] = [addStack(world), addStack(plain)];
  await Promise.all([steps(world, 10), steps(plain, 10)]);
  const origin = [0.1, 3, 0.2];
  const { distance, vertex } = plain.castRay(origin, down);
  const answers = Promise.all([
    world.castRay(origin, down),
    world.castRayAll(origin, down, { exclude: upper }),
    world.castRayAny(origin, down, { collidesWith: ['upper'] }),
    world.castRays(Float32Array.of(...origin, ...down), { exclude: [upper] }),
  ]);
  upper.remove();
  addCloth(world, levelSheet(1, 1, 7));
  const [hit, all, isHit, batch] = await answers;
  expect([hit.distance, hit.vertex, all.length, isHit]).toEqual([distance, vertex, 2, true]);
  expect(hit.cloth).toBe(upper);
  expect(all[0].cloth).toBe(lower);
  expect(batch.bodyAt(0).cloth).toBe(lower);
});

test('a world whose cloth was removed before it was saved loads, steps and is queried', async () => {
  const world = await newWorld({}, createCoreWorld);
  const { upper, lower } = addStack(world);
  for (const cloth of [upper, lower]) cloth.remove();
  const copy = await newWorld(await world.save(), loadCoreWorld);
  for (const each of [world, copy]) each.fixedStep();
  expect(copy.hash()).toBe(world.hash());
  expect(copy.castRay([0, 3, 0], down).distance).toBeCloseTo(3);
});
