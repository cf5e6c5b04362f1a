export * from '@engine/core';
export type { SceneCharacterOptions as CharacterOptions } from './add-character.ts';
export type { Fit } from './fit.ts';
export type { Instances, SpawnOptions } from './instances.ts';
export type { ObjectOptions } from './options.ts';
export { PhysicsHelper } from './physics-helper.ts';
export type { SceneBody, SceneBody as Body } from './scene-body.ts';
export { createWorld, type SceneHit, type SceneHit as Hit, type SceneWorld } from './scene-world.ts';
