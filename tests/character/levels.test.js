import { existsSync } from 'node:fs';
import { addScenery } from '@engine/bvh';
import { readGLTF } from '@engine/gltf/node';
import { createWorld } from '@engine/three';
import { Box3, MathUtils, Ray, Triangle, Vector3 } from 'three';
import { expect, onTestFinished, test } from 'vitest';
import { positionOf, run, seeded } from '../physics/support.js';
import { addPerson, highest, isGrounded, person, walk } from './support.js';

async function load(path, skip) {
  const url = new URL(`../../../shared/data/scenery/${path}`, import.meta.url);
  if (!existsSync(url)) skip(`${path} is not in ../shared/data`);
  const [world, { scene }] = await Promise.all([createWorld(), readGLTF(url)]);
  onTestFinished(() => world.dispose());
  addScenery(world, scene);
  return { world, scene };
}

/** Returns a function that lists the triangles within `reach` of a point, and some more. */
function triangleGrid(scene, reach) {
  const cells = new Map();
  const keyOf = (x, y, z) => (x * 1024 + y) * 1024 + z;
  scene.updateMatrixWorld();
  scene.traverse(({ isMesh, geometry, matrixWorld }) => {
    if (!isMesh) return;
    const { position } = geometry.toNonIndexed().applyMatrix4(matrixWorld).attributes;
    for (let i = 0; i < position.count; i += 3) {
      const triangle = new Triangle().setFromAttributeAndIndices(position, i, i + 1, i + 2);
      if (triangle.getArea() === 0) continue;
      const { min, max } = new Box3().setFromPoints([triangle.a, triangle.b, triangle.c]).expandByScalar(reach);
      min.floor();
      for (let x = min.x; x <= max.x; x++) {
        for (let y = min.y; y <= max.y; y++) {
          for (let z = min.z; z <= max.z; z++) {
            if (!cells.get(keyOf(x, y, z))?.push(triangle)) cells.set(keyOf(x, y, z), [triangle]);
          }
        }
      }
    }
  });
  return (point) => cells.get(keyOf(...point.clone().floor())) ?? [];
}

test('a character walks the slopes and stairs of the ecctrl test map', async ({ skip }) => {
  const { world, scene } = await load('ecctrl-test-map/testMap.glb', skip);
  const character = addPerson(world, [0, 0, -75]);
  function cross(from, velocity, seconds, top) {
    character.setPosition(from);
    walk(world, character, [0, 0, 0], 0.5);
    const path = walk(world, character, velocity, seconds);
    const end = new Vector3(...from).addScaledVector(new Vector3(...velocity), seconds);
    expect(path.at(-1).clone().sub(end).setY(0).length()).toBeLessThan(0.02);
    expect(highest(path)).toBeCloseTo(top, 2);
    expect(path.every(isGrounded)).toBe(true);
  }
  for (const [degrees, z] of [
    [10, -75],
    [20, -85],
    [30, -95],
    [45, -105],
  ]) {
    cross([19, 0, z], [4, 0, 0], 8, 10 * Math.tan(MathUtils.degToRad(degrees)));
  }
  const stairs = new Box3().setFromObject(scene.getObjectByName('CircleStair'));
  for (const speed of [0.5, 4]) cross([-11, 1, 0], [speed, 0, 0], 22 / speed, stairs.max.y);
});

test('ten minutes of random walking and jumping in zdm2 never pass through a triangle', async ({ skip }) => {
  const { world, scene } = await load('zdm2/zdm2.glb', skip);
  const trianglesNear = triangleGrid(scene, 0.6);
  const character = addPerson(world, [5.1, -3.6, 1.2]);
  const { between } = seeded(11);
  const [ray, point] = [new Ray(), new Vector3()];
  const visited = new Set();
  let [crossings, nearest, longestInAir, inAir] = [0, Infinity, 0, 0];
  let before = positionOf(character);

  run(world, 600, () => {
    const feet = positionOf(character);
    const travel = feet.distanceTo(before);
    for (const height of [person.radius, person.height / 2, person.height - person.radius]) {
      const center = feet.clone().setY(feet.y + height);
      ray.origin.copy(center);
      ray.direction.subVectors(before, feet).normalize();
      for (const triangle of trianglesNear(center)) {
        nearest = Math.min(nearest, triangle.closestPointToPoint(center, point).distanceTo(center));
        const hit = ray.intersectTriangle(triangle.a, triangle.b, triangle.c, false, point);
        if (hit && hit.distanceTo(center) <= travel) crossings++;
      }
    }
    before = feet;
    visited.add(`${feet.clone().round().toArray()}`);
    inAir = character.isGrounded ? 0 : inAir + 1;
    longestInAir = Math.max(longestInAir, inAir);
    if (between(0, 50) < 1) character.setVelocity([between(-7, 7), 0, between(-7, 7)]);
    if (between(0, 150) < 1) character.jump(between(2, 8));
  });
  expect(crossings).toBe(0);
  expect(nearest).toBeGreaterThan(person.radius - 1e-3);
  expect(longestInAir).toBeLessThan(4 * 60);
  expect(visited.size).toBeGreaterThan(500);
});
