// What a game's own forces and chores cost: explosions, gravity for each body, carried props, bounds and look-ups.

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
async function cubes(height, options) {
  const { box, createWorld, plane } = await import('@engine/core');
  const world = await createWorld({ sleep: false, ...options });
  world.addBody({ shape: plane() });
  const shape = box(1, 1, 1);
  return { world, shape, bodies: field(32, height).map((position) => world.addBody({ shape, position })) };
}
const plainStepMs = async () => stepMs((await cubes(0.5)).world);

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

async function measurePenetrations() {
  const { world, shape } = await cubes(0.5);
  const places = field(32, 1.2);
  const timeOf = (query) => leastMs(() => places.map((place) => world[query](shape, place)), 10);
  return { plainMs: timeOf('overlap'), usedMs: timeOf('penetrations') };
}

const cases = {
  explosion: ['An explosion that reaches 10,000 instances', 'a step', measureExplosion],
  gravity: ['A step in which 1,024 bodies are given their own gravity', 'a plain step', measureOwnGravity],
  carrying: ['A step in which 1,024 drag joints hold a turn', 'holding a point', measureCarrying],
  bounds: ['A step of 1,024 bodies within bounds', 'a plain step', measureBounds],
  lookups: ['Listing 1,024 bodies and finding each by its id', 'a step', measureLookUps],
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
