// The code of cloth and fluid is a secondary wasm module. The whole engine, from which it was split, is the reference.
import { readFileSync } from 'node:fs';
import os from 'node:os';
import { pathToFileURL } from 'node:url';
import '@engine/core/threads';
import { sphere } from '@engine/core';
import { coreOf } from '@engine/core/internal';
import { addCloth, addFluid, addRope } from '@engine/particles';
import { afterEach, expect, test, vi } from 'vitest';
import { expectError } from '../../packages/core/test/support.js';
import { buildId } from '../../packages/particles/src/generated/secondary.ts';
import { threadsWasmFile, wasmFile, wholeThreadsWasmFile, wholeWasmFile } from '../../scripts/lib/paths.mjs';
import { emptyWorld } from '../physics/support.js';
import { bundle } from '../threads/bundle.js';
import { awaitThreads, stepWithEveryThread } from '../threads/support.js';
import { open, steps } from '../worker/support.js';
import { addTank, levelSheet, line } from './support.js';

afterEach(() => vi.restoreAllMocks());

const bytes = readFileSync(wasmFile);

/** Steps a world before and after it has particles, and returns where they end up. */
async function play(world) {
  addTank(world, 0.6, 0.6);
  world.addBody({ shape: sphere(0.1), position: [0.3, 0.8, 0.3] });
  await steps(world, 3);
  const fluid = addFluid(world, { spacing: 0.1, material: 'jelly' });
  fluid.fill({ min: [0, 0, 0], max: [0.6, 0.4, 0.6] });
  const cloth = addCloth(world, levelSheet(1, 8, 0.6), { pinned: [0], selfCollision: true });
  await steps(world, 20);
  // A worker world's clock would start now, and could take a step before the frame is read.
  if ('paused' in world) world.paused = true;
  world.update(0);
  return [...fluid.positions, ...cloth.positions];
}

const reference = async () => play(await emptyWorld({ wasm: wholeWasmFile }));

test.each([
  ['the embedded copy', {}],
  ['a URL', { wasm: pathToFileURL(wasmFile) }],
  ['bytes', { wasm: bytes }],
  ['a compiled module', { wasm: new WebAssembly.Module(bytes) }],
  ['the file for threads', { threads: 2, wasm: threadsWasmFile }],
  ['the whole engine for threads', { threads: 2, wasm: wholeThreadsWasmFile }],
])('a world made from %s gives the bits of the whole engine', async (_, options) => {
  expect(await play(await emptyWorld(options))).toEqual(await reference());
});

test.each([undefined, wholeWasmFile])('so does a worker world, made from %s', async (wasm) => {
  expect(await play((await open(undefined, { wasm })).world)).toEqual(await reference());
});

test.each(['have yet to start', 'are at work'])('threads that %s take their share of a new fluid', async (state) => {
  vi.spyOn(os, 'availableParallelism').mockReturnValue(3);
  const [alone, threaded] = [await emptyWorld(), await emptyWorld({ threads: 3 })];
  if (state === 'are at work') awaitThreads(threaded);
  for (const world of [threaded, alone]) addFluid(world, { spacing: 0.1 }).fill({ min: [0, 0, 0], max: [1, 1, 1] });
  stepWithEveryThread(threaded, 3);
  await steps(alone, 3);
  expect(threaded.hash()).toBe(alone.hash());
});

test('the code is linked once, and stays through a restore to before it', async () => {
  const world = await emptyWorld();
  const link = vi.spyOn(coreOf(world), 'link');
  const empty = world.snapshot();
  const first = await play(world);
  const full = world.snapshot();
  const hash = world.hash();
  world.restore(empty);
  expect(await play(world)).toEqual(first);
  world.restore(full);
  expect([world.hash(), link.mock.calls.length]).toEqual([hash, 1]);
});

test('the wasm of another build is a clear error, and the world goes on', async () => {
  const other = Buffer.from(bytes.toString('latin1').replaceAll(buildId, '0123abcd'), 'latin1');
  const world = await emptyWorld({ wasm: other });
  const body = world.addBody({ shape: sphere(1) });
  expectError(() => addFluid(world, { spacing: 1 }), 'load-failed', 'addFluid', 'build 0123abcd', `build ${buildId}`);
  expectError(() => addCloth(world, levelSheet(1, 2)), 'load-failed', 'addCloth', 'from one release');
  await steps(world, 60);
  expect(body.getVelocity().y).toBeCloseTo(-9.81, 3);
});

test('where wasm may not be compiled, the error names the whole engine, which works', async () => {
  const [split, whole] = [bytes, readFileSync(wholeWasmFile)].map((each) => new WebAssembly.Module(each));
  const worlds = [await emptyWorld({ wasm: split }), await emptyWorld({ wasm: whole })];
  // A fresh copy of the file has compiled nothing yet.
  const { linkParticles } = await import('../../packages/particles/src/link.ts?fresh');
  vi.spyOn(WebAssembly, 'Module').mockImplementation(function refuse() {
    throw new WebAssembly.CompileError('Wasm code generation disallowed by embedder');
  });
  const link = (world) => linkParticles(coreOf(world), 'addRope');
  expectError(() => link(worlds[0]), 'load-failed', 'disallowed by embedder', '@engine/particles/engine.wasm');
  link(worlds[1]);
  expect(addRope(worlds[1], line(3, [1, 0, 0])).count).toBe(4);
});

test('the core alone has none of the code, and a bundle has it only if it adds particles', async () => {
  const { wasm } = coreOf(await emptyWorld());
  expect(() => wasm.fluidCreate()).toThrow(WebAssembly.RuntimeError);
  const { default: embedded } = await import('../../packages/particles/src/generated/secondary.ts');
  const hasCode = async (use) => {
    const imports = `import { createWorld } from '@engine/core'; import { addFluid } from '@engine/particles';`;
    const { chunks } = await bundle(`${imports} const world = await createWorld(); ${use}`);
    return chunks.some(({ code }) => code.includes(embedded));
  };
  expect([await hasCode(''), await hasCode('addFluid(world, { spacing: 1 })')]).toEqual([false, true]);
});
