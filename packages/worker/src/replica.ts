// Makes a core the replica of a world in a worker. It sends commands to the worker, and applies the worker's frames.
import { type Core, EventRecord, EventType, Memory, noId, Stage, UpdateKind } from '@engine/core/internal';
import { Channel } from './channel.ts';
import { routeIndexOf } from './command-recorder.ts';
import { HandleHistory } from './handle-history.ts';
import { Motions } from './motions.ts';
import { PendingBodyChanges } from './pending-body-changes.ts';
import { PendingFluidChanges } from './pending-fluid-changes.ts';
import { Frame, Mode } from './protocol.ts';

/** The replica must hear of these whether the user listens or not. */
const vitalEvents = (1 << EventType.bodyFault) | (1 << EventType.outOfBounds) | (1 << EventType.jointBreak);

export class Replica {
  readonly core: Core;
  readonly channel: Channel;
  readonly history: HandleHistory;
  readonly motions: Motions;
  /** The header of the last frame. */
  readonly header = new Float64Array(Frame.events);
  /** While this is set, each `moveTo()` of a body is for the step after that of the one before. */
  isQueuingTargets = false;
  /** Records a command that the worker answers once it has taken a step. */
  readonly askForStep: () => void;

  readonly #bodyChanges: PendingBodyChanges;
  readonly #fluidChanges: PendingFluidChanges;
  /** The events of the frames that have been applied, until they are queued for the listeners. */
  readonly #events: Float64Array[] = [];
  #isListening = false;
  #islands = { count: 0, isAsked: false };

  constructor(core: Core) {
    this.core = core;
    this.motions = new Motions(core.wasm);
    const { wasm } = this.motions;
    this.channel = new Channel(wasm);
    this.history = new HandleHistory(core);
    const { recorder } = this.channel;
    core.wasm = recorder.wasm;
    core.memory = new Memory(recorder.wasm);
    core.copyEngine = () => this.channel.copyEngine();
    this.header[Frame.stepCount] = core.stepper.stepCount;
    this.#bodyChanges = new PendingBodyChanges(wasm, core.memory, recorder);
    this.#fluidChanges = new PendingFluidChanges(wasm, core.memory, recorder);
    this.askForStep = recorder.wasm.worldStep;
    this.#intercept();
  }

  beforeBodyRemoved(bodyIndex: number): void {
    this.history.retireBody(
      bodyIndex,
      this.channel.recorder.sequence,
      this.#isListening || this.channel.firstAwaited < Infinity,
    );
  }

  /** Brings the replica up to the worker's last frame, and queues the events. It runs none of the user's code. */
  receive(): void {
    try {
      this.channel.takeFrames(this.#applyFrame);
    } catch (error) {
      // The frame is tried again next time, but the one before it is the worker's already.
      this.motions.release();
      throw error;
    }
    const sequence = this.header[Frame.sequence];
    for (let i = 0; i < this.#events.length; i++) this.#collect(this.#events[i]);
    if (this.#events.length > 0) this.#events.length = 0;
    this.history.forgetBefore(Math.min(sequence, this.channel.firstAwaited));
  }

  readStageTimes(): void {
    const { stageMs } = this.core.stepper;
    for (const name of Object.keys(stageMs) as (keyof typeof stageMs)[]) {
      stageMs[name] = this.header[Frame.stageMs + Stage[name]];
    }
  }

  readonly #applyFrame = (frame: Float64Array, isLast: boolean): void => {
    const motionsAt = Frame.events + frame[Frame.eventLength];
    const awakeListAt = 8 * motionsAt + frame[Frame.motionBytes];
    const awakeAt = awakeListAt + frame[Frame.awakeListBytes];
    const asleepAt = awakeAt + frame[Frame.awakeBytes];
    const motions = this.motions;
    const { buffer } = frame;
    motions.applyUpdate(UpdateKind.fallenAsleep, buffer, asleepAt, asleepAt + frame[Frame.fallenAsleepBytes]);
    if (isLast) {
      motions.applyAwake(frame[Frame.awakeListVersion], buffer, awakeListAt, awakeAt, asleepAt);
      motions.setMotions(buffer, 8 * motionsAt);
      this.history.forEachBodySince(frame[Frame.sequence], motions.discard);
      this.#bodyChanges.reapplyFrom(frame[Frame.sequence]);
      this.#fluidChanges.reapplyFrom(frame[Frame.sequence]);
    }
    if (motionsAt > Frame.events) this.#events.push(frame.slice(Frame.events, motionsAt));
    for (let i = 0; i < Frame.events; i++) this.header[i] = frame[i];
  };

  #collect(records: Float64Array): void {
    const { wasm, events, joints } = this.core;
    for (let at = 1; at < records.length; at += 1 + EventRecord.stride) {
      const history = this.history.asOf(records[at - 1]);
      const type = records[at + EventRecord.type];
      const a = records[at + EventRecord.bodyA];
      const b = records[at + EventRecord.bodyB];
      if (type === EventType.jointBreak) {
        // B is the joint's generation, which tells whether the user has removed it meanwhile.
        if (wasm.jointGeneration(a) !== b) continue;
        events.collectOne(history, records, at);
        joints.remove(a);
      } else if (!history.isLost(a) && (b === noId || !history.isLost(b))) {
        events.collectOne(history, records, at);
        const disables = type === EventType.bodyFault || type === EventType.outOfBounds;
        if (disables && !history.isGone(a)) wasm.bodySetEnabled(a, false);
      }
    }
  }

  /** Replaces the exports that need more than their routes give them. */
  #intercept(): void {
    const { recorder } = this.channel;
    const { wasm } = recorder;
    const plain = { ...wasm };
    const moveTo = routeIndexOf('bodyMoveTo');
    const eventsWant = routeIndexOf('eventsWant');

    wasm.bodyMoveTo = (bodyIndex) =>
      this.isQueuingTargets ? recorder.record(moveTo, Mode.queueTarget, [bodyIndex]) : plain.bodyMoveTo(bodyIndex);
    wasm.colliderRemove = (bodyIndex, colliderIndex) => {
      this.history.retireCollider(colliderIndex, recorder.sequence);
      plain.colliderRemove(bodyIndex, colliderIndex);
    };
    wasm.eventsWant = (wanted) => {
      this.#isListening = wanted !== 1 << EventType.bodyFault;
      recorder.record(eventsWant, Mode.run, [wanted | vitalEvents]);
    };
    wasm.jointAdd = (baseIndex, bodyIndex) => {
      const jointIndex = plain.jointAdd(baseIndex, bodyIndex);
      if (jointIndex === noId) return jointIndex;
      // The bodies have moved on in the worker, so it must take the joint's frames as the replica's bodies see them.
      wasm.replicaGetJointEnds(jointIndex);
      wasm.replicaSetJointEnds(jointIndex);
      return jointIndex;
    };
    // Only the worker knows what an explosion reaches, and nothing waits for its answer.
    wasm.worldExplode = (radius, impulsePerArea) => {
      recorder.askMode = Mode.ask;
      plain.worldExplode(radius, impulsePerArea);
      return 1;
    };
    // The worker keeps its own time.
    wasm.worldStep = () => 1;
    // A ray's fast path leaves its checks to the engine, whose answer would come too late. -1 selects the slow path.
    wasm.queryPlainRay = () => -1;
    wasm.worldContactCount = () => this.header[Frame.contacts];
    wasm.worldIslandCount = () => {
      const islands = this.#islands;
      const note = ([{ result }]: { result: number }[]): void => {
        this.#islands = { count: result, isAsked: false };
      };
      // A failure is for update() to report.
      if (!islands.isAsked) this.channel.ask('World.stats', plain.worldIslandCount, note).catch(() => {});
      islands.isAsked = true;
      return islands.count;
    };
    wasm.eventsWant(1 << EventType.bodyFault);
  }
}
