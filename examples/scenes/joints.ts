import { type Body, createWorld, PhysicsHelper, plane } from '@engine/three';
import * as THREE from 'three';
import { dragWithPointer } from '../site/drag.ts';
import { addToggle } from '../site/panel.ts';
import { colors, solidMesh } from '../site/props.ts';
import { createStage } from '../site/stage.ts';

export const world = await createWorld();
const stage = createStage(world, { eye: [0, 4.5, 15], target: [0, 1.9, 0], radius: 10 });
world.addBody({ type: 'static', shape: plane() });

const [alongX, alongY, alongZ] = [new THREE.Vector3(1, 0, 0), new THREE.Vector3(0, 1, 0), new THREE.Vector3(0, 0, 1)];
const box = (...size: number[]) => new THREE.BoxGeometry(...size);

function add(geometry: THREE.BufferGeometry, color: number, position: number[], mass = 5): Body {
  const mesh = solidMesh(geometry, color, position);
  stage.scene.add(mesh);
  return world.add(mesh, color === colors.ink ? { type: 'static' } : { mass, linearDamping: 0.1, angularDamping: 0.3 });
}
add(box(13, 0.15, 0.15), colors.ink, [0, 4.08, 0]);
for (const x of [-6.5, 6.5]) add(box(0.15, 4.15, 0.15), colors.ink, [x, 2.08, 0]);

// Ball: a chain, whose links bend by up to 45°.
let link: Body | undefined;
for (let y = 4; y > 1.5; y -= 0.45) {
  const body = add(new THREE.CapsuleGeometry(0.1, 0.25), colors.coral, [-5.2, y - 0.225, 0], 2);
  world.addJoint({ type: 'ball', body, base: link, anchor: [-5.2, y, 0], swingLimit: Math.PI / 4 });
  link = body;
}

// Distance: a rod, a rope and a spring.
const tethers = [{}, { maxLength: 1.8 }, { spring: { hertz: 1, dampingRatio: 0.05 } }].map((kind, i) => {
  const x = -3.8 + i;
  const body = add(new THREE.SphereGeometry(0.3), colors.orange, [x, 2.3, 0.5]);
  return world.addJoint({ type: 'distance', body, anchor: [x, 2.6, 0.5], baseAnchor: [x, 4, 0], ...kind });
});
const ends = tethers.flatMap(() => [new THREE.Vector3(), new THREE.Vector3()]);
const lines = new THREE.LineSegments(new THREE.BufferGeometry(), new THREE.LineBasicMaterial({ color: colors.ink }));
stage.scene.add(Object.assign(lines, { frustumCulled: false }));

// Hinge: a fan with a motor, and a door that a spring shuts.
add(box(0.15, 1.3, 0.1), colors.ink, [0, 3.4, -0.15]);
const fan = add(box(2, 0.25, 0.1), colors.yellow, [0, 2.8, 0]);
world.addJoint({ type: 'hinge', body: fan, anchor: [0, 2.8, 0], axis: alongZ, motor: { speed: 2, maxForce: 10 } });
const door = add(box(1.2, 2, 0.08), colors.yellow, [5.8, 1.1, 0], 15);
const closer = { hertz: 0.5, dampingRatio: 0.4 };
world.addJoint({ type: 'hinge', body: door, anchor: [6.4, 1, 0], axis: alongY, limits: [-2, 2], spring: closer });

// Slider: a trolley under the beam. Weld: a sign that tears off it.
const trolley = add(box(0.7, 0.35, 0.35), colors.teal, [2.5, 3.8, 0]);
world.addJoint({ type: 'slider', body: trolley, anchor: [2.5, 4, 0], axis: alongX, limits: [-1, 3.5], friction: 5 });
const sign = add(box(0.9, 0.7, 0.1), colors.pink, [2.5, 3.25, 0], 2);
world.addJoint({ type: 'weld', body: sign, base: trolley, anchor: [2.5, 3.6, 0], breakForce: 600 });

// Weld, springy: a post that sways.
const post = add(new THREE.CapsuleGeometry(0.18, 1.4), colors.pink, [3.6, 0.95, 1]);
world.addJoint({ type: 'weld', body: post, anchor: [3.6, 0.2, 1], angularSpring: { hertz: 1.5, dampingRatio: 0.1 } });

// Generic: a puck that stays level, and within a metre of its place.
const puck = add(new THREE.CylinderGeometry(0.45, 0.45, 0.2), colors.sky, [-3.5, 0.5, 2.5]);
const level = { y: 'locked', rotationX: 'locked', rotationZ: 'locked' } as const;
const circle = { linear: 'xz', limits: [0, 1] } as const;
world.addJoint({ type: 'generic', body: puck, anchor: [-3.5, 0.5, 2.5], ...level, coupledLimits: [circle] });

// Wheel: a cart.
export const cart = add(box(1.8, 0.3, 0.9), colors.blue, [0.3, 0.55, 3], 30);
const suspension = { suspensionAxis: alongY, spring: { hertz: 2, dampingRatio: 0.3 }, limits: [-0.1, 0.2] } as const;
for (const anchor of [-0.35, 0.95].flatMap((x) => [2.42, 3.58].map((z) => new THREE.Vector3(x, 0.3, z)))) {
  const body = add(
    new THREE.CylinderGeometry(0.3, 0.3, 0.18).rotateX(Math.PI / 2),
    colors.plaster,
    anchor.toArray(),
    3,
  );
  world.addJoint({ type: 'wheel', body, base: cart, anchor, axis: alongZ, ...suspension });
}

// Drag: the pointer.
dragWithPointer(world, stage);
const helper = new PhysicsHelper(world);
addToggle('Show joints', (shown) => (shown ? stage.scene.add(helper) : stage.scene.remove(helper)));

stage.start(() => {
  for (const [i, joint] of tethers.entries()) {
    joint.getAnchor(ends[2 * i]);
    joint.getBaseAnchor(ends[2 * i + 1]);
  }
  lines.geometry.setFromPoints(ends);
});
