import { box, capsule, cone, convexHull, createWorld, cylinder, plane, sphere } from '@engine/core';
import { describe, expect, test } from 'vitest';
import { addFloor, ball, corners, cube, down, expectError, run } from './support.js';

const invalid = 'invalid-argument';
const limit = 'limit-exceeded';
const unknown = 'unknown-option';

async function scene() {
  const world = await createWorld();
  const floor = world.addBody({ shape: plane() });
  const body = world.addBody({ shape: cube, position: [0, 1, 0], angularVelocity: [1, 2, 3] });
  run(world, 5);
  return { world, floor, body, collider: body.colliders[0] };
}

const add = (options) => (s) => s.world.addBody({ shape: cube, ...options });
const set = (target, key, value) => (s) => Reflect.set(s[target], key, value);
const ray = (options) => (s) => s.world.castRay([0, 5, 0], down, options);

describe('a misuse is refused by name, and the world goes on unharmed', () => {
  test.each([
    ['position.y', add({ position: [0, NaN, 0] }), invalid, 'NaN'],
    ['position.x', add({ position: { x: 1e30, y: 0, z: 0 } }), limit, '1e+30'],
    ['position.z', add({ position: { x: 0, y: 0 } }), invalid, 'undefined'],
    ['position.x', add({ position: ['1', 2, 3] }), invalid, "'1'"],
    ['position', add({ position: [1, 2] }), invalid, '[1, 2]'],
    ['position', add({ position: null }), invalid, 'null'],
    ['velocity.x', add({ velocity: [NaN, 0, 0] }), invalid, 'addBody'],
    ['quaternion', add({ quaternion: [0, 0, 0, 0] }), invalid, '[0, 0, 0, 0]'],
    ['quaternion', add({ quaternion: { x: 0, y: 0, z: 0 } }), invalid, 'z: 0'],
    ['mass', add({ mass: -1 }), invalid, '-1'],
    ['mass', add({ mass: 0 }), invalid, 'got 0'],
    ['mass', add({ mass: 1e30 }), limit, '1e+30'],
    ['mass', add({ shape: box(1e6, 1e6, 1e6) }), limit, 'density'],
    ['size', add({ scale: 1e8 }), limit, '100000000'],
    ['inertia', add({ inertia: [1, 0, 1] }), invalid, 'got 0'],
    ['inertia', add({ inertiaRotation: [0, 0, 0, 1] }), invalid, 'inertiaRotation'],
    ['scale', add({ scale: [1, 0, 1] }), invalid, '[1, 0, 1]'],
    ['type', add({ type: 'fixed' }), invalid, "'static'"],
    ['shape', add({ shape: 'box' }), invalid, "'box'"],
    ['shape', add({ shape: undefined, offset: [1, 0, 0] }), invalid, 'offset'],
    ['plane', add({ shape: plane(), type: 'dynamic' }), invalid, 'dynamic'],
    ['colliders[1].friction', add({ colliders: [{ shape: ball }, { shape: ball, friction: -1 }] }), invalid, '-1'],
    ['colliders[0].shape', add({ colliders: [{}] }), invalid, 'undefined'],
    ['restitution', add({ restitution: 2 }), limit, 'got 2'],
    ['frictionCombine', add({ frictionCombine: 'mean' }), invalid, "'average'"],
    ['groups', add({ groups: 'props' }), invalid, "'props'"],
    ['lockRotation', add({ lockRotation: 'xw' }), invalid, "'xw'"],
    ['sensor', add({ sensor: 1 }), invalid, 'got 1'],
    ['postion', add({ postion: [0, 0, 0] }), unknown, "'position'"],
    ['isSensor', add({ isSensor: true }), unknown, "'sensor'"],
    ['options', (s) => s.world.addBody(), invalid, 'undefined'],
    ['position.x', (s) => s.body.setPosition([Infinity, 0, 0]), invalid, 'setPosition'],
    ['velocity.z', (s) => s.body.setVelocity([0, 0, NaN]), invalid, 'setVelocity'],
    ['velocity.x', (s) => s.body.setVelocity([1e5, 0, 0]), limit, '100000'],
    ['velocity.x', (s) => s.body.setAngularVelocity([1e6, 0, 0]), limit, '1000000'],
    ['impulse.y', (s) => s.body.applyImpulse([0, Infinity, 0]), invalid, 'Infinity'],
    ['worldPoint.x', (s) => s.body.applyForce([0, 1, 0], [NaN, 0, 0]), invalid, 'applyForce'],
    ['torque', (s) => s.body.applyTorque(3), invalid, 'got 3'],
    ['quaternion', (s) => s.body.setQuaternion([0, 0, NaN, 1]), invalid, 'NaN'],
    ['scale', (s) => s.body.setScale(0), invalid, 'setScale'],
    ['size', (s) => s.body.setScale(1e-7), limit, 'setScale'],
    ['mass', (s) => s.body.setMass(NaN), invalid, 'setMass'],
    ['target', (s) => s.body.getPosition(null), invalid, 'getPosition'],
    ['kinematic', (s) => s.body.moveTo([0, 0, 0]), invalid, "'dynamic'"],
    ['plane', (s) => s.body.addCollider({ shape: plane() }), invalid, 'addCollider'],
    ['plane', (s) => s.collider.setShape(plane()), invalid, 'setShape'],
    ['plane', set('floor', 'type', 'dynamic'), invalid, 'Body.type'],
    ['linearDamping', set('body', 'linearDamping', -1), invalid, '-1'],
    ['bullet', set('body', 'bullet', 'yes'), invalid, "'yes'"],
    ['friction', set('collider', 'friction', NaN), invalid, 'NaN'],
    ['substeps', set('world', 'substeps', 2.5), invalid, '2.5'],
    ['maxStepsPerFrame', set('world', 'maxStepsPerFrame', 0), invalid, 'got 0'],
    ['behavior', (s) => s.body.addBehavior({}), invalid, 'function'],
    ['event', (s) => s.world.on('collide', () => {}), invalid, "'contactBegin'"],
    ['listener', (s) => s.body.on('sleep'), invalid, 'undefined'],
    ['plugin.afterStep', (s) => s.world.use({ afterStep: 1 }), invalid, 'function'],
    ['gravity.y', (s) => s.world.setGravity([0, NaN, 0]), invalid, 'setGravity'],
    ['sleep.seconds', (s) => s.world.setSleep({ seconds: -1 }), invalid, '-1'],
    ['differ', (s) => s.world.setCollisionEnabled(s.body, s.body, false), invalid, 'setCollisionEnabled'],
    ['deltaSeconds', (s) => s.world.update(-1), invalid, '-1'],
    ['deltaSeconds', (s) => s.world.update(NaN), invalid, 'NaN'],
    ['deltaSeconds', (s) => s.world.update(), invalid, 'undefined'],
    ['direction', (s) => s.world.castRay([0, 5, 0], [0, 0, 0]), invalid, '[0, 0, 0]'],
    ['direction', (s) => s.world.castShape(ball, [0, 5, 0], [0, 0, 0]), invalid, 'castShape'],
    ['ray 0', (s) => s.world.castRays(new Float32Array(6)), invalid, 'direction'],
    ['rays.length', (s) => s.world.castRays(new Float32Array(7)), invalid, 'got 7'],
    ['rays', (s) => s.world.castRays([0, 5, 0, 0, -1, 0]), invalid, 'Float32Array'],
    ['shape', (s) => s.world.overlap(plane(), [0, 0, 0]), invalid, 'plane'],
    ['maxDistance', ray({ maxDistance: -1 }), invalid, '-1'],
    ['exclude', ray({ exclude: [{ id: 1 }] }), invalid, 'a body'],
    ['maxDist', ray({ maxDist: 1 }), unknown, "'maxDistance'"],
    ['options', ray(100), invalid, '100'],
  ])('%#: %s', async (name, misuse, code, word) => {
    const [harmed, twin] = await Promise.all([scene(), scene()]);
    expectError(() => misuse(harmed), code, name, word);
    for (const { world } of [harmed, twin]) {
      world.addBody({ shape: ball, position: [0.1, 3, 0] });
      for (let i = 0; i < 40; i++) world.update(1 / 60);
    }
    expect(harmed.world.hash()).toBe(twin.world.hash());
  });
});

test.each([
  ['radius', () => sphere(0)],
  ['radius', () => sphere(-1)],
  ['depth', () => box(1, 1)],
  ['height', () => capsule(1, -1)],
  ['radius', () => cylinder(NaN, 1)],
  ['height', () => cone(1, Infinity)],
  ['one line', () => convexHull([])],
  ['one line', () => convexHull([0, 0, 0, 1, 1, 1])],
  ['one line', () => convexHull([0, 0, 0, 0.1, 0.2, 0.3, 0.3, 0.6, 0.9, 0.7, 1.4, 2.1])],
  ['multiple of 3', () => convexHull([0, 0, 0, 1])],
  ['points[4]', () => convexHull([0, 0, 0, 1, NaN, 0, 0, 1, 0])],
  ['points[8].x', () => convexHull([...corners(1), { x: NaN, y: 0, z: 0 }])],
  ['maxCorners', () => convexHull(corners(1), { maxCorners: 4.5 })],
])('a bad shape is refused when it is made (%#: %s)', (word, make) => expectError(make, invalid, word));

test('a flat hull is an ordinary prop', async () => {
  const world = await createWorld();
  addFloor(world);
  const card = world.addBody({ shape: convexHull(corners(1, 0, 1)), position: [0, 0.5, 0] });
  run(world, 180);
  expect(card.isSleeping).toBe(true);
  expect(card.getPosition().y).toBeCloseTo(0, 1);
});

test.each([
  [{ timestep: 0 }, invalid, 'timestep'],
  [{ substeps: 1e6 }, limit, 'substeps'],
  [{ gravity: -9.81 }, invalid, 'gravity'],
  [{ sleep: { second: 1 } }, unknown, "'seconds'"],
  [{ unitsPerMeter: 100 }, unknown, "'unitsPerMetre'"],
  [{ solver: 'pgs' }, invalid, "'soft-step'"],
  [{ threads: 4 }, 'unsupported', 'threads'],
  [{ wasm: 3 }, invalid, 'wasm'],
])('createWorld refuses %j', async (options, code, word) => {
  await expect(createWorld(options)).rejects.toMatchObject({ code, message: expect.stringContaining(word) });
});

test("another world's body is refused", async () => {
  const [ours, theirs] = await Promise.all([scene(), scene()]);
  expectError(() => ours.world.setCollisionEnabled(ours.body, theirs.floor, false), 'wrong-world');
  expectError(() => ray({ exclude: theirs.body })(ours), 'wrong-world');
});

/** Expects every getter, setter and method of the object to throw, except those in `allowed`. */
function expectAllToThrow(object, code, allowed) {
  for (const [key, { get, set, value }] of Object.entries(
    Object.getOwnPropertyDescriptors(object.constructor.prototype),
  )) {
    if (key === 'constructor' || allowed.includes(key)) continue;
    for (const use of [get, set, value]) if (use) expectError(() => use.call(object), code, key);
  }
}

test('a removed body keeps its id and userData, can be removed again, and refuses all else', async () => {
  const { world, body, collider } = await scene();
  const { id } = body;
  body.userData = 'mine';
  body.remove();
  const successor = world.addBody({ shape: cube });
  body.remove();
  collider.remove();
  expect([body.id, body.userData, body.isRemoved, collider.isRemoved]).toEqual([id, 'mine', true, true]);
  expect([successor.isRemoved, successor.colliders.length]).toEqual([false, 1]);
  expectAllToThrow(body, 'removed', ['isRemoved', 'remove']);
  expectAllToThrow(collider, 'removed', ['isRemoved', 'remove', 'body', 'shape']);
});

test('a world that is disposed of refuses to be used', async () => {
  const { world, body, collider } = await scene();
  const stops = [world.on('sleep', () => {}), body.on('wake', () => {}), body.addBehavior(() => {}), world.use({})];
  world.dispose();
  for (const stop of stops) stop();
  body.remove();
  expect(body.isRemoved).toBe(true);
  const settings = ['timestep', 'threads', 'substeps', 'maxStepsPerFrame', 'profiling', 'alpha', 'stepCount'];
  expectAllToThrow(world, 'disposed', ['dispose', 'save', ...settings]);
  await expect(world.save()).rejects.toMatchObject({ code: 'disposed' });
  expectAllToThrow(body, 'disposed', ['isRemoved', 'remove']);
  expectError(() => collider.friction, 'disposed');
  expectError(() => world.stats.memoryBytes, 'disposed');
});

test('nothing within the limits overflows', async () => {
  const world = await createWorld();
  const faults = [];
  world.on('bodyFault', ({ body }) => faults.push(body.userData));
  world.addBody({ shape: plane() });
  const extremes = [1e-9, 1e15].flatMap((mass) => [2e-5, 1, 1e6].map((size) => ({ mass, size })));
  const bodies = extremes.flatMap(({ mass, size }, i) =>
    ['resting', 'pushed'].map((state, j) => {
      const position = [i * 1.5e6 - 4e6, size / 2, j * 3e6];
      const body = world.addBody({ shape: box(size, size, size), mass, position, userData: [mass, size, state] });
      if (state === 'pushed') {
        body.applyImpulse([1e18, -1e18, 0], [1e7, 1e7, 1e7]);
        body.applyForce([1e18, -1e18, 0], [1e7, 1e7, 1e7]);
        body.applyTorque([1e18, 1e18, 1e18]);
      }
      return body;
    }),
  );
  run(world, 20);
  expect(faults).toEqual([]);
  for (const body of bodies) expect(Object.values(body.getVelocity()).every(Number.isFinite)).toBe(true);
});
