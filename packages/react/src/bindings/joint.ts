import type { Body, Joint, JointOptions, WorldEvents } from '@engine/three';
import { type Matrix4, Quaternion, Vector3 } from 'three';
import type { Options } from '../props/compare.ts';
import { readQuaternion, readVector } from '../props/placement.ts';
import { trySet } from '../props/update.ts';
import { DependentBinding, poseOf } from './dependent.ts';

/** The options that are given in world space, with the kind of each and the body that it then moves with. */
const worldOptions = [
  ['anchor', 'point', 'body'],
  ['baseAnchor', 'point', 'base'],
  ['axis', 'direction', 'body'],
  ['suspensionAxis', 'direction', 'base'],
  ['quaternion', 'rotation', 'body'],
  ['baseQuaternion', 'rotation', 'base'],
] as const;

export class JointBinding extends DependentBinding<Joint<Body>> {
  /** For each option in world space, its body and the inverse of that body's pose when the option was first used. */
  readonly #origins = new Map<string, { body: Body; inverse: Matrix4 }>();

  protected override get emitter(): Body | undefined {
    return this.value?.body.isRemoved ? undefined : this.value?.body;
  }

  protected override isOwn(event: object): boolean {
    return (event as WorldEvents['jointBreak']).joint === this.value;
  }

  protected reconcile(options: Options, changed: readonly string[]): boolean {
    const joint = this.value;
    for (const key of changed) this.#origins.delete(key);
    const body = this.resolve(options, 'body');
    const base = this.resolve(options, 'base');
    if (!body || (!base && 'base' in options)) return this.wait();

    if (joint?.body === body && joint.base === base) {
      // A joint that has broken stays so, until it is given other bodies or a new key.
      const keys = joint.isRemoved ? [] : changed.filter((key) => key !== 'body' && key !== 'base');
      // Undefined switches a setting off, but a length has no such state.
      if (trySet(joint, options, keys, !keys.includes('length'))) return keys.length > 0;
    }
    this.destroy();
    const carried = this.#carried(options, { body, base });
    const made = this.stage.world.addJoint({ ...options, ...carried, body, base } as unknown as JointOptions);
    this.value = made;
    for (const [key, , side] of worldOptions) {
      const carrier = made[side];
      if (carrier && carried[key] === undefined)
        this.#origins.set(key, { body: carrier, inverse: poseOf(carrier).invert() });
    }
    return true;
  }

  protected remove(joint: Joint<Body>): void {
    joint.remove();
  }

  /** Returns the options of an earlier joint where their bodies have taken them, so that the next one holds the same points. */
  #carried(options: Options, bodies: { body: Body; base: Body | undefined }): Options {
    const carried: Record<string, unknown> = {};
    for (const [key, kind, side] of worldOptions) {
      const origin = this.#origins.get(key);
      if (!origin || origin.body !== bodies[side] || options[key] === undefined) continue;
      const travel = poseOf(origin.body).multiply(origin.inverse);
      if (kind === 'rotation') {
        const rotation = new Quaternion();
        readQuaternion(this.call, key, options[key], rotation);
        carried[key] = rotation.premultiply(new Quaternion().setFromRotationMatrix(travel));
      } else {
        const vector = readVector(this.call, key, options[key], new Vector3());
        carried[key] = kind === 'point' ? vector.applyMatrix4(travel) : vector.transformDirection(travel);
      }
    }
    return carried;
  }
}
