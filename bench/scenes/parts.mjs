// The engine-neutral words that scenes are written in. A shape carries its material, because Havok and Jolt keep
// density on the shape; adapters compile each shape object once, so bodies that share one share it in every engine.

import { IcosahedronGeometry } from 'three';

export const stepsPerSecond = 60;
export const timestep = 1 / stepsPerSecond;
export const gravity = 9.81;

const shape = (geometry, material) => ({ friction: 0.5, restitution: 0, density: 1000, ...geometry, ...material });

export const box = (size, material) => shape({ kind: 'box', size }, material);
export const cube = (side, material) => box([side, side, side], material);
export const ball = (radius, material) => shape({ kind: 'sphere', radius }, material);
export const cylinder = (radius, height) => shape({ kind: 'cylinder', radius, height });
/** `height` is the straight part. */
export const capsule = (radius, height) => shape({ kind: 'capsule', radius, height });
export const hull = (corners) => shape({ kind: 'hull', points: new Float32Array(corners.flat()) });
/** One body of several convex parts, each `{ shape, offset }`. */
export const compound = (parts) => shape({ kind: 'compound', parts });
export const triangleMesh = (positions, indices) => shape({ kind: 'mesh', positions, indices });
/** A centred square with `samples` along each side. The heights run along x first. */
export const heightfield = (heights, samples, width) => shape({ kind: 'heightfield', heights, samples, width });

/** The hull of a once-divided icosahedron: 42 corners. */
export function rock(radius) {
  const { array, count } = new IcosahedronGeometry(radius, 1).attributes.position;
  const repeated = times(count, (i) => [...array.subarray(3 * i, 3 * i + 3)]);
  const byPlace = new Map(repeated.map((corner) => [corner.map((x) => Math.round(x * 1e4)).join(), corner]));
  return hull([...byPlace.values()]);
}

/** A static slab whose top is y = 0. */
export const ground = (width = 200, material = {}) => ({
  shape: box([width, 1, width], material),
  position: [0, -0.5, 0],
  isStatic: true,
});

export const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));

/** Calls `make(column, layer, row, index)` along x, y and z, a layer at a time from the bottom. */
export const grid = (columns, layers, rows, make) =>
  times(columns * layers * rows, (i) =>
    make(i % columns, Math.floor(i / (columns * rows)), Math.floor(i / columns) % rows, i),
  );

/** The coordinate of the `i`th of `count` things, `spacing` apart and centred on zero. */
export const centred = (i, count, spacing) => (i - (count - 1) / 2) * spacing;

/** Numbers in [0, 1) from the linear congruential generator of Numerical Recipes. */
export function seededRandom(seed) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

export function randomDirection(random) {
  const y = 2 * random() - 1;
  const angle = 2 * Math.PI * random();
  const across = Math.sqrt(1 - y * y);
  return [across * Math.cos(angle), y, across * Math.sin(angle)];
}
