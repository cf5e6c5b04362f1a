import { linkLazily } from '../runtime/secondary.ts';
import { checkShapes, importSaving } from '../saving/capture.ts';
import type { Loaded, SavedFile } from '../saving/index.ts';
import type { WorldOptions } from '../settings/options.ts';
import type { Shape } from '../shapes/shape.ts';
import { checkBoolean, checkOptions } from '../validation/checks.ts';
import { invalid } from '../validation/errors.ts';
import { createCore } from './create-core.ts';
import { World } from './world.ts';

/** The options of `loadWorld()`. Every other setting of a world is in its save. */
export interface LoadOptions extends Pick<WorldOptions, 'threads' | 'wasm'> {
  /** The shapes that `save()` left out, under the same names. None by default. */
  shapes?: Readonly<Record<string, Shape>>;
  /**
   * Whether to use the save's caches, with which the world goes on to the bit. True by default. They are dropped anyway
   * if another release wrote them, or if one of `shapes` has changed.
   */
  exact?: boolean;
}

const call = 'loadWorld';

export const loadKeys: ReadonlySet<string> = new Set<keyof LoadOptions>(['shapes', 'exact', 'threads', 'wasm']);

function bytesOf(value: Uint8Array | ArrayBuffer): Uint8Array {
  if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  // The tag is checked because `instanceof` fails for a buffer from another realm.
  if (value?.[Symbol.toStringTag] === 'ArrayBuffer') return new Uint8Array(value);
  throw invalid(call, 'bytes', 'a Uint8Array or an ArrayBuffer', value);
}

/**
 * Builds a saved world in a new engine, and returns what `wrap` makes of it. `supply` may give the shapes that are not
 * among the options.
 */
export async function loadCore<W>(
  given: Uint8Array | ArrayBuffer,
  options: LoadOptions,
  wrap: (loaded: Loaded) => W | Promise<W>,
  supply?: (file: SavedFile, name: string) => Shape | undefined,
): Promise<W> {
  const bytes = bytesOf(given);
  checkOptions(call, 'options', options, loadKeys);
  const { exact = true, threads, wasm } = options;
  checkBoolean(call, 'exact', exact);
  const shapes = checkShapes(call, options.shapes);
  const saving = await importSaving();
  const file = saving.blamingFile(() => new saving.SavedFile(bytes, exact));
  file.supplyShapes((name) => shapes.get(name) ?? supply?.(file, name));

  const core = await createCore({ ...file.options, threads, wasm }, call);
  try {
    if (file.hasParticles)
      await linkLazily(core, call, 'cloth and fluid', () => import('../generated/secondary-particles.ts'));
    return await wrap(file.build(core));
  } catch (error) {
    core.dispose();
    throw error;
  }
}

/**
 * Makes a new world from the bytes of `World.save()`. Ids are kept, and `userData` where it is JSON. In the release that
 * saved it, the world goes on to the bit. Bytes that are cut off, changed or from a later release are an `EngineError`
 * with the code `load-failed`, and may safely come from a stranger.
 */
export function loadWorld(bytes: Uint8Array | ArrayBuffer, options: LoadOptions = {}): Promise<World> {
  return loadCore(bytes, options, (loaded) => {
    const world = new World(loaded.core, loaded.options);
    loaded.createObjects();
    return world;
  });
}
