import { LayersRecord } from '../generated/abi.ts';
import { EngineError, invalid, show } from '../validation/errors.ts';
import { limits } from '../validation/limits.ts';

/** The layers that a collider is in by default. */
export const defaultGroups: readonly string[] = Object.freeze(['default']);
/** A shared empty list of layers. */
export const noLayers: readonly string[] = Object.freeze([]);

function checkNames(call: string, name: string, value: unknown): readonly string[] {
  if (!Array.isArray(value)) throw invalid(call, name, 'an array of layer names', value);
  for (let i = 0; i < value.length; i++) {
    if (typeof value[i] !== 'string') throw invalid(call, name, 'an array of layer names', value);
  }
  return value;
}

/** Checks a list of layer names, and returns a frozen copy that a getter can hand to the user. */
export function checkLayers(call: string, name: string, value: unknown): readonly string[] {
  return Object.freeze([...checkNames(call, name, value)]);
}

/** Assigns a bit to each collision layer's name, in the order of first use. */
export class Layers {
  readonly #bits = new Map([[defaultGroups[0], 0]]);

  get count(): number {
    return this.#bits.size;
  }

  /** The names, in the order of their bits. */
  get names(): string[] {
    return [...this.#bits.keys()];
  }

  register(call: string, names: readonly string[] = noLayers): void {
    if (names === defaultGroups || names.length === 0) return;
    for (const name of names) {
      if (this.#bits.has(name)) continue;
      if (this.count === limits.layers) {
        const message = `${call}: a world has at most ${limits.layers} layers, so there is no room for ${show(name)}.`;
        throw new EngineError('limit-exceeded', message);
      }
      this.#bits.set(name, this.count);
    }
  }

  /** Forgets every layer but the first `count`. */
  truncate(count: number): void {
    for (const [name, bit] of this.#bits) if (bit >= count) this.#bits.delete(name);
  }

  /**
   * Writes a LayersRecord, with every layer if `names` is undefined. An unregistered name has no colliders, so it is
   * skipped.
   */
  write(call: string, names: readonly string[] | undefined, out: Float64Array, at: number): void {
    let low = -1;
    let high = -1;
    if (names === defaultGroups) {
      low = 1;
      high = 0;
    } else if (names !== undefined) {
      checkNames(call, 'collidesWith', names);
      low = high = 0;
      for (let i = 0; i < names.length; i++) {
        const bit = this.#bits.get(names[i]);
        if (bit === undefined) continue;
        if (bit < 32) low |= 1 << bit;
        else high |= 1 << (bit - 32);
      }
    }
    out[at + LayersRecord.low] = low;
    out[at + LayersRecord.high] = high;
  }

  /** Clears layers in a LayersRecord. It registers their names, so that their bits are never given to other layers. */
  subtract(call: string, names: readonly string[], out: Float64Array, at: number): void {
    if (names.length === 0) return;
    this.register(call, names);
    for (const name of names) {
      const bit = this.#bits.get(name) as number;
      out[at + (bit < 32 ? LayersRecord.low : LayersRecord.high)] &= ~(1 << (bit % 32));
    }
  }
}
