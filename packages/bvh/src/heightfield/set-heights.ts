import type { Collider } from '@engine/core';
import {
  checkHeights,
  checkHoles,
  checkInteger,
  checkNumber,
  checkOptions,
  colliderStateOf,
  definitionOf,
  heightRangeOf,
  invalid,
  outOfMemory,
  range,
  withGrid,
} from '@engine/core/internal';

/** A rectangle of a heightfield's samples. */
export interface HeightPatch {
  /** The column of the patch's first sample. */
  column: number;
  /** The row of the patch's first sample. */
  row: number;
  /** How many samples the patch spans along x. */
  columns: number;
  /** How many samples the patch spans along z. */
  rows: number;
  /** The new heights, row by row, `columns` to a row. */
  heights: ArrayLike<number>;
  /** For each cell between those samples, row by row, whether it is a hole. By default holes are unchanged. */
  holes?: ArrayLike<boolean | number>;
}

const call = 'setHeights';
const patchKeys: ReadonlySet<string> = new Set(['column', 'row', 'columns', 'rows', 'heights', 'holes']);

/**
 * Edits a heightfield on one collider, and wakes what rests on the cells that change. The shape and its other colliders
 * keep their heights, so the first edit may copy the grid. Later edits cost in proportion to their patch.
 */
export function setHeights(collider: Collider, patch: HeightPatch): void {
  const state = colliderStateOf(call, collider);
  const grid = state && definitionOf(state.spec.shape).gridSource;
  if (!grid) throw invalid(call, 'collider', 'the collider of a heightfield', state?.spec.shape.kind ?? collider);
  checkOptions(call, 'patch', patch, patchKeys);
  const column = checkInteger(call, 'column', patch.column, range(0, grid.columns - 1));
  const row = checkInteger(call, 'row', patch.row, range(0, grid.rows - 1));
  const columns = checkInteger(call, 'columns', patch.columns, range(1, grid.columns - column));
  const rows = checkInteger(call, 'rows', patch.rows, range(1, grid.rows - row));
  const heights = checkHeights(call, patch.heights, columns, rows);
  const holes = checkHoles(call, patch.holes, columns, rows);

  const { owner, colliderIndex: index, spec } = state;
  const { core } = owner;
  const scale = spec.scale[1] * owner.body.getScale().y;
  for (const height of Object.values(heightRangeOf(heights))) {
    checkNumber(call, 'each scaled height', height * scale, core.limits.offset);
  }
  const isDone = withGrid(core, call, { heights, holes }, (heightsAt, holesAt) =>
    core.wasm.colliderSetHeights(owner.bodyIndex, index, column, row, columns, rows, heightsAt, holesAt),
  );
  if (!isDone) throw outOfMemory(call);
}
