// Both sides must have the same format, timestep and input fields. Every packet carries a hash of those.
import type { InputField } from '../shared/controls.ts';
import { BitReader, hashOf, MalformedPacket } from './bits.ts';

/** Raise this with any change to what packets hold, native/abi/prediction.cpp included. */
const formatVersion = 2;

/** Returns the bytes that a transport has delivered, which may come from another realm, or undefined for all else. */
function bytesOf(packet: unknown): Uint8Array | undefined {
  if (ArrayBuffer.isView(packet)) return new Uint8Array(packet.buffer, packet.byteOffset, packet.byteLength);
  const isBuffer = Object.prototype.toString.call(packet) === '[object ArrayBuffer]';
  return isBuffer ? new Uint8Array(packet as ArrayBuffer) : undefined;
}

export class Signature {
  readonly value: number;
  readonly #warnings = new Set<string>();

  constructor(timestep: number, fields: readonly InputField[]) {
    this.value = hashOf(new TextEncoder().encode(JSON.stringify([formatVersion, timestep, fields]))) >>> 16;
  }

  /**
   * Returns what `read` makes of a packet, or undefined if the packet is malformed, longer than `maxBytes` or from other
   * settings. The other side chooses what arrives, such as text on a WebSocket, so nothing that does is an error.
   */
  open<T>(call: string, packet: unknown, read: (reader: BitReader) => T, maxBytes = Infinity): T | undefined {
    const bytes = bytesOf(packet);
    if (!bytes) this.#warnOnce(`${call}: ignoring packets that are neither a Uint8Array nor an ArrayBuffer.`);
    if (!bytes || bytes.length > maxBytes) return undefined;
    try {
      const reader = new BitReader(bytes);
      if (reader.signature === this.value) return read(reader);
      this.#warnOnce(`${call}: ignoring packets from another timestep, controls.input or version of @engine/net.`);
    } catch (error) {
      if (!(error instanceof MalformedPacket)) throw error;
    }
    return undefined;
  }

  #warnOnce(message: string): void {
    if (!this.#warnings.has(message)) console.warn(message);
    this.#warnings.add(message);
  }
}
