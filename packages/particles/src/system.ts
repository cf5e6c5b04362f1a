// What cloth and fluid have in common. Each is a system in the engine, which holds all of its state.
import { EngineError, type WorldCommands } from '@engine/core';
import {
  type Core,
  checkBoolean,
  checkInteger,
  coreOf,
  type Exports,
  invalid,
  limits,
  ParticleSystem,
  type SystemDefinition,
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

/** The handle of a system, which a `Cloth` or a `Fluid` wraps. */
export class System {
  readonly core: Core;
  /** The system's index in the engine, which is used again after removal. */
  readonly index: number;
  readonly definition: SystemDefinition;
  readonly meshWriter: MeshWriter;
  /** The `Cloth` or the `Fluid`. */
  owner: object | undefined;
  readonly #system: ParticleSystem;
  #positions: Float32Array = new Float32Array(0);

  constructor(core: Core, world: WorldCommands, system: ParticleSystem) {
    this.core = core;
    this.index = system.systemIndex;
    this.definition = system.definition;
    this.#system = system;
    this.meshWriter = new MeshWriter(this, world);
    system.wrapper = this;
  }

  /** Makes a new system. `pinned` has a cloth's pinned vertices. If this throws, the world is unchanged. */
  static create(
    call: string,
    world: WorldCommands,
    definition: SystemDefinition,
    options: SystemOptions,
    pinned?: Uint32Array,
  ): System {
    const core = checkWorld(call, world);
    linkParticles(core, call);
    const system = core.change(() => new ParticleSystem(core, call, definition, options, pinned));
    const wrapper = new System(core, world, system);
    core.snapshots.include(system);
    return wrapper;
  }

  get isRemoved(): boolean {
    return this.#system.isRemoved || this.core.isDisposed;
  }

  /** Every public call begins with this. It throws if the system is gone. */
  enter(call: string): Exports {
    const wasm = this.core.enter(call);
    const kind = this.#system.definition.points ? 'cloth' : 'fluid';
    if (this.#system.isRemoved) throw new EngineError('removed', `${call}: the ${kind} has been removed.`);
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
    this.#system.isRemoved = true;
    this.core.snapshots.exclude(this.#system);
    this.meshWriter.close();
  }

  restored(): void {
    this.meshWriter.reopen?.();
  }

  undone(): void {
    if (this.meshWriter.reopen) this.meshWriter.close();
  }
}

/** Returns the owners of a world's fluids, or else of its cloths, oldest first. `wrap` makes those of loaded systems. */
export function ownersIn<T>(call: string, world: WorldCommands, areFluids: boolean, wrap: (system: System) => T): T[] {
  const core = checkWorld(call, world);
  return core.snapshots.participants
    .filter((each): each is ParticleSystem => each instanceof ParticleSystem && !each.definition.points === areFluids)
    .map((each) => ((each.wrapper as System | undefined)?.owner as T) ?? wrap(new System(core, world, each)));
}
