import type { Vec3 } from '../validation/vectors.ts';
import type { Body } from './body.ts';

/** A cloth or a soft body, as a ray's hit names it. It is the object that `@engine/particles` gave you. */
export interface Deformable {
  /** Whether it has been removed, or its world disposed of. */
  readonly isRemoved: boolean;
  /** Pins vertices where they are now, to a body or else to the world. */
  pin(vertices: number | ArrayLike<number>, body?: Body): void;
  /** Releases vertices from their pins. */
  unpin(vertices: number | ArrayLike<number>): void;
  /** Moves a vertex that is pinned to the world to `position`, in the course of the next step. */
  movePin(vertex: number, position: Vec3): void;
  /** Removes it from its world. */
  remove(): void;
}
