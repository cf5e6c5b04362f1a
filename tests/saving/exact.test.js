// A loaded world goes on to the bit. The world that was saved, which goes on too, is the reference.
import { box, createWorld, loadWorld, plane, sphere } from '@engine/core';
import '@engine/core/threads';
import { expect, onTestFinished, test } from 'vitest';
import { wholeWasmFile } from '../../scripts/lib/paths.mjs';
import { addEverything } from './scenes.js';
import { step } from './support.js';

const kept = (world) => {
  onTestFinished(() => world.dispose());
  return world;
};

/** Steps both worlds, and compares them after each step. */
function expectSameCourse(world, copy, steps) {
  for (let i = 0; i <= steps; i++) {
    expect(copy.hash(), `after ${i} steps`).toBe(world.hash());
    for (const each of [world, copy]) each.fixedStep();
  }
}

// This comes first, while the code of saving has yet to be imported.
test('a save is of the world at the call, whatever happens to that before the promise resolves', async () => {
  const worlds = [await createWorld(), await createWorld({ threads: 2 })].map((world) =>
    step(addEverything(world), 10),
  );
  const saves = worlds.map((world) => world.save());
  const hash = step(worlds[0], 20).hash();
  for (const world of worlds) world.dispose();
  for (const saving of saves) expect(step(kept(await loadWorld(await saving)), 20).hash()).toBe(hash);
});

test.each([
  ['at default settings', {}, {}],
  ['under XPBD', { solver: 'xpbd' }, {}],
  ['in centimetres', { unitsPerMetre: 100, timestep: 1 / 90, substeps: 6, sleep: { linearSpeed: 3 } }, {}],
  ['from threads to the whole engine', { threads: 2 }, { wasm: wholeWasmFile }],
  ['from one thread to two', { bounds: { min: [-22, -5, -50], max: [50, Infinity, 5] } }, { threads: 2 }],
])('a world with everything in it goes on to the bit %s', async (_, options, loadOptions) => {
  const world = addEverything(kept(await createWorld(options)), options.unitsPerMetre);
  for (const steps of [0, 12, 40]) {
    const copy = kept(await loadWorld(await step(world, steps).save(), loadOptions));
    expectSameCourse(world, copy, 25);
  }
});

async function pile(side) {
  const world = kept(await createWorld());
  world.addBody({ shape: plane() });
  for (let i = 0; i < side ** 3; i++) {
    const position = [i % side, 0.5 + Math.floor(i / side ** 2), Math.floor(i / side) % side];
    world.addBody({ shape: i % 7 === 6 ? sphere(0.5) : box(1, 1, 1), position });
  }
  return world;
}

test('so does a pile in the middle of a blast, and one that is asleep when the blast comes', async () => {
  const world = await pile(6);
  while (world.awakeCount > 0) world.fixedStep();
  const asleep = kept(await loadWorld(await world.save()));
  expect(asleep.awakeCount).toBe(0);
  for (const each of [world, asleep]) each.explode({ center: [-0.8, 0.5, 2], radius: 8, impulse: 30_000 });
  expectSameCourse(world, asleep, 2);
  expect(world.awakeCount).toBeGreaterThan(100);
  expectSameCourse(world, kept(await loadWorld(await world.save())), 60);
});

test('so does a crowd of bodies that were all made at one spot', async () => {
  const world = kept(await createWorld());
  world.addBody({ shape: plane() });
  for (let i = 0; i < 150; i++) world.addBody({ shape: sphere(0.2), position: [0, 0.2, 0] });
  expectSameCourse(world, kept(await loadWorld(await step(world, 3).save())), 20);
});

test('changes that wait for the next step are saved, and later changes act alike on both worlds', async () => {
  const world = step(addEverything(kept(await createWorld())), 30);
  const change = (each, round) => {
    const props = each.bodies().filter((body) => body.userData?.tags);
    props[round].applyForce([900, 0, 0], [0, 0, 0]);
    props[round + 3].setScale(1.2);
    props[round + 5].remove();
    props[round + 7].colliders[0].friction = 0;
    each
      .bodies()
      .find(({ type }) => type === 'kinematic')
      .moveTo([3, 0.6, 3 - round]);
    each.characters()[0].jump(4);
    each.vehicles()[0].brake = round / 4;
    each.joints()[round].remove();
    const added = each.addBody({ shape: sphere(0.2), position: [round, 4, 0] });
    return [added.id, each.addJoint({ type: 'ball', anchor: [round, 3, 0], body: added, base: props[round] }).id];
  };
  change(world, 0);
  const copy = kept(await loadWorld(await world.save()));
  for (const round of [1, 2]) {
    expectSameCourse(world, copy, 10);
    expect(change(copy, round)).toEqual(change(world, round));
  }
  expectSameCourse(world, copy, 10);
});

test('saving changes nothing, and a loaded world can be rolled back and saved again', async () => {
  const [saved, untouched] = [addEverything(kept(await createWorld())), addEverything(kept(await createWorld()))];
  const copy = kept(await loadWorld(await step(saved, 20).save()));
  const snapshot = copy.snapshot();
  step(copy, 5).restore(snapshot);
  const second = kept(await loadWorld(await copy.save()));
  const hashes = [step(untouched, 40), ...[saved, copy, second].map((world) => step(world, 20))].map((world) =>
    world.hash(),
  );
  expect(new Set(hashes).size).toBe(1);
});

test('a touch that began before the save ends after it, and does not begin again', async () => {
  const world = kept(await createWorld());
  world.addBody({ shape: plane() });
  const { id } = world.addBody({ shape: box(1, 1, 1), position: [0, 0.5, 0] });
  world.on('contactBegin', () => {});
  const copy = kept(await loadWorld(await step(world, 5).save()));
  const events = [];
  for (const name of ['contactBegin', 'contactEnd']) copy.on(name, () => events.push(name));
  step(copy, 5).bodyById(id).setVelocity([0, 5, 0]);
  step(copy, 10);
  expect(events).toEqual(['contactEnd']);
});

test.each([
  ['is empty', () => {}],
  ['has been emptied', (world) => world.addBody({ shape: sphere(1) }).remove()],
  [
    'has a body that has fallen beyond where one can be put',
    (world) => world.addBody({ shape: sphere(1), position: [0, -1e7, 0], velocity: [0, -1e4, 0] }),
  ],
])('a world that %s is saved and loaded', async (_, fill) => {
  const world = kept(await createWorld());
  fill(world);
  const copy = kept(await loadWorld(await step(world, 3).save()));
  for (const each of [world, copy]) each.addBody({ shape: sphere(1) });
  expectSameCourse(world, copy, 3);
});
