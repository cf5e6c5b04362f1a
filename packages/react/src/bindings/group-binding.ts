import { Group } from 'three';
import { Binding } from '../stage/binding.ts';
import type { Stage } from '../stage/stage.ts';
import { componentGroups } from '../stage/survey.ts';

/** The binding of a component that has bodies, and puts a group of its own into the scene. */
export abstract class GroupBinding<Value> extends Binding<Value> {
  readonly group = new Group();

  constructor(call: string, stage: Stage) {
    super(call, stage, stage.owners);
    componentGroups.add(this.group);
  }
}
