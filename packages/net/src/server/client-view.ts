// What one client has of the server's bodies, and the packets that bring it up to date.
//
// Nothing is sent twice as it was. A body stays dirty until the client confirms a packet with its present state, so a
// loss is made good by newer news. When more are dirty than fit, each body's priority grows in every packet that leaves it
// out, and the highest go first. That is Glenn Fiedler's priority accumulator, and it starves no body.
import { type MotionState, readState } from '../shared/body-access.ts';
import { distanceBetween, type Pose } from '../shared/pose.ts';
import { BitWriter, varintBits } from '../wire/bits.ts';
import { ackWindow, type InputPacket } from '../wire/input-packet.ts';
import { layoutFor, maxReach, motionBits, type Precision, writeMotion } from '../wire/motion.ts';
import {
  describedPrecision,
  descriptionBits,
  gapWidthBits,
  type Header,
  type OwnState,
  writeDescription,
  writeHeader,
  writeOwnState,
} from '../wire/state-packet.ts';
import type { SharedBodies, SharedBody } from './shared-bodies.ts';

/** A client that has confirmed none of this many packets with bodies is sent no more until it does. */
const maxUnconfirmed = 64;
/** A client that has yet to confirm this many removals is given no new bodies, which bounds what is kept for it. */
const maxRemovals = 4096;
/** A body's priority grows by (speed + restingSpeed) / (distance + nearDistance), in m/s and metres. */
const restingSpeed = 0.5;
const nearDistance = 2;
/** A body that the client lacks counts as this much faster. */
const missingSpeed = 10;
/** The bits of a packet's three counts and of the width of its gaps, at most. */
const countBits = 3 * 24 + gapWidthBits;
/** The avatar's state counts for no more than this share of the budget, or a lorry's would leave no room for bodies. */
const maxOwnShare = 0.75;
const origin: Pose = [0, 0, 0];

/** One body, as one client has it. */
class ReplicaState {
  readonly body: SharedBody;
  readonly slot: number;
  priority = 0;
  /** The revision that the first description had. Motions follow that one without waiting for its confirmation. */
  firstRevision: number | undefined;
  /** The version of the first pose that was sent. */
  firstVersion: number | undefined;
  /** What the client has confirmed. The version is kept only for a pose at rest that needs no refining. */
  revision: number | undefined;
  version: number | undefined;
  /** The sums of the errors of all the poses that were sent. Added to the body's paths, they only ever grow. */
  travelError = 0;
  turningError = 0;
  /** Those totals, as of the oldest pose that the client may have as its last. */
  travel = 0;
  turning = 0;

  constructor(body: SharedBody, slot: number) {
    this.body = body;
    this.slot = slot;
  }

  get reach(): number {
    return this.body.travel + this.travelError - this.travel;
  }

  get turnReach(): number {
    return this.body.turning + this.turningError - this.turning;
  }

  get needsDescription(): boolean {
    return (this.revision ?? this.firstRevision) !== this.body.revision || this.reach > maxReach;
  }

  get isDirty(): boolean {
    return this.version !== this.body.version || this.revision !== this.body.revision;
  }

  /** Notes that the body's pose has been written, and returns what a confirmation of it will mean. */
  noteSent({ distance, turn, isFine }: Precision, isDescription: boolean): SentPose {
    const { body } = this;
    const sent = {
      replica: this,
      revision: isDescription ? body.revision : undefined,
      version: isFine && body.isResting ? body.version : undefined,
      travel: body.travel + this.travelError,
      turning: body.turning + this.turningError,
    };
    if (this.firstVersion === undefined) {
      this.firstVersion = body.version;
      this.travel = sent.travel;
      this.turning = sent.turning;
    }
    if (isDescription) this.firstRevision ??= body.revision;
    this.travelError += distance;
    this.turningError += turn;
    this.priority = 0;
    return sent;
  }

  confirm({ revision, version, travel, turning }: SentPose): void {
    this.revision = revision ?? this.revision;
    // The client could not read a motion that came without its description.
    if (this.revision === undefined) return;
    this.version = version;
    this.travel = travel;
    this.turning = turning;
  }
}

interface SentPose {
  readonly replica: ReplicaState;
  readonly revision: number | undefined;
  readonly version: number | undefined;
  readonly travel: number;
  readonly turning: number;
}

interface SentPacket {
  readonly number: number;
  readonly poses: readonly SentPose[];
  readonly removals: readonly ReplicaState[];
}

export class ClientView {
  readonly #replicas = new Map<SharedBody, ReplicaState>();
  readonly #removals = new Set<ReplicaState>();
  readonly #freeSlots: number[] = [];
  #slotCount = 0;
  #membership = -1;
  #unconfirmed: SentPacket[] = [];
  #lastSent = 0;
  #lastConfirmed = 0;
  /** The avatar's state as it was sent last, as text, and the first packet that had it so. */
  #ownState = '';
  #ownSince = 0;
  /** The bits by which earlier packets went over the budget. No packet goes over until they are paid. */
  #debt = 0;

  /** The number of the last packet that was written, or 0. */
  get lastSent(): number {
    return this.#lastSent;
  }

  /** Takes in which packets the client has had. Any earlier one that it does not name is lost. */
  confirm({ ack, earlierAcks }: InputPacket): void {
    if (ack <= this.#lastConfirmed) return;
    this.#lastConfirmed = ack;
    for (const { number, poses, removals } of this.#unconfirmed) {
      const age = ack - number;
      if (age < 0) break;
      const hasArrived = age === 0 || (age <= ackWindow && ((earlierAcks >>> (age - 1)) & 1) === 1);
      for (const sent of poses) {
        if (hasArrived) sent.replica.confirm(sent);
        else if (sent.revision !== undefined) sent.replica.firstRevision = undefined;
      }
      if (hasArrived)
        for (const replica of removals) if (this.#removals.delete(replica)) this.#freeSlots.push(replica.slot);
    }
    this.#unconfirmed = this.#unconfirmed.filter(({ number }) => number > ack);
  }

  /** Returns the next packet, of at most `budget` bytes unless one description or the avatar's state is too long. */
  write(
    signature: number,
    header: Header,
    bodies: SharedBodies,
    avatar: SharedBody | undefined,
    inputTick: number,
    budget: number,
  ): Uint8Array<ArrayBuffer> {
    const isHeard = this.#unconfirmed.length < maxUnconfirmed;
    if (isHeard) this.#follow(bodies);
    const own = avatar?.isPresent ? this.#replicas.get(avatar) : undefined;
    if (!own) this.#ownState = '';
    const writer = new BitWriter(signature);
    writeHeader(writer, header);
    writeOwnState(writer, own && this.#ownStateOf(own, header.number, inputTick));

    const allowedBits = 8 * budget + Math.max(writer.bitCount - maxOwnShare * 8 * budget, 0);
    let room = isHeard ? allowedBits - this.#debt - writer.bitCount - countBits : 0;
    const removals = this.#chooseRemovals(room / 2);
    for (const { slot } of removals) room -= varintBits(slot);
    const [described, moving] = room > 0 ? this.#choose(room, own) : [[], []];

    writer.varint(removals.length);
    for (const { slot } of removals) writer.varint(slot);
    const poses = [...writeDescriptions(writer, described), ...writeMotions(writer, moving)];
    if (poses.length + removals.length > 0) this.#unconfirmed.push({ number: header.number, poses, removals });
    this.#lastSent = header.number;
    const packet = writer.finish();
    this.#debt = Math.max(this.#debt + 8 * packet.length - allowedBits, 0);
    return packet;
  }

  /** Gives a slot to each body that has come, and queues the removal of each that has gone. */
  #follow({ byBody, membership }: SharedBodies): void {
    if (membership === this.#membership) return;
    for (const [body, replica] of this.#replicas) {
      if (body.isPresent) continue;
      this.#replicas.delete(body);
      this.#removals.add(replica);
    }
    if (this.#removals.size >= maxRemovals) return;
    this.#membership = membership;
    for (const body of byBody.values()) {
      if (body.isPresent && !this.#replicas.has(body)) {
        this.#replicas.set(body, new ReplicaState(body, this.#freeSlots.pop() ?? this.#slotCount++));
      }
    }
  }

  #ownStateOf({ body, slot }: ReplicaState, number: number, inputTick: number): OwnState {
    const state: MotionState = readState(body.state.core, body.state.bodyIndex, true);
    // An avatar that is awake nearly always changes, so only a sleeping one is compared.
    const text = state.isAsleep ? JSON.stringify([body.id, slot, state]) : '';
    if (text === '' || text !== this.#ownState) this.#ownSince = number;
    this.#ownState = text;
    return { slot, jumps: body.jumps, inputTick, state: this.#lastConfirmed >= this.#ownSince ? undefined : state };
  }

  /** Returns the removals to send, within `room` bits. They take turns, so that none waits for another's confirmation. */
  #chooseRemovals(room: number): ReplicaState[] {
    const chosen: ReplicaState[] = [];
    let left = room;
    for (const replica of this.#removals) {
      left -= varintBits(replica.slot);
      if (left < 0) break;
      chosen.push(replica);
    }
    for (const replica of chosen) if (this.#removals.delete(replica)) this.#removals.add(replica);
    return chosen;
  }

  /** Returns the bodies to describe and those to move, within `room` bits. */
  #choose(room: number, own: ReplicaState | undefined): [described: ReplicaState[], moving: ReplicaState[]] {
    const focus = own?.body.pose ?? origin;
    const dirty: ReplicaState[] = [];
    for (const replica of this.#replicas.values()) {
      if (!replica.isDirty) continue;
      const { body } = replica;
      // A sleeper whose description is on its way has nothing to add to it.
      if (replica.revision === undefined && !replica.needsDescription && body.version === replica.firstVersion)
        continue;
      const speed = body.speed + restingSpeed + (replica.revision === undefined ? missingSpeed : 0);
      replica.priority += replica === own ? Infinity : speed / (distanceBetween(body.pose, focus) + nearDistance);
      dirty.push(replica);
    }
    if (dirty.length * motionBits > room || dirty.some((replica) => replica.needsDescription)) {
      dirty.sort((a, b) => b.priority - a.priority);
    }

    const described: ReplicaState[] = [];
    const moving: ReplicaState[] = [];
    let left = room;
    for (const replica of dirty) {
      const { needsDescription, body } = replica;
      const bits = needsDescription ? descriptionBits(body, body.json === described.at(-1)?.body.json) : motionBits;
      // A description that fits no packet goes all the same, once it is first in line, and later packets pay for it.
      const isFirst = described.length + moving.length === Number(dirty[0] === own && replica !== own);
      if (bits > left && !(isFirst && needsDescription && this.#debt === 0)) break;
      (needsDescription ? described : moving).push(replica);
      left -= bits;
    }
    return [described, moving];
  }
}

function writeDescriptions(writer: BitWriter, replicas: readonly ReplicaState[]): SentPose[] {
  writer.varint(replicas.length);
  return replicas.map((replica, i) => {
    writeDescription(writer, replica.slot, replica.body, replica.body.json === replicas[i - 1]?.body.json);
    return replica.noteSent(describedPrecision, true);
  });
}

function writeMotions(writer: BitWriter, replicas: ReplicaState[]): SentPose[] {
  replicas.sort((a, b) => a.slot - b.slot);
  const gaps = replicas.map(({ slot }, i) => slot - 1 - (i > 0 ? replicas[i - 1].slot : -1));
  const gapBits = 32 - Math.clz32(gaps.reduce((all, gap) => all | gap, 0));
  const layout = layoutFor(gapBits);
  writer.bits(gapBits, gapWidthBits);
  writer.varint(replicas.length);
  return replicas.map((replica, i) => {
    writer.bits(gaps[i], gapBits);
    writer.flag(replica.body.isResting);
    return replica.noteSent(writeMotion(writer, layout, replica.body.pose, replica.reach, replica.turnReach), false);
  });
}
