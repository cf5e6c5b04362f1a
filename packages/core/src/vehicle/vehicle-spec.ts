// Checks a vehicle's options, fills in their defaults, and writes them as a VehicleRecord.
import { ArgumentRecord, maxGears, maxTorquePoints, maxWheels, VehicleRecord, WheelRecord } from '../generated/abi.ts';
import type { EngineInstance } from '../runtime/instance.ts';
import { checkBoolean, checkNumber, checkOptions, normalizeQuat, type Triple } from '../validation/checks.ts';
import { invalid, isList } from '../validation/errors.ts';
import { type Range, range } from '../validation/limits.ts';
import { axesOf, type ChassisFrame, dot } from './chassis-frame.ts';
import type { EngineOptions, SuspensionOptions, VehicleOptions, WheelOptions } from './options.ts';

const keysOf = <Options>(...keys: (keyof Options & string)[]): ReadonlySet<string> => new Set(keys);

export const vehicleKeys = keysOf<VehicleOptions>(
  'body',
  'wheels',
  'forward',
  'up',
  'suspension',
  'engine',
  'brakeTorque',
  'assists',
  'canRollOver',
);
export const wheelKeys = keysOf<WheelOptions>('position', 'radius', 'width', 'steered', 'driven', 'friction');
const suspensionKeys = keysOf<SuspensionOptions>('hertz', 'dampingRatio', 'travel', 'antiRoll');
const engineKeys = keysOf<EngineOptions>('torque', 'torqueCurve', 'maxRpm', 'topSpeed', 'gears', 'differentialLock');

/** The engine works out a setting that has this value from the chassis, and keeps it right if the mass changes. */
const automatic = -1;

export const radiansPerSecondPerRpm = Math.PI / 30;

/** The default top speed, in m/s, holds for wheels of at least this radius, and falls as its root for smaller ones. */
const car = { topSpeed: 60, radius: 0.3 };
/** The share of the top speed that each default gear reaches. */
const gearSpeeds = [0.22, 0.38, 0.56, 0.77, 1];
const defaultTorqueCurve = [0.8, 0.9, 1, 1, 0.85];
const widthPerRadius = 0.6;

export type WheelSpec = Required<WheelOptions> & { readonly position: Triple };

/** Takes positions and directions from the space that they are given in to the chassis's frame. */
export type VehicleFrame = Pick<ChassisFrame, 'point' | 'directions' | 'checkNear'>;

export interface VehicleSpec {
  readonly wheels: readonly WheelSpec[];
  /** The numbers of the VehicleRecord. */
  readonly record: Float64Array;
  /** Unit vectors in the chassis's frame. */
  readonly forward: Triple;
  readonly up: Triple;
}

/** Returns `value` if it is within `allowed`, or `otherwise` if it is undefined. */
function optional(call: string, name: string, value: unknown, allowed: Range, otherwise: number): number {
  return value === undefined ? otherwise : checkNumber(call, name, value, allowed);
}

/** Returns a copy of a list that has from 1 to `most` items. */
export function checkList(call: string, name: string, value: unknown, most: number): unknown[] {
  if (isList(value) && value.length >= 1 && value.length <= most) return Array.from(value);
  throw invalid(call, name, `a list of 1 to ${most} items`, value);
}

function checkNumbers(call: string, name: string, value: unknown, most: number, allowed: Range): number[] {
  return checkList(call, name, value, most).map((item, i) => checkNumber(call, `${name}[${i}]`, item, allowed));
}

function parseWheels(
  core: EngineInstance,
  call: string,
  list: unknown,
  frame: VehicleFrame,
  forward: Triple,
): WheelSpec[] {
  const units = core.unitsPerMetre;
  const wheels = (checkList(call, 'wheels', list, maxWheels) as WheelOptions[]).map((options, i) => {
    const name = `wheels[${i}]`;
    checkOptions(call, name, options, wheelKeys);
    const { steered, driven } = options;
    const radius = checkNumber(call, `${name}.radius`, options.radius, range(0.001 * units, 100 * units));
    return {
      position: frame.point(`${name}.position`, options.position),
      radius,
      width: optional(call, `${name}.width`, options.width, range(1e-4 * units, 100 * units), widthPerRadius * radius),
      friction: optional(call, `${name}.friction`, options.friction, range(0, 100), 1),
      steered: steered === undefined ? undefined : checkBoolean(call, `${name}.steered`, steered),
      driven: driven === undefined ? undefined : checkBoolean(call, `${name}.driven`, driven),
    };
  });
  frame.checkNear(wheels);
  // The front wheels are those in the first quarter of the wheelbase.
  const places = wheels.map(({ position }) => dot(position, forward));
  const front = 0.75 * Math.max(...places) + 0.25 * Math.min(...places);
  const saysSteered = wheels.some(({ steered }) => steered);
  const saysDriven = wheels.some(({ driven }) => driven);
  return wheels.map((wheel, i) => ({
    ...wheel,
    steered: wheel.steered ?? (!saysSteered && places[i] > front),
    driven: wheel.driven ?? !saysDriven,
  }));
}

function writeSuspension(core: EngineInstance, call: string, options: SuspensionOptions, out: Float64Array): void {
  checkOptions(call, 'suspension', options, suspensionKeys);
  const write = (key: keyof SuspensionOptions, allowed: Range, otherwise: number): void => {
    out[VehicleRecord[key]] = optional(call, `suspension.${key}`, options[key], allowed, otherwise);
  };
  write('hertz', range(0.01, 1000), automatic);
  write('dampingRatio', range(0, 100), 0.5);
  write('travel', range(0, 100 * core.unitsPerMetre), automatic);
  write('antiRoll', range(0, 10), 1);
}

/** `radius` is the mean radius of the wheels. */
function writeEngine(core: EngineInstance, call: string, options: EngineOptions, radius: number, out: Float64Array) {
  checkOptions(call, 'engine', options, engineKeys);
  const units = core.unitsPerMetre;
  const read = (key: keyof EngineOptions, allowed: Range, otherwise: number): number =>
    optional(call, `engine.${key}`, options[key], allowed, otherwise);
  const maxSpeed = read('maxRpm', range(1, 1e6), 6500) * radiansPerSecondPerRpm;
  const usualTopSpeed = car.topSpeed * units * Math.sqrt(Math.min(radius / (car.radius * units), 1));
  const topSpeed = read('topSpeed', range(0.01 * units, 1000 * units), usualTopSpeed);
  const { torqueCurve = defaultTorqueCurve, gears: given } = options;
  const curve = checkNumbers(call, 'engine.torqueCurve', torqueCurve, maxTorquePoints, range(0, 100));
  const gears =
    given === undefined
      ? gearSpeeds.map((share) => (maxSpeed * radius) / (share * topSpeed))
      : checkNumbers(call, 'engine.gears', given, maxGears, range(1e-3, 1e4));
  if (gears.some((ratio, i) => ratio >= gears[i - 1]))
    throw invalid(call, 'engine.gears', 'in descending order', given);
  if (given && options.topSpeed !== undefined) throw invalid(call, 'engine.topSpeed', 'left out with gears', topSpeed);

  out[VehicleRecord.torque] = read('torque', range(0, core.limits.torque.max), automatic);
  out[VehicleRecord.differentialLock] = read('differentialLock', range(0, 1), 0.4);
  out[VehicleRecord.maxEngineSpeed] = maxSpeed;
  out.set(curve, VehicleRecord.torqueCurve);
  out[VehicleRecord.torquePointCount] = curve.length;
  out.set([gears[0], ...gears], VehicleRecord.gears);
  out[VehicleRecord.topGear] = gears.length;
}

/** Checks all of a vehicle's options but its body, and changes nothing in the world. */
export function parseVehicle(
  core: EngineInstance,
  call: string,
  options: VehicleOptions,
  frame: VehicleFrame,
): VehicleSpec {
  const { suspension = {}, engine = {}, assists = true, canRollOver = false } = options;
  const { forward, up } = frame.directions(options);
  const wheels = parseWheels(core, call, options.wheels, frame, forward);

  const record = new Float64Array(VehicleRecord.stride);
  record.set(axesOf(forward, up), VehicleRecord.axes);
  normalizeQuat(record, VehicleRecord.axes);
  writeSuspension(core, call, suspension, record);
  writeEngine(core, call, engine, wheels.reduce((sum, { radius }) => sum + radius, 0) / wheels.length, record);
  const torques = range(0, core.limits.torque.max);
  record[VehicleRecord.brakeTorque] = optional(call, 'brakeTorque', options.brakeTorque, torques, automatic);
  record[VehicleRecord.assists] = Number(checkBoolean(call, 'assists', assists));
  record[VehicleRecord.canRollOver] = Number(checkBoolean(call, 'canRollOver', canRollOver));
  record[VehicleRecord.wheelCount] = wheels.length;
  for (const [i, wheel] of wheels.entries()) {
    const at = VehicleRecord.wheels + i * WheelRecord.stride;
    record.set(wheel.position, at + WheelRecord.position);
    for (const key of ['radius', 'width', 'friction', 'steered', 'driven'] as const)
      record[at + WheelRecord[key]] = Number(wheel[key]);
  }
  return { wheels, record, forward, up };
}

export function writeVehicle(core: EngineInstance, { record }: VehicleSpec): void {
  core.memory.argumentBuffer.set(record, ArgumentRecord.bulk);
}
