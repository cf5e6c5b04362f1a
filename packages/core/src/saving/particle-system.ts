// What the core knows of a cloth, a rope or a fluid: enough to make one, to roll it back and to save it. A loaded world
// thus has its particles even in a program without @engine/particles, whose classes wrap this one.
import { checkLayers, defaultGroups, noLayers } from '../bodies/layers.ts';
import { ArgumentRecord, ColliderRecord, noId } from '../generated/abi.ts';
import type { EngineInstance } from '../runtime/instance.ts';
import type { SnapshotParticipant } from '../snapshots/participant.ts';
import { EngineError, outOfMemory } from '../validation/errors.ts';
import type { Core } from '../world/core.ts';

/** A particle takes about 700 bytes in a step, so this many leave room in the 2 GB of a wasm memory. */
export const maxParticles = 1_000_000;

export interface SystemLayers {
  readonly groups?: readonly string[];
  readonly collidesWith?: readonly string[];
  readonly ignores?: readonly string[];
}

export interface SystemDefinition {
  /** A ClothRecord if there are `points`, and otherwise a FluidRecord. It has been checked. */
  readonly record: Float64Array;
  /** Three coordinates for each vertex at rest, in metres in world space. */
  readonly points?: Float64Array;
  /** Three vertices for each triangle. A rope has none. */
  readonly indices?: Uint32Array;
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

function create(core: Core, call: string, { record, points, indices }: SystemDefinition, pinned: Uint32Array): number {
  const { wasm } = core;
  core.memory.argumentBuffer.set(record, ArgumentRecord.bulk);
  const [count, corners] = [(points?.length ?? 0) / 3, indices ?? new Uint32Array(0)];
  const failures = wasm.memoryFailureCount();
  const systemIndex = points
    ? withArrays(core, call, [points, corners, pinned], ([pointsAt, cornersAt, pinnedAt]) =>
        wasm.clothCreate(pointsAt, count, cornersAt, corners.length, pinnedAt, pinned.length),
      )
    : wasm.fluidCreate();
  if (systemIndex !== noId) return systemIndex;
  if (wasm.memoryFailureCount() !== failures) throw outOfMemory(call);
  const need = indices ? 'cloth needs a triangle that has an area' : 'a rope needs two points that differ';
  throw new EngineError('invalid-argument', `${call}: ${need}, but there is none among ${count} vertices.`);
}

export class ParticleSystem implements SnapshotParticipant<undefined> {
  /** The system's index in the engine, which is used again after removal. */
  readonly systemIndex: number;
  readonly definition: SystemDefinition;
  readonly layers: SystemLayers;
  isRemoved = false;
  /** The object that wraps the system, if there is one yet. It is told when a restore brings or takes the system. */
  wrapper: { restored(): void; undone(): void } | undefined;

  /**
   * Makes a system in a world that has the particles' code. Call it inside `Core.change()`, since it may register
   * layers, and then include the system in the world's snapshots.
   */
  constructor(core: Core, call: string, definition: SystemDefinition, layers: SystemLayers, pinned?: Uint32Array) {
    this.definition = definition;
    this.layers = writeLayers(core, call, layers);
    this.systemIndex = create(core, call, definition, pinned ?? new Uint32Array(0));
  }

  /** There is nothing to save, because a snapshot has the engine's state already. */
  save(): undefined {}

  restore(): void {
    this.isRemoved = false;
    this.wrapper?.restored();
  }

  undo(): void {
    this.isRemoved = true;
    this.wrapper?.undone();
  }
}
