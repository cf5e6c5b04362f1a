import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { bake, convexParts, heightfield, loadBaked, toGeometry, triangleMesh } from '@engine/bvh';
import { box, sphere } from '@engine/core';
import { coreOf } from '@engine/core/internal';
import * as THREE from 'three';
import { describe, expect, test } from 'vitest';
import { checksumOf } from '../../packages/core/src/runtime/checksum.ts';
import { table } from '../parts/props.js';
import { down, hills, propShapes, run, sceneWorld, seeded, sheet, times } from '../scenery/support.js';
import { open, steps } from '../worker/support.js';

/**
 * Unwelded hills, with a draw range that leaves out the first four triangles, and with one doubled and one of no area.
 */
function untidyMesh() {
  const numbers = [...sheet(6, 6, 4, 4, hills).toNonIndexed().attributes.position.array];
  numbers.push(...numbers.slice(45, 54), ...times(9, () => 1));
  const geometry = new THREE.BufferGeometry().setAttribute('position', new THREE.Float32BufferAttribute(numbers, 3));
  geometry.setDrawRange(12, Infinity);
  return triangleMesh(geometry);
}

/** What the files in version-1 were baked from. Those files are never written again. */
const shapes = {
  mesh: untidyMesh(),
  heightfield: heightfield({
    heights: times(24, (i) => ((i * i) % 7) / 8),
    columns: 6,
    rows: 4,
    width: 6.1,
    depth: 5.3,
    thickness: 2,
    holes: times(15, (i) => i === 6),
  }),
  parts: await convexParts(table()),
};
const kinds = Object.keys(shapes);
const fixture = (kind) => new Uint8Array(readFileSync(new URL(`version-1/${kind}.baked`, import.meta.url)));

async function raysAt(shape) {
  const world = await sceneWorld();
  world.addBody({ type: 'static', shape });
  const { between } = seeded(1);
  return times(200, (i) => {
    const reach = i % 2 ? 3 : 0.6;
    const hit = world.castRay([between(-reach, reach), 5, between(-reach, reach)], down);
    return hit && { distance: hit.distance, face: hit.face };
  });
}

/** Where some props end after tumbling on the shape. */
async function outcomeOn(shape) {
  const world = await sceneWorld();
  world.addBody({ type: shape.kind === 'convexParts' ? 'dynamic' : 'static', shape, gravityScale: 0 });
  for (const [i, prop] of Object.values(propShapes(0.3)).entries()) {
    world.addBody({ shape: prop, position: [0.2 * i - 0.5, 1.5 + 0.4 * i, 0], velocity: [0, 0, 0.3] });
  }
  run(world, 2);
  return world.overlap(box(99, 99, 99), [0, 0, 0]).map((body) => body.getPosition());
}

/** A copy that `edit` has changed as words, with its length and checksum made good. */
function forged(bytes, edit) {
  const given = new Int32Array(bytes.slice().buffer);
  const edited = edit(given);
  const words = edited instanceof Int32Array ? edited : given;
  words[3] = words.byteLength;
  words[4] = checksumOf(words.subarray(5));
  return new Uint8Array(words.buffer);
}

/** Where the parts of a mesh's file begin, in words. */
function meshLayout(words) {
  const indices = 9 + 3 * words[6];
  const cacheVersion = indices + 3 * words[7];
  return { positions: 9, indices, cacheVersion, cache: cacheVersion + 2 };
}

function refusalOf(bytes) {
  try {
    loadBaked(bytes);
  } catch (error) {
    expect(error).toMatchObject({ name: 'EngineError', code: 'load-failed' });
    return error.message;
  }
  return expect.unreachable('it was loaded');
}

describe.each(kinds)('a baked %s', (kind) => {
  test('collides exactly as its source does, and bakes to the same bytes again', async () => {
    const bytes = await bake(shapes[kind]);
    const loaded = loadBaked(bytes);
    expect(loaded.kind).toBe(shapes[kind].kind);
    expect(await raysAt(loaded)).toEqual(await raysAt(shapes[kind]));
    expect(await outcomeOn(loaded)).toEqual(await outcomeOn(shapes[kind]));
    expect(await bake(loaded)).toEqual(bytes);
  });

  test('of version 1 still loads', async () => {
    const wanted = await raysAt(shapes[kind]);
    expect(wanted.filter(Boolean).length).toBeGreaterThan(50);
    const near = wanted.map((hit) => hit && { ...hit, distance: expect.closeTo(hit.distance, 3) });
    expect(await raysAt(loadBaked(fixture(kind)))).toEqual(near);
  });

  test('loads from any view of its bytes, and keeps none', async () => {
    const bytes = fixture(kind);
    const wanted = await raysAt(loadBaked(bytes));
    const shifted = Buffer.from([9, ...bytes, 9]).subarray(1, -1);
    const loaded = [bytes.buffer, shifted, new DataView(bytes.buffer)].map((given) => loadBaked(given));
    bytes.fill(0);
    shifted.fill(0);
    for (const shape of loaded) expect(await raysAt(shape)).toEqual(wanted);
  });

  test('is refused when any byte is changed, or it is cut off anywhere', () => {
    const bytes = fixture(kind);
    for (let at = 0; at < bytes.length; at++) {
      refusalOf(bytes.map((byte, i) => (i === at ? byte ^ (1 << (at % 8)) : byte)));
      expect(refusalOf(bytes.subarray(0, at))).toMatch(at > 0 ? /cut off/ : /empty/);
    }
  });

  test('with a good checksum over nonsense is refused or harmless', async () => {
    const world = await sceneWorld();
    const bytes = fixture(kind);
    const { between } = seeded(2);
    const values = [0, 1, 2, 7, -1, -2, 0x7fc00000, 0x7f800000, 0x7fffffff, 0x80000000, 0x501502f9];
    const ball = world.addBody({ shape: sphere(0.3) });
    for (let round = 0; round < 800; round++) {
      const file = forged(bytes, (words) => {
        words[Math.floor(between(5, words.length))] = values[round % values.length];
      });
      try {
        const body = world.addBody({ type: 'static', shape: loadBaked(file) });
        ball.setPosition([between(-1, 1), between(0, 1), between(-1, 1)]);
        world.castRayAll([0.1, 9, 0.1], down);
        world.fixedStep();
        body.remove();
      } catch (error) {
        expect(error.name, error.stack).toBe('EngineError');
      }
    }
    expect([world.bodyCount, coreOf(world).wasm.geometryCount(), ball.enabled]).toEqual([1, 0, true]);
  });
});

test('version 1 keeps every vertex, hole and mass', async () => {
  for (const kind of ['mesh', 'heightfield']) {
    const [loaded, source] = [loadBaked(fixture(kind)), shapes[kind]].map((shape) => toGeometry(shape));
    expect(loaded.index.array).toEqual(source.index.array);
    expect(loaded.attributes.position.array).toEqual(source.attributes.position.array);
  }
  const world = await sceneWorld();
  expect(world.addBody({ shape: loadBaked(fixture('parts')) }).mass).toBeCloseTo(124, 0);
  world.addBody({ type: 'static', shape: loadBaked(fixture('heightfield')), position: [20, 0, 0] });
  expect([-1, -3].map((y) => world.overlap(sphere(0.1), [22, y, 2]).length)).toEqual([1, 0]);
});

test('baked shapes collide in a worker as they do here', async () => {
  const hashes = [];
  for (const world of [await sceneWorld(), (await open()).world]) {
    world.addBody({ type: 'static', shape: loadBaked(fixture('mesh')) });
    world.addBody({ shape: loadBaked(fixture('parts')), position: [0, 1, 0] });
    await steps(world, 60);
    expect((await world.castRay([1, 9, 2], down)).face).toBeGreaterThan(0);
    hashes.push(world.hash());
  }
  expect(hashes[1]).toBe(hashes[0]);
});

describe("a mesh's cache", () => {
  test('spares the builder, and the memory that it works in', async () => {
    const shape = triangleMesh(sheet(100, 100, 150, 150, hills));
    const [built, loaded] = [await sceneWorld(), await sceneWorld()];
    built.addBody({ type: 'static', shape });
    loaded.addBody({ type: 'static', shape: loadBaked(await bake(shape)) });
    expect(loaded.stats.memoryBytes).toBeLessThan(0.8 * built.stats.memoryBytes);
  });

  test.each([
    [
      'is of another version',
      (words, { cacheVersion, cache }) => words.fill(99, cacheVersion, cacheVersion + 1).fill(0, cache),
    ],
    ['is absent', (words, { cacheVersion, cache }) => words.slice(0, cache).fill(0, cacheVersion)],
    ['does not fit the triangles', (words) => words.fill(9999, -1)],
  ])('is rebuilt if it %s', async (_, edit) => {
    const loaded = loadBaked(forged(await bake(shapes.mesh), (words) => edit(words, meshLayout(words))));
    expect(await outcomeOn(loaded)).toEqual(await outcomeOn(shapes.mesh));
  });

  test('has the edge flags that it had, unless its version has been raised', async () => {
    const [then, now] = [fixture('mesh'), await bake(shapes.mesh)].map((bytes) => {
      const words = new Int32Array(bytes.buffer);
      const { cacheVersion, cache } = meshLayout(words);
      const tags = words.subarray(cache + 3 + words[6]).subarray(0, 4 * words[cache + 1]);
      // A leaf with fewer than four triangles repeats its last, without the flags.
      return {
        version: words[cacheVersion],
        tags: new Set(tags.filter((tag, i) => i === 0 || tag >> 7 !== tags[i - 1] >> 7)),
      };
    });
    expect(now.tags.size).toBe(28);
    if (now.version === then.version) expect(now.tags).toEqual(then.tags);
  });
});

const text = (string) => new TextEncoder().encode(string);

test.each([
  [
    'a later version',
    (bytes) => forged(bytes, (words) => words.fill(3, 2, 3)),
    /version 3, and this release reads versions 1 to 2/,
  ],
  ['an unknown kind', (bytes) => forged(bytes, (words) => words.fill(4, 5, 6)), /kind is 4/],
  ['a vast count', (bytes) => forged(bytes, (words) => words.fill(29e6, 6, 7)), /ends before the end of its positions/],
  ['a NaN', (bytes) => forged(bytes, (words) => words.fill(0x7fc00000, 20, 21)), /coordinate NaN/],
  ['a stray index', (bytes) => forged(bytes, (words) => words.set([500], meshLayout(words).indices)), /index 0 is 500/],
  ['bytes at the end', (bytes) => Uint8Array.of(...bytes, 10), /bytes, but says/],
  ['a file read as text', (bytes) => text(new TextDecoder().decode(bytes)), /as text/],
  ['changed line endings', (bytes) => bytes.filter((byte) => byte !== 13), /as text/],
  ['gzip', (bytes) => gzipSync(bytes), /gzip/],
  ["a server's fallback page", () => text('\n<!DOCTYPE html><html></html>'), /web page/],
  ['a Git LFS pointer', () => text('version https://git-lfs.github.com/spec/v1\n'), /git lfs pull/],
  ['a model', () => text('glTF and so on'), /not a baked shape/],
])('%s is refused by name', (_, spoil, message) => {
  expect(refusalOf(spoil(fixture('mesh')))).toMatch(message);
});

test('what is no file, or no shape to bake, is refused', async () => {
  for (const value of [undefined, 'level.baked', [1, 2]])
    expect(() => loadBaked(value)).toThrow(/must be a Uint8Array/);
  for (const value of [undefined, box(1, 1, 1), sheet(1, 1)])
    await expect(bake(value)).rejects.toThrow(/triangleMesh\(\)/);
});

// The figures are those of the reference library, for the bytes 0, 1, 2, … modulo 251.
test.each([
  [0, 0x02cc5d05],
  [12, 0x606734ab],
  [16, 0xb72837f4],
  [10004, 0xb1a12182],
])('the checksum of %i bytes is XXH32', (length, hash) => {
  expect(checksumOf(new Int32Array(Uint8Array.from({ length }, (_, i) => i % 251).buffer)) >>> 0).toBe(hash);
});
