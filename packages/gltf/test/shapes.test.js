import { box, sphere } from '@engine/core';
import {
  BoxGeometry,
  CapsuleGeometry,
  ConeGeometry,
  IcosahedronGeometry,
  PlaneGeometry,
  SphereGeometry,
  Vector3,
} from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { describe, expect, test } from 'vitest';
import {
  ball,
  boxOf,
  compareRays,
  drawnHit,
  expectNear,
  floor,
  heightAt,
  listed,
  play,
  positionOf,
  run,
  seeded,
  shapeOf,
  times,
  turned,
  unitBox,
} from './support.js';

const alone = (shape, node) => play([{ name: 'It', collider: { shape }, ...node }]);
const widthAt = (world, y) => world.castRay([50, y, 0], [-1, 0, 0]).point.x;
/** Two posts on a bar: 3 m wide and 2 m high, with a gap of 1 m that is 1 m deep. */
const trough = mergeGeometries([
  new BoxGeometry(3, 1, 1).translate(0, 0.5, 0),
  ...[-1, 1].map((x) => new BoxGeometry(1, 1, 1).translate(x, 1.5, 0)),
]);

describe('implicit shapes', () => {
  test.each([
    [ball, 'sphere', 0.5, 0.5],
    [unitBox, 'box', 0.5, 0.5],
    [{ type: 'box' }, 'box', 0.5, 0.5],
    [shapeOf('capsule'), 'capsule', 0.5, 0.25],
    [shapeOf('cylinder'), 'cylinder', 0.25, 0.25],
    [shapeOf('sphere', { radius: 2 }), 'sphere', 2, 2],
    [boxOf(2, 3, 4), 'box', 1.5, 1],
    [shapeOf('capsule', { height: 2, radiusBottom: 1, radiusTop: 1 }), 'capsule', 2, 1],
    [shapeOf('cylinder', { height: 2, radiusBottom: 1, radiusTop: 0 }), 'cone', 1, 0.5],
    [shapeOf('capsule', { height: 1, radiusBottom: 0.5, radiusTop: 2 }), 'sphere', 2.5, Math.sqrt(3.75)],
  ])('%j is an exact %s', async (shape, kind, top, width) => {
    const { world, named, approximations } = await alone(shape);
    expect(named.It.colliders.map(({ shape }) => shape.kind)).toEqual([kind]);
    expect(heightAt(world, 1e-5, 0)).toBeCloseTo(top, 3);
    expect(widthAt(world, 0)).toBeCloseTo(width, 3);
    expect(approximations).toEqual([]);
  });

  test.each([
    [0, 1, 0.001],
    [1, 0.4, 0.0013],
    [0.4, 1, 0.0013],
  ])(
    'a cylinder tapers from %d to %d, and a negative scale does not flip it',
    async (radiusBottom, radiusTop, error) => {
      const shape = shapeOf('cylinder', { height: 2, radiusBottom, radiusTop });
      const { world, approximations } = await alone(shape, { scale: [1, -1, 1], rotation: turned([0, 1, 0], 0.3) });
      for (const y of [-0.9, 0, 0.9]) {
        expect(Math.abs(widthAt(world, y) - (radiusBottom + ((radiusTop - radiusBottom) * (y + 1)) / 2))).toBeLessThan(
          error,
        );
      }
      expect(approximations).toEqual(radiusBottom === 0 ? [] : [listed('It', /tapered cylinder/)]);
    },
  );

  test.each([
    [1, 0.3],
    [0, 1],
    [0.2, 2.1],
  ])('a capsule from radius %d to %d is the hull of its two balls', async (radiusBottom, radiusTop) => {
    const { world, approximations } = await alone(shapeOf('capsule', { height: 2, radiusBottom, radiusTop }));
    const random = seeded(1);
    for (const direction of times(200, random.direction)) {
      const point = new Vector3().copy(world.castRay(direction.clone().setLength(9), direction.clone().negate()).point);
      const gapTo = (t) =>
        point.distanceTo({ x: 0, y: 2 * t - 1, z: 0 }) - (radiusBottom + t * (radiusTop - radiusBottom));
      const gap = Math.min(...times(201, (i) => gapTo(i / 200)));
      expect(gap).toBeLessThan(0.001);
      expect(gap).toBeGreaterThan(-0.025 * Math.max(radiusBottom, radiusTop));
    }
    expect(approximations).toEqual([listed('It', /tapered capsule/)]);
  });

  test('a shape is where its mesh is drawn, under any scales, turns and mirrors', async () => {
    const random = seeded(7);
    const scale = () => times(3, () => random.between(0.5, 2) * Math.sign(random.between(-1, 2)));
    const place = () => ({ translation: random.direction().toArray(), rotation: random.rotation().toArray() });
    const mesh = new BoxGeometry(1, 2, 3);
    const wedge = new ConeGeometry(1, 2, 3);
    for (let trial = 0; trial < 24; trial++) {
      const part = [
        { mesh, collider: { shape: boxOf(1, 2, 3) } },
        { mesh: wedge, collider: { node: 'Part', convexHull: true } },
        { mesh: wedge, collider: { node: 'Part' } },
      ][trial % 3];
      const isSquare = trial % 2 === 0;
      const child = { name: 'Part', ...place(), scale: scale(), ...part };
      const body = {
        ...place(),
        scale: isSquare ? [2, -2, 2] : scale(),
        motion: { isKinematic: true },
        children: [child],
      };
      const { world, gltf, approximations } = await play([
        { ...place(), scale: trial < 12 ? [1, 1, 1] : scale(), children: [body] },
      ]);
      const centre = gltf.scene.getObjectByName('Part').getWorldPosition(new Vector3());
      const rays = times(20, random.direction).map((direction) => ({
        origin: centre.clone().addScaledVector(direction, -30),
        direction,
      }));
      gltf.scene.getObjectByName('Part').material.side = 2;
      expect(compareRays(world, gltf.scene, rays)).toHaveLength(20);
      expect(approximations).toEqual([]);
    }
  });

  test.each([
    ['turned inside a stretched body, that its own scale makes round again', [0.5, 1, 1], Math.PI / 2, 1e-3, []],
    ['sheared', [1, 1, 1], 0.6, 0.06, [listed('Part', /distorted capsule/)]],
  ])('a capsule that is %s', async (_, scale, angle, error, expected) => {
    const part = {
      name: 'Part',
      mesh: new CapsuleGeometry(0.25, 0.5, 24, 64),
      rotation: turned([0, 0, 1], angle),
      scale,
    };
    const { world, gltf, approximations } = await play([
      { scale: [1, 2, 1], motion: {}, children: [{ ...part, collider: { shape: shapeOf('capsule') } }] },
    ]);
    gltf.scene.updateMatrixWorld();
    for (const direction of times(20, seeded(3).direction)) {
      const origin = direction.clone().multiplyScalar(-5);
      const drawn = drawnHit(gltf.scene, origin, direction);
      expect(Math.abs(world.castRay(origin, direction).distance - drawn.distance)).toBeLessThan(error);
    }
    expect(approximations).toEqual(expected);
  });
});

describe('planes', () => {
  test.each([
    [{}, 5000, true, []],
    [{ doubleSided: true }, 5000, true, [listed('It', /box 2 mm thick, which ends after 20 km/)]],
    [{ sizeX: 4 }, 1.9, true, [listed('It', /ends after/)]],
    [{ sizeX: 4 }, 3, false, [listed('It', /ends after/)]],
    [{ sizeX: 4, sizeZ: 4, doubleSided: true }, 1.9, true, []],
    [{ sizeX: 4, sizeZ: 4 }, 3, false, [listed('It', /from behind/)]],
  ])('%j under a ball at x = %d holds it: %s', async (parameters, x, holds, expected) => {
    const { world, approximations } = await alone(shapeOf('plane', parameters), { translation: [0, 1, 0] });
    const probe = world.addBody({ shape: sphere(0.25), position: [x, 6, 0] });
    run(world, 2);
    expect(Math.abs(positionOf(probe).y - 1.25) < 0.01).toBe(holds);
    expect(approximations).toEqual(expected);
  });

  test.each([{ doubleSided: true }, { sizeX: 4, sizeZ: 4, doubleSided: true }])(
    '%j blocks from below',
    async (plane) => {
      const { world } = await alone(shapeOf('plane', plane));
      const probe = world.addBody({ shape: sphere(0.25), position: [0, -3, 0], gravityScale: -1 });
      run(world, 2);
      expectNear(positionOf(probe), [0, -0.25, 0]);
    },
  );

  test('one that is sheared keeps its slope, and one with no height still holds', async () => {
    const collider = { shape: shapeOf('plane') };
    const slope = await play([
      { scale: [2, 1, 1], children: [{ rotation: turned([0, 0, 1], Math.PI / 4), collider }] },
    ]);
    expect(heightAt(slope.world, 6, 1)).toBeCloseTo(3, 3);
    const flat = await alone(collider.shape, { translation: [0, 2, 0], scale: [5, 0, 5] });
    expect(heightAt(flat.world, 6, 1)).toBeCloseTo(2, 3);
  });

  test('one on a dynamic body is a thin box', async () => {
    const collider = { shape: shapeOf('plane', { sizeX: 1, sizeZ: 1 }) };
    const { world, named, approximations } = await play([
      floor(),
      { name: 'Card', translation: [0, 1, 0], motion: {}, collider },
    ]);
    run(world, 2);
    expectNear(positionOf(named.Card), [0, 0, 0]);
    expect(approximations).toEqual([listed('Card', /box 2 mm thick\./)]);
  });
});

describe('meshes', () => {
  test.each([
    [false, 'triangleMesh', 1],
    [true, 'convexHull', 2],
  ])('convexHull: %s takes its geometry from a node outside the scene', async (convexHull, kind, middle) => {
    const outside = [{ name: 'Source', mesh: trough, translation: [9, 9, 9], rotation: [1, 0, 0, 0] }];
    const nodes = [0, 10].map((x) => ({ translation: [x, 0, 0], collider: { node: 'Source', convexHull } }));
    const { world, bodies, approximations } = await play(nodes, { outside });
    const [first, second] = bodies.map(({ colliders }) => colliders[0].shape);
    expect(first.kind).toBe(kind);
    expect(second).toBe(first);
    expect(heightAt(world, 10, 0.1)).toBeCloseTo(middle, 4);
    expect(heightAt(world, 11, 0.1)).toBeCloseTo(2, 4);
    expect(approximations).toEqual([]);
  });

  test('geometry has every primitive and every descendant, but for other bodies', async () => {
    const mesh = new BoxGeometry();
    const children = [
      { mesh, translation: [4, 1, 0], children: [{ mesh, translation: [2, 1, 0] }] },
      { mesh, translation: [8, 0, 0], motion: {} },
    ];
    const { world } = await play([
      {
        name: 'It',
        mesh: [mesh, mesh.clone().translate(2, 0, 0)],
        translation: [0, 1, 0],
        collider: { node: 'It' },
        children,
      },
    ]);
    const heights = [0, 2, 4, 6, 8].map((x) => heightAt(world, x, 0.1)?.toFixed(3));
    expect(heights).toEqual(['1.500', '1.500', '2.500', '3.500', undefined]);
  });

  test('a mesh on a dynamic body becomes convex parts, which keep its hollow', async () => {
    const { world, named, approximations } = await play([
      floor(),
      { name: 'Trough', mesh: trough, translation: [0, 1, 0], motion: {}, collider: { node: 'Trough' } },
    ]);
    const probe = world.addBody({ shape: box(0.5, 0.5, 0.5), position: [0, 4, 0] });
    run(world, 3);
    expectNear(positionOf(named.Trough), [0, 0, 0], 0.05);
    expectNear(positionOf(probe), [0, 1.25, 0], 0.05);
    expect(named.Trough.colliders[0].shape.kind).toBe('convexParts');
    expect(approximations).toEqual([listed('Trough', /convex parts/)]);
  });

  test.each([
    [new IcosahedronGeometry(1, 3), []],
    [new SphereGeometry(1, 32, 16), [listed('It', /at most 255 corners/)]],
  ])('a hull is listed only if it may have lost corners', async (mesh, expected) => {
    const { approximations } = await play([{ name: 'It', mesh, collider: { node: 'It', convexHull: true } }]);
    expect(approximations).toEqual(expected);
  });

  test('the hull of a flat floor, which Blender gives a plane by default, is where the floor is', async () => {
    const mesh = new PlaneGeometry(2, 2).rotateX(-Math.PI / 2);
    const { world } = await play([
      { name: 'It', mesh, scale: [25, 25, 25], collider: { node: 'It', convexHull: true } },
    ]);
    const probe = world.addBody({ shape: sphere(0.1), position: [20, 5, 3] });
    run(world, 2);
    expectNear(positionOf(probe), [20, 0.1, 3], 0.005);
  });

  test.each([
    ['tilted in its own space', 0.5, undefined],
    ['on a dynamic body', 0, { gravityFactor: 0 }],
  ])('so is one that is %s', async (_, tilt, motion) => {
    const mesh = new PlaneGeometry(2, 2).rotateX(tilt - Math.PI / 2);
    const { world } = await play([
      { name: 'It', mesh, scale: [25, 25, 25], motion, collider: { node: 'It', convexHull: true } },
    ]);
    expect(Math.abs(heightAt(world, 20, 0))).toBeLessThan(0.002);
  });

  test('a morphed mesh collides as it is posed', async () => {
    const mesh = new BoxGeometry();
    const edit = ({ meshes, nodes }) => {
      meshes[0].primitives[0].targets = [meshes[0].primitives[0].attributes];
      nodes[0].weights = [1];
    };
    const { world, approximations } = await play([{ name: 'It', mesh, collider: { node: 'It' } }], { edit });
    expect(heightAt(world, 0.1, 0.2)).toBeCloseTo(1, 4);
    expect(approximations).toEqual([listed('It', /as it is posed now/)]);
  });

  test('an earlier draft, in which a collider names its shape itself, is read too', async () => {
    const edit = ({ nodes, extensions }) => {
      extensions.KHR_collision_shapes = { shapes: [boxOf(1, 3, 1), shapeOf('convex', { mesh: 0 })] };
      nodes[0].extensions = { KHR_physics_rigid_bodies: { collider: { shape: 1 }, trigger: { shape: 0 } } };
    };
    const { world } = await play([{ mesh: trough, scale: [1, 0.5, 1] }], { edit });
    expect(heightAt(world, 0, 0.1)).toBeCloseTo(1, 4);
    expect(world.castRay([0, -5, 0], [0, 1, 0], { includeSensors: true }).point.y).toBeCloseTo(-0.75, 4);
  });

  test('what cannot be built is listed', async () => {
    const { bodies, approximations } = await play([
      { name: 'Line', mesh: new PlaneGeometry(1, 0), collider: { node: 'Line' } },
      { name: 'Ring', collider: { shape: { type: 'torus', extensions: { EXT_torus: {} } } } },
      { extensions: { MSFT_rigid_bodies: {} } },
    ]);
    expect(bodies.flatMap(({ colliders }) => colliders)).toEqual([]);
    expect(approximations).toEqual([
      listed('Line', /area/),
      listed('Ring', /'torus'/),
      listed('nodes[2]', /MSFT_rigid_bodies/),
    ]);
  });
});
