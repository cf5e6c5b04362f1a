import { checkOptions, isShape } from '@engine/core/internal';
import { Matrix4, type Object3D } from 'three';
import { type ObjectOptions, objectKeys } from '../fitting/object-options.ts';
import { checkObject3D, nameOf } from '../scene/object-types.ts';
import { checkSelection, hideProxies } from '../scene/scene-graph.ts';
import { badMatrix, isSheared, kindOf, Pose, worldMatrixOf } from '../scene/transform.ts';
import type { TransformSync } from '../sync/transform-sync.ts';
import type { ObjectTarget } from './object-target.ts';
import { fittings, prepareFit } from './refit.ts';

/** Creates a body for an object, binds the object to it, and returns its body index. */
export function addObject(
  transformSync: TransformSync,
  objects: ObjectTarget,
  object: Object3D,
  options: ObjectOptions,
): number {
  const call = 'World.add';
  const { core } = transformSync;
  core.enter(call);
  checkObject3D(call, 'object', object);
  checkOptions(call, 'options', options, objectKeys);
  checkSelection(call, options);
  transformSync.checkUnowned(call, object);

  const matrix = worldMatrixOf(object, new Matrix4());
  const kind = kindOf(matrix);
  if (kind !== 'regular') throw badMatrix(call, nameOf(object), kind);
  const pose = new Pose().setFromMatrix(matrix, object.scale);
  const shear = isSheared(matrix) ? pose.remainderOf(matrix) : undefined;

  const { meshes, proxies, fit } = prepareFit(transformSync, object, options, { scale: pose.scale, shear });
  // The user's filter has run, and may have changed or disposed of the world.
  core.enter(call);
  transformSync.checkUnowned(call, object);

  const spec = fit(call, meshes);
  transformSync.reserveBindings(call, 1);
  const bodyIndex = core.bodies.add(call, spec, pose);
  objects.bind(bodyIndex, object, shear);
  transformSync.kinematicTargets.addIfKinematic(bodyIndex, objects, spec);
  const isRefittable = spec.type === 'dynamic' && meshes.length > 1 && !isShape(options.shape);
  if (isRefittable) fittings.set(spec.colliders, { meshes, fit, colliders: spec.colliders });
  hideProxies(proxies);
  return bodyIndex;
}
