// What programs that were written for Fiber and drei do as a matter of course.
import { existsSync } from 'node:fs';
import { readGLTF } from '@engine/gltf/node';
import { Collider, InstancedBodies, Joint, Physics, RigidBody, Scenery } from '@engine/react';
import { sphere } from '@engine/three';
import { useFrame } from '@react-three/fiber';
import { createRef, useEffect, useLayoutEffect, useRef, useState } from 'react';
import * as THREE from 'three';
import { describe, expect, test } from 'vitest';
import { Ground, modes, stage } from './stage.jsx';
import { Boundary, Box, cube, near, Probe, topAt, weightless } from './support.jsx';

/** Renders an element, and hands its object to `fill` from a hook. */
function Filled({ as: Type, hook: useHook, fill, ...props }) {
  const ref = useRef(null);
  useHook(() => void fill(ref.current));
  return <Type ref={ref} {...props} />;
}

const useMount = (effect) => useEffect(effect, []);

describe.each(modes)('%s', (_, Mode) => {
  const float = (children) => stage(Mode, children, { gravity: weightless });

  test('a prop may give one component of a placement, or be any that a group takes', async () => {
    const body = createRef();
    const scene = (y) => (
      <RigidBody ref={body} position-y={y} position={[1, 0, 2]} rotation-y={1} scale-y={3} castShadow dispose={null}>
        <Box />
      </RigidBody>
    );
    const { world, show, play } = await float(scene(4));
    expect(body.current.getPosition()).toMatchObject(near(1, 4, 2));
    expect(body.current.getQuaternion().y).toBeCloseTo(Math.sin(0.5));
    expect(body.current.object.castShadow).toBe(true);
    await show(scene(6));
    await play(60);
    expect(topAt(world, 1, 2)).toBeCloseTo(7.5);
    await show(scene(6));
    expect(world.awakeCount).toBe(0);
  });

  test('a vector that was changed in place counts once it is copied', async () => {
    const [body, position] = [createRef(), new THREE.Vector3(1, 2, 3)];
    const { show } = await float(<RigidBody ref={body} shape={sphere(1)} position={position} />);
    await show(<RigidBody ref={body} shape={sphere(1)} position={position.setX(9).clone()} />);
    expect(body.current.getPosition()).toMatchObject(near(9, 2, 3));
  });

  test('sorting the meshes of a body or of scenery wakes nothing', async () => {
    const boxes = (keys) => keys.map((key) => <Box key={key} position={[key, 0.5, 0]} />);
    const scene = (keys) => (
      <>
        <Scenery>{boxes(keys)}</Scenery>
        <RigidBody position-y={1}>{boxes(keys)}</RigidBody>
      </>
    );
    const { world, show, play } = await stage(Mode, scene([0, 1, 2]));
    await play(120);
    await show(scene([2, 0, 1]));
    await play(1);
    expect([world.bodyCount > 1, world.awakeCount]).toEqual([true, 0]);
  });

  test('meshes collide as effects and their first frame leave them', async () => {
    const geometry = new THREE.BoxGeometry();
    const instanceAt = (x) => (mesh) => {
      mesh.setMatrixAt(0, new THREE.Matrix4().setPosition(x, 1, 0));
      mesh.instanceMatrix.needsUpdate = true;
    };
    const level = createRef();
    const scene = (name) => (
      <group name={name}>
        <RigidBody>
          <Filled as="mesh" hook={useMount} fill={(mesh) => Object.assign(mesh, { geometry })} />
        </RigidBody>
        <Scenery ref={level}>
          <Filled as="instancedMesh" args={[geometry, undefined, 1]} hook={useMount} fill={instanceAt(10)} />
          <Filled as="instancedMesh" args={[geometry, undefined, 1]} hook={useFrame} fill={instanceAt(20)} />
        </Scenery>
        <Filled as="group" hook={useLayoutEffect} fill={(group) => group.position.setX(30)}>
          <Scenery>
            <Box />
          </Scenery>
          <Collider shape={sphere(1)} position-x={10} />
        </Filled>
      </group>
    );
    const { world, show, play } = await float(null);
    await play(5);
    await show(scene('first'));
    await play(2);
    expect([0, 10, 20, 30, 40].map((x) => topAt(world, x))).toEqual(
      [0.5, 1.5, 1.5, 0.5, 1].map((y) => expect.closeTo(y)),
    );

    const ids = level.current.bodies.map(({ id }) => id);
    await show(scene('second'));
    await play(3);
    expect(level.current.bodies.map(({ id }) => id)).toEqual(ids);
  });

  test('what is inside a body is no part of it if it is scenery or of another world', async () => {
    const [inner, body] = [{}, createRef()];
    const { until } = await float(
      <RigidBody ref={body}>
        <Box />
        <Scenery position-x={5}>
          <Box />
        </Scenery>
        <Physics>
          <Probe into={inner} />
          <Ground />
          <RigidBody position-x={-5}>
            <Box />
          </RigidBody>
        </Physics>
      </RigidBody>,
    );
    await until(() => inner.world);
    expect(inner.world.bodyCount).toBe(2);
    expect(body.current.colliders).toHaveLength(1);
    expect(body.current.mass).toBeCloseTo(1000, 0);
  });

  test('instances wait for a prop that comes from a ref, and their shadows go back to its own', async () => {
    const set = createRef();
    function Copies(props) {
      const [prop, setProp] = useState(null);
      return (
        <>
          <Box ref={setProp} receiveShadow />
          <InstancedBodies ref={set} prop={prop} instances={[{ key: 0 }]} {...props} />
        </>
      );
    }
    const { show } = await float(<Copies castShadow receiveShadow={false} />);
    const [mesh] = set.current.at(0).object.children;
    expect([mesh.castShadow, mesh.receiveShadow]).toEqual([true, false]);
    await show(<Copies />);
    expect([mesh.castShadow, mesh.receiveShadow]).toEqual([false, true]);
  });

  test('static and kinematic instances go with their parents, and dynamic ones stay', async () => {
    const prop = cube();
    const instances = ['static', 'kinematic', 'dynamic'].map((type, i) => ({ type, position: [5 * i, 0, 0] }));
    const scene = (y) => (
      <group position-y={y}>
        <InstancedBodies prop={prop} instances={instances} />
      </group>
    );
    const { world, show, play } = await float(scene(0));
    await play(3);
    await show(scene(2));
    await play(5);
    expect([0, 5, 10].map((x) => topAt(world, x))).toEqual([2.5, 2.5, 0.5].map((y) => expect.closeTo(y)));
  });

  test('a joint that is made again holds the same point of bodies that have travelled', async () => {
    const [base, body, joint] = [createRef(), createRef(), createRef()];
    const scene = (props) => (
      <>
        <RigidBody ref={base} shape={sphere(0.2)} mass={1e6} velocity={[0, 0, 10]} />
        <RigidBody ref={body} shape={sphere(0.2)} position-x={1} velocity={[0, 0, 10]} />
        <Joint ref={joint} body={body} base={base} anchor={[0, 0, 0]} axis={[0, 1, 0]} {...props} />
      </>
    );
    const { show, play } = await float(scene({ type: 'hinge' }));
    await play(60);
    const first = joint.current;
    await show(scene({ type: 'ball' }));
    expect(joint.current).not.toBe(first);
    body.current.setVelocity([0, 3, 13]);
    await play(30);
    const [a, b] = [base, body].map(({ current }) => current.getPosition(new THREE.Vector3()));
    expect(a.distanceTo(b)).toBeCloseTo(1, 1);
  });

  test('props from files rest on a level from a file, through renders and a remount', async ({ skip }) => {
    const urls = ['zdm2/zdm2.glb', 'kenney-stairs/stairs-corner.glb'].map(
      (path) => new URL(`../../../../shared/data/scenery/${path}`, import.meta.url),
    );
    if (!urls.every(existsSync)) skip('the models are not in ../shared/data');
    const [level, prop] = await Promise.all(urls.map(async (url) => (await readGLTF(url)).scene));
    const bounds = new THREE.Box3().setFromObject(level);
    const [{ x, z }, clone] = [bounds.getCenter(new THREE.Vector3()), prop.clone()];
    const above = (offset) => [x + offset, bounds.max.y + 1, z];
    const scene = () => (
      <>
        <Scenery>
          <primitive object={level} />
        </Scenery>
        <InstancedBodies prop={prop} mass={20} instances={[0, 2].map((key) => ({ key, position: above(key) }))} />
        <RigidBody position={above(4)}>
          <primitive object={clone} />
        </RigidBody>
      </>
    );
    const { world, show, play } = await stage(Mode, scene());
    const { bodyCount } = world;
    await play(500);
    await show(scene());
    expect([world.bodyCount, world.awakeCount]).toEqual([bodyCount, 0]);
    await show(null);
    expect(world.bodyCount).toBe(0);
    await show(scene());
    expect([world.bodyCount, world.awakeCount]).toEqual([bodyCount, 3]);
  });

  test('an error names the component, and not the call that it made', async () => {
    const errors = [];
    await float(
      <Boundary errors={errors}>
        <RigidBody shape={sphere(1)} mass={-1} />
      </Boundary>,
    );
    expect(errors[0].message).toMatch(/^<RigidBody>: mass must be .* but got -1/);
  });
});
