// Unpacks the embedded wasm. A browser's DecompressionStream is asynchronous, and addCloth() and addFluid() are not.
// The formats are gzip (RFC 1952) and DEFLATE (RFC 1951, whose sections are cited). The input is the build's own, so it
// is trusted, and its header has no optional fields.

const gzipHeaderLength = 10;
const BlockType = { stored: 0, fixed: 1, dynamic: 2 } as const;
const endOfBlock = 256;
const longestCode = 15;
/** The order in which a block gives the lengths of the code for code lengths (3.2.7). */
const codeLengthOrder = [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15];

/** A canonical Huffman code (3.2.2): how many codes have each length, and the symbols in the order of their codes. */
interface Code {
  readonly counts: Uint16Array;
  readonly symbols: readonly number[];
}

const repeat = (value: number, count: number): number[] => new Array<number>(count).fill(value);

function codeOf(lengths: readonly number[]): Code {
  const counts = new Uint16Array(longestCode + 1);
  for (const length of lengths) counts[length]++;
  const used = [...lengths.keys()].filter((symbol) => lengths[symbol] > 0);
  return { counts, symbols: used.sort((a, b) => lengths[a] - lengths[b]) };
}

class BitReader {
  readonly #bytes: Uint8Array;
  #position = 0;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
  }

  /** Reads a number of up to 16 bits, lowest bit first. */
  number(bitCount: number): number {
    const value = this.#peek() & ((1 << bitCount) - 1);
    this.#position += bitCount;
    return value;
  }

  /** The codes of one length are consecutive numbers, so each bit either ends a code or passes all of its length. */
  symbol({ counts, symbols }: Code): number {
    let bits = this.#peek();
    for (let length = 1, passed = 0, offset = 0; length <= longestCode; length++, bits >>= 1) {
      offset = 2 * offset + (bits & 1);
      if (offset < counts[length]) {
        this.#position += length;
        return symbols[passed + offset];
      }
      offset -= counts[length];
      passed += counts[length];
    }
    throw new Error('its bytes are damaged');
  }

  skipToByte(): void {
    this.#position += -this.#position & 7;
  }

  /** Returns at least the next 17 bits. */
  #peek(): number {
    const bytes = this.#bytes;
    const at = this.#position >> 3;
    return (bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16)) >> (this.#position & 7);
  }
}

/** The codes for literals and lengths, and for distances, of a block that brings none (3.2.6). */
function fixedCodes(): Code[] {
  return [[...repeat(8, 144), ...repeat(9, 112), ...repeat(7, 24), ...repeat(8, 8)], repeat(5, 30)].map(codeOf);
}

/** Reads the same two codes from the start of a block (3.2.7). */
function readCodes(input: BitReader): Code[] {
  const [literalCount, distanceCount, givenCount] = [257 + input.number(5), 1 + input.number(5), 4 + input.number(4)];
  const given = repeat(0, codeLengthOrder.length);
  for (const symbol of codeLengthOrder.slice(0, givenCount)) given[symbol] = input.number(3);
  const lengthCode = codeOf(given);

  const lengths: number[] = [];
  while (lengths.length < literalCount + distanceCount) {
    const symbol = input.symbol(lengthCode);
    if (symbol < 16) lengths.push(symbol);
    else if (symbol === 16) lengths.push(...repeat(lengths[lengths.length - 1], 3 + input.number(2)));
    else lengths.push(...repeat(0, symbol === 17 ? 3 + input.number(3) : 11 + input.number(7)));
  }
  return [lengths.slice(0, literalCount), lengths.slice(literalCount)].map(codeOf);
}

/** Lengths and distances are like floats (3.2.5). A symbol has the exponent and the first bits, and the rest follow. */
function readMagnitude(input: BitReader, symbol: number, leadingBits: number): number {
  const extraBits = Math.max((symbol >> leadingBits) - 1, 0);
  return ((symbol - (extraBits << leadingBits)) << extraBits) + input.number(extraBits);
}

export function gunzip(gzipped: Uint8Array): Uint8Array<ArrayBuffer> {
  const input = new BitReader(gzipped.subarray(gzipHeaderLength));
  // The last word is the unpacked size.
  const output = new Uint8Array(new DataView(gzipped.buffer, gzipped.byteOffset).getUint32(gzipped.length - 4, true));
  for (let at = 0; at < output.length; ) {
    // The first bit marks the last block, which the size tells as well.
    const type = input.number(3) >> 1;
    if (type === BlockType.stored) {
      input.skipToByte();
      const end = at + input.number(16);
      input.number(16);
      while (at < end) output[at++] = input.number(8);
      continue;
    }
    const [literals, distances] = type === BlockType.fixed ? fixedCodes() : readCodes(input);
    while (at < output.length) {
      const symbol = input.symbol(literals);
      if (symbol === endOfBlock) break;
      if (symbol < endOfBlock) {
        output[at++] = symbol;
        continue;
      }
      const end = at + (symbol === 285 ? 258 : 3 + readMagnitude(input, symbol - 257, 2));
      const distance = 1 + readMagnitude(input, input.symbol(distances), 1);
      for (; at < end; at++) output[at] = output[at - distance];
    }
  }
  return output;
}
