import { heightfield } from '@engine/bvh';
import { createWorld } from '@engine/three';
import * as THREE from 'three';
import { addPad } from '../site/pad.ts';
import { addButton } from '../site/panel.ts';
import { colors, instancedMesh, palette, solidMesh } from '../site/props.ts';
import { createStage } from '../site/stage.ts';

const [wheelRadius, topSpeed, engineTorque, brakeTorque, fullLock] = [0.42, 22, 700, 1500, 0.55];

export const world = await createWorld();
const stage = createStage(world, { eye: [-5, 7, -14], target: [0, 3.5, 0], radius: 32 });

// Rolling hills in a bowl.
const heightAt = (x: number, z: number) =>
  2.5 +
  1.5 * Math.sin(0.09 * x) * Math.sin(0.07 * z) +
  0.3 * Math.sin(0.31 * x + 0.23 * z) +
  (Math.hypot(x, z) / 62) ** 6;
const hills = new THREE.PlaneGeometry(220, 220, 128, 128).rotateX(-Math.PI / 2);
const { position } = hills.attributes;
for (let i = 0; i < position.count; i++) position.setY(i, Math.min(heightAt(position.getX(i), position.getZ(i)), 35));
const [low, high] = [new THREE.Color(colors.teal), new THREE.Color(colors.yellow)];
const shades = Array.from({ length: position.count }, (_, i) =>
  low
    .clone()
    .lerp(high, THREE.MathUtils.smoothstep(position.getY(i), 1.5, 6))
    .toArray(),
);
const terrain = solidMesh(hills.setAttribute('color', new THREE.Float32BufferAttribute(shades.flat(), 3)), 0xffffff);
terrain.material.setValues({ flatShading: true, vertexColors: true });
terrain.castShadow = false;
world.add(terrain, { type: 'static', shape: heightfield(hills), friction: 1 });

const crateMesh = instancedMesh(new THREE.BoxGeometry(0.8, 0.8, 0.8));
const crates = world.addInstances(crateMesh, { mass: 10 });
for (let i = 0; i < 120; i++) {
  const { x, z } = new THREE.Vector3().setFromCylindricalCoords(
    14 + 0.9 * Math.floor(i / 3),
    2.4 * Math.floor(i / 3),
    0,
  );
  crates.spawn({ position: [x, heightAt(x, z) + 0.55 + 0.8 * (i % 3), z], color: palette[i % 3] });
}

// The car faces +z.
const model = new THREE.Group().add(
  solidMesh(new THREE.BoxGeometry(1.7, 0.5, 4), colors.coral),
  solidMesh(new THREE.BoxGeometry(1.5, 0.5, 1.8), colors.plaster, [0, 0.5, -0.3]),
);
model.position.y = 3.6;
stage.scene.add(terrain, crateMesh, model);
export const chassis = world.add(model, { mass: 1200, centerOfMass: [0, -0.25, 0] });

const mounts = [1.35, -1.35].flatMap((z) => [1, -1].map((x) => new THREE.Vector3(x, -0.5, z)));
const wheels = mounts.map((mount) => {
  const anchor = mount.clone().add(model.position);
  const tyre = solidMesh(new THREE.CylinderGeometry(wheelRadius, wheelRadius, 0.3), colors.ink, anchor.toArray());
  tyre.rotation.z = Math.PI / 2;
  stage.scene.add(tyre);
  return world.addJoint({
    type: 'wheel',
    body: world.add(tyre, { mass: 25, friction: 1 }),
    base: chassis,
    anchor,
    axis: [1, 0, 0],
    suspensionAxis: [0, 1, 0],
    spring: { hertz: 1.5, dampingRatio: 0.6 },
    limits: [-0.1, 0.3],
  });
});

addButton('Back on its wheels', () => {
  const { x, z } = chassis.getPosition(new THREE.Vector3()).clampLength(0, 50);
  const place = new THREE.Vector3(x, heightAt(x, z) + 1.5, z);
  for (const [i, body] of [chassis, ...wheels.map((wheel) => wheel.body)].entries()) {
    body.setPosition(i === 0 ? place : place.clone().add(mounts[i - 1]));
    body.setQuaternion(i === 0 ? [0, 0, 0, 1] : [0, 0, 1, 1]);
    body.setVelocity([0, 0, 0]);
    body.setAngularVelocity([0, 0, 0]);
  }
});

const pad = addPad('Brake');
const velocity = new THREE.Vector3();
chassis.addBehavior((_, timestep) => {
  // The steering wheel takes a moment to turn, and turns less at speed.
  const lock = fullLock / (1 + chassis.getVelocity(velocity).lengthSq() / 80);
  const turn = THREE.MathUtils.clamp(-pad.right() * lock - wheels[0].steering, -2 * timestep, 2 * timestep);
  const speed = (pad.forward() * topSpeed) / wheelRadius;
  for (const [i, wheel] of wheels.entries()) {
    if (i < 2) wheel.steering += turn;
    wheel.motor = speed === 0 ? undefined : { speed, maxForce: engineTorque };
    wheel.brake = pad.jump() ? brakeTorque : 0;
  }
});

stage.start(() => stage.follow(model));
