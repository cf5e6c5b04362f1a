// Joints as bodies sleep, change and go.
import { EngineError } from '@engine/core';
import { expect, test } from 'vitest';
import {
  addFloor,
  alongY,
  alongZ,
  ball,
  cube,
  emptyWorld,
  expectVector,
  g,
  gapOf,
  origin,
  positionOf,
  record,
  run,
  times,
  underBothSolvers,
  velocityOf,
} from './support.js';

underBothSolvers((makeWorld) => {
  /** Three balls that hang from `top`, asleep. */
  async function chain(type = 'static') {
    const world = await makeWorld({ sleep: true });
    const top = world.addBody({ type, shape: ball });
    const links = times(3, (i) => world.addBody({ shape: ball, mass: 1, position: [0, -1 - i, 0] }));
    const joints = links.map((body, i) =>
      world.addJoint({ type: 'ball', body, base: links[i - 1] ?? top, anchor: [0, -i, 0] }),
    );
    run(world, 2);
    expect(world.awakeCount).toBe(0);
    return { world, top, links, joints };
  }

  test('jointed bodies are one island', async () => {
    const { world, links } = await chain();
    expect(world.stats.islands).toBe(1);
    links[2].wake();
    expect(world.awakeCount).toBe(3);
  });

  test.each([
    ['its joint is removed', ({ joints }) => joints[0].remove()],
    ['what it hangs from is removed', ({ top }) => top.remove()],
    ['what it hangs from is disabled', ({ top }) => Object.assign(top, { enabled: false })],
    ['what it hangs from becomes dynamic', ({ top }) => Object.assign(top, { type: 'dynamic' })],
  ])('a sleeper falls when %s', async (_, change) => {
    const scene = await chain();
    change(scene);
    run(scene.world, 0.5);
    expectVector(velocityOf(scene.links[2]), [0, -g / 2, 0], 0.05);
  });

  test.each([
    ['static', (top) => top.setPosition([0, 0.5, 0])],
    ['kinematic', (top) => top.setVelocity([0, 0.25, 0])],
  ])('a sleeper follows a %s base that moves', async (type, move) => {
    const { world, top, links } = await chain(type);
    move(top);
    run(world, 2);
    expectVector(positionOf(links[2]), [0, -2.5, 0], 0.01);
  });

  test('changing a joint wakes its bodies, and writing what is there does not', async () => {
    const { world, joints } = await chain();
    Object.assign(joints[1], { friction: 0, swingLimit: undefined, collideConnected: false });
    expect(world.awakeCount).toBe(0);
    joints[1].swingLimit = 1;
    expect(world.awakeCount).toBe(3);
  });

  test('a slow motor keeps its body awake, and a stalled one does not', async () => {
    const world = await makeWorld({ sleep: true });
    const body = world.addBody({ shape: cube, mass: 1 });
    const motor = { speed: 0.01, maxForce: 1 };
    const joint = world.addJoint({ type: 'hinge', body, anchor: origin, axis: alongY, motor, limits: [0, 0.03] });
    run(world, 2);
    expect(joint.angle).toBeCloseTo(0.02, 3);
    run(world, 3);
    expect(body.isSleeping).toBe(true);
  });

  test('a body takes its joints with it', async () => {
    const { world, links, joints } = await chain();
    expect(links[1].getJoints()).toEqual([joints[1], joints[2]]);
    links[1].remove();
    expect(joints.map((joint) => joint.isRemoved)).toEqual([false, true, true]);
    expect(world.jointCount).toBe(1);
    const next = world.addJoint({ type: 'weld', body: links[2] });
    joints[1].remove();
    joints[2].remove();
    expect(next.isRemoved).toBe(false);
  });

  test('jointed bodies collide only when asked, and again once the last joint has gone', async () => {
    const world = await makeWorld();
    const base = addFloor(world);
    const body = world.addBody({ shape: cube, position: [0, 0.5, 0] });
    const slider = { type: 'slider', body, base, anchor: origin, axis: alongY, limits: [-0.3, 1] };
    const [first, second] = [world.addJoint(slider), world.addJoint(slider)];
    const settle = () => {
      run(world, 1.5);
      return positionOf(body).y;
    };
    expect(settle()).toBeCloseTo(0.2, 2);
    first.remove();
    expect(settle()).toBeCloseTo(0.2, 2);
    second.collideConnected = true;
    expect(settle()).toBeCloseTo(0.5, 2);
    world.setCollisionEnabled(body, base, false);
    second.collideConnected = false;
    second.collideConnected = true;
    expect(settle()).toBeCloseTo(0.2, 2);
  });

  test.each([
    ['breakForce', g],
    ['breakTorque', 2 * g],
  ])('a joint breaks above its %s, with one event', async (key, load) => {
    const world = await makeWorld();
    const body = world.addBody({ shape: cube, mass: 1, position: [2, 0, 0], gravityScale: 0.5 });
    const joint = world.addJoint({ type: 'weld', body, anchor: origin, [key]: 1.02 * load });
    const events = record(world, 'jointBreak');
    const heard = record(body, 'jointBreak');
    for (const [gravityScale, count] of [
      [0.5, 0],
      [0.9, 0],
      [1, 0],
      [1.05, 1],
    ]) {
      body.gravityScale = gravityScale;
      run(world, 0.5);
      expect(events.length).toBe(count);
    }
    expect([events[0].joint, heard[0].joint]).toEqual([joint, joint]);
    expect(joint.isRemoved).toBe(true);
    expect(velocityOf(body).y).toBeLessThan(-4);
  });

  test('a hub holds more joints than there are colours', async () => {
    const world = await makeWorld();
    const base = world.addBody({ shape: cube, mass: 100 });
    world.addJoint({ type: 'weld', body: base });
    const joints = times(60, (i) => {
      const body = world.addBody({ shape: ball, mass: 1, position: [0.3 * (i % 8) - 1, -2, 0.3 * (i >> 3) - 1] });
      return world.addJoint({ type: 'ball', body, base, anchor: positionOf(body).setY(-1) });
    });
    run(world, 2);
    for (const joint of joints) expectVector(joint.getForce(), [0, g, 0], 0.05);
  });

  test('the movable end may be the base, and a joint that can move nothing is idle', async () => {
    const world = await makeWorld();
    const [post, other] = [0, 5].map((x) => world.addBody({ type: 'static', shape: ball, position: [x, 0, 0] }));
    const base = world.addBody({ shape: ball, mass: 1, position: [0, -1, 0] });
    const joint = world.addJoint({ type: 'hinge', body: post, base, anchor: origin, axis: alongZ });
    const idle = world.addJoint({ type: 'weld', body: other, base: post });
    run(world, 1);
    expectVector(joint.getForce(), [0, -g, 0], 0.01);
    expectVector(idle.getForce(), origin);
    other.type = 'dynamic';
    run(world, 1);
    expect(gapOf(idle)).toBeLessThan(0.005);
  });
});

test.each([
  [
    'a body of another world',
    async () => ({ base: (await emptyWorld()).addBody({ shape: ball }) }),
    'wrong-world',
    'base',
  ],
  ['one body at both ends', (body) => ({ base: body }), 'invalid-argument', 'must differ'],
  ['no body', () => ({ body: undefined }), 'invalid-argument', 'body'],
  ['an unknown type', () => ({ type: 'hing' }), 'invalid-argument', "'hinge'"],
  ['an option of another type', () => ({ swingLimit: 1 }), 'unknown-option', 'swingLimit'],
  ['no axis', () => ({ axis: origin }), 'invalid-argument', 'axis'],
  ['a NaN anchor', () => ({ anchor: [0, NaN, 0] }), 'invalid-argument', 'anchor.y'],
  ['reversed limits', () => ({ limits: [1, -1] }), 'invalid-argument', 'limits'],
  ['a motor with no force', () => ({ motor: { speed: 1 } }), 'invalid-argument', 'motor.maxForce'],
  ['a motor with no aim', () => ({ motor: { maxForce: 1 } }), 'invalid-argument', 'motor'],
  ['a misspelt spring', () => ({ spring: { herz: 1 } }), 'unknown-option', "'hertz'"],
  ['a negative strength', () => ({ breakForce: -1 }), 'invalid-argument', 'breakForce'],
])('addJoint refuses %s', async (_, change, code, words) => {
  const world = await emptyWorld();
  const body = world.addBody({ shape: ball });
  const options = { type: 'hinge', body, anchor: origin, axis: alongZ, ...(await change(body)) };
  expect(() => world.addJoint(options)).toThrow(
    expect.objectContaining({ code, message: expect.stringContaining(words) }),
  );
  expect(world.jointCount).toBe(0);
});

test('a refused change leaves a joint as it was, and a removed joint says so', async () => {
  const world = await emptyWorld();
  const limits = [-1, 1];
  const joint = world.addJoint({
    type: 'hinge',
    body: world.addBody({ shape: ball }),
    anchor: origin,
    axis: alongZ,
    limits,
    userData: 7,
  });
  limits[0] = 0;
  expect(() => Object.assign(joint, { limits: [NaN, 1] })).toThrow(EngineError);
  expect(joint.limits).toEqual([-1, 1]);
  joint.remove();
  expect([joint.isRemoved, joint.userData]).toEqual([true, 7]);
  for (const use of [() => joint.angle, () => joint.limits, () => joint.getForce()])
    expect(use).toThrow(/has been removed/);
});
