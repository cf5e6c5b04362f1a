// Finds the kind of each body, and the order in which the bodies are saved. Each loop over the bodies is a method or a
// function of its own, since V8 keeps no optimised code for a closure that is made anew for each save.
import { noTemplate } from '../bodies/bodies.ts';
import type { BodySpec } from '../bodies/body-spec.ts';
import type { SavedBody } from '../bodies/body-state.ts';
import type { ColliderSpec } from '../bodies/collider-spec.ts';
import { editedGrid, gridShape } from '../meshes/heightfield.ts';
import type { EngineInstance } from '../runtime/instance.ts';
import { definitionOf, type Shape } from '../shapes/shape.ts';
import type { Capture } from './capture.ts';
import { putDimensions } from './dimensions.ts';
import type { KindList } from './kinds.ts';

const isEqual = (a: ArrayLike<number>, b: ArrayLike<number> | undefined): boolean =>
  Array.prototype.every.call(a, (value, i) => value === (b?.[i] ?? 0));

/** Returns the shape of a collider, which is a new one if it is a heightfield that has been edited. */
function presentShape(engine: EngineInstance, saveCall: string, shape: Shape, colliderIndex: number): Shape {
  const { gridSource } = definitionOf(shape);
  const grid = gridSource && editedGrid(engine, saveCall, colliderIndex, gridSource);
  if (!grid || (isEqual(grid.heights, gridSource.heights) && isEqual(grid.holes, gridSource.holes))) return shape;
  return gridShape(grid);
}

function presentColliders(engine: EngineInstance, saveCall: string, colliders: NonNullable<SavedBody['colliders']>) {
  return colliders.map(({ spec, colliderIndex }) => {
    const shape = presentShape(engine, saveCall, spec.shape, colliderIndex);
    return shape === spec.shape ? spec : { ...spec, shape };
  });
}

/** The arrays are by bodyIndex. */
export class Classification {
  /** Each body's kind, or -1. */
  readonly kinds: Int32Array;
  /** These two are undefined until some body has a `userData`, or dimensions of its own. */
  userData: unknown[] | undefined = undefined;
  dimensions: Float64Array | undefined = undefined;
  readonly characters: SavedBody[] = [];
  readonly #list: KindList;

  constructor(engine: EngineInstance, saveCall: string, capture: Capture, list: KindList) {
    this.kinds = new Int32Array(capture.bodies.templateNumbers.length).fill(-1);
    this.#list = list;
    this.#addBatches(capture.bodies);
    const { bodies } = capture.bodies;
    for (let i = 0; i < bodies.length; i++) this.#addObject(engine, saveCall, bodies[i], capture.userData[i]);
  }

  #addBatches({ templates, templateNumbers, bodyCounts }: Capture['bodies']): void {
    const templateKinds = new Int32Array(templates.length).fill(-1);
    for (let bodyIndex = 0; bodyIndex < templateNumbers.length; bodyIndex++) {
      const number = templateNumbers[bodyIndex];
      const template = number === noTemplate ? undefined : templates[number];
      if (!template) continue;
      const spec = template.specOf?.(bodyIndex) ?? template.spec;
      if (template.specOf || bodyCounts[number] === 1) {
        this.#add(bodyIndex, spec, spec.colliders, spec.userData);
        continue;
      }
      if (templateKinds[number] < 0) templateKinds[number] = this.#list.indexOf(spec, spec.colliders);
      this.#set(bodyIndex, templateKinds[number], spec.userData);
    }
  }

  #addObject(engine: EngineInstance, saveCall: string, body: SavedBody, userData: unknown): void {
    const { bodyIndex, spec, colliders } = body;
    this.#add(bodyIndex, spec, colliders ? presentColliders(engine, saveCall, colliders) : spec.colliders, userData);
    if ('character' in spec) this.characters.push(body);
  }

  #add(bodyIndex: number, spec: BodySpec, colliders: readonly ColliderSpec[], userData: unknown): void {
    const standIn = colliders.length === 1 ? this.#list.shapes.standInFor(colliders[0].shape) : undefined;
    this.#set(bodyIndex, this.#list.indexOf(spec, colliders, standIn), userData);
    if (standIn === undefined) return;
    this.dimensions ??= new Float64Array(3 * this.kinds.length);
    putDimensions(definitionOf(colliders[0].shape), this.dimensions, 3 * bodyIndex);
  }

  #set(bodyIndex: number, kind: number, userData: unknown): void {
    this.kinds[bodyIndex] = kind;
    if (userData === undefined) return;
    this.userData ??= new Array<unknown>(this.kinds.length);
    this.userData[bodyIndex] = userData;
  }
}

/** Sorts the bodies by kind, so that each kind loads as a batch. Scenery comes first, when it has nothing to wake. */
export function sortByKind(kinds: Int32Array, specs: readonly BodySpec[]): Int32Array {
  const starts = new Int32Array(specs.length);
  for (let i = 0; i < kinds.length; i++) if (kinds[i] >= 0) starts[kinds[i]]++;
  let count = 0;
  for (const isDynamic of [false, true]) {
    for (let kind = 0; kind < specs.length; kind++) {
      if ((specs[kind].type === 'dynamic') !== isDynamic) continue;
      count += starts[kind];
      starts[kind] = count - starts[kind];
    }
  }
  const bodyIndices = new Int32Array(count);
  for (let bodyIndex = 0; bodyIndex < kinds.length; bodyIndex++) {
    if (kinds[bodyIndex] >= 0) bodyIndices[starts[kinds[bodyIndex]]++] = bodyIndex;
  }
  return bodyIndices;
}
