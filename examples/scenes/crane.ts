import { type Body, createWorld, plane } from '@engine/three';
import * as THREE from 'three';
import { dragWithPointer } from '../site/drag.ts';
import { addButton } from '../site/panel.ts';
import { colors, instancedMesh, palette, solidMesh } from '../site/props.ts';
import { createStage } from '../site/stage.ts';

export const world = await createWorld();
const stage = createStage(world, { eye: [0, 18, 27], target: [0, 3.5, 0], radius: 18 });
world.addBody({ type: 'static', shape: plane() });

const box = (...size: number[]) => new THREE.BoxGeometry(...size);

/** A body with no mass is static. */
function add(geometry: THREE.BufferGeometry, color: number, position: number[], mass?: number, tilt = 0): Body {
  const mesh = solidMesh(geometry, color, position);
  mesh.rotation.z = tilt;
  stage.scene.add(mesh);
  return world.add(mesh, mass ? { mass, angularDamping: mass < 100 ? 1 : 0 } : { type: 'static' });
}

// The crane: a mast that a motor turns between two limits, and a jib of welded sections.
const mast = add(box(0.6, 11, 0.6), colors.yellow, [-5, 5.55, -5], 2000);
const slew = world.addJoint({ type: 'hinge', body: mast, anchor: [-5, 0, -5], axis: [0, 1, 0], limits: [-0.6, 0.6] });
slew.motor = { speed: 0, maxForce: 3e5 };
let last = mast;
for (let x = -5; x <= 4; x += 1.5) {
  const body = add(box(1.45, 0.5, 0.5), colors.yellow, [x, 11.3, -5], 60);
  world.addJoint({ type: 'weld', body, base: last });
  last = body;
}

// The wrecking ball: three tonnes on links of one kilogram, drawn back by 60°.
const tilt = -Math.PI / 3;
const along = (distance: number) => [4 + distance * Math.sin(tilt), 11 - distance * Math.cos(tilt), -5];
for (let i = 0; i <= 20; i++) {
  const body =
    i < 20
      ? add(new THREE.CapsuleGeometry(0.07, 0.24), colors.ink, along(0.4 * i + 0.2), 1, tilt)
      : add(new THREE.SphereGeometry(0.9), colors.coral, along(8.9), 3000);
  world.addJoint({ type: 'ball', body, base: last, anchor: along(0.4 * i) });
  last = body;
}
export const wreckingBall = last;

const brickMesh = instancedMesh(box(0.6, 0.5, 1));
const bricks = world.addInstances(brickMesh, { mass: 100 });
for (let i = 0; i < 48; i++) {
  const course = Math.floor(i / 6);
  const z = (i % 6) * 1.02 - 7.8 + (course % 2) / 2;
  bricks.spawn({ position: [7, 0.25 + course / 2, z], color: palette[course % palette.length] });
}
stage.scene.add(brickMesh);

// The bridge: planks of ten kilograms, hinged to each other and to the world at both ends.
for (const x of [-8.05, 8.05]) add(box(4, 3, 3), colors.plaster, [x, 1.5, 5]);
const hingeAt = (i: number) => new THREE.Vector3(0.6 * i - 6, 2.95 - 0.7 * (1 - (i / 10 - 1) ** 2), 5);
let plank: Body | undefined;
for (let i = 0; i < 20; i++) {
  const [from, to] = [hingeAt(i), hingeAt(i + 1)];
  const slope = Math.atan2(to.y - from.y, to.x - from.x);
  const body = add(box(0.54, 0.1, 2.4), colors.orange, from.clone().lerp(to, 0.5).toArray(), 10, slope);
  world.addJoint({ type: 'hinge', body, base: plank, anchor: from, axis: [0, 0, 1] });
  if (i === 19) world.addJoint({ type: 'hinge', body, anchor: to, axis: [0, 0, 1] });
  plank = body;
}

export const roller = add(new THREE.CylinderGeometry(0.7, 0.7, 1.6).rotateX(Math.PI / 2), colors.blue, [0, 0, 0], 2000);
function roll(): void {
  roller.setPosition([-8, 3.7, 5]);
  roller.setQuaternion([0, 0, 0, 1]);
  roller.setVelocity([4, 0, 0]);
  roller.setAngularVelocity([0, 0, -4 / 0.7]);
}
roll();

addButton('Roll two tonnes', roll);
addButton('Turn the crane', () => {
  slew.motor = { speed: slew.angle > 0 ? -0.3 : 0.3, maxForce: 3e5 };
});
dragWithPointer(world, stage);
stage.start();
