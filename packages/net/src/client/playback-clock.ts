// The server's step that a client is showing. It runs a little behind the newest packet, so that there is nearly always
// a later pose to move towards, and it changes its pace only gently.
import { clamp } from '../shared/controls.ts';

/** The mean lag behind the newest packet, in intervals between packets. It covers one loss, with jitter. */
const lagIntervals = 2.5;
/** The time constant with which the lag is averaged, and that with which its error is taken out, in seconds. */
const smoothingSeconds = 0.3;
const catchUpSeconds = 1;
const maxPaceChange = 0.25;
/** A clock that is behind by this many seconds more than it should be, as after a pause, jumps. */
const maxErrorSeconds = 0.5;

export class PlaybackClock {
  /** The server's step that is shown, with a fraction. */
  time = -Infinity;

  readonly #timestep: number;
  #error = 0;

  constructor(timestep: number) {
    this.#timestep = timestep;
  }

  /** Has the next `advance()` start anew. */
  reset(): void {
    this.time = -Infinity;
  }

  /** Advances by one step. `newest` is the step of the newest packet, and packets are `interval` steps apart. */
  advance(newest: number, interval: number): void {
    const timestep = this.#timestep;
    const wanted = newest - lagIntervals * interval;
    const error = wanted - (this.time + 1);
    if (error > interval + maxErrorSeconds / timestep) {
      this.time = wanted - interval / 2;
      this.#error = 0;
      return;
    }
    this.#error += (error - this.#error) * Math.min(timestep / smoothingSeconds, 1);
    const pace = 1 + clamp((this.#error * timestep) / catchUpSeconds, -maxPaceChange, maxPaceChange);
    this.time = Math.min(this.time + pace, newest);
  }
}
