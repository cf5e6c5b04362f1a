import { type BallJoint, EngineError, type FloatArray, type Spring } from '@engine/core';
import {
  addOwnBehavior,
  type Core,
  checkNumber,
  earthGravity,
  getDriveTargets,
  range,
  setDriveTargets,
} from '@engine/core/internal';
import { Quaternion } from 'three';
import type { SceneBody } from '../objects/scene-body.ts';
import type { Pose } from '../scene/transform.ts';
import type { SceneCommands } from '../world/scene-world.ts';
import type { RootDrive, SkeletonMapper } from './skeleton-mapper.ts';

/** One body of a ragdoll, and its joint to its parent. The root has neither parent nor joint. */
export interface Part {
  readonly body: SceneBody;
  readonly row: number;
  readonly parent: Part | undefined;
  joint: BallJoint<SceneBody> | undefined;
  /** The joint's rotation is `before` × the body's rotation in its parent's frame × `after`. */
  readonly before: Quaternion;
  readonly after: Quaternion;
  /** The body's world pose in the animation. */
  readonly animatedPose: Pose;
  /** The sums Σ m, Σ m r and Σ m r² over the body and its descendants, with r measured from the body's joint. */
  readonly load: { mass: number; moment: number; inertia: number };
}

export const unitRange = range(0, 1);

/**
 * The natural frequency ω of the drives, in rad/s. Critically damped at 6 Hz, a drive trails the animation by 2 / ω,
 * which is 53 ms.
 */
const omega = 2 * Math.PI * 6;
/**
 * At full strength a joint's drive holds out `muscleLoad` times the weight of its limb, and at full balance the root's
 * drive lifts `rootLoad` times the ragdoll's weight.
 */
const muscleLoad = 10;
const rootLoad = 4;
/**
 * The fraction of a limb's weight that the friction of its joint holds. Without it a fallen ragdoll would keep rocking.
 */
const limpLoad = 0.04;

const springFor = (inertia: number, share: number): Spring => ({
  stiffness: share * inertia * omega * omega,
  damping: 2 * Math.sqrt(share) * inertia * omega,
});

const isIntact = ({ linear, angular }: RootDrive): boolean => !linear.isRemoved && !angular.isRemoved;

const rotation = new Quaternion();
const still = [0, 0, 0] as const;

/**
 * The bodies and joints of a skeleton. The world's `update()` and `sync()` write the bodies' poses to the bones.
 * `strength` and `balance` pull the bodies toward the pose that an animation wrote to the bones before that.
 */
export class Ragdoll {
  /** The bodies, with the root first and each body after its parent. A body's `object` is its bone. */
  readonly bodies: readonly SceneBody[];
  /** The joints, of which `joints[i]` connects `bodies[i + 1]` to its parent. You may change their limits. */
  readonly joints: readonly BallJoint<SceneBody>[];

  readonly #world: SceneCommands;
  readonly #core: Core;
  readonly #mapper: SkeletonMapper;
  readonly #parts: readonly Part[];
  /** The Earth's gravity, in the world's units. */
  readonly #gravity: number;
  /** The version of the animated pose that the drives' targets were last set from. */
  #targetVersion = -1;
  /** The joints' targets in the animation, as `setDriveTargets()` takes them. */
  readonly #animatedTargets: Float64Array;

  /** Use `addRagdoll()` to create a ragdoll. */
  constructor(world: SceneCommands, core: Core, mapper: SkeletonMapper, parts: readonly Part[]) {
    this.bodies = Object.freeze(parts.map(({ body }) => body));
    this.joints = Object.freeze(parts.flatMap(({ joint }) => joint ?? []));
    this.#animatedTargets = new Float64Array(4 * this.joints.length);
    this.#world = world;
    this.#core = core;
    this.#mapper = mapper;
    this.#parts = mapper.parts = parts;
    mapper.ragdoll = this;
    this.#gravity = earthGravity * core.unitsPerMetre;
    addOwnBehavior(parts[0].body, () => this.#updateTargets());
  }

  /** Whether all of the ragdoll's bodies have been removed. */
  get isRemoved(): boolean {
    return this.bodies.every((body) => body.isRemoved);
  }

  /** How strongly the joints turn toward the animation, from 0 (limp) to 1. 0 by default. */
  get strength(): number {
    return this.#mapper.control.strength;
  }
  set strength(value: number) {
    this.#enter('Ragdoll.strength');
    checkNumber('Ragdoll.strength', 'strength', value, unitRange);
    this.#mapper.control = { ...this.#mapper.control, strength: value };
    this.#targetVersion = -1;
    // A joint forgets its target along with its drive.
    const { hasOwnTargets } = this.#mapper.control;
    const ownTargets = hasOwnTargets
      ? getDriveTargets(this.#core, 'Ragdoll.strength', this.joints, undefined)
      : undefined;
    for (const { joint, load } of this.#parts) {
      if (!joint || joint.isRemoved) continue;
      const weight = load.moment * this.#gravity;
      const maxForce = weight * Math.max(muscleLoad * value, limpLoad);
      const target = joint.drive?.target;
      joint.drive = value > 0 ? { target, spring: springFor(load.inertia, value), maxForce } : undefined;
      joint.friction = value > 0 ? 0 : weight * limpLoad;
    }
    if (ownTargets) setDriveTargets(this.#core, 'Ragdoll.strength', this.joints, ownTargets);
  }

  /**
   * How strongly the root is held at its animated pose, from 0 (not at all) to 1. At 0.25 it just bears the ragdoll's
   * weight. 0 by default.
   */
  get balance(): number {
    return this.#mapper.control.balance;
  }
  set balance(value: number) {
    this.#enter('Ragdoll.balance');
    checkNumber('Ragdoll.balance', 'balance', value, unitRange);
    const old = this.#mapper.control.rootDrive;
    const rootDrive = value > 0 && !this.#parts[0].body.isRemoved ? this.#driveRoot(value, old) : undefined;
    if (rootDrive !== old) {
      old?.linear.remove();
      old?.angular.remove();
    }
    this.#mapper.control = { ...this.#mapper.control, balance: value, rootDrive };
    this.#targetVersion = -1;
  }

  /** Returns the rotations that the joints are driven toward, as `setDriveTargets()` takes them, in `target` if given. */
  getDriveTargets<T extends FloatArray = Float64Array>(target?: T): T {
    const call = 'Ragdoll.getDriveTargets';
    this.#enter(call);
    this.#updateTargets();
    return getDriveTargets(this.#core, call, this.joints, target) as T;
  }

  /**
   * Drives the joints toward rotations of your own, with the present `strength`. `targets` has x, y, z and w for each of
   * `joints`, in the terms of its `getRotation()`. Undefined hands the joints back to the animation.
   */
  setDriveTargets(targets: ArrayLike<number> | undefined): void {
    const call = 'Ragdoll.setDriveTargets';
    const mapper = this.#mapper;
    const hasOwnTargets = targets !== undefined;
    this.#enter(call);
    if (hasOwnTargets) setDriveTargets(this.#core, call, this.joints, targets);
    if (hasOwnTargets === (mapper.control.hasOwnTargets ?? false)) return;
    mapper.control = { ...mapper.control, hasOwnTargets };
    this.#targetVersion = -1;
  }

  /** Teleports the ragdoll into the animation's pose, at rest. Call it after moving the model far. */
  reset(): void {
    this.#enter('Ragdoll.reset');
    this.#mapper.readAnimation();
    for (const { body, row, animatedPose } of this.#parts) {
      if (body.isRemoved) continue;
      this.#mapper.readAnimated(row, animatedPose);
      body.setPosition(animatedPose.position);
      body.setQuaternion(animatedPose.quaternion);
      body.setVelocity(still);
      body.setAngularVelocity(still);
    }
  }

  /**
   * Removes the ragdoll's bodies and joints, and leaves the bones as they were last drawn. A second call does nothing.
   */
  remove(): void {
    for (const body of this.bodies) body.remove();
  }

  #enter(call: string): void {
    this.#core.enter(call);
    if (this.isRemoved) throw new EngineError('removed', `${call}: the ragdoll has been removed.`);
  }

  /**
   * Updates or creates the root's drive. The user can reach its joints through the root body and remove one, in which
   * case `old` is replaced.
   */
  #driveRoot(balance: number, old: RootDrive | undefined): RootDrive {
    const { body, load } = this.#parts[0];
    const lift = rootLoad * balance * this.#gravity;
    const pull = { spring: springFor(load.mass, balance), maxForce: lift * load.mass };
    const drive = { spring: springFor(load.inertia, balance), maxForce: lift * load.moment };
    if (old && isIntact(old)) {
      Object.assign(old.linear, pull);
      old.angular.drive = drive;
      return old;
    }
    const anchor = body.getPosition();
    // With the world's axes as the base's frame, the drive's target is the body's rotation in the world.
    const frames = { quaternion: body.getQuaternion(), baseQuaternion: [0, 0, 0, 1] as const };
    const linear = this.#world.addJoint({ type: 'drag', body, anchor, ...pull });
    try {
      return { linear, angular: this.#world.addJoint({ type: 'generic', body, anchor, ...frames, drive }) };
    } catch (error) {
      linear.remove();
      throw error;
    }
  }

  #updateTargets(): void {
    const mapper = this.#mapper;
    const { strength, rootDrive, hasOwnTargets } = mapper.control;
    const drivesJoints = strength > 0 && !hasOwnTargets;
    if (!drivesJoints && !rootDrive) return;
    mapper.readAnimation();
    if (this.#targetVersion === mapper.version) return;
    this.#targetVersion = mapper.version;

    for (let i = 0; i < this.#parts.length; i++) {
      const { row, parent, before, after, animatedPose } = this.#parts[i];
      mapper.readAnimated(row, animatedPose);
      if (!parent || !drivesJoints) continue;
      rotation.copy(parent.animatedPose.quaternion).conjugate().multiply(animatedPose.quaternion);
      rotation
        .premultiply(before)
        .multiply(after)
        .toArray(this.#animatedTargets, 4 * (i - 1));
    }
    if (drivesJoints) setDriveTargets(this.#core, 'Ragdoll', this.joints, this.#animatedTargets);
    if (!rootDrive || !isIntact(rootDrive)) return;
    rootDrive.linear.setTarget(this.#parts[0].animatedPose.position);
    rootDrive.angular.setDriveTarget(this.#parts[0].animatedPose.quaternion);
  }
}
