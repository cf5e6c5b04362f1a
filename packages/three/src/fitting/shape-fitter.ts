// Fits colliders to the meshes of an object or an instance.
import { type ColliderOptions, EngineError, type Shape } from '@engine/core';
import { definitionOf } from '@engine/core/internal';
import { Matrix4, type Vector3 } from 'three';
import { nameOf } from '../scene/object-types.ts';
import { drawsBacksOf } from '../scene/scene-graph.ts';
import type { Submesh } from '../scene/submeshes.ts';
import { badMatrix, isAligned, isSheared, isUniformScale, kindOf, Pose } from '../scene/transform.ts';
import { drawnUnder, joined, type Triangles, transformed } from '../scene/triangles.ts';
import { analysisOf, GeometryAnalysis, type MeshUse, type PlacedShape } from './geometry-analysis.ts';

/**
 * How a shape is fitted to an object's meshes. `'auto'` gives each mesh the exact primitive if its geometry is one of
 * three.js's own, and otherwise a simplified convex hull. While the body is static or kinematic, a mesh that is
 * not a sensor collides as it is drawn instead, with its openings and facets. The other values put one shape of that kind around the whole object.
 */
export type Fit = 'auto' | 'box' | 'sphere' | 'capsule' | 'cylinder' | 'cone' | 'hull';

/** Up to this scale, the users of a flat geometry share one shape, whose thickness is scaled with them. */
const maxSharedFlatScale = 2;

interface PlacedGeometry extends MeshUse {
  analysis: GeometryAnalysis;
  matrix: Matrix4;
}

const fitTo = (analysis: GeometryAnalysis, fit: Fit, use: MeshUse): PlacedShape =>
  fit === 'auto' ? analysis.autoPart(use) : analysis.part(fit);

const placedTriangles = ({ analysis, matrix }: PlacedGeometry): Triangles => drawnUnder(analysis.triangles, matrix);

const merged = (list: PlacedGeometry[]): PlacedGeometry =>
  list.length === 1
    ? list[0]
    : {
        analysis: new GeometryAnalysis(joined(list.map(placedTriangles))),
        matrix: new Matrix4(),
        drawsBacks: list.every(({ drawsBacks }) => drawsBacks),
      };

/**
 * Merges the open meshes that have the same matrix. A model with several materials is loaded as such meshes, and a hull
 * of each alone would cover most of the model.
 */
function mergeOpen(list: PlacedGeometry[]): PlacedGeometry[] {
  const groups = new Map<unknown, PlacedGeometry[]>();
  for (const placed of list) {
    const key = placed.analysis.isClosed ? placed : placed.matrix.elements.join();
    const group = groups.get(key) ?? [];
    groups.set(key, group);
    group.push(placed);
  }
  return [...groups.values()].map(merged);
}

/** Whether a shape is the same however it is rotated. A sphere that has a second form may be open or faceted. */
const isBall = (shape: Shape, scale: Vector3): boolean =>
  shape.kind === 'sphere' && !definitionOf(shape).formFor && isUniformScale(scale);

/**
 * Whether a part can be placed without shear, which a collider cannot have. Rotating it inside a non-uniformly scaled
 * body would shear it.
 */
function isFreeOfShear({ shape, matrix }: PlacedShape, isNonUniform: boolean): boolean {
  if (kindOf(matrix) !== 'regular' || isSheared(matrix)) return false;
  return !isNonUniform || isAligned(matrix) || isBall(shape, new Pose().setFromMatrix(matrix).scale);
}

/**
 * Whether a flat geometry under this matrix needs a shape of its own, made at full size. The thickness that a flat
 * shape is given must not grow with its scale, or bodies would hover over a large floor.
 */
export const needsFullSizeShape = (matrix: Matrix4): boolean => matrix.getMaxScaleOnAxis() > maxSharedFlatScale;

function flatPartOf(placed: PlacedGeometry, fit: Fit, scale: Matrix4): PlacedShape | undefined {
  const { analysis, matrix } = placed;
  if (!analysis.isFlat) return undefined;
  const whole = scale.clone().multiply(matrix);
  if (!needsFullSizeShape(whole)) return undefined;
  const own = fitTo(new GeometryAnalysis(transformed(analysis.triangles, whole)), fit, placed);
  return { shape: own.shape, matrix: scale.clone().invert().multiply(own.matrix) };
}

function partOf(placed: PlacedGeometry, fit: Fit, isNonUniform: boolean): PlacedShape {
  const { analysis, matrix } = placed;
  const own = fitTo(analysis, fit, placed);
  const part = { shape: own.shape, matrix: matrix.clone().multiply(own.matrix) };
  if (isFreeOfShear(part, isNonUniform)) return part;
  return fitTo(new GeometryAnalysis(placedTriangles(placed)), fit, placed);
}

/**
 * Fits and caches the shapes of one object or instanced geometry. Each submesh's matrix takes it to the body's space.
 */
export class ShapeFitter {
  /** The matrix from the space of the shapes that the user gives to the body's, if the two differ. */
  readonly frame: Matrix4 | undefined;
  readonly #call: string;
  readonly #name: string;
  readonly #getSubmeshes: () => Submesh[];
  readonly #scale = new Matrix4();
  readonly #mayBeEmpty: boolean;
  #placed: PlacedGeometry[] | undefined;
  readonly #parts = new Map<string, PlacedShape[]>();

  /**
   * `getSubmeshes` is called only if a shape has to be fitted. `scale` is the body's scale, when the shapes are for a
   * single body. Meshes with no triangles are an error, unless the fit `mayBeEmpty`.
   */
  constructor(
    call: string,
    name: string,
    getSubmeshes: () => Submesh[],
    { scale, frame, mayBeEmpty = false }: { scale?: Vector3; frame?: Matrix4; mayBeEmpty?: boolean },
  ) {
    this.#mayBeEmpty = mayBeEmpty;
    this.frame = frame?.equals(new Matrix4()) ? undefined : frame;
    if (scale) this.#scale.scale(scale);
    this.#call = call;
    this.#name = name;
    this.#getSubmeshes = getSubmeshes;
  }

  /**
   * Returns the fitted colliders, transformed by `adjustment`. `isNonUniform` tells whether the body's scale differs
   * between its axes, and `hasSurfaces` whether the colliders are given `surfaces`.
   */
  colliders(fit: Fit, isNonUniform: boolean, hasSurfaces: boolean, adjustment: Matrix4): ColliderOptions[] {
    const key = `${fit} ${isNonUniform} ${hasSurfaces}`;
    let parts = this.#parts.get(key);
    if (!parts) {
      this.#placed ??= this.#place();
      if (this.#placed.length === 0) return [];
      parts = (fit === 'auto' ? mergeOpen(this.#placed) : [merged(this.#placed)])
        .map((placed) => ({ ...placed, hasSurfaces }))
        .map((placed) => flatPartOf(placed, fit, this.#scale) ?? partOf(placed, fit, isNonUniform));
      this.#parts.set(key, parts);
    }
    return parts.map(({ shape, matrix }) => {
      const { position, quaternion, scale } = new Pose().setFromMatrix(adjustment.clone().multiply(matrix));
      return { shape, offset: position, rotation: isBall(shape, scale) ? undefined : quaternion, scale };
    });
  }

  #place(): PlacedGeometry[] {
    const byKey = new Map<string, GeometryAnalysis | undefined>();
    const placed = this.#getSubmeshes().flatMap((submesh) => {
      if (!byKey.has(submesh.key)) byKey.set(submesh.key, analysisOf(this.#call, submesh));
      const analysis = byKey.get(submesh.key);
      const kind = kindOf(submesh.matrix);
      if (kind === 'not finite') throw badMatrix(this.#call, nameOf(submesh.mesh, submesh.instanceId), kind);
      if (!analysis || kind === 'hidden') return [];
      return [{ analysis, matrix: submesh.matrix, drawsBacks: drawsBacksOf(submesh.mesh) }];
    });
    if (placed.length > 0 || this.#mayBeEmpty) return placed;
    const message = `${this.#call}: ${this.#name} has no triangles to fit a shape to. Give it a shape, such as box(1, 1, 1).`;
    throw new EngineError('invalid-argument', message);
  }
}
