import type { Contact } from '@engine/core';
import { type BodyState, contactAt, EventRecord } from '@engine/core/internal';
import { SceneBody, type TransformSync } from '@engine/three/internal';
import type { Answer } from './protocol.ts';
import { cannotCross } from './queries.ts';
import type { Replica } from './replica.ts';

/**
 * A body in a worker world. Its getters return the state that the last `update()` received, or what you have set since.
 */
export class WorkerBody extends SceneBody {
  readonly #state: BodyState;
  readonly #replica: Replica;

  /** Bodies come from a world. */
  constructor(state: BodyState, transformSync: TransformSync, replica: Replica) {
    super(state, transformSync);
    this.#state = state;
    this.#replica = replica;
  }

  /** Resolves to the body's contacts, as of the worker's latest step. */
  override getContacts(): Promise<Contact<this>[]>;
  /** This signature cannot be called. It lets you pass a worker body where a `Body` is expected, as in a joint. */
  override getContacts(this: never): never;
  override getContacts(): unknown {
    const { channel, history } = this.#replica;
    const read = ([{ sequence, result, records }]: Answer[]): Contact[] =>
      Array.from({ length: result }, (_, i) => {
        const at = i * EventRecord.stride;
        const other = history.asOf(sequence).stateAt(records[at + EventRecord.bodyB]);
        return contactAt(history, records, at, this.#state, other);
      });
    return channel.ask('Body.getContacts', () => super.getContacts(), read, 'contactsRead');
  }

  /** Throws, since a worker world cannot run a behaviour. */
  override addBehavior(this: never): never {
    throw cannotCross('Body.addBehavior', 'a function', 'Set velocities or apply impulses before each update().');
  }
}
