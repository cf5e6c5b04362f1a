// Worlds that between them have everything that can be saved. Each takes a world of any kind, in any units.
import { heightfield, setHeights, triangleMesh } from '@engine/bvh';
import { box, capsule, cone, convexHull, cylinder, plane, sphere } from '@engine/core';
import { partsShape } from '@engine/core/internal';
import { addCloth, addFluid, addRope } from '@engine/particles';

const corners = (x) => Float32Array.of(x, 0, 0, x + 0.4, 0, 0, x, 0.4, 0, x, 0, 0.4, x + 0.3, 0.3, 0.3);

/** Returns a function that scales a vector in metres to a world's units. */
const inUnits = (u) => (x, y, z) => [x * u, y * u, z * u];

export function addScenery(world, u = 1) {
  const v = inUnits(u);
  world.addBody({ shape: plane(), userData: 'floor' });
  const [positions, indices] = [[-2, 0.1, -2, 2, 0.1, -2, 2, 1, 2, -2, 1, 2].map((x) => x * u), [0, 2, 1, 0, 3, 2]];
  const surfaces = [{ friction: 0.05, userData: { name: 'ice' } }, { restitution: 0.5 }];
  const ramp = triangleMesh({ positions, indices, surfaceIndices: [0, 1] });
  world.addBody({ type: 'static', shape: ramp, position: v(10, 0, 0), surfaces });
  const heights = Array.from({ length: 81 }, (_, i) => (0.5 + 0.04 * ((i * 7) % 5)) * u);
  const holes = Array.from({ length: 64 }, (_, i) => i === 3);
  const surfaceIndices = Array.from({ length: 64 }, (_, i) => i % 2);
  const terrain = heightfield({ heights, columns: 9, rows: 9, width: 8 * u, depth: 8 * u, holes, surfaceIndices });
  const hill = world.addBody({ type: 'static', shape: terrain, position: v(-10, 0, 0), surfaces });
  setHeights(hill.colliders[0], {
    column: 3,
    row: 3,
    columns: 2,
    rows: 2,
    heights: [1, 1.1, 1.2, 0.9].map((x) => x * u),
  });
  world.addBody({ type: 'static', shape: box(4 * u, u, u), position: v(0, 0, 8), surfaceVelocity: v(1, 0, 0) });
  world.addBody({ type: 'static', shape: box(2 * u, 0.1 * u, 2 * u), position: v(0, 1, 12), oneWay: [0, 1, 0] });
  world.addBody({
    type: 'static',
    shape: box(4 * u, 3 * u, 4 * u),
    position: v(0, 1.5, -10),
    water: { flow: v(0.2, 0, 0) },
  });
  world.addBody({ type: 'static', shape: sphere(u), position: v(1, 1, 1), sensor: true, groups: ['trigger'] });
  world.addBody({ type: 'kinematic', shape: box(u, u, u), position: v(3, 0.5, 3), angularVelocity: [0, 1, 0] });
}

export function addProps(world, u = 1) {
  const v = inUnits(u);
  const scaled = (points) => points.map((x) => x * u);
  const shapes = [
    ...[box(0.5 * u, 0.4 * u, 0.6 * u), sphere(0.3 * u), capsule(0.2 * u, 0.4 * u), cylinder(0.3 * u, 0.4 * u)],
    ...[cone(0.3 * u, 0.5 * u), convexHull(scaled(corners(0)))],
    partsShape([0, 0.35].map((x) => ({ points: scaled(corners(x)), relativeDensity: 1 - x }))),
  ];
  const places = [
    [0, 0],
    [10, 0],
    [-10, 0],
    [0, 8],
    [0, 12],
    [0, -10],
  ];
  const props = places.flatMap(([x, z], place) =>
    shapes.slice(0, place === 0 ? 7 : 4).map((_, i) =>
      world.addBody({
        shape: shapes[(i + 2 * place) % shapes.length],
        position: v(x + 0.05 * i, 1.6 + 0.7 * i, z),
        density: 400 / u ** 3,
        userData: { place, tags: ['prop', i], note: null },
      }),
    ),
  );
  const colliders = Array.from({ length: 12 }, (_, i) => ({ shape: shapes[i % 2], offset: v(0.3 * i, 0, 0) }));
  world.addBody({ colliders, position: v(4, 1, -3), scale: [1, -1.5, 1], mass: 30, centerOfMass: v(1, 0, 0) });
  world.addBody({ shape: shapes[0], position: v(-4, 0.2, 4), asleep: true, lockRotation: 'xz', linearDamping: 0.3 });
  world.addBody({ shape: shapes[1], position: v(-4, 3, -4), enabled: false, bullet: true });
  world.addBody({ shape: shapes[1], position: v(1, 1, 1), ignores: ['trigger'], collidesWith: ['default', 'other'] });
  world.addBody({ shape: shapes[1], position: v(-5, 1, 6) }).setGravity(v(0, 0.5, 0));
  world.setCollisionEnabled(props[0], props[1], false);
  props[2].addCollider({ shape: shapes[1], offset: v(0, 0.3, 0), friction: 0.9 });
  props[3].colliders[0].restitution = 0.4;
  // These leave gaps among the indices.
  for (const prop of [props[8], props[5]]) prop.remove();
}

export function addJoints(world, u = 1) {
  const v = inUnits(u);
  const kinds = [
    { type: 'ball', swingLimit: 1, drive: { target: [0, 0.1, 0, 1], spring: { hertz: 1 } } },
    { type: 'hinge', axis: [0, 0, 1], motor: { speed: 9, maxForce: 900 * u * u }, collideConnected: true },
    { type: 'slider', axis: [0, 1, 0], limits: [-0.1 * u, 0.1 * u] },
    { type: 'weld', breakForce: Infinity, userData: 'seam' },
    { type: 'distance', baseAnchor: v(21.5, 5, 0), maxLength: u, spring: { hertz: 2 } },
    { type: 'wheel', axis: [0, 0, 1], suspensionAxis: [0, 1, 0], spring: { hertz: 3 }, steering: 0.2 },
    { type: 'generic', x: 'free', rotationY: { limits: [-0.2, 0.3] } },
  ];
  let base;
  for (const [i, options] of kinds.entries()) {
    const body = world.addBody({ shape: box(0.3 * u, 0.3 * u, 0.3 * u), position: v(20 + 0.5 * i, 5, 0) });
    if (i === 2) world.addJoint({ type: 'ball', body, anchor: v(20, 5, 0) }).remove();
    world.addJoint({ ...options, body, base, anchor: v(19.75 + 0.5 * i, 5, 0) });
    base = body;
  }
  const held = world.addBody({ shape: sphere(0.2 * u), position: v(25, 2, 5) });
  world.addJoint({ type: 'drag', body: held, anchor: v(25, 2, 5) }).setTarget(v(25, 3, 5), [0, 1, 0, 1]);
}

export function addActors(world, u = 1) {
  const v = inUnits(u);
  const walker = world.addCharacter({ radius: 0.3 * u, height: 1.8 * u, position: v(-3, 0, 0), userData: 'walker' });
  walker.setVelocity(v(1.5, 0, 0));
  world.addCharacter({ radius: 0.3 * u, height: 1.8 * u, position: v(0, 0, 20), grip: 2 }).height = 1.2 * u;
  const body = world.addBody({ shape: box(1.8 * u, 0.5 * u, 4 * u), position: v(-20, 0.8, 0), mass: 1200 });
  const wheels = [-1, 1].flatMap((x) => [-1.4, 1.4].map((z) => ({ position: v(-20 + x, 0.35, z), radius: 0.35 * u })));
  Object.assign(world.addVehicle({ body, wheels, suspension: { hertz: 1.7 } }), { throttle: 0.8, steering: 0.1 });
}

export function addParticles(world, u = 1) {
  const v = inUnits(u);
  const [positions, indices] = [[], []];
  for (let i = 0; i < 25; i++) {
    positions.push(...v(30 + 0.2 * (i % 5), 1, 0.2 * Math.floor(i / 5)));
    if (i % 5 < 4 && i < 20) indices.push(i, i + 5, i + 1, i + 1, i + 5, i + 6);
  }
  const gone = addFluid(world, { spacing: u });
  addCloth(world, { positions, indices }, { pinned: [0, 4], wind: v(0, 0, 1), selfCollision: true }).unpin(4);
  const rope = addRope(
    world,
    [0, 1, 2, 3, 4].flatMap((i) => v(33 + 0.2 * i, 2, 0)),
    { pinned: [0] },
  );
  rope.pin(4, world.addBody({ shape: sphere(0.1 * u), position: v(33.8, 1.9, 0), mass: 0.1 }));
  addFluid(world, { spacing: 0.1 * u, material: 'jelly', plasticity: 1 }).fill({
    min: v(36, 0, 0),
    max: v(36.3, 0.3, 0.3),
  });
  addFluid(world, { spacing: 0.1 * u, ignores: ['trigger'] }).fill({ min: v(38, 0, 0), max: v(38.3, 0.3, 0.3) });
  gone.remove();
}

export function addEverything(world, u = 1) {
  for (const add of [addScenery, addProps, addJoints, addActors, addParticles]) add(world, u);
  return world;
}
