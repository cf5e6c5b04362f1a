import { box } from '@engine/core';
import { stateOf } from '@engine/core/internal';
import { NetServer } from '@engine/net';
import { Matrix4, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { checkWorld, teleport } from '../../packages/net/src/shared/body-access.ts';
import {
  controls,
  drawnOf,
  lengthsDuring,
  perfect,
  positionOf,
  quaternionOf,
  Room,
  rough,
  times,
  timestep,
  watch,
  weightless,
} from './support.js';

const addGrid = (room, count, y = 0.25) =>
  times(count, (i) => room.add('crate', [(i % 25) * 2 - 24, y, Math.floor(i / 25) * 2 + 3]));

test('bodies and instances come and go as on the server', async () => {
  const room = await Room.open();
  const { mesh, scene, copyOf, world } = await room.join();
  const crates = addGrid(room, 20, 2);
  const block = room.add('mesh', [0, 1, 0]);
  room.run(2);
  expect([mesh.count, scene.children.length]).toEqual([20, 1]);
  expect(scene.children[0].position.distanceTo(positionOf(block))).toBeLessThan(1e-3);
  const matrix = mesh.getMatrixAt(copyOf(crates[7]).instanceId, new Matrix4());
  expect(new Vector3().setFromMatrixPosition(matrix).distanceTo(positionOf(crates[7]))).toBeLessThan(1e-3);

  for (const body of [block, ...crates.slice(0, 12)]) body.remove();
  addGrid(room, 5, 4);
  room.runPastRest();
  expect([mesh.count, scene.children.length, world.bodyCount]).toEqual([13, 0, 14]);
  expect(room.disagreement()).toBeLessThan(1e-3);
});

test.for([1, 2, 3])(
  'under heavy loss, a churn of bodies leaves clients with just those that remain: seed %i',
  async (seed) => {
    const room = await Room.open({ seed });
    const player = await room.join(undefined, { latency: 0.1, jitter: 0.08, loss: 0.3 });
    const { between } = room.random;
    const alive = [];
    room.run(4, () => {
      alive.push(room.add('crate', [between(-40, 40), between(0.3, 2), between(-40, 40)]));
      const body = alive[Math.floor(between(0, alive.length))];
      const choice = between(0, 1);
      if (choice < 0.6) alive.splice(alive.indexOf(body), 1)[0].remove();
      else if (choice < 0.7) body.enabled = !body.enabled;
      else if (choice < 0.8) body.setPosition([between(-40, 40), 1, between(-40, 40)]);
    });
    room.runPastRest();
    room.run(1);
    expect(player.mesh.count).toBe(room.shared().length);
    expect(room.disagreement()).toBeLessThan(1e-3);
  },
);

test("the server is the authority: a client's own changes reach nobody", async () => {
  const room = await Room.open();
  const crate = room.add('crate', [0, 0.25, 0]);
  const [cheat, other] = [await room.join(room.add('player', [5, 0, 0])), await room.join()];
  room.run(2);
  const hash = room.world.hash();
  cheat.copyOf(crate).remove();
  cheat.client.avatar.setPosition([20, 0, 0]);
  room.run(2);
  expect(room.world.hash()).toBe(hash);
  expect(other.copyOf(crate)).toBeDefined();
  expect(drawnOf(cheat.client.avatar).x).toBeCloseTo(5, 3);
});

test('describe chooses what is shared, and by default scenery is not', async () => {
  const room = await Room.open({ describe: ({ userData }) => userData?.public });
  const seen = [];
  await room.join(undefined, perfect, { spawn: ({ data }) => void seen.push(data) });
  room.world.addBody({ shape: box(1, 1, 1), userData: { secret: 1, public: { name: 'wäll' } }, type: 'static' });
  room.world.addBody({ shape: box(1, 1, 1), userData: { secret: 2 }, position: [4, 1, 0] });
  room.run(0.5);
  expect(seen).toEqual([{ name: 'wäll' }]);
});

test('a change of scale, and a static body that comes loose, reach the clients', async () => {
  const room = await Room.open();
  const { copyOf } = await room.join();
  const crate = room.add('crate', [0, 0.25, 0]);
  const shelf = room.world.addBody({ type: 'static', shape: box(0.5, 0.5, 0.5), position: [4, 2, 0], userData: {} });
  room.run(1);
  expect(copyOf(shelf)).toBeUndefined();
  crate.setScale([2, 1, 3]);
  shelf.type = 'dynamic';
  room.runPastRest();
  expect(copyOf(crate).getScale()).toEqual({ x: 2, y: 1, z: 3 });
  expect(room.disagreement()).toBeLessThan(1e-3);
});

test.for([
  [0.05, 0],
  [3, 0],
  [300, 0],
  [3, 100_000],
])('a body at %f m/s, %i m out, is drawn at a steady pace over a rough link', async ([speed, far]) => {
  const room = await Room.open({ world: { ...weightless, sleep: false } });
  const ball = room.add('ball', [far, 50, far]);
  ball.setVelocity([speed, 0, 0]);
  ball.setAngularVelocity([0, 2, 0]);
  Object.assign(ball, { linearDamping: 0, angularDamping: 0 });
  const { copyOf } = await room.join();
  room.run(2);
  const seen = watch(copyOf(ball));
  let turn = quaternionOf(copyOf(ball));
  room.run(6, () => {
    seen();
    const now = quaternionOf(copyOf(ball));
    expect(now.angleTo(turn) / (2 * timestep)).toBeCloseTo(1, 0.5);
    turn = now;
  });
  for (const move of seen.moves) expect(move.x / (speed * timestep)).toBeCloseTo(1, 0.5);
  const lag = (positionOf(ball).x - drawnOf(copyOf(ball)).x) / speed;
  expect(lag).toBeLessThan(rough.latency + 0.2);
});

test("the wheels of another player's car roll and steer", async () => {
  const room = await Room.open();
  const car = room.add('car', [0, 0, 0]);
  const { made } = await room.join();
  Object.assign(car, { throttle: 0.1, steering: 0.3 });
  room.run(4);
  const [spin, steering] = [car.wheels[2].spin + car.wheels[3].spin, car.wheels[0].steering];
  room.run(0.25);
  const { wheels } = made.get(car.body.id);
  expect((wheels[2].spin + wheels[3].spin) / spin).toBeCloseTo(1, 1);
  expect(wheels[0].steering).toBeCloseTo(steering, 1);
});

test('a teleport is not drawn as a flight', async () => {
  const room = await Room.open();
  const crate = room.add('crate', [0, 0.25, 0]);
  const { copyOf } = await room.join();
  room.run(1);
  crate.setPosition([200, 0.25, 0]);
  const places = new Set();
  room.run(1, () => places.add(Math.round(drawnOf(copyOf(crate)).x * 100) / 100 + 0));
  expect([...places]).toEqual([0, 200]);
});

test.for([1, 7, 100, 500])(
  '%i moving bodies of 500 cost at most 10 bytes each, and sleepers nothing',
  async (count) => {
    const room = await Room.open({ world: weightless, bytesPerSecond: 1e6 });
    const { down } = await room.join();
    room.run(7);
    const [empty] = lengthsDuring(down, () => room.run(0.1));
    const crates = addGrid(room, 500, 2);
    room.run(2);
    expect(new Set(lengthsDuring(down, () => room.run(1)))).toEqual(new Set([empty]));
    expect(empty).toBeLessThan(16);

    for (const [i, crate] of crates.entries()) {
      if ((i + 1) % Math.floor(500 / count) !== 0) continue;
      crate.setVelocity([0, room.random.between(1, 50), 0]);
      crate.setAngularVelocity(room.random.direction().multiplyScalar(5));
    }
    room.run(0.1);
    for (const length of lengthsDuring(down, () => room.run(1))) {
      // The count of the motions takes one more byte from 128 on.
      expect(length - empty).toBeLessThanOrEqual(10 * count + (count >= 128 ? 1 : 0));
      expect(length - empty).toBeGreaterThan(8 * count);
    }
  },
);

test('under a budget, what is near and fast goes first, and nothing is left out for good', async () => {
  const room = await Room.open({ world: weightless, bytesPerSecond: 8000 });
  const groups = Object.entries({ nearFast: [6, 8], nearSlow: [6, 0.3], farFast: [150, 8], farSlow: [150, 0.3] });
  const player = await room.join(room.add('player', [0, 0, 0]), perfect);
  const swarms = groups.map(([, [distance]], group) =>
    times(25, (i) => room.add('ball', [distance, 2 + 0.1 * i, group], { size: 0.05 })),
  );
  room.run(2);
  const lags = swarms.map(() => 0);
  const lengths = lengthsDuring(player.down, () =>
    room.run(4, () => {
      for (const [group, [, [, speed]]] of groups.entries()) {
        // Each goes round a small circle, so that it stays as near as it was.
        const angle = 2 * room.time;
        for (const ball of swarms[group]) {
          ball.setVelocity([speed * Math.cos(angle), 0, speed * Math.sin(angle)]);
          lags[group] += drawnOf(player.copyOf(ball)).distanceTo(positionOf(ball)) / speed / (25 * 240);
        }
      }
    }),
  );
  expect(Math.max(...lengths)).toBeLessThanOrEqual(400);
  const [nearFast, nearSlow, farFast, farSlow] = lags;
  expect(nearFast).toBeLessThan(0.25);
  expect(nearFast).toBeLessThan(Math.min(nearSlow, farFast));
  expect(Math.max(nearSlow, farFast)).toBeLessThan(farSlow);

  for (const ball of swarms.flat()) ball.setVelocity([0, 0, 0]);
  room.run(4);
  expect(room.disagreement()).toBeLessThan(1e-3);
});

test('a body that most packets leave out still moves in every frame', async () => {
  const room = await Room.open({ world: weightless, bytesPerSecond: 6000 });
  const crates = addGrid(room, 200, 2);
  const { copyOf } = await room.join(undefined, perfect);
  room.run(2);
  for (const crate of crates) crate.setVelocity([0, 1, 0]);
  room.run(4);
  const seen = watch(copyOf(crates[199]));
  room.run(2, seen);
  for (const { y } of seen.moves) expect(y / timestep).toBeGreaterThan(0.4);
  for (const { y } of seen.moves) expect(y / timestep).toBeLessThan(2.1);
});

test('a late joiner gets the present state, and nothing of the past', async () => {
  const room = await Room.open();
  const crates = addGrid(room, 500);
  await room.join();
  room.run(0.5);
  room.world.explode({ center: [0, 0, 10], radius: 8, impulse: 100 });
  for (const crate of crates.slice(0, 30)) crate.remove();
  room.runPastRest();
  const late = await room.join();
  // That is time for a description to be lost twice.
  room.run(1.5);
  expect(late.made.size).toBe(470);
  expect(room.disagreement()).toBeLessThan(1e-3);
});

test.for([0, 255])('a client that joins afresh loses what went while it was away and %i others came', async (count) => {
  const room = await Room.open();
  const crates = addGrid(room, 10);
  const player = await room.join();
  room.run(1);
  room.server.leave(player);
  crates[0].remove();
  for (let other = 0; other < count; other++) room.server.join(other) ?? room.server.leave(other);
  room.run(1);
  room.server.join(player);
  room.run(1);
  expect(player.mesh.count).toBe(9);
  expect(room.disagreement()).toBeLessThan(1e-3);
  player.client.dispose();
  expect(player.world.bodyCount).toBe(1);
});

test('a client goes on with a new server on the same connection', async () => {
  const room = await Room.open();
  const [crate] = addGrid(room, 3);
  const player = await room.join(room.add('player', [0, 0, 0]));
  room.run(5);
  room.server.dispose();
  crate.remove();
  room.server = new NetServer(room.world, { controls, send: ({ down }, packet) => down.send(packet) });
  room.server.join(player, player.avatar);
  player.client.input.x = 1;
  room.run(1.5);
  player.client.input.x = 0;
  room.run(1.5);
  expect(player.mesh.count).toBe(2);
  expect(positionOf(player.avatar).x).toBeGreaterThan(3);
  expect(room.disagreement()).toBeLessThan(1e-3);
});

test('removals do not wait for each other to be confirmed', async () => {
  const room = await Room.open({ world: weightless, bytesPerSecond: 6000 });
  const crates = addGrid(room, 300, 2);
  const { mesh } = await room.join(undefined, { ...rough, loss: 0 });
  room.run(3);
  expect(mesh.count).toBe(300);
  for (const crate of crates) crate.remove();
  // They take two bytes each, in half of each packet of 300.
  room.run(0.6);
  expect(mesh.count).toBe(0);
});

test('a body that is disabled for a moment is never shown twice', async () => {
  const room = await Room.open();
  const [crate] = addGrid(room, 1);
  const { mesh } = await room.join(undefined, perfect);
  room.run(1);
  const counts = [];
  for (const enabled of [false, true]) {
    crate.enabled = enabled;
    room.run(enabled ? 1 : 0.05, () => counts.push(mesh.count));
  }
  expect([Math.max(...counts), mesh.count]).toEqual([1, 1]);
});

test('a body that has drifted beyond where one can be added reaches a late joiner', async () => {
  const room = await Room.open({ world: weightless });
  const ball = room.add('ball', [1e7, 5, 0]);
  ball.setVelocity([1, 0, 0]);
  room.run(0.5);
  ball.sleep();
  await room.join();
  room.run(1);
  expect(positionOf(ball).x).toBeGreaterThan(1e7);
  expect(room.disagreement()).toBeLessThan(1e-3);
});

test('the driver of a vehicle whose state fills the budget is still sent other bodies', async () => {
  const room = await Room.open({ bytesPerSecond: 6000 });
  const body = room.world.addBody({
    shape: box(2, 0.5, 9),
    position: [-40, 1, 0],
    mass: 9000,
    userData: { kind: 'mesh' },
  });
  const wheels = times(16, (i) => ({ position: [i % 2 ? -41 : -39, 0.4, (i >> 1) - 3.5], radius: 0.4 }));
  const { client, mesh, down } = await room.join(room.world.addVehicle({ body, wheels }));
  Object.assign(client.input, { x: 0.2, z: 0.3 });
  room.run(1);
  addGrid(room, 10);
  expect(Math.min(...lengthsDuring(down, () => room.run(2)))).toBeGreaterThan(300);
  expect(mesh.count).toBe(10);
});

test('a hidden tab lets go of its controls, and catches up when it is shown', async () => {
  const room = await Room.open();
  const avatar = room.add('player', [0, 0, 0]);
  const player = await room.join(avatar);
  const ball = room.add('ball', [0, 0.25, 9]);
  room.run(1);
  player.client.input.x = 1;
  room.run(0.5);
  player.isHidden = true;
  room.run(8, () => ball.setVelocity([1, 0, 0]));
  expect(positionOf(avatar).x).toBeLessThan(5 * 0.8);
  ball.sleep();
  Object.assign(player, { isHidden: false }).client.input.x = 0;
  room.run(1.5);
  expect(room.disagreement()).toBeLessThan(1e-3);
});

test("clients follow a restore of the server's world", async () => {
  const room = await Room.open();
  const [first] = addGrid(room, 3);
  const player = await room.join();
  room.run(1);
  const snapshot = room.world.snapshot();
  first.remove();
  room.add('ball', [0, 1, 0]);
  room.run(1);
  room.world.restore(snapshot);
  room.runPastRest();
  expect([player.mesh.count, player.world.bodyCount]).toEqual([3, 4]);
  expect(room.disagreement()).toBeLessThan(1e-3);
});

test('static bodies that come loose together all reach the clients', async () => {
  const room = await Room.open();
  const { mesh } = await room.join();
  const shape = box(0.5, 0.5, 0.5);
  const shelves = times(3, (x) => room.world.addBody({ type: 'static', shape, position: [x, 2, 0], userData: {} }));
  room.run(1);
  for (const shelf of shelves) shelf.type = 'dynamic';
  room.run(1);
  expect(mesh.count).toBe(3);
});

test("a body that falls out of a packet's range leaves the clients, and the others go on", async () => {
  const room = await Room.open();
  const [fallen, crate] = addGrid(room, 2);
  const early = await room.join();
  room.run(1);
  const core = checkWorld('test', room.world);
  teleport(core, stateOf(core, 'test', 'body', fallen).bodyIndex, [0, -3e9, 0, 0, 0, 0, 1]);
  crate.setPosition([5, 0.25, 5]);
  const late = await room.join();
  room.run(2);
  for (const { copyOf } of [early, late]) {
    expect(copyOf(fallen)).toBeUndefined();
    expect(drawnOf(copyOf(crate)).distanceTo(positionOf(crate))).toBeLessThan(1e-3);
  }
});
