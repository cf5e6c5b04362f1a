import { box, capsule, cone, convexHull, cylinder, sphere } from '@engine/core';
import { createWorld } from '@engine/three';
import { DoubleSide, IcosahedronGeometry, Mesh, MeshBasicMaterial, PlaneGeometry, Raycaster } from 'three';
import { expect, onTestFinished } from 'vitest';

export * from '../physics/support.js';

export const down = [0, -1, 0];
/** For props that meet the scenery and not each other. */
export const alone = { groups: ['prop'], collidesWith: ['default'] };
const twoSided = new MeshBasicMaterial({ side: DoubleSide });

/** A world that ends with the test. */
export async function sceneWorld(options) {
  const world = await createWorld(options);
  onTestFinished(() => world.dispose());
  return world;
}

export function meshOf(geometry, { position = [0, 0, 0], name = '' } = {}) {
  const mesh = new Mesh(geometry, twoSided);
  mesh.position.fromArray(position);
  mesh.name = name;
  return mesh;
}

/** A level sheet of `columns` by `rows` cells, at `height(x, z)`. */
export function sheet(width, depth, columns = 1, rows = 1, height = () => 0) {
  const geometry = new PlaneGeometry(width, depth, columns, rows).rotateX(-Math.PI / 2);
  const { position } = geometry.attributes;
  for (let i = 0; i < position.count; i++) position.setY(i, height(position.getX(i), position.getZ(i)));
  return geometry;
}

export const hills = (x, z) => Math.sin(0.7 * x) * Math.cos(0.5 * z) + 0.05 * x;

/** One of each kind of solid, about `size` across. */
export const propShapes = (size) => ({
  box: box(size, size, size),
  sphere: sphere(size / 2),
  capsule: capsule(size / 4, size / 2),
  cylinder: cylinder(size / 2, size),
  cone: cone(size / 2, size),
  rock: convexHull(new IcosahedronGeometry(size / 2, 1).attributes.position.array),
});

/** The first of three.js's hits on meshes. */
export function drawnHit(root, origin, direction) {
  return new Raycaster(origin, direction).intersectObject(root).find(({ object }) => object.isMesh);
}

/** Holds each ray to three.js's Raycaster within a millimetre. Returns both hits of those that hit. */
export function compareRays(world, root, rays) {
  root.updateMatrixWorld(true);
  return rays.flatMap(({ origin, direction }) => {
    const drawn = drawnHit(root, origin, direction);
    const hit = world.castRay(origin, direction);
    expect(hit === null, `from ${origin.toArray()} along ${direction.toArray()}`).toBe(drawn === undefined);
    if (!hit) return [];
    expect(Math.abs(hit.distance - drawn.distance)).toBeLessThan(0.001);
    return [{ hit, drawn }];
  });
}
