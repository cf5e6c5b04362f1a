import { InstancedBodies, RigidBody } from '@engine/react';
import { createRef, Profiler, useEffect } from 'react';
import * as THREE from 'three';
import { describe, expect, test, vi } from 'vitest';
import { Ground, modes, stage } from './stage.jsx';
import { Box, cube, near, topAt, weightless } from './support.jsx';

const row = (keys, y = 2) => keys.map((key) => ({ key, position: [3 * key, y, 0], userData: key }));
const byKey = (instances) => Object.fromEntries([...instances].map((body) => [body.userData, body]));

describe.each(modes)('%s', (_, Mode) => {
  const prop = cube();

  test('instances are compared by key, so the others keep their bodies and their sleep', async () => {
    const ref = createRef();
    const scene = (instances) => (
      <>
        <Ground />
        <InstancedBodies ref={ref} prop={prop} instances={instances} mass={20} filter={() => true} />
      </>
    );
    const { world, show, play } = await stage(Mode, scene(row([0, 1, 2])));
    await play(120);
    const [before, hash] = [byKey(ref.current), world.hash()];
    await show(scene(row([2, 0, 1])));
    expect([world.awakeCount, world.hash(), before[1].mass]).toEqual([0, hash, 20]);

    await show(scene([...row([3, 2]), { ...row([0], 9)[0], scale: 2, color: 'red', mass: 5 }]));
    const after = byKey(ref.current);
    expect([before[1].isRemoved, before[2].isSleeping, after[0] === before[0]]).toEqual([true, true, true]);
    expect([after[3].getPosition(), topAt(world, 0), after[0].mass]).toEqual([near(9, 2, 0), expect.closeTo(10), 5]);
    expect(after[0].object.getColorAt(after[0].instanceId, new THREE.Color()).getHex()).toBe(0xff0000);
    expect([after[0].object.count, world.bodyCount]).toEqual([3, 4]);
  });

  test('the ref spawns with no render, and neither it nor a frame makes React work', async () => {
    const [ref, onRender, onContactBegin] = [createRef(), vi.fn(), vi.fn()];
    function Spawner({ instances }) {
      useEffect(() => void ref.current.spawn({ position: [-5, 1, 0], userData: 'spawned' }), []);
      return <InstancedBodies ref={ref} prop={prop} instances={instances} onContactBegin={onContactBegin} />;
    }
    const scene = (instances) => (
      <Profiler id="scene" onRender={onRender}>
        <Ground />
        <RigidBody position={[0, 1, 9]}>
          <Box />
        </RigidBody>
        <Spawner instances={instances} />
      </Profiler>
    );
    const { show, play } = await stage(Mode, scene(row([0, 1])));
    expect(onRender).toHaveBeenCalled();
    onRender.mockClear();
    ref.current.spawn({ position: [-9, 1, 0], userData: 'later' });
    await play(60);
    expect([onRender.mock.calls.length, onContactBegin.mock.calls.length]).toEqual([0, 4]);
    byKey(ref.current)[0].remove();
    await show(scene(row([0], 5)));
    expect(Object.keys(byKey(ref.current)).sort()).toEqual(['later', 'spawned']);
  });

  test('a list that was edited in place counts once it is copied, and the set may be moved', async () => {
    const [ref, list] = [createRef(), row([0])];
    const scene = (z) => <InstancedBodies ref={ref} prop={prop} instances={[...list]} position={[0, 0, z]} />;
    const { show } = await stage(Mode, scene(0));
    list[0].position[1] = 7;
    await show(scene(0));
    await show(scene(4));
    expect(ref.current.at(0).getPosition()).toEqual(near(0, 7, 4));
  });

  test("the set's options change its bodies in place, and those that are spawned later", async () => {
    const ref = createRef();
    const instances = [...row([0]), { ...row([1])[0], mass: 7 }];
    const scene = (props) => <InstancedBodies ref={ref} prop={prop} instances={instances} {...props} />;
    const { show } = await stage(Mode, scene({ mass: 1 }));
    const set = ref.current;
    await show(scene({ mass: 2, friction: 0.1, type: 'kinematic' }));
    set.spawn({ position: [9, 9, 9] });
    const read = ({ mass, type, colliders }) => [mass, type, colliders[0].friction];
    expect([...set].map(read)).toEqual([2, 7, 2].map((mass) => [mass, 'kinematic', 0.1]));
  });

  test('under another prop, each body goes on from where it was', async () => {
    const ref = createRef();
    const scene = (model, keys) => (
      <group position={[0, 0, 10]} scale={2}>
        <InstancedBodies ref={ref} prop={model} instances={row(keys)} velocity={[0, 1, 0]} />
      </group>
    );
    const { world, show, play, scene: root } = await stage(Mode, scene(prop, [0]), { gravity: weightless });
    await show(scene(prop, [0, 1]));
    ref.current.spawn({ position: [-9, 0, 0], userData: 'spawned' });
    await play(60);
    const large = cube(2);
    await show(scene(large, [0, 1]));
    const bodies = byKey(ref.current);
    expect([bodies[1].getPosition(), bodies[1].getVelocity()]).toEqual([near(6, 5, 10), near(0, 1, 0)]);
    expect([topAt(world, 6, 10), topAt(world, -9)]).toEqual([expect.closeTo(7), expect.closeTo(2)]);
    expect(root.instance.getObjectsByProperty('isInstancedMesh', true).map(({ count }) => count)).toEqual([3]);
    await show(scene(large, [1]));
    expect([bodies[0].isRemoved, world.bodyCount]).toEqual([true, 2]);
  });
});
