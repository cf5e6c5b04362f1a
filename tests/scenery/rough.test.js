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

describe.each([
  ['mesh', triangleMesh],
  ['heightfield', heightfield],
])('a wide body on dense rough ground, as a %s', (_, shapeOf) => {
  const [friction, gravity, bump] = [0.5, 9.81, 0.01];
  const { between } = seeded(3);
  const ground = sheet(4, 4, 120, 120, () => between(0, bump));
  const shape = shapeOf(ground);

  async function dropped(options) {
    const world = await sceneWorld();
    world.addBody({ type: 'static', shape, friction });
    return { world, body: world.addBody({ friction, ...options }) };
  }

  test.each(Object.keys(wide))('%s land askew, rest on the peaks, and sleep', async (name) => {
    const { world, body } = await dropped({ shape: wide[name], position: [0, 0.5, 0], quaternion: [0.1, 0.2, 0, 1] });
    run(world, 3);
    expect(world.awakeCount).toBe(0);
    expect(Math.abs(deepestPeak(body, ground))).toBeLessThan(0.003);
  });

  test('a drum on its side rests on the peaks', async () => {
    const { world, body } = await dropped({ shape: cylinder(0.6, 2), position: [0, 0.7, 0], quaternion: [1, 0, 0, 1] });
    run(world, 2);
    expect(Math.abs(body.getPosition().y - 0.6 - bump)).toBeLessThan(0.003);
  });

  test('a slab that slides is stopped by a step in the same ground', async () => {
    const world = await sceneWorld();
    const heights = seeded(4);
    const stepped = sheet(4, 4, 120, 120, (x) => heights.between(0, bump) + (x > 1 ? 0.3 : 0));
    world.addBody({ type: 'static', shape: shapeOf(stepped), friction });
    const speed = Math.sqrt(2 * friction * gravity * 2);
    const body = world.addBody({
      shape: box(1.5, 0.4, 1.5),
      position: [0, 0.22, 0],
      velocity: [speed, 0, 0],
      friction,
    });
    run(world, 2);
    expect(body.getPosition().x).toBeLessThan(1 - 0.75 + 0.05);
    expect(body.getPosition().y).toBeCloseTo(0.2 + bump, 1);
  });
});
