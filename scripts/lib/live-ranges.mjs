// Splits the locals of a function into live ranges, as a register allocator does. A point is the moment before an
// instruction, and has that instruction's index.
import { readNumber } from './wasm-binary.mjs';
import { local } from './wasm-code.mjs';

const opcodes = { unreachable: 0, block: 2, loop: 3, if: 4, else: 5, end: 11, br: 12, brIf: 13, table: 14, return: 15 };
const localGet = 0x20;
const neverFallThrough = [opcodes.unreachable, opcodes.else, opcodes.br, opcodes.table, opcodes.return];

function numbersIn(bytes) {
  const numbers = [];
  for (const cursor = { at: 0 }; cursor.at < bytes.length; ) numbers.push(readNumber(bytes, cursor));
  return numbers;
}

/** Returns, for each instruction, those that may run just before it. */
function predecessorsOf(instructions) {
  const predecessors = [...instructions, 'exit'].map(() => []);
  // A branch to a loop goes to its start, and any other waits in `exits` for the end.
  const open = [{ exits: [] }];
  for (const [at, { opcode, operands }] of instructions.entries()) {
    const [code] = opcode;
    if (!neverFallThrough.includes(code)) predecessors[at + 1].push(at);
    if (code === opcodes.block) open.push({ exits: [] });
    else if (code === opcodes.loop) open.push({ exits: [], start: at });
    else if (code === opcodes.if) open.push({ exits: [at] });
    else if (code === opcodes.else) predecessors[at + 1].push(...open.at(-1).exits.splice(0, 1, at));
    else if (code === opcodes.end) predecessors[at].push(...open.pop().exits);
    else if (code >= opcodes.br && code <= opcodes.table) {
      for (const depth of numbersIn(operands).slice(code === opcodes.table ? 1 : 0)) {
        const { start, exits } = open.at(-1 - depth);
        (start === undefined ? exits : predecessors[start]).push(at);
      }
    }
  }
  return predecessors;
}

/**
 * Returns the live ranges of a function. Each has its `local`, the instructions that read or write it as `uses`, and
 * the `points` at which it must keep its value. One that `isInitial` reads a parameter, or the zero of a fresh local.
 */
export function liveRangesOf(instructions) {
  const predecessors = predecessorsOf(instructions);
  const locals = instructions.map(({ kind, operands }) => (kind === local ? numbersIn(operands)[0] : -1));
  const usesByLocal = [];
  for (const [at, index] of locals.entries()) {
    if (index < 0) continue;
    usesByLocal[index] ??= [];
    usesByLocal[index].push(at);
  }

  const [visitor, parents] = [new Int32Array(locals.length).fill(-1), new Int32Array(locals.length)];
  const rootOf = (point) => {
    let at = point;
    while (parents[at] !== at) at = parents[at] = parents[parents[at]];
    return at;
  };
  return usesByLocal.flatMap((uses, index) => {
    const isWrite = (at) => locals[at] === index && instructions[at].opcode[0] !== localGet;
    const reached = [];
    const reach = (at) => {
      [visitor[at], parents[at]] = [index, at];
      reached.push(at);
    };
    uses.forEach(reach);
    // Going back from each read as far as the writes joins all that share a value.
    for (const at of reached) {
      for (const before of isWrite(at) ? [] : predecessors[at]) {
        if (visitor[before] !== index) reach(before);
        parents[rootOf(before)] = rootOf(at);
      }
    }
    const ranges = new Map();
    for (const at of reached) {
      const root = rootOf(at);
      if (!ranges.has(root)) ranges.set(root, { local: index, uses: [], points: [], isInitial: false });
      const range = ranges.get(root);
      if (locals[at] === index) range.uses.push(at);
      // A write needs its local just after it, even if nothing reads the value.
      range.points.push(isWrite(at) ? at + 1 : at);
      range.isInitial ||= at === 0 && !isWrite(at);
    }
    return [...ranges.values()];
  });
}
