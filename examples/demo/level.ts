// Turns any glTF file into a level: one that plays the file's own physics, or else scenery of the size that the demo's
// camera, shadows and props are made for.
import { addScenery } from '@engine/bvh';
import { addGLTF } from '@engine/gltf';
import { PhysicsHelper, type SceneWorld } from '@engine/three';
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
    throw error instanceof SyntaxError ? new Error('it is not a glTF file') : error;
  } finally {
    for (const url of urls.values()) URL.revokeObjectURL(url);
  }
}

/** Suits a scene to the demo's lighting, and returns the bounds of its meshes. */
function dress(scene: THREE.Object3D | undefined): THREE.Box3 {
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

const count = (amount: number, one: string, many = `${one}s`): string =>
  `${amount.toLocaleString('en')} ${amount === 1 ? one : many}`;

function addAsScenery(world: SceneWorld, scene: THREE.Object3D, bounds: THREE.Box3): Level {
  const scale = levelSize / Math.max(...bounds.getSize(new THREE.Vector3()));
  if (!(scale > 0 && scale < Infinity)) throw new Error('it has no triangles to stand on');
  const object = place(scene, bounds, scale);
  const { triangleCount, remove } = addScenery(world, object);
  return { object, summary: count(triangleCount, 'triangle'), needsProps: true, remove };
}

/** At its true size, since its author tuned it to gravity. Undefined if the file has no physics. */
async function addAsAuthored(world: SceneWorld, gltf: GLTF, bounds: THREE.Box3): Promise<Level | undefined> {
  const object = place(gltf.scene, bounds, 1);
  // What hangs from a joint needs room to swing.
  const hasJoints = Object.values<object>(gltf.parser.json.extensions ?? {}).some(
    (each) => 'physicsJoints' in Object(each),
  );
  if (hasJoints) object.position.y += Math.min(bounds.getSize(new THREE.Vector3()).length(), 3);

  const { bodies, joints, approximations, remove } = await addGLTF(world, gltf);
  if (bodies.length === 0) return undefined;
  for (const { node, reason } of approximations) console.info(`${node}: ${reason}`);
  const counts = [count(bodies.length, 'body', 'bodies'), count(joints.length, 'joint')];
  if (approximations.length > 0) counts.push(`${count(approximations.length, 'approximation')} (see the console)`);

  const mixer = new THREE.AnimationMixer(gltf.scene);
  for (const clip of gltf.animations) mixer.clipAction(clip).play();
  return {
    // A file may have colliders and nothing to draw.
    object: bounds.isEmpty() ? new THREE.Group().add(object, new PhysicsHelper(world)) : object,
    summary: counts.join(', '),
    needsProps: bodies.every(({ type }) => type !== 'dynamic'),
    mixer,
    remove,
  };
}

/** If it throws, it has added nothing. */
export async function addLevel(world: SceneWorld, gltf: GLTF): Promise<Level> {
  const bounds = dress(gltf.scene);
  const authored = gltf.scene && (await addAsAuthored(world, gltf, bounds));
  return authored ?? addAsScenery(world, gltf.scene, bounds);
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
