// A small body far from its anchor turns about its own centre far more easily than it swings, which tries a solver.
import { expect, test } from 'vitest';
import {
  alongZ,
  ball,
  expectVector,
  g,
  origin,
  positionOf,
  run,
  turnAbout,
  underBothSolvers,
  velocityOf,
  weightless,
} from './support.js';

underBothSolvers((makeWorld) => {
  async function onArm(length, jointOptions, worldOptions) {
    const world = await makeWorld(worldOptions);
    const body = world.addBody({ shape: ball, mass: 2, position: [length, 0, 0] });
    world.addJoint({ body, anchor: origin, ...jointOptions });
    return { world, body };
  }
  const turned = (length, angle) => [length * Math.cos(angle), length * Math.sin(angle), 0];
  const lengths = [1, 2, 5, 10];

  test.each(lengths)('a drive of any strength swings a ball on an arm of %i m to its target', async (length) => {
    const { world, body } = await onArm(
      length,
      { type: 'ball', drive: { target: turnAbout(alongZ, 0.5) } },
      weightless,
    );
    run(world, 3);
    expectVector(positionOf(body), turned(length, 0.5), 0.005 * length);
  });

  test.each(lengths)('a ball on an arm of %i m falls to the limit of its hinge, and stays', async (length) => {
    const { world, body } = await onArm(length, { type: 'hinge', axis: alongZ, limits: [-0.5, 0.5] });
    const fastest = Math.sqrt(2 * g * length * Math.sin(0.5));
    for (let step = 0; step < 240; step++) {
      world.fixedStep();
      expect(velocityOf(body).length()).toBeLessThan(1.01 * fastest);
    }
    expectVector(positionOf(body), turned(length, -0.5), 0.005 * length);
  });

  test.each(lengths)('a ball on an arm of %i m slides down to the end of its rail, and stays', async (length) => {
    const { world, body } = await onArm(length, { type: 'slider', axis: [0, 1, 0], limits: [-1, 1] });
    run(world, 3);
    expectVector(positionOf(body), [length, -1, 0], 0.005 * length);
  });
});
