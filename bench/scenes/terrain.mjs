// Props dropped into a rippled bowl.

import { ball, capsule, centred, cube, grid, heightfield, rock, triangleMesh } from './parts.mjs';

const cellWidth = 0.5;

export const terrainHeight = (x, z) => (x * x + z * z) / 400 + 0.6 * Math.sin(0.35 * x) * Math.cos(0.27 * z);

function verticesOf(samples) {
  return grid(samples, 1, samples, (c, _, r) => {
    const x = centred(c, samples, cellWidth);
    const z = centred(r, samples, cellWidth);
    return [x, terrainHeight(x, z), z];
  });
}

export function terrainField(cells = 256) {
  return heightfield(
    Float32Array.from(verticesOf(cells + 1), ([, y]) => y),
    cells + 1,
    cells * cellWidth,
  );
}

export function terrainMesh(cells = 256) {
  const samples = cells + 1;
  // Wound to face up, since Jolt's triangles are one-sided.
  const quads = grid(cells, 1, cells, (c, _, r) => {
    const corner = r * samples + c;
    return [corner, corner + samples, corner + 1, corner + 1, corner + samples, corner + samples + 1];
  });
  return triangleMesh(new Float32Array(verticesOf(samples).flat()), new Uint32Array(quads.flat()));
}

function propsOn(terrain) {
  const shapes = [cube(0.5), ball(0.25), capsule(0.25, 0.5), rock(0.25)];
  // The terrain under the props is at most 3 m high.
  const bodies = grid(25, 4, 20, (c, l, r, i) => ({
    shape: shapes[i % shapes.length],
    position: [centred(c, 25, 2), 4 + 2 * l, centred(r, 20, 2)],
  }));
  return { terrain: { shape: terrain, position: [0, 0, 0], isStatic: true }, bodies };
}

export const propsOnMesh = () => propsOn(terrainMesh());
export const propsOnHeightfield = () => propsOn(terrainField());
