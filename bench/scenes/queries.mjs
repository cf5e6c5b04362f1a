// Rays through a cloud of static shapes.

import { ball, cube, randomDirection, seededRandom, times } from './parts.mjs';

export function queryStorm() {
  const random = seededRandom(4);
  const point = () => times(3, () => 100 * (random() - 0.5));
  const shapes = [cube(1), ball(0.5)];
  const bodies = times(2000, (i) => ({ shape: shapes[i % shapes.length], position: point(), isStatic: true }));
  const lines = new Float32Array(times(5000, () => [...point(), ...randomDirection(random)]).flat());
  return { bodies, rays: { lines, reach: 120 } };
}
