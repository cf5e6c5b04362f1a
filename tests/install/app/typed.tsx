import '@engine/core/threads';
import { addScenery } from '@engine/bvh';
import { addGLTF } from '@engine/gltf';
import { readGLTF } from '@engine/gltf/node';
import { NetClient } from '@engine/net';
import { addFluid } from '@engine/particles';
import { Joint, Physics, RigidBody } from '@engine/react';
import { createWorld } from '@engine/three';
import { createWorkerWorld } from '@engine/worker';
import type { Object3D } from 'three';

const [world, gltf] = [await createWorld({ threads: 2 }), await readGLTF('level.glb')];
await addGLTF(world, gltf);
addFluid(world, { spacing: 0.1 });
addScenery(await createWorkerWorld(), gltf.scene);
const controls = { input: { jump: 'button' }, apply() {} } as const;
export const jump: boolean = new NetClient(world, { controls, send() {}, spawn: () => undefined }).input.jump;
export const object: Object3D | undefined = world.castRay([0, 9, 0], [0, -1, 0])?.object;
// @ts-expect-error A type that failed to resolve would take this.
world.add(gltf.scene, { mass: 'heavy' });

export const door = (
  <Physics gravity={[0, -1, 0]}>
    <RigidBody ref={(body) => body?.wake()} rotation={[0, 1, 0]} onImpact={({ bodyA }) => bodyA.object?.name}>
      <Joint type="hinge" anchor={[0, 0, 0]} axis={[0, 1, 0]} ref={(hinge) => void hinge?.angle} />
      {/* @ts-expect-error A hinge needs an axis. */}
      <Joint type="hinge" anchor={[0, 0, 0]} />
    </RigidBody>
  </Physics>
);
