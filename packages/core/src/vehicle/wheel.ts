import type { Body } from '../bodies/body.ts';
import type { BodyState } from '../bodies/body-state.ts';
import { ArgumentRecord, type Exports, noId, WheelStateRecord } from '../generated/abi.ts';
import { returnVec3, type XYZ } from '../validation/vectors.ts';

/** What a wheel needs of its vehicle. */
export interface WheelOwner {
  readonly chassis: BodyState;
  /** Returns the wasm exports, or throws if the vehicle is gone. */
  enter(call: string): Exports;
}

/** One wheel of a vehicle, as the last step left it. */
export class Wheel<B extends Body = Body> {
  readonly #owner: WheelOwner;
  readonly #index: number;

  /** Wheels come from `Vehicle.wheels`. */
  constructor(owner: WheelOwner, index: number) {
    this.#owner = owner;
    this.#index = index;
  }

  /** Whether the wheel touches something. It is false until the first step. */
  get isGrounded(): boolean {
    return this.#read('Wheel.isGrounded', WheelStateRecord.ground) !== noId;
  }

  /** The body that the wheel touches, or undefined in the air. */
  get ground(): B | undefined {
    const bodyIndex = this.#read('Wheel.ground', WheelStateRecord.ground);
    return bodyIndex === noId ? undefined : (this.#owner.chassis.core.bodies.at(bodyIndex) as B);
  }

  /** The surface index of the triangle or cell under the wheel, or undefined if there is none. */
  get surface(): number | undefined {
    const surface = this.#read('Wheel.surface', WheelStateRecord.surface);
    return surface === noId ? undefined : surface;
  }

  /** How far the wheel is above its position at rest, in metres. It is negative while the wheel hangs. */
  get compression(): number {
    return this.#read('Wheel.compression', WheelStateRecord.compression);
  }

  /** The angle by which this wheel is steered to the left, in radians. An inner wheel turns more than an outer one. */
  get steering(): number {
    return this.#read('Wheel.steering', WheelStateRecord.steering);
  }

  /** The speed about the axle in rad/s, which is positive when the wheel rolls forward. */
  get spin(): number {
    return this.#read('Wheel.spin', WheelStateRecord.spin);
  }

  /** The force with which the wheel presses on the ground, in newtons. */
  get load(): number {
    return this.#read('Wheel.load', WheelStateRecord.load);
  }

  /** The speed at which the tread slides over the ground, in m/s. A tyre squeals from about 3. It is 0 in the air. */
  get slip(): number {
    return this.#read('Wheel.slip', WheelStateRecord.slip);
  }

  /** The part of `slip` that is along the axle, to the left. */
  get sideSlip(): number {
    return this.#read('Wheel.sideSlip', WheelStateRecord.sideSlip);
  }

  /** The part of `slip` that is along the heading. It is positive as the wheel locks, and negative as it spins. */
  get forwardSlip(): number {
    return this.#read('Wheel.forwardSlip', WheelStateRecord.forwardSlip);
  }

  /** Returns the point at which the wheel touches the ground in world space, or in the air the bottom of the wheel. */
  getGroundPoint<T extends XYZ = XYZ>(target?: T): T {
    const call = 'Wheel.getGroundPoint';
    return returnVec3(call, this.#load(call), ArgumentRecord.bulk + WheelStateRecord.point, target);
  }

  /** Returns the unit normal of the ground under the wheel, or zero in the air. */
  getGroundNormal<T extends XYZ = XYZ>(target?: T): T {
    const call = 'Wheel.getGroundNormal';
    return returnVec3(call, this.#load(call), ArgumentRecord.bulk + WheelStateRecord.normal, target);
  }

  #load(call: string): Float64Array {
    const { chassis } = this.#owner;
    this.#owner.enter(call).vehicleReadWheel(chassis.bodyIndex, this.#index);
    return chassis.core.memory.argumentBuffer;
  }

  #read(call: string, field: number): number {
    return this.#load(call)[ArgumentRecord.bulk + field];
  }
}
