// Draws the wheels of vehicles. A wheel is no body, so this sync target has no rows. It comes after the plain objects,
// since a wheel's parent is often the chassis.
import { noId } from '@engine/core/internal';
import { Matrix4, type Object3D } from 'three';
import { isWithin } from '../objects/refit.ts';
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
  readonly object: Object3D | undefined;
  readonly wheels: readonly DrawnWheel[];
  /** Whether the vehicle is among those that the next sync writes. */
  isDirty: boolean;
}

const pose = new Pose();
const matrix = new Matrix4();
const chassis = new Matrix4();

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
  /** The vehicles that the next sync writes, of which there are `#dirtyCount`. A sleeping one is not visited. */
  readonly #dirty: (DrawnVehicle | undefined)[] = [];
  #dirtyCount = 0;
  /** The parents that sleeping wheels have outside their chassis's object. They may move while the chassis does not. */
  readonly #watched: ObjectSpace[] = [];
  readonly #watchedObjects = new Set<Object3D | null>();

  constructor(transformSync: TransformSync) {
    this.#transformSync = transformSync;
    transformSync.open(this);
  }

  add(bodyIndex: number, object: Object3D | undefined, wheels: readonly DrawnWheel[]): void {
    const vehicle = { bodyIndex, object, wheels, isDirty: false };
    this.#vehicles = [...this.#vehicles, vehicle];
    this.#attach(vehicle);
    this.#markDirty(vehicle);
  }

  /** Lets go of the wheels of a chassis, if it has any. They stay where they were drawn. */
  remove(bodyIndex: number): void {
    const vehicle = this.#byBodyIndex.get(bodyIndex);
    if (!vehicle) return;
    this.#detach(vehicle);
    this.#vehicles = this.#vehicles.filter((other) => other !== vehicle);
    if (this.#watched.length > 0) this.#markAllDirty();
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
    this.#markAllDirty();
  }

  release(): void {
    for (const vehicle of this.#vehicles) this.#detach(vehicle);
    this.#vehicles = [];
  }

  beforeSync(): void {
    if (this.#vehicles.length === 0) return;
    const { wasm } = this.#transformSync.core;
    for (let bodyIndex = wasm.vehicleNextMoved(); bodyIndex !== noId; bodyIndex = wasm.vehicleNextMoved()) {
      const vehicle = this.#byBodyIndex.get(bodyIndex);
      if (vehicle) this.#markDirty(vehicle);
    }
  }

  writeTransforms(): number {
    for (let i = 0; i < this.#watched.length; i++) if (this.#watched[i].refresh()) this.#markAllDirty();
    const count = this.#dirtyCount;
    let written = 0;
    this.#dirtyCount = 0;
    for (let i = 0; i < count; i++) {
      const vehicle = this.#dirty[i] as DrawnVehicle;
      this.#dirty[i] = undefined;
      vehicle.isDirty = false;
      if (this.#byBodyIndex.get(vehicle.bodyIndex) === vehicle) written += this.#write(vehicle);
    }
    return written;
  }

  #markDirty(vehicle: DrawnVehicle): void {
    if (!vehicle.isDirty) this.#dirty[this.#dirtyCount++] = vehicle;
    vehicle.isDirty = true;
  }

  #markAllDirty(): void {
    this.#watched.length = 0;
    this.#watchedObjects.clear();
    for (const vehicle of this.#vehicles) this.#markDirty(vehicle);
  }

  #watchParents({ object, wheels }: DrawnVehicle): void {
    for (const wheel of wheels) {
      const { parent } = wheel.object;
      if (this.#watchedObjects.has(parent) || isWithin(wheel.object, object)) continue;
      this.#watchedObjects.add(parent);
      this.#watched.push(new ObjectSpace(parent));
    }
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

  /** Brings the spaces of the wheels' parents up to date. */
  #refreshSpaces(wheels: readonly DrawnWheel[]): void {
    let last: ObjectSpace | undefined;
    for (let i = 0; i < wheels.length; i++) {
      const wheel = wheels[i];
      const { parent } = wheel.object;
      if (wheel.space?.object !== parent) wheel.space = last?.object === parent ? last : new ObjectSpace(parent);
      if (wheel.space !== last) wheel.space.refresh();
      last = wheel.space;
    }
  }

  #write(vehicle: DrawnVehicle): number {
    const { core, batch, hidden, kinematicTargets } = this.#transformSync;
    const { bodyIndex, wheels } = vehicle;
    if (hidden.has(bodyIndex)) {
      for (const { object } of wheels) hideObject(object);
      return 0;
    }
    const { position, quaternion } = kinematicTargets.drivingPose(bodyIndex) ?? batch.readPose(bodyIndex, pose);
    chassis.makeRotationFromQuaternion(quaternion).setPosition(position);
    this.#refreshSpaces(wheels);
    // The engine is not told at once when an object that drives its body moves.
    if (kinematicTargets.isObjectDriven(bodyIndex)) this.#markDirty(vehicle);
    else if (!core.wasm.bodyIsAwake(bodyIndex)) this.#watchParents(vehicle);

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
