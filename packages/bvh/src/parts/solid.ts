// What counts as inside a mesh that may be open, may cross itself and may wind any way: all that the air cannot reach.
// Air floods a grid of voxels from outside, so holes and cracks smaller than a voxel or two let none in.
import { type Box, span, type Vector, vector } from './space.ts';
import type { Surface } from './surface.ts';

const voxelSize = span / 48;
/** A little over half of a cube's diagonal, in sides. */
const cubeReach = 0.87;
/** In voxels: enough that air surrounds the mesh. */
const margin = 2;

const [sealed, touched, air] = [0, 1, 2];

export class Solid {
  readonly #surface: Surface;
  readonly #origin: Vector;
  readonly #counts: Vector;
  readonly #strides: Vector;
  readonly #voxels: Uint8Array;

  constructor(surface: Surface, { lower, upper }: Box) {
    this.#surface = surface;
    this.#origin = vector((axis) => lower[axis] - margin * voxelSize);
    const counts = vector((axis) => Math.ceil((upper[axis] - lower[axis]) / voxelSize) + 2 * margin);
    this.#counts = counts;
    this.#strides = [1, counts[0], counts[0] * counts[1]];
    this.#voxels = new Uint8Array(counts[0] * counts[1] * counts[2]);
    this.#markTouched([0, 0, 0], 64);
    this.#flood();
  }

  /** Beside the surface, a point is in the air if it can see air along an axis. */
  contains(point: Vector): boolean {
    const voxels = this.#voxels;
    let index = 0;
    for (let axis = 0; axis < 3; axis++) {
      const step = Math.floor((point[axis] - this.#origin[axis]) / voxelSize);
      if (step < 0 || step >= this.#counts[axis]) return false;
      index += step * this.#strides[axis];
    }
    if (voxels[index] !== touched) return voxels[index] === sealed;
    for (let way = 0; way < 6; way++) {
      const axis = way >> 1;
      const sign = way & 1 ? 1 : -1;
      let steps = sign;
      while (voxels[index + steps * this.#strides[axis]] === touched) steps += sign;
      if (voxels[index + steps * this.#strides[axis]] !== air) continue;
      if (!this.#surface.blocks(point, axis, point[axis] + steps * voxelSize)) return false;
    }
    return true;
  }

  /** How far the point is from the solid. A result up to `enough` may be too large. */
  distance(point: Vector, enough = 0): number {
    const distance = this.#surface.distance(point, enough);
    return distance > enough && this.contains(point) ? 0 : distance;
  }

  /** In the cube of `side` voxels that begins at `first`. */
  #markTouched(first: Vector, side: number): void {
    if (first.some((step, axis) => step >= this.#counts[axis])) return;
    const centre = vector((axis) => this.#origin[axis] + (first[axis] + side / 2) * voxelSize);
    const reach = cubeReach * side * voxelSize;
    if (this.#surface.distance(centre, reach, reach + 1) > reach) return;
    if (side === 1) {
      this.#voxels[first[0] + first[1] * this.#strides[1] + first[2] * this.#strides[2]] = touched;
      return;
    }
    const half = side / 2;
    for (let octant = 0; octant < 8; octant++) {
      this.#markTouched(
        vector((axis) => first[axis] + ((octant >> axis) & 1) * half),
        half,
      );
    }
  }

  /** A step off one side of the grid lands on the other, which is air too. */
  #flood(): void {
    const voxels = this.#voxels;
    const steps = this.#strides.flatMap((stride) => [stride, -stride]);
    const waiting = [0];
    voxels[0] = air;
    for (let index = waiting.pop(); index !== undefined; index = waiting.pop()) {
      for (const step of steps) {
        const next = index + step;
        if (next < 0 || next >= voxels.length || voxels[next] !== sealed) continue;
        voxels[next] = air;
        waiting.push(next);
      }
    }
  }
}
