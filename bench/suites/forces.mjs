// What a game's level and chores cost: belts, platforms, surfaces, water, impacts, explosions, carried props and look-ups.

import { Quaternion, Vector3 } from 'three';
import { bestOf } from '../sample.mjs';
import { instanced } from '../scenes/instances.mjs';
import { centred, cube, grid, ground } from '../scenes/parts.mjs';
import { elapsedMs, Stage, simulationFor } from '../stage.mjs';
import { cell, figure, ratio } from '../table.mjs';

const steps = 100;
const field = (side, height) => grid(side, 1, side, (c, _, r) => [centred(c, side, 2), height, centred(r, side, 2)]);

/** Returns the least time of several calls, so that V8 has warmed up. */
const leastMs = (work, count = 1) => Math.min(...Array.from({ length: 5 }, () => elapsedMs(work, count) / count));
const stepMs = (world, beforeStep) =>
  leastMs(() => {
    beforeStep?.();
    world.fixedStep();
  }, steps);

/** A world of 1,024 cubes that never sleep, on the ground or high above it. */
async function cubes(height, options, floor) {
  const { box, createWorld, plane } = await import('@engine/core');
  const world = await createWorld({ sleep: false, ...options });
  world.addBody({ type: 'static', shape: plane(), ...floor });
  const shape = box(1, 1, 1);
  return { world, shape, bodies: field(32, height).map((position) => world.addBody({ shape, position })) };
}
const plainStepMs = async () => stepMs((await cubes(0.5)).world);

/** The cubes slide at 2 m/s, over a plain floor and then over one with the options `feature`. */
async function measureSliding(floor, feature) {
  const timeOn = async (options) => {
    const { world, bodies } = await cubes(0.5, {}, options);
    for (const body of bodies) body.setVelocity([2, 0, 0]);
    return stepMs(world);
  };
  return { plainMs: await timeOn({ ...floor, friction: 0 }), usedMs: await timeOn({ ...floor, ...feature }) };
}

const measureConveyor = () => measureSliding({}, { surfaceVelocity: [2, 0, 0] });
const measureOneWay = () => measureSliding({}, { oneWay: [0, 1, 0], friction: 0 });

async function measureSurfaces() {
  const { heightfield } = await import('@engine/bvh');
  const surfaceIndices = Array.from({ length: 64 * 64 }, (_, cell) => cell % 2);
  const heights = new Float32Array(65 * 65);
  const shape = heightfield({ heights, columns: 65, rows: 65, width: 128, depth: 128, surfaceIndices });
  return measureSliding({ shape }, { surfaces: [{ friction: 0 }, { friction: 1e-4 }] });
}

async function measureWater() {
  const { box, capsule, convexHull, createWorld, cylinder, sphere } = await import('@engine/core');
  // The rock's 16 corners lie on a spiral round an ellipsoid.
  const corners = Array.from({ length: 16 }, (_, i) =>
    new Vector3().setFromSphericalCoords(0.5, Math.acos((i - 7.5) / 8), 2.4 * i).multiply(new Vector3(1, 0.5, 1)),
  );
  const shapes = [box(1, 0.5, 1), cylinder(0.5, 0.5), sphere(0.25), capsule(0.25, 0.5), convexHull(corners)];
  const timeWith = async (water) => {
    const world = await createWorld({ sleep: false });
    world.addBody({ type: 'static', shape: box(200, 8, 200), position: [0, -4, 0], water });
    const places = grid(50, 1, 40, (c, _, r) => [centred(c, 50, 2), 0.25, centred(r, 40, 2)]);
    const onItsSide = [Math.SQRT1_2, 0, 0, Math.SQRT1_2];
    for (const [i, position] of places.entries()) {
      world.addBody({ shape: shapes[i % 5], density: 400, position, quaternion: i % 5 === 3 ? onItsSide : undefined });
    }
    return stepMs(world);
  };
  return { plainMs: await timeWith(undefined), usedMs: await timeWith({}) };
}

async function measureImpacts() {
  const timeWith = async (listener) => {
    const { world } = await cubes(0.7, {}, { restitution: 1 });
    if (listener) world.on('impact', listener);
    return stepMs(world);
  };
  return { plainMs: await timeWith(undefined), usedMs: await timeWith(() => {}) };
}

async function measureExplosion(engine) {
  const content = { bodies: [ground(400)], instances: [instanced(cube(1), field(100, 0.5))] };
  const simulation = await simulationFor(engine, content);
  new Stage(simulation, content);
  const { world } = simulation;
  return {
    plainMs: stepMs(world),
    usedMs: leastMs(() => world.explode({ center: [0, 1, 0], radius: 150, impulse: 100 })),
  };
}

async function measureOwnGravity() {
  const { world, bodies } = await cubes(0.5);
  const gravity = new Vector3(0, -9.81, 0);
  const setAll = () => {
    for (const body of bodies) body.setGravity(gravity);
  };
  return { plainMs: await plainStepMs(), usedMs: stepMs(world, setAll) };
}

async function measureCarrying() {
  const timeWith = async (quaternion) => {
    const { world, bodies } = await cubes(9);
    const points = bodies.map((body) => body.getPosition(new Vector3()));
    const hands = bodies.map((body, i) => world.addJoint({ type: 'drag', body, anchor: points[i] }));
    return stepMs(world, () => {
      for (let i = 0; i < hands.length; i++) hands[i].setTarget(points[i].setY(points[i].y + 0.01), quaternion);
    });
  };
  return { plainMs: await timeWith(undefined), usedMs: await timeWith(new Quaternion()) };
}

async function measureBounds() {
  const { world } = await cubes(0.5, { bounds: { min: [-99, -99, -99], max: [99, 99, 99] } });
  return { plainMs: await plainStepMs(), usedMs: stepMs(world) };
}

async function measureLookUps() {
  const { world } = await cubes(0.5);
  const findAll = () => world.bodies().map(({ id }) => world.bodyById(id));
  return { plainMs: stepMs(world), usedMs: leastMs(findAll, steps) };
}

async function measurePointVelocities() {
  const { bodies } = await cubes(0.5);
  const [point, target] = [new Vector3(1, 2, 3), new Vector3()];
  const timeOf = (read) => leastMs(() => bodies.forEach(read), steps);
  return {
    plainMs: timeOf((body) => body.getVelocity(target)),
    usedMs: timeOf((body) => body.getVelocityAt(point, target)),
  };
}

async function measurePenetrations() {
  const { world, shape } = await cubes(0.5);
  const places = field(32, 1.2);
  const timeOf = (query) => leastMs(() => places.map((place) => world[query](shape, place)), 10);
  return { plainMs: timeOf('overlap'), usedMs: timeOf('penetrations') };
}

const cases = {
  conveyor: ['A step of 1,024 crates on a conveyor', 'sliding on a floor', measureConveyor],
  oneway: ['A step of 1,024 crates that slide on a one-way platform', 'on a floor', measureOneWay],
  surfaces: ['A step of 1,024 crates that slide over two surfaces', 'over one', measureSurfaces],
  water: ['A step of 2,000 floating props', 'resting awake on a floor', measureWater],
  impacts: ['A step of 1,024 bouncing crates, with a listener for impacts', 'with none', measureImpacts],
  explosion: ['An explosion that reaches 10,000 instances', 'a step', measureExplosion],
  gravity: ['A step in which 1,024 bodies are given their own gravity', 'a plain step', measureOwnGravity],
  carrying: ['A step in which 1,024 drag joints hold a turn', 'holding a point', measureCarrying],
  bounds: ['A step of 1,024 bodies within bounds', 'a plain step', measureBounds],
  lookups: ['Listing 1,024 bodies and finding each by its id', 'a step', measureLookUps],
  velocities: ['1,024 calls of getVelocityAt()', 'getVelocity()', measurePointVelocities],
  penetrations: ['1,024 calls of penetrations()', 'overlap()', measurePenetrations],
};

export const measurements = Object.fromEntries(
  Object.entries(cases).map(([name, [, , measure]]) => [`forces-${name}`, measure]),
);

export function run({ runs }) {
  const jobs = Object.keys(cases).map((name) => [name, ['ours', `forces-${name}`]]);
  const results = bestOf(runs, Object.fromEntries(jobs));
  const rows = Object.entries(cases).map(([name, [title, beside]]) => [
    title,
    cell(results[name], ({ usedMs }) => figure(usedMs)),
    cell(results[name], ({ usedMs, plainMs }) => `${ratio(usedMs / plainMs)} ${beside}`),
  ]);
  return { results, tables: [{ title: `Forces and chores, best of ${runs}`, header: ['Work', 'ms', 'Beside'], rows }] };
}
