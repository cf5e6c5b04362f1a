import type { Body, Character, CharacterOptions } from '@engine/three';
import { type Options, pick } from '../props/compare.ts';
import { isPlacementKey, place, worldMatrixOf } from '../props/placement.ts';
import { trySet } from '../props/update.ts';
import { GroupBinding } from './group-binding.ts';

export class CharacterBinding extends GroupBinding<Character<Body>> {
  protected override get emitter(): Body | undefined {
    return this.value?.isRemoved ? undefined : this.value?.body;
  }

  protected reconcile(options: Options, changed: readonly string[]): boolean {
    const old = this.value;
    if (old && (old.isRemoved || changed.length === 0)) return false;
    const { group } = this;
    place(this.call, options, group, old && changed);
    if (old && changed.includes('position'))
      old.setPosition(group.position.clone().applyMatrix4(worldMatrixOf(group.parent)));
    if (old && changed.includes('userData')) old.body.userData = options.userData;
    const keys = changed.filter((key) => !isPlacementKey(key) && key !== 'userData');
    if (old && trySet(old, options, keys)) return true;

    // Another radius, mass or layer takes another character, which stands where this one does.
    const successor = old && { position: old.getPosition(), userData: old.body.userData };
    this.destroy();
    const own = pick(options, (key) => !isPlacementKey(key));
    this.value = this.stage.world.addCharacter({ ...own, ...successor, object: group } as unknown as CharacterOptions);
    return true;
  }

  protected remove(character: Character<Body>): void {
    character.remove();
  }
}
