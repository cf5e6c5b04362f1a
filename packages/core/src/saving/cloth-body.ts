// Cloth is no rigid body, but every hit has a body and a collider, which filters are given and programs read. So each
// cloth has a stand-in for both. The rest of the package sees its state as that of a removed body, and so never passes
// it to the engine.
import { Body } from '../bodies/body.ts';
import type { BodyType } from '../bodies/body-options.ts';
import type { BodySpec } from '../bodies/body-spec.ts';
import { BodyState } from '../bodies/body-state.ts';
import { Collider, type ColliderState } from '../bodies/collider.ts';
import type { Deformable } from '../bodies/deformable.ts';
import { noId, SystemRecord } from '../generated/abi.ts';
import { meshShape } from '../meshes/triangle-mesh.ts';
import type { Shape } from '../shapes/shape.ts';
import { EngineError } from '../validation/errors.ts';
import { identity, one, returnQuat, returnVec3, type Vec3, type XYZ, type XYZW, zero } from '../validation/vectors.ts';
import type { Core } from '../world/core.ts';
import type { ParticleSystem } from './particle-system.ts';

class StandInState extends BodyState {
  override enter(call: string): never {
    this.core.enter(call);
    throw new EngineError('unsupported', `${call}: this body stands for cloth in a ray's hit. Use its 'cloth'.`);
  }
}

/** It reads as a static body at the origin, and like one it ignores loads and velocities. */
class ClothBody extends Body {
  readonly #system: ParticleSystem;
  readonly collider: Collider;

  constructor(core: Core, system: ParticleSystem) {
    const state = new StandInState(core, noId, system.bodyIndex, { type: 'static' } as BodySpec);
    super(state);
    state.body = this;
    this.#system = system;
    this.collider = new ClothCollider({ owner: state, colliderIndex: noId } as unknown as ColliderState, system);
  }

  override get cloth(): Deformable | undefined {
    return this.#system.owner();
  }
  /** The mesh that shows the cloth, which `@engine/three` gives to the hit. */
  get object(): object | undefined {
    return this.#system.wrapper?.object;
  }
  override get isRemoved(): boolean {
    return this.#system.isRemoved || this.#system.core.isDisposed;
  }
  override get type(): BodyType {
    return 'static';
  }
  override get enabled(): boolean {
    return true;
  }
  override get isSleeping(): boolean {
    return false;
  }
  override get mass(): number {
    return 0;
  }
  override get colliders(): readonly Collider<this>[] {
    return [this.collider as Collider<this>];
  }

  override getPosition<T extends XYZ = XYZ>(target?: T): T {
    return returnVec3('Body.getPosition', zero, 0, target);
  }
  override getQuaternion<T extends XYZW = XYZW>(target?: T): T {
    return returnQuat('Body.getQuaternion', identity, 0, target);
  }
  override getScale<T extends XYZ = XYZ>(target?: T): T {
    return returnVec3('Body.getScale', one, 0, target);
  }
  override getVelocity<T extends XYZ = XYZ>(target?: T): T {
    return returnVec3('Body.getVelocity', zero, 0, target);
  }
  override getVelocityAt<T extends XYZ = XYZ>(_worldPoint: Vec3, target?: T): T {
    return returnVec3('Body.getVelocityAt', zero, 0, target);
  }
  override getAngularVelocity<T extends XYZ = XYZ>(target?: T): T {
    return returnVec3('Body.getAngularVelocity', zero, 0, target);
  }

  override applyForce(): void {}
  override applyTorque(): void {}
  override applyImpulse(): void {}
  override applyAngularImpulse(): void {}
  override setVelocity(): void {}
  override setAngularVelocity(): void {}
  override sleep(): void {}
  override wake(): void {}

  override remove(): void {
    this.cloth?.remove();
  }
}

class ClothCollider extends Collider {
  readonly #system: ParticleSystem;
  #shape: Shape | undefined;

  constructor(state: ColliderState, system: ParticleSystem) {
    super(state);
    this.#system = system;
  }

  /** The cloth's triangles at rest. */
  override get shape(): Shape {
    const { core, definition } = this.#system;
    this.#shape ??= meshShape({
      positions: Float32Array.from(definition.points as Float64Array, (metres) => metres * core.unitsPerMetre),
      indices: definition.indices as Uint32Array,
    });
    return this.#shape;
  }
  override get isRemoved(): boolean {
    return this.body.isRemoved;
  }
  override get sensor(): boolean {
    return false;
  }
  override get groups(): readonly string[] {
    return this.#system.layers.groups as readonly string[];
  }
  override get friction(): number {
    return this.#system.definition.record[SystemRecord.friction];
  }
  override get restitution(): number {
    return 0;
  }

  override remove(): void {
    this.body.remove();
  }
}

/** Returns the collider of a new stand-in for a system. */
export const standInFor = (core: Core, system: ParticleSystem): Collider => new ClothBody(core, system).collider;
