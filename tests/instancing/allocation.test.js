import { InstancedProp } from '@engine/three';
import * as THREE from 'three';
import { expect, test } from 'vitest';
import { bytesPerCall } from '../../packages/core/test/garbage.js';
import { at, instanced, openSpace, solid } from './support.js';

const spinning = { angularVelocity: [0, 0.3, 0], canSleep: false };

/** Each scene fills a world, and may return a function that does the rest of a game's work in a frame. */
const scenes = {
  '5,000 instances, of which 50 are awake'(world) {
    const mesh = instanced(5000);
    new THREE.Group().add(mesh).rotation.y = 1;
    const crates = world.addInstances(mesh, { asleep: true });
    for (let i = 0; i < 50; i++) {
      crates.at(97 * i).canSleep = false;
      crates.at(97 * i).setAngularVelocity(spinning.angularVelocity);
    }
    return () => mesh.instanceMatrix.clearUpdateRanges();
  },
  'calls on a whole set'(world) {
    const crates = world.addInstances(instanced(20), spinning);
    const [vectors, quaternions, ids] = [new Float32Array(60), new Float32Array(80), new Int32Array([3, 4])];
    return () => {
      crates.setQuaternions(crates.getQuaternions(quaternions));
      crates.applyForces(crates.getVelocities(vectors, ids), ids);
    };
  },
  objects(world) {
    const parent = new THREE.Group().add(solid(undefined, [5, 0, 0]));
    parent.rotation.y = 1;
    for (const object of [solid(), parent.children[0]]) world.add(object, spinning);
  },
  'a kinematic body that follows its object'(world) {
    const lift = solid();
    world.add(lift, { type: 'kinematic' });
    return () => {
      lift.position.y += 0.001;
    };
  },
  'a rider on an animated lift'(world) {
    const lift = solid();
    world.setGravity([0, -10, 0]);
    world.add(lift, { type: 'kinematic' });
    world.add(solid(undefined, [0, 1, 0]));
    return () => {
      lift.position.y += 0.001;
    };
  },
  'an InstancedProp'(world) {
    const prop = new InstancedProp(new THREE.Group().add(solid(), solid(undefined, [0, 1, 0])), 4);
    for (let i = 0; i < 4; i++) prop.setMatrixAt(i, at(3 * i, 0, 0));
    world.addInstances(prop, spinning);
  },
  'a BatchedMesh'(world) {
    const mesh = new THREE.BatchedMesh(4, 100, 100, new THREE.MeshBasicMaterial());
    const geometry = mesh.addGeometry(new THREE.BoxGeometry());
    for (let i = 0; i < 4; i++) mesh.setMatrixAt(mesh.addInstance(geometry), at(3 * i, 0, 0));
    world.addInstances(mesh, spinning);
  },
};

test.each(Object.keys(scenes))('a steady frame of %s allocates nothing', async (name) => {
  const world = await openSpace();
  const animate = scenes[name](world);
  const frame = () => {
    animate?.();
    world.update(0.004);
  };
  // Reading the heap's size allocates a kilobyte or two.
  expect(await bytesPerCall(frame, 5000)).toBeLessThan(1);
  expect(world.awakeCount).toBeGreaterThan(0);
});
