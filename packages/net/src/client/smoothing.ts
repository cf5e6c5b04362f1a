// Hides corrections. When a body is put somewhere else, it goes on being drawn where it was, and the difference dies
// away as a critically damped spring does. That starts from rest, so the drawn velocity does not jump either. The
// simulation never sees these offsets.
import type { Core, WorldObserver } from '@engine/core/internal';
import { readPose, setDrawnOffset } from '../shared/body-access.ts';
import { moveBetween, moved, type Pose } from '../shared/pose.ts';

/** The spring's rate in 1/s. A third of a percent of an offset is left after half a second. */
const rate = 16;
/** An offset ends once it is below this, in metres and radians. */
const leastOffset = 2e-5;
const identity: Pose = [0, 0, 0, 0, 0, 0, 1];

interface Offset {
  /** A translation and a rotation vector, and their rates of change. */
  move: number[];
  readonly velocity: number[];
}

export class Smoothing {
  readonly #core: Core;
  readonly #offsets = new Map<number, Offset>();

  readonly #observer: WorldObserver = {
    beforeUpdate: (deltaSeconds) => this.#decay(deltaSeconds),
    beforeStep: (stepsLeft) => {
      if (stepsLeft === 0) this.#decay(this.#core.stepper.timestep);
    },
    beforeBodyRemoved: (bodyIndex) => this.end(bodyIndex),
  };

  constructor(core: Core) {
    this.#core = core;
    core.observers.push(this.#observer);
  }

  /** Keeps a body drawn where it was, after it has been put somewhere else than `before`. */
  hide(bodyIndex: number, before: Pose): void {
    const offset = this.#offsets.get(bodyIndex) ?? { move: [0, 0, 0, 0, 0, 0], velocity: [0, 0, 0, 0, 0, 0] };
    offset.move = moveBetween(readPose(this.#core, bodyIndex), moved(before, offset.move));
    this.#offsets.set(bodyIndex, offset);
    setDrawnOffset(this.#core, bodyIndex, moved(identity, offset.move));
  }

  /** Has a body drawn where it is. */
  end(bodyIndex: number): void {
    if (!this.#offsets.delete(bodyIndex)) return;
    setDrawnOffset(this.#core, bodyIndex, identity);
    this.#core.wasm.leadsFade(0);
  }

  dispose(): void {
    const { observers } = this.#core;
    for (const bodyIndex of this.#offsets.keys()) this.end(bodyIndex);
    if (observers.includes(this.#observer)) observers.splice(observers.indexOf(this.#observer), 1);
  }

  // x(t) = (x + (v + rate x) t) exp(-rate t)
  #decay(deltaSeconds: number): void {
    // A pause of any length leaves nothing, and the bound keeps the products finite.
    const seconds = Math.min(deltaSeconds, 10);
    const decay = Math.exp(-rate * seconds);
    for (const [bodyIndex, { move, velocity }] of this.#offsets) {
      let size = 0;
      for (let i = 0; i < move.length; i++) {
        const drift = (velocity[i] + rate * move[i]) * seconds;
        move[i] = (move[i] + drift) * decay;
        velocity[i] = (velocity[i] - rate * drift) * decay;
        size = Math.max(size, Math.abs(move[i]), Math.abs(velocity[i]) / rate);
      }
      if (size < leastOffset) this.end(bodyIndex);
      else setDrawnOffset(this.#core, bodyIndex, moved(identity, move));
    }
  }
}
