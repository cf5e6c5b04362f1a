// One level has a belt, a one-way platform, surfaces, water and listeners, and must play alike in every kind of world.
import '@engine/core/threads';
import { heightfield } from '@engine/bvh';
import { box } from '@engine/core';
import { describe, expect, test } from 'vitest';
import { sceneWorld } from '../scenery/support.js';
import { stepWithEveryThread } from '../threads/support.js';
import { cubes, open, steps } from '../worker/support.js';
import { times } from './support.js';

const eventNames = ['impact', 'contactEnd', 'sensorEnter', 'sensorExit'];

/** Returns the log that the level's listeners write. */
function build(world) {
  const grid = { heights: times(81, () => 0), columns: 9, rows: 9, width: 64, depth: 64 };
  const shape = heightfield({ ...grid, surfaceIndices: times(64, (cell) => cell % 2) });
  world.addBody({ type: 'static', shape, surfaces: [{ friction: 0.05 }, { restitution: 0.4 }] });
  world.addBody({ type: 'static', shape: box(10, 0.2, 40), position: [-15, 1, 0], surfaceVelocity: [2, 0, 0] });
  world.addBody({ type: 'static', shape: box(10, 0.2, 40), position: [-5, 3.2, 0], oneWay: [0, 1, 0] });
  world.addBody({ type: 'static', shape: box(10, 2, 40), position: [15, 1, 0], water: { flow: [0, 0, 1] } });
  const placeOf = (i) => [2 * (i % 20) - 19, 2 + 0.03 * (i % 7), 2 * Math.floor(i / 20) - 19];
  world.addInstances(cubes(400, placeOf), { density: 400 });
  for (const body of world.bodies().slice(4)) body.setVelocity([1, body.id % 2 ? 7 : -3, 0]);
  const log = [];
  for (const name of eventNames) {
    world.on(name, ({ bodyA, bodyB, sensor, body, impulse }) => {
      log.push([name, (bodyA ?? sensor).id, (bodyB ?? body).id, impulse]);
    });
  }
  return log;
}

async function play(world, advance = steps) {
  const log = build(world);
  await advance(world, 80);
  return { hash: await world.hash(), log };
}

describe.each(['soft-step', 'xpbd'])('under %s', (solver) => {
  test('the level rolls back from any step, with the same events', async () => {
    const world = await sceneWorld({ solver });
    const log = build(world);
    for (let round = 0; round < 10; round++) {
      const snapshot = world.snapshot();
      const from = log.length;
      await steps(world, 7);
      const [hash, events] = [world.hash(), log.splice(from)];
      world.restore(snapshot);
      await steps(world, 7);
      expect([world.hash(), log.slice(from)]).toEqual([hash, events]);
    }
    expect(new Set(log.map(([name]) => name))).toEqual(new Set(eventNames));
  });

  test('the level plays alike in a worker and on threads', async () => {
    const plain = await play(await sceneWorld({ solver }));
    expect(await play((await open(undefined, { solver })).world)).toEqual(plain);
    const threaded = await play(await sceneWorld({ solver, threads: 2 }), stepWithEveryThread);
    expect({ ...threaded, log: threaded.log.slice(-plain.log.length) }).toEqual(plain);
  });
});
