// Concave props whose measurements are known.
import * as THREE from 'three';

const block = (size, position) => {
  const mesh = new THREE.Mesh(new THREE.BoxGeometry(...size));
  mesh.position.set(...position);
  return mesh;
};
const lathe = (profile) =>
  new THREE.LatheGeometry(
    profile.map((point) => new THREE.Vector2(...point)),
    32,
  );
const extrusion = (outline, depth) =>
  new THREE.ExtrudeGeometry(new THREE.Shape(outline.map((point) => new THREE.Vector2(...point))), {
    depth,
    bevelEnabled: false,
  });

/** A top from y = 0.7 to 0.8, and four legs from the ground that reach into it. */
export function table() {
  const legs = [-0.5, 0.5].flatMap((x) => [-0.3, 0.3].map((z) => block([0.1, 0.75, 0.1], [x, 0.375, z])));
  return new THREE.Group().add(block([1.2, 0.1, 0.8], [0, 0.75, 0]), ...legs);
}

/** Three unit cubes in one surface: two along x and one on top of the first. */
export const ell = () =>
  extrusion(
    [
      [0, 0],
      [2, 0],
      [2, 1],
      [1, 1],
      [1, 2],
      [0, 2],
    ],
    1,
  );

/** Five steps that rise by 0.2 and run by 0.3, along x. */
export const stairs = () =>
  extrusion(
    [
      ...[0, 1, 2, 3, 4].flatMap((i) => [
        [0.3 * i, 0.2 * i],
        [0.3 * i, 0.2 * i + 0.2],
      ]),
      [1.5, 1],
      [1.5, 0],
    ],
    1,
  );

/** 1 wide and 0.6 high, with walls and a floor 0.05 thick. */
export const pot = () =>
  lathe([
    [0, 0],
    [0.5, 0],
    [0.5, 0.6],
    [0.45, 0.6],
    [0.45, 0.05],
    [0, 0.05],
  ]);

/** The same outside, as one open sheet. */
export const can = () =>
  lathe([
    [0, 0],
    [0.5, 0],
    [0.5, 0.6],
  ]);

/** A closed flask with a neck a fifth as wide as it is. */
export const flask = () =>
  lathe([
    [0, 0],
    [0.5, 0],
    [0.5, 0.6],
    [0.13, 0.8],
    [0.13, 1],
    [0.1, 1],
    [0.1, 0.78],
    [0.47, 0.58],
    [0.47, 0.03],
    [0, 0.03],
  ]);

/** The lower half of a unit sphere, as one open sheet. */
export const bowl = () => new THREE.SphereGeometry(1, 32, 12, 0, 2 * Math.PI, Math.PI / 2, Math.PI / 2);
