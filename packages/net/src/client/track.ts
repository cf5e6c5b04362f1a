// The poses that a client has received for one body, and the path through them that it shows.
import { blend, moveBetween, type Pose } from '../shared/pose.ts';

/** A pose of the server's. */
export interface Sample {
  /** The server's step. */
  readonly tick: number;
  readonly pose: Pose;
  readonly isResting: boolean;
}

interface Keyframe {
  /** The time on the playback clock at which the body is to be here. */
  readonly time: number;
  readonly pose: Pose;
  /** Whether the body gets here by a teleport. */
  readonly isJump: boolean;
}

/** A client that does not step, as in a hidden tab, keeps no more than this many poses of a body. */
const maxKeyframes = 32;
/** A body that the server's budget leaves out is shown late by as long as that lasts, up to this many packets. */
const maxExtraDelay = 20;

export class Track {
  latest: Sample;
  /** The sample before the latest, unless a teleport lies between them. */
  previous: Sample | undefined;
  /** Whether the last `poseAt()` passed a teleport. */
  hasJumped = false;
  readonly #keyframes: Keyframe[];

  constructor(first: Sample) {
    this.latest = first;
    this.#keyframes = [{ time: first.tick, pose: first.pose, isJump: false }];
  }

  /** Whether the body has been shown at its latest pose. */
  get hasArrived(): boolean {
    return this.#keyframes.length === 1;
  }

  /**
   * Adds a sample. `now` is the time on the playback clock, `lastPacket` the step of the packet before this one, and
   * `interval` the number of steps between packets.
   */
  add(sample: Sample, isJump: boolean, now: number, lastPacket: number, interval: number): void {
    const keyframes = this.#keyframes;
    const { latest } = this;
    const last = keyframes[keyframes.length - 1];
    // A moving body that packets have left out will be left out as long again, and must not run out of poses meanwhile.
    const delay =
      latest.isResting || sample.isResting ? 0 : Math.min(lastPacket - latest.tick, maxExtraDelay * interval);
    const start = Math.max(last.time, now, latest.isResting ? lastPacket : -Infinity);
    if (start > last.time) keyframes.push({ time: start, pose: last.pose, isJump: false });
    // A body that is late makes that up at no more than twice its speed.
    const since = latest.isResting ? lastPacket : latest.tick;
    const leastTime = Math.min(sample.tick - since, maxExtraDelay * interval) / 2;
    keyframes.push({ time: Math.max(sample.tick + delay, start + leastTime), pose: sample.pose, isJump });
    if (keyframes.length > maxKeyframes) {
      keyframes.splice(0, keyframes.length - 1, { ...last, time: -Infinity });
      keyframes[1] = { time: sample.tick, pose: sample.pose, isJump: true };
    }
    this.previous = isJump ? undefined : { ...latest, tick: since };
    this.latest = sample;
  }

  /** Returns the pose to show at a time, perhaps in `spare`, and forgets what lies before it. */
  poseAt(time: number, spare: Pose): Pose {
    const keyframes = this.#keyframes;
    this.hasJumped = false;
    while (keyframes.length > 1 && keyframes[1].time <= time) {
      keyframes.shift();
      this.hasJumped ||= keyframes[0].isJump;
    }
    const [from, to] = keyframes;
    if (!to || to.isJump || time <= from.time) return from.pose;
    return blend(from.pose, to.pose, (time - from.time) / (to.time - from.time), spare);
  }

  /** Returns the mean velocity between the last two samples, for steps of `timestep` seconds. */
  velocity(timestep: number): number[] {
    const { latest, previous } = this;
    if (!previous || latest.isResting) return [0, 0, 0, 0, 0, 0];
    return moveBetween(previous.pose, latest.pose).map((move) => move / ((latest.tick - previous.tick) * timestep));
  }
}
