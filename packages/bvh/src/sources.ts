// What a mesh or a heightfield was made from. It has been checked, and nobody changes it.
import type { Shape } from '@engine/core';

export interface MeshSource {
  readonly positions: Float32Array;
  readonly indices: Uint32Array;
  /** The number that three.js's Raycaster gives the first triangle. 0 by default. */
  readonly firstFace?: number;
}

export interface GridSource {
  readonly columns: number;
  readonly rows: number;
  readonly width: number;
  readonly depth: number;
  /** May be Infinity. */
  readonly thickness: number;
  readonly heights: Float32Array;
  /** 1 for each cell that is open. */
  readonly holes: Uint8Array | undefined;
}

export const meshSources = new WeakMap<Shape, MeshSource>();
export const gridSources = new WeakMap<Shape, GridSource>();
