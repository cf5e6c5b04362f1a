// The adapter for Colyseus, which does the rooms, the sockets and the scaling. It names only the few members that it
// uses, so this package imports nothing from Colyseus.
import type { World } from '@engine/core';
import { checkFunction, checkObject, checkOptions } from '@engine/core/internal';
import { clientKeys, NetClient, type NetClientOptions } from './client/net-client.ts';
import { NetServer, type NetServerOptions, serverKeys } from './server/net-server.ts';
import type { Actor, InputFields } from './shared/controls.ts';

/** A `Client` of `@colyseus/core`. */
export interface ColyseusClient {
  /** Sends bytes to the client. */
  sendBytes(type: string, bytes: Uint8Array): void;
}

/** A `Room` of `@colyseus/core`. */
export interface ColyseusServerRoom {
  /** The rate above which Colyseus disconnects a client. */
  maxMessagesPerSecond: number;
  /** Listens to bytes from clients. */
  readonly onMessageBytes: (type: string, listener: (client: ColyseusClient, bytes: Uint8Array) => void) => unknown;
  /** Starts the room's clock. */
  readonly setSimulationInterval: (tick: (milliseconds: number) => void, milliseconds: number) => void;
  /** If the room has this, Colyseus hands it what a step throws. */
  readonly onUncaughtException?: unknown;
}

/** A `Room` of `@colyseus/sdk`. */
export interface ColyseusClientRoom {
  /** Sends bytes to the server. */
  readonly sendBytes: (type: string, bytes: Uint8Array) => void;
  /** Listens to a type of message. */
  readonly onMessage: (type: string, listener: (bytes: Uint8Array) => void) => unknown;
}

const messageType = '~p';
/** A client may send this many messages for each step. That leaves room for the game's own, and for a stall's burst. */
const messagesPerStep = 4;

function checkRoom(call: string, room: object, methods: readonly string[]): void {
  checkObject(call, 'room', room);
  for (const method of methods) checkFunction(call, `room.${method}`, Reflect.get(room, method));
}

/** Returns the room's timer callback. An error that left it unhandled would end every room of the process. */
function tickerOf(room: ColyseusServerRoom, world: World): (milliseconds: number) => void {
  let lastMessage: string | undefined;
  return (milliseconds) => {
    try {
      // Colyseus measures with the time of day, which may be set back.
      world.update(Math.max(milliseconds, 0) / 1000);
    } catch (error) {
      if (room.onUncaughtException) throw error;
      // A fault in `apply` comes again in every step.
      const message = error instanceof Error ? error.message : typeof error;
      if (message !== lastMessage) console.error('serveRoom: a step threw an error, and the room goes on.', error);
      lastMessage = message;
    }
  };
}

/**
 * Shares a world with a Colyseus room's clients, and has the room step it. Call it in `onCreate()`, and call the
 * result's `join()` in `onJoin()` and its `leave()` in `onLeave()`. If the room has no `maxMessagesPerSecond`, it is
 * given four for each step. An error in a step goes to the room's `onUncaughtException()`, or else to the console.
 */
export function serveRoom<const Fields extends InputFields, Avatar extends Actor>(
  room: ColyseusServerRoom,
  world: World,
  options: Omit<NetServerOptions<ColyseusClient, Fields, Avatar>, 'send'> = {},
): NetServer<ColyseusClient, Fields, Avatar> {
  const call = 'serveRoom';
  checkRoom(call, room, ['onMessageBytes', 'setSimulationInterval']);
  checkOptions(call, 'options', options, new Set(serverKeys));
  const send = (client: ColyseusClient, packet: Uint8Array): void => client.sendBytes(messageType, packet);
  const server = new NetServer(world, { ...options, send });
  if (room.maxMessagesPerSecond === Infinity) room.maxMessagesPerSecond = Math.ceil(messagesPerStep / world.timestep);
  room.onMessageBytes(messageType, (client, packet) => server.receive(client, packet));
  room.setSimulationInterval(tickerOf(room, world), 1000 * world.timestep);
  return server;
}

/** Shows the world of a Colyseus room that this client has joined, and sends it the player's input. */
export function followRoom<const Fields extends InputFields, Avatar extends Actor>(
  room: ColyseusClientRoom,
  world: World,
  options: Omit<NetClientOptions<Fields, Avatar>, 'send'>,
): NetClient<Fields, Avatar> {
  const call = 'followRoom';
  checkRoom(call, room, ['onMessage', 'sendBytes']);
  checkOptions(call, 'options', options, new Set(clientKeys));
  const client = new NetClient(world, { ...options, send: (packet) => room.sendBytes(messageType, packet) });
  room.onMessage(messageType, (packet) => client.receive(packet));
  return client;
}
