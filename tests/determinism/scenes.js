// The scenes of the golden hashes, for Node and Chromium. native/tests/threads/golden.h has the same ones in C++, so
// every number here is exact in a float. Each has enough awake bodies for threads to share its steps.
import { triangleMesh } from '@engine/bvh';
import { box, capsule, cone, convexHull, createWorld, cylinder, sphere } from '@engine/core';
import { addCloth, addFluid } from '@engine/particles';

const count = 256;
const cube = box(1, 1, 1);
const rock = convexHull([0.5, 0, 0, -0.5, 0, 0.25, 0, 0.75, 0, 0, 0, -0.5, 0, -0.25, 0.5, 0.25, -0.5, -0.25]);
const props = [cube, sphere(0.5), capsule(0.25, 0.5), cylinder(0.5, 0.5), cone(0.5, 1), rock];

const add = (world, shape, position, options) => world.addBody({ shape, position, rollingResistance: 0, ...options });
const addGround = (world) => add(world, box(200, 2, 200), [0, -1, 0], { type: 'static' });

/** Eight by eight, in four layers. */
const cell = (i, gap, height) => [gap * ((i % 8) - 3.5), height + gap * (i >> 6), gap * (((i >> 3) % 8) - 3.5)];

function dropProps(world, height) {
  for (let i = 0; i < count; i++) {
    const motion = { angularVelocity: [(i % 3) - 1, (i % 5) - 2, (i % 7) - 3], restitution: (i % 4) / 8 };
    add(world, props[i % props.length], cell(i, 1.25, height), motion);
  }
}

function addBowl(world) {
  const [positions, indices] = [[], []];
  for (let i = 0; i < 25 * 25; i++) {
    const [x, z] = [(i % 25) - 12, Math.floor(i / 25) - 12];
    positions.push(x, (x * x + z * z) / 32, z);
    if (x < 12 && z < 12) indices.push(i, i + 25, i + 1, i + 1, i + 25, i + 26);
  }
  add(world, triangleMesh({ positions, indices }), [0, 0, 0], { type: 'static' });
}

/** The car circles in the bowl, under the props as they fall. */
function addCar(world) {
  const body = add(world, box(1.5, 0.5, 3), [0, 1, 0]);
  const wheels = [1, -1].flatMap((z) => [1, -1].map((x) => ({ position: [x, 0.625, z], radius: 0.375, width: 0.25 })));
  const engine = { torqueCurve: [1], gears: [16, 8], differentialLock: 0.5 };
  Object.assign(world.addVehicle({ body, wheels, engine }), { throttle: 1, steering: 0.25 });
}

function addChains(world) {
  addGround(world);
  let base;
  for (let i = 0; i < count; i++) {
    const [link, z] = [i % 4, i >> 2];
    const body = add(world, box(0.75, 0.25, 0.25), [link + 0.5, 3, z], { velocity: [0, 0, link * ((z % 3) - 1)] });
    const kind =
      z % 2 === 0 ? { type: 'ball' } : { type: 'hinge', limits: z % 4 === 1 ? [-0.0625, 0.0625] : undefined };
    world.addJoint({ ...kind, body, base: link > 0 ? base : undefined, anchor: [link, 3, z], axis: [1, 0, 0] });
    base = body;
  }
}

export const scenes = {
  contacts: {
    steps: 90,
    build(world) {
      addGround(world);
      dropProps(world, 1);
    },
  },
  meshes: {
    steps: 90,
    build(world) {
      addBowl(world);
      dropProps(world, 3);
      addCar(world);
    },
  },
  joints: { steps: 60, build: addChains },
  xpbd: { steps: 60, build: addChains, options: { solver: 'xpbd' } },
  continuous: {
    steps: 30,
    build(world) {
      addGround(world);
      add(world, box(0.125, 40, 40), [12, 20, 0], { type: 'static' });
      for (let i = 0; i < count; i++) {
        const motion = { velocity: [100 + i, -(i % 16), 0], bullet: i % 2 === 0, restitution: 0.5 };
        add(world, props[i % props.length], cell(i, 2, 2), motion);
      }
    },
  },
  // The stacks fall asleep, and then the ball lands on one.
  sleep: {
    steps: 120,
    build(world) {
      addGround(world);
      for (let i = 0; i < count; i++) add(world, cube, [2 * ((i >> 2) % 8), 0.5 + (i % 4), 2 * (i >> 5)]);
      add(world, props[1], [0.25, 16, 0.25]);
    },
  },
};

/** TypeScript builds these systems, so this scene has no twin in C++. */
const particles = {
  steps: 30,
  build(world) {
    addGround(world);
    add(world, cube, [0.5, 1.5, 0.5]);
    for (const [x, material] of [
      [0, 'water'],
      [3, 'jelly'],
    ]) {
      addFluid(world, { spacing: 0.125, material }).fill({ min: [x, 0, 0], max: [x + 1, 1, 1] });
    }
    const positions = Array.from({ length: 256 }, (_, i) => [(i % 16) / 8, 2.25, (i >> 4) / 8]).flat();
    const cells = Array.from({ length: 240 }, (_, i) => i).filter((i) => i % 16 < 15);
    const indices = cells.flatMap((i) => [i, i + 16, i + 1, i + 1, i + 16, i + 17]);
    addCloth(world, { positions, indices }, { pinned: [0], selfCollision: true, wind: [1, 0, 2] });
  },
};

/** Gives the scene's hash. `play(world, steps)` takes the steps. */
export async function hashOf(
  name,
  options,
  play = (world, steps) => Array.from({ length: steps }, () => world.fixedStep()),
) {
  const scene = { ...scenes, particles }[name];
  const world = await createWorld({ ...scene.options, ...options });
  scene.build(world);
  play(world, scene.steps);
  const hash = world.hash();
  world.dispose();
  return hash;
}

/** In the form of golden.txt. */
export async function hashAll(options, play) {
  let text = '';
  for (const name of Object.keys(scenes)) text += `${name} ${await hashOf(name, options, play)}\n`;
  return text;
}
