import { box, createWorld } from '@engine/core';
import { Quaternion, Vector3 } from 'three';
import { onTestFinished } from 'vitest';

export const g = 9.81;
export const cube = box(1, 1, 1);
export const weightless = { gravity: [0, 0, 0] };

/** A world that ends with the test. */
export async function emptyWorld(options) {
  const world = await createWorld(options);
  onTestFinished(() => world.dispose());
  return world;
}

/** Its top is y = 0. */
export function addFloor(world, options) {
  return world.addBody({ type: 'static', shape: box(400, 1, 400), position: [0, -0.5, 0], ...options });
}

export async function flooredWorld(options, floorOptions) {
  const world = await emptyWorld(options);
  return { world, floor: addFloor(world, floorOptions) };
}

export function run(world, seconds, afterStep) {
  for (let i = Math.round(seconds / world.timestep); i > 0; i--) {
    world.fixedStep();
    afterStep?.();
  }
}

export const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));

/** Metre cubes of 10 kg, a millimetre apart, from the bottom up. */
export function addStack(world, height, { x = 0, z = 0, ...options } = {}) {
  return times(height, (i) =>
    world.addBody({ shape: cube, mass: 10, position: [x, 0.501 + 1.001 * i, z], ...options }),
  );
}

export const positionOf = (body) => body.getPosition(new Vector3());
export const velocityOf = (body) => body.getVelocity(new Vector3());
export const spinOf = (body) => body.getAngularVelocity(new Vector3());
export const quaternionOf = (body) => body.getQuaternion(new Quaternion());
export const turnAbout = (axis, angle) => new Quaternion().setFromAxisAngle(new Vector3(...axis).normalize(), angle);

/** Every event of these names from now on, each with its `name`. */
export function record(world, ...names) {
  const events = [];
  for (const name of names) world.on(name, (event) => events.push({ name, ...event }));
  return events;
}
export const namesOf = (events) => events.map(({ name }) => name);

/** The minimal standard generator of Park and Miller. */
export function seeded(seed) {
  let state = seed;
  const between = (low, high) => {
    state = (state * 48271) % 2147483647;
    return low + ((high - low) * state) / 2147483647;
  };
  const direction = () => new Vector3(between(-1, 1), between(-1, 1), between(-1, 1)).normalize();
  return {
    between,
    direction,
    rotation: () => new Quaternion().setFromAxisAngle(direction(), between(0, 2 * Math.PI)),
  };
}
