// Which particles are held, and all that follows from it: their masses and the others' tethers. The engine's column is
// the only list of pins, so it is right after a body is removed or a snapshot restored.
import { Column, noId, PinLayout, TetherLayout, TraitsLayout } from '@engine/core/internal';
import type { ClothSettings } from './cloth-options.ts';
import type { Fabric } from './fabric.ts';
import { weighLinks } from './links.ts';
import { type System, Words } from './system.ts';
import { measureReaches } from './tethers.ts';

export interface Pin {
  /** In metres: in the body's frame, or in the world without one. */
  readonly point: ArrayLike<number>;
  /** Its index, or `noId`. */
  readonly body: number;
  readonly generation: number;
}

/** By particle. */
export type Pins = Map<number, Pin>;

/** The kernels take particles in fours, and idle lanes need one to spare. */
export const roomFor = (fabric: Fabric): number => 4 * Math.floor(fabric.count / 4 + 1);

export function readPins(system: System): Pins {
  const { ints, doubles } = system.copyOf(Column.pins);
  const traits = system.copyOf(Column.traits).ints;
  const pins: Pins = new Map();
  for (let at = 0; at < ints.length; at += PinLayout.stride) {
    const particle = ints[at + PinLayout.particle];
    const first = (at + PinLayout.point) / 2;
    if (traits[particle * TraitsLayout.stride + TraitsLayout.pin] === noId) continue;
    const [body, generation] = [ints[at + PinLayout.body], ints[at + PinLayout.generation]];
    pins.set(particle, { point: doubles.subarray(first, first + 3), body, generation });
  }
  return pins;
}

/**
 * Tethers start at the pins of one holder, so that those of any other are tethered too. That is the world if it holds
 * any, and otherwise the body that was pinned first.
 */
function buildTethers(fabric: Fabric, pins: Pins): Words {
  const list = [...pins];
  const holder = list.some(([, pin]) => pin.body === noId) ? noId : list[0][1].body;
  const anchors = [...list.keys()].filter((place) => list[place][1].body === holder);
  const { sources, distances } = measureReaches(
    fabric,
    anchors.map((place) => list[place][0]),
  );
  const tethers = new Words(roomFor(fabric) * TetherLayout.stride);
  for (let particle = 0; particle < roomFor(fabric); particle++) {
    const at = particle * TetherLayout.stride;
    tethers.ints[at + TetherLayout.pin] = anchors[sources[particle]] ?? 0;
    tethers.floats[at + TetherLayout.length] = distances[particle] > 0 ? distances[particle] : Infinity;
  }
  return tethers;
}

/** The columns that depend on the pins. `links` is changed. */
export function pinnedColumns(
  fabric: Fabric,
  settings: ClothSettings,
  links: Words,
  pins: Pins,
): Map<number, Int32Array> {
  const inverseMasses = new Float32Array(roomFor(fabric));
  const traits = new Words(fabric.count * TraitsLayout.stride);
  for (let particle = 0; particle < fabric.count; particle++) {
    inverseMasses[particle] = pins.get(particle)?.body === noId ? 0 : 1 / (settings.mass * fabric.shares[particle]);
    traits.floats[particle * TraitsLayout.stride + TraitsLayout.inverseMass] = inverseMasses[particle];
    traits.ints[particle * TraitsLayout.stride + TraitsLayout.pin] = noId;
  }
  weighLinks(links, inverseMasses);

  const records = new Words(pins.size * PinLayout.stride);
  [...pins].forEach(([particle, { point, body, generation }], place) => {
    const at = place * PinLayout.stride;
    records.doubles.set(point, (at + PinLayout.point) / 2);
    records.ints[at + PinLayout.particle] = particle;
    records.ints[at + PinLayout.body] = body;
    records.ints[at + PinLayout.generation] = generation;
    traits.ints[particle * TraitsLayout.stride + TraitsLayout.pin] = place;
  });
  const isTethered = pins.size > 0 && settings.stretchStiffness === Infinity;
  return new Map([
    [Column.traits, traits.ints],
    [Column.links, links.ints],
    [Column.pins, records.ints],
    [Column.tethers, isTethered ? buildTethers(fabric, pins).ints : new Int32Array(0)],
  ]);
}
