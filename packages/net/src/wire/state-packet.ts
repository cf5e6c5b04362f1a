// What a server sends. After the header come the state of the client's own avatar, the removals, the descriptions and
// the motions. A client knows each body by a slot, which is reused once the client has confirmed the body's removal.
import { limits, maxLinearSpeed, noId } from '@engine/core/internal';
import type { MotionState } from '../shared/body-access.ts';
import { normalize, type Pose, poseLength, rotationAt } from '../shared/pose.ts';
import { type BitReader, type BitWriter, MalformedPacket, within } from './bits.ts';
import { layoutFor, maxGapBits, type Precision, readMotion } from './motion.ts';

/** How a client may predict a body that its avatar is about to touch. */
export const Dynamics = { unpredictable: 0, dynamic: 1, kinematic: 2 } as const;

/** All that a client needs to make a body. It is sent again when the body is scaled or teleported. */
export interface Description {
  readonly id: number;
  /** The game's own data, as JSON in UTF-8. */
  readonly data: Uint8Array;
  readonly dynamics: number;
  /** Counts the body's teleports. Only the lowest bits are sent. */
  readonly jumps: number;
  readonly isResting: boolean;
  readonly scale: readonly number[];
  readonly pose: Pose;
}

export interface Header {
  /** Numbers a client's stay, from 1. The server raises it above any that the client has had from another. */
  readonly epoch: number;
  /** Counts the server's sends, from 1. */
  readonly number: number;
  /** The number of steps from one send to the next. */
  readonly interval: number;
}

export interface OwnState {
  readonly slot: number;
  readonly jumps: number;
  /** The client's step whose input the server applied last, or 0. */
  readonly inputTick: number;
  /** This is left out once the client has confirmed it. A character's ground is 0 if it has one, and else noId. */
  readonly state: MotionState | undefined;
}

export interface StatePacket {
  readonly own: OwnState | undefined;
  readonly removals: readonly number[];
  readonly descriptions: readonly (Description & { readonly slot: number })[];
  readonly motions: readonly { readonly slot: number; readonly pose: Pose; readonly isResting: boolean }[];
}

export const maxDataBytes = 1000;
export const maxInterval = 255;
export const gapWidthBits = 5;
export const describedPrecision: Precision = { distance: 2 ** -13, turn: 2 ** -14, isFine: true };

const jumpBits = 4;
/** Within this many metres of the origin, a 32-bit float is exact to 0.03 mm. */
const singleRange = 1024;
/** A body may drift beyond the limit on what users set. It is sent while it is within this many metres on each axis. */
const sentRange = 1e9;
/** A reader allows more, since a pose is rounded on its way. */
const maxCoordinate = 2 * sentRange;
const quaternionUnit = 2 ** 15 - 1;
/** The controller of a vehicle with the most wheels has fewer numbers than this. */
const maxControllerLength = 1024;
/** A controller's infinite limits are sent as this, which acts the same. */
const maxControllerValue = 2 ** 50;

export function writeHeader(writer: BitWriter, { epoch, number, interval }: Header): void {
  writer.varint(epoch);
  writer.varint(number);
  writer.bits(interval - 1, 8);
}

export const readHeader = (reader: BitReader): Header => ({
  epoch: reader.varint(),
  number: reader.varint(),
  interval: reader.bits(8) + 1,
});

export function writeOwnState(writer: BitWriter, own: OwnState | undefined): void {
  writer.flag(own !== undefined);
  if (!own) return;
  writer.varint(own.slot);
  writer.bits(own.jumps, jumpBits);
  writer.varint(own.inputTick);
  writer.flag(own.state !== undefined);
  if (!own.state) return;
  const { pose, velocity, isAsleep, controller } = own.state;
  writer.flag(isAsleep);
  for (let axis = 0; axis < 3; axis++) writer.float64(pose[axis]);
  writer.varint(controller.length - 1);
  writer.flag(controller[0] !== noId);
  for (const value of [...pose.slice(rotationAt), ...velocity, ...controller.slice(1)]) {
    if (writer.flag(value !== 0)) writer.float32(Math.min(Math.max(value, -maxControllerValue), maxControllerValue));
  }
}

function readOwnState(reader: BitReader): OwnState | undefined {
  if (!reader.flag()) return undefined;
  const own = { slot: reader.varint(), jumps: reader.bits(jumpBits), inputTick: reader.varint() };
  if (!reader.flag()) return { ...own, state: undefined };
  const sparse = (length: number, max: number): number[] =>
    Array.from({ length }, () => (reader.flag() ? reader.float32(max) : 0));
  const isAsleep = reader.flag();
  const position = [0, 1, 2].map(() => reader.float64(maxCoordinate));
  const controllerLength = reader.varint(maxControllerLength);
  const ground = reader.flag() ? 0 : noId;
  const pose = normalize([...position, ...sparse(4, 2)]);
  const velocity = sparse(6, 2 * maxLinearSpeed);
  const controller = [ground, ...sparse(controllerLength, maxControllerValue)];
  return { ...own, state: { pose, velocity, isAsleep, controller } };
}

const isUnit = (scale: readonly number[]): boolean => scale.every((factor) => factor === 1);
const largestCoordinate = (pose: Pose): number => Math.max(Math.abs(pose[0]), Math.abs(pose[1]), Math.abs(pose[2]));
const isNear = (pose: Pose): boolean => largestCoordinate(pose) < singleRange;

/** Returns whether a packet can hold a pose. */
export const isInRange = (pose: Pose): boolean => largestCoordinate(pose) <= sentRange;

/** Returns an upper bound on the bits that a description takes, if its slot and its id are below 2²⁸. */
export function descriptionBits({ data, scale, pose }: Description, repeatsData: boolean): number {
  const fixedBits = 2 * 32 + 2 + jumpBits + 4 + 4 * 16;
  return fixedBits + (repeatsData ? 0 : 16 + 8 * data.length) + (isUnit(scale) ? 0 : 96) + (isNear(pose) ? 96 : 192);
}

/** Writes a description. `repeatsData` says that its data is that of the one before it in the packet. */
export function writeDescription(writer: BitWriter, slot: number, body: Description, repeatsData: boolean): void {
  const { data, scale, pose } = body;
  writer.varint(slot);
  writer.varint(body.id);
  writer.bits(body.dynamics, 2);
  writer.bits(body.jumps, jumpBits);
  writer.flag(body.isResting);
  if (!writer.flag(repeatsData)) {
    writer.varint(data.length);
    for (const byte of data) writer.bits(byte, 8);
  }
  if (!writer.flag(isUnit(scale))) for (const factor of scale) writer.float32(factor);
  const isSingle = writer.flag(isNear(pose));
  for (let axis = 0; axis < 3; axis++) writer[isSingle ? 'float32' : 'float64'](pose[axis]);
  for (let i = rotationAt; i < poseLength; i++) writer.bits(Math.round(pose[i] * quaternionUnit), 16);
}

function readDescriptions(reader: BitReader): StatePacket['descriptions'] {
  let data = new Uint8Array(0);
  return reader.list(() => {
    const [slot, id, dynamics, jumps] = [reader.varint(), reader.varint(), reader.bits(2), reader.bits(jumpBits)];
    const isResting = reader.flag();
    if (!reader.flag()) data = Uint8Array.from(reader.list(() => reader.bits(8), maxDataBytes));
    const scale = reader.flag() ? [1, 1, 1] : [0, 1, 2].map(() => reader.float32(2 * limits.scale.max));
    if (scale.includes(0)) throw new MalformedPacket();
    const width = reader.flag() ? 'float32' : 'float64';
    const pose = [0, 1, 2].map(() => reader[width](maxCoordinate));
    for (let i = rotationAt; i < poseLength; i++) pose[i] = (reader.bits(16) << 16) >> 16;
    return { slot, id, data, dynamics, jumps, isResting, scale, pose: normalize(pose) };
  });
}

const nowhere: Pose = [0, 0, 0, 0, 0, 0, 1];

/**
 * Reads the rest of a packet, after its header. `lastPoseOf` gives the last pose that was received for a slot. A
 * motion is left out if it has none, which happens when the body's description has been lost.
 */
export function readStatePacket(reader: BitReader, lastPoseOf: (slot: number) => Pose | undefined): StatePacket {
  const own = readOwnState(reader);
  const removals = reader.list(() => reader.varint());
  const descriptions = readDescriptions(reader);
  const gapBits = within(reader.bits(gapWidthBits), maxGapBits);
  const layout = layoutFor(gapBits);
  let slot = -1;
  const motions = reader.list(() => {
    slot += 1 + reader.bits(gapBits);
    const last = lastPoseOf(slot);
    const isResting = reader.flag();
    const pose = readMotion(reader, layout, last ?? nowhere);
    for (let axis = 0; axis < 3; axis++) within(pose[axis], maxCoordinate);
    return last && { slot, pose, isResting };
  });
  return { own, removals, descriptions, motions: motions.filter((motion) => motion !== undefined) };
}
