// Decodes the bodies of a module's functions, for the instruction sets that the engine is built with.
import { readNumber } from './wasm-binary.mjs';

const within = (value, first, last) => value >= first && value <= last;

/** An instruction's immediates are a number of bytes, or one of these. */
export const [local, memory, memoryAndLane, oneNumber, twoNumbers, labels] = [-1, -2, -3, -4, -5, -6];

function plainImmediates(opcode) {
  if (within(opcode, 0x20, 0x22)) return local;
  if (within(opcode, 0x28, 0x3e)) return memory;
  if (opcode === 0x0e) return labels;
  if (opcode === 0x11 || opcode === 0x1c) return twoNumbers;
  if (opcode === 0x43) return 4;
  if (opcode === 0x44) return 8;
  const hasNumber = within(opcode, 0x02, 0x04) || within(opcode, 0x23, 0x26) || within(opcode, 0x3f, 0x42);
  return hasNumber || [0x0c, 0x0d, 0x10, 0xd0, 0xd2].includes(opcode) ? oneNumber : 0;
}

function bulkImmediates(opcode) {
  if (opcode < 8) return 0;
  return [8, 10, 12, 14].includes(opcode) ? twoNumbers : oneNumber;
}

function simdImmediates(opcode) {
  if (opcode <= 11 || opcode === 92 || opcode === 93) return memory;
  if (opcode <= 13) return 16;
  if (within(opcode, 21, 34)) return 1;
  return within(opcode, 84, 91) ? memoryAndLane : 0;
}

const prefixes = { 252: bulkImmediates, 253: simdImmediates, 254: (opcode) => (opcode === 3 ? 1 : memory) };

/** Reads one instruction. `opcode` and `operands` are views on its bytes, and `kind` says what the latter are. */
function readInstruction(body, cursor) {
  const start = cursor.at++;
  const kind = prefixes[body[start]]?.(readNumber(body, cursor)) ?? plainImmediates(body[start]);
  const middle = cursor.at;
  if (kind >= 0) cursor.at += kind;
  else {
    const first = readNumber(body, cursor);
    const more = kind === labels ? first + 1 : kind === local || kind === oneNumber ? 0 : 1;
    for (let i = 0; i < more; i++) readNumber(body, cursor);
    if (kind === memoryAndLane) cursor.at++;
  }
  return { kind, opcode: body.subarray(start, middle), operands: body.subarray(middle, cursor.at) };
}

/** Returns the type of each local that a body declares, and its instructions. */
export function decodeBody(body) {
  const cursor = { at: 0 };
  const runs = Array.from({ length: readNumber(body, cursor) }, () =>
    Array(readNumber(body, cursor)).fill(body[cursor.at++]),
  );
  const instructions = [];
  while (cursor.at < body.length) instructions.push(readInstruction(body, cursor));
  return { localTypes: runs.flat(), instructions };
}
