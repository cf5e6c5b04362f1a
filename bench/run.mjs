// The bench's command line. README.md describes the method.

import { accessSync, constants, writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { dirname } from 'node:path';
import { parseArgs } from 'node:util';
import { engineTitles } from './engines/index.mjs';
import { scenes } from './scenes/index.mjs';
import * as accuracy from './suites/accuracy.mjs';
import * as instancing from './suites/instancing.mjs';
import * as scenery from './suites/scenery.mjs';
import * as solvers from './suites/solvers.mjs';
import * as speed from './suites/speed.mjs';
import * as worker from './suites/worker.mjs';
import { formatTable } from './table.mjs';

const allEngines = Object.keys(engineTitles);
const usage = `Usage: node bench/run.mjs [SCENE...] [options]

  SCENE           only scenes whose name contains this
  --engines LIST  of ${allEngines.join(',')} (default: all)
  --runs N        keep the best of N runs (default: 3)
  --accuracy      the accuracy table, instead of the scenes
  --instancing    the instancing table, instead of the scenes
  --scenery       the scenery table, instead of the scenes
  --solvers       our two solvers by substeps, instead of the scenes
  --worker        the main thread's time with and without a worker, instead of the scenes
  --markdown      print Markdown tables
  --json FILE     also write the results to FILE

Scenes: ${Object.keys(scenes).join(', ')}`;

function readOptions() {
  const flag = { type: 'boolean' };
  const { values, positionals: filters } = parseArgs({
    allowPositionals: true,
    options: {
      engines: { type: 'string', default: allEngines.join() },
      runs: { type: 'string', default: '3' },
      json: { type: 'string' },
      accuracy: flag,
      instancing: flag,
      scenery: flag,
      solvers: flag,
      worker: flag,
      markdown: flag,
      help: flag,
    },
  });
  const engines = [...new Set(values.engines.split(','))];
  const unknown = engines.find((engine) => !allEngines.includes(engine));
  if (unknown !== undefined) throw new Error(`There is no engine "${unknown}".`);
  const runs = Number(values.runs);
  if (!Number.isInteger(runs) || runs < 1) throw new Error(`--runs takes a whole number from 1, not "${values.runs}".`);
  const names = Object.keys(scenes);
  const unmatched = filters.find((filter) => !names.some((name) => name.includes(filter)));
  if (unmatched) throw new Error(`No scene's name contains "${unmatched}".`);
  // Better found now than after many minutes of measuring.
  if (values.json) accessSync(dirname(values.json), constants.W_OK);

  const chosen = Object.entries({ accuracy, instancing, scenery, solvers, worker }).filter(([name]) => values[name]);
  const suites = filters.length > 0 || chosen.length === 0 ? [['speed', speed], ...chosen] : chosen;
  const sceneNames = names.filter((name) => filters.length === 0 || filters.some((filter) => name.includes(filter)));
  return { ...values, engines, runs, suites, sceneNames };
}

/** Every `{ error }` nested in `value`, with the keys that lead to it. */
function failuresIn(value, path = []) {
  if (value === null || typeof value !== 'object') return [];
  if (value.error) return [{ path, error: value.error }];
  return Object.entries(value).flatMap(([key, inner]) => failuresIn(inner, [...path, key]));
}

function runSuites(options) {
  const machine = `Node ${process.versions.node} on ${cpus()[0]?.model ?? process.arch}`;
  const report = { machine, runs: options.runs };
  console.log(`${machine}\n`);
  for (const [name, suite] of options.suites) {
    const { results, tables } = suite.run(options);
    report[name] = results;
    for (const table of tables) console.log(formatTable(table, options.markdown));
  }
  if (options.json) writeFileSync(options.json, `${JSON.stringify(report, null, 2)}\n`);
  for (const { path, error } of failuresIn(report)) {
    console.error(`Aborted: ${path.join(' ')}: ${error}`);
    const isPeer = path.some((key) => key !== 'ours' && allEngines.includes(key));
    if (!isPeer) process.exitCode = 1;
  }
}

let options;
try {
  options = readOptions();
} catch (error) {
  console.error(`${error.message}\n\n${usage}`);
  process.exit(2);
}
if (options.help) console.log(usage);
else runSuites(options);
