// A spec is a collider's options, checked and with the defaults filled in. It is immutable, so many colliders can share
// one.

import { CombineRule, ShapeType } from '../generated/abi.ts';
import type { EngineInstance } from '../runtime/instance.ts';
import { checkShape, definitionOf, hasVolume, type Shape } from '../shapes/shape.ts';
import {
  checkBoolean,
  checkChoice,
  checkNumber,
  checkQuat,
  checkScale,
  checkVec3,
  outOfRange,
  type Quadruple,
  type Triple,
} from '../validation/checks.ts';
import { EngineError } from '../validation/errors.ts';
import { limits } from '../validation/limits.ts';
import { identity, one, zero } from '../validation/vectors.ts';
import { type ExtrasSpec, extrasChecks, noExtras, waterDensityIn } from './collider-extras.ts';
import type { Combine } from './collider-options.ts';
import { checkLayers, defaultGroups, noLayers } from './layers.ts';

export interface ColliderSpec extends ExtrasSpec {
  readonly shape: Shape;
  readonly offset: Triple;
  readonly rotation: Quadruple;
  readonly scale: Triple;
  readonly density: number;
  readonly friction: number;
  readonly restitution: number;
  /** If this is undefined, the default for the shape applies. */
  readonly rollingResistance: number | undefined;
  readonly frictionCombine: Combine | undefined;
  readonly restitutionCombine: Combine | undefined;
  readonly sensor: boolean;
  readonly groups: readonly string[];
  readonly collidesWith: readonly string[] | undefined;
  readonly ignores: readonly string[];
}

export const combineRules = {
  average: CombineRule.average,
  min: CombineRule.minimum,
  max: CombineRule.maximum,
  multiply: CombineRule.multiply,
  'geometric-mean': CombineRule.geometricMean,
} satisfies Record<Combine, number>;

/** A table with one check for each key of a spec. */
export type Checks<Spec> = {
  [Key in keyof Spec]: (call: string, name: string, value: unknown, core: EngineInstance) => Spec[Key];
};

const checkCombine = (call: string, name: string, value: unknown): Combine | undefined =>
  value === undefined ? undefined : checkChoice(call, name, value, combineRules);

export const colliderChecks: Checks<Omit<ColliderSpec, 'toColliderFrame'>> = {
  shape: checkShape,
  offset: (call, name, value, core) => checkVec3(call, name, value, core.limits.offset),
  rotation: checkQuat,
  scale: checkScale,
  density: (call, name, value, core) => checkNumber(call, name, value, core.limits.density),
  friction: (call, name, value) => checkNumber(call, name, value, limits.friction),
  restitution: (call, name, value) => checkNumber(call, name, value, limits.restitution),
  rollingResistance: (call, name, value) => checkNumber(call, name, value, limits.rollingResistance),
  frictionCombine: checkCombine,
  restitutionCombine: checkCombine,
  sensor: checkBoolean,
  groups: checkLayers,
  collidesWith: (call, name, value) => (value === undefined ? undefined : checkLayers(call, name, value)),
  ignores: checkLayers,
  ...extrasChecks,
};

export const colliderKeys: ReadonlySet<string> = new Set(Object.keys(colliderChecks));

/**
 * A ball or a wheel rolls down a slope of 0.6 degrees, and one that rolls at 1 m/s stops in 15 seconds. Capsules and cones
 * mostly stand for things that are not made to roll, such as limbs and logs, so they stop sooner.
 */
const defaultRollingResistances: Readonly<Record<number, number>> = {
  [ShapeType.sphere]: 0.01,
  [ShapeType.cylinder]: 0.01,
  [ShapeType.capsule]: 0.03,
  [ShapeType.cone]: 0.03,
};

export function rollingResistanceOf({ rollingResistance, shape }: ColliderSpec): number {
  return rollingResistance ?? defaultRollingResistances[definitionOf(shape).type] ?? 0;
}

/** A spec that is still being made. */
export type Draft<Spec> = { -readonly [Key in keyof Spec]: Spec[Key] };

/** Returns a copy that may be changed before it is shared. `copyOfBody()` says why the fields are written out. */
export function copyOfCollider(spec: ColliderSpec): Draft<ColliderSpec> {
  return {
    shape: spec.shape,
    offset: spec.offset,
    rotation: spec.rotation,
    scale: spec.scale,
    density: spec.density,
    friction: spec.friction,
    restitution: spec.restitution,
    rollingResistance: spec.rollingResistance,
    frictionCombine: spec.frictionCombine,
    restitutionCombine: spec.restitutionCombine,
    sensor: spec.sensor,
    groups: spec.groups,
    collidesWith: spec.collidesWith,
    ignores: spec.ignores,
    surfaceVelocity: spec.surfaceVelocity,
    oneWay: spec.oneWay,
    water: spec.water,
    surfaces: spec.surfaces,
    toColliderFrame: spec.toColliderFrame,
  };
}

const defaults: ColliderSpec = {
  shape: undefined as never,
  offset: zero,
  rotation: identity,
  scale: one,
  density: Number.NaN,
  friction: 0.5,
  restitution: 0,
  rollingResistance: undefined,
  frictionCombine: undefined,
  restitutionCombine: undefined,
  sensor: false,
  groups: defaultGroups,
  collidesWith: undefined,
  ignores: noLayers,
  ...noExtras,
};

/** Returns a new spec with every default. The caller must fill in its shape. */
export function defaultCollider(core: EngineInstance): ColliderSpec {
  const spec = copyOfCollider(defaults);
  spec.density = waterDensityIn(core);
  return spec;
}

/** Checks each of `options` that has a check and is not undefined, and stores the result in `spec`. */
export function parseInto<Spec>(
  spec: Spec,
  checks: Partial<Checks<Spec>>,
  core: EngineInstance,
  call: string,
  options: object,
  prefix = '',
): Spec {
  for (const name in options) {
    const key = name as keyof Spec;
    const check = checks[key];
    if (!check) continue;
    const value = (options as Record<string, unknown>)[name];
    if (value !== undefined) spec[key] = check(call, prefix + name, value, core);
  }
  return spec;
}

/** Returns the spec with the form of its shape that suits a body of this type. Mass, sensing and water need a volume. */
export function inFormFor(type: string, spec: ColliderSpec): ColliderSpec {
  const shape =
    definitionOf(spec.shape).formFor?.(type === 'dynamic' || spec.sensor || spec.water !== undefined) ?? spec.shape;
  return shape === spec.shape ? spec : { ...spec, shape };
}

/** The properties of a body that decide whether a collider is valid on it. */
export interface ColliderBody {
  readonly type: string;
  /** This is undefined if the mass is computed from the colliders. */
  readonly mass: number | undefined;
}

/** Checks that a collider's shape, size and mass are valid on a body whose scale is at `scale[at]`. */
export function checkColliderOnBody(
  core: EngineInstance,
  call: string,
  collider: ColliderSpec,
  body: ColliderBody,
  scale: ArrayLike<number>,
  at = 0,
): void {
  const shape = definitionOf(collider.shape);
  if (body.type === 'dynamic' && !hasVolume(shape)) {
    const otherwise =
      shape.kind === 'triangleMesh' ? ', or make a concave prop with convexParts() from @engine/bvh' : '';
    const message = `${call}: a dynamic body cannot have a ${shape.kind} shape. Give it the type 'static' or 'kinematic'${otherwise}.`;
    throw new EngineError('invalid-argument', message);
  }
  if (collider.water && shape.type === ShapeType.mesh) {
    const message = `${call}: a ${shape.kind} shape has no inside for water to fill. Use a box, a convex hull or a plane.`;
    throw new EngineError('invalid-argument', message);
  }
  const { extent, maxCoordinate = 0 } = shape;
  if (!extent) return;

  let longest = 0;
  let farthest = 0;
  let volume = 1;
  for (let axis = 0; axis < 3; axis++) {
    const factor = Math.abs(collider.scale[axis] * scale[at + axis]);
    longest = Math.max(longest, extent[axis] * factor);
    farthest = Math.max(farthest, maxCoordinate * factor, Math.abs(collider.offset[axis] * scale[at + axis]));
  }
  for (let axis = 0; axis < 3; axis++) {
    volume *= Math.max(extent[axis] * Math.abs(collider.scale[axis] * scale[at + axis]), longest * flatThickness);
  }
  const { size, coordinate } = core.limits;
  if (longest < size.min || longest > size.max)
    throw outOfRange(call, `the ${shape.kind}'s scaled size`, longest, size);
  if (farthest > coordinate.max) throw outOfRange(call, `the ${shape.kind}'s scaled offset`, farthest, coordinate);

  if (body.type !== 'dynamic' || body.mass !== undefined || collider.density === 0) return;
  const mass = volume * collider.density;
  if (mass < limits.mass.min || mass > limits.mass.max) {
    throw outOfRange(call, `the ${shape.kind}'s mass, from its size and density,`, mass, limits.mass);
  }
}

/**
 * A flat hull has no extent along one axis, yet it has mass. The mass check takes it to be this fraction of its length
 * thick.
 */
const flatThickness = 1e-4;
