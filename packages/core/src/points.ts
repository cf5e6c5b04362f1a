// What hulls and meshes have in common: a cloud of points that is checked once and compiled for each world.
import { outOfRange, readVec3, type Triple } from './checks.ts';
import type { Core } from './core.ts';
import { invalid, outOfMemory } from './errors.ts';
import { noId } from './generated/abi.ts';
import { limits } from './limits.ts';

/** A checked copy of flat numbers or of Vec3s. */
export function checkPoints(call: string, name: string, value: unknown): Float32Array {
  const list = value as ArrayLike<unknown>;
  if (typeof value !== 'object' || value === null || !Number.isInteger(list.length) || list.length < 0) {
    throw invalid(call, name, 'an array of numbers or of points', value);
  }
  const isFlat = typeof list[0] !== 'object';
  const count = isFlat ? list.length / 3 : list.length;
  if (count > limits.points) throw invalid(call, name, `at most ${limits.points} points`, count, 'limit-exceeded');
  if (!Number.isInteger(count)) throw invalid(call, `${name}.length`, 'a multiple of 3', list.length);

  const range = limits.shapeCoordinate;
  const points = new Float32Array(3 * count);
  if (isFlat) {
    for (let i = 0; i < points.length; i++) {
      const coordinate = list[i];
      if (!(typeof coordinate === 'number' && Math.abs(coordinate) <= range.max)) {
        throw outOfRange(call, `${name}[${i}]`, coordinate, range);
      }
      points[i] = coordinate;
    }
  } else {
    const point = [0, 0, 0];
    for (let i = 0; i < count; i++) {
      readVec3(call, `${name}[${i}]`, list[i], range, point, 0);
      points.set(point, 3 * i);
    }
  }
  return points;
}

/** The `extent` and `reach` of a ShapeDefinition, from at least one point. */
export function measurePoints(points: Float32Array): { extent: Triple; reach: number } {
  const extent: [number, number, number] = [0, 0, 0];
  let reach = 0;
  for (let axis = 0; axis < 3; axis++) {
    let lower = Infinity;
    let upper = -Infinity;
    for (let i = axis; i < points.length; i += 3) {
      if (points[i] < lower) lower = points[i];
      if (points[i] > upper) upper = points[i];
    }
    extent[axis] = upper - lower;
    reach = Math.max(reach, upper, -lower);
  }
  return { extent, reach };
}

/**
 * For a ShapeDefinition's `compile`. The positions are finite, and each three indices in range make a triangle.
 * `build` is the export that makes a geometry of them.
 */
export function compileMesh(
  core: Core,
  call: string,
  positions: Float32Array,
  indices: Uint32Array,
  build = core.wasm.geometryAddMesh,
): number {
  const { memory } = core;
  const id = memory.borrow(call, positions.byteLength + indices.byteLength, (address) => {
    const indexAddress = address + positions.byteLength;
    memory.f32.set(positions, address / 4);
    memory.i32.set(indices, indexAddress / 4);
    return build(address, positions.length / 3, indexAddress, indices.length);
  });
  if (id === noId) throw outOfMemory(call);
  return id;
}
