import { box, capsule, convexHull, cylinder } from '@engine/core';
import { Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { flooredWorld, g, quaternionOf, run, spinOf, turnAbout } from './support.js';

const firstTilt = 0.1;
/** The rim of the disc meets the floor at a tilt of 0.56. */
const fallen = 0.5;

/**
 * A disc of 8 cm on a spindle, times `size`. A top is stable above a spin of 2 sqrt(m g h I₁) / I₃, with moments about
 * its tip, which for this one is 50 rad/s over the root of its size. `spin` is a multiple of that.
 */
async function spinTop(solver, size, spin) {
  const { world } = await flooredWorld({ solver });
  const top = world.addBody({
    colliders: [
      { shape: cylinder(0.04 * size, 0.01 * size), offset: [0, 0.03 * size, 0] },
      { shape: capsule(0.003 * size, 0.05 * size), offset: [0, 0.028 * size, 0] },
    ],
    quaternion: turnAbout([1, 0, 0], firstTilt),
  });
  const axis = () => new Vector3(0, 1, 0).applyQuaternion(quaternionOf(top));
  top.setAngularVelocity(axis().multiplyScalar((50 * spin) / Math.sqrt(size)));
  return { world, top, axis };
}

async function greatestTilt(solver, size, spin, seconds) {
  const { world, axis } = await spinTop(solver, size, spin);
  let greatest = 0;
  run(world, seconds, () => {
    greatest = Math.max(greatest, Math.acos(Math.min(axis().y, 1)));
  });
  return greatest;
}

describe.each(['soft-step', 'xpbd'])('%s', (solver) => {
  describe.each([0.4, 1, 4])('a top of %f times 8 cm', (size) => {
    test('falls if it spins too slowly', async () => {
      expect(await greatestTilt(solver, size, 0.4, 3)).toBeGreaterThan(fallen);
    });

    // A top that is let go without precession nods by a share of its tilt of 1 / (2 spin²).
    test.each([2.5, 3, 4, 8])('keeps its tilt at %f times the least spin', async (spin) => {
      expect(await greatestTilt(solver, size, spin, 3)).toBeLessThan(1.5 * firstTilt);
    });
  });

  test('a fast top precesses at the rate that its weight and its spin give', async () => {
    const { world, top, axis } = await spinTop(solver, 1, 6);
    top.colliders.forEach((collider) => {
      collider.friction = 0;
    });
    run(world, 1);
    // On ice it turns about its centre of mass, which is 27 mm from the centre of its round tip.
    const momentOverMass = 0.00078;
    const heading = () => Math.atan2(axis().x, axis().z);
    const before = heading();
    run(world, 1);
    const wanted = (g * 0.027) / (momentOverMass * spinOf(top).length());
    expect(Math.abs((heading() - before) / wanted - 1)).toBeLessThan(0.05);
  });
});

test.each([
  [0.5, 'stops'],
  [0, 'spins on'],
])('with a friction of %f, a rock that spins on a corner under a slab %s', async (friction, outcome) => {
  const { world } = await flooredWorld();
  const corners = [0.3, 0, 0, -0.3, 0, 0, 0, 0.3, 0, 0, -0.3, 0, 0, 0, 0.3, 0, 0, -0.3];
  const rock = world.addBody({
    shape: convexHull(new Float32Array(corners)),
    mass: 50,
    friction,
    position: [0, 0.3, 0],
    angularVelocity: [0, 3, 0],
    lockRotation: 'xz',
  });
  world.addBody({ shape: box(2, 0.2, 2), mass: 100, position: [0, 0.7, 0], lockRotation: 'xyz' });
  run(world, 3);
  expect(spinOf(rock).y).toBeCloseTo(outcome === 'stops' ? 0 : 3, 2);
});
