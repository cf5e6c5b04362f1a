// A level in centimetres works, but everything in it seems to fall in slow motion. Size alone is no sign of one, since
// towns and landscapes are large too. They are flat, or else made of triangles that a person could step across.
import type { Core } from '@engine/core/internal';
import { Box3, Matrix4, Vector3 } from 'three';
import { type Fixture, trianglesOf } from './fixtures.ts';

/** In metres, of the least side of the level's bounds. In centimetres, that is lower than any room. */
const suspectSize = 150;
/** In metres, of the median triangle's longest edge. */
const suspectEdge = 10;
/** About this many triangles are measured, however many there are. */
const sampleSize = 1000;

const warned = new WeakSet<Core>();

/** The bounds and the longest edges of triangles spread evenly through the level. */
function sample(fixtures: Fixture[], triangleCount: number): { bounds: Box3; edges: number[] } {
  const [bounds, matrix, edges] = [new Box3(), new Matrix4(), [] as number[]];
  const corners = [new Vector3(), new Vector3(), new Vector3()];
  const [a, b, c] = corners;
  const stride = 3 * Math.ceil(triangleCount / sampleSize);
  let at = 0;
  for (const fixture of fixtures) {
    const { positions, indices } = trianglesOf(fixture);
    for (; at < indices.length; at += stride) {
      fixture.pose.toMatrix(matrix);
      for (const [i, corner] of corners.entries()) {
        bounds.expandByPoint(corner.fromArray(positions, 3 * indices[at + i]).applyMatrix4(matrix));
      }
      edges.push(Math.max(a.distanceTo(b), b.distanceTo(c), c.distanceTo(a)));
    }
    at -= indices.length;
  }
  return { bounds, edges };
}

/** At most once for a world, and never for one that has been told its units. */
export function warnOfCentimetres(core: Core, call: string, fixtures: Fixture[], triangleCount: number): void {
  if (core.unitsPerMetre !== 1 || warned.has(core) || triangleCount === 0) return;
  const { bounds, edges } = sample(fixtures, triangleCount);
  const sides = bounds.getSize(new Vector3()).toArray();
  const median = edges.sort((a, b) => a - b)[edges.length >> 1];
  if (Math.min(...sides) < suspectSize || median < suspectEdge) return;
  warned.add(core);
  console.warn(
    `${call}: this scenery is about ${sides.map(Math.round).join(' x ')} metres, and looks modelled in centimetres. ` +
      'If it is, pass { unitsPerMetre: 100 } to createWorld(), or scale it by 0.01.',
  );
}
