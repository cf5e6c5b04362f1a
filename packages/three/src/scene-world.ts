import type { Character, Hit, WorldOptions } from '@engine/core';
import { type Core, createCore, type Hooks, invalid, noId, World } from '@engine/core/internal';
import type { Object3D } from 'three';
import { addSceneCharacter, type SceneCharacterOptions } from './add-character.ts';
import { addInstances, checkMeshes, type InstanceOptions, type InstanceSource, Recipe } from './add-instances.ts';
import { addObject } from './add-object.ts';
import { Drawing, isDrawn } from './drawing.ts';
import { Instances } from './instances.ts';
import { Objects } from './objects.ts';
import type { ObjectOptions } from './options.ts';
import { checkObject3D } from './pieces.ts';
import { SceneBody } from './scene-body.ts';

/** What a query found, and what shows it. */
export interface SceneHit<B extends SceneBody = SceneBody> extends Hit<B> {
  /** The body's object. On scenery, the Mesh that the triangle came from. */
  readonly object: Object3D | undefined;
  /** The body's instance of that object, if it is one. */
  readonly instanceId: number | undefined;
}

const drawings = new WeakMap<object, Drawing>();

/** `world` must be a SceneWorld that has not been disposed of. */
export function drawingOf(call: string, world: SceneWorld): Drawing {
  const drawing = drawings.get(world);
  if (!drawing) throw invalid(call, 'world', "a world from @engine/three's createWorld()", world);
  drawing.core.enter(call);
  return drawing;
}

const createSceneHit: Hooks['createHit'] = (collider, distance, point, normal, face) => {
  const body = collider.body as SceneBody;
  const { object } = body;
  return { body, collider, distance, point, normal, face, object, instanceId: object && body.instanceId };
};

/** A world whose bodies are shown by three.js objects. `update()` also draws them, between their last two steps. */
export class SceneWorld<B extends SceneBody = SceneBody> extends World<B, SceneHit<B>> {
  readonly #drawing: Drawing;
  readonly #objects: Objects;

  /** Worlds come from `createWorld()`. */
  constructor(core: Core, options: WorldOptions) {
    super(core, options);
    const drawing = new Drawing(core);
    this.#drawing = drawing;
    this.#objects = new Objects(drawing);
    drawings.set(this, drawing);
    core.hooks = {
      createBody: (state) => new SceneBody(state, drawing),
      beforeUpdate: (_deltaSeconds, steps) => drawing.followers.beforeUpdate(steps),
      beforeStep: (stepsLeft) => drawing.followers.beforeStep(stepsLeft),
      afterUpdate: () => drawing.draw('World.update', true),
      bodyRemoved: (index) => drawing.unseat(index),
      typeChanged(index, body) {
        const table = drawing.tableOf(index);
        if (!isDrawn(table)) return;
        drawing.followers.remove(index);
        if (body.type === 'kinematic') drawing.followers.add(index, table, false);
        else drawing.reseat(index);
      },
      createHit: createSceneHit,
      beforeDispose: () => drawing.release(),
    };
  }

  /**
   * Gives an object a body, with the pose and scale that it has in the world. The meshes inside it are part of the body,
   * unless they already have their own. The object follows a dynamic body, and a kinematic body follows its object.
   */
  add(object: Object3D, options: ObjectOptions = {}): B {
    return this.#drawing.core.bodies.at(addObject(this.#drawing, this.#objects, object, options)) as B;
  }

  /**
   * Gives each of a mesh's instances a body. `mass` is that of each. Several InstancedMeshes follow one set of bodies,
   * placed by the first mesh's matrices and shaped to cover them all.
   */
  addInstances(mesh: InstanceSource, options: InstanceOptions = {}): Instances<B> {
    const drawing = this.#drawing;
    drawing.core.enter('World.addInstances');
    const recipe = new Recipe(checkMeshes(drawing, mesh), options);
    return new Instances(drawing, addInstances(drawing, recipe), recipe);
  }

  /** Adds a capsule that walks. Its `object`, if it has one, is drawn at its feet. */
  override addCharacter(options: SceneCharacterOptions): Character<B> {
    return addSceneCharacter(this.#drawing, this.#objects, options) as Character<B>;
  }

  /** The body that an object or one of its instances shows. For a mesh inside an added Group, that is the Group's. */
  bodyOf(object: Object3D, instanceId?: number): B | undefined {
    const call = 'World.bodyOf';
    const { core, owners } = this.#drawing;
    core.enter(call);
    checkObject3D(call, 'object', object);
    if (!Number.isInteger(instanceId ?? 0)) throw invalid(call, 'instanceId', 'a whole number', instanceId);
    let index = owners.get(object)?.indexOf(object, instanceId);
    for (let node = object.parent; node && index === undefined; node = node.parent) {
      if (owners.get(node) === this.#objects) index = this.#objects.indexOf(node);
    }
    return index === undefined || index === noId ? undefined : (core.bodies.at(index) as B);
  }

  /** Draws every body as it is now, with no interpolation. It is for use with `fixedStep()`. */
  sync(): void {
    const call = 'World.sync';
    this.#drawing.core.enter(call);
    this.#drawing.draw(call, false);
  }
}

/** Makes a world with a memory of its own. The first call loads the engine, which needs no configuration. */
export async function createWorld(options: WorldOptions = {}): Promise<SceneWorld> {
  return new SceneWorld(await createCore(options), options);
}
