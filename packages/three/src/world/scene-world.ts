import type { Character, Hit, Vehicle, WorldOptions } from '@engine/core';
import {
  type Core,
  createCore,
  invalid,
  type Loaded,
  loadCore,
  noId,
  type SynchronousMember,
  saveWorld,
  World,
} from '@engine/core/internal';
import type { Object3D } from 'three';
import type { ObjectOptions } from '../fitting/object-options.ts';
import { addInstances } from '../instancing/add-instances.ts';
import { InstanceTarget } from '../instancing/instance-target.ts';
import { type InstanceOptions, type InstanceSource, InstanceTemplate } from '../instancing/instance-template.ts';
import { Instances } from '../instancing/instances.ts';
import { addSceneCharacter, type SceneCharacterOptions } from '../objects/add-character.ts';
import { addObject } from '../objects/add-object.ts';
import { ObjectTarget } from '../objects/object-target.ts';
import { SceneBody } from '../objects/scene-body.ts';
import { SceneLoader, type SceneLoadOptions } from '../saving/attach.ts';
import { describeScene, type SceneSaveOptions } from '../saving/describe.ts';
import { checkObject3D } from '../scene/object-types.ts';
import { isWritten, TransformSync } from '../sync/transform-sync.ts';
import { addSceneVehicle, type SceneVehicleOptions } from '../vehicle/add-vehicle.ts';
import { WheelTarget } from '../vehicle/wheel-target.ts';

/** The result of a query, with the three.js object that was hit. */
export interface SceneHit<B extends SceneBody = SceneBody> extends Hit<B> {
  /** The body's object, or undefined if it has none. For scenery, it is the Mesh that the triangle came from. */
  readonly object: Object3D | undefined;
  /** The body's instance of `object`, or undefined if the body is not an instance. */
  readonly instanceId: number | undefined;
}

const sets = new WeakMap<InstanceTarget, Instances>();
const transformSyncs = new WeakMap<object, TransformSync>();

/** Returns a world's transform sync. Throws unless `world` is a SceneWorld that has not been disposed of. */
export function transformSyncOf(call: string, world: SceneCommands): TransformSync {
  const transformSync = transformSyncs.get(world);
  if (!transformSync) throw invalid(call, 'world', "a world from @engine/three's createWorld()", world);
  transformSync.core.enter(call);
  return transformSync;
}

const createSceneHit: Core['createHit'] = (collider, distance, point, normal, face, surface) => {
  const body = collider.body as SceneBody;
  const { object } = body;
  return { body, collider, distance, point, normal, face, surface, object, instanceId: object && body.instanceId };
};

function extendSceneHit(hit: Hit & { object?: Object3D; instanceId?: number }): void {
  const body = hit.body as SceneBody;
  hit.object = body.object;
  hit.instanceId = body.object && body.instanceId;
}

/** Binds a loaded world's bodies to the loader's scene. */
export let attachScene: (world: SceneCommands, loader: SceneLoader, loaded: Loaded) => void;

/**
 * A world whose bodies are bound to three.js objects. `update()` also writes the objects' transforms, interpolated
 * between the last two steps.
 */
export class SceneWorld<B extends SceneBody = SceneBody> extends World<B, SceneHit<B>> {
  readonly #transformSync: TransformSync;
  readonly #objects: ObjectTarget;
  readonly #wheels: WheelTarget;

  /** Use `createWorld()` to create a world. */
  constructor(core: Core, options: WorldOptions) {
    super(core, options);
    const transformSync = new TransformSync(core);
    this.#transformSync = transformSync;
    this.#objects = new ObjectTarget(transformSync);
    const wheels = new WheelTarget(transformSync);
    this.#wheels = wheels;
    transformSyncs.set(this, transformSync);
    core.createBody = (state) => new SceneBody(state, transformSync);
    core.createHit = createSceneHit;
    core.extendHit = extendSceneHit;
    core.observers.push({
      beforeUpdate(deltaSeconds, steps) {
        transformSync.riders.elapsedSeconds = deltaSeconds;
        transformSync.kinematicTargets.beforeUpdate(steps);
      },
      beforeStep: (stepsLeft) => transformSync.kinematicTargets.beforeStep(stepsLeft),
      afterUpdate: () => transformSync.sync('World.update', true),
      bodyRemoved(bodyIndex) {
        transformSync.riders.drop(bodyIndex);
        transformSync.unbind(bodyIndex);
        wheels.remove(bodyIndex);
      },
      vehicleRemoved: (bodyIndex) => wheels.remove(bodyIndex),
      typeChanged(bodyIndex, body) {
        const syncTarget = transformSync.targetOf(bodyIndex);
        if (!isWritten(syncTarget)) return;
        transformSync.kinematicTargets.remove(bodyIndex);
        if (body.type === 'kinematic') transformSync.kinematicTargets.add(bodyIndex, syncTarget, false);
        else transformSync.refreshBinding(bodyIndex);
      },
      beforeDispose: () => transformSync.release(),
    });
  }

  static {
    attachScene = (given, loader, loaded) => {
      const world = given as SceneWorld;
      loader.attach(world, loaded, world.#transformSync, world.#objects, world.#wheels);
    };
  }

  /**
   * Gives an object a body with the object's world pose and scale, and returns the body. The meshes inside the object
   * are part of the body, unless they already have bodies of their own. The object follows a dynamic body, and a
   * kinematic body follows its object.
   */
  add(object: Object3D, options: ObjectOptions = {}): B {
    return this.#transformSync.core.bodies.at(addObject(this.#transformSync, this.#objects, object, options)) as B;
  }

  /**
   * Gives a body to each copy of an InstancedProp or each instance of a mesh, and returns the set. `mass` is the mass of
   * each body, in kg. The InstancedMeshes of a list follow one set of bodies, which the first mesh's matrices place.
   * The others keep their offsets from the first.
   */
  addInstances(mesh: InstanceSource, options: InstanceOptions = {}): Instances<B> {
    const transformSync = this.#transformSync;
    transformSync.core.enter('World.addInstances');
    const template = new InstanceTemplate(transformSync, mesh, options);
    return this.#instancesOf(addInstances(transformSync, template));
  }

  /** Returns the set that a mesh or a prop belongs to, or undefined. A loaded world's sets are reached this way. */
  instancesOf(mesh: Object3D): Instances<B> | undefined {
    const call = 'World.instancesOf';
    this.#transformSync.core.enter(call);
    checkObject3D(call, 'mesh', mesh);
    const owner = this.#transformSync.owners.get(mesh);
    return owner instanceof InstanceTarget ? this.#instancesOf(owner) : undefined;
  }

  /** Works as the core's does, and also notes each body's object, so that `loadWorld()` can bind them again. */
  override async save(options: SceneSaveOptions = {}): Promise<Uint8Array> {
    return saveWorld(this.#transformSync.core, this, ...describeScene(this.#transformSync, options));
  }

  /** Adds a character, which is a capsule that walks. If `options.object` is given, that object is kept at its feet. */
  override addCharacter(options: SceneCharacterOptions): Character<B> {
    return addSceneCharacter(this.#transformSync, this.#objects, options) as Character<B>;
  }

  /** Gives a dynamic body wheels, springs, brakes and an engine. Each wheel's `object` is steered, spun and sprung. */
  override addVehicle(options: SceneVehicleOptions): Vehicle<B> {
    return addSceneVehicle(this.#transformSync, this.#wheels, options) as Vehicle<B>;
  }

  /**
   * Returns the body of an object or of one of its instances, or undefined if there is none. A mesh inside an added
   * Group gives the Group's body.
   */
  bodyOf(object: Object3D, instanceId?: number): B | undefined {
    const call = 'World.bodyOf';
    const { core, owners } = this.#transformSync;
    core.enter(call);
    checkObject3D(call, 'object', object);
    if (!Number.isInteger(instanceId ?? 0)) throw invalid(call, 'instanceId', 'a whole number', instanceId);
    let bodyIndex = owners.get(object)?.bodyIndexOf(object, instanceId);
    for (let node = object.parent; node && bodyIndex === undefined; node = node.parent) {
      const owner = owners.get(node);
      if (owner === this.#objects || owner === this.#wheels) bodyIndex = owner.bodyIndexOf(node, undefined);
    }
    return bodyIndex === undefined || bodyIndex === noId ? undefined : (core.bodies.at(bodyIndex) as B);
  }

  /** Writes the bodies' present poses to their objects, with no interpolation. Call it after `fixedStep()`. */
  sync(): void {
    const call = 'World.sync';
    this.#transformSync.core.enter(call);
    this.#transformSync.sync(call, false);
  }

  #instancesOf(target: InstanceTarget): Instances<B> {
    if (!sets.has(target)) sets.set(target, new Instances(this.#transformSync, target, target.template));
    return sets.get(target) as Instances<B>;
  }
}

/**
 * What a SceneWorld and a worker world can both do: all but queries, plugins and rollback. A function that only builds
 * or changes a scene should ask for this type.
 */
export type SceneCommands<B extends SceneBody = SceneBody> = Omit<SceneWorld<B>, SynchronousMember>;

/**
 * Creates a world, which has its own WebAssembly memory. The first call loads the engine, which needs no configuration.
 */
export async function createWorld(options: WorldOptions = {}): Promise<SceneWorld> {
  return new SceneWorld(await createCore(options), options);
}

/**
 * Makes a new world from the bytes of `World.save()`, and binds its bodies to the objects of `scene`, which it moves to
 * where they were. Bytes that are cut off, changed or from a later release are an `EngineError` with the code
 * `load-failed`.
 */
export async function loadWorld(bytes: Uint8Array | ArrayBuffer, options: SceneLoadOptions = {}): Promise<SceneWorld> {
  const loader = new SceneLoader(options);
  const wrap = (loaded: Loaded): SceneWorld => {
    const world = new SceneWorld(loaded.core, loaded.options);
    try {
      attachScene(world, loader, loaded);
    } catch (error) {
      world.dispose();
      throw error;
    }
    return world;
  };
  return loadCore(bytes, loader.coreOptions, wrap, loader.supplyShape);
}
