import type { Body } from '../bodies/body.ts';

/** Code in another package that follows what a world does. A world calls its observers in the order of their list. */
export interface WorldObserver {
  /** Called once in each `update()`, before its `steps` steps, which may be 0. */
  beforeUpdate?(deltaSeconds: number, steps: number): void;
  /** Called just before a step. `stepsLeft` counts this step and the rest of its update, and is 0 in `fixedStep()`. */
  beforeStep?(stepsLeft: number): void;
  /** Called at the end of each `update()`, even if a listener threw, unless the world has been disposed of. */
  afterUpdate?(): void;
  /** Called while the body is still whole. */
  beforeBodyRemoved?(bodyIndex: number): void;
  /** Called once the engine has removed the body. `body` is undefined if no object was ever made for it. */
  bodyRemoved?(bodyIndex: number, body: Body | undefined): void;
  typeChanged?(bodyIndex: number, body: Body): void;
  /** Called when a vehicle is removed and its chassis stays. */
  vehicleRemoved?(bodyIndex: number): void;
  /** Called once `Core.link()` has added a secondary module to the engine. */
  moduleLinked?(secondary: WebAssembly.Module): void;
  /** Called at the start of `dispose()`, once the plugins have been disposed of. */
  beforeDispose?(): void;
}
