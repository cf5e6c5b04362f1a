// The table of joints. A joint's frames are in the spaces of its bodies, since those have moved since it was made.
import { ArgumentRecord, JointFramesRecord, JointRecord, noId, SavedJointRecord } from '../generated/abi.ts';
import type { Joint } from '../joints/joint.ts';
import { jointClasses } from '../joints/joints.ts';
import { kinds } from '../joints/kinds.ts';
import { type JointSettings, withChanges } from '../joints/settings.ts';
import { JointState, writeJoint } from '../joints/state.ts';
import type { EngineInstance } from '../runtime/instance.ts';
import { checkChoice, checkCount, checkInteger, checkOptions, checkQuat } from '../validation/checks.ts';
import { outOfMemory } from '../validation/errors.ts';
import { limits, range } from '../validation/limits.ts';
import { identity } from '../validation/vectors.ts';
import type { Core } from '../world/core.ts';
import { type BodyReader, readUserData, writeUserData } from './bodies.ts';
import type { Capture } from './capture.ts';
import { Columns, greatestDistance, quaternion, scalar, vector, within } from './fields.ts';
import { call, damaged } from './file.ts';
import { type ArrayReader, type Entry, entriesOf, entryOf, itemOf, SceneWriter } from './json.ts';

const { bulk } = ArgumentRecord;

const frameFields = (units: number) => ({
  anchors: vector(SavedJointRecord.anchor, within(greatestDistance * units)),
  baseAnchors: vector(SavedJointRecord.baseAnchor, within(greatestDistance * units), 'f64'),
  quaternions: quaternion(SavedJointRecord.quaternion),
  baseQuaternions: quaternion(SavedJointRecord.baseQuaternion),
  translationFrames: quaternion(SavedJointRecord.translationFrame),
  targets: quaternion(SavedJointRecord.target),
  angles: scalar(SavedJointRecord.angle, limits.finite),
  stretched: scalar(SavedJointRecord.wasStretched, range(0, 1), 'u8'),
});

/** A joint that has broken in a worker stays there without its constraints, until the main thread hears of it. */
function hasBroken(engine: EngineInstance, { state, settings }: Capture['joints'][number]): boolean {
  if (engine.wasm.saveJoint(state.jointIndex)) return false;
  writeJoint(engine, state.type, settings);
  const numbers = engine.memory.argumentBuffer;
  return numbers[bulk + JointRecord.locks] + numbers[bulk + JointRecord.rowCount] > 0;
}

export function writeJoints(engine: EngineInstance, capture: Capture, bodyRows: Int32Array) {
  const { wasm, memory } = engine;
  const joints = capture.joints.filter((joint) => {
    if (!hasBroken(engine, joint)) return true;
    wasm.jointRemove(joint.state.jointIndex);
    return false;
  });
  const count = joints.length;
  const columns = Columns.empty(frameFields(engine.unitsPerMetre), count);
  const [ids, userFrames] = [new Float64Array(count), new Float64Array(4 * count)];
  const [kindIndices, bodies, bases] = [0, 1, 2].map(() => new Uint32Array(count));
  const [entries, known, writer] = [[] as Entry[], new Map<string, number>(), new SceneWriter()];
  const rowOfId = new Map(
    (count > 0 ? capture.bodies.bodies : []).map(({ state, bodyIndex }) => [state.id, bodyRows[bodyIndex]]),
  );
  for (const [row, { state, settings }] of joints.entries()) {
    const entry = { type: state.type, ...settings };
    const text = writer.textOf(entry);
    if (!known.has(text)) known.set(text, entries.push(entry) - 1);
    kindIndices[row] = known.get(text) as number;
    ids[row] = state.id;
    bodies[row] = rowOfId.get(state.body.id) as number;
    bases[row] = state.base ? (rowOfId.get(state.base.id) as number) + 1 : 0;
    userFrames.set(state.frame, 4 * row);
    wasm.saveJoint(state.jointIndex);
    columns.take(row, 1, memory.argumentBuffer, bulk, SavedJointRecord.stride);
  }
  const userData = writeUserData(capture, count, (row) => joints[row].userData);
  return {
    table: { ids, kinds: kindIndices, bodies, bases, userFrames, ...columns.arrays, ...userData },
    kinds: entries,
    jointIndices: Int32Array.from(joints, ({ state }) => state.jointIndex),
  };
}

function readKind({ type: name, ...given }: Entry) {
  const type = checkChoice(call, "a joint's type", name, kinds);
  const keys = [...kinds[type].settings, ...(type === 'drag' ? (['gripRadius'] as const) : [])];
  checkOptions(call, `a ${type} joint`, given, new Set(keys));
  return { type, settings: withChanges(call, {}, given, keys) };
}

/** Adds a joint with any frames. */
function addJoint(core: Core, kind: ReturnType<typeof readKind>, baseIndex: number, bodyIndex: number): number {
  if (baseIndex === bodyIndex) throw damaged('a joint has the same body at both ends');
  writeJoint(core, kind.type, kind.settings);
  const [numbers, at] = [core.memory.argumentBuffer, bulk + JointRecord.frames];
  numbers.fill(0, at, at + JointFramesRecord.stride);
  for (const key of ['quaternion', 'baseQuaternion', 'translationFrame'] as const)
    numbers.set(identity, at + JointFramesRecord[key]);
  const jointIndex = core.wasm.jointAdd(baseIndex, bodyIndex);
  if (jointIndex === noId) throw outOfMemory(call);
  return jointIndex;
}

/** Builds the joints in the engine, and returns a function that makes their objects. */
export function readJoints(core: Core, scene: Entry, arrays: ArrayReader, bodies: BodyReader): () => void {
  const table = entryOf('joints', scene.joints);
  const jointKinds = entriesOf('jointKinds', scene.jointKinds).map(readKind);
  const ids = arrays.read('joints.ids', table.ids, 'f64');
  const count = ids.length;
  checkCount(call, 'joints', count, limits.joints);
  const lastId = checkInteger(call, 'lastJointId', scene.world.lastJointId, range(0, Number.MAX_SAFE_INTEGER));
  const [kindIndices, bodyRows, baseRows] = ['kinds', 'bodies', 'bases'].map((key) =>
    arrays.read(`joints.${key}`, table[key], 'u32', count),
  );
  const userFrames = arrays.read('joints.userFrames', table.userFrames, 'f64', 4 * count);
  const columns = Columns.read('joints', frameFields(core.unitsPerMetre), table, count, arrays);
  const userDataAt = readUserData(table, count, arrays);

  const joints = Array.from(ids, (id, row) => {
    checkInteger(call, "a joint's id", id, range(row > 0 ? ids[row - 1] + 1 : 1, lastId));
    const kind = itemOf("a joint's kind", jointKinds, kindIndices[row]);
    const bodyIndex = bodies.indexAt("a joint's body", bodyRows[row]);
    const baseIndex = baseRows[row] === 0 ? noId : bodies.indexAt("a joint's base", baseRows[row] - 1);
    const frame = checkQuat(call, "a joint's frame", userFrames.subarray(4 * row, 4 * row + 4));
    const jointIndex = addJoint(core, kind, baseIndex, bodyIndex);
    columns.give(row, 1, core.memory.argumentBuffer, bulk, SavedJointRecord.stride);
    core.wasm.loadJoint(jointIndex);
    return { id, kind, bodyIndex, baseIndex, frame, jointIndex, userData: userDataAt?.(row) };
  });

  return () => {
    const [objects, settings] = [[] as Joint[], [] as JointSettings[]];
    for (const { id, kind, bodyIndex, baseIndex, frame, jointIndex, userData } of joints) {
      const base = baseIndex === noId ? undefined : core.bodies.at(baseIndex);
      const ends = { type: kind.type, body: core.bodies.at(bodyIndex), base };
      const state = new JointState(core, jointIndex, id, ends, kind.settings, frame);
      objects[jointIndex] = state.joint = Object.assign(new jointClasses[kind.type](state), { userData });
      settings[jointIndex] = kind.settings;
    }
    core.joints.restore({ lastId, objects, settings });
  };
}
