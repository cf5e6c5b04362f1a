import type { Body } from '../bodies/body.ts';
import { ArgumentRecord, type Exports, JointRecord } from '../generated/abi.ts';
import type { EngineInstance } from '../runtime/instance.ts';
import { checkQuat, type Quadruple, readQuat } from '../validation/checks.ts';
import { EngineError, outOfMemory } from '../validation/errors.ts';
import { identity, type Quat, returnQuat, type XYZW } from '../validation/vectors.ts';
import type { Core } from '../world/core.ts';
import { expressInFrame } from './frames.ts';
import { kinds } from './kinds.ts';
import type { JointOptions, OrientationDrive } from './options.ts';
import { ConstraintParts } from './parts.ts';
import { type JointSettings, withChanges } from './settings.ts';

/** Writes the argument buffer's JointRecord, except for its frames. */
export function writeJoint(core: EngineInstance, type: JointOptions['type'], settings: JointSettings): void {
  const out = core.memory.argumentBuffer;
  const at = ArgumentRecord.bulk;
  const parts = new ConstraintParts(out);
  kinds[type].build(parts, settings);
  parts.finish();
  out[at + JointRecord.locks] = parts.locks;
  out[at + JointRecord.rowCount] = parts.rowCount;
  out[at + JointRecord.collides] = Number(settings.collideConnected === true);
  out[at + JointRecord.breakForce] = settings.breakForce ?? Infinity;
  out[at + JointRecord.breakTorque] = settings.breakTorque ?? Infinity;
  out[at + JointRecord.steering] = settings.steering ?? 0;
  out[at + JointRecord.isWheel] = Number(type === 'wheel');
  out[at + JointRecord.holdsPose] = Number(settings.gripRadius !== undefined);
}

/**
 * Checks and returns a drive's target, or the identity if it has none. `drive` itself may not have been checked yet.
 */
export function targetOf(call: string, drive: OrientationDrive | undefined): Quadruple {
  return drive?.target === undefined ? identity : checkQuat(call, 'drive.target', drive.target);
}

/** The JavaScript state of a joint. Only the engine knows whether the joint still exists. */
export class JointState {
  readonly core: Core;
  /** The joint's place in the engine's arrays. */
  readonly jointIndex: number;
  readonly id: number;
  /** The generation tells this joint from others that have had the same jointIndex. */
  readonly #generation: number;
  readonly type: JointOptions['type'];
  readonly body: Body;
  readonly base: Body | undefined;
  /** The rotation between the joint's own frame and the axes in which the user gives and reads rotations. */
  readonly frame: Quadruple;
  settings: JointSettings;
  joint: object | undefined;

  constructor(
    core: Core,
    jointIndex: number,
    id: number,
    options: Pick<JointOptions, 'type' | 'body' | 'base'>,
    settings: JointSettings,
    frame: Quadruple,
  ) {
    this.core = core;
    this.jointIndex = jointIndex;
    this.id = id;
    this.#generation = core.wasm.jointGeneration(jointIndex);
    this.type = options.type;
    this.body = options.body;
    this.base = options.base;
    this.settings = settings;
    this.frame = options.type === 'generic' ? identity : frame;
  }

  get isRemoved(): boolean {
    const { core, jointIndex } = this;
    // After a restore, another joint may be given the same index and generation.
    return (
      core.isDisposed ||
      core.wasm.jointGeneration(jointIndex) !== this.#generation ||
      core.joints.at(jointIndex) !== this.joint
    );
  }

  /** Returns the wasm exports, or throws if the joint or its world is gone. Every public call begins with this. */
  enter(call: string): Exports {
    const wasm = this.core.enter(call);
    if (this.isRemoved) throw new EngineError('removed', `${call}: joint ${this.id} has been removed.`);
    return wasm;
  }

  get<Key extends keyof JointSettings>(key: Key): JointSettings[Key] {
    this.enter(`Joint.${key}`);
    return this.settings[key];
  }

  set(key: keyof JointSettings, value: unknown, call = `Joint.${key}`): void {
    const wasm = this.enter(call);
    const settings = withChanges(call, this.settings, { [key]: value }, [key]);
    writeJoint(this.core, this.type, settings);
    if (!wasm.jointSet(this.jointIndex)) throw outOfMemory(call);
    this.settings = settings;
  }

  getCoordinate(call: string, coordinate: number, axis = 0): number {
    return this.enter(call).jointGetCoordinate(this.jointIndex, coordinate, axis);
  }

  getRotation<T extends XYZW>(call: string, target?: T): T {
    this.enter(call).jointGetPose(this.jointIndex);
    return this.#readRotation(call, target);
  }

  getDrive(): OrientationDrive | undefined {
    const drive = this.get('drive');
    this.core.wasm.jointGetTarget(this.jointIndex);
    return drive && Object.freeze({ ...drive, target: this.#readRotation('Joint.drive') });
  }

  setDrive(drive: OrientationDrive | undefined): void {
    const call = 'Joint.drive';
    this.enter(call);
    const target = targetOf(call, drive);
    this.set('drive', drive);
    this.setTarget(call, target);
  }

  setTarget(call: string, target: Quat): void {
    const wasm = this.enter(call);
    readQuat(call, 'target', target, this.core.memory.argumentBuffer, ArgumentRecord.quaternion);
    expressInFrame(this.frame, 1, this.core.memory.argumentBuffer, ArgumentRecord.quaternion);
    wasm.jointSetTarget(this.jointIndex);
  }

  #readRotation<T extends XYZW>(call: string, target?: T): T {
    expressInFrame(this.frame, -1, this.core.memory.argumentBuffer, ArgumentRecord.quaternion);
    return returnQuat(call, this.core.memory.argumentBuffer, ArgumentRecord.quaternion, target);
  }
}
