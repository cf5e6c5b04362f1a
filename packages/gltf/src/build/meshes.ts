// Converts the geometry of a file's meshes to the engine's shapes.
import { convexParts, triangleMesh } from '@engine/bvh';
import { convexHull, EngineError, type Shape } from '@engine/core';
import { hasArea, maxHullCorners } from '@engine/core/internal';
import {
  isFlat,
  isMesh,
  joined,
  kindOf,
  meshesUnder,
  needsFullSizeShape,
  placedSubmeshes,
  selectMeshes,
  type Triangles,
  transformed,
  wholeSubmesh,
} from '@engine/three/internal';
import { BufferAttribute, BufferGeometry, Matrix4, type Mesh, type Object3D, type SkinnedMesh } from 'three';
import type { Descriptions, Geometry } from '../read/description.ts';
import { call, type Model, type ModelNode } from '../read/model.ts';
import { needsBaking, type Part } from './implicit.ts';

type MeshGeometry = Extract<Geometry, { type: 'mesh' }>;

/** The triangles of a collider, which are read only when needed. */
interface Source {
  /** A key that is equal for sources that have the same triangles. */
  key: string;
  canDeform: boolean;
  read(): Triangles[];
}

const canDeform = (mesh: Mesh): boolean =>
  (mesh as SkinnedMesh).isSkinnedMesh === true || mesh.morphTargetInfluences !== undefined;

/** Whether there are more distinct points than a hull can have vertices. */
function hasTooManyPoints({ positions }: Triangles): boolean {
  const points = new Set<string>();
  for (let i = 0; i < positions.length && points.size <= maxHullCorners; i += 3) {
    points.add(positions.subarray(i, i + 3).join());
  }
  return points.size > maxHullCorners;
}

async function shapeOf(triangles: Triangles, isHull: boolean, needsVolume: boolean): Promise<Omit<Part, 'matrix'>> {
  const { positions, indices } = triangles;
  if (isHull) {
    const approximation = hasTooManyPoints(triangles) ? `Its hull keeps at most ${maxHullCorners} corners.` : undefined;
    return {
      shape: convexHull(positions, { maxCorners: maxHullCorners }),
      approximation,
    };
  }
  if (!needsVolume) return { shape: triangleMesh({ positions, indices }) };
  const geometry = new BufferGeometry().setAttribute('position', new BufferAttribute(positions, 3));
  const shape: Shape = await convexParts(geometry.setIndex(new BufferAttribute(indices, 1)));
  return { shape, approximation: 'Its triangle mesh is made of convex parts, since it needs a volume.' };
}

/** Makes the shapes for mesh geometry. Colliders that use the same triangles in the same way share a shape. */
export class MeshShapes {
  /** The collision proxies that the shapes were made of. */
  readonly proxies = new Set<Mesh>();
  readonly #model: Model;
  /** The objects that have a motion of their own, and so are not part of an ancestor's geometry. */
  readonly #bodies: Set<Object3D>;
  readonly #sources = new Map<ModelNode | number, Source | undefined>();
  readonly #flatness = new Map<string, boolean>();
  readonly #known = new Map<string, Omit<Part, 'matrix'> | undefined>();

  constructor(model: Model, descriptions: Descriptions) {
    this.#model = model;
    this.#bodies = new Set([...descriptions].filter(([, { motion }]) => motion).map(([node]) => node.object));
  }

  /**
   * Returns the shape for the geometry of `node`'s collider, which `matrix` places, or undefined if its triangles have
   * no area.
   */
  async partOf(
    node: ModelNode,
    geometry: MeshGeometry,
    matrix: Matrix4,
    needsVolume: boolean,
  ): Promise<Part | undefined> {
    const { source: origin, isHull } = geometry;
    const source =
      this.#sources.get(origin) ?? (await (typeof origin === 'number' ? this.#ofMesh(origin) : this.#ofNode(origin)));
    if (!source) {
      const fault = `geometry.node is ${(origin as ModelNode).label}, which has no mesh of triangles in or below it`;
      throw new EngineError('invalid-argument', `${call}: for ${node.label}, ${fault}.`);
    }
    this.#sources.set(origin, source);
    if (source.canDeform) node.approximations.add('Its mesh collides as it is posed now, whatever deforms it later.');

    const isLargeAndFlat = isHull && needsFullSizeShape(matrix) && this.#isFlat(source);
    const baked = needsBaking(matrix) || isLargeAndFlat ? matrix.clone().setPosition(0, 0, 0) : undefined;
    const key = `${source.key} ${needsVolume} ${isHull} ${baked?.elements}`;
    if (!this.#known.has(key)) {
      const triangles = baked ? transformed(joined(source.read()), baked) : joined(source.read());
      this.#known.set(key, hasArea(triangles) ? await shapeOf(triangles, isHull, needsVolume) : undefined);
    }
    const known = this.#known.get(key);
    return known && { ...known, matrix: baked ? new Matrix4().copyPosition(matrix) : matrix };
  }

  #isFlat(source: Source): boolean {
    const isSourceFlat = this.#flatness.get(source.key) ?? isFlat(joined(source.read()));
    this.#flatness.set(source.key, isSourceFlat);
    return isSourceFlat;
  }

  async #ofMesh(index: number): Promise<Source> {
    const meshes = (await this.#model.primitivesOf(index)).filter(isMesh);
    // The objects may have the weights of a node that uses them, so the mesh's own are read from the file.
    const weights = this.#model.json.meshes?.[index].weights ?? [];
    const submeshes = meshes.map((mesh) => wholeSubmesh(call, mesh, weights));
    return {
      key: submeshes.map(({ key }) => key).join(),
      canDeform: meshes.some(canDeform),
      read: () => submeshes.map((submesh) => submesh.read(call)),
    };
  }

  /**
   * Collects the meshes at and below a node, in the node's local space. The node's own transform is ignored, and
   * Blender's exporter leaves it rotated.
   */
  async #ofNode(node: ModelNode): Promise<Source | undefined> {
    const nodes = await this.#model.load(node);
    const { object } = node;
    const meshes = meshesUnder(object, undefined, (child) => this.#bodies.has(child));
    if (meshes.length === 0) return undefined;
    // The file asks for these meshes, and a collider's are often hidden.
    const { colliding, proxies } = selectMeshes([object], meshes, { filter: () => true });
    for (const proxy of proxies) this.proxies.add(proxy);
    const submeshes = colliding
      .flatMap((mesh) => placedSubmeshes(call, mesh))
      .filter(({ matrix }) => kindOf(matrix) !== 'hidden');
    const isPart = (part: ModelNode) => part.closest((each) => each === node || this.#bodies.has(each.object)) === node;
    const hasMovingParts = nodes.some((each) => each !== node && each.isAnimated && isPart(each));
    return {
      key: submeshes.map(({ key, matrix }) => `${key} ${matrix.elements}`).join(),
      canDeform: hasMovingParts || colliding.some(({ mesh }) => canDeform(mesh)),
      read: () => submeshes.map((submesh) => transformed(submesh.read(call), submesh.matrix)),
    };
  }
}
