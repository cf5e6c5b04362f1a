import { Collider, InstancedBodies, Joint, Physics, RigidBody, Scenery } from '@engine/react';
import { type Body, plane } from '@engine/three';
import { useLoader } from '@react-three/fiber';
import { useRef, useState } from 'react';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { colors, palette } from '../site/props.ts';
import { Readout, renderStage } from '../site/react-stage.tsx';

const barrels = Array.from({ length: 300 }, (_, key) => ({
  key,
  position: [(1.2 + (key % 4) * 0.55) * Math.cos(key), 1.2 + key / 40, (1.2 + (key % 4) * 0.55) * Math.sin(key)],
  rotation: [key, 2 * key, 0],
  color: palette[key % palette.length],
}));
const wallAngles = Array.from({ length: 12 }, (_, i) => (i * Math.PI) / 6);

function Block({ size, color, z = 0 }: { size: [number, number, number]; color: number; z?: number }) {
  return (
    <mesh position-z={z} castShadow receiveShadow>
      <boxGeometry args={size} />
      <meshStandardMaterial color={color} />
    </mesh>
  );
}

/** It blushes while it is in the air. */
function Crate({ x }: { x: number }) {
  const body = useRef<Body>(null);
  const [isTossed, setTossed] = useState(false);
  function toss() {
    body.current?.applyImpulse([0, 7 * body.current.mass, 0]);
    setTossed(true);
  }
  return (
    <RigidBody ref={body} position={[x, 10, 0]} mass={15} onClick={toss} onImpact={() => setTossed(false)}>
      <Block size={[0.8, 0.8, 0.8]} color={isTossed ? colors.coral : colors.plaster} />
    </RigidBody>
  );
}

function Tub() {
  const barrel = useLoader(GLTFLoader, 'barrel.glb');
  return (
    <Physics>
      <Collider shape={plane()} />
      <Scenery>
        {wallAngles.map((angle) => (
          <group key={angle} position-y={0.45} rotation-y={angle}>
            <Block size={[2.25, 0.9, 0.2]} color={colors.plaster} z={4.1} />
          </group>
        ))}
      </Scenery>
      <RigidBody position={[0, 0.42, 0]} mass={50}>
        <Block size={[6, 0.8, 0.25]} color={colors.ink} />
        <Joint type="hinge" anchor={[0, 0, 0]} axis={[0, 1, 0]} motor={{ speed: 0.6, maxForce: 3e4 }} />
      </RigidBody>
      <InstancedBodies prop={barrel.scene} instances={barrels} mass={5} castShadow receiveShadow />
      {[-2, 0, 2].map((x) => (
        <Crate key={x} x={x} />
      ))}
      <Readout />
    </Physics>
  );
}

export const world = await renderStage(<Tub />, { eye: [5, 7, 9.5], target: [0, 0.3, 0], radius: 8 });
