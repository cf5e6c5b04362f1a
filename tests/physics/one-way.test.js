import { addScenery, heightfield, triangleMesh } from '@engine/bvh';
import { box, sphere } from '@engine/core';
import { BoxGeometry } from 'three';
import { describe, expect, test } from 'vitest';
import { alone, meshOf, propShapes, sceneWorld, sheet } from '../scenery/support.js';
import {
  addFloor,
  addStack,
  cube,
  emptyWorld,
  g,
  namesOf,
  positionOf,
  record,
  run,
  seeded,
  spinOf,
  times,
  turnAbout,
  velocityOf,
  weightless,
} from './support.js';

const up = [0, 1, 0];
/** The top of each is y = 0. */
const platforms = {
  'a thin box': { shape: box(200, 0.02, 200), offset: [0, -0.01, 0] },
  'a thick box': { shape: box(200, 1, 200), offset: [0, -0.5, 0] },
  'a sheet': { shape: triangleMesh(sheet(200, 200, 50, 50)) },
  'a closed mesh': { shape: triangleMesh(new BoxGeometry(200, 0.6, 200)), offset: [0, -0.3, 0] },
  'a heightfield': { shape: heightfield({ heights: times(81, () => 0), columns: 9, rows: 9, width: 200, depth: 200 }) },
};
const addPlatform = (world, options = platforms['a thick box']) =>
  world.addBody({ type: 'static', oneWay: up, ...options });

/** One prop of each shape and size for each of `values`, side by side. */
function addProps(world, values, optionsOf) {
  const { rotation, between } = seeded(7);
  const shapes = [0.05, 0.6].flatMap((size) => Object.values(propShapes(size)));
  return values.flatMap((value) =>
    shapes.map((shape) => {
      const { y, ...options } = optionsOf(value, between);
      const position = [between(-40, 40), y, between(-40, 40)];
      return { value, body: world.addBody({ shape, position, quaternion: rotation(), ...alone, ...options }) };
    }),
  );
}

describe.each(['soft-step', 'xpbd'])('under %s', (solver) => {
  describe.each(Object.entries(platforms))('%s', (_, platform) => {
    test('lets bodies up through at any speed, untouched and with no event', async () => {
      const world = await emptyWorld({ solver, ...weightless, sleep: false });
      addPlatform(world, platform);
      const events = record(world, 'contactBegin', 'impact');
      const props = addProps(world, [1, 8, 60, 300], (speed, between) => ({
        y: between(-2.5, -2),
        velocity: [0, speed, 0],
      }));
      run(world, 3.5);
      for (const { value, body } of props) {
        expect(velocityOf(body).y).toBeCloseTo(value, 4);
        expect(spinOf(body).length()).toBe(0);
      }
      expect(namesOf(events)).toEqual([]);
    });

    test('stops bodies from above at any speed', async () => {
      const world = await emptyWorld({ solver });
      addPlatform(world, platform);
      const props = addProps(world, [0, 8, 60, 300], (speed, between) => ({
        y: between(0.6, 2),
        velocity: [0, -speed, 0],
        linearDamping: 1,
      }));
      run(world, 2.5);
      const fallen = props.filter(({ body }) => positionOf(body).y < 0 && positionOf(body).setY(0).length() < 100);
      expect(fallen.map(({ value, body }) => `${body.colliders[0].shape.kind} at ${value}`)).toEqual([]);
    });

    test('catches a jump that clears it, and lets one that gets halfway fall back', async () => {
      const world = await emptyWorld({ solver });
      addPlatform(world, platform);
      // These are the heights that the bottom of each cube reaches.
      const peaks = [-1.2, -0.9, -0.5, -0.2, -0.03, 0.02, 0.3, 2];
      const speedFor = (peak) => Math.sqrt(2 * g * (peak + 3));
      const cubes = peaks.map((peak, i) =>
        world.addBody({ shape: cube, position: [3 * i, -2.5, 0], velocity: [0, speedFor(peak), 0] }),
      );
      run(world, 2.5);
      for (const [i, peak] of peaks.entries()) {
        if (peak > 0) expect(positionOf(cubes[i]).y).toBeCloseTo(0.5, 2);
        else expect(velocityOf(cubes[i]).y).toBeCloseTo(speedFor(peak) - 2.5 * g, 2);
      }
    });
  });

  test.each(['a thin box', 'a closed mesh'])(
    '%s keeps all of a pile of planks, sheets and heavy things',
    async (name) => {
      const world = await emptyWorld({ solver });
      addPlatform(world, platforms[name]);
      const { rotation, between, direction } = seeded(9);
      const shapes = [box(1.2, 0.05, 0.2), box(0.8, 0.004, 0.8), ...Object.values(propShapes(0.4))];
      const pile = times(120, (i) =>
        world.addBody({
          colliders: times(i % 7 ? 1 : 2, (part) => ({
            shape: shapes[(i + part) % shapes.length],
            offset: [0, 0.4 * part, 0],
            density: i % 5 ? 500 : 8000,
          })),
          position: [between(-2, 2), 2 + 0.15 * i, between(-2, 2)],
          quaternion: rotation(),
          angularVelocity: direction().multiplyScalar(9),
        }),
      );
      run(world, 4);
      expect(pile.filter((body) => positionOf(body).y < -0.01).length).toBe(0);
    },
  );

  test('a heavy stack rests on a platform, and sleeps', async () => {
    const world = await emptyWorld({ solver });
    addPlatform(world, platforms['a thin box']);
    const stack = addStack(world, 4);
    stack[3].setMass({ mass: 300 });
    run(world, 5);
    expect(positionOf(stack[0]).y).toBeCloseTo(0.5, 2);
    expect(world.awakeCount).toBe(0);
  });

  test.each([1, 20])('a platform that rises at %i m/s lifts a crate, and passes one as it sinks', async (speed) => {
    const world = await emptyWorld({ solver, ...weightless });
    const lift = addPlatform(world, { ...platforms['a thin box'], type: 'kinematic', velocity: [0, speed, 0] });
    const [above, below] = [1, -1].map((y) => world.addBody({ shape: cube, position: [0, y, 0] }));
    run(world, 1);
    expect(positionOf(above).y).toBeGreaterThan(speed + 0.49);
    lift.setVelocity([0, -speed, 0]);
    run(world, 3);
    expect(positionOf(below).y).toBe(-1);
  });
});

test('a thin box keeps sheets that several blows hammer within one step', async () => {
  const world = await emptyWorld();
  addPlatform(world, platforms['a thin box']);
  const { rotation, between, direction } = seeded(5);
  const hammers = [box(0.4, 0.4, 0.4), sphere(0.2), box(1.2, 0.05, 0.2)];
  const sheets = times(200, (i) => {
    const near = (y) => [8 * (i % 20) - 80 + between(-0.2, 0.2), y, 8 * Math.floor(i / 20) + between(-0.2, 0.2)];
    for (let k = 0; k < 3; k++) {
      const motion = {
        position: near(1.2 * (k + 1)),
        quaternion: rotation(),
        velocity: [0, between(-15, -10) - 5 * k, 0],
      };
      world.addBody({ shape: hammers[(i + k) % 3], density: k ? 8000 : 500, ...motion });
    }
    return [0.12, 0.37].map((y) => {
      const quaternion = turnAbout(direction().toArray(), between(0, 0.25));
      return world.addBody({ shape: box(0.6, 0.004, 0.6), density: 500, position: near(y), quaternion });
    });
  }).flat();
  run(world, 0.4);
  expect(sheets.filter((body) => positionOf(body).y < -0.03).length).toBe(0);
});

test('a body passes through the side of a platform, and one that starts inside is not pushed out', async () => {
  const world = await emptyWorld({ ...weightless, sleep: false });
  addPlatform(world, { shape: box(4, 1, 4) });
  const passing = times(4, (i) =>
    world.addBody({ shape: sphere(0.2), position: [-4, 0.2 * i - 0.2, i - 1.5], velocity: [4, 0, 0] }),
  );
  const inside = world.addBody({ shape: box(0.2, 1, 0.2), position: [0, 0.9, 0] });
  run(world, 2);
  for (const body of passing) expect(positionOf(body).x).toBeCloseTo(4, 4);
  expect(positionOf(inside).y).toBe(0.9);
});

test('a table that gets only its top through falls back', async () => {
  const world = await emptyWorld();
  addPlatform(world, platforms['a thin box']);
  const legs = [-0.5, 0.5].map((x) => ({ shape: box(0.1, 1, 1), offset: [x, -0.55, 0] }));
  const speed = Math.sqrt(2 * g * 1.5);
  const colliders = [{ shape: box(1.2, 0.1, 1) }, ...legs];
  const table = world.addBody({ colliders, position: [0, -1, 0], velocity: [0, speed, 0] });
  run(world, 2);
  expect(velocityOf(table).y).toBeCloseTo(speed - 2 * g, 2);
});

test('a wall beside a platform still stops what is on its way through', async () => {
  const world = await emptyWorld(weightless);
  addPlatform(world, { shape: box(4, 2, 4) });
  world.addBody({ type: 'static', shape: box(1, 2, 4), position: [2.5, 0, 0] });
  const ball = world.addBody({ shape: sphere(0.2), velocity: [3, 0, 0] });
  run(world, 2);
  expect(positionOf(ball).x).toBeCloseTo(1.8, 2);
});

test('a crate slides from a floor on to a platform, and over the next, with no bump', async () => {
  const world = await emptyWorld();
  for (const [i, oneWay] of [undefined, up, up, undefined].entries()) {
    addPlatform(world, { shape: box(4, 0.2, 4), position: [4 * i, -0.1, 0], oneWay, friction: 0 });
  }
  const crate = world.addBody({ shape: cube, position: [0, 0.5, 0], velocity: [4, 0, 0] });
  run(world, 3, () => expect(positionOf(crate).y).toBeCloseTo(0.5, 2));
  expect(velocityOf(crate).x).toBeCloseTo(4, 2);
});

test('the direction turns with the body, and a change of it drops what sleeps there', async () => {
  const world = await emptyWorld({ unitsPerMetre: 100 });
  addFloor(world, { position: [0, -300.5, 0] });
  const quaternion = turnAbout([0, 0, 1], Math.PI / 2);
  const platform = addPlatform(world, { shape: box(10, 400, 400), quaternion, oneWay: [5, 0, 0] });
  const crate = world.addBody({ shape: box(50, 50, 50), position: [0, 100, 0] });
  run(world, 2);
  expect([positionOf(crate).y, crate.isSleeping]).toEqual([expect.closeTo(30, 0), true]);
  platform.colliders[0].setOneWay([-1, 0, 0]);
  run(world, 2);
  expect(positionOf(crate).y).toBeCloseTo(-275, 0);
});

test.each([1, -1])('a ball that rises only half way into scenery scaled by %i falls back out', async (mirror) => {
  const world = await sceneWorld();
  const slab = meshOf(new BoxGeometry(), { position: [0, -0.5, 0] });
  slab.scale.set(40 * mirror, 1, 20);
  addScenery(world, slab, { oneWay: up });
  const [weak, strong] = [1.5, 2.5].map((rise, x) =>
    world.addBody({ shape: sphere(0.1), position: [x, -2, 3], velocity: [0, Math.sqrt(2 * g * rise), 0] }),
  );
  run(world, 2);
  expect(positionOf(weak).y).toBeLessThan(-2);
  expect(positionOf(strong).y).toBeCloseTo(0.1, 2);
});
