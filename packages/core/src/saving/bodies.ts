// The table of bodies. Everything else in a scene names a body by its row there.
import { noTemplate } from '../bodies/bodies.ts';
import type { BodySpec } from '../bodies/body-spec.ts';
import type { SavedBody } from '../bodies/body-state.ts';
import { countParts } from '../bodies/collider-record.ts';
import { type ColliderSpec, checkColliderOnBody } from '../bodies/collider-spec.ts';
import { ArgumentRecord, noId, PlacementRecord, SavedBodyRecord, SavedLoadsRecord } from '../generated/abi.ts';
import { editedGrid, gridShape } from '../meshes/heightfield.ts';
import type { EngineInstance } from '../runtime/instance.ts';
import { definitionOf, type Shape } from '../shapes/shape.ts';
import { checkInteger, checkVec3, isScale, notScale } from '../validation/checks.ts';
import { outOfMemory, show } from '../validation/errors.ts';
import { limits, range } from '../validation/limits.ts';
import type { Core } from '../world/core.ts';
import type { Capture } from './capture.ts';
import { hasDimensions, putDimensions, resized, stagerOf } from './dimensions.ts';
import {
  Columns,
  checkArray,
  countOf,
  greatestDistance,
  greatestSpeed,
  quaternion,
  scalar,
  vector,
  within,
} from './fields.ts';
import { call, damaged } from './file.ts';
import { type ArrayReader, type Entry, entriesOf, entryOf, itemOf, listOf } from './json.ts';
import type { KindList } from './kinds.ts';
import { withArrays } from './particle-system.ts';

const Flag = { disabled: 1, asleep: 2, hasTarget: 4 } as const;

/** An id has 48 bits. */
const idRange = range(0, 2 ** 48 - 1);

const { bulk } = ArgumentRecord;
const bulkLength = ArgumentRecord.stride - bulk;

const placementFields = (at: number, units: number) => ({
  positions: vector(at + PlacementRecord.position, within(greatestDistance * units), 'f64'),
  quaternions: quaternion(at + PlacementRecord.quaternion),
  scales: vector(at + PlacementRecord.scale, within(limits.scale.max)),
});

const motionFields = (units: number) => ({
  ids: scalar(SavedBodyRecord.serial, idRange, 'f64'),
  velocities: vector(SavedBodyRecord.velocity, within(greatestSpeed * units)),
  angularVelocities: vector(SavedBodyRecord.angularVelocity, within(greatestSpeed)),
});

export interface WrittenBodies {
  readonly table: Entry;
  /** The bodyIndex of each row, and the row of each bodyIndex. */
  readonly bodyIndices: Int32Array;
  readonly rows: Int32Array;
}

const isEqual = (a: ArrayLike<number>, b: ArrayLike<number> | undefined): boolean =>
  Array.prototype.every.call(a, (value, i) => value === (b?.[i] ?? 0));

/** Returns the shape of a collider, which is a new one if it is a heightfield that has been edited. */
function presentShape(engine: EngineInstance, saveCall: string, shape: Shape, colliderIndex: number): Shape {
  const { gridSource } = definitionOf(shape);
  const grid = gridSource && editedGrid(engine, saveCall, colliderIndex, gridSource);
  if (!grid || (isEqual(grid.heights, gridSource.heights) && isEqual(grid.holes, gridSource.holes))) return shape;
  return gridShape(grid);
}

function collidersOf(engine: EngineInstance, saveCall: string, body: SavedBody): readonly ColliderSpec[] {
  return (
    body.colliders?.map(({ spec, colliderIndex }) => {
      const shape = presentShape(engine, saveCall, spec.shape, colliderIndex);
      return shape === spec.shape ? spec : { ...spec, shape };
    }) ?? body.spec.colliders
  );
}

/** Returns each body's kind, or -1, its `userData`, and its own dimensions if any body has those, by bodyIndex. */
function classify(engine: EngineInstance, saveCall: string, capture: Capture, list: KindList) {
  const { bodies, templates, templateNumbers } = capture.bodies;
  const kinds = new Int32Array(templateNumbers.length).fill(-1);
  const userData = new Array<unknown>(kinds.length);
  let dimensions: Float64Array | undefined;
  const add = (bodyIndex: number, spec: BodySpec, colliders: readonly ColliderSpec[], value: unknown): void => {
    const standIn = colliders.length === 1 ? list.shapes.standInFor(colliders[0].shape) : undefined;
    kinds[bodyIndex] = list.indexOf(spec, colliders, standIn);
    userData[bodyIndex] = value;
    if (standIn === undefined) return;
    dimensions ??= new Float64Array(3 * kinds.length);
    putDimensions(definitionOf(colliders[0].shape), dimensions, 3 * bodyIndex);
  };
  const templateKinds = new Int32Array(templates.length).fill(-1);
  for (let bodyIndex = 0; bodyIndex < kinds.length; bodyIndex++) {
    const number = templateNumbers[bodyIndex];
    const template = number === noTemplate ? undefined : templates[number];
    if (!template) continue;
    const spec = template.specOf?.(bodyIndex) ?? template.spec;
    if (template.specOf || capture.bodies.bodyCounts[number] === 1) {
      add(bodyIndex, spec, spec.colliders, spec.userData);
      continue;
    }
    if (templateKinds[number] < 0) templateKinds[number] = list.indexOf(spec, spec.colliders);
    kinds[bodyIndex] = templateKinds[number];
    userData[bodyIndex] = spec.userData;
  }
  for (let i = 0; i < bodies.length; i++)
    add(bodies[i].bodyIndex, bodies[i].spec, collidersOf(engine, saveCall, bodies[i]), capture.userData[i]);
  return { kinds, userData, dimensions };
}

function triplesAt(triples: Float64Array, indices: Int32Array): Float64Array {
  const picked = new Float64Array(3 * indices.length);
  for (let i = 0; i < indices.length; i++) {
    for (let part = 0; part < 3; part++) picked[3 * i + part] = triples[3 * indices[i] + part];
  }
  return picked;
}

/** Sorts the bodies by kind, so that each kind loads as a batch. Scenery comes first, when it has nothing to wake. */
function sortByKind(kinds: Int32Array, specs: readonly BodySpec[]): Int32Array {
  const starts = new Int32Array(specs.length);
  for (const kind of kinds) if (kind >= 0) starts[kind]++;
  let count = 0;
  for (const isDynamic of [false, true]) {
    for (let kind = 0; kind < specs.length; kind++) {
      if ((specs[kind].type === 'dynamic') !== isDynamic) continue;
      count += starts[kind];
      starts[kind] = count - starts[kind];
    }
  }
  const bodyIndices = new Int32Array(count);
  for (let bodyIndex = 0; bodyIndex < kinds.length; bodyIndex++) {
    if (kinds[bodyIndex] >= 0) bodyIndices[starts[kinds[bodyIndex]]++] = bodyIndex;
  }
  return bodyIndices;
}

export type UserDataAt = (row: number) => unknown;

/** Lists each value that is JSON once. Returns a number for each row, which is 0 for none and 1 for the first. */
export function writeUserData({ jsonOf }: Capture, count: number, valueAt: (row: number) => unknown): Entry {
  const [values, numbers, known] = [[] as unknown[], new Uint32Array(count), new Map<unknown, number>()];
  for (let row = 0; row < count; row++) {
    const value = valueAt(row);
    if (value === undefined) continue;
    if (!known.has(value)) {
      const json = jsonOf(value);
      known.set(value, json === undefined ? 0 : values.push(json));
    }
    numbers[row] = known.get(value) as number;
  }
  return values.length > 0 ? { userData: numbers, userValues: values } : {};
}

/** Returns a function that holds nothing of the file's bytes, or undefined if no row has a value. */
export function readUserData(table: Entry, count: number, arrays: ArrayReader): UserDataAt | undefined {
  const numbers = arrays.optional('userData', table.userData, 'u32', count)?.slice();
  const values = listOf('userValues', table.userValues);
  if (!numbers) return undefined;
  checkArray('userData', numbers, range(0, values.length));
  return (row) => (numbers[row] > 0 ? values[numbers[row] - 1] : undefined);
}

function writeLoads({ wasm, memory }: EngineInstance, bodyIndex: number, body: number): Entry {
  wasm.saveLoads(bodyIndex);
  const vectorAt = (at: number): number[] => Array.from(memory.argumentBuffer.subarray(bulk + at, bulk + at + 3));
  const [force, torque] = [SavedLoadsRecord.force, SavedLoadsRecord.torque].map((at) =>
    vectorAt(at).some(Boolean) ? vectorAt(at) : undefined,
  );
  const hasGravity = memory.argumentBuffer[bulk + SavedLoadsRecord.hasGravity];
  return { body, force, torque, gravity: hasGravity ? vectorAt(SavedLoadsRecord.gravity) : undefined };
}

function writeDisabledPairs({ wasm, memory }: EngineInstance, rows: Int32Array): Uint32Array {
  const pairs: number[] = [];
  for (let at = wasm.saveNextDisabledPair(0); at !== noId; at = wasm.saveNextDisabledPair(at + 1))
    pairs.push(rows[memory.argumentBuffer[bulk]], rows[memory.argumentBuffer[bulk + 1]]);
  return Uint32Array.from(pairs);
}

export function writeBodies(engine: EngineInstance, saveCall: string, capture: Capture, list: KindList): WrittenBodies {
  const { wasm, memory, unitsPerMetre } = engine;
  const byIndex = classify(engine, saveCall, capture, list);
  const bodyIndices = sortByKind(byIndex.kinds, list.kinds.specs);
  const count = bodyIndices.length;
  const fields = { ...motionFields(unitsPerMetre), ...placementFields(SavedBodyRecord.placement, unitsPerMetre) };
  const columns = Columns.empty(fields, count);
  const [kinds, flags, rows] = [new Uint32Array(count), new Uint8Array(count), new Int32Array(byIndex.kinds.length)];
  const loaded: number[] = [];

  withArrays(engine, saveCall, [bodyIndices], ([address]) => {
    for (let row = 0; row < count; ) {
      const read = wasm.saveBodies(address + 4 * row, count - row);
      const numbers = memory.argumentBuffer;
      columns.take(row, read, numbers, bulk, SavedBodyRecord.stride);
      for (let at = bulk, end = row + read; row < end; row++, at += SavedBodyRecord.stride) {
        rows[bodyIndices[row]] = row;
        kinds[row] = byIndex.kinds[bodyIndices[row]];
        flags[row] =
          (numbers[at + SavedBodyRecord.isEnabled] ? 0 : Flag.disabled) |
          (numbers[at + SavedBodyRecord.isAwake] ? 0 : Flag.asleep) |
          (numbers[at + SavedBodyRecord.hasTarget] ? Flag.hasTarget : 0);
        if (numbers[at + SavedBodyRecord.hasLoads]) loaded.push(row);
      }
    }
  });
  const table = {
    ...{ kinds, flags, ...columns.arrays },
    dimensions: byIndex.dimensions && triplesAt(byIndex.dimensions, bodyIndices),
    ...writeUserData(capture, count, (row) => byIndex.userData[bodyIndices[row]]),
    loads: loaded.map((row) => writeLoads(engine, bodyIndices[row], row)),
    disabledPairs: writeDisabledPairs(engine, rows),
  };
  return { table, bodyIndices, rows };
}

/** Returns what makes a body's own spec when its object is first asked for, unless the run's spec serves for all. */
function specsOf(spec: BodySpec, rows: readonly number[], userDataAt?: UserDataAt, dimensions?: Float64Array) {
  if (!userDataAt && !dimensions) return undefined;
  return (bodyIndex: number): BodySpec => {
    const row = rows[bodyIndex];
    const colliders = dimensions ? [resized(spec.colliders[0], dimensions, row)] : spec.colliders;
    return { ...spec, colliders, userData: userDataAt?.(row) };
  };
}

/** Many calls may have added to a force or a torque, so it can be this many times the limit of one. */
const mostLoadCalls = 1e6;

/** Builds the bodies of a file, in two stages: `add()`, and `setMotions()` once nothing else will wake them. */
export class BodyReader {
  /** The bodyIndex of each row. */
  readonly bodyIndices: Int32Array;
  readonly userDataAt: UserDataAt | undefined;
  readonly #core: Core;
  readonly #table: Entry;
  readonly #arrays: ArrayReader;
  readonly #kinds: Uint32Array;
  readonly #flags: Uint8Array<ArrayBuffer>;
  readonly #placements: Columns<ReturnType<typeof placementFields>>;
  readonly #motions: Columns<ReturnType<typeof motionFields>>;
  readonly #dimensions: Float64Array | undefined;
  #rowsById: Map<unknown, number> | undefined;

  constructor(core: Core, table: unknown, arrays: ArrayReader) {
    this.#core = core;
    this.#table = entryOf('bodies', table);
    this.#arrays = arrays;
    this.#kinds = arrays.read('bodies.kinds', this.#table.kinds, 'u32');
    const count = this.#kinds.length;
    core.bodies.checkRoom(call, count);
    this.#flags = arrays.read('bodies.flags', this.#table.flags, 'u8', count);
    checkArray('bodies.flags', this.#flags, range(0, 2 * Flag.hasTarget - 1));
    this.#dimensions = arrays.optional('bodies.dimensions', this.#table.dimensions, 'f64', 3 * count)?.slice();
    this.#placements = Columns.read('bodies', placementFields(0, core.unitsPerMetre), this.#table, count, arrays);
    this.#motions = Columns.read('bodies', motionFields(core.unitsPerMetre), this.#table, count, arrays);
    this.userDataAt = readUserData(this.#table, count, arrays);
    this.bodyIndices = new Int32Array(count);
  }

  /** Returns the bodyIndex of the body that a row from the file names. */
  indexAt(name: string, row: unknown): number {
    return itemOf(name, this.bodyIndices, row);
  }

  rowOf(id: unknown): number {
    this.#rowsById ??= new Map(Array.from(this.#motions.arrays.ids, (each, row) => [each, row]));
    const row = this.#rowsById.get(id);
    if (row === undefined) throw damaged(`no body has the id ${show(id)}`);
    return row;
  }

  /** `mostColliders` bounds the memory that the bodies may take. */
  add(specs: readonly BodySpec[], lastId: unknown, mostColliders: number): void {
    const [kinds, flags] = [this.#kinds, this.#flags];
    const partCounts = specs.map(({ colliders }) => countParts(colliders));
    let colliderCount = 0;
    for (let row = 0; row < kinds.length; row++) colliderCount += itemOf("a body's kind", partCounts, kinds[row]);
    if (colliderCount > mostColliders) throw damaged(`it is too short to have ${colliderCount} colliders`);

    const dimensions = this.#dimensions;
    const rows: number[] = [];
    const isAlike = (a: number, b: number): boolean =>
      kinds[a] === kinds[b] &&
      ((flags[a] ^ flags[b]) & Flag.disabled) === 0 &&
      hasDimensions(dimensions, a) === hasDimensions(dimensions, b);
    for (let first = 0, end = 1; first < kinds.length; first = end++) {
      while (end < kinds.length && isAlike(first, end)) end++;
      this.#addRun(specs[kinds[first]], first, end, rows);
    }
    if (dimensions || this.userDataAt) for (let row = 0; row < kinds.length; row++) rows[this.bodyIndices[row]] = row;
    this.#setIds(checkInteger(call, 'lastBodyId', lastId, idRange));
    this.#disablePairs();
    this.#applyLoads('gravity', this.#core.limits.gravity.max, (index) => this.#core.wasm.bodySetGravity(index, true));
  }

  setMotions(): void {
    const { wasm, memory } = this.#core;
    const { stride } = SavedBodyRecord;
    for (let row = 0; row < this.bodyIndices.length; ) {
      const count = Math.min(this.bodyIndices.length - row, Math.floor(bulkLength / stride));
      const numbers = memory.argumentBuffer;
      this.#motions.give(row, count, numbers, bulk, stride);
      for (let at = bulk, end = row + count; row < end; row++, at += stride) {
        numbers[at + SavedBodyRecord.bodyIndex] = this.bodyIndices[row];
        numbers[at + SavedBodyRecord.isAwake] = this.#flags[row] & Flag.asleep ? 0 : 1;
        numbers[at + SavedBodyRecord.hasTarget] = this.#flags[row] & Flag.hasTarget;
      }
      wasm.loadMotions(count);
    }
    const { force, torque } = this.#core.limits;
    this.#applyLoads('force', mostLoadCalls * force.max, (bodyIndex) => wasm.bodyApplyForce(bodyIndex, false));
    this.#applyLoads('torque', mostLoadCalls * torque.max, (bodyIndex) => wasm.bodyApplyTorque(bodyIndex));
  }

  /** `rows` will give the row of each bodyIndex. If only some of the bodies sleep, `setMotions()` sees to those. */
  #addRun(kind: BodySpec, first: number, end: number, rows: readonly number[]): void {
    const core = this.#core;
    const flags = this.#flags.subarray(first, end);
    const spec = { ...kind, enabled: !(flags[0] & Flag.disabled), asleep: flags.every((each) => each & Flag.asleep) };
    const dimensions = hasDimensions(this.#dimensions, first) ? this.#dimensions : undefined;
    const { scales } = this.#placements.arrays;
    for (let at = 3 * first; at < 3 * end; at += 3) {
      const isRepeated = scales[at] === scales[at - 3] && scales[at + 1] === scales[at - 2];
      if (at > 3 * first && isRepeated && scales[at + 2] === scales[at - 1]) continue;
      if (!isScale(scales, at)) throw notScale(call, 'scale', scales.subarray(at, at + 3));
      if (!dimensions) for (const each of spec.colliders) checkColliderOnBody(core, call, each, spec, scales, at);
    }
    const stage = dimensions && stagerOf(core, spec, dimensions, scales);
    const write = (start: number, stop: number): void => {
      stage?.(first + start);
      this.#placements.give(first + start, stop - start, core.memory.argumentBuffer, bulk, PlacementRecord.stride);
    };
    const specOf = specsOf(spec, rows, this.userDataAt, dimensions);
    const placements = { count: end - first, write, isChecked: true, chunkLength: stage && 1, specOf };
    this.bodyIndices.set(core.bodies.addPlaced(call, spec, placements), first);
  }

  #setIds(lastId: number): void {
    const [{ ids }, { bodyIndices }] = [this.#motions.arrays, this];
    const sorted = ids.every((id, row) => row === 0 || id > ids[row - 1]) ? ids : ids.slice().sort();
    for (let i = 0; i < sorted.length; i++) {
      if (!Number.isInteger(sorted[i]) || sorted[i] <= (i > 0 ? sorted[i - 1] : 0) || sorted[i] > lastId)
        throw damaged(`the id ${sorted[i]} is not valid, or belongs to two bodies`);
    }
    const { wasm, memory } = this.#core;
    let row = 0;
    do {
      const count = Math.min(ids.length - row, bulkLength / 2);
      const numbers = memory.argumentBuffer;
      for (let at = bulk, end = row + count; row < end; row++) {
        numbers[at++] = bodyIndices[row];
        numbers[at++] = ids[row];
      }
      wasm.loadSerials(count, lastId);
    } while (row < ids.length);
  }

  #disablePairs(): void {
    const pairs = this.#arrays.read('disabledPairs', this.#table.disabledPairs, 'u32');
    for (let i = 0, count = countOf('disabledPairs', pairs, 2); i < count; i++) {
      const [a, b] = [pairs[2 * i], pairs[2 * i + 1]].map((row) => this.indexAt('a disabled pair', row));
      if (a === b) throw damaged('a disabled pair has the same body twice');
      if (!this.#core.wasm.worldSetPairEnabled(a, b, false)) throw outOfMemory(call);
    }
  }

  /** Calls `apply` for each body that has this vector, which is then in the argument buffer. */
  #applyLoads(key: string, limit: number, apply: (bodyIndex: number) => void): void {
    for (const entry of entriesOf('loads', this.#table.loads)) {
      if (entry[key] === undefined) continue;
      // The engine has rounded the vector to single precision.
      const value = checkVec3(call, key, entry[key], within(limit * (1 + 1e-6)));
      this.#core.memory.argumentBuffer.set(value, ArgumentRecord.vector);
      apply(this.indexAt("a load's body", entry.body));
    }
  }
}
