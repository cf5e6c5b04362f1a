// A vehicle on level ground, against closed forms.
import { describe, expect, test } from 'vitest';
import {
  addModel,
  cases,
  cruise,
  g,
  loadOf,
  models,
  placeOf,
  run,
  runUntil,
  solvers,
  spinOf,
  tiltOf,
  toy,
  track,
  turnAbout,
  velocityOf,
} from './support.js';

describe.each(cases)('a $name on a $floor, with $solver', ({ model, ...setting }) => {
  test('rests where it was placed, with its weight on its wheels, and sleeps', async () => {
    const { world, ground } = await track(setting);
    const car = addModel(world, model);
    const start = placeOf(car);
    run(world, 2, () => expect(placeOf(car).distanceTo(start)).toBeLessThan(0.001));
    expect(car.body.isSleeping).toBe(true);
    expect(loadOf(car) / (model.mass * g)).toBeCloseTo(1, 2);
    expect(car.wheels.every((wheel) => wheel.isGrounded && wheel.ground === ground)).toBe(true);
  });

  test('tracks straight to 10 cm in 500 m', async () => {
    const { world } = await track(setting);
    const quaternion = turnAbout([0, 1, 0], 0.7);
    const car = addModel(world, model, { quaternion });
    const travel = () => placeOf(car).applyQuaternion(quaternion.clone().invert());
    car.throttle = 1;
    runUntil(world, 25, () => travel().z > 500);
    expect(Math.abs(travel().x)).toBeLessThan(0.1);
  });

  test.each([0.2, 0.6, 1])('stops in v² / 2 μ g at a friction of %f', async (friction) => {
    const { world } = await track(setting, { friction });
    const car = addModel(world, model, { speed: 25, wheel: { friction } });
    car.brake = 1;
    runUntil(world, 20, () => car.speed < 0.01);
    expect(Math.abs(placeOf(car).z / (25 ** 2 / (2 * friction * g)) - 1)).toBeLessThan(0.1);
    expect(Math.abs(placeOf(car).x)).toBeLessThan(0.1);
  });

  test.each([0.3, 1])('corners at up to √(μ g r) at a friction of %f, and stays upright', async (friction) => {
    const { world } = await track(setting, { friction });
    const radius = 50;
    const limit = Math.sqrt(friction * g * radius);
    const car = addModel(world, model, { at: [-radius, 0, 0], speed: 0.6 * limit, wheel: { friction } });
    const wheelbase = model.axles[0] - model.axles.at(-1);
    let [fastest, trim] = [0, 0];
    // The driver holds the circle and gains speed slowly, until the vehicle runs wide.
    for (let wanted = 0.6 * limit; wanted < 1.3 * limit; wanted += limit / 3000) {
      const [place, velocity] = [placeOf(car).setY(0), velocityOf(car.body)];
      const wide = place.length() - radius;
      if (wide > 2) break;
      if (wide < 1) fastest = Math.max(fastest, velocity.length());
      trim += 0.0002 * wide;
      const outward = velocity.dot(place.normalize()) / velocity.length();
      car.steering = Math.min(wheelbase / radius + trim + 0.03 * wide + 0.6 * outward, 0.4);
      cruise(world, car, wanted, world.timestep);
      expect(tiltOf(car)).toBeLessThan(0.2);
    }
    expect(Math.abs(fastest / limit - 1)).toBeLessThan(0.1);
  });

  test('stays upright and on its course through a slalom at full throttle', async () => {
    const { world } = await track(setting);
    const car = addModel(world, model, { at: [0, 0, -600], speed: 30 });
    car.throttle = 1;
    for (let turn = 0; turn < 8; turn++) {
      car.steering = turn % 2 ? 0.5 : -0.5;
      run(world, 0.8, () => expect(tiltOf(car)).toBeLessThan(0.3));
    }
    car.steering = 0;
    run(world, 3);
    expect(car.speed / velocityOf(car.body).length()).toBeGreaterThan(0.999);
    expect(spinOf(car.body).length()).toBeLessThan(0.02);
  });
});

describe.each(solvers)('with %s', (solver) => {
  const { car: saloon, lorry } = models;
  async function onTrack(options, model = saloon, floorOptions = {}) {
    const { world } = await track({ solver }, floorOptions);
    return { world, car: addModel(world, model, options) };
  }

  test.each([1, -1])(
    'a slow vehicle turns left on the circle that its wheelbase gives, in direction %i',
    async (way) => {
      const { world, car } = await onTrack({ speed: 2 * way });
      car.steering = 0.4;
      run(world, 2);
      expect((spinOf(car.body).y * 2.6) / Math.tan(0.4) / car.speed).toBeCloseTo(1, 1);
      const [inner, outer] = car.wheels.map(({ steering }) => 1 / Math.tan(steering));
      expect(outer - inner).toBeCloseTo(saloon.track / 2.6, 3);
      for (const wheel of car.wheels) expect(wheel.slip).toBeLessThan(0.02);
    },
  );

  test('the engine accelerates the chassis and the wheels by its torque, less the rolling resistance', async () => {
    const { world, car } = await onTrack({ engine: { torque: 200, gears: [5], torqueCurve: [1] } });
    car.throttle = 1;
    run(world, 4);
    const force = (200 * 5) / saloon.radius - 0.012 * saloon.mass * g;
    expect(car.speed / ((4 * force) / (1.04 * saloon.mass))).toBeCloseTo(1, 2);
    expect(car.wheels[0].spin * saloon.radius).toBeCloseTo(car.speed, 1);
    expect(car.rpm / ((car.wheels[0].spin * 5 * 30) / Math.PI)).toBeCloseTo(1, 1);
  });

  test('the gearbox changes up to the top speed, and a negative throttle reverses', async () => {
    const { world, car } = await onTrack({ engine: { topSpeed: 30 } });
    const gears = new Set();
    car.throttle = 1;
    run(world, 20, () => gears.add(car.gear));
    expect([...gears]).toEqual([1, 2, 3, 4, 5]);
    expect(car.speed / 30).toBeCloseTo(1, 1);
    car.throttle = -1;
    run(world, 12);
    expect(car.gear).toBe(-1);
    expect(car.speed).toBeLessThan(-5);
  });

  test('the chassis bounces at the frequency of its springs', async () => {
    const { world, car } = await onTrack({ suspension: { hertz: 1.25, dampingRatio: 0 } });
    car.body.setVelocity([0, -0.5, 0]);
    const rise = () => placeOf(car).y - saloon.height;
    const bounce = () => runUntil(world, 1, () => rise() > 0) + runUntil(world, 1, () => rise() < 0);
    expect(Math.abs(bounce() + bounce() + bounce() - 3 / 1.25)).toBeLessThan(2 * world.timestep);
  });

  test.each([0, 1, 3])(
    'an anti-roll bar of %i stiffens the roll by that share, and not the bounce',
    async (antiRoll) => {
      const { world, car } = await onTrack({ suspension: { hertz: 2, antiRoll }, canRollOver: true });
      const stiffness = saloon.mass * (4 * Math.PI) ** 2;
      run(world, 3, () => {
        car.body.applyTorque([0, 0, 1000]);
        car.body.applyForce([0, -2000, 0]);
      });
      const rollStiffness = stiffness * (saloon.track / 2) ** 2 * (1 + antiRoll);
      // The weight leans with the chassis, and takes a little off the stiffness.
      expect((tiltOf(car) * (rollStiffness - (saloon.mass * g + 2000) * saloon.height)) / 1000).toBeCloseTo(1, 1);
      expect((((car.wheels[0].compression + car.wheels[1].compression) / 2) * stiffness) / 2000).toBeCloseTo(1, 1);
    },
  );

  test('the bump stops hold a drop from 5 m, and the chassis does not bounce back far', async () => {
    const { world, car } = await onTrack({ at: [0, 5, 0], suspension: { travel: 0.15 } });
    const rises = [];
    runUntil(world, 2, () => car.wheels[0].isGrounded);
    run(world, 3, () => rises.push(placeOf(car).y - saloon.height));
    expect(Math.min(...rises)).toBeGreaterThan(-0.16);
    expect(Math.min(...rises)).toBeLessThan(-0.14);
    expect(Math.max(...rises)).toBeLessThan(0.15);
  });

  test('without assists the brakes lock the wheels, which then cannot steer', async () => {
    const turns = [];
    for (const assists of [false, true]) {
      const { world, car } = await onTrack({ speed: 30, assists });
      car.brake = 1;
      run(world, 1);
      expect(car.wheels[0].forwardSlip / car.speed).toBeCloseTo(assists ? 0.05 : 1, 1);
      car.steering = 0.2;
      run(world, 1);
      turns.push(Math.abs(placeOf(car).x));
    }
    expect(turns[0]).toBeLessThan(0.2);
    expect(turns[1]).toBeGreaterThan(1);
  });

  test('the handbrake locks the rear wheels and swings the tail out', async () => {
    const { world, car } = await onTrack({ speed: 20 });
    Object.assign(car, { steering: 0.2, handbrake: 1 });
    run(world, 0.8);
    expect(car.wheels.map(({ spin }) => spin === 0)).toEqual([false, false, true, true]);
    expect(car.wheels[2].sideSlip).toBeLessThan(-5);
  });

  test('an open differential spins the wheels that are on ice, and a locked one drives with the others', async () => {
    const cars = [];
    for (const differentialLock of [0, 1]) {
      const wheels = [1.3, -1.3].flatMap((z) =>
        [0.8, -0.8].map((x) => ({ position: [x, -0.32, z], radius: 0.33, friction: z > 0 ? 0 : 1 })),
      );
      const { world, car } = await onTrack({ wheels, assists: false, engine: { differentialLock } });
      car.throttle = 1;
      run(world, 2);
      cars.push(car);
    }
    // The rear wheels push only as hard as it takes to spin up the front ones, which count as 2% of the mass.
    expect(cars[0].speed).toBeLessThan(0.02 * cars[0].wheels[0].spin * 0.33);
    expect(cars[1].speed).toBeGreaterThan(0.9 * 2 * (g / 2));
  });

  test('a tall vehicle that may roll over does so in a hard turn', async () => {
    const { world, car } = await onTrack({ speed: 25, canRollOver: true }, lorry);
    car.steering = 0.3;
    run(world, 4);
    expect(tiltOf(car)).toBeGreaterThan(1);
  });

  const ring = (count) =>
    Array.from({ length: count }, (_, i) => ({
      position: [1.2 * Math.sin((2 * Math.PI * i) / count), -0.32, 2 * Math.cos((2 * Math.PI * i) / count)],
      radius: 0.33,
    }));
  test.each([
    ['3 wheels', { wheels: ring(3) }],
    ['5 wheels', { wheels: ring(5) }],
    ['64 wheels', { wheels: ring(64) }],
    ['its mass off centre', { body: { centerOfMass: [0.2, 0.1, 0.6] } }],
    ['the size of a toy', {}, toy],
  ])('a vehicle with %s rests level, drives straight and turns', async (_, options, model = saloon) => {
    const { world, car } = await onTrack(options, model);
    run(world, 2);
    expect(placeOf(car).y / model.height).toBeCloseTo(1, 2);
    expect(tiltOf(car)).toBeLessThan(0.002);
    car.throttle = 1;
    runUntil(world, 15, () => placeOf(car).z > 100);
    expect(Math.abs(placeOf(car).x)).toBeLessThan(0.5);
    car.steering = 0.2;
    run(world, 3, () => expect(tiltOf(car)).toBeLessThan(0.3));
    expect(placeOf(car).x).toBeGreaterThan(3);
  });

  test('the springs follow a change of mass', async () => {
    const { world, car } = await onTrack();
    car.body.setMass({ mass: 5000, centerOfMass: [0, 0, -0.5] });
    run(world, 3);
    expect(placeOf(car).y).toBeCloseTo(saloon.height, 3);
    expect(car.wheels[0].load / ((5000 * g * 0.8) / 2.6 / 2)).toBeCloseTo(1, 2);
  });
});
