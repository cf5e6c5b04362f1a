import { box } from '@engine/core';
import { Box3, Mesh, PlaneGeometry, Ray, Triangle, Vector3 } from 'three';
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
export const rimOf = (cells) =>
  times((cells + 1) ** 2, (i) => i).filter((i) =>
    [i % (cells + 1), Math.floor(i / (cells + 1))].some((at) => at % cells === 0),
  );
export const line = (segments, end) => times(segments + 1, (i) => end.map((length) => (length * i) / segments));

export const pointOf = (system, i) => new Vector3().fromArray(system.positions, 3 * i);
export const pointsOf = (system) => times(system.count, (i) => pointOf(system, i));
export const centreOf = (points) =>
  points.reduce((sum, point) => sum.add(point), new Vector3()).divideScalar(points.length);
export const least = (items, measure) => items.reduce((best, item) => Math.min(best, measure(item)), Infinity);
export const most = (items, measure) => -least(items, (item) => -measure(item));
export const lowestOf = (system) => least(pointsOf(system), ({ y }) => y);
export const highestOf = (system) => most(pointsOf(system), ({ y }) => y);

/** The cloth must have been given its `indices`. */
export function trianglesOf(cloth) {
  const points = pointsOf(cloth);
  return times(cloth.indices.length / 3, (i) =>
    new Triangle().setFromPointsAndIndices(points, ...cloth.indices.slice(3 * i, 3 * i + 3)),
  );
}

/** Counts the pairs of triangles that cut each other and share no vertex, by brute force. */
export function crossingsOf(cloths) {
  const triangles = cloths.flatMap(trianglesOf);
  const corners = triangles.map(({ a, b, c }) => [a, b, c]);
  const boxes = corners.map((points) => new Box3().setFromPoints(points));
  const cuts = (edges, face) =>
    edges.some((from, i) => {
      const way = edges[(i + 1) % 3].clone().sub(from);
      const hit = new Ray(from, way.clone().normalize()).intersectTriangle(...face, false, new Vector3());
      return hit !== null && hit.distanceTo(from) < way.length();
    });
  let count = 0;
  for (const [i, first] of corners.entries()) {
    for (let j = 0; j < i; j++) {
      if (!boxes[i].intersectsBox(boxes[j]) || first.some((a) => corners[j].some((b) => a.equals(b)))) continue;
      if (cuts(first, corners[j]) || cuts(corners[j], first)) count++;
    }
  }
  return count;
}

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
