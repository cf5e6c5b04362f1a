// What changes behind a component's back: effects, refs, Suspense, animations and failed loads.
import {
  Character,
  Collider,
  InstancedBodies,
  Joint,
  Physics,
  RigidBody,
  Scenery,
  useAfterStep,
  useWorldEvent,
} from '@engine/react';
import { sphere } from '@engine/three';
import { useStore } from '@react-three/fiber';
import { Activity, createRef, Suspense, useEffect } from 'react';
import * as THREE from 'three';
import { describe, expect, test, vi } from 'vitest';
import { Ground, modes, stage } from './stage.jsx';
import { Boundary, Box, cube, lateComponent, render, slot, topAt, weightless } from './support.jsx';

describe.each(modes)('%s', (_, Mode) => {
  const float = (children) => stage(Mode, children, { gravity: weightless });

  test('an inline URL is no reason for a new world', async () => {
    const ref = createRef();
    const tree = () => (
      <Mode>
        <Physics ref={ref} wasm={new URL('../../core/src/generated/engine.wasm', import.meta.url)} />
      </Mode>
    );
    const { until, update } = await render(tree());
    await until(() => ref.current);
    const world = ref.current;
    await update(tree());
    expect(ref.current).toBe(world);
  });

  test('a retry after a failed load loads again', async () => {
    const errors = [];
    const tree = (key) => (
      <Mode>
        <Boundary key={key} errors={errors}>
          <Physics timestep={-2} />
        </Boundary>
      </Mode>
    );
    const { until, update } = await render(tree(0));
    await until(() => errors.length > 0);
    const [first] = errors.splice(0);
    await update(tree(1));
    await until(() => errors.length > 0);
    expect(errors[0]).not.toBe(first);
    expect(errors[0].message).toBe(first.message);
  });

  test("scenery follows the matrices, the count and the index that its owner's effect sets", async () => {
    const mesh = new THREE.InstancedMesh(new THREE.BoxGeometry(), undefined, 2);
    const floor = new THREE.Mesh(new THREE.PlaneGeometry(2, 2).rotateX(-Math.PI / 2).translate(20, 0, 0));
    function Level({ edit }) {
      useEffect(() => void edit(), [edit]);
      return (
        <Scenery>
          <primitive object={mesh} />
          <primitive object={floor} />
        </Scenery>
      );
    }
    const { world, show, play } = await float(<Level edit={() => {}} />);
    async function hitsAfter(edit) {
      await play(4);
      await show(<Level edit={edit} />);
      await play(1);
      return [5, 19.2, 20.8].map((x) => topAt(world, x) !== undefined);
    }
    const move = () => {
      mesh.setMatrixAt(1, new THREE.Matrix4().setPosition(5, 0, 0));
      mesh.instanceMatrix.needsUpdate = true;
    };
    expect(await hitsAfter(move)).toEqual([true, true, true]);
    expect(await hitsAfter(() => Object.assign(mesh, { count: 1 }))).toEqual([false, true, true]);
    expect(await hitsAfter(() => floor.geometry.setIndex([0, 2, 1]))).toEqual([false, true, false]);
  });

  test.each(['always', 'demand'])('a frame that is asked for visits no mesh, with frameloop %s', async (frameloop) => {
    let store;
    const [meshes, onRead] = [[cube(), cube()], vi.fn()];
    for (const mesh of meshes) {
      const { geometry } = mesh;
      Object.defineProperty(mesh, 'geometry', { get: () => onRead() ?? geometry });
    }
    function Scene() {
      store = useStore();
      return [Scenery, RigidBody].map((Type, i) => (
        <Type key={Type.name} position-x={5 * i}>
          <primitive object={meshes[i]} />
        </Type>
      ));
    }
    const { play } = await float(<Scene />);
    await play(3);
    expect(onRead).toHaveBeenCalled();
    onRead.mockClear();
    // The test renderer draws the frames, so Fiber's own loop is kept from starting.
    const state = Object.assign(store.getState(), { frameloop });
    Object.assign(state.internal, { active: false, frames: 1 });
    state.invalidate();
    await play(3);
    Object.assign(state, { frameloop: 'never' });
    expect(onRead).not.toHaveBeenCalled();
  });

  test('a joint lets go when its ref is emptied or switched, and holds while its body is hidden', async () => {
    const [body, unset] = [createRef(), createRef()];
    const { Slot, set } = slot(null);
    const scene = (given, held) => (
      <>
        <Suspense>
          <RigidBody ref={given} shape={sphere(1)} />
          <Slot />
        </Suspense>
        <Joint type="ball" body={held} anchor={[0, 2, 0]} />
      </>
    );
    const { world, show } = await float(scene(body, body));
    const counts = [];
    for (const change of [
      () => show(scene(undefined, body)),
      () => show(scene(body, body)),
      () => show(scene(body, unset)),
      () => show(scene(body, body)),
      () => set(<Never />),
      () => show(scene(body, unset)),
    ]) {
      await change();
      counts.push(world.jointCount);
    }
    expect(counts).toEqual([0, 1, 0, 1, 1, 0]);
  });
  const { Late: Never } = lateComponent();

  test('a new set keeps the options of spawned bodies, and their sleep unless they have another shape', async () => {
    const ref = createRef();
    const scene = (prop, mass) => (
      <>
        <Ground />
        <InstancedBodies ref={ref} prop={prop} mass={mass} />
      </>
    );
    const { show, play } = await stage(Mode, scene(cube(), 1));
    ref.current.spawn({ position: [0, 0.5, 0], mass: 7, friction: 0.125 });
    ref.current.spawn({ position: [5, 0.5, 0] });
    await play(90);
    const read = () => [...ref.current].flatMap(({ mass, isSleeping }) => [mass, isSleeping]);
    await show(scene(cube(), 1));
    expect(read()).toEqual([7, true, 1, true]);
    await show(scene(cube(0.5), 2));
    expect([read(), ref.current.at(0).colliders[0].friction]).toEqual([[7, false, 2, false], 0.125]);
  });

  test('the hooks hear all while Suspense hides them, and nothing while Activity does', async () => {
    const [onStep, onContact] = [vi.fn(), vi.fn()];
    const { Slot, set } = slot(null);
    function Listener() {
      useAfterStep(onStep);
      useWorldEvent('contactBegin', onContact);
      return null;
    }
    const scene = (mode) => (
      <>
        <Ground />
        <RigidBody shape={sphere(1)} position-y={1.2} />
        <Activity mode={mode}>
          <Listener />
        </Activity>
        {mode === 'visible' && (
          <Suspense>
            <Listener />
            <Slot />
          </Suspense>
        )}
      </>
    );
    const { show, play } = await stage(Mode, scene('visible'));
    await set(<Never />);
    await play(30);
    await show(scene('hidden'));
    await play(5);
    expect([onStep.mock.calls.length, onContact.mock.calls.length]).toEqual([60, 2]);
  });

  test('what pops in from a scale of zero collides at its full size', async () => {
    const parent = createRef();
    const { world, play } = await float(
      <group ref={parent} scale={0}>
        <RigidBody>
          <Box />
        </RigidBody>
        <Scenery position-x={5}>
          <Box />
        </Scenery>
        <InstancedBodies prop={cube()} instances={[{ position: [10, 0, 0] }]} />
        <Collider shape={sphere(0.5)} position-x={15} />
      </group>,
    );
    for (const scale of [0, 0, 0, 0.1, 0.5, 1, 2, 2, 2]) {
      parent.current.scale.setScalar(scale);
      await play(1);
    }
    expect([0, 10, 20, 30].map((x) => topAt(world, x))).toEqual(new Array(4).fill(expect.closeTo(1)));
  });

  test.each([
    [
      /<Collider>: a <Character> has only its capsule/,
      <Character key={0} radius={0.3} height={2}>
        <Collider shape={sphere(1)} />
      </Character>,
    ],
    [/<RigidBody>: linearVelocity .* Use velocity/, <RigidBody key={0} linearVelocity={[1, 0, 0]} />],
    [/onCollisionEnter .* Use onContactBegin/, <RigidBody key={0} onCollisionEnter={() => {}} />],
    [/Use velocity/, <InstancedBodies key={0} prop={cube()} instances={[{ linearVelocity: [1, 0, 0] }]} />],
    [/<Physics>: timeStep .* Use timestep/, <Physics key={0} timeStep={0.01} />],
  ])('the error %s says what to write', async (message, element) => {
    const errors = [];
    const { world } = await float(<Boundary errors={errors}>{element}</Boundary>);
    expect([errors[0].message, world.bodyCount]).toEqual([expect.stringMatching(message), 0]);
  });
});
