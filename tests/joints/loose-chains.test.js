// Chains of like links that are tied to nothing. They are solved one joint at a time while that does not show.
import { box, capsule, sphere } from '@engine/core';
import { describe, expect, test } from 'vitest';
import { totalsOf } from '../laws/rigs.js';
import { addChain, courses, greatestStretch } from './assemblies.js';
import { alongX, emptyWorld, expectNear, positionOf, run, turnAbout, weightless } from './support.js';

function addLooseChain(world, options) {
  const { bodies, joints, load } = addChain(world, { mass: 1, ...options });
  joints.shift().remove();
  return { bodies, joints, load, length: joints.length * options.pitch };
}

const sizes = [
  { count: 3, pitch: 0.4 },
  { count: 6, pitch: 0.1 },
  { count: 20, pitch: 0.4 },
];
/** In links a second. The solve changes within this range. */
const speeds = [1, 2.5, 5, 10];

describe.each(sizes)('a loose chain of $count links of $pitch m', ({ count, pitch }) => {
  test.each(Object.keys(courses))('holds together when it lands %s', async (name) => {
    for (const speed of speeds) {
      const world = await emptyWorld();
      const chain = addLooseChain(world, { course: courses[name], count, pitch });
      const floor = Math.min(...chain.bodies.map((body) => positionOf(body).y)) - 0.6 * pitch;
      const quaternion = turnAbout([0, 0, 1], 0.01);
      world.addBody({ type: 'static', shape: box(400, 1, 400), position: [0, floor - 0.5, 0], quaternion });
      for (const body of chain.bodies) body.setVelocity([0, -speed * pitch, 0]);
      expect(greatestStretch(world, chain, 0.6), `at ${speed}`).toBeLessThan(0.01);
    }
  });

  test.each([
    ['one half is thrown from the other', (body, i, speed) => i >= count / 2 && body.setVelocity([0, -speed, 0])],
    ['its end is pulled', (body, i, speed) => i === 0 && body.applyForce([0, 60 * speed, 0])],
  ])('holds together when %s', async (_, jerk) => {
    for (const speed of speeds) {
      const world = await emptyWorld(weightless);
      const chain = addLooseChain(world, { course: courses.zigzag, count, pitch });
      const pull = () => chain.bodies.forEach((body, i) => void jerk(body, i, speed * pitch));
      pull();
      expect(greatestStretch(world, chain, 0.3, pull), `at ${speed}`).toBeLessThan(0.01);
    }
  });

  test.each([1, 4, 500])('holds together when a ball of %d kg strikes it', async (mass) => {
    for (const speed of speeds) {
      const world = await emptyWorld(weightless);
      const chain = addLooseChain(world, { course: courses.level, count, pitch });
      const position = [pitch * (Math.floor(count / 2) + 0.5), pitch, 0];
      world.addBody({ shape: sphere(pitch / 2), mass, position, velocity: [0, -speed * pitch, 0] });
      expect(greatestStretch(world, chain, 0.6), `at ${speed}`).toBeLessThan(0.01);
    }
  });

  test('keeps its energy as it whirls in space', async () => {
    for (const spin of [0.5, 2, 5, 9, 20]) {
      const world = await emptyWorld({ ...weightless, sleep: false });
      const chain = addLooseChain(world, { course: courses.level, count, pitch });
      for (const [i, body] of chain.bodies.entries()) {
        body.setVelocity([0, spin * pitch * (i + 0.5 - count / 2), 0]);
        body.setAngularVelocity([0, 0, spin]);
      }
      const energy = () => totalsOf({ bodies: chain.bodies, mass: count }).energy;
      const before = energy();
      expect(greatestStretch(world, chain, 3), `at ${spin}`).toBeLessThan(0.01);
      expectNear(energy(), before);
    }
  });
});

test('no joint of a very long chain opens when its end is jerked', async () => {
  for (const speed of [5, 10, 20]) {
    const world = await emptyWorld(weightless);
    const { bodies } = addLooseChain(world, { course: courses.level, count: 200, pitch: 0.1 });
    bodies[0].setVelocity([-speed, 0, 0]);
    for (let step = 0; step < 5; step++) {
      world.fixedStep();
      const pitches = bodies.slice(1).map((body, i) => positionOf(body).distanceTo(positionOf(bodies[i])));
      expect(Math.max(...pitches), `at ${speed}`).toBeLessThan(0.11);
    }
  }
});

test.each([7, 15, 41])('a chain of %d links hangs over a bar, and stays its length', async (count) => {
  const world = await emptyWorld();
  const [pitch, side] = [0.3, (count - 1) / 2];
  const course = (i) => (i <= side ? [-0.5, i - side, 0] : [0.5, side + 1 - i, 0]);
  const chain = addLooseChain(world, { course, count, pitch });
  const bar = { shape: box(0.1, 0.1, 2), position: [0, -0.05 - pitch / 8, 0] };
  world.addBody({ type: 'static', ...bar });
  run(world, 1);
  expect(greatestStretch(world, chain, 1)).toBeLessThan(0.001);
  expect(positionOf(chain.bodies[side]).y).toBeGreaterThan(-0.002);
});

test('a chain that lands is replayed alike from any step', async () => {
  const world = await emptyWorld();
  world.addBody({
    type: 'static',
    shape: capsule(0.3, 4),
    position: [1.4, -0.8, 0],
    quaternion: turnAbout(alongX, 1.5),
  });
  world.addBody({ type: 'static', shape: box(20, 1, 20), position: [0, -1.7, 0] });
  addLooseChain(world, { course: courses.level, count: 12, pitch: 0.3 });
  for (let trial = 0; trial < 20; trial++) {
    const snapshot = world.snapshot();
    run(world, 0.2);
    const hash = world.hash();
    world.restore(snapshot);
    run(world, 0.2);
    expect(world.hash()).toBe(hash);
    world.restore(snapshot);
    run(world, 0.05);
  }
});

test.each(sizes)('a chain of $count links of $pitch m falls asleep where it lands', async ({ count, pitch }) => {
  const world = await emptyWorld();
  world.addBody({ type: 'static', shape: box(40, 1, 40), position: [0, -1.5, 0] });
  const chain = addLooseChain(world, { course: courses.level, count, pitch });
  run(world, 2);
  expect(world.awakeCount).toBe(0);
  expect(greatestStretch(world, chain, 0.1)).toBeLessThan(0.001);
});
