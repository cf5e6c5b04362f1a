// What a vehicle does with the ground: kerbs, cracks, slopes, and things that move.
import { heightfield, triangleMesh } from '@engine/bvh';
import { box, convexHull, plane } from '@engine/core';
import { BoxGeometry } from 'three';
import { describe, expect, test } from 'vitest';
import { sheet } from '../scenery/support.js';
import {
  addModel,
  cases,
  cruise,
  emptyWorld,
  g,
  loadOf,
  models,
  placeOf,
  positionOf,
  quaternionOf,
  run,
  runUntil,
  solvers,
  tiltOf,
  times,
  track,
  turnAbout,
  velocityOf,
} from './support.js';

/** Steps for a time, in which the chassis must stay within a rise and a tilt. */
function expectToRide(world, car, model, seconds, limits) {
  let [rise, tilt] = [0, 0];
  run(world, seconds, () => {
    rise = Math.max(rise, placeOf(car).y - model.height);
    tilt = Math.max(tilt, tiltOf(car));
  });
  expect(rise).toBeLessThan(limits.rise);
  expect(tilt).toBeLessThan(limits.tilt);
}

describe.each(cases)('a $name on a $floor, with $solver', ({ model, floor, solver }) => {
  const blockOf = (...size) => (floor === 'box' ? box(...size) : triangleMesh(new BoxGeometry(...size)));

  test.each([
    ['a kerb', [40, 0.1, 0.3], 0],
    ['a kerb under one side', [20, 0.1, 2], 10],
    ['a kerb on to a pavement', [40, 0.1, 200], 0],
  ])('rises under 0.4 m and stays upright over %s of 10 cm at 50 m/s', async (_, size, x) => {
    const { world } = await track({ floor, solver });
    world.addBody({ type: 'static', shape: blockOf(...size), position: [x, 0.05, 10 + size[2] / 2], friction: 1 });
    for (let phase = 0; phase < 1; phase += 1 / 12) {
      const car = addModel(world, model, { at: [0, 0, phase * 50 * world.timestep], speed: 50 });
      expectToRide(world, car, model, 1.5, { rise: 0.4, tilt: 0.3 });
      expect(car.speed).toBeGreaterThan(45);
      car.body.remove();
    }
  });

  test.each([0, 0.5])(
    'stays down and upright at 50 m/s over a hump of 10 cm, %f m from ramp to middle',
    async (top) => {
      const { world } = await track({ floor, solver });
      const profile = [-1, 1].flatMap((end) => [
        [0, end * (top + 1)],
        [0.1, end * top],
      ]);
      const shape = convexHull([-20, 20].flatMap((x) => profile.flatMap((point) => [x, ...point])));
      world.addBody({ type: 'static', shape, position: [0, 0, 10] });
      for (let phase = 0; phase < 1; phase += 1 / 6) {
        const car = addModel(world, model, { at: [0, 0, phase * 50 * world.timestep], speed: 50 });
        expectToRide(world, car, model, 1, { rise: 0.4, tilt: 0.3 });
        car.body.remove();
      }
    },
  );

  // Near 36 m/s the wheels meet the same part of a ridge in each step.
  test.each([34, 37])('rides a rumble strip under one side at %i m/s', async (speed) => {
    const { world } = await track({ floor, solver });
    const height = 0.03;
    const shape = triangleMesh(sheet(8, 120, 1, 400, (_, z) => height * Math.abs(Math.round(z / 0.3) % 2)));
    world.addBody({ type: 'static', shape, position: [4.1, 0, 65] });
    expectToRide(world, addModel(world, model, { speed }), model, 3, { rise: 3 * height, tilt: 0.1 });
  });

  test('climbs a slope of 30° from a standstill, although its front wheels carry little', async () => {
    const quaternion = turnAbout([1, 0, 0], -Math.PI / 6);
    const { world } = await track({ floor, solver }, { quaternion, friction: 0.5 });
    const car = addModel(world, model, { quaternion });
    car.throttle = 1;
    run(world, 4);
    // The default engine starts with 0.56 of the weight, against the slope and the rolling resistance.
    expect(car.speed).toBeGreaterThan((4 * g * (0.56 - 0.5 - 0.012)) / 1.04);
  });

  test('climbs a kerb of half its wheels’ radius from a standstill', async () => {
    const { world } = await track({ floor, solver });
    const [height, edge] = [model.radius / 2, model.axles[0] + model.radius];
    world.addBody({
      type: 'static',
      shape: blockOf(40, height, 40),
      position: [0, height / 2, edge + 20],
      friction: 1,
    });
    const car = addModel(world, model);
    car.throttle = 1;
    runUntil(world, 5, () => placeOf(car).z > 15);
    expect(placeOf(car).y).toBeCloseTo(model.height + height, 1);
  });

  test('dips into a crack only as far as a circle can', async () => {
    const world = await emptyWorld({ solver });
    const gap = model.radius / 2;
    for (const side of [1, -1])
      world.addBody({ type: 'static', shape: blockOf(20, 1, 20), position: [0, -0.5, side * (10 + gap / 2)] });
    const car = addModel(world, model, { at: [0, 0, -model.axles[0] - 0.5] });
    let lowest = 0;
    cruise(world, car, 0.5, 3, () => {
      expect(car.wheels[0].isGrounded).toBe(true);
      const { y } = car.wheels[0].getGroundPoint();
      lowest = Math.min(lowest, y + model.radius * (car.wheels[0].getGroundNormal().y - 1));
    });
    expect(car.wheels[0].getGroundPoint().z).toBeGreaterThan(gap);
    expect(-lowest).toBeLessThan(model.radius - Math.sqrt(model.radius ** 2 - gap ** 2 / 4) + 0.003);
  });

  test.each([0, 50, 90, 180])('parks on a slope of 20°, at %i° to it, with no creep, and sleeps', async (degrees) => {
    const slope = turnAbout([1, 0, 0], -Math.PI / 9);
    const { world } = await track({ floor, solver }, { quaternion: slope, friction: 0.5 });
    const quaternion = slope.clone().multiply(turnAbout([0, 1, 0], (degrees * Math.PI) / 180));
    const car = addModel(world, model, { quaternion });
    car.handbrake = 1;
    runUntil(world, 5, () => car.body.isSleeping);
    car.body.canSleep = false;
    run(world, 2);
    const start = placeOf(car);
    run(world, 20);
    expect(placeOf(car).distanceTo(start)).toBeLessThan(0.001);
    expect(start.length()).toBeLessThan(model.height + 0.05);
  });
});

describe.each(solvers)('with %s', (solver) => {
  const { car: saloon, kart, lorry } = models;

  test('a vehicle with no brakes rolls down a slope, and does not sleep', async () => {
    const quaternion = turnAbout([1, 0, 0], 0.05);
    const { world } = await track({ solver }, { quaternion });
    const car = addModel(world, saloon, { quaternion, engine: { torque: 0 } });
    run(world, 5);
    expect(car.speed / ((5 * g * (Math.sin(0.05) - 0.012)) / 1.04)).toBeCloseTo(1, 1);
  });

  test('a seesaw balances a vehicle against a weight, and tips as the vehicle drives out', async () => {
    const world = await emptyWorld({ solver });
    const plank = world.addBody({ shape: box(4, 0.2, 20), mass: 500, position: [0, -0.1, 0], friction: 1 });
    const stiffness = 1e6;
    const hinge = world.addJoint({
      type: 'hinge',
      body: plank,
      anchor: [0, 0, 0],
      axis: [1, 0, 0],
      spring: { stiffness, damping: 2e5 },
    });
    world.addBody({ shape: box(1, 1, 1), mass: 600, position: [0, 0.5, -6] });
    const car = addModel(world, saloon, { at: [0, 0, 3] });
    car.handbrake = 1;
    runUntil(world, 5, () => car.body.isSleeping && plank.isSleeping);
    expect(Math.abs(hinge.angle)).toBeLessThan(0.001);
    Object.assign(car, { handbrake: 0, throttle: 0.3 });
    runUntil(world, 5, () => placeOf(car).z > 7);
    Object.assign(car, { handbrake: 1, throttle: 0 });
    runUntil(world, 10, () => car.body.isSleeping && plank.isSleeping);
    expect((hinge.angle * stiffness) / (g * (saloon.mass * placeOf(car).z - 600 * 6))).toBeCloseTo(1, 1);
  });

  test.each(Object.keys(models))('a %s crosses a hanging bridge, whose ends bear its weight', async (name) => {
    const model = models[name];
    const world = await emptyWorld({ solver });
    const count = 24;
    const heightAt = (i) => -1.2 * Math.sin((Math.PI * i) / count);
    const pins = times(count + 1, (i) => [0, heightAt(i), i - count / 2]);
    const mass = model.mass / 60;
    const planks = times(count, (i) => {
      const drop = heightAt(i + 1) - heightAt(i);
      const position = [0, heightAt(i) + drop / 2, i + 0.5 - count / 2];
      const quaternion = turnAbout([1, 0, 0], -Math.atan(drop));
      return world.addBody({
        shape: box(4, 0.1, 0.97),
        mass,
        position,
        quaternion,
        angularDamping: 1,
        linearDamping: 1,
      });
    });
    const hinges = pins.map((anchor, i) =>
      world.addJoint({
        type: 'hinge',
        body: planks[i] ?? planks[i - 1],
        base: planks[i] && planks[i - 1],
        anchor,
        axis: [1, 0, 0],
      }),
    );
    for (const z of [-32.05, 32.05]) world.addBody({ type: 'static', shape: box(9, 1, 40), position: [0, -0.45, z] });
    const car = addModel(world, model, { at: [0, 0.05, -18] });
    while (placeOf(car).z < -1 && world.stepCount < 900) cruise(world, car, 3, 0.1);
    Object.assign(car, { throttle: 0, handbrake: 1 });
    run(world, 5);
    // The bridge still sways, so the force is a mean.
    let borne = 0;
    run(world, 5, () => {
      borne += (Math.abs(hinges[0].getForce().y) + Math.abs(hinges[count].getForce().y)) * (world.timestep / 5);
    });
    expect(borne / ((model.mass + count * mass) * g)).toBeCloseTo(1, 1);
    car.handbrake = 0;
    cruise(world, car, 4, 7, () => expect(tiltOf(car)).toBeLessThan(Math.PI / 4));
    expect(placeOf(car).z).toBeGreaterThan(17);
    expect(placeOf(car).y).toBeCloseTo(model.height + 0.05, 1);
  });

  test('driving on a free raft pushes it back, and momentum is kept', async () => {
    const { world } = await track({ solver }, { friction: 0 });
    const raft = world.addBody({ shape: box(6, 0.5, 40), mass: 2400, position: [0, 0.25, 0] });
    const car = addModel(world, saloon, { at: [0, 0.5, 0] });
    run(world, 2);
    expect(raft.isSleeping).toBe(true);
    car.throttle = 1;
    run(world, 1.5);
    expect(car.speed).toBeGreaterThan(5);
    expect(velocityOf(raft).z / velocityOf(car.body).z).toBeCloseTo(-0.5, 2);
  });

  test('a ferry wakes a parked vehicle, and carries it as it turns and rises', async () => {
    const world = await emptyWorld({ solver });
    const ferry = world.addBody({ type: 'kinematic', shape: box(20, 1, 40), position: [0, -0.5, 0] });
    const car = addModel(world, saloon, { at: [3, 0, 8] });
    car.handbrake = 1;
    runUntil(world, 3, () => car.body.isSleeping);
    const onDeck = () => placeOf(car).sub(positionOf(ferry)).applyQuaternion(quaternionOf(ferry).invert());
    const start = onDeck();
    let time = 0;
    run(world, 20, () => {
      time += world.timestep;
      const pace = Math.min(time / 5, 1);
      ferry.setVelocity([4 * pace, pace, 9 * pace]);
      ferry.setAngularVelocity([0, 0.1 * pace, 0]);
    });
    expect(positionOf(ferry).length()).toBeGreaterThan(150);
    expect(onDeck().distanceTo(start)).toBeLessThan(0.05);
  });

  test('a kart rides on a lorry, whose wheels bear both', async () => {
    const { world } = await track({ solver });
    const carrier = addModel(world, lorry);
    const load = addModel(world, kart, { at: [0, lorry.height + 1, 0] });
    load.handbrake = 1;
    runUntil(world, 5, () => world.awakeCount === 0);
    expect(loadOf(carrier) / g - lorry.mass).toBeCloseTo(kart.mass, -1);
    carrier.throttle = 0.5;
    run(world, 5);
    expect(placeOf(carrier).z).toBeGreaterThan(20);
    expect(placeOf(load).z).toBeCloseTo(placeOf(carrier).z, 1);
  });

  test.each(Object.keys(models))('a %s drives over litter, and neither is thrown', async (name) => {
    const model = models[name];
    const { world } = await track({ solver, floor: 'mesh' });
    const litter = times(20, (i) =>
      world.addBody({ shape: box(0.3, 0.05, 0.2), mass: 0.2, position: [((i % 2) - 0.5) * model.track, 0.025, 6 + i] }),
    );
    const car = addModel(world, model);
    cruise(world, car, 8, 6, () => {
      expect(tiltOf(car)).toBeLessThan(0.15);
      for (const piece of litter) expect(velocityOf(piece).length()).toBeLessThan(16);
    });
    expect(placeOf(car).z).toBeGreaterThan(30);
    for (const piece of litter) expect(positionOf(piece).y).toBeGreaterThan(0.02);
  });

  test('a sleeping vehicle falls when its ground is removed', async () => {
    const { world, ground } = await track({ solver });
    const car = addModel(world, saloon);
    runUntil(world, 3, () => car.body.isSleeping);
    ground.remove();
    expect(car.wheels[0].ground).toBeUndefined();
    run(world, 1);
    expect(velocityOf(car.body).y).toBeCloseTo(-g, 1);
  });

  test('a vehicle that is placed with its wheels in the ground rises out, and by less than twice as far', async () => {
    const world = await emptyWorld({ solver });
    world.addBody({ shape: plane() });
    const car = addModel(world, lorry, { at: [0, -0.55, 0] });
    run(world, 3, () => expect(placeOf(car).y).toBeLessThan(lorry.height + 0.55));
    expect(placeOf(car).y).toBeCloseTo(lorry.height, 2);
  });

  test('a conveyor carries a braked vehicle, and wakes it', async () => {
    const { world, ground } = await track({ solver });
    const car = addModel(world, saloon);
    car.handbrake = 1;
    runUntil(world, 3, () => car.body.isSleeping);
    ground.colliders[0].setSurfaceVelocity([1, 0, 2]);
    run(world, 4);
    expect(velocityOf(car.body).distanceTo({ x: 1, y: 0, z: 2 })).toBeLessThan(0.01);
    expect(car.wheels[0].slip).toBeLessThan(0.01);
  });

  test('wheels rise through a one-way platform and land on it, and one that is halfway is not popped', async () => {
    const { world } = await track({ solver });
    const addPlatform = (y) =>
      world.addBody({ type: 'static', shape: box(20, 0.02, 20), position: [0, y - 0.01, 0], oneWay: [0, 1, 0] });
    // The chassis is left out, so that the wheels alone meet the platforms.
    const car = addModel(world, saloon, { body: { sensor: true, inertia: [1800, 2000, 340] } });
    const low = addPlatform(0.4);
    run(world, 1, () => expect(placeOf(car).y).toBeCloseTo(saloon.height, 2));
    low.remove();
    const high = addPlatform(3);
    car.body.setVelocity([0, 9, 0]);
    run(world, 0.8);
    expect(velocityOf(car.body).y).toBeCloseTo(9 - 0.8 * g, 0);
    run(world, 3);
    expect(placeOf(car).y).toBeCloseTo(3 + saloon.height, 2);
    expect(car.wheels[0].ground).toBe(high);
  });

  test.each([{ sensor: true }, { water: {} }, { groups: ['ghost'], collidesWith: ['ghost'] }])(
    'wheels pass through a slab with %o',
    async (options) => {
      const { world, ground } = await track({ solver });
      world.addBody({ type: 'static', shape: box(20, 0.1, 20), position: [0, 0.05, 0], ...options });
      const car = addModel(world, saloon);
      run(world, 1);
      expect(placeOf(car).y).toBeCloseTo(saloon.height, 3);
      expect(car.wheels[0].ground).toBe(ground);
    },
  );

  test.each(['mesh', 'heightfield'])(
    'each wheel has the friction and the index of its surface on a %s',
    async (kind) => {
      const geometry = sheet(400, 400, 2, 2);
      const shape =
        kind === 'mesh'
          ? triangleMesh({
              positions: geometry.attributes.position.array,
              indices: geometry.index.array,
              surfaceIndices: [0, 0, 0, 0, 1, 1, 1, 1],
            })
          : heightfield({ geometry, surfaceIndices: [0, 0, 1, 1] });
      const world = await emptyWorld({ solver });
      world.addBody({ type: 'static', shape, surfaces: [{ friction: 1 }, { friction: 0.04 }] });
      const car = addModel(world, saloon, { at: [50, 0, -1], speed: 15 });
      world.fixedStep();
      expect(car.wheels.map(({ surface }) => surface)).toEqual([1, 1, 0, 0]);
      run(world, 0.5, () => expect(placeOf(car).y).toBeCloseTo(saloon.height, 2));
      car.brake = 1;
      run(world, 1);
      const before = car.speed;
      run(world, 1);
      expect((before - car.speed) / (Math.sqrt(0.04) * g)).toBeCloseTo(1, 1);
    },
  );

  test('a wheel has no surface on a collider without any', async () => {
    const { world } = await track({ solver, floor: 'mesh' });
    const car = addModel(world, saloon);
    world.fixedStep();
    expect([car.wheels[0].isGrounded, car.wheels[0].surface]).toEqual([true, undefined]);
  });
});
