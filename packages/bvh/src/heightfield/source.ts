import type { Shape } from '@engine/core';

/** The grid that a heightfield shape was made from. It has been checked, and never changes. */
export interface GridSource {
  readonly columns: number;
  readonly rows: number;
  readonly width: number;
  readonly depth: number;
  /** May be Infinity. */
  readonly thickness: number;
  readonly heights: Float32Array;
  /** 1 for each cell that is a hole. */
  readonly holes: Uint8Array | undefined;
  /** One for each cell. */
  readonly surfaceIndices: Uint16Array | undefined;
}

export const gridSources = new WeakMap<Shape, GridSource>();
