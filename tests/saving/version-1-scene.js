// The scene of version-1-scene.world, as it is when freshly loaded. Changing it would break that file.
import { BoxGeometry, InstancedMesh, Matrix4, Mesh, PlaneGeometry, Scene } from 'three';
import { person } from '../ragdoll/rigs.js';

export function loadScene() {
  const floor = new Mesh(new PlaneGeometry(400, 400).rotateX(-Math.PI / 2));
  const crates = new InstancedMesh(new BoxGeometry(), undefined, 2);
  for (const i of [0, 1]) crates.setMatrixAt(i, new Matrix4().setPosition(2 * i, 1, -9));
  const planks = Array.from({ length: 80 }, (_, i) => new Mesh(new BoxGeometry(1 + i / 100, 1, 1)));
  for (const [i, plank] of planks.entries()) plank.position.set(2 * i, 2, 9);
  const { model } = person();
  return { scene: new Scene().add(floor, crates, model, ...planks), floor, crates, model, planks };
}
