// Rollback, threads and the worker, in a scene that has every part of a character's state in use.
import os from 'node:os';
import '@engine/core/threads';
import { box } from '@engine/core';
import { expect, onTestFinished, test, vi } from 'vitest';
import { addFloor, emptyWorld, run, times } from '../physics/support.js';
import { sceneWorld } from '../scenery/support.js';
import { stepWithEveryThread } from '../threads/support.js';
import { open, transports } from '../worker/support.js';
import { addBlock, person } from './support.js';

/** Six characters in a lane at `z`: on ice, under a beam, on a one-way belt, on a rope, in a pond and in a press. */
function addLane(world, z) {
  const block = ([x0, y0], [x1, y1], options) => addBlock(world, [x0, y0, z - 1], [x1, y1, z + 1], options);
  const add = (x, y, options) => world.addCharacter({ ...person, position: [x, y, z], ...options });
  block([-1, 0], [9, 0.1], { friction: 0.05 });
  block([11, 1.2], [13, 2]);
  block([18, 2], [29, 2.1], { oneWay: [0, 1, 0], surfaceVelocity: [1, 0, 0] });
  block([41, 0], [49, 1], { water: {} });
  block([50.5, 0], [51, 3]);
  block([49, 0], [49.2, 3], { type: 'kinematic', velocity: [1, 0, 0] });
  world.addBody({ shape: box(0.6, 0.6, 0.6), mass: 10, position: [42, 0.3, z] });
  const lane = [
    add(0, 0.1, { grip: 4 }),
    add(10, 0, { acceleration: 4 }),
    add(20, 2.1),
    add(30, 0),
    add(40, 0),
    add(50, 0),
  ];
  world.addJoint({ type: 'distance', body: lane[3].body, anchor: [30, 1, z], baseAnchor: [29, 1, z], maxLength: 2 });
  lane[1].height = 1;
  for (const one of lane) one.setVelocity([2, 0, 0]);
  return lane;
}

const readingsOf = (one) => [
  [one.getPosition(), one.ground?.id, one.surface, one.groundFriction],
  [one.height, one.currentHeight, one.waterDepth, one.grip],
];

function giveOrders(lane) {
  lane[0].setVelocity([0, 0, 0]);
  lane[0].grip = 2;
  lane[1].height = 1.8;
  lane[2].dropThrough();
  lane[3].body.applyImpulse([-300, 200, 0]);
}

test('a restored world takes the same course, with the orders and heights that it had', async () => {
  const world = await emptyWorld();
  addFloor(world);
  const lane = addLane(world, 0);
  run(world, 1);
  giveOrders(lane);
  const snapshot = world.snapshot();
  const play = () => [lane.map(readingsOf), run(world, 2), lane.map(readingsOf), world.hash()];
  const expected = play();
  expect([expected[0][1][1][1], lane[1].currentHeight]).toEqual([expect.closeTo(1, 5), 1.8]);
  Object.assign(lane[0], { height: 0.7, grip: 1 });
  lane[4].remove();
  run(world, 1);
  world.restore(snapshot);
  expect(play()).toEqual(expected);
});

test('three threads give the same bits as one', async () => {
  const cores = vi.spyOn(os, 'availableParallelism').mockReturnValue(16);
  onTestFinished(() => cores.mockRestore());
  const [single, shared] = [await emptyWorld(), await emptyWorld({ threads: 3 })];
  for (const world of [single, shared]) {
    addFloor(world);
    times(36, (i) => addLane(world, 3 * i));
  }
  run(single, 1.5);
  stepWithEveryThread(shared, 90);
  expect(shared.hash()).toBe(single.hash());
});

test.each(transports)('a worker world with %s moves, reads and reports as a plain one does', async (transport) => {
  const logs = [];
  for (const world of [await sceneWorld(), (await open(transport)).world]) {
    addFloor(world);
    const lane = addLane(world, 0);
    const log = [];
    const crushes = [];
    world.on('crush', ({ body, by }) => crushes.push([body.id, by.id]));
    for (let step = 0; step < 180; step++) {
      if (step === 60) giveOrders(lane);
      await world.fixedStep();
      log.push(lane.map(readingsOf));
    }
    expect([crushes.length, lane[4].waterDepth, lane[1].currentHeight]).toEqual([1, expect.closeTo(1, 2), 1.8]);
    logs.push([...log, crushes, world.hash()]);
  }
  expect(logs[1]).toEqual(logs[0]);
});
