import { createWorld, plane } from '@engine/three';
import * as THREE from 'three';
import { colors, glassMesh, instancedMesh, paint, solidMesh } from '../site/props.ts';
import { createStage } from '../site/stage.ts';

export const world = await createWorld();
const stage = createStage(world, { eye: [9, 10, 19], target: [0, 2.2, 0], radius: 14 });
world.addBody({ type: 'static', shape: plane() });

const ramp = new THREE.Group();
ramp.position.set(-2, 2, 0);
ramp.rotation.z = -0.25;
stage.scene.add(ramp);
for (const part of [
  solidMesh(new THREE.BoxGeometry(16, 0.3, 4), colors.plaster),
  solidMesh(new THREE.BoxGeometry(16, 0.8, 0.2), colors.ink, [0, 0.25, -2.1]),
  solidMesh(new THREE.BoxGeometry(16, 0.8, 0.2), colors.ink, [0, 0.25, 2.1]),
]) {
  ramp.add(part);
  world.add(part, { type: 'static' });
}

const ballMesh = instancedMesh(new THREE.SphereGeometry(0.3, 20, 12));
stage.scene.add(ballMesh);
const balls = world.addInstances(ballMesh, { restitution: 0.3 });

// Each gate paints the balls that pass through it.
[colors.yellow, colors.coral, colors.teal].forEach((color, i) => {
  const gate = glassMesh(new THREE.BoxGeometry(0.4, 2, 4), color, [-4 + 4 * i, 1.2, 0]);
  ramp.add(gate);
  world.add(gate, { type: 'static', sensor: true }).on('sensorEnter', ({ body }) => paint(ballMesh, body, color));
});

// A listener may do anything, and this one removes the body.
const drain = glassMesh(new THREE.BoxGeometry(1.5, 2.4, 9), colors.ink, [9.5, 1.25, 0]);
stage.scene.add(drain);
world.add(drain, { type: 'static', sensor: true }).on('sensorEnter', ({ body }) => body.remove());

world.use({
  beforeStep() {
    if (world.stepCount % 10 !== 0) return;
    balls.spawn({ position: [-9, 5.5, THREE.MathUtils.randFloatSpread(3.2)], color: colors.plaster });
  },
});
stage.start();
