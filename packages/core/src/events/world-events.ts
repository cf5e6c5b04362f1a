import type { Body } from '../bodies/body.ts';
import type { Collider } from '../bodies/collider.ts';
import type { Contact } from '../bodies/contacts.ts';
import type { Joint } from '../joints/joint.ts';

/** The end of a contact. It names the colliders with which the contact began, if their bodies still have them. */
export type ContactEnd<B extends Body = Body> = Pick<Contact<B>, 'bodyA' | 'bodyB' | 'colliderA' | 'colliderB'>;

/** A body's overlap with a sensor. `sensorExit` names the same colliders as `sensorEnter`, if they still exist. */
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
   * Two bodies hit each other faster than `World.impactThreshold`, even if they were already touching. The `impulse` is
   * the total for the collision, without the weight that rests on the contact.
   */
  impact: Contact<B>;
  /** Two bodies stopped touching, or one of them was removed. */
  contactEnd: ContactEnd<B>;
  /** A body began to overlap a sensor. */
  sensorEnter: SensorOverlap<B>;
  /** A body stopped overlapping a sensor, or one of them was removed. */
  sensorExit: SensorOverlap<B>;
  /** A body fell asleep. */
  sleep: {
    /** The body that fell asleep. */
    readonly body: B;
  };
  /** A body woke up. */
  wake: {
    /** The body that woke up. */
    readonly body: B;
  };
  /**
   * The load on a joint exceeded its `breakForce` or `breakTorque`, so it was removed. Listeners on both its bodies are
   * called.
   */
  jointBreak: {
    /** The joint that broke. */
    readonly joint: Joint<B>;
  };
  /** A body left the world's `bounds`, and was disabled. */
  outOfBounds: {
    /** The body that left. Remove it, or move it back and set `enabled` to true. */
    readonly body: B;
  };
  /**
   * A kinematic body began to crush a character against something that does not give way. The kinematic body carries on
   * through the character. Listeners on both bodies are called.
   */
  crush: {
    /** The character's body. */
    readonly body: B;
    /** The kinematic body that is crushing it. */
    readonly by: B;
  };
  /**
   * A body's motion became infinite or NaN, so the body was put back and disabled. With no listener, a warning is
   * logged.
   */
  bodyFault: {
    /** The body that was disabled. Remove the cause before you enable it again. */
    readonly body: B;
  };
}
