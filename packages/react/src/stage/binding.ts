// A binding keeps one of the engine's objects in line with one component. It holds all the state, so that React has no
// work to do when a child arrives or a frame passes.

import { type Body, EngineError, type WorldEvents } from '@engine/three';
import { type Ref, useEffect, useInsertionEffect, useLayoutEffect, useState } from 'react';
import { changedKeys, type Options, remembered } from '../props/compare.ts';
import { invalid } from '../props/errors.ts';
import { refuseRapierProps } from '../props/rapier-names.ts';
import { type SplitProps, splitProps } from '../props/split.ts';
import { type Refreshable, type Stage, useStage } from './stage.ts';

/** A body or a world. */
interface Emitter {
  on(event: keyof WorldEvents, listener: (event: object) => void): () => void;
}

/** Whether an event names a body, a collider or a joint that passes a test. */
export function involves(event: object, test: (value: unknown) => boolean): boolean {
  const { joint } = event as Partial<WorldEvents<Body>['jointBreak']>;
  for (const key in event) if (test((event as Options)[key])) return true;
  return joint !== undefined && (test(joint.body) || test(joint.base));
}

export abstract class Binding<Value> implements Refreshable {
  /** The component's name, for error messages. */
  readonly call: string;
  readonly stage: Stage;
  /** The engine's object, which is what the ref holds. */
  value: Value | undefined;
  /** The props of the last commit. */
  props!: SplitProps;
  /** Whether the component's layout effects are mounted. They are not while Suspense hides it. */
  isShown = false;
  /** Sends an error to the component's error boundary. */
  fail!: (error: unknown) => void;
  ref: Ref<Value> | undefined;

  /** The set of the stage that the binding is in, for as long as it is shown. */
  readonly #peers: Set<Refreshable> | undefined;
  #applied: Options = {};
  #appliedProps: SplitProps | undefined;
  #attached: { ref: Ref<Value>; value: Value; cleanUp: unknown } | undefined;
  #listening: { emitter: Emitter | undefined; names: string; stops: (() => void)[] } | undefined;

  constructor(call: string, stage: Stage, peers: Set<Refreshable> | undefined) {
    this.call = call;
    this.stage = stage;
    this.#peers = peers;
  }

  /** Makes or changes `value`, given the options and the keys of those that have changed. Returns whether it did. */
  protected abstract reconcile(options: Options, changed: readonly string[]): boolean;

  /** Takes `value` out of the world. */
  protected abstract remove(value: Value): void;

  /** What the handlers listen to. Unless that is the component's own body, `isOwn` picks its events. */
  protected get emitter(): Emitter | undefined {
    return this.stage.world;
  }

  protected isOwn(_event: object): boolean {
    return true;
  }

  /** Whether there are props that have not been applied yet. */
  get hasNewProps(): boolean {
    return this.props !== this.#appliedProps;
  }

  /** Brings the engine in line with the props and the children. It touches nothing if they have not changed. */
  apply(): void {
    if (!this.isShown || !this.stage.isLive) return;
    try {
      this.#apply();
    } catch (error) {
      // The engine names a call of its own, which the program never made.
      if (error instanceof EngineError) error.message = error.message.replace(/^[\w.]+(?=: )/, this.call);
      throw error;
    }
  }

  #apply(): void {
    const { props, hasNewProps } = this;
    const changed = hasNewProps ? changedKeys(this.#applied, props.options) : [];
    if (hasNewProps) this.#applied = remembered(props.options);
    const hasChanged = this.reconcile(props.options, changed);
    this.#appliedProps = props;
    if (hasChanged) this.stage.markChanged();
    if (!hasChanged && !hasNewProps && this.#attached?.value === this.value) return;
    this.#listen();
    this.#attachRef(this.value);
  }

  /** Runs after each commit of the component. */
  commit(): void {
    this.apply();
  }

  /** Does as `apply()` does, outside of an effect, where React would not catch an error. */
  refresh(): void {
    try {
      this.apply();
    } catch (error) {
      this.#peers?.delete(this);
      this.fail(error);
    }
  }

  show(): void {
    this.isShown = true;
    this.#peers?.add(this);
    if (this.value) this.stage.hidden.delete(this.value);
  }

  hide(): void {
    this.isShown = false;
    this.#peers?.delete(this);
    this.stage.waiting.delete(this);
    if (this.value) this.stage.hidden.add(this.value);
    this.#attachRef(undefined);
  }

  /** Removes the engine's object. The next `apply()` makes another. */
  destroy(): void {
    this.#stopListening();
    const { value } = this;
    if (value === undefined) return;
    this.value = undefined;
    this.remove(value);
    if (this.stage.isLive) this.stage.markChanged();
  }

  #attachRef(value: Value | undefined): void {
    const old = this.#attached;
    const ref = this.ref ?? null;
    if (old?.value === value && old?.ref === ref) return;
    this.#attached = undefined;
    if (typeof old?.cleanUp === 'function') old.cleanUp();
    else if (old) assign(old.ref, null);
    if (value !== undefined) this.#attached = { ref, value, cleanUp: assign(ref, value) };
  }

  /** There is one listener for each event, which calls whichever handler is the latest. */
  #listen(): void {
    const { handlers } = this.props;
    const names = Object.keys(handlers) as (keyof WorldEvents)[];
    if (names.length === 0 && !this.#listening) return;
    const emitter = names.length > 0 && this.value !== undefined ? this.emitter : undefined;
    for (const name of names) {
      if (typeof handlers[name] !== 'function')
        throw invalid(this.call, `the handler of ${name}`, 'a function', handlers[name]);
    }
    if (emitter === this.#listening?.emitter && names.join() === this.#listening?.names) return;
    this.#stopListening();
    if (!emitter) return;
    this.#listening = { emitter, names: names.join(), stops: [] };
    for (const name of names) this.#listening.stops.push(emitter.on(name, (event) => this.#deliver(name, event)));
  }

  #deliver(name: string, event: object): void {
    try {
      if (this.isOwn(event)) (this.props.handlers[name] as ((event: object) => void) | undefined)?.(event);
    } catch (error) {
      this.fail(error);
    }
  }

  #stopListening(): void {
    for (const stop of this.#listening?.stops ?? []) stop();
    this.#listening = undefined;
  }
}

function assign<Value>(ref: Ref<Value>, value: Value | null): unknown {
  if (typeof ref === 'function') return ref(value);
  if (ref) ref.current = value;
  return undefined;
}

/** Returns a function that throws an error in the component's next render, and so sends it to an error boundary. */
function failWith(setState: (update: () => never) => void): (error: unknown) => void {
  return (error) =>
    setState(() => {
      throw error;
    });
}

/** Does as `failWith()` does, for a component that has no state. */
export const useFail = (): ((error: unknown) => void) => failWith(useState<never>()[1]);

/**
 * Gives a component a binding, and returns that with the props of its group.
 *
 * The engine's object is made in a layout effect, so that refs are set before the parent's effects run. It is not removed
 * when that effect is cleaned up, since Suspense does so to whatever it hides, and bodies would lose their motion. It is
 * removed by whichever comes first of the insertion effect, which ends at once on unmounting, and the passive effect,
 * which StrictMode and Activity end too.
 */
export function useBinding<Value, Bound extends Binding<Value>>(
  call: string,
  create: (call: string, stage: Stage) => Bound,
  props: { ref?: Ref<Value> },
): [binding: Bound, group: Options] {
  const stage = useStage(call);
  const [binding, setBinding] = useState(() => create(call, stage));
  refuseRapierProps(call, props);
  const split = splitProps(props);

  // Every binding has its new props before any of them is applied.
  useInsertionEffect(() => {
    binding.props = split;
    binding.ref = props.ref;
    binding.fail ??= failWith(setBinding);
  });
  useInsertionEffect(() => () => binding.destroy(), [binding]);
  useLayoutEffect(() => {
    binding.show();
    return () => binding.hide();
  }, [binding]);
  useLayoutEffect(() => binding.commit());
  useEffect(
    () => () => {
      if (!binding.isShown) binding.destroy();
    },
    [binding],
  );
  return [binding, split.group];
}
