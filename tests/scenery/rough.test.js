import { heightfield, triangleMesh } from '@engine/bvh';
import { box, convexHull, cylinder } from '@engine/core';
import { CylinderGeometry, Quaternion, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { alone, run, sceneWorld, seeded, sheet, times } from './support.js';

const thickness = 0.06;
const wide = {
  boards: box(1.2, thickness, 0.8),
  discs: cylinder(0.5, thickness),
  slabs: convexHull(new CylinderGeometry(0.6, 0.6, thickness, 6).attributes.position.array),
};

/** Cells of 10 cm, and bumps of up to 1 cm. */
function roughGround() {
  const { between } = seeded(1);
  return sheet(8, 8, 80, 80, () => between(0, 0.01));
}

/** How far the ground's vertices reach into the middle 80 cm of a body's underside. */
function deepestPeak(body, { attributes: { position } }) {
  const [center, back] = [body.getPosition(), body.getQuaternion(new Quaternion()).invert()];
  const peaks = times(position.count, (i) =>
    new Vector3().fromBufferAttribute(position, i).sub(center).applyQuaternion(back),
  );
  return Math.max(...peaks.filter(({ x, z }) => Math.hypot(x, z) < 0.4).map(({ y }) => y + thickness / 2));
}

describe.each([
  ['mesh', triangleMesh],
  ['heightfield', heightfield],
])('on a rough %s', (_, shapeOf) => {
  test.each(Object.keys(wide))('%s rest on the peaks, and sleep', async (name) => {
    const world = await sceneWorld();
    const ground = roughGround();
    world.addBody({ type: 'static', shape: shapeOf(ground) });
    const { between } = seeded(2);
    const bodies = times(12, () =>
      world.addBody({ shape: wide[name], position: [between(-3, 3), 0.1, between(-3, 3)], ...alone }),
    );
    run(world, 4);
    expect(world.awakeCount).toBe(0);
    for (const body of bodies) expect(deepestPeak(body, ground)).toBeLessThan(0.003);
  });
});
