// Draws the wheels of vehicles. A wheel is no body, so this sync target has no rows. It comes after the plain objects,
// since a wheel's parent is often the chassis.
import { noId } from '@engine/core/internal';
import { Matrix4, type Object3D } from 'three';
import { Pose } from '../scene/transform.ts';
import { ObjectSpace } from '../sync/object-space.ts';
import type { WrittenTarget } from '../sync/sync-target.ts';
import type { TransformSync } from '../sync/transform-sync.ts';
import { hideObject, type WrittenObject, writeMatrix, writePose } from '../sync/write-matrix.ts';

export interface DrawnWheel extends WrittenObject {
  readonly index: number;
  /** The object's rotation and scale along the chassis's axes, when the wheel is neither steered nor rolled. */
  readonly rest: Matrix4;
  /** The space of the object's parent, which the wheels of a vehicle share if they can. */
  space: ObjectSpace | undefined;
}

interface DrawnVehicle {
  readonly bodyIndex: number;
  readonly wheels: readonly DrawnWheel[];
  /** The chassis's pose, without its scale, when the wheels were last written. */
  readonly chassis: Matrix4;
  /** Whether they were last written asleep, so that they stay as they are until something moves. */
  isAtRest: boolean;
}

const pose = new Pose();
const matrix = new Matrix4();

const noRows = (): never => {
  throw new Error('No body is bound to a wheel.');
};

export class WheelTarget implements WrittenTarget {
  readonly objectAt = noRows;
  readonly instanceIdAt = noRows;
  readonly unbindRow = noRows;
  readonly hide = noRows;
  readonly readWorld = noRows;

  readonly #transformSync: TransformSync;
  /** The list is replaced and never changed, so snapshots share it. */
  #vehicles: readonly DrawnVehicle[] = [];
  readonly #byBodyIndex = new Map<number, DrawnVehicle>();
  readonly #chassisByObject = new Map<Object3D, number>();

  constructor(transformSync: TransformSync) {
    this.#transformSync = transformSync;
    transformSync.open(this);
  }

  add(bodyIndex: number, wheels: readonly DrawnWheel[]): void {
    const vehicle = { bodyIndex, wheels, chassis: new Matrix4(), isAtRest: false };
    this.#vehicles = [...this.#vehicles, vehicle];
    this.#attach(vehicle);
  }

  /** Lets go of the wheels of a chassis, if it has any. They stay where they were drawn. */
  remove(bodyIndex: number): void {
    const vehicle = this.#byBodyIndex.get(bodyIndex);
    if (!vehicle) return;
    this.#detach(vehicle);
    this.#vehicles = this.#vehicles.filter((other) => other !== vehicle);
  }

  bodyIndexOf(object: Object3D): number {
    return this.#chassisByObject.get(object) ?? noId;
  }

  save(): readonly DrawnVehicle[] {
    return this.#vehicles;
  }

  restore(saved: readonly DrawnVehicle[]): void {
    if (saved !== this.#vehicles) {
      this.release();
      this.#vehicles = saved;
      for (const vehicle of saved) this.#attach(vehicle);
    }
    for (const vehicle of saved) vehicle.isAtRest = false;
  }

  release(): void {
    for (const vehicle of this.#vehicles) this.#detach(vehicle);
    this.#vehicles = [];
  }

  writeTransforms(): number {
    let written = 0;
    for (let i = 0; i < this.#vehicles.length; i++) written += this.#write(this.#vehicles[i]);
    return written;
  }

  #attach(vehicle: DrawnVehicle): void {
    const { bodyIndex, wheels } = vehicle;
    this.#byBodyIndex.set(bodyIndex, vehicle);
    for (const { object } of wheels) {
      this.#transformSync.owners.set(object, this);
      this.#chassisByObject.set(object, bodyIndex);
    }
  }

  #detach({ bodyIndex, wheels }: DrawnVehicle): void {
    this.#byBodyIndex.delete(bodyIndex);
    for (const { object, holdsMatrix } of wheels) {
      if (holdsMatrix) object.matrixAutoUpdate = true;
      this.#transformSync.disown(object, this);
      this.#chassisByObject.delete(object);
    }
  }

  /** Brings the spaces of the wheels' parents up to date, and returns whether any has changed. */
  #refreshSpaces(wheels: readonly DrawnWheel[]): boolean {
    let hasChanged = false;
    let last: ObjectSpace | undefined;
    for (let i = 0; i < wheels.length; i++) {
      const wheel = wheels[i];
      const { parent } = wheel.object;
      if (wheel.space?.object !== parent) {
        wheel.space = last?.object === parent ? last : new ObjectSpace(parent);
        hasChanged = true;
      }
      if (wheel.space !== last && wheel.space.refresh()) hasChanged = true;
      last = wheel.space;
    }
    return hasChanged;
  }

  #write(vehicle: DrawnVehicle): number {
    const { core, batch, hidden, kinematicTargets } = this.#transformSync;
    const { bodyIndex, wheels, chassis } = vehicle;
    if (hidden.has(bodyIndex)) {
      for (const { object } of wheels) hideObject(object);
      vehicle.isAtRest = false;
      return 0;
    }
    const { position, quaternion } = kinematicTargets.drivingPose(bodyIndex) ?? batch.readPose(bodyIndex, pose);
    matrix.makeRotationFromQuaternion(quaternion).setPosition(position);
    const isAsleep = !core.wasm.bodyIsAwake(bodyIndex);
    if (!this.#refreshSpaces(wheels) && vehicle.isAtRest && isAsleep && matrix.equals(chassis)) return 0;
    vehicle.isAtRest = isAsleep;
    chassis.copy(matrix);

    for (let i = 0; i < wheels.length; i++) {
      const wheel = wheels[i];
      batch.readWheelPose(bodyIndex, wheel.index, pose);
      matrix.makeRotationFromQuaternion(pose.quaternion).setPosition(pose.position);
      writeMatrix(wheel, matrix.premultiply(chassis).multiply(wheel.rest), (wheel.space as ObjectSpace).inverse, pose);
      writePose(wheel.object, pose);
    }
    return wheels.length;
  }
}
