// A worker that keeps its own time. Nothing here depends on how fast it is: only on what never happens, or will.
import { addFluid } from '@engine/particles';
import { box } from '@engine/three';
import { BoxGeometry, Matrix4, Mesh, Quaternion, Vector3 } from 'three';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { addFloor, ball, cube, down, expectNear, record } from '../../packages/core/test/support.js';
import { seeded } from '../instancing/support.js';
import { cubes, drawUntil, open, sleep, steps, transports } from './support.js';

const weightless = { gravity: [0, 0, 0] };

/** The steps that the worker has taken, which this adds one to. */
async function stepsSoFar(world) {
  await world.fixedStep();
  return world.stepCount - 1;
}

describe.each(transports)('with %s', (transport) => {
  test('no frame is torn, and the picture only moves forward', async () => {
    const { world, worker } = await open(transport, { ...weightless, timestep: 1 / 120 });
    const mesh = cubes(3000, (i) => [0, 2 * (i % 60), 2 * Math.floor(i / 60)]);
    const set = world.addInstances(mesh, { velocity: [120, 0, 0] });
    await world.fixedStep();
    let messages = 0;
    worker.on('message', () => messages++);

    const { array } = mesh.instanceMatrix;
    let drawnAt = -1;
    let between = 0;
    await drawUntil(world, () => {
      // Each moves a metre a step.
      const drawn = Array.from({ length: mesh.count }, (_, i) => array[16 * i + 12]);
      expect(Math.max(...drawn) - Math.min(...drawn)).toBeLessThan(1e-3);
      expect(array[12]).toBeGreaterThan(drawnAt - 1e-3);
      expect(set.at(2999).getPosition().x).toBeCloseTo(world.stepCount, 2);
      expect(Math.abs(array[12] - (world.stepCount - 1 + world.alpha))).toBeLessThan(0.501);
      drawnAt = array[12];
      between += Number(world.alpha > 0 && world.alpha < 1);
      return world.stepCount > 40 && between > 0;
    });
    expect(messages > 0).toBe(transport === transports[1]);
  });

  test('only what moves is written, and what falls asleep between two frames is drawn where it lies', async () => {
    const { world } = await open(transport, { timestep: 1 / 120, sleep: { seconds: 0.02 } });
    addFloor(world);
    world.addInstances(
      cubes(100, (i) => [2 * (i % 10), 0.5, 5 + 2 * Math.floor(i / 10)]),
      { asleep: true },
    );
    const mesh = cubes(3, (i) => [2 * i, 0.6, 0]);
    const set = world.addInstances(mesh);
    const log = record(world, 'sleep');
    world.update(0);
    expect(world.stats.matricesWritten).toBe(3);

    await sleep(400);
    await drawUntil(world, () => world.awakeCount === 0);
    expect(log.map(([, { body }]) => body.instanceId).sort()).toEqual([0, 1, 2]);
    expect(mesh.instanceMatrix.array[13]).toBeCloseTo(0.5, 2);
    expect(mesh.instanceMatrix.array[13]).toBeCloseTo(set.at(0).getPosition().y, 6);
    const { version } = mesh.instanceMatrix;
    const { stepCount } = world;
    await drawUntil(world, () => world.stepCount > stepCount + 2);
    expect([world.stats.matricesWritten, mesh.instanceMatrix.version]).toEqual([0, version]);
  });

  test('a change that is made just before a pause is not lost', async () => {
    const { world } = await open(transport, { ...weightless, timestep: 0.1 });
    const body = world.addBody({ shape: ball, mass: 1 });
    await drawUntil(world, () => world.stepCount > 0);
    // A step is taken, which the next frame knows of, and then the impulse, which it does not.
    const stepped = world.fixedStep();
    await null;
    body.applyImpulse([5, 0, 0]);
    world.paused = true;
    await stepped;
    await drawUntil(world, () => body.getVelocity().x > 0);
    expectNear(body.getVelocity(), [5, 0, 0]);
  });

  test('one update takes in all that has happened, however much that is', async () => {
    const { world } = await open(transport, weightless);
    const body = world.addBody({ shape: ball, mass: 1 });
    const mesh = cubes(30, (i) => [2 * i, 5, 0]);
    const set = world.addInstances(mesh);
    const log = record(world, 'sleep');
    await world.fixedStep();
    // Each turn is published by itself, and far more of them than the worker has buffers.
    for (const crate of set) {
      body.applyImpulse([1, 0, 0]);
      crate.setPosition([2 * crate.instanceId, 9, 0]);
      crate.sleep();
      await world.castRay([0, 0, 0], down);
    }
    world.paused = true;
    world.update(0);
    expectNear(body.getVelocity(), [30, 0, 0]);
    expect([world.awakeCount, log.length]).toEqual([1, 30]);
    for (let i = 0; i < 30; i++) expect(mesh.instanceMatrix.array[16 * i + 13]).toBe(9);
  });

  test('what is done while the main thread lets no message in is published once it does', async () => {
    const { world } = await open(transport, weightless);
    const body = world.addBody({ shape: ball, mass: 1 });
    await world.fixedStep();
    for (let turn = 0; turn < 30; turn++) {
      body.applyImpulse([1, 0, 0]);
      await null;
    }
    const answered = world.castRay([0, 0, 0], down);
    world.paused = true;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 100);
    await answered;
    await drawUntil(world, () => body.getVelocity().x > 29.5);
    expectNear(body.getVelocity(), [30, 0, 0]);
  });

  test('frames grow with the world', async () => {
    const { world } = await open(transport, weightless);
    const set = world.addInstances(cubes(0, () => []));
    for (let step = 1; step <= 8; step++) {
      while (set.count < 10 << step) set.spawn({ position: [2 * set.count, 0, 0], velocity: [0, 60, 0] });
      await world.fixedStep();
      expect([0, set.count - 1].map((row) => Math.round(set.at(row).getPosition().y))).toEqual([step, 1]);
    }
  });

  test('an older frame does not undo a call on a set of instances', async () => {
    const { world } = await open(transport, weightless);
    const set = world.addInstances(
      cubes(2, (i) => [0, 5 * i, 0]),
      { velocity: [1, 0, 0] },
    );
    const next = world.fixedStep();
    await null;
    set.setPositions([0, 100, 0, 0, 200, 0]);
    set.setVelocities([0, 0, 6], [1]);
    await next;
    expect([...set.getPositions(), ...set.getVelocities()]).toEqual([0, 100, 0, 0, 200, 0, 1, 0, 0, 0, 0, 6]);
  });

  test('an older frame neither undoes a teleport nor moves the next body with the same index', async () => {
    const { world } = await open(transport, weightless);
    const [moved, removed] = [0, 5].map((y) =>
      world.addBody({ shape: ball, position: [0, y, 0], velocity: [1, 0, 0] }),
    );
    const stepped = world.fixedStep();
    moved.setPosition([0, 50, 0]);
    expectNear(moved.getPosition(), [0, 50, 0]);
    await stepped;

    // The changes are made once this step has left, and before its frame is taken in.
    const next = world.fixedStep();
    await null;
    moved.setPosition([0, 100, 0]);
    moved.setVelocity([0, 0, 6]);
    removed.remove();
    const mesh = cubes(1, () => [0, -100, 0]);
    const heir = world.addInstances(mesh).at(0);
    await next;
    world.sync();
    expect(mesh.instanceMatrix.array[13]).toBe(-100);
    expectNear(moved.getPosition(), [0, 100, 0]);
    expectNear(heir.getPosition(), [0, -100, 0]);
    expect(heir.isSleeping).toBe(false);
    await world.fixedStep();
    expectNear(moved.getPosition(), [0, 100, 0.1]);
  });
});

test('instances are drawn between steps where the engine has them, however they are placed, scaled or asked about', async () => {
  const { world } = await open(undefined, { ...weightless, unitsPerMetre: 10 });
  const mesh = cubes(0, () => []);
  mesh.position.set(30, -20, 10);
  mesh.rotation.set(1, 2, 3);
  mesh.scale.setScalar(2);
  const set = world.addInstances(mesh, { centerOfMass: [0.4, -0.2, 0.3], collidesWith: [] });
  const random = seeded(1);
  const count = 1500;
  for (let i = 0; i < count; i++) {
    const motion = { velocity: random.vector(-50, 50), angularVelocity: random.vector(-20, 20) };
    set.spawn({ position: random.vector(-20, 20), scale: random.vector(0.5, 2), ...motion });
  }
  // The last rows fill the gaps, so that the rows are not in the order of the frame.
  for (let i = 0; i < 50; i++) set.at(256 + 3 * i).remove();
  await drawUntil(world, () => world.stepCount > 3);
  world.paused = true;
  await world.fixedStep();
  world.update(0);
  await world.fixedStep();
  for (let i = 0; i < 300; i += 7) set.at(i).getPosition();
  world.update(0.6 / 60);
  expect(world.alpha).toBeLessThan(1);

  mesh.updateMatrixWorld();
  for (const body of set) {
    const drawn = new Matrix4().fromArray(mesh.instanceMatrix.array, 16 * body.instanceId);
    expect(mesh.boundingSphere.containsPoint(new Vector3().setFromMatrixPosition(drawn))).toBe(true);
    const { elements } = new Matrix4().compose(
      body.getDrawnPosition(new Vector3()),
      body.getDrawnQuaternion(new Quaternion()),
      body.getScale(new Vector3()),
    );
    const errors = drawn.premultiply(mesh.matrixWorld).elements.map((cell, i) => Math.abs(cell - elements[i]));
    expect(Math.max(...errors)).toBeLessThan(1e-4);
  }
});

test('while the same bodies stay awake, one that is read, or put to sleep and woken, goes on being drawn', async () => {
  const { world } = await open(undefined, weightless);
  const mesh = cubes(8, (i) => [3 * i, 0, 0]);
  const bodies = [...world.addInstances(mesh)];
  for (const body of bodies) body.setVelocity([0, 0, 60]);
  for (let step = 1; step <= 16; step++) {
    await world.fixedStep();
    world.sync();
    for (let i = 0; i < 8; i++) expect(mesh.instanceMatrix.array[16 * i + 14]).toBeCloseTo(step, 4);
    const body = bodies[step % 8];
    expect(body.getPosition().z).toBeCloseTo(step, 4);
    if (step % 5 !== 0) continue;
    // The last of the awake keeps its place, so the worker reports no change.
    bodies[7].sleep();
    bodies[7].setVelocity([0, 0, 60]);
  }
});

test('events and hits name a body that has been removed since, and not its heir', async () => {
  const { world } = await open();
  const floor = addFloor(world);
  const set = world.addInstances(cubes(1, () => [0, 0.5, 0]));
  const log = record(world, 'contactBegin', 'contactEnd');
  const asked = [world.fixedStep(), world.castRay([0, 5, 0], down), world.overlap(ball, [0, 1, 0])];
  const [collider] = set.at(0).colliders;
  set.at(0).remove();
  set.spawn({ position: [0, 50, 0] });

  const [, hit, overlapped] = await Promise.all(asked);
  const { body } = collider;
  expect(hit.collider).toBe(collider);
  expect(overlapped[0]).toBe(body);
  expect(log.map(([name, { bodyA, bodyB }]) => [name, bodyA === floor && bodyB === body])).toEqual([
    ['contactBegin', true],
    ['contactEnd', true],
  ]);
  expect(log[0][1].colliderB).toBe(collider);
});

test('an older frame neither takes new particles away nor gives them to the next fluid', async () => {
  const { world } = await open(undefined, weightless);
  const [kept, removed] = [0, 1].map(() => addFluid(world, { spacing: 0.1 }));
  for (const fluid of [kept, removed]) fluid.fill({ min: [0, 0, 0], max: [0.2, 0.2, 0.2] });
  const stepped = world.fixedStep();
  await null;
  kept.emit({ position: [5, 0, 0] });
  removed.remove();
  const heir = addFluid(world, { spacing: 0.1 });
  await stepped;
  expect([kept.count, heir.count]).toEqual([9, 0]);
  await drawUntil(world, () => world.stepCount > 3);
  expect([kept.count, heir.count]).toEqual([9, 0]);
});

test('a joint that has broken in the worker stays broken, whatever is done before that is known', async () => {
  const { world } = await open();
  const body = world.addBody({ shape: ball });
  const joint = world.addJoint({ type: 'weld', body, breakForce: 1 });
  const log = record(body, 'jointBreak');
  const first = steps(world, 2);
  joint.breakForce = Infinity;
  const other = world.addJoint({ type: 'weld', body: world.addBody({ shape: ball, position: [5, 0, 0] }) });
  await Promise.all([first, steps(world, 30)]);
  expect(log.map(([, event]) => event.joint)).toEqual([joint]);
  expect([joint.isRemoved, other.isRemoved, world.jointCount]).toEqual([true, false, 1]);
  expect(body.getPosition().y).toBeLessThan(-1);
  await steps(world, 10);
  expectNear(other.body.getPosition(), [5, 0, 0], 0.01);
});

test('a joint holds moving bodies as the main thread saw them', async () => {
  const { world } = await open(undefined, weightless);
  const [base, body] = [0, 2].map((y) => world.addBody({ shape: ball, position: [0, y, 0], velocity: [30, 0, 0] }));
  const ahead = steps(world, 10);
  const joint = world.addJoint({ type: 'ball', body, base, anchor: [0, 1, 0] });
  await ahead;
  body.applyImpulse([0, 0, 500]);
  await steps(world, 20);
  const { x, y, z } = joint.getBaseAnchor();
  expectNear(joint.getAnchor(), [x, y, z], 0.01);
});

test('a kinematic body follows its object a step at a time, however the frames fall', async () => {
  const { world } = await open(undefined, weightless);
  const lift = new Mesh(new BoxGeometry());
  const body = world.add(lift, { type: 'kinematic' });
  // With time standing still the worker's clock never starts. Frames of three steps arrive, and then the steps are
  // taken.
  const stopped = vi.spyOn(performance, 'now').mockReturnValue(-Infinity);
  onTestFinished(() => stopped.mockRestore());
  for (let frame = 0; frame < 5; frame++) {
    lift.position.x += 0.3;
    world.update(3 / 60);
    for (let step = 0; step < 3; step++) {
      await world.fixedStep();
      expectNear(body.getVelocity(), [6, 0, 0], 1e-3);
    }
  }
  expectNear(body.getPosition(), [1.5, 0, 0], 1e-4);

  lift.position.x += 0.3;
  world.update(3 / 60);
  body.setPosition([0, 9, 0]);
  body.setVelocity([0, 0, 0]);
  await steps(world, 3);
  expectNear(body.getPosition(), [0, 9, 0]);
});

test('the clock starts with the first frame, goes on while the main thread is busy, and never runs ahead', async () => {
  const { world } = await open(undefined, { timestep: 1 / 120 });
  await sleep(50);
  expect(await stepsSoFar(world)).toBe(0);

  const start = performance.now();
  // Nothing here lets the event loop turn, or tells the worker of any time.
  while (world.stepCount < 20) {
    world.update(0);
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
  }
  expect(world.stepCount - 2).toBeLessThanOrEqual((performance.now() - start) * 0.12);
});

test('a worker that cannot keep up still takes commands and answers', async () => {
  const { world } = await open(undefined, { timestep: 1e-4, sleep: false });
  addFloor(world);
  world.addInstances(cubes(100, (i) => [2 * (i % 10), 0.5, 2 * Math.floor(i / 10)]));
  await drawUntil(world, () => world.stepCount > 100);
  const body = world.addBody({ type: 'static', shape: box(1, 1, 1), position: [0, 9, 0] });
  expect((await world.castRay([0, 20, 0], down)).body).toBe(body);
});

describe('lost time is not made up', () => {
  /** `stop` ends the frames for a while. */
  async function expectNoBurst(world, stop, resume) {
    await drawUntil(world, () => world.stepCount > 2);
    await stop();
    const stopped = await stepsSoFar(world);
    await sleep(200);
    expect(await stepsSoFar(world)).toBe(stopped + 1);

    resume();
    const start = performance.now();
    world.update(3600);
    await drawUntil(world, () => world.stepCount > stopped + 6);
    expect(world.stepCount - stopped - 3).toBeLessThanOrEqual((performance.now() - start) * 0.06);
  }

  test('after a hidden tab', async () => {
    const document = new EventTarget();
    globalThis.document = document;
    onTestFinished(() => delete globalThis.document);
    const show = (isShown) =>
      Object.assign(document, { hidden: !isShown }).dispatchEvent(new Event('visibilitychange'));
    await expectNoBurst(
      (await open()).world,
      () => show(false),
      () => show(true),
    );
  });

  test('after a pause, through which frames go on', async () => {
    const { world } = await open();
    const pause = () => Object.assign(world, { paused: true }).update(1);
    await expectNoBurst(world, pause, () => Object.assign(world, { paused: false }));
  });

  test('after the frames have simply stopped', async () => {
    const { world } = await open();
    const outlast = async () => {
      await world.castRay([0, 0, 0], down);
      await sleep(1050);
    };
    await expectNoBurst(world, outlast, () => {});
  });
});

test('statistics and stage times come from the worker', async () => {
  const { world } = await open();
  addFloor(world);
  for (const y of [0.5, 1.5]) world.addBody({ shape: cube, position: [0, y, 0] });
  world.profiling = true;
  await drawUntil(world, () => world.stats.contacts === 2 && world.stats.islands === 1);
  expect(world.stats.stageMs.solve).toBeGreaterThan(0);
});
