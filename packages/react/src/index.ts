'use client';

export {
  Collider,
  type ColliderProps,
  InstancedBodies,
  type InstancedBodiesProps,
  type InstanceProps,
  RigidBody,
  type RigidBodyProps,
  Scenery,
  type SceneryProps,
} from './bodies.tsx';
export { useAfterStep, useBeforeStep, useWorld, useWorldEvent } from './hooks.ts';
export {
  Character,
  type CharacterProps,
  Joint,
  type JointProps,
  Ragdoll,
  type RagdollProps,
  Vehicle,
  type VehicleProps,
  type WheelProps,
} from './mechanisms.tsx';
export { Physics, type PhysicsProps } from './physics.tsx';
