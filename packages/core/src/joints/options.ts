import type { Body } from '../body.ts';
import type { Axes } from '../body-spec.ts';
import type { Quat, Vec3 } from '../vectors.ts';

/** The least and the most, in metres or radians. Either may be infinite. */
export type Limits = readonly [min: number, max: number];

/**
 * By its frequency, which holds whatever the mass that it moves; a `dampingRatio` of 1, the default, just stops it from
 * overshooting. Or in N/m and N·s/m (about an axis, N·m/rad and N·m·s/rad), or for each kilogram with `perMass`.
 */
export type Spring =
  | { readonly hertz: number; readonly dampingRatio?: number }
  | { readonly stiffness: number; readonly damping?: number; readonly perMass?: boolean };

/**
 * Keeps a `speed`, in m/s or rad/s, or goes to a `target`, with no more than `maxForce`: N, or N·m about an axis. The
 * default spring toward a target is 10 Hz with a damping ratio of 2. With both, the spring's damping pulls toward `speed`.
 */
export type Motor =
  | { readonly speed: number; readonly maxForce: number; readonly target?: undefined; readonly spring?: Spring }
  | { readonly target: number; readonly maxForce: number; readonly speed?: number; readonly spring?: Spring };

/** Turns a body toward a rotation, as a muscle does. */
export interface OrientationDrive {
  /** The turn from the pose at creation, about the world's axes as the base then saw them. None by default. */
  readonly target?: Quat;
  /** 10 Hz with a damping ratio of 2 by default. */
  readonly spring?: Spring;
  /** In N·m. No limit by default. */
  readonly maxForce?: number;
}

/** What acts along or about one axis. */
export interface AxisOptions {
  readonly limits?: Limits;
  readonly motor?: Motor;
  /** Pulls back to zero. */
  readonly spring?: Spring;
  /** The force, or about an axis the torque, that it takes to move the joint. 0 by default. */
  readonly friction?: number;
}

/** An axis of a generic joint. */
export type JointAxis = 'free' | 'locked' | AxisOptions;

/**
 * Limits a generic joint on `linear` or on `angular` axes together. Two linear axes limit the distance from the third,
 * and three the distance from the anchor. Two angular axes limit the swing of the third, and three the whole angle.
 */
export interface CoupledLimit {
  readonly linear?: Axes;
  readonly angular?: Axes;
  readonly limits: Limits;
  /** Pushes back from beyond the limits, which are rigid without it. */
  readonly spring?: Spring;
}

/** What every joint takes. Anchors and axes are given in the world, and kept in each body's frame. */
export interface CommonJointOptions {
  body: Body;
  /** The world by default. */
  base?: Body;
  /** Whether the two bodies still collide with each other. False by default. */
  collideConnected?: boolean;
  /** The joint is removed after a step in which it bears more than this, in N, and `jointBreak` is sent. */
  breakForce?: number;
  /** Likewise, in N·m. */
  breakTorque?: number;
  userData?: unknown;
}

/** Joins two points, and leaves turning free. */
export interface BallJointOptions extends CommonJointOptions {
  type: 'ball';
  anchor: Vec3;
  /** What swing and twist are measured from. By default, from the anchor toward the body. */
  axis?: Vec3;
  /** The most that the axis may lean, from 0 to π. */
  swingLimit?: number;
  /** About the axis, within ±π. */
  twistLimits?: Limits;
  drive?: OrientationDrive;
  /** The torque that it takes to turn the joint, in N·m. 0 by default. */
  friction?: number;
}

/** Turns about one axis. */
export interface HingeJointOptions extends CommonJointOptions, AxisOptions {
  type: 'hinge';
  anchor: Vec3;
  axis: Vec3;
}

/** Slides along one axis, without turning. */
export interface SliderJointOptions extends CommonJointOptions, AxisOptions {
  type: 'slider';
  anchor: Vec3;
  axis: Vec3;
}

/** Holds two bodies as they are: rigidly, but for a spring that is given. */
export interface WeldJointOptions extends CommonJointOptions {
  type: 'weld';
  /** The body's position by default. */
  anchor?: Vec3;
  linearSpring?: Spring;
  angularSpring?: Spring;
}

/** A rod. With `spring` it is a spring, and with `minLength`, `maxLength` or `motor` it is free between its limits. */
export interface DistanceJointOptions extends CommonJointOptions {
  type: 'distance';
  anchor: Vec3;
  baseAnchor: Vec3;
  /** Of the rod, or of the spring at rest. By default, the distance between the anchors. */
  length?: number;
  minLength?: number;
  maxLength?: number;
  spring?: Spring;
  /** A winch or a ram. Its target is a length. */
  motor?: Motor;
  /** In N. 0 by default. */
  friction?: number;
}

/** `body` is a wheel that spins about `axis`, and slides along and steers about `suspensionAxis`. */
export interface WheelJointOptions extends CommonJointOptions {
  type: 'wheel';
  anchor: Vec3;
  axis: Vec3;
  suspensionAxis: Vec3;
  /**
   * Of the suspension, which is rigid with neither this nor `limits`. A frequency is that at which the base bounces on
   * all of its wheels: 1 to 2 Hz for a car.
   */
  spring?: Spring;
  /** Of the suspension. */
  limits?: Limits;
  /** Of the spin. */
  motor?: Motor;
  /** The torque against spinning, in N·m. 0 by default. */
  brake?: number;
  /** In radians. 0 by default. */
  steering?: number;
}

/** Pulls a point of a body toward a target, such as the pointer. */
export interface DragJointOptions extends CommonJointOptions {
  type: 'drag';
  anchor: Vec3;
  /** 5 Hz with a damping ratio of 1 by default. */
  spring?: Spring;
  /** In N. By default, a hundred times the body's weight on Earth. */
  maxForce?: number;
}

/** A frame on each body, and six axes that are each free (the default), locked, limited or driven. */
export interface GenericJointOptions extends CommonJointOptions {
  type: 'generic';
  anchor: Vec3;
  /** Of the frame. The world's axes by default. */
  quaternion?: Quat;
  /** The base's frame, along which the axes lie, if it is not the body's. The joint is at zero where the two agree. */
  baseAnchor?: Vec3;
  baseQuaternion?: Quat;
  x?: JointAxis;
  y?: JointAxis;
  z?: JointAxis;
  rotationX?: JointAxis;
  rotationY?: JointAxis;
  rotationZ?: JointAxis;
  /** Up to 12. */
  coupledLimits?: readonly CoupledLimit[];
  /** Its target is the rotation of the body's frame in the base's. */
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
