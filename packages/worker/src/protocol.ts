// What the two threads say to each other. The worker can import nothing, so it is sent these tables when it starts.
import { EventRecord, EventType, ExchangeRecord, Report, Stage } from '@engine/core/internal';
import type { Route } from './routes.ts';

/**
 * A command is a call of one of the engine's exports, as doubles: its route, its mode, its reach, the number of
 * changes to the exchange, a place and two words for each, and its arguments. An address is a block, or -1, and an offset.
 * Commands are counted from the world's creation, and that count is the `stamp` of whatever follows from them.
 */
export const Mode = {
  run: -1,
  /** The replica refused it. */
  skip: -2,
  /** A `bodyMoveTo` that waits for a step of its own. */
  aim: -3,
  /** It is answered. Any mode from zero up asks too, and is the route that reads the list found. */
  ask: -4,
} as const;

/**
 * A frame begins with these doubles. Then come its events, each after its stamp, and the engine's reports: the motions,
 * the roll, the awake and the rested.
 */
export const Frame = {
  stamp: 0,
  stepCount: 1,
  /** The seconds that a step has been taking. */
  cost: 2,
  contacts: 3,
  eventLength: 4,
  motionBytes: 5,
  rollBytes: 6,
  awakeBytes: 7,
  restedBytes: 8,
  /** How often the roll has changed. */
  roll: 9,
  stageMs: 10,
  events: 10 + Stage.count,
} as const;

/** Which of two shared frames is ready to be taken, or one of these. The one that was taken last is the main thread's. */
export const Offer = { taken: -1, withdrawn: -2 } as const;

/** Where every frame is written from now on. */
export interface SharedFrames {
  offer: Int32Array;
  frames: Float64Array[];
}

export const tables = { Mode, Frame, Offer, ExchangeRecord, EventRecord, EventType, Report, Stage };

export interface Setup {
  kind: 'setup';
  module: WebAssembly.Module;
  routes: readonly Route[];
  tables: typeof tables;
  /** The arguments of `worldCreate`. */
  world: [method: number, timestep: number, unitsPerMetre: number];
  isShared: boolean;
}

export interface Batch {
  kind: 'batch';
  commands: Float64Array;
  blocks: ArrayBuffer[];
}

export interface Answer {
  stamp: number;
  result: number;
  /** All of the exchange but its page. */
  exchange: Float64Array;
  records: Float64Array;
  /** The block that the command pointed to, as the call left it, and the offsets that stood for its addresses. */
  block: ArrayBuffer | undefined;
  args: number[];
}

export type ToWorker =
  | Setup
  | Batch
  | { kind: 'clock'; runs: boolean }
  | { kind: 'profiling'; isOn: boolean }
  | { kind: 'spent'; frames: ArrayBuffer[] };

export type FromWorker =
  | { kind: 'ready' }
  | { kind: 'shared'; shared: SharedFrames }
  | { kind: 'frame'; frame: ArrayBuffer }
  | { kind: 'answers'; answers: Answer[] }
  | { kind: 'short of memory' };

export type Post<Message> = (message: Message, transfer?: ArrayBuffer[]) => void;
