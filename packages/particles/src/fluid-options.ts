import {
  type Core,
  checkChoice,
  checkInteger,
  checkNumber,
  checkOptions,
  earthGravity,
  FluidRecord,
  limits,
  maxParticles,
  range,
} from '@engine/core/internal';
import { parseSystem, type SystemOptions, systemKeys } from './system.ts';

/** The options of a fluid. The defaults are its material's, and follow the world's `unitsPerMetre`. */
export interface FluidOptions extends SystemOptions {
  /** The distance between particles at rest, from 1 mm to 100 m. Each particle stands for a cube of this side. */
  spacing: number;
  /** The preset that gives the other options their defaults. 'water' by default. */
  material?: 'water' | 'honey' | 'jelly';
  /** The most particles that it holds, up to 1,000,000. 100,000 by default. */
  capacity?: number;
  /** The density, in kg/m³. */
  density?: number;
  /** The dynamic viscosity, in Pa·s. */
  viscosity?: number;
  /** Young's modulus of the springs between particles, in pascals. With 0 there are none. */
  elasticity?: number;
  /** How fast a spring takes on the length that it is forced to, per second. With 0 a shape is kept for good. */
  plasticity?: number;
  /** The share of its length by which a spring can change before it yields. 0.1 by default. */
  yieldRatio?: number;
  /** The pull of a surface on the particles next to it, over their weight on Earth. */
  stickiness?: number;
  /** The coefficient of friction, which is combined with a collider's by the geometric mean. */
  friction?: number;
  /** Keeps the fluid in the plane along these axes that passes through its first particle. */
  plane?: 'xy' | 'xz' | 'yz';
  /** The thickness of the slab that a fluid in a plane stands for, which sets its mass. `spacing` by default. */
  thickness?: number;
  /** The substeps in a step, from 1 to 256. By default there are as many as keep the compression to a few per cent. */
  substeps?: number;
}

const keys: ReadonlySet<string> = new Set<keyof FluidOptions>([
  'spacing',
  'material',
  'capacity',
  'density',
  'viscosity',
  'elasticity',
  'plasticity',
  'yieldRatio',
  'stickiness',
  'friction',
  'plane',
  'thickness',
  'substeps',
  ...systemKeys,
]);

/**
 * The materials look the same at any spacing s, because their viscosity is in units of density √(g s³), and their
 * elasticity in units of density g s. `tension` is as in native/particles/material.h.
 */
const materials = {
  water: { density: 1000, viscosity: 0, elasticity: 0, stickiness: 0, friction: 0, tension: 0.5 },
  honey: { density: 1400, viscosity: 1.5, elasticity: 0, stickiness: 1, friction: 0, tension: 2 },
  jelly: { density: 1100, viscosity: 0.3, elasticity: 40, stickiness: 0, friction: 0.5, tension: 0.5 },
};
const planes = { xy: [1, 1, 0], xz: [1, 0, 1], yz: [0, 1, 1] };

export interface FluidSettings {
  /** The spacing, in the world's units. */
  readonly spacing: number;
  readonly capacity: number;
  readonly freeAxes: readonly number[];
  /** A FluidRecord. */
  readonly record: Float64Array;
}

export function parseFluid(core: Core, call: string, options: FluidOptions): FluidSettings {
  checkOptions(call, 'options', options, keys);
  const units = core.unitsPerMetre;
  const { material: name = 'water', capacity = 100_000, plane } = options;
  const material = materials[checkChoice(call, 'material', name, materials)];
  /** Checks an option, and returns it in SI units. One SI unit is `scale` of the world's units. */
  const read = (key: keyof FluidOptions, fallback: number, least: number, most: number, scale = 1): number =>
    options[key] === undefined
      ? fallback
      : checkNumber(call, key, options[key], range(least * scale, most * scale)) / scale;

  const s = checkNumber(call, 'spacing', options.spacing, range(1e-3 * units, 100 * units)) / units;
  const density = read('density', material.density, 0.01, 1e6, 1 / (units * units * units));
  const viscosityUnit = density * s * Math.sqrt(earthGravity * s);
  const elasticity = material.elasticity * density * earthGravity * s;
  const freeAxes = plane === undefined ? [1, 1, 1] : planes[checkChoice(call, 'plane', plane, planes)];
  const friction = read('friction', material.friction, 0, limits.friction.max);

  const record = new Float64Array(FluidRecord.stride);
  record.set(parseSystem(core, call, options, friction), FluidRecord.system);
  record.set(freeAxes, FluidRecord.freeAxes);
  record[FluidRecord.spacing] = s;
  record[FluidRecord.capacity] = checkInteger(call, 'capacity', capacity, range(1, maxParticles));
  record[FluidRecord.thickness] = read('thickness', s, 1e-3, 1e3, units);
  record[FluidRecord.density] = density;
  record[FluidRecord.viscosity] = read('viscosity', material.viscosity * viscosityUnit, 0, 1e9, 1 / units);
  record[FluidRecord.elasticity] = read('elasticity', elasticity, 0, 1e12, 1 / units);
  record[FluidRecord.plasticity] = read('plasticity', 0, 0, 1e6);
  record[FluidRecord.yieldRatio] = read('yieldRatio', 0.1, 0, 1);
  record[FluidRecord.tension] = material.tension;
  record[FluidRecord.stickiness] = read('stickiness', material.stickiness, 0, 1e3);
  return { spacing: options.spacing, capacity, freeAxes, record };
}

/** Returns the settings of a fluid that was loaded. */
export const settingsOf = (core: Core, record: Float64Array): FluidSettings => ({
  spacing: record[FluidRecord.spacing] * core.unitsPerMetre,
  capacity: record[FluidRecord.capacity],
  freeAxes: Array.from(record.subarray(FluidRecord.freeAxes, FluidRecord.freeAxes + 3)),
  record,
});
