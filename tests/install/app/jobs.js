// A user's program, which gives every package something to do. It is copied into a project outside the checkout.
import '@engine/core/threads';
import { addScenery, convexParts } from '@engine/bvh';
import { addGLTF } from '@engine/gltf';
import { NetClient, NetServer } from '@engine/net';
import { addCloth } from '@engine/particles';
import { createWorld } from '@engine/three';
import { createWorkerWorld } from '@engine/worker';
import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

/** Its top is at y = 1. */
const createLevel = () => new THREE.Scene().add(new THREE.Mesh(new THREE.BoxGeometry(20, 2, 20)));

/** A ball of radius 0.25, three metres up. */
const ballFile = {
  asset: { version: '2.0' },
  scene: 0,
  scenes: [{ nodes: [0] }],
  extensionsUsed: ['KHR_implicit_shapes', 'KHR_physics_rigid_bodies'],
  extensions: { KHR_implicit_shapes: { shapes: [{ type: 'sphere', sphere: { radius: 0.25 } }] } },
  nodes: [
    {
      translation: [0, 3, 0],
      extensions: { KHR_physics_rigid_bodies: { motion: {}, collider: { geometry: { shape: 0 } } } },
    },
  ],
};

/** Lets what `add` puts over the level fall for two seconds. `add` returns a function that measures the outcome. */
async function drop(world, add) {
  addScenery(world, createLevel());
  const measure = await add(world);
  for (let step = 0; step < 120; step++) await world.fixedStep();
  world.update(0);
  const outcome = measure();
  world.dispose();
  return outcome;
}

function addCrates(world) {
  const mesh = new THREE.InstancedMesh(new THREE.BoxGeometry(), undefined, 3);
  for (let i = 0; i < mesh.count; i++) mesh.setMatrixAt(i, new THREE.Matrix4().setPosition(2 * i, 3, 0));
  world.addInstances(mesh, { mass: 4 });
  return () => mesh.instanceMatrix.array[13];
}

async function addBall(world) {
  const { bodies } = await addGLTF(world, await new GLTFLoader().parseAsync(JSON.stringify(ballFile), ''));
  return () => bodies[0].getPosition().y;
}

/** A ring that lies flat, with a tube of radius 0.25. */
async function addRing(world) {
  const mesh = new THREE.Mesh(new THREE.TorusGeometry(1, 0.25, 4, 8).rotateX(Math.PI / 2));
  mesh.position.y = 3;
  world.add(mesh, { shape: await convexParts(mesh, { maxParts: 4 }) });
  return () => mesh.position.y;
}

function addSheet(world) {
  const geometry = new THREE.PlaneGeometry(1, 1, 4, 4).rotateX(-Math.PI / 2).translate(0, 1.5, 0);
  const cloth = addCloth(world, new THREE.Mesh(geometry));
  return () => cloth.positions[1];
}

/** A client's copy of a crate that falls on a server. */
async function shareCrate(wasm) {
  const copy = await createWorld({ wasm });
  const mesh = new THREE.Mesh(new THREE.BoxGeometry());
  return drop(await createWorld({ wasm }), (world) => {
    const server = new NetServer(world, { send: (client, packet) => client.receive(packet) });
    const client = new NetClient(copy, {
      send: (packet) => server.receive(client, packet),
      spawn: () => copy.add(mesh),
    });
    server.join(client);
    world.add(mesh.clone().translateY(3));
    world.use({ afterStep: () => copy.update(world.timestep) });
    return () => mesh.position.y;
  });
}

/** The height at which each thing came to rest, and the number of threads that one of the worlds had. */
export async function runJobs({ wasm, threaded = { threads: 2 }, workerUrl } = {}) {
  const threadedWorld = await createWorld(threaded);
  return {
    threads: threadedWorld.threads,
    threadedCrate: await drop(threadedWorld, addCrates),
    crate: await drop(await createWorld({ wasm }), addCrates),
    workerCrate: await drop(await createWorkerWorld({ wasm, workerUrl }), addCrates),
    sharedCrate: await shareCrate(wasm),
    ball: await drop(await createWorld({ wasm }), addBall),
    ring: await drop(await createWorld({ wasm }), addRing),
    sheet: await drop(await createWorld({ wasm }), addSheet),
    threadedSheet: await drop(await createWorld(threaded), addSheet),
    workerSheet: await drop(await createWorkerWorld({ wasm, workerUrl }), addSheet),
  };
}
