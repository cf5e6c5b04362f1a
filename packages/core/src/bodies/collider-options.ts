import type { Shape } from '../shapes/shape.ts';
import type { Quat, Vec3 } from '../validation/vectors.ts';

/**
 * The rule that combines the friction or restitution of two colliders. If the colliders have different rules, the
 * earlier one in this list wins. If only one collider has a rule, that rule is used.
 */
export type Combine = 'average' | 'min' | 'max' | 'multiply' | 'geometric-mean';

/** The liquid in a collider of water. */
export interface WaterOptions {
  /** The density in kg/m³, or in kg per cubic unit under `unitsPerMetre`. The default is 1000 kg/m³. */
  density?: number;
  /** A factor on the drag, from 0 for none. With the default of 1, a dropped crate bobs a few times. */
  drag?: number;
  /** The velocity of the current in m/s, in the collider's frame. The default is zero. */
  flow?: Vec3;
}

/** The material of the triangles or cells that have one surface index. */
export interface SurfaceOptions {
  /** The Coulomb friction coefficient. The default is the collider's. */
  friction?: number;
  /** The restitution. The default is the collider's. */
  restitution?: number;
  /** Any value of yours, such as the sound of a footstep. */
  userData?: unknown;
}

/** The options of a collider: its shape, its pose on the body, its material and its layers. */
export interface ColliderOptions {
  /** The collider's shape, such as `box(1, 1, 1)`. */
  shape: Shape;
  /** The offset from the body's origin in metres, in the body's frame and before its scale. The default is zero. */
  offset?: Vec3;
  /** The rotation in the body's frame. The default is no rotation. */
  rotation?: Quat;
  /** The scale along the shape's own axes, 1 by default. A negative scale mirrors the shape. */
  scale?: number | Vec3;
  /** The density in kg/m³, or in kg per cubic unit under `unitsPerMetre`. The default is that of water, 1000 kg/m³. */
  density?: number;
  /** The Coulomb friction coefficient, from 0 up. The default is 0.5. */
  friction?: number;
  /** The restitution, from 0 for no bounce to 1 for a bounce that loses no energy. The default is 0. */
  restitution?: number;
  /**
   * The torque that resists rolling, divided by the normal force and the radius. The default is 0.01 for spheres and
   * cylinders, 0.03 for capsules and cones, and 0 for other shapes.
   */
  rollingResistance?: number;
  /** The rule that combines the friction of two colliders. If neither has one, the geometric mean is used. */
  frictionCombine?: Combine;
  /** The rule that combines the restitution of two colliders. If neither has one, the maximum is used. */
  restitutionCombine?: Combine;
  /** Whether the collider is a sensor, which reports the bodies that enter it and blocks none. The default is false. */
  sensor?: boolean;
  /**
   * The velocity of the surface in m/s, in the collider's frame, which makes it a conveyor. Friction carries what
   * touches it, and the collider stays where it is. The default is zero.
   */
  surfaceVelocity?: Vec3;
  /**
   * A direction in the collider's frame, which makes it a one-way platform. It blocks only what comes from the side that
   * this points to. By default a collider blocks from every side.
   */
  oneWay?: Vec3;
  /**
   * Fills the collider with water, which floats and drags the dynamic bodies in it. Water blocks nothing, and is a
   * sensor to events and queries. Its shape must be convex or a plane.
   */
  water?: WaterOptions;
  /**
   * A material for each of the `surfaceIndices` of a mesh or a heightfield. An index that has no entry here has the
   * collider's own material.
   */
  surfaces?: readonly SurfaceOptions[];
  /**
   * The layers that the collider is in, `['default']` by default. A world has up to 64, each created by its first use.
   */
  groups?: readonly string[];
  /**
   * The layers that the collider collides with, all by default. Two colliders collide if each lists a layer that the
   * other is in.
   */
  collidesWith?: readonly string[];
  /**
   * The layers to take out of `collidesWith`, none by default. Without `collidesWith`, the collider collides with all
   * other layers, even those that are created later.
   */
  ignores?: readonly string[];
}
