// Checks the settings that can change on a live joint. Each check returns a frozen copy, which a getter can return as
// it is.

import { checkBoolean, checkChoice, checkCount, checkNumber, checkOptions } from '../validation/checks.ts';
import { EngineError, invalid, isList } from '../validation/errors.ts';
import { limits, range } from '../validation/limits.ts';
import type { AxisOptions, CoupledLimit, JointAxis, Limits, Motor, OrientationDrive, Spring } from './options.ts';

/** The settings of all the joint types. A joint has only those of its own type, and an undefined setting is off. */
export interface JointSettings extends AxisOptions {
  readonly collideConnected?: boolean;
  readonly breakForce?: number;
  readonly breakTorque?: number;
  readonly swingLimit?: number;
  readonly twistLimits?: Limits;
  readonly drive?: Omit<OrientationDrive, 'target'>;
  readonly linearSpring?: Spring;
  readonly angularSpring?: Spring;
  readonly length?: number;
  readonly minLength?: number;
  readonly maxLength?: number;
  readonly brake?: number;
  readonly steering?: number;
  readonly maxForce?: number;
  /** The length that turns a drag joint's `maxForce` into its largest torque, for as long as it holds a rotation. */
  readonly gripRadius?: number;
  readonly x?: JointAxis;
  readonly y?: JointAxis;
  readonly z?: JointAxis;
  readonly rotationX?: JointAxis;
  readonly rotationY?: JointAxis;
  readonly rotationZ?: JointAxis;
  readonly coupledLimits?: readonly CoupledLimit[];
}

type Check<T> = (call: string, name: string, value: unknown) => T;

const maxCoupledLimits = 12;
/**
 * The range of a coordinate or a speed, in any unit. The engine clamps the resulting motion to its own speed limits.
 */
const coordinates = range(-1e12, 1e12);
const anyNumber = range(-Infinity, Infinity);

const numberIn =
  (allowed: { min: number; max: number }): Check<number> =>
  (call, name, value) =>
    checkNumber(call, name, value, allowed);

const checkStrength = numberIn(limits.nonNegative);
const checkCoordinate = numberIn(coordinates);
const checkLength = numberIn(range(0, coordinates.max));

/**
 * Returns a check for an object. Each key that is given must have an entry in `checks`, and `required` keys must be
 * given.
 */
function record<T>(checks: Record<string, Check<unknown>>, ...required: string[]): Check<T> {
  const keys = new Set(Object.keys(checks));
  return (call, name, value) => {
    checkOptions(call, name, value, keys);
    const copy: Record<string, unknown> = {};
    for (const key of keys) {
      const given = (value as Record<string, unknown>)[key];
      if (given !== undefined || required.includes(key)) copy[key] = checks[key](call, `${name}.${key}`, given);
    }
    return Object.freeze(copy) as T;
  };
}

const limitsIn =
  (allowed: { min: number; max: number }): Check<Limits> =>
  (call, name, value) => {
    if (!isList(value) || value.length !== 2) throw invalid(call, name, '[min, max]', value);
    const [min, max] = [0, 1].map((end) => checkNumber(call, `${name}[${end}]`, value[end], allowed));
    if (min > max || min > coordinates.max || max < coordinates.min) {
      throw invalid(call, name, '[min, max], in that order and with a finite number between them', value);
    }
    return Object.freeze([min, max] as const);
  };

const checkLimits = limitsIn(anyNumber);

const byFrequency = record<Spring>({ hertz: numberIn(range(0, 1e6)), dampingRatio: numberIn(limits.damping) }, 'hertz');
const byStiffness = record<Spring>(
  { stiffness: checkStrength, damping: checkStrength, perMass: checkBoolean },
  'stiffness',
);
const checkSpring: Check<Spring> = (call, name, value) =>
  (typeof value === 'object' && value !== null && 'stiffness' in value ? byStiffness : byFrequency)(call, name, value);

const motorFields = record<Motor>(
  { speed: checkCoordinate, target: checkCoordinate, maxForce: checkStrength, spring: checkSpring },
  'maxForce',
);
const checkMotor: Check<Motor> = (call, name, value) => {
  const motor = motorFields(call, name, value);
  if (motor.speed === undefined && motor.target === undefined)
    throw invalid(call, name, 'given a speed or a target', value);
  return motor;
};

const axisChecks = { limits: checkLimits, motor: checkMotor, spring: checkSpring, friction: checkStrength };
const axisFields = record<AxisOptions>(axisChecks);
const checkAxis: Check<JointAxis> = (call, name, value) =>
  typeof value === 'string' ? checkChoice(call, name, value, { free: 0, locked: 0 }) : axisFields(call, name, value);

const checkAxes: Check<string> = (call, name, value) => {
  if (typeof value === 'string' && /^[xyz]{1,3}$/.test(value) && new Set(value).size === value.length) return value;
  throw invalid(call, name, "axes such as 'x', 'xz' or 'xyz'", value);
};

const coupledFields = record<CoupledLimit>(
  { linear: checkAxes, angular: checkAxes, limits: checkLimits, spring: checkSpring },
  'limits',
);
const checkCoupledLimits: Check<readonly CoupledLimit[]> = (call, name, value) => {
  if (!Array.isArray(value)) throw invalid(call, name, 'an array', value);
  checkCount(call, name, value.length, maxCoupledLimits);
  const check = (item: unknown, i: number): CoupledLimit => {
    const limit = coupledFields(call, `${name}[${i}]`, item);
    if (!limit.linear === !limit.angular) throw invalid(call, `${name}[${i}]`, 'either linear or angular', item);
    const isMagnitude = (limit.linear ?? limit.angular ?? '').length > 1;
    if (isMagnitude) checkStrength(call, `${name}[${i}].limits[1]`, limit.limits[1]);
    return limit;
  };
  return Object.freeze(Array.from(value, check));
};

const checks: { [Key in keyof JointSettings]-?: Check<JointSettings[Key]> } = {
  ...axisChecks,
  collideConnected: checkBoolean,
  breakForce: checkStrength,
  breakTorque: checkStrength,
  swingLimit: numberIn(range(0, Math.PI)),
  twistLimits: limitsIn(range(-Math.PI, Math.PI)),
  // The target is kept in the engine and not in the settings, because it changes in every frame.
  drive: record({ target: () => undefined, spring: checkSpring, maxForce: checkStrength }),
  linearSpring: checkSpring,
  angularSpring: checkSpring,
  length: checkLength,
  minLength: checkLength,
  maxLength: checkStrength,
  brake: checkStrength,
  steering: numberIn(range(-2 * Math.PI, 2 * Math.PI)),
  maxForce: checkStrength,
  gripRadius: checkStrength,
  x: checkAxis,
  y: checkAxis,
  z: checkAxis,
  rotationX: checkAxis,
  rotationY: checkAxis,
  rotationZ: checkAxis,
  coupledLimits: checkCoupledLimits,
};

/**
 * Returns a copy of `settings` with the checked values that `changes` has for `keys`. Undefined restores the default.
 */
export function withChanges(
  call: string,
  settings: JointSettings,
  changes: object,
  keys: readonly (keyof JointSettings)[],
): JointSettings {
  const next: Record<string, unknown> = { ...settings };
  for (const key of keys) {
    const value = (changes as JointSettings)[key];
    next[key] = value === undefined ? undefined : checks[key](call, key, value);
  }
  const { minLength = 0, maxLength = Infinity } = next as JointSettings;
  if (minLength <= maxLength) return next;
  throw new EngineError('invalid-argument', `${call}: minLength (${minLength}) is above maxLength (${maxLength}).`);
}
