import type { Vec3 } from '@engine/core';
import {
  ClothLayout,
  type Core,
  checkBoolean,
  checkInteger,
  checkNumber,
  checkVec3,
  limits,
  range,
  SkinLayout,
  SystemLayout,
} from '@engine/core/internal';
import type { Fabric } from './fabric.ts';
import { type SystemOptions, systemKeys, Words } from './system.ts';

/** A cloth or a rope. The defaults follow the world's `unitsPerMetre`. */
export interface ClothOptions extends SystemOptions {
  /** The vertices that stay where they are. */
  pinned?: ArrayLike<number>;
  /** How far its vertices stay from other things. 0.02 m by default. */
  thickness?: number;
  /** Of the whole, in kg. By default 0.3 for a square metre of cloth, and 0.1 for a metre of rope. */
  mass?: number;
  /**
   * For cloth, the N/m of each edge. For rope, the newtons that double its length. Infinity by default, and only then is
   * it held to its length by long-range attachments.
   */
  stretchStiffness?: number;
  /** In N/m, of the springs across each fold. 1 by default. */
  bendStiffness?: number;
  /** Combined with a collider's by the geometric mean. 0.5 by default. */
  friction?: number;
  /** The share of its flutter that it loses in a second. It does not slow the cloth as a whole. 1 by default. */
  damping?: number;
  /** The velocity of the air, in m/s. Without it there is no air, and with `[0, 0, 0]` cloth drifts down. */
  wind?: Vec3;
  /** Whether its vertices keep each other about an edge apart. False by default. */
  selfCollision?: boolean;
  /** From 1 to 256. By default 480 a second, and up to eight times as many while it bears a heavy body. */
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

/** In SI units. */
export interface ClothSettings {
  readonly mass: number;
  readonly stretchStiffness: number;
  readonly bendStiffness: number;
  readonly selfCollision: boolean;
  /** ClothLayout's `faceDrag` and `skinDrag`, which are next to each other, for when there is air. */
  readonly drag: readonly number[];
  readonly header: Words;
}

const defaults = { thickness: 0.02, sheetDensity: 0.3, ropeDensity: 0.1, bendStiffness: 1, substepRate: 480 };
/** How many times its least substeps a cloth may take. */
const reserve = 8;
/** In newtons for each kg of its own: about five times its weight stretches it by a few per cent. */
const bearableLoad = 50;
/** Half the density of air times the drag coefficient, in kg/m³: of a plate, and of the friction along one that flaps. */
const [faceDrag, skinDrag] = [0.7, 0.04];
/** In metres. Planes that last for less than this are found again too often. */
const leastMargin = 0.005;

export function parseCloth(core: Core, call: string, options: ClothOptions, fabric: Fabric): ClothSettings {
  const units = core.unitsPerMetre;
  const {
    thickness = defaults.thickness * units,
    mass = Math.max(fabric.measure * (fabric.isRope ? defaults.ropeDensity : defaults.sheetDensity), limits.mass.min),
    stretchStiffness = Infinity,
    bendStiffness = defaults.bendStiffness,
    friction = 0.5,
    damping = 1,
    selfCollision = false,
    wind,
    substeps,
  } = options;
  const radius = checkNumber(call, 'thickness', thickness, range(1e-4 * units, 100 * units)) / units;
  checkNumber(call, 'mass', mass, limits.mass);
  checkNumber(call, 'stretchStiffness', stretchStiffness, range(1e-6, Infinity));
  checkNumber(call, 'bendStiffness', bendStiffness, limits.nonNegative);
  checkBoolean(call, 'selfCollision', selfCollision);
  const least =
    substeps === undefined
      ? Math.ceil(defaults.substepRate * core.stepper.timestep - 1e-3)
      : checkInteger(call, 'substeps', substeps, limits.substeps);

  const header = new Words(SystemLayout.stride);
  header.doubles.set(fabric.origin, SystemLayout.origin / 2);
  header.ints[SystemLayout.count] = fabric.count;
  header.ints[SystemLayout.vertexCount] = fabric.vertices.length;
  header.ints[SystemLayout.substeps] = header.ints[SystemLayout.leastSubsteps] = Math.max(least, 1);
  header.ints[SystemLayout.mostSubsteps] = substeps ?? reserve * Math.max(least, 1);
  header.setFloats(SystemLayout, 0, { freeAxes: [1, 1, 1] });
  header.setFloats(SkinLayout, SystemLayout.skin, {
    radius,
    margin: Math.max(radius / 2, leastMargin),
    friction: checkNumber(call, 'friction', friction, limits.friction),
  });
  header.setFloats(ClothLayout, SystemLayout.cloth, {
    damping: checkNumber(call, 'damping', damping, limits.damping),
    selfDistance: selfCollision ? fabric.spacing : 0,
    bearableLoad: bearableLoad * mass,
  });
  const drag = (fabric.isRope ? [0, faceDrag * radius] : [faceDrag, skinDrag]).map(
    (each) => (each * fabric.measure) / mass,
  );
  if (wind !== undefined) {
    const velocity = checkVec3(call, 'wind', wind, core.limits.speed).map((speed) => speed / units);
    header.setFloats(ClothLayout, SystemLayout.cloth, { wind: velocity, faceDrag: drag });
  }
  return {
    mass,
    stretchStiffness: stretchStiffness / (fabric.isRope ? units : 1),
    bendStiffness,
    selfCollision,
    header,
    drag,
  };
}
