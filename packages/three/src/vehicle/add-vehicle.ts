import { EngineError, type Vec3, type Vehicle, type VehicleOptions, type WheelOptions } from '@engine/core';
import {
  addVehicle,
  checkChassis,
  checkList,
  checkNumber,
  checkOptions,
  checkVec3,
  limits,
  maxWheels,
  vehicleKeys,
  wheelKeys,
} from '@engine/core/internal';
import { Matrix4, type Object3D, Quaternion, Vector3 } from 'three';
import { isWithin, prepareRefit } from '../objects/refit.ts';
import type { SceneBody } from '../objects/scene-body.ts';
import { checkObject3D, nameOf } from '../scene/object-types.ts';
import { badMatrix, kindOf, Pose, worldMatrixOf } from '../scene/transform.ts';
import type { TransformSync } from '../sync/transform-sync.ts';
import type { DrawnWheel, WheelTarget } from './wheel-target.ts';

/** One wheel of a vehicle: the options of the core, and an object that shows the wheel. */
export interface SceneWheelOptions extends Omit<WheelOptions, 'position'> {
  /**
   * The wheel's centre in world space, as it would be with the vehicle at rest where the chassis is now. The default
   * is where `object` is.
   */
  position?: Vec3;
  /**
   * An object whose origin is kept at the wheel's centre, and that is steered and rolled from the rotation that it has
   * now. It may have any parent. If it was part of the chassis's shape, it is taken out of that. None by default.
   */
  object?: Object3D;
}

/** The options of `addVehicle()`. The defaults follow from the chassis's mass and from where its wheels are. */
export interface SceneVehicleOptions extends Omit<VehicleOptions, 'wheels'> {
  /** From 1 to 64 wheels. */
  wheels: readonly SceneWheelOptions[];
}

const keys: ReadonlySet<string> = new Set([...wheelKeys, 'object']);

/** Returns an object's matrix from the chassis's origin along the chassis's axes. */
function matrixOnChassis(call: string, object: Object3D, body: SceneBody): Matrix4 {
  const matrix = worldMatrixOf(object, new Matrix4());
  const kind = kindOf(matrix);
  if (kind !== 'regular') throw badMatrix(call, nameOf(object), kind);
  const chassis = new Pose();
  // The chassis's object may be drawn behind its body, and its children are where it is drawn.
  if (body.object && body.instanceId === undefined && isWithin(object, body.object)) {
    chassis.setFromMatrix(worldMatrixOf(body.object, new Matrix4()), body.object.scale).scale.setScalar(1);
  } else {
    body.getPosition(chassis.position);
    body.getQuaternion(chassis.quaternion);
  }
  return chassis.remainderOf(matrix);
}

/** Adds a vehicle, and has the objects of its wheels drawn. */
export function addSceneVehicle(
  transformSync: TransformSync,
  target: WheelTarget,
  options: SceneVehicleOptions,
): Vehicle<SceneBody> {
  const call = 'World.addVehicle';
  const { core } = transformSync;
  core.enter(call);
  checkOptions(call, 'options', options, vehicleKeys);
  const chassis = checkChassis(core, call, options.body);
  const body = chassis.body as SceneBody;
  const [origin, rotation] = [body.getPosition(new Vector3()), body.getQuaternion(new Quaternion())];

  const drawn: DrawnWheel[] = [];
  const wheels = (checkList(call, 'wheels', options.wheels, maxWheels) as SceneWheelOptions[]).map((wheel, index) => {
    const name = `wheels[${index}]`;
    checkOptions(call, name, wheel, keys);
    const { object, ...rest } = wheel;
    if (object === undefined) return rest as WheelOptions;
    checkObject3D(call, `${name}.object`, object);
    transformSync.checkUnowned(call, object);
    if (drawn.some((other) => other.object === object))
      throw new EngineError('invalid-argument', `${call}: ${nameOf(object)} is the object of two wheels.`);

    let matrix = matrixOnChassis(call, object, body);
    const place = new Vector3().setFromMatrixPosition(matrix).applyQuaternion(rotation).add(origin);
    const { position: given = place } = rest;
    const position = checkVec3(call, `${name}.position`, given, limits.finite);
    // An object that has not been put on the vehicle yet is turned as it would be on a chassis with no rotation.
    const radius = checkNumber(call, `${name}.radius`, rest.radius, limits.finite);
    const isPlaced = isWithin(object, body.object) || place.distanceTo(new Vector3(...position)) < radius;
    if (!isPlaced) matrix = worldMatrixOf(object, matrix);
    drawn.push({ object, index, rest: matrix.setPosition(0, 0, 0), holdsMatrix: false, space: undefined });
    return { ...rest, position };
  });

  const objects = drawn.map(({ object }) => object);
  const refit = prepareRefit(call, chassis, objects);
  const vehicle = addVehicle<SceneBody>(core, { ...options, wheels });
  try {
    refit?.();
  } catch (error) {
    vehicle.remove();
    throw error;
  }
  if (drawn.length > 0) target.add(chassis.bodyIndex, body.object, drawn);
  return vehicle;
}
