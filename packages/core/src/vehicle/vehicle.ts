import { type Body, stateOf } from '../bodies/body.ts';
import type { BodySpec } from '../bodies/body-spec.ts';
import type { BodyState } from '../bodies/body-state.ts';
import { ArgumentRecord, type Exports, VehicleControl, VehicleStateRecord } from '../generated/abi.ts';
import { checkNumber, checkOptions } from '../validation/checks.ts';
import { EngineError, invalid, outOfMemory } from '../validation/errors.ts';
import { type Range, range } from '../validation/limits.ts';
import type { Core } from '../world/core.ts';
import { ChassisFrame } from './chassis-frame.ts';
import type { VehicleOptions } from './options.ts';
import { parseVehicle, radiansPerSecondPerRpm, type VehicleSpec, vehicleKeys, writeVehicle } from './vehicle-spec.ts';
import { Wheel } from './wheel.ts';

/** A chassis's spec names its vehicle, so snapshots include which vehicles there are. */
export interface ChassisSpec extends BodySpec {
  readonly vehicle?: Vehicle;
  readonly vehicleSpec?: VehicleSpec;
}

const vehicleOn = (chassis: BodyState): Vehicle | undefined => (chassis.spec as ChassisSpec).vehicle;

function setVehicleOn(chassis: BodyState, vehicle?: Vehicle, vehicleSpec?: VehicleSpec): void {
  const spec: ChassisSpec = { ...chassis.spec, vehicle, vehicleSpec };
  chassis.spec = spec;
}

export const throttles = range(-1, 1);
export const pedals = range(0, 1);
export const steeringAngles = range(-Math.PI / 2, Math.PI / 2);

/**
 * Wheels, springs, brakes and an engine on a dynamic body. Each control holds until it is changed, and a change wakes
 * the vehicle. After `remove()`, only `body`, `wheels` and `isRemoved` can be read.
 */
export class Vehicle<B extends Body = Body> {
  /** The wheels, in the order in which they were given. */
  readonly wheels: readonly Wheel<B>[];
  readonly #chassis: BodyState;

  /** Vehicles come from `World.addVehicle()`. */
  constructor(chassis: BodyState, wheelCount: number) {
    this.#chassis = chassis;
    const owner = { chassis, enter: (call: string) => this.#enter(call) };
    this.wheels = Object.freeze(Array.from({ length: wheelCount }, (_, index) => new Wheel<B>(owner, index)));
  }

  /** The chassis. */
  get body(): B {
    return this.#chassis.body as B;
  }

  /** Whether the vehicle or its chassis has been removed, or its world disposed of. */
  get isRemoved(): boolean {
    return this.#chassis.isRemoved || vehicleOn(this.#chassis) !== this;
  }

  /** From -1 for full power in reverse to 1 for full power ahead. It starts at 0. */
  get throttle(): number {
    return this.#read('Vehicle.throttle', VehicleStateRecord.controls + VehicleControl.throttle);
  }
  set throttle(throttle: number) {
    this.#control('Vehicle.throttle', 'throttle', throttle, throttles);
  }

  /** From 0 to 1, on every wheel. It starts at 0. */
  get brake(): number {
    return this.#read('Vehicle.brake', VehicleStateRecord.controls + VehicleControl.brake);
  }
  set brake(brake: number) {
    this.#control('Vehicle.brake', 'brake', brake, pedals);
  }

  /** From 0 to 1. It locks the rear wheels, and below 3 m/s the others too. It starts at 0. */
  get handbrake(): number {
    return this.#read('Vehicle.handbrake', VehicleStateRecord.controls + VehicleControl.handbrake);
  }
  set handbrake(handbrake: number) {
    this.#control('Vehicle.handbrake', 'handbrake', handbrake, pedals);
  }

  /** The angle of the steered wheels to the left, in radians from -π/2 to π/2. It starts at 0. */
  get steering(): number {
    return this.#read('Vehicle.steering', VehicleStateRecord.controls + VehicleControl.steering);
  }
  set steering(steering: number) {
    this.#control('Vehicle.steering', 'steering', steering, steeringAngles);
  }

  /** The chassis's velocity along its forward axis, in m/s. It is negative in reverse. */
  get speed(): number {
    return this.#read('Vehicle.speed', VehicleStateRecord.speed);
  }

  /** The gear that the gearbox has chosen, from 1 up, or -1 for reverse. */
  get gear(): number {
    return this.#read('Vehicle.gear', VehicleStateRecord.gear);
  }

  /** The speed of the engine in revolutions a minute, for its sound. It idles at 13% of `maxRpm`. */
  get rpm(): number {
    return this.#read('Vehicle.rpm', VehicleStateRecord.engineSpeed) / radiansPerSecondPerRpm;
  }

  /** Takes the wheels off, and leaves the chassis in the world as a plain body. A second call does nothing. */
  remove(): void {
    if (this.isRemoved) return;
    const { core, bodyIndex } = this.#chassis;
    core.wasm.vehicleRemove(bodyIndex);
    setVehicleOn(this.#chassis);
    for (const observer of core.observers) observer.vehicleRemoved?.(bodyIndex);
  }

  #enter(call: string): Exports {
    const wasm = this.#chassis.enter(call);
    if (vehicleOn(this.#chassis) !== this) throw new EngineError('removed', `${call}: the vehicle has been removed.`);
    return wasm;
  }

  #read(call: string, field: number): number {
    this.#enter(call).vehicleRead(this.#chassis.bodyIndex);
    return this.#chassis.core.memory.argumentBuffer[ArgumentRecord.bulk + field];
  }

  #control(call: string, name: keyof typeof VehicleControl, value: number, allowed: Range): void {
    const wasm = this.#enter(call);
    wasm.vehicleSetControl(this.#chassis.bodyIndex, VehicleControl[name], checkNumber(call, name, value, allowed));
  }
}

/** Returns the state of a body that can be given wheels. */
export function checkChassis(core: Core, call: string, body: unknown): BodyState {
  const chassis = stateOf(core, call, 'body', body);
  chassis.enter(call);
  const { type, mass } = chassis.spec;
  if (type !== 'dynamic') throw invalid(call, "the body's type", "'dynamic'", type);
  if (mass === Infinity) throw invalid(call, "the body's mass", 'finite', mass);
  if (vehicleOn(chassis)) throw new EngineError('invalid-argument', `${call}: body ${chassis.id} already has wheels.`);
  return chassis;
}

export function addVehicle<B extends Body>(core: Core, options: VehicleOptions): Vehicle<B> {
  const call = 'World.addVehicle';
  core.enter(call);
  checkOptions(call, 'options', options, vehicleKeys);
  const chassis = checkChassis(core, call, options.body);
  const spec = parseVehicle(core, call, options, new ChassisFrame(call, chassis));
  writeVehicle(core, spec);
  if (!core.wasm.vehicleAdd(chassis.bodyIndex)) throw outOfMemory(call);
  return createVehicle(chassis, spec);
}

/** Makes the object of a vehicle that the engine has. */
export function createVehicle<B extends Body>(chassis: BodyState, spec: VehicleSpec): Vehicle<B> {
  const vehicle = new Vehicle<B>(chassis, spec.wheels.length);
  setVehicleOn(chassis, vehicle, spec);
  return vehicle;
}
