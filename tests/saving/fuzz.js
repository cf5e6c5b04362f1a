// The fuzz target of saves. It damages a file, repairs its checksum, and loads it. The file must be refused with an
// EngineError, or else give a world that can be stepped, queried, edited and saved.
import { EngineError, sphere } from '@engine/core';
import { chunksOf, fileOf, step, withScene } from './support.js';

const floatBits = (value) => new Uint32Array(Float32Array.of(value).buffer)[0];
const oddWords = [
  ...[0, 1, 2, 3, 4, 5, 31, 32, 255, 256, 0xffff, 0x10000, 0x1010101, 0x7fffffff, 0x80000000, 0xfffffffe, 0xffffffff],
  ...[Number.NaN, Infinity, -Infinity, 3e38, -1e13, 1e9, -1, 1e-40].map(floatBits),
];
const oddValues = [undefined, null, true, -1, 0, 0.5, 1, 2, 65, 2 ** 32, 1e30, -1e-30, Infinity, '', 'x', [], [0], {}];

function damageWord(chunk, random, at = Math.floor(random() * (chunk.length >> 2))) {
  const words = new Uint32Array(chunk.buffer, 0, chunk.length >> 2);
  const pick = (list) => list[Math.floor(random() * list.length)];
  const near = words[Math.max(at - 1 - Math.floor(random() * 60), 0)];
  words[at] = pick([
    pick(oddWords),
    pick(oddWords),
    words[at] + pick([-1, 1]),
    words[at] ^ (1 << (32 * random())),
    near,
  ]);
}

/** Returns each section of a chunk of caches as `{ elementSize, start, end }`. The last two count words. */
export function sectionsOf(cach) {
  const words = new Uint32Array(cach.buffer);
  const sections = [];
  // The build's id takes two words, and four plans follow.
  let at = 2;
  for (let plan = 0; plan < 4; plan++) at += 2 + words[at + 1];
  sections.push({ start: 2, end: at });
  while (at < words.length) {
    const [start, elementSize, byteCount] = [at, words[at], words[at + 1]];
    const plain = Math.ceil((elementSize % 4 === 0 ? Math.min(byteCount, elementSize) : byteCount) / 4);
    at += 2 + plain;
    for (let left = Math.ceil(byteCount / 4) - plain; left > 0; left -= 32)
      at += words[at].toString(2).split('1').length;
    sections.push({ elementSize, start, end: at });
  }
  return sections;
}

function damageValue(scene, random) {
  const places = [];
  const visit = (owner) => {
    for (const key of Object.keys(owner)) {
      places.push([owner, key]);
      if (typeof owner[key] === 'object' && owner[key] !== null) visit(owner[key]);
    }
  };
  visit(scene);
  const [[owner, key], [other, otherKey]] = [0, 1].map(() => places[Math.floor(random() * places.length)]);
  owner[key] = random() < 0.2 ? structuredClone(other[otherKey]) : oddValues[Math.floor(random() * oddValues.length)];
}

/** Returns a damaged copy of a file, with a right checksum. `random` gives numbers from 0 to 1. */
export function damaged(bytes, random) {
  const chunks = chunksOf(bytes);
  const roll = random();
  if (roll < 0.6) {
    // A small section is as likely to be chosen as a large one.
    const sections = sectionsOf(chunks.cach).filter(({ start, end }) => end - start > 3 || random() < 0.2);
    const { start, end } = sections[Math.floor(random() * sections.length)];
    damageWord(chunks.cach, random, start + Math.floor(random() * (end - start)));
    return fileOf(chunks);
  }
  // The caches would refuse most changes to the scene, which must also be safe without them.
  if (random() < 0.7) chunks.cach = undefined;
  if (roll < 0.88) return withScene(fileOf(chunks), (scene) => damageValue(scene, random));
  damageWord(chunks.DATA, random);
  return fileOf(chunks);
}

/** Returns whether the file was accepted. It throws for any outcome that is not allowed. */
export async function tryFile(file, load) {
  let world;
  try {
    world = await load(file);
  } catch (error) {
    if (error instanceof EngineError && error.code !== 'out-of-memory') return false;
    throw error;
  }
  try {
    for (const name of ['contactBegin', 'contactEnd', 'impact', 'sensorExit', 'bodyFault']) world.on(name, () => {});
    step(world, 2).castRayAll([0, 20, 0], [0, -1, 0]);
    world.overlap(sphere(50), [0, 0, 0]);
    for (const [i, body] of world.bodies().entries()) {
      body.getContacts();
      if (i % 3 === 0) body.remove();
      else body.wake();
    }
    world.addBody({ shape: sphere(1) });
    await step(world, 2).save();
    return true;
  } finally {
    world.dispose();
  }
}
