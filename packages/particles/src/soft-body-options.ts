import {
  type Core,
  checkInteger,
  checkNumber,
  limits,
  maxResolution,
  range,
  SoftBodyRecord,
} from '@engine/core/internal';
import { parseSystem, type SystemOptions, systemKeys } from './system.ts';

/** The options of a soft body, in the world's units. The defaults follow its `unitsPerMetre`. */
export interface SoftBodyOptions extends SystemOptions {
  /** The vertices that stay where they are. */
  pinned?: ArrayLike<number>;
  /** The total mass, in kg. By default it follows from `density`. */
  mass?: number;
  /** The density, in kg/m³. 1000 by default. */
  density?: number;
  /**
   * Young's modulus, in pascals. By default it follows the body's density and size, so that a cube sags by about 1.5%
   * on Earth. That is 294,000 for a metre of the default density.
   */
  elasticity?: number;
  /**
   * Poisson's ratio, from 0.25 to 0.499. The nearer it is to a half, the less the volume changes. By default it is 0.45,
   * or more for a body that is too soft to keep its volume with that.
   */
  poissonRatio?: number;
  /** How fast a wobble dies away, from 0 to 1, as a share of critical damping. 0.1 by default. */
  dampingRatio?: number;
  /** The coefficient of friction, which is combined with a collider's by the geometric mean. 0.5 by default. */
  friction?: number;
  /** The number of the cage's cells along the body's longest side, from 1 to 32. By default it follows the shape. */
  resolution?: number;
  /** The substeps in a step, from 1 to 256. By default there are as many as `elasticity` needs, and fewer soften it. */
  substeps?: number;
}

export const softBodyKeys: ReadonlySet<string> = new Set<keyof SoftBodyOptions>([
  'pinned',
  'mass',
  'density',
  'elasticity',
  'poissonRatio',
  'dampingRatio',
  'friction',
  'resolution',
  'substeps',
  ...systemKeys,
]);

/** Checks the options that describe the material, and returns them as a SoftBodyRecord. */
export function parseSoftBody(core: Core, call: string, options: SoftBodyOptions): Float64Array {
  const units = core.unitsPerMetre;
  const { mass, density, elasticity, poissonRatio, dampingRatio = 0.1, friction = 0.5, resolution } = options;
  /** Returns a value in SI units, of which one is `unit` in the world's. */
  const read = (name: string, value: unknown, min: number, max: number, unit: number): number =>
    checkNumber(call, name, value, range(min * unit, max * unit)) / unit;
  const record = new Float64Array(SoftBodyRecord.stride);
  record[SoftBodyRecord.mass] = mass === undefined ? 0 : checkNumber(call, 'mass', mass, limits.mass);
  record[SoftBodyRecord.density] =
    density === undefined ? 1000 : read('density', density, 0.01, 1e6, 1 / (units * units * units));
  record[SoftBodyRecord.elasticity] =
    elasticity === undefined ? 0 : read('elasticity', elasticity, 1e-3, 1e12, 1 / units);
  record[SoftBodyRecord.poissonRatio] =
    poissonRatio === undefined ? 0 : read('poissonRatio', poissonRatio, 0.25, 0.499, 1);
  record[SoftBodyRecord.dampingRatio] = read('dampingRatio', dampingRatio, 0, 1, 1);
  record[SoftBodyRecord.resolution] =
    resolution === undefined ? 0 : checkInteger(call, 'resolution', resolution, range(1, maxResolution));
  checkNumber(call, 'friction', friction, limits.friction);
  record.set(parseSystem(core, call, options, friction), SoftBodyRecord.system);
  return record;
}
