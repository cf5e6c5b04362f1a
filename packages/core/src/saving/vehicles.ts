// A vehicle is written as the options that would make it, in the frame of its chassis, with its controls and wheels.
import {
  ArgumentRecord,
  noId,
  SavedVehicleRecord,
  SavedWheelRecord,
  VehicleControl,
  VehicleRecord,
  VehicleStateRecord,
} from '../generated/abi.ts';
import type { EngineInstance } from '../runtime/instance.ts';
import { checkInteger, checkNumber, checkOptions, checkVec3, type Triple } from '../validation/checks.ts';
import { outOfMemory } from '../validation/errors.ts';
import { limits, range } from '../validation/limits.ts';
import { dot } from '../vehicle/chassis-frame.ts';
import { type ChassisSpec, createVehicle, pedals, steeringAngles, throttles } from '../vehicle/vehicle.ts';
import {
  parseVehicle,
  radiansPerSecondPerRpm,
  type VehicleFrame,
  type VehicleSpec,
  vehicleKeys,
  writeVehicle,
} from '../vehicle/vehicle-spec.ts';
import type { Core } from '../world/core.ts';
import type { BodyReader } from './bodies.ts';
import type { Capture } from './capture.ts';
import { describe, fillRecord, greatestDistance, scalar, within } from './fields.ts';
import { call, damaged } from './file.ts';
import { type Entry, entriesOf, entryOf } from './json.ts';

const { bulk } = ArgumentRecord;

const controlFields = {
  throttle: scalar(VehicleControl.throttle, throttles),
  brake: scalar(VehicleControl.brake, pedals),
  handbrake: scalar(VehicleControl.handbrake, pedals),
  steering: scalar(VehicleControl.steering, steeringAngles),
};

const wheelFields = {
  compression: scalar(SavedWheelRecord.compression, within(greatestDistance)),
  spin: scalar(SavedWheelRecord.spin, within(greatestDistance)),
  angle: scalar(SavedWheelRecord.angle, within(greatestDistance)),
};

const wheelAt = (wheel: number): number => bulk + SavedVehicleRecord.wheels + wheel * SavedWheelRecord.stride;

function optionsOf({ record, wheels, forward, up }: VehicleSpec): Entry {
  /** A negative setting follows from the chassis, and is left out. */
  const given = (key: keyof typeof VehicleRecord) =>
    record[VehicleRecord[key]] < 0 ? undefined : record[VehicleRecord[key]];
  const listAt = (at: number, length: number): number[] => Array.from(record.subarray(at, at + length));
  const maxRpm = record[VehicleRecord.maxEngineSpeed] / radiansPerSecondPerRpm;
  return {
    ...{ forward, up, wheels },
    suspension: {
      hertz: given('hertz'),
      dampingRatio: given('dampingRatio'),
      travel: given('travel'),
      antiRoll: given('antiRoll'),
    },
    engine: {
      torque: given('torque'),
      torqueCurve: listAt(VehicleRecord.torqueCurve, record[VehicleRecord.torquePointCount]),
      // This undoes the rounding of the conversion, which could take a limit's own value out of range.
      maxRpm: Number(maxRpm.toPrecision(15)),
      gears: listAt(VehicleRecord.gears + 1, record[VehicleRecord.topGear]),
      differentialLock: given('differentialLock'),
    },
    brakeTorque: given('brakeTorque'),
    assists: record[VehicleRecord.assists] !== 0,
    canRollOver: record[VehicleRecord.canRollOver] !== 0,
  };
}

export function writeVehicles({ wasm, memory }: EngineInstance, capture: Capture, rows: Int32Array): Entry[] {
  const chassis = capture.bodies.bodies.filter(({ spec }) => 'vehicle' in spec);
  const specs = new Map(chassis.map(({ bodyIndex, spec }) => [bodyIndex, (spec as ChassisSpec).vehicleSpec]));
  const entries: Entry[] = [];
  for (let bodyIndex = wasm.saveVehicle(0); bodyIndex !== noId; bodyIndex = wasm.saveVehicle(entries.length)) {
    const spec = specs.get(bodyIndex) as VehicleSpec;
    const numbers = memory.argumentBuffer;
    const [gear, engineSpeed] = [
      numbers[bulk + SavedVehicleRecord.gear],
      numbers[bulk + SavedVehicleRecord.engineSpeed],
    ];
    const wheels = spec.wheels.map((_, wheel) => describe(wheelFields, numbers, wheelAt(wheel)));
    wasm.vehicleRead(bodyIndex);
    const controls = describe(controlFields, numbers, bulk + VehicleStateRecord.controls);
    entries.push({ body: rows[bodyIndex], options: optionsOf(spec), controls, gear, engineSpeed, wheels });
  }
  return entries;
}

/** The options of a saved vehicle are in the chassis's frame already. */
const ownFrame = (core: Core): VehicleFrame => ({
  point: (name, value) => checkVec3(call, name, value, core.limits.offset),
  checkNear() {},
  directions(options) {
    const [forward, up] = [options.forward, options.up].map((value): Triple => {
      const direction = checkVec3(call, "a vehicle's direction", value, limits.finite);
      checkNumber(call, "the squared length of a vehicle's direction", dot(direction, direction), range(0.999, 1.001));
      return direction;
    });
    checkNumber(call, "the cosine between a vehicle's directions", dot(forward, up), within(0.99));
    return { forward, up };
  },
});

function setState({ wasm, memory }: Core, entry: Entry, bodyIndex: number, spec: VehicleSpec): void {
  const controls = new Float64Array(Object.keys(controlFields).length);
  fillRecord('controls', controlFields, entryOf('controls', entry.controls), controls, 0);
  for (const [control, value] of controls.entries()) wasm.vehicleSetControl(bodyIndex, control, value);
  const numbers = memory.argumentBuffer;
  const gears = range(0, spec.record[VehicleRecord.topGear]);
  numbers[bulk + SavedVehicleRecord.gear] = checkInteger(call, 'gear', entry.gear, gears);
  const engineSpeed = checkNumber(call, 'engineSpeed', entry.engineSpeed, within(greatestDistance));
  numbers[bulk + SavedVehicleRecord.engineSpeed] = engineSpeed;
  const wheels = entriesOf('wheels', entry.wheels);
  for (let i = 0; i < spec.wheels.length; i++)
    fillRecord('wheel', wheelFields, entryOf('a wheel', wheels[i]), numbers, wheelAt(i));
  wasm.loadVehicle();
}

/** Builds the vehicles in the engine, and returns a function that makes their objects. */
export function readVehicles(core: Core, list: unknown, bodies: BodyReader): () => void {
  const specs = new Map<number, VehicleSpec>();
  for (const entry of entriesOf('vehicles', list)) {
    const bodyIndex = bodies.indexAt("a vehicle's body", entry.body);
    if (specs.has(bodyIndex)) throw damaged('two vehicles have the same body');
    checkOptions(call, "a vehicle's options", entry.options, vehicleKeys);
    const spec = parseVehicle(core, call, entry.options, ownFrame(core));
    specs.set(bodyIndex, spec);
    writeVehicle(core, spec);
    if (!core.wasm.vehicleAdd(bodyIndex)) throw outOfMemory(call);
    setState(core, entry, bodyIndex, spec);
  }
  return () => {
    for (const [bodyIndex, spec] of specs) createVehicle(core.bodies.stateAt(bodyIndex), spec);
  };
}
