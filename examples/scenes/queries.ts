import { createWorld, sphere } from '@engine/three';
import * as THREE from 'three';
import { colors, glassMesh, solidMesh } from '../site/props.ts';
import { createStage } from '../site/stage.ts';

export const world = await createWorld();
const stage = createStage(world, { eye: [0, 15, 17], target: [0, 0, 1], radius: 14 });

const geometries = [
  new THREE.BoxGeometry(1.2, 1.6, 1.2),
  new THREE.SphereGeometry(0.8),
  new THREE.CylinderGeometry(0.6, 0.6, 1.6),
  new THREE.ConeGeometry(0.9, 1.6),
];
const obstacles = Array.from({ length: 28 }, (_, i) => {
  const { x, z } = new THREE.Vector3().setFromCylindricalCoords(3.5 + 0.22 * i, 2.4 * i, 0);
  const mesh = solidMesh(geometries[i % geometries.length], colors.plaster, [x, 0.8, z]);
  return { mesh, body: world.add(mesh, { type: 'static' }) };
});

const reach = 12;
const directions = Array.from({ length: 720 }, (_, i) =>
  new THREE.Vector3().setFromCylindricalCoords(1, (i * Math.PI) / 360, 0),
);
const rays = new Float32Array(6 * directions.length);
const ends = new THREE.BufferAttribute(new Float32Array(rays.length), 3);
const beams = new THREE.LineSegments(
  new THREE.BufferGeometry().setAttribute('position', ends),
  new THREE.LineBasicMaterial({ color: colors.coral, transparent: true, opacity: 0.3, depthWrite: false }),
);
beams.frustumCulled = false;

const probe = solidMesh(new THREE.SphereGeometry(0.5), colors.blue);
const bubble = glassMesh(new THREE.SphereGeometry(2.2), colors.teal);
const [probeShape, bubbleShape] = [sphere(0.5), sphere(2.2)];
stage.scene.add(beams, probe, bubble, ...obstacles.map(({ mesh }) => mesh));

const origin = new THREE.Vector3();
const point = new THREE.Vector3();
stage.start((seconds) => {
  origin.setFromCylindricalCoords(1.5, 0.5 * seconds, 0.6);

  // Every ray in one call.
  directions.forEach((direction, i) => {
    origin.toArray(rays, 6 * i);
    direction.toArray(rays, 6 * i + 3);
  });
  const { distances } = world.castRays(rays, { maxDistance: reach });
  directions.forEach((direction, i) => {
    point.copy(origin).addScaledVector(direction, Math.min(distances[i], reach));
    ends.setXYZ(2 * i, origin.x, origin.y, origin.z).setXYZ(2 * i + 1, point.x, point.y, point.z);
  });
  ends.needsUpdate = true;

  // How far can a ball go?
  const heading = point.setFromCylindricalCoords(1, -0.2 * seconds, 0);
  const hit = world.castShape(probeShape, origin, heading, { maxDistance: reach });
  probe.position.copy(origin).addScaledVector(heading, hit?.distance ?? reach);

  // What is in the bubble?
  bubble.position.setFromCylindricalCoords(7, 1 + 0.3 * seconds, 0.8);
  const inside = world.overlap(bubbleShape, bubble.position);
  for (const { mesh, body } of obstacles) {
    mesh.material.color.set(inside.includes(body) ? colors.teal : body === hit?.body ? colors.blue : colors.plaster);
  }
});
