// Collision proxies: simple meshes that artists name so that they collide in place of what is drawn.
import type { Mesh, Object3D } from 'three';
import { identityOf, isMesh } from './object-types.ts';

/** Unreal's `UCX_Wall_01` with its variants, and Godot's `Wall-colonly`. Each captures the visual's name. */
const conventions = [/^U(?:CX|BX|CP|SP)_(.*)$/, /^(.*?)[-_$](?:conv)?colonly(?:[._]?\d+)?$/i];

/** The number that an exporter or an artist adds to tell copies apart. */
const numbering = /[._]\d+$/;

/** GLTFLoader sanitises the names of a file's nodes, and keeps each original in `userData.name`. */
const isNamedNode = ({ userData }: Object3D): boolean => typeof userData.name === 'string';
const nameInFile = (node: Object3D): string => (isNamedNode(node) ? node.userData.name : node.name);

interface Proxy {
  /** The node that has the proxy's name. A proxy of several materials is a Group. */
  node: Object3D;
  visualName: string;
}

function proxyOf(mesh: Mesh, roots: readonly Object3D[]): Proxy | undefined {
  let outermost: Proxy | undefined;
  for (let node: Object3D | null = mesh; node; node = roots.includes(node) ? null : node.parent) {
    const name = nameInFile(node);
    if (name === '') continue;
    const visualName = conventions.map((pattern) => pattern.exec(name)?.[1]).find((found) => found !== undefined);
    if (visualName !== undefined) outermost = { node, visualName };
  }
  return outermost;
}

/** Looks up the nodes under some roots by name, either among all of them or among the children of one parent. */
class NameIndex {
  readonly #lists = new Map<string, Object3D[]>();

  constructor(roots: readonly Object3D[]) {
    const add = (node: Object3D): void => {
      for (const scope of ['', node.parent && identityOf(node.parent)]) {
        const key = `${scope}/${nameInFile(node)}`;
        const list = this.#lists.get(key) ?? [];
        list.push(node);
        this.#lists.set(key, list);
      }
    };
    for (const root of roots) root.traverse(add);
  }

  /** Names repeat, so the proxy's parent and siblings come before the rest. */
  nearest({ parent }: Object3D, name: string): Object3D[] | undefined {
    if (name === '') return undefined;
    if (parent && nameInFile(parent) === name) return [parent];
    return this.#lists.get(`${parent && identityOf(parent)}/${name}`) ?? this.#lists.get(`/${name}`);
  }
}

/**
 * Returns the meshes that a node draws itself, and not through the named nodes below it. For a node with several
 * materials GLTFLoader makes a Group of unnamed meshes, and gltfpack moves a node's meshes to unnamed children.
 */
function ownMeshesOf(node: Object3D): Object3D[] {
  if (isMesh(node)) return [node];
  return node.children.filter((child) => !isNamedNode(child)).flatMap((child) => meshesBelow(child, isNamedNode));
}

function meshesBelow(node: Object3D, isSkipped: (node: Object3D) => boolean = () => false): Object3D[] {
  const below = node.children.filter((child) => !isSkipped(child)).flatMap((child) => meshesBelow(child, isSkipped));
  return isMesh(node) ? [node, ...below] : below;
}

/** The proxies that were copied out of their graph, as an InstancedProp's are, with the meshes that each replaces. */
export const copiedProxies = new WeakMap<Mesh, readonly Object3D[]>();

/**
 * Returns the proxies among some meshes that are under `roots`, each with the meshes that it replaces. Those are what
 * the node that it names draws itself, or all below a node that draws nothing. A proxy whose name matches nothing
 * replaces what its parent draws. Proxies that name the same nodes share one list.
 */
export function findProxies(roots: readonly Object3D[], meshes: readonly Mesh[]): Map<Mesh, readonly Object3D[]> {
  const isVisual = (mesh: Object3D): boolean => !copiedProxies.has(mesh as Mesh) && !proxyOf(mesh as Mesh, roots);
  const meshesOfNamed = (visual: Object3D): Object3D[] => {
    const own = ownMeshesOf(visual).filter(isVisual);
    return own.length > 0 ? own : meshesBelow(visual).filter(isVisual);
  };
  let names: NameIndex | undefined;
  const lists = new Map<object, Object3D[]>();
  const replacedBy = ({ node, visualName }: Proxy): Object3D[] => {
    names ??= new NameIndex(roots);
    const named = names.nearest(node, visualName) ?? names.nearest(node, visualName.replace(numbering, ''));
    const key = named ?? node.parent;
    if (!key || !(Array.isArray(key) || isMesh(key) || isNamedNode(key))) return [];
    const list =
      lists.get(key) ?? (Array.isArray(key) ? key.flatMap(meshesOfNamed) : ownMeshesOf(key).filter(isVisual));
    lists.set(key, list);
    return list;
  };

  const proxies = new Map<Mesh, readonly Object3D[]>();
  for (const mesh of meshes) {
    const proxy = proxyOf(mesh, roots);
    const replaced = copiedProxies.get(mesh) ?? (proxy && replacedBy(proxy));
    if (replaced) proxies.set(mesh, replaced);
  }
  return proxies;
}
