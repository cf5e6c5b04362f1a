// Conveyors, one-way platforms, surfaces by triangle, and water.
import { heightfield } from '@engine/bvh';
import { Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { emptyWorld, flooredWorld, g, positionOf, run, times, velocityOf } from '../physics/support.js';
import { addBlock, addPerson, addSlope, highest, isGrounded, solids, walk } from './support.js';

const still = [0, 0, 0];
const oneWay = [0, 1, 0];

describe.each(solids)('a conveyor of %s', (_, solid) => {
  test.each([0.02, 2, 15])('wakes a character and carries it at %f m/s, through a walk and a jump', async (speed) => {
    const world = await emptyWorld();
    const belt = addBlock(world, [-99, -1, -2], [99, 0, 2], { solid });
    const character = addPerson(world);
    run(world, 1);
    belt.colliders[0].setSurfaceVelocity([speed, 0, 0]);
    run(world, 2);
    expect(velocityOf(character).x).toBeCloseTo(speed, 3);
    character.jump(4);
    const start = positionOf(character).x;
    expect(Math.abs(walk(world, character, [-1, 0, 0], 2).at(-1).x - start - 2 * (speed - 1))).toBeLessThan(1e-3);
  });

  test('carries a character up a slope, as far as a wall', async () => {
    const world = await emptyWorld();
    addSlope(world, 30, solid, { surfaceVelocity: [2, 0, 0] });
    addBlock(world, [4, 0, -2], [5, 9, 2], { solid });
    const character = addPerson(world, [0, 0.05, 0]);
    run(world, 0.5);
    expect(velocityOf(character).distanceTo(new Vector3(Math.sqrt(3), 1, 0))).toBeLessThan(1e-3);
    expect(walk(world, character, still, 3).at(-1).x).toBeCloseTo(3.7, 3);
  });
});

describe.each(solids)('a one-way platform of %s', (_, solid) => {
  async function level(top, thickness = 0.1) {
    const { world, floor } = await flooredWorld();
    const tiles = times(4, (i) =>
      addBlock(world, [2 * i - 1, top - thickness, -2], [2 * i + 1, top, 2], { solid, oneWay }),
    );
    return { world, floor, platform: tiles[0] };
  }

  test.each([7, 30, 100])('lets a jump of %i m/s up through, and catches its fall', async (speed) => {
    const { world, platform } = await level(2.2);
    const character = addPerson(world);
    character.jump(speed);
    const path = walk(world, character, still, (2 * speed) / g + 0.2);
    expect(highest(path) / (speed ** 2 / (2 * g))).toBeCloseTo(1, 3);
    expect(path.at(-1).y).toBeCloseTo(2.2, 3);
    expect(character.ground).toBe(platform);
  });

  test.each([0.03, 0.15, 0.29, 0.9, 1.7])('does not pop a character whose feet get within %f m', async (short) => {
    for (const thickness of [0.02, 0.25]) {
      const { world, floor } = await level(2.2, thickness);
      const character = addPerson(world);
      character.jump(Math.sqrt(2 * g * (2.2 - short)));
      const path = walk(world, character, [3, 0, 0.3], 1.6);
      expect(highest(path)).toBeCloseTo(2.2 - short, 2);
      expect(path.at(-1).distanceTo(new Vector3(4.8, 0, 0.48))).toBeLessThan(1e-3);
      expect(character.ground).toBe(floor);
    }
  });

  test('does not block a walk at the waist, or a stand under it', async () => {
    const { world } = await level(1);
    const character = addPerson(world, [-2, 0, 0], { height: 0.7 });
    walk(world, character, [2, 0, 0], 1);
    character.height = 1.8;
    const path = walk(world, character, [4, 0, 0], 2.5);
    expect([highest(path), path.at(-1).x, character.currentHeight]).toEqual([
      expect.closeTo(0, 3),
      expect.closeTo(10, 3),
      1.8,
    ]);
    expect(
      walk(world, character, [-4, 0, 0], 3)
        .at(-1)
        .distanceTo(new Vector3(-2, 0, 0)),
    ).toBeLessThan(1e-3);
  });

  test('is walked along, and dropped through a storey at a time', async () => {
    const { world } = await level(2);
    addBlock(world, [-1, 2.9, -2], [7, 3, 2], { solid, oneWay });
    const character = addPerson(world, [0, 3, 0]);
    for (const [storey, speed] of [
      [2, 2],
      [0, -2],
      [0, 2],
    ]) {
      expect(walk(world, character, [speed, 0, 0], 1.5).every(isGrounded)).toBe(true);
      walk(world, character, still, 1);
      character.dropThrough();
      expect(walk(world, character, still, 1).at(-1).y).toBeCloseTo(storey, 3);
    }
  });

  test.each([1, 30])('that rises at %i m/s picks a character up, and one that sinks passes it by', async (speed) => {
    for (const [top, direction] of [
      [-0.3, 1],
      [2, -1],
    ]) {
      const { world } = await flooredWorld();
      const character = addPerson(world);
      const velocity = [0, direction * speed, 0];
      addBlock(world, [-1, top - 0.1, -1], [1, top, 1], { type: 'kinematic', solid, oneWay, velocity });
      expect(walk(world, character, still, 3 / speed).at(-1).y).toBeCloseTo(direction > 0 ? 2.7 : 0, 2);
    }
  });
});

test('a character tells the surface under it, and slides only on the ice', async () => {
  const world = await emptyWorld();
  const surfaceIndices = times(40, (cell) => Number(cell >= 20));
  const shape = heightfield({ heights: times(82, () => 0), columns: 41, rows: 2, width: 40, depth: 4, surfaceIndices });
  world.addBody({ type: 'static', shape, friction: 0.75, surfaces: [{}, { friction: 1 / 32 }] });
  const character = addPerson(world, [-6, 0, 0], { grip: 8 });
  walk(world, character, [4, 0, 0], 1);
  expect([character.surface, character.groundFriction]).toEqual([0, 0.75]);
  const start = walk(world, character, [4, 0, 0], 1).at(-1);
  expect([character.surface, character.groundFriction]).toEqual([1, 1 / 32]);
  expect(walk(world, character, still, 2).at(-1).x - start.x).toBeCloseTo(16 / (2 * (g / 4)), 1);
  character.jump(3);
  world.fixedStep();
  expect([character.surface, character.groundFriction]).toEqual([undefined, 0]);
});

test('a character wades into water at full speed, and tells how deep it is', async () => {
  const world = await emptyWorld();
  addSlope(world, -20);
  addBlock(world, [-20, -9, -9], [20, -1, 9], { water: {} });
  const character = addPerson(world, [0, 0.02, 0]);
  const path = walk(world, character, [3, 0, 0], 4, () => {
    expect(character.waterDepth).toBeCloseTo(Math.max(-1 - positionOf(character).y, 0), 4);
  });
  expect(path.every(isGrounded)).toBe(true);
  expect([path.at(-1).x, character.waterDepth > 3]).toEqual([expect.closeTo(12, 3), true]);
});

test('a character that dives into a pond with damping and no gravity stops, and swims up', async () => {
  const { world } = await flooredWorld();
  addBlock(world, [-9, 0, -9], [9, 10, 9], { water: {} });
  const character = addPerson(world, [0, 14, 0]);
  character.body.addBehavior(() => {
    const swims = character.waterDepth > 1.3;
    Object.assign(character.body, { gravityScale: swims ? 0 : 1, linearDamping: swims ? 8 : 0 });
  });
  run(world, 4);
  const depth = character.waterDepth;
  expect(Math.abs(depth - 1.3 - Math.sqrt(2 * g * 5.3) / 8)).toBeLessThan(0.2);
  walk(world, character, [0, 1, 0], 1);
  expect(character.waterDepth).toBeCloseTo(depth - 1, 2);
});
