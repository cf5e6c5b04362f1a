// One measurement in this process, printed as a line of JSON. run.mjs starts one of these for every figure; start it
// yourself to put it under `node --cpu-prof` or perf.

import { engineTitles, loadEngine } from './engines/index.mjs';
import * as accuracy from './suites/accuracy.mjs';
import * as instancing from './suites/instancing.mjs';
import * as scenery from './suites/scenery.mjs';
import * as solvers from './suites/solvers.mjs';
import * as speed from './suites/speed.mjs';
import * as worker from './suites/worker.mjs';

const ownMeasurements = { ...accuracy.ownMeasurements, ...solvers.measurements, ...worker.measurements };
const measurements = {
  ...speed.measurements,
  ...accuracy.measurements,
  ...instancing.measurements,
  ...scenery.measurements,
  ...ownMeasurements,
};
const [engine, name, ...rest] = process.argv.slice(2);
const profile = rest.includes('--profile');
const known = Object.hasOwn(engineTitles, engine) && Object.hasOwn(measurements, name);

if (!known || rest.length > Number(profile)) {
  console.error(`Usage: node bench/measure.mjs ENGINE MEASUREMENT [--profile]

Engines: ${Object.keys(engineTitles).join(', ')}
Measurements: ${Object.keys(measurements).join(', ')}`);
  process.exit(2);
}

try {
  if (
    engine !== 'ours' &&
    (profile || name in ownMeasurements || name in instancing.measurements || name in scenery.ownMeasurements)
  ) {
    throw new Error(`${profile ? '--profile' : name} is for our engine only`);
  }
  console.log(JSON.stringify(await measurements[name](await loadEngine(engine), { profile })));
} catch (error) {
  console.error(error);
  console.log(JSON.stringify({ error: String(error).split('\n')[0] }));
  process.exitCode = 1;
}
