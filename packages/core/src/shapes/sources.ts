// What shapes are made from. A shape keeps its source, which has been checked and never changes, so that each world can
// compile it and a save can describe it.

export interface MeshSource {
  readonly positions: Float32Array;
  readonly indices: Uint32Array;
  /** The `faceIndex` that three.js's Raycaster gives the first triangle. 0 by default. */
  readonly firstFace?: number;
  /** One for each triangle. */
  readonly surfaceIndices?: Uint16Array;
}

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
