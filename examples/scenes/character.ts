import { addScenery } from '@engine/bvh';
import { createWorld, plane } from '@engine/three';
import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { addPad } from '../site/pad.ts';
import { colors, glassMesh, palette, solidMesh } from '../site/props.ts';
import { createStage } from '../site/stage.ts';

const [radius, height, walkSpeed, jumpSpeed] = [0.35, 1.7, 5, 5.5];

export const world = await createWorld();
const stage = createStage(world, { eye: [2, 7.5, 21], target: [0, 2, 7], radius: 22 });
world.addBody({ type: 'static', shape: plane() });

const { scene: level } = await new GLTFLoader().loadAsync('courtyard.glb');
level.traverse((object) => Object.assign(object, { castShadow: true, receiveShadow: true }));
stage.scene.add(level);
addScenery(world, level);

// The model's origin is at its feet, and it faces +z.
const model = new THREE.Group().add(
  solidMesh(new THREE.CapsuleGeometry(radius, height - 2 * radius, 8, 20), colors.blue, [0, height / 2, 0]),
  solidMesh(new THREE.BoxGeometry(0.45, 0.14, 0.25), colors.ink, [0, 1.35, 0.25]),
);
model.position.set(0, 0.4, 7);
stage.scene.add(model);
// The terraces rise by 0.4 m.
export const hero = world.addCharacter({ object: model, radius, height, stepHeight: 0.45 });

for (let i = 0; i < 12; i++) {
  const position = [-4.5 + 0.75 * (i % 4), 0.75 + 0.7 * Math.floor(i / 4), 5.5];
  const crate = solidMesh(new THREE.BoxGeometry(0.7, 0.7, 0.7), palette[i % palette.length], position);
  stage.scene.add(crate);
  world.add(crate, { mass: 8 });
}

const lift = solidMesh(new THREE.BoxGeometry(2, 0.2, 2), colors.teal, [5.6, 0.5, 0]);
const turntable = solidMesh(new THREE.CylinderGeometry(1.8, 1.8, 0.2, 8), colors.orange, [4, 0.5, 5.5]);
const beacon = glassMesh(new THREE.SphereGeometry(0.6), colors.coral, [3, 4.4, 0]);
stage.scene.add(lift, turntable, beacon);
world.add(lift, { type: 'kinematic' });
world.add(turntable, { type: 'kinematic', angularVelocity: [0, 1, 0] });
world.add(beacon, { type: 'static', sensor: true }).on('sensorEnter', ({ body }) => {
  if (body === hero.body) beacon.material.color.set(colors.teal);
});

const pad = addPad();
const walk = new THREE.Vector3();
stage.start((seconds) => {
  lift.position.y = 2.1 - 1.6 * Math.cos(0.8 * seconds);

  // Forward is away from the camera.
  walk.set(pad.right(), 0, -pad.forward()).applyQuaternion(stage.camera.quaternion).setY(0).setLength(walkSpeed);
  hero.setVelocity(walk);
  if (pad.jump()) hero.jump(jumpSpeed);
  if (walk.lengthSq() > 0) model.rotation.y = Math.atan2(walk.x, walk.z);
  stage.follow(model);
});
