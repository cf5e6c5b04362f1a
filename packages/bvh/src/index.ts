export { bake, loadBaked } from './baking.ts';
export { type ConvexPartsOptions, convexParts } from './convex-parts.ts';
export { type HeightfieldSource, heightfield } from './heightfield.ts';
export { addScenery, type Scenery, type SceneryMeshOptions, type SceneryOptions } from './scenery.ts';
export { type HeightPatch, setHeights } from './set-heights.ts';
export { toGeometry } from './to-geometry.ts';
export { triangleMesh } from './triangle-mesh.ts';
