import { createWorld } from '@engine/three';
import { Scene } from 'three';
import { expect, onTestFinished, test } from 'vitest';
import { buildCity } from '../../examples/city/city.ts';
import { crates, routeOf } from '../../examples/city/plan.mjs';
import { gapOf, positionOf, record, run } from '../joints/support.js';

test.each([
  ['soft-step', 15],
  ['xpbd', 6],
])("under %s the city's joints open by at most %i mm", async (solver, millimetres) => {
  const world = await createWorld({ solver });
  onTestFinished(() => world.dispose());
  const { crateMesh, walkers, setWalkerCount } = buildCity(world, new Scene());
  setWalkerCount(100);
  const joints = walkers.flatMap(({ ragdoll }) => ragdoll.joints);
  expect(joints).toHaveLength(1000);

  const woken = record(world, 'wake');
  let widest = 0;
  run(world, 5, () => {
    for (const joint of joints) widest = Math.max(widest, gapOf(joint));
  });
  expect(widest).toBeLessThan(millimetres / 1000);

  // The walkers have gone on, upright, through the crates in their way, while the rest slept.
  for (const [i, { ragdoll }] of walkers.entries()) {
    const { x, z } = routeOf(i, 5);
    expect(positionOf(ragdoll.bodies[2]).distanceTo({ x, y: 1.57, z })).toBeLessThan(0.3);
  }
  expect(woken.filter(({ body }) => body.object === crateMesh).length).toBeGreaterThan(walkers.length / 2);
  expect(world.awakeCount - 11 * walkers.length).toBeLessThan(0.05 * crates.length);
});
