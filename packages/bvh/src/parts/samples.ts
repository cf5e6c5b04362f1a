import type { Hull } from './hull.ts';
import { cross, dot, minus, mix, pointAt, type Vector } from './space.ts';

/** Steps that spread points evenly over a cube of three dimensions: 1/g, 1/g² and 1/g³ where g⁴ = g + 1 (Roberts). */
const steps = [0.8191725133961645, 0.6710436067037893, 0.5497004779019703];

function cubeRoot(value: number): number {
  // Newton's method, since Math.cbrt may round differently from one JavaScript engine to the next.
  let root = Math.sqrt(Math.sqrt(value));
  for (let i = 0; i < 3; i++) root = (2 * root + value / (root * root)) / 3;
  return root;
}

/** Points spread evenly through the hull, by way of the tetrahedra from its first corner to each face. */
export function samplesIn({ corners, faces }: Hull, count: number): Vector[] {
  const apex = pointAt(corners, 0);
  const bases = faces.map((face) => face.map((at) => pointAt(corners, at)));
  const volumes = bases.map(([a, b, c]) => Math.abs(dot(minus(a, apex), cross(minus(b, apex), minus(c, apex)))));
  const share = volumes.reduce((sum, volume) => sum + volume) / count;
  const samples: Vector[] = [];
  let reached = 0;
  for (const [face, [a, b, c]] of bases.entries()) {
    for (reached += volumes[face]; (samples.length + 1 / 2) * share < reached; ) {
      const [s, t, u] = steps.map((step) => ((samples.length + 1) * step) % 1);
      samples.push(mix(apex, mix(a, mix(b, c, s), Math.sqrt(t)), cubeRoot(u)));
    }
  }
  return samples;
}
