// What each call costs through JavaScript, in a small world and a large one, and the uses that are known to be hard.

import { fixtureOf, sharedCases } from '../calls/fixture.mjs';
import { firstBodies, firstHeightfield, largeSensors, streaming, wideCylinder } from '../calls/hard-cases.mjs';
import { engineTitles, isPeer } from '../engines/index.mjs';
import { bestOf, forEngines } from '../sample.mjs';
import { cell, figure, ratio } from '../table.mjs';
import { bestPeer } from './speed.mjs';

const sizes = [100, 10_000];
/** A batch of calls is lengthened until it takes this long, which also warms it up. The best of some more is kept. */
const batchMs = 2;
const batches = 4;

/** Returns the milliseconds of one call, or of each of the `count` things that it does. */
function timeCall(call) {
  let counter = 0;
  const batch = (length) => {
    const start = performance.now();
    for (const end = counter + length; counter < end; counter++) call(counter);
    return performance.now() - start;
  };
  let length = 1;
  while (batch(length) < batchMs || batch(length) < batchMs) length *= 2;
  return Math.min(...Array.from({ length: batches }, () => batch(length))) / length / (call.count ?? 1);
}

const keyOf = (name, size) => `${name} ${size} Ms`;

async function measureCalls(engine, name) {
  const { cases } = await import(`../calls/${name}.mjs`);
  const result = {};
  for (const size of sizes) {
    const fixture = await fixtureOf(engine, size);
    for (const [title, prepare] of Object.entries({ ...sharedCases, ...cases })) {
      if (process.env.CALLS && !new RegExp(process.env.CALLS).test(title)) continue;
      const call = await prepare(fixture);
      result[keyOf(title, size)] = timeCall(call);
      call.finish?.();
      // Some engines tidy their trees only in a step.
      if (title.includes('addBody')) fixture.simulation.step();
    }
    fixture.simulation.dispose?.();
  }
  return result;
}

const hardCases = {
  'calls-first-bodies': ['The first 2,000 bodies', firstBodies],
  'calls-heightfield': ['The first heightfield, of 256 by 256 cells', (engine) => firstHeightfield(engine, 256)],
  'calls-large-heightfield': ['The same of 1,024 by 1,024', (engine) => firstHeightfield(engine, 1024)],
  'calls-cylinder': ['A step of a 4 m cylinder on 20,000 rough triangles', (engine) => wideCylinder(engine, 20_000)],
  'calls-dense-cylinder': ['The same on 200,000', (engine) => wideCylinder(engine, 200_000)],
};

const withCases = ['ours', 'havok', 'rapier', 'jolt'];
export const measurements = Object.fromEntries([
  ...withCases.map((name) => [`calls-of-${name}`, (engine) => measureCalls(engine, name)]),
  ...Object.entries(hardCases).map(([name, [, measure]]) => [name, measure]),
]);
export const ownMeasurements = { 'calls-sensors': largeSensors, 'calls-streaming': streaming };

function callTable(results) {
  const titles = Object.keys(results.ours ?? {}).flatMap((key) => key.match(`^(.*) ${sizes[0]} Ms$`)?.[1] ?? []);
  const cellsOf = (key) => {
    const [peer] = Object.keys(results)
      .filter((engine) => isPeer(engine) && key in results[engine])
      .sort((a, b) => results[a][key] - results[b][key]);
    const [ours, theirs] = [results.ours[key], results[peer]?.[key]];
    return [figure(1000 * ours), peer ? `${figure(1000 * theirs)} ${engineTitles[peer]}` : '-', ratio(theirs / ours)];
  };
  return {
    title: 'Microseconds a call, among n bodies',
    header: [
      'Call',
      ...sizes.flatMap((size) => [`Ours, n = ${size.toLocaleString('en')}`, 'Best peer', 'Peer / ours']),
    ],
    rows: titles.map((title) => [title, ...sizes.flatMap((size) => cellsOf(keyOf(title, size)))]),
  };
}

function hardTable(results, engines) {
  const show = ({ timeMs, note }) => figure(timeMs) + (note ? ` (${note})` : '');
  return {
    title: 'Hard cases, in milliseconds',
    header: ['Case', ...engines.map((engine) => engineTitles[engine]), 'Best peer / ours'],
    rows: Object.entries(results).map(([name, byEngine]) => [
      hardCases[name][0],
      ...engines.map((engine) => cell(byEngine[engine], show)),
      ratio(bestPeer(byEngine, 'timeMs') / byEngine.ours?.timeMs),
    ]),
  };
}

function runOwnCases(runs) {
  let steps;
  const keepLeast = ({ streaming }) => {
    steps = streaming?.steps?.map((ms, i) => Math.min(ms, steps?.[i] ?? ms)) ?? steps;
  };
  const results = bestOf(
    runs,
    { sensors: ['ours', 'calls-sensors'], streaming: ['ours', 'calls-streaming'] },
    keepLeast,
  );
  const sorted = steps?.toSorted((a, b) => a - b) ?? [];
  if (steps) results.streaming = { medianMs: sorted[sorted.length >> 1], worstMs: sorted.at(-1) };
  const rows = [
    [
      'A step of the stirred pile with 25 sensors of 4 m',
      cell(results.sensors, ({ timeMs, plainMs }) => `${figure(timeMs)}, or ${ratio(timeMs / plainMs)} that with none`),
    ],
    [
      'The longest step while 100,000 static bodies are replaced, 100 a step',
      cell(results.streaming, ({ worstMs, medianMs }) => `${figure(worstMs)}, on a median of ${figure(medianMs)}`),
    ],
  ];
  return { results, table: { title: 'Hard cases of ours alone', header: ['Case', 'Milliseconds'], rows } };
}

export function run({ engines, runs }) {
  const timed = engines.filter((engine) => withCases.includes(engine));
  const calls = bestOf(runs, Object.fromEntries(timed.map((engine) => [engine, [engine, `calls-of-${engine}`]])));
  const hard = Object.fromEntries(
    Object.keys(hardCases).map((name) => [name, bestOf(runs, forEngines(engines, name))]),
  );
  const own = runOwnCases(runs);
  return {
    results: { calls, hard, ours: own.results },
    tables: [callTable(calls), hardTable(hard, engines), own.table],
  };
}
