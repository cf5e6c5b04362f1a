import { Document, NodeIO } from '@gltf-transform/core';
import { EXTMeshoptCompression, KHRDracoMeshCompression } from '@gltf-transform/extensions';
import draco from 'draco3dgltf';
import { MeshoptEncoder } from 'meshoptimizer';
import { BoxGeometry } from 'three';

const extensions = { draco: KHRDracoMeshCompression, meshopt: EXTMeshoptCompression };

/** A .glb of one slab of 12 triangles, `size` wide and a tenth as high. */
export async function slabFile({ size, position, compression }) {
  const gltf = new Document();
  const buffer = gltf.createBuffer();
  const accessor = (type, { array }) => gltf.createAccessor('', buffer).setType(type).setArray(array);
  const geometry = new BoxGeometry(size, size / 10, size);
  const primitive = gltf
    .createPrimitive()
    .setAttribute('POSITION', accessor('VEC3', geometry.attributes.position))
    .setIndices(accessor('SCALAR', geometry.index));
  const mesh = gltf.createMesh().addPrimitive(primitive);
  gltf.createScene().addChild(gltf.createNode().setMesh(mesh).setTranslation(position));
  if (compression) gltf.createExtension(extensions[compression]).setRequired(true);

  await MeshoptEncoder.ready;
  return new NodeIO()
    .registerExtensions(Object.values(extensions))
    .registerDependencies({ 'draco3d.encoder': await draco.createEncoderModule(), 'meshopt.encoder': MeshoptEncoder })
    .writeBinary(gltf);
}

export function emptyFile() {
  const gltf = new Document();
  gltf.createScene().addChild(gltf.createNode());
  return new NodeIO().writeBinary(gltf);
}
