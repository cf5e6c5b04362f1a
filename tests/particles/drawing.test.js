import { sphere } from '@engine/core';
import { coreOf } from '@engine/core/internal';
import { addCloth, addFluid, addRope } from '@engine/particles';
import {
  Box3,
  BoxGeometry,
  BufferGeometry,
  Group,
  InterleavedBuffer,
  InterleavedBufferAttribute,
  Line,
  Matrix4,
  Mesh,
  PlaneGeometry,
  Raycaster,
  SphereGeometry,
  Vector3,
} from 'three';
import { describe, expect, test } from 'vitest';
import { bytesPerCall } from '../../packages/core/test/garbage.js';
import {
  addFloor,
  emptyWorld,
  firstRow,
  levelSheet,
  most,
  pointOf,
  pointsOf,
  run,
  sceneWorld,
  times,
} from './support.js';

const origin = [0, 0, 0];

function drawnPoints(object, count = object.geometry.attributes.position.count) {
  object.updateWorldMatrix(true, false);
  return times(count, (i) =>
    new Vector3().fromBufferAttribute(object.geometry.attributes.position, i).applyMatrix4(object.matrixWorld),
  );
}
const farthest = (a, b) => most([...a.keys()], (i) => a[i].distanceTo(b[i]));

describe('a Mesh', () => {
  test('starts where its parents put it, and shows the cloth wherever they go', async () => {
    const world = await sceneWorld();
    const mesh = levelSheet(1, 6);
    const parent = new Group().add(mesh);
    parent.position.set(3, 2, 1);
    parent.rotation.set(0.3, 0.5, 0.1);
    parent.scale.set(2, 1, -0.5);
    const rest = drawnPoints(mesh);
    const cloth = addCloth(world, mesh, { pinned: firstRow(6) });
    expect(farthest(pointsOf(cloth), rest)).toBeLessThan(1e-6);
    for (const seconds of [0.5, 15, 0]) {
      run(world, seconds);
      parent.position.x++;
      world.sync();
      expect(farthest(drawnPoints(mesh), pointsOf(cloth))).toBeLessThan(1e-5);
    }
  });

  test('is drawn between the last two steps, with the normals and bounds that three.js would give it', async () => {
    const world = await sceneWorld();
    world.addBody({ type: 'static', shape: sphere(0.3), position: [0, -0.4, 0] });
    const mesh = levelSheet(1, 10);
    const cloth = addCloth(world, mesh);
    const { geometry } = mesh;
    const { version } = geometry.attributes.position;
    run(world, 0.3);
    expect(geometry.attributes.position.version).toBe(version);
    const before = pointsOf(cloth);
    world.update(1.25 * world.timestep);
    expect(
      farthest(
        drawnPoints(mesh),
        before.map((point, i) => point.lerp(pointOf(cloth, i), 0.25)),
      ),
    ).toBeLessThan(1e-6);

    const copy = geometry.clone();
    copy.computeVertexNormals();
    copy.computeBoundingBox();
    const normals = copy.attributes.normal.array;
    expect(most([...normals.keys()], (i) => Math.abs(normals[i] - geometry.attributes.normal.array[i]))).toBeLessThan(
      1e-5,
    );
    expect(geometry.boundingBox).toEqual(copy.boundingBox);
    expect(geometry.boundingSphere).toEqual(copy.boundingBox.getBoundingSphere(geometry.boundingSphere.clone()));
    expect(new Raycaster(new Vector3(0.01, 5, 0.02), new Vector3(0, -1, 0)).intersectObject(mesh)).toHaveLength(1);
  });

  test.each([
    ['a sphere', new SphereGeometry(0.5, 12, 8)],
    ['a box with no index', new BoxGeometry(1, 1, 1, 3, 3, 3).toNonIndexed()],
  ])('does not split at the seams of %s', async (_, geometry) => {
    const world = await sceneWorld();
    addFloor(world, { position: [0, -1.5, 0] });
    const mesh = new Mesh(geometry);
    const rest = drawnPoints(mesh);
    addCloth(world, mesh);
    run(world, 1);
    world.sync();
    const now = drawnPoints(mesh);
    const twins = rest.map((point) => rest.findIndex((other) => other.distanceTo(point) < 1e-6));
    expect(new Set(twins).size).toBeLessThan(rest.length);
    expect(
      farthest(
        now,
        twins.map((twin) => now[twin]),
      ),
    ).toBe(0);
    expect(farthest(now, rest)).toBeGreaterThan(0.5);
  });

  test('may have quantised, interleaved positions, and a geometry that another cloth has', async () => {
    const world = await sceneWorld();
    const geometry = new PlaneGeometry(2, 2, 2, 2);
    const numbers = drawnPoints(new Mesh(geometry)).flatMap((point) => [...point.multiplyScalar(32767), 0]);
    geometry.setAttribute(
      'position',
      new InterleavedBufferAttribute(new InterleavedBuffer(new Int16Array(numbers), 4), 3, 0, true),
    );
    const meshes = [new Mesh(geometry), new Mesh(geometry)];
    const cloths = meshes.map((mesh, i) => {
      const cloth = addCloth(world, mesh, { pinned: i === 0 ? [] : [0, 2] });
      expect(pointOf(cloth, 2).toArray()).toEqual([1, 1, 0]);
      run(world, 1);
      world.sync();
      return cloth;
    });
    for (const i of [0, 1]) expect(farthest(drawnPoints(meshes[i]), pointsOf(cloths[i]))).toBeLessThan(1e-5);
  });

  test('is not uploaded while it sleeps, but is if it has woken and slept again since the last frame', async () => {
    const world = await sceneWorld();
    const floor = addFloor(world);
    const mesh = levelSheet(1, 2, 0.02);
    addCloth(world, mesh);
    run(world, 1);
    world.sync();
    const { version } = mesh.geometry.attributes.position;
    world.update(0.1);
    expect(mesh.geometry.attributes.position.version).toBe(version);
    floor.setPosition([0, -1, 0]);
    run(world, 2);
    world.sync();
    expect(drawnPoints(mesh)[0].y).toBeCloseTo(-0.48, 3);
  });
});

test('a Line shows its rope, after each step in a world that has no scene', async () => {
  const world = await emptyWorld();
  const line = new Line(new BufferGeometry().setFromPoints(times(6, (i) => new Vector3(i / 5, 0, 0))));
  const rope = addRope(world, line, { pinned: [0] });
  run(world, 0.5);
  expect(pointOf(rope, 5).y).toBeLessThan(-0.5);
  expect(farthest(drawnPoints(line), pointsOf(rope))).toBeLessThan(1e-6);
});

test('Points and an InstancedMesh show a fluid as it grows and shrinks, and as the memory grows', async () => {
  const world = await sceneWorld();
  const fluid = addFluid(world, { spacing: 0.1, capacity: 500 });
  const [points, balls] = [fluid.createPoints(), fluid.createMesh()];
  balls.position.set(1, 2, 3);
  balls.updateMatrixWorld();
  const expectShown = () => {
    world.fixedStep();
    world.sync();
    const { count } = fluid;
    expect([points.geometry.drawRange.count, balls.count]).toEqual([count, count]);
    const matrix = new Matrix4();
    const centres = times(count, (i) => {
      balls.getMatrixAt(i, matrix);
      return new Vector3(0, 0, 0).applyMatrix4(matrix).add(balls.position);
    });
    for (const drawn of [drawnPoints(points, count), centres])
      expect(farthest(drawn, pointsOf(fluid))).toBeLessThan(1e-5);
    const kept = balls.boundingBox.clone();
    balls.computeBoundingBox();
    expect(kept.expandByScalar(1e-6).containsBox(balls.boundingBox) || count === 0).toBe(true);
  };
  expectShown();
  fluid.fill({ min: origin, max: [0.5, 0.5, 0.5] });
  expectShown();

  const view = fluid.positions;
  expect(view.buffer).toBe(coreOf(world).memory.f32.buffer);
  expect(fluid.positions).toBe(view);
  addFluid(world, { spacing: 0.1 }).fill({ min: [9, 0, 0], max: [11, 2, 2] });
  world.fixedStep();
  expect(view).toHaveLength(0);
  fluid.drain(new Box3(new Vector3(-1, -1, -1), new Vector3(0.2, 1, 1)));
  expectShown();
  fluid.remove();
  expect([points.geometry.drawRange.count, balls.count]).toEqual([0, 0]);
});

test('a frame makes no garbage for each vertex', async () => {
  const world = await sceneWorld({ sleep: false });
  addCloth(world, levelSheet(1, 12), { pinned: [0] });
  const fluid = addFluid(world, { spacing: 0.1, capacity: 200 });
  fluid.fill({ min: origin, max: [0.5, 0.5, 0.5] });
  fluid.createMesh();
  world.fixedStep();
  const sync = () => world.sync();
  expect(await bytesPerCall(sync, 2000)).toBeLessThan(1);
});
