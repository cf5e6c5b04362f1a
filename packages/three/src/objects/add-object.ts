import { checkOptions, isShape } from '@engine/core/internal';
import { Matrix4, type Object3D } from 'three';
import { type ObjectOptions, objectKeys, specOf } from '../fitting/object-options.ts';
import { ShapeFitter } from '../fitting/shape-fitter.ts';
import { checkObject3D, nameOf } from '../scene/object-types.ts';
import {
  checkSelection,
  hideProxies,
  meshesUnder,
  type PlacedMesh,
  placedSubmeshes,
  selectMeshes,
} from '../scene/scene-graph.ts';
import { badMatrix, isSheared, isUniformScale, kindOf, Pose, worldMatrixOf } from '../scene/transform.ts';
import type { TransformSync } from '../sync/transform-sync.ts';
import type { ObjectTarget } from './object-target.ts';
import { fittings } from './refit.ts';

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

  const usesMeshes = options.shape !== undefined || !options.colliders;
  const meshes = usesMeshes ? meshesUnder(object, shear, (node) => transformSync.owners.has(node)) : [];
  // A static object is a level, or a part of one, so its hidden walls collide.
  const { filter = options.type === 'static' ? () => true : undefined } = options;
  const { colliding, proxies } = selectMeshes([object], meshes, { filter, proxies: options.proxies });
  // The user's filter has run, and may have changed or disposed of the world.
  core.enter(call);
  transformSync.checkUnowned(call, object);

  const given = { ...options };
  const fit = (call: string, meshes: readonly PlacedMesh[]) => {
    const getSubmeshes = () => meshes.flatMap((placed) => placedSubmeshes(call, placed));
    const fitter = new ShapeFitter(call, nameOf(object), getSubmeshes, { scale: pose.scale });
    return specOf(core, call, given, fitter, !isUniformScale(pose.scale));
  };
  const spec = fit(call, colliding);
  transformSync.reserveBindings(call, 1);
  const bodyIndex = core.bodies.add(call, spec, pose);
  objects.bind(bodyIndex, object, shear);
  transformSync.kinematicTargets.addIfKinematic(bodyIndex, objects, spec);
  const isRefittable = spec.type === 'dynamic' && colliding.length > 1 && !isShape(options.shape);
  if (isRefittable) fittings.set(spec.colliders, { meshes: colliding, fit });
  hideProxies(proxies);
  return bodyIndex;
}
