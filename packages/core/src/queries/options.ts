import type { Body } from '../bodies/body.ts';
import type { Collider } from '../bodies/collider.ts';
import type { Quat } from '../validation/vectors.ts';

/** The options of a query. A query always sees the present state, even if no step has been taken since a change. */
export interface QueryOptions<B extends Body = Body> {
  /** The largest distance to search, in metres. The default is Infinity. */
  maxDistance?: number;
  /** The layers to search. The default is all of them. */
  collidesWith?: readonly string[];
  /** The body or bodies to skip. The default is none. */
  exclude?: Body | Iterable<Body>;
  /**
   * A function that returns false to skip a candidate. `overlap()` passes it no collider. The other options are faster.
   */
  filter?: (body: B, collider?: Collider<B>) => boolean;
  /** Whether the query also finds sensors. The default is false. */
  includeSensors?: boolean;
}

/** The options of a query that takes a shape. */
export interface ShapeQueryOptions<B extends Body = Body> extends QueryOptions<B> {
  /** The orientation of the query's shape. The default is no rotation. */
  quaternion?: Quat;
}
