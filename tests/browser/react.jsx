// A crate that drops onto a floor, in a canvas that draws on demand. The query names a prop of <Physics> to switch on.
import { Character, Physics, RigidBody, Scenery } from '@engine/react';
import { Canvas, useFrame } from '@react-three/fiber';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';

const seen = { frames: 0, world: null, crate: null };
const keep = (key) => (value) => void Object.assign(seen, { [key]: value });
const [keepWorld, keepCrate] = [keep('world'), keep('crate')];
const Counter = () => useFrame(() => seen.frames++);
const root = createRoot(document.getElementById('root'));

function show(props) {
  root.render(
    <StrictMode>
      <Canvas frameloop="demand">
        <Counter />
        <Physics ref={keepWorld} worker={location.search === '?worker'} {...props}>
          <Scenery>
            <mesh position-y={-0.5}>
              <boxGeometry args={[9, 1, 9]} />
            </mesh>
          </Scenery>
          <Character position={[3, 0, 0]} radius={0.3} height={1.8} />
          <RigidBody ref={keepCrate} position={[0, 0.7, 0]} mass={1}>
            <mesh>
              <boxGeometry />
            </mesh>
          </RigidBody>
        </Physics>
      </Canvas>
    </StrictMode>,
  );
}

show({ paused: true });
Object.assign(window, { seen, show, root });
