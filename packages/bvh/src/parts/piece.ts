import { type Cell, cutCell } from './cell.ts';
import { widestGap } from './gap.ts';
import { contains, type Fineness, type Hull, hullOf, leastThickness } from './hull.ts';
import { cutPolygons, type Polygon, pointsOf } from './polygons.ts';
import type { Solid } from './solid.ts';
import type { Plane, Points } from './space.ts';

/** Some of the source, and the hull that would stand for it. */
export interface Cluster {
  readonly polygons: Polygon[];
  /** Points inside the solid that the hull must reach. */
  readonly buried: Points;
  readonly hull: Hull;
  /** The widest between the hull and the solid. */
  readonly gap: number;
}

/** A cluster that lies in one cell, and so can be cut again. */
export interface Piece extends Cluster {
  readonly cell: Cell;
}

export const workingFineness: Fineness = { corners: 48, tolerance: 0.01, thickness: leastThickness };

export function pieceOf(solid: Solid, polygons: Polygon[], cell: Cell, buried: Points = []): Piece {
  const hull = hullOf(pointsOf(polygons).concat(buried), workingFineness);
  return { polygons, buried, hull, gap: widestGap(solid, hull), cell };
}

/** The corners of a cell, cut from the piece's, that are in the piece's own share of the solid. */
export function buriedCorners(solid: Solid, { hull, buried }: Piece, { corners }: Cell): Points {
  const points: Points = [];
  for (const { point } of corners) {
    let isKnown = false;
    for (let at = 0; at < buried.length; at += 3) isKnown ||= point.every((value, axis) => value === buried[at + axis]);
    if (isKnown || (contains(hull, point, leastThickness) && solid.contains(point))) points.push(...point);
  }
  return points;
}

/** One piece for each side that has any of the solid. */
export function cutPiece(solid: Solid, piece: Piece, plane: Plane): Piece[] {
  const sides = cutPolygons(piece.polygons, plane);
  return cutCell(piece.cell, plane).flatMap((cell, side) => {
    const buried = buriedCorners(solid, piece, cell);
    return sides[side].length + buried.length > 0 ? [pieceOf(solid, sides[side], cell, buried)] : [];
  });
}
