// Turns the anchors and axes in a joint's options into a frame on each body.
import type { Body } from '../bodies/body.ts';
import type { EngineInstance } from '../runtime/instance.ts';
import { checkQuat, checkVec3, type Quadruple, type Triple } from '../validation/checks.ts';
import { invalid } from '../validation/errors.ts';
import { limits } from '../validation/limits.ts';
import { identity } from '../validation/vectors.ts';
import type { JointOptions } from './options.ts';

/** The frames of a joint at its creation, in world space. */
export interface Frames {
  readonly anchor: Triple;
  readonly baseAnchor: Triple;
  readonly quaternion: Quadruple;
  readonly baseQuaternion: Quadruple;
  /** The orientation of the axes along which the joint slides. */
  readonly translationFrame: Quadruple;
}

export const distanceBetween = (a: Triple, b: Triple): number =>
  Math.sqrt(a.reduce((sum, value, axis) => sum + (value - b[axis]) * (value - b[axis]), 0));

/** Returns a rotation that takes the x or y axis to `direction`, which must not be zero. */
function rotationFromAxis(from: 'x' | 'y', direction: Triple): Quadruple {
  const largest = Math.max(...direction.map(Math.abs));
  const [x, y, z] = direction.map((component) => component / largest);
  const length = Math.sqrt(x * x + y * y + z * z);
  const [a, b, c, w] = from === 'x' ? [0, -z, y, length + x] : [z, 0, -x, length + y];
  const size = Math.sqrt(a * a + b * b + c * c + w * w);
  return size > 0 ? [a / size, b / size, c / size, w / size] : [0, 0, 1, 0];
}

export function checkDirection(call: string, name: string, value: unknown): Triple {
  const direction = checkVec3(call, name, value, limits.finite);
  if (direction.every((component) => component === 0)) throw invalid(call, name, 'a direction, not zero', value);
  return direction;
}

function positionOf(body: Body): Triple {
  const { x, y, z } = body.getPosition();
  return [x, y, z];
}

export function framesOf(core: EngineInstance, call: string, options: JointOptions): Frames {
  const point = (name: string, value: unknown): Triple => checkVec3(call, name, value, core.limits.coordinate);
  const position = positionOf(options.body);
  const anchor = options.type === 'weld' && options.anchor === undefined ? position : point('anchor', options.anchor);
  const both = (quaternion: Quadruple, translationFrame = quaternion): Frames => ({
    anchor,
    baseAnchor: anchor,
    quaternion,
    baseQuaternion: quaternion,
    translationFrame,
  });
  const along = (axis: unknown): Quadruple => rotationFromAxis('x', checkDirection(call, 'axis', axis));

  switch (options.type) {
    case 'ball': {
      const toBody = position.map((component, i) => component - anchor[i]);
      return both(along(options.axis ?? (toBody.some(Boolean) ? toBody : [0, 1, 0])));
    }
    case 'hinge':
    case 'slider':
      return both(along(options.axis));
    case 'wheel':
      return both(
        along(options.axis),
        rotationFromAxis('y', checkDirection(call, 'suspensionAxis', options.suspensionAxis)),
      );
    case 'distance':
      return { ...both(identity), baseAnchor: point('baseAnchor', options.baseAnchor) };
    case 'generic': {
      const { quaternion = identity, baseQuaternion = quaternion, baseAnchor = anchor } = options;
      return {
        ...both(checkQuat(call, 'quaternion', quaternion), checkQuat(call, 'baseQuaternion', baseQuaternion)),
        baseAnchor: point('baseAnchor', baseAnchor),
        baseQuaternion: checkQuat(call, 'baseQuaternion', baseQuaternion),
      };
    }
    default:
      return both(identity);
  }
}

/** Expresses the quaternion at `out[at]` in the axes of `frame`, in place. A `sense` of -1 converts it back. */
export function expressInFrame(frame: Quadruple, sense: 1 | -1, out: Float64Array, at: number): void {
  const x = -sense * frame[0];
  const y = -sense * frame[1];
  const z = -sense * frame[2];
  const tx = 2 * (y * out[at + 2] - z * out[at + 1]);
  const ty = 2 * (z * out[at] - x * out[at + 2]);
  const tz = 2 * (x * out[at + 1] - y * out[at]);
  out[at] += frame[3] * tx + (y * tz - z * ty);
  out[at + 1] += frame[3] * ty + (z * tx - x * tz);
  out[at + 2] += frame[3] * tz + (x * ty - y * tx);
}
