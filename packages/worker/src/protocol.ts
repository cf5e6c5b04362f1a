// What the main thread and the worker say to each other.
//
// The main thread sends commands, which are calls of the engine's exports. They are numbered from the world's creation.
// The worker sends back answers and frames, and each of those has a `sequence`: the number of commands run before it.
import {
  ArgumentRecord,
  BodyQuantity,
  type EngineCopy,
  type Exports,
  noId,
  Stage,
  ValueRecord,
} from '@engine/core/internal';

/** How a worker world treats one export. The build generates the routes from the marks in native/abi. */
export interface Route {
  readonly name: Exclude<keyof Exports, 'memory'>;
  /** Where a call runs. */
  readonly place: 'both' | 'replica' | 'worker';
  /** The positions of the arguments that are addresses. */
  readonly addresses: readonly number[];
  /** How many doubles of the argument buffer the call reads before the bulk area. */
  readonly fixedLength: number;
  /** The length in doubles of each record that the call reads or leaves in the bulk area, or 0. */
  readonly recordLength: number;
  /** The position of the argument that says how many records the call reads, or -1 if it reads at most one. */
  readonly countAt: number;
  /** The positions of the arguments that are bodies whose latest motion the call needs, or which others. */
  readonly motions: readonly number[] | 'all' | 'listed';
  /** Whether the call reads masses or sizes, which the engine derives from colliders on demand. */
  readonly readsDerivedData: boolean;
}

/** An export, without the types of its own parameters. */
export type ExportFunction = (...args: number[]) => number;

/**
 * Returns how many doubles of the argument buffer a call reads. Scanning the whole buffer would be most of a call's
 * cost.
 */
export function argumentLengthOf({ fixedLength, recordLength, countAt }: Route, args: readonly number[]): number {
  return fixedLength + Math.ceil(recordLength * (countAt < 0 ? 1 : args[countAt]));
}

/** Returns whether a `BodyQuantity` replaces part of a body's pose or velocity, and is not a load. */
export const isMotion = (quantity: number): boolean => quantity < BodyQuantity.force;

/** Calls `visit` with each body in the bulk area's ValueRecords, and with the place of its value. */
export function forEachListedBody(
  argumentBuffer: () => Float64Array,
  count: number,
  visit: (bodyIndex: number, valueAt: number) => void,
): void {
  for (let i = 0, at = ArgumentRecord.bulk; i < count; i++, at += ValueRecord.stride) {
    const bodyIndex = argumentBuffer()[at + ValueRecord.index];
    if (bodyIndex !== noId) visit(bodyIndex, at + ValueRecord.value);
  }
}

/**
 * A command is a run of doubles. It begins with these four. Then each changed double of the argument buffer takes
 * three: its offset in words, and its two words. The arguments come last. An address among them takes two doubles,
 * which are the index of a block in the batch, or -1, and an offset.
 */
export const Command = { route: 0, mode: 1, argumentLength: 2, changeCount: 3, changes: 4 } as const;

/**
 * What the worker does with a command. A mode from zero up works as `ask` does, and is the index of the route that
 * reads the list which the command found.
 */
export const Mode = {
  run: -1,
  /** The replica ran out of memory and did nothing, so the worker must do nothing too. */
  skip: -2,
  /** The command is a `bodyMoveTo` that waits for a step of its own. */
  queueTarget: -3,
  /** The worker runs the command and answers it. */
  ask: -4,
} as const;

/**
 * A frame begins with this header of doubles. Its events follow, each after its sequence. Then come the engine's
 * updates (see native/replication/update.h): the motions, the awake list, the awake and the fallen asleep.
 */
export const Frame = {
  sequence: 0,
  stepCount: 1,
  /** The seconds that a step has been taking. */
  stepCost: 2,
  contacts: 3,
  /** In doubles. */
  eventLength: 4,
  motionBytes: 5,
  awakeListBytes: 6,
  awakeBytes: 7,
  fallenAsleepBytes: 8,
  /** Counts the changes to the awake list. */
  awakeListVersion: 9,
  stageMs: 10,
  events: 10 + Stage.count,
} as const;

/** Returns a copy of the parts of a frame that no later frame repeats: its events and what has fallen asleep. */
export function withoutAwake(frame: Float64Array): Float64Array {
  const bytes = new Uint8Array(frame.buffer);
  const motionsAt = 8 * (Frame.events + frame[Frame.eventLength]);
  const asleepAt = motionsAt + frame[Frame.motionBytes] + frame[Frame.awakeListBytes] + frame[Frame.awakeBytes];
  const asleep = bytes.subarray(asleepAt, asleepAt + frame[Frame.fallenAsleepBytes]);
  const copy = new Float64Array(Math.ceil((motionsAt + asleep.length) / 8));
  copy.set(frame.subarray(0, motionsAt / 8));
  copy[Frame.motionBytes] = copy[Frame.awakeListBytes] = copy[Frame.awakeBytes] = 0;
  new Uint8Array(copy.buffer).set(asleep, motionsAt);
  return copy;
}

/** Without shared memory, frames are transferred to the main thread, which sends their buffers back for reuse. */
export const TransferPool = {
  /** A message costs the main thread about a tenth of a busy frame, so spent buffers go back this many at a time. */
  returnedTogether: 3,
  /** At 120 steps and 30 frames a second, four may wait to be read. One more is being drawn, and two may be spent. */
  size: 7,
} as const;

/** The mailbox holds the index of the shared frame that is ready to be taken, or one of these. */
export const Mailbox = { taken: -1, withdrawn: -2 } as const;

/** A double buffer in shared memory. The frame that was taken last belongs to the main thread. */
export interface SharedFrames {
  mailbox: Int32Array;
  frames: Float64Array[];
}

export interface Setup {
  kind: 'setup';
  /** The engine, and then the secondary modules that it has been linked with. */
  modules: WebAssembly.Module[];
  routes: readonly Route[];
  /** The arguments of `worldCreate`. */
  world: [method: number, timestep: number, unitsPerMetre: number];
  isShared: boolean;
  /** A loaded world, which the worker goes on from in place of a new one. */
  loaded: EngineCopy | undefined;
}

/** The commands of one turn of the event loop, with copies of the memory that they point to. */
export interface Batch {
  kind: 'batch';
  commands: Float64Array;
  blocks: ArrayBuffer[];
}

export interface Answer {
  sequence: number;
  result: number;
  /** The argument buffer as the call left it, without its bulk area. */
  argumentBuffer: Float64Array;
  /** The list that the call found. */
  records: Float64Array;
  /** The block that the command pointed to, as the call left it. */
  block: ArrayBuffer | undefined;
  /** The call's arguments, with offsets into the block in place of addresses. */
  args: number[];
}

export type ToWorker =
  | Setup
  | Batch
  | { kind: 'link'; secondary: WebAssembly.Module }
  | { kind: 'copy' }
  | { kind: 'clock'; runs: boolean }
  | { kind: 'profiling'; isOn: boolean }
  | { kind: 'spent'; frames: ArrayBuffer[] };

export type FromWorker =
  | { kind: 'ready' }
  | { kind: 'shared'; shared: SharedFrames }
  | { kind: 'frame'; frame: ArrayBuffer }
  | { kind: 'answers'; answers: Answer[] }
  | { kind: 'copy'; copy: EngineCopy }
  | { kind: 'short of memory' };

export type Post<Message> = (message: Message, transfer?: ArrayBuffer[]) => void;
