import type { Matrix4, Object3D } from 'three';

/**
 * A collection of three.js objects or instances that bodies are bound to, one body to a row. The engine stores each
 * body's binding, which is a target index and a row, so a body's object can be found without a JavaScript object for
 * each body.
 */
export interface SyncTarget {
  objectAt(row: number): Object3D;
  instanceIdAt(row: number): number | undefined;
  /** Returns the body index of one of the target's objects or instances, or `noId`. */
  bodyIndexOf(object: Object3D, instanceId: number | undefined): number;
  /** Frees a row whose body has been removed. */
  unbindRow(row: number): void;
  /** Undoes the target's changes to three.js's objects. */
  release(): void;
  /** Saves the target's state, as a SnapshotParticipant does. The engine saves the bindings itself. */
  save?(spare: unknown): unknown;
  /**
   * Restores a saved state, even if the target has since been released. The next sync must then write every row that is
   * not excluded.
   */
  restore?(saved: unknown): void;
  /** Returns a ragdoll's entry in a save file. It is a method so that programs without ragdolls lack the code. */
  describeRagdoll?(nodeOf: (object: Object3D) => number): object;
}

/** A sync target that writes its bodies' transforms to three.js. */
export interface WrittenTarget extends SyncTarget {
  /** Is called before each sync, while the engine still lists the bodies whose transforms are dirty. */
  beforeSync?(): void;
  /** Writes the dirty rows, and returns the number of matrices written. */
  writeTransforms(): number;
  /** Gives the row's object or instance a scale of zero. */
  hide(row: number): void;
  /** Reads the world matrix that the row's body would need to match its object or instance. */
  readWorld(row: number, target: Matrix4): Matrix4;
}
