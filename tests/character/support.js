import { triangleMesh } from '@engine/bvh';
import { box } from '@engine/core';
import { BoxGeometry, MathUtils, Vector3 } from 'three';
import { positionOf, run, turnAbout } from '../physics/support.js';

export const person = { radius: 0.3, height: 1.8 };

/** It has had a step in which to find the ground. */
export function addPerson(world, position = [0, 0, 0], options) {
  const character = world.addCharacter({ ...person, position, ...options });
  world.fixedStep();
  return character;
}

/** The two ways to make a block, which a character should not be able to tell apart. */
export const solids = [
  ['boxes', box],
  ['meshes', (...size) => triangleMesh(new BoxGeometry(...size, 3, 3, 3))],
];

/** A static block between two corners. */
export function addBlock(world, lower, upper, { solid = box, ...options } = {}) {
  const size = upper.map((end, axis) => end - lower[axis]);
  const position = upper.map((end, axis) => (end + lower[axis]) / 2);
  return world.addBody({ type: 'static', shape: solid(...size), position, ...options });
}

/** Its top passes through the origin, and rises along x. */
export function addSlope(world, degrees, solid = box, options) {
  const quaternion = turnAbout([0, 0, 1], MathUtils.degToRad(degrees));
  const position = new Vector3(0, -0.5, 0).applyQuaternion(quaternion);
  return world.addBody({ type: 'static', shape: solid(40, 1, 40), position, quaternion, ...options });
}

/** Walks for a time, and returns where each step left the character. */
export function walk(world, character, velocity, seconds, beforeNext) {
  const path = [];
  character.setVelocity(velocity);
  run(world, seconds, () => {
    path.push(Object.assign(positionOf(character), { grounded: character.isGrounded }));
    beforeNext?.();
  });
  return path;
}

export const isGrounded = ({ grounded }) => grounded;
export const highest = (path) => Math.max(...path.map(({ y }) => y));
export const spread = (values) => Math.max(...values) - Math.min(...values);
/** The farthest that a path strays from its end. */
export const wander = (path) => Math.max(...path.map((point) => point.distanceTo(path.at(-1))));
