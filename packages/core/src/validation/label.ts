const key = Symbol('is');

/**
 * Says what a handle stands for, such as "character of body 7". A handle whose state is all private would otherwise print
 * as an empty object, and test runners would find it equal to any other of its class.
 */
export function label(handle: object, text: string): void {
  (handle as Record<symbol, string>)[key] = text;
}
