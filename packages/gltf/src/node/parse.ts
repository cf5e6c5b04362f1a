import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import type { DRACOLoader } from 'three/addons/loaders/DRACOLoader.js';
import { type GLTF, GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { dracoLoader } from './draco.ts';
import type { Document } from './structure.ts';

const physicsExtension = /^(KHR_physics_rigid_bodies|KHR_implicit_shapes|OMI_physics_\w+)$/;

/** Runs three.js's own loader, with a parser that is given its buffers and loads no image. */
export function parse(json: Document, buffers: (ArrayBuffer | undefined)[]): Promise<GLTF> {
  // The loader would warn of each required extension that it does not know, even those that addGLTF() supports.
  const extensionsRequired = json.extensionsRequired?.filter((name) => !physicsExtension.test(name));
  return (
    new GLTFLoader()
      .setDRACOLoader(dracoLoader as unknown as DRACOLoader)
      .setMeshoptDecoder(MeshoptDecoder)
      .register((parser) => {
        const nothing = async () => null;
        const loadBuffer = async (index: number) => buffers[index];
        Object.assign(parser, { json, loadBuffer, assignTexture: nothing, loadTextureImage: nothing });
        return { name: 'readGLTF' };
      })
      // The loader takes parsed JSON, though its types do not say so.
      .parseAsync({ ...json, extensionsRequired } as unknown as string, '')
  );
}
