import { createWorld } from '@engine/core';
import { Quaternion, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { bytesPerCall } from './garbage.js';
import { addFloor, ball, cube } from './support.js';

const world = await createWorld();
addFloor(world);
world.addBody({ shape: cube, position: [0, 0.5, 0] });
const body = world.addBody({ shape: ball, position: [3.3, 0.5, 0.7], quaternion: [1, 2, 3, 4], canSleep: false });
body.addBehavior(() => {});
world.use({ afterStep() {} });
world.on('contactBegin', () => {});
const [vector, quaternion] = [new Vector3(), new Quaternion()];
const [origin, up, options] = [new Vector3(0.1, 5.5, 0.2), new Vector3(0.1, 0.9, 0), { maxDistance: 9.5 }];
const [down, excluding, hit] = [up.clone().negate(), { exclude: body, collidesWith: ['default'] }, {}];

test.each([
  ['fixedStep', () => world.fixedStep()],
  ['update', () => world.update(0.007)],
  ['a vector, read and written', () => body.setPosition(body.getPosition(vector))],
  ['a quaternion, read and written', () => body.setQuaternion(body.getQuaternion(quaternion))],
  ['a ray that misses', () => world.castRay(origin, up, options)],
  ['a ray with a target and an excluded body', () => world.castRay(origin, down, excluding, hit).distance > 0],
  ['a shape cast with a target', () => world.castShape(ball, origin, down, options, hit).distance > 0],
  ['a closest point with a target', () => world.closestPoint(origin, options, hit).distance > 0],
  ['a line of sight', () => world.castRayAny(origin, down, options)],
])('%s allocates nothing', async (_, work) => {
  expect(await bytesPerCall(work)).toBeLessThan(1);
});
