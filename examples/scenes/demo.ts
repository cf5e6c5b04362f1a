import { createWorld, InstancedProp, plane } from '@engine/three';
import * as THREE from 'three';
import { RoundedBoxGeometry } from 'three/addons/geometries/RoundedBoxGeometry.js';
import { addLevel, createLoader, disposeLevel, type Level, parse } from '../demo/level.ts';
import { findSpouts, pour } from '../demo/pour.ts';
import { addButton, onFiles, showMessage } from '../site/panel.ts';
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
  { geometry: new THREE.DodecahedronGeometry(0.22), shape: 'hull' },
] as const;
const kinds = props.map(({ geometry, shape }) => {
  const mesh = instancedMesh(geometry);
  stage.scene.add(mesh);
  return world.addInstances(mesh, { shape });
});

const loader = createLoader(stage.renderer);
const barrel = await loader.loadAsync('barrel.glb');
const barrels = new InstancedProp(barrel.scene, 0);
for (const mesh of barrels.children) mesh.castShadow = mesh.receiveShadow = true;
stage.scene.add(barrels);
kinds.push(world.addInstances(barrels));

let current: { level: Level; model: Blob; files: File[] } | undefined;
let clearProps: (() => void) | undefined;

function pourAgain(): void {
  clearProps?.();
  if (current) clearProps = pour(world, kinds, findSpouts(world, current.level.object), propCount);
}

/** The present level goes only once the new one is known to be good. */
async function setLevel(model: Blob, files: File[] = []): Promise<Level> {
  const level = await addLevel(world, await parse(loader, model, files));
  if (current) disposeLevel(current.level);
  current = { level, model, files };
  stage.scene.add(level.object);
  if (level.needsProps) pourAgain();
  else clearProps?.();
  again.textContent = level.needsProps ? 'Pour again' : 'Play again';
  return level;
}

const again = addButton('Pour again', () => {
  if (current && !current.level.needsProps) setLevel(current.model, current.files);
  else pourAgain();
});
await setLevel(await (await fetch('courtyard.glb')).blob());

onFiles('Open a .glb', async (files) => {
  const model = files.find(({ name }) => /\.gl(b|tf)$/i.test(name)) ?? files[0];
  showMessage(`Loading ${model.name}…`);
  try {
    const { object, summary, needsProps } = await setLevel(model, files);
    // A file's own bodies soon leave the bounds that they began in.
    stage.frame(object, needsProps ? 1 : 1.8);
    showMessage(`${model.name}: ${summary}`);
  } catch (error) {
    showMessage(`Could not use ${model.name}: ${error instanceof Error ? error.message : 'it could not be decoded'}`);
  }
});
stage.pushOnClick(2);
stage.start((_seconds, delta) => current?.level.mixer?.update(delta));
