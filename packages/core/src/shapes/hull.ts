import { maxHullCorners, noId, ShapeType } from '../generated/abi.ts';
import { checkInteger, checkOptions } from '../validation/checks.ts';
import { EngineError, outOfMemory } from '../validation/errors.ts';
import { range } from '../validation/limits.ts';
import { one, type Vec3 } from '../validation/vectors.ts';
import { checkPoints, measurePoints } from './points.ts';
import { defineShape, type Shape } from './shape.ts';

const optionKeys = new Set(['maxCorners']);
const vertexCountRange = range(4, maxHullCorners);

/** Points closer to a line than this fraction of their largest coordinate are collinear, as far as floats can tell. */
const lineTolerance = 1e-6;

/** Returns the offset from the first point that has the greatest `score`, with that score as `value`. */
function farthest(points: Float32Array, score: (x: number, y: number, z: number) => number) {
  const best = { value: 0, x: 0, y: 0, z: 0 };
  for (let i = 3; i < points.length; i += 3) {
    const x = points[i] - points[0];
    const y = points[i + 1] - points[1];
    const z = points[i + 2] - points[2];
    const value = score(x, y, z);
    if (value > best.value) Object.assign(best, { value, x, y, z });
  }
  return best;
}

function spansArea(points: Float32Array, maxCoordinate: number): boolean {
  const end = farthest(points, (x, y, z) => x * x + y * y + z * z);
  const side = farthest(
    points,
    (x, y, z) => (y * end.z - z * end.y) ** 2 + (z * end.x - x * end.z) ** 2 + (x * end.y - y * end.x) ** 2,
  );
  return side.value > end.value * (lineTolerance * maxCoordinate) ** 2;
}

function noArea(call: string, count: number): EngineError {
  const message = `${call}: the points of a hull must include three that are not on one line, but these ${count} do not.`;
  return new EngineError('invalid-argument', message);
}

/**
 * Returns the convex hull of points in metres, given as flat numbers (x, y, z, x, y, z, …) or as Vec3s. Coplanar points
 * are given a small thickness. The hull is simplified to at most `maxCorners` vertices, which is from 4 to 255 and 48
 * by default.
 */
export function convexHull(points: ArrayLike<number> | ArrayLike<Vec3>, options: { maxCorners?: number } = {}): Shape {
  const kind = 'convexHull';
  checkOptions(kind, 'options', options, optionKeys);
  const { maxCorners = 48 } = options;
  checkInteger(kind, 'maxCorners', maxCorners, vertexCountRange);
  const copy = checkPoints(kind, 'points', points);
  const count = copy.length / 3;
  const { extent, maxCoordinate } = measurePoints(copy);
  if (!spansArea(copy, maxCoordinate)) throw noArea(kind, count);

  return defineShape({
    kind,
    type: ShapeType.hull,
    size: one,
    extent,
    maxCoordinate,
    hullSource: { points: copy, maxCorners },
    compile({ memory, wasm }, call) {
      const failures = wasm.memoryFailureCount();
      const geometryIndex = memory.borrow(call, copy.byteLength, (address) => {
        memory.f32.set(copy, address / 4);
        return wasm.geometryAddHull(address, count, maxCorners);
      });
      if (geometryIndex === noId)
        throw wasm.memoryFailureCount() === failures ? noArea(call, count) : outOfMemory(call);
      return geometryIndex;
    },
  });
}
