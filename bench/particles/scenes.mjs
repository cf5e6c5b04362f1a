// The scenes of the particles table, as plain data.

import { PlaneGeometry } from 'three';

/** A square sheet of 2 m, level at first and held by two corners. With 41 cells a side it has 10,086 constraints. */
export function sheet(cells = 41) {
  const geometry = new PlaneGeometry(2, 2, cells, cells).rotateX(-Math.PI / 2);
  const indices = Uint32Array.from(geometry.index.array);
  const positions = geometry.attributes.position.array;
  const [edges, folds, opposites] = [[], [], new Map()];
  for (let corner = 0; corner < indices.length; corner++) {
    const [a, b, across] = [0, 1, 2].map((turn) => indices[corner - (corner % 3) + ((corner + turn) % 3)]);
    const opposite = opposites.get(`${b} ${a}`);
    if (opposite === undefined) edges.push([a, b]);
    else folds.push([opposite, across]);
    opposites.set(`${a} ${b}`, across);
  }
  return { positions, indices, edges, folds, pinned: [0, cells], mass: 1.2, bendStiffness: 1, damping: 1 };
}

export const distanceIn = (points, a, b) =>
  Math.hypot(
    points[3 * a] - points[3 * b],
    points[3 * a + 1] - points[3 * b + 1],
    points[3 * a + 2] - points[3 * b + 2],
  );

/** The mean share by which an edge is longer than at rest. */
export function stretchOf({ positions, edges }, now) {
  const strains = edges.map(([a, b]) => Math.max(distanceIn(now, a, b) / distanceIn(positions, a, b) - 1, 0));
  return strains.reduce((sum, strain) => sum + strain) / edges.length;
}

/** Particles along x, y and z. The depth is the same for all, and so then are the substeps that it needs. */
export const poolSides = {
  800: [10, 8, 10],
  1600: [20, 8, 10],
  2000: [25, 8, 10],
  10000: [50, 8, 25],
  100000: [125, 8, 100],
};

/** Water that fills the floor of a tank, and is thrown against one wall. */
export function pool(sides) {
  const spacing = 0.1;
  return { sides, spacing, size: sides.map((side) => side * spacing), velocity: [1, 0, 0], substeps: 3 };
}
