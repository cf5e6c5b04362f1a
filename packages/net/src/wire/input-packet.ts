// What a client sends: which of the server's packets it has had, and its inputs of the last few steps. It has no room
// for anything else.
import { clamp, type InputField, type InputValues, maxInputFields } from '../shared/controls.ts';
import { type BitReader, BitWriter } from './bits.ts';

export interface InputPacket {
  /** The epoch of the newest packet that the client has had, or 0. */
  readonly epoch: number;
  /** The number of the first packet that it had in that epoch, or 0. A client that has restarted gives another. */
  readonly firstAck: number;
  /** The number of the newest packet that the client has had, or 0. */
  readonly ack: number;
  /** Bit i is set if it has also had the packet `ack - 1 - i`. */
  readonly earlierAcks: number;
  /** The client's step that the last of the inputs is for. Its steps count from 1. */
  readonly lastTick: number;
  readonly inputs: readonly InputValues[];
}

/** A client sends after this many steps. */
export const stepsPerInputPacket = 2;
/** Each packet repeats earlier inputs, so an input is lost only with six packets in a row. */
export const maxInputs = 12;
/** The number of bits in `earlierAcks`. */
export const ackWindow = 32;
/** No valid packet is longer than this, in bytes. */
export const maxInputPacketBytes = 48 + maxInputs * Math.ceil((33 * maxInputFields) / 8);

export function writeInputPacket(
  signature: number,
  fields: readonly InputField[],
  packet: InputPacket,
): Uint8Array<ArrayBuffer> {
  const writer = new BitWriter(signature);
  writer.varint(packet.epoch);
  writer.varint(packet.firstAck);
  writer.varint(packet.ack);
  writer.bits(packet.earlierAcks, ackWindow);
  writer.varint(packet.lastTick);
  writer.varint(packet.inputs.length);
  let previous: InputValues | undefined;
  for (const values of packet.inputs) {
    for (const [i, { isButton }] of fields.entries()) {
      if (isButton) writer.flag(values[i] > 0);
      else if (writer.flag(values[i] !== (previous?.[i] ?? 0))) writer.float32(values[i]);
    }
    previous = values;
  }
  return writer.finish();
}

/** Reads a packet, and holds every number to its field's range. */
export function readInputPacket(reader: BitReader, fields: readonly InputField[]): InputPacket {
  const [epoch, firstAck] = [reader.varint(), reader.varint()];
  const [ack, earlierAcks, lastTick] = [reader.varint(), reader.bits(ackWindow), reader.varint()];
  let previous: InputValues | undefined;
  const inputs = reader.list(() => {
    previous = fields.map(({ isButton, min, max }, i) => {
      if (isButton) return reader.bits(1);
      return clamp(reader.flag() ? reader.float32(Infinity) : (previous?.[i] ?? 0), min, max);
    });
    return previous;
  }, maxInputs);
  return { epoch, firstAck, ack, earlierAcks, lastTick, inputs };
}
