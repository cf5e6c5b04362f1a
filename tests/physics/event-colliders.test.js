import { box, sphere } from '@engine/core';
import { describe, expect, test } from 'vitest';
import { sceneWorld } from '../scenery/support.js';
import { cubes, open, steps } from '../worker/support.js';
import { addFloor, cube, namesOf, record, weightless } from './support.js';

const pairOf = ({ colliderA, colliderB }) => new Set([colliderA, colliderB]);
const isPair = (event, ...colliders) => colliders.every((collider) => pairOf(event).has(collider));

describe.each([
  ['a plain world', sceneWorld],
  ['a worker world', async (options) => (await open(undefined, options)).world],
])('in %s', (_, create) => {
  test.each([2, 400])('a ball at %i m/s enters and leaves the sensor that it passes, by name', async (speed) => {
    const world = await create(weightless);
    const colliders = [-3, 0, 3].map((z) => ({ shape: cube, offset: [0, 0, z], sensor: true }));
    const gate = world.addBody({ type: 'static', colliders });
    const ball = world.addBody({
      colliders: [{ shape: sphere(0.1), offset: [0, 5, 0] }, { shape: sphere(0.1) }],
      position: [-1.5, 0, 3],
      velocity: [speed, 0, 0],
    });
    const events = record(world, 'sensorEnter', 'sensorExit');
    await steps(world, 90);
    expect(namesOf(events)).toEqual(['sensorEnter', 'sensorExit']);
    for (const { sensorCollider, collider } of events) {
      expect(sensorCollider).toBe(gate.colliders[2]);
      expect(collider).toBe(ball.colliders[1]);
    }
  });

  test.each([
    ['leaves', (body) => body.setVelocity([0, 9, 0])],
    ['is removed', (body) => body.remove()],
    ['loses its foot', (body) => body.colliders[1].remove()],
  ])('the end of a contact and of an overlap name the foot of a body that %s', async (_, end) => {
    const world = await create();
    const floor = addFloor(world);
    const zone = addFloor(world, { position: [0, -0.4, 0], sensor: true });
    const colliders = [{ shape: cube, offset: [0, 2, 0] }, { shape: cube }];
    const body = world.addBody({ colliders, position: [0, 0.5, 0] });
    const foot = body.colliders[1];
    const [ends, exits] = [record(world, 'contactEnd'), record(world, 'sensorExit')];
    await steps(world, 10);
    end(body);
    await steps(world, 10);
    expect(ends.map((event) => isPair(event, floor.colliders[0], foot))).toEqual([true]);
    expect([ends[0].colliderA.body, ends[0].colliderB.body]).toEqual([ends[0].bodyA, ends[0].bodyB]);
    expect(
      exits.map(({ sensorCollider, collider }) => sensorCollider === zone.colliders[0] && collider === foot),
    ).toEqual([true]);
  });

  test('a contact goes on while another collider carries it, and then ends with that one', async () => {
    const world = await create();
    const floor = addFloor(world);
    const colliders = [-1, 1].map((x) => ({ shape: cube, offset: [x, 0, 0] }));
    const body = world.addBody({ colliders, position: [0, 0.5, 0] });
    const events = record(world, 'contactBegin', 'contactEnd');
    await steps(world, 10);
    body.colliders.find((collider) => pairOf(events[0]).has(collider)).remove();
    await steps(world, 10);
    body.setVelocity([0, 9, 0]);
    await steps(world, 10);
    expect(namesOf(events)).toEqual(['contactBegin', 'contactEnd']);
    expect(isPair(events[1], floor.colliders[0], body.colliders[0])).toBe(true);
  });

  test('a collider that changes its shape stays in its contact and its sensor', async () => {
    const world = await create();
    addFloor(world);
    addFloor(world, { position: [0, -0.4, 0], sensor: true });
    const body = world.addBody({ shape: cube, position: [0, 0.5, 0] });
    const events = record(world, 'contactBegin', 'contactEnd', 'sensorEnter', 'sensorExit');
    await steps(world, 10);
    body.colliders[0].setShape(sphere(0.5));
    await steps(world, 10);
    expect(namesOf(events).sort()).toEqual(['contactBegin', 'sensorEnter']);
  });

  test('instances that never had an object are named when they are removed', async () => {
    const world = await create();
    addFloor(world);
    const crates = world.addInstances(cubes(3, (i) => [2 * i, 0.5, 0]));
    const events = record(world, 'contactEnd');
    await steps(world, 10);
    crates.remove();
    await steps(world, 2);
    expect(events.length).toBe(3);
    for (const event of events)
      expect([event.colliderA.body, event.colliderB.body]).toEqual([event.bodyA, event.bodyB]);
  });
});

test('sensors do not notice each other, but each notices the other body’s solid colliders', async () => {
  const world = await sceneWorld(weightless);
  const zone = world.addBody({ type: 'static', shape: box(4, 4, 4), sensor: true });
  const probe = world.addBody({ type: 'kinematic', shape: cube, sensor: true, velocity: [0.1, 0, 0] });
  const events = record(world, 'sensorEnter');
  await steps(world, 5);
  expect(events.length).toBe(0);
  const solid = probe.addCollider({ shape: sphere(0.1) });
  await steps(world, 5);
  expect(events.map(({ sensor, collider }) => sensor === zone && collider === solid)).toEqual([true]);
});
