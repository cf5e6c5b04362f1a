import { box, sphere } from '@engine/core';
import { Vector3 } from 'three';
import { describe, expect } from 'vitest';
import { emptyWorld } from '../physics/support.js';

export * from '../physics/support.js';

export const ball = sphere(0.1);
/** A metre long along x. */
export const plank = box(1, 0.1, 0.2);
export const [alongX, alongY, alongZ] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];
export const origin = [0, 0, 0];
export const degrees = (angle) => (angle * Math.PI) / 180;

/** Runs `suite(makeWorld)` under each solver. The worlds do not sleep unless they are told to. */
export function underBothSolvers(suite) {
  describe.each(['soft-step', 'xpbd'])('%s', (solver) => {
    suite((options) => emptyWorld({ solver, sleep: false, ...options }), solver);
  });
}

export const gapOf = (joint) => joint.getAnchor(new Vector3()).distanceTo(joint.getBaseAnchor(new Vector3()));

/** The mean time between the upward zero crossings of `read()`, over `seconds`. */
export function periodOf(world, seconds, read) {
  const crossings = [];
  for (let step = 0, last = read(); step < seconds / world.timestep; step++) {
    world.fixedStep();
    const value = read();
    if (last < 0 && value >= 0) crossings.push((step + last / (last - value)) * world.timestep);
    last = value;
  }
  return (crossings.at(-1) - crossings[0]) / (crossings.length - 1);
}

/** To within a share of what is expected. */
export function expectNear(actual, expected, share = 0.01) {
  expect(Math.abs(actual / expected - 1), `${actual} against ${expected}`).toBeLessThan(share);
}

export function expectVector(actual, expected, tolerance = 1e-3) {
  const distance = new Vector3().copy(actual).distanceTo(new Vector3(...expected));
  expect(distance, `${[actual.x, actual.y, actual.z]} against ${expected}`).toBeLessThan(tolerance);
}
