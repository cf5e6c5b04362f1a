// workerd has no threads and no workers. It runs the golden hashes, and the main job across a save.
import { addScenery } from '@engine/bvh';
import { createWorld, loadWorld } from '@engine/three';
import { BoxGeometry, InstancedMesh, Matrix4, Mesh, Scene } from 'three';
import { hashAll, hashOf } from './scenes.js';

async function dropCrate() {
  const crates = new InstancedMesh(new BoxGeometry(), undefined, 1);
  crates.setMatrixAt(0, new Matrix4().setPosition(0, 2, 0));
  const world = await createWorld();
  addScenery(world, new Scene().add(new Mesh(new BoxGeometry(20, 2, 20))));
  world.addInstances(crates);
  const copy = await loadWorld(await world.save());
  for (let step = 0; step < 60; step++) for (const each of [world, copy]) each.fixedStep();
  world.update(0);
  return { crate: crates.instanceMatrix.array[13], loadsExactly: copy.hash() === world.hash() };
}

export default {
  async test() {
    const result = { hashes: await hashAll(), particles: await hashOf('particles'), ...(await dropCrate()) };
    console.log(JSON.stringify(result));
  },
};
