// A Colyseus room with a yard of props, and a character for each client. It saves itself to Colyseus's presence, which
// is Redis if the server has one. So whichever process opens the yard next goes on from there.
import { type Client, Room } from '@colyseus/core';
import { createWorld, loadWorld, type World } from '@engine/core';
import { type NetServer, serveRoom } from '@engine/net';
import { addLevel, addProp, controls, type Thing, walker } from './game.ts';

const save = { key: 'save:yard', everySeconds: 2, keptSeconds: 24 * 60 * 60 };
const bounds = { min: { x: -100, y: -20, z: -100 }, max: { x: 100, y: Infinity, z: 100 } };

async function createYard(): Promise<World> {
  const world = await createWorld({ bounds });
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

async function loadYard(saved: string): Promise<World> {
  const world = await loadWorld(Buffer.from(saved, 'base64'));
  // Those who were playing have lost their connections, and join as new players.
  for (const body of world.bodies()) if ((body.userData as Thing | undefined)?.kind === 'player') body.remove();
  return world;
}

export class Yard extends Room {
  override maxClients = 8;
  #world!: World;
  #server!: NetServer;
  #joinCount = 0;

  override async onCreate(): Promise<void> {
    const saved = await this.presence.get(save.key);
    this.#world = await (saved ? loadYard(saved) : createYard());
    // What has gone over a wall drops back in, or it would fall, and be sent, for ever.
    this.#world.on('outOfBounds', ({ body }) => {
      body.setPosition([0, 5, 0]);
      body.setVelocity([0, 0, 0]);
      body.enabled = true;
    });
    this.#server = serveRoom(this, this.#world, { controls });
    this.clock.setInterval(() => this.#save().catch(console.error), 1000 * save.everySeconds);
  }

  override onJoin(client: Client): void {
    const place = this.#joinCount++ % this.maxClients;
    const userData: Thing = { kind: 'player', hue: (0.6 + (3 * place) / this.maxClients) % 1 };
    this.#server.join(client, this.#world.addCharacter({ ...walker, position: [1.5 * place - 1, 0, 4], userData }));
  }

  override onLeave(client: Client): void {
    this.#server.leave(client)?.remove();
  }

  override async onDispose(): Promise<void> {
    // There is no world if onCreate() has failed.
    if (this.#world) await this.#save().finally(() => this.#world.dispose());
  }

  async #save(): Promise<void> {
    const bytes = await this.#world.save();
    await this.presence.setex(save.key, Buffer.from(bytes).toString('base64'), save.keptSeconds);
  }
}
