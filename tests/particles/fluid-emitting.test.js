import { triangleMesh } from '@engine/bvh';
import { addFluid } from '@engine/particles';
import { BoxGeometry, CylinderGeometry, LatheGeometry, SphereGeometry, Vector2, Vector3 } from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { describe, expect, test } from 'vitest';
import {
  addTank,
  centreOf,
  emptyWorld,
  g,
  highestOf,
  meanVelocityOf,
  most,
  pointsOf,
  run,
  seeded,
  weightless,
} from './support.js';

describe('particles that are emitted into each other', () => {
  test.each([
    ['water', 2, 0.1],
    ['water', 300, 0.01],
    ['water', 1000, 1],
    ['honey', 200, 0.1],
    ['jelly', 300, 0.05],
  ])('swell calmly and keep their momentum: %s, %s at a spacing of %s', async (material, count, spacing) => {
    const unit = Math.sqrt(spacing / g);
    const world = await emptyWorld({ ...weightless, sleep: false });
    const fluid = addFluid(world, { spacing, material });
    const { direction } = seeded(count);
    const mean = new Vector3();
    for (let i = 0; i < count; i++) {
      const velocity = direction().multiplyScalar((0.2 * spacing) / unit);
      fluid.emit({ position: [0, 0, 0], velocity });
      mean.addScaledVector(velocity, 1 / count);
    }
    run(world, 25 * unit);
    expect((meanVelocityOf(world, fluid).distanceTo(mean) * unit) / spacing).toBeLessThan(1e-3);

    // Half of a ball's volume is within 0.79 of its radius. Nothing stops the swelling, so it may have gone further.
    const radius = spacing * Math.cbrt((3 * count) / (4 * Math.PI));
    const centre = centreOf(pointsOf(fluid));
    const distances = pointsOf(fluid).map((point) => point.distanceTo(centre) / radius);
    distances.sort((a, b) => a - b);
    expect(distances[count >> 1]).toBeGreaterThan(count > 2 ? 0.7 : 0.1);
    // No particle has been faster than it would be after a fall of one spacing.
    expect((distances.at(-1) * radius) / (25 * unit)).toBeLessThan(Math.sqrt(2 * g * spacing));
  });

  const spot = [0.5, 0.3, 0.5];
  const emit = (fluid, count) => {
    for (let i = 0; i < count; i++) fluid.emit({ position: spot });
  };
  const pool = (fluid, shift = 0) => fluid.fill({ min: [shift, shift, shift], max: [1, 0.4 + shift, 1] });
  test.each([
    ['at one spot', () => {}, (fluid) => emit(fluid, 600), 0],
    ['in a pool', pool, (fluid) => emit(fluid, 200), 0],
    ['by a tap', () => {}, () => {}, 3],
    ['by a tap in a pool', pool, () => {}, 1],
    ['by a fill over a pool', pool, (fluid) => pool(fluid, 0.05), 0],
  ])('%s make a level pool, and no fountain', async (_, before, atOnce, eachStep) => {
    const world = await emptyWorld();
    addTank(world, 1, 1);
    const fluid = addFluid(world, { spacing: 0.1 });
    before(fluid);
    run(world, 1);
    atOnce(fluid);
    let highest = 0;
    run(world, 3, () => {
      emit(fluid, eachStep);
      highest = Math.max(highest, highestOf(fluid));
    });
    run(world, 1);
    const level = fluid.count / 1000;
    expect(highest).toBeLessThan(level + 0.3);
    expect(Math.abs((2 * centreOf(pointsOf(fluid)).y) / level - 1)).toBeLessThan(0.05);
  });
});

describe('fill() around a mesh', () => {
  async function fill(geometry, half, options) {
    const world = await emptyWorld();
    world.addBody({ type: 'static', shape: triangleMesh(geometry), ...options });
    const fluid = addFluid(world, { spacing: 0.1 });
    fluid.fill({ min: [-half, -half, -half], max: [half, half, half] });
    return pointsOf(fluid);
  }
  const cube = (side) => new BoxGeometry(side, side, side);
  const insideOut = (geometry) => geometry.scale(-1, 1, 1);

  test.each([
    ['leaves out a block', cube(0.6), {}, 1000 - 216],
    ['leaves out a mirrored block', cube(0.6), { scale: [-1, 1, 1] }, 1000 - 216],
    ['leaves out a block that sticks out of the box', cube(2), { position: [1, 0, 0] }, 500],
    ['leaves out blocks that overlap', mergeGeometries([cube(0.4), cube(0.4).translate(0.2, 0, 0)]), {}, 1000 - 96],
    ['fills a closed tank', cube(1), {}, 1000],
    ['fills a room that faces inwards', insideOut(cube(0.6)), {}, 1000],
    ['fills a room, but not the block in it', mergeGeometries([cube(3), cube(0.6)]), {}, 1000 - 216],
  ])('%s', async (_, geometry, options, count) => {
    expect((await fill(geometry, 0.5, options)).length).toBe(count);
  });

  test('leaves out a ball, but fills a round tank', async () => {
    const around = await fill(new SphereGeometry(0.4, 32, 16), 0.5);
    expect(around.length).toBeGreaterThan(600);
    expect(most(around, (point) => -point.length())).toBeLessThan(-0.4);
    const inTank = await fill(new CylinderGeometry(0.5, 0.5, 1), 0.5);
    expect(inTank.filter((point) => point.length() < 0.1).length).toBe(8);
  });

  test.each([
    ['thin', [0, -0.5, 0.3, -0.5, 0.3, 0.5], 40],
    ['thick', [0, -0.5, 0.5, -0.5, 0.5, 0.5, 0.2, 0.5, 0.2, -0.2, 0, -0.2], 28],
  ])('fills the hollow of a %s tub', async (_, outline, cells) => {
    const profile = outline.flatMap((x, i) => (i % 2 === 0 ? [new Vector2(x, outline[i + 1])] : []));
    const points = await fill(new LatheGeometry(profile, 24), 0.5);
    expect(points.filter(({ x, z }) => Math.hypot(x, z) < 0.1).length).toBe(cells);
  });
});
