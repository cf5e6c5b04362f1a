import { stateOf } from '../bodies/body.ts';
import { ArgumentRecord, JointFramesRecord, JointRecord, noId } from '../generated/abi.ts';
import type { EngineInstance } from '../runtime/instance.ts';
import type { SnapshotParticipant } from '../snapshots/participant.ts';
import { checkChoice, checkCount, checkObject, checkOptions } from '../validation/checks.ts';
import { EngineError, outOfMemory } from '../validation/errors.ts';
import { limits } from '../validation/limits.ts';
import type { Core } from '../world/core.ts';
import { distanceBetween, type Frames, framesOf } from './frames.ts';
import { type Joint, stateOfJoint } from './joint.ts';
import { kinds } from './kinds.ts';
import type { JointOptions } from './options.ts';
import { type JointSettings, withChanges } from './settings.ts';
import { JointState, targetOf, writeJoint } from './state.ts';
import {
  BallJoint,
  DistanceJoint,
  DragJoint,
  GenericJoint,
  HingeJoint,
  SliderJoint,
  WeldJoint,
  WheelJoint,
} from './types.ts';

export const jointClasses = {
  ball: BallJoint,
  hinge: HingeJoint,
  slider: SliderJoint,
  weld: WeldJoint,
  distance: DistanceJoint,
  wheel: WheelJoint,
  drag: DragJoint,
  generic: GenericJoint,
};

/**
 * A drag joint's default strength in m/s². It is enough to throw a body about, and too little to drag it through a
 * wall.
 */
const dragAcceleration = 981;

/** Returns a new joint's settings, including the defaults that depend on its bodies. */
function settingsOf(core: EngineInstance, call: string, options: JointOptions, frames: Frames): JointSettings {
  const settings = withChanges(call, {}, options, kinds[options.type].settings);
  if (options.type === 'distance') {
    return { ...settings, length: settings.length ?? distanceBetween(frames.anchor, frames.baseAnchor) };
  }
  if (options.type !== 'drag') return settings;
  return { ...settings, maxForce: settings.maxForce ?? options.body.mass * dragAcceleration * core.unitsPerMetre };
}

interface SavedJoints {
  readonly lastId: number;
  /** Both arrays are indexed by jointIndex. */
  readonly objects: readonly (Joint | undefined)[];
  readonly settings: readonly (JointSettings | undefined)[];
}

/** Creates and removes joints, and maps each jointIndex to its object. */
export class Joints implements SnapshotParticipant<SavedJoints> {
  readonly #core: Core;
  /** The objects, by jointIndex. A joint that the engine has removed may stay here until its index is reused. */
  #objects: (Joint | undefined)[] = [];
  #lastId = 0;

  constructor(core: Core) {
    this.#core = core;
  }

  add(call: string, options: JointOptions): Joint {
    const core = this.#core;
    const wasm = core.enter(call);
    checkObject(call, 'options', options);
    const type = checkChoice(call, 'type', options.type, kinds);
    checkOptions(call, `the options of a ${type} joint`, options, kinds[type].keys);
    const body = stateOf(core, call, 'body', options.body);
    const base = options.base === undefined ? undefined : stateOf(core, call, 'base', options.base);
    body.enter(call);
    base?.enter(call);
    if (body === base) {
      throw new EngineError('invalid-argument', `${call}: body and base must differ, but both are body ${body.id}.`);
    }
    checkCount(call, 'joints', wasm.jointCount() + 1, limits.joints);
    const frames = framesOf(core, call, options);
    const settings = settingsOf(core, call, options, frames);
    const target = 'drive' in options ? targetOf(call, options.drive) : undefined;

    writeJoint(core, type, settings);
    for (const key of ['anchor', 'baseAnchor', 'quaternion', 'baseQuaternion', 'translationFrame'] as const) {
      core.memory.argumentBuffer.set(frames[key], ArgumentRecord.bulk + JointRecord.frames + JointFramesRecord[key]);
    }
    const jointIndex = wasm.jointAdd(base?.bodyIndex ?? noId, body.bodyIndex);
    if (jointIndex === noId) throw outOfMemory(call);
    const state = new JointState(core, jointIndex, ++this.#lastId, options, settings, frames.baseQuaternion);
    const joint = new jointClasses[type](state);
    joint.userData = options.userData;
    this.#objects[jointIndex] = state.joint = joint;
    if (target) state.setTarget(call, target);
    return joint;
  }

  remove(jointIndex: number): void {
    this.#core.wasm.jointRemove(jointIndex);
    this.#objects[jointIndex] = undefined;
  }

  /** Returns the joint that has this index, or that last had it. */
  at(jointIndex: number): Joint {
    return this.#objects[jointIndex] as Joint;
  }

  /** Returns all the live joints, oldest first. */
  list(): Joint[] {
    return this.#objects.filter((joint): joint is Joint => joint?.isRemoved === false).sort((a, b) => a.id - b.id);
  }

  /** Returns the joints of a body, oldest first. */
  of(bodyIndex: number): Joint[] {
    const { wasm } = this.#core;
    const joints: Joint[] = [];
    for (let edge = wasm.jointFirstEdge(bodyIndex); edge !== noId; edge = wasm.jointNextEdge(edge))
      joints.push(this.at(edge >> 1));
    return joints.reverse();
  }

  save(): SavedJoints {
    return {
      lastId: this.#lastId,
      objects: [...this.#objects],
      settings: this.#objects.map((joint) => joint && stateOfJoint(joint).settings),
    };
  }

  restore({ lastId, objects, settings }: SavedJoints): void {
    this.#lastId = lastId;
    this.#objects = [...objects];
    for (let jointIndex = 0; jointIndex < objects.length; jointIndex++) {
      const joint = objects[jointIndex];
      if (joint) stateOfJoint(joint).settings = settings[jointIndex] as JointSettings;
    }
  }

  clear(): void {
    this.#objects = [];
  }
}
