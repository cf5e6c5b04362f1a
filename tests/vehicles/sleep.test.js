// What wakes a vehicle, what keeps it awake, and how it starts again after being stopped.
import { box } from '@engine/core';
import { describe, expect, test } from 'vitest';
import {
  addModel,
  emptyWorld,
  g,
  models,
  placeOf,
  positionOf,
  run,
  runUntil,
  solvers,
  track,
  velocityOf,
} from './support.js';

const saloon = models.car;

describe.each(solvers)('with %s', (solver) => {
  async function parked() {
    const { world, ground } = await track({ solver });
    const car = addModel(world, saloon);
    car.handbrake = 1;
    runUntil(world, 3, () => car.body.isSleeping);
    return { world, ground, car };
  }

  test('a sleeping vehicle falls when it stops colliding with its ground', async () => {
    const { world, ground, car } = await parked();
    world.setCollisionEnabled(car.body, ground, false);
    run(world, 1);
    expect(velocityOf(car.body).y).toBeCloseTo(-g, 1);
  });

  test('a lift that rises through the floor takes a sleeping vehicle up by its wheels', async () => {
    const { world, car } = await parked();
    const lift = world.addBody({ type: 'kinematic', shape: box(4, 0.2, 6), position: [0, -1.1, 0] });
    lift.setVelocity([0, 0.5, 0]);
    run(world, 1.9, () => expect(car.body.isSleeping).toBe(true));
    run(world, 0.3);
    expect(car.wheels.map(({ ground }) => ground === lift)).toEqual([true, true, true, true]);
    run(world, 2);
    expect(placeOf(car).y - saloon.height).toBeCloseTo(positionOf(lift).y + 0.1, 1);
  });

  test('the slowest conveyor keeps carrying a vehicle', async () => {
    const { world, ground, car } = await parked();
    ground.colliders[0].setSurfaceVelocity([0, 0, 0.005]);
    run(world, 10);
    expect(placeOf(car).z).toBeCloseTo(0.05, 3);
  });

  test('a raft floats in the step in which a wheel wakes it', async () => {
    const world = await emptyWorld({ solver });
    world.addBody({ type: 'static', shape: box(50, 10, 50), position: [0, -5, 0], water: {} });
    const raft = world.addBody({ shape: box(10, 1, 10), density: 500 });
    runUntil(world, 10, () => raft.isSleeping);
    addModel(world, models.kart, { at: [0, 0.5, 0] });
    world.fixedStep();
    expect(raft.isSleeping).toBe(false);
    expect(velocityOf(raft).length()).toBeLessThan((models.kart.mass / raft.mass) * g * world.timestep * 2);
  });

  test('a vehicle still wakes with its raft after other bodies have moved', async () => {
    const { world } = await track({ solver });
    const raft = world.addBody({ shape: box(6, 0.5, 9), mass: 2400, position: [0, 0.25, 0] });
    const car = addModel(world, saloon, { at: [0, 0.5, 0] });
    addModel(world, saloon, { at: [20, 0, 0] }).throttle = 1;
    run(world, 3);
    expect(car.body.isSleeping).toBe(true);
    raft.wake();
    expect(car.body.isSleeping).toBe(false);
  });

  test.each([
    ['put to sleep', (body) => [body.sleep(), body.wake()]],
    ['disabled', (body) => [false, true].map((enabled) => Object.assign(body, { enabled }))],
  ])('a vehicle that is %s at speed starts again from rest', async (_, interrupt) => {
    const { world } = await track({ solver });
    const car = addModel(world, saloon, { speed: 50 });
    run(world, 0.3);
    interrupt(car.body);
    expect(car.wheels[0].spin).toBe(0);
    run(world, 1, () => expect(Math.abs(car.speed)).toBeLessThan(0.01));
  });
});

test('a vehicle that a joint has brought to a fault drives again once it is enabled', async () => {
  const { world } = await track({ solver: 'xpbd' });
  const car = addModel(world, saloon, { speed: 20 });
  const base = world.addBody({ shape: box(1, 1, 1), position: [3, 1, 0] });
  const rod = world.addJoint({ type: 'distance', body: car.body, base, anchor: [0, 1, 0], baseAnchor: [3, 1, 0.5] });
  Object.assign(rod, { spring: { hertz: 1000 }, length: 1e12 });
  runUntil(world, 1, () => !car.body.enabled);
  base.remove();
  car.body.setPosition([0, saloon.height, 0]);
  car.body.setQuaternion([0, 0, 0, 1]);
  car.body.enabled = true;
  run(world, 1);
  expect(Math.hypot(placeOf(car).x, placeOf(car).z)).toBeLessThan(0.01);
  car.throttle = 1;
  run(world, 1);
  expect(car.speed).toBeGreaterThan(0.5 * g);
});
