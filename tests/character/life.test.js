import { box, createWorld, sphere } from '@engine/three';
import { Group, Vector3 } from 'three';
import { describe, expect, onTestFinished, test } from 'vitest';
import { addFloor, emptyWorld, flooredWorld, g, positionOf, run, seeded, times } from '../physics/support.js';
import { addPerson, addSlope, person, walk } from './support.js';

test('a standing character sleeps, until it is told to move or loses its floor', async () => {
  const world = await emptyWorld();
  const slope = addSlope(world, 30);
  const character = addPerson(world, [0, 0.1, 0]);
  const rest = () => {
    run(world, 2, () => character.setVelocity([0, 0, 0]));
    expect([world.awakeCount, character.isGrounded]).toEqual([0, true]);
    return positionOf(character);
  };
  rest();
  expect(walk(world, character, [0, 0, 0.01], 2).at(-1).z).toBeCloseTo(0.02, 4);
  const { y } = rest();
  character.jump(3);
  run(world, 0.3);
  expect(positionOf(character).y - y).toBeCloseTo(9 / (2 * g), 2);
  rest();
  slope.remove();
  expect(character.ground).toBeUndefined();
  run(world, 1);
  expect(positionOf(character).y - y).toBeCloseTo(-g / 2, 3);
});

test('a teleport ends a fall, and leaves a lift behind', async () => {
  const { world, floor } = await flooredWorld();
  world.addBody({ type: 'kinematic', shape: box(2, 1, 2), position: [0, 5, 0], velocity: [3, 0, 0] });
  const character = addPerson(world, [0, 5.5, 0]);
  run(world, 0.5);
  character.setPosition([50, 100, 0]);
  expect(character.isGrounded).toBe(false);
  run(world, 2);
  character.setPosition([50, 20, 0]);
  run(world, 1);
  expect(positionOf(character).distanceTo(new Vector3(50, 20 - g / 2, 0))).toBeLessThan(1e-3);
  character.body.setPosition([-7, 0, 0]);
  world.fixedStep();
  expect(character.ground).toBe(floor);
  expect(positionOf(character).distanceTo(new Vector3(-7, 0, 0))).toBeLessThan(1e-4);
});

test.each([
  ['the character', (character) => character.remove()],
  ['its body', (character) => character.body.remove()],
])('removing %s removes both, and leaves other characters and later bodies alone', async (_, remove) => {
  const { world } = await flooredWorld();
  const [character, other] = [addPerson(world), addPerson(world, [0, 0, 5])];
  walk(world, character, [1, 0, 0], 0.1);
  remove(character);
  character.remove();
  expect([character.isRemoved, character.body.isRemoved, world.bodyCount]).toEqual([true, true, 2]);
  for (const use of [() => character.isGrounded, () => character.jump(1), () => character.getPosition()]) {
    expect(use).toThrow(/Character\..*removed/);
  }
  const heir = world.addBody({ shape: sphere(0.5), position: [0, 0.5, -5] });
  expect(walk(world, other, [2, 0, 0], 1).at(-1).x).toBeCloseTo(2, 4);
  expect(positionOf(heir).x).toBeCloseTo(0, 4);
});

test('a character waits while its body is disabled or of another type', async () => {
  const { world } = await flooredWorld();
  const character = addPerson(world);
  for (const [key, off, on] of [
    ['enabled', false, true],
    ['type', 'kinematic', 'dynamic'],
  ]) {
    character.setPosition([0, 0, 0]);
    character.body[key] = off;
    expect(walk(world, character, [1, 0, 0], 1).at(-1).x).toBe(0);
    character.body[key] = on;
    expect(walk(world, character, [1, 0, 0], 1).at(-1).x).toBeCloseTo(1, 4);
  }
});

test.each([
  [{ radius: undefined }, /radius.*undefined/],
  [{ radius: -1 }, /radius.*-1/],
  [{ height: 0.5 }, /height.*twice the radius.*0\.5/],
  [{ position: [0, NaN, 0] }, /position\.y.*NaN/],
  [{ maxSlope: 45 }, /maxSlope.*radians.*45/],
  [{ stepHeight: -1 }, /stepHeight.*-1/],
  [{ acceleration: -1 }, /acceleration.*-1/],
  [{ airAcceleration: NaN }, /airAcceleration.*NaN/],
  [{ grip: '8' }, /grip.*8/],
  [{ mass: Infinity }, /mass.*Infinity/],
  [{ stepheight: 1 }, /Did you mean 'stepHeight'/],
])('addCharacter refuses %o', async (options, message) => {
  const world = await emptyWorld();
  expect(() => world.addCharacter({ ...person, ...options })).toThrow(message);
  expect(world.bodyCount).toBe(0);
});

test('bad orders are refused, and change nothing', async () => {
  const { world } = await flooredWorld();
  const character = addPerson(world);
  character.setVelocity([1, 0, 0]);
  expect(() => character.setVelocity([5, NaN, 0])).toThrow(/Character.setVelocity.*walk\.y/);
  expect(() => character.jump(-1)).toThrow(/Character.jump.*speed/);
  expect(() => character.setPosition([1, 2])).toThrow(/Character.setPosition/);
  expect(() => Object.assign(character, { maxSlope: 50 })).toThrow(/Character.maxSlope/);
  expect(() => Object.assign(character, { height: 0.5 })).toThrow(/Character.height.*twice the radius/);
  run(world, 1);
  expect(character.maxSlope).toBeCloseTo((50 * Math.PI) / 180, 9);
  expect(positionOf(character).distanceTo(new Vector3(1, 0, 0))).toBeLessThan(1e-4);
});

test('characters among props take the same course each time, whatever is queried or timed', async () => {
  const hashOf = async (observed) => {
    const { world } = await flooredWorld();
    world.profiling = observed;
    const { between, direction } = seeded(3);
    const spot = () => [between(-3, 3), between(0, 2), between(-3, 3)];
    times(40, () => world.addBody({ shape: box(0.5, 0.5, 0.5), mass: between(1, 100), position: spot() }));
    const crowd = times(5, () => world.addCharacter({ ...person, position: spot() }));
    run(world, 4, () => {
      if (observed) world.castRay([0, 9, 0], [0, -1, 0]);
      crowd[world.stepCount % 5].setVelocity(direction().multiplyScalar(4));
    });
    return world.hash();
  };
  expect(await hashOf(true)).toBe(await hashOf(false));
});

describe("a character's object", () => {
  async function shown() {
    const world = await createWorld();
    onTestFinished(() => world.dispose());
    addFloor(world);
    const [parent, object] = [new Group(), new Group()];
    parent.add(object).position.set(3, 0, 1);
    parent.rotation.y = 1;
    parent.scale.setScalar(2);
    object.scale.setScalar(0.01);
    return { world, object, character: world.addCharacter({ ...person, object }) };
  }

  test('moves evenly at any frame rate, and keeps its own rotation and scale', async () => {
    const { world, object, character } = await shown();
    character.setVelocity([2, 0, 0]);
    world.update(1 / 60);
    for (let frame = 1; frame <= 100; frame++) {
      object.rotation.y = frame / 100;
      world.update(1 / 144);
      const drawn = object.getWorldPosition(new Vector3());
      expect(drawn.distanceTo(new Vector3(3 + (2 * frame) / 144, 0, 1))).toBeLessThan(1e-4);
      expect([object.rotation.y, object.scale.x]).toEqual([frame / 100, 0.01]);
    }
  });

  test('leads to its body and back, is hidden with it, and is free again after removal', async () => {
    const { world, object, character } = await shown();
    expect(world.bodyOf(object)).toBe(character.body);
    expect(world.castRay([3, 5, 1], [0, -1, 0]).object).toBe(object);
    expect(() => world.addCharacter({ ...person, object })).toThrow(/already been added/);
    for (const scale of [0, 1]) {
      character.body.setScale(scale);
      world.sync();
      expect(object.scale.x).toBe(0.01 * scale);
    }
    character.remove();
    expect(world.addCharacter({ ...person, object }).body.object).toBe(object);
  });
});
