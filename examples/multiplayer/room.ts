// A Colyseus room with a yard of props, and a character for each client.
import { type Client, Room } from '@colyseus/core';
import { createWorld, type World } from '@engine/core';
import { type NetServer, serveRoom } from '@engine/net';
import { addLevel, addProp, controls, type Thing, walker } from './game.ts';

async function createYard(): Promise<World> {
  const world = await createWorld();
  addLevel(world);
  for (const z of [-7, -2]) {
    for (let row = 0; row < 6; row++) {
      for (let i = row; i < 8; i++) addProp(world, 'crate', [0.75 * (i - row / 2) + z + 2, 0.35 + 0.7 * row, z]);
    }
  }
  for (let i = 0; i < 16; i++) addProp(world, 'barrel', [7 + (i % 4), 0.5, Math.floor(i / 4) - 3]);
  for (let i = 0; i < 12; i++) addProp(world, 'ball', [-9 + 1.3 * (i % 4), 0.4, 1.3 * Math.floor(i / 4)]);
  return world;
}

export class Yard extends Room {
  override maxClients = 8;
  #world!: World;
  #server!: NetServer;
  #joinCount = 0;

  override async onCreate(): Promise<void> {
    this.#world = await createYard();
    this.#server = serveRoom(this, this.#world, { controls });
  }

  override onJoin(client: Client): void {
    const place = this.#joinCount++ % this.maxClients;
    const userData: Thing = { kind: 'player', hue: (0.6 + (3 * place) / this.maxClients) % 1 };
    this.#server.join(client, this.#world.addCharacter({ ...walker, position: [1.5 * place - 1, 0, 4], userData }));
  }

  override onLeave(client: Client): void {
    this.#server.leave(client)?.remove();
  }

  override onDispose(): void {
    this.#world?.dispose();
  }
}
