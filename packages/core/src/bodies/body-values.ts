// Reads or writes one quantity of many bodies. The result is that of the same call on each body in turn.
import { BodyQuantity } from '../generated/abi.ts';
import type { EngineInstance } from '../runtime/instance.ts';
import {
  checkQuaternions,
  checkTarget,
  checkVectors,
  chunkEnd,
  type Owners,
  packChunk,
  unpackChunk,
  valueAt,
} from '../runtime/values.ts';
import { normalizeQuat } from '../validation/checks.ts';
import { limits, type Range } from '../validation/limits.ts';
import type { FloatArray } from '../validation/vectors.ts';

const widthOf = (quantity: number): number => (quantity === BodyQuantity.quaternion ? 4 : 3);

function rangeOf(core: EngineInstance, quantity: number): Range {
  if (quantity === BodyQuantity.position) return core.limits.coordinate;
  if (quantity === BodyQuantity.velocity) return core.limits.speed;
  if (quantity === BodyQuantity.angularVelocity) return limits.angularSpeed;
  return quantity === BodyQuantity.force || quantity === BodyQuantity.impulse ? core.limits.force : core.limits.torque;
}

/** Returns the positions, quaternions or velocities of live bodies. `quantity` is a `BodyQuantity`. */
export function readBodies(
  core: EngineInstance,
  call: string,
  quantity: number,
  bodies: Owners,
  target?: FloatArray,
): FloatArray {
  const width = widthOf(quantity);
  const result = checkTarget(call, target, bodies.count, width);
  for (let first = 0; first < bodies.count; first = chunkEnd(bodies, first)) {
    packChunk(core, bodies, first);
    core.wasm.bodiesRead(chunkEnd(bodies, first) - first, quantity);
    unpackChunk(core, bodies, first, result, width);
  }
  return result;
}

/** Sets or applies a `BodyQuantity` of live bodies. If any value is refused, no body changes. */
export function writeBodies(
  core: EngineInstance,
  call: string,
  quantity: number,
  bodies: Owners,
  name: string,
  values: ArrayLike<number>,
): void {
  const width = widthOf(quantity);
  if (width === 4) checkQuaternions(call, name, values, bodies);
  else checkVectors(call, name, values, bodies, rangeOf(core, quantity));
  for (let first = 0; first < bodies.count; first = chunkEnd(bodies, first)) {
    const count = chunkEnd(bodies, first) - first;
    packChunk(core, bodies, first, values, width);
    if (width === 4) for (let i = 0; i < count; i++) normalizeQuat(core.memory.argumentBuffer, valueAt(i));
    core.wasm.bodiesWrite(count, quantity);
  }
}
