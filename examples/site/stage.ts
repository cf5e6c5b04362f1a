// What every example needs around its physics: a renderer, a lit scene, orbit controls and the frame loop.
import { type SceneWorld, sphere } from '@engine/three';
import type { WorkerWorld } from '@engine/worker';
import * as THREE from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import { addLighting } from './lighting.ts';
import { createReadout } from './readout.ts';

interface View {
  eye: THREE.Vector3Tuple;
  target: THREE.Vector3Tuple;
  /** How far from the target things happen, in metres. */
  radius: number;
}

export interface Stage {
  scene: THREE.Scene;
  camera: THREE.Camera;
  renderer: THREE.WebGLRenderer;
  /** Starts the loop. `animate` runs before each update, with the time so far and that since the last frame. */
  start(animate?: (seconds: number, delta: number) => void, onUpdated?: (milliseconds: number) => void): void;
  /** Makes a click throw the bodies within `radius` of the point under the pointer. */
  pushOnClick(radius: number): void;
  /** Fills the view with an object, or with `room` times as much. */
  frame(object: THREE.Object3D, room?: number): void;
  follow(object: THREE.Object3D): void;
}

/** The vertical field of view of a landscape window, in degrees. */
const fieldOfView = 40;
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

export function createStage(world: SceneWorld | WorkerWorld, { eye, target, radius }: View): Stage {
  const canvas = document.querySelector('canvas') as HTMLCanvasElement;
  const renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
  renderer.shadowMap.enabled = true;
  renderer.toneMapping = THREE.NeutralToneMapping;

  const scene = new THREE.Scene();
  const lighting = addLighting(scene, radius);
  const camera = new THREE.PerspectiveCamera(fieldOfView, 1, 0.2, 30 * radius);
  camera.position.fromArray(eye);
  const controls = new OrbitControls(camera, canvas);
  controls.target.fromArray(target);
  Object.assign(controls, { enableDamping: true, maxPolarAngle: 0.5 * Math.PI, maxDistance: 4 * radius });

  function resize(): void {
    renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    renderer.setSize(innerWidth, innerHeight, false);
    camera.aspect = innerWidth / innerHeight;
    camera.zoom = Math.min(1, camera.aspect / 1.3);
    camera.updateProjectionMatrix();
  }
  resize();
  addEventListener('resize', resize);

  const shift = new THREE.Vector3();
  return {
    scene,
    camera,
    renderer,

    start(animate, onUpdated) {
      const timer = new THREE.Timer();
      const record = createReadout(world);
      let seconds = 0;
      renderer.setAnimationLoop((time) => {
        // The first frame's time can lie before the timer was made, and a hidden tab's far after the last.
        const delta = THREE.MathUtils.clamp(timer.update(time).getDelta(), 0, 0.1);
        seconds += delta;
        animate?.(seconds, delta);
        const before = performance.now();
        const steps = world.update(delta);
        const milliseconds = performance.now() - before;
        record(time, steps, milliseconds);
        onUpdated?.(milliseconds);
        controls.update();
        renderer.render(scene, camera);
      });
    },

    pushOnClick(pushRadius) {
      const pressed = new THREE.Vector2();
      canvas.addEventListener('pointerdown', ({ x, y }) => pressed.set(x, y));
      canvas.addEventListener('click', ({ x, y }) => {
        if (Math.hypot(x - pressed.x, y - pressed.y) > clickSlop) return;
        const raycaster = new THREE.Raycaster();
        raycaster.setFromCamera(new THREE.Vector2((2 * x) / innerWidth - 1, 1 - (2 * y) / innerHeight), camera);
        push(world, raycaster.ray.clone(), pushRadius);
      });
    },

    frame(object, room = 1) {
      const bounds = new THREE.Box3().setFromObject(object).getBoundingSphere(new THREE.Sphere());
      const distance = (room * bounds.radius) / Math.tan(THREE.MathUtils.degToRad(fieldOfView / 2));
      controls.target.copy(bounds.center);
      camera.position.fromArray(eye).setLength(distance).add(bounds.center);
    },

    follow(object) {
      shift.subVectors(object.position, controls.target).setY(0);
      camera.position.add(shift);
      controls.target.add(shift);
      lighting.position.copy(controls.target).setY(0);
    },
  };
}
