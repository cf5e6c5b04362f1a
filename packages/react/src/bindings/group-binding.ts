import { Group } from 'three';
import { worldMatrixOf } from '../props/placement.ts';
import { Binding } from '../stage/binding.ts';
import type { Stage } from '../stage/stage.ts';
import { componentGroups } from '../stage/survey.ts';

/** Parents have stopped growing once a whole frame changes their volume by less than this fraction. */
const settledGrowth = 1e-4;

/** The binding of a component that has bodies, and puts a group of its own into the scene. */
export abstract class GroupBinding<Value> extends Binding<Value> {
  readonly group = new Group();
  /** The parents' scale of volume, and the frame in which it was read, from when it is zero until it has settled. */
  #growth: { volume: number; frame: number } | undefined;

  constructor(call: string, stage: Stage) {
    super(call, stage, stage.owners);
    componentGroups.add(this.group);
  }

  override apply(): void {
    if (this.value === undefined && this.isShown && this.#isPoppingIn()) {
      this.stage.waiting.add(this);
      return;
    }
    this.stage.waiting.delete(this);
    super.apply();
  }

  /** Nothing can be made under a scale of zero, and a body that was made while the scale grew would stay too small. */
  #isPoppingIn(): boolean {
    const volume = worldMatrixOf(this.group.parent).determinant();
    const last = this.#growth;
    if (!last && volume !== 0) return false;
    const { frame } = this.stage;
    if (!last || Math.abs(volume - last.volume) >= settledGrowth * Math.abs(volume)) this.#growth = { volume, frame };
    // A reading may come at any point of a frame, so it takes two counts for a whole frame to have passed.
    else if (frame >= last.frame + 2) this.#growth = undefined;
    if (!this.#growth) return false;
    if (volume !== 0) this.stage.markChanged();
    return true;
  }
}
