// Chooses where to cut a piece. The solid's volume is the same whatever the cut, so the cut that leaves the least
// volume in its hulls removes the most air. No single cut removes any from a pot or a ring, and those are quartered.
import { cutCell } from './cell.ts';
import { type Fineness, type Hull, hullVolume, leastThickness } from './hull.ts';
import { buriedCorners, type Piece } from './piece.ts';
import { areaOf, areaVector, cutPolygons, type Polygon, pointsOf, totalArea, weld } from './polygons.ts';
import { samplesIn } from './samples.ts';
import type { Solid } from './solid.ts';
import {
  along,
  cross,
  dot,
  lengthOf,
  meanOf,
  minus,
  type Plane,
  type Points,
  perpendicular,
  pointAt,
  rangeAlong,
  times,
  unit,
  unitAxes,
  type Vector,
  vector,
} from './space.ts';

const trialFineness: Fineness = { corners: 24, tolerance: 0.02, thickness: leastThickness };
/** A larger piece is judged by about this many of its polygons. */
const trialPolygons = 300;
/** The cost of a unit of air by which one side has more than the other, against a unit of hull. */
const unevennessCost = 0.15;
const airSamples = 64;
/** Quartering is tried when the best single cut removes less than this share of the air. */
const poorShare = 0.2;
/** Where each direction is first tried, as shares of the piece's extent. The best is then moved by halves. */
const stations = [0.25, 0.5, 0.75];
const refinements = 2;
/** How many of the piece's own flat faces are tried: of those in a hollow, and of those on its outside. */
const [hollowFaces, outerFaces] = [3, 1];
/** A face within this share of the extent from the hull is on the outside, and must remove this share of the volume. */
const outerShare = 0.02;
/** A cut along a face passes this far to one side of it, so that the whole face goes to the other. */
const faceClearance = 4;
/** No modeller's face or axis lies along this, or across it. */
const askew: Vector = [0.48, 0.6, 0.64];
/** Directions with a greater cosine between them are not both tried. */
const sameDirection = 0.995;

/** An even spread of the polygons, by count and by area, which includes every large one. */
function thinned(polygons: Polygon[]): Polygon[] {
  if (polygons.length <= trialPolygons) return polygons;
  const area = totalArea(polygons) + 1;
  let credit = 0;
  return polygons.filter((polygon) => {
    credit += (trialPolygons / 2) * (1 / polygons.length + areaOf(polygon) / area);
    if (credit < 1) return false;
    credit %= 1;
    return true;
  });
}

/** The principal axes of the points, by power iteration. */
function principalAxes(points: Points): Vector[] {
  const mean = meanOf(points);
  const spread = new Float64Array(9);
  for (let at = 0; at < points.length; at += 3) {
    const arm = minus(pointAt(points, at), mean);
    for (let i = 0; i < 9; i++) spread[i] += arm[i % 3] * arm[(i / 3) | 0];
  }
  const dominant = (start: Vector, without: Vector): Vector => {
    let axis = start;
    for (let i = 0; i < 24; i++) {
      const image = vector((row) => along(axis, spread, 3 * row));
      axis = unit(minus(image, times(without, dot(image, without))), axis);
    }
    return axis;
  };
  const first = dominant(askew, [0, 0, 0]);
  const second = dominant(perpendicular(first), first);
  return [first, second, unit(cross(first, second), perpendicular(first))];
}

/** The planes of the flat faces, largest first. Along these, furniture comes apart exactly. */
function flatFaces(polygons: Polygon[]): Plane[] {
  const faces = new Map<number, Plane & { area: number }>();
  for (const polygon of polygons) {
    const outward = areaVector(polygon);
    const area = lengthOf(outward);
    if (area < leastThickness * leastThickness) continue;
    const normal = times(outward, (dot(outward, askew) < 0 ? -1 : 1) / area);
    const offset = along(normal, polygon, 0);
    const key = normal.reduce((sum, value) => 256 * sum + Math.round(100 * value), Math.round(offset / leastThickness));
    const face = faces.get(key) ?? { normal, offset, area: 0 };
    faces.set(key, face);
    face.area += area;
  }
  return [...faces.values()].sort((a, b) => b.area - a.area);
}

/** Trial cuts through one piece, and the best so far. */
class Trials {
  best = { plane: { normal: unitAxes[0], offset: 0 }, volume: Infinity, cost: Infinity };
  readonly polygons: Polygon[];
  readonly airVolume: number;
  readonly #solid: Solid;
  readonly #piece: Piece;
  readonly #points: Points;
  /** Pairs of the points' numbers. */
  readonly #edges: number[] = [];
  readonly #heights: Float64Array;
  readonly #air: Vector[];

  constructor(solid: Solid, piece: Piece) {
    this.#solid = solid;
    this.#piece = piece;
    this.polygons = thinned(piece.polygons);
    const { points, loops } = weld(this.polygons);
    const known = new Set<number>();
    for (const loop of loops) {
      for (let i = 0, from = loop[loop.length - 1]; i < loop.length; from = loop[i++]) {
        const key = Math.min(from, loop[i]) * points.length + Math.max(from, loop[i]);
        if (known.size < known.add(key).size) this.#edges.push(from, loop[i]);
      }
    }
    this.#points = this.polygons === piece.polygons ? points : points.concat(piece.hull.corners);
    this.#heights = new Float64Array(this.#points.length / 3);
    this.#air = samplesIn(piece.hull, airSamples).filter((point) => !solid.contains(point));
    this.airVolume = (piece.hull.volume * this.#air.length) / airSamples;
  }

  attempt(normal: Vector, offset: number, handicap = 0): void {
    const plane = { normal, offset };
    let surplus = 0;
    for (const point of this.#air) surplus += dot(normal, point) > offset ? 1 : -1;
    // Of two cuts that remove as much, the one that shares out the rest of the air leaves less to do.
    const penalty = handicap + (unevennessCost * this.#piece.hull.volume * Math.abs(surplus)) / airSamples;
    const [behind, inFront] = this.#sidesOf(plane);
    if (behind.length === 0 || inFront.length === 0) return;
    const volume = hullVolume(behind, trialFineness) + hullVolume(inFront, trialFineness);
    if (volume + penalty < this.best.cost) this.best = { plane, volume, cost: volume + penalty };
  }

  /** What the hulls of the four quarters would take up. */
  quartered(first: Plane, second: Plane): number {
    const cells = cutCell(this.#piece.cell, first).flatMap((half) => cutCell(half, second));
    const quarters = cutPolygons(this.polygons, first).flatMap((half) => cutPolygons(half, second));
    const clouds = cells.map((cell, i) => pointsOf(quarters[i]).concat(buriedCorners(this.#solid, this.#piece, cell)));
    return clouds.reduce((sum, cloud) => sum + hullVolume(cloud, trialFineness), 0);
  }

  #sidesOf(plane: Plane): Points[] {
    const [points, edges, heights] = [this.#points, this.#edges, this.#heights];
    const sides = cutCell(this.#piece.cell, plane).map((cell) => buriedCorners(this.#solid, this.#piece, cell));
    for (let i = 0; i < heights.length; i++) {
      heights[i] = along(plane.normal, points, 3 * i) - plane.offset;
      sides[heights[i] > 0 ? 1 : 0].push(points[3 * i], points[3 * i + 1], points[3 * i + 2]);
    }
    for (let i = 0; i < edges.length; i += 2) {
      const from = edges[i];
      const to = edges[i + 1];
      if (heights[from] > 0 === heights[to] > 0) continue;
      const share = heights[from] / (heights[from] - heights[to]);
      for (let axis = 0; axis < 3; axis++) {
        const coordinate = points[3 * from + axis] + (points[3 * to + axis] - points[3 * from + axis]) * share;
        sides[0].push(coordinate);
        sides[1].push(coordinate);
      }
    }
    return sides;
  }
}

function tryDirections(trials: Trials, directions: Vector[], corners: Points): void {
  for (const direction of directions) {
    const [least, greatest] = rangeAlong(direction, corners);
    for (const station of stations) trials.attempt(direction, least + station * (greatest - least));
  }
  const [least, greatest] = rangeAlong(trials.best.plane.normal, corners);
  for (let i = 0, step = (stations[0] * (greatest - least)) / 2; i < refinements; i++, step /= 2) {
    const { normal, offset } = trials.best.plane;
    trials.attempt(normal, offset - step);
    trials.attempt(normal, offset + step);
  }
}

function tryFaces(trials: Trials, { corners, volume }: Hull): void {
  const triesLeft = [hollowFaces, outerFaces];
  for (const { normal, offset } of flatFaces(trials.polygons)) {
    const [least, greatest] = rangeAlong(normal, corners);
    const isOuter = Math.min(offset - least, greatest - offset) < outerShare * (greatest - least);
    if (triesLeft[Number(isOuter)]-- <= 0) continue;
    for (const side of [-1, 1])
      trials.attempt(normal, offset + side * faceClearance, isOuter ? outerShare * volume : 0);
  }
}

/** One plane, or two to cut with in turn. */
export function chooseCuts(solid: Solid, piece: Piece): Plane[] {
  const { corners, volume } = piece.hull;
  const trials = new Trials(solid, piece);
  const ownAxes = principalAxes(corners);
  const isNew = (axis: Vector) => unitAxes.every((other) => Math.abs(dot(axis, other)) < sameDirection);
  tryDirections(trials, [...unitAxes, ...ownAxes.filter(isNew)], corners);
  tryFaces(trials, piece.hull);

  const gain = Math.max(volume - trials.best.volume, 0);
  // Two cuts must do twice the work of one.
  let best = { planes: [trials.best.plane], volume: volume - 2 * gain };
  if (gain > poorShare * trials.airVolume) return best.planes;
  for (const axes of ownAxes.some(isNew) ? [unitAxes, ownAxes] : [unitAxes]) {
    const middles = axes.map((normal) => {
      const [least, greatest] = rangeAlong(normal, corners);
      return { normal, offset: (least + greatest) / 2 };
    });
    for (let i = 0; i < 3; i++) {
      const planes = [middles[i], middles[(i + 1) % 3]];
      const left = trials.quartered(planes[0], planes[1]);
      if (left < best.volume) best = { planes, volume: left };
    }
  }
  return best.planes;
}
