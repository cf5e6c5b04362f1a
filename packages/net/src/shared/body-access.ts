// Reads and writes bodies through the engine's raw exports, in metres. What is written must have been checked.
import type { World } from '@engine/core';
import { ArgumentRecord, type Core, coreOf, invalid } from '@engine/core/internal';
import { type Pose, poseLength, rotationAt } from './pose.ts';

const { vector: vectorAt, point: pointAt, quaternion: quaternionAt, bulk: bulkAt } = ArgumentRecord;

/** All that a step needs to know of a body's past. */
export interface MotionState {
  readonly pose: Pose;
  /** The linear velocity in m/s, and then the angular one in rad/s. */
  readonly velocity: readonly number[];
  readonly isAsleep: boolean;
  /** The numbers of a character's or a vehicle's controller, as native/abi/prediction.cpp lists them, or none. */
  readonly controller: readonly number[];
}

/** Returns the core of a world that is alive. */
export function checkWorld(call: string, world: World): Core {
  const core = coreOf(world);
  if (!core) throw invalid(call, 'world', 'a world from createWorld()', world);
  core.enter(call);
  return core;
}

function takeVector({ memory }: Core, divisor: number, target: number[], at: number): void {
  for (let axis = 0; axis < 3; axis++) target[at + axis] = memory.argumentBuffer[vectorAt + axis] / divisor;
}

function putVector({ memory }: Core, factor: number, source: readonly number[], from: number, to: number): void {
  for (let axis = 0; axis < 3; axis++) memory.argumentBuffer[to + axis] = source[from + axis] * factor;
}

function putPose(core: Core, pose: Pose, positionAt: number): void {
  putVector(core, core.unitsPerMetre, pose, 0, positionAt);
  for (let i = rotationAt; i < poseLength; i++) core.memory.argumentBuffer[quaternionAt + i - rotationAt] = pose[i];
}

export function readPose(core: Core, bodyIndex: number, target: Pose = []): Pose {
  core.wasm.bodyGetPosition(bodyIndex);
  takeVector(core, core.unitsPerMetre, target, 0);
  core.wasm.bodyGetQuaternion(bodyIndex);
  for (let i = rotationAt; i < poseLength; i++) target[i] = core.memory.argumentBuffer[quaternionAt + i - rotationAt];
  return target;
}

export function readScale(core: Core, bodyIndex: number, target: number[] = []): number[] {
  core.wasm.bodyGetScale(bodyIndex);
  takeVector(core, 1, target, 0);
  return target;
}

export function readVelocity(core: Core, bodyIndex: number): number[] {
  const velocity: number[] = [];
  core.wasm.bodyGetVelocity(bodyIndex);
  takeVector(core, core.unitsPerMetre, velocity, 0);
  core.wasm.bodyGetAngularVelocity(bodyIndex);
  takeVector(core, 1, velocity, 3);
  return velocity;
}

/** Returns a body's speed in m/s. */
export function readSpeed(core: Core, bodyIndex: number): number {
  const [x, y, z] = readVelocity(core, bodyIndex);
  return Math.hypot(x, y, z);
}

export function teleport(core: Core, bodyIndex: number, pose: Pose): void {
  putPose(core, pose, pointAt);
  core.wasm.bodySetPosition(bodyIndex);
  core.wasm.bodySetQuaternion(bodyIndex);
}

/** Sends a kinematic body to a pose in the next step. */
export function moveTo(core: Core, bodyIndex: number, pose: Pose): void {
  putPose(core, pose, pointAt);
  core.wasm.bodyMoveTo(bodyIndex);
}

/** Has a body drawn away from where it is, by the translation and the rotation of `offset`. */
export function setDrawnOffset(core: Core, bodyIndex: number, offset: Pose): void {
  putPose(core, offset, vectorAt);
  core.wasm.leadsSetOffset(bodyIndex);
}

export function readState(core: Core, bodyIndex: number, withController: boolean): MotionState {
  const count = withController ? core.wasm.predictionCopyController(bodyIndex, false) : 0;
  const controller: number[] = [];
  for (let i = 0; i < count; i++) controller.push(core.memory.argumentBuffer[bulkAt + i]);
  return {
    pose: readPose(core, bodyIndex),
    velocity: readVelocity(core, bodyIndex),
    isAsleep: !core.wasm.bodyIsAwake(bodyIndex),
    controller,
  };
}

export function writeState(core: Core, bodyIndex: number, { pose, velocity, controller }: MotionState): void {
  teleport(core, bodyIndex, pose);
  putVector(core, core.unitsPerMetre, velocity, 0, vectorAt);
  core.wasm.bodySetVelocity(bodyIndex);
  putVector(core, 1, velocity, 3, vectorAt);
  core.wasm.bodySetAngularVelocity(bodyIndex);
  // The lengths differ if the two sides have made different things of the body.
  if (controller.length === 0 || controller.length !== core.wasm.predictionCopyController(bodyIndex, false)) return;
  core.memory.argumentBuffer.set(controller, bulkAt);
  core.wasm.predictionCopyController(bodyIndex, true);
}
