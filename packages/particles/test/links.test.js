import { ClothLayout, LinksLayout, SystemLayout } from '@engine/core/internal';
import { CircleGeometry, PlaneGeometry, SphereGeometry } from 'three';
import { expect, test } from 'vitest';
import { Fabric } from '../src/fabric.ts';
import { buildLinks } from '../src/links.ts';
import { Words } from '../src/system.ts';

const lanes = [0, 1, 2, 3];
const nameOf = (a, b) => `${Math.min(a, b)} ${Math.max(a, b)}`;

/** Each colour as records, and each record as four lanes. */
function packed(geometry) {
  const fabric = new Fabric('test', Float64Array.from(geometry.attributes.position.array), geometry.index.array);
  const header = new Words(SystemLayout.stride);
  const { links, colorEnds } = buildLinks(fabric, { stretchStiffness: 1, bendStiffness: 1, header });
  const laneAt = (at) => ({
    a: links.ints[at + LinksLayout.a] / 16,
    b: links.ints[at + LinksLayout.b] / 16,
    isUsed: links.floats[at + LinksLayout.restLength] > 0,
  });
  const records = Array.from({ length: colorEnds.at(-1) }, (_, i) =>
    lanes.map((lane) => laneAt(i * LinksLayout.stride + lane)),
  );
  const colors = Array.from(colorEnds, (end, color) => records.slice(colorEnds[color - 1] ?? 0, end));
  const bounds = [ClothLayout.firstQuartetColor, ClothLayout.endQuartetColor];
  return { fabric, colors, inStep: colors.slice(...bounds.map((member) => header.ints[SystemLayout.cloth + member])) };
}

test.each([
  ['a square', new PlaneGeometry(1, 1, 41, 41)],
  ['a ribbon', new PlaneGeometry(1, 9, 2, 50)],
  ['one cell', new PlaneGeometry()],
  ['a ball', new SphereGeometry(1, 17, 12)],
  ['a fan', new CircleGeometry(1, 70)],
])('%s has each link once, and no particle twice in a colour', (_, geometry) => {
  const { fabric, colors, inStep } = packed(geometry);
  const used = (color) => color.flat().filter(({ isUsed }) => isUsed);
  const ends = [...fabric.edges, ...fabric.folds];
  const expected = Array.from({ length: ends.length / 2 }, (_, i) => nameOf(ends[2 * i], ends[2 * i + 1]));
  const found = colors.flatMap(used).map(({ a, b }) => nameOf(a, b));
  expect(found.sort()).toEqual(expected.sort());

  // An idle lane between quartets is written too.
  for (const color of colors) {
    const particles = (inStep.includes(color) ? color.flat() : used(color)).flatMap(({ a, b }) => [a, b]);
    expect(new Set(particles).size).toBe(particles.length);
  }
  const apart = Math.ceil(fabric.count / 4);
  for (const record of inStep.flat()) {
    const [{ a, b }] = record;
    expect(record).toMatchObject(lanes.map((lane) => ({ a: a + lane * apart, b: b + lane * apart })));
  }
});

test('most links of a grid join quartets', () => {
  const { colors, inStep } = packed(new PlaneGeometry(1, 1, 41, 41));
  expect(inStep.flat().length / colors.flat().length).toBeGreaterThan(0.85);
});
