import { EngineError } from '@engine/core';

/** Returns an error that reads as the engine's own do. */
export function invalid(call: string, name: string, expected: string, value: unknown): EngineError {
  const isObject = typeof value === 'object' && value !== null;
  const isShort = isObject && Object.values(value).every((item) => typeof item !== 'object');
  const got = Array.isArray(value)
    ? `[${value.join(', ')}]`
    : isShort
      ? JSON.stringify(value)
      : isObject
        ? 'an object'
        : String(value);
  return new EngineError('invalid-argument', `${call}: ${name} must be ${expected}, but got ${got}.`);
}
