import { createWorld, plane } from '@engine/three';
import * as THREE from 'three';
import { colors, instancedMesh, palette, solidMesh } from '../site/props.ts';
import { createStage } from '../site/stage.ts';

export const world = await createWorld();
const stage = createStage(world, { eye: [0, 9, 26], target: [0, 6.4, 0], radius: 16 });
world.addBody({ type: 'static', shape: plane() });

const pegMesh = instancedMesh(new THREE.SphereGeometry(0.14, 16, 10));
const pegs = world.addInstances(pegMesh, { type: 'static' });
for (let row = 0; row < 6; row++) {
  for (let x = -5.6 + 0.7 * (row % 2); x < 5.7; x += 1.4)
    pegs.spawn({ position: [x, 7.5 + row, 0], color: colors.ink });
}

const walls = [-7, 7].map((x) => solidMesh(new THREE.BoxGeometry(0.3, 13, 1), colors.ink, [x, 6.5, 0]));
for (const wall of walls) world.add(wall, { type: 'static' });

// A kinematic body follows its object.
const paddle = solidMesh(new THREE.BoxGeometry(4, 0.25, 0.8), colors.ink, [0, 4.8, 0]);
world.add(paddle, { type: 'kinematic' });

const meshes = [
  new THREE.SphereGeometry(0.24, 20, 12),
  new THREE.BoxGeometry(0.42, 0.42, 0.42),
  new THREE.CapsuleGeometry(0.15, 0.3, 4, 12),
].map((geometry) => instancedMesh(geometry));
stage.scene.add(pegMesh, paddle, ...walls, ...meshes);

// These two options are all that makes it 2D.
const kinds = meshes.map((mesh) => world.addInstances(mesh, { lockPosition: 'z', lockRotation: 'xy' }));

let dropped = 0;
world.use({
  beforeStep() {
    if (world.stepCount % 6 !== 0 || dropped === 160) return;
    const x = 5.5 * Math.sin(2.4 * dropped);
    const color = palette[Math.floor(((x + 6) / 12) * palette.length)];
    kinds[dropped++ % kinds.length].spawn({ position: [x, 14.5, 0], color });
  },
});
stage.pushOnClick(1.5);
stage.start((seconds) => {
  paddle.rotation.z = 0.8 * seconds;
});
