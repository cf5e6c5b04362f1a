// A skinned mannequin and its walk, in place of a model and an AnimationMixer from a file. There is no physics here.
import * as THREE from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { figure, routeOf, straightPartOf, strideOf } from './plan.mjs';

const skin = mergeGeometries(
  figure.map((limb, bone) => {
    const geometry = new THREE.CapsuleGeometry(limb.radius, straightPartOf(limb), 3, 8);
    const forEachVertex = (value: number): number[] =>
      Array.from({ length: 4 * geometry.attributes.position.count }, (_, i) => (i % 4 === 0 ? value : 0));
    return geometry
      .translate(limb.x, (limb.y + limb.tip) / 2, 0)
      .setAttribute('skinIndex', new THREE.Uint16BufferAttribute(forEachVertex(bone), 4))
      .setAttribute('skinWeight', new THREE.Float32BufferAttribute(forEachVertex(1), 4));
  }),
);

export function createWalker(color: number): THREE.SkinnedMesh {
  const mesh = new THREE.SkinnedMesh(skin, new THREE.MeshStandardMaterial({ color, roughness: 0.6 }));
  mesh.castShadow = true;
  const bones = figure.map(({ name, parent = '', x, y }) => {
    const bone = Object.assign(new THREE.Bone(), { name });
    bone.position.set(x, y, 0);
    (mesh.getObjectByName(parent) ?? mesh).attach(bone);
    return bone;
  });
  mesh.bind(new THREE.Skeleton(bones));
  return mesh;
}

/** Poses the city's walker of that number. */
export function animateWalker(mesh: THREE.SkinnedMesh, walker: number, seconds: number): void {
  const { x, z, heading } = routeOf(walker, seconds);
  mesh.position.set(x, 0, z);
  mesh.rotation.y = heading;
  const stride = strideOf(walker, seconds);
  for (const [i, { bend }] of figure.entries()) mesh.skeleton.bones[i].rotation.set(bend(stride), 0, 0);
}
