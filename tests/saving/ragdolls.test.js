// A loaded ragdoll moves its skeleton, and can be driven, as the saved one.
import { addRagdoll, createWorld, EngineError, loadWorld, plane, ragdollsOf } from '@engine/three';
import { Scene } from 'three';
import { expect, test } from 'vitest';
import { person, turn } from '../ragdoll/rigs.js';
import { Dice } from '../robustness/support.js';
import { step, withScene } from './support.js';

const createModel = () => person().model;
const loadScene = () => new Scene().add(createModel());

async function play(options, steps = 30) {
  const [world, scene] = [await createWorld(), loadScene()];
  world.addBody({ shape: plane() });
  const ragdoll = addRagdoll(world, scene.children[0], { velocity: [1, 0, 2], userData: 'hero', ...options });
  turn(ragdoll.bodies[3].object, [0, 0, 1], 0.5);
  step(world, steps).sync();
  return { world, scene, ragdoll };
}

function expectSamePose(scene, expected) {
  const [numbers, wanted] = [scene, expected].map((each) => {
    const list = [];
    each.updateMatrixWorld(true);
    each.traverse(({ matrixWorld }) => list.push(...matrixWorld.elements));
    return list;
  });
  expect(Math.max(...wanted.map((x, i) => Math.abs(x - numbers[i])))).toBeLessThan(1e-5);
}

test.each([
  [{}, 30],
  [{ strength: 1, balance: 1 }, 30],
  [{ strength: 1, balance: 1 }, 200],
  [{ type: 'kinematic' }, 30],
])('a ragdoll with %j goes on to the bit after %i steps', async (options, steps) => {
  const { world, scene, ragdoll } = await play(options, steps);
  const [first, fresh] = [await loadWorld(await world.save(), { scene: loadScene() }), loadScene()];
  const copy = await loadWorld(await first.save(), { scene: fresh });
  const [loaded] = ragdollsOf(copy);
  expectSamePose(fresh, scene);
  expect([loaded.strength, loaded.balance]).toEqual([ragdoll.strength, ragdoll.balance]);
  expect(loaded.bodies.map(({ object }) => object.name)).toEqual(ragdoll.bodies.map(({ object }) => object.name));
  expect(step(copy, 10).hash()).toBe(step(world, 10).hash());
  for (const each of [ragdoll, loaded]) Object.assign(each, { strength: 0.5, balance: 0 });
  for (const each of [world, copy]) step(each, 20).sync();
  expect(copy.hash()).toBe(world.hash());
  expectSamePose(fresh, scene);
});

test('a ragdoll that was spawned in play, and has lost a joint, still moves its skeleton', async () => {
  const { world, scene, ragdoll } = await play();
  ragdoll.joints[4].remove();
  const fresh = new Scene();
  const createObject = ({ name, userData }) => (name === 'model' && userData === 'hero' ? createModel() : undefined);
  const copy = await loadWorld(await world.save(), { scene: fresh, createObject });
  for (const each of [world, copy]) step(each, 20).sync();
  expectSamePose(fresh, scene);
});

test('a damaged ragdoll is refused, or can be drawn', async () => {
  const [bytes, dice] = [await (await play({ strength: 1, balance: 1 })).world.save(), new Dice()];
  let refused = 0;
  for (let seed = 1; seed <= 60; seed++) {
    dice.seed(seed);
    const file = withScene(bytes, ({ extensions }) => {
      let [owner, key] = [extensions.three.ragdolls, 0];
      while (typeof owner[key] === 'object' && dice.chance(0.9))
        [owner, key] = [owner[key], dice.pick(Object.keys(owner[key]))];
      owner[key] = dice.pick([undefined, null, -1, 0, 1, 3, 1e9, 'x', [], {}]);
    });
    try {
      const copy = await loadWorld(file, { scene: loadScene() });
      copy.update(0.02);
      copy.dispose();
    } catch (error) {
      expect(error, `seed ${seed}: ${error.stack}`).toBeInstanceOf(EngineError);
      refused++;
    }
  }
  expect(refused).toBeGreaterThan(20);
});
