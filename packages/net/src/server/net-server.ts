import { type Body, EngineError, type World } from '@engine/core';
import { type Core, checkFunction, checkNumber, checkOptions, range } from '@engine/core/internal';
import { checkWorld } from '../shared/body-access.ts';
import { type Actor, ControlScheme, type Controls, checkActor, clamp, type InputFields } from '../shared/controls.ts';
import type { BitReader } from '../wire/bits.ts';
import { type InputPacket, maxInputPacketBytes, readInputPacket } from '../wire/input-packet.ts';
import { Signature } from '../wire/signature.ts';
import { maxInterval } from '../wire/state-packet.ts';
import { Connection, maxBurst } from './connection.ts';
import { SharedBodies } from './shared-bodies.ts';

/** The options of a `NetServer`. `Client` is whatever your transport knows a client by, such as its socket. */
export interface NetServerOptions<Client, Fields extends InputFields, Avatar extends Actor> {
  /** Hands a packet to the transport, which may lose, delay, repeat or reorder it. */
  send(client: Client, packet: Uint8Array<ArrayBuffer>): void;
  /** How players move, which must be the same as on the clients. Without it, clients only watch. */
  controls?: Controls<Fields, Avatar>;
  /**
   * Returns the data that clients make a new body from, as up to 1,000 bytes of JSON, or undefined to keep the body
   * from them. By default every body that is not static is shared, with its `userData`.
   */
  describe?(body: Body): unknown;
  /** Packets a second to each client, which is rounded to a whole number of steps for each. The default is 20. */
  sendRate?: number;
  /** The budget for each client, which must allow 300 bytes a packet. The default is 48,000. */
  bytesPerSecond?: number;
}

export const serverKeys: readonly string[] = ['controls', 'describe', 'sendRate', 'bytesPerSecond'];
const keys: ReadonlySet<string> = new Set(['send', ...serverKeys]);
const defaults = { sendRate: 20, bytesPerSecond: 48_000 };
/** This holds a car's state and a few bodies. */
const minPacketBytes = 300;

const describeByDefault = (body: Body): unknown => (body.type === 'static' ? undefined : (body.userData ?? null));

/**
 * Shares a world with clients, over any transport. It takes part in the world's steps, so step the world as usual.
 * Clients can send it nothing but their input.
 */
export class NetServer<Client = unknown, const Fields extends InputFields = InputFields, Avatar extends Actor = Actor> {
  readonly #core: Core;
  readonly #scheme: ControlScheme;
  readonly #signature: Signature;
  readonly #bodies: SharedBodies;
  readonly #connections = new Map<Client, Connection<Avatar>>();
  readonly #transport: { send(client: Client, packet: Uint8Array<ArrayBuffer>): void };
  readonly #interval: number;
  readonly #budget: number;
  readonly #stop: () => void;
  #stepCount = 0;
  #isDisposed = false;

  /** Starts to share a world, which must step on this thread. */
  constructor(world: World, options: NetServerOptions<Client, Fields, Avatar>) {
    const call = 'NetServer';
    const core = checkWorld(call, world);
    checkOptions(call, 'options', options, keys);
    const { describe = describeByDefault, sendRate = defaults.sendRate } = options;
    const { bytesPerSecond = defaults.bytesPerSecond } = options;
    this.#core = core;
    this.#transport = { send: checkFunction(call, 'send', options.send) };
    checkFunction(call, 'describe', describe);
    this.#scheme = new ControlScheme(call, options.controls as Controls | undefined);
    this.#signature = new Signature(world.timestep, this.#scheme.fields);
    checkNumber(call, 'sendRate', sendRate, range(1, 1000));
    this.#interval = clamp(Math.round(1 / (sendRate * world.timestep)), 1, maxInterval);
    const seconds = this.#interval * world.timestep;
    checkNumber(call, 'bytesPerSecond', bytesPerSecond, range(Math.round(minPacketBytes / seconds), 1e9));
    this.#budget = Math.round(bytesPerSecond * seconds);

    this.#stop = world.use({
      beforeStep: () => this.#applyInputs(),
      afterStep: () => this.#sendAtInterval(),
      dispose: () => {
        this.#isDisposed = true;
        this.#bodies.dispose();
      },
    });
    this.#bodies = new SharedBodies(world, core, describe);
  }

  /**
   * Admits a client, who controls `avatar` or else only watches. Call it again to give the client another avatar, as
   * when a player gets into a car.
   */
  join(client: Client, avatar?: Avatar): void {
    const call = 'NetServer.join';
    if (this.#isDisposed) throw new EngineError('disposed', `${call}: the server has been disposed of.`);
    const body = avatar === undefined ? undefined : checkActor(this.#core, call, 'avatar', avatar).body;
    const connection =
      this.#connections.get(client) ?? new Connection<Avatar>(this.#scheme, this.#core.stepper.timestep);
    if (connection.avatar !== avatar) this.#letGo(connection);
    connection.avatar = avatar;
    connection.body = body;
    this.#connections.set(client, connection);
  }

  /** Forgets a client, and returns its avatar, which stays in the world. A second call does nothing. */
  leave(client: Client): Avatar | undefined {
    const connection = this.#connections.get(client);
    this.#connections.delete(client);
    if (connection) this.#letGo(connection);
    return connection?.avatar;
  }

  /**
   * Takes a packet from a client. It is ignored if it is malformed, stale or repeated, if the client has not joined, or
   * if the client sends more than one for each step.
   */
  receive(client: Client, packet: Uint8Array | ArrayBuffer): void {
    const connection = this.#connections.get(client);
    if (!connection || connection.allowance < 1) return;
    connection.allowance--;
    const read = (reader: BitReader): InputPacket => readInputPacket(reader, this.#scheme.fields);
    const input = this.#signature.open('NetServer.receive', packet, read, maxInputPacketBytes);
    if (input) connection.accept(input);
  }

  /** Stops sharing, and leaves the world as it is. Disposing of the world does this too. */
  dispose(): void {
    this.#stop();
  }

  #letGo({ avatar }: Connection<Avatar>): void {
    if (avatar) this.#scheme.apply(this.#core, avatar, this.#scheme.neutral);
  }

  #applyInputs(): void {
    for (const connection of this.#connections.values()) {
      connection.allowance = Math.min(connection.allowance + 1, maxBurst);
      const values = connection.inputs.take();
      if (connection.avatar) this.#scheme.apply(this.#core, connection.avatar, values);
    }
  }

  #sendAtInterval(): void {
    const interval = this.#interval;
    if (++this.#stepCount % interval !== 0) return;
    const bodies = this.#bodies;
    bodies.refresh(interval * this.#core.stepper.timestep);
    for (const [client, { view, inputs, epoch, body, hasSpoken }] of this.#connections) {
      if (!hasSpoken || this.#isDisposed) continue;
      const header = { epoch, number: this.#stepCount / interval, interval };
      const avatar = body?.isRemoved === false ? bodies.byBody.get(body) : undefined;
      const packet = view.write(this.#signature.value, header, bodies, avatar, inputs.tick, this.#budget);
      try {
        this.#transport.send(client, packet);
      } catch (error) {
        this.#core.deferred.keep(error);
      }
    }
  }
}
