import { addScenery, convexParts } from '@engine/bvh';
import { createWorld, plane } from '@engine/three';
import * as THREE from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { colors, instancedMesh, palette, solidMesh } from '../site/props.ts';
import { createStage } from '../site/stage.ts';

export const world = await createWorld();
const stage = createStage(world, { eye: [3.4, 3.3, 4.6], target: [0, 0.5, 0], radius: 4 });

const block = (size: number[], [x, y, z]: number[]) => new THREE.BoxGeometry(...size).translate(x, y, z);
const legs = (height: number, x: number, z: number) =>
  [-x, x].flatMap((across) => [-z, z].map((along) => block([0.06, height, 0.06], [across, height / 2, along])));

const room = new THREE.Group().add(
  solidMesh(block([5, 0.04, 4], [0, 0, 0]), colors.sky),
  solidMesh(
    mergeGeometries([block([5, 1.6, 0.1], [0, 0.8, -2.05]), block([0.1, 1.6, 4], [-2.55, 0.8, 0])]),
    colors.plaster,
  ),
  solidMesh(new THREE.CylinderGeometry(0.02, 0.04, 0.7), colors.ink, [1.9, 0.35, -0.9]),
);
stage.scene.add(room);
addScenery(world, room);
world.addBody({ type: 'static', shape: plane() });

/** Instances that collide as their geometry is drawn, hollows and all. */
async function concaveProps(geometry: THREE.BufferGeometry, mass: number, maxParts?: number, bullet = false) {
  const mesh = instancedMesh(geometry);
  mesh.material = new THREE.MeshStandardMaterial({ roughness: 0.45, side: THREE.DoubleSide });
  stage.scene.add(mesh);
  return world.addInstances(mesh, { shape: await convexParts(geometry, { maxParts }), mass, bullet });
}

const table = mergeGeometries([block([2, 0.06, 1], [0, 0.75, 0]), ...legs(0.72, 0.92, 0.42)]);
const chair = mergeGeometries([
  block([0.44, 0.05, 0.44], [0, 0.44, 0]),
  block([0.44, 0.5, 0.05], [0, 0.7, 0.195]),
  ...legs(0.42, 0.18, 0.18),
]);
// One open sheet, with no thickness.
const profile = [new THREE.Vector2(0, 0), new THREE.Vector2(0.15, 0), new THREE.Vector2(0.27, 0.18)];
const tables = await concaveProps(table, 30);
const chairs = await concaveProps(chair, 4);
const bowls = await concaveProps(new THREE.LatheGeometry(profile, 20), 1, 16);
// Rings this thin would fall through one another, and end up linked, unless they were bullets.
const rings = await concaveProps(new THREE.TorusGeometry(0.2, 0.035, 8, 20).rotateX(Math.PI / 2), 0.3, 10, true);
const fruitMesh = instancedMesh(new THREE.SphereGeometry(0.05, 16, 12));
const fruit = world.addInstances(fruitMesh, { mass: 0.15 });
stage.scene.add(fruitMesh);

tables.spawn({ position: [0, 0.03, 0], color: colors.plaster });
const aboutFace = new THREE.Quaternion(0, 1, 0, 0);
for (const x of [-0.45, 0.45]) {
  chairs.spawn({ position: [x, 0.1, 0.45], color: colors.coral });
  chairs.spawn({ position: [x, 0.1, -0.45], quaternion: aboutFace, color: colors.coral });
}
for (const [x, y, z] of [
  [-0.55, 0.8, 0],
  [0.55, 0.8, 0],
  [-1.6, 0.05, 1.2],
]) {
  bowls.spawn({ position: [x, y, z], color: colors.teal });
  for (let i = 0; i < 14; i++) {
    const position = [x + 0.1 * Math.cos(2.4 * i), y + 0.2 + 0.06 * i, z + 0.1 * Math.sin(2.4 * i)] as const;
    fruit.spawn({ position, color: palette[i % 3] });
  }
}
for (const [i, color] of palette.entries()) {
  rings.spawn({ position: [1.9 + 0.06 * Math.cos(2 * i), 1 + 0.4 * i, -0.9 + 0.06 * Math.sin(2 * i)], color });
  if (i < 4) bowls.spawn({ position: [1.6, 0.1 + 0.3 * i, 1.2], color });
}

stage.pushOnClick(0.4);
stage.start();
