import { addScenery } from '@engine/bvh';
import { createWorld, InstancedProp } from '@engine/three';
import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

const renderer = new THREE.WebGLRenderer();
document.body.append(renderer.domElement);
const camera = new THREE.PerspectiveCamera(50, 2);
camera.position.set(0, 3, 13);

const [gltf, barrel] = await Promise.all(
  ['/courtyard.glb', '/barrel.glb'].map((url) => new GLTFLoader().loadAsync(url)),
);
const scene = new THREE.Scene().add(gltf.scene);

// From here on, this is all the physics that a user writes.
const world = await createWorld();
addScenery(world, gltf.scene);

export const barrels = new InstancedProp(barrel.scene, 5);
for (let i = 0; i < 5; i++) barrels.setMatrixAt(i, new THREE.Matrix4().setPosition(2 * i - 4, 1, 7));
scene.add(barrels);
export const bodies = world.addInstances(barrels, { mass: 20 });

const timer = new THREE.Timer();
renderer.setAnimationLoop(() => {
  world.update(timer.update().getDelta());
  renderer.render(scene, camera);
});
