// What bodies and contacts must do under either solver, at its default settings.
import { triangleMesh } from '@engine/bvh';
import { box, capsule, cone, convexHull, cylinder, sphere } from '@engine/core';
import { PlaneGeometry, Vector3 } from 'three';
import { expect, test } from 'vitest';
import {
  addFloor,
  addStack,
  alongZ,
  cube,
  expectNear,
  expectVector,
  g,
  namesOf,
  positionOf,
  record,
  run,
  seeded,
  spinOf,
  times,
  turnAbout,
  underBothSolvers,
  velocityOf,
  weightless,
} from './support.js';

const octahedron = convexHull([0.5, 0, 0, -0.5, 0, 0, 0, 0.5, 0, 0, -0.5, 0, 0, 0, 0.5, 0, 0, -0.5]);
const meshFloor = triangleMesh(new PlaneGeometry(80, 80, 40, 40).rotateX(-Math.PI / 2));

underBothSolvers((makeWorld, solver) => {
  async function floored(options, floorOptions) {
    const world = await makeWorld(options);
    return { world, floor: addFloor(world, floorOptions) };
  }

  test('a thrown body follows its parabola, and forces and torques act for one step', async () => {
    const world = await makeWorld();
    const body = world.addBody({ shape: cube, mass: 6, velocity: [3, 10, 0] });
    body.applyForce([0, 0, 360]);
    body.applyTorque([0, 60, 0]);
    run(world, 2);
    expectVector(velocityOf(body), [3, 10 - 2 * g, 1]);
    expectVector(positionOf(body), [6, 20 - 2 * g, 2], 0.05);
    expectVector(spinOf(body), [0, 1, 0]);
  });

  test('damping is exponential, and a locked axis stays', async () => {
    const world = await makeWorld();
    const body = world.addBody({ shape: cube, velocity: [4, 0, 0], linearDamping: 0.5, lockPosition: 'y' });
    run(world, 2);
    expectVector(velocityOf(body), [4 / Math.E, 0, 0], 0.005);
  });

  test('a tumbling box keeps its energy', async () => {
    const world = await makeWorld(weightless);
    const body = world.addBody({ shape: box(0.2, 1, 2), mass: 12, angularVelocity: [0.01, 10, 0.01] });
    run(world, 20);
    const { x, y, z } = spinOf(body).applyQuaternion(body.getQuaternion(turnAbout(alongZ, 0)).invert());
    expectNear(5 * x * x + 4.04 * y * y + 1.04 * z * z, 404, 0.001);
  });

  test.each([
    ['cube', cube, 0.5],
    ['ball', sphere(0.3), 0.3],
    ['cylinder', cylinder(0.4, 0.6), 0.3],
    ['cone', cone(0.5, 0.8), 0.4],
    ['octahedron', octahedron, 0.5 / Math.sqrt(3)],
  ])('a dropped %s comes to rest on a box and on a mesh, and sleeps', async (_, shape, height) => {
    for (const floor of [undefined, { shape: meshFloor, position: [0.3, 0, 0.4] }]) {
      const { world } = await floored({ sleep: true }, floor);
      const quaternion = turnAbout([1, 0, 2], 0.1);
      const body = world.addBody({ shape, position: [0, 1, 0], quaternion });
      run(world, 6);
      expect(positionOf(body).y).toBeCloseTo(height, 2);
      expect(body.isSleeping).toBe(true);
    }
  });

  test('a stack of 8 stands', async () => {
    const { world } = await floored();
    const top = addStack(world, 8).at(-1);
    run(world, 20);
    expectVector(positionOf(top), [0, 7.5, 0], 0.02);
  });

  test.each([undefined, 8])('a tonne rests on a 10 kg cube, with substeps: %s', async (substeps) => {
    const { world } = await floored({ substeps });
    const bodies = [10, 1000].map((mass, i) => world.addBody({ shape: cube, mass, position: [0, 0.5 + i, 0] }));
    run(world, 5);
    expect(Math.abs(positionOf(bodies[1]).y - 1.5)).toBeLessThan(0.036);
    // XPBD lets it creep sideways with fewer substeps than its default.
    if (substeps === undefined) expectVector(positionOf(bodies[1]), [0, 1.5, 0], 0.036);
  });

  const [sin, cos] = [0.5, Math.sqrt(0.75)];
  test.each([
    ['a cube slides', cube, 0.3, g * (sin - 0.3 * cos)],
    ['a rough cube stays', cube, 0.7, 0],
    ['a ball rolls', sphere(0.5), 0.5, (5 / 7) * g * sin],
  ])('on a slope of 30°, %s', async (_, shape, friction, acceleration) => {
    const { world } = await floored({ gravity: [g * sin, -g * cos, 0] }, { friction });
    const body = world.addBody({ shape, friction, rollingResistance: 0, position: [0, 0.5, 0] });
    run(world, 2);
    expectVector(velocityOf(body), [2 * acceleration, 0, 0], 0.02);
    expectVector(positionOf(body), [2 * acceleration, 0.5, 0], 0.002 + 0.01 * acceleration);
  });

  test('a sliding cube stops after v² / 2μg, and a rolling ball stops too', async () => {
    const { world } = await floored({ sleep: true });
    const slider = world.addBody({ shape: cube, position: [0, 0.5, 0], velocity: [5, 0, 0] });
    world.addBody({ shape: sphere(0.5), position: [0, 0.5, 5], velocity: [1, 0, 0], angularVelocity: [0, 0, -2] });
    run(world, 30);
    expectNear(positionOf(slider).x, 25 / g, 0.02);
    expect(world.awakeCount).toBe(0);
  });

  test.each([0, 0.5, 0.8])('a ball with restitution %f rises to e² of its drop', async (restitution) => {
    const { world } = await floored();
    const body = world.addBody({ shape: sphere(0.5), restitution, position: [0, 3.5, 0] });
    run(world, 0.85);
    let top = 0;
    run(world, 1, () => {
      top = Math.max(top, positionOf(body).y - 0.5);
    });
    expect(Math.abs(top - 3 * restitution ** 2)).toBeLessThan(0.02);
  });

  test.each([0, 1])('a collision with restitution %i keeps the momentum', async (restitution) => {
    const world = await makeWorld(weightless);
    const common = { shape: sphere(0.5), restitution };
    const light = world.addBody({ ...common, mass: 1, velocity: [4, 0, 0] });
    const heavy = world.addBody({ ...common, mass: 3, position: [2.1, 0, 0] });
    run(world, 1);
    expectVector(velocityOf(light), [1 - 3 * restitution, 0, 0], 0.02);
    expectVector(velocityOf(heavy), [1 + restitution, 0, 0], 0.02);
  });

  test('a kinematic platform carries its load', async () => {
    const { world } = await floored({}, { type: 'kinematic', velocity: [1, 0.5, 0] });
    const body = world.addBody({ shape: cube, position: [0, 0.5, 0], velocity: [1, 0.5, 0] });
    run(world, 3);
    expectVector(positionOf(body), [3, 2, 0], 0.005);
  });

  test('boxes made at one spot part gently', async () => {
    const world = await makeWorld(weightless);
    const bodies = times(50, () => world.addBody({ shape: cube }));
    const fastest = { 'soft-step': 6, xpbd: 7 }[solver];
    run(world, 2, () => expect(Math.max(...bodies.map((body) => velocityOf(body).length()))).toBeLessThan(fastest));
  });

  test('no fast prop passes a floor with no thickness', async () => {
    const { world } = await floored({}, { shape: meshFloor, position: [0, 0, 0] });
    const random = seeded(5);
    const shapes = [box(0.1, 0.1, 0.1), sphere(0.05), capsule(0.05, 0.1)];
    const bodies = times(60, (i) =>
      world.addBody({
        shape: shapes[i % 3],
        position: [(i % 8) - 4, random.between(2, 5), (i >> 3) - 4],
        quaternion: random.rotation(),
        velocity: [0, -100, 0],
      }),
    );
    run(world, 0.3);
    for (const body of bodies) expect(positionOf(body).y).toBeGreaterThan(0);
  });

  test('a landing is reported once with its speed and impulse, and a sensor with an enter and an exit', async () => {
    const { world } = await floored();
    world.addBody({ type: 'static', shape: box(2, 0.05, 2), sensor: true, position: [0, 0.6, 0] });
    world.addBody({ shape: sphere(0.1), mass: 1, position: [0, 1.1, 0] });
    const events = record(world, 'contactBegin', 'contactEnd', 'sensorEnter', 'sensorExit');
    run(world, 2);
    expect(namesOf(events)).toEqual(['sensorEnter', 'sensorExit', 'contactBegin']);
    expectNear(events[2].speed, Math.sqrt(2 * g), 0.05);
    expectNear(events[2].impulse, Math.sqrt(2 * g), 0.08);
    expectNear(Math.abs(new Vector3().copy(events[2].normal).y), 1);
  });

  test.each([
    ['its floor is removed', (_, floor) => floor.remove()],
    ['its floor is lowered', (_, floor) => floor.setPosition([0, -20, 0])],
    ['gravity is reversed', (world) => world.setGravity([0, g, 0])],
  ])('a stack falls asleep, and wakes when %s', async (_, change) => {
    const { world, floor } = await floored({ sleep: true });
    const top = addStack(world, 4).at(-1);
    run(world, 3);
    expect(world.awakeCount).toBe(0);
    change(world, floor);
    run(world, 1);
    expectNear(Math.abs(velocityOf(top).y), g, 0.05);
  });

  test('a heap of mixed props settles, and does so the same way twice', async () => {
    const pour = async () => {
      const { world } = await floored({ sleep: true });
      const random = seeded(3);
      const shapes = [cube, sphere(0.5), capsule(0.3, 0.4), cylinder(0.4, 0.8), octahedron];
      for (let i = 0; i < 40; i++) {
        const position = [random.between(-1, 1), 1 + 1.2 * i, random.between(-1, 1)];
        world.addBody({ shape: shapes[i % 5], position, quaternion: random.rotation(), rollingResistance: 0.2 });
      }
      run(world, 15);
      expect(world.awakeCount).toBe(0);
      return world.hash();
    };
    expect(await pour()).toBe(await pour());
  });
});
