import { box, sphere } from '@engine/core';
import { describe, expect, test } from 'vitest';
import {
  addFloor,
  addStack,
  cube,
  emptyWorld,
  flooredWorld,
  g,
  record,
  run,
  times,
  turnAbout,
  velocityOf,
  weightless,
} from './support.js';

describe.each(['soft-step', 'xpbd'])('under %s', (solver) => {
  test.each([0, 0.5])('a landing with a restitution of %f is one event, with the whole blow', async (restitution) => {
    const { world, floor } = await flooredWorld({ solver }, { restitution });
    const events = record(world, 'impact');
    // The heights differ so that the blows fall at all times within a step.
    const falls = [0, 4, 40, 300].flatMap((launch) => times(6, (i) => [launch, 1 + 0.37 * i]));
    const crates = falls.map(([launch, height], i) =>
      world.addBody({ shape: cube, mass: 3, position: [3 * i, 0.5 + height, 0], velocity: [0, -launch, 0] }),
    );
    run(world, 1);
    for (const [i, [launch, height]] of falls.entries()) {
      const speed = Math.sqrt(launch ** 2 + 2 * g * height);
      const own = events.filter(({ bodyA, bodyB }) => bodyA === crates[i] || bodyB === crates[i]);
      if (restitution === 0) expect(own.length).toBe(1);
      expect([own[0].bodyA, own[0].bodyB]).toContain(floor);
      expect(Math.abs(own[0].speed / speed - 1)).toBeLessThan(0.01);
      expect(Math.abs(own[0].impulse / (3 * speed * (1 + restitution)) - 1)).toBeLessThan(0.05);
      expect(own[0].point.y).toBeCloseTo(0, 1);
    }
  });

  test('a plank that topples is heard when it slams down, though it never left the floor', async () => {
    const { world } = await flooredWorld({ solver }, { friction: 4 });
    const [length, tilt] = [2, 0.2];
    const position = [Math.sin(tilt), Math.cos(tilt) + 0.01 * Math.sin(tilt), 0];
    const quaternion = turnAbout([0, 0, 1], -tilt);
    world.addBody({ shape: box(0.02, length, 0.4), mass: 6, position, quaternion });
    run(world, 0.1);
    const events = record(world, 'impact');
    run(world, 3);
    // Turning about its foot, its tip lands at sqrt(3 g L cos θ), and its centre at half that.
    const speed = Math.sqrt(3 * g * length * Math.cos(tilt));
    expect(events.length).toBe(1);
    expect(Math.abs(events[0].speed / speed - 1)).toBeLessThan(0.1);
    expect(Math.abs(events[0].impulse / ((6 * speed) / 2) - 1)).toBeLessThan(0.1);
  });

  test('bodies that rest, slide, roll or ride are silent, however heavy', async () => {
    const { world } = await flooredWorld({ solver, sleep: false });
    const events = record(world, 'impact');
    addStack(world, 5, { mass: 1e5 });
    world.addBody({ shape: cube, position: [0, 0.5, 5], velocity: [20, 0, 0] });
    world.addBody({ shape: sphere(0.3), position: [0, 0.3, 9], velocity: [20, 0, 0], angularVelocity: [0, 0, -66] });
    addFloor(world, { position: [0, 19.5, 0], surfaceVelocity: [3, 0, 0] });
    world.addBody({ shape: cube, position: [0, 20.5, 0] });
    run(world, 4);
    expect(events.length).toBe(0);
  });

  test('two bodies exchange their reduced mass times their speed, and a near miss is silent', async () => {
    const world = await emptyWorld({ solver, ...weightless });
    const events = record(world, 'impact');
    world.addBody({ shape: sphere(0.5), mass: 2, position: [-3, 0, 0], velocity: [7, 0, 0] });
    world.addBody({ shape: sphere(0.5), mass: 6, position: [3, 0, 0], velocity: [-3, 0, 0] });
    world.addBody({ shape: sphere(0.5), position: [0, 9, 0] });
    world.addBody({ shape: sphere(0.5), position: [-5, 10.03, 0], velocity: [30, 0, 0] });
    run(world, 1);
    expect(events.map(({ speed, impulse }) => [speed, impulse])).toEqual([[expect.closeTo(10), expect.closeTo(15, 1)]]);
  });
});

test('a blow is heard by the sleeping crate under the one that takes it', async () => {
  const { world, floor } = await flooredWorld();
  const [crate] = addStack(world, 1);
  run(world, 1);
  const events = record(floor, 'impact');
  const weight = world.addBody({ shape: cube, mass: 50, position: [0, 2, 0], velocity: [0, -10, 0] });
  run(world, 1);
  expect(events.map(({ bodyA, bodyB }) => (bodyA === floor ? bodyB : bodyA))).toEqual([crate]);
  expect(Math.abs(events[0].impulse / (weight.mass * Math.sqrt(100 + g)) - 1)).toBeLessThan(0.1);
});

test.each([1, 100])('the threshold is a speed, at %i units to the metre', async (units) => {
  const world = await emptyWorld({ ...weightless, unitsPerMetre: units });
  addFloor(world);
  const events = record(world, 'impact');
  const heard = (speed) => {
    const ball = world.addBody({ shape: sphere(units / 2), mass: 2, position: [0, units, 0] });
    ball.setVelocity([0, -speed * units, 0]);
    run(world, 1);
    ball.remove();
    return events.splice(0).map(({ impulse }) => impulse / units);
  };
  expect([heard(0.9), heard(1.1)]).toEqual([[], [expect.closeTo(2.2, 1)]]);
  world.impactThreshold = 5 * units;
  expect([heard(4.9), heard(5.1)]).toEqual([[], [expect.closeTo(10.2, 1)]]);
  expect(() => {
    world.impactThreshold = -1;
  }).toThrow(/World.impactThreshold.*-1/);
});

test('listening changes nothing, and a listener may remove what was hit', async () => {
  const play = async (listener) => {
    const { world } = await flooredWorld();
    if (listener) world.on('impact', listener);
    const crates = times(20, (i) => world.addBody({ shape: cube, position: [0.2 * (i % 3), 1 + 1.5 * i, 0] }));
    run(world, 4);
    return crates.map((crate) => (crate.isRemoved ? undefined : velocityOf(crate)));
  };
  expect(await play(() => {})).toEqual(await play());
  const smash = ({ bodyA, bodyB }) =>
    [bodyA, bodyB].find((body) => !body.isRemoved && body.type === 'dynamic')?.remove();
  expect(await play(smash)).toEqual(times(20, () => undefined));
});
