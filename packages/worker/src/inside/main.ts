// The worker's program, which the build bundles into one script. It has the engine's exports and none of the classes
// around them, since every argument has been checked on the main thread.
import { type Exports, Stage } from '@engine/core/internal';
import { Frame, type FromWorker, type Post, type Setup, type ToWorker } from '../protocol.ts';
import { createClock } from './clock.ts';
import { createCommandExecutor } from './command-executor.ts';
import { createFramePublisher } from './frame-publisher.ts';

interface Port {
  postMessage: Post<FromWorker>;
  onmessage: ((event: { data: ToWorker }) => void) | null;
}

interface Scope extends Partial<Port> {
  process: { getBuiltinModule(name: string): { parentPort: Port } };
}

/** The weight of each new step in the running mean of a step's cost, which thus covers about ten steps. */
const costSmoothing = 0.1;
const pageSize = 65536;

const scope = globalThis as unknown as Scope;
const port = scope.postMessage ? (scope as Port) : scope.process.getBuiltinModule('node:worker_threads').parentPort;
const post: Post<FromWorker> = (message, transfer = []) => port.postMessage(message, transfer);

/** Makes the world, and returns the handler of all later messages. */
function start(setup: Setup): (message: ToWorker) => void {
  const [engine, ...secondaries] = setup.modules;
  const primary = new WebAssembly.Instance(engine).exports;
  const link = (secondary: WebAssembly.Module): unknown => new WebAssembly.Instance(secondary, { '': primary });
  for (const secondary of secondaries) link(secondary);
  const wasm = primary as unknown as Exports & { _initialize?(): void };
  const stepCount = setup.loaded?.stepCount ?? 0;
  if (setup.loaded) {
    wasm.memory.grow((setup.loaded.memory.length - wasm.memory.buffer.byteLength) / pageSize);
    new Uint8Array(wasm.memory.buffer).set(setup.loaded.memory);
    // The handlers keep `setup`, and have no more use for the copy.
    setup.loaded = undefined;
  } else {
    wasm._initialize?.();
    wasm.worldCreate(...setup.world);
  }
  wasm.replicaAttach();

  const publisher = createFramePublisher(wasm, setup.isShared, post);
  const { header } = publisher;
  header[Frame.stepCount] = stepCount;
  const executor = createCommandExecutor(wasm, setup.routes, publisher, step);
  // A change that is made while the clock runs is published with the next step, or else when the clock stops.
  const clock = createClock(1000 * setup.world[1], takeSteps, () => publisher.publish(false));
  let isProfiling = false;

  function takeSteps(count: number): void {
    const before = performance.now();
    for (let i = 0; i < count; i++) step();
    publisher.publish(false);
    const cost = (performance.now() - before) / (1000 * count);
    header[Frame.stepCost] += costSmoothing * (cost - header[Frame.stepCost]);
  }

  function step(): void {
    executor.applyTargets();
    const failures = wasm.memoryFailureCount();
    if (!isProfiling) wasm.worldStep();
    for (let stage = 0; isProfiling && stage < Stage.count; stage++) {
      const before = performance.now();
      wasm.worldRunStage(stage);
      header[Frame.stageMs + stage] = performance.now() - before;
    }
    if (wasm.memoryFailureCount() !== failures) post({ kind: 'short of memory' });
    header[Frame.stepCount]++;
    publisher.collectEvents();
  }

  return (message) => {
    if (message.kind === 'batch') {
      const stepsBefore = header[Frame.stepCount];
      const answers = executor.execute(message);
      const hasStepped = header[Frame.stepCount] > stepsBefore;
      if (hasStepped || !clock.isRunning()) publisher.publish(hasStepped);
      const blocks = answers.flatMap((answer) => answer.block ?? []);
      if (answers.length > 0) post({ kind: 'answers', answers }, blocks);
    } else if (message.kind === 'link') {
      link(message.secondary);
    } else if (message.kind === 'copy') {
      const memory = new Uint8Array(wasm.memory.buffer).slice();
      post({ kind: 'copy', copy: { memory, stepCount: header[Frame.stepCount] } }, [memory.buffer]);
    } else if (message.kind === 'clock') {
      clock.set(message.runs);
    } else if (message.kind === 'profiling') {
      isProfiling = message.isOn;
    } else if (message.kind === 'spent') {
      publisher.recycle(message.frames);
    }
  };
}

port.onmessage = ({ data }) => {
  const receive = start(data as Setup);
  port.onmessage = (event) => receive(event.data);
  post({ kind: 'ready' });
};
