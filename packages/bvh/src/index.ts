export { addScenery, type Scenery, type SceneryOptions } from './scenery.ts';
export { triangleMesh } from './triangle-mesh.ts';
