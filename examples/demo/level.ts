// Loads any glTF file, and places it in the demo's scene as a level. The physics is in the example.
import type { GLTFPhysics } from '@engine/gltf';
import { PhysicsHelper } from '@engine/three';
import * as THREE from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { DRACOLoader } from 'three/addons/loaders/DRACOLoader.js';
import { type GLTF, GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js';
import { createSky } from '../site/lighting.ts';

/** The longest side of a level, in metres. */
export const levelSize = 30;

export interface Level {
  object: THREE.Object3D;
  /** What it is made of, for the panel. */
  summary: string;
  /** Whether it has nothing of its own that falls. */
  needsProps: boolean;
  /** Plays the clips that its bodies follow. */
  mixer?: THREE.AnimationMixer;
  remove(): void;
}

export function createLoader(renderer: THREE.WebGLRenderer): GLTFLoader {
  return new GLTFLoader(new THREE.LoadingManager())
    .setDRACOLoader(new DRACOLoader())
    .setKTX2Loader(new KTX2Loader().detectSupport(renderer))
    .setMeshoptDecoder(MeshoptDecoder);
}

/** Godot escapes even the slashes of a path, and some exporters escape nothing. */
function fileNameOf(uri: string): string {
  const path = uri.replace(/(%[\da-f]{2})+/gi, (escapes) => new URLSearchParams(`_=${escapes}`).get('_') as string);
  return path.replace(/.*[\\/]/, '').normalize();
}

/** The buffers and images that the model names must be among `files`. */
export async function parse(loader: GLTFLoader, model: Blob, files: File[] = []): Promise<GLTF> {
  if (model.size === 0) throw new Error('it is empty');
  const urls = new Map(files.map((file) => [file.name.normalize(), URL.createObjectURL(file)]));
  let missing: string | undefined;
  loader.manager.setURLModifier((url) => {
    if (/^(data|blob):/.test(url)) return url;
    const name = fileNameOf(url);
    const found = urls.get(name);
    if (!found && !/\.(png|jpe?g|webp|avif|ktx2)$/i.test(name)) missing = name;
    return found ?? 'data:,';
  });
  try {
    return await loader.parseAsync(await model.arrayBuffer(), '');
  } catch (error) {
    if (missing) throw new Error(`it needs ${missing}, so drop the two together`);
    if (error instanceof SyntaxError) throw new Error('it is not a glTF file, or it is cut off');
    // The loader throws this when a model's data ends too soon.
    throw error instanceof RangeError ? new Error('it is cut off or damaged') : error;
  } finally {
    for (const url of urls.values()) URL.revokeObjectURL(url);
  }
}

/** The demo's light is so bright that a plain surface which reflects more than this is white on every side. */
const brightestPlain = 0.36;

/** Darkens the materials of a level that has no colours of its own, so that its shape shows. */
export function shadePlainMaterials(scene: THREE.Object3D): void {
  scene.traverse((object) => {
    if (!(object instanceof THREE.Mesh)) return;
    for (const material of [object.material].flat()) {
      const darkest = Math.min(...(material.color ?? [0]));
      if (material.map || material.vertexColors || darkest <= brightestPlain) continue;
      material.color.multiplyScalar(brightestPlain / darkest);
      // A mesh with no material is rough metal in glTF, which is lit almost evenly.
      if (material.roughness === 1) material.metalness = 0;
    }
  });
}

/** Suits a scene to the demo's lighting, and returns the bounds of its meshes. */
export function dress(scene: THREE.Object3D | undefined): THREE.Box3 {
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
  return bounds;
}

/** The scene, scaled, centred, and standing on y = 0. */
function place(scene: THREE.Object3D, bounds: THREE.Box3, scale: number): THREE.Object3D {
  const object = new THREE.Group().add(scene);
  object.scale.setScalar(scale);
  if (!bounds.isEmpty()) bounds.getCenter(object.position).setY(bounds.min.y).multiplyScalar(-scale);
  object.updateMatrixWorld();
  return object;
}

/** Places a scene at the size that the demo's camera, shadows and props are made for. */
export function placeToFit(scene: THREE.Object3D, bounds: THREE.Box3): THREE.Object3D {
  const scale = levelSize / Math.max(...bounds.getSize(new THREE.Vector3()));
  if (!(scale > 0 && scale < Infinity)) throw new Error('it has no triangles to stand on');
  return place(scene, bounds, scale);
}

/** Places a file that has physics of its own, which its author tuned to gravity at that size. */
export function placeAtTrueSize(gltf: GLTF, bounds: THREE.Box3): THREE.Object3D {
  const object = place(gltf.scene, bounds, 1);
  // What hangs from a joint needs room to swing.
  const hasJoints = Object.values<object>(gltf.parser.json.extensions ?? {}).some(
    (each) => 'physicsJoints' in Object(each),
  );
  if (hasJoints) object.position.y += Math.min(bounds.getSize(new THREE.Vector3()).length(), 3);
  return object;
}

export const count = (amount: number, one: string, many = `${one}s`): string =>
  `${amount.toLocaleString('en')} ${amount === 1 ? one : many}`;

export function summarise({ bodies, joints, approximations }: GLTFPhysics): string {
  for (const { node, reason } of approximations) console.info(`${node}: ${reason}`);
  const counts = [count(bodies.length, 'body', 'bodies'), count(joints.length, 'joint')];
  if (approximations.length > 0) counts.push(`${count(approximations.length, 'approximation')} (see the console)`);
  return counts.join(', ');
}

export function disposeLevel(level: Level): void {
  level.remove();
  level.object.removeFromParent().traverse((object) => {
    if (object instanceof PhysicsHelper) object.dispose();
    if (!(object instanceof THREE.Mesh)) return;
    object.geometry.dispose();
    for (const material of [object.material].flat()) {
      for (const value of Object.values(material)) if (value instanceof THREE.Texture) value.dispose();
      material.dispose();
    }
  });
}
