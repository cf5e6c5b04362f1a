// Repeats the main thread's calls on the world that steps.
import { ArgumentRecord, type Exports } from '@engine/core/internal';
import {
  type Answer,
  type Batch,
  Command,
  type ExportFunction,
  Frame,
  forEachListedBody,
  isMotion,
  Mode,
  type Route,
} from '../protocol.ts';
import type { FramePublisher } from './frame-publisher.ts';
import { TargetQueues } from './target-queues.ts';

export interface CommandExecutor {
  execute(batch: Batch): Answer[];
  /** Gives each body that follows an object its target for the next step. */
  applyTargets(): void;
}

/** After one of these calls, a body no longer goes to the targets that wait for it. */
const cancelsTargets: ReadonlySet<keyof Exports> = new Set([
  'bodyRemove',
  'bodyMoveTo',
  'bodySetPosition',
  'bodySetQuaternion',
  'bodySetType',
  'bodySetVelocity',
  'bodySetAngularVelocity',
] as const);

export function createCommandExecutor(
  wasm: Exports,
  routes: readonly Route[],
  publisher: FramePublisher,
  step: () => void,
): CommandExecutor {
  const { header, argumentBuffer } = publisher;
  const functions = routes.map(({ name }) => wasm[name] as ExportFunction);
  const targets = new TargetQueues();

  /** The argument buffer as the main thread has sent it. The engine's own is overwritten by results. */
  const sent = new Float64Array(ArgumentRecord.stride);
  const sentWords = new Int32Array(sent.buffer);

  function readList(routeIndex: number, count: number): Float64Array {
    const { recordLength } = routes[routeIndex];
    const records = new Float64Array(recordLength * count);
    for (let first = 0; first < count; ) {
      const read = functions[routeIndex](first);
      const end = ArgumentRecord.bulk + recordLength * read;
      records.set(argumentBuffer().subarray(ArgumentRecord.bulk, end), recordLength * first);
      first += read;
    }
    return records;
  }

  function copyIn(block: ArrayBuffer): number {
    const address = wasm.memoryAllocate(block.byteLength);
    if (address === 0) throw new Error('it ran out of memory');
    new Uint8Array(wasm.memory.buffer).set(new Uint8Array(block), address);
    return address;
  }

  /** `blocks` has the block of each argument that is an offset into one. */
  function run(
    routeIndex: number,
    mode: number,
    args: number[],
    blocks: (ArrayBuffer | undefined)[],
  ): Answer | undefined {
    const { name } = routes[routeIndex];
    const sequence = header[Frame.sequence];
    // A joint that has broken stays broken until the main thread hears of it.
    if (name === 'jointSet' && publisher.isBroken(args[0])) return undefined;
    if (cancelsTargets.has(name)) targets.clear(args[0]);
    if (name === 'bodiesWrite' && isMotion(args[1])) {
      forEachListedBody(argumentBuffer, args[0], (bodyIndex) => targets.clear(bodyIndex));
    }

    const addresses = new Map<ArrayBuffer, number>();
    const passed = args.map((arg, i) => {
      const block = blocks[i];
      if (block && !addresses.has(block)) addresses.set(block, copyIn(block));
      return block ? (addresses.get(block) as number) + arg : arg;
    });
    const failures = wasm.memoryFailureCount();
    let result = 1;
    if (name === 'worldStep') step();
    else result = functions[routeIndex](...passed);

    let answer: Answer | undefined;
    if (mode === Mode.run) {
      // The replica has made the change, so the two worlds could never agree again.
      if (wasm.memoryFailureCount() !== failures) throw new Error('it ran out of memory');
    } else {
      const results = argumentBuffer().slice(0, ArgumentRecord.bulk);
      const records = mode === Mode.ask ? new Float64Array(0) : readList(mode, Math.max(result, 0));
      const block = blocks.find(Boolean);
      if (block) new Uint8Array(block).set(new Uint8Array(wasm.memory.buffer, addresses.get(block), block.byteLength));
      answer = { sequence, result, argumentBuffer: results, records, block, args };
    }
    for (const address of addresses.values()) wasm.memoryRelease(address);
    publisher.collectEvents();
    return answer;
  }

  return {
    execute(batch) {
      const { commands } = batch;
      const answers: Answer[] = [];
      for (let at = 0; at < commands.length; header[Frame.sequence]++) {
        const routeIndex = commands[at + Command.route];
        const mode = commands[at + Command.mode];
        const argumentLength = commands[at + Command.argumentLength];
        const changeCount = commands[at + Command.changeCount];
        at += Command.changes;
        for (let change = 0; change < changeCount; change++, at += 3) {
          sentWords[commands[at]] = commands[at + 1];
          sentWords[commands[at] + 1] = commands[at + 2];
        }
        argumentBuffer().set(sent.subarray(0, argumentLength));
        const args: number[] = [];
        const blocks: (ArrayBuffer | undefined)[] = [];
        for (let i = 0; i < functions[routeIndex].length; i++) {
          if (routes[routeIndex].addresses.includes(i)) blocks[i] = batch.blocks[commands[at++]];
          args.push(commands[at++]);
        }
        if (mode === Mode.queueTarget) {
          targets.push(args[0], sent.slice(0, argumentLength), batch);
        } else if (mode !== Mode.skip) {
          const answer = run(routeIndex, mode, args, blocks);
          if (answer) answers.push(answer);
        }
      }
      return answers;
    },

    applyTargets: () => targets.moveBodies(wasm, argumentBuffer),
  };
}
