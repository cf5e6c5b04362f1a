import { box } from '@engine/core';
import { Mesh, PlaneGeometry, Vector3 } from 'three';
import { run, times } from '../physics/support.js';

export * from '../scenery/support.js';

/** A square Mesh, level at height `y`. Its first row of vertices, 0 to `cells`, is the one towards -z. */
export function levelSheet(size, cells, y = 0) {
  const mesh = new Mesh(new PlaneGeometry(size, size, cells, cells));
  mesh.rotation.x = -Math.PI / 2;
  mesh.position.y = y;
  return mesh;
}

export const firstRow = (cells) => times(cells + 1, (i) => i);
export const cornersOf = (cells) => [0, cells, cells * (cells + 1), (cells + 1) ** 2 - 1];
export const line = (segments, end) => times(segments + 1, (i) => end.map((length) => (length * i) / segments));

export const pointOf = (system, i) => new Vector3().fromArray(system.positions, 3 * i);
export const pointsOf = (system) => times(system.count, (i) => pointOf(system, i));
export const centreOf = (points) =>
  points.reduce((sum, point) => sum.add(point), new Vector3()).divideScalar(points.length);
export const least = (items, measure) => items.reduce((best, item) => Math.min(best, measure(item)), Infinity);
export const most = (items, measure) => -least(items, (item) => -measure(item));
export const lowestOf = (system) => least(pointsOf(system), ({ y }) => y);
export const highestOf = (system) => most(pointsOf(system), ({ y }) => y);

/** Takes a step, and gives the mean velocity of the system's points over it. */
export function meanVelocityOf(world, system) {
  const before = centreOf(pointsOf(system));
  run(world, world.timestep);
  return centreOf(pointsOf(system)).sub(before).divideScalar(world.timestep);
}

/** Its inside runs from the origin to `width` along x and `depth` along z. Returns the floor. */
export function addTank(world, width, depth) {
  const add = (shape, position) => world.addBody({ type: 'static', shape, position });
  for (const x of [-0.05, width + 0.05]) add(box(0.1, 8, depth + 0.2), [x, 4, depth / 2]);
  for (const z of [-0.05, depth + 0.05]) add(box(width + 0.2, 8, 0.1), [width / 2, 4, z]);
  return add(box(width + 0.2, 0.1, depth + 0.2), [width / 2, -0.05, depth / 2]);
}
