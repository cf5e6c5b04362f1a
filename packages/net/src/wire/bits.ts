// Packets as streams of bits. Each begins with a checksum of the rest, and a signature of the sender's settings.

/**
 * A reader throws this when a packet ends too soon or holds an impossible value. It never leaves the package, and is no
 * Error because a stack trace would cost far more than reading the packet.
 */
export class MalformedPacket {}

const checksumBytes = 4;
const signatureBits = 16;
/** A varint has a flag for each group of this many bits, and at most `maxGroups` groups. */
const groupBits = 7;
const maxGroups = 7;

/** Returns the bits that a varint takes. */
export const varintBits = (value: number): number =>
  groupBits + 1 + (value < 2 ** groupBits ? 0 : varintBits(value / 2 ** groupBits));

const scratch = new DataView(new ArrayBuffer(8));

/** Returns the 32-bit FNV-1a hash of the bytes from `start` on. */
export function hashOf(bytes: Uint8Array, start = 0): number {
  let hash = 0x811c9dc5;
  for (let i = start; i < bytes.length; i++) hash = Math.imul(hash ^ bytes[i], 0x01000193);
  return hash >>> 0;
}

/** Writes a packet's checksum, and returns the packet. */
export function seal(packet: Uint8Array<ArrayBuffer>): Uint8Array<ArrayBuffer> {
  new DataView(packet.buffer, packet.byteOffset).setUint32(0, hashOf(packet, checksumBytes), true);
  return packet;
}

export class BitWriter {
  bitCount = 8 * checksumBytes;
  #bytes = new Uint8Array(64);

  constructor(signature: number) {
    this.bits(signature, signatureBits);
  }

  /** Writes the lowest `count` bits of a whole number, up to 32. */
  bits(value: number, count: number): void {
    if (this.bitCount + count > 8 * this.#bytes.length) {
      const old = this.#bytes;
      this.#bytes = new Uint8Array(4 * old.length);
      this.#bytes.set(old);
    }
    for (let done = 0; done < count; ) {
      const shift = this.bitCount & 7;
      const taken = Math.min(8 - shift, count - done);
      this.#bytes[this.bitCount >> 3] |= ((value >>> done) & ((1 << taken) - 1)) << shift;
      this.bitCount += taken;
      done += taken;
    }
  }

  /** Writes a flag, and returns it. */
  flag(value: boolean): boolean {
    this.bits(value ? 1 : 0, 1);
    return value;
  }

  /** Writes a whole number below 2⁴⁹, in fewer bytes the smaller it is. */
  varint(value: number): void {
    let rest = value;
    do {
      this.bits(rest, groupBits);
      rest = Math.floor(rest / 2 ** groupBits);
    } while (this.flag(rest > 0));
  }

  float32(value: number): void {
    scratch.setFloat32(0, value);
    this.bits(scratch.getUint32(0), 32);
  }

  float64(value: number): void {
    scratch.setFloat64(0, value);
    this.bits(scratch.getUint32(0), 32);
    this.bits(scratch.getUint32(4), 32);
  }

  /** Returns the packet, sealed. */
  finish(): Uint8Array<ArrayBuffer> {
    return seal(this.#bytes.slice(0, Math.ceil(this.bitCount / 8)));
  }
}

export class BitReader {
  readonly signature: number;
  readonly #bytes: Uint8Array;
  #position = 0;

  constructor(packet: Uint8Array) {
    this.#bytes = packet;
    if (this.bits(8 * checksumBytes) !== hashOf(packet, checksumBytes)) throw new MalformedPacket();
    this.signature = this.bits(signatureBits);
  }

  bits(count: number): number {
    if (this.#position + count > 8 * this.#bytes.length) throw new MalformedPacket();
    let value = 0;
    for (let done = 0; done < count; ) {
      const shift = this.#position & 7;
      const taken = Math.min(8 - shift, count - done);
      value |= ((this.#bytes[this.#position >> 3] >> shift) & ((1 << taken) - 1)) << done;
      this.#position += taken;
      done += taken;
    }
    return value >>> 0;
  }

  flag(): boolean {
    return this.bits(1) === 1;
  }

  varint(max = Infinity): number {
    let value = 0;
    for (let group = 0; group < maxGroups; group++) {
      value += this.bits(groupBits) * 2 ** (groupBits * group);
      if (!this.flag()) return within(value, max);
    }
    throw new MalformedPacket();
  }

  /** Reads a number whose magnitude is at most `max`. */
  float32(max: number): number {
    scratch.setUint32(0, this.bits(32));
    return within(scratch.getFloat32(0), max);
  }

  float64(max: number): number {
    scratch.setUint32(0, this.bits(32));
    scratch.setUint32(4, this.bits(32));
    return within(scratch.getFloat64(0), max);
  }

  /** Reads a list that begins with its length. Each item must take at least one bit, so the packet bounds the list. */
  list<T>(readItem: () => T, maxLength = Infinity): T[] {
    const items: T[] = [];
    for (let left = this.varint(maxLength); left > 0; left--) items.push(readItem());
    return items;
  }
}

/** Returns a number from a packet, whose magnitude must be at most `max`. */
export function within(value: number, max: number): number {
  if (!(Math.abs(value) <= max)) throw new MalformedPacket();
  return value;
}
