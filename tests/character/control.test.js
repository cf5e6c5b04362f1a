// Acceleration, ice, height and planets.
import { triangleMesh } from '@engine/bvh';
import { box, sphere } from '@engine/core';
import { IcosahedronGeometry, MathUtils, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { emptyWorld, flooredWorld, g, positionOf, quaternionOf, run, velocityOf } from '../physics/support.js';
import { addBlock, addPerson, addSlope, highest, isGrounded, solids, walk, wander } from './support.js';

const still = [0, 0, 0];

describe('acceleration', () => {
  test.each([
    [2, 1],
    [12, 1],
    [12, 100],
  ])('of %i m/s² starts and stops a character evenly, with %i units to the metre', async (rate, units) => {
    const { world } = await flooredWorld({ unitsPerMetre: units }, { shape: box(2e4, 1, 2e4) });
    const character = addPerson(world, still, { acceleration: rate * units, radius: 0.3 * units, height: 2 * units });
    const speedAfter = (velocity, seconds) => {
      walk(world, character, [velocity * units, 0, 0], seconds);
      return velocityOf(character).x / units;
    };
    expect(speedAfter(6, 3 / rate)).toBeCloseTo(3, 3);
    expect(speedAfter(6, 6 / rate)).toBeCloseTo(6, 3);
    expect(speedAfter(0, 3 / rate)).toBeCloseTo(3, 3);
    expect(speedAfter(0, 3 / rate + 1)).toBe(0);
    expect(world.awakeCount).toBe(0);
  });

  test.each([0, 3, undefined])('in the air of %s m/s² steers a jump by that much', async (airAcceleration) => {
    const { world } = await flooredWorld();
    const character = addPerson(world, still, { acceleration: 8, airAcceleration });
    walk(world, character, [4, 0, 0], 1);
    character.jump(5);
    walk(world, character, [-4, 0, 0], 0.5);
    expect(character.airAcceleration).toBe(airAcceleration ?? 8);
    expect(velocityOf(character).x).toBeCloseTo(4 - 0.5 * character.airAcceleration, 3);
  });

  test('stores no speed against a wall, and takes no force from a push', async () => {
    const { world } = await flooredWorld();
    addBlock(world, [1, 0, -2], [2, 3, 2]);
    const crate = world.addBody({ shape: box(2, 0.8, 2), mass: 120, position: [-3, 0.4, 0] });
    const character = addPerson(world, still, { acceleration: 2 });
    walk(world, character, [5, 0, 0], 3);
    walk(world, character, [-5, 0, 0], 0.5);
    expect(velocityOf(character).x).toBeCloseTo(-1, 1);
    run(world, 4);
    expect(positionOf(crate).x).toBeLessThan(-6);
  });
});

test('a character that is respawned in a jump forgets its run', async () => {
  const { world } = await flooredWorld();
  const character = addPerson(world, still, { airAcceleration: 0 });
  walk(world, character, [6, 0, 0], 1);
  character.jump(5);
  run(world, 0.2);
  character.setPosition([0, 5, 0]);
  walk(world, character, still, 2);
  expect(positionOf(character).length()).toBeLessThan(0.001);
});

test('a wall stops a character that may stand on any slope', async () => {
  const { world } = await flooredWorld();
  addBlock(world, [2, 0, -5], [3, 4, 5]);
  const character = addPerson(world, still, { radius: 0.3, maxSlope: Math.PI / 2 });
  walk(world, character, [3, 0, 0], 2);
  expect(positionOf(character).distanceTo(new Vector3(1.7, 0, 0))).toBeLessThan(0.02);
});

test('a ray finds the head of a character with many hit boxes that has grown', async () => {
  const { world } = await flooredWorld();
  const character = addPerson(world);
  for (let i = 0; i < 8; i++) character.body.addCollider({ shape: sphere(0.05), sensor: true });
  character.height = 2.6;
  run(world, 0.2);
  expect(world.castRay([-3, 2.2, 0], [1, 0, 0])?.body).toBe(character.body);
});

describe('on ice', () => {
  test.each([
    [0.02, 8],
    [0.1, 1],
    [0.3, 2],
  ])('of friction %f, a grip of %i speeds up and brakes at grip × friction × g', async (friction, grip) => {
    const { world } = await flooredWorld({}, { friction });
    const character = addPerson(world, still, { grip });
    const rate = grip * friction * g;
    expect(character.groundFriction).toBeCloseTo(friction, 6);
    walk(world, character, [4, 0, 0], 0.5);
    expect(velocityOf(character).x).toBeCloseTo(rate / 2, 3);
    const start = walk(world, character, [4, 0, 0], 5).at(-1);
    const end = walk(world, character, still, 6).at(-1);
    expect(Math.abs(end.x - start.x - 16 / (2 * rate))).toBeLessThan(4 / 60);
    character.body.applyImpulse([0, 0, 80 * 3]);
    expect(walk(world, character, still, 5).at(-1).z).toBeCloseTo(9 / (2 * rate), 2);
    expect(world.awakeCount).toBe(0);
  });

  test('a hop is no way to stop, unless the character is given air control', async () => {
    const slide = async (options) => {
      const { world } = await flooredWorld({}, { friction: 0.02 });
      const character = addPerson(world, still, { grip: 8, ...options });
      const start = walk(world, character, [4, 0, 0], 3).at(-1);
      character.jump(4);
      return walk(world, character, still, 4).at(-1).x - start.x;
    };
    expect(Math.abs((await slide()) - 16 / (2 * 8 * 0.02 * g))).toBeLessThan(4 / 60);
    expect(Math.abs((await slide({ airAcceleration: 20 })) - 16 / (2 * 20))).toBeLessThan(4 / 60);
  });

  test('a gravity whose square underflows counts as none', async () => {
    const { world } = await flooredWorld();
    const character = addPerson(world, still, { grip: 8 });
    character.body.setGravity([0, -1e-30, 0]);
    expect(walk(world, character, [3, 0, 0], 1).at(-1).x).toBeCloseTo(3, 4);
  });

  test('a character is sure-footed unless it is given a grip', async () => {
    const { world } = await flooredWorld({}, { friction: 0 });
    expect(walk(world, addPerson(world), [3, 0, 0], 1).at(-1).x).toBeCloseTo(3, 4);
  });

  test.each([5, 10, 30])('a character slides down a slope of %i° as a block does', async (degrees) => {
    const world = await emptyWorld();
    const angle = MathUtils.degToRad(degrees);
    addSlope(world, degrees, box, { friction: 0.1 });
    const character = addPerson(world, [0, 0.3 / Math.cos(angle) - 0.3, 0], { grip: 1 });
    expect(walk(world, character, still, 59 / 60).every(isGrounded)).toBe(true);
    expect(velocityOf(character).length()).toBeCloseTo(g * Math.max(Math.sin(angle) - 0.1 * Math.cos(angle), 0), 2);
  });

  test('a floor slides away from under a character', async () => {
    const world = await emptyWorld();
    const floor = addBlock(world, [-20, -1, -2], [20, 0, 2], { type: 'kinematic', friction: 0.1 });
    const character = addPerson(world, still, { grip: 1 });
    floor.setVelocity([3, 0, 0]);
    run(world, 1);
    expect(velocityOf(character).x).toBeCloseTo(0.1 * g, 2);
  });
});

describe.each(solids)('under a beam of %s', (_, solid) => {
  test.each([0.6, 1.1])('a character crouches to %f m, and stands up only when it is clear', async (height) => {
    const { world } = await flooredWorld();
    const beam = addBlock(world, [1, 1.2, -2], [3, 3, 2], { solid });
    const character = addPerson(world);
    const top = () => world.castRay(positionOf(character).setY(1.19), [0, -1, 0])?.point.y;
    character.height = height;
    expect(
      walk(world, character, [2, 0, 0], 1)
        .at(-1)
        .distanceTo(new Vector3(2, 0, 0)),
    ).toBeLessThan(1e-3);
    character.height = 1.8;
    // Rewriting the collider must not bring back the height that it was made with.
    character.body.colliders[0].groups = ['default', 'sneaks'];
    expect(wander(walk(world, character, still, 2))).toBeLessThan(1e-4);
    expect([character.height, character.currentHeight, top()]).toEqual([
      1.8,
      ...[height, height].map((h) => expect.closeTo(h, 4)),
    ]);

    walk(world, character, [2, 0, 0], 1, () => {
      if (positionOf(character).x < 3.2) expect(character.currentHeight).toBeLessThan(1.8);
    });
    expect([character.currentHeight, character.body.mass]).toEqual([1.8, 80]);

    character.height = height;
    walk(world, character, [-2, 0, 0], 1);
    character.height = 2.5;
    walk(world, character, still, 2);
    beam.remove();
    run(world, 1);
    expect(world.castRay(positionOf(character).setY(5), [0, -1, 0]).point.y).toBeCloseTo(2.5, 3);
    expect(world.awakeCount).toBe(0);
  });
});

describe.each([
  ['a ball', sphere],
  ['a mesh', (radius) => triangleMesh(new IcosahedronGeometry(radius, 8))],
])('on a planet that is %s', (_, shapeOf) => {
  test.each([
    [0.7, 1],
    [5, 4],
    [20, 25],
  ])('of radius %f, a character walks all the way round at %i m/s, jumps and sleeps', async (radius, speed) => {
    const world = await emptyWorld();
    world.addBody({ type: 'static', shape: shapeOf(radius) });
    const character = addPerson(world, [0, radius, 0]);
    run(world, 0.2);
    const upOf = () => positionOf(character).normalize();
    let pace = speed;
    character.body.addBehavior(() => {
      character.body.setGravity(upOf().multiplyScalar(-g));
      character.setVelocity(upOf().cross(new Vector3(0, 0, pace)));
    });
    // It is the centre of the round foot that keeps the pace.
    run(world, (1.5 * 2 * Math.PI * (radius + 0.3)) / speed, () => {
      expect(character.isGrounded).toBe(true);
      expect(Math.abs(positionOf(character).length() - radius)).toBeLessThan(0.01 * radius);
    });
    expect(upOf().y).toBeLessThan(-0.95);
    pace = 0;
    run(world, 0.2);
    expect(new Vector3(0, 1, 0).applyQuaternion(quaternionOf(character.body)).dot(upOf())).toBeCloseTo(1, 4);
    const floor = positionOf(character).length();
    character.jump(4);
    const path = walk(world, character, still, 2).map((point) => ({ y: point.length() - floor }));
    expect(highest(path)).toBeCloseTo(16 / (2 * g), 2);
    expect(world.awakeCount).toBe(0);
  });
});
