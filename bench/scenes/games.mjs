// What games are made of: masonry, chains, furniture and the pieces of a board game.

import { Quaternion, Vector3 } from 'three';
import { jointAt } from './joints.mjs';
import {
  ball,
  box,
  capsule,
  centred,
  compound,
  cube,
  cylinder,
  grid,
  ground,
  hull,
  randomDirection,
  seededRandom,
  times,
} from './parts.mjs';
import { terrainMesh } from './terrain.mjs';

const turnAbout = (axis, angle) => new Quaternion().setFromAxisAngle(new Vector3(...axis), angle).toArray();
const randomTurn = (random) => turnAbout(randomDirection(random), 2 * Math.PI * random());

/** Four walls around a square that is `width` across, standing on the height `floor`. */
function fence(width, height, thickness, floor = 0) {
  const [y, length] = [floor + height / 2, width + 2 * thickness];
  return [-0.5, 0.5].flatMap((side) => [
    { shape: box([thickness, height, length]), position: [side * (width + thickness), y, 0], isStatic: true },
    { shape: box([length, height, thickness]), position: [0, y, side * (width + thickness)], isStatic: true },
  ]);
}

/** A wall in running bond, 16 m long and 16 courses high, which takes a cannonball every half second. */
export function brickWall() {
  const [length, height, depth, columns, courses] = [0.4, 0.2, 0.25, 40, 16];
  const [whole, half] = [length, length / 2].map((side) => box([side - 0.002, height, depth], { density: 1800 }));
  const course = (layer) => {
    const brick = (shape, x) => ({ shape, position: [x, (layer + 0.5) * height, 0] });
    const count = columns - (layer % 2);
    const ends = layer % 2 ? [-1, 1].map((side) => brick(half, side * (columns / 2 - 0.25) * length)) : [];
    return [...times(count, (i) => brick(whole, centred(i, count, length))), ...ends];
  };
  const random = seededRandom(11);
  const cannonball = ball(0.25, { density: 7800 });
  const shot = (i) => ({
    shape: cannonball,
    position: [centred((3 * i) % 8, 8, 1.9), 0.8 + 1.5 * random(), 4],
    velocity: [0, 1, -25],
  });
  return { bodies: [ground(400), ...times(courses, course).flat()], shots: { bodies: times(8, shot), interval: 30 } };
}

/** Forty chains of 20 links, in layers that lie across each other, fall onto the terrain. */
export function chainsOnMesh() {
  const [links, pitch] = [20, 0.4];
  const shape = capsule(0.06, pitch - 0.12);
  const chains = grid(10, 4, 1, (c, layer) => {
    const heading = 0.8 * layer;
    const along = new Vector3(Math.cos(heading), 0, Math.sin(heading));
    const quaternion = new Quaternion().setFromUnitVectors(new Vector3(0, 1, 0), along).toArray();
    const middle = new Vector3(-along.z, 0, along.x).multiplyScalar(centred(c, 10, 1)).setY(2 + layer);
    const place = (link) =>
      middle
        .clone()
        .addScaledVector(along, centred(link, links, pitch))
        .toArray();
    const bodies = times(links, (i) => ({ shape, position: place(i), quaternion }));
    return { bodies, joints: times(links - 1, (i) => jointAt(place(i + 0.5), bodies[i], bodies[i + 1])) };
  });
  return {
    terrain: { shape: terrainMesh(), position: [0, 0, 0], isStatic: true },
    bodies: chains.flatMap(({ bodies }) => bodies),
    joints: chains.flatMap(({ joints }) => joints),
  };
}

function furniture() {
  const part = (shape, ...offset) => ({ shape, offset });
  const legs = (leg, x, y, z) => grid(2, 1, 2, (c, _, r) => part(leg, centred(c, 2, x), y, centred(r, 2, z)));
  const chair = [
    part(box([0.45, 0.06, 0.45]), 0, 0, 0),
    part(box([0.45, 0.45, 0.06]), 0, 0.255, -0.195),
    ...legs(box([0.06, 0.42, 0.06]), 0.39, -0.24, 0.39),
  ];
  const table = [part(box([1, 0.06, 0.6]), 0, 0.25, 0), ...legs(box([0.08, 0.6, 0.08]), 0.88, -0.08, 0.48)];
  const weight = cylinder(0.2, 0.12);
  const dumbbell = [part(capsule(0.04, 0.6), 0, 0, 0), part(weight, 0, 0.3, 0), part(weight, 0, -0.3, 0)];
  // A tub is a bottom and six staves, as a convex decomposition would give it.
  const stave = (i) =>
    grid(2, 2, 2, (side, top, outer) => {
      const [angle, radius] = [((i + side) * Math.PI) / 3, 0.25 + 0.1 * top + 0.06 * outer];
      return [radius * Math.cos(angle), 0.4 * top - 0.2, radius * Math.sin(angle)];
    });
  const tub = [part(cylinder(0.25, 0.06), 0, -0.17, 0), ...times(6, (i) => part(hull(stave(i)), 0, 0, 0))];
  return [chair, table, dumbbell, tub].map(compound);
}

/** 300 chairs, tables, dumbbells and tubs, of three to seven parts each, fall into a pen 8 m across. */
export function concavePile() {
  const random = seededRandom(12);
  const shapes = furniture();
  const props = grid(5, 12, 5, (c, l, r, i) => ({
    shape: shapes[i % shapes.length],
    position: [centred(c, 5, 1.5), 1 + 1.4 * l, centred(r, 5, 1.5)],
    quaternion: randomTurn(random),
  }));
  return { bodies: [ground(), ...fence(8, 20, 1), ...props] };
}

export const tableHeight = 0.75;

/** On a table with a rim, 200 dice and marbles are thrown among 12 stacks of chips and two rows of dominoes. */
export function tabletop() {
  const random = seededRandom(13);
  const table = { shape: box([1.3, 0.1, 1.3]), position: [0, tableHeight - 0.05, 0], isStatic: true };
  const [chip, domino, thrown] = [cylinder(0.02, 0.004), box([0.008, 0.048, 0.024]), [cube(0.016), ball(0.008)]];
  const chips = grid(6, 10, 2, (c, l, r) => ({
    shape: chip,
    position: [centred(c, 6, 0.15), tableHeight + 0.004 * (l + 0.5), centred(r, 2, 0.3)],
  }));
  const dominoes = grid(30, 1, 2, (c, _, r) => ({
    shape: domino,
    position: [centred(c, 30, 0.03), tableHeight + 0.024, centred(r, 2, 0.8)],
  }));
  const handful = grid(10, 2, 10, (c, l, r, i) => ({
    shape: thrown[i % 2],
    position: [centred(c, 10, 0.04), tableHeight + 0.08 + 0.04 * l, centred(r, 10, 0.04)],
    quaternion: randomTurn(random),
    velocity: randomDirection(random).map((x) => 0.8 * x),
  }));
  return { bodies: [ground(), table, ...fence(1.2, 0.1, 0.05, tableHeight), ...chips, ...dominoes, ...handful] };
}
