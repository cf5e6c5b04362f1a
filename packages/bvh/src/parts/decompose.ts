// Approximate convex decomposition: cut the worst piece with a plane until there are several times too many, then merge
// them again. The outline is V-HACD's (Mamou). As in CoACD (Wei et al.), the cuts go through the triangles themselves
// and not through voxels, so the corners of the parts lie on the true surface.
//
// Only arithmetic and square roots are used, so the result is the same on every machine.
import type { Triangles } from '@engine/three/internal';
import { wholeSpace } from './cell.ts';
import { chooseCuts } from './cut.ts';
import { negligibleGap } from './gap.ts';
import { type Fineness, type Hull, hullOf, hullVolume, leastThickness, mostCorners, releaseWorkspace } from './hull.ts';
import { merge } from './merge.ts';
import { type Cluster, cutPiece, type Piece, pieceOf } from './piece.ts';
import { groupShells, type Polygon, pointsOf, totalArea } from './polygons.ts';
import { fillRange, type Part } from './shape.ts';
import { Solid } from './solid.ts';
import { type Box, boxAround, cross, lengthOf, minus, mix, type Points, pointAt, span } from './space.ts';
import { Surface } from './surface.ts';
import { fillOf } from './weigh.ts';

/** More pieces give merging more to choose from, and take longer. */
const piecesPerPart = 4;
const fewestPieces = 32;

/** No part is thinner than 0.4% of the source, which keeps a sheet from being swept at the least movement. */
const partFineness: Fineness = { corners: 58, tolerance: 0.004, thickness: 0.004 * span };
const exact: Fineness = { corners: mostCorners, tolerance: 0, thickness: leastThickness };

function* cutUp(solid: Solid, polygons: Polygon[], limit: number): Generator<void, Piece[]> {
  const pieces: Piece[] = [];
  for (const shell of groupShells(polygons, limit / 2)) {
    pieces.push(pieceOf(solid, shell, wholeSpace));
    yield;
  }
  for (let cuts = 0; pieces.length < limit && cuts < limit; cuts++) {
    const worst = pieces.reduce((a, b) => (b.gap > a.gap ? b : a));
    if (worst.gap <= negligibleGap) break;
    let shards = [worst];
    for (const plane of chooseCuts(solid, worst)) shards = shards.flatMap((shard) => cutPiece(solid, shard, plane));
    pieces.splice(pieces.indexOf(worst), 1, ...shards);
    yield;
  }
  return pieces;
}

/** The first point that reaches each side of the box around them all. */
function outermost(points: Points): Points {
  const { lower, upper } = boxAround(points);
  return [...lower, ...upper].flatMap((bound, side) =>
    pointAt(points, points.findIndex((value, i) => value === bound && i % 3 === side % 3) - (side % 3)),
  );
}

/** Neither simplifying nor thickening moves the sides of the source's box, so a prop stands at its drawn height. */
function finalHull({ polygons, buried }: Cluster, { lower, upper }: Box): Hull {
  const points = pointsOf(polygons).concat(buried);
  const corners = hullOf(points, partFineness).corners.map((value, i) => {
    const least = Math.min(lower[i % 3], -partFineness.thickness / 2);
    const greatest = Math.max(upper[i % 3], partFineness.thickness / 2);
    return Math.min(Math.max(value, least), greatest);
  });
  return hullOf(corners.concat(outermost(points)), exact);
}

/** Some triangle must have an area. Yields between steps. */
export function* decompose({ positions, indices }: Triangles, maxParts: number): Generator<void, Part[]> {
  const cornerOf = (i: number) => pointAt(positions, 3 * indices[i]);
  const polygons: Polygon[] = [];
  for (let i = 0; i < indices.length; i += 3) {
    const [a, b, c] = [cornerOf(i), cornerOf(i + 1), cornerOf(i + 2)];
    if (lengthOf(cross(minus(b, a), minus(c, a))) > 0) polygons.push([...a, ...b, ...c]);
  }
  const { lower, upper } = boxAround(pointsOf(polygons));
  const centre = mix(lower, upper, 1 / 2);
  const scale = span / Math.max(...minus(upper, lower));
  for (const polygon of polygons) for (let i = 0; i < 9; i++) polygon[i] = (polygon[i] - centre[i % 3]) * scale;
  yield;

  const corners = new Float64Array(pointsOf(polygons));
  const bounds = boxAround(corners);
  const solid = new Solid(new Surface(corners), bounds);
  yield;
  const pieces = yield* cutUp(solid, polygons, Math.max(piecesPerPart * maxParts, fewestPieces));
  const clusters = yield* merge(solid, pieces, maxParts);
  const hulls = clusters.map((cluster) => finalHull(cluster, bounds));

  const parts: Part[] = [];
  for (const [i, hull] of hulls.entries()) {
    yield;
    const { polygons: own, buried } = clusters[i];
    // A round part loses a few hundredths of its volume with the corners that are left out.
    const shrinkage = Math.max(hullVolume(pointsOf(own).concat(buried), exact) / hull.volume, 1);
    const fill = Math.min(shrinkage * fillOf(solid, hull, totalArea(own), hulls), fillRange.max);
    parts.push({
      points: Float32Array.from(hull.corners, (value, at) => value / scale + centre[at % 3]),
      fill: Math.fround(fill),
    });
  }
  releaseWorkspace();
  return parts;
}
