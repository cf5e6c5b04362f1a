// Reads or writes the drive targets of many joints. The result is that of the same call on each joint in turn.
import { noId } from '../generated/abi.ts';
import {
  checkQuaternions,
  checkTarget,
  chunkEnd,
  OwnerList,
  type Owners,
  packChunk,
  unpackChunk,
  valueAt,
} from '../runtime/values.ts';
import { normalizeQuat } from '../validation/checks.ts';
import { EngineError, invalid } from '../validation/errors.ts';
import type { FloatArray } from '../validation/vectors.ts';
import type { Core } from '../world/core.ts';
import { expressInFrame } from './frames.ts';
import { Joint, stateOfJoint } from './joint.ts';

const list = new OwnerList();

/** A joint may break in any step, so one that is gone is skipped and not refused. */
function ownersOf(core: Core, call: string, joints: readonly Joint[]): Owners {
  core.enter(call);
  if (!Array.isArray(joints)) throw invalid(call, 'joints', 'an array', joints);
  const { indices } = list.resize(joints.length);
  for (let i = 0; i < joints.length; i++) {
    const state = joints[i] instanceof Joint ? stateOfJoint(joints[i]) : undefined;
    if (state?.type !== 'ball' && state?.type !== 'generic') {
      throw invalid(call, `joints[${i}]`, 'a ball joint or a generic joint', state?.type ?? joints[i]);
    }
    if (state.core !== core) throw new EngineError('wrong-world', `${call}: joints[${i}] belongs to another world.`);
    indices[i] = state.isRemoved ? noId : state.jointIndex;
  }
  return list;
}

export function getDriveTargets(core: Core, call: string, joints: readonly Joint[], target?: FloatArray): FloatArray {
  const owners = ownersOf(core, call, joints);
  const result = checkTarget(call, target, owners.count, 4);
  for (let first = 0; first < owners.count; first = chunkEnd(owners, first)) {
    const count = chunkEnd(owners, first) - first;
    packChunk(core, owners, first);
    core.wasm.jointsGetTargets(count);
    const { argumentBuffer } = core.memory;
    for (let i = 0; i < count; i++)
      expressInFrame(stateOfJoint(joints[first + i]).frame, -1, argumentBuffer, valueAt(i));
    unpackChunk(core, owners, first, result, 4);
  }
  return result;
}

export function setDriveTargets(core: Core, call: string, joints: readonly Joint[], targets: ArrayLike<number>): void {
  const owners = ownersOf(core, call, joints);
  checkQuaternions(call, 'targets', targets, owners);
  for (let first = 0; first < owners.count; first = chunkEnd(owners, first)) {
    const count = chunkEnd(owners, first) - first;
    packChunk(core, owners, first, targets, 4);
    const { argumentBuffer } = core.memory;
    for (let i = 0; i < count; i++) {
      normalizeQuat(argumentBuffer, valueAt(i));
      expressInFrame(stateOfJoint(joints[first + i]).frame, 1, argumentBuffer, valueAt(i));
    }
    core.wasm.jointsSetTargets(count);
  }
}
