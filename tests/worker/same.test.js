// Stepped by hand, a worker world must do to the last bit what a plain one does.
import { addScenery, convexParts, heightfield, setHeights } from '@engine/bvh';
import { addCloth, addFluid } from '@engine/particles';
import { addRagdoll, box, convexHull, createWorld, PhysicsHelper, sphere } from '@engine/three';
import { BoxGeometry, Group, Mesh, PlaneGeometry, TorusGeometry } from 'three';
import { describe, expect, test } from 'vitest';
import { addFloor, ball, corners, cube, down } from '../../packages/core/test/support.js';
import { seeded } from '../instancing/support.js';
import { alongZ } from '../joints/support.js';
import { person, turn } from '../ragdoll/rigs.js';
import { cubes, open, steps, transports } from './support.js';

const eventNames = ['contactBegin', 'contactEnd', 'sensorEnter', 'sensorExit', 'sleep', 'wake', 'jointBreak'];

/** Bodies and joints by their ids, and colliders by their shapes. */
function plain(value) {
  if (typeof value !== 'object' || value === null) return value;
  if ('isRemoved' in value) return 'id' in value ? `#${value.id}` : `${value.shape.kind} of #${value.body.id}`;
  if (value.isObject3D) return value.name;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, plain(inner)]));
}

describe.each(transports)('with %s', (transport) => {
  /** `script` notes what it sees, and both worlds must show it the same. */
  async function compare(script, options) {
    const logs = [];
    for (const world of [await createWorld(options), (await open(transport, options)).world]) {
      const log = [];
      await script(world, (...values) => log.push(plain(values)));
      logs.push([...log, world.hash(), world.stepCount, world.bodyCount, world.awakeCount, world.stats.contacts]);
    }
    expect(logs[1]).toEqual(logs[0]);
    return JSON.stringify(logs[0]);
  }

  test('a driven ragdoll follows its bones the same', async () => {
    await compare(async (world, note) => {
      addFloor(world);
      const { model, bones } = person();
      const { bodies } = addRagdoll(world, model, { strength: 1, balance: 1 });
      const before = bodies[3].getPosition().y;
      for (let step = 0; step < 40; step++) {
        turn(bones.arm, alongZ, -0.03);
        await world.fixedStep();
        world.sync();
      }
      expect(bodies[3].getPosition().y).not.toBeCloseTo(before, 2);
      note(bodies.map((body) => body.getPosition()));
    });
  });

  test('calls on a whole set of instances, and on many joints, do the same', async () => {
    await compare(async (world, note) => {
      const random = seeded(4);
      const numbers = (length) => Array.from({ length }, () => random.between(-1, 1));
      const set = world.addInstances(
        cubes(900, (i) => [3 * i, 0, 0]),
        { mass: 1 },
      );
      const joints = [0, 1].map((i) =>
        world.addJoint({ type: 'ball', body: set.at(i), anchor: [3 * i, 0, 0], drive: {} }),
      );
      for (let round = 0; round < 3; round++) {
        set.setQuaternions(numbers(4 * 900));
        set.setVelocities(numbers(3 * 900));
        set.applyImpulses(numbers(3 * 900));
        set.applyTorques(numbers(3 * 900));
        set.setPositions([0, 9 * round, 9], [899]);
        world.setDriveTargets(joints, numbers(8));
        await steps(world, 2);
        note(set.getPositions().join(), set.getAngularVelocities().join(), world.getDriveTargets(joints).join());
      }
    });
  });

  test('scenery, instances, objects, joints and a character move, are drawn and report the same', async () => {
    const seen = await compare(async (world, note) => {
      for (const name of eventNames) world.on(name, (event) => note(name, event));
      addScenery(world, new Group().add(new Mesh(new PlaneGeometry(40, 40, 8, 8).rotateX(-Math.PI / 2))));
      world.addBody({ type: 'static', shape: box(20, 0.2, 3), position: [0, 1.5, 0], sensor: true });
      const mesh = cubes(12, (i) => [1.2 * (i % 4), 3 + 1.1 * Math.floor(i / 4), 0]);
      const crates = world.addInstances(mesh, { mass: 4 });
      const door = new Mesh(new BoxGeometry(1, 2, 0.1));
      door.position.set(0.5, 1.2, 6);
      const motor = { speed: 9, maxForce: 1e5 };
      const hinge = world.addJoint({ type: 'hinge', body: world.add(door), anchor: [0, 1, 6], axis: [0, 1, 0], motor });
      const hung = world.addBody({ shape: ball, position: [-6, 4, 0] });
      const weld = world.addJoint({ type: 'weld', body: hung, breakForce: 1e4 });
      const figure = new Group();
      const walker = world.addCharacter({ radius: 0.3, height: 1.8, position: [-3, 0.5, -5], object: figure });
      const lift = new Mesh(new BoxGeometry(2, 0.2, 2));
      lift.position.set(10, 0.2, 10);
      world.add(lift, { type: 'kinematic' });
      world.addBody({ shape: cube, position: [10, 0.8, 10] });

      for (let step = 0; step < 200; step++) {
        lift.position.y += 0.01;
        if (step === 10) walker.setVelocity([1, 0, 0]);
        if (step === 40) walker.jump(3);
        if (step === 50) hung.applyImpulse([0, -2000, 0]);
        if (step === 70) crates.at(2).remove();
        if (step === 80) crates.spawn({ position: [0, 6, 0], velocity: [1, 0, 0], scale: 0.5 });
        if (step === 90) hinge.motor = { speed: -1, maxForce: 1e5 };
        await world.fixedStep();
        world.sync();
        note(mesh.instanceMatrix.array.slice(0, 16 * mesh.count).join());
        note(door.quaternion.toArray(), figure.position);
        note(hinge.angle, hinge.getTorque(), weld.isRemoved, walker.isGrounded, walker.ground, walker.getVelocity());
        note(world.stats.matricesWritten, crates.at(0).isSleeping, crates.at(0).mass);
      }
      note(await crates.at(0).getContacts());
    });
    for (const name of eventNames) expect(seen).toContain(name);
  });

  test('queries find the same, and see the changes made before them', async () => {
    const seen = await compare(async (world, note) => {
      const floor = addFloor(world, { groups: ['floor'] });
      const mesh = Object.assign(
        cubes(500, (i) => [0, 0.5 + i, 0]),
        { name: 'tower' },
      );
      const tower = world.addInstances(mesh, { type: 'static' });
      const from = [0, 600, 0];
      note(await world.castRay(from, down), await world.castRay(from, [0, 1, 0]));
      note(await world.castRay(from, down, { exclude: [tower.at(499), tower.at(498)] }));
      note(await world.castRay(from, down, { collidesWith: ['floor'] }), await world.castRayAll(from, down));
      note(await world.castShape(convexHull(corners(2)), from, down, { quaternion: [0.1, 0, 0, 1] }));
      note(await world.overlap(sphere(3), [0, 0, 0]), await world.closestPoint([5, 2, 0]));
      note(await world.castRayAny(from, down), await world.castRayAny(from, down, { maxDistance: 9 }));
      const target = {};
      note((await world.castRay(from, down, undefined, target)) === target, target);
      note((await world.castShape(sphere(1), [0.7, 600, 0], down, {}, target)) === target, target);
      note((await world.closestPoint([5, 2, 0], {}, target)) === target, target);
      floor.setPosition([0, -3, 0]);
      const rays = new Float32Array(6 * 2500).map((_, i) => [i / 200 - 10, 600, 0, 0, -1, 0][i % 6]);
      const hits = await world.castRays(rays);
      note(hits.distances.join(), hits.points.join(), hits.normals.join(), [0, 333, 2499].map(hits.bodyAt));
      note((await world.castRays(new Float32Array(0), { exclude: floor })).distances.length);
    });
    expect(seen).toContain('"object":"tower","instanceId":497');
  });

  test('heights are edited, concave props fall and colliders are outlined, in centimetres under XPBD', async () => {
    const ring = await convexParts(new TorusGeometry(50, 20, 6, 8), { maxParts: 6 });
    await compare(
      async (world, note) => {
        const shape = heightfield({ heights: new Float32Array(25), columns: 5, rows: 5, width: 900, depth: 900 });
        const ground = world.addBody({ type: 'static', shape });
        world.addBody({ type: 'static', shape, position: [2000, 0, 0] });
        world.addBody({ shape: ring, position: [0, 150, 0] });
        await steps(world, 40);
        setHeights(ground.colliders[0], { column: 2, row: 2, columns: 1, rows: 1, heights: [30] });
        ground.colliders[0].friction = 0.1;
        await steps(world, 40);
        note(await world.castRay([10, 20, 300], down), await world.castRay([2000, 500, 0], down));
        note(await world.castShape(ring, [300, 400, 0], down), await world.overlap(ring, [0, 20, 0]));
        note(await world.castRayAll([-300, 40, 0], [1, 0, 0]));
        note(new PhysicsHelper(world).children[1].geometry.attributes.position.array.join());
      },
      { unitsPerMetre: 100, solver: 'xpbd', timestep: 1 / 120, gravity: [0, -500, 0] },
    );
  });

  test('cloth and fluid are stepped, changed, drawn and put to sleep', async () => {
    await compare(async (world, note) => {
      addFloor(world);
      const crate = world.addBody({ shape: box(0.3, 0.3, 0.3), position: [0, 0.15, 0], mass: 1 });
      const [flag, rug] = [1, 0.03].map(
        (y) => new Mesh(new PlaneGeometry(1, 1, 6, 6).rotateX(-Math.PI / 2).translate(3 * y, y, 3)),
      );
      const cloths = [addCloth(world, flag, { pinned: [0, 6] }), addCloth(world, rug)];
      let fluid = addFluid(world, { spacing: 0.1, capacity: 300 });
      const drops = fluid.createMesh();
      note(fluid.fill({ min: [-0.3, 0.4, -0.3], max: [0.3, 0.8, 0.3] }));
      for (let step = 0; step < 90; step++) {
        if (step < 20) note(fluid.emit({ position: [0, 1.5, 0], velocity: [0, -6, 0] }));
        if (step === 10) cloths[0].setWind([3, 0, 0]);
        if (step === 20) cloths[0].movePin(0, [2.5, 1.1, 2.5]);
        if (step === 30) cloths[0].pin([48]);
        if (step === 40) note(fluid.drain({ min: [0, -1, -9], max: [9, 9, 9] }));
        if (step === 60) {
          fluid.remove();
          fluid = addFluid(world, { spacing: 0.2 });
          fluid.emit({ position: [0, 1, 0] });
        }
        await world.fixedStep();
        world.sync();
        note(fluid.positions.join(), drops.count, drops.instanceMatrix.array[13], crate.getPosition());
        note(flag.geometry.attributes.position.array.join(), rug.geometry.attributes.position.array.join());
      }
      expect([cloths[0].isSleeping, cloths[1].isSleeping]).toEqual([false, true]);
    });
  });

  test.each([1, 2])('random changes keep their order, many to a step (seed %i)', async (seed) => {
    await compare(async (world, note) => {
      const { between } = seeded(seed);
      const random = () => between(0, 1);
      const vector = (size) => [0, 1, 2].map(() => size * (random() - 0.5));
      const pick = (list) => list[Math.floor(random() * list.length)];
      const hull = () => convexHull(corners(0.5 + random()));
      addFloor(world);
      const set = world.addInstances(cubes(0, () => []));
      const place = () => [8 * random(), 1 + 4 * random(), 8 * random()];
      let bodies = [];
      const changes = [
        () => bodies.push(set.spawn({ position: place() })),
        () => bodies.push(world.addBody({ shape: hull(), position: place(), asleep: random() < 0.3 })),
        (body) => body.remove(),
        (body) => body.setPosition(place()),
        (body) => body.setVelocity(vector(4)),
        (body) => body.applyImpulse(vector(body.mass), place()),
        (body) => body.applyTorque(vector(100)),
        (body) => body.setScale(0.5 + random()),
        (body) => Object.assign(body, { type: pick(['static', 'dynamic', 'dynamic']), enabled: random() < 0.9 }),
        // Enough for a tree over them, which takes an id among the hulls.
        (body) => Array.from({ length: 10 }, () => body.addCollider({ shape: ball, offset: vector(1) })),
        (body) => body.colliders.length > 1 && pick(body.colliders).remove(),
        (body) => pick(body.colliders).setShape(hull()),
        (body) => note(body.mass, body.getInertia()),
        (body) => world.addJoint({ type: 'ball', body, anchor: body.getPosition() }),
        (body) => pick(body.getJoints())?.remove(),
      ];
      for (let step = 0; step < 60; step++) {
        for (let i = 0; i < 8; i++) {
          bodies = bodies.filter((body) => !body.isRemoved);
          (bodies.length < 10 ? changes[i % 2] : pick(changes))(pick(bodies));
        }
        await world.fixedStep();
        note(world.hash());
      }
    });
  });
});
