// Checks arrays of heights and holes, and passes them to the engine and back.
import { noId, ShapeType } from '../generated/abi.ts';
import type { EngineInstance } from '../runtime/instance.ts';
import { defineShape, type Shape } from '../shapes/shape.ts';
import type { GridSource } from '../shapes/sources.ts';
import { withSurfaceIndices } from '../shapes/surface-indices.ts';
import { outOfRange } from '../validation/checks.ts';
import { invalid, isList, outOfMemory } from '../validation/errors.ts';
import { limits } from '../validation/limits.ts';

function checkLength(call: string, name: string, value: unknown, across: number, down: number, unit: string) {
  if (!isList(value)) throw invalid(call, name, 'an array', value);
  if (value.length === across * down) return value;
  throw invalid(call, `${name}.length`, `${across * down}, as expected for ${across} x ${down} ${unit}`, value.length);
}

/** Returns a checked copy of the heights. */
export function checkHeights(call: string, value: unknown, columns: number, rows: number): Float32Array {
  const given = checkLength(call, 'heights', value, columns, rows, 'samples');
  const heights = new Float32Array(given.length);
  const range = limits.shapeCoordinate;
  for (let i = 0; i < heights.length; i++) {
    const height = given[i];
    if (!(typeof height === 'number' && Math.abs(height) <= range.max)) {
      throw outOfRange(call, `heights[${i}]`, height, range);
    }
    heights[i] = height;
  }
  return heights;
}

/** Returns a checked copy of the holes, one for each of the cells between `columns` by `rows` samples. */
export function checkHoles(call: string, value: unknown, columns: number, rows: number): Uint8Array | undefined {
  if (value === undefined) return undefined;
  const given = checkLength(call, 'holes', value, columns - 1, rows - 1, 'cells');
  const holes = new Uint8Array(given.length);
  for (let i = 0; i < holes.length; i++) holes[i] = given[i] ? 1 : 0;
  return holes;
}

export function heightRangeOf(heights: Float32Array): { lowest: number; highest: number } {
  let lowest = Infinity;
  let highest = -Infinity;
  for (let i = 0; i < heights.length; i++) {
    const height = heights[i];
    if (height < lowest) lowest = height;
    if (height > highest) highest = height;
  }
  return { lowest, highest };
}

/** Copies a grid into the engine's memory while `use` runs, and passes the addresses. `holesAt` is 0 with no holes. */
export function withGrid<T>(
  { memory }: EngineInstance,
  call: string,
  { heights, holes }: { heights: Float32Array; holes: Uint8Array | undefined },
  use: (heightsAt: number, holesAt: number) => T,
): T {
  return memory.borrow(call, heights.byteLength + (holes?.length ?? 0), (address) => {
    const holesAt = address + heights.byteLength;
    memory.f32.set(heights, address / 4);
    if (holes) memory.u8.set(holes, holesAt);
    return use(address, holes ? holesAt : 0);
  });
}

/** Makes a heightfield of a grid that has been checked. */
export function gridShape(grid: GridSource): Shape {
  const { columns, rows, width, depth, thickness, surfaceIndices } = grid;
  const { lowest, highest } = heightRangeOf(grid.heights);
  return defineShape({
    kind: 'heightfield',
    type: ShapeType.mesh,
    size: [1, 1, 1],
    extent: [width, highest - lowest, depth],
    maxCoordinate: Math.max(width / 2, depth / 2, highest, -lowest),
    surfaceIndices,
    gridSource: grid,
    compile(core, call) {
      const id = withGrid(core, call, grid, (heights, holes) =>
        core.wasm.geometryAddHeightfield(columns, rows, width, depth, thickness, heights, holes),
      );
      if (id === noId) throw outOfMemory(call);
      return withSurfaceIndices(core, call, id, surfaceIndices);
    },
  });
}

/** Returns a copy of a collider's grid, with every edit that `setHeights` has made. */
export function editedGrid({ wasm, memory }: EngineInstance, call: string, colliderIndex: number, grid: GridSource) {
  const { length, byteLength } = grid.heights;
  const cellCount = (grid.columns - 1) * (grid.rows - 1);
  return memory.borrow(call, byteLength + length, (address) => {
    wasm.geometryReadHeights(wasm.colliderGeometry(colliderIndex), address, address + byteLength);
    const heights = memory.f32.slice(address / 4, address / 4 + length);
    return { ...grid, heights, holes: memory.u8.slice(address + byteLength, address + byteLength + cellCount) };
  });
}
