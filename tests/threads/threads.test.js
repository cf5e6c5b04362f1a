import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import os from 'node:os';
import { promisify } from 'node:util';
import '@engine/core/threads';
import { createWorld } from '@engine/core';
import { coreOf, Stage } from '@engine/core/internal';
import * as THREE from 'three';
import { beforeEach, expect, test, vi } from 'vitest';
import { threadsWasmFile, wasmFile } from '../../scripts/lib/paths.mjs';
import { hashAll, scenes } from '../determinism/scenes.js';
import { expectDrawnAtPose, instanced, openGround, openWorld } from '../instancing/support.js';
import { bundle } from './bundle.js';
import { awaitThreads, playWithCallbacks, stepWithEveryThread } from './support.js';

const golden = readFileSync(new URL('../determinism/golden.txt', import.meta.url), 'utf8');
const sharedJobs = (world) => coreOf(world).wasm.threadsSharedJobs();

// The number of cores is fixed, so that the same threads run on every machine.
beforeEach(() => {
  const cores = vi.spyOn(os, 'availableParallelism').mockReturnValue(16);
  return () => cores.mockRestore();
});

test.each([2, 3])('%i threads share the steps, and give the golden hashes', async (threads) => {
  const play = (world, steps) => {
    stepWithEveryThread(world, steps);
    expect(world.threads).toBe(threads);
    expect(sharedJobs(world)).toBeGreaterThan(steps);
  };
  expect(await hashAll({ threads }, play)).toBe(golden);
});

test('the broad phase, the narrow phase, the solver and ray batches are each shared', async () => {
  const world = await openWorld({ threads: 2 });
  scenes.sleep.build(world);
  const { wasm } = coreOf(world);
  const shares = (work) => sharedJobs(world) < (work() ?? sharedJobs(world));
  for (const stage of ['broadphase', 'narrowphase', 'prepare', 'solve']) {
    expect(
      shares(() => wasm.worldRunStage(Stage[stage])),
      stage,
    ).toBe(true);
  }
  const rays = new Float32Array(6000).map((_, i) => [i / 400, 9, 0, 0, -1, 0][i % 6]);
  expect(shares(() => void world.castRays(rays))).toBe(true);
});

test('listeners, behaviours, rays and rollback are as on one thread', async () => {
  expect(await playWithCallbacks(2)).toEqual(await playWithCallbacks(1));
});

test('instances are drawn right while steps grow the memory', async () => {
  const world = await openGround({ threads: 4 });
  const inBlock = (i) =>
    new THREE.Matrix4().makeTranslation(i % 20, 0.5 + Math.floor(i / 400), Math.floor(i / 20) % 20);
  const crates = world.addInstances(instanced(2000, inBlock));
  world.sync();
  awaitThreads(world);
  const { memoryBytes } = world.stats;
  for (let frame = 0; frame < 3; frame++) world.fixedStep();
  expect(world.stats.memoryBytes).toBeGreaterThan(2 * memoryBytes);
  world.restore(world.snapshot());
  world.sync();
  for (const row of [0, 777, 1999]) expectDrawnAtPose(crates.at(row));
});

test('a small scene wakes no thread', async () => {
  const world = await openGround({ threads: 2 });
  world.addInstances(instanced(125));
  for (let step = 0; step < 20; step++) world.fixedStep();
  expect(sharedJobs(world)).toBe(0);
});

test('there are never more threads than cores', async () => {
  for (const cores of [1, 2]) {
    os.availableParallelism.mockReturnValue(cores);
    expect((await openWorld({ threads: 64 })).threads).toBe(cores);
  }
});

test('the wasm may be given as a file, if it is the right one', async () => {
  expect((await openWorld({ threads: 2, wasm: threadsWasmFile })).threads).toBe(2);
  const refused = (name) => ({ code: 'load-failed', message: expect.stringContaining(`must be @engine/core/${name}`) });
  await expect(createWorld({ threads: 2, wasm: wasmFile })).rejects.toMatchObject(refused('engine-threads.wasm'));
  await expect(createWorld({ wasm: threadsWasmFile })).rejects.toMatchObject(refused('engine.wasm'));
});

test('a bundle has the threaded build only if it imports it', async () => {
  const gzipInBase64 = 'H4sIA';
  const buildsIn = async (program) => {
    const { chunks } = await bundle(`${program}; import { createWorld } from '@engine/core'; await createWorld();`);
    return chunks.filter(({ code }) => code.includes(gzipInBase64)).length;
  };
  // The other three are the engine, XPBD and saving.
  expect([await buildsIn(''), await buildsIn(`import '@engine/core/threads'`)]).toEqual([3, 4]);
});

test('in a bundled program, idle threads sleep, and end with their world', async () => {
  const { entry } = await bundle(`
    import '@engine/core/threads';
    import { box, createWorld } from '@engine/core';
    process.getBuiltinModule('node:os').availableParallelism = () => 3;
    const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
    let running = 0;
    process.on('worker', (worker) => worker.on('exit', () => running--) && running++);
    const allEnd = async () => {
      while (running > 0) await pause(gc() ?? 10);
    };

    const world = await createWorld({ threads: 3 });
    for (let i = 0; i < 1000; i++) world.addBody({ shape: box(1, 1, 1), position: [2 * i, 0, 0] });
    world.fixedStep();
    // Two threads that spin would use more than this in any stretch, however busy the machine.
    for (let used = Infinity; used > 3000; ) {
      const before = process.cpuUsage();
      await pause(200);
      const { user, system } = process.cpuUsage(before);
      used = user + system;
    }
    console.log(running);
    world.dispose();
    await allEnd();
    await createWorld({ threads: 3, gravity: 'down' }).catch(({ code }) => console.log(code));
    await allEnd();
    await createWorld({ threads: 3 }).then(() => {});
    await allEnd();
    // Nor does a world that is still there keep the process alive.
    globalThis.kept = await createWorld({ threads: 3 });
  `);
  const { stdout } = await promisify(execFile)(process.execPath, ['--expose-gc', entry], { timeout: 100_000 });
  expect(stdout).toBe('2\ninvalid-argument\n');
});
