import { Bodies } from '../bodies/bodies.ts';
import { Body } from '../bodies/body.ts';
import type { BodyState } from '../bodies/body-state.ts';
import { Layers } from '../bodies/layers.ts';
import { Events } from '../events/events.ts';
import { type Exports, Method } from '../generated/abi.ts';
import { Joints } from '../joints/joints.ts';
import { createHit, type Hit } from '../queries/hits.ts';
import { DeferredError } from '../runtime/callbacks.ts';
import { modules } from '../runtime/load.ts';
import { Memory } from '../runtime/memory.ts';
import { buildIdOf, type Linkable } from '../runtime/secondary.ts';
import type { ThreadPool } from '../runtime/thread-support.ts';
import type { EngineCopy } from '../saving/capture.ts';
import { Geometries } from '../shapes/geometries.ts';
import { Snapshots } from '../snapshots/snapshots.ts';
import { Stepper } from '../stepping/stepper.ts';
import { EngineError } from '../validation/errors.ts';
import { limitsIn, type WorldLimits } from '../validation/limits.ts';
import type { WorldObserver } from './observer.ts';

/** The internal state of a world, which its public objects share. It owns one registry from each layer. */
export class Core implements Linkable {
  /** The raw exports, which trust their arguments. This and `memory` are undefined once the world is disposed of. */
  wasm: Exports;
  memory: Memory;
  isDisposed = false;
  readonly observers: WorldObserver[] = [];
  /** Makes a body's object when it is first needed. A subclass of World replaces this to give its own kind of body. */
  createBody = (state: BodyState): Body => new Body(state);
  /** Makes a query's hit. A subclass replaces this to give more properties, which would cost an allocation to add. */
  createHit = createHit;
  /** Writes those further properties to a hit in the user's target. */
  extendHit: ((hit: Hit) => void) | undefined = undefined;
  /** A worker world sets this, since the engine that it must save is the worker's. */
  copyEngine: (() => Promise<EngineCopy>) | undefined;
  /** The value that `stats.matricesWritten` reports. */
  matricesWritten = 0;

  readonly solver: 'soft-step' | 'xpbd';
  readonly unitsPerMetre: number;
  readonly limits: WorldLimits;
  readonly layers = new Layers();
  readonly geometries = new Geometries(this);
  readonly bodies = new Bodies(this);
  readonly joints = new Joints(this);
  readonly events = new Events(this);
  readonly deferred = new DeferredError();
  readonly snapshots = new Snapshots(this);
  readonly stepper: Stepper;
  readonly threads: number;
  readonly module: WebAssembly.Module;
  readonly buildId: string | undefined;
  readonly linked = new Set<WebAssembly.Module>();
  #threadPool: ThreadPool | undefined;
  /** The instance's own exports. A worker world replaces `wasm` with stand-ins. */
  #primary: unknown;

  constructor(wasm: Exports, method: number, timestep: number, unitsPerMetre: number, threadPool?: ThreadPool) {
    wasm.worldCreate(method, timestep, unitsPerMetre);
    threadPool?.start(this);
    this.#threadPool = threadPool;
    this.threads = threadPool?.size ?? 1;
    this.wasm = this.#primary = wasm;
    this.module = modules.get(wasm) as WebAssembly.Module;
    this.buildId = buildIdOf(wasm);
    this.memory = new Memory(wasm);
    this.solver = method === Method.xpbd ? 'xpbd' : 'soft-step';
    this.unitsPerMetre = unitsPerMetre;
    this.limits = limitsIn(unitsPerMetre);
    this.stepper = new Stepper(this, timestep);
    // The events are restored after the bodies, because they count the bodies' listeners.
    for (const participant of [this.bodies, this.joints, this.events, this.stepper])
      this.snapshots.include<unknown>(participant);
  }

  /** Returns the wasm exports, or throws if the world has been disposed of. Every public call begins with this. */
  enter(call: string): Exports {
    if (this.isDisposed) throw new EngineError('disposed', `${call}: the world has been disposed of.`);
    return this.wasm;
  }

  /**
   * Runs `work`, which writes colliders, as a transaction. If it throws, the layers that it registered and the shapes
   * that it compiled are discarded.
   */
  change<T>(work: () => T): T {
    const layerCount = this.layers.count;
    try {
      return work();
    } catch (error) {
      this.layers.truncate(layerCount);
      throw error;
    } finally {
      this.geometries.releaseHeld();
    }
  }

  /** Instantiates a secondary module, which puts its functions in the engine's table, on each of the world's threads. */
  link(secondary: WebAssembly.Module): void {
    new WebAssembly.Instance(secondary, { '': this.#primary as WebAssembly.ModuleImports });
    this.linked.add(secondary);
    this.#threadPool?.link(secondary);
    for (const observer of this.observers) observer.moduleLinked?.(secondary);
  }

  /** Drops the wasm instance, so that its memory is freed even if the user keeps references to bodies. */
  dispose(): void {
    this.isDisposed = true;
    this.#threadPool?.shutDown();
    this.#threadPool = undefined;
    this.stepper.clear();
    this.events.clear();
    this.bodies.clear();
    this.joints.clear();
    this.snapshots.clear();
    this.observers.length = 0;
    this.wasm = this.#primary = undefined as never;
    this.memory = undefined as never;
  }
}
