// The part of saving that cannot wait for an import: it takes hold of the world as it is at the call. The rest of this
// folder is loaded on first use, with a secondary wasm module.
import type { SavedBodies } from '../bodies/bodies.ts';
import { stateOfJoint } from '../joints/joint.ts';
import type { JointSettings } from '../joints/settings.ts';
import type { JointState } from '../joints/state.ts';
import { checkShape, type Shape } from '../shapes/shape.ts';
import { checkObject, checkOptions } from '../validation/checks.ts';
import type { Core } from '../world/core.ts';
import type { World } from '../world/world.ts';
import { isJson } from './is-json.ts';
import type { ParticleSystem } from './particle-system.ts';

/** The options of `World.save()`. */
export interface SaveOptions {
  /**
   * Shapes to leave out, such as a level's, each under a name of your own. `loadWorld()` must be given shapes under the
   * same names. None by default.
   */
  shapes?: Readonly<Record<string, Shape>>;
}

export const saveKeys: ReadonlySet<string> = new Set(['shapes']);

/** A copy of all of an engine's memory. */
export interface EngineCopy {
  readonly memory: Uint8Array;
  readonly stepCount: number;
}

/** Returns what other packages add to the scene, each under its own name. It may hold typed arrays. */
export type ExtensionWriter = (indexOfShape: (shape: Shape) => number) => object;

/** What JavaScript knows of a world. Nothing in it changes afterwards. */
export interface Capture {
  readonly core: Pick<Core, 'module' | 'buildId' | 'unitsPerMetre' | 'limits'>;
  readonly settings: object;
  readonly bodies: SavedBodies;
  /** The `userData` of each of `bodies.bodies`. */
  readonly userData: readonly unknown[];
  /** Returns a `userData` as it was at the call, or undefined if it is not JSON. */
  readonly jsonOf: (userData: unknown) => unknown;
  readonly joints: readonly { state: JointState; settings: JointSettings; userData: unknown }[];
  readonly systems: readonly ParticleSystem[];
  readonly omitted: ReadonlyMap<Shape, string>;
  readonly extensions: ExtensionWriter | undefined;
}

type Settings = Pick<World, 'getGravity' | 'substeps' | 'impactThreshold'>;

export function checkShapes(call: string, shapes: SaveOptions['shapes'] = {}): Map<string, Shape> {
  checkObject(call, 'shapes', shapes);
  return new Map(Object.entries(shapes).map(([name, shape]) => [name, checkShape(call, `shapes.${name}`, shape)]));
}

function captureOf(
  core: Core,
  call: string,
  world: Settings,
  options: SaveOptions,
  extensions?: ExtensionWriter,
): Capture {
  checkOptions(call, 'options', options, saveKeys);
  const shapes = checkShapes(call, options.shapes);
  const { unitsPerMetre, solver, stepper, layers } = core;
  const { timestep, maxStepsPerFrame, alpha } = stepper;
  const { substeps, impactThreshold } = world;
  const gravity = Object.values(world.getGravity());
  const bodies = core.bodies.save(undefined);
  return {
    core,
    settings: {
      ...{ unitsPerMetre, solver, timestep, substeps, maxStepsPerFrame, gravity, impactThreshold, alpha },
      ...{ layers: layers.names, lastJointId: core.joints.save().lastId },
    },
    bodies,
    userData: bodies.bodies.map(({ state }) => state.body.userData),
    jsonOf: (value) => (isJson(value) ? value : undefined),
    joints: core.joints.list().map((joint) => {
      const state = stateOfJoint(joint);
      return { state, settings: state.settings, userData: joint.userData };
    }),
    systems: core.snapshots.participants.filter((each): each is ParticleSystem => 'systemIndex' in each),
    omitted: new Map(Array.from(shapes, ([name, shape]) => [shape, name])),
    extensions,
  };
}

let saving: typeof import('./index.ts') | undefined;

/** Imports the code that writes and reads saves. */
export async function importSaving(): Promise<typeof import('./index.ts')> {
  const imported = await import('./index.ts');
  await imported.prepare();
  saving = imported;
  return imported;
}

/** Returns a capture that has a copy of each `userData`, which the user may change before it is written. */
function withCopiedUserData(capture: Capture): Capture {
  const { bodies, userData, joints, jsonOf } = capture;
  const values = new Set([...userData, ...joints.map((joint) => joint.userData)]);
  for (const [bodyIndex, number] of bodies.templateNumbers.entries()) {
    const template = bodies.templates[number];
    values.add((template?.specOf?.(bodyIndex) ?? template?.spec)?.userData);
  }
  const copies = new Map(Array.from(values, (value) => [value, JSON.stringify(jsonOf(value))]));
  return { ...capture, jsonOf: (value) => copies.get(value) && JSON.parse(copies.get(value) as string) };
}

/** Until that code has arrived, the engine's memory is copied, so that the world need not wait. */
export async function saveWorld(
  core: Core,
  world: Settings,
  options: SaveOptions,
  extensions?: ExtensionWriter,
): Promise<Uint8Array> {
  const call = 'World.save';
  core.enter(call);
  const capture = captureOf(core, call, world, options, extensions);
  if (saving && !core.copyEngine) return saving.writeWorld(capture, core, core.stepper.stepCount);
  const kept = withCopiedUserData(capture);
  const copy = core.copyEngine?.() ?? { memory: core.memory.u8.slice(), stepCount: core.stepper.stepCount };
  const [{ instanceOver, writeWorld }, { memory, stepCount }] = await Promise.all([importSaving(), copy]);
  return writeWorld(kept, await instanceOver(capture, memory), stepCount);
}
