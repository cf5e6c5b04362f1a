// A moving body's pose in at most 80 bits, its slot included, anywhere in the world.
//
// Only the lowest bits of each number are sent. The client picks, of all the values that end in those bits, the one
// nearest to the last pose that it received. The server cannot know which pose that is, but it knows the "reach": how
// far any pose that the client may have is from the present one. It sends the finest scale at which the bits span
// that. So the error is a fixed share of the way that a body goes in a round trip, a lost packet spoils no later one,
// and no packet names a baseline.
//
// A rotation is the three smallest components of its quaternion, from which the largest follows.
import { normalize, type Pose, rotationAt } from '../shared/pose.ts';
import type { BitReader, BitWriter } from './bits.ts';

export const motionBits = 80;
/** The gap between two slots has at most this many bits, since a world has at most four million bodies. */
export const maxGapBits = 23;

const positionLevelBits = 5;
const rotationLevelBits = 3;
const indexBits = 2;
const finestRotationLevel = 2 ** rotationLevelBits - 1;
/** A position's step at level 0, in metres. Each level doubles it. */
const finestStep = 2 ** -16;
/** A body at rest is sent until its position's step is this level's, 0.12 mm, and its rotation's is the finest. */
const restingPositionLevel = 3;
/** The greatest reach that every layout can span, in metres. */
export const maxReach = 1e6;

/** How many bits each component has. */
export interface Layout {
  readonly position: number;
  readonly rotation: number;
}

/** Shares out the bits that are left beside the gap from the previous slot, the levels, the index and one flag. */
export function layoutFor(gapBits: number): Layout {
  const perAxis = Math.floor((motionBits - gapBits - positionLevelBits - rotationLevelBits - indexBits - 1) / 3);
  const rotation = (perAxis - 1) >> 1;
  return { position: perAxis - rotation, rotation };
}

/** How many steps a value may be from its reference. Both are rounded, which takes up the rest of the half range. */
const spanOf = (bits: number): number => (1 << (bits - 1)) - 2;

const positionStep = (level: number): number => finestStep * 2 ** level;
/** Level 0 spans every rotation, and needs no reference. */
const rotationStep = (level: number, bits: number): number => (level ? 1 / (1 << level) : Math.SQRT1_2) / spanOf(bits);

/** Bounds on the errors of a pose as it was written, in the measures of `distanceBetween()` and `turnBetween()`. */
export interface Precision {
  readonly distance: number;
  readonly turn: number;
  /** Whether that is good enough for a body at rest. */
  readonly isFine: boolean;
}

export function writeMotion(
  writer: BitWriter,
  layout: Layout,
  pose: Pose,
  reach: number,
  turnReach: number,
): Precision {
  let level = 0;
  for (let span = finestStep * spanOf(layout.position); span < reach; span *= 2) level++;
  const step = positionStep(level);
  writer.bits(level, positionLevelBits);
  for (let axis = 0; axis < 3; axis++) writer.bits(Math.round(pose[axis] / step), layout.position);

  // The largest component is at least a half, so within a reach of less than that it has kept its sign.
  let turnLevel = finestRotationLevel;
  while (turnLevel > 0 && turnReach * (1 << turnLevel) >= 1) turnLevel--;
  const turnStep = rotationStep(turnLevel, layout.rotation);
  let largest = 0;
  for (let i = 1; i < 4; i++) if (Math.abs(pose[rotationAt + i]) > Math.abs(pose[rotationAt + largest])) largest = i;
  const signedStep = pose[rotationAt + largest] < 0 ? -turnStep : turnStep;
  writer.bits(turnLevel, rotationLevelBits);
  writer.bits(largest, indexBits);
  for (let i = 0; i < 4; i++) {
    if (i !== largest) writer.bits(Math.round(pose[rotationAt + i] / signedStep), layout.rotation);
  }
  const isFine = level <= restingPositionLevel && turnLevel === finestRotationLevel;
  return { distance: step, turn: 2 * turnStep, isFine };
}

function readNear(reader: BitReader, bits: number, step: number, reference: number): number {
  const near = Math.round(reference / step);
  const shift = 32 - bits;
  return (near + (((reader.bits(bits) - near) << shift) >> shift)) * step;
}

/** Reads a pose, given the last one that was received for the same body. */
export function readMotion(reader: BitReader, layout: Layout, last: Pose): Pose {
  const pose = last.slice();
  const step = positionStep(reader.bits(positionLevelBits));
  for (let axis = 0; axis < 3; axis++) pose[axis] = readNear(reader, layout.position, step, last[axis]);

  const turnLevel = reader.bits(rotationLevelBits);
  const turnStep = rotationStep(turnLevel, layout.rotation);
  const largest = rotationAt + reader.bits(indexBits);
  const weight = turnLevel === 0 ? 0 : Math.sign(last[largest]);
  let rest = 1;
  for (let i = rotationAt; i < pose.length; i++) {
    if (i === largest) continue;
    pose[i] = readNear(reader, layout.rotation, turnStep, weight * last[i]);
    rest -= pose[i] ** 2;
  }
  pose[largest] = Math.sqrt(Math.max(rest, 0));
  return normalize(pose);
}
