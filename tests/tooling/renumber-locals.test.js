import { expect, test } from 'vitest';
import { seededRandom } from '../../bench/scenes/parts.mjs';
import { renumberLocals } from '../../scripts/lib/renumber-locals.mjs';
import { functionBodiesOf, name, sized } from '../../scripts/lib/wasm-binary.mjs';
import { decodeBody } from '../../scripts/lib/wasm-code.mjs';

const [i32, noResult] = [0x7f, 0x40];
const [block, loop, when, otherwise, end, branch, branchIf, table] = [2, 3, 4, 5, 11, 12, 13, 14];
const [get, set, tee, constant, less, add, multiply, and] = [0x20, 0x21, 0x22, 0x41, 0x48, 0x6a, 0x6c, 0x71];
const [variableCount, counter] = [12, 12];

/** Returns a module whose function `f` of two integers shuffles twelve variables through random loops and branches. */
function randomModule(random) {
  const below = (count) => Math.floor(random() * count);
  const read = () => [get, below(variableCount)];
  const bit = () => [...read(), constant, 1, and];
  const statements = (depth) => Array.from({ length: 1 + below(4) }, () => statement(depth)).flat();
  const assign = () => [...read(), constant, 3, multiply, constant, below(60), add, set, below(variableCount)];
  // Every turn of a loop is counted, so all of them end.
  const repeat = [get, counter, constant, 1, add, tee, counter, constant, 20, less, branchIf, 0];
  const statement = (depth) => {
    const inner = () => statements(depth + 1);
    const kinds = [
      () => [...bit(), when, noResult, ...inner(), end],
      () => [...bit(), when, noResult, ...inner(), otherwise, ...inner(), end],
      () => [loop, noResult, ...inner(), ...repeat, end],
      () => [block, noResult, ...inner(), ...bit(), branchIf, 0, ...inner(), branch, 0, ...assign(), end],
      () => [block, noResult, block, noResult, ...bit(), table, 1, 0, 1, end, ...inner(), end],
    ];
    return ((depth < 3 && kinds[below(12)]) || assign)();
  };
  const body = [1, variableCount - 1, i32, ...statements(0), ...statements(0), ...read(), ...read(), add, end];
  const sections = { 1: [0x60, 2, i32, i32, 1, i32], 3: [0], 7: [...name('f'), 0, 0], 10: sized(body) };
  const header = [0, ...Buffer.from('asm'), 1, 0, 0, 0];
  return Buffer.from([...header, ...Object.entries(sections).flatMap(([id, item]) => [+id, ...sized([1, ...item])])]);
}

test('a function with its locals renumbered computes the same, and uses fewer', () => {
  const random = seededRandom(1);
  const resultsOf = (wasm) => {
    const { f } = new WebAssembly.Instance(new WebAssembly.Module(wasm)).exports;
    return [f(0, 1), f(7, 2), f(4, 4), f(3, 9)];
  };
  const localsOf = (wasm) => {
    const { instructions } = decodeBody(functionBodiesOf(wasm)[0]);
    return new Set(instructions.filter(({ opcode }) => opcode[0] === set).map(({ operands }) => operands[0])).size;
  };
  let saved = 0;
  for (let i = 0; i < 100; i++) {
    const wasm = randomModule(random);
    const rewritten = renumberLocals(wasm);
    expect(resultsOf(rewritten)).toEqual(resultsOf(wasm));
    saved += localsOf(wasm) - localsOf(rewritten);
  }
  expect(saved).toBeGreaterThan(0);
});
