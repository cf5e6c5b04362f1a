import { Character, Joint, Ragdoll, RigidBody, Vehicle } from '@engine/react';
import { createRef, Suspense, useEffect } from 'react';
import { describe, expect, test, vi } from 'vitest';
import { person } from '../../../tests/ragdoll/rigs.js';
import { Ground, modes, stage } from './stage.jsx';
import { Box, lateComponent, near, slot } from './support.jsx';

const Crate = (props) => (
  <RigidBody {...props}>
    <Box />
    {props.children}
  </RigidBody>
);

describe.each(modes)('%s', (_, Mode) => {
  test('a joint exists for as long as both its bodies do, in whatever order they come and go', async () => {
    const [joint, body, base] = [createRef(), createRef(), createRef()];
    const { Slot, set } = slot(null);
    const { world, play } = await stage(
      Mode,
      <>
        <Joint ref={joint} type="ball" body={body} base={base} anchor={[0, 2, 0]} />
        <Crate ref={body} />
        <Slot />
      </>,
    );
    expect([joint.current, world.jointCount]).toEqual([null, 0]);
    for (const key of [1, 2]) {
      await set(<Crate key={key} ref={base} type="static" position={[0, 3, 0]} />);
      expect([joint.current.base === base.current, world.jointCount]).toEqual([true, 1]);
    }
    await play(30);
    expect(body.current.getPosition()).toEqual(near(0, 0, 0, 2));
    await set(null);
    expect([joint.current, world.jointCount]).toEqual([null, 0]);
  });

  test("a joint is there for its parent's effects, changes in place, and stays broken", async () => {
    const [joint, body, onJointBreak] = [createRef(), createRef(), vi.fn()];
    function Door(props) {
      useEffect(() => void expect(joint.current.type).toBe('hinge'), []);
      return (
        <>
          <Joint ref={joint} type="hinge" body={body} anchor={[0, 0, 0]} axis={[0, 1, 0]} {...props} />
          <Crate ref={body} mass={1} />
        </>
      );
    }
    const { world, show, play } = await stage(Mode, <Door />);
    const first = joint.current;
    await show(<Door motor={{ speed: 1, maxForce: 100 }} />);
    await play(60);
    expect(first.angle).toBeCloseTo(1, 1);
    await show(<Door />);
    expect(first.motor).toBeUndefined();
    await show(<Door axis={[1, 0, 0]} breakForce={5} onJointBreak={onJointBreak} />);
    expect([first.isRemoved, world.jointCount]).toEqual([true, 1]);
    await play(5);
    await show(<Door breakForce={6} />);
    expect([onJointBreak.mock.calls.length, world.jointCount]).toEqual([1, 0]);
  });

  test('a joint inside a body holds that body', async () => {
    const body = createRef();
    const { play } = await stage(
      Mode,
      <Crate ref={body}>
        <Joint type="weld" />
      </Crate>,
    );
    await play(30);
    expect(body.current.getPosition()).toEqual(near(0, 0, 0, 2));
  });

  test('a character walks with its children, and its props change', async () => {
    const [ref, onSensorEnter] = [createRef(), vi.fn()];
    const scene = (props) => (
      <>
        <Ground />
        <Crate type="static" sensor position={[1.5, 1, 0]} />
        <Character ref={ref} radius={0.3} height={1.8} onSensorEnter={onSensorEnter} {...props}>
          <Box />
        </Character>
      </>
    );
    const { world, show, play } = await stage(Mode, scene());
    const first = ref.current;
    first.setVelocity([3, 0, 0]);
    await play(60);
    expect([first.body.object.position.x, onSensorEnter.mock.calls.length]).toEqual([expect.closeTo(3, 0), 1]);
    await show(scene({ height: 1.2, position: [7, 0, 0] }));
    expect([first.height, first.getPosition().x]).toEqual([1.2, 7]);
    await show(scene({ radius: 0.5, position: [7, 0, 0] }));
    expect([first.isRemoved, ref.current.getPosition().x, world.bodyCount]).toEqual([true, 7, 3]);
  });

  test('a vehicle drives with the meshes of its wheels, and keeps them in place when it is retuned', async () => {
    const ref = createRef();
    const places = [1.3, -1.3].flatMap((z) => [0.9, -0.9].map((x) => [x, -0.3, z]));
    const objects = places.map(() => createRef());
    const scene = (props) => (
      <>
        <Ground />
        <RigidBody position={[5, 0.65, 0]} mass={1200}>
          <Box size={[1.6, 0.5, 4]} />
          <Vehicle ref={ref} wheels={objects.map((object) => ({ object, radius: 0.35 }))} {...props}>
            {places.map((position, i) => (
              <Box key={position} ref={objects[i]} position={position} size={[0.2, 0.7, 0.7]} />
            ))}
          </Vehicle>
        </RigidBody>
      </>
    );
    const { show, play } = await stage(Mode, scene());
    const first = ref.current;
    expect(first.body.colliders).toHaveLength(1);
    await show(scene({ throttle: 1 }));
    await play(90);
    expect(first.speed).toBeGreaterThan(3);
    await show(scene({ throttle: 1, engine: { topSpeed: 20 } }));
    await play(30);
    expect([first.isRemoved, ref.current.throttle]).toEqual([true, 1]);
    expect(ref.current.wheels.every(({ isGrounded }) => isGrounded)).toBe(true);
    for (const [i, { current }] of objects.entries()) expect(current.position).toMatchObject(near(...places[i], 1));
  });

  test('a ragdoll waits for its model, and falls when its type changes', async () => {
    const [ref, onContactBegin] = [createRef(), vi.fn()];
    const { Late, arrive } = lateComponent();
    const { model } = person();
    const scene = (type) => (
      <>
        <Ground />
        <Ragdoll ref={ref} type={type} mass={70} position={[4, 0.5, 0]} onContactBegin={onContactBegin}>
          <Suspense>
            <Late>
              <primitive object={model} />
            </Late>
          </Suspense>
        </Ragdoll>
      </>
    );
    const { world, show, play } = await stage(Mode, scene('kinematic'));
    expect(ref.current).toBe(null);
    await arrive();
    const [hips] = ref.current.bodies;
    await play(10);
    expect(hips.getPosition()).toEqual(near(4, 1.5, 0, 0));
    await show(scene('dynamic'));
    await play(150);
    expect(hips.getPosition().y).toBeLessThan(0.5);
    expect(onContactBegin).toHaveBeenCalled();
    await show(null);
    expect([world.bodyCount, world.jointCount]).toEqual([0, 0]);
  });
});
