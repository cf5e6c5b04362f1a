import { addRagdoll, box, createWorld, plane } from '@engine/three';
import * as THREE from 'three';
import { describe, expect, onTestFinished, test } from 'vitest';
import {
  alongX,
  alongY,
  alongZ,
  degrees,
  expectNear,
  g,
  gapOf,
  positionOf,
  times,
  velocityOf,
} from '../joints/support.js';
import { namingStyles, person, placeOf, skinned, turn } from './rigs.js';

async function floored(options) {
  const world = await createWorld(options);
  onTestFinished(() => world.dispose());
  world.addBody({ type: 'static', shape: plane() });
  return world;
}

function play(world, seconds, animate) {
  for (let i = 0; i < 60 * seconds; i++) {
    animate?.();
    world.update(1 / 60);
  }
}

const limbKeys = ['hips', 'spine1', 'head', 'arm', 'forearm', 'armR', 'forearmR', 'thigh', 'shin', 'thighR', 'shinR'];
const massOf = ({ bodies }) => bodies.reduce((sum, body) => sum + body.mass, 0);
const driven = { strength: 1, balance: 1 };

function expectBonesOnBodies({ bodies }, tolerance) {
  for (const body of bodies) {
    expect(placeOf(body.object).distanceTo(body.getDrawnPosition()), body.object.name).toBeLessThan(tolerance);
  }
}

function expectSamePose(bones, others, tolerance) {
  for (const key in bones) expect(placeOf(bones[key]).distanceTo(placeOf(others[key])), key).toBeLessThan(tolerance);
}

function strikePose({ bones }) {
  turn(bones.arm, alongZ, -1.1);
  turn(bones.forearmR, alongY, 1.2);
  turn(bones.thigh, alongX, -1);
  turn(bones.shin, alongX, 1.4);
  turn(bones.spine2, alongY, 0.2);
  turn(bones.head, alongY, 0.6);
}

test.each(namingStyles)("a rig with %s's names gets a person's eleven bodies", async (naming) => {
  const world = await floored();
  const { model, bones } = person({ naming });
  const ragdoll = addRagdoll(world, model);
  expect(ragdoll.bodies.map(({ object }) => object.name)).toEqual(limbKeys.map((key) => bones[key].name));
  expect(ragdoll.joints.map(({ body }) => body)).toEqual(ragdoll.bodies.slice(1));
  expect(world.castRay([0.3, 1.44, 2], [0, 0, -1]).object).toBe(bones.arm);
  expect(world.bodyOf(bones.shinR)).toBe(ragdoll.bodies[10]);
});

test('limbs are as thick as their skin, and weigh what a person does', async () => {
  for (const girth of [1, 1.5]) {
    const world = await floored();
    const ragdoll = addRagdoll(world, person({ girth }).mesh.skeleton);
    expectNear(world.castRay([0.6, 2, -0.03], [0, -1, 0]).point.y - 1.44, 0.04 * girth, 0.1);
    expectNear(massOf(ragdoll), 70 * girth ** 2, 0.3);
  }
  const bare = person();
  bare.mesh.removeFromParent();
  expectNear(massOf(addRagdoll(await floored(), bare.mesh.skeleton)), 70, 0.25);
  expectNear(massOf(addRagdoll(await floored(), person().model, { mass: 55 })), 55, 1e-4);
});

describe.each([
  ['as exported', 1, 1, {}],
  ['under XPBD', 1, 1, { solver: 'xpbd' }],
  ['under a parent of half the size', 0.5, 0.5, {}],
  ['in a mirror', [-1, 1, 1], 1, {}],
  ['in centimetres', 100, 100, { unitsPerMetre: 100 }],
])('%s', (_, scale, size, options) => {
  function placed() {
    const rig = person();
    const parent = new THREE.Group().add(rig.model);
    parent.scale.fromArray(Array.isArray(scale) ? scale : [scale, scale, scale]);
    parent.position.set(30 * size, 0.02 * size, -8 * size);
    parent.rotation.y = 2;
    return rig;
  }

  test('a limp ragdoll falls within its limits, comes to rest on the floor, and takes its bones along', async () => {
    const world = await floored(options);
    const { model, bones } = placed();
    const lengths = () =>
      Object.values(bones).flatMap((bone) => (bone === bones.hips ? [] : [...bone.position, ...bone.scale]));
    const before = lengths();
    const ragdoll = addRagdoll(world, model, { velocity: [0.5 * size, 0, 0.3 * size] });
    // A limb that is stopped at the floor is left behind by up to one step of the fall.
    play(world, 8, () => expectBonesOnBodies(ragdoll, 0.06 * size));

    expect(world.awakeCount).toBe(0);
    expectBonesOnBodies(ragdoll, 0.005 * size);
    expect(lengths()).toEqual(before);
    expect(placeOf(bones.head).y).toBeLessThan(0.6 * size);
    for (const key of [...limbKeys, 'hand', 'foot']) expect(placeOf(bones[key]).y, key).toBeGreaterThan(0);
    for (const joint of ragdoll.joints) expect(joint.swing).toBeLessThan(joint.swingLimit + degrees(2));
  });

  test('a driven ragdoll takes the pose of its animation', async () => {
    const world = await floored(options);
    const [rig, twin] = [placed(), placed()];
    addRagdoll(world, rig.model, driven);
    for (const each of [rig, twin]) {
      each.model.position.set(0.5, 0.1, 0.5);
      each.model.rotation.y = -2;
      strikePose(each);
    }
    play(world, 2);
    // Each joint drive sags by g / ω², which is 7 mm at any size.
    expectSamePose(rig.bones, twin.bones, 0.03 * (options.unitsPerMetre ?? 1));
  });

  test('knees bend backward and elbows forward, and neither the other way', async () => {
    const world = await floored(options);
    const { model, bones } = placed();
    model.position.y = 1;
    addRagdoll(world, model, driven);
    const front = new THREE.Vector3(0, 0, 1).transformDirection(model.parent.matrix);
    const push = (key, sense) =>
      world
        .bodyOf(bones[key])
        .applyForce(front.clone().multiplyScalar(sense * 150 * size * world.bodyOf(bones[key]).mass));
    const bendOf = (...keys) => {
      const [a, b, c] = keys.map((key) => placeOf(bones[key]));
      return c.sub(b).angleTo(b.sub(a));
    };
    const ragdollBends = (sense) => {
      play(world, 1.5, () => {
        for (const [key, against] of [
          ['shin', -1],
          ['forearm', 1],
        ])
          push(key, against * sense);
      });
      return [bendOf('thigh', 'shin', 'foot'), bendOf('arm', 'forearm', 'hand')];
    };
    for (const key of ['shin', 'forearm']) world.bodyOf(bones[key]).getJoints()[0].drive = undefined;
    for (const bend of ragdollBends(-1)) expect(bend).toBeLessThan(degrees(15));
    for (const bend of ragdollBends(1)) expect(bend).toBeGreaterThan(degrees(35));
  });
});

test('under an unevenly scaled parent the bones stay near their bodies', async () => {
  const world = await floored();
  const { model } = person();
  model.scale.set(1, 1.15, 1);
  const ragdoll = addRagdoll(world, model, { velocity: [0, 0, 1] });
  play(world, 4);
  expectBonesOnBodies(ragdoll, 0.15);
  expect(placeOf(ragdoll.bodies[0].object).distanceTo(positionOf(ragdoll.bodies[0]))).toBeLessThan(1e-3);
});

test('one that is made in the middle of an animation starts in that pose, with the limits of the bind pose', async () => {
  const world = await floored({ gravity: [0, 0, 0] });
  const [rig, twin] = [person(), person()];
  for (const each of [rig, twin]) strikePose(each);
  const ragdoll = addRagdoll(world, rig.model);
  play(world, 0.5);
  expectSamePose(rig.bones, twin.bones, 1e-3);
  const [bent, straight] = [ragdoll.joints[7], ragdoll.joints[9]];
  expect(bent.twist - straight.twist).toBeCloseTo(-1.4, 2);
});

function mixerFor({ model, bones }) {
  const track = (bone, axis, angles) => {
    const start = bone.quaternion.clone();
    const values = angles.flatMap((angle) => {
      turn(bone, axis, angle);
      const value = bone.quaternion.toArray();
      bone.quaternion.copy(start);
      return value;
    });
    return new THREE.QuaternionKeyframeTrack(`${bone.name}.quaternion`, [0, 1, 2], values);
  };
  // A mixer writes the second of these only once.
  const tracks = [track(bones.thigh, alongX, [0, -0.8, 0]), track(bones.arm, alongZ, [0.5, 0.5, 0.5])];
  const mixer = new THREE.AnimationMixer(model);
  mixer.clipAction(new THREE.AnimationClip('kick', 2, tracks)).play();
  return mixer;
}

test.each([30, 60, 144])('it follows an AnimationMixer 53 ms behind at %i frames a second', async (rate) => {
  const world = await floored();
  const [rig, twin] = [person(), person()];
  const [mixer, late] = [mixerFor(rig), mixerFor(twin)];
  addRagdoll(world, rig.model, driven);
  for (let frame = 1; frame <= 1.8 * rate; frame++) {
    mixer.update(1 / rate);
    rig.model.position.set(0, 0.05, frame / rate);
    world.update(1 / rate);
  }
  const then = mixer.time - 0.053;
  late.update(then);
  twin.model.position.set(0, 0.05, then);
  expectSamePose(rig.bones, twin.bones, 0.04);
});

test('a new balance replaces a root drive that the user has broken', async () => {
  const world = await floored();
  const { model } = person();
  model.position.y = 50;
  const ragdoll = addRagdoll(world, model, driven);
  const [root] = ragdoll.bodies;
  root
    .getJoints()
    .find(({ type }) => type === 'drag')
    .remove();
  ragdoll.balance = 0.125;
  expect(world.jointCount).toBe(12);
  play(world, 1);
  expectNear(velocityOf(root).y, -g / 2, 0.1);
});

test('balance holds up no more than it says, and strength alone keeps the pose as it topples', async () => {
  const world = await floored();
  const { model, bones } = person();
  model.position.y = 50;
  const ragdoll = addRagdoll(world, model, { strength: 1, balance: 0.125 });
  play(world, 1);
  expectNear(velocityOf(ragdoll.bodies[0]).y, -g / 2, 0.1);

  ragdoll.balance = 0;
  model.position.y = 0.05;
  ragdoll.reset();
  expect(world.jointCount).toBe(10);
  ragdoll.bodies[1].applyImpulse([0, 0, -60]);
  play(world, 3);
  expect(placeOf(bones.head).y).toBeLessThan(0.3);
  expectNear(placeOf(bones.hand).distanceTo(placeOf(bones.handR)), 1.46, 0.01);
  expectNear(placeOf(bones.head).distanceTo(placeOf(bones.foot)), 1.51, 0.01);
});

test('a wall stops a driven ragdoll whose animation walks through it', async () => {
  const world = await floored();
  world.addBody({ type: 'static', shape: box(10, 10, 0.2), position: [0, 0, 1] });
  const { model, bones } = person();
  addRagdoll(world, model, driven);
  play(world, 3, () => model.translateZ(1 / 60));
  expect(placeOf(bones.hips).z).toBeLessThan(0.9);
});

test('kinematic bodies follow the animation exactly, and keep its speed when they are let go', async () => {
  const world = await floored();
  const [rig, twin] = [person(), person()];
  const mixers = [rig, twin].map(mixerFor);
  const ragdoll = addRagdoll(world, rig.model, { type: 'kinematic' });
  play(world, 0.5, () => {
    for (const mixer of mixers) mixer.update(1 / 60);
    for (const { model } of [rig, twin]) model.translateX(3 / 60);
  });
  expectSamePose(rig.bones, twin.bones, 1e-4);
  expect(positionOf(ragdoll.bodies[8]).distanceTo(placeOf(twin.bones.shin))).toBeLessThan(1e-3);
  for (const body of ragdoll.bodies) body.type = 'dynamic';
  play(world, 0.1);
  expectNear(positionOf(ragdoll.bodies[1]).x - placeOf(twin.bones.spine1).x, 0.3, 0.1);
});

test('a sleeping ragdoll writes nothing, unless an animation has written over it', async () => {
  const world = await floored();
  const { model, bones } = person();
  const ragdoll = addRagdoll(world, model, { velocity: [0, 0, 1] });
  play(world, 8);
  expect([world.awakeCount, world.stats.matricesWritten]).toEqual([0, 0]);
  bones.thigh.quaternion.identity();
  model.position.x = 3;
  play(world, 0.1);
  expectBonesOnBodies(ragdoll, 0.005);
  expect(world.awakeCount).toBe(0);
});

test('one that is thrown far is still drawn and still hit by a Raycaster', async () => {
  const world = await floored();
  const { model, mesh, bones } = person();
  mesh.computeBoundingSphere();
  addRagdoll(world, model, { velocity: [20, 8, 0] });
  play(world, 1);
  model.updateMatrixWorld();
  const bounds = mesh.boundingSphere.clone().applyMatrix4(mesh.matrixWorld);
  for (const bone of Object.values(bones)) expect(bounds.containsPoint(placeOf(bone))).toBe(true);
  expect(bounds.radius).toBeLessThan(2.5);
  const raycaster = new THREE.Raycaster(placeOf(bones.spine).setZ(5), new THREE.Vector3(0, 0, -1));
  expect(raycaster.intersectObject(model)[0].object).toBe(mesh);
});

test('a limb whose joint is removed leaves with its bone, and removal frees all', async () => {
  const world = await floored();
  const { model, bones } = person();
  const ragdoll = addRagdoll(world, model, driven);
  ragdoll.joints[3].remove();
  ragdoll.bodies[2].remove();
  ragdoll.strength = 0.5;
  play(world, 2);
  expect(placeOf(bones.forearm).y).toBeLessThan(0.1);

  ragdoll.remove();
  ragdoll.remove();
  expect([ragdoll.isRemoved, world.bodyCount, world.jointCount, world.bodyOf(bones.hips)]).toEqual([
    true,
    1,
    0,
    undefined,
  ]);
  expect(() => ragdoll.reset()).toThrow(/has been removed/);
  play(world, 0.1);
  expect(addRagdoll(world, model).bodies).toHaveLength(11);
});

test('a snapshot brings back a ragdoll that has since gone limp and been replaced', async () => {
  const world = await floored();
  const rig = person();
  const empty = world.snapshot();
  const ragdoll = addRagdoll(world, rig.model, driven);
  strikePose(rig);
  play(world, 0.05);
  const snapshot = world.snapshot();
  const outcome = () => {
    play(world, 0.3);
    ragdoll.balance = 0;
    play(world, 0.3);
    return [world.hash(), world.jointCount, placeOf(rig.bones.hand)];
  };
  const expected = outcome();
  ragdoll.strength = 0;
  ragdoll.remove();
  const other = addRagdoll(world, rig.model);
  play(world, 0.5);

  world.restore(snapshot);
  expect([ragdoll.strength, ragdoll.balance, ragdoll.isRemoved, other.isRemoved]).toEqual([1, 1, false, true]);
  expect(world.bodyOf(rig.bones.hips)).toBe(ragdoll.bodies[0]);
  expect(outcome()).toEqual(expected);
  world.restore(empty);
  expect(addRagdoll(world, rig.model).bodies).toHaveLength(11);
});

describe('a creature that is no person', () => {
  const chain = (key, parent, count, placeAt, radius) =>
    times(count, (i) => ({
      key: key + i,
      parent: i ? key + (i - 1) : parent,
      place: placeAt(i),
      radius: i < count - 1 && radius,
    }));
  const snake = () => skinned(chain('s', undefined, 60, (i) => [0.05 * i, 0.5, 0], 0.04));
  const dog = () =>
    skinned([
      { key: 'Root', place: [0, 0, 0] },
      ...chain('back', 'Root', 6, (i) => [0, 0.6, 0.2 * i], 0.1),
      ...[0, 1, 2, 3].flatMap((n) =>
        chain(
          `leg${n}_`,
          n < 2 ? 'back0' : 'back3',
          3,
          (i) => [n % 2 ? 0.12 : -0.12, 0.55 - 0.25 * i, n < 2 ? 0 : 0.6],
          0.04,
        ),
      ),
    ]);

  test.each([
    ['a snake', snake, undefined, 10],
    ['a dog', dog, undefined, 13],
    ['a snake with chosen bones', snake, ['s30', 's0', 's45'], 3],
  ])('%s gets bodies along its bones, and lies down in one piece', async (_, make, bones, count) => {
    const world = await floored();
    const ragdoll = addRagdoll(world, make().model, { bones, velocity: [0.7, 0, 0.2] });
    expect(ragdoll.bodies).toHaveLength(count);
    play(world, 4);
    expectBonesOnBodies(ragdoll, 0.01);
    for (const joint of ragdoll.joints) expect(gapOf(joint)).toBeLessThan(0.002);
    expect(positionOf(ragdoll.bodies[0]).y).toBeLessThan(0.45);
  });
});

test.each([
  ['no skeleton', () => [undefined], /source must be a Skeleton or an Object3D/],
  ['a model with no bones', () => [new THREE.Group()], /no bones/],
  ['a single bone', () => [new THREE.Bone()], /one point/],
  ['an unknown option', ({ model }) => [model, { strenght: 1 }], /'strength'/],
  ['too much strength', ({ model }) => [model, { strength: 2 }], /strength must be between 0 and 1/],
  ['a negative mass', ({ model }) => [model, { mass: -1 }], /mass/],
  ['a NaN friction', ({ model }) => [model, { friction: NaN }], /friction/],
  ['an unknown bone', ({ model }) => [model, { bones: ['tail'] }], /bones\[0\].*'tail'/],
  ['bones with no root', ({ model, bones }) => [model, { bones: [bones.arm, bones.thigh] }], /above all/],
  ['a model scaled to nothing', ({ model }) => [model.scale.setScalar(0) && model], /singular/],
  ['a model too small to simulate', ({ model }) => [model.scale.setScalar(3e-5) && model], /addRagdoll/],
])('addRagdoll refuses %s, and leaves the world as it was', async (_, change, message) => {
  const world = await floored();
  expect(() => addRagdoll(world, ...change(person()))).toThrow(
    expect.objectContaining({ name: 'EngineError', message: expect.stringMatching(message) }),
  );
  expect([world.bodyCount, world.jointCount]).toEqual([1, 0]);
});

test('a skeleton cannot have two ragdolls', async () => {
  const world = await floored();
  const { model, mesh } = person();
  addRagdoll(world, model);
  expect(() => addRagdoll(world, mesh.skeleton)).toThrow(/already been added/);
});

test('targets of its own hold against the animation, through going limp and a rollback, until they are given back', async () => {
  const world = await floored({ gravity: [0, 0, 0] });
  const { model, bones } = person();
  const ragdoll = addRagdoll(world, model, driven);
  const index = ragdoll.bodies.indexOf(world.bodyOf(bones.head)) - 1;
  const rotationOf = (targets) => new THREE.Quaternion().fromArray(targets, 4 * index);
  const missOf = (rotation) => ragdoll.joints[index].getRotation(new THREE.Quaternion()).angleTo(rotation);
  const targets = ragdoll.getDriveTargets();
  const animated = rotationOf(targets);
  const own = animated.clone().multiply(new THREE.Quaternion().setFromAxisAngle(new THREE.Vector3(1, 0, 0), 0.3));
  own.toArray(targets, 4 * index);
  ragdoll.setDriveTargets(targets);
  ragdoll.strength = 0;
  ragdoll.strength = 1;
  world.restore(world.snapshot());
  play(world, 1, () => model.translateX(1e-4));
  expect(missOf(own)).toBeLessThan(0.02);
  ragdoll.setDriveTargets(undefined);
  play(world, 1);
  expect(missOf(animated)).toBeLessThan(0.02);
});
