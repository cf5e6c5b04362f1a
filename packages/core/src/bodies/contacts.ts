// Reads contacts from the engine, for `Body.getContacts()` and for the `contactBegin` and `impact` events.
import { ArgumentRecord, EventRecord } from '../generated/abi.ts';
import { faceOf, surfaceOf } from '../shapes/shape.ts';
import { outOfMemory } from '../validation/errors.ts';
import { vec3At, type XYZ } from '../validation/vectors.ts';
import type { Bodies } from './bodies.ts';
import type { Body } from './body.ts';
import type { BodyState } from './body-state.ts';
import type { Collider } from './collider.ts';

/** A contact between two bodies: where they touch, and how hard. */
export interface Contact<B extends Body = Body> {
  /** The first body. In `Body.getContacts()`, it is the body whose method was called. */
  readonly bodyA: B;
  /** The second body. */
  readonly bodyB: B;
  /** The collider of `bodyA` that is in contact. */
  readonly colliderA: Collider<B>;
  /** The collider of `bodyB` that is in contact. */
  readonly colliderB: Collider<B>;
  /** The number of the touched triangle, as in `Hit.face`, if one collider is a mesh or a heightfield. */
  readonly face: number | undefined;
  /** The surface index of that triangle, or undefined if the shape has no `surfaceIndices`. */
  readonly surface: number | undefined;
  /** The contact point in world space, in metres. */
  readonly point: XYZ;
  /** The unit normal, which points from A to B. */
  readonly normal: XYZ;
  /** The closing speed along the normal, in m/s. In an event, it is the speed before the impact. */
  readonly speed: number;
  /** The impulse along the normal, in N·s. */
  readonly impulse: number;
}

/** Maps the indices in an event or hit record to objects. */
export type BodyLookup = Pick<Bodies, 'peek' | 'stateAt' | 'colliderAt'>;

/** Returns the offset in the argument buffer of an EventRecord in the bulk area. */
export const eventRecordAt = (recordIndex: number): number => ArgumentRecord.bulk + recordIndex * EventRecord.stride;

/** Returns the contact that the EventRecord at `numbers[at]` describes. */
export function contactAt(bodies: BodyLookup, numbers: Float64Array, at: number, a: BodyState, b: BodyState): Contact {
  const colliderA = bodies.colliderAt(a.bodyIndex, numbers[at + EventRecord.colliderA] | 0);
  const colliderB = bodies.colliderAt(b.bodyIndex, numbers[at + EventRecord.colliderB] | 0);
  const nonDynamic = a.spec.type === 'dynamic' ? colliderB : colliderA;
  const triangle = numbers[at + EventRecord.face] | 0;
  return {
    bodyA: a.body,
    bodyB: b.body,
    colliderA,
    colliderB,
    face: faceOf(nonDynamic.shape, triangle),
    surface: surfaceOf(nonDynamic.shape, triangle),
    point: vec3At(numbers, at + EventRecord.point),
    normal: vec3At(numbers, at + EventRecord.normal),
    speed: numbers[at + EventRecord.speed],
    impulse: numbers[at + EventRecord.impulse],
  };
}

/** Returns the contacts of a body as of the last step. */
export function contactsOf(call: string, state: BodyState): Contact[] {
  const { core } = state;
  const count = state.enter(call).contactsFind(state.bodyIndex);
  if (count < 0) throw outOfMemory(call);
  const contacts: Contact[] = [];
  while (contacts.length < count) {
    const read = core.wasm.contactsRead(contacts.length);
    for (let recordIndex = 0; recordIndex < read; recordIndex++) {
      const other = core.bodies.stateAt(core.memory.argumentBuffer[eventRecordAt(recordIndex) + EventRecord.bodyB] | 0);
      contacts.push(contactAt(core.bodies, core.memory.argumentBuffer, eventRecordAt(recordIndex), state, other));
    }
  }
  return contacts;
}
