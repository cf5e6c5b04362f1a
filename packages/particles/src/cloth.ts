import { type Body, EngineError, type Vec3, type WorldCommands } from '@engine/core';
import {
  ArgumentRecord,
  checkOptions,
  checkVec3,
  invalid,
  isList,
  noId,
  outOfMemory,
  readVec3,
  stateOf,
  withArrays,
} from '@engine/core/internal';
import { type Line, type Mesh, Quaternion, Vector3 } from 'three';
import { type ClothOptions, clothKeys, parseCloth } from './cloth-options.ts';
import { checkVertex, checkVertices, readCloth, readRope, type Source, show } from './sources.ts';
import { checkWorld, ownersIn, System } from './system.ts';

/** Checks one vertex or a list of them, and returns a list. */
function readVertices(call: string, name: string, value: unknown, vertexCount: number): Uint32Array {
  if (typeof value === 'number') return Uint32Array.of(checkVertex(call, name, value, vertexCount));
  if (!isList(value)) throw invalid(call, name, 'an array of vertices', value);
  return checkVertices(call, name, value, vertexCount);
}

/**
 * A cloth or a rope. Its vertices are numbered as in what it was made from, and those in one place move as one. After
 * `remove()`, only `isRemoved` can be read.
 */
export class Cloth {
  readonly #system: System;

  /** Cloths come from `addCloth()` and `addRope()`. */
  constructor(system: System) {
    this.#system = system;
    system.owner = this;
  }

  /** The number of vertices. */
  get count(): number {
    return this.#system.count('Cloth.count');
  }

  /**
   * Three coordinates in the world for each vertex, as of the last step. It is a view on the engine's memory, for
   * reading, and holds until the next call to the engine.
   */
  get positions(): Float32Array {
    return this.#system.positions('Cloth.positions');
  }

  /** Whether the last step skipped the cloth, because it and all the bodies near it are at rest. */
  get isSleeping(): boolean {
    return this.#system.isSleeping('Cloth.isSleeping');
  }

  /** Whether the cloth has been removed, or its world disposed of. */
  get isRemoved(): boolean {
    return this.#system.isRemoved;
  }

  /**
   * Pins vertices where they are now: to a body, which they pull on until it is removed, or else to the world. Each
   * call goes over the whole cloth, so give many vertices at once.
   */
  pin(vertices: number | ArrayLike<number>, body?: Body): void {
    const call = 'Cloth.pin';
    const system = this.#system;
    const wasm = system.enter(call);
    const { core } = system;
    const list = readVertices(call, 'vertices', vertices, system.count(call));
    const state = body === undefined ? undefined : stateOf(core, call, 'body', body);
    state?.enter(call);
    const [bodyPosition, toBody] = [new Vector3(), new Quaternion()];
    body?.getPosition(bodyPosition).divideScalar(core.unitsPerMetre);
    body?.getQuaternion(toBody).conjugate();

    const [points, point] = [new Float64Array(3 * list.length), new Vector3()];
    list.forEach((vertex, i) => {
      wasm.clothGetVertex(system.index, vertex);
      point.fromArray(core.memory.argumentBuffer, ArgumentRecord.vector).sub(bodyPosition).applyQuaternion(toBody);
      point.toArray(points, 3 * i);
    });
    const isPinned = withArrays(core, call, [points, list], ([pointsAt, listAt]) =>
      wasm.clothPin(system.index, listAt, pointsAt, list.length, state?.bodyIndex ?? noId),
    );
    if (!isPinned) throw outOfMemory(call);
    wasm.particlesWakeBodies(system.index);
  }

  /** Releases vertices from their pins. Vertices that are not pinned are ignored. */
  unpin(vertices: number | ArrayLike<number>): void {
    const call = 'Cloth.unpin';
    const system = this.#system;
    const wasm = system.enter(call);
    const list = readVertices(call, 'vertices', vertices, system.count(call));
    const isUnpinned = withArrays(system.core, call, [list], ([listAt]) =>
      wasm.clothUnpin(system.index, listAt, list.length),
    );
    if (!isUnpinned) throw outOfMemory(call);
    wasm.particlesWakeBodies(system.index);
  }

  /** Moves a vertex that is pinned to the world to `position`, in the course of the next step. */
  movePin(vertex: number, position: Vec3): void {
    const call = 'Cloth.movePin';
    const system = this.#system;
    const wasm = system.enter(call);
    const { limits, memory } = system.core;
    checkVertex(call, 'vertex', vertex, system.count(call));
    readVec3(call, 'position', position, limits.coordinate, memory.argumentBuffer, ArgumentRecord.point);
    if (!wasm.clothMovePin(system.index, vertex)) {
      throw new EngineError('invalid-argument', `${call}: vertex ${vertex} is not pinned to the world.`);
    }
  }

  /** Sets the velocity of the air, in m/s. */
  setWind(wind: Vec3): void {
    const call = 'Cloth.setWind';
    const system = this.#system;
    const wasm = system.enter(call);
    const { limits, memory } = system.core;
    readVec3(call, 'wind', wind, limits.speed, memory.argumentBuffer, ArgumentRecord.vector);
    wasm.clothSetWind(system.index);
  }

  /**
   * Draws the cloth in a Mesh from now on, or the rope in a Line, which must have as many vertices. It is for one that
   * was loaded, or made from arrays.
   */
  show(object: Mesh | Line): void {
    const call = 'Cloth.show';
    const system = this.#system;
    const count = system.count(call);
    const isSurface = system.definition.indices !== undefined;
    const isRightKind = isSurface ? (object as Mesh)?.isMesh : (object as Line)?.isLine;
    if (!isRightKind) throw invalid(call, 'object', isSurface ? 'a Mesh' : 'a Line', object);
    const { positions } = (isSurface ? readCloth : readRope)(system.core, call, object);
    if (positions.length !== 3 * count)
      throw invalid(call, 'the number of vertices', String(count), positions.length / 3);
    show(call, system, object, isSurface);
  }

  /** Removes the cloth. Its mesh keeps the shape that it was last drawn with. A second call does nothing. */
  remove(): void {
    this.#system.remove();
  }
}

function createCloth(call: string, world: WorldCommands, source: Source, options: ClothOptions): Cloth {
  const core = checkWorld(call, world);
  checkOptions(call, 'options', options, clothKeys);
  const isRope = source.indices === undefined;
  const record = parseCloth(core, call, options, isRope);
  const { pinned = [], wind } = options;
  const vertexCount = source.positions.length / 3;
  // An empty source is the fault to report, and not its pins.
  const vertices = readVertices(call, 'pinned', vertexCount > 0 ? pinned : [], vertexCount);
  const velocity = wind === undefined ? undefined : checkVec3(call, 'wind', wind, core.limits.speed);

  const created = core.change(() => {
    const system = System.create(
      call,
      world,
      { record, points: source.positions, indices: source.indices },
      options,
      vertices,
    );
    try {
      if (source.object) show(call, system, source.object, !isRope);
      return system;
    } catch (error) {
      system.remove();
      throw error;
    }
  });
  if (velocity) {
    core.memory.argumentBuffer.set(velocity, ArgumentRecord.vector);
    core.wasm.clothSetWind(created.index);
  }
  return new Cloth(created);
}

/**
 * Makes cloth of triangles, at rest in the shape that they have in the world. A Mesh is drawn from then on: the engine
 * writes its geometry's positions, normals and bounds. It takes up to 1,000,000 vertices.
 */
export function addCloth(
  world: WorldCommands,
  mesh: Mesh | { positions: ArrayLike<number> | readonly Vec3[]; indices?: ArrayLike<number> },
  options: ClothOptions = {},
): Cloth {
  const call = 'addCloth';
  return createCloth(call, world, readCloth(checkWorld(call, world), call, mesh), options);
}

/** Makes a rope through points, given as flat numbers or as Vec3s, or through those of a Line, which is then drawn. */
export function addRope(
  world: WorldCommands,
  points: Line | ArrayLike<number> | readonly Vec3[],
  options: ClothOptions = {},
): Cloth {
  const call = 'addRope';
  return createCloth(call, world, readRope(checkWorld(call, world), call, points), options);
}

/** Returns a world's cloths and ropes, oldest first, including those that it was loaded with. */
export function clothsOf(world: WorldCommands): Cloth[] {
  return ownersIn('clothsOf', world, false, (system) => new Cloth(system));
}
