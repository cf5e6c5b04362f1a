import { noId } from '../generated/abi.ts';
import type { Shape } from '../shapes/shape.ts';
import { EngineError } from '../validation/errors.ts';
import { type Quat, returnQuat, returnVec3, type Vec3, type XYZ, type XYZW, zero } from '../validation/vectors.ts';
import type { Body } from './body.ts';
import type { BodyState } from './body-state.ts';
import type { Combine, SurfaceOptions, WaterOptions } from './collider-options.ts';
import { type ColliderSpec, colliderChecks, copyOfCollider, rollingResistanceOf } from './collider-spec.ts';

/** The JavaScript state of a collider that has an object. */
export interface ColliderState {
  readonly owner: BodyState;
  collider: Collider;
  /** The collider's place in the engine's arrays, or noId once the collider or its body is removed. */
  colliderIndex: number;
  /** The colliderIndex of each of the shape's parts. The first is the collider's own. */
  parts: readonly number[];
  spec: ColliderSpec;
}

let readState: (value: object) => ColliderState | undefined;

/**
 * One shape on a body. A change takes effect at once, updates the body's mass, and wakes the bodies that the collider
 * touches. After `remove()`, only `body`, `shape` and `isRemoved` can be read.
 */
export class Collider<B extends Body = Body> {
  readonly #state: ColliderState;
  /** The body is cached here because every hit reads it, and reaching it through the state costs two cache misses. */
  readonly #body: Body;

  /** Colliders come from `Body.colliders` and `Body.addCollider()`. */
  constructor(state: ColliderState) {
    this.#state = state;
    this.#body = state.owner.body;
  }

  static {
    readState = (value) => (#state in value ? value.#state : undefined);
  }

  /** The body that the collider belongs to. */
  get body(): B {
    return this.#body as B;
  }

  /**
   * The collider's shape, which is the same object that it was given. One that was fitted to a concave mesh changes
   * with `sensor` and with the body's type.
   */
  get shape(): Shape {
    return this.#state.spec.shape;
  }

  /** Whether the collider or its body has been removed, or its world disposed of. */
  get isRemoved(): boolean {
    return this.#state.colliderIndex === noId || this.#state.owner.isRemoved;
  }

  /** The density in kg/m³. It has no effect on a body that was given a mass. */
  get density(): number {
    return this.#spec('Collider.density').density;
  }
  set density(value: number) {
    this.#set('Collider.density', 'density', value);
  }

  /** The Coulomb friction coefficient, from 0 up. */
  get friction(): number {
    return this.#spec('Collider.friction').friction;
  }
  set friction(value: number) {
    this.#set('Collider.friction', 'friction', value);
  }

  /** The restitution, from 0 for no bounce to 1 for a bounce that loses no energy. */
  get restitution(): number {
    return this.#spec('Collider.restitution').restitution;
  }
  set restitution(value: number) {
    this.#set('Collider.restitution', 'restitution', value);
  }

  /** The torque that resists rolling, divided by the normal force and the radius. */
  get rollingResistance(): number {
    return rollingResistanceOf(this.#spec('Collider.rollingResistance'));
  }
  set rollingResistance(value: number) {
    this.#set('Collider.rollingResistance', 'rollingResistance', value);
  }

  /** The rule that combines the friction of two colliders. If neither has one, the geometric mean is used. */
  get frictionCombine(): Combine | undefined {
    return this.#spec('Collider.frictionCombine').frictionCombine;
  }
  set frictionCombine(value: Combine | undefined) {
    this.#set('Collider.frictionCombine', 'frictionCombine', value);
  }

  /** The rule that combines the restitution of two colliders. If neither has one, the maximum is used. */
  get restitutionCombine(): Combine | undefined {
    return this.#spec('Collider.restitutionCombine').restitutionCombine;
  }
  set restitutionCombine(value: Combine | undefined) {
    this.#set('Collider.restitutionCombine', 'restitutionCombine', value);
  }

  /** Whether the collider is a sensor, which reports the bodies that enter it and blocks none. Water does so too. */
  get sensor(): boolean {
    return this.#spec('Collider.sensor').sensor;
  }
  set sensor(value: boolean) {
    this.#set('Collider.sensor', 'sensor', value);
  }

  /** The layers that the collider is in. */
  get groups(): readonly string[] {
    return this.#spec('Collider.groups').groups;
  }
  set groups(value: readonly string[]) {
    this.#set('Collider.groups', 'groups', value);
  }

  /** The layers that the collider collides with, or undefined for all of them. */
  get collidesWith(): readonly string[] | undefined {
    return this.#spec('Collider.collidesWith').collidesWith;
  }
  set collidesWith(value: readonly string[] | undefined) {
    this.#set('Collider.collidesWith', 'collidesWith', value);
  }

  /** The layers that the collider never collides with, whatever `collidesWith` says. */
  get ignores(): readonly string[] {
    return this.#spec('Collider.ignores').ignores;
  }
  set ignores(value: readonly string[]) {
    this.#set('Collider.ignores', 'ignores', value);
  }

  /** The water that fills the collider, with its defaults, or undefined. To change it, assign a new object. */
  get water(): { readonly density: number; readonly drag: number; readonly flow: Readonly<XYZ> } | undefined {
    return this.#spec('Collider.water').water;
  }
  set water(value: WaterOptions | undefined) {
    this.#set('Collider.water', 'water', value);
  }

  /** The material for each surface index of the shape, or undefined. To change one, assign a new array. */
  get surfaces(): readonly Readonly<SurfaceOptions>[] | undefined {
    return this.#spec('Collider.surfaces').surfaces;
  }
  set surfaces(value: readonly SurfaceOptions[] | undefined) {
    this.#set('Collider.surfaces', 'surfaces', value);
  }

  /** Returns the velocity of the surface in m/s, in the collider's frame. It is zero unless this is a conveyor. */
  getSurfaceVelocity<T extends XYZ = XYZ>(target?: T): T {
    const call = 'Collider.getSurfaceVelocity';
    return returnVec3(call, this.#spec(call).surfaceVelocity ?? zero, 0, target);
  }

  /** Sets the velocity of the surface in m/s, in the collider's frame. Zero or undefined stops the conveyor. */
  setSurfaceVelocity(velocity: Vec3 | undefined): void {
    this.#set('Collider.setSurfaceVelocity', 'surfaceVelocity', velocity);
  }

  /** Returns the unit vector towards the side that the collider blocks, or undefined if it blocks from every side. */
  getOneWay<T extends XYZ = XYZ>(target?: T): T | undefined {
    const call = 'Collider.getOneWay';
    const { oneWay } = this.#spec(call);
    const result = returnVec3(call, oneWay ?? zero, 0, target);
    return oneWay && result;
  }

  /** Makes the collider block only from the side that `direction` points to, or with undefined from every side. */
  setOneWay(direction: Vec3 | undefined): void {
    this.#set('Collider.setOneWay', 'oneWay', direction);
  }

  /** Replaces the collider's shape, and keeps its pose, scale and material. */
  setShape(shape: Shape): void {
    this.#set('Collider.setShape', 'shape', shape);
  }

  /** Returns the offset from the body's origin in metres, in the body's frame and before its scale. */
  getOffset<T extends XYZ = XYZ>(target?: T): T {
    const call = 'Collider.getOffset';
    return returnVec3(call, this.#spec(call).offset, 0, target);
  }

  /** Sets the offset from the body's origin in metres, in the body's frame and before its scale. */
  setOffset(offset: Vec3): void {
    this.#set('Collider.setOffset', 'offset', offset);
  }

  /** Returns the collider's rotation in the body's frame. */
  getRotation<T extends XYZW = XYZW>(target?: T): T {
    const call = 'Collider.getRotation';
    return returnQuat(call, this.#spec(call).rotation, 0, target);
  }

  /** Sets the collider's rotation in the body's frame. */
  setRotation(rotation: Quat): void {
    this.#set('Collider.setRotation', 'rotation', rotation);
  }

  /** Removes the collider from its body, which may be left with none. A second call does nothing. */
  remove(): void {
    if (!this.isRemoved) this.#state.owner.removeCollider(this.#state);
  }

  #spec(call: string): ColliderSpec {
    return enter(call, this.#state).spec;
  }

  #set(call: string, key: keyof typeof colliderChecks, value: unknown): void {
    const { owner } = this.#state;
    const spec = copyOfCollider(this.#spec(call));
    spec[key] = colliderChecks[key](call, key, value, owner.core) as never;
    owner.setCollider(call, this.#state, spec, key === 'shape');
  }
}

/** Returns the state of a collider, or undefined for any other value. Throws if the collider has been removed. */
export function colliderStateOf(call: string, value: unknown): ColliderState | undefined {
  const state = typeof value === 'object' && value !== null ? readState(value) : undefined;
  return state && enter(call, state);
}

function enter(call: string, state: ColliderState): ColliderState {
  state.owner.enter(call);
  if (state.colliderIndex === noId) throw new EngineError('removed', `${call}: the collider has been removed.`);
  return state;
}
