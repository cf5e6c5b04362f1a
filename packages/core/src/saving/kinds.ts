// A kind is what bodies have in common apart from their motion: type, mass, settings and colliders. Kinds and colliders
// are written as the options that would make them, so whatever option is added to the engine is saved too.
import { type BodySpec, bodyChecks, checkColliderCount, parseBody, parseCollider } from '../bodies/body-spec.ts';
import { type ColliderSpec, colliderKeys, defaultCollider, inFormFor } from '../bodies/collider-spec.ts';
import type { EngineInstance } from '../runtime/instance.ts';
import type { Shape } from '../shapes/shape.ts';
import { call } from './file.ts';
import { type Entry, entriesOf, ifJson, itemOf, listOf } from './json.ts';
import type { ShapeList } from './shapes.ts';

/** The options that each body has for itself. */
const ownKeys = ['position', 'quaternion', 'scale', 'velocity', 'angularVelocity', 'asleep', 'enabled', 'userData'];
const kindKeys = Object.keys(bodyChecks).filter((key) => !ownKeys.includes(key));
const knownKindKeys: ReadonlySet<string> = new Set(kindKeys);
const optionKeys = [...colliderKeys].filter((key) => key !== 'shape');

/** A new entry is compared with this many recent ones. An older equal is then repeated, which costs only its bytes. */
const recentCount = 8;

function isSameValue(a: unknown, b: unknown): boolean {
  if (!Array.isArray(a) || !Array.isArray(b) || a.length !== b.length) return false;
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}

const ignored = Symbol();

/** A spec's keys in order, and the values of those that are compared. */
interface Pattern {
  readonly keys: readonly string[];
  readonly values: readonly unknown[];
}

function patternOf(spec: Entry, compared: readonly string[]): Pattern {
  const keys = Object.keys(spec);
  return { keys, values: keys.map((key) => (compared.includes(key) ? spec[key] : ignored)) };
}

/** V8 reads a property several times as fast within for-in as by a key from a list. */
function matches(spec: Entry, { keys, values }: Pattern): boolean {
  let i = 0;
  for (const key in spec) {
    const value = spec[key];
    const wanted = values[i];
    if (key !== keys[i++] || (wanted !== value && wanted !== ignored && !isSameValue(wanted, value))) return false;
  }
  return i === keys.length;
}

/** Returns the options in which a spec differs from the defaults. */
function optionsOf(keys: readonly string[], spec: Entry, defaults: Entry): Entry {
  const options: Entry = {};
  for (const key of keys)
    if (spec[key] !== defaults[key] && !isSameValue(spec[key], defaults[key])) options[key] = spec[key];
  return options;
}

/** Numbers entries, and finds a recent one among those that share a key. */
class EntryList<Spec> {
  readonly entries: Entry[] = [];
  readonly specs: Spec[] = [];
  readonly #patterns: Pattern[] = [];
  readonly #recent: number[][] = [];
  readonly #compared: readonly string[];

  constructor(compared: readonly string[]) {
    this.#compared = compared;
  }

  isLike(index: number, spec: Entry): boolean {
    this.#patterns[index] ??= patternOf(this.specs[index] as Entry, this.#compared);
    return matches(spec, this.#patterns[index]);
  }

  recentWith(key: number): readonly number[] {
    this.#recent[key] ??= [];
    return this.#recent[key];
  }

  add(key: number, spec: Spec, entry: Entry): number {
    const index = this.entries.push(entry) - 1;
    this.specs.push(spec);
    if (this.#recent[key].unshift(index) > recentCount) this.#recent[key].pop();
    return index;
  }
}

export class KindList {
  readonly colliders = new EntryList<ColliderSpec>([...optionKeys, 'toColliderFrame']);
  readonly kinds = new EntryList<BodySpec>(kindKeys);
  readonly #shapes: ShapeList;
  readonly #defaultCollider: ColliderSpec;
  readonly #defaultBody: BodySpec;

  constructor(engine: EngineInstance, shapes: ShapeList) {
    this.#shapes = shapes;
    this.#defaultCollider = defaultCollider(engine);
    this.#defaultBody = parseBody(engine, call, {});
  }

  indexOf(spec: BodySpec, colliderSpecs: readonly ColliderSpec[]): number {
    const { kinds } = this;
    const colliders = new Array<number>(colliderSpecs.length);
    for (let i = 0; i < colliders.length; i++) colliders[i] = this.#indexOfCollider(colliderSpecs[i]);
    const key = 1 + (colliders[0] ?? -1);
    for (const index of kinds.recentWith(key)) {
      if (isSameValue(kinds.entries[index].colliders, colliders) && kinds.isLike(index, spec)) return index;
    }
    return kinds.add(key, spec, { ...optionsOf(kindKeys, spec, this.#defaultBody), colliders });
  }

  #indexOfCollider(spec: ColliderSpec): number {
    const { colliders } = this;
    const shape = this.#shapes.indexOf(spec.shape);
    const { surfaces, surfaceVelocity, oneWay, toColliderFrame } = spec;
    for (const index of colliders.recentWith(shape)) {
      if (colliders.isLike(index, spec)) return index;
    }
    const entry: Entry = { shape, ...optionsOf(optionKeys, spec, this.#defaultCollider) };
    if (surfaces) entry.surfaces = surfaces.map((surface) => ({ ...surface, userData: ifJson(surface.userData) }));
    const flow = spec.water && ([spec.water.flow.x, spec.water.flow.y, spec.water.flow.z] as const);
    const turned = (vector: ColliderSpec['oneWay']) => vector && (toColliderFrame?.(vector) ?? vector);
    if (flow) entry.water = { ...spec.water, flow: turned(flow) };
    if (surfaceVelocity) entry.surfaceVelocity = turned(surfaceVelocity);
    if (oneWay) entry.oneWay = turned(oneWay);
    return colliders.add(shape, spec, entry);
  }
}

export function readKinds(engine: EngineInstance, scene: Entry, shapes: readonly Shape[]): BodySpec[] {
  const defaults = defaultCollider(engine);
  const colliders = entriesOf('colliders', scene.colliders).map((entry) => {
    const shape = itemOf("a collider's shape", shapes, entry.shape);
    return parseCollider(engine, call, 'a collider', { ...entry, shape }, defaults);
  });
  return entriesOf('kinds', scene.kinds).map(({ colliders: indices, ...options }) => {
    const spec = parseBody(engine, call, options, knownKindKeys);
    const list = listOf("a kind's colliders", indices);
    checkColliderCount(call, list.length);
    return {
      ...spec,
      colliders: list.map((index) => inFormFor(spec.type, itemOf("a kind's collider", colliders, index))),
    };
  });
}
