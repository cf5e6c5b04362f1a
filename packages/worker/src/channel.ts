// The main thread's end of the channel to the worker. It sends batches of commands, matches answers to the queries that
// wait for them, and holds the frames that arrive.
import { EngineError, type ErrorCode } from '@engine/core';
import { type EngineCopy, type Exports, outOfMemory } from '@engine/core/internal';
import { CommandRecorder, routeIndexOf } from './command-recorder.ts';
import { routes } from './generated/routes.ts';
import {
  type Answer,
  Frame,
  type FromWorker,
  Mailbox,
  Mode,
  type Setup,
  type SharedFrames,
  type ToWorker,
  TransferPool,
  withoutAwake,
} from './protocol.ts';
import { startThread, type Thread } from './thread.ts';

interface PendingQuery {
  readonly call: string;
  /** The sequence of the query's first command, and that of its last command that gets an answer. */
  readonly start: number;
  readonly last: number;
  readonly answers: Answer[];
  complete(): void;
  reject(error: Error): void;
}

/** Why the worker is gone, as the code and the text of an error. */
interface End {
  readonly code: ErrorCode;
  readonly text: string;
}

/** The last frame of a run stays valid until the reader is given another. The others are valid only during the call. */
export type FrameReader = (frame: Float64Array, isLast: boolean) => void;

export class Channel {
  readonly recorder: CommandRecorder;
  /** Whether a step has run out of memory since this was last cleared. */
  isShortOfMemory = false;

  #thread: Thread | undefined;
  #end: End | undefined;
  #starting: { resolve(): void; reject(error: Error): void } | undefined;
  readonly #pending = new Set<PendingQuery>();
  /** The saves that wait for a copy of the worker's engine, oldest first. */
  readonly #copies: { resolve(copy: EngineCopy): void; reject(error: Error): void }[] = [];
  #shared: SharedFrames | undefined;
  /** The frames that have yet to be read, and the one that was read last. */
  readonly #frames: Float64Array[] = [];
  #held: Float64Array | undefined;
  #spent: ArrayBuffer[] = [];

  constructor(replica: Exports) {
    // What one turn of the event loop does to a world thus reaches the worker whole, between two steps.
    this.recorder = new CommandRecorder(replica, () => queueMicrotask(() => this.flush()));
  }

  /** The sequence at which the oldest unanswered query began, or Infinity. */
  get firstAwaited(): number {
    if (this.#pending.size === 0) return Infinity;
    const [oldest] = this.#pending;
    return oldest.start;
  }

  start(setup: Pick<Setup, 'modules' | 'world' | 'loaded'>, url: string | URL | undefined): Promise<void> {
    const isShared = typeof SharedArrayBuffer === 'function' && globalThis.crossOriginIsolated !== false;
    return new Promise((resolve, reject) => {
      this.#starting = { resolve, reject };
      try {
        this.#thread = startThread(url, { receive: (data) => this.#receive(data), fail: (why) => this.#fail(why) });
        this.#thread.post(
          { kind: 'setup', routes, isShared, ...setup },
          setup.loaded && [setup.loaded.memory.buffer as ArrayBuffer],
        );
      } catch (error) {
        this.#fail((error as Error).message);
      }
    });
  }

  /** Returns the error that a call should give once the worker is gone, and undefined until then. */
  failureOf(call: string): EngineError | undefined {
    return this.#end && new EngineError(this.#end.code, `${call}: ${this.#end.text}`);
  }

  flush(): void {
    const batch = this.recorder.takeBatch();
    if (batch) this.#thread?.post(batch, [batch.commands.buffer as ArrayBuffer, ...batch.blocks]);
  }

  /** Sends a message, after every command so far. */
  post(message: ToWorker): void {
    this.flush();
    this.#thread?.post(message);
  }

  /**
   * Runs `work`, which checks its arguments as usual, and has the worker answer those of its calls that only it can.
   * `read` is given their answers as soon as they arrive. `list` is the export that reads what they find.
   */
  ask<T>(call: string, work: () => void, read: (answers: Answer[]) => T, list?: keyof Exports): Promise<T> {
    const { recorder } = this;
    const start = recorder.sequence;
    recorder.askMode = list ? routeIndexOf(list) : Mode.ask;
    work();
    const last = recorder.lastAsked;
    return new Promise((resolve, reject) => {
      const failure = this.failureOf(call);
      if (failure) throw failure;
      const answers: Answer[] = [];
      const complete = (): void => {
        if (answers.some(({ result }) => result < 0)) throw outOfMemory(call);
        resolve(read(answers));
      };
      if (last < start) return complete();
      this.#pending.add({ call, start, last, answers, complete, reject });
      this.#thread?.setAwaited(true);
    });
  }

  /** Returns a copy of the worker's engine, as it is after every command so far. */
  copyEngine(): Promise<EngineCopy> {
    return new Promise((resolve, reject) => {
      const failure = this.failureOf('World.save');
      if (failure) throw failure;
      this.#copies.push({ resolve, reject });
      this.post({ kind: 'copy' });
      this.#thread?.setAwaited(true);
    });
  }

  /** Gives `read` what the worker has published since the last call. It never waits for the worker. */
  takeFrames(read: FrameReader): void {
    const shared = this.#shared;
    const frames = this.#frames;
    if (shared && frames.length === 0) {
      const side = Atomics.load(shared.mailbox, 0);
      if (side >= 0 && Atomics.compareExchange(shared.mailbox, 0, side, Mailbox.taken) === side) {
        frames.push(shared.frames[side]);
      }
    }
    for (; frames.length > 1; frames.shift()) read(frames[0], false);
    if (frames.length === 0) return;
    read(frames[0], true);
    if (this.#held && !shared) this.#giveBack(this.#held);
    this.#held = frames.pop();
  }

  dispose(): void {
    this.#close({ code: 'disposed', text: 'the world has been disposed of.' });
  }

  #receive(message: FromWorker): void {
    if (this.#end) return;
    switch (message.kind) {
      case 'ready':
        this.#starting?.resolve();
        this.#starting = undefined;
        break;
      case 'shared':
        this.#shared = message.shared;
        break;
      case 'frame':
        this.#queue(new Float64Array(message.frame));
        return;
      case 'answers':
        for (const answer of message.answers) this.#match(answer);
        break;
      case 'copy':
        this.#copies.shift()?.resolve(message.copy);
        break;
      default:
        this.isShortOfMemory = true;
    }
    this.#thread?.setAwaited(this.#pending.size + this.#copies.length > 0);
  }

  /** An unread frame is spent once a later one comes, so the worker has buffers however seldom `update()` is called. */
  #queue(frame: Float64Array): void {
    const overtaken = this.#frames.pop();
    if (overtaken) {
      if (overtaken[Frame.eventLength] + overtaken[Frame.fallenAsleepBytes] > 0)
        this.#frames.push(withoutAwake(overtaken));
      this.#giveBack(overtaken);
    }
    this.#frames.push(frame);
  }

  #giveBack(frame: Float64Array): void {
    if (this.#spent.push(frame.buffer as ArrayBuffer) < TransferPool.returnedTogether) return;
    this.#thread?.post({ kind: 'spent', frames: this.#spent }, this.#spent);
    this.#spent = [];
  }

  #match(answer: Answer): void {
    const [query] = this.#pending;
    // A call that threw half way has left commands that nobody waits for.
    if (!query || answer.sequence < query.start) return;
    query.answers.push(answer);
    if (answer.sequence < query.last) return;
    try {
      query.complete();
    } catch (error) {
      query.reject(error as Error);
    }
    this.#pending.delete(query);
  }

  #fail(reason: string): void {
    const hint = "If a content security policy forbids blob: workers, serve @engine/worker/worker.js as 'workerUrl'.";
    if (this.#starting) this.#close({ code: 'load-failed', text: `could not start the worker: ${reason}. ${hint}` });
    else this.#close({ code: 'worker-failed', text: `the worker has stopped: ${reason}.` });
  }

  #close(end: End): void {
    if (this.#end) return;
    this.#end = end;
    this.#thread?.end();
    this.#thread = this.#shared = this.#held = undefined;
    this.#frames.length = this.#spent.length = 0;
    this.#starting?.reject(this.failureOf('createWorkerWorld') as Error);
    for (const { call, reject } of this.#pending) reject(this.failureOf(call) as Error);
    for (const { reject } of this.#copies.splice(0)) reject(this.failureOf('World.save') as Error);
    this.#pending.clear();
  }
}
