// A call on a whole set must do to the last bit what the same call on each of its bodies does.
import { box } from '@engine/three';
import * as THREE from 'three';
import { expect, test } from 'vitest';
import {
  at,
  drawnPosition,
  expectNear,
  expectRefused,
  instanced,
  openGround,
  openSpace,
  seeded,
  settle,
  timestep,
} from './support.js';

const writers = {
  setPositions: 'setPosition',
  setQuaternions: 'setQuaternion',
  setVelocities: 'setVelocity',
  setAngularVelocities: 'setAngularVelocity',
  applyForces: 'applyForce',
  applyTorques: 'applyTorque',
  applyImpulses: 'applyImpulse',
  applyAngularImpulses: 'applyAngularImpulse',
};
const readers = {
  getPositions: 'getPosition',
  getQuaternions: 'getQuaternion',
  getVelocities: 'getVelocity',
  getAngularVelocities: 'getAngularVelocity',
};
const widthOf = (name) => (name.includes('Quaternion') ? 4 : 3);

// The larger set takes several chunks of the bulk area.
test.each([
  [2000, undefined, 1],
  [20, [17, 3, 3, 0], 100],
])('%i instances, chosen by %j, at %i units to the metre, match their bodies', async (count, ids, unitsPerMetre) => {
  const random = seeded(count);
  const worlds = [await openSpace({ unitsPerMetre }), await openSpace({ unitsPerMetre })];
  const [bulk, single] = worlds.map((world) => world.addInstances(instanced(count), { mass: 2 }));
  const bodies = ids?.map((id) => single.at(id)) ?? [...single];
  for (const [many, one] of Object.entries(writers)) {
    const width = widthOf(many);
    const values = Float32Array.from({ length: width * bodies.length }, () => random.between(-100, 100));
    const before = worlds[0].hash();
    bulk[many](values, ids);
    for (const [i, body] of bodies.entries()) body[one](values.subarray(width * i, width * (i + 1)));
    if (!/Force|Torque/.test(many)) expect(worlds[0].hash(), many).not.toBe(before);
    for (const world of worlds) world.fixedStep();
    expect(worlds[0].hash(), many).toBe(worlds[1].hash());
  }
  for (const [many, one] of Object.entries(readers)) {
    const expected = bodies.flatMap((body) => Object.values(body[one]()));
    expect([...bulk[many](undefined, ids)]).toEqual(expected);
    const target = new Float32Array(expected.length + 1).fill(7);
    expect(bulk[many](target, ids)).toBe(target);
    expect([...target]).toEqual([...expected.map(Math.fround), 7]);
  }
});

test('writing back what was read, or a load of zero, wakes nothing', async () => {
  const world = await openGround();
  const set = world.addInstances(instanced(30));
  settle(world);
  set.setPositions(set.getPositions());
  set.setQuaternions(set.getQuaternions());
  set.setVelocities(set.getVelocities());
  const forces = new Float32Array(3 * 30);
  set.applyForces(forces);
  expect(world.awakeCount).toBe(0);
  forces[3 * 7] = 1;
  set.applyForces(forces);
  expect([world.awakeCount, set.at(7).isSleeping]).toEqual([1, false]);
});

test('the arrays follow instance ids through removals and spawns', async () => {
  const world = await openSpace();
  const set = world.addInstances(instanced(3));
  set.at(0).remove();
  set.spawn({ position: [9, 9, 9] });
  expect([...set.getPositions()]).toEqual([4, 0.5, 0, 2, 0.5, 0, 9, 9, 9]);
});

test.skipIf(Number(THREE.REVISION) < 170)('the arrays skip the gaps of a batch', async () => {
  const world = await openSpace();
  const batch = new THREE.BatchedMesh(3, 24, 36);
  const geometryId = batch.addGeometry(new THREE.BoxGeometry());
  for (let i = 0; i < 3; i++) batch.setMatrixAt(batch.addInstance(geometryId), at(2 * i, 20, 0));
  const batched = world.addInstances(batch);
  batched.at(1).remove();
  batched.setVelocities([1, 2, 3, Number.NaN, 0, 0, 4, 5, 6]);
  expect([...batched.getVelocities(new Float32Array(9).fill(7))]).toEqual([1, 2, 3, 7, 7, 7, 4, 5, 6]);
});

test('a kinematic instance is drawn where a call on its set puts it', async () => {
  const world = await openSpace();
  const mesh = instanced(2);
  const set = world.addInstances(mesh, { type: 'kinematic' });
  set.setPositions([0, 5, 0], [1]);
  world.update(2 * timestep);
  expectNear(drawnPosition(mesh, 1), [0, 5, 0]);
});

test('one bad value refuses the whole call', async () => {
  const world = await openSpace();
  const set = world.addInstances(instanced(1000));
  const endingIn = (width, ...last) => [...new Array(width * 1000 - last.length).fill(1), ...last];
  expectRefused(world, () => set.setVelocities(endingIn(3, Number.NaN)), /setVelocities: velocities\[2999\].*NaN/);
  expectRefused(world, () => set.setPositions(endingIn(3, 1e30)), /positions\[2999\] must be between/);
  expectRefused(world, () => set.applyImpulses(endingIn(3, '1')), /impulses\[2999\].*'1'/);
  expectRefused(world, () => set.setQuaternions(endingIn(4, 0, 0, 0, 0)), /quaternions\[3996\].*\[0, 0, 0, 0\]/);
  expectRefused(world, () => set.setVelocities([1, 2, 3]), /length of velocities must be at least 3000/);
  expectRefused(world, () => set.applyForces({ x: 1, y: 2, z: 3 }), /forces must be an array/);
  expectRefused(world, () => set.setVelocities([1, 1, 1, 1, 1, 1], [0, 1000]), /instanceIds\[1\].*1000/);
  expectRefused(world, () => set.setVelocities([1, 1, 1], 0), /instanceIds must be an array/);
  expectRefused(world, () => set.getPositions([]), /target must be a Float32Array or a Float64Array/);
  expectRefused(world, () => set.getQuaternions(new Float32Array(3000)), /length of target must be at least 4000/);
  set.remove();
  expectRefused(world, () => set.getPositions(), /have been removed/);
});

test('drive targets that are set together match those set one by one', async () => {
  const random = seeded(1);
  const worlds = [await openSpace(), await openSpace()];
  const shape = box(1, 1, 1);
  const [bulk, single] = worlds.map((world) =>
    Array.from({ length: 900 }, (_, i) => {
      const anchor = [3 * i, 0, 0];
      const joint = { body: world.addBody({ shape, position: anchor }), anchor, drive: {} };
      return world.addJoint(i % 2 ? { ...joint, type: 'generic' } : { ...joint, type: 'ball', axis: [1, 2, 3] });
    }),
  );
  for (const joints of [bulk, single]) joints[5].remove();
  const targets = bulk.flatMap(() => random.rotation().toArray());
  worlds[0].setDriveTargets(bulk, targets);
  for (const [i, joint] of single.entries()) if (i !== 5) joint.setDriveTarget(targets.slice(4 * i, 4 * i + 4));
  for (const world of worlds) world.fixedStep();
  expect(worlds[0].hash()).toBe(worlds[1].hash());
  expectNear(worlds[0].getDriveTargets(bulk), targets.fill(0, 20, 24), 1e-6);

  const [world] = worlds;
  const weld = world.addJoint({ type: 'weld', body: bulk[0].body });
  expectRefused(world, () => world.setDriveTargets([bulk[0], weld], targets), /joints\[1\] must be a ball.*'weld'/);
  expectRefused(world, () => world.setDriveTargets([null], targets), /joints\[0\] must be a ball.*null/);
  expectRefused(world, () => world.setDriveTargets(single, targets), /joints\[0\] belongs to another world/);
  expectRefused(world, () => world.setDriveTargets(bulk, [0, 0, 0, 1]), /length of targets must be at least 3600/);
});
