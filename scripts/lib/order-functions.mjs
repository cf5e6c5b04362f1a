// Gzip finds a repeat only within the last 32 kB, and the nearer the cheaper. So a module whose functions each follow
// those that they resemble is some kilobytes smaller to download. Binaryen does the moving, by names that give the order.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { outputOf, run } from './process.mjs';
import { bodyOf, name, number, readNumber, sectionIds, sized } from './wasm-binary.mjs';

/** A phrase is this many bytes in a row, which is about the shortest repeat that pays. */
const phraseLength = 6;
/** Over this many bytes, a phrase that has been seen loses most of its worth. */
const memoryLength = 16_000;
const features = ['simd', 'threads', 'bulk-memory', 'nontrapping-float-to-int', 'sign-ext', 'mutable-globals'];
const functionNames = 1;

/** The length of each function, and the phrases in it, as numbers below `phraseCount`. */
function readFunctions(wasm) {
  const code = bodyOf(wasm, sectionIds.code);
  const cursor = { at: 0 };
  const ids = new Map();
  const functions = Array.from({ length: readNumber(code, cursor) }, (_, index) => {
    const length = readNumber(code, cursor);
    const phrases = new Set();
    for (let at = cursor.at; at + phraseLength <= cursor.at + length; at++) {
      const phrase = code.readUIntLE(at, phraseLength);
      if (!ids.has(phrase)) ids.set(phrase, ids.size);
      phrases.add(ids.get(phrase));
    }
    cursor.at += length;
    return { index, length, phrases: Int32Array.from(phrases) };
  });
  return { functions, phraseCount: ids.size };
}

/** Each is the one, of those left, that has most lately been seen. A rare phrase says more than a common one. */
function orderByLikeness({ functions, phraseCount }) {
  const users = new Float64Array(phraseCount);
  for (const { phrases } of functions) for (const phrase of phrases) users[phrase]++;
  const weights = users.map((count) => Math.log(functions.length / count));
  const sumOver = (phrases, values) => phrases.reduce((sum, phrase) => sum + values[phrase], 0);
  const left = functions.map((entry) => {
    const phrases = entry.phrases.filter((phrase) => users[phrase] > 1);
    return { ...entry, phrases, weight: 1 + sumOver(phrases, weights) };
  });

  // In place of the old fading, the new grows.
  const worths = new Float64Array(phraseCount);
  let freshness = 1;
  return functions.map(() => {
    const scores = left.map(({ phrases, weight }) => sumOver(phrases, worths) / weight);
    const [{ index, length, phrases }] = left.splice(scores.indexOf(Math.max(...scores)), 1);
    freshness *= Math.exp(length / memoryLength);
    for (const phrase of phrases) worths[phrase] = weights[phrase] * freshness;
    return index;
  });
}

/** For a module with no imports and no names. It works in `folder`. */
export async function orderFunctions(wasm, folder) {
  const order = orderByLikeness(readFunctions(wasm));
  const names = order.flatMap((_, index) => [...number(index), ...name(String(order.indexOf(index)).padStart(6, '0'))]);
  const section = sized([...name('name'), functionNames, ...sized([...number(order.length), ...names])]);
  const file = join(folder, 'ordered.wasm');
  writeFileSync(file, Buffer.concat([wasm, Buffer.from([sectionIds.custom, ...section])]));

  const optimiser = join(outputOf('em-config', ['BINARYEN_ROOT']).trim(), 'bin/wasm-opt');
  const passes = ['--reorder-functions-by-name', '--optimize-level=2', '--shrink-level=1'];
  await run(optimiser, [file, '-o', file, ...passes, ...features.map((feature) => `--enable-${feature}`)]);
  return readFileSync(file);
}
