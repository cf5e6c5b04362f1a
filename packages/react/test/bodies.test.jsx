import { Collider, RigidBody, Scenery } from '@engine/react';
import { box, convexHull, plane, sphere } from '@engine/three';
import { createRef, Suspense, useEffect, useState } from 'react';
import * as THREE from 'three';
import { describe, expect, test, vi } from 'vitest';
import { Ground, modes, stage } from './stage.jsx';
import { Box, cube, lateComponent, near, slot, topAt, weightless } from './support.jsx';

describe.each(modes)('%s', (_, Mode) => {
  test('a body falls onto scenery, its mesh follows, and the latest handler hears of it', async () => {
    const [ref, stale, thud] = [createRef(), vi.fn(), vi.fn()];
    const scene = (handler) => (
      <>
        <Scenery>
          <Box size={[20, 2, 20]} />
        </Scenery>
        <RigidBody ref={ref} position={[0, 3, 0]} mass={4} onContactBegin={handler}>
          <Box />
        </RigidBody>
      </>
    );
    const { world, play, show } = await stage(Mode, scene(stale));
    await show(scene(thud));
    await play(120);
    expect([world.bodyCount, ref.current.mass]).toEqual([2, 4]);
    expect(ref.current.object.position).toMatchObject(near(0, 1.5, 0, 2));
    expect([stale.mock.calls.length, thud.mock.calls.length]).toEqual([0, 1]);
  });

  test('a render that changes nothing touches nothing', async () => {
    const [ref, collider] = [createRef(), createRef()];
    const scene = () => (
      <>
        <Scenery friction={0.4} filter={() => true} perMesh={() => ({ groups: ['default'] })}>
          <Box size={[20, 2, 20]} position={[0, -1, 0]} />
        </Scenery>
        <RigidBody
          ref={ref}
          position={new THREE.Vector3(0, 2, 0)}
          rotation={[0, 1, 0]}
          velocity={{ x: 1, y: 0, z: 0 }}
          groups={['default']}
          userData={{ health: 3 }}
          filter={(mesh) => mesh.visible}
          onSleep={() => {}}
        >
          <Box name="turret" position={[0, 0.1, 0]} />
        </RigidBody>
        <RigidBody position={[5, 1, 0]}>
          <Collider ref={collider} shape={box(1, 1, 1)} offset={[0, 0.2, 0]} />
          <Collider shape={convexHull([0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1].map((x) => x / 4))} />
        </RigidBody>
      </>
    );
    const { world, play, show } = await stage(Mode, scene());
    await play(240);
    ref.current.userData.health--;
    ref.current.object.getObjectByName('turret').rotation.y = 1;
    const stateOf = () => [world.awakeCount, world.hash(), world.bodies().map(({ id }) => id), collider.current.shape];
    const before = stateOf();
    await show(scene());
    expect(before[0]).toBe(0);
    expect(stateOf()).toEqual(before);
    expect(collider.current.shape).toBe(before[3]);
    expect(ref.current.userData.health).toBe(2);
  });

  test('every prop changes the same body, and goes back to its default when it is taken away', async () => {
    const ref = createRef();
    const scene = (props) => (
      <RigidBody ref={ref} {...props}>
        <Box />
      </RigidBody>
    );
    const { show } = await stage(Mode, scene(), { gravity: weightless });
    const body = ref.current;
    const own = { type: 'kinematic', mass: 3, enabled: false, canSleep: false, bullet: true, linearDamping: 1 };
    Object.assign(own, { angularDamping: 2, gravityScale: 3, lockPosition: 'x', lockRotation: 'y', userData: 'a' });
    const material = { friction: 0.1, restitution: 0.2, density: 9, sensor: true, groups: ['a'], ignores: ['b'] };
    const read = (from, like) => Object.fromEntries(Object.keys(like).map((key) => [key, from[key]]));
    const state = () => [read(body, own), read(body.colliders[0], material)];
    const defaults = state();

    await show(scene({ ...own, ...material }));
    expect(state()).toEqual([own, material]);
    await show(scene());
    expect(state()).toEqual(defaults);
    await show(scene({ shape: 'sphere', velocity: [1, 2, 3], angularVelocity: [0, 1, 0] }));
    expect([body.colliders[0].shape.kind, body.getVelocity()]).toEqual(['sphere', near(1, 2, 3)]);
    await show(scene({ shape: plane() }));
    expect(body.type).toBe('static');
    await show(scene({ asleep: true }));
    expect([body.type, body.isSleeping]).toEqual(['dynamic', true]);
    expect(ref.current).toBe(body);
  });

  test.each(['dynamic', 'static', 'kinematic'])('a %s body is placed in the space of its parents', async (type) => {
    const ref = createRef();
    const scene = (props) => (
      <group position={[10, 0, 0]} rotation={[0, Math.PI / 2, 0]} scale={2}>
        <RigidBody ref={ref} type={type} {...props}>
          <Box />
        </RigidBody>
      </group>
    );
    const { world, show, play } = await stage(Mode, scene({ position: [1, 0, 0] }), { gravity: weightless });
    expect([ref.current.getPosition(), topAt(world, 10, -2)]).toEqual([near(10, 0, -2), expect.closeTo(1)]);
    await show(scene({ position: [0, 1, 3], rotation: [0, 0, Math.PI / 2], scale: [3, 1, 1] }));
    await play(3);
    expect([ref.current.getPosition(), topAt(world, 16)]).toEqual([near(16, 2, 0), expect.closeTo(5)]);
    expect(ref.current.object.position).toMatchObject(near(0, 1, 3));
  });

  test('a kinematic body carries its load to a new position, and a static one goes with its parent', async () => {
    const [crate, wall] = [createRef(), createRef()];
    const scene = (x) => (
      <>
        <RigidBody type="kinematic" position={[x, -0.5, 0]}>
          <Box size={[4, 1, 4]} />
        </RigidBody>
        <RigidBody ref={crate} position={[0, 0.5, 0]}>
          <Box />
        </RigidBody>
        <group position={[x, 0, 9]}>
          <RigidBody ref={wall} type="static" position={[1, 0, 0]}>
            <Box />
          </RigidBody>
        </group>
      </>
    );
    const { show, play } = await stage(Mode, scene(0));
    for (let frame = 1; frame <= 60; frame++) {
      await show(scene(frame / 120));
      await play(1);
    }
    // It slips by v² / 2µg as the platform starts.
    expect(crate.current.getPosition().x).toBeCloseTo(0.5 - 0.25 / 9.81, 1);
    expect(wall.current.getPosition()).toEqual(near(1.5, 0, 9));
  });

  test('a body waits for a child that suspends, and is fitted again as children change and leave', async () => {
    const ref = createRef();
    const { Late, arrive } = lateComponent();
    const [geometry, extra] = [slot(<boxGeometry />), slot(null)];
    const { play } = await stage(
      Mode,
      <RigidBody ref={ref} position={[0, 5, 0]} velocity={[1, 0, 0]} density={1}>
        <Suspense>
          <Late>
            <mesh>
              <geometry.Slot />
            </mesh>
          </Late>
        </Suspense>
        <extra.Slot />
      </RigidBody>,
    );
    const body = ref.current;
    await play(30);
    expect(body.getPosition()).toEqual(near(0, 5, 0));
    await arrive();
    expect([body.mass, body.enabled, body.getVelocity().x]).toEqual([expect.closeTo(1), true, 1]);
    await geometry.set(<boxGeometry args={[2, 2, 2]} />);
    expect(body.mass).toBeCloseTo(8);
    await extra.set(<Box position={[3, 0, 0]} />);
    expect(body.mass).toBeCloseTo(9);
    await extra.set(<Box position={[3, 0, 0]} scale={2} />);
    expect(body.mass).toBeCloseTo(16);
    await extra.set(null);
    expect([body.mass, ref.current]).toEqual([expect.closeTo(8), body]);
  });

  test('colliders replace the fit for as long as there are any, and are placed by the groups round them', async () => {
    const [ref, collider] = [createRef(), createRef()];
    const { Slot, set } = slot(null);
    const { world } = await stage(
      Mode,
      <RigidBody ref={ref} friction={0.9}>
        <Box />
        <Slot />
      </RigidBody>,
    );
    const kinds = () => ref.current.colliders.map(({ shape }) => shape.kind);
    const ball = (x, props) => (
      <group position={[x, 0, 0]} scale={2}>
        <Collider ref={collider} shape={sphere(0.5)} offset={[0, 1, 0]} {...props} />
      </group>
    );
    await set(ball(3));
    const first = collider.current;
    expect([kinds(), first.friction, topAt(world, 3)]).toEqual([['sphere'], 0.9, expect.closeTo(3)]);
    await set(ball(5, { friction: 0.1, shape: box(1, 2, 1) }));
    expect([kinds(), first.friction, topAt(world, 5)]).toEqual([['box'], 0.1, expect.closeTo(4)]);
    await set(ball(5, { scale: 2 }));
    expect([kinds(), collider.current.friction, topAt(world, 5)]).toEqual([['sphere'], 0.9, expect.closeTo(4)]);
    await set(null);
    expect([kinds(), collider.current, topAt(world, 0)]).toEqual([['box'], null, expect.closeTo(0.5)]);
  });

  test('a collider hears only of its own events, and a handler may remove the body', async () => {
    const [high, aside] = [vi.fn(({ body }) => body.remove()), vi.fn()];
    const scene = (mass) => (
      <>
        <RigidBody type="static" sensor>
          <Collider shape={box(2, 1, 2)} onSensorEnter={high} />
          <Collider shape={box(2, 1, 2)} position={[9, 0, 0]} onSensorEnter={aside} />
        </RigidBody>
        <RigidBody position={[0, 2, 0]} mass={mass} onSleep={aside}>
          <Collider shape={sphere(0.5)} friction={mass} />
        </RigidBody>
      </>
    );
    const { world, play, show } = await stage(Mode, scene(1));
    await play(60);
    await show(scene(2));
    expect([high.mock.calls.length, aside.mock.calls.length, world.bodyCount]).toEqual([1, 0, 1]);
  });

  test('a body inside a body or scenery is no part of it, and one may start at a scale of zero', async () => {
    const [outer, hidden] = [createRef(), createRef()];
    const scene = (scale) => (
      <Scenery>
        <RigidBody ref={outer}>
          <Box />
          <RigidBody ref={hidden} position={[5, 0, 0]} scale={scale}>
            <Box />
          </RigidBody>
        </RigidBody>
      </Scenery>
    );
    const { world, show } = await stage(Mode, scene(0));
    expect([world.bodyCount, outer.current.colliders.length, topAt(world, 5)]).toEqual([2, 1, undefined]);
    await show(scene(2));
    expect(topAt(world, 5)).toBeCloseTo(1);
  });

  test("refs are set before a parent's effects, and may be callbacks", async () => {
    const [seen, cleanUp] = [[], vi.fn()];
    const withCleanUp = () => cleanUp;
    function Thrown() {
      const [ref] = useState(createRef);
      const [body, setBody] = useState(null);
      seen.push(body);
      useEffect(() => ref.current.applyImpulse([2, 0, 0]), [ref]);
      return [ref, setBody, withCleanUp].map((each, i) => (
        <RigidBody key={i} ref={each} mass={1} position={[0, 0, 3 * i]}>
          <Box />
        </RigidBody>
      ));
    }
    const { world, show } = await stage(Mode, <Thrown />);
    expect([world.bodies()[0].getVelocity().x, seen.at(-1)]).toEqual([2, world.bodies()[1]]);
    cleanUp.mockClear();
    await show(null);
    expect([world.bodyCount, cleanUp.mock.calls.length]).toEqual([0, 1]);
  });

  test('scenery follows its meshes, and one that arrives leaves the others alone', async () => {
    const [ref, level] = [createRef(), cube(2)];
    const { Slot, set } = slot(null);
    const scene = (x, props) => (
      <group position={[x, 0, 0]}>
        <Scenery ref={ref} {...props}>
          <primitive object={level} />
          <Slot />
        </Scenery>
      </group>
    );
    const { world, show } = await stage(Mode, scene(0));
    const [first] = ref.current.bodies;
    await set(<Box position={[5, 0, 0]} />);
    expect([topAt(world, 5), ref.current.triangleCount]).toEqual([expect.closeTo(0.5), 24]);
    await set(null);
    expect([topAt(world, 5), first.isRemoved]).toEqual([undefined, false]);
    await show(scene(20, { friction: 0.1 }));
    expect([topAt(world, 0), topAt(world, 20)]).toEqual([undefined, expect.closeTo(1)]);
    expect(ref.current.bodies.map(({ colliders }) => colliders[0].friction)).toEqual([0.1]);
    await show(scene(20, { filter: () => false }));
    expect(world.bodyCount).toBe(0);
  });

  test('a new key starts afresh with the same model', async () => {
    const [level, crate, ref] = [cube(2), cube(), createRef()];
    const scene = (key) => (
      <group key={key}>
        <Ground />
        <Scenery>
          <primitive object={level} />
        </Scenery>
        <RigidBody ref={ref} position={[0, 5, 0]}>
          <primitive object={crate} />
        </RigidBody>
      </group>
    );
    const { world, show, play } = await stage(Mode, scene(1));
    await play(20);
    await show(scene(2));
    expect([world.bodyCount, ref.current.getPosition().y, ref.current.colliders.length]).toEqual([3, 5, 1]);
  });
});
