import { addRagdoll, plane, type Ragdoll, type SceneWorld } from '@engine/three';
import * as THREE from 'three';
import { colors, instancedMesh, palette, solidMesh } from '../site/props.ts';
import { blocks, crateMass, crateSize, crates } from './plan.mjs';
import { animateWalker, createWalker } from './walker.ts';

interface City {
  crateMesh: THREE.InstancedMesh;
  walkers: { mesh: THREE.SkinnedMesh; ragdoll: Ragdoll }[];
  setWalkerCount(count: number): void;
}

export function buildCity(world: SceneWorld, scene: THREE.Scene): City {
  world.addBody({ type: 'static', shape: plane() });
  for (const { x, z, house } of blocks) {
    const mesh = solidMesh(new THREE.BoxGeometry(...house), colors.plaster, [x, house[1] / 2, z]);
    scene.add(mesh);
    world.add(mesh, { type: 'static' });
  }

  const crateMesh = instancedMesh(new THREE.BoxGeometry(crateSize, crateSize, crateSize), crates.length);
  for (const [i, position] of crates.entries()) {
    crateMesh.setMatrixAt(i, new THREE.Matrix4().makeTranslation(...position));
    crateMesh.setColorAt(i, new THREE.Color(colors.sky));
  }
  scene.add(crateMesh);
  world.addInstances(crateMesh, { mass: crateMass, asleep: true });

  // The walk is written to the bones before each step, and the ragdolls write over it what really happened.
  const walkers: City['walkers'] = [];
  const seconds = (): number => world.stepCount * world.timestep;
  world.use({
    beforeStep() {
      for (const [i, { mesh }] of walkers.entries()) animateWalker(mesh, i, seconds());
    },
  });

  function setWalkerCount(count: number): void {
    for (const { mesh, ragdoll } of walkers.splice(count)) {
      ragdoll.remove();
      mesh.removeFromParent().skeleton.dispose();
    }
    for (let i = walkers.length; i < count; i++) {
      const mesh = createWalker(palette[i % 4]);
      animateWalker(mesh, i, seconds());
      scene.add(mesh);
      walkers.push({ mesh, ragdoll: addRagdoll(world, mesh, { mass: 70, strength: 1, balance: 1 }) });
    }
  }
  return { crateMesh, walkers, setWalkerCount };
}
