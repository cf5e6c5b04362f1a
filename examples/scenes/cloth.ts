import { addCloth, addRope } from '@engine/particles';
import { createWorld, plane } from '@engine/three';
import * as THREE from 'three';
import { colors, solidMesh } from '../site/props.ts';
import { createStage } from '../site/stage.ts';

export const world = await createWorld();
const stage = createStage(world, { eye: [1.5, 3.4, 8.5], target: [0, 1.5, 0], radius: 6 });
world.addBody({ type: 'static', shape: plane() });

function sheet(geometry: THREE.BufferGeometry, color: number, position: number[]): THREE.Mesh {
  const mesh = solidMesh(geometry, color, position);
  mesh.material.setValues({ side: THREE.DoubleSide, roughness: 0.85 });
  stage.scene.add(mesh);
  return mesh;
}
const level = (size: number, cells: number) => new THREE.PlaneGeometry(size, size, cells, cells).rotateX(-Math.PI / 2);
const post = (height: number, x: number, z: number) =>
  stage.scene.add(solidMesh(new THREE.CylinderGeometry(0.035, 0.035, height), colors.ink, [x, height / 2, z]));

// A flag, held by the first vertex of each row.
post(3.8, -3.6, -1);
const hoist = Array.from({ length: 21 }, (_, row) => 31 * row);
const flag = addCloth(world, sheet(new THREE.PlaneGeometry(1.8, 1.2, 30, 20), colors.coral, [-2.7, 3.15, -1]), {
  pinned: hoist,
  wind: [9, 0, 1],
});
world.use({
  beforeStep() {
    const seconds = world.stepCount * world.timestep;
    flag.setWind([9 + 3 * Math.sin(0.7 * seconds), 0, 2.5 * Math.sin(3.1 * seconds)]);
  },
});

// A drape.
const ball = solidMesh(new THREE.SphereGeometry(0.7, 48, 24), colors.yellow, [-0.9, 0.7, 0.8]);
world.add(ball, { type: 'static' });
addCloth(world, sheet(level(2.2, 40), colors.teal, [-0.9, 2.2, 0.8]), { selfCollision: true });

// A hammock with a crate in it, and a weight on a rope.
for (const x of [1.4, 3.4]) for (const z of [-1, 1]) post(1.2, x, z);
addCloth(world, sheet(level(2, 24), colors.blue, [2.4, 1.2, 0]), { pinned: [0, 24, 600, 624] });
const crate = solidMesh(new THREE.BoxGeometry(0.5, 0.5, 0.5), colors.orange, [2.4, 2.4, 0]);
world.add(crate, { mass: 20 });

const points = Array.from({ length: 21 }, (_, i) => new THREE.Vector3(0.6 + 0.08 * i, 3.8, -1.5));
const line = new THREE.Line(
  new THREE.BufferGeometry().setFromPoints(points),
  new THREE.LineBasicMaterial({ color: colors.ink }),
);
const weight = solidMesh(new THREE.SphereGeometry(0.18), colors.pink, [2.38, 3.8, -1.5]);
addRope(world, line, { pinned: [0] }).pin(20, world.add(weight, { mass: 3 }));

stage.scene.add(ball, crate, line, weight);
stage.pushOnClick(0.5);
stage.start();
