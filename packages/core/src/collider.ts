import type { Body } from './body.ts';
import type { BodyState } from './body-state.ts';
import { type ColliderSpec, type Combine, colliderChecks, rollingResistanceOf } from './collider-spec.ts';
import { EngineError } from './errors.ts';
import { noId } from './generated/abi.ts';
import type { Shape } from './shape.ts';
import { giveQuat, giveVec3, type Quat, type Vec3, type XYZ, type XYZW } from './vectors.ts';

export interface ColliderState {
  readonly owner: BodyState;
  collider: Collider;
  /** In the engine's arrays; noId once the collider or its body is removed. */
  index: number;
  /** That of each of the shape's parts, beginning with `index`. */
  parts: readonly number[];
  spec: ColliderSpec;
}

let readState: (value: object) => ColliderState | undefined;

/**
 * One shape on a body. A change takes effect at once, in the body's mass too, and wakes what it touches. Once it is
 * removed, only `body`, `shape` and `isRemoved` can be read.
 */
export class Collider<B extends Body = Body> {
  readonly #state: ColliderState;
  /** Every hit reads it, and through the state it is two misses of the cache away. */
  readonly #body: Body;

  /** Colliders come from `Body.colliders` and `Body.addCollider()`. */
  constructor(state: ColliderState) {
    this.#state = state;
    this.#body = state.owner.body;
  }

  static {
    readState = (value) => (#state in value ? value.#state : undefined);
  }

  /** The body that it is part of. */
  get body(): B {
    return this.#body as B;
  }

  /** The same value that it was given. */
  get shape(): Shape {
    return this.#state.spec.shape;
  }

  /** Whether it, its body or its world is gone. */
  get isRemoved(): boolean {
    return this.#state.index === noId || this.#state.owner.isRemoved;
  }

  /** In kg/m³. It has no effect on the mass of a body that was given one. */
  get density(): number {
    return this.#spec('Collider.density').density;
  }
  set density(value: number) {
    this.#set('Collider.density', 'density', value);
  }

  /** Coulomb's coefficient, from 0 up. */
  get friction(): number {
    return this.#spec('Collider.friction').friction;
  }
  set friction(value: number) {
    this.#set('Collider.friction', 'friction', value);
  }

  /** From 0 for no bounce to 1 for one that loses nothing. */
  get restitution(): number {
    return this.#spec('Collider.restitution').restitution;
  }
  set restitution(value: number) {
    this.#set('Collider.restitution', 'restitution', value);
  }

  /** The torque against rolling, over the normal force and the radius. */
  get rollingResistance(): number {
    return rollingResistanceOf(this.#spec('Collider.rollingResistance'));
  }
  set rollingResistance(value: number) {
    this.#set('Collider.rollingResistance', 'rollingResistance', value);
  }

  /** With no rule on either collider, the geometric mean is used. */
  get frictionCombine(): Combine | undefined {
    return this.#spec('Collider.frictionCombine').frictionCombine;
  }
  set frictionCombine(value: Combine | undefined) {
    this.#set('Collider.frictionCombine', 'frictionCombine', value);
  }

  /** With no rule on either collider, the maximum is used. */
  get restitutionCombine(): Combine | undefined {
    return this.#spec('Collider.restitutionCombine').restitutionCombine;
  }
  set restitutionCombine(value: Combine | undefined) {
    this.#set('Collider.restitutionCombine', 'restitutionCombine', value);
  }

  /** A sensor reports what enters it and blocks nothing. */
  get sensor(): boolean {
    return this.#spec('Collider.sensor').sensor;
  }
  set sensor(value: boolean) {
    this.#set('Collider.sensor', 'sensor', value);
  }

  /** The layers that it is in. */
  get groups(): readonly string[] {
    return this.#spec('Collider.groups').groups;
  }
  set groups(value: readonly string[]) {
    this.#set('Collider.groups', 'groups', value);
  }

  /** The layers that it meets; undefined for all. */
  get collidesWith(): readonly string[] | undefined {
    return this.#spec('Collider.collidesWith').collidesWith;
  }
  set collidesWith(value: readonly string[] | undefined) {
    this.#set('Collider.collidesWith', 'collidesWith', value);
  }

  /** The layers that it does not meet, whatever `collidesWith` says. */
  get ignores(): readonly string[] {
    return this.#spec('Collider.ignores').ignores;
  }
  set ignores(value: readonly string[]) {
    this.#set('Collider.ignores', 'ignores', value);
  }

  /** Gives it another shape, and keeps its place, scale and material. */
  setShape(shape: Shape): void {
    this.#set('Collider.setShape', 'shape', shape);
  }

  /** From the body's origin, in the body's frame and before its scale. */
  getOffset<T extends XYZ = XYZ>(target?: T): T {
    const call = 'Collider.getOffset';
    return giveVec3(call, this.#spec(call).offset, 0, target);
  }

  /** Moves it on its body. */
  setOffset(offset: Vec3): void {
    this.#set('Collider.setOffset', 'offset', offset);
  }

  /** In the body's frame. */
  getRotation<T extends XYZW = XYZW>(target?: T): T {
    const call = 'Collider.getRotation';
    return giveQuat(call, this.#spec(call).rotation, 0, target);
  }

  /** Turns it on its body. */
  setRotation(rotation: Quat): void {
    this.#set('Collider.setRotation', 'rotation', rotation);
  }

  /** Takes it off its body, which may be left with none. A second call does nothing. */
  remove(): void {
    if (!this.isRemoved) this.#state.owner.removeCollider(this.#state);
  }

  #spec(call: string): ColliderSpec {
    return enter(call, this.#state).spec;
  }

  #set(call: string, key: keyof ColliderSpec, value: unknown): void {
    const { owner } = this.#state;
    const spec = { ...this.#spec(call), [key]: colliderChecks[key](call, key, value, owner.core) };
    owner.setCollider(call, this.#state, spec, key === 'shape');
  }
}

/** Undefined for anything but a collider. It throws for one that has been removed. */
export function colliderStateOf(call: string, value: unknown): ColliderState | undefined {
  const state = typeof value === 'object' && value !== null ? readState(value) : undefined;
  return state && enter(call, state);
}

function enter(call: string, state: ColliderState): ColliderState {
  state.owner.enter(call);
  if (state.index === noId) throw new EngineError('removed', `${call}: the collider has been removed.`);
  return state;
}
