import type { Body } from '../bodies/body.ts';
import type { Collider } from '../bodies/collider.ts';
import type { Contact } from '../bodies/contacts.ts';
import type { Joint } from '../joints/joint.ts';

/** The end of a contact. Its colliders are those with which it began, for as long as their bodies keep them. */
export type ContactEnd<B extends Body = Body> = Pick<Contact<B>, 'bodyA' | 'bodyB' | 'colliderA' | 'colliderB'>;

/** A body in a sensor. Leaving names the same colliders as entering, for as long as their bodies keep them. */
export interface SensorOverlap<B extends Body = Body> {
  /** The body that has the sensor. */
  readonly sensor: B;
  /** The body that is in it. */
  readonly body: B;
  /** The collider of `sensor` that was entered. */
  readonly sensorCollider: Collider<B>;
  /** The collider of `body` that entered it. */
  readonly collider: Collider<B>;
}

/** The argument of each event's listener. A body in an event may have been removed since, so check `isRemoved`. */
export interface WorldEvents<B extends Body = Body> {
  /** Two bodies began to touch. */
  contactBegin: Contact<B>;
  /**
   * Two bodies hit each other faster than `World.impactThreshold`, whether or not they were touching already. The
   * `impulse` is that of the whole blow, without the weight that the contact bears.
   */
  impact: Contact<B>;
  /** Two bodies stopped touching, or one of them was removed. */
  contactEnd: ContactEnd<B>;
  /** A body began to overlap a sensor. */
  sensorEnter: SensorOverlap<B>;
  /** A body stopped overlapping a sensor, or one of them was removed. */
  sensorExit: SensorOverlap<B>;
  /** A body fell asleep. */
  sleep: { readonly body: B };
  /** A body woke up. */
  wake: { readonly body: B };
  /**
   * A joint bore more than its `breakForce` or `breakTorque`, and was removed. Listeners on both its bodies are called.
   */
  jointBreak: { readonly joint: Joint<B> };
  /** A body left the world's `bounds`, and was disabled. */
  outOfBounds: { readonly body: B };
  /**
   * The kinematic body `by` began to press a character's `body` against something that does not give way. It goes on
   * through the character. Listeners on both bodies are called.
   */
  crush: { readonly body: B; readonly by: B };
  /**
   * A body's motion stopped being finite, so the body was put back and disabled. With no listener, a warning is logged.
   */
  bodyFault: { readonly body: B };
}
