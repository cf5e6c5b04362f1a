// Queries with options, for ours and for Rapier, whose filter is a function too. Each ray goes along a row of crates, so
// it has √n of them in its way.

import { Quaternion, Vector3 } from 'three';
import { wobble } from './fixture.mjs';

const [origin, along, unturned] = [new Vector3(), new Vector3(1, 0, 0), new Quaternion()];
const reach = 1000;
const accept = () => true;

/** Returns a point beyond the end of a row, and level with its crates. */
const besideRow = ({ places, side }, i) => origin.set(-side - 2, 0.6 + wobble(i), places[(37 * i) % places.length][2]);

/** Returns a filter that rejects the first three candidates of each query. */
function fourthOnly() {
  let offers = 0;
  return () => ++offers % 4 === 0;
}

/** Makes cases of functions that take the world, the query's origin, and what `prepare` gives for the fixture. */
const casesOf = (queries) =>
  Object.fromEntries(
    Object.entries(queries).map(([title, [query, prepare]]) => [
      title,
      (fixture) => {
        const prepared = prepare?.(fixture);
        return (i) => query(fixture.world, besideRow(fixture, i), prepared);
      },
    ]),
  );

export function ourQueryCases({ sphere }) {
  const [probe, target] = [sphere(0.3), {}];
  const ray = (world, from, options) => world.castRay(from, along, options);
  const filtered = () => ({ filter: accept });
  return casesOf({
    'castRay along a row': [ray],
    'castRay with exclude': [ray, ({ bodies }) => ({ exclude: bodies.at(-1) })],
    'castRay with layers': [ray, () => ({ collidesWith: ['default'] })],
    'castRay into a target': [(world, from) => world.castRay(from, along, undefined, target)],
    castRayAny: [(world, from) => world.castRayAny(from, along)],
    'castRay with a filter': [ray, filtered],
    'castRay with a filter that rejects three': [ray, () => ({ filter: fourthOnly() })],
    'castShape with a filter': [(world, from, options) => world.castShape(probe, from, along, options), filtered],
    'closestPoint with a filter': [(world, from, options) => world.closestPoint(from, options), filtered],
  });
}

/** Rapier's filter sees its candidates in no set order, so it has no match for the filter that rejects three. */
export function rapierQueryCases({ Ball, Ray }) {
  const [probe, line] = [new Ball(0.3), new Ray(origin, along)];
  const none = undefined;
  const ray = (world, _, { groups, body, filter } = {}) =>
    world.castRayAndGetNormal(line, reach, true, none, groups, none, body, filter);
  return casesOf({
    'castRay along a row': [ray],
    'castRay with exclude': [ray, ({ bodies }) => ({ body: bodies.at(-1) })],
    'castRay with layers': [ray, () => ({ groups: 0x10001 })],
    castRayAny: [(world) => world.castRay(line, reach, true)],
    'castRay with a filter': [ray, () => ({ filter: accept })],
    'castShape with a filter': [
      (world, from) => world.castShape(from, unturned, along, probe, 0, reach, true, none, none, none, none, accept),
    ],
    'closestPoint with a filter': [(world, from) => world.projectPoint(from, true, none, none, none, none, accept)],
  });
}
