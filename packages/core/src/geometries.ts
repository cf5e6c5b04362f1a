import type { Core } from './core.ts';
import { noId } from './generated/abi.ts';
import type { ShapeDefinition } from './shape.ts';

/** So that a game's few probes are not rebuilt for each query, while a new one each frame does not pile up. */
const keptForQueries = 8;

/** Remembers which shapes a world has compiled. The colliders own the geometry, which goes with the last of them. */
export class Geometries {
  readonly #core: Core;
  readonly #compiled = new WeakMap<ShapeDefinition, { id: number; generation: number }>();
  /** Compiled for a change in progress, and not yet owned by a collider. */
  readonly #held: number[] = [];
  /** For each shape that queries have compiled lately, the geometry of its parts. */
  readonly #queried: number[][] = [];

  constructor(core: Core) {
    this.#core = core;
  }

  /** noId for a shape that needs no geometry. The id holds until `releaseHeld()`, or while a collider has it. */
  idOf(call: string, shape: ShapeDefinition): number {
    if (!shape.compile) return noId;
    const { wasm } = this.#core;
    const known = this.#compiled.get(shape);
    if (known && wasm.geometryGeneration(known.id) === known.generation) return known.id;
    const id = shape.compile(this.#core, call);
    this.#held.push(id);
    this.#compiled.set(shape, { id, generation: wasm.geometryGeneration(id) });
    return id;
  }

  releaseHeld(): void {
    while (this.#held.length > 0) this.#core.wasm.geometryRelease(this.#held.pop() as number);
  }

  /** One for each of the parts. They hold until the next query. */
  idsForQuery(call: string, parts: readonly ShapeDefinition[]): number[] {
    const ids = this.#core.change(() => {
      const compiled = parts.map((part) => this.idOf(call, part));
      if (this.#held.length > 0) this.#queried.push(this.#held.splice(0));
      return compiled;
    });
    if (this.#queried.length > keptForQueries) {
      for (const id of this.#queried.shift() as number[]) this.#core.wasm.geometryRelease(id);
    }
    return ids;
  }
}
