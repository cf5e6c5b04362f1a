// Takes measurements in fresh processes. A shared machine slows a run at random and never speeds one up, so engines
// take turns and the best run of each is kept.

import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const measureScript = fileURLToPath(new URL('measure.mjs', import.meta.url));
/** Far beyond the slowest measurement: a process still going by then has hung. */
const timeoutMs = 5 * 60 * 1000;

/** Runs measure.mjs with `args` and gives its result, or `{ error }`. */
export function measureOnce(...args) {
  if (process.stderr.isTTY) process.stderr.write(`${args.join(' ')}…`);
  const child = spawnSync(process.execPath, [measureScript, ...args], { encoding: 'utf8', timeout: timeoutMs });
  if (process.stderr.isTTY) process.stderr.write('\r\x1b[K');
  const line = child.stdout?.split('\n').findLast((text) => text.startsWith('{'));
  if (line) return JSON.parse(line);
  return { error: child.error?.message ?? `ended with ${child.signal ?? `exit code ${child.status}`}` };
}

/** Keeps the least of each time, which is a number whose name ends in `Ms`, and the first of everything else. */
function better(best, next) {
  if (!best || next.error) return next;
  const least = ([key, value]) => [key, key.endsWith('Ms') ? Math.min(value, next[key]) : value];
  return Object.fromEntries(Object.entries(best).map(least));
}

/**
 * Measures each of `jobs`, a record of argument lists, `runs` times in turn, and gives the best under the same keys.
 * `onTurn` is given the results of each turn.
 */
export function bestOf(runs, jobs, onTurn) {
  const results = {};
  for (let run = 0; run < runs; run++) {
    const turn = {};
    for (const [key, args] of Object.entries(jobs)) {
      if (results[key]?.error) continue;
      turn[key] = measureOnce(...args);
      results[key] = better(results[key], turn[key]);
    }
    onTurn?.(turn);
  }
  return results;
}

/** The jobs that take one measurement of each engine. */
export const forEngines = (engines, ...args) =>
  Object.fromEntries(engines.map((engine) => [engine, [engine, ...args]]));
