import { box, sphere } from '@engine/core';
import { Vector3 } from 'three';
import { expect, test } from 'vitest';
import { emptyWorld, positionOf, quaternionOf, run, seeded, times, turnAbout } from '../physics/support.js';
import { open, steps } from '../worker/support.js';

/** A plank that is gripped by one end. */
function grip(world, { length = 1, mass = 5, ...options } = {}) {
  const body = world.addBody({ shape: box(length, length / 8, length / 4), mass, quaternion: turnAbout([1, 0, 0], 1) });
  return { body, hand: world.addJoint({ type: 'drag', body, anchor: [length / 2, 0, 0], ...options }) };
}

test.each([
  [0.05, 0.01, {}],
  [1, 5, {}],
  [4, 2000, {}],
  [100, 5, { unitsPerMetre: 100 }],
  [1, 5, { solver: 'xpbd' }],
])('a plank of length %f and %f kg is held at any orientation, in a world of %o', async (length, mass, options) => {
  const world = await emptyWorld(options);
  const { body, hand } = grip(world, { length, mass });
  const { rotation, direction } = seeded(2);
  for (let i = 0; i < 8; i++) {
    const [point, quaternion] = [direction().multiplyScalar(length), rotation()];
    hand.setTarget(point, quaternion);
    run(world, 1);
    // Its weight stretches the spring by g / ω², and does not turn it.
    const sag = (9.81 * (options.unitsPerMetre ?? 1)) / (2 * Math.PI * 15) ** 2;
    expect(quaternionOf(body).angleTo(quaternion)).toBeLessThan(2e-3);
    expect(hand.getAnchor(new Vector3()).distanceTo(point)).toBeLessThan(1.1 * sag + 2e-3 * length);
  }
});

test.each([
  ['a rod by its end', box(3, 0.02, 0.02), [1.5, 0, 0]],
  ['a rod by its middle', box(3, 0.02, 0.02), [0, 0, 0]],
  ['a marble from a metre away', sphere(0.02), [0, 0, 1]],
])('a hand that runs and turns holds %s', async (_, shape, arm) => {
  const world = await emptyWorld();
  const quaternion = turnAbout([1, 2, 3], 1);
  const point = new Vector3(...arm).applyQuaternion(quaternion);
  const body = world.addBody({ shape, quaternion });
  const hand = world.addJoint({ type: 'drag', body, anchor: point });
  const [speed, spin, lag] = [5, 2, 1 / (Math.PI * 15)];
  for (let i = 0; i < 120; i++) {
    hand.setTarget(point.setX(point.x + speed / 60), quaternion.premultiply(turnAbout([0, 1, 0], spin / 60)));
    world.fixedStep();

    expect(quaternionOf(body).angleTo(quaternion)).toBeLessThan(spin * lag);
    expect(hand.getAnchor(new Vector3()).distanceTo(point)).toBeLessThan(speed * lag);
  }
  run(world, 2);
  expect(body.isSleeping).toBe(true);
});

test('a carried plank keeps up and does not spin, and swings again once its orientation is let go', async () => {
  const world = await emptyWorld();
  const { body, hand } = grip(world);
  const [point, quaternion] = [new Vector3(0.5, 0, 0), quaternionOf(body)];
  const carry = () => {
    hand.setTarget(point.add(new Vector3(0, 0, 3 / 60)), quaternion);
    world.fixedStep();
  };
  times(60, carry);
  const carried = quaternionOf(body);
  times(60, carry);
  expect(point.z - positionOf(body).z).toBeLessThan(3 / (Math.PI * 15));
  expect(quaternionOf(body).angleTo(carried)).toBeLessThan(1e-3);
  expect(carried.angleTo(quaternion)).toBeLessThan(0.02);
  hand.setTarget(point);
  run(world, 0.4);
  expect(positionOf(body).y).toBeLessThan(-0.3);
});

test('a held orientation turns with the base, and rolls back', async () => {
  const world = await emptyWorld();
  const base = world.addBody({ type: 'kinematic', shape: box(0.1, 0.1, 0.1), angularVelocity: [0, 1, 0] });
  const { body, hand } = grip(world, { base });
  run(world, 0.5);
  const quaternion = turnAbout([1, 2, 3], 1);
  hand.setTarget([1, 0, 0], quaternion);
  const snapshot = world.snapshot();
  hand.setTarget([1, 0, 0]);
  world.restore(snapshot);
  expect(() => hand.setTarget([9, 0, 0], [0, 0, 0, 0])).toThrow(/Joint.setTarget.*quaternion/);
  run(world, 2);
  expect(quaternionOf(body).angleTo(turnAbout([0, 1, 0], 2).multiply(quaternion))).toBeLessThan(0.02);
  expect(hand.getAnchor(new Vector3()).length()).toBeCloseTo(1, 1);
});

test('a worker world holds an orientation', async () => {
  const { world } = await open();
  const { body, hand } = grip(world);
  const quaternion = turnAbout([0, 1, 1], 2);
  hand.setTarget([0, 1, 0], quaternion);
  await steps(world, 60);
  expect(quaternionOf(body).angleTo(quaternion)).toBeLessThan(0.02);
});

test('a grip with a given stiffness turns a plank alike in metres and in centimetres', async () => {
  const angles = [];
  for (const units of [1, 100]) {
    const world = await emptyWorld({ unitsPerMetre: units, gravity: [0, 0, 0] });
    const { body, hand } = grip(world, { length: units, spring: { stiffness: 500, damping: 100 } });
    const target = turnAbout([1, 0, 0], 2);
    hand.setTarget([units / 2, 0, 0], target);
    run(world, 0.2);
    angles.push(quaternionOf(body).angleTo(target));
  }
  // The damper has let the spring take up all but 1 / e of the turn.
  for (const angle of angles) expect(angle).toBeCloseTo(1 / Math.E, 1);
});
