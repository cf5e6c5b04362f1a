// A client's inputs, on their way to the server's steps. Each step takes exactly one, so a client gains nothing by
// sending faster.
//
// The queue is its own jitter buffer. When an input is late, the step repeats the one before and the queue stays a
// step longer from then on. When it has been longer than it needed to be for a while, inputs are merged.
import type { ControlScheme, InputValues } from '../shared/controls.ts';
import { type InputPacket, stepsPerInputPacket } from '../wire/input-packet.ts';

/** The number of inputs to keep in hand, which covers one lost packet and some jitter. */
const margin = 3;
/** The queue is shortened by what it never needed in this many seconds. */
const trimSeconds = 2;
/** It is also shortened at once if it holds more than this many seconds. */
const maxSeconds = 0.5;
/** A client that has sent no input for this many seconds, as a hidden tab does, lets go of its controls. */
const patienceSeconds = 0.25;

export class InputQueue {
  /** The client's step whose input was taken last, or 0. */
  tick = 0;

  readonly #scheme: ControlScheme;
  readonly #timestep: number;
  readonly #waiting = new Map<number, InputValues>();
  #newestTick = 0;
  #last: InputValues;
  /** The number of steps still to wait, after the first input or a long silence. */
  #pause = 0;
  #starvedSteps = Infinity;
  #leastLength = Infinity;
  #stepsSinceTrim = 0;

  constructor(scheme: ControlScheme, timestep: number) {
    this.#scheme = scheme;
    this.#timestep = timestep;
    this.#last = scheme.neutral;
  }

  add({ lastTick, inputs }: InputPacket): void {
    if (inputs.length === 0 || lastTick <= this.#newestTick) return;
    const isAfterSilence = this.#starvedSteps * this.#timestep > patienceSeconds && this.#newestTick === this.tick;
    for (const [i, values] of inputs.entries()) {
      const tick = lastTick - inputs.length + 1 + i;
      if (tick > this.#newestTick) this.#waiting.set(tick, values);
    }
    this.#newestTick = lastTick;
    const length = lastTick - this.tick;
    if (isAfterSilence) {
      this.#pause = margin;
      // The inputs that the packet repeats are too old, and would delay all that follow until the next trim.
      if (length > stepsPerInputPacket) this.#skipTo(lastTick - stepsPerInputPacket);
    } else if (length > 2 * margin + maxSeconds / this.#timestep) {
      this.#skipTo(lastTick - margin);
    }
  }

  /** Returns the input for a step. */
  take(): InputValues {
    if (this.#pause > 0) {
      this.#pause--;
      return this.#scheme.neutral;
    }
    const length = this.#newestTick - this.tick;
    this.#leastLength = Math.min(this.#leastLength, length);
    if (++this.#stepsSinceTrim * this.#timestep >= trimSeconds) {
      // One input more than the margin is left alone, or jitter would have the queue grow and shrink by turns.
      if (this.#leastLength > margin + 1) this.#skipTo(this.tick + this.#leastLength - margin);
      this.#leastLength = Infinity;
      this.#stepsSinceTrim = 0;
    }

    if (length === 0) {
      if (++this.#starvedSteps * this.#timestep > patienceSeconds) this.#last = this.#scheme.neutral;
    } else {
      this.#starvedSteps = 0;
      this.#last = this.#waiting.get(++this.tick) ?? this.#last;
      this.#waiting.delete(this.tick);
    }
    return this.#last;
  }

  /** Drops the inputs up to `lastTick`. A button that was down in any of them is down in the next. */
  #skipTo(lastTick: number): void {
    const next = [...(this.#waiting.get(lastTick + 1) ?? this.#last)];
    for (const [tick, values] of this.#waiting) {
      if (tick > lastTick) continue;
      for (const [i, { isButton }] of this.#scheme.fields.entries()) if (isButton) next[i] ||= values[i];
      this.#waiting.delete(tick);
    }
    this.#waiting.set(lastTick + 1, next);
    this.tick = lastTick;
    this.#leastLength = 0;
  }
}
