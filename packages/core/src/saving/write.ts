// Writes a world as a file. docs/save-format.md describes the result.
import { ArgumentRecord, SavedWorldRecord } from '../generated/abi.ts';
import type { EngineInstance } from '../runtime/instance.ts';
import type { Linkable } from '../runtime/secondary.ts';
import { outOfMemory } from '../validation/errors.ts';
import { writeBodies } from './bodies.ts';
import type { Capture } from './capture.ts';
import { writeCharacters } from './characters.ts';
import { writeFile } from './file.ts';
import { writeJoints } from './joints.ts';
import { type Entry, SceneWriter } from './json.ts';
import { KindList } from './kinds.ts';
import { withArrays } from './particle-system.ts';
import { writeSystems } from './particles.ts';
import { ShapeList } from './shapes.ts';
import { writeVehicles } from './vehicles.ts';
import { buildId, linkSaving } from './wasm.ts';

const call = 'World.save';

/** Returns the settings that only the engine keeps. */
function engineSettings({ wasm, memory }: EngineInstance): Entry {
  wasm.saveBegin();
  const record = memory.argumentBuffer.subarray(ArgumentRecord.bulk);
  const given = (at: number) => (record[at] < 0 ? undefined : record[at]);
  const vectorAt = (at: number): number[] => Array.from(record.subarray(at, at + 3));
  const sleep = {
    linearSpeed: given(SavedWorldRecord.sleepLinearSpeed),
    angularSpeed: given(SavedWorldRecord.sleepAngularSpeed),
    seconds: record[SavedWorldRecord.sleepSeconds],
  };
  const bounds = { min: vectorAt(SavedWorldRecord.lower), max: vectorAt(SavedWorldRecord.upper) };
  return {
    sleep: record[SavedWorldRecord.sleeps] ? sleep : false,
    bounds: record[SavedWorldRecord.hasBounds] ? bounds : undefined,
    lastBodyId: record[SavedWorldRecord.lastSerial],
  };
}

export function writeWorld(capture: Capture, engine: Linkable, stepCount: number): Uint8Array {
  linkSaving(engine, call);
  const { wasm, memory } = engine;
  const world = { ...capture.settings, ...engineSettings(engine), stepCount };
  const shapes = new ShapeList(capture.omitted);
  const list = new KindList(engine, shapes);
  const { table: bodies, bodyIndices, rows } = writeBodies(engine, call, capture, list);
  const { table: joints, kinds: jointKinds, jointIndices } = writeJoints(engine, capture, rows);
  const writer = new SceneWriter();
  const extensions = capture.extensions?.((shape) => shapes.indexOf(shape));
  const text = writer.textOf({
    ...{ world, shapes: shapes.entries, colliders: list.colliders.entries, kinds: list.kinds.entries },
    ...{ bodies, jointKinds, joints },
    characters: writeCharacters(engine, capture, rows),
    vehicles: writeVehicles(engine, capture, rows),
    particles: writeSystems(engine, call, capture, rows),
    extensions,
  });

  const encoder = new TextEncoder();
  try {
    const length = withArrays(engine, call, [bodyIndices, jointIndices], ([bodiesAt, jointsAt]) =>
      wasm.saveCaches(bodiesAt, bodyIndices.length, jointsAt, jointIndices.length),
    );
    if (length < 0) throw outOfMemory(call);
    const caches = new Uint8Array(memory.u8.buffer, memory.argumentBuffer[ArgumentRecord.bulk], length);
    return writeFile({ SCEN: [encoder.encode(text)], DATA: writer.arrays, cach: [encoder.encode(buildId), caches] });
  } finally {
    wasm.saveEnd();
  }
}
