// What a frame of 10,000 awake instances costs the main thread, with the world there and in a worker. Frames come 60
// times a second, and all the time in which the event loop is not idle counts, so messages do too. What the
// loop's own timers take is measured with no world, and left out.

import { setTimeout as sleep } from 'node:timers/promises';
import { createWorld, plane } from '@engine/three';
import { createWorkerWorld } from '@engine/worker';
import { bestOf } from '../sample.mjs';
import { stacks } from '../scenes/instances.mjs';
import { timestep } from '../scenes/parts.mjs';
import { cell, figure, ratio } from '../table.mjs';

const [emptyFrames, settlingFrames, timedFrames] = [30, 90, 120];

/** Returns the milliseconds for which the thread was busy. */
async function play(world, frames) {
  const [start, before] = [performance.now(), performance.eventLoopUtilization()];
  for (let frame = 1; frame <= frames; frame++) {
    world.update(timestep);
    await sleep(Math.max(start + 1000 * timestep * frame - performance.now(), 0));
  }
  return performance.eventLoopUtilization(before).active;
}

async function measure(create, isIsolated) {
  globalThis.crossOriginIsolated = isIsolated;
  const world = await create({ sleep: false });
  world.addBody({ shape: plane() });
  world.addInstances(stacks().instances[0].mesh);
  await play(world, settlingFrames);

  const stepsBefore = world.stepCount;
  const busyMs = await play(world, timedFrames);
  const steps = world.stepCount - stepsBefore;
  const sanity = `${steps} steps, ${world.stats.matricesWritten} written`;
  world.dispose();
  await sleep(100);
  const loopMs = (await play({ update() {} }, emptyFrames)) / emptyFrames;
  // A worker that falls behind gains nothing by it.
  return { frameMs: (busyMs - loopMs * timedFrames) / Math.min(steps, timedFrames), sanity };
}

const places = {
  'worker-none': ['On the main thread', () => measure(createWorld)],
  'worker-shared': ['In a worker, through shared memory', () => measure(createWorkerWorld, true)],
  'worker-transferred': ['In a worker, through transferred buffers', () => measure(createWorkerWorld, false)],
};

export const measurements = Object.fromEntries(Object.entries(places).map(([name, [, work]]) => [name, work]));

export function run({ runs }) {
  const results = bestOf(runs, Object.fromEntries(Object.keys(places).map((name) => [name, ['ours', name]])));
  const rows = Object.entries(places).map(([name, [title]], row) => [
    title,
    cell(results[name], ({ frameMs, sanity }) => `${figure(frameMs)} (${sanity})`),
    row === 0 ? '' : ratio(results['worker-none'].frameMs / results[name].frameMs),
    row === 0 ? '' : 'at least 10x',
  ]);
  const header = ['The world', 'Main thread, ms a frame', 'Less by', 'Goal'];
  return { results: { ours: results }, tables: [{ title: `10,000 awake instances, best of ${runs}`, header, rows }] };
}
