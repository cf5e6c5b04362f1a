// Every link here has 100 ms each way, jitter and 5% loss.
import { box, sphere } from '@engine/core';
import { describe, expect, test, vi } from 'vitest';
import { controls, drawnOf, positionOf, Room, times, timestep, watch } from './support.js';

const seeds = times(process.env.ENGINE_LONG ? 12 : 2, (i) => i + 1);
/** A walker's move in one frame, in metres. */
const stride = 5 * timestep;

async function soloRoom(kind, options) {
  const room = await Room.open(options);
  const avatar = room.add(kind, [0, 0, 0]);
  const player = await room.join(avatar);
  room.run(2);
  return { room, avatar, player, input: player.client.input, own: player.client.avatar };
}

describe('input shows in the next frame', () => {
  test('for a character', async () => {
    const { room, avatar, input, own } = await soloRoom('player');
    Object.assign(input, { x: 1, jump: true });
    room.run(timestep);
    expect(positionOf(own).x).toBeCloseTo(stride, 3);
    expect(own.body.object.position.x).toBeGreaterThan(0.09 * stride);
    expect(own.isGrounded).toBe(false);
    expect(positionOf(avatar).x).toBe(0);
  });

  test('for a car', async () => {
    const { room, avatar, input, own } = await soloRoom('car');
    input.z = 1;
    room.run(timestep);
    expect(own.speed).toBeGreaterThan(0.01);
    expect(avatar.speed).toBe(0);
  });
});

test.for(seeds)('a walk with turns and jumps is drawn as it is with no network: seed %i', async (seed) => {
  const { room, input, own } = await soloRoom('player', { seed });
  const offline = await Room.open();
  const twin = offline.add('player', [0, 0, 0]);
  offline.run(1);
  const [seen, seenOffline] = [watch(own), watch(twin)];
  offline.world.update(room.players[0].world.alpha * timestep);
  let frame = 0;
  room.run(8, () => {
    offline.world.update(timestep);
    seen();
    seenOffline();
    Object.assign(input, { x: Math.cos(frame / 30), z: Math.sin(frame / 30), jump: ++frame % 90 === 0 });
    controls.apply(twin, input);
  });
  // A late input makes the server repeat a step, so a landing may come a frame sooner. The pace over the ground may not.
  for (const [i, move] of seen.moves.entries()) {
    expect(move.clone().sub(seenOffline.moves[i]).setY(0).length()).toBeLessThan(stride / 4);
    expect(Math.abs(move.y)).toBeLessThan(1.25 * stride);
  }
  expect(seen.moves.filter(({ y }) => y > 0.01).length).toBeGreaterThan(100);
});

describe.for(seeds)('what the client could not foresee is corrected with no jump: seed %i', (seed) => {
  test('a character walks into a wall that only the server has', async () => {
    const { room, input, own, avatar } = await soloRoom('player', { seed });
    room.world.addBody({ type: 'static', shape: box(1, 3, 9), position: [5, 1, 0] });
    input.x = 1;
    room.run(0.3);
    const seen = watch(own);
    room.run(1.5, seen);
    input.x = 0;
    // With no smoothing, the first correction alone would be a jolt of three strides.
    expect(seen.worstJolt()).toBeLessThan(stride);
    room.run(0.2);
    room.runPastRest();
    expect(positionOf(avatar).x).toBeCloseTo(4.2, 1);
    expect(room.disagreement()).toBeLessThan(1e-3);
  });

  test('a car is knocked sideways on the server', async () => {
    const { room, input, own, avatar } = await soloRoom('car', { seed });
    Object.assign(input, { z: 1, x: 0.2 });
    room.run(2);
    const [drawn, simulated] = [watch(own), watch(own.body, positionOf)];
    avatar.body.applyImpulse([4 * avatar.body.mass, 0, 0], positionOf(avatar.body).add({ x: 0, y: 0, z: 1 }));
    room.run(1.5, () => drawn() ?? simulated());
    // The client hears of it when the car has gone most of a metre, and spreads that over many frames.
    expect(simulated.worstJolt()).toBeGreaterThan(0.5);
    expect(drawn.worstJolt()).toBeLessThan(simulated.worstJolt() / 6);
    Object.assign(input, { z: 0, jump: true });
    room.runPastRest();
    expect(room.disagreement()).toBeLessThan(1e-3);
  });
});

test.for(['player', 'car'])('a %s that meets nothing is predicted so well that few packets roll back', async (kind) => {
  const { room, input, player } = await soloRoom(kind);
  const restore = vi.spyOn(player.world, 'restore');
  Object.assign(input, { x: 0.3, z: 1 });
  room.run(5);
  expect(restore.mock.calls.length).toBeLessThan(25);
});

test.for(seeds)('players barge through props, and all agree to 1 mm within a second of rest: seed %i', async (seed) => {
  const room = await Room.open({ seed });
  const { between } = room.random;
  const crates = times(60, (i) =>
    room.add('crate', [(i % 6) - 2.5, 0.25 + 0.5 * Math.floor(i / 30), (Math.floor(i / 6) % 5) - 2]),
  );
  const places = crates.map(positionOf);
  const walkers = [await room.join(room.add('player', [-5, 0, 0.3])), await room.join(room.add('player', [5, 0, 1.2]))];
  const driver = await room.join(room.add('car', [0, 0, -9]));
  room.run(1.5);
  driver.client.input.z = 1;
  for (let turn = 0; turn < 6; turn++) {
    for (const [i, { client }] of walkers.entries())
      Object.assign(client.input, { x: i ? -0.7 : 0.7, z: between(-0.5, 0.5), jump: between(0, 1) < 0.2 });
    room.run(0.5);
  }
  for (const { client } of walkers) Object.assign(client.input, { x: 0, z: 0, jump: false });
  Object.assign(driver.client.input, { z: 0, jump: true });
  room.runPastRest();
  expect(crates.filter((crate, i) => positionOf(crate).distanceTo(places[i]) > 0.5).length).toBeGreaterThan(15);
  expect(room.disagreement()).toBeLessThan(1e-3);
});

test.for(['player', 'car'])('a %s pushes a light prop at once, and is not stopped by it', async (kind) => {
  const { room, input, own, player } = await soloRoom(kind);
  const crate = room.add('crate', [0, 0.4, kind === 'car' ? 15 : 3], { size: 0.8 });
  room.run(1);
  input.z = kind === 'car' ? 1 : 0.5;
  room.run(0.5);
  const start = positionOf(crate).z;
  const seen = watch(own);
  while (drawnOf(player.copyOf(crate)).z < start + 0.05) room.run(timestep, seen);
  expect(positionOf(crate).z).toBeCloseTo(start, 3);
  room.run(0.5, seen);
  for (const move of seen.moves) expect(move.z).toBeGreaterThan(seen.moves[0].z / 2);
});

test.for(seeds)('a character stays where it stands on a platform, from its start: seed %i', async (seed) => {
  const room = await Room.open({ seed });
  const platform = room.add('platform', [0, 0.5, 0]);
  const player = await room.join(room.add('player', [0, 0.6, 0]));
  room.run(1);
  platform.setVelocity([3, 0.5, 0]);
  room.run(5, () => {
    const offset = drawnOf(player.client.avatar).sub(drawnOf(player.copyOf(platform)));
    expect(Math.hypot(offset.x, offset.y - 0.1, offset.z)).toBeLessThan(0.03);
  });
  platform.setVelocity([0, 0, 0]);
  room.runPastRest();
  expect(room.disagreement()).toBeLessThan(1e-3);
});

test('a respawn is a cut, and a player can change from a character to a car', async () => {
  const { room, avatar, player, own, input } = await soloRoom('player');
  avatar.setPosition([50, 0, 0]);
  const places = new Set();
  room.run(1, () => places.add(Math.round(drawnOf(own).x) + 0));
  expect([...places]).toEqual([0, 50]);

  const car = room.add('car', [0, 0, 0]);
  room.server.join(player, car);
  room.run(1);
  input.z = 1;
  room.run(2);
  expect(player.client.avatar.speed).toBeGreaterThan(car.speed);
  expect(car.speed).toBeGreaterThan(3);
  expect(room.server.leave(player)).toBe(car);
  expect(car.throttle).toBe(0);
});

test('a client that has watched for a while gets its sleeping avatar back', async () => {
  const { room, avatar, player, own } = await soloRoom('player');
  for (const given of [undefined, avatar]) {
    room.server.join(player, given);
    room.run(1);
    expect(player.client.avatar).toBe(given && own);
  }
});

test("a rollback leaves the rest of the client's world alone", async () => {
  const { room, avatar, player } = await soloRoom('player');
  const { world } = player;
  const restore = vi.spyOn(world, 'restore');
  const offline = await Room.open();
  const [stones, landings] = [[], [0, 0]];
  for (const [i, each] of [world, offline.world].entries()) {
    stones.push(each.addBody({ shape: sphere(0.1), position: [9, 3, 9], restitution: 0.5 }));
    stones[i].on('contactBegin', () => landings[i]++);
  }
  const steps = world.stepCount;
  room.run(2, () => {
    offline.run(timestep);
    avatar.body.applyImpulse([40, 0, 0]);
    expect(positionOf(stones[0])).toEqual(positionOf(stones[1]));
  });
  expect(restore.mock.calls.length).toBeGreaterThan(10);
  expect([landings[0], world.stepCount - steps]).toEqual([landings[1], 120]);
});

test('it works in centimetres', async () => {
  const room = await Room.open({ world: { unitsPerMetre: 100 } });
  const crate = room.add('crate', [200, 40, 0], { units: 100, size: 80 });
  const { client } = await room.join(room.add('player', [0, 0, 0], { units: 100 }));
  room.run(1);
  client.input.x = 0.5;
  room.run(1.5);
  client.input.x = 0;
  room.runPastRest();
  expect(positionOf(crate).x).toBeGreaterThan(300);
  expect(room.disagreement()).toBeLessThan(1e-3);
});
