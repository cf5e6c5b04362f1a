// Pins the vertices of a system. Those of a soft body's system are the particles of its cage.
import type { Body } from '@engine/core';
import { ArgumentRecord, invalid, isList, noId, outOfMemory, stateOf, withArrays } from '@engine/core/internal';
import { Quaternion, Vector3 } from 'three';
import { checkVertex, checkVertices } from './sources.ts';
import type { System } from './system.ts';

/** Checks one vertex or a list of them, and returns a list. */
export function readVertices(call: string, name: string, value: unknown, vertexCount: number): Uint32Array {
  if (typeof value === 'number') return Uint32Array.of(checkVertex(call, name, value, vertexCount));
  if (!isList(value)) throw invalid(call, name, 'an array of vertices', value);
  return checkVertices(call, name, value, vertexCount);
}

/** Pins vertices where they are, to a body or else to the world. */
export function pinVertices(system: System, call: string, list: Uint32Array, body?: Body): void {
  const wasm = system.enter(call);
  const { core } = system;
  const state = body === undefined ? undefined : stateOf(core, call, 'body', body);
  state?.enter(call);
  const [bodyPosition, toBody] = [new Vector3(), new Quaternion()];
  body?.getPosition(bodyPosition).divideScalar(core.unitsPerMetre);
  body?.getQuaternion(toBody).conjugate();

  const [points, point] = [new Float64Array(3 * list.length), new Vector3()];
  list.forEach((vertex, i) => {
    wasm.clothGetVertex(system.index, vertex);
    point.fromArray(core.memory.argumentBuffer, ArgumentRecord.vector).sub(bodyPosition).applyQuaternion(toBody);
    point.toArray(points, 3 * i);
  });
  const isPinned = withArrays(core, call, [points, list], ([pointsAt, listAt]) =>
    wasm.clothPin(system.index, listAt, pointsAt, list.length, state?.bodyIndex ?? noId),
  );
  if (!isPinned) throw outOfMemory(call);
  wasm.particlesWakeBodies(system.index);
}

export function unpinVertices(system: System, call: string, list: Uint32Array): void {
  const wasm = system.enter(call);
  const isUnpinned = withArrays(system.core, call, [list], ([listAt]) =>
    wasm.clothUnpin(system.index, listAt, list.length),
  );
  if (!isUnpinned) throw outOfMemory(call);
  wasm.particlesWakeBodies(system.index);
}
