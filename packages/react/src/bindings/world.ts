import { type Options, pick } from '../props/compare.ts';
import { trySet } from '../props/update.ts';
import { Binding } from '../stage/binding.ts';
import type { AnyWorld } from '../stage/spare-worlds.ts';
import type { Stage } from '../stage/stage.ts';

/** Whether an option of a world can change while it runs. Any other takes a new world. */
export const isLiveKey = (key: string): boolean =>
  ['gravity', 'substeps', 'maxStepsPerFrame', 'sleep', 'impactThreshold'].includes(key);

export class WorldBinding extends Binding<AnyWorld> {
  readonly #defaults: Options;

  constructor(call: string, stage: Stage) {
    super(call, stage, undefined);
    const { substeps, maxStepsPerFrame, impactThreshold } = stage.world;
    this.#defaults = { gravity: stage.world.getGravity(), substeps, maxStepsPerFrame, impactThreshold, sleep: true };
  }

  protected reconcile(options: Options, changed: readonly string[]): boolean {
    const { stage } = this;
    const { world } = stage;
    this.value = world;
    trySet(world, { ...this.#defaults, ...pick(options, isLiveKey) }, changed.filter(isLiveKey));
    stage.isPaused = Boolean(options.paused);
    if ('paused' in world && changed.includes('paused')) world.paused = stage.isPaused;
    return changed.length > 0;
  }

  /** The world outlives its binding, since StrictMode could not wait for another. */
  protected remove(): void {}
}
