// Props dropped into a rippled bowl.

import {
  ball,
  capsule,
  centred,
  cube,
  grid,
  heightfield,
  randomDirection,
  rock,
  seededRandom,
  times,
  triangleMesh,
} from './parts.mjs';

const cellWidth = 0.5;

export const terrainHeight = (x, z) => (x * x + z * z) / 400 + 0.6 * Math.sin(0.35 * x) * Math.cos(0.27 * z);

function verticesOf(samples, spacing = cellWidth, heightAt = terrainHeight) {
  return grid(samples, 1, samples, (c, _, r) => {
    const x = centred(c, samples, spacing);
    const z = centred(r, samples, spacing);
    return [x, heightAt(x, z), z];
  });
}

export function terrainField(cells = 256) {
  return heightfield(
    Float32Array.from(verticesOf(cells + 1), ([, y]) => y),
    cells + 1,
    cells * cellWidth,
  );
}

export function terrainMesh(cells = 256, spacing = cellWidth, heightAt = terrainHeight) {
  const samples = cells + 1;
  // Wound to face up, since Jolt's triangles are one-sided.
  const quads = grid(cells, 1, cells, (c, _, r) => {
    const corner = r * samples + c;
    return [corner, corner + samples, corner + 1, corner + 1, corner + samples, corner + samples + 1];
  });
  return triangleMesh(new Float32Array(verticesOf(samples, spacing, heightAt).flat()), new Uint32Array(quads.flat()));
}

/** From 1 to 10 m over the terrain, and in every direction but upward. */
export function raysOverTerrain(rayCount) {
  const random = seededRandom(7);
  const lines = times(rayCount, () => {
    const [x, z] = times(2, () => 120 * (random() - 0.5));
    const [dx, dy, dz] = randomDirection(random);
    return [x, terrainHeight(x, z) + 1 + 9 * random(), z, dx, -Math.abs(dy), dz];
  });
  return { lines: new Float32Array(lines.flat()), reach: 200 };
}

export function propsOn(terrain) {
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
