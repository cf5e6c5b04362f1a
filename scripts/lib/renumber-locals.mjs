// Much of the engine's code is the reading and writing of locals, and the compiler numbers those differently in each
// copy of an inlined formula. Numbering them by one rule lets gzip find the repeats, which saves about 5%. A browser's
// optimising compiler takes no notice of the numbers.
import { liveRangesOf } from './live-ranges.mjs';
import { functionBodiesOf, number, parameterTypesOf, withFunctionBodies } from './wasm-binary.mjs';
import { decodeBody, local, memory, memoryAndLane } from './wasm-code.mjs';

const [i32, i64, f32, f64, v128] = [0x7f, 0x7e, 0x7d, 0x7c, 0x7b];

/**
 * The locals of each type start at the same index in every function, unless those before them have taken it. These
 * indices are also the bytes of the commonest opcodes, which have short codes anyway.
 */
const firstIndices = [
  [i32, 6],
  [i64, 0],
  [f32, 0x20],
  [f64, 0],
  [v128, 0x41],
];
/** Locals beyond this many have indices of two bytes. */
const shortIndices = 128;
const atomicPrefix = 0xfe;
/** No access claims to be aligned to more than 2² bytes. The claim is only a hint, and its variety costs a kilobyte. */
const greatestAlignment = 2;

/** Packs live ranges of one type into slots, and returns the ranges of each. The busiest get the first slots. */
function allocate(ranges, pointCount) {
  const idleness = ({ points, uses }) => points.length / uses.length ** 2;
  const slots = [];
  for (const range of ranges.toSorted((a, b) => idleness(a) - idleness(b) || a.uses[0] - b.uses[0])) {
    const isFree = ({ taken }) => !range.points.some((point) => taken[point]);
    if (!slots.some(isFree)) slots.push({ taken: new Uint8Array(pointCount), ranges: [] });
    const slot = slots.find(isFree);
    for (const point of range.points) slot.taken[point] = 1;
    slot.ranges.push(range);
  }
  return slots.map((slot) => slot.ranges);
}

function declarationOf(types) {
  const runs = [];
  for (const type of types) {
    if (runs.at(-1)?.type !== type) runs.push({ type, count: 0 });
    runs.at(-1).count++;
  }
  return [...number(runs.length), ...runs.flatMap(({ type, count }) => [...number(count), type])];
}

function renumbered(body, parameterTypes) {
  const { localTypes, instructions } = decodeBody(body);
  const oldTypes = [...parameterTypes, ...localTypes];
  const ranges = liveRangesOf(instructions).filter(
    (range) => !(range.isInitial && range.local < parameterTypes.length),
  );
  const slotsByType = firstIndices.map(([type]) =>
    allocate(
      ranges.filter((range) => oldTypes[range.local] === type),
      instructions.length,
    ),
  );

  const [types, indices] = [[...parameterTypes], []];
  let left = slotsByType.reduce((sum, slots) => sum + slots.length, 0);
  for (const [i, [type, first]] of firstIndices.entries()) {
    for (const slot of slotsByType[i]) {
      while (types.length < Math.min(first, shortIndices - left)) types.push(i32);
      for (const { uses } of slot) for (const at of uses) indices[at] = number(types.length);
      types.push(type);
      left--;
    }
  }

  const bytes = declarationOf(types.slice(parameterTypes.length));
  for (const [at, { kind, opcode, operands }] of instructions.entries()) {
    bytes.push(...opcode);
    if (kind === local && indices[at]) bytes.push(...indices[at]);
    else if ((kind === memory || kind === memoryAndLane) && opcode[0] !== atomicPrefix) {
      bytes.push(Math.min(operands[0], greatestAlignment), ...operands.subarray(1));
    } else bytes.push(...operands);
  }
  return Buffer.from(bytes);
}

/** Returns a copy of a module that computes the same, and compresses better. */
export function renumberLocals(wasm) {
  const parameterTypes = parameterTypesOf(wasm);
  return withFunctionBodies(
    wasm,
    functionBodiesOf(wasm).map((body, i) => renumbered(body, parameterTypes[i])),
  );
}
