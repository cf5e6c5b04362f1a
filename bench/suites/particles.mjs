// Cloth and fluid, beside the same methods in JavaScript and beside the peers' cloth.

import { engineTitles } from '../engines/index.mjs';
import { cloths, createFluid } from '../particles/adapters.mjs';
import * as clothInJs from '../particles/cloth-js.mjs';
import * as fluidInJs from '../particles/fluid-js.mjs';
import { pool, poolSides, sheet, stretchOf } from '../particles/scenes.mjs';
import { bestOf } from '../sample.mjs';
import { times, timestep } from '../scenes/parts.mjs';
import { elapsedMs } from '../stage.mjs';
import { cell, figure, ratio } from '../table.mjs';

const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
const substepChoices = [1, 2, 3, 4, 5, 6, 7, 8];

/** Over the first three seconds of its swing, ten steps at a time. A step costs the same throughout. */
async function measureCloth(create) {
  const scene = sheet();
  const cloth = await create(scene);
  const samples = times(18, () => [elapsedMs(cloth.step, 10) / 10, stretchOf(scene, cloth.positions())]);
  return { stepMs: Math.min(...samples.map(([ms]) => ms)), stretch: mean(samples.map(([, stretch]) => stretch)) };
}

/**
 * The same 20 steps at every size, after 10 more. Small pools are made again and again, and each step's best is kept.
 */
async function measureFluid(create, sides) {
  const count = sides[0] * sides[1] * sides[2];
  const best = Array(20).fill(Infinity);
  let fluid;
  for (let run = 0; run < Math.min(Math.ceil(20_000 / count), 6); run++) {
    fluid = await create(pool(sides));
    elapsedMs(fluid.step, 10);
    for (const [step, ms] of best.entries()) best[step] = Math.min(ms, elapsedMs(fluid.step));
  }
  return { stepMs: mean(best), count, height: mean(fluid.heights()) };
}

const flatSides = [250, 8, 1];

export const measurements = Object.fromEntries([
  ...Object.entries(cloths).map(([name, create]) => [`cloth-${name}`, () => measureCloth(create)]),
  ...substepChoices.map((substeps) => [
    `cloth-in-${substeps}`,
    () => measureCloth((scene) => cloths.ours(scene, substeps)),
  ]),
  ['cloth-js', () => measureCloth(clothInJs.createCloth)],
  ...Object.entries(poolSides).flatMap(([count, sides]) => [
    [`fluid-${count}`, () => measureFluid(createFluid, sides)],
    [`fluid-js-${count}`, () => measureFluid(fluidInJs.createFluid, sides)],
  ]),
  ['fluid-flat', () => measureFluid(createFluid, flatSides)],
]);

function runCloth(engines, runs) {
  const peers = engines.filter((engine) => engine !== 'ours' && engine in cloths);
  const results = bestOf(runs, {
    ...Object.fromEntries(['ours', ...peers].map((engine) => [engine, [engine, `cloth-${engine}`]])),
    js: ['ours', 'cloth-js'],
    ...Object.fromEntries(substepChoices.map((substeps) => [substeps, ['ours', `cloth-in-${substeps}`]])),
  });
  const row = (title, result, over, goal = '') => [
    title,
    cell(result, ({ stepMs }) => figure(stepMs)),
    cell(result, ({ stretch }) => `${figure(100 * stretch)}%`),
    over ? ratio(result.stepMs / over.stepMs) : '',
    goal,
  ];
  const rows = [row('Ours', results.ours), row('JavaScript', results.js, results.ours, 'at least 3x; 6x')];
  for (const peer of peers) {
    const substeps = substepChoices.find((choice) => results[choice].stretch <= results[peer].stretch);
    rows.push(row(engineTitles[peer], results[peer], results[substeps], 'at least 2x'));
    if (substeps) rows.push(row(`  ours at no more stretch, in ${substeps} substeps`, results[substeps]));
  }
  const header = ['Cloth of 10,086 constraints', 'ms a step', 'Stretch', 'Over ours', 'Goal'];
  return { results, table: { title: `Cloth, best of ${runs}`, header, rows } };
}

function runFluid(runs) {
  const names = Object.keys(measurements).filter((name) => name.startsWith('fluid'));
  const results = bestOf(runs, Object.fromEntries(names.map((name) => [name, ['ours', name]])));
  const timed = (result) => cell(result, ({ stepMs, height }) => `${figure(stepMs)} (y ${figure(height)})`);
  const row = (title, own, js) => [
    title,
    timed(own),
    figure((1e6 * own.stepMs) / own.count),
    figure((own.count * 1000 * timestep) / own.stepMs),
    js ? timed(js) : '',
    js ? ratio(js.stepMs / own.stepMs) : '',
  ];
  const rows = Object.keys(poolSides).map((count) =>
    row(count, results[`fluid-${count}`], results[`fluid-js-${count}`]),
  );
  rows.push(row('2000 in a plane', results['fluid-flat']));
  const header = ['Particles', 'ms a step', 'ns each', 'Fit in a frame', 'JavaScript', 'Over ours (at least 3x; 5x)'];
  return { results, table: { title: `Fluid, best of ${runs}`, header, rows } };
}

export function run({ engines, runs }) {
  const [cloth, fluid] = [runCloth(engines, runs), runFluid(runs)];
  return { results: { cloth: cloth.results, fluid: fluid.results }, tables: [cloth.table, fluid.table] };
}
