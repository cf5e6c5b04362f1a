import { inspect } from 'node:util';
import { box, createWorld } from '@engine/core';
import { expect, test } from 'vitest';

test('different handles are not equal, and each prints what it stands for', async () => {
  const world = await createWorld();
  const shape = box(1, 1, 1);
  const bodies = [0, 1].map(() => world.addBody({ colliders: [{ shape }, { shape }] }));
  const wheels = [-0.5, 0.5].map((z) => ({ position: [0, -0.5, z], radius: 0.3 }));
  const vehicles = bodies.map((body) => world.addVehicle({ body, wheels }));
  const characters = [0, 1].map(() => world.addCharacter({ radius: 0.3, height: 1.8 }));
  const colliders = bodies.map((body) => body.colliders);
  for (const [a, b] of [characters, vehicles, vehicles[0].wheels, colliders[0], colliders.map(([first]) => first)])
    expect(a).not.toEqual(b);
  expect(inspect(characters[0])).toContain(`character of body ${characters[0].body.id}`);
  expect(inspect(colliders[1][1])).toContain(`collider 1 of body ${bodies[1].id}`);
});
