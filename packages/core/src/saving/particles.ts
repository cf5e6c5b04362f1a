// A cloth, a rope or a fluid is written as its material, its shape at rest and the motion of its vertices, in SI units.
import {
  ArgumentRecord,
  ClothRecord,
  FluidRecord,
  noId,
  SavedPinRecord,
  SavedSystemRecord,
  SystemRecord,
} from '../generated/abi.ts';
import type { EngineInstance } from '../runtime/instance.ts';
import { checkBoolean, checkChoice, checkCount, checkInteger, checkNumber, checkVec3 } from '../validation/checks.ts';
import { invalid, outOfMemory } from '../validation/errors.ts';
import { limits, range } from '../validation/limits.ts';
import type { Core } from '../world/core.ts';
import type { BodyReader } from './bodies.ts';
import type { Capture } from './capture.ts';
import {
  checkArray,
  countOf,
  describe,
  fillRecord,
  greatestDistance,
  greatestSpeed,
  scalar,
  vector,
  within,
} from './fields.ts';
import { call } from './file.ts';
import { type ArrayReader, type Entry, entryOf } from './json.ts';
import { maxParticles, ParticleSystem, type SystemDefinition, withArrays } from './particle-system.ts';

const { bulk } = ArgumentRecord;
const anywhere = within(greatestDistance);

/** The ranges are a little wider than those of the options, which have been rounded by a change of units. */
const between = (min: number, max: number) => range(0.999 * min, 1.001 * max);

const clothFields = {
  friction: scalar(ClothRecord.system + SystemRecord.friction, limits.friction),
  thickness: scalar(ClothRecord.thickness, between(1e-4, 100)),
  mass: scalar(ClothRecord.mass, range(0, limits.mass.max)),
  stretchStiffness: scalar(ClothRecord.stretchStiffness, between(1e-12, Infinity)),
  bendStiffness: scalar(ClothRecord.bendStiffness, limits.nonNegative),
  damping: scalar(ClothRecord.damping, limits.damping),
};

const fluidFields = {
  friction: scalar(FluidRecord.system + SystemRecord.friction, limits.friction),
  spacing: scalar(FluidRecord.spacing, between(1e-3, 100)),
  freeAxes: vector(FluidRecord.freeAxes, range(0, 1)),
  thickness: scalar(FluidRecord.thickness, between(1e-3, 1e3)),
  density: scalar(FluidRecord.density, between(0.01, 1e6)),
  viscosity: scalar(FluidRecord.viscosity, range(0, 1e12)),
  elasticity: scalar(FluidRecord.elasticity, between(0, 1e12)),
  plasticity: scalar(FluidRecord.plasticity, range(0, 1e6)),
  yieldRatio: scalar(FluidRecord.yieldRatio, range(0, 1)),
  tension: scalar(FluidRecord.tension, range(0, 100)),
  stickiness: scalar(FluidRecord.stickiness, range(0, 1e3)),
};

/** Calls `fill` with the addresses of room for the arrays, and then copies what it has left there into them. */
function readArrays(engine: EngineInstance, saveCall: string, arrays: ArrayBufferView[], fill: (at: number[]) => void) {
  withArrays(engine, saveCall, arrays, (addresses) => {
    fill(addresses);
    for (const [i, { buffer, byteLength }] of arrays.entries())
      new Uint8Array(buffer).set(engine.memory.u8.subarray(addresses[i], addresses[i] + byteLength));
  });
}

function writePins(engine: EngineInstance, saveCall: string, systemIndex: number, rows: Int32Array): Entry {
  const records = new Float64Array(SavedPinRecord.stride * engine.wasm.saveVertexCount(systemIndex));
  let length = 0;
  readArrays(engine, saveCall, [records], ([at]) => {
    length = engine.wasm.savePins(systemIndex, at);
  });
  const field = (pin: number, at: number): number => records[pin * SavedPinRecord.stride + at];
  const bodyOf = (bodyIndex: number): number => (bodyIndex === noId ? 0 : rows[bodyIndex] + 1);
  return {
    vertices: Uint32Array.from({ length }, (_, pin) => field(pin, SavedPinRecord.vertex)),
    bodies: Uint32Array.from({ length }, (_, pin) => bodyOf(field(pin, SavedPinRecord.body))),
    points: Float64Array.from({ length: 3 * length }, (_, i) =>
      field(Math.floor(i / 3), SavedPinRecord.point + (i % 3)),
    ),
  };
}

function writeSprings(engine: EngineInstance, saveCall: string, systemIndex: number): Entry {
  const count = engine.wasm.saveSprings(systemIndex, 0, 0);
  const [pairs, restLengths] = [new Uint32Array(2 * count), new Float32Array(count)];
  readArrays(engine, saveCall, [pairs, restLengths], (at) => engine.wasm.saveSprings(systemIndex, at[0], at[1]));
  return { pairs, restLengths };
}

export function writeSystems(engine: EngineInstance, saveCall: string, capture: Capture, rows: Int32Array): Entry[] {
  const { wasm, memory } = engine;
  // A loaded system takes the lowest free index, so they are listed by index. `order` is the order of their creation.
  const systems = capture.systems.map((system, order) => ({ system, order }));
  systems.sort((a, b) => a.system.systemIndex - b.system.systemIndex);
  return systems.map(({ system: { systemIndex, definition, layers }, order }) => {
    const { record, points, indices } = definition;
    const [positions, velocities] = [0, 1].map(() => new Float32Array(3 * wasm.saveVertexCount(systemIndex)));
    readArrays(engine, saveCall, [positions, velocities], (at) => wasm.saveSystem(systemIndex, at[0], at[1]));
    const state = memory.argumentBuffer.slice(bulk, bulk + SavedSystemRecord.stride);
    const vectorAt = (at: number): number[] => Array.from(state.subarray(at, at + 3));
    const common = points ? ClothRecord.system : FluidRecord.system;
    const entry = {
      kind: indices ? 'cloth' : points ? 'rope' : 'fluid',
      ...{ order, layers, positions, velocities },
      material: describe(points ? clothFields : fluidFields, record, 0),
      canSleep: record[common + SystemRecord.canSleep] !== 0,
      substeps: record[common + SystemRecord.substeps] || undefined,
      origin: vectorAt(SavedSystemRecord.origin),
      asleep: state[SavedSystemRecord.isAsleep] !== 0,
    };
    if (!points)
      return { ...entry, capacity: record[FluidRecord.capacity], springs: writeSprings(engine, saveCall, systemIndex) };
    return {
      ...{ ...entry, points, indices },
      selfCollision: record[ClothRecord.selfCollision] !== 0,
      wind: state[SavedSystemRecord.hasAir] ? vectorAt(SavedSystemRecord.wind) : undefined,
      pins: writePins(engine, saveCall, systemIndex, rows),
    };
  });
}

function readDefinition(core: Core, entry: Entry, arrays: ArrayReader): SystemDefinition {
  const kind = checkChoice(call, 'the kind of particles', entry.kind, { cloth: 0, rope: 0, fluid: 0 });
  const [Record, fields] = kind === 'fluid' ? [FluidRecord, fluidFields] : [ClothRecord, clothFields];
  const record = new Float64Array(Record.stride);
  fillRecord('material', fields, entryOf('material', entry.material), record, 0);
  const { substeps = 0 } = entry;
  record[Record.system + SystemRecord.canSleep] = Number(checkBoolean(call, 'canSleep', entry.canSleep));
  record[Record.system + SystemRecord.substeps] = checkInteger(
    call,
    'substeps',
    substeps,
    range(0, limits.substeps.max),
  );
  record[Record.system + SystemRecord.timestep] = core.stepper.timestep;
  if (kind === 'fluid') {
    const axes = record.subarray(FluidRecord.freeAxes, FluidRecord.freeAxes + 3);
    if (!axes.every(Number.isInteger) || axes[0] + axes[1] + axes[2] < 2)
      throw invalid(call, 'freeAxes', 'two or three ones among zeros', axes);
    record[FluidRecord.capacity] = checkInteger(call, 'capacity', entry.capacity, range(1, maxParticles));
    return { record };
  }
  if (record[ClothRecord.mass] !== 0) checkNumber(call, 'mass', record[ClothRecord.mass], limits.mass);
  record[ClothRecord.isRope] = Number(kind === 'rope');
  record[ClothRecord.selfCollision] = Number(checkBoolean(call, 'selfCollision', entry.selfCollision));
  const coordinates = within((1.001 * core.limits.coordinate.max) / core.unitsPerMetre);
  const points = checkArray('points', arrays.read('points', entry.points, 'f64').slice(), coordinates);
  const count = countOf('points', points, 3);
  checkCount(call, 'vertices', count, maxParticles);
  if (kind === 'rope') return { record, points };
  const indices = checkArray('indices', arrays.read('indices', entry.indices, 'u32').slice(), range(0, count - 1));
  checkCount(call, 'triangles', countOf('indices', indices, 3), 4 * maxParticles);
  return { record, points, indices };
}

function readPins(core: Core, systemIndex: number, pins: Entry, arrays: ArrayReader, bodies: BodyReader): void {
  const vertices = arrays.read('pins.vertices', pins.vertices, 'u32');
  checkArray('pins.vertices', vertices, range(0, core.wasm.saveVertexCount(systemIndex) - 1));
  const rows = arrays.read('pins.bodies', pins.bodies, 'u32', vertices.length);
  const points = checkArray('pins.points', arrays.read('pins.points', pins.points, 'f64', 3 * rows.length), anywhere);
  const pinned = Int32Array.from(rows, (row) => (row === 0 ? noId : bodies.indexAt("a pin's body", row - 1)));
  withArrays(core, call, [points, vertices, pinned], ([pointsAt, verticesAt, bodiesAt]) => {
    if (!core.wasm.loadPins(systemIndex, verticesAt, pointsAt, bodiesAt, rows.length)) throw outOfMemory(call);
  });
}

function fillFluid(core: Core, { systemIndex, definition }: ParticleSystem, count: number): void {
  checkCount(call, 'particles', count, definition.record[FluidRecord.capacity]);
  if (!core.wasm.fluidReserve(systemIndex, count)) throw outOfMemory(call);
  core.memory.argumentBuffer.fill(0);
  const perCall = Math.floor((ArgumentRecord.stride - bulk) / 3);
  for (let first = 0; first < count; first += perCall)
    core.wasm.fluidAdd(systemIndex, Math.min(count - first, perCall), -1);
}

function readSprings(core: Core, systemIndex: number, springs: Entry, arrays: ArrayReader): void {
  const particles = range(0, core.wasm.saveVertexCount(systemIndex) - 1);
  const restLengths = arrays.read('restLengths', springs.restLengths, 'f32');
  checkArray('restLengths', restLengths, range(0, greatestDistance));
  const pairs = checkArray('pairs', arrays.read('pairs', springs.pairs, 'u32', 2 * restLengths.length), particles);
  withArrays(core, call, [pairs, restLengths], (at) =>
    core.wasm.loadSprings(systemIndex, at[0], at[1], restLengths.length),
  );
}

function readSystem(core: Core, entry: Entry, arrays: ArrayReader, bodies: BodyReader): ParticleSystem {
  const definition = readDefinition(core, entry, arrays);
  const system = new ParticleSystem(core, call, definition, entryOf('layers', entry.layers));
  const { systemIndex } = system;
  const positions = arrays.read('positions', entry.positions, 'f32', definition.points?.length);
  const velocities = arrays.read('velocities', entry.velocities, 'f32', positions.length);
  checkArray('positions', positions, anywhere);
  checkArray('velocities', velocities, within(greatestSpeed));
  if (definition.points) {
    readPins(core, systemIndex, entryOf('pins', entry.pins), arrays, bodies);
  } else {
    fillFluid(core, system, countOf('positions', positions, 3));
    readSprings(core, systemIndex, entryOf('springs', entry.springs), arrays);
  }

  const state = new Float64Array(SavedSystemRecord.stride);
  state.set(checkVec3(call, 'origin', entry.origin, anywhere), SavedSystemRecord.origin);
  state[SavedSystemRecord.isAsleep] = Number(checkBoolean(call, 'asleep', entry.asleep));
  state[SavedSystemRecord.hasAir] = Number(entry.wind !== undefined);
  state.set(checkVec3(call, 'wind', entry.wind ?? [0, 0, 0], within(greatestSpeed)), SavedSystemRecord.wind);
  core.memory.argumentBuffer.set(state, bulk);
  withArrays(core, call, [positions, velocities], (at) => core.wasm.loadSystem(systemIndex, at[0], at[1]));
  return system;
}

/** Builds the systems in a world that has the particles' code. */
export function readSystems(core: Core, entries: Entry[], arrays: ArrayReader, bodies: BodyReader): void {
  const systems = entries.map((entry) => ({
    order: checkInteger(call, 'order', entry.order, limits.finite),
    system: readSystem(core, entry, arrays, bodies),
  }));
  for (const { system } of systems.sort((a, b) => a.order - b.order)) core.snapshots.include(system);
}
