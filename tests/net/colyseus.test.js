// The example's server, as real processes on loopback, with clients in this one.
import { RedisPresence } from '@colyseus/redis-presence';
import { Client } from '@colyseus/sdk';
import { createWorld, loadWorld } from '@engine/core';
import { followRoom } from '@engine/net';
import { Timer } from 'three';
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { addLevel, addProp, controls, walker } from '../../examples/multiplayer/game.ts';
import { useTool } from '../../scripts/lib/tools.mjs';
import { buildMultiplayer } from '../../scripts/multiplayer.mjs';
import { positionOf } from '../physics/support.js';
import { startExample, startRedis } from './processes.js';

const propCount = 94;
const until = (check) => vi.waitFor(check, { timeout: 60_000, interval: 50 });

let script;
beforeAll(async () => {
  script = await buildMultiplayer('multiplayer-test');
  await useTool('redis');
}, 600_000);

/** Joins the yard through a server, and steps a world in real time until the test ends. */
async function join({ url }) {
  const world = await createWorld();
  addLevel(world);
  const room = await new Client(url).joinOrCreate('yard');
  room.reconnection.enabled = false;
  const [props, players] = [new Map(), []];
  const client = followRoom(room, world, {
    controls,
    spawn({ id, data: { kind }, position }) {
      if (kind !== 'player') return props.set(id, addProp(world, kind, position)).get(id);
      players.push(world.addCharacter({ ...walker, position }));
      return players.at(-1);
    },
  });
  const clock = new Timer();
  const timer = setInterval(() => world.update(clock.update().getDelta()), 16);
  onTestFinished(() => {
    clearInterval(timer);
    room.connection.close();
    world.dispose();
  });
  await until(() => expect([props.size, Boolean(client.avatar)]).toEqual([propCount, true]));
  return { room, client, props, players };
}

const placesOf = ({ props }) => new Map([...props].map(([id, body]) => [id, positionOf(body)]));
const distancesBetween = (a, b) => [...a].map(([id, place]) => place.distanceTo(b.get(id)));

test('two processes share a room through Redis, and it goes on from its save when one is killed', async () => {
  const redisUrl = await startRedis();
  const redis = ['--redis', redisUrl];
  const servers = await Promise.all([startExample(script, redis), startExample(script, redis)]);
  const alice = await join(servers[0]);
  // Colyseus may open the room in either process.
  const [first, second] = alice.room.connection.url.includes(servers[0].address) ? servers : servers.reverse();
  // Colyseus hands on any value that is sent under the name of the bytes' message. It must not end the process.
  alice.room.send('_$b~p', { not: 'bytes' });

  // Bob asks the second process, which has no room, and is seated in the first.
  const bob = await join(second);
  expect(bob.room.roomId).toBe(alice.room.roomId);
  expect(bob.room.connection.url).toContain(first.address);

  // Alice walks through a wall of crates, and Bob sees it.
  const start = placesOf(bob);
  alice.client.input.z = -1;
  await until(() =>
    expect(distancesBetween(start, placesOf(bob)).filter((way) => way > 0.5).length).toBeGreaterThan(2),
  );
  alice.client.input.z = 0;
  const aliceSeenByBob = bob.players.find((player) => player !== bob.client.avatar);
  await until(() => {
    expect([...alice.props.values(), ...bob.props.values()].every((body) => body.isSleeping)).toBe(true);
    expect(Math.max(...distancesBetween(placesOf(alice), placesOf(bob)))).toBeLessThan(1e-3);
    expect(positionOf(aliceSeenByBob).distanceTo(positionOf(alice.client.avatar))).toBeLessThan(1e-3);
  });

  // Once the save has the fallen wall, the room's process is killed, with no chance to save again.
  const fallen = placesOf(bob);
  const presence = new RedisPresence(redisUrl);
  await until(async () => {
    const saved = await loadWorld(Buffer.from(await presence.get('save:yard'), 'base64'));
    const props = [...fallen.keys()].map((id) => [id, saved.bodyById(id)]);
    const distances = distancesBetween(fallen, placesOf({ props }));
    saved.dispose();
    expect(Math.max(...distances)).toBeLessThan(1e-3);
  }).finally(() => presence.shutdown());
  await first.kill();

  const carol = await join(second);
  expect(carol.room.roomId).not.toBe(alice.room.roomId);
  expect(carol.room.connection.url).toContain(second.address);
  expect(carol.players).toHaveLength(1);
  // What leant on Alice may have fallen since she went.
  const resumed = placesOf(carol);
  const moved = [...fallen].filter(([id, place]) => place.distanceTo(start.get(id)) > 0.5);
  expect(distancesBetween(moved, resumed).filter((way) => way < 1e-3).length).toBeGreaterThan(moved.length / 2);
  const arrival = positionOf(carol.client.avatar);
  carol.client.input.x = 1;
  await until(() => expect(positionOf(carol.client.avatar).x).toBeGreaterThan(arrival.x + 3));
});
