// What a snapshot and a restore cost beside a step, with a thousand bodies awake.

import { BoxGeometry, Mesh } from 'three';
import { bestOf } from '../sample.mjs';
import { instanced } from '../scenes/instances.mjs';
import { centred, cube, grid, ground } from '../scenes/parts.mjs';
import { pyramid } from '../scenes/piles.mjs';
import { elapsedMs, Stage, simulationFor } from '../stage.mjs';
import { cell, figure, ratio } from '../table.mjs';

const rounds = 200;
const cubesAt = (height) => grid(40, 1, 25, (c, _, r) => [centred(c, 40, 2), height, centred(r, 25, 2)]);
const bodiesAt = (height) => ({
  bodies: [ground(), ...cubesAt(height).map((position) => ({ shape: cube(1), position }))],
});

function addMeshes(world) {
  const geometry = new BoxGeometry();
  for (const position of cubesAt(0.5)) {
    const mesh = new Mesh(geometry);
    mesh.position.fromArray(position);
    world.add(mesh);
  }
}

const cases = {
  pyramid: { title: 'A pyramid', content: pyramid },
  resting: { title: 'Cubes on the ground', content: () => bodiesAt(0.5) },
  instances: {
    title: 'The same, as instances',
    content: () => ({ bodies: [ground()], instances: [instanced(cube(1), cubesAt(0.5))] }),
  },
  meshes: { title: 'The same, as meshes', content: () => ({ bodies: [ground()] }), finish: addMeshes },
  falling: { title: 'Cubes that touch nothing', content: () => bodiesAt(5000) },
};

async function measureCase({ content: contentOf, finish }, engine) {
  const content = contentOf();
  const simulation = await simulationFor(engine, content);
  new Stage(simulation, content);
  const { world } = simulation;
  finish?.(world);
  let snapshot = world.snapshot();
  const calls = {
    freshMs: () => {
      snapshot = world.snapshot();
    },
    reusedMs: () => world.snapshot(snapshot),
    stepMs: () => world.fixedStep(),
    restoreMs: () => world.restore(snapshot),
  };
  const measure = () => {
    const means = {};
    for (let round = 0; round < rounds; round++) {
      for (const [key, call] of Object.entries(calls)) means[key] = (means[key] ?? 0) + elapsedMs(call) / rounds;
      world.fixedStep();
    }
    return means;
  };
  // The first time is for settling, and for V8.
  measure();
  return measure();
}

export const measurements = Object.fromEntries(
  Object.entries(cases).map(([name, each]) => [`rollback-${name}`, (engine) => measureCase(each, engine)]),
);

export function run({ runs }) {
  const jobs = Object.keys(cases).map((name) => [name, ['ours', `rollback-${name}`]]);
  const results = bestOf(runs, Object.fromEntries(jobs));
  const table = {
    title: `Rollback with 1,000 awake bodies, as a share of one step, best of ${runs}`,
    header: ['Scene', 'A step, ms', 'snapshot(target)', 'snapshot()', 'restore()'],
    rows: Object.entries(results).map(([name, result]) => [
      cases[name].title,
      cell(result, ({ stepMs }) => figure(stepMs)),
      ...['reusedMs', 'freshMs', 'restoreMs'].map((key) => ratio(result[key] / result.stepMs)),
    ]),
  };
  return { results, tables: [table] };
}
