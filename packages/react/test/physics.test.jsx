import {
  Collider,
  InstancedBodies,
  Joint,
  Physics,
  RigidBody,
  useAfterStep,
  useBeforeStep,
  useWorld,
  useWorldEvent,
} from '@engine/react';
import { plane } from '@engine/three';
import { useStore } from '@react-three/fiber';
import { Activity, createRef, Fragment, Suspense, useEffect } from 'react';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Ground, modes, stage } from './stage.jsx';
import { Boundary, Box, cube, lateComponent, near, render, slot, timestep } from './support.jsx';

const Crate = (props) => (
  <RigidBody position={[0, 2, 0]} {...props}>
    <Box />
  </RigidBody>
);

const expectDisposed = (world) => expect(() => world.bodyCount).toThrow(/disposed/);

describe.each(modes)('%s', (_, Mode) => {
  /** Renders `sceneOf(props)` in a `<Physics>` with those props. */
  async function open(children, first) {
    const ref = createRef();
    const tree = (props) => (
      <Mode>
        <Physics ref={ref} {...props}>
          {children}
        </Physics>
      </Mode>
    );
    const renderer = await render(tree(first));
    await renderer.until(() => ref.current);
    async function change(props) {
      await renderer.update(tree(props));
      await renderer.until(() => ref.current);
    }
    return { ...renderer, ref, change };
  }

  test('gravity, paused and debug change the same world, and a timestep takes another', async () => {
    const { ref, change, play, scene } = await open(<Crate />, { gravity: [0, -1, 0] });
    const world = ref.current;
    await play(60);
    expect(world.bodies()[0].getVelocity().y).toBeCloseTo(-1);
    await change({ paused: true, debug: true, substeps: 9 });
    await play(9);
    expect([world.stepCount, world.substeps, world.getGravity()]).toEqual([60, 9, near(0, -9.81, 0)]);
    expect(scene.instance.getObjectByProperty('type', 'PhysicsHelper')).toBeDefined();

    await change({ timestep: 0.01 });
    expectDisposed(world);
    expect([ref.current.timestep, ref.current.bodyCount]).toEqual([0.01, 1]);
    expect(scene.instance.getObjectByProperty('type', 'PhysicsHelper')).toBeUndefined();
  });

  test("unmounting disposes of the world, after the children's effects have ended", async () => {
    let [store, count] = [];
    function Child() {
      const world = useWorld();
      store = useStore();
      useEffect(
        () => () => {
          count = world.bodyCount;
        },
        [world],
      );
      return <Crate />;
    }
    const { ref, update } = await open(<Child />);
    const world = ref.current;
    await update(null);
    expectDisposed(world);
    expect([count, ref.current, store.getState().internal.subscribers]).toEqual([0, null, []]);
  });

  test('two of them in one render have a world each', async () => {
    const refs = [createRef(), createRef()];
    const { until } = await render(
      <Mode>
        <Physics ref={refs[0]}>
          <Crate />
        </Physics>
        <Physics ref={refs[1]} />
      </Mode>,
    );
    await until(() => refs[1].current);
    expect(refs.map(({ current }) => current.bodyCount)).toEqual([1, 0]);
  });

  test('while Suspense hides the scene, its bodies and joints live on, and they can be unmounted there', async () => {
    const [body, joint] = [createRef(), createRef()];
    const { Slot, set } = slot(null);
    const scene = (
      <Suspense>
        <Crate ref={body} />
        <Joint ref={joint} type="slider" body={body} anchor={[0, 0, 0]} axis={[0, 1, 0]} />
        <Slot />
      </Suspense>
    );
    const { world, play, show } = await stage(Mode, scene);
    await play(30);
    const [first, second] = [lateComponent(), lateComponent()];
    const height = body.current.getPosition().y;
    await set(<first.Late />);
    expect([body.current, world.bodyCount, world.jointCount]).toEqual([null, 1, 1]);
    await first.arrive();
    // StrictMode mounts what Suspense reveals once more, as a test of it.
    if (Mode === Fragment) expect(body.current.getPosition().y).toBe(height);
    expect([world.bodyCount, joint.current.body === body.current]).toEqual([1, true]);
    await set(<second.Late />);
    await show(null);
    expect([world.bodyCount, world.jointCount]).toEqual([0, 0]);
  });

  test('a child that suspends the whole of it leaves one world, with one body', async () => {
    const { Late, arrive } = lateComponent();
    const ref = createRef();
    const { until } = await render(
      <Mode>
        <Suspense>
          <Physics ref={ref}>
            <RigidBody>
              <Late>
                <Box />
              </Late>
            </RigidBody>
          </Physics>
        </Suspense>
      </Mode>,
    );
    await arrive();
    await until(() => ref.current);
    expect(ref.current.bodies().map(({ colliders }) => colliders.length)).toEqual([1]);
  });

  test('what Activity hides has no body', async () => {
    const scene = (mode) => (
      <Activity mode={mode}>
        <Ground />
        <Crate />
      </Activity>
    );
    const { world, show } = await stage(Mode, scene('visible'));
    await show(scene('hidden'));
    expect(world.bodyCount).toBe(0);
    await show(scene('visible'));
    expect(world.bodies().map(({ colliders }) => colliders.length)).toEqual([1, 1]);
  });

  test('the hooks call their latest callbacks once for each step or event, until they are unmounted', async () => {
    const calls = [];
    function Listener({ name }) {
      useBeforeStep((world) => calls.push(`${name} before ${world.stepCount}`));
      useAfterStep((world) => calls.push(`${name} after ${world.stepCount}`));
      useWorldEvent('contactBegin', () => calls.push(`${name} contact`));
      return null;
    }
    const scene = (name) => (
      <>
        <Ground />
        <Crate position={[0, 0.5, 0]} />
        {name && <Listener name={name} />}
      </>
    );
    const { show, play } = await stage(Mode, scene('a'));
    for (const name of ['b', undefined]) {
      await play(1);
      await show(scene(name));
    }
    await play(1);
    expect(calls).toEqual(['a before 0', 'a contact', 'a after 1', 'b before 1', 'b after 2']);
  });

  const fault = () => {
    throw new Error('a fault of mine');
  };
  function Faulty() {
    useAfterStep(fault);
    return null;
  }
  test.each([
    [/mass/, <Crate key={0} mass={-1} />],
    [/restitusion/, <Crate key={0} restitusion={1} />],
    [
      /<RigidBody>: position must be three finite numbers, but got \[1, NaN, 3\]/,
      <Crate key={0} position={[1, Number.NaN, 3]} />,
    ],
    [
      /instances\[1\].key must be unique, but got 7/,
      <InstancedBodies key={0} prop={cube()} instances={[{ key: 7 }, { key: 7 }]} />,
    ],
    [/shape/, <Collider key={0} />],
    [/a fault of mine/, <Crate key={0} position={[0, 0.5, 0]} onContactBegin={fault} />],
    [/a fault of mine/, <Faulty key={0} />],
  ])('the error %s reaches the nearest boundary, and leaves nothing behind', async (message, element) => {
    const errors = [];
    const { world, play } = await stage(
      Mode,
      <>
        <Collider shape={plane()} />
        <Boundary errors={errors}>{element}</Boundary>
      </>,
    );
    await play(2);
    expect(errors[0].message).toMatch(message);
    expect(world.bodyCount).toBe(1);
  });

  test.each([
    [/timestep/, <Physics key={0} timestep={-1} />],
    [/gravity/, <Physics key={0} gravity="down" />],
    [/<RigidBody>: it must be inside <Physics>/, <Crate key={0} />],
  ])('so does %s', async (message, element) => {
    const errors = [];
    const { until } = await render(
      <Mode>
        <Boundary errors={errors}>{element}</Boundary>
      </Mode>,
    );
    await until(() => errors.length > 0);
    expect(errors[0].message).toMatch(message);
  });
});

test('a world that no commit claims is disposed of', async () => {
  const { Late } = lateComponent();
  let world;
  function Child() {
    world = useWorld();
    return <Late />;
  }
  const timers = vi.spyOn(globalThis, 'setTimeout');
  onTestFinished(() => timers.mockRestore());
  const { until, update } = await render(
    <Physics timestep={0.02}>
      <Child />
    </Physics>,
  );
  await until(() => world);
  await update(null);
  for (const [callback, milliseconds] of [...timers.mock.calls]) if (milliseconds >= 1000) callback();
  expectDisposed(world);
});

test.each([{ threads: 2 }, { worker: true }])('with %o, a body falls and rests', async (props) => {
  const ref = createRef();
  const scene = (
    <>
      <Ground />
      <Crate ref={ref} />
    </>
  );
  const { world, show, unmount } = await stage(Fragment, scene, props);
  await show(
    <>
      <Ground />
      <Crate ref={ref} scale={2} friction={0.2} />
    </>,
  );
  for (let time = 0; time < 2; time += timestep) await world.fixedStep();
  expect(ref.current.getPosition().y).toBeCloseTo(1, 2);
  expect('paused' in world).toBe('worker' in props);
  await unmount();
  expectDisposed(world);
});
