// See native/abi/short_moves.cpp. LLVM has no option for this, and with link-time optimisation it takes bulk memory
// from the C library's flags, whatever ours say.
import { bodyOf, exportsOf, readNumber, sectionIds } from './wasm-binary.mjs';

const callOpcode = 0x10;

/**
 * `i32.const` of one byte or two, then `memory.copy` or `memory.fill`. The code is not decoded, so a size whose bytes
 * would also spell an instruction, which is one that begins with 0xFC, is left alone.
 */
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are bytes.
const constantMove = /\x41([\x20-\x3f]|[\x80-\xfb][\x00\x01])(\xfc\x0a\x00\x00|\xfc\x0b\x00)/g;

/** Returns a copy in which short moves of a constant size are calls. A call is padded to fit, so nothing shifts. */
export function callShortMoves(original) {
  const wasm = Buffer.from(original);
  const [code, functions] = [bodyOf(wasm, sectionIds.code), exportsOf(wasm)];
  for (const { index, 1: size, 2: move } of code.toString('latin1').matchAll(constantMove)) {
    const most = 2 ** Math.ceil(Math.log2(readNumber(code, { at: index + 1 })));
    if (most < 64 || most > 128) continue;
    const name = `short${move[1] === '\x0a' ? 'Copy' : 'Fill'}${most}`;
    const target = functions.get(name);
    const last = move.length - 2;
    if (!(target < 128 ** (last + 1))) throw new Error(`The wasm has no ${name} that a short call can reach.`);
    const digits = Array.from({ length: last + 1 }, (_, i) => ((target >> (7 * i)) & 127) | (i < last ? 128 : 0));
    code.set([callOpcode, ...digits], index + 1 + size.length);
  }
  return wasm;
}
