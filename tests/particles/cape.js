import { Bone, BufferAttribute, Group, PlaneGeometry, Skeleton, SkinnedMesh } from 'three';

/** The top row of the cape's 7 by 9 vertices. */
export const collar = [0, 1, 2, 3, 4, 5, 6];

/** A cape a metre long, blended from the hips at its hem to the spine at its collar, in a rig of the given scale. */
export function cape(scale = 1, bindMode = 'attached') {
  const geometry = new PlaneGeometry(0.6, 1, 6, 8).translate(0, 1, -0.2).scale(1 / scale, 1 / scale, 1 / scale);
  const shares = Array.from({ length: 63 }, (_, i) => Math.floor(i / 7) / 8);
  geometry.setAttribute('skinIndex', new BufferAttribute(Uint16Array.from(shares.flatMap(() => [1, 0, 0, 0])), 4));
  const weights = Float32Array.from(shares.flatMap((share) => [1 - share, share, 0, 0]));
  geometry.setAttribute('skinWeight', new BufferAttribute(weights, 4));
  const [rig, hips, spine, mesh] = [new Group(), new Bone(), new Bone(), new SkinnedMesh(geometry)];
  hips.position.y = 1 / scale;
  spine.position.y = 0.2 / scale;
  rig.add(mesh, hips.add(spine)).scale.setScalar(scale);
  rig.updateMatrixWorld(true);
  mesh.bindMode = bindMode;
  mesh.bind(new Skeleton([hips, spine]));
  return { rig, mesh, spine };
}
