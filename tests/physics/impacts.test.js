import { box, capsule, cylinder, plane, sphere } from '@engine/core';
import { Quaternion, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import {
  cube,
  emptyWorld,
  flooredWorld,
  g,
  positionOf,
  quaternionOf,
  run,
  seeded,
  spinOf,
  times,
  velocityOf,
  weightless,
} from './support.js';

function energyOf(body) {
  const principal = quaternionOf(body).multiply(body.getInertiaRotation(new Quaternion()));
  const spin = spinOf(body).applyQuaternion(principal.invert());
  const rotational = spin.multiply(spin).dot(body.getInertia(new Vector3())) / 2;
  return body.mass * (g * positionOf(body).y + velocityOf(body).lengthSq() / 2) + rotational;
}

/** Tilts gravity, which is the same as a slope that falls towards +x. */
async function slopeOf(degrees) {
  const angle = (degrees * Math.PI) / 180;
  const world = await emptyWorld({ gravity: [g * Math.sin(angle), -g * Math.cos(angle), 0] });
  world.addBody({ shape: plane() });
  return { world, sine: Math.sin(angle), cosine: Math.cos(angle) };
}

test.each([
  ['cylinders', cylinder(0.01, 1.5)],
  ['capsules', capsule(0.02, 1)],
  ['laths', box(0.03, 1.4, 0.01)],
])('thin %s that are tossed on a floor never have more energy than at first', async (_, shape) => {
  const world = await emptyWorld();
  world.addBody({ shape: plane() });
  const { direction, rotation } = seeded(31);
  const rods = times(60, (i) =>
    world.addBody({
      shape,
      position: [50 * i, 2, 0],
      quaternion: rotation(),
      velocity: direction().multiplyScalar(6),
      angularVelocity: direction().multiplyScalar(6),
    }),
  );
  const first = rods.map(energyOf);
  let most = 0;
  run(world, 4, () => {
    most = Math.max(most, ...rods.map((rod, i) => energyOf(rod) / first[i]));
  });
  expect(most).toBeLessThan(1.02);
});

test.each([3, 12, 40])('a cube that hits a floor squarely at %i m/s stops with no spin', async (speed) => {
  const { world } = await flooredWorld(weightless);
  const body = world.addBody({ shape: cube, position: [0, 1.77, 0], velocity: [0, -speed, 0] });
  run(world, 1);
  expect(spinOf(body).length()).toBeLessThan(0.005 * speed);
  expect(velocityOf(body).length()).toBeLessThan(0.005 * speed);
});

describe.each(['soft-step', 'xpbd'])('under %s, a table that lands on its four legs', (solver) => {
  const cases = [0.05, 1, 10].flatMap((size) => [0, 0.5].map((restitution) => [size, restitution]));
  test.each(cases)('at %f m and a restitution of %f leaves as one block would', async (size, restitution) => {
    const leg = box(0.06 * size, 0.7 * size, 0.06 * size);
    const colliders = [
      { shape: box(1.2 * size, 0.05 * size, 0.8 * size), offset: [0, 0.725 * size, 0] },
      ...times(4, (i) => ({ shape: leg, offset: [((i % 2) - 0.5) * size, 0.35 * size, (i < 2 ? 0.3 : -0.3) * size] })),
    ];
    for (const height of times(8, (i) => 0.3 + 0.083 * i)) {
      const { world } = await flooredWorld({ solver });
      const table = world.addBody({ colliders, restitution, position: [0, height, 0] });
      const speed = Math.sqrt(2 * g * height);
      run(world, speed / g + world.timestep);
      let top = 0;
      run(world, (0.6 * speed) / g, () => {
        top = Math.max(top, positionOf(table).y);
        expect((spinOf(table).length() * size) / 2).toBeLessThan(0.01 * speed);
        expect(velocityOf(table).setY(0).length()).toBeLessThan(0.01 * speed);
      });
      expect(top / height).toBeCloseTo(restitution ** 2, 2);
    }
  });
});

test.each([0.1, 1, 5])('a stool of %f m that falls while it stands on a board lands with no kick', async (size) => {
  const leg = box(0.05 * size, 0.45 * size, 0.05 * size);
  const colliders = [
    { shape: box(0.45 * size, 0.05 * size, 0.45 * size), offset: [0, 0.475 * size, 0] },
    ...times(4, (i) => ({
      shape: leg,
      offset: [(i % 2 ? 0.2 : -0.2) * size, 0.225 * size, (i < 2 ? 0.2 : -0.2) * size],
    })),
  ];
  for (const height of times(8, (i) => 0.3 + 0.11 * i)) {
    const { world } = await flooredWorld();
    world.addBody({ shape: box(1.2 * size, 0.05 * size, 0.8 * size), position: [0, height + 0.025 * size, 0] });
    const stool = world.addBody({ colliders, position: [0, height + 0.05 * size, 0] });
    const speed = Math.sqrt(2 * g * height);
    run(world, 1, () => expect(velocityOf(stool).setY(0).length()).toBeLessThan(0.01 * speed));
  }
});

test.each([1e-4, 4e-5])('a sheet %f m thick lands on the floor and not in it', async (thickness) => {
  for (const height of times(16, (i) => 0.03 + 0.02 * i)) {
    const { world } = await flooredWorld();
    const sheet = world.addBody({ shape: box(0.05, thickness, 0.05), position: [0, height, 0] });
    run(world, 0.6, () => expect(positionOf(sheet).y).toBeGreaterThan(thickness / 4));
  }
});

test.each([0.05, 0.4, 3])('a pool ball at %f m/s passes on (1 + e) / 2 of its speed', async (speed) => {
  const { world } = await flooredWorld();
  const ball = { shape: sphere(0.03), restitution: 0.9, friction: 0, rollingResistance: 0 };
  world.addBody({ ...ball, position: [-0.07, 0.03, 0], velocity: [speed, 0, 0] });
  const struck = world.addBody({ ...ball, position: [0, 0.03, 0] });
  run(world, 0.5);
  expect(velocityOf(struck).x / speed).toBeCloseTo(0.95, 2);
});

test.each([3, 7])('a blow passes along a row of %i elastic balls', async (count) => {
  const world = await emptyWorld(weightless);
  const ball = { shape: sphere(0.1), restitution: 1, friction: 0 };
  const first = world.addBody({ ...ball, position: [-0.5, 0, 0], velocity: [2, 0, 0] });
  const row = times(count, (i) => world.addBody({ ...ball, position: [0.2001 * i, 0, 0] }));
  run(world, 1);
  expect(velocityOf(row.at(-1)).x).toBeCloseTo(2, 2);
  for (const body of [first, ...row.slice(0, -1)]) expect(velocityOf(body).length()).toBeLessThan(0.01);
});

test('a bouncing ball comes to rest', async () => {
  const { world } = await flooredWorld();
  const ball = world.addBody({ shape: sphere(0.1), restitution: 0.8, position: [0, 1.1, 0] });
  // The bounces of an ideal ball end after sqrt(2 h / g) (1 + e) / (1 - e), which is 4.1 s.
  run(world, 5);
  expect(ball.isSleeping).toBe(true);
});

test('a spinning box slides down a slope that holds a still one', async () => {
  const { world } = await slopeOf(15);
  const [still, spinning] = [0, 30].map((spin) =>
    world.addBody({ shape: box(2, 1, 2), position: [0, 0.5, spin], angularVelocity: [0, spin, 0] }),
  );
  run(world, 1.5);
  expect(Math.abs(positionOf(still).x)).toBeLessThan(0.001);
  expect(positionOf(spinning).x).toBeGreaterThan(1);
});

test.each([
  [1, 0.01],
  [1, 0.5],
  [20, 0.004],
])('on a slope of %i°, a ball of radius %f rolls at 5/7 g (sin θ - μ cos θ)', async (degrees, radius) => {
  const { world, sine, cosine } = await slopeOf(degrees);
  const ball = world.addBody({ shape: sphere(radius), position: [0, radius, 0] });
  run(world, 4);
  const expected = 4 * (5 / 7) * g * (sine - ball.colliders[0].rollingResistance * cosine);
  expect(velocityOf(ball).x / expected).toBeCloseTo(1, 1);
  // Its spin, however fast, can be written back.
  expect(() => ball.setAngularVelocity(spinOf(ball))).not.toThrow();
});
