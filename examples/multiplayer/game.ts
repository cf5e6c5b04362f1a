// What the server and the page must agree on: the level, the shapes of things, and how a player moves.
import { box, type Character, cylinder, sphere, type Vec3, type World } from '@engine/core';
import type { Controls } from '@engine/net';

type Triple = [number, number, number];

/** The yard's floor, its four walls and a flight of steps. */
export const blocks: { size: Triple; position: Triple }[] = [
  { size: [31, 1, 31], position: [0, -0.5, 0] },
  ...[-15, 15].flatMap((side) => [
    { size: [1, 2, 31] as Triple, position: [side, 1, 0] as Triple },
    { size: [29, 2, 1] as Triple, position: [0, 1, side] as Triple },
  ]),
  ...[1, 2, 3, 4].map((step) => ({
    size: [4, 0.3 * step, 1] as Triple,
    position: [-12.5, 0.15 * step, -10 - step] as Triple,
  })),
];

export function addLevel(world: World): void {
  for (const { size, position } of blocks) world.addBody({ type: 'static', shape: box(...size), position });
}

export const props = {
  crate: { shape: box(0.7, 0.7, 0.7), mass: 6 },
  barrel: { shape: cylinder(0.35, 1), mass: 12 },
  ball: { shape: sphere(0.4), mass: 2, restitution: 0.6, rollingResistance: 0.05 },
};

export const walker = { radius: 0.35, height: 1.7, acceleration: 40 };

/** A body's `userData` on the server, from which a client makes it. */
export interface Thing {
  kind: keyof typeof props | 'player';
  hue?: number;
}

export const addProp = (world: World, kind: keyof typeof props, position: Vec3) =>
  world.addBody({ ...props[kind], position, userData: { kind } satisfies Thing });

const input = { x: [-1, 1], z: [-1, 1], jump: 'button' } as const;

export const controls: Controls<typeof input, Character> = {
  input,
  apply(character, { x, z, jump }) {
    const speed = 5 / Math.max(Math.hypot(x, z), 1);
    character.setVelocity([x * speed, 0, z * speed]);
    if (jump) character.jump(5);
  },
};
