import { loadWorld } from '@engine/core';
import { addCloth, addSoftBody, clothsOf } from '@engine/particles';
import { Mesh, PlaneGeometry, Vector3 } from 'three';
import { expect, onTestFinished, test } from 'vitest';
import { expectError } from '../../packages/core/test/support.js';
import { cape, collar } from './cape.js';
import { emptyWorld, most, pointOf, pointsOf, run, sceneWorld, seeded, times } from './support.js';

/** The place of each vertex as three.js draws it. */
function drawn(mesh) {
  mesh.parent.updateMatrixWorld(true);
  return times(mesh.geometry.attributes.position.count, (i) =>
    mesh.localToWorld(mesh.getVertexPosition(i, new Vector3())),
  );
}

/** A second cape on the same bones, which is not cloth, and so shows the skinned places. */
function twinOf(mesh) {
  const twin = mesh.clone();
  twin.geometry = mesh.geometry.clone();
  mesh.parent.add(twin);
  return twin;
}

const gaps = (points, others) => points.map((point, i) => point.distanceTo(others[i]));

test.each([
  [1, 'attached'],
  [0.01, 'attached'],
  [-100, 'detached'],
])('vertices keep within their distances, and are drawn there (scale %d, %s)', async (scale, bindMode) => {
  const world = await sceneWorld();
  const { rig, mesh, spine } = cape(scale, bindMode);
  spine.rotation.x = 0.3;
  const twin = twinOf(mesh);
  const { between } = seeded(5);
  const maxDistance = times(63, (i) => (i < 14 ? 0 : between(0.05, 0.15)));
  const cloth = addCloth(world, mesh, { maxDistance });
  expect(Math.max(...gaps(drawn(mesh), drawn(twin)))).toBeLessThan(1e-5);
  let farthest = 0;
  for (let step = 0; step < 60; step++) {
    if (bindMode === 'attached') rig.position.z += 0.003 * step;
    spine.rotation.x = 0.3 + 0.5 * Math.sin(step / 6);
    world.fixedStep();
    world.sync();
    const distances = gaps(pointsOf(cloth), drawn(twin));
    expect(Math.max(...distances.map((distance, i) => distance - maxDistance[i]))).toBeLessThan(1e-4);
    expect(Math.max(...gaps(drawn(mesh), pointsOf(cloth)))).toBeLessThan(1e-4);
    farthest = Math.max(farthest, ...distances);
  }
  expect(farthest).toBeGreaterThan(0.05);
  expect(
    drawn(mesh).every(
      (point) => mesh.boundingSphere.distanceToPoint(mesh.worldToLocal(point)) < 1e-3 / Math.abs(scale),
    ),
  ).toBe(true);
});

test.each([
  [10, 144],
  [10, 25],
  [40, 60],
])(
  'a cape streams behind a sprint of %d m/s, and stays on the shoulders at %d frames a second',
  async (speed, rate) => {
    const world = await sceneWorld();
    const { rig, mesh } = cape();
    const twin = twinOf(mesh);
    addCloth(world, mesh, { pinned: collar, wind: [0, 0, 0] });
    for (let frame = 0; frame < 1.5 * rate; frame++) {
      rig.position.z += speed / rate;
      world.update(1 / rate);
      const [points, places] = [drawn(mesh), drawn(twin)];
      expect(most(collar, (i) => points[i].distanceTo(places[i]))).toBeLessThan(1e-4);
      expect(points[59].distanceTo(points[3])).toBeLessThan(1.05);
    }
    expect(rig.position.z - drawn(mesh)[59].z).toBeGreaterThan(0.7);
  },
);

test.each([0.5, 30, 20_000])('a teleport of %d m and a turn carry the cloth along as it hangs', async (distance) => {
  const world = await sceneWorld();
  const { rig, mesh, spine } = cape();
  const cloth = addCloth(world, mesh, { pinned: collar, damping: 5 });
  run(world, 0.5, () => spine.rotateX(0.01));
  run(world, 4);
  expect(cloth.isSleeping).toBe(true);
  const inRig = () => {
    world.update(1 / 50);
    return drawn(mesh).map((point) => rig.worldToLocal(point));
  };
  const before = inRig();
  rig.position.x = distance;
  rig.rotation.y = 2;
  for (let frame = 0; frame < 20; frame++) expect(Math.max(...gaps(inRig(), before))).toBeLessThan(0.005);
  expect(pointOf(cloth, 3).x).toBeCloseTo(drawn(mesh)[3].x, 2);
});

test('it takes the same course from a snapshot, and from a save', async () => {
  const world = await emptyWorld();
  const { rig, mesh } = cape();
  const cloth = addCloth(world, mesh, { pinned: collar, maxDistance: 0.4 });
  const play = (played, { position }) => {
    for (let i = 0; i < 20; i++) {
      position.z = 0.002 * played.stepCount ** 2;
      played.fixedStep();
    }
    return played.hash();
  };
  play(world, rig);
  const [snapshot, bytes] = [world.snapshot(), await world.save()];
  const expected = play(world, rig);
  cloth.remove();
  world.restore(snapshot);
  expect(play(world, rig)).toBe(expected);

  const [copy, other] = [await loadWorld(bytes), cape()];
  onTestFinished(() => copy.dispose());
  clothsOf(copy)[0].show(other.mesh);
  expect(play(copy, other.rig)).toBe(expected);
});

test('loaded without its caches, it goes to wherever the character is now', async () => {
  const world = await emptyWorld();
  addCloth(world, cape().mesh, { pinned: collar });
  run(world, 0.1);
  const [copy, { rig, mesh }] = [await loadWorld(await world.save(), { exact: false }), cape()];
  onTestFinished(() => copy.dispose());
  rig.position.x = 40;
  const [cloth, places] = [clothsOf(copy)[0], drawn(mesh)];
  cloth.show(mesh);
  run(copy, 0.2, () => expect(Math.max(...gaps(pointsOf(cloth), places))).toBeLessThan(0.01));
});

test('bad input is refused, and a hidden or broken rig leaves the cloth where it was', async () => {
  const world = await emptyWorld();
  const { rig, mesh } = cape();
  expectError(() => addCloth(world, mesh, { maxDistance: [1, 2] }), 'invalid-argument');
  expectError(() => addCloth(world, new Mesh(new PlaneGeometry()), { maxDistance: 1 }), 'invalid-argument');
  expectError(() => addSoftBody(world, mesh), 'unsupported');
  const cloth = addCloth(world, mesh);
  const start = pointsOf(cloth);
  for (const scale of [0, NaN]) {
    rig.scale.setScalar(scale);
    run(world, 0.3);
    expect(Math.max(...gaps(pointsOf(cloth), start))).toBeCloseTo(0.1, 3);
  }
});
