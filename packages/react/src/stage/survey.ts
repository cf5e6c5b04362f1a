// Tells whether the objects in a component have changed in a way that could change its colliders. Of their transforms,
// only the props count. A turret that a program turns in every frame is no reason to fit its body again.
import type { Instance } from '@react-three/fiber';
import type { BufferAttribute, Mesh, Object3D } from 'three';
import { isSame, type Options, pick } from '../props/compare.ts';

/** The groups of components. What is in one belongs to that component, and not to any round it. */
export const componentGroups = new WeakSet<Object3D>();

const shapingProp = /^(position|rotation|quaternion|scale|matrix|visible|count)/;
const shapingPropsOf = (props: Options | undefined) => props && pick(props, (key) => shapingProp.test(key));

/** What one object was like. */
class Entry {
  object: Object3D | undefined;
  #parent: Object3D | null = null;
  #positions: BufferAttribute | undefined;
  #version: number | undefined;
  #props: Options | undefined;
  #isSuspended: boolean | undefined;

  /** Records an object, and returns whether that differs from the last record. */
  read(object: Object3D): boolean {
    const instance = (object as { __r3f?: Instance }).__r3f;
    const props = instance?.props;
    const positions = (object as Mesh).geometry?.attributes?.position as BufferAttribute | undefined;
    const isUnchanged =
      object === this.object &&
      object.parent === this.#parent &&
      positions === this.#positions &&
      positions?.version === this.#version &&
      instance?.isHidden === this.#isSuspended &&
      (props === this.#props || isSame(shapingPropsOf(props), shapingPropsOf(this.#props)));
    this.object = object;
    this.#parent = object.parent;
    this.#positions = positions;
    this.#version = positions?.version;
    this.#isSuspended = instance?.isHidden;
    this.#props = props;
    return !isUnchanged;
  }
}

export class Survey {
  readonly #entries: Entry[] = [];
  #count = 0;
  #hasChanged = false;

  /** The objects that the last reading found. */
  get objects(): Object3D[] {
    return this.#entries.map(({ object }) => object as Object3D);
  }

  /** The meshes among them. */
  get meshes(): Mesh[] {
    return this.objects.filter((object): object is Mesh => (object as Mesh).isMesh);
  }

  /** Reads the objects inside `group`, and returns whether they have changed since the last reading. */
  readDescendants(group: Object3D): boolean {
    this.#readChildren(group);
    return this.#finish();
  }

  /** Reads the objects that `group` is inside, up to but not including `top`, and returns whether they have changed. */
  readAncestors(group: Object3D, top?: Object3D): boolean {
    for (let object = group.parent; object && object !== top; object = object.parent) this.#read(object);
    return this.#finish();
  }

  #readChildren({ children }: Object3D): void {
    for (let i = 0; i < children.length; i++) {
      if (componentGroups.has(children[i])) continue;
      this.#read(children[i]);
      this.#readChildren(children[i]);
    }
  }

  #read(object: Object3D): void {
    this.#entries[this.#count] ??= new Entry();
    if (this.#entries[this.#count++].read(object)) this.#hasChanged = true;
  }

  #finish(): boolean {
    const hasChanged = this.#hasChanged || this.#count < this.#entries.length;
    if (hasChanged) this.#entries.length = this.#count;
    this.#count = 0;
    this.#hasChanged = false;
    return hasChanged;
  }
}
