// A room outlasts a restart of either side, a client that lags in its confirmations, and errors in the game's code.
import { createWorld } from '@engine/core';
import { NetClient, NetServer, serveRoom } from '@engine/net';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ClientView } from '../../packages/net/src/server/client-view.ts';
import { Connection } from '../../packages/net/src/server/connection.ts';
import { BitReader } from '../../packages/net/src/wire/bits.ts';
import { readHeader, readStatePacket } from '../../packages/net/src/wire/state-packet.ts';
import { controls, cube, positionOf, Room, times, timestep } from './support.js';

async function playedRoom() {
  const room = await Room.open();
  const crates = times(3, (x) => room.add('crate', [x, 0.25, 9]));
  const player = await room.join(room.add('player', [0, 0, 0]));
  room.run(5);
  return { room, crates, player };
}

function expectPlay(room, player, crateCount) {
  player.client.input.x = 1;
  room.run(2);
  player.client.input.x = 0;
  room.run(1.5);
  expect(player.mesh.count).toBe(crateCount);
  expect(positionOf(player.avatar).x).toBeGreaterThan(3);
  expect(room.disagreement()).toBeLessThan(1e-3);
}

test.for([0, 1000])('a client goes on with a new process, when the old one was %i epochs ahead', async (lead) => {
  const { room, crates, player } = await playedRoom();
  const epoch = readHeader(new BitReader(player.down.sent.at(-1))).epoch;
  const accept = vi.spyOn(Connection.prototype, 'accept');
  onTestFinished(() => accept.mockRestore());
  const restart = (firstEpoch) => {
    room.server.dispose();
    room.server = new NetServer(room.world, { controls, send: ({ down }, packet) => down.send(packet) });
    room.server.join(player, player.avatar);
    // Another process has a count of its own.
    accept.mockImplementationOnce(function (packet) {
      Object.assign(this, { epoch: firstEpoch }).accept(packet);
    });
  };
  if (lead > 0) restart(epoch + lead);
  room.run(2);
  crates[0].remove();
  restart(epoch);
  expectPlay(room, player, 2);
});

test('a new client takes over a connection that the server has kept', async () => {
  const { room, player } = await playedRoom();
  player.client.dispose();
  player.client = new NetClient(player.world, player.options);
  expectPlay(room, player, 3);
});

test('a client that confirms no removal is given a bounded number of bodies, until it does', () => {
  const [view, bodies] = [new ClientView(), { byBody: new Map(), membership: 0 }];
  const [data, pose, scale] = [new Uint8Array(0), [0, 0, 0, 0, 0, 0, 1], [1, 1, 1]];
  const counters = { version: 0, revision: 0, travel: 0, turning: 0, speed: 0 };
  let number = 0;
  const send = () => {
    const reader = new BitReader(view.write(0, { epoch: 1, number: ++number, interval: 1 }, bodies, undefined, 0, 1e6));
    readHeader(reader);
    return readStatePacket(reader, () => pose);
  };
  for (let round = 0; round < 20; round++) {
    for (const body of bodies.byBody.values()) body.isPresent = false;
    bodies.byBody = new Map(times(500, (id) => [id, { id, data, pose, scale, isPresent: true, ...counters }]));
    bodies.membership++;
    expect(send().removals.length).toBeLessThan(5000);
    view.confirm({ ack: ++number, earlierAcks: 0 });
  }
  send();
  view.confirm({ ack: number, earlierAcks: 0 });
  expect(send()).toMatchObject({ removals: [], descriptions: { length: 500 } });
});

test("an error in a step is logged once, or left to the Colyseus room's own handler", async () => {
  const log = vi.spyOn(console, 'error').mockImplementation(() => {});
  const world = await createWorld();
  onTestFinished(() => log.mockRestore() ?? world.dispose());
  let tick;
  const room = { onMessageBytes() {}, setSimulationInterval: (callback) => (tick = callback) };
  const apply = () => {
    throw new Error('A fault in the game.');
  };
  serveRoom(room, world, { controls: { input: {}, apply } }).join('client', world.addBody({ shape: cube }));
  times(10, () => tick(1001 * timestep));
  expect(world.stepCount).toBe(10);
  expect(log.mock.calls).toEqual([[expect.stringMatching(/^serveRoom/), new Error('A fault in the game.')]]);
  room.onUncaughtException = () => {};
  expect(() => tick(1001 * timestep)).toThrow('A fault in the game.');
});
