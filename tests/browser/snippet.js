import { addScenery } from '@engine/bvh';
import { createWorld } from '@engine/three';
import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

const renderer = new THREE.WebGLRenderer();
document.body.append(renderer.domElement);
const camera = new THREE.PerspectiveCamera(50, 2);
camera.position.set(0, 3, 13);

const gltf = await new GLTFLoader().loadAsync('/courtyard.glb');
export const crateMesh = new THREE.InstancedMesh(
  new THREE.BoxGeometry(),
  new THREE.MeshBasicMaterial({ color: 'red' }),
  5,
);
for (let i = 0; i < crateMesh.count; i++) crateMesh.setMatrixAt(i, new THREE.Matrix4().setPosition(2 * i - 4, 4, 7));
const scene = new THREE.Scene().add(gltf.scene, crateMesh);

// From here on, this is all the physics that a user writes.
const world = await createWorld();
addScenery(world, gltf.scene);
export const crates = world.addInstances(crateMesh, { mass: 4 });

const timer = new THREE.Timer();
renderer.setAnimationLoop(() => {
  world.update(timer.update().getDelta());
  renderer.render(scene, camera);
});
