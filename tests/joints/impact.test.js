// Jointed bodies that are fast enough to be swept.
import { box, capsule } from '@engine/core';
import { expect, test } from 'vitest';
import { addFloor, gapOf, positionOf, run, times, underBothSolvers } from './support.js';

underBothSolvers((makeWorld) => {
  test.each([8, 15])('a chain that lands end first at %i m/s stays in one piece', async (speed) => {
    const world = await makeWorld();
    addFloor(world);
    const links = times(6, (i) =>
      world.addBody({ shape: capsule(0.05, 0.2), position: [0.02 * i, 2 + 0.3 * i, 0], velocity: [0, -speed, 0] }),
    );
    const joints = times(5, (i) =>
      world.addJoint({
        type: 'ball',
        body: links[i + 1],
        base: links[i],
        anchor: [0.02 * i + 0.01, 2.15 + 0.3 * i, 0],
      }),
    );
    // Stopped alone, the first link would be left behind by up to a whole step's travel.
    run(world, 1, () => expect(Math.max(...joints.map(gapOf))).toBeLessThan((speed * world.timestep) / 3));
  });

  test('two welded boxes that hit the floor at 40 m/s keep their distance', async () => {
    const world = await makeWorld();
    addFloor(world);
    const [lower, upper] = [2, 2.4].map((y) =>
      world.addBody({ shape: box(0.2, 0.2, 0.2), position: [0, y, 0], velocity: [0, -40, 0] }),
    );
    world.addJoint({ type: 'weld', body: lower, base: upper });
    run(world, 1, () => expect(positionOf(lower).distanceTo(positionOf(upper))).toBeCloseTo(0.4, 1));
  });
});
