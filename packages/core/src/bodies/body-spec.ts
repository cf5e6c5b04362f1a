// A spec is a body's options, checked and with the defaults filled in. It is immutable, so many bodies can share one.
import { ArgumentRecord, BodyRecord, ShapeType, BodyType as TypeCode } from '../generated/abi.ts';
import type { EngineInstance } from '../runtime/instance.ts';
import { checkShape, definitionOf } from '../shapes/shape.ts';
import {
  checkBoolean,
  checkChoice,
  checkCount,
  checkNumber,
  checkOptions,
  checkQuat,
  checkScale,
  checkVec3,
  type Quadruple,
  type Triple,
} from '../validation/checks.ts';
import { invalid } from '../validation/errors.ts';
import { limits } from '../validation/limits.ts';
import { identity, one, putQuat, putVec3, zero } from '../validation/vectors.ts';
import type { Axes, BodyOptions, BodyType, MassProperties } from './body-options.ts';
import type { ColliderOptions } from './collider-options.ts';
import {
  type Checks,
  type ColliderSpec,
  colliderChecks,
  colliderKeys,
  copyOfCollider,
  type Draft,
  defaultCollider,
  inFormFor,
  parseInto,
} from './collider-spec.ts';

export interface MassSpec {
  readonly mass: number | undefined;
  readonly centerOfMass: Triple | undefined;
  readonly inertia: Triple | undefined;
  readonly inertiaRotation: Quadruple | undefined;
}

/** The settings that a live body can change through `bodySetSettings`. */
export interface BodySettings {
  readonly linearDamping: number;
  readonly angularDamping: number;
  readonly gravityScale: number;
  readonly lockPosition: Axes;
  readonly lockRotation: Axes;
  readonly canSleep: boolean;
  readonly bullet: boolean;
}

/** A live body's type, mass and settings are kept up to date here. The other fields hold only its initial state. */
export interface BodySpec extends MassSpec, BodySettings {
  readonly type: BodyType;
  readonly position: Triple;
  readonly quaternion: Quadruple;
  readonly scale: Triple;
  readonly velocity: Triple;
  readonly angularVelocity: Triple;
  readonly asleep: boolean;
  readonly enabled: boolean;
  readonly userData: unknown;
  readonly colliders: readonly ColliderSpec[];
}

export const typeCodes = {
  dynamic: TypeCode.dynamic,
  static: TypeCode.staticBody,
  kinematic: TypeCode.kinematic,
} satisfies Record<BodyType, number>;

/** The index of each entry is its bit mask: x is 1, y is 2 and z is 4. */
const axesByBits: readonly Axes[] = ['', 'x', 'y', 'xy', 'z', 'xz', 'yz', 'xyz'];

function checkAxes(call: string, name: string, value: unknown): Axes {
  const sorted = typeof value === 'string' && value.length <= 3 && [...value].sort().join('');
  const axes = axesByBits.find((known) => known === sorted);
  if (axes === undefined) throw invalid(call, name, "some of the axes, such as 'x', 'xz' or 'xyz'", value);
  return axes;
}

function checkInertia(call: string, name: string, value: unknown, core: EngineInstance): Triple {
  const inertia = checkVec3(call, name, value, limits.nonNegative);
  for (const moment of inertia) if (moment !== Infinity) checkNumber(call, name, moment, core.limits.inertia);
  return inertia;
}

const massChecks: Checks<MassSpec> = {
  mass: (call, name, value) => (value === Infinity ? value : checkNumber(call, name, value, limits.mass)),
  centerOfMass: (call, name, value, core) => checkVec3(call, name, value, core.limits.offset),
  inertia: checkInertia,
  inertiaRotation: checkQuat,
};

export const bodyChecks: Checks<Omit<BodySpec, 'colliders'>> = {
  ...massChecks,
  type: (call, name, value) => checkChoice(call, name, value, typeCodes),
  position: (call, name, value, core) => checkVec3(call, name, value, core.limits.coordinate),
  quaternion: checkQuat,
  scale: checkScale,
  velocity: (call, name, value, core) => checkVec3(call, name, value, core.limits.speed),
  angularVelocity: (call, name, value) => checkVec3(call, name, value, limits.angularSpeed),
  linearDamping: (call, name, value) => checkNumber(call, name, value, limits.damping),
  angularDamping: (call, name, value) => checkNumber(call, name, value, limits.damping),
  gravityScale: (call, name, value) => checkNumber(call, name, value, limits.gravityScale),
  lockPosition: checkAxes,
  lockRotation: checkAxes,
  canSleep: checkBoolean,
  bullet: checkBoolean,
  asleep: checkBoolean,
  enabled: checkBoolean,
  userData: (_call, _name, value) => value,
};

const massKeys: ReadonlySet<string> = new Set(Object.keys(massChecks));
export const bodyKeys: ReadonlySet<string> = new Set([...Object.keys(bodyChecks), ...colliderKeys, 'colliders']);

/** Among a body's own options, `scale` belongs to the body and not to the inline collider. */
const inlineChecks = { ...colliderChecks, scale: undefined };

const computedMass: MassSpec = {
  mass: undefined,
  centerOfMass: undefined,
  inertia: undefined,
  inertiaRotation: undefined,
};

const defaultBody: BodySpec = {
  ...computedMass,
  type: 'dynamic',
  position: zero,
  quaternion: identity,
  scale: one,
  velocity: zero,
  angularVelocity: zero,
  linearDamping: 0,
  angularDamping: 0,
  gravityScale: 1,
  lockPosition: '',
  lockRotation: '',
  canSleep: true,
  bullet: false,
  asleep: false,
  enabled: true,
  userData: undefined,
  colliders: [],
};

/**
 * Returns a copy of a plain body's fields, without a vehicle's or a character's. The fields are written out because V8 gives the result of each
 * spread a hidden class of its own, and code that has met many of those is several times slower.
 */
function copyOfBody(spec: BodySpec): Draft<BodySpec> {
  return {
    mass: spec.mass,
    centerOfMass: spec.centerOfMass,
    inertia: spec.inertia,
    inertiaRotation: spec.inertiaRotation,
    type: spec.type,
    position: spec.position,
    quaternion: spec.quaternion,
    scale: spec.scale,
    velocity: spec.velocity,
    angularVelocity: spec.angularVelocity,
    linearDamping: spec.linearDamping,
    angularDamping: spec.angularDamping,
    gravityScale: spec.gravityScale,
    lockPosition: spec.lockPosition,
    lockRotation: spec.lockRotation,
    canSleep: spec.canSleep,
    bullet: spec.bullet,
    asleep: spec.asleep,
    enabled: spec.enabled,
    userData: spec.userData,
    colliders: spec.colliders,
  };
}

function checkInertiaRotation(call: string, { inertia, inertiaRotation }: MassSpec): void {
  if (inertiaRotation && !inertia) throw invalid(call, 'inertia', 'given along with inertiaRotation', inertia);
}

export function parseMass(core: EngineInstance, call: string, properties: MassProperties): MassSpec {
  checkOptions(call, 'properties', properties, massKeys);
  const spec = parseInto({ ...computedMass }, massChecks, core, call, properties);
  checkInertiaRotation(call, spec);
  return spec;
}

export function checkColliderCount(call: string, count: number): void {
  checkCount(call, "a body's colliders", count, limits.collidersPerBody);
}

/** Checks a collider's options and returns its spec. Error messages refer to `options` as `name`. */
export function parseCollider(
  core: EngineInstance,
  call: string,
  name: string,
  options: ColliderOptions,
  defaults = defaultCollider(core),
): ColliderSpec {
  checkOptions(call, name, options, colliderKeys);
  const shape = checkShape(call, `${name}.shape`, options.shape);
  const unplaced = copyOfCollider(defaults);
  unplaced.shape = shape;
  unplaced.offset = zero;
  unplaced.rotation = identity;
  return parseInto<ColliderSpec>(unplaced, colliderChecks, core, call, options, `${name}.`);
}

function parseColliders(core: EngineInstance, call: string, options: BodyOptions): ColliderSpec[] {
  const inline = parseInto(defaultCollider(core), inlineChecks, core, call, options);
  const { shape, offset, rotation, colliders } = options;
  if (shape && colliders === undefined) return [inline];
  const listed = colliders === undefined ? [] : colliders;
  if (!Array.isArray(listed)) throw invalid(call, 'colliders', 'an array', listed);
  if (!shape && (offset || rotation)) throw invalid(call, 'shape', 'given along with offset or rotation', shape);
  checkColliderCount(call, listed.length + (shape ? 1 : 0));

  const specs = shape ? [inline] : [];
  for (let i = 0; i < listed.length; i++) {
    specs.push(parseCollider(core, call, `colliders[${i}]`, listed[i], inline));
  }
  return specs;
}

/**
 * Checks a body's options once, for any number of bodies, and changes nothing in the world. `keys` lists the options
 * that the call accepts. Those that are not body options are ignored.
 */
export function parseBody(core: EngineInstance, call: string, options: BodyOptions, keys = bodyKeys): BodySpec {
  checkOptions(call, 'options', options, keys);
  const colliders = parseColliders(core, call, options);
  const spec = copyOfBody(defaultBody);
  spec.colliders = colliders;
  for (let i = 0; i < colliders.length; i++) {
    if (definitionOf(colliders[i].shape).type === ShapeType.plane) spec.type = 'static';
  }
  parseInto<BodySpec>(spec, bodyChecks, core, call, options);
  checkInertiaRotation(call, spec);
  for (let i = 0; i < colliders.length; i++) colliders[i] = inFormFor(spec.type, colliders[i]);
  return spec;
}

/** Writes a spec to the argument buffer's BodyRecord. */
export function writeBody(core: EngineInstance, spec: BodySpec): void {
  const out = core.memory.argumentBuffer;
  const at = ArgumentRecord.body;
  out[at + BodyRecord.type] = typeCodes[spec.type];
  putVec3(out, at + BodyRecord.velocity, spec.velocity);
  putVec3(out, at + BodyRecord.angularVelocity, spec.angularVelocity);
  out[at + BodyRecord.asleep] = spec.asleep ? 1 : 0;
  out[at + BodyRecord.enabled] = spec.enabled ? 1 : 0;

  out[at + BodyRecord.massGiven] = spec.mass !== undefined ? 1 : 0;
  out[at + BodyRecord.centerGiven] = spec.centerOfMass !== undefined ? 1 : 0;
  out[at + BodyRecord.inertiaGiven] = spec.inertia !== undefined ? 1 : 0;
  out[at + BodyRecord.mass] = spec.mass ?? 1;
  putVec3(out, at + BodyRecord.center, spec.centerOfMass ?? zero);
  putVec3(out, at + BodyRecord.inertia, spec.inertia ?? one);
  putQuat(out, at + BodyRecord.inertiaRotation, spec.inertiaRotation ?? identity);

  out[at + BodyRecord.linearDamping] = spec.linearDamping;
  out[at + BodyRecord.angularDamping] = spec.angularDamping;
  out[at + BodyRecord.gravityScale] = spec.gravityScale;
  out[at + BodyRecord.lockedPosition] = axesByBits.indexOf(spec.lockPosition);
  out[at + BodyRecord.lockedRotation] = axesByBits.indexOf(spec.lockRotation);
  out[at + BodyRecord.canSleep] = spec.canSleep ? 1 : 0;
  out[at + BodyRecord.bullet] = spec.bullet ? 1 : 0;
}
