import { addScenery, heightfield, triangleMesh } from '@engine/bvh';
import { box, capsule, convexHull, cylinder, sphere } from '@engine/core';
import { BoxGeometry, Group, Quaternion, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { g, meshOf, positionOf, run, sceneWorld, seeded, sheet, times, turnAbout, velocityOf } from './support.js';

const slick = { friction: 0, rollingResistance: 0 };
const brick = box(1, 1, 1);
const brickHull = convexHull(new BoxGeometry().attributes.position.array);

/** The centres of metre tiles from x = -2 to 38 and z = -4 to 4, at height `y`. */
const tiles = (y) => times(40 * 8, (i) => [(i % 40) - 1.5, y, Math.floor(i / 40) - 3.5]);
const whole = (shape, scale) => [{ shape, scale, position: [18, 0, 0] }];
const each = (y, shapeOf) => tiles(y).map((position, i) => ({ shape: shapeOf(i), position }));
const tile = triangleMesh(sheet(1, 1));
const block = triangleMesh(new BoxGeometry());
const flat = (columns, rows, width, depth) =>
  heightfield({ heights: new Float32Array(columns * rows), columns, rows, width, depth });

/** Each gives the bodies of one flat floor, whose top is y = 0. */
const floors = {
  'a mesh of half-metre cells': () => whole(triangleMesh(sheet(40, 8, 80, 16))),
  'the same, unwelded': () => whole(triangleMesh(sheet(40, 8, 80, 16).toNonIndexed())),
  'the same, stretched from a square': () => whole(triangleMesh(sheet(1, 1, 80, 16)), [40, 1, 8]),
  'separate mesh tiles': () => each(0, () => tile),
  'separate mesh blocks': () => each(-0.5, () => block),
  'a heightfield': () => whole(flat(81, 17, 40, 8)),
  'heightfield tiles': () => each(0, () => flat(3, 3, 1, 1)),
  'flush static boxes': () => each(-0.5, () => brick),
  'flush kinematic boxes': () => each(-0.5, () => brick).map((body) => ({ ...body, type: 'kinematic' })),
  'boxes that overlap': () => each(-0.5, () => box(1.3, 1, 1.3)),
  'boxes with cracks of 2 mm': () => each(-0.5, () => box(0.998, 1, 0.998)),
  'the boxes of one body': () => [
    { position: [0, 0, 0], colliders: tiles(-0.5).map((offset) => ({ shape: brick, offset, ...slick })) },
  ],
  'boxes, hulls and meshes in turn': () => each(-0.5, (i) => [brick, brickHull, block][i % 3]),
};

/** Each rests with its centre at 0.25. */
const sliders = {
  box: { shape: box(0.5, 0.5, 0.5) },
  'turned box': { shape: box(0.5, 0.5, 0.5), quaternion: turnAbout([0, 1, 0], 0.6) },
  'wide slab': { shape: box(1.6, 0.5, 1.3) },
  hull: { shape: brickHull, scale: 0.5 },
  sphere: { shape: sphere(0.25) },
  'capsule along': { shape: capsule(0.25, 0.5), quaternion: turnAbout([0, 0, 1], Math.PI / 2) },
  'capsule across': { shape: capsule(0.25, 0.5), quaternion: turnAbout([1, 0, 0], Math.PI / 2) },
  cylinder: { shape: cylinder(0.3, 0.5) },
  'cylinder across': { shape: cylinder(0.25, 0.5), quaternion: turnAbout([1, 0, 0], Math.PI / 2) },
};

/** Slides everything for 3 s, down the tiles' middles, along a seam and aslant. Returns what was bumped or slowed. */
async function faultsOn(floor, { speed = 10, turn = new Quaternion(), at = new Vector3() } = {}) {
  const turned = (vector) => new Vector3(...vector).applyQuaternion(turn);
  const up = turned([0, 1, 0]);
  const world = await sceneWorld({ gravity: turned([0, -g, 0]) });
  for (const { position, ...body } of floor) {
    const material = body.colliders ? {} : slick;
    world.addBody({ type: 'static', ...material, ...body, position: turned(position).add(at), quaternion: turn });
  }
  const courses = [
    [0, 0.5, 0],
    [0.013, 0, 0],
    [0.37, -2.4, 0.16],
  ];
  const runs = Object.entries(sliders).flatMap(([name, { quaternion = new Quaternion(), ...slider }]) =>
    courses.map(([x, z, slant], course) => {
      const body = world.addBody({
        ...slider,
        ...slick,
        position: turned([x, 0.25, z]).add(at),
        quaternion: turn.clone().multiply(quaternion),
        velocity: turned([1, 0, slant]).setLength(speed),
        groups: ['slider'],
        collidesWith: ['default'],
      });
      return { name: `${name} on course ${course}`, body, bump: 0 };
    }),
  );
  run(world, 3, () => {
    for (const one of runs) one.bump = Math.max(one.bump, Math.abs(velocityOf(one.body).dot(up)));
  });
  return runs
    .map(({ name, body, bump }) => ({ name, bump, lost: 1 - velocityOf(body).length() / speed }))
    .filter(({ bump, lost }) => !(bump < 0.02 && Math.abs(lost) < 0.001))
    .map(({ name, bump, lost }) => `${name}: ${bump.toFixed(3)} m/s up, ${(100 * lost).toFixed(2)}% lost`);
}

const expectNone = (faults) => expect(faults.length, faults.join('; ')).toBe(0);

describe.each(Object.keys(floors))('a floor of %s', (name) => {
  test.each([10, 0.4])('is not felt at %f m/s', async (speed) => {
    expectNone(await faultsOn(floors[name](), { speed }));
  });
});

describe.each(['flush static boxes', 'separate mesh tiles', 'a heightfield'])('%s', (name) => {
  test('make a smooth wall, under gravity in any direction', async () => {
    expectNone(await faultsOn(floors[name](), { turn: turnAbout([1, 0, 0], Math.PI / 2) }));
    expectNone(await faultsOn(floors[name](), { turn: turnAbout([1, 2, 3], 2.1) }));
  });

  test('are as smooth 100 km from the origin', async () => {
    expectNone(await faultsOn(floors[name](), { at: new Vector3(1e5, 0, -1e5) }));
  });
});

test('a crate slides along the foot of a tiled wall', async () => {
  const world = await sceneWorld({ gravity: [0, -g, 3] });
  for (let x = -1; x < 35; x++) {
    world.addBody({ type: 'static', shape: brick, position: [x, -0.5, -0.5], ...slick });
    world.addBody({ type: 'static', shape: brick, position: [x + 0.3, 0.5, 0.5], ...slick });
  }
  const bodies = [sliders.box, sliders.sphere].map((slider, i) =>
    world.addBody({ ...slider, ...slick, position: [i, 0.25, -0.25], velocity: [10, 0, 0] }),
  );
  run(world, 3, () => {
    for (const body of bodies) expect(velocityOf(body).distanceTo(new Vector3(10, 0, 0))).toBeLessThan(0.02);
  });
});

test('a level of separate meshes is not felt', async () => {
  const world = await sceneWorld();
  const geometry = sheet(1, 1);
  addScenery(world, new Group().add(...tiles(0).map((position) => meshOf(geometry, { position }))), slick);
  const crate = world.addBody({ ...sliders.box, position: [0, 0.25, 0], velocity: [10, 0, 0] });
  run(world, 3, () => expect(Math.abs(crate.getVelocity().y)).toBeLessThan(0.02));
  expect(crate.getVelocity().x).toBeGreaterThan(9.99);
});

test('what is dropped on the joins of a floor lands as on one slab', async () => {
  for (const name of ['flush static boxes', 'separate mesh tiles', 'separate mesh blocks']) {
    const world = await sceneWorld();
    for (const body of floors[name]()) world.addBody({ type: 'static', ...slick, ...body });
    const { between } = seeded(5);
    const bodies = times(36, (x) => {
      const near = (join) => join + between(-0.02, 0.02) + (x % 3 === 0 ? 0.25 : 0);
      const slider = x % 2 ? sliders.sphere : sliders.box;
      return world.addBody({ ...slider, ...slick, position: [near(x), between(0.3, 3), near(2 * (x % 3) - 2)] });
    });
    run(world, 2);
    for (const body of bodies) {
      expect(velocityOf(body).length(), name).toBeLessThan(0.02);
      expect(body.getPosition().y).toBeCloseTo(0.25, 3);
    }
  }
});

describe.each([
  ['boxes', (width) => box(width, 1, 4)],
  ['meshes', (width) => triangleMesh(new BoxGeometry(width, 1, 4))],
])('between %s', (_, slab) => {
  async function slideTo(next, slider, speed) {
    const world = await sceneWorld();
    world.addBody({ type: 'static', shape: slab(4), position: [-2, -0.5, 0], ...slick });
    for (const body of next) world.addBody({ type: 'static', shape: slab(4), ...slick, ...body });
    const body = world.addBody({ ...slider, ...slick, position: [-1, 0.25, 0], velocity: [speed, 0, 0] });
    const seen = { rise: 0, lowest: Infinity };
    run(world, 2 / speed, () => {
      seen.rise = Math.max(seen.rise, body.getVelocity().y);
      seen.lowest = Math.min(seen.lowest, body.getPosition().y);
    });
    return { ...seen, body };
  }

  test.each([0.004, 0.02, 0.2, 1])('a step of %f m stops a crate', async (height) => {
    const { body } = await slideTo([{ position: [2, height - 0.5, 0] }], sliders.box, 0.5);
    expect(body.getPosition().x).toBeLessThan(-0.24);
  });

  test('a ridge throws a ball up', async () => {
    const ridge = { shape: slab(0.01), position: [0.005, -0.48, 0] };
    const { rise } = await slideTo([ridge, { position: [2.01, -0.5, 0] }], sliders.sphere, 1);
    // It leaves at right angles to the line from the ridge's edge to its centre.
    const cos = 0.23 / 0.25;
    expect(rise).toBeGreaterThan(0.5 * cos * Math.sqrt(1 - cos * cos));
  });

  test('a ball dips into a gap', async () => {
    const { lowest } = await slideTo([{ position: [2.2, -0.5, 0] }], sliders.sphere, 0.5);
    expect(lowest).toBeLessThan(0.24);
  });

  test('a crate runs on to a ramp without tripping on its end', async () => {
    const angle = 0.05;
    const quaternion = turnAbout([0, 0, 1], angle);
    const position = new Vector3(2, -0.5, 0).applyQuaternion(quaternion);
    const { body } = await slideTo([{ position, quaternion }], sliders.box, 5);
    expect(velocityOf(body).length()).toBeGreaterThan(4.8);
    expect(positionOf(body).x).toBeGreaterThan(0.9);
  });

  test('a ball beside a join falls when its own tile goes', async () => {
    const world = await sceneWorld();
    const [own] = [-2, 2].map((x) => world.addBody({ type: 'static', shape: slab(4), position: [x, -0.5, 0] }));
    const ball = world.addBody({ ...sliders.sphere, position: [-0.05, 0.25, 0] });
    run(world, 1);
    expect(ball.getContacts().map(({ bodyB }) => bodyB)).toEqual([own]);
    own.remove();
    run(world, 2);
    expect(ball.getPosition().y).toBeLessThan(-1);
  });

  test('a neighbour that the body passes through hides no edge', async () => {
    for (const ghostly of [{ sensor: true }, { collidesWith: [] }]) {
      const { lowest } = await slideTo([{ position: [2, -0.5, 0], ...ghostly }], sliders.sphere, 1);
      expect(lowest).toBeLessThan(-1);
    }
  });
});
