// What a bad link, or a client that does not keep to the rules, can do.
import { createWorld, EngineError } from '@engine/core';
import { followRoom, NetClient, NetServer, serveRoom } from '@engine/net';
import { createWorkerWorld } from '@engine/worker';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ControlScheme } from '../../packages/net/src/shared/controls.ts';
import { BitReader, seal } from '../../packages/net/src/wire/bits.ts';
import { writeInputPacket } from '../../packages/net/src/wire/input-packet.ts';
import { Signature } from '../../packages/net/src/wire/signature.ts';
import { readHeader } from '../../packages/net/src/wire/state-packet.ts';
import { controls, cube, lengthsDuring, perfect, positionOf, Room, seeded, times, timestep } from './support.js';

function quietWarnings() {
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  return warn;
}

/** Returns a copy of a packet that is cut off, lengthened, changed in a few bits, or noise. */
function spoil(packet, { between }) {
  const pick = (count) => Math.floor(between(0, count));
  const kind = pick(8);
  if (kind === 0) return packet.slice(0, pick(packet.length));
  if (kind === 1) return Uint8Array.from([...packet, ...times(1 + pick(40), () => pick(256))]);
  if (kind === 2) return Uint8Array.from(times(pick(300), () => pick(256)));
  const copy = packet.slice();
  for (const bit of new Set(times(1 + pick(4), () => pick(8 * copy.length)))) copy[bit >> 3] ^= 1 << (bit & 7);
  return copy;
}

/** Plays a short game, in which `meddle` is given each wire before each frame. */
async function play(meddle, kind = 'player') {
  const room = await Room.open();
  for (let i = 0; i < 12; i++) room.add('crate', [2 + (i % 4), 0.3 + Math.floor(i / 4), 0]);
  const player = await room.join(room.add(kind, [-2, 0, 0]));
  Object.assign(player.client.input, { x: 1, z: kind === 'car' ? 1 : 0 });
  room.run(3, () => meddle?.(player, room));
  return { room, player, hashes: [room.world.hash(), player.world.hash()] };
}

test('malformed, stale and repeated packets change nothing on either side, to the bit', async () => {
  const random = seeded(7);
  const arrived = new Map();
  let count = 0;
  const { hashes } = await play(({ up, down }, room) => {
    for (const wire of [up, down]) {
      if (!arrived.has(wire)) {
        const { deliver } = wire;
        arrived.set(wire, []);
        wire.deliver = (packet) => arrived.get(wire).push(packet) && deliver(packet);
        wire.inject = deliver;
      }
      const old = arrived.get(wire);
      // The server would take more than this for a flood, and ignore good packets with the bad.
      const amount = wire === down ? 20 : Number(room.world.stepCount % 2 === 0);
      for (let i = 0; i < amount && old.length > 0; i++, count++) {
        const repeated = old[Math.floor(random.between(0, old.length))];
        wire.inject(random.between(0, 1) < 0.3 ? repeated : spoil(wire.sent.at(-1), random));
      }
    }
  });
  expect(count).toBeGreaterThan(3000);
  expect(hashes).toEqual((await play()).hashes);
});

test.for(['player', 'car'])('nonsense with a right checksum breaks neither side: a %s', async (kind) => {
  quietWarnings();
  const random = seeded(11);
  const forged = (packet) => {
    const spoilt = spoil(packet, random);
    return spoilt.length < 4 ? spoilt : seal(spoilt);
  };
  const { room, player } = await play(({ up }) => up.sent.length > 0 && up.deliver(forged(up.sent.at(-1))), kind);
  expect(room.shared().every((body) => positionOf(body).length() < 100)).toBe(true);

  // A forged packet may be far in the future and make all later ones stale, so each round has a new client.
  const { world } = player;
  player.client.dispose();
  for (let round = 0; round < 60; round++) {
    const spawn = ({ id }) => (id === 14 ? room.add.call({ world }, kind, [0, 0, 0]) : world.addBody({ shape: cube }));
    const client = new NetClient(world, { controls, send() {}, spawn });
    for (const packet of player.down.sent.slice(0, 8)) {
      client.receive(random.between(0, 1) < 0.5 ? forged(packet) : packet);
      world.update(2 * timestep);
    }
    client.dispose();
    expect(world.bodyCount).toBe(1);
  }
});

/** Opens a room whose clients are plain objects, each of which keeps the epoch that it was last sent. */
const openForForgers = (options) =>
  Room.open({ send: (client, packet) => (client.epoch = readHeader(new BitReader(packet)).epoch), ...options });

/** Returns a function with which a client sends whatever inputs it likes. */
function forger(room, client) {
  const { fields } = new ControlScheme('', controls);
  const signature = new Signature(timestep, fields).value;
  return (packet) =>
    room.server.receive(
      client,
      writeInputPacket(signature, fields, { epoch: 0, ack: 0, earlierAcks: 0, ...client, ...packet }),
    );
}

test('a client that sends more inputs, or larger ones, goes no faster and moves nobody else', async () => {
  const room = await openForForgers();
  const [cheat, other] = [room.add('player', [0, 0, 0]), room.add('player', [0, 0, 5])];
  const client = {};
  room.server.join(client, cheat);
  room.server.join({}, other);
  const send = forger(room, client);
  let lastTick = 0;
  room.run(2, () => {
    for (let i = 0; i < 50; i++) {
      lastTick += 12;
      send({ lastTick, inputs: times(12, () => [Infinity, 0, 0]) });
    }
    forger(room, { ...client })({ lastTick, inputs: [[1, 1, 1]] });
  });
  expect(positionOf(cheat).x).toBeLessThanOrEqual(5 * 2);
  expect(positionOf(cheat).x).toBeGreaterThan(5 * 1.8);
  expect(positionOf(other).x).toBe(0);
});

test('an input that is not a number never reaches the game', async () => {
  const apply = vi.fn();
  const room = await openForForgers({ controls: { ...controls, apply } });
  const client = {};
  room.server.join(client, room.add('player', [0, 0, 0]));
  forger(room, client)({ lastTick: 0, inputs: [] });
  room.run(0.5, () => forger(room, client)({ lastTick: room.world.stepCount, inputs: [[Number.NaN, 1, 0]] }));
  expect(client.epoch).toBeGreaterThan(0);
  expect(new Set(apply.mock.calls.map(([, input]) => JSON.stringify(input)))).toEqual(
    new Set(['{"x":0,"z":0,"jump":false}']),
  );
});

test('of a flood, the server reads one packet for each step', async () => {
  const room = await openForForgers();
  const client = {};
  room.server.join(client);
  const open = vi.spyOn(Signature.prototype, 'open');
  onTestFinished(() => open.mockRestore());
  const send = forger(room, client);
  room.run(2, () => times(100, () => send({ lastTick: 1, inputs: [] })));
  const burst = 32;
  expect(open.mock.calls.length).toBe(burst + 119);
});

test('a client that confirms nothing is soon sent nothing but headers', async () => {
  const room = await Room.open();
  const ball = room.add('ball', [0, 1, 0]);
  const { up, down } = await room.join(undefined, perfect);
  room.run(0.5);
  up.conditions = { ...perfect, loss: 1 };
  const churn = () => room.add('crate', [9, 9, 9]).remove() ?? ball.setVelocity([1, 0, 0]);
  room.run(4, churn);
  expect(Math.max(...lengthsDuring(down, () => room.run(1, churn)))).toBeLessThan(16);
  up.conditions = perfect;
  ball.sleep();
  room.run(1.5);
  expect(room.disagreement()).toBeLessThan(1e-3);
});

test('a message that is not bytes is ignored, with one warning on each side', async () => {
  const warn = quietWarnings();
  const room = await Room.open();
  const { up, down } = await room.join(room.add('player', [0, 0, 0]));
  for (const wire of [up, down]) for (const message of ['text', { x: 1 }, [1], null, undefined]) wire.deliver(message);
  expect(warn.mock.calls).toEqual(times(2, () => [expect.stringMatching(/receive: .*Uint8Array/)]));
  room.run(1);
  expect(room.disagreement()).toBeLessThan(1e-3);
});

test("a late packet from a client's earlier stay does not cut off its input", async () => {
  const room = await Room.open();
  const earlier = await room.join(undefined, perfect);
  room.run(5);
  room.server.leave(earlier);
  const player = await room.join(room.add('player', [0, 0, 0]));
  player.up.deliver(earlier.up.sent.at(-1));
  room.run(1);
  player.client.input.x = 1;
  room.run(1);
  expect(positionOf(player.avatar).x).toBeGreaterThan(3);
});

test('a page that thaws after two minutes answers its backlog with a few packets', async () => {
  const room = await Room.open();
  const platform = room.add('platform', [0, 1, 0]);
  const player = await room.join(undefined, perfect);
  room.run(0.5);
  platform.setVelocity([0.1, 0, 0]);
  room.players.pop();
  room.run(120);
  // Colyseus would disconnect it at 240.
  expect(lengthsDuring(player.up, () => player.down.flush()).length).toBeLessThan(10);
  room.players.push(player);
  platform.setVelocity([0, 0, 0]);
  room.run(1);
  expect(room.disagreement()).toBeLessThan(1e-3);
});

test('a server that stalls for half a minute comes back to no flood', async () => {
  const room = await Room.open();
  const { world, up, client, avatar } = await room.join(room.add('player', [0, 0, 0]));
  room.run(1);
  expect(lengthsDuring(up, () => times(30 / timestep, () => world.update(timestep))).length).toBeLessThan(120);
  room.run(1);
  client.input.x = 1;
  room.run(1);
  expect(positionOf(avatar).x).toBeGreaterThan(3);
});

test('a client with other controls is ignored, with one warning', async () => {
  const warn = quietWarnings();
  const room = await Room.open();
  const { down } = await room.join(undefined, perfect, { controls: { ...controls, input: { x: [-9, 9] } } });
  room.run(1);
  expect(down.sent).toEqual([]);
  expect(warn.mock.calls).toEqual([[expect.stringMatching(/^NetServer.receive: .*controls.input/)]]);
});

test("an error in the game's code reaches the step's caller, and the rest goes on", async () => {
  const room = await Room.open();
  const circular = {};
  circular.self = circular;
  room.world.addBody({ shape: cube, position: [5, 1, 0], userData: circular });
  expect(() => room.run(0.1)).toThrow(/^NetServer: the data of body 2 is not JSON/);
  room.world.addBody({ shape: cube, position: [9, 1, 0], userData: 'x'.repeat(1000) });
  expect(() => room.run(0.1)).toThrow(/at most 1000 bytes/);

  for (const x of [0, 1, 2]) room.add('crate', [x, 0.25, 0]);
  const spawn = vi.fn(() => 'a mesh');
  await room.join(undefined, perfect, { spawn });
  expect(() => room.run(1)).toThrow(/^NetClient: the result of spawn must be a body/);
  room.run(1);
  expect(spawn).toHaveBeenCalledTimes(3);
});

test('misuse is refused with an error that names it, and leaves nothing behind in the world', async () => {
  const [world, other, inWorker] = [await createWorld(), await createWorld(), await createWorkerWorld()];
  onTestFinished(() => inWorker.dispose());
  const send = vi.fn();
  const spawn = () => undefined;
  const withInput = (input) => new NetServer(world, { send, controls: { input, apply() {} } });
  const server = new NetServer(other, { send() {} });
  const removed = other.addBody({ shape: cube });
  removed.remove();
  const room = { onMessageBytes() {}, setSimulationInterval() {}, onMessage() {}, sendBytes() {} };
  const mistakes = [
    [() => new NetServer({}, { send }), /^NetServer: world must be/],
    [() => new NetServer(inWorker, { send }), /^World.use/],
    [() => new NetServer(world), /options must be an object/],
    [() => new NetServer(world, {}), /send must be a function/],
    [() => new NetServer(world, { send, sendrate: 9 }), /Did you mean 'sendRate'/],
    [() => new NetServer(world, { send, sendRate: 0 }), /sendRate must be between 1 and 1000, but got 0/],
    [() => new NetServer(world, { send, bytesPerSecond: 100 }), /bytesPerSecond must be between 6000 and/],
    [() => new NetServer(world, { send, describe: 1 }), /describe must be a function/],
    [() => new NetServer(world, { send, controls: { input: {} } }), /controls.apply must be a function/],
    [() => withInput({ x: 1 }), /controls.input.x must be \[min, max\] or 'button'/],
    [() => withInput({ x: [1, 0] }), /controls.input.x\[1\] must be between 1 and/],
    [() => withInput(Object.fromEntries(times(33, (i) => [i, 'button']))), /at most 32/],
    [() => server.join('a', world.addBody({ shape: cube })), /avatar belongs to another world/],
    [() => server.join('a', removed), /has been removed/],
    [() => server.join('a', null), /avatar must be a body/],
    [() => new NetClient(world, { send }), /^NetClient: spawn must be a function/],
    [() => new NetClient(world, { send, spawn, remove: true }), /remove must be a function/],
    [() => new NetClient(inWorker, { send, spawn }), /^World.use/],
    [() => serveRoom({}, world), /^serveRoom: room.onMessageBytes must be a function/],
    [() => serveRoom(room, world, { send }), /'send' is not known/],
    [() => followRoom(Promise.resolve(room), world, { spawn }), /needs an await/],
    [() => other.dispose() ?? server.join('a'), /disposed of/],
  ];
  for (const [mistake, message] of mistakes) {
    expect(mistake).toThrow(EngineError);
    expect(mistake).toThrow(message);
  }
  for (let i = 0; i < 9; i++) world.fixedStep();
  expect(send).not.toHaveBeenCalled();
});
