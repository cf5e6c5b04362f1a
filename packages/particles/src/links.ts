// Colours the links, so that no particle is in two of one colour, and packs each colour four to a record.
import { LinksLayout } from '@engine/core/internal';
import type { ClothSettings } from './cloth-options.ts';
import type { Fabric } from './fabric.ts';
import { Words } from './system.ts';

const rowBytes = 16;

/** Greedily, by a mask of the first 32 colours. The hub of a large fan takes a further colour for each spoke. */
function colorsOf(pairs: number[], particleCount: number): number[][] {
  const colors: number[][] = [];
  const taken = new Int32Array(particleCount);
  const overflows = new Int32Array(particleCount).fill(32);
  for (let link = 0; 2 * link < pairs.length; link++) {
    const [a, b] = [pairs[2 * link], pairs[2 * link + 1]];
    const free = ~(taken[a] | taken[b]);
    const color = free !== 0 ? 31 - Math.clz32(free & -free) : Math.max(overflows[a], overflows[b]);
    taken[a] |= free & -free;
    taken[b] |= free & -free;
    if (free === 0) overflows[a] = overflows[b] = color + 1;
    colors[color] ??= [];
    colors[color].push(link);
  }
  return colors.filter(Boolean);
}

/** The inverse masses are left for `weighLinks()`. Bending comes first, so that stretching has the last word. */
export function buildLinks(fabric: Fabric, settings: ClothSettings): { links: Words; colorEnds: Int32Array } {
  const { stretchStiffness, bendStiffness } = settings;
  const kinds = [
    { pairs: bendStiffness > 0 ? fabric.folds : [], complianceOf: () => Math.min(1 / bendStiffness, 1e12) },
    { pairs: fabric.edges, complianceOf: (length: number) => (fabric.isRope ? length : 1) / stretchStiffness },
  ];
  const colors = kinds.flatMap((kind) => colorsOf(kind.pairs, fabric.count).map((members) => ({ ...kind, members })));
  let total = 0;
  const colorEnds = Int32Array.from(colors, ({ members }) => {
    total += Math.ceil(members.length / 4);
    return total;
  });

  const links = new Words(total * LinksLayout.stride);
  colors.forEach(({ pairs, complianceOf, members }, color) => {
    const first = colorEnds[color - 1] ?? 0;
    for (let i = 0; i < 4 * (colorEnds[color] - first); i++) {
      const at = (first + (i >> 2)) * LinksLayout.stride + (i & 3);
      // An idle lane links the spare particle to itself.
      const isIdle = i >= members.length;
      const a = isIdle ? fabric.count : pairs[2 * members[i]];
      const b = isIdle ? fabric.count : pairs[2 * members[i] + 1];
      const length = isIdle ? 0 : fabric.distance(a, b);
      links.ints[at + LinksLayout.a] = rowBytes * a;
      links.ints[at + LinksLayout.b] = rowBytes * b;
      links.floats[at + LinksLayout.restLength] = length;
      links.floats[at + LinksLayout.compliance] = complianceOf(length);
    }
  });
  return { links, colorEnds };
}

export function weighLinks({ ints, floats }: Words, inverseMasses: Float32Array): void {
  for (let first = 0; first < ints.length; first += LinksLayout.stride) {
    for (let at = first; at < first + 4; at++) {
      floats[at + LinksLayout.inverseMassA] = inverseMasses[ints[at + LinksLayout.a] / rowBytes];
      floats[at + LinksLayout.inverseMassB] = inverseMasses[ints[at + LinksLayout.b] / rowBytes];
    }
  }
}
