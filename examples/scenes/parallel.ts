import '@engine/core/threads';
import { box, createWorld, plane } from '@engine/three';
import { createWorkerWorld } from '@engine/worker';
import * as THREE from 'three';
import { compareFrameTimes } from '../site/frame-times.ts';
import { colors, instancedMesh, palette, solidMesh } from '../site/props.ts';
import { createStage } from '../site/stage.ts';

// Only the making of the world differs.
const { choice: create, record } = compareFrameTimes({
  'Main thread': () => createWorld(),
  Threads: () => createWorld({ threads: 4 }),
  Worker: () => createWorkerWorld(),
});
export const world = await create();
const stage = createStage(world, { eye: [0, 22, 30], target: [0, 0, 0], radius: 18 });

const half = 12;
world.addBody({ shape: plane() });
for (const side of [-1, 1]) {
  world.addBody({ type: 'static', shape: box(1, 30, 2 * half), position: [side * (half + 0.5), 15, 0] });
  world.addBody({ type: 'static', shape: box(2 * half, 30, 1), position: [0, 15, side * (half + 0.5)] });
}

const [across, layers] = [32, 6];
const mesh = instancedMesh(new THREE.BoxGeometry(0.5, 0.5, 0.5), across * across * layers);
const matrix = new THREE.Matrix4();
const color = new THREE.Color();
for (let i = 0; i < mesh.count; i++) {
  const [column, row, layer] = [i % across, Math.floor(i / across) % across, Math.floor(i / across ** 2)];
  const [x, z] = [column, row].map((place) => 0.72 * (place - (across - 1) / 2));
  mesh.setMatrixAt(i, matrix.makeRotationY(i).setPosition(x, 1.5 + 0.7 * layer, z));
  mesh.setColorAt(i, color.set(palette[layer]));
}
world.addInstances(mesh, { mass: 1, canSleep: false });

const paddle = solidMesh(new THREE.BoxGeometry(2 * half - 2, 1, 0.5), colors.ink, [0, 0.5, 0]);
world.add(paddle, { type: 'kinematic' });
stage.scene.add(mesh, paddle);

stage.start((seconds) => paddle.rotation.set(0, 0.25 * seconds, 0), record);
