import type { Vec3 } from '@engine/core';
import { ClothRecord, type Core, checkBoolean, checkNumber, limits, range } from '@engine/core/internal';
import { parseSystem, type SystemOptions, systemKeys } from './system.ts';

/** The options of a cloth or a rope. The defaults follow the world's `unitsPerMetre`. */
export interface ClothOptions extends SystemOptions {
  /** The vertices that stay where they are. */
  pinned?: ArrayLike<number>;
  /** How far its vertices stay from other things. 0.02 m by default. */
  thickness?: number;
  /** The total mass, in kg. By default 0.3 for each square metre of cloth, and 0.1 for each metre of rope. */
  mass?: number;
  /**
   * For cloth, the N/m of each edge. For rope, the newtons that double its length. Infinity by default, and only then
   * is it held to its length by long-range attachments.
   */
  stretchStiffness?: number;
  /** The stiffness of the springs across each fold, in N/m. 1 by default. */
  bendStiffness?: number;
  /** The coefficient of friction, which is combined with a collider's by the geometric mean. 0.5 by default. */
  friction?: number;
  /** The share of its flutter that it loses in a second. It does not slow the cloth as a whole. 1 by default. */
  damping?: number;
  /** The velocity of the air, in m/s. Without it there is no air, and with `[0, 0, 0]` cloth drifts down. */
  wind?: Vec3;
  /** Whether its vertices keep each other about an edge apart. False by default. */
  selfCollision?: boolean;
  /**
   * The substeps in a step, from 1 to 256. By default there are 480 a second, and up to eight times as many while the
   * cloth bears a heavy body.
   */
  substeps?: number;
}

export const clothKeys: ReadonlySet<string> = new Set<keyof ClothOptions>([
  'pinned',
  'thickness',
  'mass',
  'stretchStiffness',
  'bendStiffness',
  'friction',
  'damping',
  'wind',
  'selfCollision',
  'substeps',
  ...systemKeys,
]);

/** The default thickness, in metres. */
const defaultThickness = 0.02;

/** Checks the options that describe the material, and returns them as a ClothRecord. */
export function parseCloth(core: Core, call: string, options: ClothOptions, isRope: boolean): Float64Array {
  const units = core.unitsPerMetre;
  const {
    thickness = defaultThickness * units,
    mass,
    stretchStiffness = Infinity,
    bendStiffness = 1,
    friction = 0.5,
    damping = 1,
    selfCollision = false,
  } = options;
  const record = new Float64Array(ClothRecord.stride);
  record[ClothRecord.isRope] = Number(isRope);
  record[ClothRecord.thickness] = checkNumber(call, 'thickness', thickness, range(1e-4 * units, 100 * units)) / units;
  record[ClothRecord.mass] = mass === undefined ? 0 : checkNumber(call, 'mass', mass, limits.mass);
  record[ClothRecord.stretchStiffness] =
    checkNumber(call, 'stretchStiffness', stretchStiffness, range(1e-6, Infinity)) / (isRope ? units : 1);
  record[ClothRecord.bendStiffness] = checkNumber(call, 'bendStiffness', bendStiffness, limits.nonNegative);
  record[ClothRecord.damping] = checkNumber(call, 'damping', damping, limits.damping);
  record[ClothRecord.selfCollision] = Number(checkBoolean(call, 'selfCollision', selfCollision));
  checkNumber(call, 'friction', friction, limits.friction);
  record.set(parseSystem(core, call, options, friction), ClothRecord.system);
  return record;
}
