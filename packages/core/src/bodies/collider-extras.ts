// The options that few colliders have: a conveyor's velocity, a one-way direction, water and surfaces. The engine keeps
// them apart from the collider, as a geometry that any number of colliders can share.
import { ArgumentRecord, ExtrasRecord, noId } from '../generated/abi.ts';
import type { EngineInstance } from '../runtime/instance.ts';
import type { Compilable } from '../shapes/geometries.ts';
import { checkCount, checkNumber, checkOptions, checkVec3, type Triple } from '../validation/checks.ts';
import { invalid, outOfMemory } from '../validation/errors.ts';
import { limits } from '../validation/limits.ts';
import { vec3At, type XYZ, zero } from '../validation/vectors.ts';
import type { SurfaceOptions, WaterOptions } from './collider-options.ts';

export interface WaterSpec {
  readonly density: number;
  readonly drag: number;
  readonly flow: Readonly<XYZ>;
}

export interface ExtrasSpec {
  readonly surfaceVelocity: Triple | undefined;
  readonly oneWay: Triple | undefined;
  readonly water: WaterSpec | undefined;
  readonly surfaces: readonly Readonly<SurfaceOptions>[] | undefined;
  /**
   * Takes the directions above to the collider's frame. A collider that was made for an object has this, since the user
   * gives them in the object's frame and cannot know how the collider is turned within it.
   */
  readonly toColliderFrame?: (vector: Triple) => Triple;
}

export const noExtras: ExtrasSpec = {
  surfaceVelocity: undefined,
  oneWay: undefined,
  water: undefined,
  surfaces: undefined,
};

/** Returns the density of water, in kg per cubic unit. */
export const waterDensityIn = ({ unitsPerMetre }: EngineInstance): number =>
  1000 / (unitsPerMetre * unitsPerMetre * unitsPerMetre);

const waterKeys: ReadonlySet<string> = new Set(['density', 'drag', 'flow']);
const surfaceKeys: ReadonlySet<string> = new Set(['friction', 'restitution', 'userData']);

function checkDirection(call: string, name: string, value: unknown): Triple {
  const [x, y, z] = checkVec3(call, name, value, limits.finite);
  const longest = Math.max(Math.abs(x), Math.abs(y), Math.abs(z));
  if (longest === 0) throw invalid(call, name, 'a direction, such as [0, 1, 0]', value);
  // Dividing by the longest component first keeps the squares in range.
  const [u, v, w] = [x / longest, y / longest, z / longest];
  const length = Math.sqrt(u * u + v * v + w * w);
  return [u / length, v / length, w / length];
}

function checkWater(call: string, name: string, value: unknown, core: EngineInstance): WaterSpec {
  checkOptions(call, name, value, waterKeys);
  const { density = waterDensityIn(core), drag = 1, flow = zero } = value as WaterOptions;
  return Object.freeze({
    density: checkNumber(call, `${name}.density`, density, core.limits.waterDensity),
    drag: checkNumber(call, `${name}.drag`, drag, limits.damping),
    flow: Object.freeze(vec3At(checkVec3(call, `${name}.flow`, flow, core.limits.speed), 0)),
  });
}

function checkSurfaces(call: string, name: string, value: unknown): ExtrasSpec['surfaces'] {
  if (!Array.isArray(value)) throw invalid(call, name, 'an array, such as [{ friction: 0.1 }]', value);
  checkCount(call, name, value.length, limits.surfaces);
  const surfaces = Array.from(value, (surface: SurfaceOptions, i) => {
    checkOptions(call, `${name}[${i}]`, surface, surfaceKeys);
    const copy = Object.freeze({ ...surface });
    for (const key of ['friction', 'restitution'] as const) {
      if (copy[key] !== undefined) checkNumber(call, `${name}[${i}].${key}`, copy[key], limits[key]);
    }
    return copy;
  });
  return Object.freeze(surfaces);
}

type Check<T> = (call: string, name: string, value: unknown, core: EngineInstance) => T;

const optional =
  <T>(check: Check<T>): Check<T | undefined> =>
  (call, name, value, core) =>
    value === undefined ? undefined : check(call, name, value, core);

export const extrasChecks = {
  surfaceVelocity: optional((call, name, value, core) => checkVec3(call, name, value, core.limits.speed)),
  oneWay: optional(checkDirection),
  water: optional(checkWater),
  surfaces: optional(checkSurfaces),
};

function compileExtras(core: EngineInstance, call: string, spec: ExtrasSpec): number {
  const { surfaceVelocity, oneWay, water, surfaces = [], toColliderFrame } = spec;
  const turned = (vector: Triple | undefined): ArrayLike<number> =>
    vector ? (toColliderFrame?.(vector) ?? vector) : zero;
  const { memory } = core;
  const materials = surfaces.flatMap(({ friction = -1, restitution = -1 }) => [friction, restitution]);
  const geometryIndex = memory.borrow(call, 4 * materials.length, (address) => {
    memory.f32.set(materials, address / 4);
    const out = memory.argumentBuffer;
    const at = ArgumentRecord.extras;
    out.set(turned(surfaceVelocity), at + ExtrasRecord.surfaceVelocity);
    out.set(turned(oneWay), at + ExtrasRecord.oneWay);
    out[at + ExtrasRecord.density] = water?.density ?? 0;
    out[at + ExtrasRecord.drag] = water?.drag ?? 0;
    out.set(turned(water && [water.flow.x, water.flow.y, water.flow.z]), at + ExtrasRecord.flow);
    return core.wasm.geometryAddExtras(address, surfaces.length);
  });
  if (geometryIndex === noId) throw outOfMemory(call);
  return geometryIndex;
}

/** The latest extras that had each value as their first. A spec's copies thus share one geometry. */
const latest = new WeakMap<object, Compilable & { readonly values: readonly unknown[] }>();

/** Returns what `Geometries` needs to compile a collider's extras, or undefined if it has none. */
export function extrasOf(spec: ExtrasSpec): Compilable | undefined {
  const first = spec.surfaces ?? spec.water ?? spec.oneWay ?? spec.surfaceVelocity;
  if (!first) return undefined;
  const values = [spec.water, spec.oneWay, spec.surfaceVelocity, spec.toColliderFrame];
  if (!latest.get(first)?.values.every((value, i) => value === values[i])) {
    latest.set(first, { values, compile: (core, call) => compileExtras(core, call, spec) });
  }
  return latest.get(first);
}
