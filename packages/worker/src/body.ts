import type { Contact } from '@engine/core';
import { type BodyState, contactAt, EventRecord } from '@engine/core/internal';
import { SceneBody, type TransformSync } from '@engine/three/internal';
import type { Answer } from './protocol.ts';
import { cannotCross } from './queries.ts';
import type { Replica } from './replica.ts';

/** A body of a worker world. Its getters give the last step that `update()` took in, with what has been set since. */
export class WorkerBody extends SceneBody {
  readonly #state: BodyState;
  readonly #replica: Replica;

  /** Bodies come from a world. */
  constructor(state: BodyState, transformSync: TransformSync, replica: Replica) {
    super(state, transformSync);
    this.#state = state;
    this.#replica = replica;
  }

  /**
   * Finds where the body touches others, as of the worker's latest step. The second signature cannot be called. It lets
   * this body be passed wherever a Body is only named, as in a joint's options.
   */
  override getContacts(): Promise<Contact<this>[]>;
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
