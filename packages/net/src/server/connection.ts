// What a server keeps for one client.
//
// What the two have told each other holds for one epoch. When a packet shows that either side has restarted, the server
// begins a higher epoch, in which the client drops its bodies and is told of everything again.
import type { Body } from '@engine/core';
import type { ControlScheme } from '../shared/controls.ts';
import type { InputPacket } from '../wire/input-packet.ts';
import { ClientView } from './client-view.ts';
import { InputQueue } from './input-queue.ts';

/** A client earns the right to one packet in each step, and may save up this many. It needs half as much. */
export const maxBurst = 32;

/** All servers share this count, since a socket may outlast a server, as at a change of level. */
let lastEpoch = 0;

export class Connection<Avatar> {
  epoch = ++lastEpoch;
  view = new ClientView();
  inputs: InputQueue;
  avatar: Avatar | undefined;
  body: Body | undefined;
  /** A client is sent nothing until it has spoken, and so is known to be listening. */
  hasSpoken = false;
  allowance = maxBurst;

  readonly #createInputs: () => InputQueue;
  /** What the client gave as its `firstAck` in this epoch. */
  #firstAck: number | undefined;

  constructor(scheme: ControlScheme, timestep: number) {
    this.#createInputs = () => new InputQueue(scheme, timestep);
    this.inputs = this.#createInputs();
  }

  accept(packet: InputPacket): void {
    this.hasSpoken = true;
    // A packet from an earlier epoch counts other steps, and could make all the inputs of this one look stale.
    if (packet.epoch < this.epoch) return;
    this.#firstAck ??= packet.firstAck;
    const isFromOtherServer = packet.epoch > this.epoch || packet.ack > this.view.lastSent;
    if (isFromOtherServer || packet.firstAck !== this.#firstAck) {
      this.#beginEpoch(packet.epoch + 1);
      return;
    }
    this.view.confirm(packet);
    this.inputs.add(packet);
  }

  #beginEpoch(epoch: number): void {
    this.epoch = epoch;
    this.view = new ClientView();
    this.inputs = this.#createInputs();
    this.#firstAck = undefined;
  }
}
