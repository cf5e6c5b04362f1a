import { heightfield, setHeights } from '@engine/bvh';
import { createWorld, type Instances } from '@engine/three';
import * as THREE from 'three';
import { colors, instancedMesh, solidMesh } from '../site/props.ts';
import { createStage } from '../site/stage.ts';

export const world = await createWorld();
const stage = createStage(world, { eye: [19, 19, 27], target: [0, 0, 0], radius: 26 });

// A valley with a mound that swells in its middle. The plane that is drawn is also the source of the heightfield.
const [size, cells] = [40, 80];
const valley = (x: number, z: number) => (x * x + z * z) / 130 + 0.7 * Math.sin(0.45 * x) * Math.cos(0.35 * z);
const geometry = new THREE.PlaneGeometry(size, size, cells, cells).rotateX(-Math.PI / 2);
const { position } = geometry.attributes;
for (let i = 0; i < position.count; i++) position.setY(i, valley(position.getX(i), position.getZ(i)));
const terrain = solidMesh(geometry, colors.teal);
terrain.material.flatShading = true;
const [ground] = world.add(terrain, { type: 'static', shape: heightfield(geometry), friction: 0.8 }).colliders;

const [first, span] = [cells / 2 - 8, 17];
const patch = { column: first, row: first, columns: span, rows: span, heights: new Float32Array(span * span) };

function raiseMound(height: number): void {
  for (let i = 0; i < patch.heights.length; i++) {
    const vertex = (first + Math.floor(i / span)) * (cells + 1) + first + (i % span);
    const [x, z] = [position.getX(vertex), position.getZ(vertex)];
    patch.heights[i] = valley(x, z) + height * (1 - THREE.MathUtils.smoothstep(Math.hypot(x, z), 0, 4));
    position.setY(vertex, patch.heights[i]);
  }
  setHeights(ground, patch);
  position.needsUpdate = true;
}
world.use({ beforeStep: () => raiseMound(1.2 - 1.2 * Math.cos(0.8 * world.stepCount * world.timestep)) });

const barrelMesh = instancedMesh(new THREE.CylinderGeometry(0.35, 0.35, 0.95, 20));
const coneMesh = instancedMesh(new THREE.ConeGeometry(0.35, 0.9, 20));
stage.scene.add(terrain, barrelMesh, coneMesh);

function scatter(props: Instances, count: number, tints: number[], tumbled: boolean): void {
  for (let i = 0; i < count; i++) {
    const at = new THREE.Vector3().setFromCylindricalCoords(3 + 14 * Math.random(), 2 * Math.PI * Math.random(), 0);
    at.y = valley(at.x, at.z) + (tumbled ? 2 + 10 * Math.random() : 0.7);
    const quaternion = tumbled ? new THREE.Quaternion().random() : undefined;
    props.spawn({ position: at, quaternion, color: tints[i % tints.length] });
  }
}
scatter(world.addInstances(coneMesh, { mass: 3 }), 150, [colors.orange, colors.yellow], false);
scatter(world.addInstances(barrelMesh, { mass: 40 }), 200, [colors.coral, colors.blue, colors.plaster], true);

stage.pushOnClick(3);
stage.start();
