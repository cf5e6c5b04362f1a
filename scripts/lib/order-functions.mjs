// gzip finds a repeat only within the last 32 kB. Putting functions that are alike next to each other makes the engine
// about 3% smaller to download, and changes none of its instructions.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runBinaryen } from './binaryen.mjs';
import { functionBodiesOf, functionNamesOf, stripped, withFunctionNames } from './wasm-binary.mjs';

const gzipWindow = 32_768;
/** Functions are compared by their runs of this many bytes, which are called shingles. Four or six do nearly as well. */
const shingleLength = 5;
/** A likeness is divided by a function's shingles and this many more, or the smallest functions would always win. */
const sizeBias = 200;

/** Returns the distinct shingles of each body, as numbers, and for each shingle how many bodies have it. */
function shinglesOf(bodies) {
  const ids = new Map();
  const counts = [];
  const shingles = bodies.map((body) => {
    const own = new Set();
    for (let at = 0; at + shingleLength <= body.length; at++) {
      const key = body.readUIntLE(at, shingleLength);
      if (!ids.has(key)) ids.set(key, ids.size);
      own.add(ids.get(key));
    }
    for (const id of own) counts[id] = (counts[id] ?? 0) + 1;
    return Int32Array.from(own);
  });
  return { shingles, counts };
}

/** Returns the bodies' indices in a greedy order. Next comes the one that has the most rare shingles in the window. */
export function orderByLikeness(bodies) {
  const { shingles, counts } = shinglesOf(bodies);
  const shared = shingles.map((own) => own.filter((id) => counts[id] > 1));
  const lastSeen = new Float64Array(counts.length).fill(-Infinity);
  let position = 0;
  const likenessOf = (index) => {
    let sum = 0;
    for (const id of shared[index]) {
      const nearness = 1 - (position - lastSeen[id]) / gzipWindow;
      if (nearness > 0) sum += Math.sqrt(nearness) / counts[id];
    }
    return sum / (shingles[index].length + sizeBias);
  };

  const left = [...bodies.keys()];
  return bodies.map(() => {
    const likenesses = left.map(likenessOf);
    const [next] = left.splice(likenesses.indexOf(Math.max(...likenesses)), 1);
    for (const id of shared[next]) lastSeen[id] = position + bodies[next].length / 2;
    position += bodies[next].length;
    return next;
  });
}

/** Reorders a module that imports no functions, working in `folder`. It keeps the functions' names, if it has them. */
export function orderFunctions(wasm, folder) {
  const order = orderByLikeness(functionBodiesOf(wasm));
  // Binaryen renumbers the calls. It can sort only by name, so each function is named for its new place.
  const places = [];
  for (const [place, index] of order.entries()) places[index] = String(place).padStart(6, '0');
  const file = join(folder, 'ordered.wasm');
  writeFileSync(file, withFunctionNames(wasm, places));
  // At this level Binaryen keeps values on the stack as it did in the link, which wasm-split has undone.
  runBinaryen('wasm-opt', file, ['--reorder-functions-by-name', '--optimize-level=3', '-o', file]);
  const [ordered, names] = [stripped(readFileSync(file)), functionNamesOf(wasm)];
  if (names.length === 0) return ordered;
  return withFunctionNames(
    ordered,
    order.map((index) => names[index] ?? `unnamed${index}`),
  );
}
