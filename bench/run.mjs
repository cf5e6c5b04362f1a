// The bench's command line. README.md describes the method.

import { accessSync, constants, writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { dirname } from 'node:path';
import { parseArgs } from 'node:util';
import { buildReleased } from '../scripts/released.mjs';
import { engineTitles } from './engines/index.mjs';
import { scenes } from './scenes/index.mjs';
import { suites } from './suites/index.mjs';
import { formatTable } from './table.mjs';

const allEngines = Object.keys(engineTitles);
const extraSuites = Object.keys(suites).filter((name) => name !== 'speed');
const usage = `Usage: node bench/run.mjs [SCENE...] [options]

  SCENE           only scenes whose name contains this
  --engines LIST  of ${allEngines.join(',')} (default: all)
  --runs N        keep the best of N runs (default: 3)
${extraSuites.map((name) => `  --${name.padEnd(14)}${suites[name].about}, instead of the scenes`).join('\n')}
  --chromium      play the scenes in Chromium
  --chart FILE    draw the scenes' ratios into an SVG file
  --markdown      print Markdown tables
  --json FILE     also write the results to FILE

Scenes: ${Object.keys(scenes).join(', ')}`;

function readOptions() {
  const flag = { type: 'boolean' };
  const { values, positionals: filters } = parseArgs({
    allowPositionals: true,
    options: {
      engines: { type: 'string' },
      runs: { type: 'string', default: '3' },
      json: { type: 'string' },
      chart: { type: 'string' },
      ...Object.fromEntries(extraSuites.map((name) => [name, flag])),
      chromium: flag,
      markdown: flag,
      help: flag,
    },
  });
  const engines = [...new Set(values.engines?.split(',') ?? allEngines)];
  const unknown = engines.find((engine) => !allEngines.includes(engine));
  if (unknown !== undefined) throw new Error(`There is no engine "${unknown}".`);
  const runs = Number(values.runs);
  if (!Number.isInteger(runs) || runs < 1) throw new Error(`--runs takes a whole number from 1, not "${values.runs}".`);
  const names = Object.keys(scenes);
  const unmatched = filters.find((filter) => !names.some((name) => name.includes(filter)));
  if (unmatched) throw new Error(`No scene's name contains "${unmatched}".`);
  // Better found now than after many minutes of measuring.
  for (const file of [values.json, values.chart]) if (file) accessSync(dirname(file), constants.W_OK);

  const chosen = extraSuites.filter((name) => values[name]);
  const suiteNames = filters.length > 0 || chosen.length === 0 ? ['speed', ...chosen] : chosen;
  const sceneNames = names.filter((name) => filters.length === 0 || filters.some((filter) => name.includes(filter)));
  return { ...values, engines, areEnginesNamed: 'engines' in values, runs, suiteNames, sceneNames };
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
  for (const name of options.suiteNames) {
    const { results, tables } = suites[name].run(options);
    report[name] = results;
    for (const table of tables) console.log(formatTable(table, options.markdown));
  }
  if (options.json) writeFileSync(options.json, `${JSON.stringify(report, null, 2)}\n`);
  for (const { path, error } of failuresIn(report)) {
    console.error(`Aborted: ${path.join(' ')}: ${error}`);
    const isOthers = path.some((key) => key !== 'ours' && allEngines.includes(key));
    if (!isOthers) process.exitCode = 1;
  }
}

let options;
try {
  options = readOptions();
} catch (error) {
  console.error(`${error.message}\n\n${usage}`);
  process.exit(2);
}
if (options.help) {
  console.log(usage);
} else {
  const needsRelease = (name) => !suites[name].isOwn && !suites[name].skipsRelease;
  if (options.engines.includes('released') && options.suiteNames.some(needsRelease)) {
    // A shallow clone or a source archive lacks the commit, but can still be compared with the peers.
    await buildReleased().catch((error) => {
      console.error(error.message);
      if (options.areEnginesNamed) process.exit(1);
      options.engines = options.engines.filter((engine) => engine !== 'released');
    });
  }
  runSuites(options);
}
