import { createWorkerWorld } from '@engine/worker';
import { BoxGeometry, InstancedMesh, Matrix4 } from 'three';
import { onTestFinished, vi } from 'vitest';

export const transports = ['shared memory', 'transferred buffers'];

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** A world until the end of the test, and its Node worker. */
export async function open(transport = transports[0], options = {}) {
  vi.stubGlobal('crossOriginIsolated', transport === transports[0]);
  const started = new Promise((resolve) => process.once('worker', resolve));
  const world = await createWorkerWorld(options);
  vi.unstubAllGlobals();
  onTestFinished(() => world.dispose());
  return { world, worker: await started };
}

/** Draws frames until the condition holds. The test's own timeout catches one that never does. */
export async function drawUntil(world, isDone) {
  for (let last = performance.now(); ; await sleep(2)) {
    const now = performance.now();
    world.update((now - last) / 1000);
    last = now;
    if (isDone()) return;
  }
}

/** Works for a plain world too. */
export const steps = (world, count) => Promise.all(Array.from({ length: count }, () => world.fixedStep()));

export function cubes(count, placeOf) {
  const mesh = new InstancedMesh(new BoxGeometry(), undefined, count);
  for (let i = 0; i < count; i++) mesh.setMatrixAt(i, new Matrix4().setPosition(...placeOf(i)));
  return mesh;
}
