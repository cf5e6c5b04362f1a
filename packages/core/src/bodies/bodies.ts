// The registry of a world's bodies. Objects are made lazily: until a body's object is asked for, the body costs
// JavaScript four bytes, which hold the number of the template that it was made from.
import { ArgumentRecord, noId } from '../generated/abi.ts';
import { copyOf, type SnapshotParticipant } from '../snapshots/participant.ts';
import { invalid, outOfMemory } from '../validation/errors.ts';
import { limits } from '../validation/limits.ts';
import type { Core } from '../world/core.ts';
import type { Body } from './body.ts';
import { type BodySpec, writeBody } from './body-spec.ts';
import { BodyState, type SavedBody } from './body-state.ts';
import type { Collider } from './collider.ts';
import { countParts, stageColliders } from './collider-record.ts';
import { checkColliderOnBody } from './collider-spec.ts';
import {
  checkPlacement,
  isRangeValid,
  type PlacementSource,
  type Placements,
  placementsPerChunk,
  writePlacement,
} from './placements.ts';

/** The spec that a batch of bodies shares. It is kept while any of those bodies has no object. */
interface Template {
  readonly spec: BodySpec;
  /** Gives each body's own spec, if they differ. */
  readonly specOf?: (bodyIndex: number) => BodySpec;
  /** The number of live bodies of the batch that have no object. */
  bodyCount: number;
  /** Set once the template is in a snapshot. It lists the bodies given objects since, each in its initial state. */
  materialized?: SavedBody[];
}

export const noTemplate = 2 ** 32 - 1;

export interface SavedBodies {
  readonly bodies: SavedBody[];
  readonly templates: readonly (Template | undefined)[];
  readonly bodyCounts: readonly number[];
  readonly freeTemplates: readonly number[];
  readonly templateNumbers: Uint32Array;
}

/** This loop has its own function so that V8 has little to optimise when it first meets the loop. */
function fillAt(array: Uint32Array, bodyIndices: Int32Array, value: number): void {
  for (let item = 0; item < bodyIndices.length; item++) array[bodyIndices[item]] = value;
}

/** Creates and removes bodies, and maps each bodyIndex to its object. */
export class Bodies implements SnapshotParticipant<SavedBodies> {
  readonly #core: Core;
  readonly #states = new Map<number, BodyState>();
  /** The colliders that have objects, by colliderIndex. */
  readonly colliders = new Map<number, Collider>();

  #templates: (Template | undefined)[] = [];
  #freeTemplates: number[] = [];
  /** The template of each live body that has no object, by bodyIndex. Every other entry is `noTemplate`. */
  #templateNumbers = new Uint32Array(0);
  /** The body that is being removed. Its events need its id and colliders, which the engine has already forgotten. */
  #removing: { bodyIndex: number; id: number; colliderIndices?: readonly number[] } = { bodyIndex: -1, id: 0 };
  #restoreCount = 0;
  /** The bodyIndex of each id. It is built on first use, and kept up to date until a restore. */
  #indicesById: Map<number, number> | undefined;

  constructor(core: Core) {
    this.#core = core;
  }

  /** Returns the object of a live body, and creates the object on first use. */
  at(bodyIndex: number): Body {
    return this.stateAt(bodyIndex).body;
  }

  /** Returns the state of a body, or undefined if the body has no object yet. */
  peek(bodyIndex: number): BodyState | undefined {
    return this.#states.get(bodyIndex);
  }

  /** Returns the state of a live body, and creates its state and object on first use. */
  stateAt(bodyIndex: number): BodyState {
    let state = this.#states.get(bodyIndex);
    if (!state) {
      const core = this.#core;
      const id = bodyIndex === this.#removing.bodyIndex ? this.#removing.id : core.wasm.bodyGetSerial(bodyIndex);
      const { spec, specOf, materialized } = this.#detachFromTemplate(bodyIndex);
      state = new BodyState(core, bodyIndex, id, specOf?.(bodyIndex) ?? spec);
      materialized?.push(state.save());
      this.#states.set(bodyIndex, state);
      state.body = core.createBody(state);
    }
    return state;
  }

  /** Returns the object of a live collider, and creates the object on first use. */
  colliderAt(bodyIndex: number, colliderIndex: number): Collider {
    const known = this.colliders.get(colliderIndex);
    if (known) return known;
    this.stateAt(bodyIndex).colliderStates();
    return this.colliders.get(colliderIndex) as Collider;
  }

  /** Returns the objects of all the live bodies, oldest first. */
  list(): Body[] {
    return this.#liveIndices()
      .map((bodyIndex) => this.at(bodyIndex))
      .sort((a, b) => a.id - b.id);
  }

  byId(id: number): Body | undefined {
    const { wasm } = this.#core;
    this.#indicesById ??= new Map(this.#liveIndices().map((bodyIndex) => [wasm.bodyGetSerial(bodyIndex), bodyIndex]));
    const bodyIndex = this.#indicesById.get(id);
    return bodyIndex === undefined ? undefined : this.at(bodyIndex);
  }

  /** Returns the indices of a body's colliders in the engine, in the order of their creation. */
  colliderIndicesOf(bodyIndex: number): readonly number[] {
    const { wasm } = this.#core;
    if (bodyIndex === this.#removing.bodyIndex) return this.#removing.colliderIndices ?? [];
    const indices: number[] = [];
    for (let index = wasm.colliderFirst(bodyIndex); index !== noId; index = wasm.colliderNext(index))
      indices.push(index);
    return indices;
  }

  /** Throws if `count` more bodies would exceed the limit. */
  checkRoom(call: string, count: number): void {
    const total = this.#core.wasm.worldBodyCount() + count;
    if (total <= limits.bodies) return;
    throw invalid(call, 'the number of bodies', `at most ${limits.bodies}`, total, 'limit-exceeded');
  }

  /** Adds one body and returns its bodyIndex. The placement comes from `source`, or else from the spec. */
  add(call: string, spec: BodySpec, source?: PlacementSource): number {
    const core = this.#core;
    const wasm = core.enter(call);
    this.checkRoom(call, 1);
    if (source) {
      writePlacement(core, spec, source);
      checkPlacement(core, call, spec, 0, undefined);
    } else {
      for (let i = 0; i < spec.colliders.length; i++)
        checkColliderOnBody(core, call, spec.colliders[i], spec, spec.scale);
    }
    const bodyIndex = core.change(() => {
      const colliderCount = stageColliders(core, call, spec.colliders);
      writeBody(core, spec);
      writePlacement(core, spec, source);
      if (wasm.bodiesAdd(1, colliderCount) === 0) throw outOfMemory(call);
      return core.memory.argumentBuffer[ArgumentRecord.bulk] | 0;
    });
    this.#makeRoomBelow(bodyIndex + 1);
    this.#templateNumbers[bodyIndex] = this.#addTemplate({ spec, bodyCount: 1 });
    this.#indicesById?.set(wasm.bodyGetSerial(bodyIndex), bodyIndex);
    return bodyIndex;
  }

  /** Adds all of the bodies or none, and returns their indices. The placements are checked, and replace the spec's. */
  addPlaced(call: string, spec: BodySpec, placements: Placements): Int32Array {
    const { count, range, instanceIds } = placements;
    this.#reserve(call, spec, count);
    const isKnownGood = placements.isChecked || (range !== undefined && isRangeValid(this.#core, call, spec, range));
    for (let first = 0; first < count && !isKnownGood; first += placementsPerChunk) {
      const end = Math.min(first + placementsPerChunk, count);
      placements.write(first, end);
      for (let item = first; item < end; item++) {
        checkPlacement(this.#core, call, spec, item - first, instanceIds?.[item]);
      }
    }
    const bodyIndices = new Int32Array(count);
    if (count > 0) this.#core.change(() => this.#create(call, spec, placements, bodyIndices));
    return bodyIndices;
  }

  /** Returns the states of the bodies that have objects. */
  states(): BodyState[] {
    return [...this.#states.values()];
  }

  /** Removes a live body. It allocates nothing for a body with no object, so a loop over it serves as bulk removal. */
  remove(bodyIndex: number): void {
    const core = this.#core;
    for (const observer of core.observers) observer.beforeBodyRemoved?.(bodyIndex);
    this.#removing.id = core.wasm.bodyGetSerial(bodyIndex);
    this.#removing.colliderIndices = core.events.wantsEnds ? this.colliderIndicesOf(bodyIndex) : undefined;
    this.#removing.bodyIndex = bodyIndex;
    this.#indicesById?.delete(this.#removing.id);
    core.wasm.bodyRemove(bodyIndex);
    core.events.collect();
    this.#removing.bodyIndex = -1;

    const state = this.#states.get(bodyIndex);
    if (state) {
      this.#states.delete(bodyIndex);
      state.markRemoved();
      if (state.listeners) core.events.updateEventMask();
    } else {
      this.#detachFromTemplate(bodyIndex);
    }
    for (const observer of core.observers) observer.bodyRemoved?.(bodyIndex, state?.body);
  }

  save(spare: SavedBodies | undefined): SavedBodies {
    const bodies = spare?.bodies ?? [];
    let count = 0;
    for (const state of this.#states.values()) bodies[count++] = state.save();
    bodies.length = count;
    for (const template of this.#templates) if (template) template.materialized ??= [];
    return {
      bodies,
      templates: [...this.#templates],
      bodyCounts: this.#templates.map((template) => template?.bodyCount ?? 0),
      freeTemplates: [...this.#freeTemplates],
      templateNumbers: copyOf(this.#templateNumbers, spare?.templateNumbers),
    };
  }

  restore(saved: SavedBodies): void {
    const objectCount = this.#states.size;
    const displaced: BodyState[] = [];
    let kept = 0;
    this.#restoreCount++;
    this.#indicesById = undefined;
    const restoreBody = (body: SavedBody): void => {
      const { state, bodyIndex } = body;
      if (state.bodyIndex === bodyIndex) {
        kept++;
      } else {
        const occupant = this.#states.get(bodyIndex);
        if (occupant) displaced.push(occupant);
        this.#states.set(bodyIndex, state);
      }
      state.restore(body);
      state.restoreCount = this.#restoreCount;
    };
    for (const body of saved.bodies) restoreBody(body);
    this.#restoreTemplates(saved, restoreBody);

    for (const state of displaced) state.markRemoved();
    if (kept + displaced.length === objectCount) return;
    for (const [bodyIndex, state] of this.#states) {
      if (state.restoreCount === this.#restoreCount) continue;
      this.#states.delete(bodyIndex);
      state.markRemoved();
    }
  }

  clear(): void {
    this.#states.clear();
    this.#indicesById = undefined;
    this.colliders.clear();
    this.#templates = [];
    this.#freeTemplates = [];
    this.#templateNumbers = new Uint32Array(0);
  }

  #create(call: string, spec: BodySpec, placements: Placements, bodyIndices: Int32Array): void {
    const core = this.#core;
    const { wasm, memory } = core;
    const colliderCount = stageColliders(core, call, spec.colliders);
    writeBody(core, spec);
    const count = bodyIndices.length;
    const { chunkLength = placementsPerChunk, specOf } = placements;

    for (let first = 0; first < count; first += chunkLength) {
      const wanted = Math.min(count - first, chunkLength);
      placements.write(first, first + wanted);
      const added = wasm.bodiesAdd(wanted, colliderCount);
      bodyIndices.set(memory.argumentBuffer.subarray(ArgumentRecord.bulk, ArgumentRecord.bulk + added), first);
      if (added < wanted) {
        for (let item = first + added - 1; item >= 0; item--) wasm.bodyRemove(bodyIndices[item]);
        throw outOfMemory(call);
      }
    }

    fillAt(this.#templateNumbers, bodyIndices, this.#addTemplate({ spec, specOf, bodyCount: count }));
    const byId = this.#indicesById;
    if (byId) for (const bodyIndex of bodyIndices) byId.set(wasm.bodyGetSerial(bodyIndex), bodyIndex);
  }

  #addTemplate(template: Template): number {
    const templateNumber = this.#freeTemplates.pop() ?? this.#templates.length;
    this.#templates[templateNumber] = template;
    return templateNumber;
  }

  #liveIndices(): number[] {
    const bodyIndices = [...this.#states.keys()];
    this.#templateNumbers.forEach((templateNumber, bodyIndex) => {
      if (templateNumber !== noTemplate) bodyIndices.push(bodyIndex);
    });
    return bodyIndices;
  }

  #reserve(call: string, spec: BodySpec, count: number): void {
    const wasm = this.#core.enter(call);
    this.checkRoom(call, count);
    writeBody(this.#core, spec);
    // A count that overflows the engine's integers could never fit in its memory either.
    const colliderCount = count * countParts(spec.colliders);
    const indexLimit = colliderCount < 2 ** 30 ? wasm.bodiesReserve(count, colliderCount) : -1;
    if (indexLimit < 0) throw outOfMemory(call);
    this.#makeRoomBelow(indexLimit);
  }

  #makeRoomBelow(indexLimit: number): void {
    const old = this.#templateNumbers;
    if (indexLimit <= old.length) return;
    this.#templateNumbers = new Uint32Array(Math.max(indexLimit, Math.ceil(1.5 * old.length))).fill(noTemplate);
    this.#templateNumbers.set(old);
  }

  /** A body that had no object at the time of the snapshot keeps the object that it has been given since. */
  #restoreTemplates(saved: SavedBodies, restoreBody: (body: SavedBody) => void): void {
    this.#templates = [...saved.templates];
    this.#freeTemplates = [...saved.freeTemplates];
    this.#templateNumbers.fill(noTemplate, saved.templateNumbers.length).set(saved.templateNumbers);
    for (const [number, template] of saved.templates.entries()) {
      if (!template) continue;
      template.bodyCount = saved.bodyCounts[number];
      for (const body of template.materialized ?? []) {
        if (this.#templateNumbers[body.bodyIndex] !== number) continue;
        this.#detachFromTemplate(body.bodyIndex);
        restoreBody(body);
      }
    }
  }

  #detachFromTemplate(bodyIndex: number): Template {
    const templateNumber = this.#templateNumbers[bodyIndex];
    const template = this.#templates[templateNumber] as Template;
    this.#templateNumbers[bodyIndex] = noTemplate;
    if (--template.bodyCount === 0) {
      this.#templates[templateNumber] = undefined;
      this.#freeTemplates.push(templateNumber);
    }
    return template;
  }
}
