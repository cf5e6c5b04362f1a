// Events are collected as soon as the engine has produced them, while their indices still refer to the right bodies.
// They are delivered to listeners after the next step.

import { stateOf } from '../bodies/body.ts';
import type { BodyState } from '../bodies/body-state.ts';
import { type BodyLookup, contactAt, eventRecordAt } from '../bodies/contacts.ts';
import { EventRecord, EventType, noId } from '../generated/abi.ts';
import { Callbacks } from '../runtime/callbacks.ts';
import type { SnapshotParticipant } from '../snapshots/participant.ts';
import { checkChoice, checkFunction } from '../validation/checks.ts';
import type { Core } from '../world/core.ts';
import type { WorldEvents } from './world-events.ts';

type Listener = (event: never) => void;

/** The lists of listeners, indexed by EventType. */
export type Listeners = (Callbacks<Listener> | undefined)[];

interface PendingEvent {
  readonly type: number;
  readonly event: object;
  readonly a: BodyState;
  readonly b: BodyState | undefined;
}

// A crowd is only warned of, and has no listeners.
const { crowd: crowdType, ...listenedTypes } = EventType;
const eventTypes: Record<keyof WorldEvents, number> = listenedTypes;

const hasListener = (listeners: Listeners | undefined, type: number): boolean =>
  (listeners?.[type]?.activeCount ?? 0) > 0;

/** Returns the argument for the listeners of the EventRecord at `numbers[at]`, which is of two bodies. */
function pairEventAt(bodies: BodyLookup, numbers: Float64Array, at: number, a: BodyState, b: BodyState): object {
  const type = numbers[at + EventRecord.type];
  if (type === EventType.contactBegin || type === EventType.impact) return contactAt(bodies, numbers, at, a, b);
  const colliderA = bodies.colliderAt(a.bodyIndex, numbers[at + EventRecord.colliderA] | 0);
  const colliderB = bodies.colliderAt(b.bodyIndex, numbers[at + EventRecord.colliderB] | 0);
  return type === EventType.contactEnd
    ? { bodyA: a.body, bodyB: b.body, colliderA, colliderB }
    : { sensor: a.body, body: b.body, sensorCollider: colliderA, collider: colliderB };
}

/** Keeps a world's listeners, and the events that have not been delivered yet. */
export class Events implements SnapshotParticipant<readonly PendingEvent[]> {
  readonly #core: Core;
  #listeners: Listeners = [];
  /** The number of listeners on the world and on all its bodies, indexed by EventType. */
  readonly #listenerCounts = Object.keys(eventTypes).map(() => 0);
  #pending: PendingEvent[] = [];
  #delivering: PendingEvent[] | undefined;
  #hasWarnedOfCrowd = false;

  constructor(core: Core) {
    this.#core = core;
  }

  /** Adds a listener to the world, or to `body` if it is given. Returns a function that removes the listener. */
  listen(call: string, name: string, listener: Listener, body?: BodyState): () => void {
    const type = eventTypes[checkChoice(call, 'event', name, eventTypes)];
    checkFunction(call, 'listener', listener);
    if (body) body.listeners ??= [];
    const listeners = body?.listeners ?? this.#listeners;
    listeners[type] ??= new Callbacks();
    const list = listeners[type];
    const entry = list.add(listener);
    this.#listenerCounts[type]++;
    this.updateEventMask();
    return () => {
      if (!list.remove(entry) || body?.isRemoved) return;
      this.#listenerCounts[type]--;
      this.updateEventMask();
    };
  }

  /**
   * Adds a body's listeners to the counts, or subtracts them. A removed body keeps its listeners in case a restore
   * brings it back, but they are not counted. Call `updateEventMask()` afterwards.
   */
  countListeners({ listeners }: BodyState, sign: 1 | -1): void {
    for (let type = 0; listeners && type < listeners.length; type++) {
      this.#listenerCounts[type] += sign * (listeners[type]?.activeCount ?? 0);
    }
  }

  /** Whether anything listens for the events that the removal of a body causes. */
  get wantsEnds(): boolean {
    return this.#listenerCounts[EventType.contactEnd] + this.#listenerCounts[EventType.sensorExit] > 0;
  }

  /** Tells the engine which events have a listener. */
  updateEventMask(): void {
    if (this.#core.isDisposed) return;
    const wanted = this.#listenerCounts.reduce((bits, count, bit) => (count > 0 ? bits | (1 << bit) : bits), 0);
    this.#core.wasm.eventsWant(wanted | (1 << EventType.bodyFault));
  }

  /** Moves the events from the engine's queue to the pending list. It runs no user code. */
  collect(): void {
    const { wasm, bodies, memory } = this.#core;
    const count = wasm.eventsCount();
    if (count === 0) return;
    for (let first = 0; first < count; ) {
      const read = wasm.eventsRead(first);
      for (let recordIndex = 0; recordIndex < read; recordIndex++)
        this.collectOne(bodies, memory.argumentBuffer, eventRecordAt(recordIndex));
      first += read;
    }
    wasm.eventsClear();
  }

  /** Adds the EventRecord at `numbers[at]` to the pending list, if the event is wanted. */
  collectOne(bodies: BodyLookup, numbers: Float64Array, at: number): void {
    const type = numbers[at + EventRecord.type] | 0;
    const bodyIndexA = numbers[at + EventRecord.bodyA] | 0;
    const bodyIndexB = numbers[at + EventRecord.bodyB] | 0;
    if (type === crowdType) {
      this.#warnOfCrowd(bodies.stateAt(bodyIndexA));
      return;
    }
    if (type === EventType.jointBreak) {
      // In this event, the field for body A holds a jointIndex.
      const joint = this.#core.joints.at(bodyIndexA);
      const [a, b] = [joint.body, joint.base].map((body) => body && stateOf(this.#core, '', '', body));
      this.#pending.push({ type, event: { joint }, a: a as BodyState, b });
      return;
    }
    const isWanted =
      type === EventType.bodyFault ||
      hasListener(this.#listeners, type) ||
      hasListener(bodies.peek(bodyIndexA)?.listeners, type) ||
      hasListener(bodies.peek(bodyIndexB)?.listeners, type);
    if (!isWanted) return;

    const a = bodies.stateAt(bodyIndexA);
    const b = bodyIndexB === noId ? undefined : bodies.stateAt(bodyIndexB);
    let event: object;
    if (!b) event = { body: a.body };
    else if (type === EventType.crush) event = { body: a.body, by: b.body };
    else event = pairEventAt(bodies, numbers, at, a, b);
    this.#pending.push({ type, event, a, b });
  }

  /**
   * Calls the listeners of the pending events. Events that the listeners cause wait for the next step, so this always
   * ends.
   */
  deliver(): void {
    if (this.#pending.length === 0) return;
    const pending = this.#pending;
    this.#pending = [];
    this.#delivering = pending;
    for (const { type, event, a, b } of pending) {
      if (type === EventType.bodyFault && !hasListener(this.#listeners, type) && !hasListener(a.listeners, type)) {
        console.warn(`The motion of body ${a.id} stopped being finite, so it was put back and disabled.`);
      }
      this.#emit(this.#listeners[type], event);
      this.#emit(a.listeners?.[type], event, a);
      this.#emit(b?.listeners?.[type], event, b);
    }
    this.#delivering = undefined;
  }

  save(): readonly PendingEvent[] {
    return [...this.#pending];
  }

  restore(saved: readonly PendingEvent[]): void {
    // If a listener called restore(), the remaining events of its step are dropped, since that step has been undone.
    if (this.#delivering) this.#delivering.length = 0;
    this.#pending = [...saved];
    this.updateEventMask();
  }

  clear(): void {
    this.#listeners = [];
    this.#pending = [];
  }

  /** Warns at most once for a world. */
  #warnOfCrowd(member: BodyState): void {
    if (this.#hasWarnedOfCrowd) return;
    this.#hasWarnedOfCrowd = true;
    console.warn(
      `Body ${member.id} and many others are inside one another at one spot, and will slide apart. ` +
        'If they are instances of an InstancedMesh, call setMatrixAt() for each before addInstances(). ' +
        'Otherwise, give each body a position of its own.',
    );
  }

  #emit(list: Callbacks<Listener> | undefined, event: object, owner?: BodyState): void {
    if (!list) return;
    const { entries } = list;
    for (let i = 0, count = entries.length; i < count && !this.#core.isDisposed && !owner?.isRemoved; i++) {
      const { value: listener, isActive } = entries[i];
      try {
        if (isActive) listener(event as never);
      } catch (error) {
        this.#core.deferred.keep(error);
      }
    }
  }
}
