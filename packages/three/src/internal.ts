/**
 * What the engine's other packages build on: reading meshes, and binding bodies to them. It is unstable, and any
 * release may change it.
 *
 * @module
 */

export { needsFullSizeShape } from './fitting/shape-fitter.ts';
export { collidingPartsOf, propStateOf } from './instancing/instanced-prop.ts';
export { SceneBody } from './objects/scene-body.ts';
export { KinematicSceneryTarget, type SceneryPlacement, StaticSceneryTarget } from './objects/scenery-targets.ts';
export { SceneLoader } from './saving/attach.ts';
export { checkObject3D, isMesh, nameOf } from './scene/object-types.ts';
export { checkSelection, hideProxies, meshesUnder, placedSubmeshes, selectMeshes } from './scene/scene-graph.ts';
export { type Submesh, submeshesOf, wholeSubmesh } from './scene/submeshes.ts';
export { isFlat } from './scene/surface-properties.ts';
export { badMatrix, isSheared, kindOf, localMatrixOf, Pose, sameScale, worldMatrixOf } from './scene/transform.ts';
export {
  checkTriangleCount,
  drawnUnder,
  joined,
  materialIndicesOf,
  readTriangles,
  type Triangles,
  transformed,
} from './scene/triangles.ts';
export type { SyncTarget, WrittenTarget } from './sync/sync-target.ts';
export type { TransformSync } from './sync/transform-sync.ts';
export { attachScene, SceneWorld, transformSyncOf } from './world/scene-world.ts';
