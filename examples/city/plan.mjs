// The city as plain numbers, which the example and the bench both build from. Lengths are in metres.

/** @typedef {[number, number, number]} Point */

const [blocksAcross, blockPitch] = [5, 14];
const times = (/** @type {number} */ count) => Array.from({ length: count }, (_, i) => i);

/** Walkers go round their block at this distance from its middle. */
export const walkRadius = 5;
/** In rad/s, which makes 1.4 m/s. */
export const turnRate = 0.28;
export const crateSize = 0.5;
/** In kg. */
export const crateMass = 4;

/** Each has a house in its middle. */
export const blocks = times(blocksAcross ** 2).map((i) => ({
  x: blockPitch * ((i % blocksAcross) - 2),
  z: blockPitch * (Math.floor(i / blocksAcross) - 2),
  /** @type {Point} */
  house: [5, 2.5 + ((7 * i) % 5), 5],
}));

/** 3,600 in stacks at the crossings, and four on each pavement for the walkers to kick. */
export const crates = blocks.flatMap(({ x, z }) => {
  const stacks = times(36).flatMap((i) => {
    const [column, row] = [i % 6, Math.floor(i / 6)];
    const [stackX, stackZ] = [column, row].map((place) => blockPitch / 2 + 0.7 * (place - 2.5));
    const height = 2 + 2 * ((column + 2 * row) % 3);
    return times(height).map((level) => [x + stackX, crateSize * (level + 0.5), z + stackZ]);
  });
  const strays = times(4).map((i) => {
    const [angle, radius] = [(Math.PI / 2) * (i + 0.7), walkRadius + (i % 2 ? 0.3 : -0.3)];
    return [x - radius * Math.cos(angle), crateSize / 2, z + radius * Math.sin(angle)];
  });
  return /** @type {Point[]} */ ([...stacks, ...strays]);
});

/**
 * Where a walker's feet are after some seconds, and how far it has turned from facing +z.
 * @param {number} walker
 * @param {number} seconds
 */
export function routeOf(walker, seconds) {
  const block = blocks[walker % blocks.length];
  const heading =
    (Math.PI / 2) * (((walker % blocks.length) + Math.floor(walker / blocks.length)) % 4) + turnRate * seconds;
  return { block, heading, x: block.x - walkRadius * Math.cos(heading), z: block.z + walkRadius * Math.sin(heading) };
}

/**
 * @typedef {object} Limb It stands upright between `y`, where its joint is, and `tip`.
 * @property {string} name
 * @property {string} [parent]
 * @property {number} x
 * @property {number} y
 * @property {number} tip
 * @property {number} radius
 * @property {(stride: number) => number} bend About x, at this angle of the walk cycle.
 */

/** @type {(side: string, sign: number) => Limb[]} */
const limbsOn = (side, sign) => {
  const [arm, leg] = [0.24 * sign, 0.1 * sign];
  const swing = (/** @type {number} */ stride) => sign * Math.sin(stride);
  const lift = (/** @type {number} */ stride) => Math.max(0, sign * Math.cos(stride + 0.3)) ** 2;
  const [upperArm, thigh] = [`${side}UpperArm`, `${side}Thigh`];
  return [
    { name: upperArm, parent: 'Chest', x: arm, y: 1.43, tip: 1.15, radius: 0.05, bend: (s) => 0.4 * swing(s) },
    {
      name: `${side}Forearm`,
      parent: upperArm,
      x: arm,
      y: 1.15,
      tip: 0.8,
      radius: 0.04,
      bend: (s) => 0.25 * swing(s) - 0.4,
    },
    { name: thigh, parent: 'Hips', x: leg, y: 0.92, tip: 0.48, radius: 0.075, bend: (s) => -0.33 * swing(s) - 0.08 },
    { name: `${side}Shin`, parent: thigh, x: leg, y: 0.48, tip: 0.03, radius: 0.055, bend: (s) => 0.12 + lift(s) },
  ];
};

/**
 * A walker's eleven limbs, parents first.
 * @type {Limb[]}
 */
export const figure = [
  { name: 'Hips', x: 0, y: 0.92, tip: 1.12, radius: 0.135, bend: () => 0 },
  { name: 'Chest', parent: 'Hips', x: 0, y: 1.17, tip: 1.44, radius: 0.16, bend: (s) => 0.05 + 0.03 * Math.cos(2 * s) },
  { name: 'Head', parent: 'Chest', x: 0, y: 1.57, tip: 1.72, radius: 0.105, bend: () => 0 },
  ...limbsOn('Left', 1),
  ...limbsOn('Right', -1),
];

/** The straight part of a limb's capsule, which reaches half its radius past each end. */
export const straightPartOf = (/** @type {Limb} */ { y, tip, radius }) => Math.abs(tip - y) - radius;

/** The angle of a walker's cycle, which takes 1.2 s. */
export const strideOf = (/** @type {number} */ walker, /** @type {number} */ seconds) =>
  2.4 * walker + (2 * Math.PI * seconds) / 1.2;
