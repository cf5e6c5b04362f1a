import type { Character, CharacterOptions } from '@engine/core';
import { addCharacter, characterKeys, checkOptions } from '@engine/core/internal';
import { Matrix4, type Object3D, Vector3 } from 'three';
import { checkObject3D } from '../scene/object-types.ts';
import { worldMatrixOf } from '../scene/transform.ts';
import type { TransformSync } from '../sync/transform-sync.ts';
import type { ObjectTarget } from './object-target.ts';
import type { SceneBody } from './scene-body.ts';

/** The options of `addCharacter()`: those of the core, and an object that follows the character. */
export interface SceneCharacterOptions extends CharacterOptions {
  /**
   * An object whose origin is kept at the character's feet. Its world position is the default `position`. Its rotation
   * and scale are left to you, so that you can turn it to face the way it walks. None by default.
   */
  object?: Object3D;
}

const keys: ReadonlySet<string> = new Set([...characterKeys, 'object']);

/** Adds a character, and binds `options.object` to its body if there is one. */
export function addSceneCharacter(
  transformSync: TransformSync,
  objects: ObjectTarget,
  options: SceneCharacterOptions,
): Character<SceneBody> {
  const call = 'World.addCharacter';
  const { core } = transformSync;
  core.enter(call);
  checkOptions(call, 'options', options, keys);
  const { object, ...rest } = options;
  if (object === undefined) return addCharacter(core, rest);

  checkObject3D(call, 'object', object);
  transformSync.checkUnowned(call, object);
  transformSync.reserveBindings(call, 1);
  const { position = new Vector3().setFromMatrixPosition(worldMatrixOf(object, new Matrix4())) } = rest;
  return addCharacter(core, { ...rest, position }, (bodyIndex) => objects.bind(bodyIndex, object, undefined, true));
}
