import refresh from 'react-refresh/runtime';
import { expect, test } from 'vitest';

// Fiber looks for the hook as it is imported.
refresh.injectIntoGlobalHook(globalThis);
const { InstancedBodies, Physics, RigidBody, useAfterStep } = await import('@engine/react');
const { act } = await import('@react-three/test-renderer');
const { Box, cube, Probe, render } = await import('./support.jsx');

test('a hot reload keeps the bodies if it keeps the state, and otherwise leaves none behind', async () => {
  const [probe, prop, steps] = [{}, cube(), []];
  /** Returns a version of one source file. React remounts a component whose hooks have another signature. */
  function edit(mass, signature) {
    function Counter() {
      useAfterStep(() => steps.push(mass));
      return null;
    }
    const Scene = () => (
      <Physics>
        <Probe into={probe} />
        <Counter />
        <RigidBody mass={mass}>
          <Box />
        </RigidBody>
        <InstancedBodies prop={prop} instances={[{ position: [5, 0, 0] }]} mass={mass} />
      </Physics>
    );
    refresh.register(Counter, 'Counter');
    refresh.register(Scene, 'Scene');
    refresh.setSignature(Scene, signature);
    return Scene;
  }
  const First = edit(1, 'a');
  const { until, play } = await render(<First />);
  await until(() => probe.world);
  const [world, bodies] = [probe.world, probe.world.bodies()];

  edit(2, 'a');
  await act(async () => refresh.performReactRefresh());
  await play(1);
  expect([world.bodyCount, bodies.map(({ mass }) => mass), steps]).toEqual([2, [2, 2], [2]]);

  edit(3, 'b');
  await act(async () => refresh.performReactRefresh());
  await until(() => probe.world !== world);
  await play(1);
  expect(() => world.bodyCount).toThrow(/disposed/);
  expect([probe.world.bodies().map(({ mass }) => mass), steps]).toEqual([
    [3, 3],
    [2, 3],
  ]);
});
