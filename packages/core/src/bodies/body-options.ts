import type { Quat, Vec3 } from '../validation/vectors.ts';
import type { ColliderOptions } from './collider-options.ts';

/**
 * How a body moves. Gravity and collisions move a dynamic body, you move a kinematic one, and a static one stays still.
 */
export type BodyType = 'dynamic' | 'static' | 'kinematic';

/** A subset of the world's axes. */
export type Axes = '' | 'x' | 'y' | 'z' | 'xy' | 'xz' | 'yz' | 'xyz';

/** A body's mass properties. Any that is left out is computed from the colliders. */
export interface MassProperties {
  /** The mass in kg, from 1e-9 to 1e15, or Infinity. It stays the same when the body is scaled. */
  mass?: number;
  /** The centre of mass in metres, in the body's local space and before its scale is applied. */
  centerOfMass?: Vec3;
  /**
   * How strongly the body resists being spun about each of its principal axes, in kg·m². Each moment may be Infinity.
   */
  inertia?: Vec3;
  /**
   * The rotation from the principal axes of inertia to the body's frame. It needs `inertia`, and is none by default.
   */
  inertiaRotation?: Quat;
}

/**
 * The options of `World.addBody()`. For one collider, give its `shape` and material here. For several, list them in
 * `colliders`. The material, `sensor` and layer options given here are also the defaults for each of `colliders`.
 */
export interface BodyOptions extends Partial<ColliderOptions>, MassProperties {
  /** The type is `'dynamic'` by default, or `'static'` for a body with a plane. */
  type?: BodyType;
  /** The position of the body's origin in metres, zero by default. Each coordinate must be within 10,000 km. */
  position?: Vec3;
  /** The body's orientation in the world. The default is no rotation. */
  quaternion?: Quat;
  /** The scale of the body's colliders and their offsets, 1 by default. A negative scale mirrors them. */
  scale?: number | Vec3;
  /** The velocity of the centre of mass in m/s, up to 10,000. The default is zero. */
  velocity?: Vec3;
  /** The angular velocity about the world's axes in rad/s, up to 100,000. The default is zero. */
  angularVelocity?: Vec3;
  /** The body's colliders, in addition to any inline `shape`. A body may have up to 100,000. */
  colliders?: readonly ColliderOptions[];
  /** How quickly the body slows down by itself, as it would from air drag, in 1/s. The default is 0. */
  linearDamping?: number;
  /** How quickly the body's spin slows down by itself, in 1/s. The default is 0. */
  angularDamping?: number;
  /** Multiplies the gravity that acts on this body. The default is 1. */
  gravityScale?: number;
  /**
   * The world axes along which the body cannot move, none by default. `lockPosition: 'z'` with `lockRotation: 'xy'`
   * makes a 2D body.
   */
  lockPosition?: Axes;
  /** The world axes about which the body cannot rotate, none by default. */
  lockRotation?: Axes;
  /** Whether the body may fall asleep when it comes to rest. A sleeping body costs no time. The default is true. */
  canSleep?: boolean;
  /** Whether the body starts asleep, and therefore at rest. The default is false. */
  asleep?: boolean;
  /**
   * Whether to check the body's path once more after every step. The default is false. You rarely need this, because
   * fast bodies do not pass through things even without it.
   */
  bullet?: boolean;
  /** Whether the body moves, collides and shows up in queries. The default is true. */
  enabled?: boolean;
  /** The initial value of `Body.userData`. */
  userData?: unknown;
}
