import { heightfield, triangleMesh } from '@engine/bvh';
import { box, capsule, sphere } from '@engine/core';
import { describe, expect, test } from 'vitest';
import { alone, positionOf, propShapes, run, sceneWorld, seeded, sheet, times } from './support.js';

const thrown = {
  cubes: box(0.1, 0.1, 0.1),
  spheres: sphere(0.05),
  capsules: capsule(0.025, 0.05),
  rods: box(1, 0.05, 0.05),
};

describe.each([
  ['mesh floor', triangleMesh, 1000],
  // With no thickness, so that nothing that got through is brought back.
  ['heightfield', (geometry) => heightfield({ geometry, thickness: 0 }), 200],
])('a %s with no thickness', (_, shapeOf, count) => {
  const floor = shapeOf(sheet(400, 400, 200, 200));

  test.each(Object.keys(thrown))('stops spinning %s at 20, 100 and 300 m/s', async (name) => {
    const world = await sceneWorld();
    world.addBody({ type: 'static', shape: floor });
    const { between, direction, rotation } = seeded(14);
    const bodies = [20, 100, 300].flatMap((speed) =>
      times(count, () =>
        world.addBody({
          shape: thrown[name],
          position: [between(-100, 100), between(1, 4), between(-100, 100)],
          quaternion: rotation(),
          velocity: direction().setY(-2).setLength(speed),
          angularVelocity: direction().setLength(30),
          ...alone,
        }),
      ),
    );
    run(world, 0.5);
    expect(bodies.filter((body) => body.getPosition().y < 0).length).toBe(0);
  });
});

test.each([
  ...[15, 16, 17, 18, 19, 20].map((seed) => ['mesh', seed, triangleMesh]),
  ...[15, 16].map((seed) => ['heightfield', seed, heightfield]),
])('500 mixed props come to rest in a %s bowl within 10 s (seed %i)', async (_, seed, shapeOf) => {
  const bowl = (x, z) => 0.08 * (x * x + z * z);
  const world = await sceneWorld();
  world.addBody({ type: 'static', shape: shapeOf(sheet(32, 32, 64, 64, bowl)) });
  const { between, rotation } = seeded(seed);
  const shapes = Object.values(propShapes(1));
  const bodies = times(500, (i) =>
    world.addBody({
      shape: shapes[i % shapes.length],
      scale: between(0.2, 0.9),
      position: [1.2 * (i % 10) - 5.4, 6 + 1.2 * Math.floor(i / 100), 1.2 * (Math.floor(i / 10) % 10) - 5.4],
      quaternion: rotation(),
    }),
  );
  run(world, 10);
  expect(bodies.map(positionOf).filter(({ x, y, z }) => y < bowl(x, z))).toEqual([]);
  expect(world.awakeCount).toBe(0);
});
