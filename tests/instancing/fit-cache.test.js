// Objects that are alike share a fit, which must be the one that each would have had alone.
import * as THREE from 'three';
import { expect, test } from 'vitest';
import { cube, group } from './props.js';
import { openSpace, rayDown, solid } from './support.js';

const describeBody = (body) => [
  body.type,
  body.mass,
  body.userData,
  ...body.colliders.map((collider) => [collider.shape.kind, collider.friction, collider.groups, collider.getOffset()]),
];

test('an object gets the same body after one that is nearly alike as it does in a world of its own', async () => {
  const inside = (mesh) => Object.assign(mesh, { material: new THREE.MeshBasicMaterial({ side: THREE.BackSide }) });
  const cases = [
    [() => cube()],
    [() => cube(), { mass: 2, userData: 'heavy' }],
    [() => cube(), { friction: 0.1 }],
    [() => cube(), { groups: ['a'] }],
    [() => cube(), { groups: ['b'] }],
    [() => cube(), { shape: 'sphere' }],
    [() => cube(), { offset: [0, 1, 0] }],
    [() => cube(), { type: 'static' }],
    [() => inside(cube()), { type: 'static' }],
    [() => inside(cube())],
    [() => group(cube(1, [1, 0, 0]))],
    [() => group(cube(), cube(1, [2, 0, 0]))],
    [() => solid(new THREE.BoxGeometry().scale(2, 1, 1))],
  ];
  const [shared, alone] = [await openSpace(), []];
  for (const [make, options] of cases) alone.push(describeBody((await openSpace()).add(make(), options)));
  for (const [makeFirst, firstOptions] of cases) {
    for (const [i, [make, options]] of cases.entries()) {
      const bodies = [shared.add(makeFirst(), firstOptions), shared.add(make(), options)];
      expect(describeBody(bodies[1])).toEqual(alone[i]);
      for (const body of bodies) body.remove();
    }
  }
});

test('equal primitives share a shape, but a body and a geometry still change alone', async () => {
  const world = await openSpace();
  const meshes = [0, 5, 10].map((x) => cube(1, [x, 0, 0]));
  const [first, second] = meshes.slice(0, 2).map((mesh) => world.add(mesh, { friction: 0.3 }));
  expect(second.colliders[0].shape).toBe(first.colliders[0].shape);
  first.colliders[0].friction = 0.9;
  meshes[2].geometry.translate(0, 2, 0);
  world.add(meshes[2], { friction: 0.3 });
  expect(second.colliders[0].friction).toBeCloseTo(0.3);
  expect([0, 5, 10].map((x) => rayDown(world, x, 0).point.y)).toEqual([0.5, 0.5, 2.5].map((y) => expect.closeTo(y)));
});
