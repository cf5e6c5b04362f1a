// Joins pieces again, always the two whose joint hull leaves the narrowest gap. This undoes the cuts that only opened
// the way for others, such as those through the floor of a pot.
import { Heap } from '@engine/core/internal';
import { negligibleGap, widestGap } from './gap.ts';
import { type Hull, hullOf } from './hull.ts';
import { type Cluster, workingFineness } from './piece.ts';
import type { Solid } from './solid.ts';
import { type Box, boxAround, lengthOf, mix, pointAt, vector } from './space.ts';

/** Most pairs never come up, so a pair's cost begins as a cheap underestimate and is raised in stages. */
interface Pair {
  readonly a: Cluster;
  readonly b: Cluster;
  cost: number;
  isProbed: boolean;
  hull?: Hull;
}

const probeCount = 12;

function distanceBetween(a: Box, b: Box): number {
  return lengthOf(vector((axis) => Math.max(0, a.lower[axis] - b.upper[axis], b.lower[axis] - a.upper[axis])));
}

/** The widest gap at a few points midway between the two, which their joint hull would contain. */
function probe(solid: Solid, { a, b, cost }: Pair): number {
  const spread = ({ corners }: Hull, i: number) => pointAt(corners, 3 * (i % (corners.length / 3)));
  let widest = cost;
  for (let i = 0; i < probeCount; i++) {
    widest = Math.max(widest, solid.distance(mix(spread(a.hull, 5 * i), spread(b.hull, 7 * i + 1), 1 / 2), widest));
  }
  return widest;
}

/** Yields between steps. */
export function* merge(solid: Solid, pieces: Cluster[], maxParts: number): Generator<void, Cluster[]> {
  const clusters = new Map<Cluster, Box>();
  const pairs = new Heap<Pair>();
  const add = (a: Cluster): void => {
    const box = boxAround(a.hull.corners);
    for (const [b, other] of clusters) {
      pairs.push({ a, b, cost: Math.max(a.gap, b.gap, distanceBetween(box, other) / 2), isProbed: false });
    }
    clusters.set(a, box);
  };
  pieces.forEach(add);

  for (let pair = pairs.pop(); pair; pair = pairs.pop()) {
    const { a, b, cost, hull } = pair;
    if (clusters.size <= maxParts && cost > negligibleGap) break;
    if (!clusters.has(a) || !clusters.has(b)) continue;
    if (hull) {
      clusters.delete(a);
      clusters.delete(b);
      add({ polygons: a.polygons.concat(b.polygons), buried: a.buried.concat(b.buried), hull, gap: cost });
      continue;
    }
    if (!pair.isProbed) {
      pair.cost = probe(solid, pair);
      pair.isProbed = true;
    } else {
      pair.hull = hullOf(a.hull.corners.concat(b.hull.corners), workingFineness);
      pair.cost = widestGap(solid, pair.hull, cost);
      yield;
    }
    pairs.push(pair);
  }
  return [...clusters.keys()];
}
