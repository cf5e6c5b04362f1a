// Writes frames for the main thread. It is sent as text: see serve.ts.
//
// A frame has every awake body, so a later one can replace it. Events and bodies that have come to rest happen once,
// so they stay in a backlog, and go into each frame until the main thread has taken one that has them.
//
// With shared memory there is a single frame under a lock. The main thread never waits for it: if it is being written,
// the last step is drawn a little further on. Without, frames are transferred, and come back when they are spent.
import type { Exports } from '@engine/core/internal';
import type { FromWorker, Post, Setup } from '../protocol.ts';

export interface Publisher {
  /** Of the next frame. */
  readonly header: Float64Array;
  /** Good until the engine is next called. */
  exchange(): Float64Array;
  collectEvents(): void;
  isBroken(joint: number): boolean;
  /** Unless it `isAwaited`, a frame is put off while the main thread has too many. */
  publish(isAwaited: boolean): void;
  takeBack(frame: ArrayBuffer): void;
}

export function createPublisher(wasm: Exports, setup: Setup, post: Post<FromWorker>): Publisher {
  const { Frame, Lock, ExchangeRecord, EventRecord, EventType } = setup.tables;
  /** Enough for 120 steps a second under 30 frames. */
  const mostLent = 4;
  const leastBytes = 1 << 16;
  /** How long to sleep on a lock that the main thread has, should its notice be missed. */
  const patienceMs = 1;

  const header = new Float64Array(Frame.events);
  /** The first `written` of each are in the last frame. */
  const events = { parts: [] as Uint8Array[], written: 0 };
  const rested = { parts: [] as Uint8Array[], written: 0 };
  /** The generation of the last joint that broke at each index. */
  const broken = new Map<number, number>();
  let view = new Float64Array(0);
  let shared: { frame: SharedArrayBuffer; lock: Int32Array } | undefined;
  const spare: ArrayBuffer[] = [];
  let lentCount = 0;
  let isPutOff = false;

  function exchange(): Float64Array {
    if (view.length === 0) view = new Float64Array(wasm.memory.buffer, wasm.exchangeAddress(), ExchangeRecord.stride);
    return view;
  }

  function collectEvents(): void {
    const count = wasm.eventsCount();
    if (count === 0) return;
    const stride = 1 + EventRecord.stride;
    const records = new Float64Array(count * stride);
    for (let done = 0; done < count; ) {
      const read = wasm.eventsRead(done);
      const page = exchange().subarray(ExchangeRecord.page);
      for (let slot = 0; slot < read; slot++, done++) {
        const at = done * stride + 1;
        records[at - 1] = header[Frame.stamp];
        for (let i = 0; i < EventRecord.stride; i++) records[at + i] = page[slot * EventRecord.stride + i];
        if (records[at + EventRecord.type] !== EventType.jointBreak) continue;
        const joint = records[at + EventRecord.bodyA];
        records[at + EventRecord.bodyB] = wasm.jointGeneration(joint);
        broken.set(joint, records[at + EventRecord.bodyB]);
      }
    }
    wasm.eventsClear();
    events.parts.push(new Uint8Array(records.buffer));
  }

  /** A view, which is good until the engine is next called. */
  function report(awake: boolean): Uint8Array {
    const length = wasm.replicaReport(awake);
    if (length < 0) throw new Error('it ran out of memory');
    return new Uint8Array(wasm.memory.buffer, wasm.replicaAddress(), length);
  }

  /** Returns whether the main thread has taken the last frame. */
  function acquire(lock: Int32Array): boolean {
    for (;;) {
      const state = Atomics.exchange(lock, 0, Lock.busy);
      if (state !== Lock.busy) return state === Lock.empty;
      Atomics.wait(lock, 0, Lock.busy, patienceMs);
    }
  }

  function publish(isAwaited: boolean): void {
    isPutOff = lentCount >= mostLent && !isAwaited;
    if (isPutOff) return;
    header[Frame.contacts] = wasm.worldContactCount();
    const newlyRested = report(false).slice();
    if (newlyRested.length > 0) rested.parts.push(newlyRested);
    const awake = report(true);

    const wasTaken = !shared || acquire(shared.lock);
    const lengths = [events, rested].map((backlog) => {
      if (wasTaken) backlog.parts.splice(0, backlog.written);
      backlog.written = backlog.parts.length;
      return backlog.parts.reduce((sum, part) => sum + part.length, 0);
    });
    header[Frame.eventLength] = lengths[0] / 8;
    header[Frame.restedBytes] = lengths[1];
    header[Frame.awakeBytes] = awake.length;

    const needed = header.byteLength + lengths[0] + lengths[1] + awake.length;
    let frame = shared?.frame ?? spare.pop();
    if (!frame || frame.byteLength < needed) {
      // A shared frame that is outgrown stays busy for good.
      frame = new (setup.isShared ? SharedArrayBuffer : ArrayBuffer)(
        leastBytes * Math.ceil((1.5 * needed) / leastBytes),
      );
    }
    new Float64Array(frame).set(header.subarray(Frame.stamp), Frame.stamp);
    const bytes = new Uint8Array(frame);
    let at = header.byteLength;
    for (const part of events.parts.concat(rested.parts, awake)) {
      bytes.set(part, at);
      at += part.length;
    }

    if (!setup.isShared) {
      lentCount++;
      post({ kind: 'frame', frame: frame as ArrayBuffer }, [frame as ArrayBuffer]);
      return;
    }
    const isNew = frame !== shared?.frame;
    if (!shared || isNew) shared = { frame: frame as SharedArrayBuffer, lock: new Int32Array(frame, Frame.lock, 1) };
    Atomics.store(shared.lock, 0, Lock.full);
    if (isNew) post({ kind: 'shared', frame: shared.frame });
  }

  return {
    header,
    exchange,
    collectEvents,
    isBroken: (joint) => broken.get(joint) === wasm.jointGeneration(joint),
    publish,
    takeBack(frame) {
      lentCount--;
      if (spare.length < mostLent) spare.push(frame);
      if (isPutOff) publish(false);
    },
  };
}
