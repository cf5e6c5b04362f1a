// Runs the recipes of the manual as they are written there.
import { join } from 'node:path';
import { addScenery, heightfield } from '@engine/bvh';
import { box, createWorld, plane } from '@engine/three';
import * as THREE from 'three';
import { expect, onTestFinished, test, vi } from 'vitest';
import { writeIfChanged } from '../../scripts/lib/files.mjs';
import { buildFolder } from '../../scripts/lib/paths.mjs';
import { blocksOf, readPage } from './pages.js';

const recipes = {};
for (const [i, { code }] of blocksOf(readPage('docs/recipes.md')).entries()) {
  const file = join(buildFolder, `recipes/${i}.ts`);
  writeIfChanged(file, code);
  Object.assign(recipes, await import(file));
}

const person = { radius: 0.3, height: 1.8 };
const cube = (...size) => new THREE.Mesh(new THREE.BoxGeometry(...size));

async function openWorld({ hasFloor = true } = {}) {
  const world = await createWorld();
  onTestFinished(() => world.dispose());
  if (hasFloor) world.addBody({ shape: plane(), userData: 'stone' });
  return world;
}

function play(world, seconds, eachFrame) {
  for (let frame = 0; frame < 60 * seconds; frame++) {
    eachFrame?.();
    world.update(1 / 60);
  }
}

test('every recipe is tested below', () => {
  expect(Object.keys(recipes).sort().join(' ')).toBe(
    'addFootsteps createHand followWithCamera loadGame makeBreakable saveGame streamChunks',
  );
});

test('a hand carries a prop before the camera, throws it at the given speed, and outlives it', async () => {
  const world = await openWorld();
  const hero = world.addCharacter(person);
  const prop = world.addBody({ shape: box(0.4, 0.4, 0.4), position: [0, 0.2, -2], mass: 7 });
  const camera = new THREE.PerspectiveCamera();
  camera.position.set(0, 1.6, 0);
  camera.lookAt(0, 0.2, -2);
  const hand = recipes.createHand(world, camera, hero.body);

  hand.pickUp();
  camera.lookAt(5, 1.6, 0);
  play(world, 1.5, hand.update);
  expect(prop.getPosition(new THREE.Vector3()).distanceTo({ x: 1.5, y: 1.6, z: 0 })).toBeLessThan(0.01);

  hand.release(10);
  expect(prop.getVelocity().x).toBeCloseTo(10, 1);
  expect(world.jointCount).toBe(0);

  hand.pickUp();
  expect(world.jointCount).toBe(1);
  prop.remove();
  expect(() => [hand.update(), hand.release(10)]).not.toThrow();
});

test('the camera keeps its distance past a prop, and stops short of a wall', async () => {
  const world = await openWorld();
  const hero = world.addCharacter(person);
  const camera = new THREE.PerspectiveCamera();
  const follow = () => recipes.followWithCamera(world, camera, hero.body, new THREE.Vector3(0, 0, 5));
  const wall = world.addBody({ shape: box(4, 4, 1), position: [0, 2, 3] });
  follow();
  expect(camera.position.distanceTo({ x: 0, y: 1.5, z: 5 })).toBeLessThan(0.01);
  wall.type = 'static';
  follow();
  expect(camera.position.z).toBeCloseTo(2.5 - 0.25, 2);
});

test('footsteps sound once a stride, name the ground, and stop at a wall', async () => {
  const world = await openWorld();
  const grass = { heights: [0.1, 0.1, 0.1, 0.1], columns: 2, rows: 2, width: 4, depth: 4, surfaceIndices: [0] };
  world.addBody({
    type: 'static',
    shape: heightfield(grass),
    position: [5.6, 0, 0],
    surfaces: [{ userData: 'grass' }],
  });
  world.addBody({ type: 'static', shape: box(1, 4, 4), position: [7.6, 2, 0] });
  const hero = world.addCharacter(person);
  const walk = new THREE.Vector3(2, 0, 0);
  const sounds = [];
  recipes.addFootsteps(hero, walk, (sound) => sounds.push(sound));
  hero.setVelocity(walk);
  play(world, 6);
  // The grass begins after 3.6 m, and the wall stops the walk after 6.8 m.
  expect(sounds).toEqual([...Array(4).fill('stone'), ...Array(4).fill('grass')]);
});

test('a crate survives a short fall, and after a long one becomes pieces of the same mass', async () => {
  const world = await openWorld();
  const scene = new THREE.Scene();
  const pieces = world.addInstances(new THREE.InstancedMesh(new THREE.BoxGeometry(), undefined, 0));
  const [low, high] = [1, 4].map((fall) => {
    const mesh = cube(0.8, 0.8, 0.8);
    mesh.position.set(5 * fall, 0.4 + fall, 0);
    scene.add(mesh);
    const crate = world.add(mesh, { mass: 16 });
    recipes.makeBreakable(crate, 0.8, pieces);
    return crate;
  });
  play(world, 3);
  expect([low.isRemoved, high.isRemoved]).toEqual([false, true]);
  expect(scene.children).toEqual([low.object]);
  expect([...pieces].map(({ mass }) => mass)).toEqual(Array(8).fill(2));
  for (const piece of pieces) expect(piece.getPosition().y).toBeGreaterThan(0.19);
});

test('streamed chunks carry a walker, and are dropped behind it even while they load', async () => {
  const world = await openWorld({ hasFloor: false });
  const scene = new THREE.Scene();
  const load = async () => new THREE.Mesh(new THREE.PlaneGeometry(10, 10).rotateX(-Math.PI / 2));
  const moveTo = recipes.streamChunks(world, scene, 10, load);
  const hero = world.addCharacter(person);
  hero.setVelocity([10, 0, 0]);
  for (let i = 0; i < 20; i++) {
    await moveTo(hero.getPosition());
    play(world, 0.5);
  }
  expect(hero.getPosition(new THREE.Vector3()).distanceTo({ x: 100, y: 0, z: 0 })).toBeLessThan(0.2);
  expect(scene.children).toHaveLength(4 * 3);

  await Promise.all([moveTo({ x: 500, z: 0 }), moveTo({ x: 900, z: 0 })]);
  expect([scene.children.length, world.bodyCount]).toEqual([9, 9 + 1]);
});

test('a saved game puts the objects of a fresh scene where they were, and goes on the same', async () => {
  const slots = new Map();
  const cache = { put: async (key, response) => slots.set(key, response), match: async (key) => slots.get(key) };
  vi.stubGlobal('caches', { open: async () => cache });
  onTestFinished(() => vi.unstubAllGlobals());
  function createScene() {
    const [level, crate, model] = [cube(20, 1, 20).translateY(-0.5), cube().translateY(3), cube().translateX(3)];
    for (const [name, object] of Object.entries({ level, crate, model })) object.name = name;
    return { scene: new THREE.Scene().add(level, crate, model), level, crate, model };
  }
  const [first, second] = [createScene(), createScene()];
  expect(await recipes.loadGame(second.scene)).toBeUndefined();

  const world = await openWorld({ hasFloor: false });
  addScenery(world, first.level);
  world.add(first.crate);
  world.addCharacter({ ...person, object: first.model, userData: 'hero' }).setVelocity([0, 0, 2]);
  play(world, 2);
  await recipes.saveGame(world);

  const loaded = await recipes.loadGame(second.scene);
  onTestFinished(() => loaded.world.dispose());
  expect(second.crate.position.y).toBeCloseTo(0.5, 2);
  expect(second.model.position.z).toBeCloseTo(4, 1);
  expect(loaded.hero.body.object).toBe(second.model);
  for (const each of [world, loaded.world]) play(each, 1);
  expect(loaded.world.hash()).toBe(world.hash());
});
