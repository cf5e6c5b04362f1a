import { describe, expect, test } from 'vitest';
import {
  expectNear,
  g,
  listed,
  locked,
  play,
  positionOf,
  run,
  spinOf,
  turned,
  unitBox,
  velocityOf,
} from './support.js';

const collider = { shape: unitBox };
const pinned = locked('linear', 0, 1, 2);
const unturned = locked('angular', 0, 1, 2);
const others = (axis) => [0, 1, 2].filter((other) => other !== axis);
const rail = (axis) => [locked('linear', ...others(axis)), unturned];
const hinge = (axis) => [pinned, locked('angular', ...others(axis))];
const along = (axis, value) => [0, 1, 2].map((other) => (other === axis ? value : 0));

/** A crate of 2 kg, held to the world at its centre. */
async function hang(joint, { motion, root, ...options } = {}) {
  const children = [
    { name: 'Pivot', joint: { to: 'Crate', ...joint } },
    { name: 'Crate', motion: { mass: 2, ...motion }, collider },
  ];
  const played = await play([{ ...root, children }], { world: { sleep: false }, ...options });
  return { ...played, crate: played.named.Crate, joint: played.joints[0] };
}

describe('limits', () => {
  test('frames that start apart are brought together', async () => {
    const { world, named } = await play([
      { rotation: turned([0, 0, 1], 0.5), joint: { to: 'End', limits: [pinned, unturned] } },
      { name: 'Crate', motion: {}, collider, children: [{ name: 'End', translation: [1, 0, 0] }] },
    ]);
    run(world, 2);
    expectNear(positionOf(named.Crate), [-Math.cos(0.5), -Math.sin(0.5), 0]);
  });

  test.each([
    [{ linearAxes: [1], min: -2, max: 1 }, -2],
    [{ linearAxes: [1], min: -2 }, -2],
    [{ linearAxes: [1], min: 1, max: 1 }, 1],
    [{ linearAxes: [1, 2], max: 1.5 }, -1.5],
    [{ linearAxes: [0, 1, 2], min: -1, max: 1 }, -1],
    [{ linearAxes: [1], min: -1, stiffness: 50, damping: 20 }, -1 - (2 * g) / 50],
    [{ linearAxes: [0, 1, 2], min: 0, max: 0, stiffness: 50, damping: 20 }, (-2 * g) / 50],
  ])('%j leaves a crate hanging at y = %d', async (limit, y) => {
    const { world, crate, approximations } = await hang({ limits: [limit] });
    run(world, 4);
    expectNear(positionOf(crate), [0, y, 0]);
    expect(approximations).toEqual([]);
  });

  test.each([0, 1, 2])('a hinge about axis %d stops at its limit, even past half a turn', async (axis) => {
    for (const max of [1, 4.5]) {
      const limits = [...hinge(axis), { angularAxes: [axis], min: -0.5, max }];
      const { world, crate, approximations } = await hang({ limits }, { motion: { angularVelocity: [3, 3, 3] } });
      run(world, 2);
      const { x, y, z } = crate.getQuaternion();
      expectNear({ x: Math.abs(x), y: Math.abs(y), z: Math.abs(z) }, along(axis, Math.sin(max / 2)));
      expect(approximations).toEqual([]);
    }
  });

  test('two angular axes make a cone', async () => {
    const limits = [pinned, { angularAxes: [0, 2], max: 0.4 }];
    const { world, crate } = await hang({ limits }, { motion: { angularVelocity: [1, 0, 1] } });
    run(world, 1);
    expect(2 * Math.acos(crate.getQuaternion().w)).toBeCloseTo(0.4, 2);
  });

  test.each([
    [undefined, -3],
    [true, -1],
  ])('enableCollision: %s, with the static collider above the pivot', async (enableCollision, y) => {
    const joint = { to: 'Crate', enableCollision, limits: [...rail(1), { linearAxes: [1], min: -1 }] };
    const { world, named, joints } = await play([
      { name: 'Post', translation: [0, -2, 0], collider, children: [{ joint }] },
      { name: 'Crate', motion: {}, collider },
    ]);
    run(world, 2);
    expectNear(positionOf(named.Crate), [0, y, 0]);
    expect([joints[0].base.id, joints[0].body.id]).toEqual([named.Post.id, named.Crate.id]);
  });

  test.each([
    [[{ name: 'Hook' }], []],
    [[], [{ name: 'Hook' }]],
  ])("the connected node may be fixed, and is measured in the joint's frame", async (inside, outside) => {
    const joint = { to: 'Hook', limits: [...rail(1), { linearAxes: [1], min: -1, max: 2 }] };
    const { world, named } = await play([...inside, { name: 'Crate', motion: {}, collider, joint }], { outside });
    run(world, 2);
    expectNear(positionOf(named.Crate), [0, -2, 0]);
  });

  test('a joint within one body is listed', async () => {
    const { joints, approximations } = await play([
      { name: 'Crate', motion: {}, collider, children: [{ name: 'Pivot', joint: { to: 'Crate' } }] },
    ]);
    expect(joints).toEqual([]);
    expect(approximations).toEqual([listed('Pivot', /same thing/)]);
  });
});

describe('drives', () => {
  const lift = { type: 'linear', axis: 1, positionTarget: 1, stiffness: 100, velocityTarget: 0, damping: 25 };

  test.each([
    [[{ ...lift, mode: 'force' }], 1 - (2 * g) / 100],
    [[{ ...lift, mode: 'acceleration' }], 1 - g / 100],
    [
      [
        { ...lift, mode: 'force' },
        { ...lift, mode: 'force', positionTarget: 2 },
      ],
      1.5 - (2 * g) / 200,
    ],
  ])('%j holds a crate at y = %d', async (drives, y) => {
    const { world, crate, approximations } = await hang({ limits: rail(1), drives });
    run(world, 4);
    expectNear(positionOf(crate), [0, y, 0], 0.002);
    expect(approximations).toEqual([]);
  });

  test('maxForce holds a drive back', async () => {
    const { world, crate } = await hang({ limits: rail(1), drives: [{ ...lift, mode: 'force', maxForce: 10 }] });
    run(world, 1);
    expectNear(velocityOf(crate), [0, 10 / 2 - g, 0]);
  });

  test.each([0, 1, 2])('a damper spins a crate up about axis %d', async (axis) => {
    const drives = [{ type: 'angular', mode: 'force', axis, velocityTarget: 2, damping: 0.5 }];
    const { world, crate } = await hang({ limits: hinge(axis), drives });
    run(world, 1);
    const inertia = 2 / 6;
    expectNear(spinOf(crate), along(axis, 2 * (1 - Math.exp(-0.5 / inertia))));
  });

  test.each([0, 1, 2])('in a mirrored model, drives on axis %d move as their mirror image', async (axis) => {
    const drives = ['linear', 'angular'].map((type) => ({
      type,
      axis,
      mode: 'acceleration',
      velocityTarget: 1,
      damping: 100,
    }));
    const limits = [locked('linear', ...others(axis)), locked('angular', ...others(axis))];
    const { world, crate } = await hang(
      { limits, drives },
      { root: { scale: [1, -1, 1] }, motion: { gravityFactor: 0 } },
    );
    run(world, 0.5);
    expectNear(velocityOf(crate), along(axis, axis === 1 ? -1 : 1));
    expectNear(spinOf(crate), along(axis, axis === 1 ? 1 : -1));
  });
});

test('a model that is scaled to centimetres moves as it does in metres', async () => {
  const joint = {
    limits: [
      locked('linear', 0, 2),
      locked('angular', 0, 2),
      { linearAxes: [1], min: -0.5, stiffness: 80, damping: 5 },
    ],
    drives: [{ type: 'angular', mode: 'force', axis: 1, positionTarget: 1, stiffness: 4, maxForce: 2 }],
  };
  const motion = { linearVelocity: [0, 2, 0], inertiaDiagonal: [1, 1, 1] };
  const metres = await hang(joint, { motion });
  const prepare = ({ scene }) => scene.scale.setScalar(100);
  const centimetres = await hang(joint, { motion, prepare, world: { unitsPerMetre: 100, sleep: false } });
  for (const { world } of [metres, centimetres]) run(world, 1.5);
  expectNear(positionOf(centimetres.crate).divideScalar(100), positionOf(metres.crate), 0.001);
  expectNear(spinOf(centimetres.crate), spinOf(metres.crate), 0.001);
});
