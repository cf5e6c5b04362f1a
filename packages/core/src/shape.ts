import type { Triple } from './checks.ts';
import type { Core } from './core.ts';
import { invalid } from './errors.ts';
import { ShapeType } from './generated/abi.ts';

/** All that the engine knows of a shape. Lengths are in the units of whichever world uses it. */
export interface ShapeDefinition {
  /** The name of the function that makes it. */
  readonly kind: string;
  /** A `ShapeType`, which gives `size` and `halfHeight` their meanings. A hull's or a mesh's size is [1, 1, 1]. */
  readonly type: number;
  readonly size: Triple;
  readonly halfHeight?: number;
  /** The sides of the least box around it, for checking limits. A plane has none. */
  readonly extent?: Triple;
  /** The largest magnitude among its coordinates, if it is not centred. */
  readonly reach?: number;
  /** What to add to the number of a mesh's triangle to get the one that three.js's Raycaster gives it. */
  readonly firstFace?: number;
  /** The convex shapes, in its own frame, that it is made of. The engine has a collider for each, and users see one. */
  readonly parts?: readonly ShapeDefinition[];
  /** Of a part: its density, as a share of the collider's. 1 by default. */
  readonly fill?: number;
  /** Builds its geometry in a world that lacks it, and returns the geometry's id with one reference held. */
  compile?(core: Core, call: string): number;
}

let define: (definition: ShapeDefinition) => Shape;
let read: (value: object) => ShapeDefinition | undefined;

/** An immutable value that any number of bodies and worlds can share. It needs no freeing. */
export class Shape {
  /** The name of the function that made it, such as `'box'` or `'convexHull'`. */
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
}

export function defineShape(definition: ShapeDefinition): Shape {
  return define(definition);
}

export function isShape(value: unknown): value is Shape {
  return typeof value === 'object' && value !== null && read(value) !== undefined;
}

export function definitionOf(shape: Shape): ShapeDefinition {
  return read(shape) as ShapeDefinition;
}

/** What the engine has a collider for: the shape's parts, or else the shape itself. */
export function partsOf(shape: Shape): readonly ShapeDefinition[] {
  const definition = definitionOf(shape);
  return definition.parts ?? [definition];
}

/** The `face` of a hit or a contact, from the engine's number for a triangle of the shape, which is negative for none. */
export function faceOf(shape: Shape, triangle: number): number | undefined {
  return triangle < 0 ? undefined : triangle + (definitionOf(shape).firstFace ?? 0);
}

export function checkShape(call: string, name: string, value: unknown): Shape {
  if (!isShape(value)) throw invalid(call, name, 'a shape, such as box(1, 1, 1)', value);
  return value;
}

/** Planes and meshes enclose nothing that could have mass. */
export function hasVolume({ type }: ShapeDefinition): boolean {
  return type !== ShapeType.plane && type !== ShapeType.mesh;
}
