// The source's triangles in a tree of boxes, for the two questions that are asked of them: how far a point is from
// them, and whether they stand in its way along an axis.
import type { Vector } from './space.ts';

const leafSize = 4;
/** Below this depth a node is halved by count, so no tree is deeper than the stack. */
const deepestMidpointSplit = 40;
const stack = new Int32Array(2 * deepestMidpointSplit);

/** From a point to a segment, squared, given the dot products of the segment and of the arm from its start. */
function toSegment(armArm: number, armSide: number, sideSide: number): number {
  if (armSide <= 0) return armArm;
  return armSide >= sideSide ? armArm - 2 * armSide + sideSide : armArm - (armSide * armSide) / sideSide;
}

export class Surface {
  /** Nine numbers a triangle. */
  readonly #corners: Float64Array;
  readonly #order: Int32Array;
  /** For each node, its lower and its upper corner. */
  readonly #boxes: number[] = [];
  /** For each node, its range in `order` and its second child, which is 0 in a leaf. The first child follows it. */
  readonly #links: number[] = [];
  /** Queries come in runs that lie close together, so the last answer is a good first guess. */
  #lastNearest = 0;

  constructor(corners: Float64Array) {
    this.#corners = corners;
    this.#order = new Int32Array(corners.length / 9).map((_, i) => 9 * i);
    this.#build(0, this.#order.length, 0);
  }

  /** Exact between `enough` and `limit`. A result up to `enough` may be too large, and none is above `limit`. */
  distance(point: Vector, enough = 0, limit = Infinity): number {
    const links = this.#links;
    let best = Math.min(this.#toTriangle(this.#lastNearest, point), limit * limit);
    let depth = 0;
    stack[depth++] = 0;
    while (depth > 0 && best > enough * enough) {
      const node = stack[--depth];
      if (this.#toBox(node, point) >= best) continue;
      const second = links[3 * node + 2];
      if (second !== 0) {
        const isFirstNearer = this.#toBox(node + 1, point) < this.#toBox(second, point);
        stack[depth++] = isFirstNearer ? second : node + 1;
        stack[depth++] = isFirstNearer ? node + 1 : second;
        continue;
      }
      for (let i = links[3 * node]; i < links[3 * node + 1]; i++) {
        const squared = this.#toTriangle(this.#order[i], point);
        if (squared < best) {
          best = squared;
          this.#lastNearest = this.#order[i];
        }
      }
    }
    return Math.sqrt(Math.max(best, 0));
  }

  /** Whether a triangle lies between the point and where its coordinate along `axis` is `end`. */
  blocks(point: Vector, axis: number, end: number): boolean {
    const boxes = this.#boxes;
    const links = this.#links;
    const u = (axis + 1) % 3;
    const v = (axis + 2) % 3;
    const low = Math.min(point[axis], end);
    const high = Math.max(point[axis], end);
    let depth = 0;
    stack[depth++] = 0;
    while (depth > 0) {
      const node = stack[--depth];
      const at = 6 * node;
      if (boxes[at + u] > point[u] || boxes[at + 3 + u] < point[u]) continue;
      if (boxes[at + v] > point[v] || boxes[at + 3 + v] < point[v]) continue;
      if (boxes[at + axis] > high || boxes[at + 3 + axis] < low) continue;
      if (links[3 * node + 2] !== 0) {
        stack[depth++] = node + 1;
        stack[depth++] = links[3 * node + 2];
        continue;
      }
      for (let i = links[3 * node]; i < links[3 * node + 1]; i++) {
        const crossing = this.#crossing(this.#order[i], point, axis, u, v);
        if (crossing >= low && crossing <= high) return true;
      }
    }
    return false;
  }

  /** Where the line through the point meets the triangle, or NaN. A shared edge belongs to both of its triangles. */
  #crossing(at: number, point: Vector, axis: number, u: number, v: number): number {
    const corners = this.#corners;
    const au = corners[at + u] - point[u];
    const av = corners[at + v] - point[v];
    const bu = corners[at + 3 + u] - point[u];
    const bv = corners[at + 3 + v] - point[v];
    const cu = corners[at + 6 + u] - point[u];
    const cv = corners[at + 6 + v] - point[v];
    const a = bu * cv - bv * cu;
    const b = cu * av - cv * au;
    const c = au * bv - av * bu;
    if ((a < 0 || b < 0 || c < 0) && (a > 0 || b > 0 || c > 0)) return NaN;
    return (a * corners[at + axis] + b * corners[at + 3 + axis] + c * corners[at + 6 + axis]) / (a + b + c);
  }

  /** Squared. */
  #toBox(node: number, point: Vector): number {
    const boxes = this.#boxes;
    let sum = 0;
    for (let axis = 0; axis < 3; axis++) {
      const below = boxes[6 * node + axis] - point[axis];
      const above = point[axis] - boxes[6 * node + 3 + axis];
      if (below > 0) sum += below * below;
      else if (above > 0) sum += above * above;
    }
    return sum;
  }

  /** Squared. From the first corner, u and v are the sides and p is the point. */
  #toTriangle(at: number, point: Vector): number {
    const corners = this.#corners;
    let uu = 0;
    let uv = 0;
    let vv = 0;
    let pu = 0;
    let pv = 0;
    let pp = 0;
    for (let axis = 0; axis < 3; axis++) {
      const origin = corners[at + axis];
      const u = corners[at + 3 + axis] - origin;
      const v = corners[at + 6 + axis] - origin;
      const p = point[axis] - origin;
      uu += u * u;
      uv += u * v;
      vv += v * v;
      pu += p * u;
      pv += p * v;
      pp += p * p;
    }
    const s = vv * pu - uv * pv;
    const t = uu * pv - uv * pu;
    const whole = uu * vv - uv * uv;
    if (s > 0 && t > 0 && s + t < whole) return pp - (s * pu + t * pv) / whole;
    const toFarSide = toSegment(pp - 2 * pu + uu, pv - pu - uv + uu, uu - 2 * uv + vv);
    return Math.min(toSegment(pp, pu, uu), toSegment(pp, pv, vv), toFarSide);
  }

  #build(begin: number, end: number, depth: number): number {
    const corners = this.#corners;
    const order = this.#order;
    const node = this.#links.push(begin, end, 0) / 3 - 1;
    const box = [Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity];
    const sumAlong = (at: number, axis: number) => corners[at + axis] + corners[at + 3 + axis] + corners[at + 6 + axis];
    let widest = { axis: 0, width: -1, middle: 0 };
    for (let axis = 0; axis < 3; axis++) {
      let least = Infinity;
      let greatest = -Infinity;
      for (let i = begin; i < end; i++) {
        const at = order[i] + axis;
        box[axis] = Math.min(box[axis], corners[at], corners[at + 3], corners[at + 6]);
        box[axis + 3] = Math.max(box[axis + 3], corners[at], corners[at + 3], corners[at + 6]);
        least = Math.min(least, sumAlong(order[i], axis));
        greatest = Math.max(greatest, sumAlong(order[i], axis));
      }
      if (greatest - least > widest.width) widest = { axis, width: greatest - least, middle: (least + greatest) / 2 };
    }
    this.#boxes.push(...box);
    if (end - begin <= leafSize) return node;

    let split = begin;
    for (let i = begin; i < end; i++) {
      const at = order[i];
      if (sumAlong(at, widest.axis) >= widest.middle) continue;
      order[i] = order[split];
      order[split++] = at;
    }
    if (split === begin || depth > deepestMidpointSplit) split = (begin + end) >> 1;
    this.#build(begin, split, depth + 1);
    const second = this.#build(split, end, depth + 1);
    this.#links[3 * node + 2] = second;
    return node;
  }
}
