import * as engine from '@engine/core';
import { box, capsule, cone, convexHull, createWorld, cylinder, plane, sphere } from '@engine/core';
import { Quaternion, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { addFloor, ball, corners, cube, down, expectNear, run, weightless } from './support.js';

const { PI, SQRT1_2 } = Math;

test('the package exports only what it promises', () => {
  const names = 'EngineError box capsule cone convexHull createWorld cylinder loadWorld plane sphere'.split(' ');
  expect(Object.keys(engine).sort()).toEqual(names);
});

describe('a body', () => {
  test('reads back what it was given, in either form of vector', async () => {
    const world = await weightless();
    const userData = {};
    const body = world.addBody({
      shape: cube,
      position: [0.1, 1e5 + 0.2, 0.3],
      quaternion: { x: 0, y: 2, z: 0, w: 2 },
      velocity: new Vector3(1, 2, 3),
      angularVelocity: new Float32Array([4, 5, 6]),
      scale: [1, -2, 3],
      userData,
    });
    expect(body.getPosition()).toEqual({ x: 0.1, y: 1e5 + 0.2, z: 0.3 });
    expectNear(body.getQuaternion(), [0, SQRT1_2, 0, SQRT1_2]);
    expect(body.getVelocity()).toEqual({ x: 1, y: 2, z: 3 });
    expect(body.getAngularVelocity()).toEqual({ x: 4, y: 5, z: 6 });
    expect(body.getScale()).toEqual({ x: 1, y: -2, z: 3 });
    expect(body.userData).toBe(userData);
    expect(body).toMatchObject({ type: 'dynamic', canSleep: true, bullet: false, enabled: true, isSleeping: false });
  });

  test('fills and returns a target', async () => {
    const body = (await weightless()).addBody({ shape: cube, position: [1, 2, 3], quaternion: [1, 0, 0, 0] });
    const [position, quaternion] = [new Vector3(), new Quaternion()];
    expect(body.getPosition(position)).toBe(position);
    expect(body.getQuaternion(quaternion)).toBe(quaternion);
    expect([...position, ...quaternion]).toEqual([1, 2, 3, 1, 0, 0, 0]);
  });

  test.each([
    ['sphere', sphere(0.5), (4 / 3) * PI * 0.125],
    ['box', box(1, 2, 3), 6],
    ['capsule', capsule(0.5, 2), (4 / 3) * PI * 0.125 + PI * 0.5],
    ['capsule', capsule(0.5, 0), (4 / 3) * PI * 0.125],
    ['cylinder', cylinder(0.5, 2), PI * 0.5],
    ['cone', cone(0.5, 3), PI * 0.25],
    ['convexHull', convexHull(corners(1, 2, 3)), 6],
    ['convexHull', convexHull(new Float32Array(corners(2).flat())), 8],
  ])('weighs as much as its %s of water', async (kind, shape, volume) => {
    expect(shape.kind).toBe(kind);
    expect((await weightless()).addBody({ shape }).mass / (1000 * volume)).toBeCloseTo(1, 5);
  });

  test('takes mass properties, and goes back to computing them', async () => {
    const body = (await weightless()).addBody({ shape: box(1, 2, 3), offset: [0, 1, 0], mass: 12 });
    expectNear(body.getInertia(), [13, 10, 5]);
    expectNear(body.getCenterOfMass(), [0, 1, 0]);

    body.setMass({ mass: 0.1, centerOfMass: [1, 0, 0], inertia: [1, Infinity, 3], inertiaRotation: [0, 0, 1, 1] });
    expect(body.mass).toBe(0.1);
    expect(body.getInertia()).toEqual({ x: 1, y: Infinity, z: 3 });
    expectNear(body.getCenterOfMass(), [1, 0, 0]);
    expectNear(body.getInertiaRotation(), [0, 0, SQRT1_2, SQRT1_2]);

    body.setMass({});
    expect(body.mass).toBeCloseTo(6000, 2);
  });

  test('has an absolute scale, over that of each collider', async () => {
    const body = (await weightless()).addBody({ scale: 2, colliders: [{ shape: cube, scale: [3, 1, 1] }] });
    expect(body.mass).toBeCloseTo(24000, 1);
    body.setScale(2);
    expect(body.mass).toBeCloseTo(24000, 1);
    body.setScale([1, 1, 1]);
    expect(body.mass).toBeCloseTo(3000, 1);
  });

  test('answers impulses at once, and forces for one step', async () => {
    const world = await weightless({ timestep: 0.01 });
    const add = (x) => world.addBody({ shape: cube, mass: 2, inertia: [4, 4, 4], position: [x, 0, 0] });
    const [struck, spun, pushed, twisted] = [10, 20, 30, 40].map(add);
    struck.applyImpulse([0, 4, 0], [11, 0, 0]);
    spun.applyAngularImpulse([8, 0, 0]);
    expectNear(struck.getVelocity(), [0, 2, 0]);
    expectNear(struck.getAngularVelocity(), [0, 0, 1]);
    expectNear(spun.getAngularVelocity(), [2, 0, 0]);

    pushed.applyForce([0, 400, 0], [31, 0, 0]);
    twisted.applyTorque([800, 0, 0]);
    run(world, 3);
    expectNear(pushed.getVelocity(), [0, 2, 0]);
    expectNear(pushed.getAngularVelocity(), [0, 0, 1]);
    expectNear(twisted.getAngularVelocity(), [2, 0, 0]);
  });

  test('follows live damping, gravity scale and locks', async () => {
    const world = await createWorld({ gravity: [10, -10, 0] });
    const body = world.addBody({ shape: cube, angularVelocity: [0, 1, 1] });
    Object.assign(body, { gravityScale: 0.5, lockPosition: 'zx', lockRotation: 'y', angularDamping: 1 });
    expect(body).toMatchObject({ gravityScale: 0.5, lockPosition: 'xz', lockRotation: 'y', angularDamping: 1 });
    run(world, 60);
    expectNear(body.getVelocity(), [0, -5, 0], 1e-3);
    expectNear(body.getAngularVelocity(), [0, 0, Math.exp(-1)], 0.005);
    Object.assign(body, { gravityScale: 0, linearDamping: 2 });
    run(world, 60);
    expectNear(body.getVelocity(), [0, -5 * Math.exp(-2), 0], 0.03);
  });

  test('changes type live, and when kinematic arrives where it is sent', async () => {
    const world = await createWorld();
    const body = world.addBody({ shape: cube, type: 'static' });
    expect([world.bodyCount, world.awakeCount, body.isSleeping]).toEqual([1, 0, false]);
    body.type = 'kinematic';
    body.moveTo([1, 2, 3], [0, 1, 0, 1]);
    run(world, 3);
    expectNear(body.getPosition(), [1, 2, 3]);
    body.moveTo([0, 0, 0]);
    run(world, 1);
    expectNear(body.getQuaternion(), [0, SQRT1_2, 0, SQRT1_2], 1e-4);
    run(world, 1);
    body.type = 'dynamic';
    run(world, 60);
    expectNear(body.getVelocity(), [0, -9.81, 0], 1e-3);
  });

  test('is static by default when it has a plane', async () => {
    expect((await createWorld()).addBody({ shape: plane() }).type).toBe('static');
  });

  test('neither moves nor shows while disabled', async () => {
    const world = await createWorld();
    const body = world.addBody({ shape: cube });
    body.enabled = false;
    run(world, 5);
    expect([body.getPosition().y, body.isSleeping, world.castRay([0, 5, 0], down)]).toEqual([0, false, null]);
    body.enabled = true;
    expect(world.castRay([0, 5, 0], down).body).toBe(body);
  });

  test('never has the id of another', async () => {
    const world = await weightless();
    const ids = Array.from({ length: 10 }, () => {
      const body = world.addBody({ shape: cube });
      body.remove();
      return body.id;
    });
    expect(new Set(ids).size).toBe(10);
  });

  test.each([1, 100, 0.3])('sleeps on when what was read is written back, at %s units a metre', async (units) => {
    const world = await weightless({ unitsPerMetre: units });
    const bodies = Array.from({ length: 50 }, (_, i) =>
      world.addBody({
        shape: sphere(0.3 * units),
        position: [(i + 0.1) * units, 0.7 * i, -1 / (i + 3)],
        quaternion: [i, 1, 2, 3],
        velocity: [0.37 * units, 0.11 * i, 0],
        angularVelocity: [1, i / 7, 3],
        scale: 1.1,
        offset: [0.01, 0, 0.03],
      }),
    );
    run(world, 7);
    const writeBack = (body) => {
      for (const name of ['Position', 'Quaternion', 'Velocity', 'AngularVelocity', 'Scale']) {
        body[`set${name}`](body[`get${name}`]());
      }
      const [collider] = body.colliders;
      collider.setOffset(collider.getOffset());
      collider.setRotation(collider.getRotation());
      collider.setShape(collider.shape);
      for (const key of ['type', 'enabled', 'canSleep', 'gravityScale', 'lockPosition'])
        Reflect.set(body, key, body[key]);
      for (const key of ['density', 'friction', 'rollingResistance', 'groups', 'collidesWith', 'frictionCombine']) {
        Reflect.set(collider, key, collider[key]);
      }
    };
    const moving = world.hash();
    bodies.forEach(writeBack);
    expect(world.hash()).toBe(moving);

    for (const body of bodies) body.sleep();
    bodies.forEach(writeBack);
    world.setGravity(world.getGravity());
    expect(world.awakeCount).toBe(0);
  });
});

describe('a collider', () => {
  test('has the documented defaults', async () => {
    const shapes = [ball, capsule(1, 1), cylinder(1, 1), cone(1, 1), cube, convexHull(corners(1))];
    const body = (await weightless()).addBody({ colliders: shapes.map((shape) => ({ shape })) });
    expect(body.colliders.map(({ shape }) => shapes.indexOf(shape))).toEqual([0, 1, 2, 3, 4, 5]);
    expect(body.colliders.map((collider) => collider.rollingResistance)).toEqual([0.01, 0.03, 0.01, 0.03, 0, 0]);
    const [{ density, friction, restitution, sensor, groups, collidesWith }] = body.colliders;
    const expected = [1000, 0.5, 0, false, ['default'], undefined];
    expect([density, friction, restitution, sensor, groups, collidesWith]).toEqual(expected);
    expect(body.colliders[0].body).toBe(body);
  });

  test("takes the body's inline material unless it has its own", async () => {
    const colliders = [{ shape: cube }, { shape: cube, friction: 0.3 }];
    const body = (await weightless()).addBody({ friction: 0.9, colliders });
    expect(body.colliders.map(({ friction }) => friction)).toEqual([0.9, 0.3]);
  });

  test('can be added, changed and removed on a live body', async () => {
    const world = await weightless();
    const body = world.addBody({ shape: cube });
    const added = body.addCollider({ shape: cube, offset: [2, 0, 0], density: 3000 });
    expectNear(body.getCenterOfMass(), [1.5, 0, 0]);
    expect(world.castRay([2, 5, 0], down).collider).toBe(added);

    added.density = 500;
    added.setShape(box(4, 1, 1));
    added.setOffset([3, 0, 0]);
    added.setRotation([0, 0, 1, 1]);
    expect(body.mass).toBeCloseTo(3000, 2);
    expect(world.castRay([3, 5, 0], down).distance).toBeCloseTo(3, 4);

    body.colliders[0].remove();
    expect(body.colliders).toHaveLength(1);
    expect(body.colliders[0]).toBe(added);
    expect(body.mass).toBeCloseTo(2000, 2);
    expect(world.castRay([0, 5, 0], down)).toBeNull();
  });

  test('lets things through once it is a sensor', async () => {
    const world = await createWorld();
    const floor = addFloor(world);
    const body = world.addBody({ shape: ball, position: [0, 0.5, 0] });
    run(world, 60);
    floor.colliders[0].sensor = true;
    run(world, 60);
    expect(body.getPosition().y).toBeLessThan(-3);
  });
});
