// Scenes whose time goes to queries.

import { ball, box, capsule, centred, cube, grid, ground, randomDirection, seededRandom, times } from './parts.mjs';
import { raysOverTerrain, terrainMesh } from './terrain.mjs';

/** Rays through a cloud of static shapes. */
export function queryStorm() {
  const random = seededRandom(4);
  const point = () => times(3, () => 100 * (random() - 0.5));
  const shapes = [cube(1), ball(0.5)];
  const bodies = times(2000, (i) => ({ shape: shapes[i % shapes.length], position: point(), isStatic: true }));
  const lines = new Float32Array(times(5000, () => [...point(), ...randomDirection(random)]).flat());
  return { bodies, rays: { lines, reach: 120 } };
}

export function raysOnMesh() {
  return {
    terrain: { shape: terrainMesh(), position: [0, 0, 0], isStatic: true },
    bodies: [],
    rays: raysOverTerrain(5000),
  };
}

/** 900 houses on a grid of 8 m, and 200 balls that roll down the streets. 500 queries a step start at the crossings. */
function town(shape, height, reach) {
  const random = seededRandom(5);
  const houses = grid(30, 1, 30, (c, _, r) => {
    const size = [3 + 3 * random(), 3 + 9 * random(), 3 + 3 * random()];
    return { shape: box(size), position: [centred(c, 30, 8), size[1] / 2, centred(r, 30, 8)], isStatic: true };
  });
  const marble = ball(0.5);
  const balls = grid(10, 1, 20, (c, _, r) => ({
    shape: marble,
    position: [centred(c, 10, 16), 0.5, 8 * (r - 10)],
    velocity: [3, 0, 0],
    angularVelocity: [0, 0, -6],
  }));
  const crossing = () => 8 * Math.floor(29 * random() - 14);
  const line = () => {
    const angle = 2 * Math.PI * random();
    return [crossing(), height, crossing(), Math.cos(angle), 0, Math.sin(angle)];
  };
  const lines = new Float32Array(times(500, line).flat());
  return { bodies: [ground(300), ...houses, ...balls], rays: { lines, reach, shape } };
}

export const townCasts = () => town(capsule(0.4, 1), 1, 30);
export const townOverlaps = () => town(ball(3), 3.2, 0);
