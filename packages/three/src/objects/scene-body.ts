import type { Collider, Quat, Vec3, XYZ, XYZW } from '@engine/core';
import { Body, type BodyState, isList, returnQuat, returnVec3 } from '@engine/core/internal';
import type { Object3D } from 'three';
import { Pose } from '../scene/transform.ts';
import { isWritten, type TransformSync } from '../sync/transform-sync.ts';
import { type RefitOptions, refitBody } from './refit.ts';

const drawn = new Pose();
const numbers = [0, 0, 0, 0];

/** Whether a scale is zero on every axis, which hides a body. */
export function isZero(scale: number | Vec3 | undefined): boolean {
  if (typeof scale !== 'object' || scale === null) return scale === 0;
  if (isList(scale)) return scale.length === 3 && scale[0] === 0 && scale[1] === 0 && scale[2] === 0;
  return scale.x === 0 && scale.y === 0 && scale.z === 0;
}

/**
 * A body that may be bound to a three.js object or instance. Its position, rotation and scale are in world space,
 * whatever the object's parents are.
 */
export class SceneBody extends Body {
  /**
   * The object that the body is bound to, which stays set after the body is removed. Undefined for a body from
   * `addBody()`.
   */
  readonly object: Object3D | undefined;
  readonly #state: BodyState;
  readonly #transformSync: TransformSync;

  /** Use a world's methods to create a body. */
  constructor(state: BodyState, transformSync: TransformSync) {
    super(state);
    this.#state = state;
    this.#transformSync = transformSync;
    this.object = transformSync.targetOf(state.bodyIndex)?.objectAt(state.core.wasm.bindingRow(state.bodyIndex));
  }

  /**
   * The body's instance of `object`, or undefined if it is not an instance or was removed. In an InstancedMesh,
   * removing another body may change it.
   */
  get instanceId(): number | undefined {
    const { isRemoved, core } = this.#state;
    const bodyIndex = this.#state.bodyIndex;
    return isRemoved
      ? undefined
      : this.#transformSync.targetOf(bodyIndex)?.instanceIdAt(core.wasm.bindingRow(bodyIndex));
  }

  /**
   * Returns the world position at which the last `update()` or `sync()` drew the body, in `target` if given. A camera
   * that follows this position does not judder.
   */
  getDrawnPosition<T extends XYZ = XYZ>(target?: T): T {
    const call = 'Body.getDrawnPosition';
    return returnVec3(call, this.#drawnPose(call).position.toArray(numbers), 0, target);
  }

  /** Returns the world rotation with which the last `update()` or `sync()` drew the body, in `target` if given. */
  getDrawnQuaternion<T extends XYZW = XYZW>(target?: T): T {
    const call = 'Body.getDrawnQuaternion';
    return returnQuat(call, this.#drawnPose(call).quaternion.toArray(numbers), 0, target);
  }

  /**
   * Replaces the colliders of a body from `add()` with those that `add()` would now give its object under these options,
   * and returns them. There are none if the object has no triangles. The body keeps its motion, joints and listeners.
   */
  refit(options: RefitOptions = {}): Collider<this>[] {
    return refitBody(this.#transformSync, this.#state, options) as Collider<this>[];
  }

  /** Returns the body's scale along its own axes, in `target` if given. The scale is zero while the body is hidden. */
  override getScale<T extends XYZ = XYZ>(target?: T): T {
    const scale = super.getScale(target);
    if (this.#transformSync.hidden.has(this.#state.bodyIndex)) scale.x = scale.y = scale.z = 0;
    return scale;
  }

  /**
   * Sets the scale of the body and of its object. A scale of zero hides the object and disables the body until another
   * scale is set.
   */
  override setScale(scale: number | Vec3): void {
    const call = 'Body.setScale';
    const bodyIndex = this.#state.bodyIndex;
    const wasm = this.#state.enter(call);
    const syncTarget = this.#transformSync.targetOf(bodyIndex);
    const hides = isWritten(syncTarget) && isZero(scale);
    if (!hides) super.setScale(scale);
    this.#transformSync.setHidden(call, bodyIndex, hides);
    if (hides) syncTarget.hide(wasm.bindingRow(bodyIndex));
    this.#stopFollowingObject();
  }

  /**
   * Teleports the body to a position in world space. It passes through whatever lies between, and keeps its velocity.
   * A kinematic body's object then follows the body, until you move the object again.
   */
  override setPosition(position: Vec3): void {
    super.setPosition(position);
    this.#transformSync.riders.drop(this.#state.bodyIndex);
    this.#stopFollowingObject();
  }

  /**
   * Sets the body's rotation in world space at once, about its origin. A kinematic body's object then follows the body.
   */
  override setQuaternion(quaternion: Quat): void {
    super.setQuaternion(quaternion);
    this.#stopFollowingObject();
  }

  /**
   * Sets the linear velocity in m/s, up to 10,000. A static body ignores it. A kinematic body's object then follows the
   * body.
   */
  override setVelocity(velocity: Vec3): void {
    super.setVelocity(velocity);
    this.#stopFollowingObject();
  }

  /**
   * Sets the angular velocity about the world's axes in rad/s, up to 500. A static body ignores it. A kinematic body's
   * object then follows the body.
   */
  override setAngularVelocity(velocity: Vec3): void {
    super.setAngularVelocity(velocity);
    this.#stopFollowingObject();
  }

  /**
   * Moves a kinematic body to a pose in world space during the next step, carrying what rests on it, and then stops it.
   * If that would take more than 10,000 m/s, the body teleports. Its object then follows the body.
   */
  override moveTo(position: Vec3, quaternion?: Quat): void {
    super.moveTo(position, quaternion);
    this.#stopFollowingObject();
  }

  #stopFollowingObject(): void {
    this.#transformSync.kinematicTargets.stopFollowingObject(this.#state.bodyIndex);
  }

  #drawnPose(call: string): Pose {
    const bodyIndex = this.#state.bodyIndex;
    this.#state.enter(call);
    return (
      this.#transformSync.kinematicTargets.drivingPose(bodyIndex) ??
      this.#transformSync.batch.readPose(bodyIndex, drawn)
    );
  }
}
