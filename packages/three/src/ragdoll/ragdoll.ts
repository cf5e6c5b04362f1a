import type { BallJoint, Spring } from '@engine/core';
import { EngineError } from '@engine/core';
import { addOwnBehavior, type Core, checkNumber, earthGravity, range } from '@engine/core/internal';
import { Quaternion } from 'three';
import type { SceneBody } from '../scene-body.ts';
import type { SceneWorld } from '../scene-world.ts';
import type { Pose } from '../transform.ts';
import type { Hold, Puppet } from './puppet.ts';

/** A body, and how it hangs from the one above. The root hangs from the world. */
export interface Part {
  readonly body: SceneBody;
  readonly row: number;
  readonly parent: Part | undefined;
  joint: BallJoint<SceneBody> | undefined;
  /** The turn of the joint is `before` × the body's rotation in its parent's frame × `after`. */
  readonly before: Quaternion;
  readonly after: Quaternion;
  /** Where the animation has the body. */
  readonly aim: Pose;
  /** Of the body and all that hangs from it, about its joint: Σ m, Σ m r and Σ m r². */
  readonly load: { mass: number; moment: number; inertia: number };
}

export const shares = range(0, 1);

/** Critically damped at 6 Hz, a muscle trails the animation by 2 / ω, which is 53 ms. */
const omega = 2 * Math.PI * 6;
/** At full strength a muscle holds out this many times the weight of its limb, and the hold lifts as many ragdolls. */
const muscleLoad = 10;
const holdLoad = 4;
/** The share of a limb's weight that the friction of its joint holds. Without it a fallen ragdoll would rock on. */
const limpLoad = 0.04;

const springFor = (inertia: number, share: number): Spring => ({
  stiffness: share * inertia * omega * omega,
  damping: 2 * Math.sqrt(share) * inertia * omega,
});

const isWhole = ({ place, attitude }: Hold): boolean => !place.isRemoved && !attitude.isRemoved;

const turn = new Quaternion();
const still = [0, 0, 0] as const;

/**
 * The bodies and joints of a skeleton. `update()` and `sync()` write their pose to the bones. What an animation has
 * written there before is what `strength` and `balance` pull toward.
 */
export class Ragdoll {
  /** The root first, and each after the one that it hangs from. A body's `object` is its bone. */
  readonly bodies: readonly SceneBody[];
  /** `joints[i]` holds `bodies[i + 1]`. Their limits are yours to change. */
  readonly joints: readonly BallJoint<SceneBody>[];

  readonly #world: SceneWorld;
  readonly #core: Core;
  readonly #puppet: Puppet;
  readonly #parts: readonly Part[];
  /** That of the Earth, in the world's units. */
  readonly #gravity: number;
  /** The version of the animated pose that the joints were last told of. */
  #aimedAt = -1;

  /** Ragdolls come from `addRagdoll()`. */
  constructor(world: SceneWorld, core: Core, puppet: Puppet, parts: readonly Part[]) {
    this.bodies = Object.freeze(parts.map(({ body }) => body));
    this.joints = Object.freeze(parts.flatMap(({ joint }) => joint ?? []));
    this.#world = world;
    this.#core = core;
    this.#puppet = puppet;
    this.#parts = parts;
    this.#gravity = earthGravity * core.unitsPerMetre;
    addOwnBehavior(parts[0].body, () => this.#aim());
  }

  /** Whether all of its bodies are gone. */
  get isRemoved(): boolean {
    return this.bodies.every((body) => body.isRemoved);
  }

  /** How hard the joints turn toward the animation, from 0 (limp) to 1. */
  get strength(): number {
    return this.#puppet.control.strength;
  }
  set strength(value: number) {
    this.#enter('Ragdoll.strength');
    checkNumber('Ragdoll.strength', 'strength', value, shares);
    this.#puppet.control = { ...this.#puppet.control, strength: value };
    this.#aimedAt = -1;
    for (const { joint, load } of this.#parts) {
      if (!joint || joint.isRemoved) continue;
      const weight = load.moment * this.#gravity;
      const maxForce = weight * Math.max(muscleLoad * value, limpLoad);
      const target = joint.drive?.target;
      joint.drive = value > 0 ? { target, spring: springFor(load.inertia, value), maxForce } : undefined;
      joint.friction = value > 0 ? 0 : weight * limpLoad;
    }
  }

  /** How hard the root is held where the animation has it, from 0 (not at all) to 1. At 0.25 it just bears the weight. */
  get balance(): number {
    return this.#puppet.control.balance;
  }
  set balance(value: number) {
    this.#enter('Ragdoll.balance');
    checkNumber('Ragdoll.balance', 'balance', value, shares);
    const { strength, hold: old } = this.#puppet.control;
    const hold = value > 0 && !this.#parts[0].body.isRemoved ? this.#hold(value, old) : undefined;
    if (hold !== old) {
      old?.place.remove();
      old?.attitude.remove();
    }
    this.#puppet.control = { strength, balance: value, hold };
    this.#aimedAt = -1;
  }

  /** Teleports it into the animation's pose, at rest. Call it after moving the model far. */
  reset(): void {
    this.#enter('Ragdoll.reset');
    this.#puppet.look();
    for (const { body, row, aim } of this.#parts) {
      if (body.isRemoved) continue;
      this.#puppet.readAnimated(row, aim);
      body.setPosition(aim.position);
      body.setQuaternion(aim.quaternion);
      body.setVelocity(still);
      body.setAngularVelocity(still);
    }
  }

  /** Removes its bodies and joints, and leaves the bones as they were last drawn. A second call does nothing. */
  remove(): void {
    for (const body of this.bodies) body.remove();
  }

  #enter(call: string): void {
    this.#core.enter(call);
    if (this.isRemoved) throw new EngineError('removed', `${call}: the ragdoll has been removed.`);
  }

  /** The user can reach these joints through the root, so `old` may have lost one, and is then replaced. */
  #hold(balance: number, old: Hold | undefined): Hold {
    const { body, load } = this.#parts[0];
    const lift = holdLoad * balance * this.#gravity;
    const pull = { spring: springFor(load.mass, balance), maxForce: lift * load.mass };
    const drive = { spring: springFor(load.inertia, balance), maxForce: lift * load.moment };
    if (old && isWhole(old)) {
      Object.assign(old.place, pull);
      old.attitude.drive = drive;
      return old;
    }
    const anchor = body.getPosition();
    // With the world's axes as the base's frame, the drive's target is the body's rotation in the world.
    const frames = { quaternion: body.getQuaternion(), baseQuaternion: [0, 0, 0, 1] as const };
    const place = this.#world.addJoint({ type: 'drag', body, anchor, ...pull });
    try {
      return { place, attitude: this.#world.addJoint({ type: 'generic', body, anchor, ...frames, drive }) };
    } catch (error) {
      place.remove();
      throw error;
    }
  }

  #aim(): void {
    const puppet = this.#puppet;
    const { strength, hold } = puppet.control;
    if (strength === 0 && !hold) return;
    puppet.look();
    if (this.#aimedAt === puppet.version) return;
    this.#aimedAt = puppet.version;

    for (let i = 0; i < this.#parts.length; i++) {
      const { row, parent, joint, before, after, aim } = this.#parts[i];
      puppet.readAnimated(row, aim);
      if (!parent || !joint || joint.isRemoved || strength === 0) continue;
      turn.copy(parent.aim.quaternion).conjugate().multiply(aim.quaternion);
      joint.setDriveTarget(turn.premultiply(before).multiply(after));
    }
    if (!hold || !isWhole(hold)) return;
    hold.place.setTarget(this.#parts[0].aim.position);
    hold.attitude.setDriveTarget(this.#parts[0].aim.quaternion);
  }
}
