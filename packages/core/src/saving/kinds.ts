// A kind is what bodies have in common apart from their motion: type, mass, settings and colliders. Kinds and colliders
// are written as the options that would make them, so whatever option is added to the engine is saved too. That changes the
// format, as does a new default, and tests/saving/format.test.js then fails.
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
  if (a === b) return true;
  if (!Array.isArray(a) || !Array.isArray(b) || a.length !== b.length) return false;
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}

// These two name each option, since V8 reads a property ten times as fast by its name as by a key from a list.
// tests/saving/bodies.test.js fails if they miss one.

export const isSameKind = (a: BodySpec, b: BodySpec): boolean =>
  a.type === b.type &&
  a.mass === b.mass &&
  a.linearDamping === b.linearDamping &&
  a.angularDamping === b.angularDamping &&
  a.gravityScale === b.gravityScale &&
  a.lockPosition === b.lockPosition &&
  a.lockRotation === b.lockRotation &&
  a.canSleep === b.canSleep &&
  a.bullet === b.bullet &&
  isSameValue(a.centerOfMass, b.centerOfMass) &&
  isSameValue(a.inertia, b.inertia) &&
  isSameValue(a.inertiaRotation, b.inertiaRotation);

/** Compares all but the shapes. */
export const isSameCollider = (a: ColliderSpec, b: ColliderSpec): boolean =>
  a.density === b.density &&
  a.friction === b.friction &&
  a.restitution === b.restitution &&
  a.rollingResistance === b.rollingResistance &&
  a.frictionCombine === b.frictionCombine &&
  a.restitutionCombine === b.restitutionCombine &&
  a.sensor === b.sensor &&
  a.water === b.water &&
  a.toColliderFrame === b.toColliderFrame &&
  isSameValue(a.offset, b.offset) &&
  isSameValue(a.rotation, b.rotation) &&
  isSameValue(a.scale, b.scale) &&
  isSameValue(a.groups, b.groups) &&
  isSameValue(a.collidesWith, b.collidesWith) &&
  isSameValue(a.ignores, b.ignores) &&
  isSameValue(a.surfaces, b.surfaces) &&
  isSameValue(a.surfaceVelocity, b.surfaceVelocity) &&
  isSameValue(a.oneWay, b.oneWay);

/** Returns the options in which a spec differs from the defaults. */
function optionsOf(keys: readonly string[], spec: Entry, defaults: Entry): Entry {
  const options: Entry = {};
  for (const key of keys) if (!isSameValue(spec[key], defaults[key])) options[key] = spec[key];
  return options;
}

/** Numbers entries, and finds a recent one among those that share a key. */
class EntryList<Spec> {
  readonly entries: Entry[] = [];
  readonly specs: Spec[] = [];
  readonly #recent: number[][] = [];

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
  readonly colliders = new EntryList<ColliderSpec>();
  readonly kinds = new EntryList<BodySpec>();
  readonly shapes: ShapeList;
  readonly #defaultCollider: ColliderSpec;
  readonly #defaultBody: BodySpec;
  #last: { spec: BodySpec; only: ColliderSpec; shape: Shape | number | undefined; index: number } | undefined;

  constructor(engine: EngineInstance, shapes: ShapeList) {
    this.shapes = shapes;
    this.#defaultCollider = defaultCollider(engine);
    this.#defaultBody = parseBody(engine, call, {});
  }

  /** `standIn` is the index of a shape that takes the place of the only collider's. */
  indexOf(spec: BodySpec, colliderSpecs: readonly ColliderSpec[], standIn?: number): number {
    // Most bodies have one collider, and are like the body before.
    const only = colliderSpecs.length === 1 ? colliderSpecs[0] : undefined;
    const shape = standIn ?? only?.shape;
    const last = this.#last;
    if (only && last && last.shape === shape && isSameCollider(last.only, only) && isSameKind(last.spec, spec))
      return last.index;
    const index = this.#search(spec, colliderSpecs, standIn);
    this.#last = only && { spec, only, shape, index };
    return index;
  }

  #search(spec: BodySpec, colliderSpecs: readonly ColliderSpec[], standIn: number | undefined): number {
    const { kinds } = this;
    const colliders = new Array<number>(colliderSpecs.length);
    for (let i = 0; i < colliders.length; i++)
      colliders[i] = this.#indexOfCollider(colliderSpecs[i], standIn ?? this.shapes.indexOf(colliderSpecs[i].shape));
    const key = 1 + (colliders[0] ?? -1);
    for (const index of kinds.recentWith(key)) {
      if (isSameValue(kinds.entries[index].colliders, colliders) && isSameKind(kinds.specs[index], spec)) return index;
    }
    return kinds.add(key, spec, { ...optionsOf(kindKeys, spec, this.#defaultBody), colliders });
  }

  #indexOfCollider(spec: ColliderSpec, shape: number): number {
    const { colliders } = this;
    const { surfaces, surfaceVelocity, oneWay, toColliderFrame } = spec;
    for (const index of colliders.recentWith(shape)) {
      if (isSameCollider(colliders.specs[index], spec)) return index;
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
