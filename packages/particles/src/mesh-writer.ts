// Writes a system's particles to three.js objects. The engine interpolates them, transforms them into the object's
// space, and computes the normals and the bounds, so this file only copies the result. The attributes keep arrays of
// their own, because a renderer throws on a view of a memory that has grown.
import type { World, WorldCommands } from '@engine/core';
import { ArgumentRecord, noId, outOfMemory, ParticleViewRecord, RenderFormat, SyncRecord } from '@engine/core/internal';
import { kindOf, SceneWorld, transformSyncOf, type WrittenTarget, worldMatrixOf } from '@engine/three/internal';
import {
  Box3,
  type BufferAttribute,
  type BufferGeometry,
  type InstancedMesh,
  Matrix4,
  type Object3D,
  Sphere,
} from 'three';
import type { System } from './system.ts';
import { floatsAt } from './views.ts';

/** A Mesh, a Line, Points or an InstancedMesh. */
export type Drawable = Object3D & { geometry: BufferGeometry };

const worldMatrix = new Matrix4();
const point = new Sphere(undefined, 0);

/** One object that shows a system. */
class View {
  readonly #object: Drawable;
  readonly #format: number;
  /** The object's world matrix when it was last drawn, and the inverse. */
  readonly #matrix = new Matrix4();
  readonly #inverse = new Matrix4();
  readonly #range = { start: 0, count: 0 };
  /** Views on the engine's output, for the first attribute and for the second. */
  readonly #sources: Float32Array[] = [new Float32Array(0), new Float32Array(0)];
  /** The revision of the sleeping system that the object shows, which need not be drawn again. */
  restingRevision: number | undefined;

  constructor(object: Drawable, format: number) {
    this.#object = object;
    this.#format = format;
  }

  /** Returns false if memory runs out, and the object then keeps what it last showed. */
  draw(system: System, isInFrame: boolean): boolean {
    const object = this.#object;
    const { wasm } = system.core;
    const revision = wasm.particlesIsAsleep(system.index) ? wasm.particlesGetRevision(system.index) : undefined;
    worldMatrixOf(object, worldMatrix);
    if (!worldMatrix.equals(this.#matrix) && kindOf(worldMatrix) === 'regular') {
      this.#inverse.copy(this.#matrix.copy(worldMatrix)).invert();
    } else if (revision !== undefined && revision === this.restingRevision) {
      return true;
    }

    this.#writeViewRecord(system, isInFrame);
    const first = wasm.particlesGetRenderBuffer(system.index, this.#format) / 4;
    if (first === 0) return false;
    const count = wasm.particlesVertexCount(system.index);
    const { geometry } = object;
    if (this.#format === RenderFormat.matrices) {
      const mesh = object as InstancedMesh;
      mesh.count = count;
      this.#copy(system, 0, first, 16 * count, mesh.instanceMatrix);
      if (!geometry.boundingSphere) geometry.computeBoundingSphere();
      setBounds(system, mesh, count, geometry.boundingSphere as Sphere);
    } else {
      if ('isPoints' in object) geometry.setDrawRange(0, count);
      this.#copy(system, 0, first, 3 * count, geometry.attributes.position as BufferAttribute);
      if (this.#format === RenderFormat.surface) {
        this.#copy(system, 1, first + 3 * count, 3 * count, geometry.attributes.normal as BufferAttribute);
      }
      setBounds(system, geometry, count, point);
    }
    this.restingRevision = revision;
    return true;
  }

  /** A cloth keeps its last shape, but particles that are gone should not hang in the air. */
  release(): void {
    if (this.#format === RenderFormat.matrices) (this.#object as InstancedMesh).count = 0;
    else if ('isPoints' in this.#object) this.#object.geometry.setDrawRange(0, 0);
  }

  #writeViewRecord({ core }: System, isInFrame: boolean): void {
    const { argumentBuffer, f64 } = core.memory;
    argumentBuffer.set(this.#inverse.elements, ArgumentRecord.bulk + ParticleViewRecord.worldToObject);
    // In a frame, particles are interpolated as far as the scene's bodies are.
    argumentBuffer[ArgumentRecord.bulk + ParticleViewRecord.alpha] = isInFrame
      ? f64[core.wasm.syncRecordAddress() / 8 + SyncRecord.alpha]
      : 1;
  }

  #copy(system: System, which: number, first: number, length: number, attribute: BufferAttribute): void {
    if (length === 0) return;
    this.#sources[which] = floatsAt(system.core, 4 * first, length, this.#sources[which]);
    attribute.array.set(this.#sources[which]);
    if (length < attribute.array.length) {
      this.#range.start = 0;
      this.#range.count = length;
      attribute.updateRanges[0] = this.#range;
    } else if (attribute.updateRanges.length > 0) {
      attribute.clearUpdateRanges();
    }
    attribute.needsUpdate = true;
  }
}

/**
 * Sets the bounds from the AABB in the argument buffer. `each` bounds what is drawn at each position. The arithmetic is
 * written out here, because a call to three.js would box its numbers.
 */
function setBounds(system: System, owner: BufferGeometry | InstancedMesh, count: number, each: Sphere): void {
  const { argumentBuffer } = system.core.memory;
  owner.boundingBox ??= new Box3();
  owner.boundingSphere ??= new Sphere();
  const { boundingBox: box, boundingSphere: sphere } = owner;
  if (count === 0) {
    box.makeEmpty();
    sphere.makeEmpty();
    return;
  }
  let squared = 0;
  for (let axis = 0; axis < 3; axis++) {
    argumentBuffer[ArgumentRecord.point + axis] -= each.radius;
    argumentBuffer[ArgumentRecord.vector + axis] += each.radius;
    const side = argumentBuffer[ArgumentRecord.vector + axis] - argumentBuffer[ArgumentRecord.point + axis];
    squared += side * side;
  }
  box.min.fromArray(argumentBuffer, ArgumentRecord.point).add(each.center);
  box.max.fromArray(argumentBuffer, ArgumentRecord.vector).add(each.center);
  box.getCenter(sphere.center);
  sphere.radius = Math.sqrt(squared) / 2;
}

/**
 * Writes one system to the objects that show it. A scene's world treats the writer as a sync target that has no rows.
 * Any other world has no frames, so there the writer runs after each step.
 */
export class MeshWriter implements WrittenTarget {
  readonly #system: System;
  readonly #views: View[] = [];
  /** Stops the writing. */
  close: () => void;
  /** Resumes the writing when a snapshot brings the system back. A scene's world reopens its own sync targets. */
  readonly reopen: (() => void) | undefined;

  constructor(system: System, world: WorldCommands) {
    this.#system = system;
    if (world instanceof SceneWorld) {
      const transformSync = transformSyncOf('World.update', world);
      const targetIndex = transformSync.open(this);
      this.close = () => transformSync.close(targetIndex);
      return;
    }
    const afterStep = (): void => {
      if (!this.#drawViews(false)) throw outOfMemory('World.update');
    };
    const plugin = { afterStep, dispose: () => this.release() };
    // Every worker world is a scene's world, so this one can run plugins.
    const use = (): (() => void) => (world as World).use(plugin);
    this.close = use();
    this.reopen = () => {
      this.close();
      this.close = use();
      this.restore();
      this.#drawViews(false);
    };
  }

  show(call: string, object: Drawable, format: number): void {
    const view = new View(object, format);
    if (!view.draw(this.#system, false)) throw outOfMemory(call);
    this.#views.push(view);
  }

  /** This must not throw, because a restore draws too. A scene's world notices a failed allocation by itself. */
  writeTransforms(): number {
    this.#drawViews(true);
    return 0;
  }

  /** After a snapshot is restored, a revision may stand for other positions than it did. */
  restore(): void {
    for (const view of this.#views) view.restingRevision = undefined;
  }

  release(): void {
    for (const view of this.#views) view.release();
  }

  #drawViews(isInFrame: boolean): boolean {
    let hadMemory = true;
    for (let i = 0; i < this.#views.length; i++) hadMemory = this.#views[i].draw(this.#system, isInFrame) && hadMemory;
    return hadMemory;
  }

  // No body is bound to this target, so none of these is ever called.
  objectAt = noRow;
  instanceIdAt = noRow;
  readWorld = noRow;
  unbindRow = noRow;
  hide = noRow;
  bodyIndexOf = () => noId;
}

function noRow(): never {
  throw new RangeError('Cloth and fluid have no bodies.');
}
