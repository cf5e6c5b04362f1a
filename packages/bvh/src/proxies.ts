// Collision proxies: simple meshes that artists name so that they collide in place of what is drawn.
import { isMesh } from '@engine/three/internal';
import type { Mesh, Object3D } from 'three';

/** Unreal's `UCX_Wall_01` and its kin, and Godot's `Wall-colonly`. Each captures the name of what is drawn. */
const conventions = [/^U(?:CX|BX|CP|SP)_(.*)$/, /^(.*?)[-_$](?:conv)?colonly(?:[._]?\d+)?$/i];

/** The number that an exporter or an artist adds to tell copies apart. */
const numbering = /[._]\d+$/;

/** GLTFLoader changes names, and keeps the one from the file aside. */
const nameInFile = ({ userData, name }: Object3D): string => (typeof userData.name === 'string' ? userData.name : name);

interface Proxy {
  /** The node with the name. A proxy of several materials is a Group. */
  node: Object3D;
  drawnName: string;
}

function proxyAround(mesh: Mesh, root: Object3D): Proxy | undefined {
  let outermost: Proxy | undefined;
  for (let node: Object3D | null = mesh; node; node = node === root ? null : node.parent) {
    const name = nameInFile(node);
    const drawnName = conventions.map((pattern) => pattern.exec(name)?.[1]).find((found) => found !== undefined);
    if (drawnName !== undefined) outermost = { node, drawnName };
  }
  return outermost;
}

/** The nodes under a root, by name: all of them, and those of each parent. */
class Names {
  readonly #lists = new Map<string, Object3D[]>();

  constructor(root: Object3D) {
    root.traverse((node) => {
      for (const scope of ['', node.parent?.id]) {
        const key = `${scope}/${nameInFile(node)}`;
        const list = this.#lists.get(key) ?? [];
        list.push(node);
        this.#lists.set(key, list);
      }
    });
  }

  /** Names repeat, so the proxy's parent and siblings come before the rest. */
  nearest({ parent }: Object3D, name: string): Object3D[] | undefined {
    if (name === '') return undefined;
    if (parent && nameInFile(parent) === name) return [parent];
    return this.#lists.get(`${parent?.id}/${name}`) ?? this.#lists.get(`/${name}`);
  }
}

/** A proxy whose name matches nothing stands in for its parent, if that is a mesh. */
function drawnFor({ node, drawnName }: Proxy, names: Names): Object3D[] {
  const named = names.nearest(node, drawnName) ?? names.nearest(node, drawnName.replace(numbering, ''));
  return named ?? (node.parent && isMesh(node.parent) ? [node.parent] : []);
}

/** Splits off the `proxies` among the meshes under `root`. `colliding` has those, and the meshes that have none. */
export function applyProxies(root: Object3D, meshes: Mesh[]): { colliding: Mesh[]; proxies: Mesh[] } {
  const proxies = new Map<Mesh, Proxy>();
  for (const mesh of meshes) {
    const proxy = proxyAround(mesh, root);
    if (proxy) proxies.set(mesh, proxy);
  }
  if (proxies.size === 0) return { colliding: meshes, proxies: [] };

  const names = new Names(root);
  const lists = new Set([...proxies.values()].map((proxy) => drawnFor(proxy, names)));
  const replaced = new Set<Object3D>();
  for (const drawn of new Set([...lists].flat())) {
    if (isMesh(drawn)) replaced.add(drawn);
    else drawn.traverse((node) => replaced.add(node));
  }
  return { colliding: meshes.filter((mesh) => proxies.has(mesh) || !replaced.has(mesh)), proxies: [...proxies.keys()] };
}
