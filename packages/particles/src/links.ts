// Packs the links four to a record, and colours the records so that no particle is in two of one colour. LinksLayout in
// native/particles/layout.h tells what a quartet is.
import { ClothLayout, LinksLayout, SystemLayout } from '@engine/core/internal';
import type { ClothSettings } from './cloth-options.ts';
import type { Fabric } from './fabric.ts';
import { Words } from './system.ts';

const rowBytes = 16;
/** A record between quartets costs about as much as two other links. */
const leastInStep = 3;
/** For a fold that doubles back exactly, since no length at all marks an idle lane. */
const leastLength = 1e-12;

/** Four lanes to a record. Each lane is two particles, and then 1, or 0 if it is idle. */
type Lanes = number[];
const laneLength = 3;

/** Greedily, by a mask of the first 32 colours. The hub of a large fan takes a further colour for each spoke. */
function colorsOf(pairs: number[], endCount: number): number[][] {
  const colors: number[][] = [];
  const taken = new Int32Array(endCount);
  const overflows = new Int32Array(endCount).fill(32);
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

/** Colour by colour. An idle lane links the spare particle to itself. */
function packLoose(pairs: number[], particleCount: number): Lanes[] {
  return colorsOf(pairs, particleCount).map((members) => {
    const lanes: Lanes = [];
    for (const link of members) lanes.push(pairs[2 * link], pairs[2 * link + 1], 1);
    while (lanes.length % (4 * laneLength) !== 0) lanes.push(particleCount, particleCount, 0);
    return lanes;
  });
}

/** The colours of the links that are in step between quartets, and of those that are left. */
function pack(pairs: number[], particleCount: number): { inStep: Lanes[]; loose: Lanes[] } {
  const apart = Math.ceil(particleCount / 4);
  const lanesByEnds = new Map<number, number>();
  const left: number[] = [];
  for (let i = 0; i < pairs.length; i += 2) {
    const [a, b] = [Math.min(pairs[i], pairs[i + 1]), Math.max(pairs[i], pairs[i + 1])];
    const lane = Math.floor(a / apart);
    const key = (a % apart) * apart + (b % apart);
    const used = lanesByEnds.get(key) ?? 0;
    if (lane === Math.floor(b / apart) && (used & (1 << lane)) === 0) lanesByEnds.set(key, used | (1 << lane));
    else left.push(a, b);
  }

  const ends: number[] = [];
  for (const [key, used] of lanesByEnds) {
    const [a, b] = [Math.floor(key / apart), key % apart];
    const lanes = [0, 1, 2, 3].filter((lane) => (used >> lane) & 1);
    if (lanes.length >= leastInStep) ends.push(a, b);
    else for (const lane of lanes) left.push(a + lane * apart, b + lane * apart);
  }
  // Too few would not repay the transposing.
  if (ends.length < apart) return { inStep: [], loose: packLoose(pairs, particleCount) };

  const inStep = colorsOf(ends, apart).map((members) => {
    const lanes: Lanes = [];
    for (const record of members) {
      const [a, b] = [ends[2 * record], ends[2 * record + 1]];
      const used = lanesByEnds.get(a * apart + b) as number;
      for (let lane = 0; lane < 4; lane++) lanes.push(a + lane * apart, b + lane * apart, (used >> lane) & 1);
    }
    return lanes;
  });
  return { inStep, loose: packLoose(left, particleCount) };
}

/**
 * The inverse masses are left for `weighLinks()`, and the settings' header is told which colours join quartets.
 * Bending comes first, so that stretching has the last word.
 */
export function buildLinks(fabric: Fabric, settings: ClothSettings): { links: Words; colorEnds: Int32Array } {
  const { stretchStiffness, bendStiffness, header } = settings;
  const folds = pack(bendStiffness > 0 ? fabric.folds : [], fabric.count);
  const edges = pack(fabric.edges, fabric.count);
  const colors = [...folds.loose, ...folds.inStep, ...edges.inStep, ...edges.loose];
  const foldColorCount = folds.loose.length + folds.inStep.length;
  header.ints[SystemLayout.cloth + ClothLayout.firstQuartetColor] = folds.loose.length;
  header.ints[SystemLayout.cloth + ClothLayout.endQuartetColor] = foldColorCount + edges.inStep.length;
  let total = 0;
  const colorEnds = Int32Array.from(colors, (lanes) => {
    total += lanes.length / (4 * laneLength);
    return total;
  });

  const links = new Words(total * LinksLayout.stride);
  colors.forEach((lanes, color) => {
    const first = colorEnds[color - 1] ?? 0;
    for (let i = 0; laneLength * i < lanes.length; i++) {
      const at = (first + (i >> 2)) * LinksLayout.stride + (i & 3);
      const [a, b, isUsed] = [lanes[laneLength * i], lanes[laneLength * i + 1], lanes[laneLength * i + 2]];
      const length = isUsed ? Math.max(fabric.distance(a, b), leastLength) : 0;
      const compliance =
        color < foldColorCount ? Math.min(1 / bendStiffness, 1e12) : (fabric.isRope ? length : 1) / stretchStiffness;
      links.ints[at + LinksLayout.a] = rowBytes * a;
      links.ints[at + LinksLayout.b] = rowBytes * b;
      links.floats[at + LinksLayout.restLength] = length;
      // Any compliance will do in an idle lane, so long as its pull is finite.
      links.floats[at + LinksLayout.compliance] = isUsed ? compliance : 1;
    }
  });
  return { links, colorEnds };
}

export function weighLinks({ ints, floats }: Words, inverseMasses: Float32Array): void {
  for (let first = 0; first < ints.length; first += LinksLayout.stride) {
    for (let at = first; at < first + 4; at++) {
      if (floats[at + LinksLayout.restLength] === 0) continue;
      floats[at + LinksLayout.inverseMassA] = inverseMasses[ints[at + LinksLayout.a] / rowBytes];
      floats[at + LinksLayout.inverseMassB] = inverseMasses[ints[at + LinksLayout.b] / rowBytes];
    }
  }
}
