import type { Quat, Vec3 } from '../validation/vectors.ts';
import type { ColliderOptions } from './collider-options.ts';

/** Forces move a dynamic body. A kinematic body moves only as it is told to, and a static body stays in place. */
export type BodyType = 'dynamic' | 'static' | 'kinematic';

/** A subset of the world's axes. */
export type Axes = '' | 'x' | 'y' | 'z' | 'xy' | 'xz' | 'yz' | 'xyz';

/** A body's mass properties. Any that is left out is computed from the colliders. */
export interface MassProperties {
  /** The mass in kg, from 1e-9 to 1e15, or Infinity. It stays the same when the body is scaled. */
  mass?: number;
  /** The centre of mass in metres, in the body's frame and before its scale. */
  centerOfMass?: Vec3;
  /** The principal moments of inertia about the centre of mass, in kg·m². Each may be Infinity. */
  inertia?: Vec3;
  /**
   * The rotation from the principal axes of inertia to the body's frame. It needs `inertia`, and is none by default.
   */
  inertiaRotation?: Quat;
}

/**
 * The options of `World.addBody()`. A body has one collider given inline, or several in `colliders`. The inline
 * material, `sensor` and layer options are also the defaults for each of `colliders`.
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
  /** The angular velocity about the world's axes in rad/s, up to 500. The default is zero. */
  angularVelocity?: Vec3;
  /** The body's colliders, in addition to any inline `shape`. A body may have up to 100,000. */
  colliders?: readonly ColliderOptions[];
  /** The rate at which the velocity decays, in 1/s. The default is 0. */
  linearDamping?: number;
  /** The rate at which the angular velocity decays, in 1/s. The default is 0. */
  angularDamping?: number;
  /** The factor on the world's gravity for this body. The default is 1. */
  gravityScale?: number;
  /**
   * The world axes along which the body cannot move, none by default. `lockPosition: 'z'` with `lockRotation: 'xy'`
   * makes a 2D body.
   */
  lockPosition?: Axes;
  /** The world axes about which the body cannot rotate, none by default. */
  lockRotation?: Axes;
  /** Whether the body may fall asleep when it comes to rest. The default is true. */
  canSleep?: boolean;
  /** Whether the body starts asleep, and therefore at rest. The default is false. */
  asleep?: boolean;
  /**
   * Whether the body's path is checked for tunnelling after every step, false by default. It is seldom needed, since
   * every fast body is caught without it.
   */
  bullet?: boolean;
  /** Whether the body moves, collides and shows up in queries. The default is true. */
  enabled?: boolean;
  /** The initial value of `Body.userData`. */
  userData?: unknown;
}
