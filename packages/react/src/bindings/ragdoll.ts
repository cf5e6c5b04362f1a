import { addRagdoll, type Body, type Ragdoll } from '@engine/three';
import type { Bone, Object3D } from 'three';
import { isSame, type Options, pick } from '../props/compare.ts';
import { isPlacementKey, place } from '../props/placement.ts';
import { tryUpdate } from '../props/update.ts';
import { involves } from '../stage/binding.ts';
import { Survey } from '../stage/survey.ts';
import { GroupBinding } from './group-binding.ts';

const controlKeys = ['strength', 'balance'];
/** The props that decide which bodies there are and how large. */
const buildKeys = ['bones', 'mass', 'scale'];

export class RagdollBinding extends GroupBinding<Ragdoll> {
  readonly #descendants = new Survey(this.stage);
  #bones: Object3D[] = [];

  protected override isOwn(event: object): boolean {
    return involves(event, (value) => this.value?.bodies.includes(value as Body) ?? false);
  }

  protected reconcile(options: Options, changed: readonly string[]): boolean {
    const oldBones = this.#bones;
    if (this.#descendants.readDescendants(this.group)) {
      this.#bones = this.#descendants.objects.filter((object) => (object as Bone).isBone);
    }
    const old = this.value;
    place(this.call, options, this.group, old && changed);
    if (old && isSame(oldBones, this.#bones)) {
      if (old.isRemoved || changed.length === 0) return false;
      if (this.#tryUpdate(old, options, changed)) return true;
    }
    this.destroy();
    // The model may still be loading.
    if (this.#bones.length === 0) return old !== undefined;
    const own = pick(options, (key) => !isPlacementKey(key));
    this.value = addRagdoll(this.stage.world, this.group, own);
    return true;
  }

  protected remove(ragdoll: Ragdoll): void {
    ragdoll.remove();
  }

  #tryUpdate(ragdoll: Ragdoll, options: Options, changed: readonly string[]): boolean {
    if (changed.some((key) => buildKeys.includes(key))) return false;
    if (changed.some(isPlacementKey)) ragdoll.reset();
    for (const key of controlKeys) if (changed.includes(key)) Reflect.set(ragdoll, key, options[key] ?? 0);
    const keys = changed.filter((key) => !isPlacementKey(key) && !controlKeys.includes(key));
    return ragdoll.bodies.every((body) => body.isRemoved || tryUpdate(body, options, keys));
  }
}
