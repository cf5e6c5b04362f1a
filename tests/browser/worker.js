import { addScenery } from '@engine/bvh';
import { createWorld } from '@engine/three';
import { createWorkerWorld } from '@engine/worker';
import * as THREE from 'three';

const nextFrame = () => new Promise(requestAnimationFrame);
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

let worker;
globalThis.Worker = class extends Worker {
  constructor(...args) {
    super(...args);
    worker = this;
  }
};

function build(world) {
  addScenery(world, new THREE.Mesh(new THREE.PlaneGeometry(50, 50).rotateX(-Math.PI / 2)));
  const mesh = new THREE.InstancedMesh(new THREE.BoxGeometry(), undefined, 10);
  for (let i = 0; i < mesh.count; i++) mesh.setMatrixAt(i, new THREE.Matrix4().setPosition(2 * i, 0.7, 0));
  world.addInstances(mesh, { mass: 4 });
  return mesh;
}

async function drawUntil(world, isDone) {
  const timer = new THREE.Timer();
  do {
    await nextFrame();
    world.update(timer.update().getDelta());
  } while (!isDone());
}

export async function drop() {
  const [plain, world] = [await createWorld(), await createWorkerWorld()];
  build(plain);
  const mesh = build(world);
  let landings = 0;
  world.on('contactBegin', () => landings++);
  await world.fixedStep();
  let messages = 0;
  worker.addEventListener('message', () => messages++);
  await drawUntil(world, () => world.awakeCount === 0);
  const messagesWhileStepping = messages;

  while (plain.stepCount < world.stepCount) plain.fixedStep();
  const hit = await world.castRay([4, 5, 0], [0, -1, 0]);
  const height = mesh.instanceMatrix.array[13];
  return { messagesWhileStepping, landings, height, hit: hit.instanceId, isSame: plain.hash() === world.hash() };
}

/** Boxes that move a metre a step, at 120 Hz: how far apart they were ever drawn, and how far the picture went back. */
export async function fly() {
  const world = await createWorkerWorld({ gravity: [0, 0, 0], timestep: 1 / 120 });
  const mesh = new THREE.InstancedMesh(new THREE.BoxGeometry(), undefined, 3000);
  const placeOf = (i) => new THREE.Matrix4().setPosition(0, 2 * (i % 60), 2 * Math.floor(i / 60));
  for (let i = 0; i < mesh.count; i++) mesh.setMatrixAt(i, placeOf(i));
  world.addInstances(mesh, { velocity: [120, 0, 0] });
  let [spread, setback, drawnAt] = [0, 0, -1];
  await drawUntil(world, () => {
    const drawn = mesh.instanceMatrix.array.filter((_, cell) => cell % 16 === 12);
    spread = Math.max(spread, Math.max(...drawn) - Math.min(...drawn));
    setback = Math.max(setback, drawnAt - drawn[0]);
    drawnAt = drawn[0];
    return world.stepCount > 40;
  });
  const behind = world.stepCount - drawnAt;
  world.dispose();
  return { spread, setback, behind };
}

/** The heights at which rays find a box that is moved before each of them, in one turn. */
export async function order() {
  const world = await createWorkerWorld();
  const body = world.add(new THREE.Mesh(new THREE.BoxGeometry()));
  const hits = [3, 1, 2].map((y) => {
    body.setPosition([0, y - 0.5, 0]);
    return world.castRay([0, 8, 0], [0, -1, 0]);
  });
  return (await Promise.all(hits)).map(({ point }) => Math.round(point.y));
}

/** The steps that are taken while the page is hidden, and in the frames after. */
export async function hide() {
  const world = await createWorkerWorld();
  await drawUntil(world, () => world.stepCount > 2);
  Object.defineProperty(document, 'hidden', { value: true, configurable: true });
  document.dispatchEvent(new Event('visibilitychange'));
  await world.fixedStep();
  const before = world.stepCount;
  await sleep(300);
  await world.fixedStep();
  const whileHidden = world.stepCount - before - 1;

  delete document.hidden;
  const start = performance.now();
  world.update(600);
  await drawUntil(world, () => world.stepCount > before + 5);
  return { whileHidden, after: world.stepCount - before - 1, due: 2 + (performance.now() - start) * 0.06 };
}

export async function crash() {
  const world = await createWorkerWorld();
  worker.postMessage(null);
  return world.castRay([0, 1, 0], [0, -1, 0]).catch(({ code }) => code);
}

export async function forbidBlobs() {
  const policy = { httpEquiv: 'Content-Security-Policy', content: "worker-src 'self'" };
  document.head.append(Object.assign(document.createElement('meta'), policy));
  const refusal = await createWorkerWorld().catch(({ code, message }) => `${code} ${message}`);
  const world = await createWorkerWorld({ workerUrl: '/served-worker.js' });
  await world.fixedStep();
  return { refusal, steps: world.stepCount };
}
