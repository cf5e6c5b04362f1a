import type { Body, Joint, JointOptions, WorldEvents } from '@engine/three';
import type { Options } from '../props/compare.ts';
import { trySet } from '../props/update.ts';
import { DependentBinding } from './dependent.ts';

export class JointBinding extends DependentBinding<Joint<Body>> {
  protected override get emitter(): Body | undefined {
    return this.value?.body.isRemoved ? undefined : this.value?.body;
  }

  protected override isOwn(event: object): boolean {
    return (event as WorldEvents['jointBreak']).joint === this.value;
  }

  protected reconcile(options: Options, changed: readonly string[]): boolean {
    const joint = this.value;
    const body = this.resolve(options, 'body', joint?.body);
    const base = this.resolve(options, 'base', joint?.base);
    if (!body || (!base && 'base' in options)) return this.wait();

    if (joint?.body === body && joint.base === base) {
      // A joint that has broken stays so, until it is given other bodies or a new key.
      const keys = joint.isRemoved ? [] : changed.filter((key) => key !== 'body' && key !== 'base');
      // Undefined switches a setting off, but a length has no such state.
      if (trySet(joint, options, keys, !keys.includes('length'))) return keys.length > 0;
    }
    this.destroy();
    this.value = this.stage.world.addJoint({ ...options, body, base } as unknown as JointOptions);
    return true;
  }

  protected remove(joint: Joint<Body>): void {
    joint.remove();
  }
}
