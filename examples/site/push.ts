// Throws the bodies around the point that is clicked.
import { type SceneWorld, sphere } from '@engine/three';
import type { WorkerWorld } from '@engine/worker';
import * as THREE from 'three';

/** A pointer that moves further than this many pixels is orbiting, not clicking. */
const clickSlop = 4;
const pushSpeed = 7;

/** The queries are awaited, since a worker world answers them later. */
async function push(world: SceneWorld | WorkerWorld, ray: THREE.Ray, radius: number): Promise<void> {
  const hit = await world.castRay(ray.origin, ray.direction);
  if (!hit) return;
  for (const body of await world.overlap(sphere(radius), hit.point)) {
    if (body.isRemoved || body.type !== 'dynamic') continue;
    const direction = body.getPosition(new THREE.Vector3()).sub(hit.point).normalize().add(ray.direction);
    body.applyImpulse(direction.setY(1).setLength(pushSpeed * body.mass));
  }
}

export function pushOnClick(
  world: SceneWorld | WorkerWorld,
  canvas: HTMLCanvasElement,
  camera: THREE.Camera,
  radius: number,
): void {
  const pressed = new THREE.Vector2();
  canvas.addEventListener('pointerdown', ({ x, y }) => pressed.set(x, y));
  canvas.addEventListener('click', ({ x, y }) => {
    if (Math.hypot(x - pressed.x, y - pressed.y) > clickSlop) return;
    const raycaster = new THREE.Raycaster();
    raycaster.setFromCamera(new THREE.Vector2((2 * x) / innerWidth - 1, 1 - (2 * y) / innerHeight), camera);
    push(world, raycaster.ray, radius);
  });
}
