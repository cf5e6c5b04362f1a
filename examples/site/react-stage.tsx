// What stage.ts is to the other examples: a canvas, a lit scene, orbit controls and the readout, for React.
import { useAfterStep, useBeforeStep, useWorld } from '@engine/react';
import type { SceneWorld } from '@engine/three';
import { Canvas, useFrame, useThree } from '@react-three/fiber';
import { type ReactNode, StrictMode, useEffect, useState } from 'react';
import { createRoot } from 'react-dom/client';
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

let onWorld: (world: SceneWorld) => void;

/** Shows the figures of the `<Physics>` that it is in. */
export function Readout(): null {
  const world = useWorld();
  const [record] = useState(() => createReadout(world));
  const [frame] = useState({ steps: 0, milliseconds: 0 });
  useBeforeStep(() => {
    frame.milliseconds -= performance.now();
  });
  useAfterStep(() => {
    frame.milliseconds += performance.now();
    frame.steps++;
  });
  useFrame(() => {
    record(performance.now(), frame.steps, frame.milliseconds);
    frame.steps = frame.milliseconds = 0;
  });
  useEffect(() => onWorld(world), [world]);
  return null;
}

function Controls({ target, radius }: View): null {
  const { camera, gl } = useThree();
  useEffect(() => {
    const controls = new OrbitControls(camera, gl.domElement);
    Object.assign(controls, { maxPolarAngle: 0.5 * Math.PI, maxDistance: 4 * radius });
    controls.target.fromArray(target);
    controls.update();
    return () => controls.dispose();
  }, [camera, gl, target, radius]);
  return null;
}

/** Renders a scene in place of the page's canvas, and resolves to the world of its `<Readout>`. */
export function renderStage(children: ReactNode, view: View): Promise<SceneWorld> {
  const container = document.createElement('div');
  document.querySelector('canvas')?.replaceWith(container);
  createRoot(container).render(
    <StrictMode>
      <Canvas
        style={{ position: 'fixed', inset: 0 }}
        shadows="percentage"
        gl={{ toneMapping: THREE.NeutralToneMapping }}
        camera={{ fov: 40, position: view.eye }}
        onCreated={({ scene }) => addLighting(scene, view.radius)}
      >
        <Controls {...view} />
        {children}
      </Canvas>
    </StrictMode>,
  );
  return new Promise((resolve) => {
    onWorld = resolve;
  });
}
