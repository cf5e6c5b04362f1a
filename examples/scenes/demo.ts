import { addScenery, type Scenery } from '@engine/bvh';
import { createWorld, plane } from '@engine/three';
import * as THREE from 'three';
import { RoundedBoxGeometry } from 'three/addons/geometries/RoundedBoxGeometry.js';
import { createLoader, disposeLevel, readLevel } from '../demo/level.ts';
import { findSpouts, pour } from '../demo/pour.ts';
import { addButton, onFile, showMessage } from '../site/panel.ts';
import { instancedMesh } from '../site/props.ts';
import { createStage } from '../site/stage.ts';

const propCount = 5000;

export const world = await createWorld();
const stage = createStage(world, { eye: [7, 16.5, 27], target: [0, 3.2, 0], radius: 22 });
world.addBody({ type: 'static', shape: plane() });

const props = [
  { geometry: new RoundedBoxGeometry(0.32, 0.32, 0.32, 1, 0.03), shape: 'box' },
  { geometry: new THREE.SphereGeometry(0.19, 12, 8), shape: 'sphere' },
  { geometry: new THREE.CapsuleGeometry(0.12, 0.26, 3, 10), shape: 'capsule' },
  { geometry: new THREE.CylinderGeometry(0.19, 0.19, 0.2, 14), shape: 'cylinder' },
  { geometry: new THREE.DodecahedronGeometry(0.22), shape: 'hull' },
] as const;
const kinds = props.map(({ geometry, shape }) => {
  const mesh = instancedMesh(geometry);
  stage.scene.add(mesh);
  return world.addInstances(mesh, { shape });
});

const loader = createLoader(stage.renderer);
let current: { level: THREE.Object3D; scenery: Scenery } | undefined;
let clearProps: (() => void) | undefined;

function pourAgain(): void {
  clearProps?.();
  if (current) clearProps = pour(world, kinds, findSpouts(world, current.level), propCount);
}

/** The present level goes only once the new one is known to be good. */
async function setLevel(bytes: ArrayBuffer): Promise<THREE.Object3D> {
  const level = await readLevel(loader, bytes);
  const scenery = addScenery(world, level);
  if (current) {
    current.scenery.remove();
    disposeLevel(current.level);
  }
  current = { level, scenery };
  stage.scene.add(level);
  pourAgain();
  return level;
}

await setLevel(await (await fetch('courtyard.glb')).arrayBuffer());

addButton('Pour again', pourAgain);
onFile('Open a .glb', async (file) => {
  showMessage(`Loading ${file.name}…`);
  try {
    stage.frame(await setLevel(await file.arrayBuffer()));
    showMessage(`${file.name}: ${current?.scenery.triangleCount.toLocaleString('en')} triangles`);
  } catch (error) {
    showMessage(`Could not use ${file.name}: ${error instanceof Error ? error.message : 'it could not be decoded'}`);
  }
});
stage.pushOnClick(2);
stage.start();
