// Bodies are saved by kind, and those that differ only in size by their dimensions.
import { box, capsule, cone, createWorld, cylinder, loadWorld, sphere } from '@engine/core';
import { expect, test } from 'vitest';
import { bodyChecks } from '../../packages/core/src/bodies/body-spec.ts';
import { colliderKeys } from '../../packages/core/src/bodies/collider-spec.ts';
import { isSameCollider, isSameKind } from '../../packages/core/src/saving/kinds.ts';
import { addEverything } from './scenes.js';
import { chunksOf, fileOf, sceneOf, step, withScene } from './support.js';

test('every option that is not a body’s own tells kinds apart', () => {
  const missed = (keys, isSame) => [...keys].filter((key) => isSame({ [key]: 1 }, { [key]: 2 })).sort();
  expect(missed(colliderKeys, isSameCollider)).toEqual(['shape']);
  const own = ['angularVelocity', 'asleep', 'enabled', 'position', 'quaternion', 'scale', 'userData', 'velocity'];
  expect(missed(Object.keys(bodyChecks), isSameKind)).toEqual(own);
});

async function manySizes(unitsPerMetre = 1) {
  const [world, u] = [await createWorld({ unitsPerMetre }), unitsPerMetre];
  world.addBody({ type: 'static', shape: box(99 * u, u, 99 * u), position: [0, -0.5 * u, 0] });
  for (let i = 0; i < 300; i++) {
    world.addBody({
      shape: [box, sphere, capsule, cylinder, cone][i % 5](...[0.2, 0.3, 0.4].map((x) => (x + i / 1e3) * u)),
      position: [(i % 20) * 2 * u, 0.7 * u, Math.floor(i / 20) * 2 * u],
      ...{ scale: i % 7 ? 1 : 1.2, asleep: i % 3 === 0, enabled: i % 50 !== 0, userData: i % 2 ? { i } : undefined },
    });
  }
  return step(world, 20);
}

test.each([1, 100])('bodies of many sizes share their kinds, with %i units to the metre', async (unitsPerMetre) => {
  const world = await manySizes(unitsPerMetre);
  const bytes = await world.save();
  expect(sceneOf(bytes).kinds.length).toBeLessThan(70);
  const [exact, portable] = [await loadWorld(bytes), await loadWorld(bytes, { exact: false })];
  const again = await loadWorld(await exact.save());
  for (const copy of [exact, portable, again]) {
    for (const body of world.bodies()) {
      const { colliders, mass, userData, isSleeping, enabled } = copy.bodyById(body.id);
      expect(colliders[0].shape.equals(body.colliders[0].shape)).toBe(true);
      expect([mass, userData, isSleeping, enabled]).toEqual([body.mass, body.userData, body.isSleeping, body.enabled]);
    }
  }
  expect(new Set([world, exact, again].map((each) => step(each, 20).hash())).size).toBe(1);
});

test('dimensions that no shape could have are refused', async () => {
  const bytes = await (await manySizes()).save();
  const { offset, length } = sceneOf(bytes).bodies.dimensions;
  for (const value of [-1, Number.NaN, 1e30]) {
    const chunks = chunksOf(bytes);
    new Float64Array(chunks.DATA.buffer, offset, length)[length - 3] = value;
    await expect(loadWorld(fileOf(chunks))).rejects.toMatchObject({ code: 'load-failed' });
  }
  const bare = withScene(bytes, ({ kinds }) => Object.assign(kinds.at(-1), { colliders: [] }));
  await expect(loadWorld(bare, { exact: false })).rejects.toThrow(/not exactly one collider/);
});

test.each([
  ['everything', async () => step(addEverything(await createWorld()), 10)],
  ['many sizes', manySizes],
])('a loaded world of %s does not need its bytes any more', async (_, create) => {
  const bytes = await (await create()).save();
  const [reference, copy] = [await loadWorld(bytes.slice()), await loadWorld(bytes)];
  bytes.fill(0);
  const [saved, expected] = [chunksOf(await copy.save()), chunksOf(await reference.save())];
  for (const tag of ['SCEN', 'DATA']) expect(Buffer.compare(saved[tag], expected[tag])).toBe(0);
});
