// Hulls overlap one another and take in some air, so each is given only the mass of the solid that it stands for.
import { contains, type Hull } from './hull.ts';
import { samplesIn } from './samples.ts';
import { fillRange } from './shape.ts';
import type { Solid } from './solid.ts';
import { span } from './space.ts';

const sampleCount = 256;
/** An open surface encloses nothing, and weighs as a sheet this thick would. */
const sheetThickness = 0.001 * span;

/** The density of one of `hulls`, as a share of the solid's. `area` is that of the surface which it holds. */
export function fillOf(solid: Solid, hull: Hull, area: number, hulls: Hull[]): number {
  let filled = 0;
  for (const point of samplesIn(hull, sampleCount)) {
    if (!solid.contains(point)) continue;
    filled += 1 / hulls.reduce((count, other) => count + Number(other === hull || contains(other, point)), 0);
  }
  return Math.max(fillRange.min, filled / sampleCount, Math.min((area * sheetThickness) / hull.volume, 1));
}
