import { ShapeType } from '../generated/abi.ts';
import type { Triple } from '../validation/checks.ts';
import { invalid } from '../validation/errors.ts';
import type { Core } from '../world/core.ts';
import type { GridSource, MeshSource } from './sources.ts';

/** The internal description of a shape. Lengths are in the units of whichever world uses the shape. */
export interface ShapeDefinition {
  /** The name of the function that makes the shape. */
  readonly kind: string;
  /** A `ShapeType`, which gives `size` and `halfHeight` their meanings. A hull's or a mesh's size is [1, 1, 1]. */
  readonly type: number;
  readonly size: Triple;
  readonly halfHeight?: number;
  /** The side lengths of the shape's AABB, for checking limits. A plane has none. */
  readonly extent?: Triple;
  /** The largest magnitude of any of the shape's coordinates, if the shape is not centred. */
  readonly maxCoordinate?: number;
  /** The offset from the engine's number for a mesh's triangle to the number that three.js's Raycaster gives it. */
  readonly firstFace?: number;
  /** The surface index of each triangle of a mesh, or of each cell of a heightfield. */
  readonly surfaceIndices?: Uint16Array;
  /**
   * The convex parts of a compound shape, in its own frame. The engine has a collider for each, but users see only one.
   */
  readonly parts?: readonly ShapeDefinition[];
  /** What a hull, a mesh or a heightfield was made from. */
  readonly hullSource?: { readonly points: Float32Array; readonly maxCorners: number };
  readonly meshSource?: MeshSource;
  readonly gridSource?: GridSource;
  /** The closed surface over a hull's points whose mass the hull has in place of its own. */
  readonly massIndices?: Uint32Array;
  /** The convex shape whose mass a mesh has. */
  readonly solid?: Shape;
  /** A part's density, as a fraction of the collider's. The default is 1. */
  readonly relativeDensity?: number;
  /**
   * Returns the shape that a collider is to have in place of this one. A shape that was fitted to a concave mesh is a
   * hull where a volume is needed, and is otherwise the mesh's triangles.
   */
  formFor?(needsVolume: boolean): Shape;
  /** Builds the shape's geometry in a world that lacks it, and returns the geometryIndex with one reference held. */
  compile?(core: Core, call: string): number;
}

let define: (definition: ShapeDefinition) => Shape;
let read: (value: object) => ShapeDefinition | undefined;

/** A collision shape. It is immutable, any number of bodies and worlds can share it, and it needs no freeing. */
export class Shape {
  /** The name of the function that made the shape, such as `'box'` or `'convexHull'`. */
  readonly kind: string;
  readonly #definition: ShapeDefinition;

  private constructor(definition: ShapeDefinition) {
    this.kind = definition.kind;
    this.#definition = definition;
    Object.freeze(this);
  }

  static {
    define = (definition) => new Shape(definition);
    read = (value) => (#definition in value ? value.#definition : undefined);
  }

  /**
   * Returns whether both shapes are primitives or convex hulls that were made from the same numbers. Any other shape
   * equals only itself.
   */
  equals(other: Shape): boolean {
    const [a, b] = [this.#definition, checkShape('Shape.equals', 'other', other).#definition];
    if (a === b) return true;
    if (a.kind !== b.kind || a.formFor || b.formFor || a.parts || b.parts) return false;
    if (!a.compile && !b.compile) return a.halfHeight === b.halfHeight && areEqual(a.size, b.size);
    const [first, second] = [a.hullSource, b.hullSource];
    return first !== undefined && first.maxCorners === second?.maxCorners && areEqual(first.points, second.points);
  }
}

const areEqual = (a: Triple | Float32Array, b: Triple | Float32Array): boolean =>
  a.length === b.length && a.every((value, i) => value === b[i]);

/** Wraps a definition in a public Shape. */
export function defineShape(definition: ShapeDefinition): Shape {
  return define(definition);
}

/** Returns whether a value is a Shape. */
export function isShape(value: unknown): value is Shape {
  return typeof value === 'object' && value !== null && read(value) !== undefined;
}

/** Returns the definition that a Shape wraps. */
export function definitionOf(shape: Shape): ShapeDefinition {
  return read(shape) as ShapeDefinition;
}

/** Returns the definitions that each need a collider in the engine: the shape's parts, or else the shape itself. */
export function partsOf(shape: Shape): readonly ShapeDefinition[] {
  const definition = definitionOf(shape);
  return definition.parts ?? [definition];
}

/** Returns the `face` of a hit or a contact, given the engine's number for the triangle, which is negative for none. */
export function faceOf(shape: Shape, triangle: number): number | undefined {
  return triangle < 0 ? undefined : triangle + (definitionOf(shape).firstFace ?? 0);
}

/** Returns the `surface` of a hit or a contact, given the same number as `faceOf()`. */
export function surfaceOf(shape: Shape, triangle: number): number | undefined {
  if (triangle < 0) return undefined;
  return definitionOf(shape).surfaceIndices?.[shape.kind === 'heightfield' ? triangle >> 1 : triangle];
}

export function checkShape(call: string, name: string, value: unknown): Shape {
  if (!isShape(value)) throw invalid(call, name, 'a shape, such as box(1, 1, 1)', value);
  return value;
}

/** Returns whether a shape can have mass. Planes and meshes enclose no volume. */
export function hasVolume({ type }: ShapeDefinition): boolean {
  return type !== ShapeType.plane && type !== ShapeType.mesh;
}
