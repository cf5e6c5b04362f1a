import type { Body } from '@engine/three';
import type { RefObject } from 'react';
import { Matrix4, Quaternion, Vector3 } from 'three';
import type { Options } from '../props/compare.ts';
import { Binding } from '../stage/binding.ts';
import type { Stage } from '../stage/stage.ts';
import type { BodyBinding } from './body.ts';

type BodyHolder = Body | { readonly body: Body };

/** A body, a character or a vehicle, or a ref to one. While it is null or removed, the component waits. */
export type BodySource = BodyHolder | RefObject<BodyHolder | null | undefined> | null;

/** Returns what a ref holds, or any other value as it is. */
export const unwrapped = (source: unknown): unknown =>
  typeof source === 'object' && source !== null && 'current' in source ? source.current : source;

/** Returns the matrix from a body's space to the world, without its scale. */
export const poseOf = (body: Body): Matrix4 =>
  new Matrix4().compose(body.getPosition(new Vector3()), body.getQuaternion(new Quaternion()), new Vector3(1, 1, 1));

/** Returns the body that a prop stands for, or undefined if there is none now. The engine refuses what is no body. */
function bodyFrom(source: unknown): Body | undefined {
  const value = unwrapped(source) as (Body & { body?: Body }) | null | undefined;
  return !value || value.isRemoved ? undefined : (value.body ?? value);
}

/** The binding of something that is made for bodies of other components, which may come and go in any order. */
export abstract class DependentBinding<Value> extends Binding<Value> {
  /** The `<RigidBody>` that the component is inside. */
  readonly #owner: BodyBinding | undefined;
  /** For each prop that names a body, its last value that gave one, and what that held. */
  readonly #last = new Map<string, { source: unknown; held: object }>();

  constructor(call: string, stage: Stage, owner: BodyBinding | undefined) {
    super(call, stage, stage.dependents);
    this.#owner = owner;
  }

  override show(): void {
    super.show();
    this.#owner?.dependents.add(this);
  }

  override hide(): void {
    super.hide();
    this.#owner?.dependents.delete(this);
  }

  override apply(): void {
    super.apply();
    if (this.value === undefined && this.isShown) this.stage.waiting.add(this);
    else this.stage.waiting.delete(this);
  }

  /**
   * Returns the body of a prop. While Suspense hides a body's component, its ref is null although the body lives on, so
   * what the same ref last held stands for as long as that is hidden.
   */
  protected resolve(options: Options, key: string): Body | undefined {
    const source = key === 'body' && !(key in options) ? this.#owner?.value : options[key];
    const held = unwrapped(source);
    if (held) {
      this.#last.set(key, { source, held });
      return bodyFrom(held);
    }
    const last = this.#last.get(key);
    if (last && last.source === source) {
      const body = bodyFrom(last.held);
      if (body && (this.stage.hidden.has(last.held) || this.stage.hidden.has(body))) return body;
    }
    this.#last.delete(key);
    return undefined;
  }

  /** Removes the engine's object until its bodies are there, and returns whether there was one. */
  protected wait(): boolean {
    const hadValue = this.value !== undefined;
    this.destroy();
    return hadValue;
  }
}
