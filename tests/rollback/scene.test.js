import { addScenery } from '@engine/bvh';
import { box, convexHull, sphere } from '@engine/three';
import * as THREE from 'three';
import { expect, test } from 'vitest';
import {
  at,
  drawnMatrix,
  expectDrawnAtPose,
  expectNear,
  instanced,
  onGrid,
  openGround,
  openWorld,
  rayDown,
  seeded,
  settle,
  solid,
  timestep,
} from '../instancing/support.js';

const colorAt = (mesh, instanceId) => {
  const color = new THREE.Color();
  mesh.getColorAt(instanceId, color);
  return color.getHex();
};

test('instances go back to their rows and are redrawn at once, sleepers too', async () => {
  const world = await openGround();
  const mesh = instanced(6, onGrid(1));
  const tags = () => mesh.geometry.attributes.tag.array;
  mesh.geometry.setAttribute('tag', new THREE.InstancedBufferAttribute(new Float32Array([10, 11, 12, 13, 14, 15]), 1));
  for (let i = 0; i < 6; i++) mesh.setColorAt(i, new THREE.Color(i + 1));
  const crates = world.addInstances(mesh);
  settle(world);
  const matrices = mesh.instanceMatrix.array.slice();
  // No instance has a Body object yet.
  const snapshot = world.snapshot();

  const bodies = [...crates];
  bodies[1].remove();
  bodies[0].setScale(0);
  bodies[2].setPosition([400, 0.5, 9]);
  mesh.setColorAt(bodies[5].instanceId, new THREE.Color(0xff0000));
  const spawned = Array.from({ length: 20 }, (_, i) => crates.spawn({ position: [2 * i, 1, 20], color: 0x00ff00 }));
  settle(world);
  const { version } = mesh.instanceMatrix;

  world.restore(snapshot);
  expect([mesh.count, crates.count]).toEqual([6, 6]);
  expect(bodies.every((body, i) => crates.at(i) === body && body.instanceId === i && body.isSleeping)).toBe(true);
  expect(spawned.every(({ isRemoved }) => isRemoved)).toBe(true);
  expect(mesh.instanceMatrix.array.slice(0, 96)).toEqual(matrices);
  expect(mesh.instanceMatrix.version).toBeGreaterThan(version);
  expect(mesh.boundingSphere.radius).toBeLessThan(7);
  expect(bodies.map((_, i) => colorAt(mesh, i))).toEqual([1, 2, 3, 4, 5, 0xff0000]);
  expect([...tags().slice(0, 7)]).toEqual([10, 11, 12, 13, 14, 15, 0]);
  expect(colorAt(mesh, crates.spawn({ position: [0, 9, 0] }).instanceId)).toBe(0xffffff);
});

test("a BatchedMesh's instances come back with their ids, geometry and colour", async () => {
  const world = await openGround();
  const mesh = new THREE.BatchedMesh(4, 2000, 6000);
  const geometries = [new THREE.BoxGeometry(), new THREE.SphereGeometry(0.5)].map((each) => mesh.addGeometry(each));
  for (let i = 0; i < 4; i++) mesh.setMatrixAt(mesh.addInstance(geometries[i % 2]), at(2 * i, 1, 0));
  mesh.setColorAt(3, new THREE.Color(0x123456));
  const props = world.addInstances(mesh);
  props.at(0).remove();
  const body = props.at(3);
  const snapshot = world.snapshot();
  body.remove();
  props.spawn({ position: [0, 5, 5] });
  props.spawn({ position: [0, 5, 8] });
  props.spawn({ position: [0, 5, 11] });

  world.restore(snapshot);
  expect([mesh.instanceCount, mesh.getGeometryIdAt(3), colorAt(mesh, 3)]).toEqual([3, geometries[1], 0x123456]);
  expect(props.at(3)).toBe(body);
  expectDrawnAtPose(body);
  expect(props.spawn({ position: [0, 5, 5] }).instanceId).toBe(0);
});

test('objects, sets of instances and scenery that were removed come back, and new ones are let go', async () => {
  const world = await openWorld();
  const [floor, crate, mesh] = [solid(new THREE.BoxGeometry(40, 1, 40), [0, -0.5, 0]), solid(), instanced(3)];
  crate.position.set(-5, 3, 0);
  const [scenery, body, crates] = [addScenery(world, floor), world.add(crate), world.addInstances(mesh)];
  const snapshot = world.snapshot();
  for (let i = 0; i < 20; i++) world.update(timestep);
  for (const each of [scenery, body, crates]) each.remove();
  const [newMesh, newFloor] = [instanced(2), solid()];
  const newCrates = world.addInstances(newMesh);
  addScenery(world, crate);
  addScenery(world, newFloor);
  world.add(floor);

  world.restore(snapshot);
  expect(crate.position.y).toBe(3);
  expect(world.bodyOf(crate)).toBe(body);
  expect(world.bodyOf(floor)).toBe(scenery.bodies[0]);
  expect(rayDown(world, 9, 9).object).toBe(floor);
  expect([crates.count, newCrates.count, world.bodyOf(newMesh, 0)]).toEqual([3, 0, undefined]);
  newFloor.position.x = 15;
  world.add(newFloor);
  crates.spawn({ position: [0, 3, 5] });
  settle(world);
  for (const each of [body, ...crates]) expectDrawnAtPose(each);
});

test('an object that leads a kinematic body goes back with it, and carries its load the same way again', async () => {
  const world = await openGround();
  const lift = solid(new THREE.BoxGeometry(4, 0.2, 4), [0, 1, 0]);
  world.add(lift, { type: 'kinematic' });
  world.add(solid(undefined, [1, 1.6, 0]));
  const play = () => {
    for (let frame = 0; frame < 70; frame++) {
      lift.position.y += 0.01;
      lift.rotation.y += 0.03;
      world.update(1 / 144);
    }
    return [world.hash(), lift.rotation.y];
  };
  play();
  const snapshot = world.snapshot();
  const first = play();
  world.restore(snapshot);
  expect(play()).toEqual(first);
});

test.each([1, 2, 3])('after any changes, any snapshot shows and replays as it first did (seed %i)', async (seed) => {
  const world = await openGround();
  const mesh = instanced(40, (i) => at(1.2 * (i % 5), 1 + 1.2 * Math.floor(i / 5), 0.1 * i));
  const crates = world.addInstances(mesh);
  const rock = () => convexHull([0.5, 0, 0, -0.5, 0, 0.2, 0, 0.6, 0, 0, 0, -0.5, 0, -0.3, 0.4]);
  const everyBody = () => world.overlap(box(500, 500, 500), [0, 0, 0]).filter(({ type }) => type !== 'static');

  const play = (random) => {
    const place = () => random.vector(1, 6);
    const any = () => everyBody().sort((a, b) => a.id - b.id)[random.below(world.bodyCount / 2)];
    const changes = [
      () => crates.spawn({ position: place(), scale: random.between(0.5, 1) }),
      () => world.add(solid(undefined, place().toArray())),
      () => world.addBody({ shape: rock(), position: place(), velocity: [0, -50, 0] }),
      () => world.addCharacter({ radius: 0.3, height: 1.8, position: place() }).setVelocity([1, 0, 0]),
      () => world.addJoint({ type: 'ball', body: any(), anchor: place(), breakForce: 30_000 }),
      () => crates.at(random.below(crates.count)).remove(),
      () => any().remove(),
      () => any().addCollider({ shape: sphere(0.4), offset: [0, 0.5, 0] }),
      () => crates.at(random.below(crates.count)).colliders[0].setShape(rock()),
      () => crates.at(random.below(crates.count)).setScale(random.below(2)),
      () => any().addBehavior((body) => body.applyForce([500, 0, 0])),
      () => any().sleep(),
    ];
    for (let frame = 0; frame < 12; frame++) {
      changes[random.below(changes.length)]();
      world.update(random.between(0, 0.05));
    }
    // A centre of mass that has been changed moves with the next step, and what is drawn between steps with it.
    world.update(timestep);
  };
  const drawn = (body) => (body.object ? drawnMatrix(body.object, body.instanceId).elements : []);
  const describe = (body) => [body.id, body.mass, body.instanceId, body.colliders.length];
  const look = () => {
    const bodies = everyBody().sort((a, b) => a.id - b.id);
    const objects = bodies.flatMap((body) => [body, ...body.colliders, ...body.getJoints()]);
    const facts = [world.hash(), mesh.count, world.jointCount, bodies.map(describe)];
    return { objects, facts, matrices: bodies.flatMap(drawn) };
  };
  const expectLookOf = ({ facts, matrices }) => {
    const now = look();
    expect(now.facts).toEqual(facts);
    expectNear(now.matrices, matrices, 1e-5);
    return now.objects;
  };

  const random = seeded(seed);
  const moments = [];
  for (let round = 1; round <= 25; round++) {
    const moment = { snapshot: world.snapshot(), before: look(), seed: 100 * seed + round };
    play(seeded(moment.seed));
    moments.push({ ...moment, after: look() });

    const { snapshot, before, after, seed: again } = moments[random.below(moments.length)];
    const abandoned = look().objects.filter((object) => !before.objects.includes(object));
    world.restore(snapshot);
    const objects = expectLookOf(before);
    expect(objects.every((object, i) => object === before.objects[i] && !object.isRemoved)).toBe(true);
    // A hidden body is there, though no query finds it.
    expect(abandoned.filter((object) => !object.isRemoved && (object.body ?? object).enabled)).toEqual([]);
    play(seeded(again));
    expectLookOf(after);
  }
});
