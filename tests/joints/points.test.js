// Ball, distance, weld, drag and generic joints against closed forms.
import { capsule } from '@engine/core';
import { Quaternion, Vector3 } from 'three';
import { expect, test } from 'vitest';
import {
  alongX,
  alongY,
  alongZ,
  ball,
  cube,
  degrees,
  expectNear,
  expectVector,
  g,
  gapOf,
  origin,
  periodOf,
  plank,
  positionOf,
  quaternionOf,
  run,
  spinOf,
  turnAbout,
  underBothSolvers,
  velocityOf,
  weightless,
} from './support.js';

const sagAt = (hertz) => g / (2 * Math.PI * hertz) ** 2;

underBothSolvers((makeWorld) => {
  async function hang(jointOptions, bodyOptions, worldOptions) {
    const world = await makeWorld(worldOptions);
    const body = world.addBody({ shape: ball, mass: 2, ...bodyOptions });
    return { world, body, joint: world.addJoint({ body, anchor: origin, ...jointOptions }) };
  }
  const below = { position: [0, -2, 0] };
  const rod = { type: 'distance', anchor: [0, -2, 0], baseAnchor: origin };
  const arm = { shape: capsule(0.05, 0.4), position: [0, -0.3, 0] };

  test.each([
    ['a ball joint', { type: 'ball' }, 2 + (0.4 * 0.01) / 2],
    ['a rod', rod, 2],
    ['a rope', { ...rod, maxLength: 2 }, 2],
  ])('a bob on %s has the period and the tension of a pendulum', async (_, options, length) => {
    const { world, body, joint } = await hang(options, { ...below, velocity: [0.1, 0, 0] });
    expectNear(
      periodOf(world, 9, () => positionOf(body).x),
      2 * Math.PI * Math.sqrt(length / g),
      0.002,
    );
    expectNear(joint.getForce().y, 2 * g, 0.002);
  });

  test('a whirled bob pulls with m v² / r', async () => {
    const { world, body, joint } = await hang(rod, { ...below, velocity: [6, 0, 0] }, weightless);
    run(world, 1);
    expectNear(joint.getForce(new Vector3()).length(), (2 * velocityOf(body).lengthSq()) / 2, 0.01);
  });

  test('a rope is slack until it is taut, and a rod pushes too', async () => {
    const rope = await hang({ ...rod, maxLength: 3 }, below);
    run(rope.world, 0.4);
    expectNear(velocityOf(rope.body).y, -0.4 * g, 0.001);
    run(rope.world, 1, () => expect(rope.joint.distance).toBeLessThan(3.002));
    expect(rope.joint.distance).toBeCloseTo(3, 2);

    const strut = await hang({ ...rod, baseAnchor: [0, -3, 0] }, below);
    run(strut.world, 1);
    expect(strut.joint.distance).toBeCloseTo(1, 3);
    strut.joint.length = 1.5;
    run(strut.world, 1);
    expect(strut.joint.distance).toBeCloseTo(1.5, 3);
  });

  test('a spring has its period and its sag', async () => {
    const { world, joint } = await hang({ ...rod, spring: { hertz: 1, dampingRatio: 0 } }, below);
    expectNear(
      periodOf(world, 4, () => joint.distance - 2 - sagAt(1)),
      1,
      0.002,
    );
    joint.spring = { hertz: 1, dampingRatio: 1 };
    run(world, 4);
    expectNear(joint.distance - 2, sagAt(1), 0.003);
  });

  test('a winch reels in at its speed', async () => {
    const { world, joint } = await hang({ ...rod, minLength: 0.5, motor: { speed: -1, maxForce: 100 } }, below);
    run(world, 1);
    expectNear(joint.distance, 1, 0.02);
    run(world, 1);
    expect(joint.distance).toBeCloseTo(0.5, 2);
  });

  test.each([
    [[60, 0, 0], 0],
    [[40, 0, -40], 3],
    [[0, 0, 200], -10],
  ])('a shoulder pulled by %j N and wrung by %f N·m holds its limits within 2°', async (force, torque) => {
    const limits = { swingLimit: degrees(45), twistLimits: [degrees(-20), degrees(20)] };
    const { world, body, joint } = await hang({ type: 'ball', axis: [0, -1, 0], ...limits }, arm);
    const load = { swing: 0, twist: 0 };
    run(world, 3, () => {
      const q = quaternionOf(body);
      const axis = new Vector3(0, -1, 0).applyQuaternion(q);
      load.swing = axis.angleTo(new Vector3(0, -1, 0));
      load.twist = 2 * Math.atan(-q.y / q.w);
      expect(load.swing).toBeLessThan(degrees(47));
      expect(Math.abs(load.twist)).toBeLessThan(degrees(22));
      body.applyForce(force);
      body.applyTorque(axis.multiplyScalar(torque));
    });
    expect(load.swing).toBeGreaterThan(degrees(44));
    if (torque) expect(load.twist * Math.sign(torque)).toBeGreaterThan(degrees(19));
    expect(joint.swing).toBeCloseTo(load.swing, 3);
    expect(joint.twist).toBeCloseTo(load.twist, 3);
  });

  test('a drive turns a limb to its target, and a new target wakes it', async () => {
    const [first, second] = [turnAbout([1, 2, 3], 1), turnAbout(alongZ, -2)];
    const { world, body, joint } = await hang({ type: 'ball', drive: { target: first } }, arm, {
      ...weightless,
      sleep: true,
    });
    run(world, 3);
    expect(quaternionOf(body).angleTo(first)).toBeLessThan(0.005);
    expect(new Quaternion().copy(joint.drive.target).angleTo(first)).toBeLessThan(1e-3);
    expect(body.isSleeping).toBe(true);
    joint.setDriveTarget(second);
    run(world, 3);
    expect(quaternionOf(body).angleTo(second)).toBeLessThan(0.005);
    expect(joint.getRotation(new Quaternion()).angleTo(second)).toBeLessThan(0.005);
  });

  test('a weak drive leans a limb until its torque balances the weight', async () => {
    const drive = { target: turnAbout(alongZ, Math.PI / 2), maxForce: 2 * g * 0.3 * 0.5 };
    const { world, joint } = await hang({ type: 'ball', drive }, { ...arm, angularDamping: 5, linearDamping: 5 });
    run(world, 5);
    expectNear(joint.swing, Math.asin(0.5));
  });

  test.each([
    ['ball', { axis: alongZ, swingLimit: 0 }],
    ['generic', { coupledLimits: [{ linear: 'xyz', limits: [0, 0] }], rotationX: 'locked', rotationY: 'locked' }],
  ])('the drive of a %s joint with one free turn spends all of its torque on that', async (type, options) => {
    const drive = { target: turnAbout([0.3, 0.2, 1], Math.PI / 2), maxForce: 2 * g * 0.3 * 0.5 };
    const { world, body } = await hang({ type, ...options, drive }, { ...arm, angularDamping: 5, linearDamping: 5 });
    run(world, 5);
    expectVector(positionOf(body), [0.15, -0.3 * Math.sqrt(0.75), 0], 0.003);
  });

  test('friction in a ball joint stops a spin at its torque', async () => {
    const { world, body } = await hang({ type: 'ball', friction: 0.01 }, { angularVelocity: [2, 1, 2] }, weightless);
    run(world, 1);
    expectVector(
      spinOf(body),
      [2, 1, 2].map((part) => (part / 3) * (3 - 0.01 / 0.008)),
      0.01,
    );
  });

  test('a weld carries a cantilever, and makes two bodies move as one', async () => {
    const { world, body, joint } = await hang({ type: 'weld' }, { shape: plank, position: [0.5, 0, 0] });
    run(world, 1);
    expectVector(positionOf(body), [0.5, 0, 0]);
    expectVector(joint.getTorque(), [0, 0, g], 0.01);

    const free = await makeWorld(weightless);
    const [base, other] = [-0.5, 0.5].map((x) => free.addBody({ shape: cube, mass: 6, position: [x, 0, 0] }));
    free.addJoint({ type: 'weld', body: other, base });
    other.applyImpulse([0, 5, 0]);
    run(free, 0.5);
    expectVector(velocityOf(base).add(velocityOf(other)), [0, 5 / 6, 0]);
    expectVector(spinOf(base), [0, 0, 2.5 / (2 * (1 + 1.5))], 0.005);
  });

  test('a springy weld sags and rings at its frequencies', async () => {
    const springs = { linearSpring: { hertz: 2 }, angularSpring: { hertz: 1, dampingRatio: 0 } };
    const { world, body } = await hang({ type: 'weld', ...springs }, { shape: plank, angularVelocity: [0, 1, 0] });
    expectNear(
      periodOf(world, 4, () => body.getQuaternion().y),
      1,
      0.003,
    );
    expectNear(positionOf(body).y, -sagAt(2), 0.003);
  });

  test('a drag follows its target, with no more than its force', async () => {
    const { world, body, joint } = await hang({ type: 'drag' });
    joint.setTarget([1, 2, 3]);
    run(world, 2);
    expectVector(positionOf(body), [1, 2 - sagAt(5), 3]);

    const weak = await hang({ type: 'drag', maxForce: 6 }, {}, weightless);
    weak.joint.setTarget([200, 100, -200]);
    run(weak.world, 1);
    expectVector(velocityOf(weak.body), [2, 1, -2], 0.01);
  });

  test('a generic joint with one free turn is a hinge, about any axis of any frame', async () => {
    const quaternion = turnAbout([1, 1, 0], 0.7);
    const locked = { x: 'locked', y: 'locked', z: 'locked', rotationX: 'locked', rotationZ: 'locked' };
    const rotationY = { motor: { speed: 1, maxForce: 1e4 }, limits: [-1, 2.5] };
    const { world, body, joint } = await hang(
      { type: 'generic', quaternion, ...locked, rotationY },
      { shape: plank, position: [0.5, 0, 0] },
    );
    run(world, 2);
    expectVector(spinOf(body), new Vector3(...alongY).applyQuaternion(quaternion).toArray(), 0.01);
    expectVector(joint.getAngles(), [0, 2, 0], 0.01);
    joint.rotationY = { ...rotationY, motor: { speed: 1, maxForce: 30 } };
    run(world, 1);
    expectVector(joint.getAngles(), [0, 2.5, 0], 0.01);
  });

  test('a generic joint with one locked turn passes on spin, as a universal joint does', async () => {
    const world = await makeWorld(weightless);
    const base = world.addBody({ type: 'kinematic', shape: ball, angularVelocity: [3, 0, 0] });
    const body = world.addBody({ shape: ball });
    world.addJoint({ type: 'generic', body, base, anchor: origin, rotationX: 'locked' });
    run(world, 1);
    expectVector(spinOf(body), [3, 0, 0], 0.01);
  });

  test.each([
    ['x', [1, 2, 2]],
    ['xy', [Math.SQRT1_2, Math.SQRT1_2, 2]],
    ['xyz', new Array(3).fill(Math.sqrt(1 / 3))],
  ])("a limit on '%s' bounds the offset along those axes together", async (linear, expected) => {
    const options = { type: 'generic', coupledLimits: [{ linear, limits: [0, 1] }] };
    const { world, joint } = await hang(options, { velocity: [1, 1, 1] }, weightless);
    run(world, 2);
    expectVector(joint.getTranslation(), expected, 0.005);
  });

  test.each([
    ['yz', alongX, 2],
    ['yz', [0, 0.6, 0.8], 0.5],
    ['xyz', [0.6, 0, 0.8], 0.5],
  ])("a limit on the angles '%s' lets a turn about %j get to %f", async (angular, angularVelocity, angle) => {
    const options = { type: 'generic', coupledLimits: [{ angular, limits: [0, 0.5] }] };
    const { world, body } = await hang(options, { angularVelocity }, weightless);
    run(world, 2);
    expect(quaternionOf(body).angleTo(new Quaternion())).toBeCloseTo(angle, 2);
  });

  test('a soft limit gives by the load over its stiffness', async () => {
    const coupledLimits = [{ linear: 'y', limits: [-1, 1], spring: { stiffness: 200, damping: 40 } }];
    const { world, joint } = await hang({ type: 'generic', coupledLimits });
    run(world, 4);
    expectNear(joint.getTranslation().y, -1 - (2 * g) / 200, 0.002);
  });

  test('frames that are made apart are brought together, and nothing is flung', async () => {
    const locked = Object.fromEntries(
      ['x', 'y', 'z', 'rotationX', 'rotationY', 'rotationZ'].map((axis) => [axis, 'locked']),
    );
    const baseQuaternion = turnAbout(alongY, 2);
    const { world, body, joint } = await hang({ type: 'generic', baseAnchor: [5, 0, 0], baseQuaternion, ...locked });
    run(world, 1);
    expect(gapOf(joint)).toBeLessThan(1e-3);
    expect(quaternionOf(body).angleTo(baseQuaternion)).toBeLessThan(2e-3);
    expect(velocityOf(body).length()).toBeLessThan(1e-3);
  });

  test('joints work between bodies that are locked to a plane', async () => {
    const flat = { shape: plank, position: [0.5, 0, 0], lockPosition: 'z', lockRotation: 'xy' };
    for (const options of [{ type: 'ball' }, { type: 'hinge', axis: alongZ }]) {
      const { world, body, joint } = await hang(options, flat);
      let lowest = 0;
      run(world, 2, () => {
        lowest = Math.min(lowest, positionOf(body).y);
        expect(gapOf(joint)).toBeLessThan(2e-3);
      });
      expect(lowest).toBeCloseTo(-0.5, 2);
    }
  });

  test.each([
    ['100 km from the origin', 1, 1e5],
    ['in centimetres', 100, 0],
  ])('a hinge does the same %s', async (_, units, far) => {
    const swing = async (u, x) => {
      const world = await makeWorld({ unitsPerMetre: u });
      const body = world.addBody({ shape: plank, scale: u, mass: 2, position: [x + 0.5 * u, 0, 0] });
      const spring = { stiffness: 3 * u * u, damping: 0.1 * u * u };
      const joint = world.addJoint({
        type: 'hinge',
        body,
        anchor: [x, 0, 0],
        axis: alongZ,
        spring,
        friction: 0.5 * u * u,
      });
      run(world, 1);
      return [joint.angle, joint.getForce().y / u, joint.getTorque().z / (u * u)];
    };
    const expected = await swing(1, 0);
    for (const [i, value] of (await swing(units, far)).entries()) expectNear(value, expected[i], 0.001);
  });
});
