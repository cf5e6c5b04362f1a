// Analyses the triangles of a submesh once, and caches the result for as long as its geometry is unchanged.
import { convexHull, type Shape } from '@engine/core';
import { defineShape, definitionOf, hasArea, maxHullCorners, meshShape } from '@engine/core/internal';
import { type BufferGeometry, Matrix4 } from 'three';
import { isConvexPolygon, isConvexSolid, welded } from '../scene/convexity.ts';
import type { Submesh } from '../scene/submeshes.ts';
import { enclosedVolume, isFlat } from '../scene/surface-properties.ts';
import { reversed, type Triangles, transformed } from '../scene/triangles.ts';
import { boundingPrimitive } from './bounding-primitive.ts';
import { hullOf, maxFittedCorners } from './hull.ts';
import { type Primitive, type PrimitiveKind, recognisePrimitive } from './primitives.ts';

/** A shape, and the matrix from the shape's space to its body's. */
export interface PlacedShape {
  shape: Shape;
  matrix: Matrix4;
}

/** What decides, besides its triangles, whether a mesh may collide as a solid. */
export interface MeshUse {
  /** Whether only the backs of the triangles are drawn, as they are for a room that is made of a box. */
  drawsBacks: boolean;
  /** Whether its collider is given `surfaces`. */
  hasSurfaces?: boolean;
}

/**
 * The properties of some triangles, and the shapes fitted to them. Meshes that share a geometry share its analysis, and
 * so its shapes.
 */
export class GeometryAnalysis {
  readonly triangles: Triangles;
  readonly primitive: Primitive | undefined;
  readonly isClosed: boolean;
  readonly isFlat: boolean;
  readonly #facesInwards: boolean;
  readonly #parts = new Map<PrimitiveKind | 'hull', PlacedShape>();
  readonly #autoParts = new Map<boolean, PlacedShape>();

  constructor(triangles: Triangles, geometry?: BufferGeometry) {
    this.triangles = triangles;
    this.primitive = geometry && recognisePrimitive(geometry);
    const volume = enclosedVolume(triangles);
    this.isClosed = volume !== 0;
    this.isFlat = isFlat(triangles);
    this.#facesInwards = volume < 0;
  }

  /** Returns the shape of the given kind for these triangles, and caches it. */
  part(kind: PrimitiveKind | 'hull'): PlacedShape {
    if (kind === this.primitive?.kind) return this.primitive;
    const part =
      this.#parts.get(kind) ??
      (kind === 'hull'
        ? { shape: hullOf(this.triangles, this.isClosed), matrix: new Matrix4() }
        : boundingPrimitive(kind, this.triangles.positions));
    this.#parts.set(kind, part);
    return part;
  }

  /**
   * Returns the primitive or the hull of these triangles. Where that differs from what is drawn, the shape has a second
   * form, which a collider that needs no volume takes. A mesh whose drawn side is its inside is a room, and is hollow.
   * So is one whose groups are to be surfaces, since only triangles have those.
   */
  autoPart({ drawsBacks, hasSurfaces }: MeshUse): PlacedShape {
    const isRoom = !this.isFlat && drawsBacks !== this.#facesInwards;
    const isHollow = isRoom || (hasSurfaces === true && this.triangles.surfaceIndices !== undefined);
    if (this.primitive && !this.primitive.isFaceted && this.isClosed && !isHollow) return this.primitive;
    const known = this.#autoParts.get(isHollow);
    if (known) return known;
    const { shape, matrix } = this.part(this.primitive?.kind ?? 'hull');
    let exact: Shape | undefined;
    const formFor = (needsVolume: boolean): Shape => {
      if (needsVolume) return solid;
      exact ??= this.#exactForm(solid, matrix, isHollow);
      return exact;
    };
    const solid = defineShape({ ...definitionOf(shape), formFor });
    const part = { shape: solid, matrix };
    this.#autoParts.set(isHollow, part);
    return part;
  }

  /** Returns a shape whose surface is these triangles, to take the place of `fitted`, which `matrix` places. */
  #exactForm(fitted: Shape, matrix: Matrix4, isHollow: boolean): Shape {
    const triangles = this.primitive ? transformed(this.triangles, matrix.clone().invert()) : this.triangles;
    const corners = isHollow ? undefined : this.#convexCorners();
    if (corners === undefined) return meshShape(triangles, fitted);
    if (!this.primitive && corners <= maxFittedCorners) return fitted;
    const hull = convexHull(triangles.positions, { maxCorners: maxHullCorners });
    return defineShape({ ...definitionOf(hull), formFor: definitionOf(fitted).formFor });
  }

  /** Returns the number of vertices, if the triangles are the surface of a hull that the engine can hold. */
  #convexCorners(): number | undefined {
    if (!this.isClosed && !this.isFlat) return undefined;
    const mesh = welded(this.#facesInwards ? reversed(this.triangles) : this.triangles, maxHullCorners);
    return mesh && (this.isFlat ? isConvexPolygon(mesh) : isConvexSolid(mesh)) ? mesh.vertices.length : undefined;
  }
}

const analyses = new WeakMap<BufferGeometry, { versions: unknown[]; analysis: GeometryAnalysis }>();

/** Returns values of which at least one changes whenever three.js would upload the geometry again. */
function versionsOf({ index, attributes: { position } }: BufferGeometry): unknown[] {
  return [index, index?.version, position, position && ('data' in position ? position.data : position).version];
}

/** The latest analyses of primitives, by their types and parameters. */
const recentPrimitives = new Map<string, GeometryAnalysis>();
/** A scene repeats a few sizes, or has sizes that never repeat. */
const maxRecentPrimitives = 32;

function areEqual(a: ArrayLike<number> = [], b: ArrayLike<number> = []): boolean {
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return a.length === b.length;
}

/** Analyses a whole geometry. Equal primitives share an analysis, since JSX makes a geometry for each mesh. */
function analyseWhole(geometry: BufferGeometry, triangles: Triangles): GeometryAnalysis {
  const key = `${geometry.type} ${Object.values(Reflect.get(geometry, 'parameters') ?? {}).filter(Number.isFinite)}`;
  const recent = recentPrimitives.get(key);
  const parts = ['positions', 'indices', 'surfaceIndices'] as const;
  if (recent && parts.every((part) => areEqual(recent.triangles[part], triangles[part]))) return recent;
  const analysis = new GeometryAnalysis(triangles, geometry);
  if (!analysis.primitive) return analysis;
  if (recentPrimitives.size === maxRecentPrimitives) recentPrimitives.clear();
  recentPrimitives.set(key, analysis);
  return analysis;
}

/** Returns the analysis of a submesh, from the cache if possible, or undefined if its triangles have no area. */
export function analysisOf(call: string, submesh: Submesh): GeometryAnalysis | undefined {
  const { geometry } = submesh.mesh;
  const versions = versionsOf(geometry);
  const known = submesh.isWholeGeometry ? analyses.get(geometry) : undefined;
  if (known?.versions.every((value, i) => value === versions[i])) return known.analysis;

  const triangles = submesh.read(call);
  if (!hasArea(triangles)) return undefined;
  if (!submesh.isWholeGeometry) return new GeometryAnalysis(triangles);
  const analysis = analyseWhole(geometry, triangles);
  analyses.set(geometry, { versions, analysis });
  return analysis;
}
