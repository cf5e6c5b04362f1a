// Picks up dynamic bodies with the pointer, by a drag joint. Anywhere else the pointer still orbits.
import type { SceneWorld } from '@engine/three';
import * as THREE from 'three';
import type { Stage } from './stage.ts';

export function dragWithPointer(world: SceneWorld, { camera, renderer }: Stage): void {
  const raycaster = new THREE.Raycaster();
  function rayUnder({ x, y }: PointerEvent): THREE.Ray {
    raycaster.setFromCamera(new THREE.Vector2((2 * x) / innerWidth - 1, 1 - (2 * y) / innerHeight), camera);
    return raycaster.ray;
  }

  function grab(press: PointerEvent): void {
    const { origin, direction } = rayUnder(press);
    const hit = press.target === renderer.domElement ? world.castRay(origin, direction) : null;
    if (hit?.body.type !== 'dynamic') return;
    press.stopPropagation();

    const joint = world.addJoint({ type: 'drag', body: hit.body, anchor: hit.point });
    const held = new AbortController();
    const follow = (type: 'pointermove' | 'pointerup' | 'pointercancel', act: (event: PointerEvent) => void): void =>
      addEventListener(type, (event) => event.pointerId === press.pointerId && act(event), { signal: held.signal });
    const release = (): void => {
      joint.remove();
      held.abort();
    };
    follow(
      'pointermove',
      (move) => joint.isRemoved || joint.setTarget(rayUnder(move).at(hit.distance, new THREE.Vector3())),
    );
    follow('pointerup', release);
    follow('pointercancel', release);
  }
  // In the capturing phase, before the orbit controls hear of it.
  addEventListener('pointerdown', grab, true);
}
