// The page: it shows the room's world, and sends the keys that are down.
import { Client } from '@colyseus/sdk';
import { followRoom, type Spawn } from '@engine/net';
import { createWorld } from '@engine/three';
import * as THREE from 'three';
import { addLighting } from '../site/lighting.ts';
import { addLevel, blocks, controls, props, type Thing, walker } from './game.ts';

const renderer = new THREE.WebGLRenderer({ antialias: true });
renderer.shadowMap.enabled = true;
renderer.toneMapping = THREE.NeutralToneMapping;
document.body.append(renderer.domElement);
const scene = new THREE.Scene();
const camera = new THREE.PerspectiveCamera(50);
addLighting(scene, 22);

function show<T extends THREE.Mesh>(mesh: T): T {
  mesh.castShadow = mesh.receiveShadow = true;
  scene.add(mesh);
  return mesh;
}
const painted = (color: THREE.ColorRepresentation) => new THREE.MeshStandardMaterial({ color });

const world = await createWorld();
addLevel(world);
for (const { size, position } of blocks) {
  show(new THREE.Mesh(new THREE.BoxGeometry(...size), painted(0xd9bfa5))).position.fromArray(position);
}

function addSet(kind: keyof typeof props, geometry: THREE.BufferGeometry, color: number) {
  const mesh = show(new THREE.InstancedMesh(geometry, painted(color), 64));
  mesh.count = 0;
  return world.addInstances(mesh, props[kind]);
}
const sets = {
  crate: addSet('crate', new THREE.BoxGeometry(0.7, 0.7, 0.7), 0xb9783f),
  barrel: addSet('barrel', new THREE.CylinderGeometry(0.35, 0.35, 1), 0x4f7f86),
  ball: addSet('ball', new THREE.SphereGeometry(0.4), 0xd8573f),
};
const { radius, height } = walker;
const figure = new THREE.CapsuleGeometry(radius, height - 2 * radius, 8, 16).translate(0, height / 2, 0);

function spawn({ data, position }: Spawn) {
  const { kind, hue = 0 } = data as Thing;
  if (kind !== 'player') return sets[kind].spawn({ position });
  const object = show(new THREE.Mesh(figure, painted(new THREE.Color().setHSL(hue, 0.7, 0.4))));
  return world.addCharacter({ ...walker, position, object });
}

const status = document.querySelector('output') as HTMLOutputElement;
const room = await new Client(location.origin).joinOrCreate('yard');
const client = followRoom(room, world, { controls, spawn });
room.onLeave(() => status.replaceWith('The server has gone. Reload to join again.'));

const keys = new Set<string>();
addEventListener('keydown', ({ code }) => keys.add(code));
addEventListener('keyup', ({ code }) => keys.delete(code));
addEventListener('blur', () => keys.clear());
const isDown = (...codes: string[]): number => Number(codes.some((code) => keys.has(code)));

function resize(): void {
  renderer.setSize(innerWidth, innerHeight);
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
}
addEventListener('resize', resize);
resize();

const timer = new THREE.Timer();
const focus = new THREE.Vector3();
renderer.setAnimationLoop(() => {
  client.input.x = isDown('KeyD', 'ArrowRight') - isDown('KeyA', 'ArrowLeft');
  client.input.z = isDown('KeyS', 'ArrowDown') - isDown('KeyW', 'ArrowUp');
  client.input.jump = keys.has('Space');
  world.update(timer.update().getDelta());

  (client.avatar?.body as ReturnType<typeof world.add> | undefined)?.getDrawnPosition(focus);
  camera.position.set(focus.x, 8, focus.z + 10);
  camera.lookAt(focus.x, 1, focus.z - 2);
  const propCount = Object.values(sets).reduce((sum, { count }) => sum + count, 0);
  status.value = `Players: ${world.bodyCount - blocks.length - propCount}. Props: ${propCount}.`;
  renderer.render(scene, camera);
});
