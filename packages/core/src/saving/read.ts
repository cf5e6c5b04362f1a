// Reads a file, and builds its world by the calls that check a user's own arguments. Nothing in the file is trusted.
import { checkLayers } from '../bodies/layers.ts';
import { ArgumentRecord } from '../generated/abi.ts';
import { applyBounds, applySleep, defaultSubsteps, type WorldOptions } from '../settings/options.ts';
import type { Shape } from '../shapes/shape.ts';
import { checkChoice, checkInteger, checkNumber, checkOptions, checkVec3 } from '../validation/checks.ts';
import { EngineError, outOfMemory } from '../validation/errors.ts';
import { limits, range } from '../validation/limits.ts';
import type { Core } from '../world/core.ts';
import { BodyReader } from './bodies.ts';
import { withCaches } from './caches.ts';
import { readCharacters } from './characters.ts';
import { call, damaged, readFile } from './file.ts';
import { readJoints } from './joints.ts';
import { ArrayReader, type Entry, entriesOf, entryOf, itemOf, listOf } from './json.ts';
import { readKinds } from './kinds.ts';
import { readSystems } from './particles.ts';
import { readShapes, type ShapeSupply, supplyShapes } from './shapes.ts';
import { readVehicles } from './vehicles.ts';
import { buildId, linkSaving } from './wasm.ts';

const sceneKeys: ReadonlySet<string> = new Set([
  ...['world', 'shapes', 'colliders', 'kinds', 'bodies', 'jointKinds', 'joints'],
  ...['characters', 'vehicles', 'particles', 'extensions'],
]);

/** Runs `work`, whose checks blame their arguments. Here those came from the file. */
export function blamingFile<T>(work: () => T): T {
  try {
    return work();
  } catch (cause) {
    const isFinal = cause instanceof EngineError && ['load-failed', 'out-of-memory'].includes(cause.code);
    if (isFinal || !(cause instanceof EngineError || cause instanceof SyntaxError)) throw cause;
    throw damaged(cause.message.replace(`${call}: `, '').replace(/\.$/, ''), { cause });
  }
}

/** Returns the options of the saved world. Those that an engine is made with are checked here, and the rest later. */
function optionsOf(world: Entry): WorldOptions {
  const { gravity, sleep, bounds } = world;
  return {
    ...{ gravity, sleep, bounds },
    timestep: checkNumber(call, 'timestep', world.timestep, limits.timestep),
    unitsPerMetre: checkNumber(call, 'unitsPerMetre', world.unitsPerMetre, limits.unitsPerMetre),
    solver: checkChoice(call, 'solver', world.solver, defaultSubsteps),
    substeps: checkInteger(call, 'substeps', world.substeps, limits.substeps),
    maxStepsPerFrame: checkInteger(call, 'maxStepsPerFrame', world.maxStepsPerFrame, limits.stepsPerFrame),
    impactThreshold: checkNumber(call, 'impactThreshold', world.impactThreshold, limits.nonNegative),
  };
}

/** A world that has been built in its engine. */
export interface Loaded {
  readonly core: Core;
  /** The options with which to make the world's object. */
  readonly options: WorldOptions;
  readonly file: SavedFile;
  /** These take a body's id from the file, and throw if no body has it. */
  indexOf(id: unknown): number;
  userDataOf(id: unknown): unknown;
  /** Takes an index from the file, as an ExtensionWriter was given it. */
  shapeAt(index: unknown): Shape;
  /** Makes the objects of the joints, characters and vehicles. That makes their bodies' objects too. */
  createObjects(): void;
}

/** A file whose container has been checked, and whose scene has been parsed. */
export class SavedFile {
  readonly options: WorldOptions;
  readonly arrays: ArrayReader;
  readonly length: number;
  readonly #scene: Entry;
  readonly #shapes: Entry[];
  readonly #particles: Entry[];
  #caches: Uint8Array | undefined;
  #supplied = new Map<Entry, Shape>();

  constructor(bytes: Uint8Array, isExact: boolean) {
    const chunks = readFile(bytes, ['SCEN', 'DATA', 'cach']);
    const [text, data, caches] = [chunks.get('SCEN'), chunks.get('DATA'), chunks.get('cach')];
    if (!text || !data) throw damaged('it has no scene');
    // A decoder takes no shared memory in some runtimes.
    const scene = entryOf('the scene', JSON.parse(new TextDecoder().decode(text.slice())));
    checkOptions(call, 'the scene', scene, sceneKeys);
    this.#scene = scene;
    this.#shapes = entriesOf('shapes', scene.shapes);
    this.#particles = entriesOf('particles', scene.particles);
    this.length = bytes.length;
    this.options = optionsOf(entryOf('world', scene.world));
    this.arrays = new ArrayReader(data);
    const isOurs = caches && String.fromCharCode(...caches.subarray(0, buildId.length)) === buildId;
    this.#caches = isExact && isOurs ? caches.subarray(buildId.length) : undefined;
  }

  get hasParticles(): boolean {
    return this.#particles.length > 0;
  }

  // A package reads its extension with these, which throw as for any other damage.

  readonly check = blamingFile;

  extension(name: string): Entry {
    return blamingFile(() => entryOf(name, entryOf('extensions', this.#scene.extensions ?? {})[name] ?? {}));
  }

  list(value: unknown): unknown[] {
    return blamingFile(() => listOf('a list of an extension', value));
  }

  entries(value: unknown): Entry[] {
    return blamingFile(() => entriesOf('an entry of an extension', value));
  }

  entryAt(value: unknown, index: unknown): Entry {
    return blamingFile(() => entryOf('an entry of an extension', itemOf('an index', this.list(value), index)));
  }

  /** Takes the shapes that were left out. If one has changed, the caches are of another world and are dropped. */
  supplyShapes(supply: ShapeSupply): void {
    const { supplied, areSame } = supplyShapes(this.#shapes, supply);
    this.#supplied = supplied;
    if (!areSame) this.#caches = undefined;
  }

  /** Builds the world in a new engine, which must be thrown away if this throws. */
  build(core: Core): Loaded {
    linkSaving(core, call);
    const caches = this.#caches;
    const buildScene = (): Loaded => this.#buildScene(core);
    return blamingFile(() => (caches ? withCaches(core, caches, buildScene) : buildScene()));
  }

  /** The world's object applies these again, which then changes nothing. Done only then, they would wake the bodies. */
  #applySettings(core: Core): void {
    const { gravity, substeps, sleep, bounds } = this.options;
    const { layers, stepCount, alpha } = this.#scene.world;
    core.memory.argumentBuffer.set(checkVec3(call, 'gravity', gravity, core.limits.gravity), ArgumentRecord.vector);
    core.wasm.worldSetGravity();
    core.wasm.worldSetSubsteps(substeps as number);
    applySleep(core, call, sleep as boolean);
    if (bounds !== undefined) applyBounds(core, call, bounds);
    core.layers.register(call, checkLayers(call, 'layers', layers));
    core.stepper.stepCount = checkInteger(call, 'stepCount', stepCount, range(0, Number.MAX_SAFE_INTEGER));
    core.stepper.alpha = core.stepper.drawnAlpha = checkNumber(call, 'alpha', alpha, range(0, 1));
  }

  #buildScene(core: Core): Loaded {
    const { arrays, options } = this;
    const scene = this.#scene;
    const failures = core.wasm.memoryFailureCount();
    this.#applySettings(core);
    const shapes = readShapes(this.#shapes, arrays, this.#supplied);
    const kinds = readKinds(core, scene, shapes);
    const bodies = new BodyReader(core, scene.bodies, arrays);
    bodies.add(kinds, scene.world.lastBodyId, this.length);
    const createJoints = readJoints(core, scene, arrays, bodies);
    const characters = readCharacters(core, scene.characters, bodies);
    const createVehicles = readVehicles(core, scene.vehicles, bodies);
    bodies.setMotions();
    characters.setStates();
    readSystems(core, this.#particles, arrays, bodies);
    if (core.wasm.memoryFailureCount() !== failures) throw outOfMemory(call);
    return {
      ...{ core, options, file: this },
      indexOf: (id) => bodies.bodyIndices[bodies.rowOf(id)],
      shapeAt: (index) => itemOf('a shape', shapes, index),
      userDataOf: (id) => bodies.userDataAt?.(bodies.rowOf(id)),
      createObjects() {
        createJoints();
        characters.createObjects();
        createVehicles();
      },
    };
  }
}
