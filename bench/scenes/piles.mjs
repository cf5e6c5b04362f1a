// Scenes of single bodies on level ground, or in empty space.

import {
  ball,
  box,
  centred,
  cube,
  cylinder,
  grid,
  ground,
  hull,
  randomDirection,
  rock,
  seededRandom,
  times,
} from './parts.mjs';

const onGround = (bodies) => ({ bodies: [ground(), ...bodies] });

export function pyramid() {
  const shape = cube(1);
  const base = 14;
  const layers = times(base, (layer) => {
    const side = base - layer;
    return grid(side, 1, side, (c, _, r) => ({
      shape,
      position: [centred(c, side, 1), 0.5 + layer, centred(r, side, 1)],
    }));
  });
  return onGround(layers.flat());
}

function looseLayers(layers, shapeAt) {
  const random = seededRandom(1);
  const jittered = (i) => centred(i, 10, 1.3) + 0.2 * (random() - 0.5);
  return grid(10, layers, 10, (c, l, r, i) => ({
    shape: shapeAt(i),
    position: [jittered(c), 1 + 1.4 * l, jittered(r)],
  }));
}

export function mixedPile() {
  const shapes = [cube(1), ball(0.5), cylinder(0.5, 1), rock(0.5)];
  return onGround(looseLayers(4, (i) => shapes[i % shapes.length]));
}

/** 600 hulls, no two alike: 12 to 40 random points on a random ellipsoid up to 1.1 m across. */
export function uniqueHulls() {
  const random = seededRandom(2);
  const randomHull = () => {
    const radii = times(3, () => 0.35 + 0.2 * random());
    const corner = () => randomDirection(random).map((x, axis) => x * radii[axis]);
    return hull(times(12 + Math.floor(29 * random()), corner));
  };
  return onGround(looseLayers(6, randomHull));
}

/** 600 mixed props in a pen 14 m across, through which a paddle turns once in six seconds. */
export function stirredPile() {
  const shapes = [cube(1), ball(0.5), cylinder(0.5, 1), rock(0.5)];
  const props = looseLayers(6, (i) => shapes[i % shapes.length]);
  for (const { position } of props) position[1] += 1;
  const fences = [-7.5, 7.5].flatMap((at) => [
    { shape: box([1, 12, 16]), position: [at, 6, 0], isStatic: true },
    { shape: box([16, 12, 1]), position: [0, 6, at], isStatic: true },
  ]);
  const paddle = { shape: box([10, 1, 0.5]), position: [0, 0.55, 0], angularVelocity: [0, 1, 0], isKinematic: true };
  return onGround([...fences, paddle, ...props]);
}

/** Each step drops four props, at places that are clear again by their next turn, and removes the oldest past 800. */
export function churn() {
  const random = seededRandom(3);
  const shapes = [cube(0.5), ball(0.25), rock(0.25)];
  const arrival = (i) => {
    // 37 and 100 are coprime, so this scatters arrivals over all 100 places before it repeats one.
    const place = (37 * i) % 100;
    const jittered = (cell) => centred(cell, 10, 0.8) + 0.2 * (random() - 0.5);
    return {
      shape: shapes[i % shapes.length],
      position: [jittered(place % 10), 4, jittered(Math.floor(place / 10))],
    };
  };
  return { bodies: [ground()], churn: { arrivals: times(2000, arrival), perStep: 4, population: 800 } };
}

export function smash() {
  const shape = cube(0.5);
  const block = grid(20, 10, 25, (c, l, r) => ({
    shape,
    position: [0.55 * c, centred(l, 10, 0.55), centred(r, 25, 0.55)],
  }));
  return { bodies: [...block, { shape: cube(4), position: [-6, 0, 0], velocity: [40, 0, 0] }] };
}

export function boxes() {
  const shape = cube(1, { density: 10 });
  return onGround(
    grid(5, 5, 5, (c, l, r) => ({ shape, position: [1.2 * c + 0.3 * l, 1 + 1.3 * l, 1.2 * r - 0.2 * l] })),
  );
}

export function spheres() {
  const shape = ball(0.5);
  return onGround(grid(20, 1, 20, (c, _, r) => ({ shape, position: [centred(c, 20, 3), 0.5, centred(r, 20, 3)] })));
}

export function rocks() {
  const shape = rock(0.5);
  return onGround(grid(4, 4, 4, (c, l, r) => ({ shape, position: [1.1 * c + 0.3 * l, 1 + 1.2 * l, 1.1 * r] })));
}

export function walls() {
  // Each body's x axis runs along the ring.
  const ring = (count, radius, y, make) =>
    times(count, (i) => {
      const angle = (2 * Math.PI * i) / count;
      return {
        position: [radius * Math.sin(angle), y, radius * Math.cos(angle)],
        quaternion: [0, Math.sin(angle / 2), 0, Math.cos(angle / 2)],
        ...make(angle),
      };
    });
  const wall = { shape: box([4, 2, 1]), isStatic: true };
  const shape = cube(1);
  const slider = (angle) => ({ shape, velocity: [8 * Math.cos(angle), 0, -8 * Math.sin(angle)] });
  const rings = [600, 630].flatMap((radius) => ring(930, radius, 1, () => wall));
  return { bodies: [ground(1400), ...rings, ...ring(8, 615, 0.5, slider)] };
}
