import { box, sphere } from '@engine/core';
import { addGLTF } from '@engine/gltf';
import { BoxGeometry, Quaternion, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import {
  animate,
  ball,
  boxOf,
  expectNear,
  floor,
  g,
  heightAt,
  listed,
  load,
  locked,
  play,
  positionOf,
  record,
  run,
  sceneWorld,
  spinOf,
  turned,
  unitBox,
  velocityOf,
} from './support.js';

const collider = { shape: unitBox };
const crate = (name, translation, more) => ({ name, translation, motion: {}, collider, ...more });
const drawnAt = (object) => object.getWorldPosition(new Vector3());

describe('motions', () => {
  test('a body falls and its node follows, while a collider with no motion stays', async () => {
    const { world, named, approximations } = await play([floor(), crate('Crate', [0, 3, 0])]);
    for (let frame = 0; frame < 120; frame++) world.update(1 / 60);
    expect([named.Floor.type, named.Crate.type]).toEqual(['static', 'dynamic']);
    expectNear(named.Crate.object.position, [0, 0.5, 0]);
    expect(named.Crate.mass).toBeCloseTo(1000, 1);
    expect(approximations).toEqual([]);
  });

  test('mass properties are those of the file, and zero means infinite', async () => {
    const inertiaOrientation = turned([1, 2, 3], 1);
    const motion = {
      mass: 3,
      centerOfMass: [0.1, 0.2, 0.3],
      inertiaDiagonal: [1, 0, 2],
      inertiaOrientation,
      gravityFactor: -0.5,
    };
    const { world, named } = await play([
      crate('A', [0, 0, 0], { motion }),
      crate('B', [5, 0, 0], { motion: { mass: 0 } }),
    ]);
    expect([named.A.mass, named.B.mass]).toEqual([3, Infinity]);
    expectNear(named.A.getCenterOfMass(), motion.centerOfMass, 1e-6);
    expect(named.A.getInertia()).toEqual({ x: 1, y: Infinity, z: 2 });
    expect(named.A.getInertiaRotation(new Quaternion()).angleTo(new Quaternion(...inertiaOrientation))).toBeLessThan(
      1e-3,
    );
    run(world, 1);
    expectNear(velocityOf(named.A), [0, g / 2, 0]);
  });

  test.each([
    [
      [1, 1, 1],
      [0, 1, 0],
      [-2, 0, 0],
    ],
    [
      [3, 3, 3],
      [0, 1, 0],
      [-2, 0, 0],
    ],
    [
      [-1, 1, 1],
      [0, -1, 0],
      [2, 0, 0],
    ],
  ])("velocities are in the node's space, under a scale of %j", async (scale, velocity, spin) => {
    const motion = { isKinematic: true, linearVelocity: [1, 0, 0], angularVelocity: [0, 2, 0] };
    const children = [crate('It', [0, 0, 0], { motion, scale })];
    const { world, named } = await play([{ rotation: turned([0, 0, 1], Math.PI / 2), children }]);
    for (let frame = 0; frame < 60; frame++) world.update(1 / 60);
    expectNear(positionOf(named.It), velocity);
    expectNear(spinOf(named.It), spin);
  });

  test('the colliders below a motion make one body, and a motion below it another', async () => {
    const children = [
      { translation: [-1, 0, 0], collider },
      { children: [{ translation: [1, 0, 0], collider }] },
      crate('Loose', [5, 2, 0]),
      crate('Hovering', [-5, 2, 0], { motion: { isKinematic: true } }),
    ];
    const { world, named, bodies } = await play([
      floor(),
      { name: 'Pair', translation: [0, 2, 0], motion: {}, children },
    ]);
    for (let frame = 0; frame < 150; frame++) world.update(1 / 60);
    expect(bodies).toHaveLength(4);
    expect(named.Pair.mass).toBeCloseTo(2000, 1);
    expectNear(drawnAt(named.Pair.object), [0, 0.5, 0]);
    expectNear(drawnAt(named.Loose.object), [5, 0.5, 0]);
    expectNear(drawnAt(named.Hovering.object), [-5, 4, 0]);
    expectNear(positionOf(named.Hovering), [-5, 4, 0]);
  });

  test('a scale of zero switches off what is at and below it', async () => {
    const scale = [0, 0, 0];
    const { world, named } = await play([
      { scale, children: [crate('Inside', [0, 0, 0])] },
      { name: 'Wall', translation: [3, 0, 0], scale, collider },
      {
        name: 'Half',
        translation: [6, 0, 0],
        motion: { gravityFactor: 0 },
        collider,
        children: [{ translation: [3, 0, 0], scale, collider }],
      },
    ]);
    world.update(0.1);
    expect([0, 3, 6, 9].map((x) => heightAt(world, x, 0) !== undefined)).toEqual([false, false, true, false]);
    expect([named.Wall.object.scale.x, named.Inside.object.scale.x]).toEqual([0, 1]);
  });
});

describe('materials', () => {
  test.each([
    ['average', 'minimum', 0.5],
    ['minimum', 'maximum', 0.2],
    ['multiply', 'maximum', 0.8],
    [undefined, 'multiply', 0.16],
  ])('%s with %s gives %d', async (first, second, value) => {
    const material = (amount, rule) => ({
      staticFriction: amount,
      dynamicFriction: amount,
      restitution: amount,
      frictionCombine: rule,
      restitutionCombine: rule,
    });
    const prop = (shape) => ({ shape, material: material(0.8, second) });
    const { world, named } = await play([
      floor({ material: material(0.2, first) }),
      crate('Slider', [0, 0.05, 0], { motion: { linearVelocity: [8, 0, 0] }, collider: prop(boxOf(1, 0.1, 1)) }),
      crate('Ball', [0, 1, 5], { motion: { linearVelocity: [0, -10, 0], gravityFactor: 0 }, collider: prop(ball) }),
    ]);
    run(world, 0.5);
    expect((8 - velocityOf(named.Slider).x) / (0.5 * g)).toBeCloseTo(value, 1.5);
    expect(velocityOf(named.Ball).y / 10).toBeCloseTo(value, 2);
  });

  test('what the engine has no number for is listed', async () => {
    const { named, approximations } = await play([floor({ material: { staticFriction: 0.9, restitution: 1.5 } })]);
    expect(named.Floor.colliders[0]).toMatchObject({ friction: 0.6, restitution: 1 });
    expect(approximations).toEqual([listed('Floor', /staticFriction of 0.9/), listed('Floor', /restitution of 1.5/)]);
  });
});

describe('filters', () => {
  const inSystems = (...collisionSystems) => ({ collisionSystems });
  test.each([
    [{ collideWithSystems: ['a'] }, inSystems('a'), true],
    [{ collideWithSystems: ['a'] }, inSystems('b'), false],
    [{ collideWithSystems: ['a'] }, undefined, true],
    [{ collideWithSystems: [] }, undefined, false],
    [{ notCollideWithSystems: ['a'] }, inSystems('a'), false],
    [{ notCollideWithSystems: ['a'] }, inSystems('b'), true],
    [{ notCollideWithSystems: ['a'] }, inSystems('a', 'b'), true],
    [{ notCollideWithSystems: ['a'] }, undefined, true],
    [{ ...inSystems('b'), collideWithSystems: ['a'] }, { ...inSystems('a'), notCollideWithSystems: ['b'] }, false],
  ])('a floor of %j holds a crate of %j: %s', async (below, filter, holds) => {
    const { world, named, approximations } = await play([
      floor({ filter: below }),
      crate('Crate', [0, 1, 0], { collider: { shape: unitBox, filter } }),
    ]);
    run(world, 1);
    expect(positionOf(named.Crate).y > 0).toBe(holds);
    expect(approximations).toEqual([]);
  });

  test('a collider meets a list that has any of its systems, and is listed for it', async () => {
    const { world, named, approximations } = await play([
      floor({ filter: { collideWithSystems: ['a'] } }),
      crate('Crate', [0, 1, 0], { collider: { shape: unitBox, filter: inSystems('a', 'b') } }),
    ]);
    run(world, 1);
    expectNear(positionOf(named.Crate), [0, 0.5, 0]);
    expect(approximations).toEqual([listed('Crate', /only some of its systems/)]);
  });

  test("systems are layers that the user's own bodies and queries can name", async () => {
    const { world } = await play([floor({ filter: { ...inSystems('ground'), notCollideWithSystems: ['ghost'] } })]);
    const probes = ['ghost', 'player'].map((name, x) =>
      world.addBody({ shape: sphere(0.2), position: [x, 1, 0], groups: [name] }),
    );
    run(world, 1);
    expect(probes.map((probe) => positionOf(probe).y > 0)).toEqual([false, true]);
    expect(heightAt(world, 1, 0, { collidesWith: ['ground'] })).toBeCloseTo(0, 4);
  });
});

describe('triggers', () => {
  const trigger = { shape: boxOf(2, 2, 2) };
  test.each([
    ['a shape', { trigger }],
    ['a mesh', { mesh: new BoxGeometry(2, 2, 2), trigger: { node: 'Gate' } }],
    [
      'a compound',
      {
        trigger: { nodes: ['Upper', 'Lower'] },
        children: [
          { name: 'Upper', translation: [0, 0.5, 0], trigger },
          { name: 'Lower', translation: [0, -0.5, 0], trigger },
        ],
      },
    ],
    ['part of a body', { motion: { gravityFactor: 0 }, children: [{ trigger }] }],
  ])('one that is %s reports a body once, and blocks nothing', async (_, gate) => {
    const { world, named } = await play([{ name: 'Gate', ...gate }]);
    const events = record(world, 'sensorEnter', 'sensorExit');
    const probe = world.addBody({ shape: sphere(0.1), position: [0.2, 3, 0.1], velocity: [0, -3, 0], gravityScale: 0 });
    run(world, 2);
    expect(events.map(({ name, sensor, body }) => [name, sensor.id, body.id])).toEqual([
      ['sensorEnter', named.Gate.id, probe.id],
      ['sensorExit', named.Gate.id, probe.id],
    ]);
    expectNear(positionOf(probe), [0.2, -3, 0.1]);
  });

  test('one has a filter, and adds no mass', async () => {
    const filter = { notCollideWithSystems: ['ghost'] };
    const { world, named } = await play([crate('It', [0, 0, 0], { trigger: { shape: boxOf(9, 9, 9), filter } })]);
    const events = record(world, 'sensorEnter');
    const [, seen] = ['ghost', 'player'].map((name, i) =>
      world.addBody({ shape: sphere(0.2), position: [2 + i, 0, 0], groups: [name] }),
    );
    run(world, 0.1);
    expect(events.map(({ body }) => body.id)).toEqual([seen.id]);
    expect(named.It.mass).toBeCloseTo(1000, 1);
  });
});

describe('animations', () => {
  const slides = {
    translation: [
      [0, 0, 0],
      [1, 1, 0],
    ],
  };
  const deck = { name: 'Deck', collider: { shape: boxOf(6, 1, 6) } };

  test.each([
    ['a collider', { ...deck, moves: slides }, []],
    ["a collider's parent", { moves: slides, children: [deck] }, []],
    ['a kinematic body', { ...deck, motion: { isKinematic: true, linearVelocity: [0, 0, 5] }, moves: slides }, []],
    ['a part of a kinematic body', { motion: { isKinematic: true }, children: [{ ...deck, moves: slides }] }, []],
    ['a dynamic body', { ...deck, motion: {}, moves: slides }, [listed('Deck', /kinematic/)]],
  ])('%s follows its clip, and carries a crate', async (_, lift, expected) => {
    const played = await play([lift, crate('Crate', [0, 1, 0])]);
    animate(played)(0.9);
    expectNear(positionOf(played.named.Deck), [0.9, 0.9, 0], 0.001);
    expectNear(velocityOf(played.named.Crate), [1, 1, 0], 0.02);
    expect(played.approximations).toEqual(expected);
  });

  test('a collider follows its clip on a dynamic body, as it moves, turns and grows', async () => {
    const moves = {
      translation: [
        [2, 0, 0],
        [4, 0, 0],
      ],
      rotation: [[0, 0, 0, 1], turned([0, 0, 1], Math.PI / 2)],
      scale: [
        [0, 0, 0],
        [2, 1, 1],
      ],
    };
    const arm = { name: 'Arm', translation: [2, 0, 0], scale: [0, 0, 0], moves, collider };
    const played = await play([
      crate('Robot', [0, 1, 0], { scale: [2, 2, 2], motion: { gravityFactor: 0 }, children: [arm] }),
    ]);
    expect(played.named.Robot.colliders).toHaveLength(1);
    animate(played)(1.1);
    expect(heightAt(played.world, 8, 0)).toBeCloseTo(3, 3);
    expect(played.named.Robot.colliders).toHaveLength(2);
    expect(played.approximations).toEqual([listed('Arm', /follows its animation/)]);
  });

  test('a collider that starts at a scale of zero appears', async () => {
    const played = await play([
      {
        ...deck,
        scale: [0, 0, 0],
        moves: {
          scale: [
            [0, 0, 0],
            [1, 2, 1],
          ],
        },
      },
    ]);
    expect(heightAt(played.world, 0, 0)).toBeUndefined();
    animate(played)(1.1);
    expect(heightAt(played.world, 0, 0)).toBeCloseTo(1, 3);
  });

  test('a joint on an animated node takes its body along', async () => {
    const joint = { to: 'Crate', limits: [locked('linear', 0, 1, 2)] };
    const played = await play([{ moves: slides, children: [{ joint }] }, crate('Crate', [0, 0, 0])]);
    animate(played)(1.5);
    expectNear(positionOf(played.named.Crate), [1, 1, 0]);
  });

  test('an animated property of the physics is listed', async () => {
    const pointer = '/nodes/0/extensions/KHR_physics_rigid_bodies/motion/mass';
    const edit = ({ animations }) => {
      animations[0].channels[0].target = { path: 'pointer', extensions: { KHR_animation_pointer: { pointer } } };
    };
    const { approximations } = await play([crate('Crate', [0, 0, 0], { moves: slides })], { edit });
    expect(approximations).toEqual([listed('Crate', /motion\/mass is not played/)]);
  });
});

describe('the scene', () => {
  const nodes = [floor(), crate('Crate', [0, 0.5, 0], { mesh: new BoxGeometry() })];

  test('is added where it has been put, and again as a clone', async () => {
    const [world, gltf] = await Promise.all([sceneWorld(), load(nodes)]);
    const scene = gltf.scene.clone();
    gltf.scene.position.y = 10;
    scene.position.y = 20;
    const [first, second] = [await addGLTF(world, gltf), await addGLTF(world, { ...gltf, scene })];
    run(world, 1);
    expectNear(positionOf(first.bodies[1]), [0, 10.5, 0]);
    expectNear(positionOf(second.bodies[1]), [0, 20.5, 0]);
    expect(second.bodies[1].object).toBe(scene.children[1]);
  });

  test('may be the second of two that share nodes', async () => {
    const edit = (json) => Object.assign(json, { scene: 1, scenes: [...json.scenes, { nodes: [1] }] });
    const { gltf, bodies } = await play(nodes, { edit });
    expect(bodies).toHaveLength(1);
    expect(bodies[0].object).toBe(gltf.scene.children[0]);
  });

  test('may have no physics, or be absent', async () => {
    for (const edit of [undefined, (json) => delete json.scenes]) {
      expect(await play([{ mesh: new BoxGeometry() }], { edit })).toMatchObject({
        bodies: [],
        joints: [],
        approximations: [],
      });
    }
  });

  test('is removed whole, and can be added again', async () => {
    const { world, gltf, joints, remove } = await play([...nodes, { joint: { to: 'Crate' } }]);
    const own = world.addBody({ shape: box(1, 1, 1), position: [5, 0.5, 0] });
    run(world, 1);
    remove();
    remove();
    run(world, 1);
    expect([world.bodyCount, joints[0].isRemoved]).toEqual([1, true]);
    expect(positionOf(own).y).toBeLessThan(-1);
    expect((await addGLTF(world, gltf)).bodies).toHaveLength(2);
  });
});
