import type { Body } from '../bodies/body.ts';
import type { Axes } from '../bodies/body-options.ts';
import type { Quat, Vec3 } from '../validation/vectors.ts';

/** The lower and upper limit, in metres or radians. Either may be infinite. */
export type Limits = readonly [min: number, max: number];

/**
 * A spring, in one of two forms. The first gives its frequency in `hertz`, which holds whatever mass it moves, and a
 * `dampingRatio`, whose default of 1 just prevents overshoot. The second gives its `stiffness` in N/m and its `damping`
 * in N·s/m, 0 by default. About an axis these are in N·m/rad and N·m·s/rad, and with `perMass` they are for each
 * kilogram.
 */
export type Spring =
  | { readonly hertz: number; readonly dampingRatio?: number }
  | { readonly stiffness: number; readonly damping?: number; readonly perMass?: boolean };

/**
 * A motor, which holds a `speed` in m/s or rad/s, or moves to a `target` in metres or radians. It uses no more than
 * `maxForce`, in newtons or, about an axis, in N·m. The default spring toward a target is 10 Hz with a damping ratio of
 * 2. Given both a target and a speed, the spring's damping pulls toward that speed.
 */
export type Motor =
  | { readonly speed: number; readonly maxForce: number; readonly target?: undefined; readonly spring?: Spring }
  | { readonly target: number; readonly maxForce: number; readonly speed?: number; readonly spring?: Spring };

/** A drive that turns a body toward a target rotation, as a muscle does. */
export interface OrientationDrive {
  /**
   * The target rotation from the pose at creation, none by default. Its axes are the world's at creation, and move with
   * the base.
   */
  readonly target?: Quat;
  /** The spring toward the target. The default is 10 Hz with a damping ratio of 2. */
  readonly spring?: Spring;
  /** The largest torque, in N·m. There is no limit by default. */
  readonly maxForce?: number;
}

/** The constraints that act along or about one axis. */
export interface AxisOptions {
  /** The range of motion, in metres or radians. There is no limit by default. */
  readonly limits?: Limits;
  /** A motor on the axis. The default is none. */
  readonly motor?: Motor;
  /** A spring that pulls the joint back to zero. The default is none. */
  readonly spring?: Spring;
  /** The force in newtons, or about an axis the torque in N·m, that it takes to move the joint. The default is 0. */
  readonly friction?: number;
}

/** The setting of one axis of a generic joint. */
export type JointAxis = 'free' | 'locked' | AxisOptions;

/**
 * A limit on several `linear` or several `angular` axes of a generic joint together. Two linear axes limit the distance
 * from the third axis, and three limit the distance from the anchor. Two angular axes limit the swing of the third
 * axis, and three limit the whole angle.
 */
export interface CoupledLimit {
  /** The linear axes to limit. Give either this or `angular`. */
  readonly linear?: Axes;
  /** The angular axes to limit. Give either this or `linear`. */
  readonly angular?: Axes;
  /** The range of the distance in metres, or of the angle in radians. */
  readonly limits: Limits;
  /** A spring that pushes back from beyond the limits. By default the limits are rigid. */
  readonly spring?: Spring;
}

/** The options of every joint. Anchors, in metres, and axes are given in world space, and then move with each body. */
export interface CommonJointOptions {
  /** The body that the joint holds. */
  body: Body;
  /** The body that `body` is joined to. The default is the world. */
  base?: Body;
  /** Whether the two bodies still collide with each other. The default is false. */
  collideConnected?: boolean;
  /**
   * The force at which the joint breaks, in newtons, Infinity by default. After a step in which it bears more, the
   * joint is removed and `jointBreak` is sent.
   */
  breakForce?: number;
  /** The torque at which the joint breaks, in N·m. The default is Infinity. */
  breakTorque?: number;
  /** The initial value of `Joint.userData`. */
  userData?: unknown;
}

/** The options of a ball joint, which joins two points and leaves rotation free. */
export interface BallJointOptions extends CommonJointOptions {
  /** The type of joint. */
  type: 'ball';
  /** The pivot, in world space. */
  anchor: Vec3;
  /** The axis from which swing and twist are measured. By default it points from the anchor toward the body. */
  axis?: Vec3;
  /** The largest angle by which the axis may lean, in radians from 0 to π. There is no limit by default. */
  swingLimit?: number;
  /** The range of rotation about the axis, in radians within ±π. There is no limit by default. */
  twistLimits?: Limits;
  /** A drive toward a target rotation. The default is none. */
  drive?: OrientationDrive;
  /** The torque that it takes to turn the joint, in N·m. The default is 0. */
  friction?: number;
}

/** The options of a hinge joint, which rotates about one axis. */
export interface HingeJointOptions extends CommonJointOptions, AxisOptions {
  /** The type of joint. */
  type: 'hinge';
  /** A point on the axis, in world space. */
  anchor: Vec3;
  /** The direction of the axis of rotation, in world space. */
  axis: Vec3;
}

/** The options of a slider joint, which slides along one axis without rotating. */
export interface SliderJointOptions extends CommonJointOptions, AxisOptions {
  /** The type of joint. */
  type: 'slider';
  /** A point on the axis, in world space. */
  anchor: Vec3;
  /** The direction of sliding, in world space. */
  axis: Vec3;
}

/**
 * The options of a weld joint, which holds two bodies in their present relative pose. It is rigid unless it has
 * springs.
 */
export interface WeldJointOptions extends CommonJointOptions {
  /** The type of joint. */
  type: 'weld';
  /** The point at which the bodies are joined, in world space. The default is the body's position. */
  anchor?: Vec3;
  /** A spring that lets the bodies move apart. By default their relative position is rigid. */
  linearSpring?: Spring;
  /** A spring that lets the bodies rotate. By default their relative rotation is rigid. */
  angularSpring?: Spring;
}

/**
 * The options of a distance joint, which is a rigid rod by default. With `spring` it is a spring, and with `minLength`,
 * `maxLength` or `motor` it moves freely between its limits.
 */
export interface DistanceJointOptions extends CommonJointOptions {
  /** The type of joint. */
  type: 'distance';
  /** The end that is attached to the body, in world space. */
  anchor: Vec3;
  /** The end that is attached to the base, in world space. */
  baseAnchor: Vec3;
  /** The length of the rod, or the spring's rest length, in metres. The default is the distance between the anchors. */
  length?: number;
  /** The shortest allowed length, in metres. The default is 0, unless the joint is a rod. */
  minLength?: number;
  /** The longest allowed length, in metres. The default is Infinity, unless the joint is a rod. */
  maxLength?: number;
  /** A spring that pulls toward `length`. The default is none. */
  spring?: Spring;
  /** A motor that acts as a winch or a ram, none by default. Its target is a length. */
  motor?: Motor;
  /** The force that it takes to change the length, in newtons. The default is 0. */
  friction?: number;
}

/**
 * The options of a wheel joint. `body` is the wheel, which spins about `axis`, and slides along and steers about
 * `suspensionAxis`.
 */
export interface WheelJointOptions extends CommonJointOptions {
  /** The type of joint. */
  type: 'wheel';
  /** The centre of the wheel, in world space. */
  anchor: Vec3;
  /** The direction of the axle, in world space. */
  axis: Vec3;
  /** The direction of the suspension's travel, in world space. */
  suspensionAxis: Vec3;
  /**
   * The suspension's spring. With neither this nor `limits`, which is the default, the suspension is rigid. A frequency
   * is that at which the base bounces on all of its wheels: 1 to 2 Hz for a car.
   */
  spring?: Spring;
  /** The range of the suspension's travel, in metres. There is no limit by default. */
  limits?: Limits;
  /** A motor that spins the wheel. The default is none. */
  motor?: Motor;
  /** The braking torque, in N·m. The default is 0. */
  brake?: number;
  /** The steering angle, in radians. The default is 0. */
  steering?: number;
}

/** The options of a drag joint, which pulls a point of a body toward a target such as the pointer. */
export interface DragJointOptions extends CommonJointOptions {
  /** The type of joint. */
  type: 'drag';
  /** The point of the body to pull, in world space. It is also the first target. */
  anchor: Vec3;
  /** The spring toward the target. The default is 5 Hz, or 15 Hz while it holds an orientation, critically damped. */
  spring?: Spring;
  /** The largest force, in newtons. The default is a hundred times the body's weight on Earth. */
  maxForce?: number;
}

/**
 * The options of a generic joint, which has a frame on each body and six axes, each free, locked, limited or driven.
 */
export interface GenericJointOptions extends CommonJointOptions {
  /** The type of joint. */
  type: 'generic';
  /** The origin of the body's frame, in world space. */
  anchor: Vec3;
  /** The orientation of the body's frame, in world space. By default its axes are the world's. */
  quaternion?: Quat;
  /** The origin of the base's frame, `anchor` by default. The joint is at zero where the two frames coincide. */
  baseAnchor?: Vec3;
  /** The orientation of the base's frame, along which the joint's axes lie. The default is `quaternion`. */
  baseQuaternion?: Quat;
  /** The translation along x. The default is `'free'`. */
  x?: JointAxis;
  /** The translation along y. The default is `'free'`. */
  y?: JointAxis;
  /** The translation along z. The default is `'free'`. */
  z?: JointAxis;
  /** The rotation about x. The default is `'free'`. */
  rotationX?: JointAxis;
  /** The rotation about y. The default is `'free'`. */
  rotationY?: JointAxis;
  /** The rotation about z. The default is `'free'`. */
  rotationZ?: JointAxis;
  /** Up to 12 limits that each act on several axes together. The default is none. */
  coupledLimits?: readonly CoupledLimit[];
  /** A drive whose target is the rotation of the body's frame in the base's frame. The default is none. */
  drive?: OrientationDrive;
}

/** The options of `World.addJoint()`. */
export type JointOptions =
  | BallJointOptions
  | HingeJointOptions
  | SliderJointOptions
  | WeldJointOptions
  | DistanceJointOptions
  | WheelJointOptions
  | DragJointOptions
  | GenericJointOptions;
