/** JSON that is nested deeper than this is taken to have a cycle. */
const greatestDepth = 100;

/** Returns whether JSON would give a value back as it is. A property that is undefined counts as absent. */
export function isJson(value: unknown, ancestors: unknown[] = []): boolean {
  if (typeof value === 'number') return Number.isFinite(value);
  if (typeof value !== 'object' || value === null) return value === null || /^(string|boolean)$/.test(typeof value);
  if (ancestors.length > greatestDepth || ancestors.includes(value)) return false;
  const prototype = Object.getPrototypeOf(value);
  // A plain object of any realm has a prototype that has none.
  if (!Array.isArray(value) && prototype !== null && Object.getPrototypeOf(prototype) !== null) return false;
  ancestors.push(value);
  const items = Array.isArray(value) ? Array.from(value) : Object.values(value).filter((item) => item !== undefined);
  const result = items.every((item) => isJson(item, ancestors));
  ancestors.pop();
  return result;
}
