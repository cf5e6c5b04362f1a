// Picks up a dynamic body with the pointer by a drag joint, or cloth by a pin. Anywhere else the pointer still orbits.
import type { Hit, SceneWorld } from '@engine/three';
import * as THREE from 'three';
import type { Stage } from './stage.ts';

interface Grip {
  moveTo(point: THREE.Vector3): void;
  release(): void;
}

function gripAt(world: SceneWorld, { body, point, cloth, vertex = 0 }: Hit): Grip | undefined {
  if (cloth) {
    cloth.pin(vertex);
    return { moveTo: (to) => cloth.movePin(vertex, to), release: () => cloth.unpin(vertex) };
  }
  if (body.type !== 'dynamic') return undefined;
  const joint = world.addJoint({ type: 'drag', body, anchor: point });
  return { moveTo: (to) => joint.isRemoved || joint.setTarget(to), release: () => joint.remove() };
}

export function dragWithPointer(world: SceneWorld, { camera, renderer }: Stage): void {
  const raycaster = new THREE.Raycaster();
  function rayUnder({ x, y }: PointerEvent): THREE.Ray {
    raycaster.setFromCamera(new THREE.Vector2((2 * x) / innerWidth - 1, 1 - (2 * y) / innerHeight), camera);
    return raycaster.ray;
  }

  function grab(press: PointerEvent): void {
    const { origin, direction } = rayUnder(press);
    const hit = press.target === renderer.domElement ? world.castRay(origin, direction) : null;
    const grip = hit && gripAt(world, hit);
    if (!grip) return;
    press.stopPropagation();

    const held = new AbortController();
    const follow = (type: 'pointermove' | 'pointerup' | 'pointercancel', act: (event: PointerEvent) => void): void =>
      addEventListener(type, (event) => event.pointerId === press.pointerId && act(event), { signal: held.signal });
    const release = (): void => {
      grip.release();
      held.abort();
    };
    follow('pointermove', (move) => grip.moveTo(rayUnder(move).at(hit.distance, new THREE.Vector3())));
    follow('pointerup', release);
    follow('pointercancel', release);
  }
  // In the capturing phase, before the orbit controls hear of it.
  addEventListener('pointerdown', grab, true);
}
