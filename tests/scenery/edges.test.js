import { triangleMesh } from '@engine/bvh';
import { BoxGeometry, TorusGeometry } from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { expect, test } from 'vitest';
import { alone, positionOf, propShapes, run, sceneWorld, seeded, sheet, times, velocityOf } from './support.js';

const shapes = propShapes(0.4);

/** Drops props, from no lower than `lowest`, on a mesh whose top is at `top`. */
async function expectPropsToRestOn(geometry, { top, lowest, seed }) {
  const world = await sceneWorld();
  world.addBody({ type: 'static', shape: triangleMesh(geometry) });
  const { between } = seeded(seed);
  const bodies = [shapes.box, shapes.cylinder].flatMap((shape) =>
    times(40, () =>
      world.addBody({ shape, position: [between(-3, 3), between(lowest, 0.8), between(-3, 3)], ...alone }),
    ),
  );
  run(world, 3);
  expect(Math.min(...bodies.map((body) => positionOf(body).y))).toBeGreaterThan(top + 0.2 - 0.001);
  expect(world.awakeCount).toBe(0);
}

test.each([0.003, 0.008, 0.015])('props rest on top of a mesh shelf %f m thick, and sleep', async (thickness) => {
  const shelf = new BoxGeometry(8, thickness, 8, 7, 1, 7).translate(0, -thickness / 2, 0);
  await expectPropsToRestOn(shelf, { top: 0, lowest: 0.2, seed: 3 });
});

test.each([0.003, 0.008, 0.015])('props rest on a rug %f m above the floor of the same mesh', async (height) => {
  const rug = sheet(8, 8, 5, 5, () => height);
  await expectPropsToRestOn(mergeGeometries([sheet(20, 20, 9, 9), rug]), { top: height, lowest: 0.3, seed: 4 });
});

test.each([
  [
    'stairs',
    () =>
      mergeGeometries(times(6, (i) => new BoxGeometry(0.6, 0.4, 4, 2, 2, 8).translate(0.6 * i - 1.5, 0.4 * i - 1, 0))),
  ],
  ['a ring', () => new TorusGeometry(1.5, 0.2, 4, 48).rotateX(Math.PI / 2)],
])('no spinning prop that is thrown at %s hangs there while its speed grows', async (_, geometry) => {
  const world = await sceneWorld();
  world.addBody({ type: 'static', shape: triangleMesh(geometry()) });
  const { between, direction, rotation } = seeded(6);
  const bodies = Object.values(shapes).flatMap((shape) =>
    times(400, () =>
      world.addBody({
        shape,
        position: [between(-2, 2), between(2, 4), between(-2, 2)],
        quaternion: rotation(),
        velocity: direction().setY(-2).setLength(between(5, 15)),
        angularVelocity: direction().setLength(between(0, 20)),
        ...alone,
      }),
    ),
  );
  run(world, 2);
  const before = bodies.map(positionOf);
  world.fixedStep();
  const hangs = (body, i) => velocityOf(body).length() > 3 && positionOf(body).distanceTo(before[i]) < 0.001;
  expect(bodies.filter(hangs).length).toBe(0);
});
