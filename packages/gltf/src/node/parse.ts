import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import type { DRACOLoader } from 'three/addons/loaders/DRACOLoader.js';
import { type GLTF, GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { dracoLoader } from './draco.ts';
import type { Document } from './structure.ts';

/** Runs three.js's own loader, with a parser that has its buffers already and asks for no image. */
export function parse(json: Document, buffers: (ArrayBuffer | undefined)[]): Promise<GLTF> {
  return (
    new GLTFLoader()
      .setDRACOLoader(dracoLoader as unknown as DRACOLoader)
      .setMeshoptDecoder(MeshoptDecoder)
      .register((parser) => {
        const nothing = async () => null;
        const loadBuffer = async (index: number) => buffers[index];
        Object.assign(parser, { loadBuffer, assignTexture: nothing, loadTextureImage: nothing });
        return { name: 'readGLTF' };
      })
      // The loader takes parsed JSON, though its types do not say so.
      .parseAsync(json as string, '')
  );
}
