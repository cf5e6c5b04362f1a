// The world that calls are timed in, and the calls that every engine's adapter has.
//
// A case is a function that takes the fixture and returns the call to time, or a promise of it. The call is given a
// counter, from which it picks its body and varies its arguments, so that no engine finds that nothing has changed.

import { jointAt } from '../scenes/joints.mjs';
import {
  ball,
  centred,
  compound,
  cube,
  grid,
  ground,
  hull,
  randomDirection,
  seededRandom,
  times,
} from '../scenes/parts.mjs';
import { terrainField, terrainMesh } from '../scenes/terrain.mjs';
import { simulationFor } from '../stage.mjs';

/** Room in an engine with fixed limits, for what a case adds. */
const spareBodies = 1000;
export const crate = cube(1);
/** A place where a body touches nothing. */
export const aloft = [0, 200, 0];

/** A square field of `size` crates, 2 m apart, that rest awake on the ground. */
export async function fixtureOf(engine, size) {
  const side = Math.sqrt(size);
  const places = grid(side, 1, side, (c, _, r) => [centred(c, side, 2), 0.5, centred(r, side, 2)]);
  const simulation = await simulationFor(engine, { bodies: times(size + spareBodies, () => ({})), joints: [{}] });
  simulation.add(ground(2 * side + 10));
  const bodies = places.map((position) => simulation.add({ shape: crate, position }));
  simulation.finishBuilding?.();
  simulation.step();
  return { simulation, size, side, places, bodies, bodyAt: (i) => bodies[i % size], ...simulation.raw };
}

/** Returns a small number that differs from one visit of a body to the next. */
export const wobble = (i) => 1e-3 * (i % 7);

const addAndRemove = (bodyFor) => (fixture) => {
  const { simulation } = fixture;
  const body = bodyFor(fixture);
  return () => simulation.remove(simulation.add(body));
};

/** An adapter compiles each shape object once, so a copy is a new shape. */
const build = (shapeFor, isStatic) => (fixture) => {
  const { simulation } = fixture;
  const shape = shapeFor(fixture);
  return () => simulation.remove(simulation.add({ shape: { ...shape }, position: aloft, isStatic }));
};

function cloud({ size }) {
  const random = seededRandom(1);
  return hull(times(size, () => randomDirection(random).map((x) => x * Math.cbrt(random()))));
}

/** Queries go down on to crates from 3 m above, or with no reach are made at the crates. */
const query = (method, reach, shape) => (fixture) => {
  const { simulation, places } = fixture;
  const count = 100;
  const lineAt = (i) => places[(37 * i) % places.length].with(1, reach ? 4 : 1).concat(0.1, -Math.sqrt(0.99), 0);
  const rays = { lines: new Float32Array(times(count, lineAt).flat()), reach, shape };
  const results = new Float32Array(count);
  const run = simulation[method] ?? simulation.castEachRay;
  return Object.assign(() => run(rays, results), { count });
};

export const sharedCases = {
  'addBody and remove': addAndRemove(() => ({ shape: crate, position: aloft })),
  'addBody and remove, static': addAndRemove(() => ({ shape: crate, position: aloft, isStatic: true })),
  'addBody and remove, of √n parts': addAndRemove(({ side }) => ({
    shape: compound(times(side, (i) => ({ shape: crate, offset: [i % 10, Math.floor(i / 10), 0] }))),
    position: aloft,
  })),
  'A body of a new box': build(() => crate),
  'A body of a new hull of n points': build(cloud),
  'A body of a new mesh of 2n triangles': build(({ side }) => terrainMesh(side), true),
  'A body of a new heightfield of n cells': build(({ side }) => terrainField(side), true),
  castRay: query('castEachRay', 10),
  'castRays, for each ray': query('castRayBatch', 10),
  castShape: query('castEachShape', 10, ball(0.3)),
  overlap: query('overlapEach', 0, ball(0.8)),
  setDriveTarget({ simulation, bodies, places }) {
    const muscle = { swing: 1, twist: [-1, 1], stiffness: 1, damping: 1, maxForce: 1 };
    const joint = jointAt(places[0], { position: places[0] }, { position: places[1] }, { muscle });
    const setAngle = simulation.addJoint(joint, bodies[0], bodies[1]);
    return (i) => setAngle(wobble(i));
  },
};
