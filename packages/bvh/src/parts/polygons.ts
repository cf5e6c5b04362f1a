// The source's triangles, as cuts leave them: convex polygons.
import { along, lengthOf, mix, type Plane, type Points, placeOf, pointAt, type Vector } from './space.ts';

export type Polygon = Points;

/** Along the normal, and as long as the area. */
export function areaVector(polygon: Polygon): Vector {
  let x = 0;
  let y = 0;
  let z = 0;
  for (let to = 0, from = polygon.length - 3; to < polygon.length; from = to, to += 3) {
    x += polygon[from + 1] * polygon[to + 2] - polygon[from + 2] * polygon[to + 1];
    y += polygon[from + 2] * polygon[to] - polygon[from] * polygon[to + 2];
    z += polygon[from] * polygon[to + 1] - polygon[from + 1] * polygon[to];
  }
  return [x / 2, y / 2, z / 2];
}

export const areaOf = (polygon: Polygon): number => lengthOf(areaVector(polygon));
export const totalArea = (polygons: Polygon[]): number => polygons.reduce((sum, polygon) => sum + areaOf(polygon), 0);

export function pointsOf(polygons: Polygon[]): Points {
  const points: Points = [];
  for (const polygon of polygons) for (let i = 0; i < polygon.length; i++) points.push(polygon[i]);
  return points;
}

/** What lies behind the plane, and what lies in front. */
export function cutPolygons(polygons: Polygon[], { normal, offset }: Plane): Polygon[][] {
  const sides: Polygon[][] = [[], []];
  for (const polygon of polygons) {
    let inFront = 0;
    for (let at = 0; at < polygon.length; at += 3) if (along(normal, polygon, at) > offset) inFront += 3;
    if (inFront === 0 || inFront === polygon.length) {
      sides[inFront === 0 ? 0 : 1].push(polygon);
      continue;
    }
    const halves: Polygon[] = [[], []];
    for (let to = 0, from = polygon.length - 3; to < polygon.length; from = to, to += 3) {
      const before = along(normal, polygon, from) - offset;
      const after = along(normal, polygon, to) - offset;
      if (before > 0 !== after > 0) {
        const crossing = mix(pointAt(polygon, from), pointAt(polygon, to), before / (before - after));
        for (const half of halves) half.push(...crossing);
      }
      halves[after > 0 ? 1 : 0].push(...pointAt(polygon, to));
    }
    sides[0].push(halves[0]);
    sides[1].push(halves[1]);
  }
  return sides;
}

/** Numbers the distinct corners. `loops` has each polygon's corners by those numbers. */
export function weld(polygons: Polygon[]): { points: Points; loops: number[][] } {
  const points: Points = [];
  const numbers = new Map<number, number>();
  const loops = polygons.map((polygon) => {
    const loop: number[] = [];
    for (let at = 0; at < polygon.length; at += 3) {
      const place = placeOf(polygon, at);
      let number = numbers.get(place);
      if (number === undefined) {
        number = numbers.size;
        numbers.set(place, number);
        points.push(polygon[at], polygon[at + 1], polygon[at + 2]);
      }
      loop.push(number);
    }
    return loop;
  });
  return { points, loops };
}

function hashOfEdge(a: number, b: number): number {
  const mixed = Math.imul(Math.min(a, b) + 1, 0x9e3779b1) ^ Math.imul(Math.max(a, b) + 1, 0x85ebca6b);
  return a === b ? 0 : Math.imul(mixed ^ (mixed >>> 15), 0xc2b2ae35);
}

/**
 * A prop is often modelled as closed shells pushed into one another, and no plane parts those as well as the modeller
 * has. This gives the largest of them a group each, and all else one more, for at most `limit` groups.
 */
export function groupShells(polygons: Polygon[], limit: number): Polygon[][] {
  const { points, loops } = weld(polygons);
  const parents = new Int32Array(points.length / 3).map((_, i) => i);
  const rootOf = (corner: number): number => {
    let at = corner;
    while (parents[at] !== at) at = parents[at] = parents[parents[at]];
    return at;
  };
  for (const loop of loops) for (const corner of loop) parents[rootOf(corner)] = rootOf(loop[0]);

  // A closed shell has each edge an even number of times, so their hashes cancel.
  const shells = new Map<number, { polygons: Polygon[]; area: number; openEdges: number }>();
  loops.forEach((loop, i) => {
    const root = rootOf(loop[0]);
    const shell = shells.get(root) ?? { polygons: [], area: 0, openEdges: 0 };
    shells.set(root, shell);
    shell.polygons.push(polygons[i]);
    shell.area += areaOf(polygons[i]);
    for (let k = 0; k < loop.length; k++) shell.openEdges ^= hashOfEdge(loop[k], loop[(k + 1) % loop.length]);
  });
  const closed = [...shells.values()].filter(({ openEdges }) => openEdges === 0).sort((a, b) => b.area - a.area);
  const apart = new Set(closed.slice(0, limit - 1));
  const rest = [...shells.values()].flatMap((shell) => (apart.has(shell) ? [] : shell.polygons));
  return [...Array.from(apart, (shell) => shell.polygons), rest].filter((group) => group.length > 0);
}
