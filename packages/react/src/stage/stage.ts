import { EngineError } from '@engine/three';
import type { RootState, RootStore } from '@react-three/fiber';
import { createContext, useContext } from 'react';
import { type AnyWorld, later } from './spare-worlds.ts';

/** Something that keeps a part of the world in line with a component. */
export interface Refreshable {
  refresh(): void;
}

/** After a change, frames go on for this many steps. The first may only start a kinematic body, or wake a sleeper. */
const stepsAfterChange = 2;
/**
 * After a change, the bindings look again at the start of this many frames. Effects may fill a mesh before the first, and
 * `useFrame` callbacks before the second, and neither gives notice.
 */
const looksAfterChange = 2;
/** While no frames are drawn, the world is looked at about as often as they would be. */
const lookIntervalMs = 16;

/** The world of one `<Physics>`, what is bound to it, and its frames. */
export class Stage {
  readonly world: AnyWorld;
  /** Whether the `<Physics>` has its world, which is from its commit until it is unmounted. */
  isLive = false;
  isPaused = false;
  /** The number of frames that have been run. */
  frame = 0;
  /** The bindings that have bodies. */
  readonly owners = new Set<Refreshable>();
  /** The bindings that need the bodies of others, and so are refreshed after them. */
  readonly dependents = new Set<Refreshable>();
  /** The bindings that lack a body or a scale. Neither a ref nor an animation gives notice, so each frame looks again. */
  readonly waiting = new Set<Refreshable>();
  /** The engine's objects whose components Suspense hides. They live on, although their refs are null. */
  readonly hidden = new WeakSet<object>();

  readonly #store: RootStore;
  #isStale = false;
  #looksOwed = looksAfterChange;
  #stepsOwed = 0;
  /** Whether the last frame asked for no other, so that the time since then is not the simulation's. */
  #isIdle = true;
  #wakeTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(world: AnyWorld, store: RootStore) {
    this.world = world;
    this.#store = store;
  }

  /** Notes that React has made a commit, which may have changed the scene, as may its effects. */
  readonly markSceneChanged = (): void => {
    this.#looksOwed = looksAfterChange;
    this.markStale();
  };

  /** Has every binding look at its objects and refs again, once the commit that is in progress has ended. */
  markStale(): void {
    if (this.#isStale) return;
    this.#isStale = true;
    queueMicrotask(() => this.#isStale && this.#refresh());
  }

  /** Notes that the world has been changed, which must be simulated and drawn. */
  markChanged(): void {
    this.#stepsOwed = stepsAfterChange;
    if (this.dependents.size > 0) this.markStale();
    const state = this.#store.getState();
    if (state.frameloop === 'demand') state.invalidate();
  }

  runFrame(state: RootState, deltaSeconds: number): void {
    if (!this.isLive) return;
    const { world } = this;
    if (this.#isStale || this.#looksOwed > 0) this.#refresh();
    else if (this.waiting.size > 0) for (const binding of this.waiting) binding.refresh();
    if (this.#looksOwed > 0) this.#looksOwed--;
    this.frame++;

    const isOnDemand = state.frameloop === 'demand';
    const seconds = isOnDemand && this.#isIdle ? Math.min(deltaSeconds, world.timestep) : deltaSeconds;
    const steps = world.update(this.isPaused ? 0 : Math.max(seconds, 0));
    // A listener may have unmounted everything.
    if (!isOnDemand || !this.isLive) return;

    this.#stepsOwed = Math.max(this.#stepsOwed - steps, 0);
    this.#isIdle = this.isPaused || (this.#stepsOwed === 0 && world.awakeCount === 0);
    clearTimeout(this.#wakeTimer);
    if (!this.#isIdle) state.invalidate();
    else if (!this.isPaused) this.#awaitWaking(world.bodyCount);
  }

  /** Stops looking for a body that wakes. The next frame starts that again. */
  stopWaiting(): void {
    clearTimeout(this.#wakeTimer);
  }

  /** A program may push, spawn or remove a body while no frames are drawn. Looking for that costs far less than one. */
  #awaitWaking(bodyCount: number): void {
    const look = () => (this.#isAtRest(bodyCount) ? this.#awaitWaking(bodyCount) : this.markChanged());
    this.#wakeTimer = later(look, lookIntervalMs);
  }

  #isAtRest(bodyCount: number): boolean {
    const { world } = this;
    try {
      // A worker world learns what is awake only by taking in a step.
      if ('paused' in world) world.update(0);
      return world.awakeCount === 0 && world.bodyCount === bodyCount;
    } catch {
      // The world has failed or been disposed of. A frame meets the same error, and reports it.
      return false;
    }
  }

  #refresh(): void {
    // What the bindings change here is seen by the dependents below, and needs no further refresh.
    this.#isStale = true;
    for (const binding of this.owners) binding.refresh();
    for (const binding of this.dependents) binding.refresh();
    this.#isStale = false;
  }
}

export const StageContext = /* @__PURE__ */ createContext<Stage | undefined>(undefined);

export function useStage(call: string): Stage {
  const stage = useContext(StageContext);
  if (!stage) throw new EngineError('invalid-argument', `${call}: it must be inside <Physics>.`);
  return stage;
}
