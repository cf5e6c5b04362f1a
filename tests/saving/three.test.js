// A saved game is tied to a freshly loaded scene, in a plain world and in a worker world.
import { addScenery } from '@engine/bvh';
import { addCloth, clothsOf } from '@engine/particles';
import { createWorld, EngineError, InstancedProp, loadWorld, sphere } from '@engine/three';
import { loadWorkerWorld } from '@engine/worker';
import * as THREE from 'three';
import { expect, onTestFinished, test } from 'vitest';
import { Dice } from '../robustness/support.js';
import { open, steps } from '../worker/support.js';
import { addEverything } from './scenes.js';
import { step, withScene } from './support.js';

const { BoxGeometry, Matrix4, Mesh } = THREE;

function loadScene() {
  const scene = new THREE.Scene();
  const put = (name, object, position, parent = scene) => {
    parent.add(Object.assign(object, { name }));
    object.position.fromArray(position);
    return object;
  };
  const level = put('level', new THREE.Group(), [0, 0, 0]);
  put('floor', new Mesh(new THREE.PlaneGeometry(80, 80, 30, 30).rotateX(-Math.PI / 2)), [0, 0, 0], level);
  put('wall', new Mesh(new BoxGeometry()), [9, 1, 0], level).scale.set(1, 2, 9);
  put('UCX_wall', new Mesh(new BoxGeometry(1, 2, 9)), [9, 1, 0], level);
  for (const x of [0, 0.4]) put('', new Mesh(new BoxGeometry()), [x, 1 + 4 * x, 0]);
  put('bowl', new Mesh(new THREE.TorusGeometry(0.5, 0.2, 5, 7)), [3, 1, 0]);
  put('lift', new Mesh(new BoxGeometry()), [-4, 0, 0]);
  put('hero', new THREE.Group(), [0, 0, 5]);
  put('flag', new Mesh(new THREE.PlaneGeometry(1, 1, 3, 3)), [0, 3, -20]);
  const car = put('car', new Mesh(new BoxGeometry(1.8, 0.5, 4)), [-10, 0.8, 0]);
  for (const i of [0, 1, 2, 3]) put('wheel', new THREE.Group(), [i & 1 ? 1 : -1, -0.45, i & 2 ? 1.4 : -1.4], car);
  const batch = new THREE.BatchedMesh(4, 100, 200);
  const geometryIds = [new BoxGeometry(), new BoxGeometry(1, 0.5, 1)].map((geometry) => batch.addGeometry(geometry));
  for (const i of [0, 1, 0, 1]) batch.addInstance(geometryIds[i]);
  const crates = new THREE.InstancedMesh(new BoxGeometry(), undefined, 4);
  for (const [z, [name, set]] of Object.entries({
    crates,
    barrels: new InstancedProp(new Mesh(new BoxGeometry()), 4),
    batch,
  }).entries()) {
    for (let i = 0; i < 4; i++)
      put(name, set, [0, 0, 0]).setMatrixAt(i, new Matrix4().setPosition(2 * i, 1 + i, -5 - 3 * z));
  }
  for (let i = 0; i < 4; i++) crates.setColorAt(i, new THREE.Color(i / 4, 0, 0));
  return scene;
}

const grenade = () => Object.assign(new Mesh(new THREE.SphereGeometry(0.2)), { name: 'grenade' });

async function play(world) {
  const scene = loadScene();
  const named = (name) => scene.getObjectByName(name);
  addScenery(world, named('level'));
  for (const object of scene.children.filter(({ name }) => name === '' || name === 'bowl')) world.add(object);
  world.add(named('lift'), { type: 'kinematic' });
  world.addCharacter({ radius: 0.3, height: 1.8, object: named('hero') }).setVelocity([1, 0, 0]);
  const body = world.add(named('car'), { mass: 1000 });
  world.addVehicle({ body, wheels: named('car').children.map((object) => ({ object, radius: 0.35 })) }).throttle = 1;
  addCloth(world, named('flag'), { pinned: [0] });
  for (const name of ['crates', 'barrels', 'batch']) {
    const set = world.addInstances(named(name), { mass: 20 });
    for (const x of [10, 12]) set.spawn({ position: [x, 3, -20 - name.length], color: 0x00ff00 });
    set.at(1).remove();
  }
  world.instancesOf(named('crates')).at(2).setScale(0);
  scene.add(grenade());
  world.add(named('grenade'), { velocity: [3, 9, 0], userData: { fuse: 3 } });
  named('lift').position.y = 2;
  await steps(world, 40);
  world.sync();
  return scene;
}

/** Returns all that a renderer would take from a scene. */
function drawn(scene) {
  const list = [];
  const rounded = (numbers) => Array.from(numbers, (x) => Math.round(1e4 * x) + 0);
  scene.updateMatrixWorld(true);
  scene.traverse((object) => {
    list.push(object.name, object.visible, rounded(object.matrixWorld.elements));
    const rows = object.isBatchedMesh
      ? [0, 2, 3, 4, 5]
      : Array.from({ length: object.isInstancedMesh ? object.count : 0 }, (_, i) => i);
    for (const row of rows) {
      const matrix = new Matrix4();
      object.getMatrixAt(row, matrix);
      list.push(matrix.determinant() === 0 ? 'hidden' : rounded(matrix.elements), object.getGeometryIdAt?.(row));
    }
    if (object.instanceColor) list.push(rounded(object.instanceColor.array.subarray(0, 3 * object.count)));
    if (object.name === 'flag') list.push(rounded(object.geometry.attributes.position.array));
  });
  return list;
}

async function resume(load, bytes) {
  const scene = loadScene();
  const world = await load(bytes, {
    scene,
    createObject: ({ userData }) => (userData.fuse === 3 ? grenade() : undefined),
  });
  onTestFinished(() => world.dispose());
  clothsOf(world)[0].show(scene.getObjectByName('flag'));
  return { world, scene };
}

const plain = () => createWorld();
const inWorker = async () => (await open()).world;

test.each([
  ['a plain world', plain, loadWorld, {}],
  ['a plain world that left out its scenery', plain, loadWorld, { scenery: false }],
  ['a worker world, in a plain one', inWorker, loadWorld, {}],
  ['a plain world, in a worker', plain, loadWorkerWorld, { scenery: false }],
])('a fresh scene looks and goes on as the saved one, for %s', async (_, create, load, options) => {
  const world = await create();
  const scene = await play(world);
  const copy = await resume(load, await world.save(options));
  expect(drawn(copy.scene)).toEqual(drawn(scene));
  for (const each of [{ world, scene }, copy]) {
    const named = (name) => each.scene.getObjectByName(name);
    expect(each.world.bodyOf(named('floor')).object).toBe(named('floor'));
    expect(each.world.instancesOf(named('crates')).spawn({ position: [0, 9, 0] }).mass).toBe(20);
    each.world.bodyOf(named('crates'), 2).setScale(1);
    each.world.bodyOf(named('barrels'), 0).remove();
    each.world.bodyOf(named('bowl')).type = 'static';
    expect(each.world.bodyOf(named('bowl')).colliders[0].shape.kind).toBe('triangleMesh');
    named('lift').position.y = 3;
    await steps(each.world, 30);
    each.world.sync();
  }
  expect([copy.world.hash(), copy.world.stepCount]).toEqual([world.hash(), 70]);
  expect(drawn(copy.scene)).toEqual(drawn(scene));
});

test('a worker world with everything in it is saved and loaded to the bit, though a joint has just broken', async () => {
  const [world, reference] = [addEverything(await inWorker()), addEverything(await plain())];
  for (const each of [world, reference]) await steps(each, 30);
  for (const each of [world, reference]) each.joints()[3].breakForce = 0;
  // The save follows a step that the main thread has yet to hear of.
  const [, bytes] = await Promise.all([world.fixedStep(), world.save(), reference.fixedStep()]);
  const copy = await loadWorkerWorld(bytes);
  onTestFinished(() => copy.dispose());
  expect([copy.jointCount, copy.hash()]).toEqual([7, reference.hash()]);
  await Promise.all([steps(copy, 30), steps(world, 30)]);
  expect(copy.hash()).toBe(world.hash());
});

test('an object that the scene lacks is an error that names it', async () => {
  const world = await plain();
  await play(world);
  const [whole, small] = [await world.save(), await world.save({ scenery: false })];
  expect(whole.length - small.length).toBeGreaterThan(31 * 31 * 12);
  await expect(loadWorld(whole, { scene: loadScene() })).rejects.toThrow(/lacks the object 'grenade'.*createObject/);
  await expect(loadWorld(small)).rejects.toThrow(/scene must be given/);
  const bare = await loadWorld(whole);
  expect([bare.bodyCount, bare.bodies().some(({ object }) => object)]).toEqual([world.bodyCount, false]);
});

test('namesakes keep their bodies after play has removed one from the scene', async () => {
  const planks = () => new THREE.Scene().add(...[1, 2, 3, 4].map((length) => new Mesh(new BoxGeometry(length, 1, 1))));
  const [world, scene, fresh] = [await plain(), planks(), planks()];
  const bodies = scene.children.map((plank, i) => world.add(plank, { userData: i }));
  scene.remove(bodies[1].object);
  bodies[1].remove();
  const copy = await loadWorld(await world.save(), { scene: fresh });
  expect(fresh.children.map((plank) => copy.bodyOf(plank)?.userData)).toEqual([0, undefined, 2, 3]);
});

test.each([
  { shape: sphere(2), offset: new THREE.Vector3(0, 1, 0) },
  { colliders: [{ shape: sphere(2), offset: new THREE.Vector3(0, 1, 0), rotation: new THREE.Quaternion() }] },
])('a loaded set spawns with the shapes that it was given', async (options) => {
  const [world, fresh] = [await plain(), loadScene()];
  const set = world.addInstances(loadScene().getObjectByName('crates'), options);
  const copy = await loadWorld(await world.save(), { scene: fresh });
  const [expected, spawned] = [set, copy.instancesOf(fresh.getObjectByName('crates'))].map((each) =>
    each.spawn({ position: [0, 9, 0] }),
  );
  expect(spawned.colliders.map(({ shape }) => shape.kind)).toEqual(['sphere']);
  expect([spawned.mass, spawned.getCenterOfMass()]).toEqual([expected.mass, expected.getCenterOfMass()]);
});

test('userData is saved as it was at the call, though a worker world saves later', async () => {
  const [world, hero, crate] = [await inWorker(), { health: 9 }, { full: true }];
  world.addBody({ userData: hero });
  world.addInstances(loadScene().getObjectByName('crates'), { userData: crate });
  const saving = world.save();
  [hero.health, crate.full] = [0, false];
  const copy = await loadWorld(await saving);
  expect(copy.bodies().map(({ userData }) => userData)).toEqual([{ health: 9 }, ...Array(4).fill({ full: true })]);
});

test('damaged bindings are refused, or give a world that can be drawn', async () => {
  const world = await plain();
  await play(world);
  const [bytes, dice] = [await world.save({ scenery: false }), new Dice()];
  let refused = 0;
  for (let seed = 1; seed <= 100; seed++) {
    dice.seed(seed);
    const file = withScene(bytes, ({ extensions }) => {
      let [owner, key] = [extensions, 'three'];
      while (owner[key] && typeof owner[key] === 'object' && Object.keys(owner[key]).length > 0 && dice.chance(0.9))
        [owner, key] = [owner[key], dice.pick(Object.keys(owner[key]))];
      owner[key] = dice.pick([undefined, null, -1, 0, 1, 3, 7, 1e9, 'x', [], {}, true]);
    });
    try {
      const copy = await loadWorld(file, { scene: loadScene(), createObject: grenade });
      step(copy, 1).update(0.02);
      copy.dispose();
    } catch (error) {
      expect(error, `seed ${seed}: ${error.stack}`).toBeInstanceOf(EngineError);
      refused++;
    }
  }
  expect(refused).toBeGreaterThan(20);
});

test('a file cannot ask for more shapes of the scenery than the scene has meshes', async () => {
  const world = await plain();
  addScenery(world, loadScene().getObjectByName('level'));
  const bytes = await world.save({ scenery: false });
  const loadWith = (nameOf, changes) => {
    const edit = ({ shapes, extensions: { three } }) => {
      const index = three.scenery.push({ ...three.scenery[0], ...changes }) - 1;
      shapes.push({ kind: 'omitted', name: `three.scenery.${nameOf(index)}` });
    };
    return loadWorld(withScene(bytes, edit), { scene: loadScene() });
  };
  await expect(loadWith(() => '0')).rejects.toThrow(/'three.scenery.0' twice/);
  for (const alias of ['00', '0.0', ' 0', '']) await expect(loadWith(() => alias)).rejects.toThrow(/was left out/);
  for (const preTransform of [undefined, new Matrix4().makeScale(2, 1, 1).toArray()])
    await expect(loadWith(String, { preTransform })).rejects.toThrow(/lacks the triangles/);
});

test("a set's options are checked when it is loaded, and good ones come back whole", async () => {
  const [world, scene] = [await plain(), loadScene()];
  const options = { inertia: [1, Infinity, 2], inertiaRotation: new THREE.Quaternion(), mass: 3 };
  world.addInstances(loadScene().getObjectByName('crates'), options);
  const bytes = await world.save();
  for (const bad of [{ mass: -1 }, { shape: 'blob' }, { unknown: 1 }, { filter: 1 }, { colliders: [{}] }]) {
    const file = withScene(bytes, ({ extensions }) => Object.assign(extensions.three.instances[0].options, bad));
    await expect(loadWorld(file, { scene: loadScene() })).rejects.toMatchObject({ code: 'load-failed' });
  }
  const copy = await loadWorld(bytes, { scene });
  expect(copy.instancesOf(scene.getObjectByName('crates')).spawn({ position: [0, 9, 0] }).mass).toBe(3);
});
