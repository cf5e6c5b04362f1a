import type { World } from '@engine/core';
import { type Core, checkFunction, checkOptions } from '@engine/core/internal';
import { checkWorld } from '../shared/body-access.ts';
import {
  type Actor,
  ControlScheme,
  type Controls,
  type Input,
  type InputFields,
  type InputValues,
} from '../shared/controls.ts';
import type { BitReader } from '../wire/bits.ts';
import { ackWindow, maxInputs, stepsPerInputPacket, writeInputPacket } from '../wire/input-packet.ts';
import { Signature } from '../wire/signature.ts';
import { type Header, readHeader, readStatePacket, type StatePacket } from '../wire/state-packet.ts';
import { History } from './history.ts';
import { PlaybackClock } from './playback-clock.ts';
import { Prediction, type Report } from './prediction.ts';
import { type Replica, Replicas, type Spawn } from './replicas.ts';

/** The options of a `NetClient`. */
export interface NetClientOptions<Fields extends InputFields, Avatar extends Actor> {
  /** Hands a packet to the transport, which may lose, delay, repeat or reorder it. */
  send(packet: Uint8Array<ArrayBuffer>): void;
  /**
   * Makes one of the server's bodies in this world, with the shape, the mass and the settings that it has there, and
   * returns it. It returns undefined to leave the body out. It is called within a step.
   */
  spawn(spawn: Spawn): Actor | undefined;
  /**
   * Is called just before the client removes what `spawn` made. By default, a three.js object that is not an instance
   * is taken out of its parent.
   */
  remove?(actor: Actor): void;
  /** How players move, which must be the same as on the server. */
  controls?: Controls<Fields, Avatar>;
}

export const clientKeys: readonly string[] = ['spawn', 'remove', 'controls'];
const keys: ReadonlySet<string> = new Set(['send', ...clientKeys]);
/** A rollback goes back at most this far, in seconds. */
const historySeconds = 1;
/**
 * A client that does not step confirms packets all the same, after this many that hold bodies. The server soon stops
 * sending those to a silent client, so a page that thaws does not answer its backlog with a flood.
 */
const maxUnconfirmed = 8;
/**
 * A client that has heard nothing for this many seconds, and this many packets' time, sends only once in `everySeconds`.
 * Otherwise a server that has stalled would take what has piled up for a flood.
 */
const silence = { seconds: 1, packets: 4, everySeconds: 0.5 };

/** What the bodies of @engine/three have, which this package does not depend on. */
interface Drawn {
  readonly body?: Drawn;
  readonly object?: { removeFromParent(): void };
  readonly instanceId?: number;
}

const hasBodies = ({ removals, descriptions, motions }: StatePacket): boolean =>
  removals.length + descriptions.length + motions.length > 0;

function removeObject(actor: Actor): void {
  const { object, instanceId } = (actor as Drawn).body ?? (actor as Drawn);
  if (instanceId === undefined) object?.removeFromParent();
}

/**
 * Shows a server's bodies in a world, and predicts the player's own. It takes part in the world's steps, so update the
 * world as usual. The world needs the server's scenery, gravity and timestep.
 */
export class NetClient<const Fields extends InputFields = InputFields, Avatar extends Actor = Actor> {
  /** The player's input. Write to it at any time: each step reads it, and holds its numbers to their ranges. */
  readonly input: Input<Fields>;

  readonly #core: Core;
  readonly #scheme: ControlScheme;
  readonly #signature: Signature;
  readonly #send: (packet: Uint8Array<ArrayBuffer>) => void;
  readonly #replicas: Replicas;
  readonly #inputs: History<InputValues>;
  readonly #prediction: Prediction;
  readonly #clock: PlaybackClock;
  readonly #stop: () => void;
  /** The number of steps that this client has begun. */
  #tick = 0;
  /** That number when the newest packet came. */
  #heardTick = 0;
  /** The header of the newest packet, and a bit for each of the earlier ones that came. */
  #newest: Header | undefined;
  #earlierAcks = 0;
  /** The number of the first packet that came in the newest one's epoch. */
  #firstAck = 0;
  #unconfirmed = 0;
  #report: Report | undefined;
  #isReportNew = false;
  #avatar: Replica | undefined;
  #isDisposed = false;

  /** Starts to follow a server in a world, which must step on this thread. */
  constructor(world: World, options: NetClientOptions<Fields, Avatar>) {
    const call = 'NetClient';
    const core = checkWorld(call, world);
    checkOptions(call, 'options', options, keys);
    const { remove = removeObject } = options;
    this.#core = core;
    this.#send = checkFunction(call, 'send', options.send);
    const hooks = { spawn: checkFunction(call, 'spawn', options.spawn), remove: checkFunction(call, 'remove', remove) };
    this.#scheme = new ControlScheme(call, options.controls as Controls | undefined);
    this.#signature = new Signature(world.timestep, this.#scheme.fields);
    this.input = this.#scheme.inputOf(this.#scheme.neutral) as Input<Fields>;

    this.#stop = world.use({
      beforeStep: () => this.#beforeStep(),
      afterStep: () => this.#prediction.afterStep(this.#tick),
      dispose: () => {
        this.#isDisposed = true;
        this.#prediction.dispose();
      },
    });
    this.#replicas = new Replicas(core, hooks);
    this.#inputs = new History(maxInputs + Math.ceil(historySeconds / world.timestep));
    this.#prediction = new Prediction(world, core, this.#replicas, this.#scheme, this.#inputs);
    this.#clock = new PlaybackClock(world.timestep);
  }

  /** What `spawn` made of the player's own body. It is undefined until that has come, and for a client that watches. */
  get avatar(): Avatar | undefined {
    return this.#avatar?.isAlive() ? (this.#avatar.actor as Avatar) : undefined;
  }

  /** Takes a packet from the server, which shows in the next step. A malformed, stale or repeated one is ignored. */
  receive(packet: Uint8Array | ArrayBuffer): void {
    const call = 'NetClient.receive';
    const opened = this.#isDisposed ? undefined : this.#signature.open(call, packet, (reader) => this.#read(reader));
    if (!opened) return;
    this.#accept(...opened);
    if (!hasBodies(opened[1]) || ++this.#unconfirmed < maxUnconfirmed) return;
    this.#replicas.dropUnseen();
    this.#sendInputs();
  }

  /** Stops following the server, and removes what `spawn` made. A second call does nothing. */
  dispose(): void {
    if (this.#isDisposed) return;
    this.#stop();
    this.#replicas.retireAll();
    this.#replicas.advance(0);
    this.#core.deferred.throwIfAny();
  }

  /** Reads a whole packet, and changes nothing. Returns undefined if a newer one has come. */
  #read(reader: BitReader): [Header, StatePacket] | undefined {
    const header = readHeader(reader);
    const { epoch = 0, number = 0 } = this.#newest ?? {};
    if (header.epoch === epoch ? header.number <= number : header.epoch < epoch) return undefined;
    const bySlot = header.epoch === epoch ? this.#replicas.bySlot : undefined;
    return [header, readStatePacket(reader, (slot) => bySlot?.get(slot)?.track.latest.pose)];
  }

  #accept(header: Header, packet: StatePacket): void {
    const { number, interval, epoch } = header;
    const last = this.#newest?.epoch === epoch ? this.#newest : undefined;
    if (!last) {
      // The client has joined afresh, perhaps a server with another clock, and everything will be described again.
      this.#replicas.retireAll();
      this.#clock.reset();
      this.#report = undefined;
      this.#firstAck = number;
    }
    const gap = last ? number - last.number : Infinity;
    this.#earlierAcks = gap > ackWindow ? 0 : (((this.#earlierAcks << 1) | 1) << (gap - 1)) >>> 0;
    this.#newest = header;
    this.#heardTick = this.#tick;

    const tick = number * interval;
    this.#replicas.receive(packet, tick, this.#clock.time, (last ?? header).number * interval, interval);
    const state = packet.own?.state ?? this.#report?.state;
    this.#report = packet.own && state && { ...packet.own, state, tick };
    this.#isReportNew = true;
  }

  #beforeStep(): void {
    const tick = ++this.#tick;
    this.#inputs.set(tick, this.#scheme.valuesOf(this.input));
    if (this.#newest) {
      const report = this.#report;
      const clock = this.#clock;
      clock.advance(this.#newest.number * this.#newest.interval, this.#newest.interval);
      this.#avatar = report && this.#replicas.bySlot.get(report.slot);
      // The avatar is ahead of the playback clock, so it does not wait for that.
      if (this.#avatar?.spawnTime !== undefined) this.#avatar.spawnTime = -Infinity;
      this.#replicas.advance(clock.time);
      if (this.#isDisposed) return;
      const news = this.#isReportNew ? report : undefined;
      this.#isReportNew = false;
      this.#prediction.beforeStep(tick, this.#avatar, news, clock.time);
    }
    const { timestep } = this.#core.stepper;
    const isSilent =
      (tick - this.#heardTick - silence.packets * (this.#newest?.interval ?? 0)) * timestep > silence.seconds;
    if (tick % (isSilent ? Math.ceil(silence.everySeconds / timestep) : stepsPerInputPacket) === 0) this.#sendInputs();
  }

  #sendInputs(): void {
    const lastTick = this.#tick;
    const length = Math.min(maxInputs, lastTick);
    const inputs = Array.from({ length }, (_, i) => this.#inputs.get(lastTick - length + 1 + i) as InputValues);
    const { epoch = 0, number: ack = 0 } = this.#newest ?? {};
    const packet = { epoch, firstAck: this.#firstAck, ack, earlierAcks: this.#earlierAcks, lastTick, inputs };
    this.#unconfirmed = 0;
    this.#send(writeInputPacket(this.#signature.value, this.#scheme.fields, packet));
  }
}
