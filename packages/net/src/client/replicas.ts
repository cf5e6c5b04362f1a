// A client's copies of the server's bodies. The game makes each one in its `spawn`, just as the server did. The engine
// is then told that the body is kinematic, and it is moved along its track. Its object is not told, so the body keeps
// the `type` and the shapes that it was made with, and is drawn as any dynamic body is.
import type { Body, XYZ, XYZW } from '@engine/core';
import { type BodyState, BodyType, type Core, outOfMemory } from '@engine/core/internal';
import { moveTo, readScale, teleport } from '../shared/body-access.ts';
import { type Actor, checkActor, clamp } from '../shared/controls.ts';
import type { Pose } from '../shared/pose.ts';
import type { Description, StatePacket } from '../wire/state-packet.ts';
import { Track } from './track.ts';

/** One of the server's bodies, for a client to make. The client sets the pose and the scale of what is made. */
export interface Spawn {
  /** The body's `id` on the server, which is the same for all clients. */
  readonly id: number;
  /** What the server's `describe` returned, which by default is the body's `userData`. */
  // biome-ignore lint/suspicious/noExplicitAny: it is the game's own JSON, as from JSON.parse()
  readonly data: any;
  /** The position in world space, in the world's units of length. */
  readonly position: XYZ;
  /** The rotation in world space. */
  readonly quaternion: XYZW;
}

export interface ReplicaHooks {
  spawn(spawn: Spawn): Actor | undefined;
  remove(actor: Actor): void;
}

const call = 'NetClient';
const spare: Pose = [];

export class Replica {
  readonly track: Track;
  description: Description;
  /** What the game has made. Both are undefined before that, and if it made nothing. */
  actor: Actor | undefined;
  state: BodyState | undefined;
  /** Whether the client simulates the body itself, and so leaves its track aside. */
  isPredicted = false;
  /** The times on the playback clock at which the body comes and goes. */
  spawnTime: number | undefined;
  removalTime = Infinity;
  hasNewScale = false;

  constructor(description: Description, tick: number, lastRemoval: number) {
    const { pose, isResting } = description;
    this.description = description;
    this.track = new Track({ tick, pose, isResting });
    // A body at rest need not wait for its time, but it may take the place, or the id, of one that is still shown.
    this.spawnTime = isResting ? lastRemoval : tick;
  }

  /** Whether the replica has a body. The game may have removed it. */
  isAlive(): this is { actor: Actor; state: BodyState } {
    return this.state?.isRemoved === false;
  }

  /** Has the engine treat the body as dynamic or as kinematic. */
  setDynamic(isDynamic: boolean): void {
    const { core, bodyIndex } = this.state as BodyState;
    if (!core.wasm.bodySetType(bodyIndex, isDynamic ? BodyType.dynamic : BodyType.kinematic)) throw outOfMemory(call);
  }
}

export class Replicas {
  readonly bySlot = new Map<number, Replica>();
  readonly byBody = new WeakMap<Body, Replica>();
  readonly #core: Core;
  readonly #hooks: ReplicaHooks;
  /** The replicas that a step has work for. A body at rest is not among them. */
  readonly #active = new Set<Replica>();
  /** The time on the playback clock at which the last body that the server has removed goes. */
  #lastRemoval = -Infinity;

  constructor(core: Core, hooks: ReplicaHooks) {
    this.#core = core;
    this.#hooks = hooks;
  }

  /** Takes in the packet of a step. It runs none of the game's code. See `Track.add()` for the other arguments. */
  receive(packet: StatePacket, tick: number, now: number, lastPacket: number, interval: number): void {
    for (const slot of packet.removals) this.#retire(slot, tick);
    for (const description of packet.descriptions) {
      const { slot, id, pose, isResting, jumps } = description;
      let replica = this.bySlot.get(slot);
      if (replica?.description.id !== id) {
        this.#retire(slot, tick);
        replica = new Replica(description, tick, this.#lastRemoval);
        this.bySlot.set(slot, replica);
      } else if (replica.track.latest.tick < tick) {
        replica.track.add({ tick, pose, isResting }, jumps !== replica.description.jumps, now, lastPacket, interval);
        replica.description = description;
        replica.hasNewScale = true;
      }
      this.#active.add(replica);
    }
    for (const { slot, pose, isResting } of packet.motions) {
      const replica = this.bySlot.get(slot);
      if (!replica || replica.track.latest.tick === tick) continue;
      replica.track.add({ tick, pose, isResting }, false, now, lastPacket, interval);
      this.#active.add(replica);
    }
  }

  /** Forgets what came and went without being made, which a client that is not stepping would otherwise pile up. */
  dropUnseen(): void {
    for (const replica of this.#active) {
      if (replica.spawnTime !== undefined && replica.removalTime < Infinity) this.#active.delete(replica);
    }
  }

  /** Has every body removed in the next `advance()`. */
  retireAll(): void {
    for (const slot of this.bySlot.keys()) this.#retire(slot, -Infinity);
    for (const replica of this.#active) replica.removalTime = -Infinity;
    this.#lastRemoval = -Infinity;
  }

  /** Has a replica moved along its track again, once it is no longer predicted. */
  resume(replica: Replica): void {
    this.#active.add(replica);
  }

  /** Makes, removes and moves the bodies for a step that ends at `time`. An error in the game's code is deferred. */
  advance(time: number): void {
    for (const replica of this.#active) {
      try {
        this.#advance(replica, time);
      } catch (error) {
        this.#core.deferred.keep(error);
      }
    }
  }

  #advance(replica: Replica, time: number): void {
    const { track } = replica;
    if (replica.removalTime <= time) {
      this.#active.delete(replica);
      this.#remove(replica);
      return;
    }
    const pose = track.poseAt(time, spare);
    if (replica.spawnTime !== undefined) {
      if (replica.spawnTime > time) return;
      this.#spawn(replica, pose);
    }
    if (track.hasArrived && replica.removalTime === Infinity) this.#active.delete(replica);
    if (!replica.isAlive()) return;

    if (replica.hasNewScale) this.#rescale(replica);
    if (replica.isPredicted) return;
    const { bodyIndex, spec } = replica.state;
    if (track.hasJumped || spec.type === 'static') teleport(this.#core, bodyIndex, pose);
    moveTo(this.#core, bodyIndex, pose);
    this.#core.wasm.predictionRollWheels(bodyIndex);
  }

  #retire(slot: number, time: number): void {
    const replica = this.bySlot.get(slot);
    if (!replica) return;
    this.bySlot.delete(slot);
    replica.removalTime = time;
    this.#lastRemoval = time;
    this.#active.add(replica);
  }

  #spawn(replica: Replica, pose: Pose): void {
    const core = this.#core;
    const { id, data } = replica.description;
    // A body may drift beyond where the game can add one. It is put there once it has been made.
    const { min, max } = core.limits.coordinate;
    const [x, y, z] = pose.map((metres) => clamp(metres * core.unitsPerMetre, min, max));
    replica.spawnTime = undefined;
    const actor = this.#hooks.spawn({
      id,
      data: parse(data),
      position: { x, y, z },
      quaternion: { x: pose[3], y: pose[4], z: pose[5], w: pose[6] },
    });
    if (actor === undefined) return;
    const state = checkActor(core, call, 'the result of spawn', actor);
    replica.actor = actor;
    replica.state = state;
    replica.hasNewScale = true;
    this.byBody.set(state.body, replica);
    // This also has a kinematic body's object follow the body, and not the body its object.
    state.body.setVelocity([0, 0, 0]);
    state.body.setAngularVelocity([0, 0, 0]);
    if (state.spec.type === 'dynamic') replica.setDynamic(false);
    teleport(core, state.bodyIndex, pose);
  }

  #rescale(replica: Replica & { state: BodyState }): void {
    const { scale } = replica.description;
    const { body, bodyIndex } = replica.state;
    replica.hasNewScale = false;
    if (readScale(this.#core, bodyIndex).some((factor, axis) => factor !== scale[axis])) body.setScale(scale);
  }

  #remove(replica: Replica): void {
    if (!replica.isAlive()) return;
    try {
      this.#hooks.remove(replica.actor);
    } finally {
      replica.state.body.remove();
    }
  }
}

/** Returns undefined for what is not JSON. */
function parse(data: Uint8Array): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(data));
  } catch {
    return undefined;
  }
}
