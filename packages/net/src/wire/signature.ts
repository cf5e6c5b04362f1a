// Both sides must have the same format, timestep and input fields. Every packet carries a hash of those.
import { invalid } from '@engine/core/internal';
import type { InputField } from '../shared/controls.ts';
import { BitReader, hashOf, MalformedPacket } from './bits.ts';

/** Raise this with any change to what packets hold, native/abi/prediction.cpp included. */
const formatVersion = 1;

/** Returns the bytes that a transport has delivered, which may come from another realm. */
export function checkPacket(call: string, packet: Uint8Array | ArrayBuffer): Uint8Array {
  if (ArrayBuffer.isView(packet)) return new Uint8Array(packet.buffer, packet.byteOffset, packet.byteLength);
  if (Object.prototype.toString.call(packet) === '[object ArrayBuffer]') return new Uint8Array(packet);
  throw invalid(call, 'packet', 'a Uint8Array or an ArrayBuffer', packet);
}

export class Signature {
  readonly value: number;
  #hasWarned = false;

  constructor(timestep: number, fields: readonly InputField[]) {
    this.value = hashOf(new TextEncoder().encode(JSON.stringify([formatVersion, timestep, fields]))) >>> 16;
  }

  /** Returns what `read` makes of a packet, or undefined if the packet is malformed or comes from other settings. */
  open<T>(call: string, packet: Uint8Array, read: (reader: BitReader) => T): T | undefined {
    try {
      const reader = new BitReader(packet);
      if (reader.signature === this.value) return read(reader);
      if (!this.#hasWarned) {
        console.warn(`${call}: ignoring packets from another timestep, controls.input or version of @engine/net.`);
      }
      this.#hasWarned = true;
    } catch (error) {
      if (!(error instanceof MalformedPacket)) throw error;
    }
    return undefined;
  }
}
