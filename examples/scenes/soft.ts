import { addCloth, addSoftBody } from '@engine/particles';
import { createWorld, plane } from '@engine/three';
import * as THREE from 'three';
import { colors, solidMesh } from '../site/props.ts';
import { createStage } from '../site/stage.ts';

export const world = await createWorld();
const stage = createStage(world, { eye: [0.5, 3.2, 6.8], target: [0, 0.6, 0], radius: 5 });
world.addBody({ type: 'static', shape: plane() });

function soft(geometry: THREE.BufferGeometry, color: number, position: number[], elasticity: number): void {
  const mesh = solidMesh(geometry, color, position);
  stage.scene.add(mesh);
  addSoftBody(world, mesh, { elasticity });
}

// A block of jelly under a heavy ball, a ring that falls over a bar, and a soft ball.
soft(new THREE.BoxGeometry(1.1, 0.9, 1.1, 12, 12, 12), colors.teal, [-1.2, 0.5, 0], 4e4);
const weight = solidMesh(new THREE.SphereGeometry(0.32, 32, 16), colors.ink, [-1.2, 1.6, 0]);
world.add(weight, { mass: 250 });
const bar = solidMesh(new THREE.BoxGeometry(0.25, 0.5, 2), colors.plaster, [1.1, 0.25, -0.2]);
world.add(bar, { type: 'static' });
soft(new THREE.TorusGeometry(0.6, 0.2, 32, 96).rotateX(Math.PI / 2), colors.pink, [1.1, 1.5, -0.2], 5e4);
soft(new THREE.SphereGeometry(0.4, 48, 24), colors.yellow, [0, 2, 1.3], 2e4);

// A runner of one bone, with a cape that is skinned to it. The collar follows exactly, and the hem may stray farthest.
const runner = new THREE.Group();
const spine = new THREE.Bone();
const torso = solidMesh(new THREE.CapsuleGeometry(0.2, 0.9), colors.blue, [0, 0.7, 0]);
runner.add(spine.add(torso, solidMesh(new THREE.SphereGeometry(0.16), colors.orange, [0, 1.5, 0])));

const geometry = new THREE.CylinderGeometry(0.24, 0.42, 1, 12, 14, true, 0.6 * Math.PI, 0.8 * Math.PI);
const { position } = geometry.translate(0, 0.75, 0).attributes;
const weights = Float32Array.from({ length: 4 * position.count }, (_, i) => Number(i % 4 === 0));
geometry.setAttribute('skinIndex', new THREE.BufferAttribute(new Uint16Array(weights.length), 4));
geometry.setAttribute('skinWeight', new THREE.BufferAttribute(weights, 4));
const material = new THREE.MeshStandardMaterial({ color: colors.coral, side: THREE.DoubleSide });
const cape = new THREE.SkinnedMesh(geometry, material);
cape.castShadow = true;
runner.add(cape);
cape.bind(new THREE.Skeleton([spine]));

function run(): void {
  const seconds = world.stepCount * world.timestep;
  const angle = 1.5 * seconds;
  runner.position.set(2.8 * Math.sin(angle), 0.08 * Math.abs(Math.sin(8 * seconds)), 2.8 * Math.cos(angle));
  runner.rotation.y = angle + Math.PI / 2;
  spine.rotation.set(0.15, 0.2 * Math.sin(8 * seconds), 0);
}
run();
world.use({ afterStep: run });
world.add(torso, { type: 'kinematic' });
const maxDistance = Array.from({ length: position.count }, (_, i) => (1.2 * Math.floor(i / 13)) / 14);
addCloth(world, cape, { maxDistance, wind: [0, 0, 0] });

stage.scene.add(weight, bar, runner);
stage.pushOnClick(0.5);
stage.onFrame((delta) => world.update(delta));
