// A world with one of everything, under the names that calls.js uses.
import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { addScenery, bake, heightfield } from '@engine/bvh';
import { addGLTF } from '@engine/gltf';
import { addCloth, addFluid } from '@engine/particles';
import { addRagdoll, box, createWorld, PhysicsHelper, plane } from '@engine/three';
import { data, gltf, scratchFolders } from '../../packages/gltf/test/fixtures.js';
import { boxOf, load } from '../../packages/gltf/test/support.js';
import { source } from '../../packages/worker/src/generated/source.ts';
import { wasmFile } from '../../scripts/lib/paths.mjs';
import { Dice } from './support.js';
import { creature, hills, instancedMesh, jointOptions, jointTypes, mesh, prop, sheet, wheels } from './valid.js';

/** Things of the right kinds that no call may take, since they are gone or belong to another world. */
export async function strangersTo(world) {
  const [foreign, disposed] = [await createWorld(), await createWorld()];
  const bodies = [world, foreign, disposed].map((owner) => owner.addBody({ shape: box(1, 1, 1) }));
  const others = [...bodies.map((body) => body.colliders[0]), foreign.snapshot(), disposed];
  bodies[0].remove();
  disposed.dispose();
  return [...bodies, ...others];
}

export const crateFile = () => load([{ motion: {}, collider: { shape: boxOf(1, 1, 1) } }]);

/** As URLs. The `strays` lead to nothing, or to what no call can use. */
function writeFiles() {
  const contents = {
    'a.gltf': gltf('a.bin'),
    'a.bin': data,
    'worker.js': source,
    'cut.wasm': readFileSync(wasmFile).subarray(0, 1000),
    'other.wasm': Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0),
    'empty.js': '',
  };
  const model = pathToFileURL(scratchFolders()(contents));
  const beside = (name) => new URL(name, model);
  const strays = ['absent', 'a.bin', 'cut.wasm', 'other.wasm', 'empty.js', 'a%00', 'a%2Fb', '.', 'data:,'].map(beside);
  return { model, folder: beside('.'), worker: beside('worker.js'), wasm: pathToFileURL(wasmFile), strays };
}

const files = writeFiles();

/** `world` may be a worker world. */
export async function stage(world) {
  const s = Object.assign(new Dice(), { world, files, shape: box(1, 1, 1), meddle: () => true });
  s.strangers = await strangersTo(world);
  s.gltf = await crateFile();
  s.seed(1);
  const ground = heightfield(hills(s));
  s.baked = await bake(ground);

  s.seed(2);
  world.addBody({ shape: plane(), position: [0, -1, 0] });
  [s.terrain] = world.addBody({ shape: ground, type: 'static' }).colliders;
  s.body = world.add(mesh(s));
  s.other = world.addBody({ shape: box(4, 1, 4), position: [0, 5, 0] });
  s.lift = world.add(mesh(s), { type: 'kinematic' });
  [s.collider] = s.body.colliders;
  for (const type of jointTypes) {
    const position = s.place();
    const body = world.addBody({ shape: s.solid(), position });
    s[type] = world.addJoint({ ...jointOptions(s, type), body, anchor: position });
  }
  s.character = world.addCharacter({ radius: 0.3, height: 1.8, position: s.place() });
  s.vehicle = world.addVehicle({
    body: world.addBody({ shape: box(2, 0.5, 3), position: [9, 0, 9] }),
    wheels: wheels({ x: 9, y: 0, z: 9 }),
  });
  [s.tyre] = s.vehicle.wheels;
  s.instances = world.addInstances(instancedMesh(s));
  s.scenery = addScenery(world, mesh(s));
  s.ragdoll = addRagdoll(world, creature());
  s.gltfPhysics = await addGLTF(world, await crateFile());
  s.cloth = addCloth(world, sheet(s), { pinned: [0] });
  s.cloth.pin(8, s.body);
  s.fluid = addFluid(world, { spacing: 0.25, capacity: 40 });
  s.fluid.fill({ min: [1, 0, 1], max: [1.5, 0.5, 1.5] });
  s.prop = prop(s);
  s.helper = new PhysicsHelper(world);
  s.rayHits = await world.castRays(Float32Array.of(0, 9, 0, 0, -1, 0));
  for (let i = 0; i < 3; i++) await world.fixedStep();
  return s;
}

export async function plainStage() {
  const s = await stage(await createWorld());
  const small = await createWorld();
  small.addBody({ shape: s.shape });
  return Object.assign(s, { snapshot: s.world.snapshot(), saved: await small.save() });
}
