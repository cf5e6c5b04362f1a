import { Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { flooredWorld, positionOf, run, seeded, times } from '../physics/support.js';
import { addBlock, addPerson, solids, walk } from './support.js';

describe.each(solids)('between jambs of %s', (_, solid) => {
  test.each([
    [10, 1.2, 0.3, 3],
    [2, 0.7, 0.3, 1.5],
    [12, 0.65, 0.3, 3],
    [30, 1, 0.25, 6],
    [24, 1.6, 0.4, 1.5],
  ])('%i characters get through a door of %f m, and never overlap', async (count, door, radius, speed) => {
    const { world } = await flooredWorld();
    for (const z of [-20 - door / 2, door / 2]) addBlock(world, [-0.1, 0, z], [0.1, 3, z + 20], { solid });
    const { between } = seeded(count);
    const columns = Math.min(count, 6);
    let crowd = times(count, (i) => {
      const [x, z] = [-2 - Math.floor(i / columns), (i % columns) - (columns - 1) / 2];
      return addPerson(world, [x + between(-0.01, 0.01), 0, z + between(-0.01, 0.01)], { radius });
    });
    let nearest = Infinity;
    // In single file, and with half of its time spent waiting, each would take four diameters' walk.
    for (let left = (6 + count * 8 * radius) / speed; left > 0 && crowd.length > 0; left -= world.timestep) {
      const places = crowd.map(positionOf);
      for (const [i, place] of places.entries()) {
        crowd[i].setVelocity(place.x > 0 ? [speed, 0, 0] : new Vector3(0.3 - place.x, 0, -place.z).setLength(speed));
        for (const other of places.slice(i + 1)) nearest = Math.min(nearest, place.distanceTo(other));
        if (place.x > 1) crowd[i].remove();
      }
      crowd = crowd.filter((one) => !one.isRemoved);
      world.fixedStep();
    }
    expect(crowd).toHaveLength(0);
    expect(nearest).toBeGreaterThan(2 * radius - 2e-3);
  });
});

test.each([0, -2])('a guard who walks at %i m/s holds a corridor', async (speed) => {
  const { world } = await flooredWorld();
  for (const z of [-1.5, 0.5]) addBlock(world, [-20, 0, z], [20, 3, z + 1]);
  const [intruder, guard] = [addPerson(world, [-1, 0, 0.1]), addPerson(world, [0, 0, -0.1])];
  guard.setVelocity([speed, 0, 0]);
  walk(world, intruder, [2, 0, 0], 1);
  const post = positionOf(guard);
  run(world, 2);
  expect(positionOf(guard).distanceTo(post)).toBeLessThan(1e-3);
});
