// From vertices to particles and the links between them. Only sums, products and roots are used, which every machine
// rounds alike.
import { EngineError } from '@engine/core';

/** Vertices nearer than this share of the whole are one particle. It is above the rounding of floats. */
const weldShare = 1e-5;
/** A particle has at least this share of the mean mass, since slivers would leave some with none. */
const leastShare = 0.1;

/** A cloth or a rope at rest, in metres. */
export class Fabric {
  readonly isRope: boolean;
  readonly origin: number[];
  /** The particle of each vertex. */
  readonly vertices: Int32Array;
  /** Of the particles, from the origin. */
  readonly points: number[] = [];
  /** Three particles each. */
  readonly triangles: number[] = [];
  /** Two particles each: along the edges, and across each pair of triangles or segments. */
  readonly edges: number[] = [];
  readonly folds: number[] = [];
  /** Each particle's share of the mass. */
  readonly shares: Float64Array;
  /** Its area, or a rope's length. */
  measure = 0;

  /** `positions` are in the world. Without `indices` it is a rope. */
  constructor(call: string, positions: Float64Array, indices: Uint32Array | undefined) {
    this.isRope = indices === undefined;
    const [lower, upper] = [Array(3).fill(Infinity), Array(3).fill(-Infinity)];
    positions.forEach((value, i) => {
      lower[i % 3] = Math.min(lower[i % 3], value);
      upper[i % 3] = Math.max(upper[i % 3], value);
    });
    this.origin = lower.map((low, axis) => (low + upper[axis]) / 2);
    const tolerance = weldShare * Math.max(...upper.map((high, axis) => high - lower[axis]), 1e-6);
    const local = positions.map((value, i) => value - this.origin[i % 3]);

    this.vertices = new Int32Array(positions.length / 3);
    if (indices) this.#weave(local, indices, weld(local, tolerance));
    else this.#spin(local, tolerance);

    this.shares = new Float64Array(this.count);
    const [pieces, corners] = this.isRope ? [this.edges, 2] : [this.triangles, 3];
    for (let i = 0; i < pieces.length; i += corners) {
      const measure = this.isRope ? this.distance(pieces[i], pieces[i + 1]) : this.#area(i);
      for (let corner = 0; corner < corners; corner++) this.shares[pieces[i + corner]] += measure / corners;
      this.measure += measure;
    }
    if (!(this.measure > 0)) {
      const lack = this.isRope ? 'a rope needs two points that differ' : 'cloth needs a triangle that has an area';
      throw new EngineError(
        'invalid-argument',
        `${call}: ${lack}, but there is none among ${this.vertices.length} vertices.`,
      );
    }
    const raised = this.shares.map((share) => Math.max(share, (leastShare * this.measure) / this.count));
    const total = raised.reduce((sum, share) => sum + share);
    this.shares = raised.map((share) => share / total);
  }

  get count(): number {
    return this.points.length / 3;
  }

  /** The side of the square that a particle stands for, or the length of a rope's segment. */
  get spacing(): number {
    return this.isRope ? (2 * this.measure) / this.edges.length : Math.sqrt((6 * this.measure) / this.triangles.length);
  }

  distance(a: number, b: number): number {
    const p = this.points;
    const [x, y, z] = [p[3 * a] - p[3 * b], p[3 * a + 1] - p[3 * b + 1], p[3 * a + 2] - p[3 * b + 2]];
    return Math.sqrt(x * x + y * y + z * z);
  }

  /** By Heron's formula. */
  #area(first: number): number {
    const [i, j, k] = this.triangles.slice(first, first + 3);
    const [a, b, c] = [this.distance(i, j), this.distance(j, k), this.distance(k, i)];
    return Math.sqrt(Math.max((a + b + c) * (b + c - a) * (a + c - b) * (a + b - c), 0)) / 4;
  }

  #addParticle(local: Float64Array, vertex: number): number {
    return this.points.push(local[3 * vertex], local[3 * vertex + 1], local[3 * vertex + 2]) / 3 - 1;
  }

  /** A rope may cross itself, so only points that follow each other are joined. */
  #spin(local: Float64Array, tolerance: number): void {
    for (let vertex = 0, last = 0; vertex < this.vertices.length; vertex++) {
      if (vertex === 0 || !coincide(local, vertex, last, tolerance)) {
        const particle = this.#addParticle(local, vertex);
        if (particle > 0) this.edges.push(particle - 1, particle);
        if (particle > 1) this.folds.push(particle - 2, particle);
        last = vertex;
      }
      this.vertices[vertex] = this.count - 1;
    }
  }

  #weave(local: Float64Array, indices: Uint32Array, twins: Int32Array): void {
    const particles = new Int32Array(twins.length).fill(-1);
    /** For each edge, the corner across from it in the first triangle that has it. */
    const opposites = new Map<number, number>();
    for (let first = 0; first < indices.length; first += 3) {
      const corners = [twins[indices[first]], twins[indices[first + 1]], twins[indices[first + 2]]];
      if (corners[0] === corners[1] || corners[1] === corners[2] || corners[2] === corners[0]) continue;
      const triangle = corners.map((vertex) => {
        if (particles[vertex] < 0) particles[vertex] = this.#addParticle(local, vertex);
        return particles[vertex];
      });
      let isNew = false;
      for (let i = 0; i < 3; i++) {
        const [a, b, across] = [triangle[i], triangle[(i + 1) % 3], triangle[(i + 2) % 3]];
        const key = Math.min(a, b) * twins.length + Math.max(a, b);
        const opposite = opposites.get(key);
        if (opposite === undefined) {
          opposites.set(key, across);
          this.edges.push(a, b);
        } else if (opposite !== across) {
          this.folds.push(opposite, across);
        }
        isNew ||= opposite !== across;
      }
      // A face that is there again for its back would cancel the normal of its front.
      if (isNew) this.triangles.push(...triangle);
    }
    // A vertex that no triangle uses is never seen, and goes with the first particle.
    for (let vertex = 0; vertex < twins.length; vertex++) this.vertices[vertex] = Math.max(particles[twins[vertex]], 0);
  }
}

function coincide(points: Float64Array, a: number, b: number, tolerance: number): boolean {
  for (let axis = 0; axis < 3; axis++)
    if (Math.abs(points[3 * a + axis] - points[3 * b + axis]) > tolerance) return false;
  return true;
}

/** For each point, the first that is in the same place. The points are about the origin. */
function weld(points: Float64Array, tolerance: number): Int32Array {
  const twins = new Int32Array(points.length / 3);
  // Each cell has a list of the points that came first to their places.
  const [heads, nexts] = [new Map<number, number>(), new Int32Array(twins.length)];
  const [cell, side] = [8 * tolerance, 1 / weldShare];
  const keyOf = (point: number, corner: number, reach: number): number => {
    let key = 0;
    for (let axis = 0; axis < 3; axis++) {
      key = key * side + Math.floor((points[3 * point + axis] + (corner & (1 << axis) ? reach : -reach)) / cell + 0.5);
    }
    return key;
  };
  for (let point = 0; point < twins.length; point++) {
    const own = keyOf(point, 0, 0);
    const cornerCount = keyOf(point, 0, tolerance) === keyOf(point, 7, tolerance) ? 1 : 8;
    let twin = -1;
    for (let corner = 0; corner < cornerCount && twin < 0; corner++) {
      twin = heads.get(keyOf(point, corner, tolerance)) ?? -1;
      while (twin >= 0 && !coincide(points, point, twin, tolerance)) twin = nexts[twin];
    }
    twins[point] = twin < 0 ? point : twin;
    if (twin >= 0) continue;
    nexts[point] = heads.get(own) ?? -1;
    heads.set(own, point);
  }
  return twins;
}
