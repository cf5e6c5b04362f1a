// Scenes whose bodies are the instances of InstancedMeshes, so that a frame is a step and a sync.

import { BoxGeometry, InstancedMesh, Matrix4, SphereGeometry } from 'three';
import { ball, centred, cube, grid, ground, times } from './parts.mjs';

/** Metres of clear ground around the sleepers: the balls roll at 1 m/s, so this lasts 12,000 steps. */
const runway = 200;

/** One body for each of `positions`, all of one box or sphere `shape`, with the same `options`. */
export function instanced(shape, positions, options) {
  const geometry = shape.kind === 'box' ? new BoxGeometry(...shape.size) : new SphereGeometry(shape.radius);
  const mesh = new InstancedMesh(geometry, undefined, positions.length);
  const matrix = new Matrix4();
  for (const [i, position] of positions.entries()) mesh.setMatrixAt(i, matrix.makeTranslation(...position));
  return { mesh, shape, ...options };
}

export function stacks(columns = 50, rows = 50) {
  const positions = grid(columns, 4, rows, (c, l, r) => [centred(c, columns, 1), 0.25 + 0.5 * l, centred(r, rows, 1)]);
  return { bodies: [ground(Math.max(200, columns + 2, rows + 2))], instances: [instanced(cube(0.5), positions)] };
}

/** `count` sleeping cubes a metre apart, and 100 balls that stay awake by rolling away from them. */
export function sleepingField(count) {
  const side = Math.ceil(Math.sqrt(count));
  const cubes = times(count, (i) => [centred(i % side, side, 1), 0.25, centred(Math.floor(i / side), side, 1)]);
  const balls = grid(10, 1, 10, (c, _, r) => [side / 2 + 2 + 2 * c, 0.5, centred(r, 10, 2)]);
  const sleepers = count > 0 ? [instanced(cube(0.5), cubes, { asleep: true })] : [];
  const rollers = instanced(ball(0.5), balls, { velocity: [1, 0, 0], angularVelocity: [0, 0, -2] });
  return { bodies: [ground(side + 2 * runway)], instances: [...sleepers, rollers] };
}
