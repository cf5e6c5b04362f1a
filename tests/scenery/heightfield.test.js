import { heightfield, setHeights, toGeometry, triangleMesh } from '@engine/bvh';
import { box, EngineError, sphere } from '@engine/core';
import { PhysicsHelper } from '@engine/three';
import { PlaneGeometry, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import {
  compareRays,
  down,
  hills,
  meshOf,
  namesOf,
  propShapes,
  record,
  run,
  sceneWorld,
  seeded,
  sheet,
  times,
  turnAbout,
} from './support.js';

/** 20 m square, in metre cells. */
const level = { heights: new Float32Array(21 * 21), columns: 21, rows: 21, width: 20, depth: 20 };
/** Open from -2 to 2 each way. */
const pit = times(400, (i) => Math.abs((i % 20) - 9.5) < 2 && Math.abs(Math.floor(i / 20) - 9.5) < 2);
const mound = (height) => ({ column: 9, row: 9, columns: 3, rows: 3, heights: times(9, () => height) });

async function worldOn(source, options) {
  const world = await sceneWorld();
  const ground = world.addBody({ type: 'static', shape: heightfield(source), ...options });
  const heightAt = (x, z) => world.castRay([x, 50, z], down, { filter: (body) => body === ground })?.point.y;
  return { world, ground, collider: ground.colliders[0], heightAt };
}

function randomRays(count, seed) {
  const { between, direction } = seeded(seed);
  return times(count, () => ({
    origin: new Vector3(between(-9, 9), between(-4, 4), between(-9, 9)),
    direction: direction(),
  }));
}

describe('a heightfield', () => {
  test.each([
    [1, 1],
    [2, 7],
    [16, 16],
    [33, 5],
  ])('of %i by %i cells has the triangles of a PlaneGeometry', async (columns, rows) => {
    const geometry = sheet(18, 14, columns, rows, hills);
    const heights = geometry.attributes.position.array.filter((_, i) => i % 3 === 1);
    const placement = { position: [1, 0.5, -2], quaternion: turnAbout([1, 2, 3], 0.5), scale: [-1, 3, 1.2] };
    const source = { heights, columns: columns + 1, rows: rows + 1, width: 18, depth: 14 };
    const { world, collider } = await worldOn(source, placement);
    const mesh = meshOf(geometry, placement);
    mesh.quaternion.copy(placement.quaternion);
    mesh.scale.fromArray(placement.scale);
    const pairs = compareRays(world, mesh, randomRays(200, columns));
    expect(pairs.length).toBeGreaterThan(30);
    for (const { hit, drawn } of pairs) expect(hit.face).toBe(drawn.faceIndex);
    expect([...toGeometry(collider.shape).index.array]).toEqual([...geometry.index.array]);
  });

  test('comes from a displaced plane, lying or standing', () => {
    const lying = sheet(6, 4, 3, 2, hills);
    const standing = new PlaneGeometry(6, 4, 3, 2);
    times(12, (i) => standing.attributes.position.setZ(i, lying.attributes.position.getY(i)));
    for (const source of [lying, standing, { geometry: standing }]) {
      const { array } = toGeometry(heightfield(source)).attributes.position;
      for (const [i, value] of lying.attributes.position.array.entries()) expect(array[i]).toBeCloseTo(value, 6);
    }
  });

  test.each([
    ['RGBA bytes', new Uint8ClampedArray([0, 9, 9, 255, 51, 9, 9, 255, 102, 9, 9, 255, 255, 9, 9, 255])],
    ['16 bits', new Uint16Array([0, 13107, 26214, 65535])],
    ['floats', new Float32Array([0, 0.2, 0.4, 1])],
  ])('comes from an image of %s', (_, data) => {
    const shape = heightfield({
      image: { data, width: 2, height: 2 },
      width: 4,
      depth: 2,
      minHeight: -1,
      maxHeight: 9,
    });
    expect([...toGeometry(shape).attributes.position.array]).toEqual([-2, -1, -1, 2, 1, -1, -2, 3, 1, 2, 9, 1]);
  });

  test('answers every query as the mesh of its triangles does', async () => {
    const { world, collider } = await worldOn({ geometry: sheet(20, 20, 20, 20, hills), holes: pit });
    const twin = await sceneWorld();
    twin.addBody({ type: 'static', shape: triangleMesh(toGeometry(collider)) });
    const shapes = Object.values(propShapes(1));
    for (const [i, { origin, direction }] of randomRays(150, 3).entries()) {
      origin.y = hills(origin.x, origin.z) + 0.2 + Math.abs(origin.y) / 2;
      const shape = shapes[i % shapes.length];
      const [ours, theirs] = [world, twin].map((one) => [
        one.castRay(origin, direction)?.distance ?? -1,
        one.castShape(shape, origin, direction)?.distance ?? -1,
        one.closestPoint(origin).distance,
        one.overlap(shape, origin).length,
      ]);
      for (const [query, value] of ours.entries()) expect(value).toBeCloseTo(theirs[query], 4);
    }
  });

  test('is solid below to queries and sensors', async () => {
    const { world, ground } = await worldOn({ ...level, holes: pit, thickness: 10 });
    const probe = sphere(0.5);
    expect(world.overlap(probe, [5, -3, 5])).toEqual([ground]);
    expect(world.castShape(probe, [5, -3, 5], down).distance).toBe(0);
    expect(world.closestPoint([5, -3, 5]).distance).toBe(0);
    for (const outside of [
      [0, -3, 0],
      [11, -3, 0],
      [5, -11, 5],
    ]) {
      expect(world.overlap(probe, outside)).toEqual([]);
    }

    ground.colliders[0].sensor = true;
    const events = record(world, 'sensorEnter', 'sensorExit');
    world.addBody({ shape: probe, position: [5, 1, 5] });
    run(world, 1.2);
    expect(namesOf(events)).toEqual(['sensorEnter']);
    run(world, 1);
    expect(namesOf(events)).toEqual(['sensorEnter', 'sensorExit']);
  });

  test.each([0.1, 1, 12])('brings up what is buried %f m deep, without throwing it', async (depth) => {
    const { world } = await worldOn(sheet(20, 20, 40, 40, (x) => 0.02 * Math.sin(x)));
    const bodies = Object.values(propShapes(0.5)).map((shape, i) =>
      world.addBody({ shape, position: [2 * i - 5, -depth, 0.3] }),
    );
    run(world, 6, () => expect(Math.max(...bodies.map((body) => body.getPosition().y))).toBeLessThan(0.5));
    for (const body of bodies) expect(body.getPosition().y).toBeGreaterThan(0.09);
  });

  test.each([
    ['crate', 0.25, { shape: box(0.5, 0.5, 0.5) }],
    ['car with its weight to one end', 0.3, { shape: box(1.8, 0.6, 4), centerOfMass: [0, -0.3, 0.3] }],
    [
      'compound',
      0.02,
      { colliders: [{ shape: box(0.4, 0.04, 0.1) }, { shape: box(0.04, 0.4, 0.04), offset: [0.18, 0.2, 0] }] },
    ],
  ])('brings a buried %s straight up, and the way up that it was', async (_, height, options) => {
    const { world } = await worldOn(level);
    const body = world.addBody({ ...options, position: [0.3, -4, 0.2] });
    run(world, 3);
    expect(new Vector3(0.3, height, 0.2).distanceTo(body.getPosition())).toBeLessThan(0.05);
    expect(Math.abs(body.getQuaternion().w)).toBeGreaterThan(0.999);
  });

  test('lets things fall through its holes and off its rim, for good', async () => {
    const { world, heightAt } = await worldOn({ ...level, holes: pit });
    expect([heightAt(1.9, 1.9), heightAt(2.1, 1.9)]).toEqual([undefined, expect.closeTo(0, 4)]);
    const ball = (position, velocity) => world.addBody({ shape: sphere(0.2), position, velocity });
    const fallers = [ball([0, 1, 1], [0, 0, 0]), ball([-3, 0.2, -1], [4, 0, 0]), ball([12, 0.2, 5], [-3, 0, 0])];
    run(world, 4);
    for (const body of fallers) expect(body.getPosition().y).toBeLessThan(-30);
  });

  test('leaves alone a cave under its thickness', async () => {
    const { world } = await worldOn({ ...level, thickness: 1 });
    world.addBody({ type: 'static', shape: box(10, 1, 10), position: [0, -4.5, 0] });
    const crate = world.addBody({ shape: box(1, 1, 1), position: [0, -3, 0] });
    run(world, 2);
    expect(crate.getPosition().y).toBeCloseTo(-3.5, 2);
  });

  test('carries props when it is kinematic', async () => {
    const { world } = await worldOn(level, { type: 'kinematic', velocity: [0, 1, 0] });
    const crate = world.addBody({ shape: box(1, 1, 1), position: [0, 0.5, 0] });
    run(world, 2);
    expect(crate.getPosition().y).toBeCloseTo(2.5, 2);
  });

  test('is outlined by PhysicsHelper, holes and edits too', async () => {
    const { world, collider } = await worldOn(level);
    const helper = new PhysicsHelper(world);
    const triangleCount = () => helper.children.reduce((sum, { geometry }) => sum + geometry.drawRange.count / 6, 0);
    expect(triangleCount()).toBe(800);
    setHeights(collider, { ...mound(0), holes: [1, 1, 0, 1] });
    helper.update();
    expect(triangleCount()).toBe(794);
  });

  test.each([
    [{ heights: times(10, () => 0), columns: 4, rows: 4, width: 3, depth: 3 }, /must be 16, as expected.*got 10/],
    [{ ...level, heights: times(441, (i) => (i === 7 ? NaN : 0)) }, /heights\[7\].*NaN/],
    [{ ...level, columns: 1 }, /columns/],
    [{ ...level, columns: 1e5, rows: 1e5 }, /at most/],
    [{ ...level, width: 0 }, /width/],
    [{ ...level, thickness: -1 }, /thickness/],
    [{ ...level, holes: [true] }, /holes.length must be 400/],
    [{ ...level, colums: 3 }, /Did you mean 'columns'/],
    [{ image: { width: 2, height: 2 }, width: 1, depth: 1 }, /getImageData/],
    [sheet(2, 2).toNonIndexed(), /PlaneGeometry/],
    [sheet(2, 2).rotateY(0.3), /triangleMesh/],
    [null, /source/],
  ])('refuses bad source %#', (source, message) => {
    expect(() => heightfield(source)).toThrow(EngineError);
    expect(() => heightfield(source)).toThrow(message);
  });
});

describe('setHeights', () => {
  test('gives the surface that a new heightfield would have', async () => {
    const geometry = sheet(20, 20, 20, 13, hills);
    const { world, collider } = await worldOn(geometry);
    const { between } = seeded(2);
    const below = (limit) => Math.floor(between(0, limit));
    for (let edit = 0; edit < 12; edit++) {
      const [column, row] = [below(21), below(14)];
      const [columns, rows] = [1 + below(21 - column), 1 + below(14 - row)];
      const heights = times(columns * rows, () => between(-3, 3));
      setHeights(collider, { column, row, columns, rows, heights });
      for (const [i, height] of heights.entries()) {
        geometry.attributes.position.setY((row + Math.floor(i / columns)) * 21 + column + (i % columns), height);
      }
      geometry.computeBoundingSphere();
      compareRays(world, meshOf(geometry), randomRays(40, edit + 1));
    }
    expect(toGeometry(collider).attributes.position.array).toEqual(
      toGeometry(heightfield(geometry)).attributes.position.array,
    );
  });

  test.each([true, false])('edits one collider alone (shared at the time: %s)', async (isShared) => {
    const { world, collider, heightAt } = await worldOn(level);
    const addOther = () => world.addBody({ type: 'static', shape: collider.shape, position: [30, 0, 0] });
    if (isShared) addOther();
    setHeights(collider, mound(2));
    if (!isShared) addOther();
    collider.friction = 0.9;
    expect(heightAt(0, 0)).toBeCloseTo(2, 5);
    expect(world.castRay([30, 5, 0], down).point.y).toBe(0);
    expect(toGeometry(collider.shape).attributes.position.getY(220)).toBe(0);
    collider.setShape(collider.shape);
    expect(heightAt(0, 0)).toBe(0);
  });

  test.each([-1, 0.1, 3])('to %f wakes what rests there, and nothing else', async (height) => {
    const { world, collider } = await worldOn(level, { quaternion: turnAbout([0, 1, 0], Math.PI / 4) });
    const crate = (x, y, z, asleep) => world.addBody({ shape: box(0.5, 0.5, 0.5), position: [x, y, z], asleep });
    const resting = [crate(0, 0.25, 0), crate(0, 0.75, 0), crate(0.7, 0.25, 0, true)];
    const others = [crate(2.2, 0.25, 2.2), crate(-6, 0.25, 0), crate(0, 8, 0, true)];
    run(world, 1.5);
    setHeights(collider, mound(0));
    expect(world.awakeCount).toBe(0);

    setHeights(collider, mound(height));
    expect(resting.map((body) => body.isSleeping)).toEqual([false, false, false]);
    run(world, 0.5, () => expect(others.map((body) => body.isSleeping)).toEqual([true, true, true]));
    run(world, 2.5);
    expect(resting[0].getPosition().y).toBeCloseTo(height + 0.25, 2);
  });

  test('digs and fills holes', async () => {
    const { world, collider, heightAt } = await worldOn(level);
    const ball = world.addBody({ shape: sphere(0.2), position: [0, 0.2, 0] });
    run(world, 1);
    setHeights(collider, { ...mound(0), holes: [1, 1, 1, 1] });
    run(world, 1);
    expect(ball.getPosition().y).toBeLessThan(-4);
    expect(toGeometry(collider).index.count).toBe(6 * 396);
    setHeights(collider, { ...mound(0), holes: [0, 1, 1, 1] });
    expect([heightAt(-0.5, -0.5), heightAt(0.5, -0.5)]).toEqual([0, undefined]);
  });

  test('refuses a bad patch and changes nothing', async () => {
    const { world, collider, heightAt } = await worldOn(level);
    const [crate] = world.addBody({ shape: box(1, 1, 1), position: [5, 5, 5] }).colliders;
    expect(() => setHeights(crate, mound(1))).toThrow(/collider of a heightfield, but got 'box'/);
    expect(() => setHeights(collider, { ...mound(1), column: 19 })).toThrow(/columns must be between 1 and 2/);
    expect(() => setHeights(collider, { ...mound(1), rows: 2 })).toThrow(/must be 6/);
    expect(() => setHeights(collider, mound(NaN))).toThrow(/heights\[0\]/);
    expect(() => setHeights(collider, mound(1e9))).toThrow(EngineError);
    expect(heightAt(0, 0)).toBe(0);
    collider.remove();
    expect(() => setHeights(collider, mound(1))).toThrow(/removed/);
  });
});

test('toGeometry gives a mesh collider in the frame of its body, and a copy each time', async () => {
  const world = await sceneWorld();
  const shape = triangleMesh(sheet(12, 12, 5, 5, hills));
  toGeometry(shape).scale(0, 0, 0);
  const collider = { shape, offset: [1, 2, 0], rotation: turnAbout([1, 0, 1], 0.4), scale: [2, -1, 1] };
  const body = world.addBody({ type: 'static', colliders: [collider] });
  expect(compareRays(world, meshOf(toGeometry(body.colliders[0])), randomRays(100, 9)).length).toBeGreaterThan(10);
  expect(() => toGeometry(box(1, 1, 1))).toThrow(/but got 'box'/);
});
