import { heightfield, triangleMesh } from '@engine/bvh';
import { box } from '@engine/core';
import { Quaternion, Vector3 } from 'three';
import { emptyWorld, positionOf, quaternionOf, run } from '../physics/support.js';
import { sheet } from '../scenery/support.js';

export * from '../physics/support.js';

export const solvers = ['soft-step', 'xpbd'];

/** `height` is that of the chassis's centre above the ground, and `axles` are the wheels' distances ahead of it. */
export const models = {
  kart: { mass: 150, size: [0.9, 0.2, 1.7], height: 0.25, radius: 0.14, track: 1.1, axles: [0.55, -0.5] },
  car: { mass: 1200, size: [1.7, 0.7, 4.2], height: 0.65, radius: 0.33, track: 1.6, axles: [1.3, -1.3] },
  lorry: { mass: 15_000, size: [2.4, 2, 8], height: 1.6, radius: 0.52, track: 2.1, axles: [2.8, -1.6, -2.9] },
};
export const toy = {
  mass: 1.5,
  size: [0.18, 0.05, 0.4],
  height: 0.06,
  radius: 0.035,
  track: 0.2,
  axles: [0.13, -0.13],
};

/** Returns a model's wheels, with their positions in the chassis's frame. */
export const wheelsOf = ({ height, radius, track, axles }, options) =>
  axles.flatMap((z) =>
    [1, -1].map((side) => ({ position: [(side * track) / 2, radius - height, z], radius, ...options })),
  );

/** Takes the positions of wheels from a body's frame to world space. */
export const placedOn = (body, wheels) =>
  wheels.map((wheel) => ({
    ...wheel,
    position: new Vector3(...wheel.position).applyQuaternion(quaternionOf(body)).add(positionOf(body)),
  }));

/** Adds a vehicle with its wheels on the point `at`. It faces +z unless it is turned by `quaternion`. */
export function addModel(world, model, { at = [0, 0, 0], quaternion = new Quaternion(), speed = 0, ...rest } = {}) {
  const { body: bodyOptions, wheel, wheels = wheelsOf(model, wheel), ...options } = rest;
  const body = world.addBody({
    shape: box(...model.size),
    mass: model.mass,
    position: new Vector3(0, model.height, 0).applyQuaternion(quaternion).add(new Vector3(...at)),
    quaternion,
    velocity: new Vector3(0, 0, speed).applyQuaternion(quaternion),
    ...bodyOptions,
  });
  return world.addVehicle({ body, wheels: placedOn(body, wheels), ...options });
}

const side = 1400;
/** Each floor has its top at y = 0. */
export const floors = {
  box: { shape: box(side, 2, side), offset: [0, -1, 0] },
  mesh: { shape: triangleMesh(sheet(side, side, 90, 90)) },
  heightfield: { shape: heightfield(sheet(side, side, 256, 256)) },
};

/** Every model on every floor. The solvers take turns, so that each meets each model and each floor. */
export const cases = Object.keys(models).flatMap((name, i) =>
  Object.keys(floors).map((floor, j) => ({ name, model: models[name], floor, solver: solvers[(i + j) % 2] })),
);

/** A world with a floor, whose friction of 1 is also that of a default tyre on it. */
export async function track({ floor = 'box', solver, world: options } = {}, floorOptions = {}) {
  const world = await emptyWorld({ solver, ...options });
  return { world, ground: world.addBody({ type: 'static', ...floors[floor], friction: 1, ...floorOptions }) };
}

export const axisOf = (car, ...axis) => new Vector3(...axis).applyQuaternion(quaternionOf(car.body));
/** The angle between the chassis's up and the world's. */
export const tiltOf = (car) => axisOf(car, 0, 1, 0).angleTo(new Vector3(0, 1, 0));
export const placeOf = (car) => positionOf(car.body);
export const loadOf = (car) => car.wheels.reduce((sum, { load }) => sum + load, 0);

/** Steps until `isDone()`, and returns how long that took. It throws after `seconds`. */
export function runUntil(world, seconds, isDone) {
  for (let steps = 0; steps * world.timestep < seconds; steps++) {
    if (isDone()) return steps * world.timestep;
    world.fixedStep();
  }
  throw new Error(`It had not happened after ${seconds} s: ${isDone}`);
}

/** Steps for a time with the throttle set to hold a speed. */
export function cruise(world, car, speed, seconds, afterStep) {
  run(world, seconds, () => {
    car.throttle = Math.max(0, Math.min(speed - car.speed, 1));
    afterStep?.();
  });
}
