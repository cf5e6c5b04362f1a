// What every example needs around its physics: a renderer, a lit scene, orbit controls and the frame loop.
import './panel.css';
import type { SceneWorld } from '@engine/three';
import type { WorkerWorld } from '@engine/worker';
import * as THREE from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import { addLighting } from './lighting.ts';
import { pushOnClick } from './push.ts';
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
  /** Starts the loop. `update` runs before each frame is drawn, with the seconds since the last frame and in all. */
  onFrame(update: (delta: number, seconds: number) => void): void;
  /** Makes a click throw the bodies within `radius` of the point under the pointer. */
  pushOnClick(radius: number): void;
  /** Fills the view with an object, or with `room` times as much. */
  frame(object: THREE.Object3D, room?: number): void;
  follow(object: THREE.Object3D): void;
}

/** The vertical field of view of a landscape window, in degrees. */
const fieldOfView = 40;

export function createStage(world: SceneWorld | WorkerWorld, { eye, target, radius }: View): Stage {
  const renderer = new THREE.WebGLRenderer({ antialias: true });
  const canvas = renderer.domElement;
  document.body.prepend(canvas);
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

  const onFrame: Stage['onFrame'] = (update) => {
    const record = createReadout(world);
    let previous = 0;
    let seconds = 0;
    renderer.setAnimationLoop((time) => {
      // A tab that was hidden comes back long after its last frame.
      const delta = Math.min((time - previous) / 1000, 0.1);
      previous = time;
      seconds += delta;
      const before = performance.now();
      update(delta, seconds);
      record(time, performance.now() - before);
      controls.update();
      renderer.render(scene, camera);
    });
  };

  const shift = new THREE.Vector3();
  return {
    scene,
    camera,
    renderer,
    onFrame,
    pushOnClick: (pushRadius) => pushOnClick(world, canvas, camera, pushRadius),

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
