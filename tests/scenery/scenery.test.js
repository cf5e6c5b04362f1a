import { addScenery, triangleMesh } from '@engine/bvh';
import { box, EngineError, sphere } from '@engine/core';
import * as THREE from 'three';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { compareRays, down, hills, meshOf, record, run, sceneWorld, seeded, sheet, times } from './support.js';

const { BoxGeometry, BufferAttribute, BufferGeometry, Group, Matrix4, Vector3 } = THREE;
const groupOf = (...children) => new Group().add(...children);
const crateAt = (world, position) => world.addBody({ shape: box(0.5, 0.5, 0.5), position });
const bumpy = () => sheet(8, 8, 8, 8, hills);

function instancesOf(geometry, matrices) {
  const mesh = new THREE.InstancedMesh(geometry, meshOf(geometry).material, matrices.length);
  for (const [i, matrix] of matrices.entries()) mesh.setMatrixAt(i, matrix);
  return mesh;
}

/** Each makes something bumpy about the origin. */
const kinds = {
  'interleaved geometry'() {
    const geometry = bumpy();
    const { array, count } = geometry.attributes.position;
    const data = new Float32Array(5 * count).map((_, i) => array[3 * Math.floor(i / 5) + (i % 5) - 2] ?? 0);
    geometry.setAttribute('position', new THREE.InterleavedBufferAttribute(new THREE.InterleavedBuffer(data, 5), 3, 2));
    return meshOf(geometry);
  },
  'quantised geometry'() {
    const geometry = bumpy();
    const shorts = Int16Array.from(geometry.attributes.position.array, (value) => (value / 4) * 32767);
    const mesh = meshOf(geometry.setAttribute('position', new BufferAttribute(shorts, 3, true)));
    mesh.scale.setScalar(4);
    return mesh;
  },
  'non-indexed geometry': () => meshOf(bumpy().toNonIndexed()),
  'a draw range'() {
    const mesh = meshOf(bumpy());
    mesh.geometry.setDrawRange(48, 240);
    return mesh;
  },
  'a mirrored node'() {
    const mesh = meshOf(bumpy());
    mesh.scale.set(1, -1, 1);
    return mesh;
  },
  'a sheared node': () => meshOf(bumpy()).rotateY(0.7).rotateX(0.2),
  'a node squashed flat'() {
    const mesh = meshOf(bumpy());
    mesh.scale.y = 1e-12;
    return mesh;
  },
  'instances, some mirrored': () =>
    instancesOf(
      bumpy(),
      times(4, (i) =>
        new Matrix4()
          .makeRotationY(i)
          .scale(new Vector3(i % 2 ? -0.6 : 0.6, 1, 0.6))
          .setPosition(i - 2, i / 2, 0),
      ),
    ),
  'a batch'() {
    const batch = new THREE.BatchedMesh(2, 200, 600, meshOf().material);
    for (const geometry of [new BoxGeometry(2, 2, 2), bumpy()]) batch.addInstance(batch.addGeometry(geometry));
    return batch;
  },
  'a morph'() {
    const geometry = sheet(8, 8, 8, 8);
    geometry.morphAttributes.position = [bumpy().attributes.position];
    const mesh = meshOf(geometry);
    mesh.morphTargetInfluences[0] = 0.7;
    return mesh;
  },
  'a skin'() {
    const geometry = bumpy();
    const { count } = geometry.attributes.position;
    const perVertex = (make) => new BufferAttribute(new Float32Array(times(count, make).flat()), 4);
    geometry.setAttribute(
      'skinIndex',
      perVertex(() => [0, 1, 0, 0]),
    );
    geometry.setAttribute(
      'skinWeight',
      perVertex((i) => [i / count, 1 - i / count, 0, 0]),
    );
    const bones = [new THREE.Bone(), new THREE.Bone()];
    const mesh = new THREE.SkinnedMesh(geometry, meshOf().material).add(...bones);
    mesh.bind(new THREE.Skeleton(bones));
    bones[1].rotation.z = 0.5;
    return mesh;
  },
};

test.each(Object.keys(kinds))('rays agree with three.js on %s under a scaled parent', async (name) => {
  const world = await sceneWorld();
  const root = groupOf(kinds[name]());
  root.scale.set(2, 1, 3);
  root.position.set(0.3, 1, -0.2);
  addScenery(world, root);
  const { between, direction } = seeded(16);
  const rays = times(100, () => ({
    origin: new Vector3(between(-6, 6), 6, between(-9, 9)),
    direction: direction().setY(-2).normalize(),
  }));
  const pairs = compareRays(world, root, rays);
  expect(pairs.length).toBeGreaterThan(20);
  for (const { hit, drawn } of pairs) {
    expect(hit.object).toBe(drawn.object);
    expect([hit.face, hit.instanceId]).toEqual([drawn.faceIndex, drawn.instanceId ?? drawn.batchId]);
  }
});

test('lines, points, empty meshes and props are passed over', async () => {
  const world = await sceneWorld();
  const prop = meshOf(new BoxGeometry());
  const floor = meshOf(sheet(4, 4));
  const root = groupOf(new THREE.Line(bumpy()), new THREE.Points(bumpy()), meshOf(new BufferGeometry()), prop, floor);
  world.add(prop);
  const { bodies, triangleCount } = addScenery(world, root);
  expect(bodies.map(({ object }) => object)).toEqual([floor]);
  expect([triangleCount, world.bodyOf(floor)]).toEqual([2, bodies[0]]);
});

test('props slide and rest on degenerate, doubled, sliver, vast and tiny triangles, wound any way', async () => {
  const corners = [
    [-1000, -1000, 0, -1000, 0, 1000],
    [0, 1000, 0, -1000, -1000, -1000],
    [0, -1000, 0, 1000, 1e-4, 0],
    [0, 0, 0, 0, 1, 1],
    [0, 0, 1, 0, 2, 0],
    [0.2, -1000, 1000, 0, 0.2, 1000],
  ];
  const vast = corners.flatMap((row) => times(3, (i) => [row[2 * i], 0, row[2 * i + 1]]).flat());
  const tiny = sheet(0.2, 1, 20, 100).translate(0.1, 0, 0).toNonIndexed().attributes.position.array;
  const world = await sceneWorld();
  const shape = triangleMesh({ positions: [...vast, ...tiny] });
  world.addBody({ type: 'static', shape, friction: 0 });
  const bodies = [box(0.1, 0.1, 0.1), sphere(0.05)].map((prop, i) =>
    world.addBody({ shape: prop, position: [-1, 0.05, 0.3 * i], velocity: [1, 0, 0], rollingResistance: 0 }),
  );
  run(world, 2, () => {
    for (const body of bodies) expect(Math.abs(body.getVelocity().y)).toBeLessThan(0.02);
  });
  for (const body of bodies) expect(body.getPosition().x).toBeCloseTo(1, 2);
});

test('geometry that is repeated is stored once, in one call or in several', async () => {
  const geometry = bumpy();
  const world = await sceneWorld();
  const matrices = times(3, (i) => new Matrix4().makeScale(-1 - i, 1, 1).setPosition(0, 9 * i, 0));
  const first = addScenery(world, groupOf(instancesOf(geometry, matrices), meshOf(geometry)));
  const second = addScenery(world, meshOf(geometry, { position: [20, 0, 0] }));
  expect(new Set([...first.bodies, ...second.bodies].map(({ colliders }) => colliders[0].shape)).size).toBe(1);
  expect(first.triangleCount).toBe(4 * 128);

  addScenery(world, meshOf(geometry.translate(0, 1, 0), { position: [40, 0, 0] }));
  expect(world.castRay([40, 5, 0], down).point.y).toBeCloseTo(1, 4);
});

test('options choose meshes, and set material and layers for each', async () => {
  const world = await sceneWorld();
  const root = groupOf(...['ice', 'rock', 'leaves'].map((name) => meshOf(sheet(4, 4), { name })));
  const { bodies } = addScenery(world, root, {
    friction: 0.8,
    groups: ['level'],
    filter: ({ name }) => name !== 'leaves',
    perMesh: ({ name }) => (name === 'ice' ? { friction: 0, groups: undefined, userData: 'cold' } : undefined),
  });
  const described = bodies.map(({ object, userData, colliders: [{ friction, groups }] }) => [
    object.name,
    friction,
    groups,
    userData,
  ]);
  expect(described).toEqual([
    ['ice', 0, ['level'], 'cold'],
    ['rock', 0.8, ['level'], undefined],
  ]);
});

describe('a collision proxy', () => {
  const named = (name) => meshOf(new BoxGeometry(), { name });
  const group = (name, ...children) => Object.assign(groupOf(...children), { name });
  const fromFile = (name, original) => Object.assign(named(name), { userData: { name: original } });
  const collidingIn = async (root, options) =>
    addScenery(await sceneWorld(), root, options).bodies.map(({ object }) => object.name);

  test.each([
    [[named('Wall'), named('UCX_Wall_01'), named('UCX_Wall_02'), named('Floor')], 'UCX_Wall_01 UCX_Wall_02 Floor'],
    [[named('Rock'), named('Rock_2'), named('UBX_Rock_2')], 'Rock UBX_Rock_2'],
    [[named('Wall'), named('Wall-colonly'), named('Roof-col')], 'Wall-colonly Roof-col'],
    [[named('Tree').add(named('trunk-convcolonly'))], 'trunk-convcolonly'],
    [[group('House', named('a'), named('b')), group('UCX_House', named('c'), named('d'))], 'c d'],
    [[fromFile('Wall001', 'Wall.001'), fromFile('UCX_Wall001', 'UCX_Wall.001'), named('Wall')], 'UCX_Wall001 Wall'],
    [[group('', named('Crate'), named('UCX_Crate')), group('', named('Crate'))], 'UCX_Crate Crate'],
    [[named('Floor'), named('fence-colonly')], 'Floor fence-colonly'],
  ])('stands in for what it names: %#', async (children, expected) => {
    expect((await collidingIn(groupOf(...children))).join(' ')).toBe(expected);
  });

  test('is hidden, unless proxies are off or it is filtered out', async () => {
    const [wall, proxy] = [named('Wall'), named('UCX_Wall')];
    const root = groupOf(wall, proxy);
    expect(await collidingIn(root, { proxies: false })).toEqual(['Wall', 'UCX_Wall']);
    expect(await collidingIn(root, { filter: (mesh) => mesh === wall })).toEqual(['Wall']);
    expect(proxy.visible).toBe(true);
    await collidingIn(root);
    expect([wall.visible, proxy.visible]).toEqual([true, false]);
  });
});

test('a contact names the Mesh and its face', async () => {
  const world = await sceneWorld();
  const floor = meshOf(sheet(8, 8, 4, 4));
  floor.geometry.setDrawRange(12, Infinity);
  addScenery(world, floor);
  const events = record(world, 'contactBegin');
  const ball = world.addBody({ shape: sphere(0.1), position: [1.5, 0.3, 1.7] });
  world.addBody({ shape: sphere(0.1), position: [1.5, 0.8, 1.7] });
  run(world, 0.5);
  const { faceIndex } = new THREE.Raycaster(new Vector3(1.5, 1, 1.7), new Vector3(...down)).intersectObject(floor)[0];
  const isOnFloor = ({ bodyA, bodyB }) => bodyA.object === floor || bodyB.object === floor;
  for (const contacts of [events, ball.getContacts()]) {
    expect(contacts.filter(isOnFloor).map(({ face }) => face)).toEqual([faceIndex]);
    expect(contacts.find((contact) => !isOnFloor(contact)).face).toBeUndefined();
  }
});

describe('kinematic scenery', () => {
  const decks = {
    plain: () => meshOf(sheet(4, 4)),
    instanced: () => instancesOf(sheet(4, 4), [new Matrix4().makeScale(-1, 1, 1)]),
    sheared() {
      const stretched = groupOf(meshOf(sheet(4, 4)).rotateY(0.5));
      stretched.scale.x = 3;
      return stretched;
    },
  };

  test.each(Object.keys(decks))('follows a %s deck and carries its cargo', async (name) => {
    const world = await sceneWorld();
    const ship = groupOf(decks[name]());
    addScenery(world, ship, { type: 'kinematic' });
    const crate = crateAt(world, [1, 0.25, 0]);
    run(world, 1);
    for (let frame = 1; frame <= 180; frame++) {
      const share = (frame / 180) ** 2;
      ship.position.set(3 * share, share, 0);
      ship.rotation.y = share;
      world.update(1 / 60);
    }
    expect(ship.worldToLocal(crate.getPosition(new Vector3())).distanceTo(new Vector3(1, 0.25, 0))).toBeLessThan(0.05);
  });

  test.each(Object.keys(decks))('draws a %s deck where its body is put', async (name) => {
    const world = await sceneWorld();
    const ship = groupOf(decks[name]()).translateX(2);
    const [body] = addScenery(world, ship, { type: 'kinematic' }).bodies;
    body.setVelocity([0, 2, 0]);
    run(world, 1);
    world.sync();
    const [{ hit }] = compareRays(world, ship, [{ origin: new Vector3(2.5, 9, 0.3), direction: new Vector3(...down) }]);
    expect(hit.point.y).toBeCloseTo(2, 4);
  });

  test('can be one door of a level, which pushes a sleeper aside', async () => {
    const world = await sceneWorld();
    const door = meshOf(new BoxGeometry(2, 2, 0.1).translate(1, 1, 0), { name: 'door' });
    const perMesh = (mesh) => mesh === door && { type: 'kinematic' };
    const scenery = addScenery(world, groupOf(meshOf(sheet(20, 20)), door), { perMesh });
    expect(scenery.bodies.map(({ type }) => type)).toEqual(['static', 'kinematic']);
    const crate = crateAt(world, [1.2, 0.25, -0.6]);
    run(world, 1);
    run(world, 1.5, () => door.rotateY(1 / 60));
    expect(door.worldToLocal(crate.getPosition(new Vector3())).z).toBeLessThan(-0.29);
    scenery.remove();
    world.update(0.1);
    expect(world.bodyCount).toBe(1);
  });
});

test('chunks come and go while a ball rolls over them, and leave nothing behind', async () => {
  const world = await sceneWorld();
  const chunkAt = (x) => addScenery(world, meshOf(sheet(4, 4, 30, 30), { position: [x, 0, 0] }), { friction: 0 });
  const chunks = [chunkAt(0), chunkAt(4)];
  const ball = world.addBody({
    shape: sphere(0.25),
    position: [0, 0.25, 0],
    velocity: [12, 0, 0],
    rollingResistance: 0,
  });
  const memory = [];
  for (let next = 8; next < 240; ) {
    world.fixedStep();
    expect(Math.abs(ball.getVelocity().y)).toBeLessThan(0.02);
    if (ball.getPosition().x < next - 4) continue;
    chunks.shift().remove();
    chunks.push(chunkAt(next));
    memory.push(world.stats.memoryBytes);
    next += 4;
  }
  expect([world.bodyCount, memory.at(-1)]).toEqual([3, memory[5]]);

  ball.sleep();
  for (const chunk of chunks) chunk.remove();
  expect(ball.isSleeping).toBe(false);
});

test('a room in centimetres gets one warning, and a landscape none', async () => {
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  const room = () => groupOf(meshOf(new BoxGeometry(600, 250, 400)), meshOf(new BoxGeometry(80, 75, 160)));
  const world = await sceneWorld();
  addScenery(world, meshOf(sheet(2000, 2000)));
  addScenery(world, meshOf(sheet(800, 800, 200, 200, (x, z) => 100 * hills(x / 100, z / 100))));
  addScenery(await sceneWorld({ unitsPerMetre: 100 }), room());
  expect(warn).not.toHaveBeenCalled();
  addScenery(world, room());
  addScenery(world, room());
  expect(warn.mock.calls).toEqual([[expect.stringContaining('unitsPerMetre')]]);
});

test('a bad level or option is refused by name, and changes nothing', async () => {
  const world = await sceneWorld();
  const broken = meshOf(sheet(1, 1), { name: 'broken' });
  const root = groupOf(meshOf(sheet(1, 1), { name: 'UCX_x' }), broken);
  const refuses = (options, message) => {
    expect(() => addScenery(world, root, options)).toThrow(EngineError);
    expect(() => addScenery(world, root, options)).toThrow(message);
    expect([world.bodyCount, root.children[0].visible]).toEqual([0, true]);
  };
  refuses({ fricton: 1 }, /Did you mean 'friction'/);
  refuses({ type: 'dynamic' }, /'static', 'kinematic'/);
  refuses({ perMesh: (mesh) => mesh === broken && { friction: -1 } }, /friction.*'broken'/);
  refuses({ perMesh: () => ({ mass: 1 }) }, /'mass' is not known/);
  broken.position.x = 1e9;
  refuses({}, /position.*'broken'/);
  broken.geometry.attributes.position.setX(0, NaN);
  refuses({}, /vertex 0 of the Mesh 'broken'/);

  addScenery(world, root.remove(broken));
  expect(() => addScenery(world, root)).toThrow(/already been added/);
});

test.each([
  [{ positions: [] }, /needs a triangle/],
  [{ positions: [0, 0, 0, 1, 0, 0, 0, 0, 1], indices: [0, 1, 3] }, /indices\[2\].*0 to 2/],
  [{ positions: [0, 0, 0, 1, NaN, 0, 0, 0, 1] }, /positions\[4\]/],
])('triangleMesh refuses bad source %#', (source, message) => {
  expect(() => triangleMesh(source)).toThrow(message);
});
