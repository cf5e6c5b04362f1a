import { type Body, stateOf } from '../bodies/body.ts';
import type { BodyOptions } from '../bodies/body-options.ts';
import { parseBody } from '../bodies/body-spec.ts';
import { addCharacter, type Character } from '../character/character.ts';
import type { CharacterOptions } from '../character/options.ts';
import type { WorldEvents } from '../events/world-events.ts';
import { ArgumentRecord } from '../generated/abi.ts';
import { getDriveTargets, setDriveTargets } from '../joints/drive-targets.ts';
import type { Joint } from '../joints/joint.ts';
import type { JointOptions } from '../joints/options.ts';
import type { BallJoint, GenericJoint, JointTypes } from '../joints/types.ts';
import type { Hit, HitTarget, Penetration } from '../queries/hits.ts';
import type { QueryOptions, ShapeQueryOptions } from '../queries/options.ts';
import { Queries } from '../queries/queries.ts';
import { castRays, type RayHits } from '../queries/ray-batch.ts';
import { DeferredError } from '../runtime/callbacks.ts';
import { type SaveOptions, saveWorld } from '../saving/capture.ts';
import {
  applyBounds,
  applySleep,
  defaultSubsteps,
  earthGravity,
  type SleepOptions,
  type WorldOptions,
} from '../settings/options.ts';
import type { Shape } from '../shapes/shape.ts';
import type { Snapshot } from '../snapshots/snapshots.ts';
import {
  checkBoolean,
  checkFunction,
  checkInteger,
  checkNumber,
  checkObject,
  checkVec3,
  type Triple,
} from '../validation/checks.ts';
import { EngineError, outOfMemory } from '../validation/errors.ts';
import { limits } from '../validation/limits.ts';
import { type FloatArray, returnVec3, type Vec3, type XYZ, zero } from '../validation/vectors.ts';
import type { VehicleOptions } from '../vehicle/options.ts';
import { addVehicle, type Vehicle } from '../vehicle/vehicle.ts';
import type { Core } from './core.ts';
import { createCore } from './create-core.ts';
import { type ExplosionOptions, explode } from './explode.ts';
import { type Stats, statsOf } from './stats.ts';

/** Code that takes part in every fixed step of a world. */
export interface Plugin<W = World> {
  /** Runs before each step, ahead of the bodies' behaviours. */
  beforeStep?(world: W): void;
  /** Runs after each step, once its events have been delivered. */
  afterStep?(world: W): void;
  /** Runs when the plugin is removed, or when the world is disposed of. */
  dispose?(): void;
}

let readCore: (value: object) => Core | undefined;

/**
 * A physics simulation. Listeners, behaviours and plugins run between steps, and may do anything except step this
 * world. If one throws, the others still run and the steps are completed. The first error then reaches the caller.
 */
export class World<B extends Body = Body, H extends Hit<B> = Hit<B>> {
  /** The world's statistics, which are always up to date. */
  readonly stats: Stats;
  readonly #core: Core;
  readonly #queries: Queries;
  #gravity: Triple = zero;
  #substeps = 0;
  #impactThreshold = 0;

  /** Worlds come from `createWorld()`. */
  constructor(core: Core, options: WorldOptions) {
    const call = 'createWorld';
    const { gravity = [0, -earthGravity * core.unitsPerMetre, 0] } = options;
    const { substeps = defaultSubsteps[options.solver ?? 'soft-step'], maxStepsPerFrame = 8, sleep = true } = options;
    const { impactThreshold = core.unitsPerMetre } = options;
    this.#core = core;
    this.#queries = new Queries(core);
    this.stats = statsOf(core);
    try {
      this.#setGravity(call, gravity);
      this.#setSubsteps(call, substeps);
      this.#setMaxStepsPerFrame(call, maxStepsPerFrame);
      applySleep(core, call, sleep);
      this.#setImpactThreshold(call, impactThreshold);
      if (options.bounds !== undefined) applyBounds(core, call, options.bounds);
    } catch (error) {
      // The world's threads have already started, and must be shut down.
      core.dispose();
      throw error;
    }
    core.snapshots.include<[Triple, number, number]>({
      save: () => [this.#gravity, this.#substeps, this.#impactThreshold],
      restore: (saved) => {
        [this.#gravity, this.#substeps, this.#impactThreshold] = saved;
      },
    });
  }

  static {
    readCore = (value) => (#core in value ? value.#core : undefined);
  }

  /** The length of a step, in seconds. */
  get timestep(): number {
    return this.#core.stepper.timestep;
  }

  /** The number of threads that share the world's steps, which may be fewer than were asked for. */
  get threads(): number {
    return this.#core.threads;
  }

  /** The least number of solver substeps in each step, from 1 to 256. */
  get substeps(): number {
    return this.#substeps;
  }
  set substeps(value: number) {
    this.#setSubsteps('World.substeps', value);
  }

  /** The closing speed above which a blow is an `impact` event, in m/s. The default is 1. */
  get impactThreshold(): number {
    this.#core.enter('World.impactThreshold');
    return this.#impactThreshold;
  }
  set impactThreshold(value: number) {
    this.#setImpactThreshold('World.impactThreshold', value);
  }

  /** The largest number of steps that one `update()` runs. */
  get maxStepsPerFrame(): number {
    return this.#core.stepper.maxStepsPerFrame;
  }
  set maxStepsPerFrame(value: number) {
    this.#setMaxStepsPerFrame('World.maxStepsPerFrame', value);
  }

  /** Whether each step records its timings in `stats.stageMs`. Profiling changes no result, and is off by default. */
  get profiling(): boolean {
    return this.#core.stepper.profiling;
  }
  set profiling(value: boolean) {
    const call = 'World.profiling';
    this.#core.enter(call);
    this.#core.stepper.profiling = checkBoolean(call, 'profiling', value);
  }

  /** The time that `update()` has left over, as a fraction of a step: at least 0 and less than 1. */
  get alpha(): number {
    return this.#core.stepper.alpha;
  }

  /** The number of steps taken so far. */
  get stepCount(): number {
    return this.#core.stepper.stepCount;
  }

  /** The number of bodies of all types. A world holds up to 4,000,000. */
  get bodyCount(): number {
    return this.#core.enter('World.bodyCount').worldBodyCount();
  }

  /** The number of joints, including idle ones. */
  get jointCount(): number {
    return this.#core.enter('World.jointCount').jointCount();
  }

  /** The number of awake bodies, which a step has to visit. Static bodies are never awake. */
  get awakeCount(): number {
    return this.#core.enter('World.awakeCount').worldAwakeCount();
  }

  /** Returns the acceleration of gravity, in m/s². */
  getGravity<T extends XYZ = XYZ>(target?: T): T {
    const call = 'World.getGravity';
    this.#core.enter(call);
    return returnVec3(call, this.#gravity, 0, target);
  }

  /** Sets the acceleration of gravity, in m/s². A change wakes the bodies that gravity acts on. */
  setGravity(gravity: Vec3): void {
    this.#setGravity('World.setGravity', gravity);
  }

  /** Replaces the sleep settings. Any that is left out takes its default. False wakes every body and keeps it awake. */
  setSleep(sleep: boolean | SleepOptions): void {
    applySleep(this.#core, 'World.setSleep', sleep);
  }

  /** Adds a body, which queries see at once. */
  addBody(options: BodyOptions): B {
    const call = 'World.addBody';
    const core = this.#core;
    core.enter(call);
    return core.bodies.at(core.bodies.add(call, parseBody(core, call, options))) as B;
  }

  /** Adds a character with its feet at `position`. If it overlaps something there, the next step pushes it out. */
  addCharacter(options: CharacterOptions): Character<B> {
    return addCharacter(this.#core, options);
  }

  /** Gives a dynamic body wheels, springs, brakes and an engine, and wakes it. */
  addVehicle(options: VehicleOptions): Vehicle<B> {
    return addVehicle(this.#core, options);
  }

  /** Joins a body to another body or to the world, and wakes both. A world holds up to 2,000,000 joints. */
  addJoint<Type extends JointOptions['type']>(options: JointOptions & { type: Type }): JointTypes<B>[Type] {
    return this.#core.joints.add('World.addJoint', options) as JointTypes<B>[Type];
  }

  /**
   * Sets the drive targets of many joints, each as `setDriveTarget()` does. `targets` has x, y, z and w for each joint.
   * A joint that has broken or been removed is skipped.
   */
  setDriveTargets(joints: readonly (BallJoint | GenericJoint)[], targets: ArrayLike<number>): void {
    setDriveTargets(this.#core, 'World.setDriveTargets', joints, targets);
  }

  /** Returns the drive targets of many joints as `setDriveTargets()` takes them, in `target` if given. */
  getDriveTargets<T extends FloatArray = Float64Array>(joints: readonly (BallJoint | GenericJoint)[], target?: T): T {
    return getDriveTargets(this.#core, 'World.getDriveTargets', joints, target) as T;
  }

  /** Returns every body, oldest first, in a new list. Each instance gets its object, if it has none yet. */
  bodies(): B[] {
    this.#core.enter('World.bodies');
    return this.#core.bodies.list() as B[];
  }

  /** Returns every joint, oldest first, in a new list. */
  joints(): Joint<B>[] {
    this.#core.enter('World.joints');
    return this.#core.joints.list() as Joint<B>[];
  }

  /** Returns a new array of all the characters, in the order of their bodies' ids. */
  characters(): Character<B>[] {
    return this.#attachedToBodies('World.characters', 'character');
  }

  /** Returns a new array of all the vehicles, in the order of their bodies' ids. */
  vehicles(): Vehicle<B>[] {
    return this.#attachedToBodies('World.vehicles', 'vehicle');
  }

  /** Returns the body or the instance that has this `id`, or undefined if there is none or it has been removed. */
  bodyById(id: number): B | undefined {
    const call = 'World.bodyById';
    this.#core.enter(call);
    return this.#core.bodies.byId(checkInteger(call, 'id', id, limits.finite)) as B | undefined;
  }

  /**
   * Pushes every dynamic body within `radius` away from `center`, at once and by the area that it turns to the blast.
   * Static and kinematic bodies shield what is behind them. Sleepers wake, and characters are knocked back.
   */
  explode(options: ExplosionOptions): void {
    explode(this.#core, options);
  }

  /** Sets whether two bodies collide with and sense each other, provided that their layers allow it. */
  setCollisionEnabled(a: Body, b: Body, enabled: boolean): void {
    const call = 'World.setCollisionEnabled';
    const wasm = this.#core.enter(call);
    const [first, second] = [stateOf(this.#core, call, 'a', a), stateOf(this.#core, call, 'b', b)];
    first.enter(call);
    second.enter(call);
    if (a === b) throw new EngineError('invalid-argument', `${call}: a and b must differ, but both are body ${a.id}.`);
    checkBoolean(call, 'enabled', enabled);
    if (!wasm.worldSetPairEnabled(first.bodyIndex, second.bodyIndex, enabled)) throw outOfMemory(call);
  }

  /** Advances the world by exactly one timestep. */
  fixedStep(): void {
    this.#core.stepper.fixedStep();
  }

  /**
   * Adds `deltaSeconds` to the clock, runs the steps that are due, and returns their number. Steps beyond
   * `maxStepsPerFrame` are dropped, so the world never races to catch up after a pause.
   */
  update(deltaSeconds: number): number {
    return this.#core.stepper.update(deltaSeconds);
  }

  /**
   * Returns the first hit along a ray, or null. `direction` may have any length but zero. A ray does not hit a solid
   * that it starts in. The hit is written into `target`, if that is given.
   */
  castRay<T extends HitTarget = H>(
    origin: Vec3,
    direction: Vec3,
    options?: QueryOptions<B>,
    target?: T,
  ): (H & T) | null {
    return this.#queries.castRay(origin, direction, options as QueryOptions, target) as (H & T) | null;
  }

  /**
   * Returns whether `castRay()` would hit anything. It stops at the first thing that it finds, so it is the quicker way
   * to test a line of sight.
   */
  castRayAny(origin: Vec3, direction: Vec3, options?: QueryOptions<B>): boolean {
    return this.#queries.castRayAny(origin, direction, options as QueryOptions);
  }

  /** Returns one hit for each collider along a ray, nearest first. */
  castRayAll(origin: Vec3, direction: Vec3, options?: QueryOptions<B>): H[] {
    return this.#queries.castRayAll(origin, direction, options as QueryOptions) as H[];
  }

  /** Casts many rays at once, each as `castRay()` does. A ray is six numbers: its origin, then its direction. */
  castRays(rays: Float32Array, options?: QueryOptions<B>): RayHits<B> {
    return castRays(this.#core, this.#queries, rays, options as QueryOptions) as RayHits<B>;
  }

  /**
   * Sweeps a convex shape and returns its first hit, or null. A collider that it overlaps at `origin` is hit at
   * distance 0. The hit is written into `target`, if that is given.
   */
  castShape<T extends HitTarget = H>(
    shape: Shape,
    origin: Vec3,
    direction: Vec3,
    options?: ShapeQueryOptions<B>,
    target?: T,
  ): (H & T) | null {
    return this.#queries.castShape(shape, origin, direction, options as QueryOptions, target) as (H & T) | null;
  }

  /** Returns the bodies that a convex shape overlaps. Bodies that it only touches are left out. */
  overlap(shape: Shape, position: Vec3, options?: ShapeQueryOptions<B>): B[] {
    return this.#queries.overlap(shape, position, options as QueryOptions) as B[];
  }

  /** Returns the depth and the direction of a convex shape's overlap with each collider, deepest first. */
  penetrations(shape: Shape, position: Vec3, options?: ShapeQueryOptions<B>): Penetration<H>[] {
    return this.#queries.penetrations(shape, position, options as QueryOptions) as Penetration<H>[];
  }

  /**
   * Returns the nearest point on any collider, or null. A point inside a solid is its own nearest point, at distance 0.
   * The hit is written into `target`, if that is given.
   */
  closestPoint<T extends HitTarget = H>(point: Vec3, options?: QueryOptions<B>, target?: T): (H & T) | null {
    return this.#queries.closestPoint(point, options as QueryOptions, target) as (H & T) | null;
  }

  /**
   * Calls `listener` after each step, once for each such event since the previous step, in the order in which they
   * happened. Returns a function that removes the listener. An event with no listener costs nothing.
   */
  on<Name extends keyof WorldEvents>(event: Name, listener: (event: WorldEvents<B>[Name]) => void): () => void {
    const call = 'World.on';
    this.#core.enter(call);
    return this.#core.events.listen(call, event, listener);
  }

  /** Adds a plugin, which runs after those added earlier. Returns a function that removes the plugin. */
  use(plugin: Plugin<this>): () => void {
    const call = 'World.use';
    this.#core.enter(call);
    checkObject(call, 'plugin', plugin);
    for (const key of ['beforeStep', 'afterStep', 'dispose'] as const) {
      if (plugin[key] !== undefined) checkFunction(call, `plugin.${key}`, plugin[key]);
    }
    const { plugins } = this.#core.stepper;
    const entry = plugins.add({
      beforeStep: () => plugin.beforeStep?.(this),
      afterStep: () => plugin.afterStep?.(this),
      dispose: () => plugin.dispose?.(),
    });
    return () => {
      if (plugins.remove(entry)) entry.value.dispose();
    };
  }

  /**
   * Saves the whole simulation, including its caches. The snapshot shares shapes with the world and does not copy them.
   * If `target` is an earlier snapshot of this world, it is overwritten in its own storage and returned.
   */
  snapshot(target?: Snapshot): Snapshot {
    return this.#core.snapshots.take(target);
  }

  /**
   * Returns the world to a snapshot, whether earlier or later. From there, the same calls give bit-identical results.
   * Whatever was removed since comes back as the same objects, whatever was added since is removed, and no event
   * reports either. Behaviours are restored too, but listeners, plugins and `userData` stay as they are. A snapshot can
   * be restored any number of times.
   */
  restore(snapshot: Snapshot): void {
    this.#core.snapshots.restore(snapshot);
  }

  /**
   * Returns the world as it is now, as bytes for `loadWorld()` in any runtime and any later release. They hold all that
   * is simulated, and each `userData` that is JSON. Listeners, plugins and behaviours are left out. The world may be
   * changed or disposed of without waiting, unless it is a worker world.
   */
  save(options: SaveOptions = {}): Promise<Uint8Array> {
    return saveWorld(this.#core, this, options);
  }

  /** Returns sixteen hexadecimal digits that depend on every body's exact state. The same calls give the same hash. */
  hash(): string {
    return BigInt.asUintN(64, this.#core.enter('World.hash').worldHash()).toString(16).padStart(16, '0');
  }

  /** Disposes of the plugins, last first, ends the world's threads and frees its memory. A second call does nothing. */
  dispose(): void {
    const core = this.#core;
    const { plugins } = core.stepper;
    const deferred = new DeferredError();
    for (const entry of plugins.entries.toReversed()) {
      try {
        if (plugins.remove(entry)) entry.value.dispose();
      } catch (error) {
        deferred.keep(error);
      }
    }
    for (const observer of core.observers) observer.beforeDispose?.();
    core.dispose();
    deferred.throwIfAny();
  }

  /** Disposes of the world at the end of the scope of `using world = await createWorld()`. */
  [Symbol.dispose](): void {
    this.dispose();
  }

  #attachedToBodies<T>(call: string, key: 'character' | 'vehicle'): T[] {
    this.#core.enter(call);
    const states = this.#core.bodies.states().filter(({ spec }) => Reflect.get(spec, key));
    return states.sort((a, b) => a.id - b.id).map(({ spec }) => Reflect.get(spec, key));
  }

  #setGravity(call: string, gravity: Vec3): void {
    const core = this.#core;
    const wasm = core.enter(call);
    this.#gravity = checkVec3(call, 'gravity', gravity, core.limits.gravity);
    core.memory.argumentBuffer.set(this.#gravity, ArgumentRecord.vector);
    wasm.worldSetGravity();
  }

  #setSubsteps(call: string, value: number): void {
    this.#core.enter(call).worldSetSubsteps(checkInteger(call, 'substeps', value, limits.substeps));
    this.#substeps = value;
  }

  #setImpactThreshold(call: string, value: number): void {
    this.#core.enter(call).eventsSetImpactThreshold(checkNumber(call, 'impactThreshold', value, limits.nonNegative));
    this.#impactThreshold = value;
  }

  #setMaxStepsPerFrame(call: string, value: number): void {
    this.#core.enter(call);
    this.#core.stepper.maxStepsPerFrame = checkInteger(call, 'maxStepsPerFrame', value, limits.stepsPerFrame);
  }
}

/** The members of a world that need the simulation to run on the caller's thread. */
export type SynchronousMember =
  | 'castRay'
  | 'castRayAny'
  | 'castRayAll'
  | 'castRays'
  | 'castShape'
  | 'overlap'
  | 'penetrations'
  | 'closestPoint'
  | 'use'
  | 'snapshot'
  | 'restore';

/**
 * What every world can do, including one in a worker: all but queries, plugins and rollback. A function that only
 * builds or changes a world should ask for this type.
 */
export type WorldCommands<B extends Body = Body> = Omit<World<B>, SynchronousMember>;

/** Returns the Core of a world, or undefined for any other value. */
export function coreOf(value: unknown): Core | undefined {
  return typeof value === 'object' && value !== null ? readCore(value) : undefined;
}

/** Creates a world with a memory of its own. The first call loads the engine, which needs no configuration. */
export async function createWorld(options: WorldOptions = {}): Promise<World> {
  return new World(await createCore(options), options);
}
