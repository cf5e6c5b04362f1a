// Vehicles with the rest of the engine: snapshots, threads, the worker, units, removal and drawing.
import os from 'node:os';
import '@engine/core/threads';
import { triangleMesh } from '@engine/bvh';
import { box } from '@engine/core';
import { PhysicsHelper } from '@engine/three';
import { BoxGeometry, CylinderGeometry, Group, Mesh, Quaternion, Vector3 } from 'three';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { MatrixBatch } from '../../packages/three/src/sync/matrix-batch.ts';
import { sceneWorld, sheet } from '../scenery/support.js';
import { stepWithEveryThread } from '../threads/support.js';
import { open, transports } from '../worker/support.js';
import {
  addFloor,
  addModel,
  emptyWorld,
  g,
  loadOf,
  models,
  placedOn,
  placeOf,
  run,
  runUntil,
  solvers,
  times,
  track,
  turnAbout,
  wheelsOf,
} from './support.js';

const saloon = models.car;

/** Vehicles circle on rough ground, each starting on a loose board. */
function addTraffic(world, count) {
  const shape = triangleMesh(sheet(200, 200, 50, 50, (x, z) => 0.2 * Math.sin(0.5 * x) * Math.cos(0.4 * z)));
  world.addBody({ type: 'static', shape });
  return times(count, (i) => {
    const [x, z] = [12 * (i % 12) - 66, 12 * Math.floor(i / 12) - 66];
    world.addBody({ shape: box(3, 0.1, 5), mass: 200, position: [x, 0.26, z] });
    const car = addModel(world, Object.values(models)[i % 3], { at: [x, 0.4, z] });
    return Object.assign(car, { throttle: 1, steering: 0.1 * (i % 5) - 0.2 });
  });
}

const readingsOf = (car) => [
  [car.throttle, car.steering, car.speed, car.gear, car.rpm],
  car.wheels.map((wheel) => [
    wheel.ground?.id,
    wheel.compression,
    wheel.spin,
    wheel.load,
    wheel.slip,
    wheel.getGroundPoint(),
  ]),
];

describe.each(solvers)('with %s', (solver) => {
  test('a restored world takes the same course, with the vehicles and controls that it had', async () => {
    const world = await emptyWorld({ solver });
    const cars = addTraffic(world, 6);
    run(world, 0.5);
    const snapshot = world.snapshot();
    const play = () => [cars.map(readingsOf), run(world, 2), cars.map(readingsOf), world.hash()];
    const expected = play();
    cars[0].remove();
    cars[1].body.remove();
    cars[2].throttle = -1;
    const late = addModel(world, saloon, { at: [0, 1, 0] });
    run(world, 1);
    world.restore(snapshot);
    expect([cars[0].isRemoved, cars[1].isRemoved, late.isRemoved]).toEqual([false, false, true]);
    expect(play()).toEqual(expected);
  });

  test('three threads give the same bits as one', async () => {
    const cores = vi.spyOn(os, 'availableParallelism').mockReturnValue(16);
    onTestFinished(() => cores.mockRestore());
    const [single, shared] = [await emptyWorld({ solver }), await emptyWorld({ solver, threads: 3 })];
    for (const world of [single, shared]) addTraffic(world, 144);
    run(single, 1.5);
    stepWithEveryThread(shared, 90);
    expect(shared.hash()).toBe(single.hash());
  });
});

test.each(transports)('a worker world with %s drives, reads and draws as a plain one does', async (transport) => {
  const logs = [];
  for (const world of [await sceneWorld(), (await open(transport)).world]) {
    const cars = addTraffic(world, 3);
    const object = new Group();
    cars.push(
      addModel(world, saloon, {
        at: [0, 0.3, 0],
        wheels: wheelsOf(saloon).map((wheel, i) => (i ? wheel : { ...wheel, object })),
      }),
    );
    const log = [];
    for (let step = 0; step < 300; step++) {
      if (step === 20) Object.assign(cars[3], { throttle: 1, steering: 0.3 });
      if (step === 50) cars.shift().remove();
      if (step === 60) for (const car of cars) Object.assign(car, { throttle: 0, handbrake: 1 });
      await world.fixedStep();
      world.sync();
      log.push(cars.map(readingsOf), object.position.toArray(), object.quaternion.toArray());
    }
    expect(cars[2].body.isSleeping).toBe(true);
    logs.push([...log, world.hash()]);
  }
  expect(logs[1]).toEqual(logs[0]);
});

test.each([
  ['the defaults', () => ({})],
  [
    'settings',
    (u) => ({
      suspension: { travel: 0.1 * u },
      engine: { torque: 300 * u * u, topSpeed: 30 * u },
      brakeTorque: 400 * u * u,
    }),
  ],
])('a drive in centimetres is the same as in metres, with %s', async (_, optionsFor) => {
  const ends = [];
  for (const u of [1, 100]) {
    const world = await emptyWorld({ unitsPerMetre: u });
    addFloor(world, { shape: box(400 * u, u, 400 * u), position: [0, -u / 2, 0] });
    const scaled = Object.entries(saloon).map(([key, value]) => [key, value.map?.((x) => x * u) ?? value * u]);
    const car = addModel(world, { ...Object.fromEntries(scaled), mass: saloon.mass }, optionsFor(u));
    Object.assign(car, { throttle: 1, steering: 0.1 });
    run(world, 3);
    Object.assign(car, { throttle: 0, brake: 1 });
    run(world, 0.5);
    const [{ compression, load, slip, spin }] = car.wheels;
    ends.push([...[...placeOf(car), car.speed, compression, load / 1000, slip].map((x) => x / u), spin]);
  }
  expect(ends[1]).toEqual(ends[0].map((x) => expect.closeTo(x, 2)));
});

test('a chassis with other axes, under a gravity of its own, drives along a wall', async () => {
  const world = await emptyWorld();
  world.addBody({ type: 'static', shape: box(400, 400, 1), position: [0, 0, -0.5] });
  const body = world.addBody({ shape: box(4.2, 1.7, 0.7), mass: 1200, position: [0, 0, saloon.height] });
  body.setGravity([0, 0, -4]);
  const wheels = wheelsOf(saloon).map(({ position: [left, up, ahead], radius }) => ({
    position: [ahead, left, up + saloon.height],
    radius,
  }));
  const car = world.addVehicle({ body, wheels, forward: [1, 0, 0] });
  run(world, 1);
  expect(loadOf(car) / 1200).toBeCloseTo(4, 2);
  Object.assign(car, { throttle: 1, steering: 0.05 });
  run(world, 4);
  expect(placeOf(car).x).toBeGreaterThan(15);
  expect(placeOf(car).y).toBeGreaterThan(1);
  expect(placeOf(car).z).toBeCloseTo(saloon.height, 1);
});

describe('positions and axes are in world space', () => {
  const [yaw, onItsBack, onItsSide] = [
    turnAbout([0, 1, 0], 2),
    turnAbout([1, 0, 0], -Math.PI / 2),
    turnAbout([0, 0, 1], Math.PI / 2),
  ];
  test.each([
    ['is turned', yaw, 2, {}],
    ['is turned, and is told its axes', yaw, 1, { forward: [Math.sin(1), 0, Math.cos(1)], up: [0, 3, 0] }],
    ['has its +z up', onItsBack, 0, {}],
    ['has its +x up', yaw.clone().multiply(onItsSide), 2, {}],
  ])('for a chassis that %s, 100 km from the origin', async (_, quaternion, heading, axes) => {
    const at = new Vector3(1e5, 0, -1e5);
    const { world } = await track({}, { position: at });
    const position = at.clone().setY(saloon.height);
    const body = world.addBody({ shape: box(1, 1, 1), mass: saloon.mass, position, quaternion });
    const turn = turnAbout([0, 1, 0], heading);
    const wheels = wheelsOf(saloon).map((wheel) => ({
      ...wheel,
      position: new Vector3(...wheel.position).applyQuaternion(turn).add(position),
    }));
    const car = world.addVehicle({ body, wheels, ...axes });
    for (const [i, wheel] of car.wheels.entries())
      expect(wheel.getGroundPoint(new Vector3()).distanceTo(wheels[i].position.setY(0))).toBeLessThan(1e-5);
    car.throttle = 0.5;
    run(world, 3);
    const moved = placeOf(car).sub(position).applyQuaternion(turn.invert());
    expect(moved.z).toBeGreaterThan(8);
    expect(Math.hypot(moved.x, moved.y)).toBeLessThan(0.02);
  });
});

test('a removed vehicle leaves its chassis to fall, and a disabled one waits', async () => {
  const { world } = await track();
  const [car, other] = [0, 9].map((x) => addModel(world, saloon, { at: [x, 0, 0] }));
  runUntil(world, 2, () => world.awakeCount === 0);
  car.remove();
  other.body.enabled = false;
  other.throttle = 1;
  run(world, 1);
  expect(placeOf(car).y).toBeCloseTo(saloon.size[1] / 2, 2);
  expect(() => car.speed).toThrow('Vehicle.speed: the vehicle has been removed.');
  expect([other.speed, other.wheels[0].isGrounded]).toEqual([0, false]);
  other.body.enabled = true;
  run(world, 1);
  expect(other.speed).toBeGreaterThan(0.5 * g);
});

test('the wheels take up a velocity that the chassis is given, so one that is put back stays put', async () => {
  const { world } = await track();
  const car = addModel(world, saloon);
  run(world, 1);
  car.body.setVelocity([0, 0, 30]);
  world.fixedStep();
  expect(Math.max(...car.wheels.map(({ slip }) => slip))).toBeLessThan(0.01);
  car.body.setVelocity([0, 0, 0]);
  car.body.setPosition([9, saloon.height, 0]);
  car.body.setQuaternion(turnAbout([0, 1, 0], 2));
  run(world, 2);
  expect(placeOf(car).distanceTo(new Vector3(9, saloon.height, 0))).toBeLessThan(0.001);
});

test('a vehicle that is added on a moving ferry has its wheels at rest on the deck', async () => {
  const velocity = [0, 0, 10];
  const { world } = await track({}, { type: 'kinematic', velocity });
  const car = addModel(world, saloon, { body: { velocity } });
  run(world, 1);
  expect(car.speed).toBeCloseTo(10, 3);
});

test('the helper draws each wheel, steered', async () => {
  const world = await sceneWorld();
  const body = world.addBody({ shape: box(1, 1, 1), position: [5, 0, 0], quaternion: turnAbout([0, 1, 0], 0.5) });
  const [position, radius, width] = [new Vector3(5, -1, 0), 0.4, 0.2];
  world.addVehicle({ body, wheels: [{ position, radius, width, steered: true }] }).steering = 0.3;
  const axle = new Vector3(1, 0, 0).applyQuaternion(turnAbout([0, 1, 0], 0.8));
  const points = new PhysicsHelper(world).children
    .flatMap(({ geometry }) =>
      times(geometry.drawRange.count, (i) => new Vector3().fromBufferAttribute(geometry.attributes.position, i)),
    )
    .filter(({ y }) => y < -0.55);
  expect(points.length).toBeGreaterThan(20);
  for (const point of points) {
    expect(Math.abs(point.sub(position).dot(axle))).toBeCloseTo(width / 2, 4);
    expect(point.cross(axle).length()).toBeCloseTo(radius, 4);
  }
});

test('a mistake names the call, the argument and the value', async () => {
  const { world, ground } = await track();
  const car = addModel(world, saloon);
  const body = world.addBody({ shape: box(...saloon.size), position: [4, saloon.height, 0] });
  const add = (options) => () => world.addVehicle({ body, wheels: placedOn(body, wheelsOf(saloon)), ...options });
  expect(add({ body: car.body })).toThrow('already has wheels');
  expect(add({ wheels: wheelsOf(saloon) })).toThrow(/wheels\[1\].position .* world space/);
  expect(add({ forward: [0, -2, 0] })).toThrow(/World.addVehicle: forward .* -2/);
  expect(add({ body: ground })).toThrow(/World.addVehicle: the body's type .*static/);
  expect(add({ wheels: wheelsOf(saloon, { radius: -1 }) })).toThrow(/World.addVehicle: wheels\[0\].radius .* -1/);
  expect(() => Object.assign(car, { throttle: 2 })).toThrow(/Vehicle.throttle: throttle .* 2/);
});

describe.each(['the chassis', 'the scene'])('wheels that are children of %s', (parent) => {
  async function build() {
    const world = await sceneWorld();
    addFloor(world);
    const model = new Mesh(new BoxGeometry(...saloon.size));
    model.position.set(3, saloon.height, 0);
    model.quaternion.copy(turnAbout([0, 1, 0], 1));
    const scene = new Group().add(model);
    const objects = wheelsOf(saloon).map(({ position, radius }) => {
      const object = new Mesh(new CylinderGeometry(radius, radius, 0.2));
      object.position.fromArray(position);
      object.rotation.z = -Math.PI / 2;
      model.add(object);
      if (parent === 'the scene') scene.attach(object);
      return object;
    });
    const body = world.add(model, { mass: saloon.mass });
    const car = world.addVehicle({ body, wheels: objects.map((object) => ({ object, radius: saloon.radius })) });
    /** Returns a wheel's place and two of its axes, in the chassis's frame. */
    const drawn = (i) => {
      world.sync();
      const turn = objects[i].getWorldQuaternion(new Quaternion()).premultiply(model.quaternion.clone().invert());
      const [axle, spoke] = [new Vector3(0, 1, 0), new Vector3(0, 0, 1)].map((axis) => axis.applyQuaternion(turn));
      return { place: model.worldToLocal(objects[i].getWorldPosition(new Vector3())), axle, spoke };
    };
    return { world, car, objects, drawn };
  }

  test('are no part of its shape, and are drawn steered, spinning and sprung', async () => {
    const { world, car, objects, drawn } = await build();
    expect(car.body.colliders).toHaveLength(1);
    expect(world.bodyOf(objects[0])).toBe(car.body);
    Object.assign(car, { throttle: 1, steering: 0.3 });
    run(world, 1.5);
    for (const [i, wheel] of car.wheels.entries()) {
      const { place, axle } = drawn(i);
      const rest = new Vector3(...wheelsOf(saloon)[i].position);
      expect(Math.abs(wheel.compression)).toBeGreaterThan(0.002);
      expect(place.distanceTo(rest.setY(rest.y + wheel.compression))).toBeLessThan(1e-4);
      expect(Math.atan2(-axle.z, axle.x)).toBeCloseTo(wheel.steering, 4);
    }
    const before = drawn(2).spoke;
    world.fixedStep();
    expect(Math.asin(before.cross(drawn(2).spoke).x) / world.timestep / car.wheels[2].spin).toBeCloseTo(1, 1);
  });

  test('are steered while the vehicle is parked, and cost nothing once it sleeps', async () => {
    const { world, car, drawn } = await build();
    runUntil(world, 2, () => car.body.isSleeping);
    drawn(0);
    car.steering = -0.4;
    runUntil(world, 2, () => car.body.isSleeping);
    expect(drawn(0).axle.z).toBeGreaterThan(0.3);
    drawn(0);
    expect(world.stats.matricesWritten).toBe(0);
  });

  test('are not even read while it sleeps, and stay on it when the scene is moved', async () => {
    const { world, car, objects, drawn } = await build();
    runUntil(world, 2, () => car.body.isSleeping);
    const { place } = drawn(0);
    const read = vi.spyOn(MatrixBatch.prototype, 'readPose');
    onTestFinished(() => read.mockRestore());
    world.sync();
    expect(read).not.toHaveBeenCalled();
    objects[0].traverseAncestors((ancestor) => ancestor.isGroup && ancestor.position.set(5, 0, 0));
    expect(drawn(0).place.distanceTo(place)).toBeLessThan(1e-5);
  });
});
