// A placement is the position, orientation and scale of a new body. Placements reach the engine in chunks, through
// the bulk area of the argument buffer.
import { ArgumentRecord, PlacementRecord } from '../generated/abi.ts';
import type { EngineInstance } from '../runtime/instance.ts';
import { isScale, normalizeQuat, notQuat, notScale, outOfRange } from '../validation/checks.ts';
import { putQuat, putVec3 } from '../validation/vectors.ts';
import type { BodySpec } from './body-spec.ts';
import { checkColliderOnBody } from './collider-spec.ts';

/**
 * The source of one body's placement. `place()` writes `position`, `quaternion` and `scale` at their `PlacementRecord`
 * offsets from `out[at]`, in the user's units. It may be called twice, and must not call the engine.
 */
export interface PlacementSource {
  place(out: Float64Array, at: number): void;
}

/** Bounds that hold for every placement of a batch. */
export interface PlacementRange {
  /** The largest magnitude of any coordinate of a position. */
  maxCoordinate: number;
  /** The smallest magnitude of the scale on each axis. */
  minScale: ArrayLike<number>;
  /** The largest magnitude of the scale on each axis. */
  maxScale: ArrayLike<number>;
}

/** The placements of a batch of bodies, from a source that can write many at once. */
export interface Placements {
  count: number;
  /** Writes the items from `start` up to `end` to the bulk area, as `PlacementRecord`s with unit quaternions. */
  write(start: number, end: number): void;
  /** If every placement within this range is valid, the placements are not checked one by one. */
  range?: PlacementRange;
  /** Whether the source has checked the placements itself. */
  isChecked?: boolean;
  /** The number by which an error message names each item. */
  instanceIds?: ArrayLike<number>;
  /** The most items to add at once. A source that stages another collider for each item gives 1. */
  chunkLength?: number;
  /** Gives the spec of a body when its object is made, if that is not the batch's. */
  specOf?: (bodyIndex: number) => BodySpec;
}

export const placementsPerChunk = Math.floor((ArgumentRecord.stride - ArgumentRecord.bulk) / PlacementRecord.stride);

const placementAt = (recordIndex: number): number => ArgumentRecord.bulk + recordIndex * PlacementRecord.stride;

/** Writes the placement of a lone body to the start of the bulk area. It comes from `source`, or else from the spec. */
export function writePlacement(core: EngineInstance, spec: BodySpec, source: PlacementSource | undefined): void {
  const out = core.memory.argumentBuffer;
  const at = ArgumentRecord.bulk;
  if (source) {
    source.place(out, at);
    normalizeQuat(out, at + PlacementRecord.quaternion);
    return;
  }
  putVec3(out, at + PlacementRecord.position, spec.position);
  putQuat(out, at + PlacementRecord.quaternion, spec.quaternion);
  putVec3(out, at + PlacementRecord.scale, spec.scale);
}

/**
 * Returns whether every placement within a range is valid. Size and mass grow with the scale on each axis, so it is
 * enough to check the two ends of the range.
 */
export function isRangeValid(
  core: EngineInstance,
  call: string,
  spec: BodySpec,
  { maxCoordinate, minScale, maxScale }: PlacementRange,
): boolean {
  if (!(maxCoordinate <= core.limits.coordinate.max && isScale(minScale, 0) && isScale(maxScale, 0))) return false;
  try {
    for (const collider of spec.colliders) {
      checkColliderOnBody(core, call, collider, spec, minScale);
      checkColliderOnBody(core, call, collider, spec, maxScale);
    }
    return true;
  } catch {
    return false;
  }
}

/** Checks the placement at `recordIndex` in the bulk area. An error names `instanceId`, if there is one. */
export function checkPlacement(
  core: EngineInstance,
  call: string,
  spec: BodySpec,
  recordIndex: number,
  instanceId: number | undefined,
): void {
  const numbers = core.memory.argumentBuffer;
  const position = placementAt(recordIndex) + PlacementRecord.position;
  const quaternion = placementAt(recordIndex) + PlacementRecord.quaternion;
  const scale = placementAt(recordIndex) + PlacementRecord.scale;
  const { coordinate } = core.limits;
  try {
    for (let i = position; i < position + 3; i++) {
      if (!(Math.abs(numbers[i]) <= coordinate.max)) throw outOfRange(call, 'position', numbers[i], coordinate);
    }
    if (!isScale(numbers, scale)) throw notScale(call, 'scale', numbers.subarray(scale, scale + 3));
    if (!normalizeQuat(numbers, quaternion)) {
      throw notQuat(call, 'quaternion', numbers.subarray(quaternion, quaternion + 4));
    }
    for (let i = 0; i < spec.colliders.length; i++) {
      checkColliderOnBody(core, call, spec.colliders[i], spec, numbers, scale);
    }
  } catch (error) {
    if (instanceId !== undefined) (error as Error).message += ` This is instance ${instanceId}.`;
    throw error;
  }
}
