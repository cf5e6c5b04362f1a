import { heightfield, triangleMesh } from '@engine/bvh';
import { box, convexHull, cylinder, plane } from '@engine/core';
import { Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { sheet } from '../scenery/support.js';
import { emptyWorld, g, positionOf, run, spinOf, times } from './support.js';

const height = 0.3;
const prism = (corners) => convexHull(new Float32Array(corners.flatMap(([x, z]) => [x, 0, z, x, height, z])));
const polygon = (sides) => times(sides, (i) => [Math.cos, Math.sin].map((part) => part((2 * Math.PI * i) / sides) / 2));

/** Each has its underside at y = 0. */
const props = {
  'a crate': { colliders: [{ shape: box(1, height, 2), offset: [0, height / 2, 0] }] },
  'a crate with its weight to one side': {
    colliders: [{ shape: box(1, height, 1), offset: [0, height / 2, 0] }],
    centerOfMass: [0, height / 2, 0.25],
  },
  'a disc': { colliders: [{ shape: cylinder(0.5, height), offset: [0, height / 2, 0] }] },
  'a pentagon': { shape: prism(polygon(5)) },
  'a hexagon': { shape: prism(polygon(6)) },
  'a wedge': {
    shape: convexHull(new Float32Array([-0.5, 0.5].flatMap((x) => [x, 0, -0.5, x, 0, 0.5, x, height, 0.5]))),
  },
};

const floors = {
  plane: plane(),
  mesh: triangleMesh(sheet(20, 20, 20, 20)),
  heightfield: heightfield(sheet(20, 20, 100, 100)),
};

// Friction is in proportion to the load at each point, so like the load it has no moment about the centre of mass.
describe.each(['soft-step', 'xpbd'])('%s', (solver) => {
  describe.each(Object.keys(floors))('on a %s', (floor) => {
    test.each(Object.keys(props))('%s slides straight, and stops in v² / 2μg', async (prop) => {
      for (const heading of [0, 0.5]) {
        const world = await emptyWorld({ solver });
        world.addBody({ type: 'static', shape: floors[floor], friction: 0.5 });
        const body = world.addBody({ ...props[prop], position: [-2.3, 0, -1.17], friction: 0.5 });
        run(world, 0.3);
        const start = positionOf(body);
        const direction = new Vector3(Math.cos(heading), 0, Math.sin(heading));
        body.setVelocity(direction.clone().multiplyScalar(6));
        run(world, 1.5, () => expect(Math.abs(spinOf(body).y)).toBeLessThan(0.03));
        const distance = 6 ** 2 / (2 * 0.5 * g);
        expect(positionOf(body).distanceTo(start.addScaledVector(direction, distance))).toBeLessThan(0.01 * distance);
      }
    });
  });
});
