import type { Listeners } from '../events/events.ts';
import { ArgumentRecord, type Exports, noId } from '../generated/abi.ts';
import { partsOf } from '../shapes/shape.ts';
import { EngineError, outOfMemory } from '../validation/errors.ts';
import type { Core } from '../world/core.ts';
import type { Body } from './body.ts';
import { type BodySpec, checkColliderCount, parseCollider, typeCodes } from './body-spec.ts';
import { Collider, type ColliderState } from './collider.ts';
import type { ColliderOptions } from './collider-options.ts';
import { compileParts, writeCollider } from './collider-record.ts';
import { type ColliderBody, type ColliderSpec, checkColliderOnBody, inFormFor } from './collider-spec.ts';

interface SavedCollider extends Readonly<Pick<ColliderState, 'parts' | 'spec'>> {
  readonly colliderIndex: number;
  readonly state: ColliderState;
}

const saveCollider = (state: ColliderState): SavedCollider => ({
  state,
  colliderIndex: state.colliderIndex,
  parts: state.parts,
  spec: state.spec,
});

/** A body's JavaScript state in a snapshot. Snapshots share one record for as long as the body stays the same. */
export interface SavedBody {
  readonly state: BodyState;
  readonly bodyIndex: number;
  readonly spec: BodySpec;
  /** This is undefined if the body still had its initial colliders. */
  readonly colliders: readonly SavedCollider[] | undefined;
}

/** The JavaScript state of a body that has an object. */
export class BodyState {
  readonly core: Core;
  /** The body's place in the engine's arrays, or noId once the body is removed. */
  bodyIndex: number;
  /** The public `Body.id`, which the engine calls the serial. */
  readonly id: number;
  spec: BodySpec;
  body!: Body;
  listeners: Listeners | undefined;
  /** The number of the last restore whose snapshot held this body. */
  restoreCount = 0;
  /** This is undefined until the colliders are asked for. Until then, the spec describes them. */
  #colliders: ColliderState[] | undefined;
  #colliderList: readonly Collider[] | undefined;
  /** The body's initial colliders, once they have objects. */
  #initialColliders: readonly SavedCollider[] | undefined;
  /** The cached result of `save()`. A change to the colliders clears it. */
  #saved: SavedBody | undefined;

  constructor(core: Core, bodyIndex: number, id: number, spec: BodySpec) {
    this.core = core;
    this.bodyIndex = bodyIndex;
    this.id = id;
    this.spec = spec;
  }

  get isRemoved(): boolean {
    return this.bodyIndex === noId || this.core.isDisposed;
  }

  /** Returns the wasm exports, or throws if the body or its world is gone. Every public call begins with this. */
  enter(call: string): Exports {
    const wasm = this.core.enter(call);
    if (this.bodyIndex === noId) throw new EngineError('removed', `${call}: body ${this.id} has been removed.`);
    return wasm;
  }

  /** Marks the body as removed, after the engine has removed it. */
  markRemoved(): void {
    this.bodyIndex = noId;
    this.core.events.countListeners(this, -1);
    this.#unregisterColliders();
  }

  save(): SavedBody {
    if (this.#saved?.spec === this.spec) return this.#saved;
    const colliders = this.#saved ? this.#saved.colliders : this.#colliders?.map(saveCollider);
    this.#saved = { state: this, bodyIndex: this.bodyIndex, spec: this.spec, colliders };
    return this.#saved;
  }

  /** Returns to a saved state, after the engine has done so. It brings the body back if it had been removed. */
  restore(saved: SavedBody): void {
    this.spec = saved.spec;
    if (saved === this.#saved) return;
    if (this.bodyIndex === noId) this.core.events.countListeners(this, 1);
    this.bodyIndex = saved.bodyIndex;
    this.#unregisterColliders();
    this.#saved = saved;
    this.#colliders = (saved.colliders ?? this.#initialColliders)?.map(({ state, colliderIndex, parts, spec }) =>
      this.#register(Object.assign(state, { colliderIndex, parts, spec })),
    );
  }

  colliders(): readonly Collider[] {
    this.#colliderList ??= Object.freeze(this.colliderStates().map(({ collider }) => collider));
    return this.#colliderList;
  }

  /** Returns the states of the body's colliders, and creates their objects on first use. */
  colliderStates(): ColliderState[] {
    if (this.#colliders) return this.#colliders;
    const indices = this.core.bodies.colliderIndicesOf(this.bodyIndex);
    let count = 0;
    const take = (): number => indices[count++];
    this.#colliders = this.spec.colliders.map((spec) => this.#createColliderState(partsOf(spec.shape).map(take), spec));
    this.#initialColliders = this.#colliders.map(saveCollider);
    return this.#colliders;
  }

  addCollider(call: string, options: ColliderOptions): Collider {
    this.enter(call);
    const spec = inFormFor(this.spec.type, parseCollider(this.core, call, 'options', options));
    const states = this.colliderStates();
    checkColliderCount(call, states.length + 1);
    const state = this.#createColliderState(this.#write(call, spec, []), spec);
    states.push(state);
    this.#colliderList = this.#saved = undefined;
    return state.collider;
  }

  /**
   * Replaces a collider's spec. Unless it is `reshaped`, the collider keeps its geometry, which may have been edited.
   */
  setCollider(call: string, state: ColliderState, given: ColliderSpec, reshaped: boolean, type = this.spec.type): void {
    const { wasm, bodies } = this.core;
    const spec = inFormFor(type, given);
    const geometryIndices =
      reshaped || spec.shape !== state.spec.shape
        ? undefined
        : state.parts.map((colliderIndex) => wasm.colliderGeometry(colliderIndex));
    const parts = this.#write(call, spec, state.parts, geometryIndices);
    if (parts.length < state.parts.length) this.core.events.collect();
    for (const colliderIndex of state.parts.slice(parts.length)) bodies.colliders.delete(colliderIndex);
    state.parts = parts;
    state.spec = spec;
    this.#register(state);
    this.#saved = undefined;
  }

  /** Changes the body's type, and the form of each shape that has another for that type. On failure nothing changes. */
  setType(call: string, spec: BodySpec): void {
    const { core, bodyIndex } = this;
    const { wasm } = core;
    const changes = (collider: ColliderSpec): boolean => inFormFor(spec.type, collider) !== collider;
    const states = this.#colliderSpecs().some(changes)
      ? this.colliderStates().filter((state) => changes(state.spec))
      : [];
    const reform = (type: BodySpec['type']): void => {
      for (const state of states) this.setCollider(call, state, state.spec, false, type);
    };
    this.checkColliders(call, spec);

    // Both forms of each shape are kept compiled meanwhile, so that swapping them either way needs no memory.
    const kept: number[] = [];
    try {
      core.change(() => {
        for (const form of states.flatMap((state) => [state.spec, inFormFor(spec.type, state.spec)])) {
          for (const geometryIndex of compileParts(core, call, form).filter((index) => index !== noId)) {
            wasm.geometryRetain(geometryIndex);
            kept.push(geometryIndex);
          }
        }
      });
      // The engine must never see a dynamic body with a shape that has no volume.
      if (spec.type === 'dynamic') reform(spec.type);
      const isChanged = wasm.bodySetType(bodyIndex, typeCodes[spec.type]);
      if (isChanged) this.spec = spec;
      reform(this.spec.type);
      if (!isChanged) throw outOfMemory(call);
    } finally {
      for (const geometryIndex of kept) wasm.geometryRelease(geometryIndex);
    }
  }

  removeCollider(state: ColliderState): void {
    for (const colliderIndex of state.parts) this.core.wasm.colliderRemove(this.bodyIndex, colliderIndex);
    this.core.events.collect();
    this.#unregister(state);
    const states = this.colliderStates();
    states.splice(states.indexOf(state), 1);
    this.#colliderList = this.#saved = undefined;
  }

  /** Checks that every collider would be valid if the body had this type, mass and scale. */
  checkColliders(call: string, body: ColliderBody, scale = this.#scale()): void {
    for (const spec of this.#colliderSpecs())
      checkColliderOnBody(this.core, call, inFormFor(body.type, spec), body, scale);
  }

  #colliderSpecs(): readonly ColliderSpec[] {
    return this.#colliders?.map(({ spec }) => spec) ?? this.spec.colliders;
  }

  #scale(): ArrayLike<number> {
    this.core.wasm.bodyGetScale(this.bodyIndex);
    const numbers = this.core.memory.argumentBuffer;
    return [numbers[ArgumentRecord.vector], numbers[ArgumentRecord.vector + 1], numbers[ArgumentRecord.vector + 2]];
  }

  /**
   * Rewrites the engine's colliders `old` as the parts of `spec`, adding or removing colliders as needed, and returns
   * their indices. Additions come first, because only they can fail.
   */
  #write(call: string, spec: ColliderSpec, old: readonly number[], kept?: readonly number[]): number[] {
    const { core, bodyIndex } = this;
    const { wasm } = core;
    checkColliderOnBody(core, call, spec, this.spec, this.#scale());
    return core.change(() => {
      const geometryIndices = kept ?? compileParts(core, call, spec);
      const parts = old.slice(0, geometryIndices.length);
      const reusedCount = parts.length;
      for (let part = reusedCount; part < geometryIndices.length; part++) {
        writeCollider(core, call, spec, part, geometryIndices[part]);
        const colliderIndex = wasm.colliderAdd(bodyIndex);
        if (colliderIndex === noId) {
          for (const added of parts.slice(reusedCount)) wasm.colliderRemove(bodyIndex, added);
          throw outOfMemory(call);
        }
        parts.push(colliderIndex);
      }
      for (let part = 0; part < reusedCount; part++) {
        writeCollider(core, call, spec, part, geometryIndices[part]);
        wasm.colliderSet(bodyIndex, parts[part]);
      }
      for (const colliderIndex of old.slice(reusedCount)) wasm.colliderRemove(bodyIndex, colliderIndex);
      return parts;
    });
  }

  #createColliderState(parts: number[], spec: ColliderSpec): ColliderState {
    const state: ColliderState = { owner: this, collider: undefined as never, colliderIndex: parts[0], parts, spec };
    state.collider = new Collider(state);
    return this.#register(state);
  }

  #register(state: ColliderState): ColliderState {
    for (const colliderIndex of state.parts) this.core.bodies.colliders.set(colliderIndex, state.collider);
    return state;
  }

  #unregisterColliders(): void {
    if (this.#colliders) for (const state of this.#colliders) this.#unregister(state);
    this.#colliders = this.#colliderList = this.#saved = undefined;
  }

  #unregister(state: ColliderState): void {
    const { colliders } = this.core.bodies;
    // During a restore, an index may already have been returned to the collider that had it before.
    for (const colliderIndex of state.parts)
      if (colliders.get(colliderIndex) === state.collider) colliders.delete(colliderIndex);
    state.colliderIndex = noId;
  }
}
