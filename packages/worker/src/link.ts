// The main thread's end of the line: it sends batches, matches answers to questions, and holds the frames that come.
import { EngineError, type ErrorCode } from '@engine/core';
import { type Exports, outOfMemory } from '@engine/core/internal';
import {
  type Answer,
  Frame,
  type FromWorker,
  Loan,
  Mode,
  Offer,
  type Setup,
  type SharedFrames,
  type ToWorker,
  tables,
  withoutAwake,
} from './protocol.ts';
import { Recorder } from './recorder.ts';
import { startThread, type Thread } from './thread.ts';

interface Question {
  readonly call: string;
  /** The stamps of its first command, and of the last that is answered. */
  readonly start: number;
  readonly last: number;
  readonly answers: Answer[];
  settle(): void;
  reject(error: Error): void;
}

/** Why the worker is gone, as an error says it. */
interface End {
  readonly code: ErrorCode;
  readonly text: string;
}

/** The main thread has the last of several frames to itself until it is given another. */
export type FrameReader = (frame: Float64Array, isLast: boolean) => void;

export class Link {
  readonly recorder: Recorder;
  /** A step has left something out since this was last cleared. */
  isShortOfMemory = false;

  #thread: Thread | undefined;
  #end: End | undefined;
  #starting: { resolve(): void; reject(error: Error): void } | undefined;
  readonly #questions = new Set<Question>();
  #shared: SharedFrames | undefined;
  /** The frames that have yet to be read, and the one that was read last. */
  readonly #frames: Float64Array[] = [];
  #held: Float64Array | undefined;
  #spent: ArrayBuffer[] = [];

  constructor(replica: Exports) {
    // What one turn of the event loop does to a world thus reaches the worker whole, between two steps.
    this.recorder = new Recorder(replica, () => queueMicrotask(() => this.flush()));
  }

  /** The first command of the oldest question that is still open, or Infinity. */
  get firstAwaited(): number {
    if (this.#questions.size === 0) return Infinity;
    const [oldest] = this.#questions;
    return oldest.start;
  }

  start(module: WebAssembly.Module, world: Setup['world'], url: string | URL | undefined): Promise<void> {
    const isShared = typeof SharedArrayBuffer === 'function' && globalThis.crossOriginIsolated !== false;
    return new Promise((resolve, reject) => {
      this.#starting = { resolve, reject };
      try {
        this.#thread = startThread(url, { receive: (data) => this.#receive(data), fail: (why) => this.#fail(why) });
        this.#thread.post({ kind: 'setup', module, routes: this.recorder.routes, tables, world, isShared });
      } catch (error) {
        this.#fail((error as Error).message);
      }
    });
  }

  /** Undefined while the worker lives. */
  failureOf(call: string): EngineError | undefined {
    return this.#end && new EngineError(this.#end.code, `${call}: ${this.#end.text}`);
  }

  flush(): void {
    const batch = this.recorder.takeBatch();
    if (batch) this.#thread?.post(batch, [batch.commands.buffer as ArrayBuffer, ...batch.blocks]);
  }

  /** After every command so far. */
  post(message: ToWorker): void {
    this.flush();
    this.#thread?.post(message);
  }

  /**
   * Runs `work`, which checks its arguments as ever, and has the worker answer the calls in it that only the worker can.
   * `read` is given their answers as soon as they arrive. `list` is the export that reads what they find.
   */
  ask<T>(call: string, work: () => void, read: (answers: Answer[]) => T, list?: keyof Exports): Promise<T> {
    const { recorder } = this;
    const start = recorder.stamp;
    recorder.mode = list ? recorder.routeOf(list) : Mode.ask;
    work();
    const last = recorder.lastAsked;
    return new Promise((resolve, reject) => {
      const failure = this.failureOf(call);
      if (failure) throw failure;
      const answers: Answer[] = [];
      const settle = (): void => {
        if (answers.some(({ result }) => result < 0)) throw outOfMemory(call);
        resolve(read(answers));
      };
      if (last < start) return settle();
      this.#questions.add({ call, start, last, answers, settle, reject });
      this.#thread?.setAwaited(true);
    });
  }

  /** Gives `read` what the worker has published since the last call. It never waits for the worker. */
  takeFrames(read: FrameReader): void {
    const shared = this.#shared;
    const frames = this.#frames;
    if (shared && frames.length === 0) {
      const side = Atomics.load(shared.offer, 0);
      if (side >= 0 && Atomics.compareExchange(shared.offer, 0, side, Offer.taken) === side) {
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
      default:
        this.isShortOfMemory = true;
    }
    this.#thread?.setAwaited(this.#questions.size > 0);
  }

  /** An unread frame is spent once a later one comes, so the worker has buffers however seldom `update()` is called. */
  #queue(frame: Float64Array): void {
    const overtaken = this.#frames.pop();
    if (overtaken) {
      if (overtaken[Frame.eventLength] + overtaken[Frame.restedBytes] > 0) this.#frames.push(withoutAwake(overtaken));
      this.#giveBack(overtaken);
    }
    this.#frames.push(frame);
  }

  #giveBack(frame: Float64Array): void {
    if (this.#spent.push(frame.buffer as ArrayBuffer) < Loan.returned) return;
    this.#thread?.post({ kind: 'spent', frames: this.#spent }, this.#spent);
    this.#spent = [];
  }

  #match(answer: Answer): void {
    const [question] = this.#questions;
    // A call that threw half way has left commands that nobody waits for.
    if (!question || answer.stamp < question.start) return;
    question.answers.push(answer);
    if (answer.stamp < question.last) return;
    try {
      question.settle();
    } catch (error) {
      question.reject(error as Error);
    }
    this.#questions.delete(question);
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
    for (const { call, reject } of this.#questions) reject(this.failureOf(call) as Error);
    this.#questions.clear();
  }
}
