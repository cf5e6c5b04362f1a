// Makes a ragdoll of a loaded world's bodies and joints, which it leaves as they are.
import type { Joint } from '@engine/core';
import {
  checkInteger,
  checkNumber,
  checkQuat,
  checkVec3,
  type Entry,
  invalid,
  limits,
  range,
  type SavedFile,
} from '@engine/core/internal';
import { type Object3D, Quaternion, type SkinnedMesh } from 'three';
import type { SceneBody } from '../objects/scene-body.ts';
import { type Part, Ragdoll, unitRange } from '../ragdoll/ragdoll.ts';
import { type RootDrive, SkeletonMapper } from '../ragdoll/skeleton-mapper.ts';
import { Pose } from '../scene/transform.ts';
import type { TransformSync } from '../sync/transform-sync.ts';
import type { SceneCommands } from '../world/scene-world.ts';
import { matrixOf } from './matrix.ts';

const call = 'loadWorld';

type Joints = ReadonlyMap<unknown, Joint<SceneBody>>;

/** The quaternion is checked but not normalised, so that a drive gets the very targets that it would have. */
function quaternionOf(value: unknown): Quaternion {
  checkQuat(call, "a bone's rotation", value);
  return new Quaternion().fromArray(value as number[]);
}

function jointOf(joints: Joints, id: unknown, type: string): Joint<SceneBody> {
  const joint = joints.get(id);
  if (joint?.type !== type) throw invalid(call, "a ragdoll's joint", `the id of a ${type} joint`, id);
  return joint;
}

/** The constructor binds the bones, before the bodies have objects. `join()` follows once the joints have theirs. */
export class RagdollLoader {
  readonly #transformSync: TransformSync;
  readonly #file: SavedFile;
  readonly #entry: Entry;
  readonly #mapper: SkeletonMapper;
  /** The saved bones that have bodies, by their index among all. */
  readonly #bound = new Map<unknown, { row: number; bodyIndex: number; jointId: unknown }>();

  constructor(
    transformSync: TransformSync,
    file: SavedFile,
    entry: Entry,
    bones: readonly Object3D[],
    meshes: readonly Object3D[],
    unboundBody: (id: unknown) => number,
  ) {
    const radius = checkNumber(call, 'boundingRadius', entry.boundingRadius, limits.finiteNonNegative);
    const skins = meshes.filter((mesh): mesh is SkinnedMesh => (mesh as SkinnedMesh).isSkinnedMesh);
    this.#transformSync = transformSync;
    this.#file = file;
    this.#entry = entry;
    this.#mapper = new SkeletonMapper(transformSync, bones[0], skins, radius);
    for (const [i, { position, quaternion, body, offset, joint }] of file.entries(entry.bones).entries()) {
      // The mapper takes this pose as the animation's.
      bones[i].position.fromArray(checkVec3(call, "a bone's position", position, limits.finite));
      bones[i].quaternion.copy(quaternionOf(quaternion));
      if (body === undefined) continue;
      transformSync.checkUnowned(call, bones[i]);
      const bodyIndex = unboundBody(body);
      const row = this.#mapper.bind(bones[i], bodyIndex, matrixOf(file, offset));
      this.#bound.set(i, { row, bodyIndex, jointId: joint });
    }
  }

  join(world: SceneCommands, joints: Joints): void {
    const [mapper, { limbs, strength, balance, hasOwnTargets, linearDrive, angularDrive }] = [
      this.#mapper,
      this.#entry,
    ];
    for (const { row, jointId } of this.#bound.values()) mapper.attach(row, joints.get(jointId));
    const parts: Part[] = [];
    for (const limb of this.#file.entries(limbs)) parts.push(this.#partOf(limb, parts, joints));
    if (parts.length === 0) return;
    const hasDrive = linearDrive !== undefined && angularDrive !== undefined;
    const drive = hasDrive && {
      linear: jointOf(joints, linearDrive, 'drag'),
      angular: jointOf(joints, angularDrive, 'generic'),
    };
    mapper.control = {
      strength: checkNumber(call, 'strength', strength, unitRange),
      balance: checkNumber(call, 'balance', balance, unitRange),
      rootDrive: (drive || undefined) as RootDrive | undefined,
      hasOwnTargets: hasOwnTargets === true,
    };
    new Ragdoll(world, this.#transformSync.core, mapper, parts);
  }

  #partOf(limb: Entry, earlier: readonly Part[], joints: Joints): Part {
    const bound = this.#bound.get(limb.bone);
    if (!bound) throw invalid(call, "a limb's bone", 'one that has a body', limb.bone);
    const isRoot = earlier.length === 0;
    const [mass, moment, inertia] = ['mass', 'moment', 'inertia'].map((key) =>
      checkNumber(call, `a limb's ${key}`, limb[key], limits.nonNegative),
    );
    return {
      body: this.#transformSync.core.bodies.at(bound.bodyIndex) as SceneBody,
      row: bound.row,
      parent: isRoot
        ? undefined
        : earlier[checkInteger(call, "a limb's parent", limb.parent, range(0, earlier.length - 1))],
      joint: isRoot ? undefined : (jointOf(joints, bound.jointId, 'ball') as Part['joint']),
      before: quaternionOf(limb.before),
      after: quaternionOf(limb.after),
      animatedPose: new Pose(),
      load: { mass, moment, inertia },
    };
  }
}
