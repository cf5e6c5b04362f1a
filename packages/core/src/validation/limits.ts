// The limits on the user's arguments. They lie above any real use, and are low enough that no product of them overflows
// a float in the solver.
import { greatestAngularSpeed, maxLinearSpeed } from '../generated/abi.ts';

/** A closed interval: both ends are allowed. */
export interface Range {
  readonly min: number;
  readonly max: number;
}

export const range = (min: number, max: number): Range => ({ min, max });
const plusOrMinus = (max: number): Range => range(-max, max);

/** A speed that the engine has clamped may read a rounding error above the limit, and must be valid to write back. */
const speedMargin = 1.001;

/** The limits that are the same in every world. */
export const limits = {
  /** At about 400 bytes each, this many bodies still leave room in the 2 GB of a wasm memory. */
  bodies: 4_000_000,
  joints: 2_000_000,
  collidersPerBody: 100_000,
  layers: 64,
  /** The number of points in a hull or a mesh. */
  points: 30_000_000,
  /** The engine numbers a mesh's triangles in 25 bits. */
  triangles: 2 ** 25,
  /** A surface index has 16 bits. */
  surfaces: 2 ** 16,
  /** A shape's length has no unit, since a shape belongs to no world. Its size in metres is checked when it is used. */
  shapeLength: range(1e-12, 1e12),
  shapeCoordinate: plusOrMinus(1e12),
  /** The magnitude of a scale. */
  scale: range(1e-9, 1e9),
  /** A mass in kg, from a grain of dust to a mountain. */
  mass: range(1e-9, 1e15),
  angularSpeed: plusOrMinus(greatestAngularSpeed * speedMargin),
  friction: range(0, 1e6),
  restitution: range(0, 1),
  rollingResistance: range(0, 1e3),
  damping: range(0, 1e6),
  gravityScale: plusOrMinus(1e4),
  timestep: range(1e-5, 1),
  substeps: range(1, 256),
  stepsPerFrame: range(1, 100_000),
  unitsPerMetre: range(1e-3, 1e6),
  finite: plusOrMinus(Number.MAX_VALUE),
  finiteNonNegative: range(0, Number.MAX_VALUE),
  nonNegative: range(0, Infinity),
} as const;

/**
 * Returns the limits that depend on the unit of length, for a world with `units` to the metre. The figures are in SI.
 */
export function limitsIn(units: number) {
  return {
    /** A coordinate of a position. The Earth fits, if it is centred on the origin. */
    coordinate: plusOrMinus(1e7 * units),
    /** A collider's longest side, with every scale applied. */
    size: range(1e-5 * units, 2e6 * units),
    offset: plusOrMinus(1e6 * units),
    speed: plusOrMinus(maxLinearSpeed * speedMargin * units),
    sleepSpeed: range(0, maxLinearSpeed * units),
    gravity: plusOrMinus(1e6 * units),
    density: range(0, 1e12 / units ** 3),
    waterDensity: range(1e-6 / units ** 3, 1e12 / units ** 3),
    inertia: range(1e-18 * units ** 2, 1e27 * units ** 2),
    /** A component of a force or an impulse. */
    force: plusOrMinus(1e18 * units),
    impulsePerArea: plusOrMinus(1e12 / units),
    /** A component of a torque or an angular impulse. */
    torque: plusOrMinus(1e18 * units ** 2),
  } as const;
}

export type WorldLimits = ReturnType<typeof limitsIn>;
