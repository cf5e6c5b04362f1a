// The one reading of a scene graph. It says which meshes an object has, where they are, and which of them collide.
import { checkBoolean, checkFunction } from '@engine/core/internal';
import { BackSide, type LOD, type Material, Matrix4, type Mesh, type Object3D } from 'three';
import { isInstanced, isMesh } from './object-types.ts';
import { findProxies } from './proxies.ts';
import { type Submesh, submeshesOf } from './submeshes.ts';
import { localMatrixOf } from './transform.ts';

/** A mesh in a scene graph, as it was when the graph was read. */
export interface PlacedMesh {
  readonly mesh: Mesh;
  /** The matrix from the mesh's space to the space that the graph was read in. */
  readonly matrix: Matrix4;
  /** Whether the mesh is a hidden part of an object that has visible parts. */
  readonly isHidden: boolean;
}

/** Says which of an object's meshes collide. */
export interface MeshSelection {
  /**
   * Return false to leave a mesh out, and its collision proxy with it. It is asked about hidden meshes and proxies too.
   * By default the visible meshes and the proxies collide, and so do the hidden meshes of a static `add()`.
   */
  filter?: (mesh: Mesh) => boolean;
  /**
   * Whether a mesh named like `UCX_Wall` or `Wall-colonly` is hidden, and collides in place of `Wall`. True by default.
   */
  proxies?: boolean;
}

/**
 * The meshes that belong to a node without being among its children, where three.js would draw or raycast them. They are
 * the hidden parts and the proxies of an InstancedProp.
 */
export const undrawnChildren = new WeakMap<Object3D, readonly Mesh[]>();

/** The flags of the three.js add-ons that are meshes, but whose geometry is only a canvas for a shader. */
const canvasFlags = ['isLineSegments2', 'isWireframe', 'isSky', 'isSkyMesh', 'isLensflare', 'isLensflareMesh'];

const materialsOf = ({ material }: Mesh): Material[] =>
  (Array.isArray(material) ? material : [material]).filter(Boolean);

/** Whether only the backs of a mesh's triangles are drawn. */
export const drawsBacksOf = ({ material }: Mesh): boolean =>
  Array.isArray(material) ? material.every((each) => each?.side === BackSide) : material?.side === BackSide;

const isProjected = (material: Material): boolean =>
  Boolean(Reflect.get(material, 'vertexNode') ?? Reflect.get(material, 'isSpriteNodeMaterial'));

/** Whether a shader decides where the mesh is drawn, as it does for wide lines, text, particles and the sky. */
function isPlacedByShader(mesh: Mesh): boolean {
  if (isInstanced(mesh)) return false;
  const isRepeated = Reflect.get(Object(mesh.geometry), 'isInstancedBufferGeometry') === true || mesh.count > 1;
  return isRepeated || canvasFlags.some((flag) => Reflect.get(mesh, flag)) || materialsOf(mesh).some(isProjected);
}

/**
 * Lists the meshes at and below `root`, parents first. An LOD gives its finest level alone. `rootMatrix` takes the
 * root's space to that of the result. A node for which `isSeparate` is true is left out, with its descendants.
 */
export function meshesUnder(
  root: Object3D,
  rootMatrix = new Matrix4(),
  isSeparate?: (node: Object3D) => boolean,
): PlacedMesh[] {
  const found: { mesh: Mesh; matrix: Matrix4; isShown: boolean }[] = [];
  // Hiding the root hides the object as a whole, which says nothing about its parts.
  const stack = [{ node: root, matrix: rootMatrix, isBranchShown: true }];
  for (let next = stack.pop(); next; next = stack.pop()) {
    const { node, matrix, isBranchShown } = next;
    if (isMesh(node) && !isPlacedByShader(node)) {
      const isShown = isBranchShown && (node !== root || root.visible) && materialsOf(node).some((m) => m.visible);
      found.push({ mesh: node, matrix, isShown });
    }
    const levels = (node as LOD).isLOD ? (node as LOD).levels.map(({ object }) => object) : [];
    const undrawn = undrawnChildren.get(node);
    const children = undrawn && !isSeparate?.(node) ? [...node.children, ...undrawn] : node.children;
    for (let i = children.length - 1; i >= 0; i--) {
      const child = children[i];
      // An LOD shows and hides its levels by itself.
      const isFinest = child === levels[0];
      if ((!isFinest && levels.includes(child)) || isSeparate?.(child)) continue;
      stack.push({
        node: child,
        matrix: new Matrix4().multiplyMatrices(matrix, localMatrixOf(child)),
        isBranchShown: isBranchShown && (child.visible || isFinest),
      });
    }
  }
  const showsAny = found.some(({ isShown }) => isShown);
  return found.map(({ mesh, matrix, isShown }) => ({ mesh, matrix, isHidden: showsAny && !isShown && mesh !== root }));
}

export function checkSelection(call: string, { filter, proxies }: MeshSelection): void {
  if (filter !== undefined) checkFunction(call, 'filter', filter);
  if (proxies !== undefined) checkBoolean(call, 'proxies', proxies);
}

/** The meshes that collide. `proxies` are those that the caller should hide once it has succeeded. */
export interface Selected<Placed> {
  readonly colliding: Placed[];
  readonly proxies: Mesh[];
}

/** Chooses the meshes that collide, from those that were found under `roots`. It calls the user's filter. */
export function selectMeshes<Placed extends PlacedMesh>(
  roots: readonly Object3D[],
  meshes: readonly Placed[],
  { filter, proxies: usesProxies = true }: MeshSelection,
): Selected<Placed> {
  const wanted = filter ? meshes.filter(({ mesh }) => filter(mesh)) : meshes;
  const proxies = findProxies(roots, usesProxies ? wanted.map(({ mesh }) => mesh) : []);
  if (proxies.size === 0) return { colliding: wanted.filter(({ isHidden }) => filter || !isHidden), proxies: [] };
  const lists = [...new Set(proxies.values())];
  const replaced = new Set(lists.flat());

  // A proxy goes with the meshes that it replaces, unless the filter has picked proxies alone.
  const isWanted = new Map<Object3D, boolean>(meshes.map(({ mesh }) => [mesh, false]));
  for (const { mesh } of wanted) isWanted.set(mesh, true);
  const isRefused = (list: readonly Object3D[]): boolean =>
    list.some((mesh) => isWanted.has(mesh)) && !list.some((mesh) => isWanted.get(mesh));
  const dropped = new Set(wanted.length > proxies.size ? lists.filter(isRefused) : []);

  const collides = ({ mesh, isHidden }: Placed): boolean => {
    const list = proxies.get(mesh);
    return list ? !dropped.has(list) : !replaced.has(mesh) && (filter !== undefined || !isHidden);
  };
  return { colliding: wanted.filter(collides), proxies: [...proxies.keys()] };
}

/** The meshes that have been hidden as proxies, which a loaded world must hide again. */
export const hiddenProxies = new WeakSet<Object3D>();

export function hideProxies(proxies: Iterable<Mesh>): void {
  for (const proxy of proxies) {
    proxy.visible = false;
    hiddenProxies.add(proxy);
  }
}

/** Returns the submeshes of a mesh, with matrices that lead to the space that its graph was read in. */
export function placedSubmeshes(call: string, { mesh, matrix }: PlacedMesh): Submesh[] {
  return submeshesOf(call, mesh).map((submesh) => ({ ...submesh, matrix: matrix.clone().multiply(submesh.matrix) }));
}
