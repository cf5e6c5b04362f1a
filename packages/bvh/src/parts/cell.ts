// The convex room that cuts have left a piece. The hull of the solid in a cell is that of the surface in the cell and
// of those corners of the cell that are buried in the solid, so no cut has to be capped and no mesh has to be closed.
import { dot, mix, type Plane, span, type Vector, vector } from './space.ts';

export interface Cell {
  /** Three walls meet at each corner, and two corners that share two walls share an edge. */
  readonly corners: readonly { readonly point: Vector; readonly walls: readonly number[] }[];
  readonly wallCount: number;
}

export const wholeSpace: Cell = {
  corners: Array.from({ length: 8 }, (_, octant) => ({
    point: vector((axis) => ((octant >> axis) & 1 ? span : -span)),
    walls: vector((axis) => 2 * axis + ((octant >> axis) & 1)),
  })),
  wallCount: 6,
};

/** The cell behind the plane, and the one in front. */
export function cutCell({ corners, wallCount }: Cell, { normal, offset }: Plane): Cell[] {
  const heightOf = (point: Vector): number => dot(normal, point) - offset;
  const behind = corners.filter(({ point }) => heightOf(point) <= 0);
  const inFront = corners.filter(({ point }) => heightOf(point) > 0);
  const crossings = [];
  for (const from of behind) {
    for (const to of inFront) {
      const shared = from.walls.filter((wall) => to.walls.includes(wall));
      if (shared.length < 2) continue;
      const share = heightOf(from.point) / (heightOf(from.point) - heightOf(to.point));
      crossings.push({ point: mix(from.point, to.point, share), walls: [...shared, wallCount] });
    }
  }
  return [
    { corners: behind.concat(crossings), wallCount: wallCount + 1 },
    { corners: inFront.concat(crossings), wallCount: wallCount + 1 },
  ];
}
