// Cargo, light things under the wheels, and jumps.
import { box } from '@engine/core';
import { describe, expect, test } from 'vitest';
import {
  addModel,
  cruise,
  emptyWorld,
  g,
  loadOf,
  models,
  placedOn,
  placeOf,
  positionOf,
  run,
  runUntil,
  solvers,
  spinOf,
  times,
  track,
  turnAbout,
  velocityOf,
} from './support.js';

const { car: saloon, lorry } = models;

describe.each(solvers)('with %s', (solver) => {
  test('a wheel in the air does not stand on the cargo above it', async () => {
    const world = await emptyWorld({ solver });
    const cab = { shape: box(2.4, 2.5, 2), offset: [0, 1, 2.5] };
    const bed = { shape: box(2.4, 0.1, 5), offset: [0, -0.1, -1] };
    const body = world.addBody({ colliders: [cab, bed], mass: 4000 });
    const wheels = [2.5, -2].flatMap((z) => [1, -1].map((x) => ({ position: [x, -0.6, z], radius: 0.4 })));
    const flatbed = world.addVehicle({ body, wheels: placedOn(body, wheels) });
    const crate = world.addBody({ shape: box(0.6, 0.5, 0.6), mass: 50, position: [0.85, 0.2, -2] });
    run(world, 1, () => expect(loadOf(flatbed)).toBe(0));
    expect(velocityOf(crate).distanceTo(velocityOf(body))).toBeLessThan(0.01);
  });

  test.each([
    ['box', 'loose'],
    ['mesh', 'loose'],
    ['mesh', 'tethered'],
  ])('a lorry crosses a chain on a %s, %s, and does not throw it', async (floor, kind) => {
    const { world } = await track({ solver, floor });
    const at = (i) => [lorry.track / 2 + (i - 2) * 0.32, 0.04, 8];
    const links = times(6, (i) => world.addBody({ shape: box(0.3, 0.08, 0.2), mass: 1, position: at(i) }));
    for (let i = kind === 'loose' ? 1 : 0; i < links.length; i++)
      world.addJoint({ type: 'ball', body: links[i], base: links[i - 1], anchor: at(i - 0.5) });
    const car = addModel(world, lorry);
    // The top of a tread moves at twice the vehicle's speed.
    cruise(world, car, 3, 6, () => {
      for (const link of links) expect(velocityOf(link).length()).toBeLessThan(2 * 3);
    });
    expect(placeOf(car).z).toBeGreaterThan(12);
    for (const link of links) expect(positionOf(link).y).toBeGreaterThan(0.03);
  });

  // While only the rear axle, a behind the centre of mass, is on the ramp, a rigid car pitches at m g a / (I + m a²).
  test.each([15, 25])('a car leaves a ramp at %i m/s pitching as a rigid one would', async (speed) => {
    const angle = Math.PI / 9;
    const world = await emptyWorld({ solver });
    const quaternion = turnAbout([1, 0, 0], -angle);
    world.addBody({ type: 'static', colliders: [{ shape: box(9, 1, 20), offset: [0, -0.5, 0] }], quaternion });
    const car = addModel(world, saloon, { quaternion, speed });
    runUntil(world, 2, () => placeOf(car).z > 9 && loadOf(car) === 0);
    const [a, [, height, length]] = [saloon.axles[0], saloon.size];
    const acceleration = (g * Math.cos(angle) * a) / ((height ** 2 + length ** 2) / 12 + a ** 2);
    expect(Math.abs(spinOf(car.body).x / ((acceleration * 2 * a) / car.speed) - 1)).toBeLessThan(0.2);
  });
});
