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

/** A ball of radius 0.25, two metres up. */
const ballFile = {
  asset: { version: '2.0' },
  scene: 0,
  scenes: [{ nodes: [0] }],
  extensionsUsed: ['KHR_implicit_shapes', 'KHR_physics_rigid_bodies'],
  extensions: { KHR_implicit_shapes: { shapes: [{ type: 'sphere', sphere: { radius: 0.25 } }] } },
  nodes: [
    {
      translation: [0, 2, 4],
      extensions: { KHR_physics_rigid_bodies: { motion: {}, collider: { geometry: { shape: 0 } } } },
    },
  ],
};

/**
 * Lets things fall onto the level for a second, side by side. Each of `jobs` adds one, and returns a function that
 * measures its height. The heights are returned under the same keys.
 */
async function drop(world, jobs) {
  addScenery(world, createLevel());
  const measures = [];
  for (const [key, add] of Object.entries(jobs)) measures.push([key, await add(world)]);
  await Promise.all(Array.from({ length: 60 }, () => world.fixedStep()));
  world.update(0);
  const heights = Object.fromEntries(measures.map(([key, measure]) => [key, measure()]));
  world.dispose();
  return heights;
}

function addCrates(world) {
  const mesh = new THREE.InstancedMesh(new THREE.BoxGeometry(), undefined, 3);
  for (let i = 0; i < mesh.count; i++) mesh.setMatrixAt(i, new THREE.Matrix4().setPosition(2 * i, 2, -4));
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
  mesh.position.set(-4, 2, 0);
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
  const sharedCrate = (world) => {
    const server = new NetServer(world, { send: (client, packet) => client.receive(packet) });
    const client = new NetClient(copy, {
      send: (packet) => server.receive(client, packet),
      spawn: () => copy.add(mesh),
    });
    server.join(client);
    world.add(mesh.clone().translateY(2));
    world.use({ afterStep: () => copy.update(world.timestep) });
    return () => mesh.position.y;
  };
  return drop(await createWorld({ wasm }), { sharedCrate });
}

/** The height at which each thing came to rest, and the number of threads that one of the worlds had. */
export async function runJobs({ wasm, threaded = { threads: 2 }, workerUrl } = {}) {
  const threadedWorld = await createWorld(threaded);
  return {
    threads: threadedWorld.threads,
    ...(await drop(threadedWorld, { threadedCrate: addCrates, threadedSheet: addSheet })),
    ...(await drop(await createWorkerWorld({ wasm, workerUrl }), { workerCrate: addCrates, workerSheet: addSheet })),
    ...(await drop(await createWorld({ wasm }), { crate: addCrates, ball: addBall, ring: addRing, sheet: addSheet })),
    ...(await shareCrate(wasm)),
  };
}
