import { EngineError, type FloatArray, type Quat, type Vec3 } from '@engine/core';
import {
  BodyQuantity,
  checkOptions,
  checkQuat,
  checkScale,
  checkVec3,
  invalid,
  isList,
  noId,
  OwnerList,
  type Owners,
  readBodies,
  writeBodies,
} from '@engine/core/internal';
import { type BatchedMesh, Color, type ColorRepresentation, type InstancedMesh, Matrix4, Vector3 } from 'three';
import { type ObjectOptions, objectKeys, specOf } from '../fitting/object-options.ts';
import { isZero, type SceneBody } from '../objects/scene-body.ts';
import { isBatched } from '../scene/object-types.ts';
import { isUniformScale, kindOf, Pose, worldMatrixOf } from '../scene/transform.ts';
import type { TransformSync } from '../sync/transform-sync.ts';
import type { InstanceTarget } from './instance-target.ts';
import type { InstanceTemplate } from './instance-template.ts';

/**
 * The options of `Instances.spawn()`. An option that is left out comes from the set's options, except for `velocity`,
 * `angularVelocity` and `asleep`, which apply only to the set's first instances.
 */
export interface SpawnOptions extends ObjectOptions {
  /** The position in world space, in the world's units of length. */
  position: Vec3;
  /** The rotation in world space. The identity by default. */
  quaternion?: Quat;
  /**
   * The scale, which is multiplied by the mesh's world scale as any instance's is. Zero hides the instance. 1 by
   * default.
   */
  scale?: number | Vec3;
  /** The instance's colour. White by default. */
  color?: ColorRepresentation;
  /** Which of a BatchedMesh's geometries the instance renders. 0 by default. */
  geometryId?: number;
}

const spawnKeys: ReadonlySet<string> = new Set([...objectKeys, 'position', 'quaternion', 'color', 'geometryId']);
const atRest: ObjectOptions = { velocity: undefined, angularVelocity: undefined, asleep: undefined };
const chosen = new OwnerList();

function checkColor(call: string, value: ColorRepresentation): Color {
  // `Color.set()` ignores an invalid value, so a NaN that survives it reveals one.
  const color = new Color(Number.NaN, 0, 0).set(value);
  if (Number.isNaN(color.r) || Number.isNaN(value))
    throw invalid(call, 'color', 'a Color, a number or a CSS colour', value);
  return color;
}

function hasGeometry(mesh: InstancedMesh | BatchedMesh, geometryId: number): boolean {
  if (!isBatched(mesh)) return geometryId === 0;
  try {
    return Number.isInteger(geometryId) && mesh.getGeometryRangeAt(geometryId) !== null;
  } catch {
    return false;
  }
}

/**
 * The bodies of a mesh's instances. `body.remove()` removes a body together with its instance: in an InstancedMesh the
 * last instance moves into the gap with its colour and other attributes, and `mesh.count` drops by one.
 *
 * The methods with plural names do for all the bodies what a body's own method does, and create no objects. Their
 * arrays have three numbers for each instance, or four for a quaternion, in order of `instanceId`, and may be longer.
 * If `instanceIds` is given, they have the numbers of those instances alone, in that order.
 */
export class Instances<B extends SceneBody = SceneBody> implements Iterable<B> {
  readonly #transformSync: TransformSync;
  readonly #syncTarget: InstanceTarget;
  readonly #template: InstanceTemplate;

  /** Use `SceneWorld.addInstances()` to create a set. */
  constructor(transformSync: TransformSync, syncTarget: InstanceTarget, template: InstanceTemplate) {
    this.#transformSync = transformSync;
    this.#syncTarget = syncTarget;
    this.#template = template;
  }

  /** The number of bodies in the set, including hidden ones. */
  get count(): number {
    return this.#syncTarget.count;
  }

  /**
   * Returns the body of an instance, and throws if it has none. A body stays the same object when its `instanceId`
   * changes.
   */
  at(instanceId: number): B {
    const call = 'Instances.at';
    this.#enter(call);
    const bodyIndex = this.#syncTarget.bodyIndexOf(this.#template.first, instanceId);
    if (bodyIndex === noId) throw invalid(call, 'instanceId', `that of one of the ${this.count} instances`, instanceId);
    return this.#transformSync.core.bodies.at(bodyIndex) as B;
  }

  /**
   * Adds a body and an instance, whose matrix is written at once, and returns the body. A full mesh doubles its
   * capacity.
   */
  spawn(options: SpawnOptions): B {
    const call = 'Instances.spawn';
    const transformSync = this.#transformSync;
    const { core } = transformSync;
    const syncTarget = this.#syncTarget;
    this.#enter(call);
    checkOptions(call, 'options', options, spawnKeys);
    const { position, quaternion, scale, color, geometryId = 0, ...own } = options;
    const pose = this.#poseOf(call, options);
    const tint = color === undefined ? undefined : checkColor(call, color);
    if (!hasGeometry(this.#template.first, geometryId)) {
      throw invalid(call, 'geometryId', "that of one of the mesh's geometries", geometryId);
    }

    const given = Object.entries(own).filter(([, value]) => value !== undefined);
    const inherited = this.#template.optionsOf(call, syncTarget.meshes[0].nextRow(geometryId));
    const merged = { ...inherited, ...atRest, ...Object.fromEntries(given) };
    const fitter = this.#template.fitterOf(call, merged, geometryId);
    this.#enter(call);
    const spec = specOf(core, call, merged, fitter, !isUniformScale(pose.scale));
    const isHidden = isZero(scale);
    transformSync.reserveBindings(call, 1);
    const bodyIndex = core.bodies.add(call, isHidden ? { ...spec, enabled: false } : spec, pose);
    if (isHidden) transformSync.hidden.add(bodyIndex);
    syncTarget.append(bodyIndex, syncTarget.meshes[0].nextRow(geometryId), geometryId, tint);
    transformSync.kinematicTargets.addIfKinematic(bodyIndex, syncTarget, spec);
    return core.bodies.at(bodyIndex) as B;
  }

  /** Returns the position of each body's origin in world space, in metres. */
  getPositions<T extends FloatArray = Float64Array>(target?: T, instanceIds?: ArrayLike<number>): T {
    return this.#read('Instances.getPositions', BodyQuantity.position, target, instanceIds);
  }

  /** Returns the rotation of each body in world space. */
  getQuaternions<T extends FloatArray = Float64Array>(target?: T, instanceIds?: ArrayLike<number>): T {
    return this.#read('Instances.getQuaternions', BodyQuantity.quaternion, target, instanceIds);
  }

  /** Returns the velocity of each body's centre of mass, in m/s. */
  getVelocities<T extends FloatArray = Float64Array>(target?: T, instanceIds?: ArrayLike<number>): T {
    return this.#read('Instances.getVelocities', BodyQuantity.velocity, target, instanceIds);
  }

  /** Returns the angular velocity of each body about the world's axes, in rad/s. */
  getAngularVelocities<T extends FloatArray = Float64Array>(target?: T, instanceIds?: ArrayLike<number>): T {
    return this.#read('Instances.getAngularVelocities', BodyQuantity.angularVelocity, target, instanceIds);
  }

  /** Teleports each body to a position in world space, in metres. */
  setPositions(positions: ArrayLike<number>, instanceIds?: ArrayLike<number>): void {
    this.#write('Instances.setPositions', BodyQuantity.position, 'positions', positions, instanceIds);
  }

  /** Sets the rotation of each body in world space, at once. */
  setQuaternions(quaternions: ArrayLike<number>, instanceIds?: ArrayLike<number>): void {
    this.#write('Instances.setQuaternions', BodyQuantity.quaternion, 'quaternions', quaternions, instanceIds);
  }

  /** Sets the velocity of each body's centre of mass in m/s, up to 10,000. */
  setVelocities(velocities: ArrayLike<number>, instanceIds?: ArrayLike<number>): void {
    this.#write('Instances.setVelocities', BodyQuantity.velocity, 'velocities', velocities, instanceIds);
  }

  /** Sets the angular velocity of each body about the world's axes in rad/s, up to 500. */
  setAngularVelocities(velocities: ArrayLike<number>, instanceIds?: ArrayLike<number>): void {
    this.#write('Instances.setAngularVelocities', BodyQuantity.angularVelocity, 'velocities', velocities, instanceIds);
  }

  /** Applies a force in newtons at each body's centre of mass, during the next step only. */
  applyForces(forces: ArrayLike<number>, instanceIds?: ArrayLike<number>): void {
    this.#write('Instances.applyForces', BodyQuantity.force, 'forces', forces, instanceIds);
  }

  /** Applies a torque in N·m about the world's axes to each body, during the next step only. */
  applyTorques(torques: ArrayLike<number>, instanceIds?: ArrayLike<number>): void {
    this.#write('Instances.applyTorques', BodyQuantity.torque, 'torques', torques, instanceIds);
  }

  /** Applies an impulse in N·s at each body's centre of mass, at once. */
  applyImpulses(impulses: ArrayLike<number>, instanceIds?: ArrayLike<number>): void {
    this.#write('Instances.applyImpulses', BodyQuantity.impulse, 'impulses', impulses, instanceIds);
  }

  /** Applies an angular impulse in N·m·s about the world's axes to each body, at once. */
  applyAngularImpulses(impulses: ArrayLike<number>, instanceIds?: ArrayLike<number>): void {
    this.#write('Instances.applyAngularImpulses', BodyQuantity.angularImpulse, 'impulses', impulses, instanceIds);
  }

  /** Replaces the set's options, which `spawn()` starts from. The bodies that are already in the set do not change. */
  setDefaults(options: ObjectOptions): void {
    const call = 'Instances.setDefaults';
    const template = this.#template;
    this.#enter(call);
    checkOptions(call, 'options', options, objectKeys);
    // A BatchedMesh may have no geometry to fit a shape to yet, so spawn() checks its options.
    if (!isBatched(template.first))
      specOf(this.#transformSync.core, call, options, template.fitterOf(call, options, 0), false);
    template.setOptions(options);
  }

  /** Removes every body, and leaves the mesh's instances where they were last drawn. A second call does nothing. */
  remove(): void {
    if (this.#syncTarget.isOpen) this.#syncTarget.close();
  }

  /** Iterates over the set's present bodies in order of `instanceId`. It is safe to remove bodies while iterating. */
  *[Symbol.iterator](): Iterator<B> {
    const { bodies } = this.#transformSync.core;
    for (const body of Array.from(this.#syncTarget.bodyIndices(), (bodyIndex) => bodies.at(bodyIndex) as B)) {
      if (!body.isRemoved) yield body;
    }
  }

  #enter(call: string): void {
    this.#transformSync.core.enter(call);
    if (!this.#syncTarget.isOpen) throw new EngineError('removed', `${call}: these instances have been removed.`);
  }

  #ownersOf(call: string, instanceIds: ArrayLike<number> | undefined): Owners {
    this.#enter(call);
    if (instanceIds === undefined) return this.#syncTarget.rowOwners();
    if (!isList(instanceIds)) throw invalid(call, 'instanceIds', 'an array or a typed array', instanceIds);
    const { indices, count } = chosen.resize(instanceIds.length);
    for (let i = 0; i < count; i++) {
      indices[i] = this.#syncTarget.bodyIndexOf(this.#template.first, instanceIds[i]);
      if (indices[i] !== noId) continue;
      throw invalid(call, `instanceIds[${i}]`, `that of one of the ${this.count} instances`, instanceIds[i]);
    }
    return chosen;
  }

  #read<T extends FloatArray>(call: string, quantity: number, target?: T, instanceIds?: ArrayLike<number>): T {
    return readBodies(this.#transformSync.core, call, quantity, this.#ownersOf(call, instanceIds), target) as T;
  }

  #write(
    call: string,
    quantity: number,
    name: string,
    values: ArrayLike<number>,
    instanceIds?: ArrayLike<number>,
  ): void {
    const { core, riders, kinematicTargets } = this.#transformSync;
    const owners = this.#ownersOf(call, instanceIds);
    writeBodies(core, call, quantity, owners, name, values);
    if (quantity >= BodyQuantity.force) return;
    const { indices, count } = owners;
    for (let i = 0; i < count; i++) {
      if (quantity === BodyQuantity.position && indices[i] !== noId) riders.drop(indices[i]);
      kinematicTargets.stopFollowingObject(indices[i]);
    }
  }

  #poseOf(call: string, { position, quaternion, scale }: SpawnOptions): Pose {
    const { mesh, space } = this.#syncTarget.meshes[0];
    const present = worldMatrixOf(mesh, new Matrix4());
    const pose = new Pose().setFromMatrix(kindOf(present) === 'regular' ? present : space.matrix);
    pose.position.fromArray(checkVec3(call, 'position', position, this.#transformSync.core.limits.coordinate));
    pose.quaternion.fromArray(quaternion === undefined ? [0, 0, 0, 1] : checkQuat(call, 'quaternion', quaternion));
    if (scale !== undefined && !isZero(scale)) pose.scale.multiply(new Vector3(...checkScale(call, 'scale', scale)));
    return pose;
  }
}
