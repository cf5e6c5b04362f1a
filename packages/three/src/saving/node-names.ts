// A save names an object by its path in the scene graph, so that it can be found in a scene that has been loaded again.
import type { Mesh, Object3D } from 'three';

/** One step of a path. The root has none. */
export interface SavedNode {
  /** The index of the parent's entry, or undefined if the parent is the root. */
  readonly parent: number | undefined;
  readonly name: string;
  /** For an object with no name, its type and its geometry's. */
  readonly type: string | undefined;
  /** How many earlier siblings have the same name and type. */
  readonly nth: number;
  /** See `lookOf()`. */
  readonly look: string | undefined;
  /** How many of those siblings also have the same look. */
  readonly nthAlike: number;
}

/**
 * Describes an object's geometry, or else that of its first descendant, by its number of vertices and the place of the
 * first. That tells namesakes apart after play has removed some of them, which changes the order of the rest.
 */
function lookOf(object: Object3D): string | undefined {
  const points = (object as Mesh).geometry?.attributes.position;
  if (!points?.count) return object.children[0] && lookOf(object.children[0]);
  return [points.count, ...[0, 1, 2].map((axis) => Math.round(1000 * points.getComponent(0, axis)))].join(' ');
}

const typeOf = (object: Object3D): string | undefined =>
  object.name ? undefined : `${object.type} ${(object as Mesh).geometry?.type ?? ''}`;

const keyOf = (name: string, type: string | undefined): string => (type === undefined ? `/${name}` : type);

const alikeKeyOf = (key: string, look: string | undefined): string => `${look}:${key}`;

/** Groups objects by their names, or by their types if they have none, and again by those and their looks. */
function groupsOf(objects: readonly Object3D[]): Map<string, Object3D[]> {
  const groups = new Map<string, Object3D[]>();
  for (const object of objects) {
    const key = keyOf(object.name, typeOf(object));
    for (const each of [key, alikeKeyOf(key, lookOf(object))])
      if (!groups.get(each)?.push(object)) groups.set(each, [object]);
  }
  return groups;
}

export class NodeList {
  readonly entries: SavedNode[] = [];
  readonly roots = new Set<Object3D>();
  readonly #indices = new Map<Object3D, number>();
  readonly #places = new Map<Object3D, number[]>();

  /** An object with no parent is named as a child of the root would be. */
  indexOf(object: Object3D): number {
    let index = this.#indices.get(object);
    if (index !== undefined) return index;
    const { parent, name } = object;
    if (!this.#places.has(object)) {
      for (const group of groupsOf(parent?.children ?? [object]).values())
        for (const [nth, sibling] of group.entries())
          if (!this.#places.get(sibling)?.push(nth)) this.#places.set(sibling, [nth]);
    }
    if (!parent?.parent) this.roots.add(parent ?? object);
    const above = parent?.parent ? this.indexOf(parent) : undefined;
    const [nth, nthAlike] = this.#places.get(object) ?? [0, 0];
    index = this.entries.push({ parent: above, name, type: typeOf(object), nth, look: lookOf(object), nthAlike }) - 1;
    this.#indices.set(object, index);
    return index;
  }
}

/** Finds the objects of a scene that a save's entries name. */
export class NodeFinder {
  readonly #root: Object3D;
  readonly #groups = new Map<Object3D, Map<string, Object3D[]>>();
  #everywhere: Map<string, Object3D[]> | undefined;

  constructor(root: Object3D) {
    this.#root = root;
  }

  /** `parent` is the object of the entry's parent. An object that has moved is found if its name is unique. */
  find({ name, type, nth, look, nthAlike }: SavedNode, parent: Object3D | undefined): Object3D | undefined {
    const key = keyOf(name, type);
    if (parent && !this.#groups.has(parent)) this.#groups.set(parent, groupsOf(parent.children));
    const groups = parent && this.#groups.get(parent);
    // If none has the look, the geometry has changed since the save.
    const alike = look === undefined ? undefined : groups?.get(alikeKeyOf(key, look));
    const found = alike ? alike[nthAlike] : groups?.get(key)?.[nth];
    if (found || !name || nth > 0) return found;
    if (!this.#everywhere) {
      const all: Object3D[] = [];
      this.#root.traverse((object) => all.push(object));
      this.#everywhere = groupsOf(all);
    }
    const namesakes = this.#everywhere.get(key);
    return namesakes?.length === 1 ? namesakes[0] : undefined;
  }
}
