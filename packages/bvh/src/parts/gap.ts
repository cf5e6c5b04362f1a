// How far a hull stands off the solid: the room that it takes from other bodies, and so the error that a user sees.
// CoACD (Wei et al. 2022) judges parts by a like distance, since comparing volumes lets a hull close a pot.
import type { Hull } from './hull.ts';
import type { Solid } from './solid.ts';
import { boxAround, dot, lengthOf, meanOf, minus, mix, pointAt, span, type Vector } from './space.ts';

/** A gap that nobody would notice, and that is not worth another part. */
export const negligibleGap = 0.004 * span;

/** Faces are searched down to triangles whose sides are this share of the hull's diagonal. */
const searchShare = 1 / 8;

function squaredDistance(a: Vector, b: Vector): number {
  const side = minus(a, b);
  return dot(side, side);
}

/** The widest gap between the hull and the solid, or `known` if that is more. */
export function widestGap(solid: Solid, { corners, faces }: Hull, known = 0): number {
  const { lower, upper } = boxAround(corners);
  const finest = searchShare * lengthOf(minus(upper, lower));
  let widest = Math.max(known, negligibleGap / 8);
  // From the faces, a flask shows only the width of its neck.
  widest = Math.max(widest, solid.distance(meanOf(corners), widest));

  const waiting: Vector[] = [];
  for (const face of faces)
    waiting.push(pointAt(corners, face[0]), pointAt(corners, face[1]), pointAt(corners, face[2]));
  for (let at = 0; at < waiting.length; at += 3) {
    const ab = squaredDistance(waiting[at], waiting[at + 1]);
    const bc = squaredDistance(waiting[at + 1], waiting[at + 2]);
    const ca = squaredDistance(waiting[at + 2], waiting[at]);
    const turn = ab >= bc && ab >= ca ? 0 : bc >= ca ? 1 : 2;
    const a = waiting[at + turn];
    const b = waiting[at + ((turn + 1) % 3)];
    const c = waiting[at + ((turn + 2) % 3)];
    const longestSide = Math.sqrt(Math.max(ab, bc, ca));
    const middle = mix(a, b, 1 / 2);
    const gap = solid.distance(mix(middle, c, 1 / 3), widest);
    widest = Math.max(widest, gap);
    // The gap grows no faster than the distance from where it was measured.
    if (longestSide > finest && gap + longestSide / 2 > widest) waiting.push(a, middle, c, middle, b, c);
  }
  return widest;
}
