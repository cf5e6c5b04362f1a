// Tells whether the objects in a component have changed in a way that could change its colliders. Of their transforms,
// only the props count, since a turret that a program turns in every frame is no reason to fit its body again. The
// exception is an object's first frame: until then, effects are still putting it in its place.
import type { BufferAttribute, InstancedMesh, Mesh, Object3D } from 'three';
import { isSame, type Options, pick } from '../props/compare.ts';
import { isHiddenByReact, propsOf } from './fiber-internals.ts';
import type { Stage } from './stage.ts';

/** The groups of components. What is in one belongs to that component, and not to any round it. */
export const componentGroups = new WeakSet<Object3D>();

const shapingProp = /^(position|rotation|quaternion|scale|matrix|visible|count)/;
const shapingPropsOf = (props: Options | undefined) => props && pick(props, (key) => shapingProp.test(key));

function transformOf({ position: p, quaternion: q, scale: s }: Object3D): number[] {
  return [p.x, p.y, p.z, q.x, q.y, q.z, q.w, s.x, s.y, s.z];
}

/** What one object was like. */
class Entry {
  /** The number of the last reading that found the object. */
  reading = 0;
  readonly #firstFrame: number;
  #transform: number[] | undefined;
  #parent: Object3D | null | undefined;
  #positions: BufferAttribute | undefined;
  #version: number | undefined;
  #index: BufferAttribute | null | undefined;
  #indexVersion: number | undefined;
  #instances: BufferAttribute | undefined;
  #instancesVersion: number | undefined;
  #count: number | undefined;
  #props: Options | undefined;
  #isSuspended: boolean | undefined;

  constructor(frame: number) {
    this.#firstFrame = frame;
  }

  /** Records an object, and returns whether that differs from the last record. */
  read(object: Object3D, frame: number): boolean {
    const props = propsOf(object);
    const isSuspended = isHiddenByReact(object);
    const { geometry, instanceMatrix: instances, count } = object as Partial<InstancedMesh>;
    const positions = geometry?.attributes?.position as BufferAttribute | undefined;
    const index = geometry?.index;
    const transform = frame === this.#firstFrame ? transformOf(object) : undefined;
    const isUnchanged =
      object.parent === this.#parent &&
      positions === this.#positions &&
      positions?.version === this.#version &&
      index === this.#index &&
      index?.version === this.#indexVersion &&
      instances === this.#instances &&
      instances?.version === this.#instancesVersion &&
      count === this.#count &&
      isSuspended === this.#isSuspended &&
      (!transform || isSame(transform, this.#transform)) &&
      (props === this.#props || isSame(shapingPropsOf(props), shapingPropsOf(this.#props)));
    this.#transform = transform;
    this.#parent = object.parent;
    this.#positions = positions;
    this.#version = positions?.version;
    this.#index = index;
    this.#indexVersion = index?.version;
    this.#instances = instances;
    this.#instancesVersion = instances?.version;
    this.#count = count;
    this.#isSuspended = isSuspended;
    this.#props = props;
    return !isUnchanged;
  }
}

/** The order of siblings is no part of a survey, so a list may be sorted without waking its body. */
export class Survey {
  readonly #stage: Stage;
  readonly #entries = new Map<Object3D, Entry>();
  /** The groups of other components that the last reading came to, if they hold anything. */
  #others: Object3D[] | undefined;
  #reading = 0;
  #count = 0;
  #hasChanged = false;

  constructor(stage: Stage) {
    this.#stage = stage;
  }

  /** The objects that the last reading found, in the order of their arrival. */
  get objects(): Object3D[] {
    return [...this.#entries.keys()];
  }

  /** The meshes among them. */
  get meshes(): Mesh[] {
    return this.objects.filter((object): object is Mesh => (object as Mesh).isMesh);
  }

  /** Reads the objects inside `group`, and returns whether they have changed since the last reading. */
  readDescendants(group: Object3D): boolean {
    this.#others = undefined;
    this.#readChildren(group);
    return this.#finish();
  }

  /**
   * Calls `fit` while the other components among the descendants are out of the graph. A filter could not stand in for
   * this, since giving one makes hidden meshes collide.
   */
  withoutOthers<Result>(fit: () => Result): Result {
    if (!this.#others) return fit();
    const lists = new Map(this.#others.flatMap(({ parent }) => (parent ? [[parent, parent.children] as const] : [])));
    for (const [parent, children] of lists) parent.children = children.filter((child) => !componentGroups.has(child));
    try {
      return fit();
    } finally {
      for (const [parent, children] of lists) parent.children = children;
    }
  }

  /** Reads the objects that `group` is inside, up to but not including `top`, and returns whether they have changed. */
  readAncestors(group: Object3D, top?: Object3D): boolean {
    for (let object = group.parent; object && object !== top; object = object.parent) this.#read(object);
    return this.#finish();
  }

  #readChildren({ children }: Object3D): void {
    for (let i = 0; i < children.length; i++) {
      const child = children[i];
      if (!componentGroups.has(child)) {
        this.#read(child);
        this.#readChildren(child);
      } else if (child.children.length > 0) {
        this.#others ??= [];
        this.#others.push(child);
      }
    }
  }

  #read(object: Object3D): void {
    const { frame } = this.#stage;
    let entry = this.#entries.get(object);
    if (!entry) {
      entry = new Entry(frame);
      this.#entries.set(object, entry);
    }
    entry.reading = this.#reading;
    this.#count++;
    if (entry.read(object, frame)) this.#hasChanged = true;
  }

  #finish(): boolean {
    const hasLost = this.#count < this.#entries.size;
    if (hasLost) {
      for (const [object, { reading }] of this.#entries) if (reading !== this.#reading) this.#entries.delete(object);
    }
    const hasChanged = this.#hasChanged || hasLost;
    this.#reading++;
    this.#count = 0;
    this.#hasChanged = false;
    return hasChanged;
  }
}
