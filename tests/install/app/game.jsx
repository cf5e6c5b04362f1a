// A user's React program. `play(props)` mounts a world with those props, and resolves to what a second makes of it.
'use client';

import { InstancedBodies, Physics, RigidBody, useWorld } from '@engine/react';
import { Canvas } from '@react-three/fiber';
import { useEffect, useState } from 'react';
import * as THREE from 'three';

const prop = new THREE.Mesh(new THREE.BoxGeometry());
/** Drawing in software is slow, and other tests do it. */
const gl = { render() {}, setSize() {}, setPixelRatio() {} };

function Player({ onDone }) {
  const world = useWorld();
  useEffect(() => {
    const timer = setTimeout(async () => {
      await Promise.all(Array.from({ length: 60 }, () => world.fixedStep()));
      const [, crate, instance] = world.bodies().map((body) => body.getPosition().y);
      onDone({ threads: world.threads, bodyCount: world.bodyCount, crate, instance });
    });
    return () => clearTimeout(timer);
  }, [world, onDone]);
  return null;
}

/** The children are the level, whose top is at y = 1. */
export function Game({ children }) {
  const [round, setRound] = useState();
  useEffect(() => {
    globalThis.play = (props) => new Promise((onDone) => setRound({ props, onDone }));
  }, []);
  return (
    <Canvas gl={gl} frameloop="never">
      {round && (
        <Physics {...round.props}>
          {children}
          <RigidBody position={[0, 2, 0]}>
            <mesh geometry={prop.geometry} />
          </RigidBody>
          <InstancedBodies prop={prop} instances={[{ position: [3, 2, 0] }]} />
          <Player onDone={round.onDone} />
        </Physics>
      )}
    </Canvas>
  );
}
