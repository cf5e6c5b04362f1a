// XXH32 (Collet), for whole words and a seed of 0. Any language has a library for it, and unlike a CRC it takes little
// longer than a copy, even in JavaScript.

const prime1 = 0x9e3779b1;
const prime2 = 0x85ebca77;
const prime3 = 0xc2b2ae3d;
const prime4 = 0x27d4eb2f;
const prime5 = 0x165667b1;

/** V8 compiles a function that is called often better than one whose loop it must enter midway. */
const wordsPerCall = 1024;

const rotated = (word: number, bits: number): number => (word << bits) | (word >>> (32 - bits));

/** One round of XXH32. `prime2` and `prime1` are written out, or V8 would fetch and convert them for every word. */
function round(lane: number, word: number): number {
  const sum = (lane + Math.imul(word, 0x85ebca77)) | 0;
  return Math.imul((sum << 13) | (sum >>> 19), 0x9e3779b1);
}

/** Feeds the words to the four accumulators in turn. */
function absorb(lanes: Int32Array, words: Int32Array, begin: number, end: number): void {
  let a = lanes[0];
  let b = lanes[1];
  let c = lanes[2];
  let d = lanes[3];
  for (let at = begin; at < end; at += 4) {
    a = round(a, words[at]);
    b = round(b, words[at + 1]);
    c = round(c, words[at + 2]);
    d = round(d, words[at + 3]);
  }
  lanes[0] = a;
  lanes[1] = b;
  lanes[2] = c;
  lanes[3] = d;
}

export function checksumOf(words: Int32Array): number {
  const lanes = Int32Array.of(prime1 + prime2, prime2, 0, -prime1);
  const striped = words.length & ~3;
  for (let at = 0; at < striped; at += wordsPerCall) absorb(lanes, words, at, Math.min(at + wordsPerCall, striped));
  const joined = rotated(lanes[0], 1) + rotated(lanes[1], 7) + rotated(lanes[2], 12) + rotated(lanes[3], 18);

  let hash = (striped > 0 ? joined : prime5) + words.byteLength;
  for (const word of words.subarray(striped)) hash = Math.imul(rotated(hash + Math.imul(word, prime3), 17), prime4);
  hash = Math.imul(hash ^ (hash >>> 15), prime2);
  hash = Math.imul(hash ^ (hash >>> 13), prime3);
  return hash ^ (hash >>> 16);
}
