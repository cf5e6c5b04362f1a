// What cloth and fluid have in common. Each is a system in the engine, which holds all of its state.
import { EngineError, type WorldCommands } from '@engine/core';
import {
  ArgumentRecord,
  ColliderRecord,
  type Core,
  checkBoolean,
  checkInteger,
  checkLayers,
  coreOf,
  defaultGroups,
  type Exports,
  invalid,
  limits,
  noLayers,
  type SnapshotParticipant,
  SystemRecord,
} from '@engine/core/internal';
import { linkParticles } from './link.ts';
import { MeshWriter } from './mesh-writer.ts';
import { floatsAt } from './views.ts';

/** What a cloth or a fluid collides with, and whether it may sleep. */
export interface SystemOptions {
  /** The layers that it is in, as for a collider. */
  groups?: readonly string[];
  /** The layers that it collides with. All by default. */
  collidesWith?: readonly string[];
  /** Layers to take out of `collidesWith`. None by default. */
  ignores?: readonly string[];
  /** Whether it falls asleep when it is at rest. True by default. */
  canSleep?: boolean;
}

export const systemKeys = ['groups', 'collidesWith', 'ignores', 'canSleep'] as const;

/** A particle takes about 700 bytes in a step, so this many leave room in the 2 GB of a wasm memory. */
export const maxParticles = 1_000_000;

/** Returns the core of a world that is still usable, and otherwise throws. */
export function checkWorld(call: string, world: unknown): Core {
  const core = coreOf(world);
  if (!core) throw invalid(call, 'world', 'a world from createWorld()', world);
  core.enter(call);
  return core;
}

/** Checks the options that cloth and fluid share, and returns them as a SystemRecord. `friction` is checked already. */
export function parseSystem(
  core: Core,
  call: string,
  { canSleep = true, substeps }: SystemOptions & { substeps?: number },
  friction: number,
): Float64Array {
  const record = new Float64Array(SystemRecord.stride);
  record[SystemRecord.friction] = friction;
  record[SystemRecord.canSleep] = Number(checkBoolean(call, 'canSleep', canSleep));
  record[SystemRecord.substeps] =
    substeps === undefined ? 0 : checkInteger(call, 'substeps', substeps, limits.substeps);
  record[SystemRecord.timestep] = core.stepper.timestep;
  return record;
}

/** Registers a system's layers, and returns a ColliderRecord that holds them. */
function parseLayers({ layers }: Core, call: string, options: SystemOptions): Float64Array {
  const { groups = defaultGroups, collidesWith, ignores = noLayers } = options;
  const record = new Float64Array(ColliderRecord.stride);
  for (const [name, names] of [
    ['groups', groups],
    ['collidesWith', collidesWith],
  ] as const) {
    if (names !== undefined) layers.register(call, checkLayers(call, name, names));
    layers.write(call, names, record, ColliderRecord[name]);
  }
  layers.subtract(call, checkLayers(call, 'ignores', ignores), record, ColliderRecord.collidesWith);
  return record;
}

/** The handle of a system, which a `Cloth` or a `Fluid` wraps. */
export class System implements SnapshotParticipant<undefined> {
  readonly core: Core;
  /** The system's index in the engine, which is used again after removal. */
  readonly index: number;
  readonly meshWriter: MeshWriter;
  readonly #kind: string;
  #isRemoved = false;
  #positions: Float32Array = new Float32Array(0);

  /**
   * `create` calls the export that makes the system, once `record` and the layers are in the argument buffer. It
   * returns the index or throws. If the constructor throws, the world is unchanged.
   */
  constructor(
    call: string,
    world: WorldCommands,
    kind: 'cloth' | 'fluid',
    options: SystemOptions,
    record: Float64Array,
    create: () => number,
  ) {
    const core = checkWorld(call, world);
    linkParticles(core, call);
    this.core = core;
    this.#kind = kind;
    this.index = core.change(() => {
      const collider = parseLayers(core, call, options);
      core.memory.argumentBuffer.set(collider, ArgumentRecord.collider);
      core.memory.argumentBuffer.set(record, ArgumentRecord.bulk);
      return create();
    });
    this.meshWriter = new MeshWriter(this, world);
    core.snapshots.include(this);
  }

  get isRemoved(): boolean {
    return this.#isRemoved || this.core.isDisposed;
  }

  /** Every public call begins with this. It throws if the system is gone. */
  enter(call: string): Exports {
    const wasm = this.core.enter(call);
    if (this.#isRemoved) throw new EngineError('removed', `${call}: the ${this.#kind} has been removed.`);
    return wasm;
  }

  count(call: string): number {
    return this.enter(call).particlesVertexCount(this.index);
  }

  isSleeping(call: string): boolean {
    return this.enter(call).particlesIsAsleep(this.index) !== 0;
  }

  /** Returns the same view for as long as it is valid, so that a frame makes no garbage. */
  positions(call: string): Float32Array {
    const length = 3 * this.count(call);
    this.#positions = floatsAt(
      this.core,
      this.core.wasm.particlesPositionsAddress(this.index),
      length,
      this.#positions,
    );
    return this.#positions;
  }

  remove(): void {
    if (this.isRemoved) return;
    const { wasm } = this.core;
    wasm.particlesWakeBodies(this.index);
    wasm.particlesRemove(this.index);
    this.#isRemoved = true;
    this.core.snapshots.exclude(this);
    this.meshWriter.close();
  }

  /** There is nothing to save, because a snapshot has the engine's state already. */
  save(): undefined {}

  restore(): void {
    this.#isRemoved = false;
    this.meshWriter.reopen?.();
  }

  undo(): void {
    this.#isRemoved = true;
    if (this.meshWriter.reopen) this.meshWriter.close();
  }
}
