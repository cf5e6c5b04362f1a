// Keeps a mesh's bounding sphere around its instances without visiting them all.
//
// What is written widens the bounds at once. To let them shrink again, a sweep visits a few rows each frame and
// gathers fresh bounds, which take over when it reaches the end. It runs only after something has changed.
import { Box3, Matrix4, Sphere, Vector3 } from 'three';

/** A sweep visits this many rows a frame, and one more for every `writesPerVisit` that were written. */
const leastVisits = 32;
const writesPerVisit = 32;

/** Where some instances' origins are, and the most that any of them is enlarged. */
export class Extent {
  readonly origins = new Box3();
  stretch = 0;

  clear(): void {
    this.origins.makeEmpty();
    this.stretch = 0;
  }

  copy(other: Extent): void {
    this.origins.copy(other.origins);
    this.stretch = other.stretch;
  }

  add(other: Extent): void {
    this.origins.union(other.origins);
    if (other.stretch > this.stretch) this.stretch = other.stretch;
  }

  /** Passes over a matrix that draws nothing. */
  addMatrix({ elements: e }: Matrix4): void {
    // No eigenvalue of MᵀM is above its greatest row sum (Gershgorin). That is exact unless M is sheared.
    const xy = Math.abs(e[0] * e[4] + e[1] * e[5] + e[2] * e[6]);
    const xz = Math.abs(e[0] * e[8] + e[1] * e[9] + e[2] * e[10]);
    const yz = Math.abs(e[4] * e[8] + e[5] * e[9] + e[6] * e[10]);
    const x = e[0] * e[0] + e[1] * e[1] + e[2] * e[2] + xy + xz;
    const y = e[4] * e[4] + e[5] * e[5] + e[6] * e[6] + xy + yz;
    const z = e[8] * e[8] + e[9] * e[9] + e[10] * e[10] + xz + yz;
    const stretch = Math.sqrt(Math.max(x, y, z));
    if (stretch === 0 || !Number.isFinite(stretch + e[12] + e[13] + e[14])) return;
    if (stretch > this.stretch) this.stretch = stretch;
    point.x = e[12];
    point.y = e[13];
    point.z = e[14];
    this.origins.expandByPoint(point);
  }
}

export interface Bounded {
  readonly mesh: { boundingSphere: Sphere | null; boundingBox: Box3 | null };
  readonly rowCount: number;
  /** No vertex of an instance is farther from its origin, before its matrix. */
  readonly reach: number;
  readMatrix(row: number, target: Matrix4): void;
}

const point = new Vector3();
const matrix = new Matrix4();

export class InstanceBounds {
  readonly #rows: Bounded;
  readonly #sphere = new Sphere();
  readonly #current = new Extent();
  readonly #fresh = new Extent();
  /** The next row of the sweep, or -1 between sweeps. */
  #cursor = -1;
  /** Something has changed since the last sweep began. */
  #loose = false;

  constructor(rows: Bounded) {
    this.#rows = rows;
  }

  /** Takes in rows that were written, moved or removed. `whole` says that they were all the rows there are. */
  include(extent: Extent, whole: boolean): void {
    if (whole) {
      this.#current.clear();
      this.#cursor = -1;
    }
    this.#current.add(extent);
    this.#fresh.add(extent);
    this.#loose = !whole;
    this.#apply();
  }

  /** Starts again from every row. */
  measure(): void {
    this.#cursor = -1;
    this.#loose = true;
    this.#sweep(this.#rows.rowCount);
  }

  /** A frame's share of the sweep. */
  tighten(written: number): void {
    this.#sweep(leastVisits + Math.floor(written / writesPerVisit));
  }

  #sweep(visits: number): void {
    if (this.#cursor < 0) {
      if (!this.#loose) return;
      this.#loose = false;
      this.#cursor = 0;
      this.#fresh.clear();
    }
    const { rowCount } = this.#rows;
    for (const end = Math.min(this.#cursor + visits, rowCount); this.#cursor < end; this.#cursor++) {
      this.#rows.readMatrix(this.#cursor, matrix);
      this.#fresh.addMatrix(matrix);
    }
    if (this.#cursor < rowCount) return;
    this.#cursor = -1;
    this.#current.copy(this.#fresh);
    this.#apply();
  }

  #apply(): void {
    const { mesh, reach } = this.#rows;
    const { min, max } = this.#current.origins;
    const sphere = this.#sphere;
    if (min.x > max.x) {
      sphere.makeEmpty();
    } else {
      sphere.center.addVectors(min, max).multiplyScalar(0.5);
      point.subVectors(max, sphere.center);
      sphere.radius = Math.sqrt(point.x ** 2 + point.y ** 2 + point.z ** 2) + reach * this.#current.stretch;
    }
    mesh.boundingSphere = sphere;
    // Nothing in a frame needs the box, and three.js works it out exactly for whoever does.
    mesh.boundingBox = null;
  }
}
