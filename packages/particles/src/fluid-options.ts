// From a material in physical units to the coefficients of the method, by sums over particles at rest on a lattice.
import {
  type Core,
  checkChoice,
  checkInteger,
  checkNumber,
  checkOptions,
  earthGravity,
  FluidLayout,
  limits,
  range,
  SkinLayout,
  SystemLayout,
} from '@engine/core/internal';
import { maxParticles, type SystemOptions, systemKeys, Words } from './system.ts';

/** A fluid. The defaults are its material's, and follow the world's `unitsPerMetre`. */
export interface FluidOptions extends SystemOptions {
  /** Between particles at rest, from 1 mm to 100 m. Each stands for a cube of this side. */
  spacing: number;
  /** 'water' by default. */
  material?: 'water' | 'honey' | 'jelly';
  /** The most particles that it holds, up to 1,000,000. 100,000 by default. */
  capacity?: number;
  /** In kg/m³. */
  density?: number;
  /** In Pa·s. */
  viscosity?: number;
  /** Young's modulus of the springs between particles, in pascals. With 0 there are none. */
  elasticity?: number;
  /** How fast a spring takes on the length that it is forced to, per second. With 0 a shape is kept for good. */
  plasticity?: number;
  /** The share of its length by which a spring can change before it yields. 0.1 by default. */
  yieldRatio?: number;
  /** The pull of a surface on the particles next to it, over their weight on Earth. */
  stickiness?: number;
  /** Combined with a collider's by the geometric mean. */
  friction?: number;
  /** Keeps it in the plane along these axes that its first particle is in. */
  plane?: 'xy' | 'xz' | 'yz';
  /** Of a fluid in a plane: the thickness of the slab that it stands for, which bodies feel. `spacing` by default. */
  thickness?: number;
  /** From 1 to 256. By default, as many as keep it from being compressed by more than a few per cent. */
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
 * They look the same at any spacing s, since viscosity is in units of density √(g s³), and elasticity of density g s.
 * `tension` is the height of fluid, in spacings, whose weight the particles' attraction can bear.
 */
const materials = {
  water: { density: 1000, viscosity: 0, elasticity: 0, stickiness: 0, friction: 0, tension: 0.5 },
  honey: { density: 1400, viscosity: 1.5, elasticity: 0, stickiness: 1, friction: 0, tension: 2 },
  jelly: { density: 1100, viscosity: 0.3, elasticity: 40, stickiness: 0, friction: 0.5, tension: 0.5 },
};
const planes = { xy: [1, 1, 0], xz: [1, 0, 1], yz: [0, 1, 1] };

/** In spacings. */
const [reach, bondReach, margin] = [2, 1.5, 0.35];
/** The square of the fastest wave's angle in a substep. Above 4/3 it would grow, and viscosity needs a part of that. */
const waveLimit = 0.85;
/** The mean loss of volume that more substeps are taken to prevent, and the greatest that adds to the pressure. */
const [bearableCompression, mostCompression] = [0.02, 0.2];
/** A fluid starts stiff enough for this depth, in spacings. */
const leastDepth = 3;
/** Per second. */
const mostSubstepRate = 1920;
/** The viscosity that stands for eddies smaller than a particle, in the materials' unit, and the quadratic one. */
const [eddyViscosity, quadraticViscosity] = [0.03, 0.3];
/** The most that viscosity and a spring may do in a substep, a little under what the engine holds them to. */
const [viscosityLimit, springLimit] = [0.15, 0.1];
/** Particles that have flowed lie more evenly than on a lattice, and count this share of its density. */
const disorder = 0.965;

/** Sums over a particle's neighbours on a lattice of unit spacing. `w` is the kernel, one less distance over reach. */
function latticeSums(dimensions: number) {
  const sums = { density: 0, nearDensity: 0, wall: 0, slope: 0, nearSlope: 0, shear: 0, bondShear: 0 };
  const depths = dimensions === 3 ? [-1, 0, 1] : [0];
  for (const [x, y, z] of [-1, 0, 1].flatMap((x) => [-1, 0, 1].flatMap((y) => depths.map((z) => [x, y, z])))) {
    const r = Math.sqrt(x * x + y * y + z * z);
    if (r === 0) continue;
    const w = 1 - r / reach;
    sums.density += w * w;
    sums.nearDensity += w * w * w;
    sums.wall += y < 0 ? w * w : 0;
    sums.slope += (w * x * x) / r;
    sums.nearSlope += (w * w * x * x) / r;
    sums.shear += (w * x * x * y * y) / (2 * r * r);
    sums.bondShear += r < bondReach ? (w * x * x * y * y) / (2 * r * r) : 0;
  }
  return sums;
}

export interface FluidSettings {
  /** In the world's units. */
  readonly spacing: number;
  readonly capacity: number;
  readonly freeAxes: readonly number[];
  readonly header: Words;
}

export function parseFluid(core: Core, call: string, options: FluidOptions): FluidSettings {
  checkOptions(call, 'options', options, keys);
  const units = core.unitsPerMetre;
  const { material: name = 'water', capacity = 100_000, plane, substeps } = options;
  const material = materials[checkChoice(call, 'material', name, materials)];
  /** An option in SI units. `scale` of the world's units make one. */
  const read = (key: keyof FluidOptions, fallback: number, least: number, most: number, scale = 1): number =>
    options[key] === undefined
      ? fallback
      : checkNumber(call, key, options[key], range(least * scale, most * scale)) / scale;

  const s = checkNumber(call, 'spacing', options.spacing, range(1e-3 * units, 100 * units)) / units;
  const density = read('density', material.density, 0.01, 1e6, 1 / (units * units * units));
  const viscosityUnit = density * s * Math.sqrt(earthGravity * s);
  const viscosity =
    read('viscosity', material.viscosity * viscosityUnit, 0, 1e9, 1 / units) + eddyViscosity * viscosityUnit;
  const elasticity = read('elasticity', material.elasticity * density * earthGravity * s, 0, 1e12, 1 / units);
  const thickness = read('thickness', s, 1e-3, 1e3, units);
  const freeAxes = plane === undefined ? [1, 1, 1] : planes[checkChoice(call, 'plane', plane, planes)];

  const sums = latticeSums(plane === undefined ? 3 : 2);
  const densityPerCompression = (2 * sums.slope) / reach;
  const stiffness = (waveLimit * s) / (densityPerCompression * sums.slope);
  const pairViscosity = viscosity / (density * s * s * sums.shear);
  const springStiffness = elasticity / (3 * density * s * s * sums.bondShear);
  const cohesion = (material.tension * earthGravity) / sums.slope;

  // Sound crosses √waveLimit spacings in a substep, and a depth d is compressed by g d / 2c² on average.
  const { timestep } = core.stepper;
  const substepsForDepth = timestep / (s * Math.sqrt(2 * bearableCompression * waveLimit));
  const most = Math.min(Math.ceil(mostSubstepRate * timestep), limits.substeps.max);
  const wanted = Math.max(
    substepsForDepth * Math.sqrt(earthGravity * leastDepth * s),
    Math.min((pairViscosity * timestep) / viscosityLimit, most / 2),
    timestep * Math.sqrt(springStiffness / springLimit),
  );
  const least =
    substeps === undefined
      ? Math.min(Math.ceil(wanted), most)
      : checkInteger(call, 'substeps', substeps, limits.substeps);

  const header = new Words(SystemLayout.stride);
  header.ints[SystemLayout.isFluid] = 1;
  header.ints[SystemLayout.substeps] = header.ints[SystemLayout.leastSubsteps] = least;
  header.ints[SystemLayout.mostSubsteps] = substeps ?? most;
  header.ints[SystemLayout.fluid + FluidLayout.capacity] = checkInteger(
    call,
    'capacity',
    capacity,
    range(1, maxParticles),
  );
  header.setFloats(SystemLayout, 0, { freeAxes });
  header.setFloats(SkinLayout, SystemLayout.skin, {
    radius: s / 2,
    margin: margin * s,
    friction: read('friction', material.friction, 0, limits.friction.max),
    range: (reach - 1) * s,
    wallDensity: sums.wall,
    wallPush: (3 * sums.wall * reach) / (2 * (reach - 1)),
    // With no slip, the speed falls to nothing over half a spacing.
    grip: (2 * viscosity) / (density * s * s),
    // The paper's pull is greatest at half its range, where it is a quarter of this.
    stickiness: 4 * earthGravity * read('stickiness', material.stickiness, 0, 1e3),
  });
  header.setFloats(FluidLayout, SystemLayout.fluid, {
    inverseMass: 1 / (density * s * s * (plane === undefined ? s : thickness)),
    reach: reach * s,
    restDensity: (elasticity > 0 ? 1 : disorder) * sums.density,
    stiffness,
    mostPressure: stiffness * densityPerCompression * mostCompression,
    bearablePressure: stiffness * densityPerCompression * bearableCompression,
    substepsForDepth,
    // At rest, near pressure and tension balance.
    nearStiffness: (cohesion * sums.slope) / (sums.nearDensity * sums.nearSlope),
    cohesion,
    viscosity: pairViscosity,
    quadraticViscosity: quadraticViscosity / s,
    springStiffness,
    plasticity: read('plasticity', 0, 0, 1e6),
    yieldRatio: read('yieldRatio', 0.1, 0, 1),
    bondReach: bondReach * s,
  });
  return { spacing: options.spacing, capacity, freeAxes, header };
}
