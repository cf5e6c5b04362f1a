import type { Body } from './body.ts';
import { type BodySpec, checkColliderCount, parseCollider } from './body-spec.ts';
import { Collider, type ColliderState } from './collider.ts';
import {
  type Carrier,
  type ColliderOptions,
  type ColliderSpec,
  checkFit,
  compileParts,
  writeCollider,
} from './collider-spec.ts';
import type { Core } from './core.ts';
import { EngineError, outOfMemory } from './errors.ts';
import type { Listeners } from './events.ts';
import { ExchangeRecord, type Exports, noId } from './generated/abi.ts';
import { partsOf } from './shape.ts';

/** What JavaScript keeps of a body that has an object. */
export class BodyState {
  readonly core: Core;
  /** In the engine's arrays; noId once the body is removed. */
  index: number;
  readonly id: number;
  spec: BodySpec;
  body!: Body;
  listeners: Listeners | undefined;
  /** The functions that end its listeners and behaviours. */
  #subscriptions: Set<() => void> | undefined;
  /** Until these are asked for, the spec's colliders are the body's. */
  #colliders: Map<Collider, ColliderState> | undefined;
  #colliderList: readonly Collider[] | undefined;

  constructor(core: Core, index: number, id: number, spec: BodySpec) {
    this.core = core;
    this.index = index;
    this.id = id;
    this.spec = spec;
  }

  get isRemoved(): boolean {
    return this.index === noId || this.core.isDisposed;
  }

  /** Every public call begins with this. It throws if the body is gone. */
  enter(call: string): Exports {
    const wasm = this.core.enter(call);
    if (this.index === noId) throw new EngineError('removed', `${call}: body ${this.id} has been removed.`);
    return wasm;
  }

  /** Calls `end` when the body is removed, or when the function that this returns is called. */
  subscribe(end: () => void): () => void {
    this.#subscriptions ??= new Set();
    this.#subscriptions.add(end);
    return () => {
      if (this.#subscriptions?.delete(end)) end();
    };
  }

  /** The engine has removed the body. */
  retire(): void {
    this.index = noId;
    for (const end of this.#subscriptions ?? []) end();
    for (const collider of this.#colliders?.values() ?? []) this.#forget(collider);
    this.#subscriptions = this.#colliders = this.#colliderList = undefined;
  }

  colliders(): readonly Collider[] {
    this.#colliderList ??= Object.freeze([...this.#colliderStates().keys()]);
    return this.#colliderList;
  }

  addCollider(call: string, options: ColliderOptions): Collider {
    this.enter(call);
    const spec = parseCollider(this.core, call, 'options', options);
    const colliders = this.#colliderStates();
    checkColliderCount(call, colliders.size + 1);
    return this.#adopt(colliders, this.#write(call, spec, []), spec);
  }

  /** Unless it is `reshaped`, it keeps its geometry, which may have been edited. */
  setCollider(call: string, collider: ColliderState, spec: ColliderSpec, reshaped: boolean): void {
    const { wasm, bodies } = this.core;
    const geometries = reshaped ? undefined : collider.parts.map((index) => wasm.colliderGeometry(index));
    const parts = this.#write(call, spec, collider.parts, geometries);
    const object = bodies.colliders.get(collider.index) as Collider;
    for (const index of collider.parts.slice(parts.length)) bodies.colliders.delete(index);
    for (const index of parts) bodies.colliders.set(index, object);
    collider.parts = parts;
    collider.spec = spec;
  }

  removeCollider(collider: Collider, state: ColliderState): void {
    for (const index of state.parts) this.core.wasm.colliderRemove(this.index, index);
    this.#forget(state);
    this.#colliders?.delete(collider);
    this.#colliderList = undefined;
  }

  /** Checks that every collider would suit the body if it had this type, mass and scale. */
  checkColliders(call: string, body: Carrier, scale = this.#scale()): void {
    const specs = this.#colliders ? Array.from(this.#colliders.values(), ({ spec }) => spec) : this.spec.colliders;
    for (const spec of specs) checkFit(this.core, call, spec, body, scale);
  }

  #scale(): ArrayLike<number> {
    this.core.wasm.bodyGetScale(this.index);
    return this.core.memory.exchange.slice(ExchangeRecord.vector, ExchangeRecord.vector + 3);
  }

  /** Makes the engine's colliders `old` into those of the spec's parts, and returns these. Only adding can fail. */
  #write(call: string, spec: ColliderSpec, old: readonly number[], kept?: readonly number[]): number[] {
    const { core, index: body } = this;
    const { wasm } = core;
    checkFit(core, call, spec, this.spec, this.#scale());
    return core.change(() => {
      const geometries = kept ?? compileParts(core, call, spec);
      const parts = old.slice(0, geometries.length);
      const reusedCount = parts.length;
      for (let part = reusedCount; part < geometries.length; part++) {
        writeCollider(core, call, spec, part, geometries[part]);
        const index = wasm.colliderAdd(body);
        if (index === noId) {
          for (const added of parts.slice(reusedCount)) wasm.colliderRemove(body, added);
          throw outOfMemory(call);
        }
        parts.push(index);
      }
      for (let part = 0; part < reusedCount; part++) {
        writeCollider(core, call, spec, part, geometries[part]);
        wasm.colliderSet(body, parts[part]);
      }
      for (const index of old.slice(reusedCount)) wasm.colliderRemove(body, index);
      return parts;
    });
  }

  #colliderStates(): Map<Collider, ColliderState> {
    if (!this.#colliders) {
      this.#colliders = new Map();
      const { wasm } = this.core;
      let next = wasm.colliderFirst(this.index);
      const take = (): number => {
        const index = next;
        next = wasm.colliderNext(index);
        return index;
      };
      for (const spec of this.spec.colliders) this.#adopt(this.#colliders, partsOf(spec.shape).map(take), spec);
    }
    return this.#colliders;
  }

  #adopt(colliders: Map<Collider, ColliderState>, parts: number[], spec: ColliderSpec): Collider {
    const state = { owner: this, index: parts[0], parts, spec };
    const collider = new Collider(state);
    colliders.set(collider, state);
    for (const index of parts) this.core.bodies.colliders.set(index, collider);
    this.#colliderList = undefined;
    return collider;
  }

  #forget(collider: ColliderState): void {
    for (const index of collider.parts) this.core.bodies.colliders.delete(index);
    collider.index = noId;
  }
}
