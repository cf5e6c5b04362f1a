// A world gives the same results if its other threads never come, so a test of them must see that they did.
import { coreOf } from '@engine/core/internal';

const workDone = (world) =>
  Array.from({ length: world.threads - 1 }, (_, i) => coreOf(world).wasm.threadsFinishedBy(i + 1));

/** Repeats `work` until every other thread has had a part in it. On a busy machine, one may be slow to get a core. */
function repeatUntilAllHelp(world, work) {
  const before = workDone(world);
  const deadline = Date.now() + 60_000;
  do {
    if (Date.now() > deadline) throw new Error('A thread never took any work.');
    work();
  } while (workDone(world).some((count, i) => count === before[i]));
}

export function awaitThreads(world) {
  const rays = new Float32Array(6000).fill(1);
  repeatUntilAllHelp(world, () => world.castRays(rays));
}

export function stepWithEveryThread(world, steps) {
  const start = world.snapshot();
  repeatUntilAllHelp(world, () => {
    world.restore(start);
    for (let step = 0; step < steps; step++) world.fixedStep();
  });
}
