import { noId } from '../generated/abi.ts';
import type { Core } from '../world/core.ts';
import type { ShapeDefinition } from './shape.ts';

/** Whatever the engine may keep as a geometry: a shape, or a collider's extras. */
export type Compilable = Pick<ShapeDefinition, 'compile'>;

/**
 * The number of recent query shapes whose geometry is kept. A game's few query shapes are then not rebuilt for each
 * query, while a new shape in each frame does not pile up.
 */
const keptForQueries = 8;

/**
 * Caches the shapes that a world has compiled. The colliders own the geometry, which is freed with the last of them.
 */
export class Geometries {
  readonly #core: Core;
  readonly #compiled = new WeakMap<Compilable, { geometryIndex: number; generation: number }>();
  /** The geometries that the change in progress has compiled, and that no collider owns yet. */
  readonly #held: number[] = [];
  /** The geometries of the parts of each shape that a query compiled recently, oldest first. */
  readonly #queried: number[][] = [];

  constructor(core: Core) {
    this.#core = core;
  }

  /**
   * Returns the geometryIndex of a shape, compiling it if needed, or noId if the shape needs no geometry. The index is
   * valid until `releaseHeld()`, or for as long as a collider uses it.
   */
  indexOf(call: string, shape: Compilable): number {
    if (!shape.compile) return noId;
    const { wasm } = this.#core;
    const known = this.#compiled.get(shape);
    if (known && wasm.geometryGeneration(known.geometryIndex) === known.generation) return known.geometryIndex;
    const geometryIndex = shape.compile(this.#core, call);
    this.#held.push(geometryIndex);
    this.#compiled.set(shape, { geometryIndex, generation: wasm.geometryGeneration(geometryIndex) });
    return geometryIndex;
  }

  releaseHeld(): void {
    while (this.#held.length > 0) this.#core.wasm.geometryRelease(this.#held.pop() as number);
  }

  /** Returns the geometryIndex of each part of a query shape. The indices are valid until the next query. */
  indicesForQuery(call: string, parts: readonly ShapeDefinition[]): number[] {
    const geometryIndices = this.#core.change(() => {
      const compiled = parts.map((part) => this.indexOf(call, part));
      if (this.#held.length > 0) this.#queried.push(this.#held.splice(0));
      return compiled;
    });
    if (this.#queried.length > keptForQueries) {
      for (const geometryIndex of this.#queried.shift() as number[]) this.#core.wasm.geometryRelease(geometryIndex);
    }
    return geometryIndices;
  }
}
