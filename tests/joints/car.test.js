// A car as a newcomer would build it: a box, four cylinders, and springs in hertz.
import { heightfield } from '@engine/bvh';
import { box, cylinder } from '@engine/core';
import { Vector3 } from 'three';
import { expect, test } from 'vitest';
import {
  addFloor,
  alongX,
  alongY,
  alongZ,
  expectNear,
  g,
  gapOf,
  periodOf,
  positionOf,
  quaternionOf,
  run,
  times,
  turnAbout,
  underBothSolvers,
  velocityOf,
} from './support.js';

const radius = 0.4;
const sagAt = (hertz) => g / (2 * Math.PI * hertz) ** 2;

/** It faces +z. */
function addCar(world, spring, { axles = [1.4, -1.4], mass = 1200, y = 0 } = {}) {
  const base = world.addBody({ shape: box(1.7, 0.5, 4), mass, position: [0, y + 1, 0] });
  const wheels = axles.flatMap((z) =>
    [1, -1].map((x) => {
      const anchor = [x, y + radius, z];
      const tyre = { shape: cylinder(radius, 0.25), quaternion: turnAbout(alongZ, Math.PI / 2) };
      const body = world.addBody({ ...tyre, mass: 20, position: anchor });
      return world.addJoint({ type: 'wheel', body, base, anchor, axis: alongX, suspensionAxis: alongY, spring });
    }),
  );
  return { base, wheels };
}

underBothSolvers((makeWorld) => {
  test.each([
    [1200, [1.4, -1.4]],
    [300, [1.4, -1.4]],
    [2000, [1.4, 0, -1.4]],
  ])('a chassis of %i kg on axles at %j bounces at the frequency of its springs', async (mass, axles) => {
    const world = await makeWorld();
    addFloor(world);
    const { wheels } = addCar(world, { hertz: 1.5, dampingRatio: 0 }, { mass, axles });
    expectNear(
      periodOf(world, 3, () => wheels[0].translation - sagAt(1.5)),
      1 / 1.5,
      0.02,
    );
  });

  test('its ride height stays when its mass changes, or it loses an axle, and it falls asleep', async () => {
    const world = await makeWorld({ sleep: true });
    addFloor(world);
    const { base, wheels } = addCar(world, { hertz: 2 }, { axles: [1.4, -1.4, 0] });
    const loseAxle = () => wheels.splice(4).map((wheel) => wheel.body.remove());
    for (const change of [() => {}, () => base.setMass(600), loseAxle]) {
      change();
      run(world, 3);
      for (const wheel of wheels) expectNear(wheel.translation, sagAt(2), 0.05);
      expect(base.isSleeping).toBe(true);
    }
  });

  test('it reaches 30 m/s on a flat floor, straight and with no jolts', async () => {
    const world = await makeWorld();
    addFloor(world, { shape: box(400, 1, 2000) });
    const { base, wheels } = addCar(world, { hertz: 1.5, dampingRatio: 0.7 });
    run(world, 1);
    for (const wheel of wheels) wheel.motor = { speed: 30 / radius, maxForce: 450 };
    run(world, 14, () => expect(Math.abs(velocityOf(base).y)).toBeLessThan(0.1));
    expectNear(velocityOf(base).z, 30, 0.02);
    expect(Math.abs(positionOf(base).x)).toBeLessThan(0.01 * positionOf(base).z);
  });

  test('it crosses hills upright, with its wheels above the ground and on their axles', async () => {
    const world = await makeWorld();
    const heightAt = (x, z) => Math.sin(0.1 * x) * Math.sin(0.1 * z) + 0.5 - 0.5 * Math.cos(0.25 * z);
    const heights = times(21 * 241, (i) => heightAt((i % 21) - 10, Math.floor(i / 21) - 120));
    world.addBody({ type: 'static', shape: heightfield({ heights, columns: 21, rows: 241, width: 20, depth: 240 }) });
    const { base, wheels } = addCar(world, { hertz: 1.5, dampingRatio: 0.7 }, { y: 0.1 });
    for (const wheel of wheels) wheel.motor = { speed: 10 / radius, maxForce: 500 };
    run(world, 9, () => {
      expect(new Vector3(0, 1, 0).applyQuaternion(quaternionOf(base)).y).toBeGreaterThan(0.95);
      for (const wheel of wheels) {
        const { x, y, z } = positionOf(wheel.body);
        expect(y - heightAt(x, z)).toBeGreaterThan(radius - 0.03);
        expect(gapOf(wheel) - Math.abs(wheel.translation)).toBeLessThan(0.002);
      }
    });
    expect(positionOf(base).z).toBeGreaterThan(65);
  });
});
