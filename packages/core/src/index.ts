// World has a `Symbol.dispose` method, and a project with an older target would not know that symbol.
/// <reference lib="esnext.disposable" preserve="true" />

export type { Body } from './bodies/body.ts';
export type { Axes, BodyOptions, BodyType, MassProperties } from './bodies/body-options.ts';
export type { Collider } from './bodies/collider.ts';
export type { ColliderOptions, Combine, SurfaceOptions, WaterOptions } from './bodies/collider-options.ts';
export type { Contact } from './bodies/contacts.ts';
export type { Character } from './character/character.ts';
export type { CharacterOptions } from './character/options.ts';
export type { ContactEnd, SensorOverlap, WorldEvents } from './events/world-events.ts';
export type { Joint } from './joints/joint.ts';
export type {
  AxisOptions,
  CoupledLimit,
  JointAxis,
  JointOptions,
  Limits,
  Motor,
  OrientationDrive,
  Spring,
} from './joints/options.ts';
export type {
  BallJoint,
  DistanceJoint,
  DragJoint,
  GenericJoint,
  HingeJoint,
  SliderJoint,
  WeldJoint,
  WheelJoint,
} from './joints/types.ts';
export type { Hit, HitTarget, Penetration } from './queries/hits.ts';
export type { QueryOptions, ShapeQueryOptions } from './queries/options.ts';
export type { RayHits } from './queries/ray-batch.ts';
export type { SaveOptions } from './saving/capture.ts';
export type { SleepOptions, WorldOptions } from './settings/options.ts';
export { convexHull } from './shapes/hull.ts';
export { box, capsule, cone, cylinder, plane, sphere } from './shapes/primitives.ts';
export type { Shape } from './shapes/shape.ts';
export type { Snapshot } from './snapshots/snapshots.ts';
export { EngineError, type ErrorCode } from './validation/errors.ts';
export type { FloatArray, Quat, Vec3, XYZ, XYZW } from './validation/vectors.ts';
export type { EngineOptions, SuspensionOptions, VehicleOptions, WheelOptions } from './vehicle/options.ts';
export type { Vehicle } from './vehicle/vehicle.ts';
export type { Wheel } from './vehicle/wheel.ts';
export type { ExplosionOptions } from './world/explode.ts';
export { type LoadOptions, loadWorld } from './world/load-world.ts';
export type { Stats } from './world/stats.ts';
export { createWorld, type Plugin, type World, type WorldCommands } from './world/world.ts';
