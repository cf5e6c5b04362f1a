// Turns the bytes of any .glb into a level of the size that the demo's camera, shadows and props are made for.
import * as THREE from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { DRACOLoader } from 'three/addons/loaders/DRACOLoader.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js';
import { createSky } from '../site/lighting.ts';

/** The longest side of a level, in metres. */
const levelSize = 30;

export function createLoader(renderer: THREE.WebGLRenderer): GLTFLoader {
  return new GLTFLoader()
    .setDRACOLoader(new DRACOLoader())
    .setKTX2Loader(new KTX2Loader().detectSupport(renderer))
    .setMeshoptDecoder(MeshoptDecoder);
}

/** The file's scene, scaled to `levelSize`, centred, and standing on y = 0. */
export async function readLevel(loader: GLTFLoader, bytes: ArrayBuffer): Promise<THREE.Object3D> {
  const { scene } = await loader.parseAsync(bytes, '').catch((error: Error) => {
    throw error instanceof SyntaxError ? new Error('it is not a glTF file') : error;
  });

  const bounds = new THREE.Box3();
  const sky = createSky();
  scene?.updateMatrixWorld();
  scene?.traverse((object) => {
    if (object instanceof THREE.Light) object.intensity = 0;
    if (!(object instanceof THREE.Mesh)) return;
    object.castShadow = object.receiveShadow = true;
    for (const material of [object.material].flat()) {
      if (material.metalness > 0) material.setValues({ envMap: sky, envMapIntensity: 0.6 });
    }
    bounds.expandByObject(object, true);
  });
  const scale = levelSize / Math.max(...bounds.getSize(new THREE.Vector3()));
  if (!(scale > 0 && scale < Infinity)) throw new Error('it has no triangles to stand on');

  const level = new THREE.Group().add(scene);
  level.scale.setScalar(scale);
  bounds.getCenter(level.position).setY(bounds.min.y).multiplyScalar(-scale);
  level.updateMatrixWorld();
  return level;
}

export function disposeLevel(level: THREE.Object3D): void {
  level.removeFromParent().traverse((object) => {
    if (!(object instanceof THREE.Mesh)) return;
    object.geometry.dispose();
    for (const material of [object.material].flat()) {
      for (const value of Object.values(material)) if (value instanceof THREE.Texture) value.dispose();
      material.dispose();
    }
  });
}
