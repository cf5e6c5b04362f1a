// One measurement in this process, or in a fresh Chromium, printed as a line of JSON. run.mjs starts one of these for
// every figure; start it yourself to put it under `node --cpu-prof` or perf.

import { engineTitles, loadEngine } from './engines/index.mjs';
import { measurements, ownMeasurements } from './suites/index.mjs';

const [engine, name, ...flags] = process.argv.slice(2);
const [profile, inChromium] = ['--profile', '--chromium'].map((flag) => flags.includes(flag));
const known = Object.hasOwn(engineTitles, engine) && Object.hasOwn(measurements, name);

if (!known || flags.length > Number(profile) + Number(inChromium)) {
  console.error(`Usage: node bench/measure.mjs ENGINE MEASUREMENT [--profile] [--chromium]

Engines: ${Object.keys(engineTitles).join(', ')}
Measurements: ${Object.keys(measurements).join(', ')}`);
  process.exit(2);
}

try {
  if (engine !== 'ours' && (profile || name in ownMeasurements)) {
    throw new Error(`${profile ? '--profile' : name} is for our engine only`);
  }
  const result = inChromium
    ? await (await import('./chromium.mjs')).playInChromium(engine, name)
    : await measurements[name](await loadEngine(engine), { profile });
  console.log(JSON.stringify(result));
} catch (error) {
  console.error(error);
  console.log(JSON.stringify({ error: String(error).split('\n')[0] }));
  process.exitCode = 1;
}
