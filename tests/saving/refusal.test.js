// A file that is not a whole save of a version that is known is refused, with its cause.
import { box, createWorld, loadWorld } from '@engine/core';
import { beforeAll, expect, test } from 'vitest';
import { addEverything } from './scenes.js';
import { chunksOf, fileOf, step, withScene } from './support.js';

let bytes;
beforeAll(async () => {
  bytes = await step(addEverything(await createWorld()), 30).save();
});

const expectRefusal = (file, cause) =>
  expect(loadWorld(file)).rejects.toMatchObject({ code: 'load-failed', message: expect.stringMatching(cause) });

test('any view on the bytes will do', async () => {
  const shifted = new Uint8Array(bytes.length + 3);
  shifted.set(bytes, 3);
  const shared = new Uint8Array(new SharedArrayBuffer(bytes.length));
  shared.set(bytes);
  const worlds = await Promise.all([bytes, bytes.buffer, shifted.subarray(3), shared].map((each) => loadWorld(each)));
  expect(new Set(worlds.map((world) => world.hash())).size).toBe(1);
});

test('a file that is cut off anywhere is refused', async () => {
  await expectRefusal(new Uint8Array(0), /empty/);
  for (let length = 1; length < bytes.length; length += length < 40 ? 1 : 997)
    await expectRefusal(bytes.subarray(0, length), /cut off after \d+/);
});

test('a file in which any bit has changed is refused', async () => {
  for (let bit = 0; bit < 8 * bytes.length; bit += bit < 256 ? 1 : 3989) {
    const changed = bytes.slice();
    changed[bit >> 3] ^= 1 << (bit & 7);
    await expectRefusal(changed, bit < 128 ? /./ : /checksum/);
  }
});

test('so is one that is longer, of a later version, mangled as text or no save at all', async () => {
  await expectRefusal(
    Uint8Array.of(...bytes.subarray(0, 12), 24, 0, 0, 0, ...new Uint8Array(16)),
    /32 bytes.* says 24/,
  );
  await expectRefusal(fileOf(chunksOf(bytes), 2), /version 2, from a later release/);
  await expectRefusal(fileOf({ ...chunksOf(bytes), SOFT: new Uint8Array(4) }), /needs the chunk 'SOFT'/);
  await expectRefusal(new TextEncoder().encode(new TextDecoder().decode(bytes)), /as text/);
  await expectRefusal(
    bytes.filter((byte) => byte !== 0x0d),
    /as text/,
  );
  await expectRefusal(new TextEncoder().encode('<!doctype html>'), /not a saved world/);
});

test.each([
  [/JSON/, () => fileOf({ ...chunksOf(bytes), SCEN: Uint8Array.of(0x7b) })],
  [/no scene/, () => fileOf({ ...chunksOf(bytes), DATA: undefined })],
  [/timestep must be/, () => withScene(bytes, ({ world }) => Object.assign(world, { timestep: 0 }))],
  [/'softBodies' is not known/, () => withScene(bytes, (scene) => Object.assign(scene, { softBodies: [] }))],
  [/friction must be/, () => withScene(bytes, ({ colliders }) => Object.assign(colliders[0], { friction: -1 }))],
  [/length of bodies.kinds/, () => withScene(bytes, ({ bodies }) => Object.assign(bodies.kinds, { length: 1e9 }))],
  [/the id \d+ is not valid/, () => withScene(bytes, ({ world }) => Object.assign(world, { lastBodyId: 3 }))],
  [/two vehicles/, () => withScene(bytes, ({ vehicles }) => vehicles.push(vehicles[0]))],
  [/caches are not valid \(vehicles\)/, () => withScene(bytes, ({ vehicles }) => vehicles.pop())],
  [/caches are not valid \(layout\)/, () => fileOf({ ...chunksOf(bytes), cach: chunksOf(bytes).cach.slice(0, -4) })],
])('a right checksum does not get a file past: %s', (cause, damage) => expectRefusal(damage(), cause));

test('a small file cannot ask for much memory', async () => {
  const world = await createWorld();
  for (let i = 0; i < 200; i++) world.addBody({ shape: box(1, 1, 1), position: [2 * i, 0, 0] });
  const manyColliders = ({ kinds }) => Object.assign(kinds[0], { colliders: new Array(50_000).fill(0) });
  await expectRefusal(withScene(await world.save(), manyColliders), /too short to have 10000000 colliders/);
  const manyMeshes = ({ shapes }) => shapes.push(...new Array(5000).fill(shapes.find(({ heights }) => heights)));
  await expectRefusal(withScene(bytes, manyMeshes), /arrays too many times/);
});

test.each(['force', 'torque'])('a %s that the engine cannot hold is refused', async (key) => {
  for (const size of [Infinity, 1e300]) {
    const file = withScene(bytes, ({ bodies }) => bodies.loads.push({ body: 9, [key]: [size, 0, 0] }));
    await expectRefusal(file, new RegExp(`${key}.* must be`));
  }
});
