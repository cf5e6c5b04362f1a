import type { BallJoint, BodyOptions } from '@engine/core';
import { type BodySpec, checkNumber, checkOptions, limits, parseBody } from '@engine/core/internal';
import { Matrix4, type Object3D, Quaternion, type Skeleton, Vector3 } from 'three';
import type { SceneBody } from '../objects/scene-body.ts';
import { limbsOf } from '../ragdoll/anatomy.ts';
import type { Limb } from '../ragdoll/limb.ts';
import { LimbCapsule } from '../ragdoll/limb-capsule.ts';
import { type Part, Ragdoll, unitRange } from '../ragdoll/ragdoll.ts';
import { Rig, selfAndAncestors } from '../ragdoll/rig.ts';
import { SkeletonMapper } from '../ragdoll/skeleton-mapper.ts';
import { nameOf } from '../scene/object-types.ts';
import { badMatrix, kindOf, Pose, worldMatrixOf } from '../scene/transform.ts';
import type { TransformSync } from '../sync/transform-sync.ts';
import { type SceneCommands, transformSyncOf } from './scene-world.ts';

/** The options of a body that `addRagdoll()` also takes. */
const bodyKeys = [
  'type',
  'velocity',
  'friction',
  'restitution',
  'groups',
  'collidesWith',
  'ignores',
  'linearDamping',
  'angularDamping',
  'gravityScale',
  'canSleep',
  'userData',
] as const;

/** The options of `addRagdoll()`. Those that a body also has apply to each of the ragdoll's bodies. */
export interface RagdollOptions extends Pick<BodyOptions, (typeof bodyKeys)[number]> {
  /** The total mass, in kg. By default it is the mass of the ragdoll's volume of water. */
  mass?: number;
  /** How strongly the joints turn toward the animation, from 0 (limp) to 1. 0 by default. */
  strength?: number;
  /** How strongly the root is held at its animated pose, from 0 (not at all) to 1. 0 by default. */
  balance?: number;
  /**
   * The bones that get bodies, or their names. There may be up to 256, and one must be an ancestor of all the others.
   * By default a humanoid gets eleven bodies, with the limits of a person's joints, and any other creature gets one for
   * each of its long bones.
   */
  bones?: readonly (Object3D | string)[];
}

const call = 'addRagdoll';
const keys: ReadonlySet<string> = new Set([...bodyKeys, 'mass', 'strength', 'balance', 'bones']);

/** Returns the limb's world pose for the present pose of its bone, which may differ from the rest pose. */
function poseOf(rig: Rig, { bone, frame }: Limb): Pose {
  const matrix = worldMatrixOf(bone, new Matrix4());
  if (kindOf(matrix) !== 'regular') throw badMatrix(call, nameOf(bone), kindOf(matrix));
  const pose = new Pose().setFromMatrix(matrix.multiply(rig.restMatrixOf(bone).clone().invert()).multiply(frame));
  pose.scale.setScalar(1);
  return pose;
}

/** Returns a bound on the distance of any skin from the root, which is that of the limbs laid end to end. */
function boundingRadiusOf(rig: Rig, limbs: readonly Limb[], parents: readonly number[]): number {
  const paths = [0];
  for (let i = 1; i < limbs.length; i++) {
    paths[i] = paths[parents[i]] + rig.originOf(limbs[i].bone).distanceTo(rig.originOf(limbs[parents[i]].bone));
  }
  return Math.max(...limbs.map(({ extent }, i) => paths[i] + 1.5 * extent.min.distanceTo(extent.max)));
}

/**
 * Creates the joint between a part and its parent. A joint's limits are centred on the pose that it is created in, so
 * the body is turned to the middle of its range meanwhile.
 */
function join(world: SceneCommands, part: Part, limb: Limb, base: Part, baseLimb: Limb): BallJoint<SceneBody> {
  const { body, animatedPose } = part;
  const { range, frame } = limb;
  const atRest = (of: Matrix4): Quaternion => new Quaternion().setFromRotationMatrix(of);
  const neutral = atRest(frame)
    .premultiply(new Quaternion().setFromUnitVectors(new Vector3().setFromMatrixColumn(frame, 1), range.aim))
    .premultiply(atRest(baseLimb.frame).conjugate())
    .premultiply(base.animatedPose.quaternion);
  part.before.copy(base.animatedPose.quaternion);
  part.after.copy(neutral).conjugate();

  const [axis, swingLimit, twistLimits] =
    'bend' in range
      ? [new Vector3(1, 0, 0), 0, range.bend]
      : [new Vector3(0, 1, 0), range.swing, [-range.twist, range.twist] as const];
  body.setQuaternion(neutral);
  const frames = { anchor: animatedPose.position, axis: axis.applyQuaternion(neutral) };
  const joint = world.addJoint({ type: 'ball', body, base: base.body, ...frames, swingLimit, twistLimits });
  body.setQuaternion(animatedPose.quaternion);
  return joint;
}

/**
 * Disables collisions between limbs that overlap at rest, as a thigh and the belly may, since they would push each
 * other for ever.
 */
function disableOverlappingPairs(world: SceneCommands, parts: readonly Part[], capsules: readonly LimbCapsule[]): void {
  for (const [i, { body, parent }] of parts.entries()) {
    for (let j = 0; j < i; j++) {
      if (parts[j] !== parent && capsules[i].overlaps(capsules[j]))
        world.setCollisionEnabled(body, parts[j].body, false);
    }
  }
}

/**
 * Adds each body to the load of its own joint and of every joint above it. A body counts as a rod, in the rest pose.
 */
function sumLoads(parts: readonly Part[], limbs: readonly Limb[], capsules: readonly LimbCapsule[]): void {
  for (const [i, { body }] of parts.entries()) {
    const { center, length } = capsules[i];
    for (let above: Part | undefined = parts[i]; above; above = above.parent) {
      const pivot = new Vector3().setFromMatrixPosition(limbs[parts.indexOf(above)].frame);
      const squaredArm = center.distanceToSquared(pivot) + (length * length) / 12;
      above.load.mass += body.mass;
      above.load.moment += body.mass * Math.sqrt(squaredArm);
      above.load.inertia += body.mass * squaredArm;
    }
  }
}

function addPart(
  transformSync: TransformSync,
  mapper: SkeletonMapper,
  limb: Limb,
  spec: BodySpec,
  animatedPose: Pose,
  parent?: Part,
): Part {
  const { bodies } = transformSync.core;
  const bodyIndex = bodies.add(call, spec, animatedPose);
  const offset = worldMatrixOf(limb.bone, new Matrix4()).premultiply(animatedPose.toMatrix(new Matrix4()).invert());
  const row = mapper.bind(limb.bone, bodyIndex, offset);
  const body = bodies.at(bodyIndex) as SceneBody;
  const load = { mass: 0, moment: 0, inertia: 0 };
  return { body, row, parent, joint: undefined, before: new Quaternion(), after: new Quaternion(), animatedPose, load };
}

/**
 * Gives a skeleton bodies and joints in its present pose, and returns the ragdoll. `source` is a Skeleton, or a model
 * that holds one. The limbs' sizes come from the skin if there is one, and the joints' limits are measured from the
 * bind pose.
 */
export function addRagdoll(world: SceneCommands, source: Skeleton | Object3D, options: RagdollOptions = {}): Ragdoll {
  const transformSync = transformSyncOf(call, world);
  const { core } = transformSync;
  checkOptions(call, 'options', options, keys);
  const { mass, strength = 0, balance = 0, bones, type = 'dynamic', ...common } = options;
  if (mass !== undefined) checkNumber(call, 'mass', mass, limits.mass);
  checkNumber(call, 'strength', strength, unitRange);
  checkNumber(call, 'balance', balance, unitRange);
  parseBody(core, call, { type });

  const rig = new Rig(call, source);
  const limbs = limbsOf(call, rig, bones);
  for (const { bone } of limbs) transformSync.checkUnowned(call, bone);
  const places = new Map(limbs.map(({ bone }, i) => [bone, i]));
  const parents = limbs.map(({ bone }) => selfAndAncestors(bone.parent).flatMap((node) => places.get(node) ?? [])[0]);
  const poses = limbs.map((limb) => poseOf(rig, limb));
  const capsules = limbs.map((limb) => new LimbCapsule(limb));
  const volume = capsules.reduce((sum, capsule) => sum + capsule.volume, 0);
  const density = mass === undefined ? undefined : mass / volume;
  const specs = capsules.map(({ collider }) => parseBody(core, call, { ...common, ...collider, density }));
  transformSync.reserveBindings(call, limbs.length);

  const mapper = new SkeletonMapper(transformSync, limbs[0].bone, rig.meshes, boundingRadiusOf(rig, limbs, parents));
  const parts: Part[] = [];
  const assemble = (): Ragdoll => {
    for (const [i, limb] of limbs.entries()) {
      const part = addPart(transformSync, mapper, limb, specs[i], poses[i], parts[parents[i]]);
      parts.push(part);
      if (part.parent) part.joint = join(world, part, limb, part.parent, limbs[parents[i]]);
      mapper.attach(part.row, part.joint);
    }
    disableOverlappingPairs(world, parts, capsules);
    sumLoads(parts, limbs, capsules);
    for (const { body } of parts) body.type = type;
    return Object.assign(new Ragdoll(world, core, mapper, parts), { strength, balance });
  };
  try {
    return core.change(assemble);
  } catch (error) {
    if (parts.length === 0) mapper.close();
    for (const { body } of parts) body.remove();
    throw error;
  }
}

/** Returns a world's ragdolls. It is the way to reach those of a world that has been loaded. */
export function ragdollsOf(world: SceneCommands): Ragdoll[] {
  const targets = new Set(transformSyncOf('ragdollsOf', world).owners.values());
  return [...targets].flatMap((target) => (target instanceof SkeletonMapper && target.ragdoll) || []);
}
