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
  readonly #queried: number[] = [];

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

  /** The id holds until the next query. */
  idForQuery(call: string, shape: ShapeDefinition): number {
    const id = this.idOf(call, shape);
    if (this.#held.length > 0) this.#queried.push(this.#held.pop() as number);
    if (this.#queried.length > keptForQueries) this.#core.wasm.geometryRelease(this.#queried.shift() as number);
    return id;
  }
}
