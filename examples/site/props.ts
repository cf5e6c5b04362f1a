// The colours and materials that the examples share. There is no physics here.
import type { Body } from '@engine/three';
import * as THREE from 'three';

export const colors = {
  coral: 0xf2543d,
  orange: 0xff9130,
  yellow: 0xffc530,
  teal: 0x12b5a0,
  sky: 0x62bde8,
  blue: 0x2b6bd9,
  pink: 0xf783ac,
  plaster: 0xfff6ea,
  ink: 0x2d3550,
};

export const palette = [colors.coral, colors.orange, colors.yellow, colors.teal, colors.sky, colors.blue, colors.pink];

type PlainMesh = THREE.Mesh<THREE.BufferGeometry, THREE.MeshStandardMaterial>;

export function solidMesh(geometry: THREE.BufferGeometry, color: number, position = [0, 0, 0]): PlainMesh {
  const mesh = new THREE.Mesh(geometry, new THREE.MeshStandardMaterial({ color, roughness: 0.6 }));
  mesh.position.fromArray(position);
  mesh.castShadow = mesh.receiveShadow = true;
  return mesh;
}

export function glassMesh(geometry: THREE.BufferGeometry, color: number, position?: number[]): PlainMesh {
  const mesh = solidMesh(geometry, color, position);
  mesh.material.setValues({ transparent: true, opacity: 0.4, depthWrite: false });
  mesh.castShadow = false;
  return mesh;
}

/** By default the mesh is empty, for `spawn` to fill. */
export function instancedMesh(geometry: THREE.BufferGeometry, count = 0): THREE.InstancedMesh {
  const mesh = new THREE.InstancedMesh(geometry, new THREE.MeshStandardMaterial({ roughness: 0.45 }), count);
  mesh.castShadow = mesh.receiveShadow = true;
  return mesh;
}

const tint = new THREE.Color();

/** Colours the instance of `mesh` that shows `body`, if there is one. */
export function paint(mesh: THREE.InstancedMesh, body: Body, color: THREE.ColorRepresentation): void {
  if (body.object !== mesh || body.instanceId === undefined) return;
  mesh.setColorAt(body.instanceId, tint.set(color));
  if (mesh.instanceColor) mesh.instanceColor.needsUpdate = true;
}
