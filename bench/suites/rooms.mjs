// What a room of 500 props and 8 players costs a server, and each of its clients. The links have 100 ms each way. The
// time is the processor's, for stepping the world, reading the inputs and writing the packets. It leaves out sockets.

import { box, createWorld, cylinder, sphere } from '@engine/core';
import { NetClient, NetServer } from '@engine/net';
import { bestOf } from '../sample.mjs';
import { centred, grid } from '../scenes/parts.mjs';
import { cell, figure } from '../table.mjs';

const playerCount = 8;
const latencySteps = 6;
const [settlingSeconds, seconds] = [6, 10];
const side = 40;
const shapes = [box(0.6, 0.6, 0.6), box(0.6, 0.6, 0.6), cylinder(0.3, 0.6), sphere(0.3)];

const controls = {
  input: { x: [-1, 1], z: [-1, 1] },
  apply: (character, { x, z }) => character.setVelocity([5 * x, 0, 5 * z]),
};

const cases = {
  idle: { title: 'Nobody moves', walks: false },
  walking: { title: 'All run through the props', walks: true },
  blasts: { title: 'The same, with a blast every second', walks: true, blasts: true },
};

function cpuMs(work) {
  const before = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

async function createYard() {
  const world = await createWorld();
  world.addBody({ type: 'static', shape: box(side, 1, side), position: [0, -0.5, 0] });
  for (const at of [-side / 2, side / 2]) {
    world.addBody({ type: 'static', shape: box(1, 60, side), position: [at, 30, 0] });
    world.addBody({ type: 'static', shape: box(side, 60, 1), position: [0, 30, at] });
  }
  return world;
}

const make = (world, kind, position) =>
  kind === 'player'
    ? world.addCharacter({ radius: 0.3, height: 1.8, position, userData: kind })
    : world.addBody({ shape: shapes[kind], mass: 10, position, userData: kind });

async function addPlayer(server, avatar) {
  const world = await createYard();
  // Packets wait in these, by the step in which they arrive.
  const player = { world, up: new Map(), down: new Map(), now: 0, upBytes: 0, downBytes: 0 };
  player.client = new NetClient(world, {
    controls,
    spawn: ({ data, position }) => make(world, data, position),
    send(packet) {
      player.up.set(player.now + latencySteps, packet);
      player.upBytes += packet.length;
    },
  });
  server.join(player, avatar);
  return player;
}

function send(player, packet) {
  player.down.set(player.now + latencySteps, packet);
  player.downBytes += packet.length;
}

/** Sends a player round a circle of its own. */
function steer({ client }, index, time) {
  const angle = index + time * (0.4 + 0.05 * index) * (index % 2 ? 1 : -1);
  Object.assign(client.input, { x: Math.cos(angle), z: Math.sin(angle) });
}

async function measureCase({ walks, blasts }) {
  const world = await createYard();
  const server = new NetServer(world, { controls, send });
  const places = grid(25, 1, 20, (c, _, r) => [centred(c, 25, 1.5), 0.3, centred(r, 20, 1.8)]);
  for (const [i, position] of places.entries()) make(world, i % shapes.length, position);
  const players = [];
  for (let i = 0; i < playerCount; i++)
    players.push(await addPlayer(server, make(world, 'player', [centred(i, playerCount, 3), 0, 0])));

  const play = (duration) => {
    const total = { serverMs: 0, clientMs: 0, awake: 0 };
    for (const player of players) player.upBytes = player.downBytes = 0;
    for (let left = 60 * duration; left > 0; left--) {
      const now = world.stepCount;
      if (blasts && now % 60 === 0) {
        world.explode({ center: [10 * Math.cos(now), 0.1, 10 * Math.sin(now)], radius: 12, impulse: 250 });
      }
      for (const player of players) player.now = now;
      total.serverMs += cpuMs(() => {
        for (const player of players) if (player.up.has(now)) server.receive(player, player.up.get(now));
        world.fixedStep();
      });
      total.awake += world.awakeCount / 60;
      for (const [index, player] of players.entries()) {
        if (walks && now > 60) steer(player, index, now / 60);
        total.clientMs += cpuMs(() => {
          if (player.down.has(now)) player.client.receive(player.down.get(now));
          player.world.fixedStep();
        });
        for (const wire of [player.up, player.down]) wire.delete(now);
      }
    }
    const meanOf = (key) => players.reduce((sum, player) => sum + player[key], 0) / playerCount / duration;
    return {
      serverMs: total.serverMs / duration,
      frameMs: total.clientMs / playerCount / (60 * duration),
      awake: total.awake / duration,
      down: meanOf('downBytes'),
      up: meanOf('upBytes'),
      memory: world.stats.memoryBytes,
    };
  };
  play(settlingSeconds);
  return play(seconds);
}

export const measurements = Object.fromEntries(
  Object.entries(cases).map(([name, each]) => [`rooms-${name}`, () => measureCase(each)]),
);

export function run({ runs }) {
  const results = bestOf(runs, Object.fromEntries(Object.keys(cases).map((name) => [name, ['ours', `rooms-${name}`]])));
  const table = {
    title: `A room of 500 props and ${playerCount} players, best of ${runs}`,
    header: ['Play', 'Awake', 'Server, ms/s', 'Rooms a core', 'Down, B/s', 'Up, B/s', 'Client, ms a step', 'Wasm, MB'],
    rows: Object.entries(results).map(([name, result]) => [
      cases[name].title,
      cell(result, ({ awake }) => awake.toFixed(0)),
      ...[result.serverMs, 1000 / result.serverMs, result.down, result.up, result.frameMs, result.memory / 1e6].map(
        figure,
      ),
    ]),
  };
  return { results, tables: [table] };
}
