// The scenes' times beside the peers', with what else is compared: building, memory and the size of the wasm.

import { gzipSync } from 'node:zlib';
import { engineTitles } from '../engines/index.mjs';
import { bestOf, forEngines, measureOnce } from '../sample.mjs';
import { scenes } from '../scenes/index.mjs';
import { stepsPerSecond } from '../scenes/parts.mjs';
import { elapsedMs, Stage, simulationFor } from '../stage.mjs';
import { cell, figure, ratio } from '../table.mjs';

/** Wraps `frame` so that it adds each stage's milliseconds per simulated second to `stages`. */
function profiled(frame, world, seconds, stages) {
  world.profiling = true;
  return () => {
    frame();
    for (const [name, ms] of Object.entries(world.stats.stageMs)) stages[name] = (stages[name] ?? 0) + ms / seconds;
  };
}

async function measureScene(scene, engine, { profile }) {
  const content = scene.content();
  const simulation = await simulationFor(engine, content, scene);
  const stage = new Stage(simulation, content, scene);
  const result = { terrainMs: stage.terrainMs, creationMs: stage.buildMs };

  const settleSteps = Math.round(scene.settle * stepsPerSecond);
  if (settleSteps > 0) {
    // Engines put off different parts of creation until the first step, so the sum is the fairer figure.
    result.readyMs = stage.buildMs + elapsedMs(stage.frame);
    elapsedMs(stage.frame, settleSteps - 1);
  }
  if (profile) result.stages = {};
  const frame = profile ? profiled(stage.frame, simulation.world, scene.seconds, result.stages) : stage.frame;
  result.secondMs = elapsedMs(frame, Math.round(scene.seconds * stepsPerSecond)) / scene.seconds;

  const outcome = stage.outcome();
  if (scene.reportsCreation) result.bytesPerBody = simulation.memoryBytes() / outcome.positions.length;
  return { ...result, sanity: scene.sanity(outcome), gzippedKb: gzippedKb(engine.wasmBytes) };
}

const gzippedKb = (bytes) => bytes && gzipSync(bytes, { level: 9 }).length / 1000;

export const measurements = Object.fromEntries(
  Object.entries(scenes).map(([name, scene]) => [name, (engine, options) => measureScene(scene, engine, options)]),
);

/** The least `key` among the peers that finished; Infinity if none did. */
export function bestPeer(byEngine, key) {
  const peers = Object.entries(byEngine).filter(([engine, result]) => engine !== 'ours' && !result.error);
  return Math.min(...peers.map(([, result]) => result[key]));
}

/** The best peer's `key` over ours, and Rapier's over ours. */
const ratios = (byEngine, key) =>
  [bestPeer(byEngine, key), byEngine.rapier?.[key]].map((peer) => peer / byEngine.ours?.[key]);

function row(label, byEngine, key, format = (result) => figure(result[key])) {
  const cells = Object.values(byEngine).map((result) => cell(result, format));
  return [label, ...cells, ...ratios(byEngine, key).map(ratio)];
}

function sceneRows(name, byEngine) {
  const rows = [row(name, byEngine, 'secondMs', ({ secondMs, sanity }) => `${figure(secondMs)} (${sanity})`)];
  if (Object.values(byEngine).some((result) => result.terrainMs)) {
    rows.push(row('  building the terrain, ms', byEngine, 'terrainMs'));
  }
  if (scenes[name].reportsCreation) {
    rows.push(
      row('  creating them, ms', byEngine, 'creationMs'),
      row('  with their first frame, ms', byEngine, 'readyMs'),
      row('  wasm bytes a body', byEngine, 'bytesPerBody'),
    );
  }
  return rows;
}

function meanRow(results, engines) {
  const counted = Object.entries(results).filter(([name]) => !scenes[name].batched);
  const perScene = counted.map(([, byEngine]) => ratios(byEngine, 'secondMs'));
  const means = [0, 1].map((column) => {
    const logs = perScene.map((pair) => Math.log(pair[column])).filter(Number.isFinite);
    const mean = ratio(Math.exp(logs.reduce((sum, log) => sum + log, 0) / logs.length));
    return logs.length > 0 ? `${mean} (${logs.length} of ${counted.length})` : mean;
  });
  return ['geometric mean', ...engines.map(() => ''), ...means];
}

function sizeRow(results, engines) {
  const anyRun = (engine) => Object.values(results).find((byEngine) => !byEngine[engine].error)?.[engine];
  const byEngine = Object.fromEntries(engines.map((engine) => [engine, anyRun(engine) ?? { error: true }]));
  return row('wasm, gzipped kB', byEngine, 'gzippedKb');
}

function stageTable(profiles) {
  const names = [...new Set(Object.values(profiles).flatMap(({ stages = {} }) => Object.keys(stages)))];
  return {
    title: 'Our milliseconds per simulated second by stage, from one more run with profiling on',
    header: ['Scene', ...names, 'whole frame'],
    rows: Object.entries(profiles).map(([scene, profile]) => [
      scene,
      ...names.map((name) => figure(profile.stages?.[name])),
      cell(profile, ({ secondMs }) => figure(secondMs)),
    ]),
  };
}

export function run({ engines, runs, sceneNames }) {
  const times = {};
  const profiles = {};
  for (const name of sceneNames) {
    console.error(`Measuring ${name}`);
    times[name] = bestOf(runs, forEngines(engines, name));
    if (times[name].ours?.sanity) profiles[name] = measureOnce('ours', name, '--profile');
  }
  const table = {
    title: `Milliseconds per simulated second, best of ${runs}`,
    header: ['Scene', ...engines.map((engine) => engineTitles[engine]), 'Best peer / ours', 'Rapier / ours'],
    rows: [
      ...sceneNames.flatMap((name) => sceneRows(name, times[name])),
      sizeRow(times, engines),
      meanRow(times, engines),
    ],
  };
  const tables = Object.keys(profiles).length > 0 ? [table, stageTable(profiles)] : [table];
  return { results: { times, profiles }, tables };
}
