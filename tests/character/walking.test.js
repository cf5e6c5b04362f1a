import { heightfield } from '@engine/bvh';
import { convexHull, cylinder, plane } from '@engine/core';
import { MathUtils, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { emptyWorld, flooredWorld, g, positionOf, run, times, turnAbout } from '../physics/support.js';
import { addBlock, addPerson, addSlope, highest, isGrounded, person, solids, spread, walk, wander } from './support.js';

const { degToRad } = MathUtils;
const still = [0, 0, 0];

describe.each(solids)('among %s, a character', (_, solid) => {
  async function level() {
    const world = await emptyWorld();
    const block = (lower, upper) => addBlock(world, lower, upper, { solid });
    block([-30, -1, -30], [30, 0, 30]);
    return { world, block };
  }

  test('crosses tiles and slides along panels without feeling a seam', async () => {
    const world = await emptyWorld();
    for (let x = -1; x < 12; x++) {
      addBlock(world, [x, -1, -1], [x + 1, 0, 1], { solid });
      addBlock(world, [x, 0, 0.3], [x + 1, 3, 1], { solid });
    }
    const path = walk(world, addPerson(world), [2.3, 0, 1], 4);
    path.forEach((point, i) => {
      expect(point.distanceTo(new Vector3((2.3 * (i + 1)) / 60, 0, 0))).toBeLessThan(2e-4);
    });
    expect(path.every(isGrounded)).toBe(true);
  });

  test.each([30, 90, 150])('comes to a dead stop in a corner of %i°', async (degrees) => {
    const { world } = await level();
    const half = degToRad(degrees / 2);
    for (const side of [-1, 1]) {
      const quaternion = turnAbout([0, 1, 0], side * half);
      const position = new Vector3(0, 1, side * 0.5).applyQuaternion(quaternion);
      world.addBody({ type: 'static', shape: solid(20, 4, 1), position, quaternion });
    }
    const character = addPerson(world, [-4, 0, 0.3]);
    walk(world, character, [4, 0, 0.2], 3);
    const path = walk(world, character, [4, 0, 0.2], 1);
    expect(wander(path)).toBeLessThan(1e-5);
    expect(path[0].distanceTo(new Vector3(-person.radius / Math.sin(half), 0, 0))).toBeLessThan(1e-3);
  });

  test.each([
    [0.5, 0.3],
    [0.05, 0.3],
    [3, 0.3],
    [10, 0.3],
    [0.5, 0.15],
    [2, 0.5],
  ])('walks up ten steps and down at %f m/s with a radius of %f, grounded throughout', async (speed, radius) => {
    const { world, block } = await level();
    for (let i = 0; i < 10; i++) block([0.3 * i, 0, -2], [i < 9 ? 0.3 * (i + 1) : 9, 0.18 * (i + 1), 2]);
    const character = addPerson(world, [-0.5, 0, 0], { radius });
    for (const [direction, end] of [
      [1, new Vector3(3.5, 1.8, 0)],
      [-1, new Vector3(-0.5, 0, 0)],
    ]) {
      const path = walk(world, character, [direction * speed, 0, 0], 4 / speed);
      expect(path.at(-1).distanceTo(end)).toBeLessThan(0.01);
      expect(path.every(isGrounded)).toBe(true);
      expect(path.every(({ y }, i) => i === 0 || direction * (y - path[i - 1].y) > -1e-3)).toBe(true);
    }
  });

  test('takes stairs at an angle along a wall, and can stand anywhere on them', async () => {
    const { world, block } = await level();
    for (let i = 0; i < 10; i++) block([0.3 * i, 0, -2], [9, 0.18 * (i + 1), 2]);
    block([-5, 0, 1], [9, 5, 2]);
    const character = addPerson(world, [-0.5, 0, 0]);
    for (let i = 0; i < 40; i++) {
      expect(walk(world, character, [1, 0, 0.7], 0.1).every(isGrounded)).toBe(true);
      expect(wander(walk(world, character, still, 0.2))).toBeLessThan(1e-4);
    }
    expect(positionOf(character).distanceTo(new Vector3(3.5, 1.8, 0.7))).toBeLessThan(0.01);
  });

  test.each([0.3, 2, 8])('climbs its step height and no more at %f m/s', async (speed) => {
    for (const [height, options, climbs] of [
      [0.35, {}, true],
      [0.37, {}, false],
      [0.6, { stepHeight: 0.6 }, true],
      [0.2, { stepHeight: 0.15 }, false],
    ]) {
      const { world, block } = await level();
      block([1, 0, -2], [9, height, 2]);
      const path = walk(world, addPerson(world, still, options), [speed, 0, 0], 2 / speed);
      expect(highest(path)).toBeCloseTo(climbs ? height : 0, 3);
      expect(path.at(-1).x > 1.95).toBe(climbs);
    }
  });

  test.each([0.5, 2, 6])('is not lifted onto a rail beyond a ledge at %f m/s', async (speed) => {
    for (const [top, beyond, radius] of [
      [1, 0.45, 0.3],
      [0.5, 0.35, 0.3],
      [0.7, 0.5, 0.3],
      [1.2, 0.7, 0.5],
      [0.45, 0.2, 0.15],
    ]) {
      const world = await emptyWorld();
      addBlock(world, [-4, -1, -2], [0, 0, 2], { solid });
      addBlock(world, [beyond, top - 0.2, -2], [beyond + 0.2, top, 2], { solid });
      const path = walk(world, addPerson(world, [-1, 0, 0], { radius }), [speed, 0, 0], 4);
      expect(highest(path), `a rail at ${top} m`).toBeLessThan(0.36);
    }
  });

  test('steps over a rail, a log and a bevelled kerb, but not onto a skirting board or under a low lintel', async () => {
    const { world, block } = await level();
    block([1, 0, -2], [1.02, 0.3, 2]);
    const quaternion = turnAbout([1, 0, 0], Math.PI / 2);
    world.addBody({ type: 'static', shape: cylinder(0.15, 4), position: [3, 0.15, 0], quaternion });
    world.addBody({
      type: 'static',
      shape: solid(1, 1, 4),
      position: [5, -0.4, 0],
      quaternion: turnAbout([0, 0, 1], 1),
    });
    block([8, 0, -2], [9, 3, 2]);
    block([7.98, 0, -2], [8, 0.3, 2]);
    const character = addPerson(world);
    expect(walk(world, character, [1, 0, 0], 7).at(-1).x).toBeGreaterThan(6.95);
    expect(highest(walk(world, character, [1, 0, 0], 2))).toBeLessThan(1e-3);

    block([-2, 0, 6], [9, 0.3, 9]);
    block([-2, 2, 6], [9, 3, 9]);
    character.setPosition([0, 0, 5]);
    walk(world, character, [0, 0, 2], 1);
    const path = walk(world, character, [0, 0, 2], 1);
    expect(path[0].z).toBeLessThan(6);
    expect(wander(path)).toBeLessThan(1e-3);
  });

  test.each([10, 30, 45, 50])(
    'stands still on a slope of %i°, and keeps its speed up, down and across',
    async (degrees) => {
      const world = await emptyWorld();
      addSlope(world, degrees, solid);
      const character = addPerson(world, [0, 0.5, 0]);
      run(world, 0.4);
      const standing = walk(world, character, still, 1);
      const rest = person.radius / Math.cos(degToRad(degrees)) - person.radius;
      expect(standing.at(-1).distanceTo(new Vector3(0, rest, 0))).toBeLessThan(1e-4);
      expect(character.getGroundNormal().y).toBeCloseTo(Math.cos(degToRad(degrees)), 4);

      for (const velocity of [
        [3, 0, 0],
        [-8, 0, 0],
        [0, 0, 3],
        [2, 0, -2],
      ]) {
        const start = positionOf(character);
        const path = walk(world, character, velocity, 1);
        expect(
          path
            .at(-1)
            .clone()
            .sub(start)
            .setY(0)
            .distanceTo(new Vector3(...velocity)),
        ).toBeLessThan(1e-3);
        expect(path.every(isGrounded)).toBe(true);
      }
    },
  );

  test.each([52, 60, 80])('can neither walk nor jump up a slope of %i°', async (degrees) => {
    const { world } = await level();
    addSlope(world, degrees, solid);
    const character = addPerson(world, [-1, 0, 0]);
    for (const velocity of [
      [0.02, 0, 0],
      [5, 0, 0],
      [0.02, 0, 0],
      [3, 0, 1],
    ]) {
      const path = walk(world, character, velocity, 2);
      expect(highest(path)).toBeLessThan(1e-3);
      expect(path.every(isGrounded)).toBe(true);
    }
    expect(positionOf(character).z).toBeCloseTo(2, 2);
    const jumps = walk(world, character, [5, 0, 0], 6, () => character.jump(5));
    expect(highest(jumps)).toBeCloseTo(25 / (2 * g), 2);
  });

  test('slides down a steep slope as if it were ice, unless its limit is raised', async () => {
    const world = await emptyWorld();
    addSlope(world, 60, solid);
    const character = addPerson(world, [0, person.radius, 0]);
    const path = walk(world, character, still, 59 / 60);
    expect(path.some(isGrounded)).toBe(false);
    expect(-path.at(-1).x / Math.cos(degToRad(60))).toBeCloseTo((g * Math.sin(degToRad(60))) / 2, 1);
    character.maxSlope = degToRad(65);
    expect(wander(walk(world, character, still, 1))).toBeLessThan(0.01);
    expect(character.isGrounded).toBe(true);
  });

  test('can stand in, and jump out of, the groove between two steep slopes', async () => {
    const world = await emptyWorld();
    for (const degrees of [65, -65]) addSlope(world, degrees, solid);
    const character = addPerson(world, [0.2, 2, 0]);
    run(world, 2);
    const path = walk(world, character, [0, 0, 1], 1);
    expect(path.every(isGrounded)).toBe(true);
    expect(path.at(-1).z).toBeCloseTo(1, 2);
    character.jump(4);
    expect(highest(walk(world, character, still, 1)) - path[0].y).toBeCloseTo(16 / (2 * g), 2);
  });

  test('jumps as high as it should, only from the ground, and stops at a ceiling', async () => {
    const { world, block } = await level();
    block([5, 2.2, -2], [9, 2.3, 2]);
    const character = world.addCharacter({ ...person });
    character.jump(5);
    const path = walk(world, character, [1, 0, 0], 1, () => character.jump(5));
    expect(highest(path)).toBeCloseTo(25 / (2 * g), 3);
    expect(path.some(isGrounded)).toBe(false);
    expect(path.at(-1).x).toBeCloseTo(1, 4);

    character.setPosition([7, 0, 0]);
    character.jump(9);
    const bumped = walk(world, character, still, 1);
    expect(highest(bumped)).toBeCloseTo(0.4, 3);
    expect(bumped.findIndex(isGrounded) / 60).toBeCloseTo(0.4 / 9 + Math.sqrt(0.8 / g), 1);
  });

  test('runs off a ledge in a parabola, and lands from any height', async () => {
    const { world, block } = await level();
    block([-3, 0, -2], [0, 5, 2]);
    const character = addPerson(world, [-1, 5, 0]);
    const landing = walk(world, character, [5, 0, 0], 2).find(({ y }) => y < 1e-3);
    expect(Math.abs(landing.x - 5 * Math.sqrt(10 / g))).toBeLessThan(0.2);

    character.setPosition([10, 3000, 0]);
    expect(walk(world, character, still, 26).at(-1).y).toBeCloseTo(0, 3);
  });

  test('does not pass a thin wall at any speed', async () => {
    const { world, block } = await level();
    block([5, 0, -9], [5.001, 3, 9]);
    expect(walk(world, addPerson(world), [9000, 0, 0], 0.1).at(-1).x).toBeCloseTo(4.7, 3);
  });

  test.each([40, 80, 150])('does not pass a wide, thin wall or floor at %i m/s, from any distance', async (speed) => {
    const { world, block } = await level();
    block([5, 0, -30], [5.01, 90, 30]);
    block([-30, 20, -30], [30, 20.01, 30]);
    const character = addPerson(world);
    for (let lead = 0.1; lead < 3; lead += 0.3) {
      character.setPosition([4.7 - lead, 20.01 + lead, 0]);
      character.body.applyImpulse([0, -80 * speed, 0]);
      const end = walk(world, character, [speed, 0, 0], 0.2).at(-1);
      expect(end.distanceTo(new Vector3(4.7, 20.01, 0))).toBeLessThan(1e-3);
    }
  });

  test.each([
    ['ankle-deep in the floor', [-5, -0.2, 0]],
    ['waist-deep in the floor', [-5, -0.8, 0]],
    ['half in a wall', [1.9, 0, 0.5]],
    ['in the middle of a wall, on a seam', [2.2, 0, 0]],
  ])('frees itself from starting %s', async (_, position) => {
    const { world, block } = await level();
    block([2, 0, -4], [2.4, 4, 0]);
    block([2, 0, 0], [2.4, 4, 4]);
    const character = addPerson(world, position);
    const end = walk(world, character, still, 1).at(-1);
    expect(end.y).toBeCloseTo(0, 3);
    expect(Math.abs(end.x - 2.2)).toBeGreaterThan(0.499);
    expect(end.distanceTo(new Vector3(...position))).toBeLessThan(1);
    expect(character.isGrounded).toBe(true);
  });
});

test.each([8, 12])(
  'a lip and the ramp behind it lift a character by one step height at most, at %i m/s',
  async (speed) => {
    for (const phase of [0, 0.25, 0.5, 0.75]) {
      const { world } = await flooredWorld();
      const corners = [-5, 5].flatMap((z) => [0, 0, z, 0, 0.3, z, 20, 20.3, z, 20, 0, z]);
      world.addBody({ type: 'static', shape: convexHull(corners) });
      const character = addPerson(world, [-1 - (phase * speed) / 60, 0, 0], { radius: 0.1 });
      const path = walk(world, character, [speed, 0, 0], 1);
      expect(highest(path.slice(1).map(({ y }, i) => ({ y: y - path[i].y })))).toBeLessThan(0.351);
      expect(path.at(-1).x).toBeGreaterThan(speed - 1.5);
      expect(path.every(isGrounded)).toBe(true);
    }
  },
);

test('a character buried in a plane comes straight up', async () => {
  const world = await emptyWorld();
  world.addBody({ shape: plane() });
  expect(positionOf(addPerson(world, [1, -50, 2])).distanceTo(new Vector3(1, 0, 2))).toBeLessThan(1e-4);
});

test('a character buried in a heightfield comes up, and follows its hills at full speed', async () => {
  const world = await emptyWorld();
  const heightAt = (x, z) => Math.sin(0.5 * x) + 0.5 * Math.cos(0.7 * z);
  const heights = times(161 * 161, (i) => heightAt((i % 161) / 4 - 20, Math.floor(i / 161) / 4 - 20));
  world.addBody({ type: 'static', shape: heightfield({ heights, columns: 161, rows: 161, width: 40, depth: 40 }) });
  const path = walk(world, addPerson(world, [-15, -6, -10]), [6, 0, 4], 5);
  expect(path.every(isGrounded)).toBe(true);
  expect(Math.hypot(path.at(-1).x - 15, path.at(-1).z - 10)).toBeLessThan(1e-3);
  // The round foot stands above a slope of gradient s by r (√(1 + s²) - 1), and s² is at most 0.5² + 0.35².
  for (const { x, y, z } of path) expect(Math.abs(y - heightAt(x, z) - 0.026)).toBeLessThan(0.032);
});

describe('the same walk over a step, along a wall and through a jump', () => {
  async function course({ units = 1, origin = new Vector3(), turn = turnAbout([0, 0, 1], 0) }) {
    const direction = (...v) => new Vector3(...v).applyQuaternion(turn).multiplyScalar(units);
    const at = (...v) => direction(...v).add(origin);
    const world = await emptyWorld({ unitsPerMetre: units, gravity: direction(0, -g, 0) });
    for (const [[, solid], size, center] of [
      [solids[1], [40, 1, 40], [0, -0.5, 0]],
      [solids[0], [2, 0.3, 9], [2, 0.15, 0]],
      [solids[1], [40, 4, 1], [0, 2, 1.5]],
    ]) {
      const shape = solid(...size.map((side) => side * units));
      world.addBody({ type: 'static', shape, position: at(...center), quaternion: turn });
    }
    const character = addPerson(world, at(0, 0, 0), { radius: 0.3 * units, height: 1.8 * units });
    const path = walk(world, character, direction(1.7, 0, 0.5), 3);
    character.jump(4 * units);
    path.push(...walk(world, character, direction(0.2, 0, 0), 1));
    return path.map((point) => point.sub(origin).divideScalar(units).applyQuaternion(turn.clone().invert()));
  }

  test.each([
    ['100 km from the origin', { origin: new Vector3(1e5, -1e5, 1e5) }],
    ['in centimetres', { units: 100 }],
    ['with z up', { turn: turnAbout([1, 0, 0], Math.PI / 2) }],
    ['upside down', { turn: turnAbout([1, 0, 0], Math.PI) }],
    ['under slanted gravity', { turn: turnAbout([1, 2, 3], 2) }],
  ])('is taken %s', async (_, options) => {
    const [plain, other] = [await course({}), await course(options)];
    expect(plain.at(-1).distanceTo(new Vector3(5.3, 0, 0.7))).toBeLessThan(2e-3);
    expect(Math.max(...plain.map((point, i) => point.distanceTo(other[i])))).toBeLessThan(2e-3);
  });
});

test('a character falls to the ceiling when gravity turns over, and stands on it', async () => {
  const { world } = await flooredWorld();
  addBlock(world, [-5, 4, -5], [5, 5, 5]);
  const character = addPerson(world);
  run(world, 1);
  world.setGravity([0, g, 0]);
  run(world, 2);
  expect(positionOf(character).distanceTo(new Vector3(0, 4, 0))).toBeLessThan(1e-3);
  expect(character.getGroundNormal().y).toBeCloseTo(-1, 5);
});

test('a character without gravity climbs as it is told', async () => {
  const { world } = await flooredWorld();
  const character = addPerson(world);
  character.body.gravityScale = 0;
  expect(walk(world, character, [0, 2, 0], 1).at(-1).y).toBeCloseTo(2, 3);
  expect(spread(walk(world, character, [1, 0, 0], 1).map(({ y }) => y))).toBeLessThan(1e-6);
});

test('a character crouches under a beam when its body is scaled', async () => {
  const { world } = await flooredWorld();
  addBlock(world, [1, 1.2, -2], [2, 3, 2]);
  const character = addPerson(world);
  expect(walk(world, character, [2, 0, 0], 1).at(-1).x).toBeCloseTo(0.7, 3);
  character.body.setScale([1, 0.6, 1]);
  expect(walk(world, character, [2, 0, 0], 1).at(-1).x).toBeCloseTo(2.7, 3);
});
