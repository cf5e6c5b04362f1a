// A worker world is a SceneWorld over a replica. It differs in that the worker keeps time and answers queries.
import {
  EngineError,
  type HitTarget,
  type Penetration,
  type RayHits,
  type Shape,
  type Vec3,
  type WorldOptions,
} from '@engine/core';
import { type Core, checkBoolean, checkTarget } from '@engine/core/internal';
import type { SceneCommands, Hit as SceneHit } from '@engine/three';
import { SceneWorld, transformSyncOf } from '@engine/three/internal';
import { WorkerBody } from './body.ts';
import { FramePacer } from './frame-pacer.ts';
import { type Answer, Frame } from './protocol.ts';
import {
  cannotCross,
  checkNoFilter,
  readBodies,
  readClosest,
  readHits,
  readPenetrations,
  readRays,
  type WorkerQueryOptions,
  type WorkerShapeQueryOptions,
} from './queries.ts';
import type { Replica } from './replica.ts';
import { findRidersInWorker } from './riders.ts';

type WorkerHit = SceneHit<WorkerBody>;

const noRollback = (call: string): EngineError =>
  new EngineError('unsupported', `${call}: a worker world keeps its own time, so it cannot be rolled back.`);

/** A mapped type turns methods into properties, so the two that a worker world overrides are declared again. */
interface InheritedMembers extends SceneCommands<WorkerBody> {
  update(deltaSeconds: number): number;
  fixedStep(): void;
}

/** SceneWorld, without the members that a worker world replaces or lacks. So neither type can pass for the other. */
const SceneWorldBase: new (core: Core, options: WorldOptions) => InheritedMembers = SceneWorld;

/**
 * A world that steps in a worker, by its own clock. Changes are queued in order, getters give the last step that
 * `update()` took in, and queries return promises. Misuse still throws at once.
 */
export class WorkerWorld extends SceneWorldBase {
  readonly #replica: Replica;
  readonly #pacer: FramePacer;
  #profiling = false;
  /** Resolves to the sequence of the last `fixedStep()`, once the worker has taken it. */
  #askedStep = Promise.resolve(0);

  /** Worlds come from `createWorkerWorld()`. */
  constructor(replica: Replica, options: WorldOptions) {
    const { core, channel } = replica;
    super(core, options);
    this.#replica = replica;
    this.#pacer = new FramePacer(channel, this.timestep);
    const transformSync = transformSyncOf('createWorkerWorld', this);
    core.createBody = (state) => new WorkerBody(state, transformSync, replica);
    findRidersInWorker(transformSync, channel);
    // The first observer prepares for the scene's own, and the second follows it.
    core.observers.unshift({
      beforeUpdate: () => this.#receive('World.update'),
      beforeStep(stepsLeft) {
        replica.isQueuingTargets = stepsLeft > 0;
      },
      afterUpdate: () => {
        core.stepper.drawnAlpha = this.#pacer.advance(replica.header);
      },
    });
    core.observers.push({
      beforeBodyRemoved: (bodyIndex) => replica.beforeBodyRemoved(bodyIndex),
      beforeStep: (stepsLeft) => {
        replica.isQueuingTargets = false;
        if (stepsLeft > 0) return;
        this.#askedStep = channel.ask('World.fixedStep', replica.askForStep, ([{ sequence }]) => sequence);
        // Nothing waits for this promise if fixedStep() goes on to throw.
        this.#askedStep.catch(() => {});
      },
      moduleLinked: (secondary) => channel.post({ kind: 'link', secondary }),
      beforeDispose: () => {
        this.#pacer.dispose();
        channel.dispose();
        replica.motions.release();
      },
    });
  }

  /** While this is true the worker takes no steps of its own. False by default. */
  get paused(): boolean {
    return this.#pacer.isPaused;
  }
  set paused(value: boolean) {
    const call = 'World.paused';
    this.#replica.core.enter(call);
    this.#pacer.setPaused(checkBoolean(call, 'paused', value));
  }

  override get profiling(): boolean {
    return this.#profiling;
  }
  override set profiling(value: boolean) {
    const call = 'World.profiling';
    this.#replica.core.enter(call);
    this.#profiling = checkBoolean(call, 'profiling', value);
    this.#replica.channel.post({ kind: 'profiling', isOn: value });
  }

  /** How far between its last two steps `update()` drew the world, from 0 to 1. */
  override get alpha(): number {
    return Math.max(this.#pacer.alpha, 0);
  }

  /** The number of steps that the worker had taken by the last step that `update()` took in. */
  override get stepCount(): number {
    return this.#replica.header[Frame.stepCount];
  }

  /**
   * Takes in the worker's latest step, calls the listeners and draws. Returns how many steps further that is. The first
   * call starts the worker's clock, which stops again while the page is hidden, or a second after the last call.
   */
  override update(deltaSeconds: number): number {
    const { channel } = this.#replica;
    const before = this.stepCount;
    const failure = channel.failureOf('World.update');
    if (failure) throw failure;
    try {
      super.update(this.#pacer.beginFrame(deltaSeconds));
    } finally {
      channel.flush();
    }
    return this.stepCount - before;
  }

  /**
   * Has the worker take one step now, beside any of its own. The promise resolves once that step has been taken in and
   * its events delivered.
   */
  override fixedStep(): Promise<void> {
    const call = 'World.fixedStep';
    const { core, channel, header } = this.#replica;
    super.fixedStep();
    return this.#askedStep.then(async (sequence) => {
      for (;;) {
        const failure = channel.failureOf(call);
        if (failure) throw failure;
        this.#receive(call);
        core.deferred.throwIfAny();
        if (header[Frame.sequence] > sequence) return;
        // The worker was just then writing a later frame.
        await new Promise((resolve) => setTimeout(resolve));
      }
    });
  }

  /** Finds the first hit along a ray, or null. It is written into `target`, if that is given, when the answer comes. */
  castRay<T extends HitTarget = WorkerHit>(
    origin: Vec3,
    direction: Vec3,
    options?: WorkerQueryOptions,
    target?: T,
  ): Promise<(WorkerHit & T) | null> {
    return this.#closest('castRay', [origin, direction], options, target);
  }

  /** Finds whether `castRay()` would hit anything. It is the quicker way to test a line of sight. */
  castRayAny(origin: Vec3, direction: Vec3, options?: WorkerQueryOptions): Promise<boolean> {
    return this.#query('castRayAny', [origin, direction, options], ([{ result }]) => result > 0);
  }

  /** Finds one hit for each collider along a ray, nearest first. */
  castRayAll(origin: Vec3, direction: Vec3, options?: WorkerQueryOptions): Promise<WorkerHit[]> {
    const read = (answers: Answer[]) => readHits(this.#replica, answers);
    return this.#query('castRayAll', [origin, direction, options], read, 'queryReadHits');
  }

  /** Casts many rays at once, each as `castRay()` does. They are copied, so the array may be reused at once. */
  castRays(rays: Float32Array, options?: WorkerQueryOptions): Promise<RayHits<WorkerBody>> {
    return this.#query('castRays', [rays, options], (answers, blank) =>
      readRays(this.#replica, answers, blank as RayHits),
    );
  }

  /** Sweeps a convex shape and finds its first hit, or null. A `target` is filled as by `castRay()`. */
  castShape<T extends HitTarget = WorkerHit>(
    shape: Shape,
    origin: Vec3,
    direction: Vec3,
    options?: WorkerShapeQueryOptions,
    target?: T,
  ): Promise<(WorkerHit & T) | null> {
    return this.#closest('castShape', [shape, origin, direction], options, target);
  }

  /** Finds the bodies that a convex shape overlaps. */
  overlap(shape: Shape, position: Vec3, options?: WorkerShapeQueryOptions): Promise<WorkerBody[]> {
    const read = (answers: Answer[]) => readBodies(this.#replica, answers);
    return this.#query('overlap', [shape, position, options], read, 'queryReadBodies');
  }

  /** Finds the depth and the direction of a convex shape's overlap with each collider, deepest first. */
  penetrations(shape: Shape, position: Vec3, options?: WorkerShapeQueryOptions): Promise<Penetration<WorkerHit>[]> {
    const read = (answers: Answer[]) => readPenetrations(this.#replica, answers);
    return this.#query('penetrations', [shape, position, options], read, 'queryReadHits');
  }

  /** Finds the nearest point on any collider, or null. A `target` is filled as by `castRay()`. */
  closestPoint<T extends HitTarget = WorkerHit>(
    point: Vec3,
    options?: WorkerQueryOptions,
    target?: T,
  ): Promise<(WorkerHit & T) | null> {
    return this.#closest('closestPoint', [point], options, target);
  }

  /** Throws, since a worker world cannot run a plugin. */
  use(this: never): never {
    throw cannotCross('World.use', 'a plugin', 'Do its work before or after each update().');
  }

  /** Throws, since a worker world cannot be rolled back. */
  snapshot(this: never): never {
    throw noRollback('World.snapshot');
  }

  /** Throws, since a worker world cannot be rolled back. */
  restore(this: never): never {
    throw noRollback('World.restore');
  }

  /**
   * Runs SceneWorld's own method, which checks `args`, records the query and returns a `blank` result. The last of
   * `args` is the options.
   */
  #query<T>(
    name: keyof SceneWorld,
    args: unknown[],
    read: (answers: Answer[], blank: unknown) => unknown,
    list?: 'queryReadHits' | 'queryReadBodies',
  ): Promise<T> {
    const call = `World.${String(name)}`;
    checkNoFilter(call, args.at(-1) as WorkerQueryOptions);
    let blank: unknown;
    const work = (): void => {
      blank = Reflect.apply(SceneWorld.prototype[name] as () => unknown, this, args);
    };
    return this.#replica.channel.ask(call, work, (answers) => read(answers, blank) as T, list);
  }

  #closest<T>(name: keyof SceneWorld, args: unknown[], options: unknown, target: HitTarget | undefined): Promise<T> {
    if (target !== undefined) checkTarget(`World.${String(name)}`, target);
    return this.#query(name, [...args, options], (answers) => readClosest(this.#replica, answers, target));
  }

  #receive(call: string): void {
    const { core, channel } = this.#replica;
    this.#replica.receive();
    if (this.#profiling) this.#replica.readStageTimes();
    if (channel.isShortOfMemory) {
      channel.isShortOfMemory = false;
      const message = `${call}: the worker ran out of memory, so part of a step was left out.`;
      core.deferred.keep(new EngineError('out-of-memory', message));
    }
    core.events.deliver();
  }
}
