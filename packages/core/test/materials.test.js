import { createWorld } from '@engine/core';
import { describe, expect, test } from 'vitest';
import { addFloor, ball, cube, down, expectError, run, weightless } from './support.js';

const rules = [
  ['average', undefined, 0.5],
  [undefined, 'min', 0.2],
  ['max', undefined, 0.8],
  ['multiply', 'multiply', 0.16],
  ['geometric-mean', undefined, 0.4],
  ['max', 'average', 0.5],
];

describe('values of 0.2 and 0.8', () => {
  test.each([...rules, [undefined, undefined, 0.4]])(
    'under %s and %s give a friction of %s',
    async (a, b, friction) => {
      const world = await createWorld();
      addFloor(world, { friction: 0.2, frictionCombine: a });
      const options = { friction: 0.8, frictionCombine: b, position: [0, 0.5, 0], lockRotation: 'xyz' };
      const body = world.addBody({ shape: cube, ...options });
      run(world, 10);
      body.setVelocity([10, 0, 0]);
      run(world, 30);
      expect((10 - body.getVelocity().x) / (0.5 * 9.81)).toBeCloseTo(friction, 2);
    },
  );

  test.each([...rules, [undefined, undefined, 0.8]])('under %s and %s give a bounce of %s', async (a, b, bounce) => {
    const world = await weightless();
    addFloor(world, { restitution: 0.2, restitutionCombine: a });
    const body = world.addBody({ shape: ball, restitution: 0.8, position: [0, 1, 0], velocity: [0, -5, 0] });
    body.colliders[0].restitutionCombine = b;
    run(world, 20);
    expect(body.getVelocity().y / 5).toBeCloseTo(bounce, 2);
  });
});

describe('layers', () => {
  test.each([
    [{}, {}, true],
    [{ groups: ['a'] }, {}, true],
    [{ groups: ['a'] }, { collidesWith: ['default'] }, false],
    [{ groups: ['a', 'b'] }, { collidesWith: ['b'] }, true],
    [{ collidesWith: ['a'] }, { collidesWith: ['default'] }, false],
    [{ groups: [] }, {}, false],
    [{}, { collidesWith: [] }, false],
    [{ ignores: ['a'] }, { groups: ['a'] }, false],
    [{ ignores: ['a'] }, { groups: ['named later'] }, true],
    [{ ignores: ['a'] }, { groups: ['a', 'b'] }, true],
    [{ collidesWith: ['a', 'b'], ignores: ['b'] }, { groups: ['b'] }, false],
  ])('a floor of %j holds a ball of %j: %s', async (floor, prop, holds) => {
    const world = await createWorld();
    addFloor(world, floor);
    const body = world.addBody({ shape: ball, position: [0, 1, 0], ...prop });
    run(world, 60);
    expect(body.getPosition().y > 0).toBe(holds);
  });

  test('change live, and keep a copy of the list', async () => {
    const world = await createWorld();
    const groups = ['ground'];
    const [floor] = addFloor(world, { groups }).colliders;
    groups[0] = 'changed';
    expect(floor.groups).toEqual(['ground']);
    const body = world.addBody({ shape: ball, position: [0, 0.5, 0], collidesWith: ['ground'] });
    run(world, 60);
    floor.groups = ['water'];
    run(world, 60);
    expect(body.getPosition().y).toBeLessThan(-3);
  });

  test('number 64, each distinct, and a failed call or a query names none', async () => {
    const world = await weightless();
    const names = ['default', ...Array.from({ length: 63 }, (_, i) => `layer ${i}`)];
    const tooMany = names.map((name) => `other ${name}`);
    expectError(() => world.addBody({ shape: cube, groups: tooMany }), 'limit-exceeded', '64 layers');
    expect(world.castRay([0, 5, 0], down, { collidesWith: ['unheard of'] })).toBeNull();

    const bodies = names.map((name, i) => world.addBody({ shape: cube, groups: [name], position: [0, -2 * i, 0] }));
    const seen = names.map((name) => world.castRayAll([0, 5, 0], down, { collidesWith: [name] }));
    expect(seen.map((hits) => hits.map(({ body }) => body.id))).toEqual(bodies.map(({ id }) => [id]));
    expectError(() => Reflect.set(bodies[0].colliders[0], 'groups', ['one more']), 'limit-exceeded', 'one more');
    expect(bodies[0].colliders[0].groups).toEqual(['default']);
  });
});

test('one pair can be switched off and on again', async () => {
  const world = await createWorld();
  const floor = addFloor(world);
  const [ghost, solid, restored] = [0, 3, 6].map((x) => world.addBody({ shape: ball, position: [x, 1, 0] }));
  world.setCollisionEnabled(floor, ghost, false);
  world.setCollisionEnabled(floor, restored, false);
  world.setCollisionEnabled(restored, floor, true);
  run(world, 60);
  expect([ghost, solid, restored].map((body) => body.getPosition().y > 0)).toEqual([false, true, true]);
});
