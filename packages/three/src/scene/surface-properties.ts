// Tests whether a list of triangles is flat, or is closed.
import { Vector3 } from 'three';
import type { Triangles } from './triangles.ts';

const vertex = new Vector3();

/**
 * A vertex of a flat mesh may be this fraction of the mesh's size out of its plane, since files keep five or six
 * digits.
 */
const flatness = 3e-5;

/** Whether all the triangles lie in the plane of the largest one. */
export function isFlat({ positions, indices }: Triangles): boolean {
  const [a, b, origin, normal] = Array.from({ length: 4 }, () => new Vector3());
  for (let i = 0; i < indices.length; i += 3) {
    vertex.fromArray(positions, 3 * indices[i]);
    a.fromArray(positions, 3 * indices[i + 1]).sub(vertex);
    b.fromArray(positions, 3 * indices[i + 2]).sub(vertex);
    if (a.cross(b).lengthSq() <= normal.lengthSq()) continue;
    normal.copy(a);
    origin.copy(vertex);
  }
  normal.normalize();
  let [radius, height] = [0, 0];
  for (const index of indices) {
    vertex.fromArray(positions, 3 * index).sub(origin);
    radius = Math.max(radius, vertex.length());
    height = Math.max(height, Math.abs(vertex.dot(normal)));
  }
  return height <= flatness * radius;
}

/** Gaps up to this fraction of a solid's volume are put down to rounding and quantised seams. */
const gapTolerance = 1e-3;

/**
 * Returns the volume that the triangles enclose, which is negative if they face inwards, and 0 if they are not closed.
 * By the divergence theorem, over a closed surface ∮ n dA = 0 and ∮ n xᵀ dA = V I. Unlike counting edges, this needs no
 * welded seams and allows T-junctions.
 */
export function enclosedVolume({ positions, indices }: Triangles): number {
  const [origin, a, b, c, area, areas] = Array.from({ length: 6 }, () => new Vector3());
  const flux = [new Vector3(), new Vector3(), new Vector3()];
  let radius = 0;
  origin.fromArray(positions);
  for (let i = 0; i < indices.length; i += 3) {
    a.fromArray(positions, 3 * indices[i]).sub(origin);
    b.fromArray(positions, 3 * indices[i + 1]).sub(origin);
    c.fromArray(positions, 3 * indices[i + 2]).sub(origin);
    radius = Math.max(radius, a.length());
    areas.add(area.subVectors(b, a).cross(vertex.subVectors(c, a)));
    a.add(b).add(c);
    for (let axis = 0; axis < 3; axis++) flux[axis].addScaledVector(area, a.getComponent(axis));
  }
  const volume = (flux[0].x + flux[1].y + flux[2].z) / 3;
  const gaps = flux.map((column, axis) => column.distanceTo(vertex.setScalar(0).setComponent(axis, volume)));
  return Math.max(areas.length() * radius, ...gaps) < gapTolerance * Math.abs(volume) ? volume / 6 : 0;
}
