// A client simulates its own avatar ahead of the server, so input shows at once. It does the same for the bodies that
// the avatar is about to touch, which would otherwise stand in its way as immovable things from the past.
//
// Each packet says what the avatar was after one of the client's inputs. If that is not what was predicted, those
// bodies are rolled back to the server's state, and the inputs since are replayed. The replay runs between a snapshot
// and a restore, and only its outcome for the predicted bodies is kept. So whatever else the game has in its world is
// not stepped twice, nothing that it has added is undone, and no listener hears of anything twice.
import { type Snapshot, sphere, type World } from '@engine/core';
import { ArgumentRecord, type Core } from '@engine/core/internal';
import { type MotionState, readPose, readVelocity, writeState } from '../shared/body-access.ts';
import type { Actor, ControlScheme, InputValues } from '../shared/controls.ts';
import { Dynamics, type OwnState } from '../wire/state-packet.ts';
import type { History } from './history.ts';
import { PredictedBody } from './predicted-body.ts';
import type { Replica, Replicas } from './replicas.ts';
import { Smoothing } from './smoothing.ts';

/** An avatar that is slower than this, in m/s, touches nothing new. */
const leastSpeed = 0.02;
/** A body is about to be touched within this share of the avatar's radius, and of this many seconds of its way. */
const touching = { radii: 1.2, seconds: 0.05 };
/** A body at rest is the same at any time, so it is taken in from farther off, in case another is pushed into it. */
const nearby = { radii: 2.5, seconds: 0.15 };
/** Bodies that are only nearby are taken in up to this number, and those about to be touched up to twice as many. */
const maxNearby = 32;
/** A body that goes on moving is predicted for this many seconds after the avatar has left it. */
const holdSeconds = 3;

/** The server's word on the avatar, as of the server's step `tick`. */
export interface Report extends OwnState {
  readonly state: MotionState;
  readonly tick: number;
}

const isCharacter = (actor: Actor | undefined): boolean => actor !== undefined && 'jump' in actor;

/** Returns whether a client can simulate a replica as the server does. */
function isPredictable(replica: Replica): boolean {
  const { dynamics } = replica.description;
  const type = replica.state?.spec.type;
  return dynamics === Dynamics.dynamic ? type === 'dynamic' : dynamics === Dynamics.kinematic && type !== 'static';
}

export class Prediction {
  readonly #world: World;
  readonly #core: Core;
  readonly #replicas: Replicas;
  readonly #scheme: ControlScheme;
  readonly #inputs: History<InputValues>;
  readonly #smoothing: Smoothing;
  /** The predicted bodies with their dynamics, the avatar first. */
  readonly #bodies = new Map<PredictedBody, number>();
  #avatar: PredictedBody | undefined;
  #snapshot: Snapshot | undefined;
  /** The last of the client's steps that the server has reported on. */
  #confirmedTick = 0;

  constructor(world: World, core: Core, replicas: Replicas, scheme: ControlScheme, inputs: History<InputValues>) {
    this.#world = world;
    this.#core = core;
    this.#replicas = replicas;
    this.#scheme = scheme;
    this.#inputs = inputs;
    this.#smoothing = new Smoothing(core);
  }

  /**
   * Gets the predicted bodies ready for the client's step `tick`, and applies that step's input. `report` is given if
   * a packet has come since the last step, and `time` is that of the playback clock.
   */
  beforeStep(tick: number, avatar: Replica | undefined, report: Report | undefined, time: number): void {
    const wanted = avatar?.isAlive() && isPredictable(avatar) ? avatar : undefined;
    const isSame = this.#avatar?.replica === wanted;
    for (const [body, dynamics] of this.#bodies) {
      const isValid = isSame && body.replica.isAlive() && body.replica.description.dynamics === dynamics;
      if (!isValid || (!body.isAvatar && this.#isDoneWith(body, tick))) this.#release(body, time);
    }
    if (!wanted) return;
    this.#avatar ??= this.#take(wanted, true);
    if (report) {
      // What has set a resting avatar going on the server, such as a lift, must be in the replay with it.
      const isResting = Math.hypot(...this.#avatar.read().velocity) < leastSpeed;
      if (isResting) this.#takeNeighbours(this.#avatar, tick, report.state.velocity);
      this.#reconcile(this.#avatar, report, tick - 1);
    }
    this.#scheme.apply(this.#core, wanted.actor, this.#inputs.get(tick) as InputValues);
    if (wanted.isAlive()) this.#takeNeighbours(this.#avatar, tick, readVelocity(this.#core, wanted.state.bodyIndex));
  }

  /** Records the outcome of a step. */
  afterStep(tick: number): void {
    for (const body of this.#bodies.keys()) if (!body.state.isRemoved) body.history.set(tick, body.read());
  }

  dispose(): void {
    this.#smoothing.dispose();
  }

  #take(replica: Replica, isAvatar: boolean): PredictedBody {
    const body = new PredictedBody(replica, replica.state as PredictedBody['state'], isAvatar, this.#inputs.length);
    this.#bodies.set(body, replica.description.dynamics);
    return body;
  }

  /** Returns whether the server has seen the last of the avatar near a body, and the body is back at rest. */
  #isDoneWith({ lastNear, replica: { track } }: PredictedBody, tick: number): boolean {
    if ((tick - lastNear) * this.#world.timestep > holdSeconds) return true;
    return this.#confirmedTick > lastNear && track.latest.isResting && track.hasArrived;
  }

  /** Puts a body back on its track. */
  #release(body: PredictedBody, time: number): void {
    const { replica, state } = body;
    this.#bodies.delete(body);
    if (body.isAvatar) this.#avatar = undefined;
    replica.isPredicted = false;
    if (!replica.isAlive()) return;
    if (body.isAvatar) this.#scheme.apply(this.#core, replica.actor, this.#scheme.neutral);
    const before = readPose(this.#core, state.bodyIndex);
    const pose = replica.track.poseAt(time, []);
    replica.setDynamic(false);
    writeState(this.#core, state.bodyIndex, { pose, velocity: [0, 0, 0, 0, 0, 0], isAsleep: false, controller: [] });
    this.#smoothing.hide(state.bodyIndex, before);
    this.#replicas.resume(replica);
  }

  #takeNeighbours(avatar: PredictedBody, tick: number, [x, y, z, ...spin]: readonly number[]): void {
    const { wasm, memory, unitsPerMetre } = this.#core;
    const { bodyIndex } = avatar.state;
    const radius = wasm.vehicleChassisBounds(bodyIndex);
    const center = Array.from(memory.argumentBuffer.subarray(ArgumentRecord.point, ArgumentRecord.point + 3));
    const speed = Math.hypot(x, y, z) * unitsPerMetre;
    // A new input may set the avatar going in this very step.
    const isNewInput = this.#inputs.get(tick)?.some((value, i) => value !== this.#inputs.get(tick - 1)?.[i]);
    if (speed + Math.hypot(...spin) * radius < leastSpeed * unitsPerMetre && !isNewInput) return;
    if (!center.every((coordinate) => Math.abs(coordinate) <= this.#core.limits.coordinate.max)) return;

    const near = new Set<Replica>();
    for (const zone of [touching, nearby]) {
      for (const body of this.#world.overlap(sphere(zone.radii * radius + zone.seconds * speed), center)) {
        const replica = this.#replicas.byBody.get(body);
        // Another player's character goes where its player says, which nothing here can foresee.
        if (!replica || !isPredictable(replica) || isCharacter(replica.actor)) continue;
        const { track, description } = replica;
        const isStill = track.latest.isResting && track.hasArrived;
        if (isStill ? description.dynamics === Dynamics.kinematic : zone === nearby && !replica.isPredicted) continue;
        near.add(replica);
        if (!replica.isPredicted && this.#bodies.size <= (zone === nearby ? 1 : 2) * maxNearby)
          this.#take(replica, false);
      }
    }
    for (const body of this.#bodies.keys()) if (near.has(body.replica)) body.lastNear = tick;
  }

  /** Compares a report with what was predicted, and rolls back if they differ. `lastTick` is the step taken last. */
  #reconcile(avatar: PredictedBody, report: Report, lastTick: number): void {
    // Of a round trip that is longer than the history, only the end is replayed.
    const tick = Math.min(Math.max(report.inputTick, lastTick - this.#inputs.length + 2), lastTick);
    this.#confirmedTick = tick;
    const bodies = [...this.#bodies.keys()];
    const truths = bodies.map((body) =>
      body === avatar ? body.withGround(tick, report.state) : body.estimate(tick, report.tick),
    );
    avatar.jumps ??= report.jumps;
    if (bodies.every((body, i) => body.agrees(tick, truths[i]))) return;

    const before = bodies.map(({ state }) => readPose(this.#core, state.bodyIndex));
    this.#write(bodies, this.#replay(avatar.replica.actor as Actor, bodies, truths, tick, lastTick));
    for (const [i, body] of bodies.entries()) {
      if (body.state.isRemoved) continue;
      const jumps = body === avatar ? report.jumps : body.replica.description.jumps;
      if (jumps === body.jumps) this.#smoothing.hide(body.state.bodyIndex, before[i]);
      else this.#smoothing.end(body.state.bodyIndex);
      body.jumps = jumps;
    }
  }

  /** Returns the bodies' states after `lastTick`, given those after `firstTick`. The world is left as it was. */
  #replay(
    actor: Actor,
    bodies: readonly PredictedBody[],
    states: readonly MotionState[],
    firstTick: number,
    lastTick: number,
  ): MotionState[] {
    const core = this.#core;
    core.events.collect();
    this.#snapshot = this.#world.snapshot(this.#snapshot);
    try {
      this.#write(bodies, states);
      for (const [i, body] of bodies.entries()) body.history.set(firstTick, states[i]);
      for (let tick = firstTick + 1; tick <= lastTick; tick++) {
        this.#scheme.apply(core, actor, this.#inputs.get(tick) as InputValues);
        core.wasm.worldStep();
        core.wasm.eventsClear();
        this.afterStep(tick);
      }
      return bodies.map((body) => body.history.get(lastTick) as MotionState);
    } finally {
      this.#world.restore(this.#snapshot);
    }
  }

  #write(bodies: readonly PredictedBody[], states: readonly MotionState[]): void {
    for (const [i, { state }] of bodies.entries()) writeState(this.#core, state.bodyIndex, states[i]);
    // A whole island sleeps together, so an avatar in company is left to fall asleep by itself.
    if (bodies.length === 1 && states[0].isAsleep) this.#core.wasm.bodySleep(bodies[0].state.bodyIndex);
  }
}
