// One rigid part of a ragdoll, as it is in the rest pose, and the capsule that stands for it.
import { type ColliderOptions, capsule, type Limits } from '@engine/core';
import { Box3, Line3, Matrix4, type Object3D, Quaternion, Vector3 } from 'three';

/** A cone about `aim`, with some twist. */
export interface Socket {
  /** Where the limb points in the middle of its range. */
  readonly aim: Vector3;
  readonly swing: number;
  readonly twist: number;
}

/** A bend toward the limb's front alone, which is zero where it points along `aim`. */
export interface Knee {
  readonly aim: Vector3;
  readonly bend: Limits;
}

/** Fewer vertices than this say little about a limb's shape. */
const leastSamples = 12;
/** The share of the vertices to leave out on each side, so that a strap or an ear does not widen the limb. */
const outliers = 0.06;

const axes = [new Vector3(1, 0, 0), new Vector3(0, 1, 0), new Vector3(0, 0, 1)];

export class Limb {
  readonly bone: Object3D;
  /** From the limb's own space to the world: it begins at the origin, runs along y, and faces z. */
  readonly frame: Matrix4;
  /** What it fills of its own space. */
  readonly extent = new Box3();
  /** How it may turn on the limb above. */
  range: Socket | Knee;
  /** A hand or a foot, whose skin says nothing about the limb's thickness. */
  end: Object3D | undefined;
  /** Whether its length, too, is best taken from its skin. */
  isLoose = false;

  constructor(bone: Object3D, origin: Vector3, direction: Vector3, front: Vector3, range: Socket | Knee) {
    const y = direction.lengthSq() > 0 ? direction.clone().normalize() : axes[1];
    const across = [front, ...axes].map((hint) => y.clone().cross(hint)).find((side) => side.lengthSq() > 0.01);
    const x = (across as Vector3).normalize();
    this.bone = bone;
    this.frame = new Matrix4().makeBasis(x, y, x.clone().cross(y)).setPosition(origin);
    this.range = range;
  }

  fill(from: number, to: number, halfWidth: number, halfDepth = halfWidth): this {
    this.extent.min.set(-halfWidth, from, -halfDepth);
    this.extent.max.set(halfWidth, to, halfDepth);
    return this;
  }

  /** Takes its thickness from points of its skin, given in the world. */
  fit(skin: readonly Vector3[]): void {
    if (skin.length < leastSamples) return;
    const toLimb = this.frame.clone().invert();
    const points = skin.map((point) => point.clone().applyMatrix4(toLimb));
    const skipped = Math.floor(outliers * points.length);
    for (const axis of this.isLoose ? [0, 1, 2] : [0, 2]) {
      const values = Float64Array.from(points, (point) => point.getComponent(axis)).sort();
      const [low, high] = [values[skipped], values[values.length - 1 - skipped]];
      // A flat sheet is too thin to simulate, and keeps the thickness that it was guessed to have.
      if (high - low < 0.2 * (this.extent.max.getComponent(axis) - this.extent.min.getComponent(axis))) continue;
      this.extent.min.setComponent(axis, low);
      this.extent.max.setComponent(axis, high);
    }
  }
}

/** The capsule of a limb. It lies along the longest side of the extent, so that a pelvis lies across the body. */
export class Flesh {
  readonly radius: number;
  /** From end to end. */
  readonly length: number;
  /** At rest, in the world. */
  readonly center: Vector3;
  readonly spine: Line3;
  readonly collider: ColliderOptions;

  constructor({ extent, frame }: Limb) {
    const sides = extent.getSize(new Vector3()).toArray();
    const longest = Math.max(...sides);
    const axis = axes[sides.indexOf(longest)];
    const radius = (sides[0] + sides[1] + sides[2] - longest) / 4;
    const height = Math.max(longest - 2 * radius, 0.1 * radius);
    const offset = extent.getCenter(new Vector3());
    const end = (share: number): Vector3 => offset.clone().addScaledVector(axis, share * height);
    this.radius = radius;
    this.length = height + 2 * radius;
    this.center = end(0).applyMatrix4(frame);
    this.spine = new Line3(end(-0.5), end(0.5)).applyMatrix4(frame);
    const rotation = new Quaternion().setFromUnitVectors(axes[1], axis);
    this.collider = { shape: capsule(radius, height), offset, rotation };
  }

  get volume(): number {
    return Math.PI * this.radius * this.radius * (this.length - (2 / 3) * this.radius);
  }

  /** Going to the nearest point of each spine in turn closes in on the nearest pair. */
  overlaps(other: Flesh): boolean {
    const [here, there] = [this.center.clone(), new Vector3()];
    for (let i = 0; i < 8; i++)
      this.spine.closestPointToPoint(other.spine.closestPointToPoint(here, true, there), true, here);
    return here.distanceTo(there) < this.radius + other.radius;
  }
}
