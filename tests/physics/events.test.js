import { box, plane, sphere } from '@engine/core';
import { Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { addStack, cube, emptyWorld, flooredWorld, g, namesOf, record, run, times, weightless } from './support.js';

const ball = sphere(0.5);
const visitOf = (sensor, body) => ['sensorEnter', 'sensorExit'].map((name) => ({ name, sensor, body }));

describe.each([
  ['a ball', { shape: ball }],
  ['a cube', { shape: cube }],
  ['a small ball', { shape: sphere(0.05), offset: [0, -0.45, 0] }],
  ['a compound', { colliders: [-1, 1].map((x) => ({ shape: cube, offset: [x / 2, 0, 0] })) }],
])('%s of 1 kg', (_, options) => {
  test.each([1, 0.3, ...times(8, (i) => 0.9 + i / 100)])('dropped from %f m reports one blow', async (height) => {
    const { world, floor } = await flooredWorld();
    const body = world.addBody({ ...options, mass: 1, position: [3, 0.5 + height, 0] });
    const events = record(world, 'contactBegin', 'contactEnd');
    run(world, 3);
    expect(namesOf(events)).toEqual(['contactBegin']);

    const [{ bodyA, bodyB, point, normal, speed, impulse }] = events;
    const exact = Math.sqrt(2 * g * height);
    // The blow is known to within the step that it falls in, and its impulse includes the weight over that time.
    const stepOfGravity = g * world.timestep;
    expect(new Set([bodyA, bodyB])).toEqual(new Set([floor, body]));
    expect(Math.abs(speed - exact)).toBeLessThan(1.2 * stepOfGravity);
    expect(Math.abs(impulse - exact)).toBeLessThan(2.2 * stepOfGravity);
    expect(normal.y).toBeCloseTo(bodyA === floor ? 1 : -1, 4);
    expect(Math.abs(point.y)).toBeLessThan(0.08);
    expect(Math.abs(point.x - 3)).toBeLessThan(0.6);
  });
});

test('each bounce begins and ends', async () => {
  const { world } = await flooredWorld();
  world.addBody({ shape: ball, mass: 1, restitution: 0.5, position: [0, 4.5, 0] });
  const events = record(world, 'contactBegin', 'contactEnd');
  run(world, 2);
  expect(namesOf(events)).toEqual(['contactBegin', 'contactEnd', 'contactBegin', 'contactEnd']);
  expect(events[0].impulse / events[0].speed).toBeCloseTo(1.5, 1);
});

test('a near miss is no contact', async () => {
  const world = await emptyWorld(weightless);
  world.addBody({ type: 'static', shape: plane() });
  world.addBody({ shape: cube, position: [0, 0.51, 0], velocity: [1, 0, 0] });
  const events = record(world, 'contactBegin');
  run(world, 1);
  expect(events).toEqual([]);
});

test('a late listener hears only what happens from then on, sleep and waking being no news', async () => {
  const { world } = await flooredWorld();
  const stack = addStack(world, 3);
  run(world, 0.3);
  const events = record(world, 'contactBegin', 'contactEnd');
  run(world, 2);
  stack[0].wake();
  run(world, 2);
  expect(events).toEqual([]);
  stack[2].remove();
  world.fixedStep();
  expect(namesOf(events)).toEqual(['contactEnd']);
});

test("a body's contacts bear its weight", async () => {
  const { world, floor } = await flooredWorld();
  const [lower, upper] = addStack(world, 2);
  run(world, 2);
  const contacts = lower.getContacts();
  const withBody = (other) => contacts.find(({ bodyB }) => bodyB === other);
  expect(contacts).toHaveLength(2);
  expect(withBody(floor).impulse).toBeCloseTo(20 * g * world.timestep, 2);
  expect(withBody(upper).impulse).toBeCloseTo(10 * g * world.timestep, 2);
  expect(new Vector3().copy(withBody(upper).normal).distanceTo(new Vector3(0, 1, 0))).toBeLessThan(1e-3);
});

describe('a sensor', () => {
  async function zone(options) {
    const world = await emptyWorld(weightless);
    const events = record(world, 'sensorEnter', 'sensorExit', 'contactBegin', 'wake');
    const sensor = world.addBody({ type: 'static', shape: box(2, 2, 2), sensor: true, ...options });
    return { world, sensor, events };
  }

  test.each(['dynamic', 'kinematic'])('sees a %s body come and go', async (type) => {
    const { world, sensor, events } = await zone();
    const body = world.addBody({ type, shape: ball, position: [-3, 0, 0], velocity: [1, 0, 0] });
    const moments = [];
    run(world, 6, () => events.length > moments.length && moments.push(world.stepCount / 60));
    expect(events.map(({ sensorCollider, collider, ...rest }) => rest)).toEqual(visitOf(sensor, body));
    expect(moments[0]).toBeCloseTo(1.5, 1);
    expect(moments[1]).toBeCloseTo(4.5, 1);
  });

  test('keeps a body that falls asleep in it', async () => {
    const { world, events } = await zone();
    const body = world.addBody({ shape: ball });
    run(world, 2);
    expect(body.isSleeping).toBe(true);
    expect(namesOf(events)).toEqual(['sensorEnter']);
  });

  test.each([
    ['the body is removed', ({ body }) => body.remove()],
    ['it is removed', ({ sensor }) => sensor.remove()],
    ['it is moved', ({ sensor }) => sensor.setPosition([9, 0, 0])],
    ['it stops looking', ({ sensor }) => Object.assign(sensor.colliders[0], { collidesWith: [] })],
  ])('finds a sleeper, and loses it when %s, without waking it', async (_, change) => {
    const { world, sensor, events } = await zone();
    const body = world.addBody({ shape: ball, asleep: true });
    world.fixedStep();
    change({ body, sensor });
    run(world, 0.1);
    expect(events.map(({ sensorCollider, collider, ...rest }) => rest)).toEqual(visitOf(sensor, body));
  });

  test('that moves passes over sleepers and scenery', async () => {
    const { world, events } = await zone({ type: 'kinematic', velocity: [3, 0, 0] });
    const sleeper = world.addBody({ shape: ball, position: [3, 0, 0], asleep: true });
    const post = world.addBody({ type: 'static', shape: ball, position: [7, 0, 0] });
    run(world, 4);
    expect(events.map(({ body }) => body)).toEqual([sleeper, sleeper, post, post]);
  });

  test('says nothing when a body in it changes type', async () => {
    const { world, events } = await zone();
    const body = world.addBody({ shape: ball, canSleep: false });
    world.fixedStep();
    body.type = 'kinematic';
    run(world, 0.1);
    expect(namesOf(events)).toEqual(['sensorEnter']);
  });
});
