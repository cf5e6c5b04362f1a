// Each mesh of a level, and each of its instances, becomes a body. Its scale stays with the body, so geometry that is
// repeated is stored once, however it is placed or mirrored.
import type { Shape } from '@engine/core';
import { definitionOf, hasArea, isScale, type MeshSource, meshShape } from '@engine/core/internal';
import {
  badMatrix,
  drawnUnder,
  isSheared,
  kindOf,
  nameOf,
  Pose,
  type SceneryPlacement,
  type Submesh,
  submeshesOf,
  type Triangles,
  worldMatrixOf,
} from '@engine/three/internal';
import { type BufferGeometry, Matrix4, type Mesh } from 'three';

/** The shape and the pose of the body that a mesh, or one of its instances, is to get. */
export interface Placement extends SceneryPlacement {
  readonly pose: Pose;
  readonly shape: Shape;
}

export const trianglesOf = ({ shape }: Placement): MeshSource => definitionOf(shape).meshSource as MeshSource;

/** The engine finds contacts on a curved surface more slowly when a scale's axes differ by more than this ratio. */
const maxScaleRatio = 2;

/** The shapes made so far, by geometry and submesh key, so that the chunks of a level share repeated geometry. */
const shapeCache = new WeakMap<BufferGeometry, Map<string, WeakRef<Shape>>>();

function areEqual(a: ArrayLike<number>, b: ArrayLike<number>): boolean {
  if (a.length !== b.length) return false;
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}

/** A geometry can be edited without notice, so an earlier shape is used only if its triangles are unchanged. */
function sharedShape({ mesh, key }: Submesh, triangles: Triangles): Shape {
  const shapes = shapeCache.get(mesh.geometry) ?? new Map<string, WeakRef<Shape>>();
  const earlier = shapes.get(key)?.deref();
  const {
    positions = [],
    indices = [],
    firstFace,
    surfaceIndices = [],
  } = (earlier && definitionOf(earlier).meshSource) ?? {};
  const isSame =
    firstFace === triangles.firstFace &&
    areEqual(surfaceIndices, triangles.surfaceIndices ?? []) &&
    areEqual(positions, triangles.positions) &&
    areEqual(indices, triangles.indices);
  const shape = earlier && isSame ? earlier : meshShape(triangles);
  shapeCache.set(mesh.geometry, shapes.set(key, new WeakRef(shape)));
  return shape;
}

function isVeryNonUniform({ scale }: Pose): boolean {
  const sizes = scale.toArray().map(Math.abs);
  return Math.max(...sizes) > maxScaleRatio * Math.min(...sizes);
}

class PlacementBuilder {
  readonly #call: string;
  readonly #uses = new Map<string, number>();
  readonly #triangles = new Map<string, Triangles>();
  readonly #shapes = new Map<string, Shape | undefined>();

  constructor(call: string, submeshes: Submesh[]) {
    this.#call = call;
    for (const { key } of submeshes) this.#uses.set(key, (this.#uses.get(key) ?? 0) + 1);
  }

  /** Returns undefined for a submesh that draws nothing. `matrix` is its world matrix. */
  place(submesh: Submesh, matrix: Matrix4): Placement | undefined {
    const { mesh, instanceId } = submesh;
    const kind = kindOf(matrix);
    if (kind === 'not finite') throw badMatrix(this.#call, nameOf(mesh, instanceId), kind);
    if (kind === 'hidden') return undefined;

    // A body cannot be sheared or squashed flat, so such a submesh gets triangles of its own.
    const pose = new Pose();
    const suitsBody =
      kind === 'regular' && !isSheared(matrix) && isScale(pose.setFromMatrix(matrix).scale.toArray(), 0);
    let preTransform: Matrix4 | undefined;
    if (!suitsBody || (this.#uses.get(submesh.key) === 1 && isVeryNonUniform(pose))) {
      pose.setFromTranslation(matrix);
      preTransform = matrix.clone().setPosition(0, 0, 0);
    }
    const shape = this.#shapeOf(submesh, preTransform);
    return shape && { mesh, instanceId, pose, preTransform, shape };
  }

  #shapeOf(submesh: Submesh, preTransform: Matrix4 | undefined): Shape | undefined {
    const key = preTransform ? `${submesh.key} ${preTransform.elements}` : submesh.key;
    if (!this.#shapes.has(key)) {
      const own = this.#triangles.get(submesh.key) ?? submesh.read(this.#call);
      this.#triangles.set(submesh.key, own);
      const triangles = preTransform ? drawnUnder(own, preTransform) : own;
      const make = () => (preTransform ? meshShape(triangles) : sharedShape(submesh, triangles));
      this.#shapes.set(key, hasArea(triangles) ? make() : undefined);
    }
    return this.#shapes.get(key);
  }
}

function longestSideOf({ shape, pose }: Placement): number {
  const { extent = [] } = definitionOf(shape);
  return Math.max(...extent.map((side, axis) => Math.abs(side * pose.scale.getComponent(axis))));
}

/** Returns placements in the order of the meshes. A submesh that is empty, or smaller than `minSize`, gets none. */
export function placementsOf(call: string, meshes: Mesh[], minSize: number): Placement[] {
  const submeshesByMesh = meshes.map((mesh) => submeshesOf(call, mesh));
  const builder = new PlacementBuilder(call, submeshesByMesh.flat());
  const [world, matrix] = [new Matrix4(), new Matrix4()];
  return submeshesByMesh
    .flatMap((submeshes, i) => {
      worldMatrixOf(meshes[i], world);
      return submeshes.flatMap(
        (submesh) => builder.place(submesh, matrix.multiplyMatrices(world, submesh.matrix)) ?? [],
      );
    })
    .filter((placement) => longestSideOf(placement) >= minSize);
}
