import { type Body, EngineError, type Vec3, type WorldCommands } from '@engine/core';
import {
  ArgumentRecord,
  type Core,
  checkNumber,
  checkOptions,
  checkVec3,
  invalid,
  noId,
  outOfMemory,
  ParticleSystem,
  ParticleViewRecord,
  RenderFormat,
} from '@engine/core/internal';
import { worldMatrixOf } from '@engine/three/internal';
import { Box3, BufferAttribute, BufferGeometry, Matrix3, Matrix4, type Mesh, Vector3 } from 'three';
import { pinVertices, readVertices, unpinVertices } from './pins.ts';
import { parseSoftBody, type SoftBodyOptions, softBodyKeys } from './soft-body-options.ts';
import { checkVertex, readCloth, restNormalOf, type Source, show } from './sources.ts';
import { checkWorld, ownersIn, System } from './system.ts';

const identity = new Matrix4();

/** Returns the particles of the cage that carry some vertices of the mesh. */
function carriersOf({ core, index }: System, vertices: Iterable<number>): Uint32Array {
  const carriers = new Set<number>();
  for (const vertex of vertices) {
    for (let corner = 0; corner < 4; corner++) carriers.add(core.wasm.softBodyCarrier(index, vertex, corner));
  }
  carriers.delete(noId);
  return Uint32Array.from(carriers);
}

/**
 * An elastic solid. Its vertices are numbered as in the mesh that it was made from, and follow a coarse cage. After
 * `remove()`, only `isRemoved` can be read.
 */
export class SoftBody {
  readonly #system: System;
  /** The vertices, and the system's revision and count of restores when they were worked out. */
  #positions: Float32Array | undefined;
  #revision = -1;
  #restoreCount = 0;

  /** Soft bodies come from `addSoftBody()`. */
  constructor(system: System) {
    this.#system = system;
    system.owner = this;
  }

  /** The number of vertices. */
  get count(): number {
    return this.#system.count('SoftBody.count');
  }

  /**
   * Three coordinates in the world for each vertex, as of the last step. The array is for reading, and is used again
   * after the next step.
   */
  get positions(): Float32Array {
    const call = 'SoftBody.positions';
    const system = this.#system;
    const wasm = system.enter(call);
    const revision = wasm.particlesGetRevision(system.index);
    this.#positions ??= new Float32Array(3 * system.vertexCount);
    if (revision === this.#revision && system.restoreCount === this.#restoreCount) return this.#positions;

    const { memory } = system.core;
    memory.argumentBuffer.set(identity.elements, ArgumentRecord.bulk + ParticleViewRecord.worldToObject);
    memory.argumentBuffer[ArgumentRecord.bulk + ParticleViewRecord.alpha] = 1;
    const first = wasm.particlesGetRenderBuffer(system.index, RenderFormat.points) / 4;
    if (first === 0) throw outOfMemory(call);
    this.#positions.set(memory.f32.subarray(first, first + this.#positions.length));
    this.#revision = revision;
    this.#restoreCount = system.restoreCount;
    return this.#positions;
  }

  /** Whether the last step skipped the soft body, because it and all the bodies near it are at rest. */
  get isSleeping(): boolean {
    return this.#system.isSleeping('SoftBody.isSleeping');
  }

  /** Whether the soft body has been removed, or its world disposed of. */
  get isRemoved(): boolean {
    return this.#system.isRemoved;
  }

  /**
   * Pins vertices where they are now: to a body, which they pull on until it is removed, or else to the world. A pin
   * holds the corners of the cage around its vertex.
   */
  pin(vertices: number | ArrayLike<number>, body?: Body): void {
    const call = 'SoftBody.pin';
    const system = this.#system;
    pinVertices(system, call, carriersOf(system, readVertices(call, 'vertices', vertices, system.count(call))), body);
  }

  /** Releases the corners of the cage around vertices, also where they hold other vertices. */
  unpin(vertices: number | ArrayLike<number>): void {
    const call = 'SoftBody.unpin';
    const system = this.#system;
    unpinVertices(system, call, carriersOf(system, readVertices(call, 'vertices', vertices, system.count(call))));
  }

  /** Moves a vertex that is pinned to the world to `position`, in the course of the next step. */
  movePin(vertex: number, position: Vec3): void {
    const call = 'SoftBody.movePin';
    const system = this.#system;
    const wasm = system.enter(call);
    const { limits, memory, unitsPerMetre } = system.core;
    checkVertex(call, 'vertex', vertex, system.count(call));
    const move = new Vector3().fromArray(checkVec3(call, 'position', position, limits.coordinate));
    const target = new Vector3().fromArray(this.positions, 3 * vertex);
    move.sub(target);
    const moved = carriersOf(system, [vertex]).filter((particle) => {
      wasm.clothGetVertex(system.index, particle);
      target.fromArray(memory.argumentBuffer, ArgumentRecord.vector).multiplyScalar(unitsPerMetre).add(move);
      target.toArray(memory.argumentBuffer, ArgumentRecord.point);
      return wasm.clothMovePin(system.index, particle);
    });
    if (moved.length === 0)
      throw new EngineError('invalid-argument', `${call}: vertex ${vertex} is not pinned to the world.`);
  }

  /** Draws the soft body in a Mesh from now on, which must have as many vertices. It is for one that was loaded. */
  show(mesh: Mesh): void {
    const call = 'SoftBody.show';
    const system = this.#system;
    const count = system.count(call);
    if (!mesh?.isMesh) throw invalid(call, 'mesh', 'a Mesh', mesh);
    const { positions } = readCloth(system.core, call, mesh);
    if (positions.length !== 3 * count)
      throw invalid(call, 'the number of vertices', String(count), positions.length / 3);
    show(call, system, mesh, true);
  }

  /** Removes the soft body. Its mesh keeps the shape that it was last drawn with. A second call does nothing. */
  remove(): void {
    this.#system.remove();
  }
}

/** Returns a source's normals in world space: those of its mesh, or else those that three.js would compute. */
function readNormals({ positions, indices, object }: Source): Float32Array {
  const matrix = object ? worldMatrixOf(object, new Matrix4()) : identity;
  const toWorld = new Matrix3().getNormalMatrix(matrix);
  let attribute = object && restNormalOf(object.geometry);
  if (attribute?.count !== positions.length / 3) {
    const offsets = Float32Array.from(positions, (coordinate, i) => coordinate - positions[i % 3]);
    const geometry = new BufferGeometry().setAttribute('position', new BufferAttribute(offsets, 3));
    geometry.setIndex(new BufferAttribute(indices as Uint32Array, 1)).computeVertexNormals();
    attribute = geometry.getAttribute('normal');
    toWorld.identity().multiplyScalar(Math.sign(matrix.determinant()));
  }
  const [normals, normal] = [new Float32Array(positions.length), new Vector3()];
  for (let i = 0; i < attribute.count; i++) {
    normal.fromBufferAttribute(attribute, i).applyNormalMatrix(toWorld);
    if (Number.isFinite(normal.lengthSq())) normal.toArray(normals, 3 * i);
  }
  return normals;
}

/** Holds a source to the sizes that a collider may have. One with no extent is left for the engine to refuse as flat. */
function checkSize(core: Core, call: string, { positions, indices }: Source): void {
  const [bounds, point] = [new Box3(), new Vector3()];
  for (const vertex of indices ?? []) bounds.expandByPoint(point.fromArray(positions, 3 * vertex));
  const size = Math.max(...bounds.getSize(point).toArray()) * core.unitsPerMetre;
  if (size > 0) checkNumber(call, 'the longest side of the mesh', size, core.limits.size);
}

/**
 * Makes an elastic solid of what a mesh encloses, at rest in the shape that it has in the world. The mesh may have
 * seams, flipped triangles and holes, and up to 1,000,000 vertices. A Mesh is drawn from then on: the engine writes its
 * geometry's positions, normals and bounds.
 */
export function addSoftBody(
  world: WorldCommands,
  mesh: Mesh | { positions: ArrayLike<number> | readonly Vec3[]; indices?: ArrayLike<number> },
  options: SoftBodyOptions = {},
): SoftBody {
  const call = 'addSoftBody';
  const core = checkWorld(call, world);
  const source = readCloth(core, call, mesh);
  checkSize(core, call, source);
  checkOptions(call, 'options', options, softBodyKeys);
  const record = parseSoftBody(core, call, options);
  const { positions: points, indices, object } = source;
  const { pinned = [] } = options;
  // An empty source is the fault to report, and not its pins.
  const vertices = readVertices(call, 'pinned', points.length > 0 ? pinned : [], points.length / 3);
  const definition = { record, points, indices, normals: readNormals(source) };

  return core.change(() => {
    const system = System.create(call, world, definition, options);
    try {
      if (vertices.length > 0) pinVertices(system, call, carriersOf(system, vertices));
      if (object) show(call, system, object, true);
      return new SoftBody(system);
    } catch (error) {
      system.remove();
      throw error;
    }
  });
}

/** Returns a world's soft bodies, oldest first, including those that it was loaded with. */
export function softBodiesOf(world: WorldCommands): SoftBody[] {
  return ownersIn('softBodiesOf', world, ['softBody'], (system) => new SoftBody(system));
}

ParticleSystem.wrapAll.softBody = softBodiesOf;
