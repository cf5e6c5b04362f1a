// Mounting and a frame under React Three Fiber, in React's production build and with a renderer that draws nothing. The
// boxes stand in stacks of four. Our plain API is stepped by the same Fiber loop, and has React mount the same meshes.
// The floor is a group round each mesh with no physics, which is the least that any `<RigidBody>` can cost.

import { setImmediate as nextTurn } from 'node:timers/promises';
import * as THREE from 'three';
import { bestOf } from '../sample.mjs';
import { centred, grid, timestep } from '../scenes/parts.mjs';
import { cell, figure, ratio } from '../table.mjs';

const [settlingFrames, batches, batchMs] = [150, 12, 40];
const [geometry, material] = [new THREE.BoxGeometry(), new THREE.MeshBasicMaterial()];

function placesOf(count) {
  const side = count / 4 / 25;
  return grid(25, 4, side, (column, layer, row) => [centred(column, 25, 2), layer + 0.5, centred(row, side, 2)]);
}

/** Each gives a `Root` that tells `found` how to count bodies, and the contents of that for bodies and for instances. */
const libraries = {
  async ours(h) {
    const { InstancedBodies, Physics, RigidBody, Collider } = await import('@engine/react');
    const { box } = await import('@engine/three');
    const floor = h(Collider, { shape: box(400, 2, 400), offset: [0, -1, 0] });
    const prop = new THREE.Mesh(geometry, material);
    return {
      root: (found, content) =>
        h(
          Physics,
          { ref: (world) => void (world && found(() => [world.bodyCount, world.awakeCount])) },
          floor,
          content,
        ),
      bodies: (places, canSleep) =>
        places.map((position, key) => h(RigidBody, { key, position, canSleep }, h('mesh', { geometry, material }))),
      instances: (places, canSleep) =>
        h(InstancedBodies, { prop, canSleep, instances: places.map((position, key) => ({ key, position })) }),
    };
  },

  async rapier(h) {
    const { CuboidCollider, InstancedRigidBodies, Physics, RigidBody, useRapier } = await import('@react-three/rapier');
    const floor = h(CuboidCollider, { args: [200, 1, 200], position: [0, -1, 0] });
    const Counter = ({ found }) => {
      const { world } = useRapier();
      found((countsAwake) => {
        let awake = 0;
        if (countsAwake) world.forEachActiveRigidBody(() => awake++);
        return [world.colliders.len(), awake];
      });
      return null;
    };
    return {
      root: (found, content) => h(Physics, null, h(Counter, { found }), floor, content),
      bodies: (places, canSleep) =>
        places.map((position, key) => h(RigidBody, { key, position, canSleep }, h('mesh', { geometry, material }))),
      instances: (places, canSleep) =>
        h(
          InstancedRigidBodies,
          { canSleep, instances: places.map((position, key) => ({ key, position })) },
          h('instancedMesh', { args: [geometry, material, places.length] }),
        ),
    };
  },

  async plain(h) {
    const { useFrame } = await import('@react-three/fiber');
    const { box, createWorld } = await import('@engine/three');
    const world = await createWorld();
    world.addBody({ type: 'static', shape: box(400, 2, 400), position: [0, -1, 0] });
    const Stepper = () => useFrame((_, delta) => world.update(delta));
    return {
      root(found, content) {
        found(() => [world.bodyCount, world.awakeCount]);
        return h('group', null, h(Stepper), content);
      },
      bodies(places, canSleep) {
        const ref = (mesh) => void (mesh && world.add(mesh, { canSleep }));
        return places.map((position, key) => h('mesh', { key, ref, position, geometry, material }));
      },
      instances(places, canSleep) {
        const [mesh, matrix] = [new THREE.InstancedMesh(geometry, material, places.length), new THREE.Matrix4()];
        for (const [i, place] of places.entries()) mesh.setMatrixAt(i, matrix.setPosition(...place));
        world.addInstances(mesh, { canSleep });
        return h('primitive', { object: mesh });
      },
    };
  },
};

/** Stands in for a library, with a component that does nothing. */
function noPhysics(h) {
  const Body = (props) => h('group', props);
  let count = 1;
  return {
    root(found, content) {
      found(() => [count, 0]);
      return h('group', null, content);
    },
    bodies(places) {
      count += places.length;
      return places.map((position, key) => h(Body, { key, position }, h('mesh', { geometry, material })));
    },
  };
}

/** Returns the time of one frame, from the quickest of several batches. */
function timeFrames(frame) {
  let best = Infinity;
  for (let batch = 0, size = 1; batch < batches; ) {
    const start = performance.now();
    for (let i = 0; i < size; i++) frame();
    const elapsed = performance.now() - start;
    best = Math.min(best, elapsed / size);
    if (elapsed < batchMs) size *= 2;
    else batch++;
  }
  return best;
}

async function measure(name, kind, count, canSleep) {
  process.env.NODE_ENV = 'production';
  const { createElement } = await import('react');
  const { createRoot, extend, flushSync } = await import('@react-three/fiber');
  const library = await (libraries[name] ?? noPhysics)(createElement);
  extend(THREE);
  const gl = { render() {}, setSize() {}, setPixelRatio() {} };
  const root = await createRoot({}).configure({
    gl,
    frameloop: 'never',
    size: { width: 1, height: 1, top: 0, left: 0 },
  });

  let counts;
  const found = (counter) => {
    counts = counter;
  };
  const store = root.render(library.root(found));
  while (counts?.()[0] !== 1) await nextTurn();

  // The engine has loaded, and mounting lasts until every body has its collider.
  const places = placesOf(count);
  const start = performance.now();
  flushSync(() => root.render(library.root(found, library[kind](places, canSleep))));
  do await nextTurn();
  while (counts()[0] <= count);
  const mountMs = performance.now() - start;

  let frames = 0;
  const { advance } = store.getState();
  const frame = () => advance(++frames * timestep);
  while (frames < settlingFrames || (canSleep && frames < 10 * settlingFrames && counts(true)[1] > 0)) frame();
  const frameMs = timeFrames(frame);
  // Orbit controls ask for each frame in which the camera moves.
  const invalidatedMs = timeFrames(() => {
    store.getState().invalidate();
    frame();
  });
  return { mountMs, frameMs, invalidatedMs, awake: counts(true)[1] };
}

const scenes = { bodies: 1000, instances: 10_000 };
const jobs = Object.keys(scenes).flatMap((kind) =>
  ['awake', 'asleep'].flatMap((state) => Object.keys(libraries).map((name) => ({ kind, state, name }))),
);
const floorJob = { kind: 'bodies', state: 'asleep', name: 'floor' };
jobs.push(floorJob);
const titleOf = ({ kind, state, name }) => `react-${kind}-${state}-${name}`;

export const measurements = Object.fromEntries(
  jobs.map((job) => [titleOf(job), () => measure(job.name, job.kind, scenes[job.kind], job.state === 'asleep')]),
);

export function run({ runs }) {
  const results = bestOf(runs, Object.fromEntries(jobs.map((job) => [titleOf(job), ['ours', titleOf(job)]])));
  const row = (kind, title, state, key) => {
    const [ours, rapier, plain] = Object.keys(libraries).map((name) => results[titleOf({ kind, state, name })]);
    const format = (result) => figure(result[key]) + (key !== 'mountMs' ? ` (${result.awake} awake)` : '');
    return [
      `${scenes[kind].toLocaleString('en')} ${kind}, ${title}`,
      ...[ours, rapier, plain].map((result) => cell(result, format)),
      ratio(rapier[key] / ours[key]),
      ratio(ours[key] / plain[key]),
    ];
  };
  const rows = Object.keys(scenes).flatMap((kind) => [
    row(kind, 'mounting', 'asleep', 'mountMs'),
    row(kind, 'a frame awake', 'awake', 'frameMs'),
    row(kind, 'a frame asleep', 'asleep', 'frameMs'),
    row(kind, 'a frame asleep, after invalidate()', 'asleep', 'invalidatedMs'),
  ]);
  const header = ['Milliseconds', '@engine/react', '@react-three/rapier', 'Plain API', 'Theirs / ours', 'Ours / plain'];
  const title = `React, best of ${runs}. The goals are 5x in each row, and a frame within 1.10x of the plain API's`;
  const mountings = ['floor', 'ours', 'rapier'].map((name) => results[titleOf({ ...floorJob, name })]);
  const floor = {
    title: 'Mounting 1,000 bodies, beside what React and Fiber take for the same tree with no physics',
    header: ['', 'No physics', '@engine/react', '@react-three/rapier'],
    rows: [
      ['Milliseconds', ...mountings.map((result) => cell(result, ({ mountMs }) => figure(mountMs)))],
      ['Over no physics', ...mountings.map(({ mountMs }) => ratio(mountMs / mountings[0].mountMs))],
    ],
  };
  return { results: { ours: results }, tables: [{ title, header, rows }, floor] };
}
