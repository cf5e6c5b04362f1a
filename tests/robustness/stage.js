// A world with one of everything, under the names that calls.js uses.
import { addScenery, bake, heightfield } from '@engine/bvh';
import { addRagdoll, box, createWorld, plane } from '@engine/three';
import { boxOf, load } from '../../packages/gltf/test/support.js';
import { creature, hills, instancedMesh, jointOptions, jointTypes, mesh } from './calls.js';
import { Dice } from './support.js';

/** Things of the right kinds that no call may take, since they are gone or belong to another world. */
export async function strangersTo(world) {
  const [foreign, disposed] = [await createWorld(), await createWorld()];
  const bodies = [world, foreign, disposed].map((owner) => owner.addBody({ shape: box(1, 1, 1) }));
  const others = [...bodies.map((body) => body.colliders[0]), foreign.snapshot(), disposed];
  bodies[0].remove();
  disposed.dispose();
  return [...bodies, ...others];
}

export async function stage(world) {
  const s = Object.assign(new Dice(), { world: world ?? (await createWorld()), meddle: () => true });
  world = s.world;
  s.strangers = await strangersTo(world);
  s.gltf = await load([{ motion: {}, collider: { shape: boxOf(1, 1, 1) } }]);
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
  s.instances = world.addInstances(instancedMesh(s));
  s.scenery = addScenery(world, mesh(s));
  s.ragdoll = addRagdoll(world, creature());
  s.rayHits = await world.castRays(Float32Array.of(0, 9, 0, 0, -1, 0));
  for (let i = 0; i < 3; i++) await world.fixedStep();
  s.snapshot = world.snapshot();
  return s;
}
