// The public class of each type of joint. Its settings have the same meanings as the options of the same names.

import type { Body } from '../bodies/body.ts';
import { ArgumentRecord, JointCoordinate } from '../generated/abi.ts';
import { checkNumber, checkQuat, checkVec3 } from '../validation/checks.ts';
import { limits } from '../validation/limits.ts';
import { type Quat, returnVec3, type Vec3, type XYZ, type XYZW } from '../validation/vectors.ts';
import { exposeSettings, Joint, stateOfJoint } from './joint.ts';
import type { CoupledLimit, JointAxis, Limits, Motor, OrientationDrive, Spring } from './options.ts';

/** A joint that can rotate about all three axes. */
class TurningJoint<B extends Body> extends Joint<B> {
  /** The drive toward a target rotation, or undefined if there is none. */
  get drive(): OrientationDrive | undefined {
    return stateOfJoint(this).getDrive();
  }
  set drive(drive: OrientationDrive | undefined) {
    stateOfJoint(this).setDrive(drive);
  }

  /** Changes only the drive's target, and allocates nothing. */
  setDriveTarget(target: Quat): void {
    stateOfJoint(this).setTarget('Joint.setDriveTarget', target);
  }

  /** Returns the joint's present rotation, in the same terms as the drive's target. */
  getRotation<T extends XYZW = XYZW>(target?: T): T {
    return stateOfJoint(this).getRotation('Joint.getRotation', target);
  }
}

/** A ball-and-socket joint, such as a shoulder or a link of a chain. */
export class BallJoint<B extends Body = Body> extends TurningJoint<B> {
  /** The type of joint. */
  declare readonly type: 'ball';
  /** The largest angle by which the axis may lean, in radians from 0 to π, or undefined for no limit. */
  declare swingLimit: number | undefined;
  /** The range of rotation about the axis, in radians within ±π, or undefined for no limit. */
  declare twistLimits: Limits | undefined;
  /** The torque that it takes to turn the joint, in N·m. */
  declare friction: number;

  static {
    exposeSettings(BallJoint, { swingLimit: undefined, twistLimits: undefined, friction: 0 });
  }

  /** The angle by which the axis leans, in radians from 0 to π. */
  get swing(): number {
    return stateOfJoint(this).getCoordinate('Joint.swing', JointCoordinate.swing);
  }

  /** The angle of rotation about the axis, in radians. */
  get twist(): number {
    return stateOfJoint(this).getCoordinate('Joint.twist', JointCoordinate.twist);
  }
}

/** A joint with one free axis. */
class AxisJoint<B extends Body> extends Joint<B> {
  /** The range of motion in metres or radians, or undefined for no limit. */
  declare limits: Limits | undefined;
  /** The motor on the axis, or undefined if there is none. */
  declare motor: Motor | undefined;
  /** The spring that pulls the joint back to zero, or undefined if there is none. */
  declare spring: Spring | undefined;
  /** The force in newtons, or for a hinge the torque in N·m, that it takes to move the joint. */
  declare friction: number;

  static {
    exposeSettings(AxisJoint, { limits: undefined, motor: undefined, spring: undefined, friction: 0 });
  }
}

/** A joint that rotates about one axis, such as a door's hinge or a knee. */
export class HingeJoint<B extends Body = Body> extends AxisJoint<B> {
  /** The type of joint. */
  declare readonly type: 'hinge';

  /** The hinge's angle in radians. It counts whole turns, and so do the limits, the spring and the motor's target. */
  get angle(): number {
    return stateOfJoint(this).getCoordinate('Joint.angle', JointCoordinate.twist);
  }
}

/** A joint that slides along one axis, such as a drawer or a piston. */
export class SliderJoint<B extends Body = Body> extends AxisJoint<B> {
  /** The type of joint. */
  declare readonly type: 'slider';

  /** The translation along the axis, in metres. */
  get translation(): number {
    return stateOfJoint(this).getCoordinate('Joint.translation', JointCoordinate.slide);
  }
}

/** A joint that holds two bodies together as one. */
export class WeldJoint<B extends Body = Body> extends Joint<B> {
  /** The type of joint. */
  declare readonly type: 'weld';
  /** The spring on the bodies' relative position, or undefined if that is rigid. */
  declare linearSpring: Spring | undefined;
  /** The spring on the bodies' relative rotation, or undefined if that is rigid. */
  declare angularSpring: Spring | undefined;

  static {
    exposeSettings(WeldJoint, { linearSpring: undefined, angularSpring: undefined });
  }
}

/** A joint that constrains the distance between two points, such as a rod, a spring or a rope. */
export class DistanceJoint<B extends Body = Body> extends Joint<B> {
  /** The type of joint. */
  declare readonly type: 'distance';
  /** The shortest allowed length in metres, or undefined if none is set. */
  declare minLength: number | undefined;
  /** The longest allowed length in metres, or undefined if none is set. */
  declare maxLength: number | undefined;
  /** The spring that pulls toward `length`, or undefined if there is none. */
  declare spring: Spring | undefined;
  /** The motor that changes the length, or undefined if there is none. */
  declare motor: Motor | undefined;
  /** The force that it takes to change the length, in newtons. */
  declare friction: number;

  static {
    const off = undefined;
    exposeSettings(DistanceJoint, { minLength: off, maxLength: off, spring: off, motor: off, friction: 0 });
  }

  /** The length of the rod, or the spring's rest length, in metres. */
  get length(): number {
    return stateOfJoint(this).get('length') as number;
  }
  set length(length: number) {
    stateOfJoint(this).set('length', checkNumber('Joint.length', 'length', length, limits.finiteNonNegative));
  }

  /** The present distance between the anchors, in metres. */
  get distance(): number {
    return stateOfJoint(this).getCoordinate('Joint.distance', JointCoordinate.distance);
  }
}

/** A joint that holds a wheel on its suspension. */
export class WheelJoint<B extends Body = Body> extends Joint<B> {
  /** The type of joint. */
  declare readonly type: 'wheel';
  /** The suspension's spring, or undefined if there is none. */
  declare spring: Spring | undefined;
  /** The range of the suspension's travel in metres, or undefined if none is set. */
  declare limits: Limits | undefined;
  /** The motor that spins the wheel, or undefined if there is none. */
  declare motor: Motor | undefined;
  /** The braking torque, in N·m. */
  declare brake: number;
  /** The steering angle, in radians. */
  declare steering: number;

  static {
    exposeSettings(WheelJoint, { spring: undefined, limits: undefined, motor: undefined, brake: 0, steering: 0 });
  }

  /** The angle through which the wheel has spun, in radians. */
  get angle(): number {
    return stateOfJoint(this).getCoordinate('Joint.angle', JointCoordinate.twist);
  }

  /** The wheel's translation along the suspension, in metres. */
  get translation(): number {
    return stateOfJoint(this).getCoordinate('Joint.translation', JointCoordinate.slide, 1);
  }
}

/** A joint that pulls a point of a body toward a target, such as the pointer. */
export class DragJoint<B extends Body = Body> extends Joint<B> {
  /** The type of joint. */
  declare readonly type: 'drag';
  /** The spring toward the target. Undefined stands for 5 Hz, or 15 Hz while it holds an orientation. */
  declare spring: Spring | undefined;
  /** The largest force, in newtons. */
  declare maxForce: number;

  static {
    exposeSettings(DragJoint, { spring: undefined, maxForce: Infinity });
  }

  /**
   * Sets the target, in world space and in metres. With a `quaternion` the joint also holds the body at that orientation,
   * and without one it lets the body turn. If the joint has a base, the target then moves with the base.
   */
  setTarget(point: Vec3, quaternion?: Quat): void {
    const call = 'Joint.setTarget';
    const state = stateOfJoint(this);
    const { core, jointIndex, body } = state;
    const wasm = state.enter(call);
    const position = checkVec3(call, 'point', point, core.limits.coordinate);
    const rotation = quaternion === undefined ? undefined : checkQuat(call, 'quaternion', quaternion);
    if (!rotation !== !state.settings.gripRadius) state.set('gripRadius', rotation && gripRadiusOf(body), call);
    core.memory.argumentBuffer.set(position, ArgumentRecord.point);
    wasm.jointSetBaseAnchor(jointIndex);
    if (!rotation) return;
    core.memory.argumentBuffer.set(rotation, ArgumentRecord.quaternion);
    wasm.jointSetTargetInWorld(jointIndex);
  }
}

/** Returns twice the body's greatest radius of gyration, which is about the distance to its farthest point. */
function gripRadiusOf(body: Body): number {
  const { x, y, z } = body.getInertia();
  const radius = 2 * Math.sqrt(Math.max(x, y, z) / body.mass);
  // For a body of infinite mass or inertia, any radius will do.
  return radius > 0 && radius < Infinity ? radius : 1;
}

/** A joint with six axes, each of which is free, locked, limited or driven. */
export class GenericJoint<B extends Body = Body> extends TurningJoint<B> {
  /** The type of joint. */
  declare readonly type: 'generic';
  /** The setting of the translation along x. */
  declare x: JointAxis;
  /** The setting of the translation along y. */
  declare y: JointAxis;
  /** The setting of the translation along z. */
  declare z: JointAxis;
  /** The setting of the rotation about x. */
  declare rotationX: JointAxis;
  /** The setting of the rotation about y. */
  declare rotationY: JointAxis;
  /** The setting of the rotation about z. */
  declare rotationZ: JointAxis;
  /** The limits that each act on several axes together, up to 12. */
  declare coupledLimits: readonly CoupledLimit[];

  static {
    const free = 'free';
    exposeSettings(GenericJoint, { x: free, y: free, z: free, rotationX: free, rotationY: free, rotationZ: free });
    exposeSettings(GenericJoint, { coupledLimits: Object.freeze([]) });
  }

  /** Returns the translation along the three axes of the base's frame, in metres. */
  getTranslation<T extends XYZ = XYZ>(target?: T): T {
    return this.#getCoordinates('Joint.getTranslation', JointCoordinate.slide, target);
  }

  /**
   * Returns the twist about each axis of the base's frame, in radians. The axes' limits and motors act on these angles.
   */
  getAngles<T extends XYZ = XYZ>(target?: T): T {
    return this.#getCoordinates('Joint.getAngles', JointCoordinate.twist, target);
  }

  #getCoordinates<T extends XYZ>(call: string, coordinate: number, target?: T): T {
    const state = stateOfJoint(this);
    state.enter(call);
    const { argumentBuffer } = state.core.memory;
    for (let axis = 0; axis < 3; axis++)
      argumentBuffer[ArgumentRecord.vector + axis] = state.getCoordinate(call, coordinate, axis);
    return returnVec3(call, argumentBuffer, ArgumentRecord.vector, target);
  }
}

/** The class that `World.addJoint()` returns for each `type`. */
export interface JointTypes<B extends Body = Body> {
  ball: BallJoint<B>;
  hinge: HingeJoint<B>;
  slider: SliderJoint<B>;
  weld: WeldJoint<B>;
  distance: DistanceJoint<B>;
  wheel: WheelJoint<B>;
  drag: DragJoint<B>;
  generic: GenericJoint<B>;
}
