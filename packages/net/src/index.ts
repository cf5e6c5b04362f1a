/**
 * Multiplayer: a server's world on its clients, with the player's own character or car predicted.
 *
 * @module
 */

export { NetClient, type NetClientOptions } from './client/net-client.ts';
export type { Spawn } from './client/replicas.ts';
export {
  type ColyseusClient,
  type ColyseusClientRoom,
  type ColyseusServerRoom,
  followRoom,
  serveRoom,
} from './colyseus.ts';
export { NetServer, type NetServerOptions } from './server/net-server.ts';
export type { Actor, Controls, Input, InputFields } from './shared/controls.ts';
