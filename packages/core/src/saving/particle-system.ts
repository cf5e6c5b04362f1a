// What the core knows of a system of particles: enough to make one, to roll it back and to save it. A loaded world
// thus has its particles even in a program without @engine/particles, whose classes wrap this one.
import type { Collider } from '../bodies/collider.ts';
import type { Deformable } from '../bodies/deformable.ts';
import { checkLayers, defaultGroups, noLayers } from '../bodies/layers.ts';
import { ArgumentRecord, ColliderRecord, noId } from '../generated/abi.ts';
import type { EngineInstance } from '../runtime/instance.ts';
import type { SnapshotParticipant } from '../snapshots/participant.ts';
import { EngineError, outOfMemory } from '../validation/errors.ts';
import type { Core } from '../world/core.ts';
import { standInFor } from './cloth-body.ts';

/** A particle takes about 700 bytes in a step, so this many leave room in the 2 GB of a wasm memory. */
export const maxParticles = 1_000_000;

/** The most cells along a soft body's cage. A cube then has 200,000 tetrahedra. */
export const maxResolution = 32;

export interface SystemLayers {
  readonly groups?: readonly string[];
  readonly collidesWith?: readonly string[];
  readonly ignores?: readonly string[];
}

/** The numbers in a vertex of a skin: its position in bind space, its greatest distance, four weights and four bones. */
export const skinStride = 12;

export interface SkinDefinition {
  readonly vertices: Float32Array;
  /** The index in the skeleton of each bone that the vertices refer to. */
  readonly joints: Uint32Array;
}

export interface SystemDefinition {
  /** A SoftBodyRecord if there are `normals`, a ClothRecord if there are `points`, or a FluidRecord. It is checked. */
  readonly record: Float64Array;
  /** Three coordinates for each vertex at rest, in metres in world space. */
  readonly points?: Float64Array;
  /** Three vertices for each triangle. A rope has none. */
  readonly indices?: Uint32Array;
  /** A soft body's normal at each vertex at rest, in world space. */
  readonly normals?: Float32Array;
  /** The skin of a cloth that follows bones. */
  readonly skin?: SkinDefinition;
}

export type SystemKind = 'softBody' | 'cloth' | 'rope' | 'fluid';

export function systemKindOf({ points, indices, normals }: SystemDefinition): SystemKind {
  return normals ? 'softBody' : indices ? 'cloth' : points ? 'rope' : 'fluid';
}

/** Copies arrays end to end into a temporary block of the engine's memory, and calls `use` with the address of each. */
export function withArrays<T>(
  { memory }: EngineInstance,
  call: string,
  arrays: ArrayBufferView[],
  use: (addresses: number[]) => T,
): T {
  const bytes = arrays.reduce((sum, { byteLength }) => sum + byteLength, 0);
  return memory.borrow(call, bytes, (first) => {
    const addresses = [first];
    for (const [i, { buffer, byteOffset, byteLength }] of arrays.entries()) {
      memory.u8.set(new Uint8Array(buffer, byteOffset, byteLength), addresses[i]);
      addresses.push(addresses[i] + byteLength);
    }
    return use(addresses);
  });
}

/** Checks and registers a system's layers, and writes them to the argument buffer's ColliderRecord. */
function writeLayers({ layers, memory }: Core, call: string, options: SystemLayers): SystemLayers {
  const { groups: given = defaultGroups, collidesWith: wanted, ignores: unwanted = noLayers } = options;
  const groups = checkLayers(call, 'groups', given);
  const collidesWith = wanted === undefined ? undefined : checkLayers(call, 'collidesWith', wanted);
  const ignores = checkLayers(call, 'ignores', unwanted);
  const [out, at] = [memory.argumentBuffer, ArgumentRecord.collider];
  layers.register(call, groups);
  layers.register(call, collidesWith);
  layers.write(call, groups, out, at + ColliderRecord.groups);
  layers.write(call, collidesWith, out, at + ColliderRecord.collidesWith);
  layers.subtract(call, ignores, out, at + ColliderRecord.collidesWith);
  return { groups, collidesWith, ignores };
}

/** Gives a new cloth its skin. If memory runs out, it removes the cloth. */
function addSkin(core: Core, call: string, systemIndex: number, skin: SkinDefinition, indices: Uint32Array): void {
  try {
    withArrays(core, call, [skin.vertices, indices], (at) => {
      if (!core.wasm.clothAddSkin(systemIndex, at[0], at[1], indices.length, skin.joints.length))
        throw outOfMemory(call);
    });
  } catch (error) {
    core.wasm.particlesRemove(systemIndex);
    throw error;
  }
}

function create(core: Core, call: string, definition: SystemDefinition, pinned: Uint32Array): number {
  const { record, points, indices, normals } = definition;
  const { wasm } = core;
  core.memory.argumentBuffer.set(record, ArgumentRecord.bulk);
  const [count, corners] = [(points?.length ?? 0) / 3, indices ?? new Uint32Array(0)];
  const failures = wasm.memoryFailureCount();
  const systemIndex = points
    ? withArrays(core, call, [points, corners, normals ?? pinned], ([pointsAt, cornersAt, lastAt]) =>
        normals
          ? wasm.softBodyCreate(pointsAt, count, cornersAt, corners.length, lastAt)
          : wasm.clothCreate(pointsAt, count, cornersAt, corners.length, lastAt, pinned.length),
      )
    : wasm.fluidCreate();
  if (systemIndex !== noId && definition.skin) addSkin(core, call, systemIndex, definition.skin, corners);
  if (systemIndex !== noId) return systemIndex;
  if (wasm.memoryFailureCount() !== failures) throw outOfMemory(call);
  const need = normals
    ? 'a soft body needs a volume'
    : indices
      ? 'cloth needs a triangle that has an area'
      : 'a rope needs two points that differ';
  throw new EngineError('invalid-argument', `${call}: ${need}, but there is none among ${count} vertices.`);
}

/** Returns the number by which queries name a system, as in native/particles/ray_cast.h. */
export const queryIdOf = (systemIndex: number): number => noId - 1 - systemIndex;

/** What @engine/particles keeps for a system. */
interface Wrapper {
  /** The user's object, such as a `Cloth`, and the three.js object that shows it. */
  readonly owner: object | undefined;
  readonly object: object | undefined;
  restored(): void;
  undone(): void;
}

export class ParticleSystem implements SnapshotParticipant<undefined> {
  /** Each gives a loaded world's systems of one kind their wrappers. Importing @engine/particles sets them. */
  static readonly wrapAll: { [Kind in SystemKind]?: (world: never) => unknown } = {};

  readonly core: Core;
  /** The system's index in the engine, which is used again after removal. */
  readonly systemIndex: number;
  readonly definition: SystemDefinition;
  readonly layers: SystemLayers;
  isRemoved = false;
  /** The object that wraps the system, if there is one yet. It is told when a restore brings or takes the system. */
  wrapper: Wrapper | undefined;
  readonly #standIn: Collider;

  /**
   * Makes a system in a world that has the particles' code. Call it inside `Core.change()`, since it may register
   * layers, and then include the system in the world's snapshots.
   */
  constructor(core: Core, call: string, definition: SystemDefinition, layers: SystemLayers, pinned?: Uint32Array) {
    this.core = core;
    this.definition = definition;
    this.layers = writeLayers(core, call, layers);
    this.systemIndex = create(core, call, definition, pinned ?? new Uint32Array(0));
    this.#standIn = standInFor(core, this);
    core.bodies.colliders.set(this.bodyIndex, this.#standIn);
    this.addAlias(this.#standIn.body);
  }

  /** The number that takes the place of a bodyIndex and of a colliderIndex in queries. */
  get bodyIndex(): number {
    return queryIdOf(this.systemIndex);
  }

  /** Lets a query's `exclude` name the system by this object. */
  addAlias(alias: object): void {
    this.core.cloths ??= new WeakMap();
    this.core.cloths.set(alias, this);
  }

  /** Returns the user's object for a system that a ray has hit. */
  owner(): Deformable | undefined {
    if (!this.wrapper && !this.core.isDisposed)
      ParticleSystem.wrapAll[systemKindOf(this.definition)]?.(this.core.world as never);
    return this.wrapper?.owner as Deformable | undefined;
  }

  /** There is nothing to save, because a snapshot has the engine's state already. */
  save(): undefined {}

  restore(): void {
    this.isRemoved = false;
    this.core.bodies.colliders.set(this.bodyIndex, this.#standIn);
    this.wrapper?.restored();
  }

  undo(): void {
    this.isRemoved = true;
    this.wrapper?.undone();
  }
}
