import type { WorldEvents } from '../events/world-events.ts';
import { ArgumentRecord, type Exports } from '../generated/abi.ts';
import type { Joint } from '../joints/joint.ts';
import { checkBoolean, checkFunction, checkScale, readQuat, readVec3 } from '../validation/checks.ts';
import { EngineError, invalid, outOfMemory } from '../validation/errors.ts';
import { limits, type Range } from '../validation/limits.ts';
import { putVec3, type Quat, returnQuat, returnVec3, type Vec3, type XYZ, type XYZW } from '../validation/vectors.ts';
import type { Core } from '../world/core.ts';
import type { Axes, BodyType, MassProperties } from './body-options.ts';
import { type BodySettings, type BodySpec, bodyChecks, parseMass, writeBody } from './body-spec.ts';
import type { BodyState } from './body-state.ts';
import type { Collider } from './collider.ts';
import type { ColliderOptions } from './collider-options.ts';
import { type Contact, contactsOf } from './contacts.ts';

const { vector: vectorAt, point: pointAt, quaternion: quaternionAt } = ArgumentRecord;

let readState: (value: object) => BodyState | undefined;

/**
 * A rigid body. Getters fill and return `target`, and allocate only if there is none. Any change that affects a
 * sleeping body wakes it, but writing a value that it already has does not. After `remove()`, only `id`, `userData` and
 * `isRemoved` can be read.
 */
export class Body {
  /**
   * The body's number, unique in its world. It is never reused, unless `restore()` goes back to before the body was
   * made.
   */
  readonly id: number;
  /** Any value of your own. The engine never reads it. */
  userData: unknown;
  readonly #state: BodyState;

  /** Bodies come from `World.addBody()`. */
  constructor(state: BodyState) {
    this.#state = state;
    this.id = state.id;
    this.userData = state.spec.userData;
  }

  static {
    readState = (value) => (#state in value ? value.#state : undefined);
  }

  /** Whether the body has been removed or its world disposed of. */
  get isRemoved(): boolean {
    return this.#state.isRemoved;
  }

  /** Whether the body is asleep. It is false for static and disabled bodies, which neither sleep nor wake. */
  get isSleeping(): boolean {
    const { bodyIndex, spec } = this.#state;
    const wasm = this.#state.enter('Body.isSleeping');
    return spec.type !== 'static' && !wasm.bodyIsAwake(bodyIndex) && wasm.bodyIsEnabled(bodyIndex) !== 0;
  }

  /** The mass in kg. A body that is not dynamic acts as if its mass were infinite. */
  get mass(): number {
    return this.#spec('Body.mass').mass ?? this.#state.core.wasm.bodyMass(this.#state.bodyIndex);
  }

  /** Whether the body is dynamic, static or kinematic. One that was given a plane or a mesh cannot become dynamic. */
  get type(): BodyType {
    return this.#spec('Body.type').type;
  }
  set type(value: BodyType) {
    const call = 'Body.type';
    const state = this.#state;
    const spec = { ...this.#spec(call) };
    spec.type = bodyChecks.type(call, 'type', value, state.core);
    if (spec.type === state.spec.type) return;
    state.setType(call, spec);
    for (const observer of state.core.observers) observer.typeChanged?.(state.bodyIndex, this);
  }

  /**
   * Whether the body is simulated. A disabled body keeps its pose, but does not move, collide or show up in queries.
   */
  get enabled(): boolean {
    return this.#state.enter('Body.enabled').bodyIsEnabled(this.#state.bodyIndex) !== 0;
  }
  set enabled(value: boolean) {
    const call = 'Body.enabled';
    const wasm = this.#state.enter(call);
    if (!wasm.bodySetEnabled(this.#state.bodyIndex, checkBoolean(call, 'enabled', value))) throw outOfMemory(call);
  }

  /** Whether the body may fall asleep. A body that cannot sleep also keeps the bodies that it touches awake. */
  get canSleep(): boolean {
    return this.#spec('Body.canSleep').canSleep;
  }
  set canSleep(value: boolean) {
    this.#set('Body.canSleep', 'canSleep', value);
  }

  /** Whether the body's path is checked for tunnelling after every step. Every fast body is caught without it. */
  get bullet(): boolean {
    return this.#spec('Body.bullet').bullet;
  }
  set bullet(value: boolean) {
    this.#set('Body.bullet', 'bullet', value);
  }

  /** The rate at which the velocity decays, in 1/s. */
  get linearDamping(): number {
    return this.#spec('Body.linearDamping').linearDamping;
  }
  set linearDamping(value: number) {
    this.#set('Body.linearDamping', 'linearDamping', value);
  }

  /** The rate at which the angular velocity decays, in 1/s. */
  get angularDamping(): number {
    return this.#spec('Body.angularDamping').angularDamping;
  }
  set angularDamping(value: number) {
    this.#set('Body.angularDamping', 'angularDamping', value);
  }

  /** The factor on the body's gravity, whether that is the world's or its own. */
  get gravityScale(): number {
    return this.#spec('Body.gravityScale').gravityScale;
  }
  set gravityScale(value: number) {
    this.#set('Body.gravityScale', 'gravityScale', value);
  }

  /** The world axes along which the body cannot move. */
  get lockPosition(): Axes {
    return this.#spec('Body.lockPosition').lockPosition;
  }
  set lockPosition(value: Axes) {
    this.#set('Body.lockPosition', 'lockPosition', value);
  }

  /** The world axes about which the body cannot rotate. */
  get lockRotation(): Axes {
    return this.#spec('Body.lockRotation').lockRotation;
  }
  set lockRotation(value: Axes) {
    this.#set('Body.lockRotation', 'lockRotation', value);
  }

  /** The body's colliders, oldest first. */
  get colliders(): readonly Collider<this>[] {
    this.#state.enter('Body.colliders');
    return this.#state.colliders() as readonly Collider<this>[];
  }

  /** Adds a collider, which adds to the body's mass unless the body was given one. */
  addCollider(options: ColliderOptions): Collider<this> {
    return this.#state.addCollider('Body.addCollider', options) as Collider<this>;
  }

  /** Returns the position of the body's origin in metres, as of the last step. */
  getPosition<T extends XYZ = XYZ>(target?: T): T {
    const call = 'Body.getPosition';
    this.#state.enter(call).bodyGetPosition(this.#state.bodyIndex);
    return returnVec3(call, this.#argumentBuffer, vectorAt, target);
  }

  /** Returns the body's orientation, as of the last step. */
  getQuaternion<T extends XYZW = XYZW>(target?: T): T {
    const call = 'Body.getQuaternion';
    this.#state.enter(call).bodyGetQuaternion(this.#state.bodyIndex);
    return returnQuat(call, this.#argumentBuffer, quaternionAt, target);
  }

  /** Returns the body's scale along its own axes. */
  getScale<T extends XYZ = XYZ>(target?: T): T {
    const call = 'Body.getScale';
    this.#state.enter(call).bodyGetScale(this.#state.bodyIndex);
    return returnVec3(call, this.#argumentBuffer, vectorAt, target);
  }

  /** Returns the velocity of the centre of mass, in m/s. */
  getVelocity<T extends XYZ = XYZ>(target?: T): T {
    const call = 'Body.getVelocity';
    this.#state.enter(call).bodyGetVelocity(this.#state.bodyIndex);
    return returnVec3(call, this.#argumentBuffer, vectorAt, target);
  }

  /** Returns the velocity in m/s of the point of the body that is at `worldPoint`, which includes its spin. */
  getVelocityAt<T extends XYZ = XYZ>(worldPoint: Vec3, target?: T): T {
    const call = 'Body.getVelocityAt';
    const wasm = this.#writeVector(call, 'worldPoint', worldPoint, this.#state.core.limits.coordinate, pointAt);
    wasm.bodyGetVelocityAt(this.#bodyIndex);
    return returnVec3(call, this.#argumentBuffer, vectorAt, target);
  }

  /** Returns the body's own gravity, or else the world's, in m/s² and before `gravityScale`. */
  getGravity<T extends XYZ = XYZ>(target?: T): T {
    const call = 'Body.getGravity';
    this.#state.enter(call).bodyGetGravity(this.#state.bodyIndex);
    return returnVec3(call, this.#argumentBuffer, vectorAt, target);
  }

  /** Returns the angular velocity about the world's axes, in rad/s. */
  getAngularVelocity<T extends XYZ = XYZ>(target?: T): T {
    const call = 'Body.getAngularVelocity';
    this.#state.enter(call).bodyGetAngularVelocity(this.#state.bodyIndex);
    return returnVec3(call, this.#argumentBuffer, vectorAt, target);
  }

  /** Returns the centre of mass in metres. Like a collider's offset, it is in the body's frame and before its scale. */
  getCenterOfMass<T extends XYZ = XYZ>(target?: T): T {
    const call = 'Body.getCenterOfMass';
    this.#state.enter(call).bodyGetCenterOfMass(this.#state.bodyIndex);
    return returnVec3(call, this.#argumentBuffer, vectorAt, target);
  }

  /** Returns the principal moments of inertia about the centre of mass, in kg·m². */
  getInertia<T extends XYZ = XYZ>(target?: T): T {
    const call = 'Body.getInertia';
    this.#state.enter(call).bodyGetInertia(this.#state.bodyIndex);
    return returnVec3(call, this.#argumentBuffer, vectorAt, target);
  }

  /** Returns the rotation from the principal axes of inertia to the body's frame. */
  getInertiaRotation<T extends XYZW = XYZW>(target?: T): T {
    const call = 'Body.getInertiaRotation';
    this.#state.enter(call).bodyGetInertiaRotation(this.#state.bodyIndex);
    return returnQuat(call, this.#argumentBuffer, quaternionAt, target);
  }

  /** Teleports the body's origin to a position in metres. The body hits nothing on the way, and keeps its velocity. */
  setPosition(position: Vec3): void {
    const call = 'Body.setPosition';
    this.#writeVector(call, 'position', position, this.#state.core.limits.coordinate, pointAt).bodySetPosition(
      this.#bodyIndex,
    );
  }

  /** Sets the body's orientation at once, rotating it about its origin. */
  setQuaternion(quaternion: Quat): void {
    const call = 'Body.setQuaternion';
    const wasm = this.#state.enter(call);
    readQuat(call, 'quaternion', quaternion, this.#argumentBuffer, quaternionAt);
    wasm.bodySetQuaternion(this.#bodyIndex);
  }

  /** Replaces the body's scale. The colliders and their offsets follow, and so does the mass unless it was given. */
  setScale(scale: number | Vec3): void {
    const call = 'Body.setScale';
    const { core, bodyIndex } = this.#state;
    const spec = this.#spec(call);
    const factors = checkScale(call, 'scale', scale);
    this.#state.checkColliders(call, spec, factors);
    putVec3(this.#argumentBuffer, vectorAt, factors);
    core.wasm.bodySetScale(bodyIndex);
  }

  /** Replaces all the mass properties. Those left out are computed from the colliders. A number is the mass in kg. */
  setMass(properties: number | MassProperties): void {
    const call = 'Body.setMass';
    const state = this.#state;
    const given = typeof properties === 'number' ? { mass: properties } : properties;
    const spec = { ...this.#spec(call), ...parseMass(state.core, call, given) };
    state.checkColliders(call, spec);
    this.#write(spec).bodySetMass(state.bodyIndex);
  }

  /**
   * Gives the body a gravity of its own in m/s², or the world's again if it is undefined. `gravityScale` multiplies
   * either. It may be set before every step: a change too small to upset the body's balance does not wake it.
   */
  setGravity(gravity: Vec3 | undefined): void {
    const call = 'Body.setGravity';
    const wasm = this.#state.enter(call);
    if (gravity !== undefined) this.#writeVector(call, 'gravity', gravity, this.#state.core.limits.gravity);
    if (!wasm.bodySetGravity(this.#bodyIndex, gravity !== undefined)) throw outOfMemory(call);
  }

  /** Sets the velocity of the centre of mass in m/s, up to 10,000. A static body ignores it. */
  setVelocity(velocity: Vec3): void {
    this.#writeVector('Body.setVelocity', 'velocity', velocity, this.#state.core.limits.speed).bodySetVelocity(
      this.#bodyIndex,
    );
  }

  /** Sets the angular velocity about the world's axes in rad/s, up to 500. A static body ignores it. */
  setAngularVelocity(velocity: Vec3): void {
    this.#writeVector('Body.setAngularVelocity', 'velocity', velocity, limits.angularSpeed).bodySetAngularVelocity(
      this.#bodyIndex,
    );
  }

  /**
   * Moves a kinematic body to a pose during the next step, carrying whatever rests on it, and then stops it. The
   * position is in metres, and the orientation is the present one by default. If the move would need more than 10,000
   * m/s, the body teleports.
   */
  moveTo(position: Vec3, quaternion?: Quat): void {
    const call = 'Body.moveTo';
    const { core, bodyIndex, spec } = this.#state;
    const wasm = this.#writeVector(call, 'position', position, core.limits.coordinate, pointAt);
    if (spec.type !== 'kinematic') throw invalid(call, "the body's type", "'kinematic'", spec.type);
    if (quaternion === undefined) wasm.bodyGetQuaternion(bodyIndex);
    else readQuat(call, 'quaternion', quaternion, this.#argumentBuffer, quaternionAt);
    wasm.bodyMoveTo(bodyIndex);
  }

  /** Applies a force in newtons, during the next step only. It acts at `worldPoint`, or else at the centre of mass. */
  applyForce(force: Vec3, worldPoint?: Vec3): void {
    this.#writeLoad('Body.applyForce', 'force', force, worldPoint).bodyApplyForce(
      this.#bodyIndex,
      worldPoint !== undefined,
    );
  }

  /** Applies a torque in N·m about the world's axes, during the next step only. */
  applyTorque(torque: Vec3): void {
    this.#writeVector('Body.applyTorque', 'torque', torque, this.#state.core.limits.torque).bodyApplyTorque(
      this.#bodyIndex,
    );
  }

  /** Applies an impulse in N·s, at once. It acts at `worldPoint`, or else at the centre of mass. */
  applyImpulse(impulse: Vec3, worldPoint?: Vec3): void {
    const wasm = this.#writeLoad('Body.applyImpulse', 'impulse', impulse, worldPoint);
    wasm.bodyApplyImpulse(this.#bodyIndex, worldPoint !== undefined);
  }

  /** Applies an angular impulse in N·m·s about the world's axes, at once. */
  applyAngularImpulse(impulse: Vec3): void {
    const wasm = this.#writeVector('Body.applyAngularImpulse', 'impulse', impulse, this.#state.core.limits.torque);
    wasm.bodyApplyAngularImpulse(this.#bodyIndex);
  }

  /** Stops the body and puts it to sleep with its whole island: the dynamic bodies that it touches, directly or not. */
  sleep(): void {
    this.#state.enter('Body.sleep').bodySleep(this.#bodyIndex);
  }

  /** Wakes the body and its whole island. */
  wake(): void {
    this.#state.enter('Body.wake').bodyWake(this.#bodyIndex);
  }

  /** Returns the joints that have this body as their `body` or `base`, oldest first. */
  getJoints(): Joint[] {
    this.#state.enter('Body.getJoints');
    return this.#state.core.joints.of(this.#state.bodyIndex);
  }

  /** Returns the body's contacts as of the last step. A pair that touches in several places has an entry for each. */
  getContacts(): Contact<this>[] {
    return contactsOf('Body.getContacts', this.#state) as Contact<this>[];
  }

  /**
   * Calls `behavior` before each fixed step with the timestep in seconds, even while the body sleeps. Returns a
   * function that stops the calls. Removing the body also stops them.
   */
  addBehavior(behavior: (body: this, timestep: number) => void): () => void {
    const call = 'Body.addBehavior';
    this.#state.enter(call);
    const run = checkFunction(call, 'behavior', behavior) as (body: Body, timestep: number) => void;
    return this.#state.core.stepper.addBehavior({ body: this, run });
  }

  /** Listens like `World.on()`, but only to events that involve this body. Removing the body ends its listeners. */
  on<Name extends keyof WorldEvents>(event: Name, listener: (event: WorldEvents<this>[Name]) => void): () => void {
    const call = 'Body.on';
    this.#state.enter(call);
    return this.#state.core.events.listen(call, event, listener, this.#state);
  }

  /** Removes the body from its world, and wakes the bodies that it touched. A second call does nothing. */
  remove(): void {
    if (!this.#state.isRemoved) this.#state.core.bodies.remove(this.#bodyIndex);
  }

  get #bodyIndex(): number {
    return this.#state.bodyIndex;
  }

  get #argumentBuffer(): Float64Array {
    return this.#state.core.memory.argumentBuffer;
  }

  #spec(call: string): BodySpec {
    this.#state.enter(call);
    return this.#state.spec;
  }

  #write(spec: BodySpec): Exports {
    this.#state.spec = spec;
    writeBody(this.#state.core, spec);
    return this.#state.core.wasm;
  }

  #set(call: string, key: keyof BodySettings, value: unknown): void {
    if (value === this.#spec(call)[key]) return;
    const spec = { ...this.#state.spec };
    spec[key] = bodyChecks[key](call, key, value, this.#state.core) as never;
    this.#write(spec).bodySetSettings(this.#bodyIndex);
  }

  #writeVector(call: string, name: string, vector: Vec3, range: Range, at: number = vectorAt): Exports {
    const wasm = this.#state.enter(call);
    readVec3(call, name, vector, range, this.#argumentBuffer, at);
    return wasm;
  }

  #writeLoad(call: string, name: string, load: Vec3, worldPoint: Vec3 | undefined): Exports {
    const ranges = this.#state.core.limits;
    if (worldPoint !== undefined) this.#writeVector(call, 'worldPoint', worldPoint, ranges.coordinate, pointAt);
    return this.#writeVector(call, name, load, ranges.force);
  }
}

/** Returns the state of a body. Throws unless `value` is a body of this world, which may have been removed. */
export function stateOf(core: Core, call: string, name: string, value: unknown): BodyState {
  const state = typeof value === 'object' && value !== null ? readState(value) : undefined;
  if (!state) throw invalid(call, name, 'a body', value);
  if (state.core !== core) throw new EngineError('wrong-world', `${call}: ${name} belongs to another world.`);
  return state;
}

/**
 * Adds a behaviour that belongs to one of the engine's packages. In a worker world it runs on the main thread, once for
 * each step's worth of time.
 */
export function addOwnBehavior(body: Body, behavior: () => void): () => void {
  return Body.prototype.addBehavior.call(body, behavior);
}
