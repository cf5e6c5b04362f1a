// The bodies that a server shares, as they were at its last send. All clients are served from this one reading.
import { type Body, EngineError, type World } from '@engine/core';
import { type BodyState, type Core, invalid, stateOf, type WorldObserver } from '@engine/core/internal';
import { readPose, readScale, readSpeed } from '../shared/body-access.ts';
import { distanceBetween, type Pose, turnBetween } from '../shared/pose.ts';
import { type Description, Dynamics, isInRange, maxDataBytes } from '../wire/state-packet.ts';

/** A smaller move than this, in metres or in half radians, is not sent until more has been added to it. */
const leastMove = 2 ** -16;
/** A body has been teleported if it has gone this many metres, and this many times as far as its speed explains. */
const jump = { distance: 0.5, factor: 4 };

const call = 'NetServer';
const pose: Pose = [];
const scale: number[] = [];

export class SharedBody implements Description {
  readonly id: number;
  readonly state: BodyState;
  readonly json: string;
  readonly data: Uint8Array;
  readonly pose: Pose;
  readonly scale: number[];
  dynamics: number = Dynamics.unpredictable;
  jumps = 0;
  isResting: boolean;
  /** Whether clients are to have the body, which they are not once it is disabled, removed or out of a packet's range. */
  isPresent: boolean;
  /** Changes whenever the pose or `isResting` does. */
  version = 0;
  /** Changes whenever the body must be described again. */
  revision = 0;
  /** The lengths of the paths that the position and the quaternion have taken. They bound how far either has gone. */
  travel = 0;
  turning = 0;
  /** The speed since the last send, in m/s. A turn counts as at an arm of half a metre. */
  speed = 0;

  constructor(state: BodyState, json: string) {
    const { core, bodyIndex } = state;
    this.id = state.id;
    this.state = state;
    this.json = json;
    this.data = new TextEncoder().encode(json);
    this.pose = readPose(core, bodyIndex);
    this.scale = readScale(core, bodyIndex);
    this.isResting = !core.wasm.bodyIsAwake(bodyIndex);
    this.isPresent = state.body.enabled && isInRange(this.pose);
    this.classify();
  }

  /** Clients have none of the server's joints, so they cannot predict a body that has any. */
  classify(): void {
    const { spec, body } = this.state;
    const dynamics =
      spec.type === 'static' || (spec.type === 'dynamic' && body.getJoints().length > 0)
        ? Dynamics.unpredictable
        : Dynamics[spec.type];
    if (dynamics !== this.dynamics) this.revision++;
    this.dynamics = dynamics;
  }

  /** Reads the body again, `seconds` after the last time. */
  refresh(seconds: number): void {
    const { core, bodyIndex } = this.state;
    readScale(core, bodyIndex, scale);
    if (scale[0] !== this.scale[0] || scale[1] !== this.scale[1] || scale[2] !== this.scale[2]) {
      readScale(core, bodyIndex, this.scale);
      this.revision++;
    }

    readPose(core, bodyIndex, pose);
    this.isPresent = core.wasm.bodyIsEnabled(bodyIndex) !== 0 && isInRange(pose);
    const distance = distanceBetween(pose, this.pose);
    const turn = turnBetween(pose, this.pose);
    const isResting = distance < leastMove && turn < leastMove;
    if (!isResting || !this.isResting) this.version++;
    this.isResting = isResting;
    if (isResting) {
      this.speed = 0;
      return;
    }
    const isJump =
      distance > jump.distance && distance > jump.factor * seconds * Math.max(this.speed, readSpeed(core, bodyIndex));
    if (isJump) {
      this.jumps++;
      this.revision++;
    } else {
      this.speed = (distance + turn) / seconds;
    }
    this.travel += distance;
    this.turning += turn;
    for (let i = 0; i < pose.length; i++) this.pose[i] = pose[i];
  }
}

/** Keeps a SharedBody for each body of a world that `describe` gives data for. */
export class SharedBodies {
  readonly byBody = new Map<Body, SharedBody>();
  /** Changes whenever a body comes or goes, or is enabled or disabled. */
  membership = 0;

  readonly #world: World;
  readonly #core: Core;
  readonly #describe: (body: Body) => unknown;
  readonly #private = new WeakSet<Body>();
  /** Whether the world may have bodies that have not been looked at. Additions alone show in the count of bodies. */
  #isStale = true;
  #bodyCount = 0;
  /** Finds a change to the set of joints, of which a world tells no observer. */
  #jointsSeen = '';

  readonly #observer: WorldObserver = {
    bodyRemoved: () => {
      this.#bodyCount--;
    },
    typeChanged: (_, body) => {
      if (this.#private.delete(body)) this.#isStale = true;
      this.byBody.get(body)?.classify();
    },
  };

  constructor(world: World, core: Core, describe: (body: Body) => unknown) {
    this.#world = world;
    this.#core = core;
    this.#describe = describe;
    core.observers.push(this.#observer);
  }

  /** Reads the world again, `seconds` after the last time. */
  refresh(seconds: number): void {
    const joints = this.#world.joints();
    const jointsSeen = `${joints.length} ${joints.at(-1)?.id}`;
    for (const [body, shared] of this.byBody) {
      const { isPresent } = shared;
      if (body.isRemoved) {
        shared.isPresent = false;
        this.byBody.delete(body);
        // After a restore, another body may have taken its place in the count.
        this.#isStale = true;
      } else {
        shared.refresh(seconds);
        if (jointsSeen !== this.#jointsSeen) shared.classify();
      }
      if (shared.isPresent !== isPresent) this.membership++;
    }
    this.#jointsSeen = jointsSeen;

    if (!this.#isStale && this.#bodyCount === this.#world.bodyCount) return;
    this.#isStale = false;
    this.#bodyCount = this.#world.bodyCount;
    for (const body of this.#world.bodies()) {
      if (!this.byBody.has(body) && !this.#private.has(body) && !body.isRemoved) this.#consider(body);
    }
  }

  dispose(): void {
    const { observers } = this.#core;
    if (observers.includes(this.#observer)) observers.splice(observers.indexOf(this.#observer), 1);
    this.byBody.clear();
  }

  /** Shares a new body, or notes that it is private. It is private if its data is at fault, which the step reports. */
  #consider(body: Body): void {
    this.#private.add(body);
    try {
      const json = jsonOf(body, this.#describe(body));
      if (json === undefined || body.isRemoved) return;
      const shared = new SharedBody(stateOf(this.#core, call, 'body', body), json);
      if (shared.data.length > maxDataBytes) {
        const name = `the data of body ${body.id}`;
        throw invalid(call, name, `at most ${maxDataBytes} bytes of JSON`, shared.data.length, 'limit-exceeded');
      }
      this.#private.delete(body);
      this.byBody.set(body, shared);
      this.membership++;
    } catch (error) {
      this.#core.deferred.keep(error);
    }
  }
}

function jsonOf(body: Body, data: unknown): string | undefined {
  try {
    return JSON.stringify(data);
  } catch (cause) {
    throw new EngineError('invalid-argument', `${call}: the data of body ${body.id} is not JSON.`, { cause });
  }
}
