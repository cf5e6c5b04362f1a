// The decomposer works in a space of its own, where the source is centred and its longest side is `span` long. Points
// rounded to whole numbers there are precise enough for hulls, and small enough that doubles hold their determinants.

export const span = 2 ** 16;

export type Vector = readonly [number, number, number];

/** x, y, z, x, y, z, … */
export type Points = number[];

/** The points where `dot(normal, x) = offset`. The normal has unit length. */
export interface Plane {
  readonly normal: Vector;
  readonly offset: number;
}

export interface Box {
  readonly lower: Vector;
  readonly upper: Vector;
}

export const unitAxes: readonly Vector[] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

export const vector = (component: (axis: number) => number): Vector => [component(0), component(1), component(2)];
export const pointAt = (points: ArrayLike<number>, at: number): Vector => [points[at], points[at + 1], points[at + 2]];
export const minus = (a: Vector, b: Vector): Vector => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
export const times = (a: Vector, factor: number): Vector => [a[0] * factor, a[1] * factor, a[2] * factor];
export const dot = (a: Vector, b: Vector): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const lengthOf = (a: Vector): number => Math.sqrt(dot(a, a));

export function cross(a: Vector, b: Vector): Vector {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

export function mix(a: Vector, b: Vector, share: number): Vector {
  return [a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share, a[2] + (b[2] - a[2]) * share];
}

/** `a` at unit length, or `fallback` if it has next to none. */
export function unit(a: Vector, fallback: Vector): Vector {
  const length = lengthOf(a);
  return length > 1e-6 ? times(a, 1 / length) : fallback;
}

/** Some unit vector at right angles to this one. */
export function perpendicular(a: Vector): Vector {
  return unit(cross(a, unitAxes[Math.abs(a[0]) < 0.5 ? 0 : 1]), unitAxes[2]);
}

/** `dot(direction, the point at points[at])`. */
export function along(direction: Vector, points: ArrayLike<number>, at: number): number {
  return direction[0] * points[at] + direction[1] * points[at + 1] + direction[2] * points[at + 2];
}

/** The least and the greatest that the points reach along a direction. */
export function rangeAlong(direction: Vector, points: ArrayLike<number>, length = points.length): [number, number] {
  let least = Infinity;
  let greatest = -Infinity;
  for (let at = 0; at < length; at += 3) {
    const height = along(direction, points, at);
    if (height < least) least = height;
    if (height > greatest) greatest = height;
  }
  return [least, greatest];
}

export function boxAround(points: ArrayLike<number>): Box {
  const ranges = unitAxes.map((axis) => rangeAlong(axis, points));
  return { lower: vector((axis) => ranges[axis][0]), upper: vector((axis) => ranges[axis][1]) };
}

/** The same number for points that round to the same place. */
export function placeOf(points: ArrayLike<number>, at: number): number {
  return (Math.round(points[at]) * 2 * span + Math.round(points[at + 1])) * 2 * span + Math.round(points[at + 2]);
}

export function meanOf(points: Points): Vector {
  const sum = [0, 0, 0];
  for (let i = 0; i < points.length; i++) sum[i % 3] += points[i];
  return times(pointAt(sum, 0), 3 / points.length);
}
