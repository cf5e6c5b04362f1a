import { addFluid } from '@engine/particles';
import { box, createWorld, plane } from '@engine/three';
import * as THREE from 'three';
import { colors, glassMesh, solidMesh } from '../site/props.ts';
import { createStage } from '../site/stage.ts';

export const world = await createWorld();
const stage = createStage(world, { eye: [1.5, 3.6, 7], target: [0, 0.7, 0], radius: 5 });
world.addBody({ type: 'static', shape: plane() });

// The tank's walls reach far above its glass, so that no splash is lost.
const [width, depth] = [5, 1.6];
for (const side of [-0.5, 0.5]) {
  world.addBody({ type: 'static', shape: box(1, 20, depth + 2), position: [side * (width + 1), 10, 0] });
  world.addBody({ type: 'static', shape: box(width + 2, 20, 1), position: [0, 10, side * (depth + 1)] });
}
const glass = glassMesh(new THREE.BoxGeometry(width + 0.1, 1.4, depth + 0.1), colors.plaster, [0, 0.71, 0]);
glass.material.side = THREE.BackSide;

const water = addFluid(world, { spacing: 0.1, capacity: 5000 });
water.fill({ min: [-2.5, 0, -0.8], max: [-1, 2, 0.8] });
const drops = water.createMesh();
stage.scene.add(glass, drops);

// Three crates of wood and one of stone, which land on the wave.
for (const [i, color] of [colors.orange, colors.yellow, colors.coral, colors.ink].entries()) {
  const crate = solidMesh(new THREE.BoxGeometry(0.5, 0.4, 0.5), color, [
    0.8 * i - 1.9,
    3 + 1.2 * i,
    i % 2 === 0 ? -0.3 : 0.3,
  ]);
  world.add(crate, { density: color === colors.ink ? 2500 : 250 + 100 * i });
  stage.scene.add(crate);
}

stage.start();
