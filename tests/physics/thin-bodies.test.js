// Rods and other small, thin props, which turn by radians in a step and take almost nothing to spin.
import { box, capsule, cylinder, sphere } from '@engine/core';
import { Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { centerOf, kineticEnergyOf } from '../laws/measures.js';
import { flooredWorld, g, positionOf, run, seeded, times, turnAbout } from './support.js';

/** Returns the most by which the energy of any body rises above its least so far, as a height in metres. */
function greatestRise(world, bodies, seconds) {
  const heightOf = (body) => centerOf(body).y + kineticEnergyOf(body) / (body.mass * g);
  const least = bodies.map(heightOf);
  let rise = 0;
  run(world, seconds, () => {
    for (const [i, height] of bodies.map(heightOf).entries()) {
      least[i] = Math.min(least[i], height);
      rise = Math.max(rise, height - least[i]);
    }
  });
  return rise;
}

const spotOf = (i, height) => [0.3 * (i % 10), height, 0.3 * Math.floor(i / 10)];

describe.each(['soft-step', 'xpbd'])('under %s', (solver) => {
  test.each([
    ['hair', { shape: cylinder(1e-5, 0.006) }],
    ['bristle', { shape: capsule(5e-5, 0.02) }],
    [
      'bead on each end of a pin',
      { colliders: [-0.0017, 0.0017].map((y) => ({ shape: sphere(0.0008), offset: [0, y, 0] })) },
    ],
  ])('a %s that tumbles onto a floor is never lifted by its own length', async (name, parts) => {
    const { world } = await flooredWorld({ solver });
    const { rotation, direction, between } = seeded(name.length);
    const bodies = times(60, (i) =>
      world.addBody({
        ...parts,
        mass: 1e-5,
        position: spotOf(i, between(0.015, 0.04)),
        quaternion: rotation(),
        velocity: direction().multiplyScalar(0.3),
        angularVelocity: direction().multiplyScalar(between(0, 60)),
      }),
    );
    expect(greatestRise(world, bodies, 0.5)).toBeLessThan(0.005);
  });

  test.each([0.0003, 0.0005, 0.001])('a bar %f m thick slides sideways as far as friction lets it', async (side) => {
    const { world } = await flooredWorld({ solver }, { friction: 0.45 });
    const velocity = new Vector3(0.1, 0, 1.4);
    const bar = world.addBody({ shape: box(0.12, side, side), position: [0, side / 2, 0], velocity, friction: 0.45 });
    run(world, 0.5, () => expect(positionOf(bar).y).toBeLessThan(0.6 * side));
    expect(Math.abs(positionOf(bar).length() / (velocity.lengthSq() / (2 * 0.45 * g)) - 1)).toBeLessThan(0.02);
  });

  test.each([0.0065, 0.05, 1])('a table %f m wide does not creep over a level floor', async (size) => {
    const { world } = await flooredWorld({ solver, sleep: false });
    const side = size / 6;
    const tables = times(12, (i) => {
      const legs = times(4, (k) => {
        const corner = (i % 2 ? k + i : 3 * k + i / 2) % 4;
        const [x, z] = [corner & 1, corner & 2].map((bit) => ((bit ? 1 : -1) * (size - side)) / 2);
        return { shape: box(side, size / 2, side), offset: [x, 0, z] };
      });
      const top = { shape: box(size, side, size), offset: [0, (size / 2 + side) / 2, 0] };
      const place = { position: [2 * i, size / 4, 0], quaternion: turnAbout([0, 1, 0], i) };
      return world.addBody({ colliders: [top, ...legs], ...place });
    });
    run(world, 0.5);
    const starts = tables.map(positionOf);
    run(world, 2);
    for (const [i, table] of tables.entries()) expect(positionOf(table).distanceTo(starts[i])).toBeLessThan(1e-4);
  });

  test('a ball that is pressed into a corner beside a sheet is not thrown out', async () => {
    const { world } = await flooredWorld({ solver }, { friction: 1 });
    world.addBody({ type: 'static', shape: box(1, 1, 40), position: [-0.5, 0, 0], friction: 1 });
    const { between } = seeded(3);
    const balls = times(10, (i) => {
      // The sheet is so thin that its island takes many substeps.
      world.addBody({ shape: box(0.005, 2e-5, 0.005), position: [0.002, 0.0045, i + 0.004], mass: 1e-6 });
      const position = [between(0.0015, 0.002), between(0.0015, 0.002), i];
      return world.addBody({ shape: sphere(0.0025), position, friction: 1 });
    });
    expect(greatestRise(world, balls, 0.2)).toBeLessThan(0.005);
  });
});
