// Applies changed props to the engine's objects through their setters, so that they need not be made again.
import type { Body, BodyOptions, MassProperties, Vec3 } from '@engine/three';
import { type Options, pick } from './compare.ts';

/** What a body's property returns to when its prop is taken away. */
const bodyDefaults = {
  type: 'dynamic',
  enabled: true,
  canSleep: true,
  bullet: false,
  linearDamping: 0,
  angularDamping: 0,
  gravityScale: 1,
  lockPosition: '',
  lockRotation: '',
  userData: undefined,
} satisfies BodyOptions;

const massKeys = ['mass', 'centerOfMass', 'inertia', 'inertiaRotation'];
export const motionKeys = ['velocity', 'angularVelocity', 'asleep'];
const bodyKeys: ReadonlySet<string> = new Set([...Object.keys(bodyDefaults), ...massKeys, ...motionKeys]);

/** Whether an option belongs to the body itself, and not to its colliders. */
export const isBodyKey = (key: string): boolean => bodyKeys.has(key);

/** Gives a body those of its own options that `keys` lists. */
export function updateBody(body: Body, options: Options, keys: readonly string[]): void {
  if (keys.some((key) => massKeys.includes(key))) {
    body.setMass(pick(options, (key) => massKeys.includes(key)) as MassProperties);
  }
  for (const key of keys) {
    if (key in bodyDefaults) Reflect.set(body, key, key in options ? options[key] : Reflect.get(bodyDefaults, key));
  }
  // A motion that is no longer given is left to the simulation.
  const { velocity, angularVelocity, asleep } = options;
  if (velocity && keys.includes('velocity')) body.setVelocity(velocity as Vec3);
  if (angularVelocity && keys.includes('angularVelocity')) body.setAngularVelocity(angularVelocity as Vec3);
  if (keys.includes('asleep') && asleep) body.sleep();
  else if (keys.includes('asleep')) body.wake();
}

/** Returns a function that sets an option of an object, which is a property or a `setThing()` of the same name. */
function setterOf(target: object, key: string): ((value: unknown) => void) | undefined {
  const method: unknown = Reflect.get(target, `set${key[0].toUpperCase()}${key.slice(1)}`);
  if (typeof method === 'function') return (value) => method.call(target, value);
  for (let owner = target; owner; owner = Object.getPrototypeOf(owner)) {
    if (Object.getOwnPropertyDescriptor(owner, key)?.set || (key === 'userData' && Object.hasOwn(owner, key))) {
      return (value) => Reflect.set(target, key, value);
    }
  }
  return undefined;
}

/**
 * Sets the options that `keys` lists, and returns true. If one of them cannot be set, or has gone back to a default that
 * only the engine knows, it sets none and returns false. The object must then be made again.
 */
export function trySet(target: object, options: Options, keys: readonly string[], takesUndefined = false): boolean {
  const setters = keys.map((key) => (takesUndefined || options[key] !== undefined ? setterOf(target, key) : undefined));
  if (setters.includes(undefined)) return false;
  for (const [i, key] of keys.entries()) setters[i]?.(options[key]);
  return true;
}

/** Sets the options of a body and of all its colliders. It returns false if the body must be made again. */
export function tryUpdate(body: Body, options: Options, keys: readonly string[]): boolean {
  const colliderKeys = keys.filter((key) => !isBodyKey(key));
  if (colliderKeys.includes('shape') || colliderKeys.includes('offset')) return false;
  if (colliderKeys.length > 0 && !body.colliders.every((each) => trySet(each, options, colliderKeys))) return false;
  updateBody(body, options, keys);
  return true;
}
