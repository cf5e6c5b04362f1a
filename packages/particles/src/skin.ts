// Reads the skin of a SkinnedMesh, and sends the poses of its bones to the cloth that follows them.
import {
  type Core,
  checkNumber,
  invalid,
  isList,
  range,
  type SkinDefinition,
  skinStride,
  type WorldObserver,
} from '@engine/core/internal';
import { badMatrix, kindOf, nameOf, worldMatrixOf } from '@engine/three/internal';
import { Matrix4, type SkinnedMesh, Vector3 } from 'three';
import type { Attribute } from './sources.ts';
import type { System } from './system.ts';

/** The default `maxDistance` of cloth that has no pinned vertex, in metres. */
const defaultDistance = 0.1;
/** The numbers in a bone's matrix: four columns of three. */
const boneStride = 12;
/** The offsets in a vertex of a SkinDefinition. */
const [distanceAt, weightsAt, bonesAt] = [3, 4, 8];

const [matrix, toWorld] = [new Matrix4(), new Matrix4()];

/**
 * Writes the matrix of each joint from the mesh's bind space to the world, in metres, as three.js would skin it. Returns
 * the kind of the first matrix that is unfit, if there is one.
 */
function samplePose(core: Core, mesh: SkinnedMesh, joints: Uint32Array, pose: Float64Array) {
  const { bones, boneInverses } = mesh.skeleton;
  if (mesh.bindMode === 'attached') toWorld.identity();
  else worldMatrixOf(mesh, toWorld).multiply(matrix.copy(mesh.bindMatrix).invert());
  let unfit: ReturnType<typeof kindOf> | undefined;
  for (let i = 0; i < joints.length; i++) {
    if (!bones[joints[i]]) return 'not finite';
    worldMatrixOf(bones[joints[i]], matrix)
      .multiply(boneInverses[joints[i]])
      .multiply(mesh.bindMatrix)
      .premultiply(toWorld);
    if (kindOf(matrix) !== 'regular') unfit ??= kindOf(matrix);
    for (let j = 0; j < boneStride; j++) {
      const value = matrix.elements[j + Math.floor(j / 3)];
      if (Math.abs(value) > core.limits.coordinate.max) unfit ??= 'not finite';
      pose[boneStride * i + j] = value / core.unitsPerMetre;
    }
  }
  return unfit;
}

/** Returns a mesh's skin, with no limit on any vertex yet, and its vertices as they are posed, in metres in the world. */
export function readSkin(
  core: Core,
  call: string,
  mesh: SkinnedMesh,
  position: Attribute,
): [SkinDefinition, Float64Array] {
  const name = nameOf(mesh);
  const { skinIndex, skinWeight } = mesh.geometry.attributes;
  if (!mesh.skeleton?.bones.length) throw invalid(call, `the skeleton of ${name}`, 'one that has bones', mesh.skeleton);
  for (const [key, attribute] of Object.entries({ skinIndex, skinWeight })) {
    if (attribute?.itemSize !== 4 || attribute.count < position.count)
      throw invalid(call, `the ${key} of ${name}`, 'an attribute of four numbers for each vertex', attribute);
  }

  const vertices = new Float32Array(skinStride * position.count);
  const places = new Map<number, number>();
  for (let i = 0; i < position.count; i++) {
    const weights = [0, 1, 2, 3].map((k) => Math.max(skinWeight.getComponent(i, k), 0) || 0);
    // As in normalizeSkinWeights(), a vertex with no weight follows its first bone.
    const total = weights.reduce((sum, weight) => sum + weight) || ++weights[0];
    vertices.set([position.getX(i), position.getY(i), position.getZ(i), Infinity], skinStride * i);
    for (const [k, weight] of weights.entries()) {
      if (weight === 0) continue;
      const joint = skinIndex.getComponent(i, k);
      if (!mesh.skeleton.bones[joint]) throw invalid(call, `the skinIndex of vertex ${i} of ${name}`, 'a bone', joint);
      if (!places.has(joint)) places.set(joint, places.size);
      vertices[skinStride * i + weightsAt + k] = weight / total;
      vertices[skinStride * i + bonesAt + k] = places.get(joint) as number;
    }
  }

  const joints = Uint32Array.from(places.keys());
  const pose = new Float64Array(boneStride * joints.length);
  const unfit = samplePose(core, mesh, joints, pose);
  if (unfit) throw badMatrix(call, `a bone of ${name}`, unfit);
  const [points, point, column] = [new Float64Array(3 * position.count), new Vector3(), new Vector3()];
  for (let i = 0; i < position.count; i++) {
    const vertex = vertices.subarray(skinStride * i);
    point.set(0, 0, 0);
    for (let k = 0; k < 16; k++) {
      const [influence, axis] = [k >> 2, k & 3];
      column.fromArray(pose, boneStride * vertex[bonesAt + influence] + 3 * axis);
      point.addScaledVector(column, vertex[weightsAt + influence] * (axis < 3 ? vertex[axis] : 1));
    }
    point.toArray(points, 3 * i);
  }
  return [{ vertices, joints }, points];
}

/** Checks `maxDistance` and writes it to a skin. Returns the vertices that follow exactly, the pinned among them. */
export function limitSkin(
  core: Core,
  call: string,
  { vertices }: SkinDefinition,
  indices: Uint32Array,
  pinned: Uint32Array,
  maxDistance: unknown = pinned.length > 0 ? Infinity : defaultDistance * core.unitsPerMetre,
): Uint32Array {
  const count = vertices.length / skinStride;
  if (isList(maxDistance) && maxDistance.length !== count)
    throw invalid(call, 'maxDistance.length', `${count}, the number of vertices`, maxDistance.length);
  const allowed = range(0, Infinity);
  for (let i = 0; i < count; i++) {
    const distance = isList(maxDistance)
      ? checkNumber(call, `maxDistance[${i}]`, maxDistance[i], allowed)
      : checkNumber(call, 'maxDistance', maxDistance, allowed);
    vertices[skinStride * i + distanceAt] = distance / core.unitsPerMetre;
  }
  for (const vertex of pinned) vertices[skinStride * vertex + distanceAt] = 0;
  return Uint32Array.from(new Set(indices.filter((vertex) => vertices[skinStride * vertex + distanceAt] === 0)));
}

/** Whether a bone has turned by more than 60° between two poses, so that a blend of its matrices would shrink it. */
function hasSpun(from: Float64Array, to: Float64Array): boolean {
  for (let i = 0; i < from.length; i += 3) {
    const along = from[i] * to[i] + from[i + 1] * to[i + 1] + from[i + 2] * to[i + 2];
    const squared = to[i] * to[i] + to[i + 1] * to[i + 1] + to[i + 2] * to[i + 2];
    const isTranslation = (i + 3) % boneStride === 0;
    if (!isTranslation && 2 * along < squared) return true;
  }
  return false;
}

/**
 * Sends a pose before each step. The bones are sampled once a frame, and each step gets the pose between the last two
 * samples for its own time, as a kinematic body does. While a bone's matrix is unfit, the cloth keeps its last pose.
 */
export class PoseSender implements WorldObserver {
  readonly #system: System;
  readonly #mesh: SkinnedMesh;
  readonly #joints: Uint32Array;
  #from: Float64Array;
  #to: Float64Array;
  /** The number of samples in a row that were fit, and the system's count of restores at the last. */
  #sampleCount = 0;
  #restoreCount = 0;
  /** The time of the last frame, in steps from the last step of this one. */
  #lastFrame = 0;

  constructor(system: System, mesh: SkinnedMesh, { joints }: SkinDefinition) {
    this.#system = system;
    this.#mesh = mesh;
    this.#joints = joints;
    this.#from = new Float64Array(boneStride * joints.length);
    this.#to = this.#from.slice();
    this.#sample();
    // A loaded cloth has its pose already, and the first pose of a new one is where its first step starts from.
    if (this.#sampleCount > 0 && system.core.wasm.particlesGetRevision(system.index) === 0) this.#send(0);
  }

  beforeUpdate(_deltaSeconds: number, steps: number): void {
    this.#lastFrame = this.#system.core.stepper.alpha - steps;
    this.#sample();
  }

  beforeStep(stepsLeft: number): void {
    if (stepsLeft === 0) this.#sample();
    if (this.#sampleCount === 0 || this.#system.isRemoved) return;
    const { alpha } = this.#system.core.stepper;
    const isBetween = stepsLeft > 0 && this.#sampleCount > 1 && !hasSpun(this.#from, this.#to);
    this.#send(isBetween ? 1 - (1 - stepsLeft - this.#lastFrame) / (alpha - this.#lastFrame) : 0);
  }

  /** Sends the pose that is a share `lag` of the way back from the last sample to the one before. */
  #send(lag: number): void {
    const { core, index } = this.#system;
    const [from, to] = [this.#from, this.#to];
    core.memory.borrow('World.update', to.byteLength, (address) => {
      const { f64 } = core.memory;
      for (let i = 0; i < to.length; i++) f64[address / 8 + i] = lag > 0 ? to[i] + (from[i] - to[i]) * lag : to[i];
      core.wasm.clothQueuePose(index, address);
    });
  }

  #sample(): void {
    const { core, restoreCount, isRemoved } = this.#system;
    [this.#from, this.#to] = [this.#to, this.#from];
    const isFit = !isRemoved && !samplePose(core, this.#mesh, this.#joints, this.#to);
    this.#sampleCount = !isFit ? 0 : restoreCount === this.#restoreCount ? this.#sampleCount + 1 : 1;
    this.#restoreCount = restoreCount;
  }
}
