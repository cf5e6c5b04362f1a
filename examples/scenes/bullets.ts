import { createWorld, plane } from '@engine/three';
import * as THREE from 'three';
import { colors, instancedMesh, solidMesh } from '../site/props.ts';
import { createStage } from '../site/stage.ts';

export const world = await createWorld();
const stage = createStage(world, { eye: [-8, 5, 9], target: [0.5, 0.8, 0], radius: 12 });
world.addBody({ type: 'static', shape: plane() });

// At 150 m/s a ball covers 2.5 m a step, yet this 2 cm wall stops it: fast bodies are always swept against scenery.
const wall = solidMesh(new THREE.BoxGeometry(0.02, 3, 8), colors.sky, [5, 1.5, 0]);
stage.scene.add(wall);
world.add(wall, { type: 'static' });

for (const { bullet, z, color } of [
  { bullet: true, z: 2, color: colors.coral },
  { bullet: false, z: -2, color: colors.teal },
]) {
  const plateMesh = instancedMesh(new THREE.BoxGeometry(0.08, 1.8, 1.2));
  const ballMesh = instancedMesh(new THREE.SphereGeometry(0.09, 12, 8));
  stage.scene.add(plateMesh, ballMesh);
  const plates = world.addInstances(plateMesh, { mass: 6 });
  // `bullet` adds moving bodies to the sweep.
  const balls = world.addInstances(ballMesh, { bullet, mass: 0.05, restitution: 0.03 });

  world.use({
    beforeStep() {
      if (world.stepCount % 420 === 0) {
        for (const body of [...plates, ...balls]) body.remove();
        for (let i = 0; i < 4; i++) plates.spawn({ position: [-3 + 1.25 * i, 0.9, z], color });
      }
      if (world.stepCount % 30 === 29) {
        const position = new THREE.Vector3(-11.1, 1.4, z + THREE.MathUtils.randFloatSpread(0.6));
        balls.spawn({ position, velocity: [150, 0, 0], color });
      }
    },
  });
}
stage.start();
