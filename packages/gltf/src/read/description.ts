// What a file says of a node's physics, checked, with its defaults filled in, and the same whichever extension said it.
import type { BodyType, ColliderOptions } from '@engine/core';
import type { Quaternion, Vector3 } from 'three';
import type { ModelNode } from '../model.ts';

export type Geometry =
  | { type: 'sphere'; radius: number }
  | { type: 'box'; size: Vector3 }
  /** A capsule's height is that between the centres of its ends. */
  | { type: 'capsule' | 'cylinder'; height: number; radiusBottom: number; radiusTop: number }
  /** A size may be Infinity. */
  | { type: 'plane'; sizeX: number; sizeZ: number; doubleSided: boolean }
  /** What a node and those below it draw, or one of the file's meshes by its index. */
  | { type: 'mesh'; source: ModelNode | number; isHull: boolean };

export type Material = Pick<ColliderOptions, 'friction' | 'restitution' | 'frictionCombine' | 'restitutionCombine'>;
export type Filter = Pick<ColliderOptions, 'groups' | 'collidesWith' | 'ignores'>;

/** A collider or a trigger. */
export interface Volume {
  geometry: Geometry;
  material: Material;
  filter: Filter;
  sensor: boolean;
}

/** In the node's space. What is undefined comes from the colliders. */
export interface Motion {
  type: BodyType;
  mass?: number;
  centerOfMass?: Vector3;
  inertia?: Vector3;
  inertiaRotation?: Quaternion;
  velocity?: Vector3;
  angularVelocity?: Vector3;
  gravityScale?: number;
}

export interface Limit {
  isAngular: boolean;
  axes: number[];
  min: number;
  max: number;
  /** Undefined for a hard limit. */
  stiffness: number | undefined;
  damping: number;
}

export interface Drive {
  isAngular: boolean;
  axis: number;
  perMass: boolean;
  maxForce: number;
  target: number;
  speed: number;
  stiffness: number;
  damping: number;
}

/** Limits and drives measure the connected node in the frame of the joint's own. */
export interface Link {
  connectedNode: ModelNode;
  limits: Limit[];
  /** At most one for each axis. */
  drives: Drive[];
  enableCollision: boolean;
}

export interface Description {
  motion?: Motion;
  volumes: Volume[];
  /** The nodes whose triggers make one with this node's. */
  members?: ModelNode[];
  link?: Link;
}

export type Descriptions = ReadonlyMap<ModelNode, Description>;
