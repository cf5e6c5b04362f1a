// How far each particle is from its nearest anchor, measured over the cloth. It is Dijkstra's search, but a path may
// also cross a triangle in a straight line: along edges alone, the way over a grid is up to 41% too long.
import { Heap } from '@engine/core/internal';
import type { Fabric } from './fabric.ts';

export interface Reaches {
  /** By particle: its place in the anchors, or -1 where none can be reached. */
  readonly sources: Int32Array;
  readonly distances: Float64Array;
}

/** Lays a triangle flat, with a source `toA` and `toB` from two corners and beyond them, and measures from it to C. */
function across(ab: number, ac: number, bc: number, toA: number, toB: number): number {
  const sourceX = (toA * toA - toB * toB + ab * ab) / (2 * ab);
  const sourceY = Math.sqrt(Math.max(toA * toA - sourceX * sourceX, 0));
  const x = (ac * ac - bc * bc + ab * ab) / (2 * ab);
  const y = Math.sqrt(Math.max(ac * ac - x * x, 0));
  const crossing = sourceX + ((x - sourceX) * sourceY) / (sourceY + y);
  return crossing >= 0 && crossing <= ab
    ? Math.sqrt((x - sourceX) * (x - sourceX) + (y + sourceY) * (y + sourceY))
    : Infinity;
}

/** Past an obtuse corner, a particle is reached before the way across to it is known. It may be corrected this often. */
const mostVisits = 8;

export function measureReaches(fabric: Fabric, anchors: readonly number[]): Reaches {
  const sources = new Int32Array(fabric.count).fill(-1);
  const distances = new Float64Array(fabric.count).fill(Infinity);
  const visits = new Uint8Array(fabric.count);
  // A particle may be in it several times.
  const queue = new Heap<{ particle: number; cost: number }>();
  const offer = (particle: number, distance: number, source: number): void => {
    if (!(distance < distances[particle] * (1 - 1e-6))) return;
    distances[particle] = distance;
    sources[particle] = source;
    visits[particle] &= ~1;
    queue.push({ particle, cost: distance });
  };
  for (const [source, particle] of anchors.entries()) offer(particle, 0, source);

  // Each particle has a list through the corners that it is.
  const [pieces, size] = fabric.isRope ? [fabric.edges, 2] : [fabric.triangles, 3];
  const [heads, nexts] = [new Int32Array(fabric.count).fill(-1), new Int32Array(pieces.length)];
  pieces.forEach((particle, corner) => {
    nexts[corner] = heads[particle];
    heads[particle] = corner;
  });

  for (let a = queue.pop()?.particle; a !== undefined; a = queue.pop()?.particle) {
    // The lowest bit tells that it has been visited since it last changed.
    if (visits[a] & 1 || visits[a] >= 2 * mostVisits) continue;
    visits[a] += 3;
    for (let corner = heads[a]; corner >= 0; corner = nexts[corner]) {
      const first = corner - (corner % size);
      for (let turn = 1; turn < size; turn++) {
        const [c, b] = [pieces[first + ((corner + turn) % size)], pieces[first + ((corner + size - turn) % size)]];
        const ac = fabric.distance(a, c);
        offer(c, distances[a] + ac, sources[a]);
        if (b === c || sources[b] !== sources[a]) continue;
        offer(c, across(fabric.distance(a, b), ac, fabric.distance(b, c), distances[a], distances[b]), sources[a]);
      }
    }
  }
  return { sources, distances };
}
