// Props are compared by value, so that an inline array, object or shape is not mistaken for a change.

/** Props or options, whose values the engine checks. */
export type Options = Readonly<Record<string, unknown>>;

/** No option is nested this deeply. The limit ends the comparison of a `userData` that refers to itself. */
const maxDepth = 6;

const isPlain = (value: unknown): value is Options =>
  typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype;

/** Whether a value is one of three.js's vectors, rotations or colours, which programs change in place. */
function isMathValue(value: unknown): value is { clone(): unknown } {
  const flags = value as Options | null | undefined;
  return (
    typeof value === 'object' && Boolean(flags?.isVector3 ?? flags?.isQuaternion ?? flags?.isEuler ?? flags?.isColor)
  );
}

const isList = (value: object): value is ArrayLike<unknown> => Array.isArray(value) || ArrayBuffer.isView(value);

/** Compares lists and plain objects by their contents, URLs by their text, and vectors, colours and shapes by their `equals()`. */
export function isSame(a: unknown, b: unknown, depth = 0): boolean {
  if (a === b || Object.is(a, b)) return true;
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b || depth > maxDepth) return false;
  if (isList(a) && isList(b)) {
    if (a.length !== b.length) return false;
    for (let i = 0; i < a.length; i++) if (!isSame(a[i], b[i], depth + 1)) return false;
    return true;
  }
  if (isPlain(a) && isPlain(b)) return changedKeys(a, b, depth + 1).length === 0;
  if (a instanceof URL && b instanceof URL) return a.href === b.href;
  return a.constructor === b.constructor && 'equals' in a && typeof a.equals === 'function' && a.equals(b) === true;
}

/** Lists the keys whose values differ. A key that is absent is the same as one that is undefined. */
export function changedKeys(before: Options, after: Options, depth = 0): string[] {
  const keys: string[] = [];
  if (before === after) return keys;
  for (const key in after) if (!isSame(before[key], after[key], depth)) keys.push(key);
  for (const key in before) if (!(key in after) && before[key] !== undefined) keys.push(key);
  return keys;
}

/**
 * Returns a copy of options to compare later ones with. A program may edit a list or a vector before it passes a copy of it,
 * which is a change, or write to `body.userData`, which is none.
 */
export function remembered(options: Options): Options {
  const copy = { ...options };
  for (const key in copy) {
    const value = copy[key];
    if (Array.isArray(value)) copy[key] = value.slice();
    else if (isPlain(value)) copy[key] = { ...value };
    else if (isMathValue(value)) copy[key] = value.clone();
  }
  return copy;
}

/** Returns the options whose keys pass a test. */
export function pick(options: Options, isWanted: (key: string) => boolean): Options {
  const picked: Record<string, unknown> = {};
  for (const key in options) if (options[key] !== undefined && isWanted(key)) picked[key] = options[key];
  return picked;
}
