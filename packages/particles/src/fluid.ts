import type { Vec3, WorldCommands } from '@engine/core';
import {
  ArgumentRecord,
  checkBoolean,
  checkOptions,
  checkVec3,
  invalid,
  maxParticles,
  outOfMemory,
  RenderFormat,
  range,
  readVec3,
} from '@engine/core/internal';
import {
  BufferAttribute,
  BufferGeometry,
  IcosahedronGeometry,
  InstancedMesh,
  type Material,
  MeshStandardMaterial,
  Points,
  PointsMaterial,
} from 'three';
import { type FluidOptions, type FluidSettings, parseFluid, settingsOf } from './fluid-options.ts';
import { checkWorld, ownersIn, System } from './system.ts';

/** A box along the world's axes. A three.js `Box3` is one. */
export interface Region {
  /** The corner with the least coordinates. */
  min: Vec3;
  /** The corner with the greatest coordinates. */
  max: Vec3;
}

const emitKeys: ReadonlySet<string> = new Set(['position', 'velocity']);
const fillKeys: ReadonlySet<string> = new Set(['min', 'max', 'velocity', 'isBox3']);
const drainKeys: ReadonlySet<string> = new Set(['min', 'max', 'outside', 'isBox3']);
const anywhere = range(-Infinity, Infinity);
const still = [0, 0, 0] as const;
const pointsPerCall = Math.floor((ArgumentRecord.stride - ArgumentRecord.bulk) / 3);
const color = 0x2b8fe0;

/** `fill()` puts no particle within this many spacings of a solid. */
const clearance = 0.3;
/** `fill()` stops once it has found this many places taken, which bounds its time in a vast solid. */
const maxSkippedCells = 4 * maxParticles;
/** A side that falls short of a whole number of spacings by this share of one is rounded up. */
const rounding = 1e-4;

/**
 * Particles of one material. They keep their order: new ones come last, and the rest close up when some are drained.
 * After `remove()`, only `isRemoved` can be read.
 */
export class Fluid {
  readonly #system: System;
  readonly #settings: FluidSettings;

  /** Fluids come from `addFluid()`. */
  constructor(system: System, settings: FluidSettings) {
    this.#system = system;
    this.#settings = settings;
    system.owner = this;
  }

  /** The number of particles. */
  get count(): number {
    return this.#system.count('Fluid.count');
  }

  /** The most particles that it holds. */
  get capacity(): number {
    this.#system.enter('Fluid.capacity');
    return this.#settings.capacity;
  }

  /**
   * Three coordinates in the world for each particle, as of the last step. It is a view on the engine's memory, for
   * reading, and holds until the next call to the engine.
   */
  get positions(): Float32Array {
    return this.#system.positions('Fluid.positions');
  }

  /** Whether the last step skipped the fluid, because it and all the bodies near it are at rest. */
  get isSleeping(): boolean {
    return this.#system.isSleeping('Fluid.isSleeping');
  }

  /** Whether the fluid has been removed, or its world disposed of. */
  get isRemoved(): boolean {
    return this.#system.isRemoved;
  }

  /** Adds one particle, at rest by default. Returns false, and adds nothing, if the fluid is full. */
  emit(particle: { position: Vec3; velocity?: Vec3 }): boolean {
    const call = 'Fluid.emit';
    const system = this.#system;
    const wasm = system.enter(call);
    const { limits, memory } = system.core;
    checkOptions(call, 'particle', particle, emitKeys);
    const { position, velocity = still } = particle;
    readVec3(call, 'position', position, limits.coordinate, memory.argumentBuffer, ArgumentRecord.bulk);
    readVec3(call, 'velocity', velocity, limits.speed, memory.argumentBuffer, ArgumentRecord.vector);
    if (this.count === this.#settings.capacity) return false;
    if (!wasm.fluidReserve(system.index, 1)) throw outOfMemory(call);
    wasm.fluidAdd(system.index, 1, -1);
    return true;
  }

  /**
   * Fills a box from the bottom up, with a particle for each cube of `spacing` that is in no solid and holds none yet.
   * Returns how many it added. It stops when the fluid is full, and `count` then equals `capacity`.
   */
  fill(region: Region & { velocity?: Vec3 }): number {
    const call = 'Fluid.fill';
    const system = this.#system;
    const wasm = system.enter(call);
    const { limits, memory } = system.core;
    const { spacing, capacity, freeAxes } = this.#settings;
    checkOptions(call, 'region', region, fillKeys);
    const [min, max] = [
      checkVec3(call, 'min', region.min, limits.coordinate),
      checkVec3(call, 'max', region.max, limits.coordinate),
    ];
    checkOrder(call, min, max, 0, 0);
    const velocity = checkVec3(call, 'velocity', region.velocity ?? still, limits.speed);

    const sides = min.map((low, axis) =>
      Math.max(freeAxes[axis] * Math.floor((max[axis] - low) / spacing + rounding), 1),
    );
    const first = min.map((low, axis) => (low + max[axis] - (sides[axis] - 1) * spacing) / 2);
    const taken = this.#cellsTaken(first, sides);
    const [before, cellCount] = [this.count, sides[0] * sides[1] * sides[2]];
    if (!wasm.fluidReserve(system.index, Math.min(cellCount, capacity))) throw outOfMemory(call);
    for (let cell = 0; cell < cellCount && this.count < capacity && cell - this.count < maxSkippedCells; ) {
      const { argumentBuffer } = memory;
      let count = 0;
      for (; cell < cellCount && count < pointsPerCall; cell++) {
        if (taken.has(cell)) continue;
        const at = ArgumentRecord.bulk + 3 * count++;
        argumentBuffer[at] = first[0] + spacing * (cell % sides[0]);
        argumentBuffer[at + 1] = first[1] + spacing * Math.floor(cell / (sides[0] * sides[2]));
        argumentBuffer[at + 2] = first[2] + spacing * (Math.floor(cell / sides[0]) % sides[2]);
      }
      argumentBuffer.set(velocity, ArgumentRecord.vector);
      wasm.fluidAdd(system.index, count, clearance * spacing);
    }
    return this.count - before;
  }

  /** Removes the particles in a box, which may be endless, or with `outside` all the others. Returns how many. */
  drain(region: Region & { outside?: boolean }): number {
    const call = 'Fluid.drain';
    const system = this.#system;
    const wasm = system.enter(call);
    const { argumentBuffer } = system.core.memory;
    checkOptions(call, 'region', region, drainKeys);
    const { min, max, outside = false } = region;
    readVec3(call, 'min', min, anywhere, argumentBuffer, ArgumentRecord.point);
    readVec3(call, 'max', max, anywhere, argumentBuffer, ArgumentRecord.vector);
    checkOrder(call, argumentBuffer, argumentBuffer, ArgumentRecord.point, ArgumentRecord.vector);
    const count = wasm.fluidDrain(system.index, !checkBoolean(call, 'outside', outside));
    if (count < 0) throw outOfMemory(call);
    return count;
  }

  /** Makes Points that show the particles from now on, for you to add to a scene. */
  createPoints(material: Material = new PointsMaterial({ color, size: 3 * this.#settings.spacing })): Points {
    const call = 'Fluid.createPoints';
    checkMaterial(call, material);
    const position = new BufferAttribute(new Float32Array(3 * this.#capacityFor(call)), 3);
    const points = new Points(new BufferGeometry().setAttribute('position', position), material);
    this.#system.meshWriter.show(call, points, RenderFormat.points);
    return points;
  }

  /** Makes an InstancedMesh that shows the particles from now on, as balls by default, for you to add to a scene. */
  createMesh(
    material: Material = new MeshStandardMaterial({ color, roughness: 0.3 }),
    geometry: BufferGeometry = new IcosahedronGeometry(0.7 * this.#settings.spacing, 1),
  ): InstancedMesh {
    const call = 'Fluid.createMesh';
    checkMaterial(call, material);
    if (!geometry?.isBufferGeometry) throw invalid(call, 'geometry', 'a BufferGeometry', geometry);
    const mesh = new InstancedMesh(geometry, material, this.#capacityFor(call));
    this.#system.meshWriter.show(call, mesh, RenderFormat.matrices);
    return mesh;
  }

  /** Removes the fluid, and empties the objects that show it. A second call does nothing. */
  remove(): void {
    this.#system.remove();
  }

  #capacityFor(call: string): number {
    this.#system.enter(call);
    return this.#settings.capacity;
  }

  /** Returns the cells of a lattice that have a particle in them, numbered along x, then z, then y. */
  #cellsTaken(first: number[], sides: number[]): Set<number> {
    const { spacing, freeAxes } = this.#settings;
    const { positions } = this;
    const taken = new Set<number>();
    for (let i = 0; i < positions.length; i += 3) {
      const cell = first.map((from, axis) => freeAxes[axis] * Math.round((positions[i + axis] - from) / spacing));
      if (cell.every((at, axis) => at >= 0 && at < sides[axis]))
        taken.add(cell[0] + sides[0] * (cell[2] + sides[2] * cell[1]));
    }
    return taken;
  }
}

function checkMaterial(call: string, material: Material): void {
  if (!material?.isMaterial) throw invalid(call, 'material', 'a Material', material);
}

function checkOrder(call: string, min: ArrayLike<number>, max: ArrayLike<number>, minAt: number, maxAt: number): void {
  for (let axis = 0; axis < 3; axis++) {
    if (max[maxAt + axis] >= min[minAt + axis]) continue;
    throw invalid(call, `max.${'xyz'[axis]}`, `at least min.${'xyz'[axis]}, ${min[minAt + axis]}`, max[maxAt + axis]);
  }
}

/** Adds an empty fluid, for `fill()` and `emit()` to put particles in. */
export function addFluid(world: WorldCommands, options: FluidOptions): Fluid {
  const call = 'addFluid';
  const core = checkWorld(call, world);
  const settings = parseFluid(core, call, options);
  return new Fluid(System.create(call, world, { record: settings.record }, options), settings);
}

/** Returns a world's fluids, oldest first, including those that it was loaded with. */
export function fluidsOf(world: WorldCommands): Fluid[] {
  return ownersIn(
    'fluidsOf',
    world,
    true,
    (system) => new Fluid(system, settingsOf(system.core, system.definition.record)),
  );
}
