import { readFileSync } from 'node:fs';
import { loadWorld, ragdollsOf } from '@engine/three';
import { expect, test } from 'vitest';
import { step } from './support.js';
import { loadScene } from './version-1-scene.js';

// The first release that could save wrote this file, which has dimensions and the extension `three`. Never replace it.
test('a saved game of version 1 is bound to its scene', async () => {
  const { scene, floor, crates, planks } = loadScene();
  const world = await loadWorld(readFileSync(new URL('version-1-scene.world', import.meta.url)), { scene });
  expect(world.bodyOf(floor).colliders[0].shape.kind).toBe('triangleMesh');
  expect(world.bodyOf(planks[1])).toBeUndefined();
  step(world, 10).sync();
  for (const [i, plank] of [...planks.entries()].filter(([i]) => i !== 1)) {
    const { userData, mass } = world.bodyOf(plank);
    expect([userData, mass, plank.position.y]).toEqual([i, expect.closeTo(1000 + 10 * i, 1), expect.closeTo(0.5, 2)]);
  }
  expect(crates.count).toBe(3);
  expect(world.instancesOf(crates).spawn({ position: [0, 9, 0] }).colliders[0].shape.kind).toBe('sphere');
  expect(ragdollsOf(world).map(({ bodies, strength, balance }) => [bodies.length, strength, balance])).toEqual([
    [11, 1, 0.5],
  ]);
});
