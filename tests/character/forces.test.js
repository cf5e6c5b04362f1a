// What moves a character against its will, and what must not.
import { triangleMesh } from '@engine/bvh';
import { box, convexHull, cylinder, sphere } from '@engine/core';
import { BoxGeometry, IcosahedronGeometry, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import {
  emptyWorld,
  flooredWorld,
  g,
  positionOf,
  quaternionOf,
  record,
  run,
  times,
  turnAbout,
  velocityOf,
} from '../physics/support.js';
import { addBlock, addPerson, highest, isGrounded, person, solids, walk, wander } from './support.js';

const still = [0, 0, 0];

describe('a light body that rolls', () => {
  const kinds = {
    ball: (radius) => ({ shape: sphere(radius) }),
    'slippery ball': (radius) => ({ shape: sphere(radius), friction: 0 }),
    log: (radius) => ({ shape: cylinder(radius, 2), quaternion: turnAbout([1, 0, 0], Math.PI / 2) }),
    rock: (radius) => ({ shape: convexHull(new IcosahedronGeometry(radius, 1).attributes.position.array) }),
  };

  test.each(Object.keys(kinds))('does not carry a character off: a %s', async (kind) => {
    for (const [mass, radius, speed] of [
      [0.05, 0.2, 2],
      [0.5, 0.4, 2],
      [5, 0.6, 1],
      [30, 1, 4],
    ]) {
      const { world } = await flooredWorld();
      world.addBody({ ...kinds[kind](radius), mass, position: [0, radius, 0] });
      const character = addPerson(world, [0.02, 2 * radius + 0.05, 0]);
      run(world, 0.5);
      const speeds = [];
      const path = walk(world, character, [speed, 0, 0], 3, () => speeds.push(velocityOf(character).x));
      // To slide off the top gives at most the speed of a fall through the radius.
      expect(Math.min(...speeds), `${mass} kg`).toBeGreaterThan(-1);
      expect(Math.max(...speeds), `${mass} kg`).toBeLessThan(speed + Math.sqrt(2 * g * radius));
      expect(path.at(-1).y).toBeCloseTo(0, 2);
    }
  });
});

describe('in a carriage', () => {
  const walls = times(6, (i) => {
    const [axis, size, offset] = [i >> 1, [10, 3, 3], [0, 0, 0]];
    offset[axis] = (i & 1 ? 1 : -1) * (size[axis] / 2 + 0.025);
    return { shape: box(...size.with(axis, 0.05)), offset };
  });
  const carriages = {
    'a mesh': { type: 'kinematic', shape: triangleMesh(new BoxGeometry(10, 3, 3)) },
    boxes: { type: 'kinematic', colliders: walls },
    'dynamic boxes': { colliders: walls, mass: 1e6, gravityScale: 0, lockRotation: 'xyz' },
  };

  describe.each(Object.keys(carriages))('of %s', (kind) => {
    test.each([
      [5, 0, 0],
      [30, 0, 0],
      [-90, 0, 0],
      [200, 0, 150],
      [0, 40, 0],
    ])('at %i, %i, %i m/s, characters walk and jump as they would at rest', async (...velocity) => {
      const world = await emptyWorld();
      const carriage = world.addBody({ ...carriages[kind], position: [0, 1.5, 0] });
      const pair = [addPerson(world), addPerson(world, [0.7, 0, 0])];
      run(world, 0.2);
      carriage.setVelocity(velocity);
      run(world, 0.2);
      const placeOf = (one) => positionOf(one).sub(positionOf(carriage));
      expect(placeOf(pair[1]).distanceTo(new Vector3(0.7, -1.5, 0))).toBeLessThan(0.02);
      for (const one of pair) one.setVelocity([-3, 0, 0]);
      for (let jump = 0; jump < 3; jump++) {
        for (const one of pair) one.jump(6);
        run(world, 1.2);
      }
      expect(placeOf(pair[0]).distanceTo(new Vector3(-4.7, -1.5, 0))).toBeLessThan(0.02);
      expect(placeOf(pair[1]).distanceTo(new Vector3(-4.1, -1.5, 0))).toBeLessThan(0.02);
    });

    test('that stops dead, a character in mid-jump hits the front wall', async () => {
      const world = await emptyWorld();
      const carriage = world.addBody({ ...carriages[kind], position: [0, 1.5, 0] });
      const character = addPerson(world);
      for (const speed of [80, 0]) {
        carriage.setVelocity([speed, 0, 0]);
        run(world, 0.1);
        character.jump(3);
        run(world, speed ? 0.1 : 1.5);
      }
      expect(positionOf(character).x - positionOf(carriage).x).toBeCloseTo(4.7, 2);
    });
  });
});

describe.each(solids)('kinematic %s', (_, solid) => {
  const kinematic = { type: 'kinematic', solid };

  test.each([1, 20, 60, 400])('push a character at %i m/s, asleep or in the air, and crush nothing', async (speed) => {
    for (const jumps of [false, true]) {
      const world = await emptyWorld();
      addBlock(world, [-500, -1, -9], [500, 0, 9]);
      const character = addPerson(world);
      const crushes = record(world, 'crush');
      run(world, 1);
      if (jumps) character.jump(4);
      const start = -0.4 - speed / 7;
      const wall = addBlock(world, [start - 0.02, 0, -2], [start, 4, 2], { ...kinematic, velocity: [speed, 0, 0] });
      run(world, 1);
      expect(positionOf(character).x - positionOf(wall).x).toBeCloseTo(0.31, 2);
      expect(crushes).toEqual([]);
    }
  });

  test('sweep a character round on an arm', async () => {
    const { world } = await flooredWorld();
    const character = addPerson(world, [3, 0, -1]);
    const arm = addBlock(world, [-20, 0, -0.02], [20, 3, 0.02], { ...kinematic, angularVelocity: [0, 6, 0] });
    run(world, 0.4, () => {
      const place = positionOf(character).applyQuaternion(quaternionOf(arm).invert());
      expect(place.z).toBeLessThan(-0.31);
    });
  });

  test.each([0.5, 7, 30])('that press down through a character at %f m/s never lift it', async (speed) => {
    const { world } = await flooredWorld();
    const character = addPerson(world);
    addBlock(world, [-2, 2.5, -2], [2, 3, 2], { ...kinematic, velocity: [0, -speed, 0] });
    const path = walk(world, character, still, 4 / speed);
    expect(Math.max(...path.map((point) => point.length()))).toBeLessThan(0.01);
  });

  describe.each([0.3, 5, 80])('that crush a character at %f m/s are reported once:', (speed) => {
    test.each([
      ['a wall', [-0.4, 0, -2], [-0.35, 3, 2], [1, 0, 0], 0.25],
      ['a press', [-2, 1.9, -2], [0.4, 1.95, 2], [0, -1, 0], 0.1],
      ['a lift', [-2, -0.05, -2], [0.4, 0, 2], [0, 1, 0], 0.2],
    ])('%s', async (_, lower, upper, direction, room) => {
      const { world } = await flooredWorld();
      addBlock(world, [0.5, 0, -5], [0.6, 3, 5], { solid });
      addBlock(world, [-5, 2, -5], [5, 2.1, 5], { solid });
      const crusher = addBlock(world, lower, upper, kinematic);
      const character = addPerson(world);
      run(world, 0.1);
      const crushes = record(world, 'crush');
      crusher.setVelocity(direction.map((part) => part * speed));
      for (let travelled = 0; travelled < room + 0.2; ) {
        world.fixedStep();
        travelled += speed * world.timestep;
        if (travelled < room - 0.02) expect(crushes).toEqual([]);
      }
      expect(crushes).toHaveLength(1);
      expect(crushes[0].body).toBe(character.body);
      expect(crushes[0].by).toBe(crusher);
      const { x, y } = positionOf(character);
      expect([x < 0.201, y > -0.001, y < 0.201]).toEqual([true, true, true]);
    });
  });
});

describe('a car', () => {
  const addCar = (world, mass, speed, x) =>
    world.addBody({ shape: box(3, 1.2, 2), mass, friction: 0, position: [x, 0.6, 0], velocity: [speed, 0, 0] });

  test.each([2, 5, 10, 20, 30, 40, 70])(
    'that pins a character to a wall at %i m/s is not thrown back',
    async (speed) => {
      for (const [mass, gap, phase] of [
        [1200, 0.15, 0],
        [1200, 0, 0.3],
        [300, 0.6, 0.5],
        [20_000, 0.3, 0.8],
      ]) {
        const { world } = await flooredWorld();
        addBlock(world, [0.3 + gap, 0, -5], [0.4 + gap, 4, 5]);
        const character = addPerson(world);
        const car = addCar(world, mass, speed, -1.8 - (speed * (3 + phase)) / 60);
        run(world, 1);
        expect(Math.abs(velocityOf(car).x), `${mass} kg`).toBeLessThan(0.1 * speed);
        expect(positionOf(character).distanceTo(new Vector3(gap, 0, 0)), `${mass} kg`).toBeLessThan(0.02);
      }
    },
  );

  test.each([4, 10, 20, 45])('is not thrown back at %i m/s by a character with another behind it', async (speed) => {
    const { world } = await flooredWorld();
    addBlock(world, [1.05, 0, -5], [1.15, 4, 5]);
    addPerson(world);
    addPerson(world, [0.65, 0, 0]);
    const car = addCar(world, 1200, speed, -4);
    run(world, 1.2);
    expect(Math.abs(velocityOf(car).x)).toBeLessThan(0.1 * speed);
  });

  describe.each(['soft-step', 'xpbd'])('under the %s solver', (solver) => {
    test.each([3.5, 8, 25])('that pins a character to a free body at %f m/s moves on with it', async (speed) => {
      for (const [mass, otherMass, gap] of [
        [550, 530, 1.1],
        [3000, 700, 0.45],
        [1700, 3500, 0.05],
        [13_000, 13_000, 1.8],
      ]) {
        const { world } = await flooredWorld({ solver });
        const other = addCar(world, otherMass, 0, 1.8 + gap);
        addPerson(world, still, { pushForce: 0 });
        const car = addCar(world, mass, speed, -2.5);
        run(world, 0.3 + 3 / speed);
        const shared = (mass * speed) / (mass + otherMass + 80);
        expect(Math.abs(velocityOf(car).x - shared), `${mass} kg`).toBeLessThan(0.05 * speed);
        expect(Math.abs(velocityOf(other).x - shared), `${mass} kg`).toBeLessThan(0.05 * speed);
      }
    });
  });

  test.each([5, 30, 70])('that hits a character at %i m/s shares its momentum, less the push', async (speed) => {
    const { world } = await flooredWorld();
    const character = addPerson(world);
    const car = addCar(world, 1200, speed, -1.85);
    run(world, 0.5);
    expect(velocityOf(car).x).toBeCloseTo((1200 * speed - character.pushForce * 0.5) / 1280, 0);
    expect(positionOf(character).x - positionOf(car).x).toBeCloseTo(1.8, 1);
  });
});

test.each([
  [3, 2, 30],
  [10, 5, 80],
  [25, 3, 500],
])('a knock of %i m/s, and %i m/s upwards, goes on after the landing', async (speed, rise, mass) => {
  for (const floorSpeed of [0, -7]) {
    const world = await emptyWorld();
    const floor = addBlock(world, [-99, -1, -9], [99, 0, 9], { type: 'kinematic', velocity: [floorSpeed, 0, 0] });
    const character = addPerson(world, still, { mass });
    run(world, 0.2);
    const placeOf = () => positionOf(character).x - positionOf(floor).x;
    const start = placeOf();
    character.body.applyImpulse([mass * speed, mass * rise, 0]);
    run(world, 3);
    const expected = (speed * 2 * rise) / g + speed ** 2 / (2 * 20);
    expect(Math.abs(placeOf() - start - expected)).toBeLessThan(speed * world.timestep);
  }
});

describe('joints', () => {
  const tie = (world, character, options) =>
    world.addJoint({
      type: 'distance',
      body: character.body,
      anchor: positionOf(character).setY(positionOf(character).y + 1),
      ...options,
    });

  test.each([
    [0.1, 1.2, 80],
    [2, 3, 80],
    [9, 8, 5],
    [5, 2, 900],
  ])('a rope holds a character who walks at %f m/s, and lets it walk back', async (speed, length, mass) => {
    const { world } = await flooredWorld();
    const character = addPerson(world, still, { mass });
    const rope = tie(world, character, { baseAnchor: [-1, 1, 0], maxLength: length });
    const path = walk(world, character, [speed, 0, 0], length / speed + 1);
    expect(Math.max(...path.map(({ x }) => x))).toBeLessThan(length - 1 + speed / 60 + 0.01);
    expect(path.at(-1).x).toBeCloseTo(length - 1, 2);
    expect(rope.getForce(new Vector3()).length()).toBeLessThan(1.05 * character.pushForce);
    expect(walk(world, character, [-1, 0, 0], 1).at(-1).x).toBeCloseTo(length - 2, 1);
  });

  test('a character swings on a rope as a pendulum, and flies on when it lets go', async () => {
    const world = await emptyWorld();
    const character = addPerson(world, [4 * Math.sin(0.3), -4 * Math.cos(0.3) - 1, 0]);
    const rope = tie(world, character, { baseAnchor: still, maxLength: 4 });
    const period = 2 * Math.PI * Math.sqrt(4 / g) * (1 + 0.3 ** 2 / 16);
    expect(walk(world, character, still, period).at(-1).x).toBeCloseTo(4 * Math.sin(0.3), 1);
    run(world, period / 4);
    rope.remove();
    run(world, 0.5);
    expect(velocityOf(character).x).toBeCloseTo(-Math.sqrt(2 * g * 4 * (1 - Math.cos(0.3))), 1);
  });

  test('a winch drags a character in and hoists it, and it sleeps where it hangs', async () => {
    const { world } = await flooredWorld();
    const character = addPerson(world);
    const rope = tie(world, character, { baseAnchor: [0, 6, 0], maxLength: 5 });
    run(world, 2, () => {
      rope.maxLength -= 1 / 60;
    });
    run(world, 2);
    expect(positionOf(character).y).toBeCloseTo(2, 1);
    expect([character.isGrounded, world.awakeCount]).toEqual([false, 0]);
  });

  test.each([0, 10])(
    'a character with a push of %i N is held still by a rope, and towed by a bar',
    async (pushForce) => {
      const { world } = await flooredWorld();
      const [roped, towed] = [0, 3].map((z) => addPerson(world, [0, 0, z], { pushForce }));
      tie(world, roped, { baseAnchor: [-1, 1, 0], maxLength: 3 });
      const base = addBlock(world, [2, 0, 2], [4, 2, 4], { type: 'kinematic', velocity: [5, 0, 0] });
      world.addJoint({ type: 'ball', body: towed.body, base, anchor: [0, 0.6, 3] });
      towed.setVelocity([-2, 0, 0]);
      walk(world, roped, [3, 0, 0], 1.5);
      expect(wander(walk(world, roped, [3, 0, 0], 0.5))).toBeLessThan(0.005);
      expect(positionOf(roped).x).toBeCloseTo(2, 2);
      expect(positionOf(base).x - positionOf(towed).x).toBeCloseTo(3, 2);
    },
  );

  test('a lorry tows a character', async () => {
    const { world } = await flooredWorld();
    const character = addPerson(world);
    const base = addBlock(world, [2, 0, -1], [4, 2, 1], { type: 'kinematic', velocity: [6, 0, 0] });
    tie(world, character, { base, baseAnchor: [3, 1, 0], maxLength: 4 });
    expect(walk(world, character, still, 2).every(isGrounded)).toBe(true);
    expect(positionOf(base).x - positionOf(character).x).toBeCloseTo(4, 1);
  });

  test.each([
    [100, true],
    [220, false],
  ])('a character tows a crate of %i kg only if its push beats the friction', async (mass, moves) => {
    const { world } = await flooredWorld();
    const character = addPerson(world);
    const base = world.addBody({ shape: box(4, 2, 4), mass, position: [-4, 1, 0] });
    tie(world, character, { base, baseAnchor: [-2, 1, 0], maxLength: 2 });
    const { x } = walk(world, character, [1, 0, 0], 3).at(-1);
    if (moves) expect(x).toBeGreaterThan(2);
    else expect(x).toBeLessThan(0.1);
    expect(x - positionOf(base).x).toBeCloseTo(4, 1);
  });

  test('a trinket on a string does not slow a character on stairs or in a jump', async () => {
    const { world } = await flooredWorld();
    for (let i = 0; i < 5; i++) addBlock(world, [1 + 0.3 * i, 0, -2], [9, 0.18 * (i + 1), 2]);
    const character = addPerson(world);
    const base = world.addBody({ shape: sphere(0.05), mass: 0.3, position: [0, 0.7, 0.4], linearDamping: 2 });
    world.addJoint({ type: 'distance', body: character.body, anchor: [0, 1.2, 0.4], base, baseAnchor: [0, 0.7, 0.4] });
    expect(
      walk(world, character, [2, 0, 0], 2)
        .at(-1)
        .distanceTo(new Vector3(4, 0.9, 0)),
    ).toBeLessThan(0.15);
    character.jump(4);
    expect(highest(walk(world, character, still, 1)) - 0.9).toBeCloseTo(16 / (2 * g), 1);
  });

  test('a weld keeps a character in its seat', async () => {
    const { world } = await flooredWorld();
    const character = world.addCharacter(person);
    world.addJoint({ type: 'weld', body: character.body });
    const path = walk(world, character, [5, 0, 2], 2, () => character.jump(5));
    expect(wander([...path, new Vector3()])).toBeLessThan(0.02);
  });
});
