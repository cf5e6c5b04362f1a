import { type Body, type BodyOptions, createWorld } from '@engine/three';
import * as THREE from 'three';
import { addPad } from '../site/pad.ts';
import { addButton } from '../site/panel.ts';
import { colors, glassMesh, instancedMesh, solidMesh } from '../site/props.ts';
import { createStage } from '../site/stage.ts';

const [walkSpeed, jumpSpeed, beltSpeed] = [5, 6, 1.5];
/** The yard is a terrace of this height, into which the pond is sunk. */
const yard = 1.2;
const crateSize = 0.7;
/** A crate breaks under a blow that would change its speed by this much, in m/s. */
const breakingSpeed = 6;
const [fuseSteps, deliverySteps, splinterSteps] = [100, 110, 400];

export const world = await createWorld({ bounds: { min: [-40, -5, -40], max: [40, Infinity, 40] } });
const stage = createStage(world, { eye: [4, 12, 23], target: [0, 2.5, 2], radius: 18 });

function addBlock(size: number[], color: number, position: number[], options?: Partial<BodyOptions>): THREE.Mesh {
  const mesh = (options?.water ? glassMesh : solidMesh)(new THREE.BoxGeometry(...size), color, position);
  stage.scene.add(mesh);
  world.add(mesh, { type: 'static', ...options });
  return mesh;
}

// Four banks and a bed surround the pond, and steps lead out of it.
addBlock([80, 1, 80], colors.plaster, [0, -0.5, 0]).visible = false;
addBlock([13, yard, 18], colors.plaster, [-5.5, yard / 2, 0]);
addBlock([2, yard, 18], colors.plaster, [10, yard / 2, 0]);
addBlock([8, yard, 4], colors.plaster, [5, yard / 2, -7]);
addBlock([8, yard, 6], colors.plaster, [5, yard / 2, 6]);
for (let i = 1; i < 5; i++) addBlock([0.5, 0.24 * i, 2], colors.plaster, [3.25 - 0.5 * i, 0.12 * i, 2]);
addBlock([8.2, 1, 8.2], colors.blue, [5, 0.5, -1], { water: { flow: [0.15, 0, 0.2] } });

const belt = addBlock([11, 0.2, 1.6], colors.ink, [-3.5, yard + 0.1, -2.5], { surfaceVelocity: [beltSpeed, 0, 0] });
const slats = Array.from({ length: 11 }, () => solidMesh(new THREE.BoxGeometry(0.1, 0.23, 1.5), colors.yellow));
belt.add(...slats);
for (let i = 0; i < 3; i++) {
  addBlock([3, 0.15, 2], colors.teal, [-3 + 1.5 * i, yard + 1.3 * (i + 1), -6.5], { oneWay: [0, 1, 0] });
}

function addProps(name: string, geometry: THREE.BufferGeometry, color: number, density: number) {
  const mesh = instancedMesh(geometry);
  (mesh.material as THREE.MeshStandardMaterial).color.set(color);
  stage.scene.add(mesh);
  return world.addInstances(mesh, { density, userData: name });
}
const cubeOf = (size: number) => new THREE.BoxGeometry(size, size, size);
export const crates = addProps('crate', cubeOf(crateSize), colors.orange, 120);
export const splinters = addProps('splinter', cubeOf(crateSize / 2.1), colors.yellow, 120);
export const grenades = addProps('grenade', new THREE.SphereGeometry(0.14), colors.coral, 2000);

for (let row = 0; row < 4; row++) {
  for (let i = row; i < 4; i++) {
    crates.spawn({ position: [-7 + 0.75 * (i - row / 2), yard + crateSize * (row + 0.5), 2] });
  }
}
for (let i = 0; i < 4; i++) crates.spawn({ position: [-6.5 + 2.5 * i, yard + 0.55, -2.5] });
for (let i = 0; i < 3; i++) crates.spawn({ position: [4.5 + 1.4 * i, 1.3, -3 + 1.7 * i] });

/** Timers count steps, so that they keep time with the physics. */
function after(steps: number, body: Body, act: () => void): void {
  let left = steps;
  body.addBehavior(() => {
    if (--left === 0) act();
  });
}

function shatter(crate: Body): void {
  const [center, quaternion] = [crate.getPosition(new THREE.Vector3()), crate.getQuaternion(new THREE.Quaternion())];
  for (let i = 0; i < 8; i++) {
    const position = new THREE.Vector3(i & 1, (i >> 1) & 1, i >> 2).subScalar(0.5).multiplyScalar(crateSize / 2);
    position.applyQuaternion(quaternion).add(center);
    const splinter = splinters.spawn({ position, quaternion, velocity: crate.getVelocityAt(position) });
    after(splinterSteps + 10 * i, splinter, () => splinter.remove());
  }
  crate.remove();
}

world.on('impact', ({ bodyA, bodyB, impulse }) => {
  for (const body of [bodyA, bodyB]) {
    if (!body.isRemoved && body.userData === 'crate' && impulse > breakingSpeed * body.mass) shatter(body);
  }
});

// The model's origin is at its feet, and it faces +z.
const model = new THREE.Group().add(
  solidMesh(new THREE.CapsuleGeometry(0.35, 1, 8, 20), colors.blue, [0, 0.85, 0]),
  solidMesh(new THREE.BoxGeometry(0.45, 0.14, 0.25), colors.ink, [0, 1.35, 0.25]),
);
const start = new THREE.Vector3(0, yard, 2);
model.position.copy(start);
model.rotation.y = -Math.PI / 2;
stage.scene.add(model);
export const hero = world.addCharacter({ object: model, radius: 0.35, height: 1.7 });

world.on('outOfBounds', ({ body }) => {
  if (body !== hero.body) return body.remove();
  hero.setPosition(start);
  body.enabled = true;
});

const flash = glassMesh(new THREE.SphereGeometry(1), colors.yellow);
flash.material.opacity = 0;
stage.scene.add(flash);

function throwGrenade(): void {
  const ahead = model.getWorldDirection(new THREE.Vector3());
  const position = hero.getPosition(new THREE.Vector3()).addScaledVector(ahead, 0.6);
  position.y += 1.3;
  const grenade = grenades.spawn({ position, velocity: ahead.multiplyScalar(5).setY(3) });
  after(fuseSteps, grenade, () => {
    grenade.getPosition(flash.position);
    grenade.remove();
    world.explode({ center: flash.position, radius: 4, impulse: 1100 });
    flash.material.opacity = 0.8;
  });
}

let steps = 0;
hero.body.addBehavior(() => {
  if (++steps % deliverySteps === 0 && crates.count < 40) crates.spawn({ position: [-8.4, yard + 1, -2.5] });
});

const pad = addPad();
for (const [label, key, act] of [
  ['Grenade', 'KeyG', throwGrenade],
  ['Drop', 'KeyC', () => hero.dropThrough()],
] as const) {
  const button = addButton(label, () => {
    act();
    button.blur();
  });
  addEventListener('keydown', ({ code, repeat }) => code === key && !repeat && act());
}

const walk = new THREE.Vector3();
stage.start((seconds, delta) => {
  for (const [i, slat] of slats.entries()) slat.position.x = ((i + beltSpeed * seconds) % 11) - 5.5;
  flash.material.opacity = Math.max(flash.material.opacity - 3 * delta, 0);
  flash.scale.setScalar(4 * (1 - flash.material.opacity));

  // Forward is away from the camera.
  walk.set(pad.right(), 0, -pad.forward()).applyQuaternion(stage.camera.quaternion).setY(0);
  // Wading is slow.
  hero.setVelocity(walk.setLength(walkSpeed / (1 + hero.waterDepth)));
  if (pad.jump()) hero.jump(jumpSpeed);
  if (walk.lengthSq() > 0) model.rotation.y = Math.atan2(walk.x, walk.z);
  stage.follow(model);
});
