// A body that a client simulates ahead of the server, and what it was in each of the last steps.
import { type BodyState, noId } from '@engine/core/internal';
import { type MotionState, readState } from '../shared/body-access.ts';
import { distanceBetween, moveBetween, turnBetween } from '../shared/pose.ts';
import { Dynamics } from '../wire/state-packet.ts';
import { History } from './history.ts';
import type { Replica } from './replicas.ts';

/**
 * A prediction stands if it is this near to the server's state, in metres, half radians and m/s. The avatar's state
 * comes exactly. That of any other body is a rounded pose.
 */
const avatarTolerance = { distance: 2e-4, turn: 4e-5, speed: 0.01 };
const otherTolerance = { distance: 5e-3, turn: 5e-3, speed: Infinity };

export class PredictedBody {
  readonly replica: Replica;
  readonly state: BodyState;
  readonly isAvatar: boolean;
  readonly history: History<MotionState>;
  /** The client's last step in which the avatar was moving near the body. */
  lastNear = 0;
  /** The count of teleports that the prediction has taken in. */
  jumps: number | undefined;

  constructor(replica: Replica, state: BodyState, isAvatar: boolean, historyLength: number) {
    this.replica = replica;
    this.state = state;
    this.isAvatar = isAvatar;
    this.history = new History(historyLength);
    this.jumps = isAvatar ? undefined : replica.description.jumps;
    replica.isPredicted = true;
    if (replica.description.dynamics === Dynamics.dynamic) replica.setDynamic(true);
  }

  read(): MotionState {
    return readState(this.state.core, this.state.bodyIndex, this.isAvatar);
  }

  /** Returns whether the prediction for a step was near enough to `truth`. */
  agrees(tick: number, truth: MotionState): boolean {
    const predicted = this.history.get(tick);
    // A body that was at rest when its prediction began had been so before.
    if (!predicted) return !this.isAvatar && this.replica.track.latest.isResting && this.replica.track.hasArrived;
    const { distance, turn, speed } = this.isAvatar ? avatarTolerance : otherTolerance;
    return (
      distanceBetween(predicted.pose, truth.pose) <= distance &&
      turnBetween(predicted.pose, truth.pose) <= turn &&
      predicted.velocity.every((value, i) => Math.abs(value - truth.velocity[i]) <= speed)
    );
  }

  /** Completes the avatar's state from the server. The server cannot name a character's ground, so this client does. */
  withGround(tick: number, truth: MotionState): MotionState {
    if (truth.controller[0] === noId) return truth;
    const grounds = [this.history.get(tick), this.history.get(tick - 1), this.history.get(tick + 1), this.read()];
    const ground = grounds.map((state) => state?.controller[0] ?? noId).find((bodyIndex) => bodyIndex !== noId);
    return { ...truth, controller: truth.controller.with(0, ground ?? noId) };
  }

  /**
   * Returns the best estimate of the server's state of a body other than the avatar, at the server's step `serverTick`,
   * which is the client's step `tick`.
   *
   * Poses give only a mean velocity, which lags. So the predicted velocity is kept, and is changed by as much as the
   * predicted mean was wrong.
   */
  estimate(tick: number, serverTick: number): MotionState {
    const { track } = this.replica;
    const { latest, previous } = track;
    const { timestep } = this.state.core.stepper;
    const predicted = this.history.get(tick);
    if (predicted && latest.tick !== serverTick && !latest.isResting) return predicted;

    let velocity = track.velocity(timestep);
    const steps = previous && !latest.isResting ? latest.tick - previous.tick : undefined;
    const earlier = steps === undefined ? undefined : this.history.get(tick - steps);
    if (steps && predicted && earlier) {
      const move = moveBetween(earlier.pose, predicted.pose);
      velocity = velocity.map((mean, i) => predicted.velocity[i] + mean - move[i] / (steps * timestep));
    }
    return { pose: latest.pose, velocity, isAsleep: false, controller: [] };
  }
}
