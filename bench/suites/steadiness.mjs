// What a mean hides: the worst steps, how time and memory grow with a scene, and what listening costs.

import { engineTitles } from '../engines/index.mjs';
import { bestOf, forEngines } from '../sample.mjs';
import { stacks } from '../scenes/instances.mjs';
import { box, centred, cube, grid, stepsPerSecond, times } from '../scenes/parts.mjs';
import { pyramid, stirredPile } from '../scenes/piles.mjs';
import { propsOn, propsOnMesh, terrainMesh } from '../scenes/terrain.mjs';
import { elapsedMs, Stage, simulationFor } from '../stage.mjs';
import { cell, figure, ratio } from '../table.mjs';
import { bestPeer } from './speed.mjs';

async function stageOf(engine, content, options, spare = []) {
  const simulation = await simulationFor(engine, { ...content, bodies: [...content.bodies, ...spare] }, options);
  return new Stage(simulation, content, options);
}

/** The 99th percentile of the steps in so many seconds, and the longest. */
function worstSteps(stage, seconds) {
  const steps = times(seconds * stepsPerSecond, () => elapsedMs(stage.frame)).sort((a, b) => a - b);
  const awake = stage.simulation.awakeCount();
  return { rareMs: steps[Math.ceil(0.99 * steps.length) - 1], worstMs: steps.at(-1), awake };
}

/** A pyramid of 1,015 cubes is one island. Once it has had time to sleep, `visitor` may come to wake it. */
async function disturbIsland(engine, visitor) {
  const stage = await stageOf(engine, pyramid(), { sleep: true }, visitor ? [visitor] : []);
  elapsedMs(stage.frame, 5);
  const settling = worstSteps(stage, 4);
  if (!visitor) return settling;
  stage.add(visitor);
  return worstSteps(stage, 6);
}

const spikes = {
  'spikes-props-on-mesh': async (engine) => worstSteps(await stageOf(engine, propsOnMesh()), 4),
  'spikes-island-sleeps': (engine) => disturbIsland(engine),
  'spikes-island-wakes': (engine) => disturbIsland(engine, { shape: cube(0.5), position: [0, 15, 0] }),
  'spikes-island-splits': (engine) =>
    disturbIsland(engine, {
      shape: box([3, 6, 3], { density: 20_000 }),
      position: [-12, 3.1, 0],
      velocity: [30, 0, 0],
    }),
};

async function measureSize(engine, content, settle, seconds) {
  const stage = await stageOf(engine, content);
  elapsedMs(stage.frame, settle * stepsPerSecond);
  const secondMs = elapsedMs(stage.frame, seconds * stepsPerSecond) / seconds;
  return { secondMs, bytes: stage.simulation.memoryBytes() };
}

/** Each pair is a scene, and the same with ten times as much. */
const growths = {
  '1,000 to 10,000 stacked instances': [25, 250].map((n) => (engine) => measureSize(engine, stacks(n, 10), 1, 2)),
  '10,000 to 100,000': [50, 500].map((n) => (engine) => measureSize(engine, stacks(n, 50), 0.25, 0.25)),
  'Props on 131,072 to 1,312,200 triangles, as wide': [256, 810].map(
    (cells) => (engine) => measureSize(engine, propsOn(terrainMesh(cells, 128 / cells)), 0, 4),
  ),
};

async function measureListening(engine, { sensors, events }) {
  const content = stirredPile();
  const sensor = { shape: cube(2), isStatic: true, sensor: true };
  const position = (c, r) => [centred(c, 5, 2.5), 1.5, centred(r, 5, 2.5)];
  if (sensors) content.bodies.push(...grid(5, 1, 5, (c, _, r) => ({ ...sensor, position: position(c, r) })));
  const stage = await stageOf(engine, content);
  let heard = 0;
  for (const event of events) stage.simulation.world.on(event, () => heard++);
  elapsedMs(stage.frame, 3 * stepsPerSecond);
  heard = 0;
  return { secondMs: elapsedMs(stage.frame, 3 * stepsPerSecond) / 3, eventsPerSecond: heard / 3 };
}

const listenings = {
  'No listener': { events: [] },
  'contactBegin and contactEnd': { events: ['contactBegin', 'contactEnd'] },
  '25 sensors, with no listener': { sensors: true, events: [] },
  '25 sensors, sensorEnter and sensorExit': { sensors: true, events: ['sensorEnter', 'sensorExit'] },
};

export const measurements = spikes;
export const ownMeasurements = Object.fromEntries([
  ...Object.values(growths).flatMap((pair, i) => pair.map((measure, large) => [`growth-${i}-${large}`, measure])),
  ...Object.values(listenings).map((setup, i) => [`listening-${i}`, (engine) => measureListening(engine, setup)]),
]);

function spikeTable(results, engines) {
  const show = ({ rareMs, worstMs, awake }) => `${figure(rareMs)} (${figure(worstMs)}; ${awake} awake)`;
  return {
    title: 'The 99th-percentile step in milliseconds (the longest; how many bodies were awake at the end)',
    header: ['Scene', ...engines.map((engine) => engineTitles[engine]), 'Best peer / ours'],
    rows: Object.entries(results).map(([name, byEngine]) => [
      name.replace('spikes-', ''),
      ...engines.map((engine) => cell(byEngine[engine], show)),
      ratio(bestPeer(byEngine, 'rareMs') / byEngine.ours?.rareMs),
    ]),
  };
}

export function run({ engines, runs }) {
  const worst = Object.fromEntries(Object.keys(spikes).map((name) => [name, bestOf(runs, forEngines(engines, name))]));
  const own = bestOf(runs, Object.fromEntries(Object.keys(ownMeasurements).map((name) => [name, ['ours', name]])));
  const grown = (i, key) => ratio(own[`growth-${i}-1`][key] / own[`growth-${i}-0`][key]);
  const growth = {
    title: 'Ten times as much, which may cost twelve times',
    header: ['From and to', 'Time', 'Wasm memory'],
    rows: Object.keys(growths).map((label, i) => [label, grown(i, 'secondMs'), grown(i, 'bytes')]),
  };
  const listening = {
    title: 'Listening in the stirred pile',
    header: ['Listeners', 'Events a second', 'Time over that with none'],
    rows: Object.keys(listenings).map((label, i) => {
      const { eventsPerSecond, secondMs } = own[`listening-${i}`];
      return [label, figure(eventsPerSecond), ratio(secondMs / own['listening-0'].secondMs)];
    }),
  };
  return { results: { spikes: worst, ours: own }, tables: [spikeTable(worst, engines), growth, listening] };
}
