import { box, sphere } from '@engine/core';
import { Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import {
  emptyWorld,
  flooredWorld,
  g,
  namesOf,
  positionOf,
  record,
  run,
  seeded,
  times,
  velocityOf,
} from '../physics/support.js';
import { addBlock, addPerson, addSlope, highest, isGrounded, person, solids, spread, walk, wander } from './support.js';

const still = [0, 0, 0];

describe.each(solids)('with kinematic %s, a character', (_, solid) => {
  const kinematic = { type: 'kinematic', solid };

  test.each([1, 2 * Math.PI, 15])('keeps to a lift that swings at ±2 m/s, at %f rad/s', async (rate) => {
    const world = await emptyWorld();
    const lift = addBlock(world, [-2, -0.2, -2], [2, 0, 2], kinematic);
    const character = addPerson(world);
    run(world, 1);
    const gaps = times(600, (i) => {
      lift.moveTo([0, -0.1 + (2 / rate) * Math.sin((rate * (i + 1)) / 60), 0]);
      world.fixedStep();
      expect(character.ground).toBe(lift);
      return positionOf(character).y - positionOf(lift).y;
    });
    expect(spread(gaps)).toBeLessThan(1e-4);
  });

  test('goes round on a turntable', async () => {
    const world = await emptyWorld();
    addBlock(world, [-4, -0.2, -4], [4, 0, 4], { ...kinematic, angularVelocity: [0, 1, 0] });
    const end = walk(world, addPerson(world, [3, 0, 0]), still, 20).at(-1);
    expect(end.distanceTo(new Vector3(3 * Math.cos(20), 0, -3 * Math.sin(20)))).toBeLessThan(5e-3);
  });

  test('lands where it jumped on a moving platform', async () => {
    const world = await emptyWorld();
    const platform = addBlock(world, [-1, -0.2, -1], [1, 0, 1], kinematic);
    const character = addPerson(world);
    platform.setVelocity([6, 1.5, 0]);
    run(world, 0.5);
    character.jump(4);
    expect(walk(world, character, still, 1.5).filter(isGrounded).length / 60).toBeCloseTo(1.5 - 8 / g, 1);
    expect(
      positionOf(character)
        .sub(positionOf(platform))
        .distanceTo(new Vector3(0, 0.1, 0)),
    ).toBeLessThan(0.11);
  });

  test('is woken and pushed along, but never through a wall', async () => {
    const { world } = await flooredWorld();
    addBlock(world, [4, 0, -5], [4.01, 9, 5], { solid });
    const character = addPerson(world);
    run(world, 1);
    addBlock(world, [-2, 0, -2], [-1, 3, 2], { ...kinematic, velocity: [2, 0, 0] });
    expect(
      walk(world, character, still, 2)
        .at(-1)
        .distanceTo(new Vector3(3.3, 0, 0)),
    ).toBeLessThan(1e-3);
    expect(walk(world, character, still, 3).every(({ x, y }) => x < 3.701 && y > -1e-3)).toBe(true);
  });
});

describe('props', () => {
  const addCrate = (world, mass, side = 0.8, x = 1.5) =>
    world.addBody({ shape: box(side, side, side), mass, position: [x, side / 2, 0] });

  test.each([
    [0.05, 0.4],
    [1, 0.5],
    [10, 0.8],
    [60, 0.8],
  ])('a crate of %f kg and %f m is pushed at walking pace, and not flung', async (mass, side) => {
    const { world } = await flooredWorld();
    const crate = addCrate(world, mass, side);
    run(world, 1);
    let fastest = 0;
    const path = walk(world, addPerson(world), [2, 0, 0], 3, () => {
      fastest = Math.max(fastest, velocityOf(crate).length());
    });
    expect(path.at(-1).x).toBeGreaterThan(5.4);
    expect(positionOf(crate).x).toBeGreaterThan(path.at(-1).x);
    expect(fastest).toBeLessThan(2.5);
    expect(highest(path)).toBeLessThan(0.01);
  });

  test('a crate moves only if the push beats its friction', async () => {
    for (const [mass, pushForce, moves] of [
      [140, undefined, true],
      [190, undefined, false],
      [190, 1200, true],
      [Infinity, 1e6, false],
    ]) {
      const { world } = await flooredWorld();
      const crate = world.addBody({ shape: box(2, 0.8, 2), mass, position: [1.3, 0.4, 0] });
      const path = walk(world, addPerson(world, still, { pushForce }), [1, 0, 0], 3);
      if (moves) expect(path.at(-1).x).toBeGreaterThan(1.5);
      else expect(positionOf(crate).x).toBeCloseTo(1.3, 2);
      expect(positionOf(crate).x - path.at(-1).x).toBeCloseTo(1.3, 1);
    }
  });

  test.each(solids)('a light crate is not crushed into a wall of %s', async (_, solid) => {
    const { world } = await flooredWorld();
    addBlock(world, [3, 0, -5], [3.05, 3, 5], { solid });
    const crate = addCrate(world, 0.5);
    const character = addPerson(world);
    walk(world, character, [4, 0, 0], 2);
    expect(spread(walk(world, character, [4, 0, 0], 2).map(({ x }) => x))).toBeLessThan(5e-3);
    expect(positionOf(crate).distanceTo(new Vector3(2.6, 0.4, 0))).toBeLessThan(0.02);
    expect(positionOf(character).x).toBeCloseTo(1.9, 1);
  });

  test('a low prop that will not give way is climbed', async () => {
    const { world } = await flooredWorld();
    addBlock(world, [3, 0, -5], [9, 0.5, 5]);
    world.addBody({ shape: box(1, 0.25, 1), mass: 5, position: [1.5, 0.125, 0] });
    expect(walk(world, addPerson(world), [2, 0, 0], 3).at(-1).y).toBeCloseTo(0.5, 3);
  });

  test('litter is neither shot away nor trodden through a thin floor', async () => {
    const world = await emptyWorld();
    addBlock(world, [-30, -1, -30], [30, 0, 30], { solid: solids[1][1] });
    const { between } = seeded(5);
    const litter = times(150, (i) => {
      const size = between(0.03, 0.3);
      const shape = i % 2 ? sphere(size / 2) : box(size, size / 2, size);
      return world.addBody({ shape, density: 200, position: [between(1, 9), 0.2, between(-0.6, 0.6)] });
    });
    run(world, 2);
    let fastest = 0;
    const path = walk(world, addPerson(world), [3, 0, 0], 4, () => {
      fastest = Math.max(fastest, ...litter.map((body) => velocityOf(body).length()));
    });
    expect(path.at(-1).x).toBeGreaterThan(9);
    expect(fastest).toBeLessThan(2 * 3);
    expect(litter.every((body) => positionOf(body).y > 0)).toBe(true);
  });

  test.each([0.2, 5, 500])('a character stands on a crate of %f kg, and both sleep', async (mass) => {
    const { world } = await flooredWorld();
    const crate = addCrate(world, mass, 0.8, 0);
    const character = addPerson(world, [0.2, 1.3, 0.1]);
    run(world, 3);
    expect(character.ground).toBe(crate);
    expect(positionOf(character).distanceTo(new Vector3(0.2, 0.8, 0.1))).toBeLessThan(0.02);
    expect(world.awakeCount).toBe(0);
  });

  test('a character presses on a raft with its weight', async () => {
    const world = await emptyWorld({ sleep: false });
    const raft = world.addBody({ shape: box(3, 0.2, 3), mass: 50, position: [0, -0.1, 0], gravityScale: 0 });
    const stiffness = 4000;
    raft.addBehavior(() => raft.applyForce([0, -stiffness * (positionOf(raft).y + 0.1) - 800 * velocityOf(raft).y, 0]));
    const character = addPerson(world, still, { mass: 70 });
    expect(walk(world, character, still, 4).at(-1).y).toBeCloseTo((-70 * g) / stiffness, 2);
  });

  test('a character tips a seesaw as it walks over', async () => {
    const { world } = await flooredWorld();
    addBlock(world, [-0.05, 0, -1], [0.05, 0.3, 1], { friction: 2 });
    const plank = world.addBody({ shape: box(5, 0.1, 1), mass: 20, position: [0, 0.35, 0] });
    const character = addPerson(world, [-1.5, 0.4, 0]);
    run(world, 2);
    expect(plank.getQuaternion().z).toBeGreaterThan(0.05);
    walk(world, character, [1, 0, 0], 3);
    walk(world, character, still, 2);
    expect(plank.getQuaternion().z).toBeLessThan(-0.05);
    expect(character.ground).toBe(plank);
  });

  test('a character rides a sledge without slowing it, and does not drive a wedge along', async () => {
    const { world } = await flooredWorld({}, { friction: 0 });
    const sledge = world.addBody({ shape: box(2, 0.2, 2), mass: 30, position: [0, 0.1, 30], velocity: [3, 0, 0] });
    const wedge = addSlope(world, 20, box, { type: 'dynamic', mass: 100, lockRotation: 'xyz', lockPosition: 'y' });
    const rider = addPerson(world, [0, 0.2, 30]);
    addPerson(world, [5, 1.84, 0]);
    run(world, 1);
    const speeds = () => [velocityOf(sledge).x, velocityOf(wedge).x];
    const before = speeds();
    run(world, 3);
    expect(before[0]).toBeGreaterThan(2.9);
    expect(speeds()).toEqual(before.map((speed) => expect.closeTo(speed, 2)));
    expect(Math.abs(positionOf(rider).x - positionOf(sledge).x)).toBeLessThan(0.06);
  });

  test('a ball bounces off a character, and a boulder sweeps it along', async () => {
    const { world } = await flooredWorld({}, { friction: 0 });
    const character = addPerson(world);
    const ball = world.addBody({ shape: sphere(0.1), mass: 0.4, position: [-2, 1.2, 0], velocity: [12, 0, 0] });
    expect(walk(world, character, still, 1).at(-1).length()).toBeLessThan(1e-3);
    expect(positionOf(ball).x).toBeLessThan(0.3);
    ball.remove();
    world.addBody({ shape: box(2, 2, 2), mass: 5000, position: [-3, 1, 0], velocity: [3, 0, 0] });
    expect(walk(world, character, still, 2).at(-1).x).toBeGreaterThan(3.8);
  });

  test('an impulse throws a character, and its feet bring it to a stop', async () => {
    const { world } = await flooredWorld();
    const character = addPerson(world);
    run(world, 1);
    character.body.applyImpulse([80 * 2, 80 * 4, 0]);
    const path = walk(world, character, still, 2);
    expect(highest(path)).toBeCloseTo(16 / (2 * g), 2);
    expect(path.at(-1).x).toBeCloseTo((2 * 8) / g + 4 / (2 * 20), 1);
    character.body.applyImpulse([0, 0, 80 * 4]);
    const skid = walk(world, character, still, 2);
    expect(skid.every(isGrounded)).toBe(true);
    expect(skid.at(-1).z).toBeCloseTo(16 / (2 * 20), 1);
  });
});

describe('characters', () => {
  test('block each other head on, and do not push one who stands', async () => {
    const { world } = await flooredWorld();
    const [a, b] = [addPerson(world, [-2, 0, 0]), addPerson(world, [2, 0, 0])];
    b.setVelocity([-3, 0, 0]);
    walk(world, a, [3, 0, 0], 2);
    b.setVelocity(still);
    expect(wander(walk(world, a, [3, 0, 0], 1))).toBeLessThan(1e-3);
    expect(positionOf(b).x - positionOf(a).x).toBeCloseTo(2 * person.radius, 3);
  });

  test('made at one spot part, and a crowd that presses together does not overlap', async () => {
    const { world } = await flooredWorld();
    const crowd = times(12, () => world.addCharacter(person));
    run(world, 2);
    run(world, 3, () => {
      for (const one of crowd) one.setVelocity(positionOf(one).setY(0).clampLength(0, 1).multiplyScalar(-3));
    });
    const places = crowd.map(positionOf);
    for (const [i, place] of places.entries()) {
      expect(place.y).toBeCloseTo(0, 2);
      for (const other of places.slice(i + 1)) expect(place.distanceTo(other)).toBeGreaterThan(0.599);
    }
  });
});

describe('to the rest of the world, a character', () => {
  test('walks through a sensor, with one enter and one exit', async () => {
    const { world } = await flooredWorld();
    const sensor = addBlock(world, [2, 0, -1], [3, 2, 1], { sensor: true });
    const events = record(world, 'sensorEnter', 'sensorExit');
    const character = addPerson(world);
    for (const speed of [2, -150]) {
      const end = walk(world, character, [speed, 0, 0], 5 / Math.abs(speed)).at(-1);
      expect(end.x).toBeCloseTo(speed > 0 ? 5 : 0, 4);
      walk(world, character, still, 0.1);
      expect(namesOf(events)).toEqual(['sensorEnter', 'sensorExit']);
      expect(events.splice(0).every((event) => event.sensor === sensor && event.body === character.body)).toBe(true);
    }
  });

  test('is found by queries where it is', async () => {
    const { world } = await flooredWorld();
    const character = addPerson(world, still, { userData: 'hero' });
    walk(world, character, [30, 0, 0], 1);
    const hit = world.castRay([30, 5, 0], [0, -1, 0]);
    expect(hit.body.userData).toBe('hero');
    expect(hit.point.y).toBeCloseTo(person.height, 3);
    expect(world.overlap(sphere(0.1), [30, 1, 0])).toEqual([character.body]);
    expect(character.getVelocity().x).toBeCloseTo(30, 3);
  });

  test('reports each landing and each wall once, with its speed', async () => {
    const { world, floor } = await flooredWorld({}, { restitution: 1 });
    const wall = addBlock(world, [3, 0, -9], [4, 3, 9]);
    const events = record(world, 'contactBegin', 'contactEnd');
    const character = addPerson(world, [0, 1, 0]);
    run(world, 1);
    walk(world, character, [2, 0, 0], 3);
    walk(world, character, [-2, 0, 0], 1);
    const otherOf = ({ bodyA, bodyB }) => (bodyA === character.body ? bodyB : bodyA);
    expect(namesOf(events)).toEqual(['contactBegin', 'contactBegin', 'contactEnd']);
    expect(events.map((event) => otherOf(event).id)).toEqual([floor.id, wall.id, wall.id]);
    expect(Math.abs(events[0].speed - Math.sqrt(2 * g))).toBeLessThan(0.2);
    expect(events[1].speed).toBeCloseTo(2, 1);
  });

  test('meets only what its layers and pairs allow', async () => {
    const { world } = await flooredWorld();
    addBlock(world, [1, 0, -2], [1.1, 3, 2], { groups: ['ghosts'] });
    addBlock(world, [2, 0, -2], [2.1, 3, 2], { collidesWith: ['enemies'] });
    const door = addBlock(world, [3, 0, -2], [3.1, 3, 2]);
    const character = addPerson(world, still, { groups: ['players'], collidesWith: ['default'] });
    expect(walk(world, character, [4, 0, 0], 1).at(-1).x).toBeCloseTo(2.7, 3);
    world.setCollisionEnabled(door, character.body, false);
    expect(walk(world, character, [4, 0, 0], 1).at(-1).x).toBeCloseTo(6.7, 3);
  });
});
