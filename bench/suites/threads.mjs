// What a second thread gains, in our engine and in Jolt.

import { engineTitles } from '../engines/index.mjs';
import { playScene } from '../play.mjs';
import { bestOf } from '../sample.mjs';
import { scenes } from '../scenes/index.mjs';
import { cell, figure, ratio } from '../table.mjs';

/** The last two are small, and show that threads do not slow them. */
const sceneNames = ['pyramid', 'props-on-mesh', 'instances-awake', 'query-storm-batched', 'mixed-pile', 'boxes-awake'];
const threaded = (name) => `${name}-two-threads`;

export const measurements = Object.fromEntries(
  sceneNames.map((name) => [
    threaded(name),
    (engine, options) => playScene({ ...scenes[name], threads: 2 }, engine, options),
  ]),
);

/**
 * On a shared machine, a run with one quiet core is far commoner than a run with two, so the best times can understate
 * the gain. Beside them is the median gain of runs taken back to back.
 */
function compare(engine, name, runs) {
  const gains = [];
  const note = ({ one, two }) => gains.push(one?.secondMs / two?.secondMs);
  const best = bestOf(runs, { one: [engine, name], two: [engine, threaded(name)] }, note);
  gains.sort((a, b) => a - b);
  return { ...best, medianGain: best.one.error || best.two.error ? Number.NaN : gains[(runs - 1) >> 1] };
}

export function run({ engines, runs }) {
  const compared = engines.filter((engine) => engine === 'ours' || engine === 'jolt');
  const results = {};
  for (const name of sceneNames) {
    console.error(`Measuring ${name}`);
    results[name] = Object.fromEntries(compared.map((engine) => [engine, compare(engine, name, runs)]));
  }
  const time = (result) => cell(result, ({ secondMs }) => figure(secondMs));
  const table = {
    title: `Milliseconds per simulated second on one thread and on two, best of ${runs}`,
    header: ['Scene', ...compared.flatMap((engine) => [`${engineTitles[engine]}, 1`, '2', 'Gain', 'Median gain'])],
    rows: Object.entries(results).map(([name, byEngine]) => [
      name,
      ...Object.values(byEngine).flatMap(({ one, two, medianGain }) => [
        time(one),
        time(two),
        ratio(one.secondMs / two.secondMs),
        ratio(medianGain),
      ]),
    ]),
  };
  return { results, tables: [table] };
}
