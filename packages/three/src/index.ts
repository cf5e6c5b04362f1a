export * from '@engine/core';
export { PhysicsHelper } from './debug/physics-helper.ts';
export type { ObjectOptions } from './fitting/object-options.ts';
export type { Fit } from './fitting/shape-fitter.ts';
export { InstancedProp } from './instancing/instanced-prop.ts';
export type { Instances, SpawnOptions } from './instancing/instances.ts';
export type { SceneCharacterOptions as CharacterOptions } from './objects/add-character.ts';
export type { RefitOptions } from './objects/refit.ts';
export type { SceneBody as Body } from './objects/scene-body.ts';
export type { Ragdoll } from './ragdoll/ragdoll.ts';
export type { MissingObject, SceneLoadOptions as LoadOptions } from './saving/attach.ts';
export type { SceneSaveOptions as SaveOptions } from './saving/describe.ts';
export type { MeshSelection } from './scene/scene-graph.ts';
export type {
  SceneVehicleOptions as VehicleOptions,
  SceneWheelOptions as WheelOptions,
} from './vehicle/add-vehicle.ts';
export { addRagdoll, type RagdollOptions, ragdollsOf } from './world/add-ragdoll.ts';
export {
  createWorld,
  loadWorld,
  type SceneCommands,
  type SceneHit as Hit,
  type SceneWorld,
} from './world/scene-world.ts';
