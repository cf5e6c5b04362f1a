// Real levels, which are kept beside the repository and not in it.
import { existsSync } from 'node:fs';
import { sphere } from '@engine/core';
import { Box3, Vector3 } from 'three';
import { times } from '../physics/support.js';

export const folder = new URL('../../../shared/data/scenery/', import.meta.url);
export const isAbsent = !existsSync(folder);
if (isAbsent) console.warn(`Skipping the laws in real levels, since there is no ${folder.pathname}`);

export const files = [
  'zdm2/zdm2.glb',
  'bridges/bridges.glb',
  'ecctrl-test-map/testMap.glb',
  'truck-town/town_model.gltf',
];
const scenery = { collidesWith: ['default'] };

/** The part of a level that is within 100 m of the origin. */
export const boundsOf = (scene) =>
  new Box3().setFromObject(scene).intersect(new Box3().setFromCenterAndSize(new Vector3(), new Vector3(200, 200, 200)));

/** A place a little above some surface of the level, with room for a prop of this size. */
export function freePlace(world, random, { min, max }, size) {
  for (;;) {
    const start = new Vector3(...['x', 'y', 'z'].map((axis) => random.between(min[axis], max[axis] + 1)));
    const hit = world.castRay(start, [0, -1, 0], scenery);
    const place = hit && new Vector3().copy(hit.point).setY(hit.point.y + size + random.between(0, 1));
    if (place && world.overlap(sphere(size), place, scenery).length === 0) return place;
  }
}

function isBlocked(world, from, to) {
  const maxDistance = from.distanceTo(to);
  return maxDistance > 0 && Boolean(world.castRay(from, to.clone().sub(from), { ...scenery, maxDistance }));
}

/** A path may bend round a corner within a step, so a centre has tunnelled only if no way with one bend is clear. */
export function hasTunnelled(world, random, from, to, reach) {
  if (!isBlocked(world, from, to)) return false;
  const bends = times(2000, () => random.direction().multiplyScalar(random.between(0, reach)).add(from));
  return bends.every((bend) => isBlocked(world, from, bend) || isBlocked(world, bend, to));
}
