import { createWorld, PhysicsHelper, plane } from '@engine/three';
import * as THREE from 'three';
import { addToggle } from '../site/panel.ts';
import { instancedMesh, palette } from '../site/props.ts';
import { createStage } from '../site/stage.ts';

export const world = await createWorld();
const stage = createStage(world, { eye: [-9, 12, 23], target: [0, 4, 0], radius: 18 });
world.addBody({ type: 'static', shape: plane() });

// One unit cube serves for every block: scale belongs to the instance.
const mesh = instancedMesh(new THREE.BoxGeometry());
stage.scene.add(mesh);
const blocks = world.addInstances(mesh);

const pyramidRows = 12;
for (let row = 0; row < pyramidRows; row++) {
  for (let i = 0; i < pyramidRows - row; i++) {
    const x = -9 + 0.85 * (i + row / 2);
    blocks.spawn({ position: [x, 0.4 + 0.8 * row, 0], scale: 0.8, color: palette[row % palette.length] });
  }
}

for (let storey = 0; storey < 24; storey++) {
  const color = palette[Math.floor(storey / 2) % palette.length];
  const y = 0.2 + 0.4 * storey;
  for (const side of [-0.9, 0, 0.9]) {
    if (storey % 2 === 0) blocks.spawn({ position: [4 + side, y, 0], scale: [0.7, 0.4, 2.5], color });
    else blocks.spawn({ position: [4, y, side], scale: [2.5, 0.4, 0.7], color });
  }
}

for (let i = 0; i < 8; i++) blocks.spawn({ position: [8.5, 0.5 + i, 0], color: palette[i % palette.length] });

const helper = new PhysicsHelper(world);
addToggle('Show colliders', (on) => {
  mesh.visible = !on;
  if (on) stage.scene.add(helper);
  else helper.removeFromParent();
});
stage.pushOnClick(1);
stage.start();
